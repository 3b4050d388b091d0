"""Pace against a walk through every play of the real function, and against closed forms."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import comb
from random import Random

import pace_oracle as oracle
import pytest
from pytest import approx

from pipwise import Limits, choose, load, pace, pool, reveal, review, roll, rule, say, score, show
from pipwise.api import approaches
from pipwise.paces import chains, samples, studies


@rule
def shot(aim):
    say("call shot")
    return roll("d3") + roll([0]) + sum(pool(0)) + aim


@rule
def volley():
    """A loop, a called rule, `by`, and pauses that the solver folds away."""
    say("call volley")
    lead = 0
    for side in (0, 1):
        say("round")
        choose("Only", ["go"])
        got = (steady if side else shot).by(side)(0)
        lead += got * (-1) ** side
    return lead + roll("d4") > 2


@rule
def steady(aim):
    say("call steady")
    return shot(aim) if choose("Aim", ["roll", "fixed"]) == "roll" else 1


@rule
def countdown(left=3, points=0):
    """Rounds as tail calls, for the lowest score."""
    say("call countdown")
    say("round")
    points += roll([-1, 0, 2])
    if left == 1:
        return points
    return countdown(left - 1, points)


@rule(minimize=True)
def golf():
    say("call golf")
    return countdown()


@rule
def duel(left=3):
    """Each call only reverses the next."""
    say("call duel")
    say("round")
    return roll("d5") > 3 if left == 1 else roll("d5") == 5 or not duel.by(1)(left - 1)


@rule
def bonus(points):
    say("call bonus")
    return points + 1


def raised(points):
    return bonus(points)


@rule
def wager():
    """It scores as it goes, may be drawn, has a loop to set up, and a rule that only a helper calls."""
    say("call wager")
    for _ in range(1):
        stake = roll("d2")
    for _ in range(3):
        say("round")
        score(raised(stake - 1) * roll([-1, 1, 1, -2]))


@dataclass
class Hero:
    health: int

    @rule
    def rest(self):
        say("call rest")
        self.health += roll([0, 0, 1])


@rule
def camp():
    """Objects, a test that rolls, and a last pass in which nothing happens."""
    say("call camp")
    hero, nights = Hero(0), 0
    while True:
        if nights == 3:
            return hero.health >= 2
        say("round")
        nights += 1
        hero.rest()
        while hero.health == 1 and roll("d4") == 4:
            hero.health += 1


@rule(sides=3)
def auction():
    """The best scores may be shared, or all level."""
    say("call auction")
    for side in range(3):
        say("round")
        score(roll([0, 1, 3]) if choose("Bid", ["wild", "safe"], by=side) == "wild" else 1, to=side)


@rule(sides=3)
def hurdles():
    """Any number of sides may get a yes."""
    say("call hurdles")
    height, cleared = roll([1, 2, 5]), []
    for _ in range(3):
        say("round")
        cleared.append(roll("d5") >= height)
    return cleared


@rule
def pennies():
    """Each side shows heads a third of the time."""
    say("call pennies")
    total = 0
    for _ in range(2):
        say("round")
        mine, theirs = reveal("Coin", ["H", "T"], ["H", "T"])
        total += -1 if mine != theirs else 3 if mine == "H" else 1
    return total


@rule
def bluff():
    """A low card bets a third of the time, and a bet is called two times in three."""
    say("call bluff")
    is_high = roll([False, True], seen_by=0)
    if choose("Bet", ["check", "bet"]) == "bet":
        if choose("Call", ["fold", "call"], by=1) == "fold":
            return 1
        show(is_high)
        return 2 if is_high else -2
    return 1 if is_high else -1


THIRD = Fraction(1, 3)


def bluffing(choice, answers):
    if choice.side:
        return {0: THIRD, 1: 2 * THIRD}
    return {1: 1} if answers[0] == (1,) else {0: 2 * THIRD, 1: THIRD}


def yes(score):
    return [0 if score else 1]


def by_sign(score):
    return [int(score < 0)] * bool(score)


def best(scores):
    return [side for side, each in enumerate(scores) if each == max(scores) > min(scores)]


CASES = {
    "volley": (volley, {}, yes, {}),
    "policy": (volley, {"mix": lambda *_: {0: Fraction(1, 2), 1: Fraction(1, 2)}}, yes, {"policy": "1:random"}),
    "slips": (volley, {"mix": lambda *_: {0: Fraction(4, 5), 1: Fraction(1, 5)}}, yes, {"policy": "1:sloppy-40"}),
    "golf": (golf, {"sign": -1}, lambda score: by_sign(-score), {}),
    "goal": (golf, {}, lambda score: yes(score >= 2), {"goal": "outcome >= 2"}),
    "duel": (duel, {}, yes, {}),
    "wager": (wager, {}, by_sign, {}),
    "camp": (camp, {}, yes, {}),
    "auction": (auction, {"sides": 3}, best, {}),
    "hurdles": (hurdles, {"sides": 3}, lambda scores: [side for side in range(3) if scores[side]], {}),
    "pennies": (pennies, {"mix": lambda *_: {0: THIRD, 1: 2 * THIRD}}, by_sign, {}),
    "bluff": (bluff, {"mix": bluffing}, by_sign, {}),
}


@cache
def expected(name):
    game, how, winners, _ = CASES[name]
    every = oracle.plays(game, **how)
    return *oracle.lengths(every), oracle.tension(every, winners, how.get("sides", 2))


def mean(chances):
    return sum(count * chance for count, chance in chances.items())


@pytest.mark.parametrize("is_stepped", [False, True])
@pytest.mark.parametrize("name", CASES)
def test_calculated_figures_are_those_of_every_play(monkeypatch, name, is_stepped):
    if is_stepped:
        monkeypatch.setattr(chains, "_SMALL", 0)
    found, (lengths, calls, tension) = pace(CASES[name][0], **CASES[name][3]), expected(name)
    assert found.n is None and found.label.startswith("Calculated")
    assert (found.rounds is None) == (lengths["rounds"] == {0: 1})
    for thing, chances in lengths.items():
        if spread := getattr(found, thing):
            assert (spread.chances, spread.mean) == (approx(chances), approx(mean(chances)))
    assert found.calls == approx({name: float(times) for name, times in calls.items()})
    assert {name: getattr(found.tension, name).value for name in tension} == approx(tension, abs=1e-9)


def is_near(true, value, interval):
    """Within twice the reach of the interval, which is about four standard errors."""
    return abs(value - true) <= interval[1] - interval[0] + 1e-9 and interval[1] - interval[0] < 0.3


@pytest.mark.parametrize("name", CASES)
def test_sampled_figures_are_near_those_of_every_play(name):
    found, (lengths, calls, tension) = pace(CASES[name][0], n=1000, seed=2, **CASES[name][3]), expected(name)
    assert found.n == 1000 and found.label.startswith("Sampled from 1,000 plays")
    for thing, chances in lengths.items():
        if spread := getattr(found, thing):
            assert is_near(mean(chances), spread.mean, spread.interval) and spread.chances.keys() <= chances.keys()
    assert found.calls.keys() == calls.keys()
    assert all(is_near(times, *found.repeats[name]) for name, times in calls.items())
    assert [name for name, true in tension.items() if not is_near(true, *getattr(found.tension, name))] == []


def test_the_interval_of_a_share_holds_the_truth_about_19_times_in_20():

    random, held = Random(1), 0
    for _ in range(400):
        wholes = [random.randint(1, 9) for _ in range(100)]
        low, high = samples.sampled_ratio([random.randint(0, each) for each in wholes], wholes).interval
        held += low < 0.5 < high
    assert 368 <= held <= 392


@pytest.mark.parametrize(("plays", "quantile"), [(2, 12.706), (3, 4.303), (4, 3.182), (11, 2.228), (201, 1.972)])
def test_a_mean_has_students_interval(plays, quantile):
    value, (_, high) = samples.sampled_mean([0] * (plays - 1) + [plays])
    assert high - value == approx(quantile, rel=0.002)


@rule
def ruin(purse: int = 5, goal: int = 10):
    while 0 < purse < goal:
        purse += roll([-1, 1])
    return purse == goal


def test_a_fair_walk_has_its_closed_forms():
    """At k of 40 the chance is k / 40, and k (40 - k) rolls are to come. The lead changes only by way of 20."""
    found = pace(ruin, {"purse": 20, "goal": 40})
    assert (found.rounds.mean, found.rolls.mean) == approx((400, 400))
    assert found.rounds.chances[20] == approx(2 / 2**20)
    assert found.comeback == approx(2 * (20 / 31) * (9 / 40))
    assert found.tension.left.value == approx(2 * 38)
    assert found.tension.lead_changes.value == approx((20 - 1) / 2)
    assert found.tension.lead_changed.value == approx(19 / 21)
    for curve in found.tension.curves:
        moves = {round(abs(after - before), 9) for before, after in zip(curve.chances, curve.chances[1:], strict=False)}
        assert (curve.chances[0], moves, curve.chances[-1]) == (0.5, {1 / 40}, 1 - curve.winners[0])


@rule
def until_three_sixes():
    """It has no end of states."""
    rolls = sixes = 0
    while sixes < 3:
        sixes += roll("d6") == 6
        rolls += 1
    return rolls


def test_an_endless_rule_is_followed_until_the_rest_cannot_matter():
    found = pace(until_three_sixes)
    chances = {count: comb(count - 1, 2) * 5 ** (count - 3) / 6**count for count in range(3, 100)}
    assert "Calculated, leaving out" in found.label and found.rounds.mean == approx(18, abs=1e-6)
    assert {count: found.rounds.chances[count] for count in chances} == approx(chances)
    at_most = {count: sum(chances[each] for each in range(3, count + 1)) for count in chances}
    percentiles = [min(count for count in at_most if at_most[count] >= share) for share in (0.1, 0.5, 0.9, 0.99)]
    assert [found.rounds.typical[0], found.rounds.median, found.rounds.typical[1], found.rounds.long] == percentiles
    assert found.comeback is None and '--goal "outcome >= 16"' in found.winning


def test_an_exploding_die_is_one_roll():
    @rule
    def blast():
        while (total := roll("d4!")) < 3:
            pass
        return total > 4

    found = pace(blast)
    assert (found.rounds.mean, found.rolls.mean, found.tension.start[0]) == approx((2, 2, 0.5))


def pig_by_hand(target):
    """The mean turns of Pig, and the chance of a comeback, by iteration over (own, other, total) before a roll."""
    states = [(a, b, t) for a in range(target) for b in range(target) for t in range(target - a)]
    win, turns = dict.fromkeys(states, 0.5), dict.fromkeys(states, 0.0)
    back = {side: dict.fromkeys(states, 0.0) for side in (0, 1)}
    for _ in range(60):
        for a, b, t in reversed(states):
            onward = [((b, a, 0), 1)]
            for total in range(t + 2, min(t + 7, target - a)):
                holds = 1 - win[b, a + total, 0] > win[a, b, total]
                onward.append(((b, a + total, 0), 1) if holds else ((a, b, total), 0))
            win[a, b, t] = own = (6 - len(onward) + sum(1 - win[to] if ends else win[to] for to, ends in onward)) / 6
            turns[a, b, t] = sum(turns[to] + ends for to, ends in onward) / 6
            for side, chance in enumerate((own, 1 - own)):
                later = sum(back[side ^ ends][to] for to, ends in onward) / 6
                back[side][a, b, t] = chance if chance < 0.25 else later
    return 1 + turns[0, 0, 0], back[0][0, 0, 0] + back[1][0, 0, 0]


def test_pig_agrees_with_a_solver_written_for_it(monkeypatch):
    pig, (turns, comeback) = load("examples/pig.py:pig"), pig_by_hand(12)
    found = pace(pig, {"target": 12})
    assert (found.calls["turn"], found.comeback) == approx((turns, comeback))
    monkeypatch.setattr(studies, "_MOST_STEPS", 10)
    monkeypatch.setattr(studies, "_USUAL_PLAYS", 1000)
    found = pace(pig, {"target": 12}, seed=1)
    assert found.n and found.play == "best"
    assert is_near(turns, *found.repeats["turn"]) and is_near(comeback, *found.tension.comeback)


def test_a_rule_that_is_too_large_gets_good_play(monkeypatch):
    @rule
    def climb():
        height = 0
        for _ in range(3):
            height += roll("d6") if choose("Climb", ["stay", "roll"]) == "roll" or height > 10 else 0
        return height > 10

    monkeypatch.setattr(approaches, "_LEARNING_SHARE", 0.01)
    found = pace(climb, seconds=60, n=200, seed=1, limits=Limits(states=3))
    assert found.play == "good" and "with good play" in found.label
    assert (found.rounds.chances, found.choices.chances) == ({3: 1}, {3: 1})
    assert "what the learnt player thinks" in found.winning
    assert [curve.steps[:2] in ([0, 1], [0, 2]) for curve in found.tension.curves] == [True] * 5


def test_the_review_counts_alike():
    found, numbers = pace("slay.fight"), review("slay.fight", only="length").findings[0].numbers
    for name in ("rolls", "choices"):
        assert (numbers[name]["mean"], numbers[name]["long"]) == approx(getattr(found, name)[::5])
