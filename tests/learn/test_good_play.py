"""A player that teaches itself comes close to best play, says what it is, and repeats exactly."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest
from replay import Ending, answers, best_score, game_value, tree_of, value_of

from pipwise import LimitError, Limits, PipwiseError, choose, estimate, play, reveal, roll, rule, score, simulate, solve
from pipwise.api.plays import terms_of
from pipwise.api.question import pose
from pipwise.language.pauses import Choice, Reveal
from pipwise.learn import learner, mixes, supplies


@rule
def stop_in_time(rolls: int = 4):
    for left in range(rolls - 1, -1, -1):
        die = roll("d6")
        if not left or choose("Take it?", ["again", "take"]) == "take":
            return die


def take_five(prompt, options, die):
    return "take" if die >= 5 else "again"


@dataclass
class Runner:
    place: int = 0


@rule
def chase(goal: int = 4) -> bool:
    runners = [Runner(), Runner(1)]
    for side in (0, 1, 0, 1):
        bold = choose("Pace", {"steady": False, "bold": True}, by=side)
        runners[side].place += roll([0, 0, 3]) if bold else 1
        if runners[side].place >= goal:
            return side == 0
    return runners[0].place >= runners[1].place


@rule(minimize=True)
def cheapest():
    for _ in range(3):
        price = roll("d4")
        if choose("Buy?", [False, True]):
            score(price)
            return
    score(6)


@rule
def guess():
    total = 0
    for stake in (1, 2):
        mine, theirs = reveal("Hand", [1, 2, 3], [1, 2])
        total += stake * (mine if mine != theirs else -3 * mine) + (total > 1) * (mine == 3) * -9
    return total


def exact_score(target, player):
    """Of the learnt player on both sides, by following its advice down every path."""
    cursor = terms_of(pose(target, None, None, player), None, None, for_show=False).cursor

    def worth(tree, picked):
        if isinstance(tree, Ending):
            return float(value_of(tree, target, {}))
        shares = answers(tree.pause)
        if isinstance(tree.pause, Choice | Reveal):
            cursor.restart()
            for picks in picked:
                cursor.step(picks)
            parts = tree.pause if isinstance(tree.pause, Reveal) else [tree.pause]
            mixes = [cursor.advice(part.side) for part in parts]
            shares = {
                picks: math.prod(mix[at].chance for mix, at in zip(mixes, picks, strict=True)) for picks in shares
            }
        return sum(share * worth(tree.branches[picks], [*picked, picks]) for picks, share in shares.items() if share)

    return worth(tree_of(target, {}), [])


@pytest.mark.parametrize("target", [stop_in_time, chase, cheapest, guess], ids=lambda each: each.__name__)
def test_a_learnt_player_comes_close_to_best_play(target, unsolved):
    found = estimate(target, plays=40_000, n=500, seed=1)
    assert exact_score(target, found.player) == pytest.approx(float(best_score(target)), rel=0.02, abs=0.015)
    assert not found.player.is_best
    assert "This is good play, and not best play" in str(found)
    assert ("against the finished player" in str(found)) == (target in (chase, guess))


@rule(minimize=True)
def summit(height: int = 40, is_returned: bool = False):
    """Pig for one. Stalling costs a turn, which is scored as it goes, or only counted."""
    camp = turns = 0
    while camp < height:
        turns, gained = turns + 1, 0
        score(not is_returned)
        while (die := roll("d6")) > 1:
            gained += die
            if choose("Then", ["roll", "camp"]) == "camp":
                camp += gained
                break
    return turns if is_returned else 0


def fewest_turns(height):
    turns = [0.0] * (2 * height + 6)
    for camp in reversed(range(height)):
        for _ in range(60):
            worth = turns[camp:]
            for gained in reversed(range(height - camp)):
                rolling = (turns[camp] + sum(worth[gained + 2 : gained + 7])) / 6
                worth[gained] = min(rolling, worth[gained])
            turns[camp] = 1 + rolling
    return turns[0]


@pytest.mark.parametrize("is_returned", [False, True])
def test_a_race_against_the_clock_is_learnt_however_it_counts(is_returned, unsolved):
    best = fewest_turns(40)
    found = estimate(summit, {"is_returned": is_returned}, plays=25_000, n=3000, seed=1, workers=1)
    assert found.interval[0] < 1.03 * best
    assert found.interval[1] > best


@pytest.mark.parametrize(("start", "step"), [(5_000_000, 100_000), (0.0, 0.001), (10**40, 10**39), ("", "a")])
def test_the_player_sees_very_large_and_small_numbers_and_words(start, step, unsolved):
    @rule
    def hoard():
        pile = start
        for _ in range(3):
            pile += step * choose("Add", [0, 1, 2])
            roll("d2")
        return len(pile) if isinstance(pile, str) else round((pile - start) / step)

    assert estimate(hoard, plays=4000, n=5, seed=1).score == 6


def test_a_player_that_is_beaten_says_so(unsolved):
    @rule(policies={"knowing": lambda prompt, options: 777})
    def needle():
        return choose("Straw", range(2000)) == 777

    notes = " ".join(estimate(needle, plays=20, n=30, seed=1).notes)
    assert "no more than 512 options" in notes
    assert "the policy knowing did better" in notes


def test_good_play_of_a_small_rule_allows_for_the_other_sides_policy():
    found = estimate(guess, policy="1:first", plays=100, n=20, seed=1)
    # Against a hand of 1, show 3 and then 2, for 3 + 2 * 2; or 2 and then 3, which is fined.
    assert found.score == found.best_score == 7


def test_a_rule_whose_inner_function_is_done_with_is_learnt(unsolved):
    @rule
    def doubled():
        die = roll("d2")
        ways = [lambda: 2 * die]
        start = ways.pop()()
        return start + choose("Add", [0, 1]) * roll([1, 1, 2]) > start

    assert estimate(doubled, plays=300, n=5, seed=1).score == 1


def test_a_rule_with_no_choice_is_not_learnt_for_long(unsolved):
    @rule
    def plain():
        return roll("d6")

    found = estimate(plain, plays=10**9, n=5)
    assert "there was nothing to learn" in str(found)


def test_a_slow_start_leaves_half_of_the_seconds_for_learning(unsolved, monkeypatch):
    def clock(self):
        """Getting ready takes a minute, and then a thousand plays take a second."""
        return 60 + self.plays / 1000 if hasattr(self, "first") else 0

    monkeypatch.setattr(learner.Learner, "seconds", property(clock))
    assert estimate(stop_in_time, seconds=4, n=5, seed=1).player.plays >= 2000


def test_a_rule_that_stays_in_python_is_learnt_too(unsolved, monkeypatch):
    def refuse(self):
        raise supplies.UnsuitedError("it is asked for")

    monkeypatch.setattr(supplies.Supply, "_answerer", refuse)
    found = estimate(stop_in_time, plays=6000, n=100, seed=1)
    assert exact_score(stop_in_time, found.player) == pytest.approx(float(best_score(stop_in_time)), rel=0.02)
    assert found.notes == ["The rule was learnt in Python, which is far slower (it is asked for)."]


def test_a_small_rule_is_solved_and_says_so():
    found = estimate(stop_in_time, plays=100, n=2000, seed=3)
    assert found.player.is_best
    assert found.best_score == pytest.approx(float(best_score(stop_in_time)))
    assert "with good play" in str(found)
    assert "Its true score is 4.9444." in " ".join(str(found).split())
    rivals = {name: played for name, played, _ in found.rivals}
    assert list(rivals) == ["take_five", "random"]
    assert rivals["random"].interval[0] < 3.5 < rivals["random"].interval[1]


def test_a_seed_and_a_budget_of_plays_repeat_exactly(unsolved):
    first, second, other = (estimate(chase, plays=20_000, n=300, seed=seed) for seed in (5, 5, 6))
    assert (first.score, first.player.plays) == (second.score, second.player.plays)
    assert [point.score for point in first.player.curve] == [point.score for point in second.player.curve]
    weights = [each.player._brain.network.layers[0] for each in (first, second, other)]
    assert np.array_equal(weights[0], weights[1])
    assert not np.array_equal(weights[0], weights[2])
    assert simulate(chase, n=300, seed=5, policy="good", plays=20_000).score == first.score


def test_workers_play_as_the_caller_does(unsolved):
    player = estimate(stop_in_time, plays=5000, n=10, seed=1).player
    alone, shared = (simulate(stop_in_time, n=1500, seed=2, policy=player, workers=each) for each in (1, 2))
    assert alone.table == shared.table


@pytest.mark.parametrize("target", [stop_in_time, chase], ids=lambda each: each.__name__)
def test_intervals_cover_the_true_score_as_often_as_they_claim(target, unsolved):
    player = estimate(target, plays=3000, n=10, seed=1).player
    truth, runs = exact_score(target, player), 200
    intervals = [simulate(target, n=60, seed=seed, policy=player, workers=1).interval for seed in range(runs)]
    # 95% of 200 is 190, with a standard deviation of 3.1.
    assert 181 <= sum(low <= truth <= high for low, high in intervals) <= 199


def test_the_learnt_player_advises_and_takes_the_other_side(unsolved):
    player = estimate(chase, plays=20_000, n=10, seed=1).player
    played = play(chase, policy={1: player}, choices={0: ["steady", "steady"]}, seed=1, advise=True)
    advice = next(step.advice for step in played.steps if step.advice)
    assert [each.option for each in advice] == ["steady", "bold"]
    assert max(each.worth for each in advice) == pytest.approx(float(best_score(chase)), abs=0.05)
    assert {step.side for step in played.steps if step.kind == "choice"} == {0, 1}


def test_a_stop_keeps_what_has_been_learnt(unsolved, monkeypatch):
    real = learner.Learner._round

    def interrupted(self, *given):
        if self.plays > 150_000:
            raise KeyboardInterrupt
        real(self, *given)

    monkeypatch.setattr(learner.Learner, "_round", interrupted)
    found = estimate(stop_in_time, plays=10**9, n=100, seed=1)
    assert "What was learnt by then is kept" in found.notes[0]
    assert exact_score(stop_in_time, found.player) > 4.7
    with pytest.raises(KeyboardInterrupt):
        simulate(stop_in_time, policy="good", plays=10**9)


def test_a_player_that_could_wait_for_ever_still_ends(unsolved):
    @rule
    def dawdle():
        while choose("Go?", ["wait", "go"]) == "wait":
            roll("d2")
        return -1

    assert estimate(dawdle, plays=3000, n=20, seed=1).score == -1


def test_a_mistake_in_the_rule_is_shown_with_the_way_to_it(unsolved):
    @rule
    def slips():
        hand = [roll("d3") for _ in range(2)]
        if choose("Look", ["no", "yes"]) == "yes":
            return hand[sum(hand) // 3]
        return 0

    with pytest.raises(PipwiseError, match=r"(?s)IndexError.*Reached by: d3 -> 3, d3 -> 3, Look -> yes"):
        estimate(slips, plays=1000)


def test_a_rule_that_never_ends_meets_the_limit(unsolved):
    @rule
    def endless():
        while True:
            choose("On", [roll("d2"), 3])

    with pytest.raises(LimitError, match="more than 500 rolls and choices"):
        estimate(endless, plays=10, limits=Limits(pauses=500))


def test_a_rule_with_nothing_to_play_for_is_refused(unsolved):
    @rule
    def aimless():
        return choose("Way", ["left", "right"])

    with pytest.raises(PipwiseError, match="nothing to play for"):
        estimate(aimless, plays=100)


def test_a_policy_of_the_rules_own_may_be_called_good():
    @rule(policies={"good": lambda prompt, options: options[0]})
    def pick():
        return choose("Number", [1, 2])

    assert solve(pick, policy="good").score == simulate(pick, n=5, policy="good").score == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: solve(chase, policy="good"), "no exact figures"),
        (lambda: simulate(chase, seconds=3), "nothing here has to be learnt"),
        (lambda: estimate(chase, seconds=0), "a number above 0"),
        (lambda: estimate(chase, seconds=math.nan), "a number above 0"),
        (lambda: estimate(chase, plays=2.5), "a whole number from 1 up"),
        (lambda: estimate(chase, n=0), "a whole number from 1 up"),
    ],
)
def test_what_cannot_be_meant_is_refused(call, message):
    with pytest.raises(PipwiseError, match=message):
        call()


@pytest.mark.parametrize("in_python", [False, True])
def test_mixes_at_reveals_are_equilibria(in_python, monkeypatch):
    if in_python:
        monkeypatch.setattr(mixes, "_kernel", lambda *_: None)
    games, shares = np.random.default_rng(0).integers(-9, 10, (30, 5, 4)), np.zeros(600)
    mixes.mix(games.ravel().astype(float), shares, np.arange(0, 600, 20), np.full(30, 5), np.full(30, 4))
    for game, both in zip(games, shares.reshape(games.shape), strict=True):
        value = float(game_value([[Fraction(int(each)) for each in line] for line in game]))
        assert [(both.sum(axis=1) @ game).min(), (game @ both.sum(axis=0)).max()] == pytest.approx([value] * 2)
