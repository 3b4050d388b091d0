"""The review's figures against other ways to get them: policies, rules written to order, and closed forms."""

import pytest
from pytest import approx

from pipwise import choose, pool, reveal, roll, rule, score, solve
from pipwise.reviews import courses, length, what_ifs
from pipwise.reviews.review import review


def numbers(rule, kind, params=None, **more):
    return [each.numbers for each in review(rule, params, only=kind, **more).findings]


@rule
def turn(lead):
    """A called rule with a list of options that varies, and a mutable local."""
    hand = list(pool(2, "d3"))
    while hand and (card := choose("Play", [None, *hand])):
        hand.remove(card)
        lead += card if roll("d4") > card else -1
    return lead


@rule
def skirmish(sees=None):
    lead = turn(0) - turn.by(1)(0)
    while True:
        if sees is None:
            first, second = reveal("Feint", [0, 1, 2], [0, 1])
        elif sees == 0:
            second = choose("Blind", [0, 1], by=1)
            first = choose("Seeing", [0, 1, 2])
        else:
            first = choose("Blind", [0, 1, 2])
            second = choose("Seeing", [0, 1], by=1)
        score((first - second) * (1 if lead > 0 else -1) + 3 * (first == second))
        if roll("d3") != 1:
            return lead


@rule
def swapped():
    return skirmish.by(1)()


def playing(wanted, how):
    return lambda prompt, options: how(options) if prompt == wanted else None


def evenly(options):
    return {option: options.count(option) for option in options}


@pytest.fixture(params=["python", "machine code"])
def solver(request, monkeypatch):
    monkeypatch.setattr(what_ifs, "_WORTH_MACHINE_CODE", 0 if request.param == "machine code" else 10**9)


@pytest.mark.parametrize("game", [skirmish, swapped])
def test_what_ifs_match_policies(game, solver):
    found = numbers(game, "choice-value")
    assert {(each["prompt"], each["side"]) for each in found} == {("Play", 0), ("Play", 1), ("Feint", 0), ("Feint", 1)}
    best = solve(game).score
    for each in found:
        prompt, side = each["prompt"], each["side"]
        at_random = solve(game, policy={side: playing(prompt, evenly)}).score
        assert each["random_score"] == approx(at_random)
        assert each["gain_over_random"] == approx(abs(best - at_random), abs=1e-9)
        places = (0, -1) if prompt == "Play" else (0, 1, -1)
        ways = [playing(prompt, lambda options, at=at: {options[at]: 1}) for at in places]
        assert each["fixed_score"] == approx(
            (min if side else max)(solve(game, policy={side: way}).score for way in ways)
        )


def test_seeing_matches_a_rule_in_which_one_side_moves_first(solver):
    (found,) = numbers(skirmish, "mind-game")
    scores = [solve(skirmish, {"sees": side}).score for side in (0, 1)]
    assert [each["score"] for each in found["seeing"]] == approx(scores)
    assert [each["gain"] for each in found["seeing"]] == approx([abs(each - solve(skirmish).score) for each in scores])
    assert found["arises"] == approx(1.5)


def test_the_share_that_needs_mixing():
    @rule
    def sometimes():
        tricky = roll("d6") == 1
        first, second = reveal("Pick", [0, 1], [0, 1])
        return first == second if tricky else first >= second

    assert numbers(sometimes, "mind-game")[0]["mixing"] == approx(1 / 6)


def test_how_often_each_option_is_best():
    @rule
    def again():
        die = roll("d5")
        return roll("d5") if choose(f"You rolled {die}", ["keep", "again"]) == "again" else die

    (found,) = numbers(again, "choice-value")
    assert (found["prompts"], found["arises"], found["indifferent"]) == (5, approx(1), approx(0.2))
    assert {each["option"]: each["best"] for each in found["options"]} == approx({"keep": 0.4, "again": 0.4})
    assert found["gain_over_fixed"] == approx(0.6)


def test_an_option_that_never_ends_is_not_the_best_fixed_one():
    @rule
    def until_happy():
        while True:
            die = roll("d6")
            if choose("Happy", [False, True]):
                return die

    (found,) = numbers(until_happy, "choice-value")
    assert (found["fixed"]["option"], found["fixed_score"], found["arises"]) == ("yes", approx(3.5), approx(6))


def test_objects_without_names_are_told_apart():
    class Sword:
        def __init__(self, bonus):
            self.bonus = bonus

    @rule
    def armed():
        return choose("Sword", [Sword(1), Sword(2)]).bonus + roll("d6")

    assert numbers(armed, "choice-value")[0]["fixed"]["option"] == "Sword (bonus 2)"


@rule
def counting():
    rounds = 0
    while roll("d4" if choose("Pace", ["slow", "fast"]) == "slow" else "d2") != 1:
        rounds += 1
    return rounds % 2 == 0


def test_an_endless_counter():
    reviewed = review(counting)
    found = {each.kind: each.numbers for each in reviewed.findings}
    assert set(found) == {"skill", "choice-value", "length"}
    assert found["choice-value"]["fixed_score"] == approx(2 / 3)
    assert found["choice-value"]["random_score"] == approx(1 / (1 + 5 / 8))
    low, high = found["length"]["rolls"]["interval"]
    assert found["length"]["figures"] == "sampled" and low < (1 + 1 / 2) / (1 - 3 / 8) < high


@rule
def busy():
    """Rolls that the solved graph folds away, a pool of no dice, and a choice of one."""
    while True:
        total = roll("d2") + roll("d2") + roll([0]) + sum(pool(0))
        choose("Only", ["go"])
        if total == 4 and choose("Stop", [True, False]):
            return roll("d2") == 1


def test_length_counts_every_roll():
    (found,) = numbers(busy, "length")
    assert found["figures"] == "bounded"
    assert (found["rolls"]["mean"], found["choices"]["mean"]) == approx((13, 1))
    assert (found["rolls"]["long"], found["choices"]["long"]) == (3 * 17 + 1, 1)  # 0.75 ** 17 is the first below 1%


@pytest.mark.parametrize("policy", [None, "random", "1:random"])
def test_sampled_length_agrees(monkeypatch, policy):
    (solved,) = numbers(skirmish, "length", policy=policy)
    monkeypatch.setattr(courses, "_MOST_STEPS", 0)
    monkeypatch.setattr(length, "_ENOUGH_PLAYS", 1000)
    (sampled,) = numbers(skirmish, "length", policy=policy)
    assert (solved["figures"], sampled["figures"], sampled["n"]) == ("bounded", "sampled", 1000)
    for thing in ("rolls", "choices"):
        low, high = sampled[thing]["interval"]
        assert abs(solved[thing]["mean"] - sampled[thing]["mean"]) < high - low


def test_secret_picks_beside_an_endless_counter():
    @rule
    def rounds():
        count = 0
        while True:
            count += 1
            first, second = reveal(f"Round {count}", "HT", "HT")
            if roll("d3") == 1:
                return first == second

    (found,) = numbers(rounds, "mind-game")
    assert found["mixing"] == approx(1)
    assert [each["score"] for each in found["seeing"]] == approx([1, 0], abs=1e-9)


def test_a_plain_zero_among_yes_and_no_is_still_a_chance():
    @rule
    def jam(dice=1):
        return 0 if dice == 3 else max(pool(dice)) == 6

    assert [point["value"] for point in numbers(jam, "not-monotone")[0]["turn"]] == [2, 3, 6]


def test_a_score_with_no_limit():
    @rule
    def push():
        total = 0
        while (move := choose("Go on", ["roll", "stop", "drop"])) == "roll":
            if (die := roll("d3")) == 1:
                return 0
            total += die
        return total - (move == "drop")

    (found,) = numbers(push, "never-best")
    assert ([each["option"] for each in found["options"]], found["whole"]) == (["drop"], False)
