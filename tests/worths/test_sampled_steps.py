"""Sampled steps, against closed forms."""

from itertools import count, product

import pytest

from pipwise import Limits, choose, roll, rule, worth
from pipwise.api import budget
from pipwise.api.question import pose
from pipwise.api.solutions import solve_question
from pipwise.worths.worth import worth_question


@rule
def check(bonus: int = 0, die: str = "d6", hat: int = 1):
    return roll(die) + roll("d6") + bonus >= 8


def chance(bonus=0, sides=6):
    return sum(a + b + bonus >= 8 for a, b in product(range(1, sides + 1), range(1, 7))) / (6 * sides)


def test_the_intervals_hold_and_the_same_dice_make_them_narrow():
    found = worth(check, n=1000, seed=1)
    exact = {("bonus", 1): chance(1), ("bonus", -1): chance(-1), ("die", 1): chance(0, 8), ("die", -1): chance(0, 4)}
    assert (found.method, found.n, len(found.steps)) == ("sampled", 1000, 6)
    for step in found.steps:
        low, high = step.interval
        assert low < exact.get((step.parameter, step.step), chance()) - chance() < high
        assert high - low < 0.055, "with other dice it would be 0.087"
        assert (step.verdict == "unseen") == (step.parameter == "hat")
    assert "In the sample, the score is the same whatever is tried for hat" in str(found)
    assert worth(check, n=1000, seed=1, vary="bonus").steps[0] in found.steps


def test_a_rare_change_is_covered_as_often_as_is_claimed():
    @rule
    def rare(edge: bool = False):
        return roll("d100") <= 50 + edge

    ends = [worth(rare, n=60, seed=seed).steps[0].interval for seed in range(60)]
    assert sum(low <= 0.01 <= high for low, high in ends) >= 57


@rule
def dash(may_push: bool = False, length: int = 4):
    total = 0
    for _ in range(length):
        pace = choose("Pace", ["walk", "crawl"] + ["push"] * may_push)
        total += roll("d4") + {"walk": 1, "crawl": 0, "push": 3}[pace]
    return total


def test_a_rule_that_is_too_large_gets_good_play():
    found = worth(dash, n=150, plays=600, seed=2, vary="may_push", limits=Limits(states=5))
    assert (found.method, found.manner) == ("sampled", " with good play")
    assert found.interval[0] < 4 * 3.5 < found.interval[1]
    assert found.steps[0].change == pytest.approx(4 * 2, abs=0.3)


def test_a_policy_needs_no_learning_and_no_flag(monkeypatch):
    monkeypatch.setattr("pipwise.worths.methods.PLAYS", 200)
    found = worth(dash, policy="random", seed=3, vary="may_push", limits=Limits(states=2))
    assert (found.n, found.manner) == (200, " with the policy random")
    low, high = found.steps[0].interval
    assert low < 4 * (4 / 3 - 1 / 2) < high


def test_a_rule_that_is_solved_already_is_not_sampled():
    question = pose(dash, None, None, None)
    found = worth_question(question, vary="length", solved=solve_question(question), limits=Limits(states=2))
    assert (found.score, found.n, found.steps) == (pytest.approx(14), None, ())
    assert [each.cause for each in found.skipped] == ["large", "large"]


def test_a_challenger_finds_the_tactic_that_a_step_opens():
    @rule
    def vault(is_full: bool = False):
        has_key = choose("Take", ["coin", "key"]) == "key"
        luck = roll("d2")
        return (
            luck + (10 * is_full if choose("Go", ["vault", "home"]) == "vault" and has_key else 0) + 3 * (not has_key)
        )

    found = worth(vault, n=100, plays=400, seed=1, limits=Limits(states=2))
    assert found.steps[0].change == pytest.approx(10 - 3)


def test_each_side_has_its_interval():
    @rule(sides=2)
    def split(extra: int = 0):
        face = roll("d6")
        return [face, face * (1 + extra)]

    up = next(step for step in worth(split, n=400, seed=4).steps if step.step == 1)
    assert up.changes[0] == 0
    assert up.intervals[1][0] < 3.5 < up.intervals[1][1]


def test_what_does_not_fit_the_time_is_listed(monkeypatch):
    ticks = count()
    monkeypatch.setattr(budget, "monotonic", lambda: next(ticks))
    found = worth(check, seconds=12)
    late = [each for each in found.skipped if each.cause == "time"]
    assert found.steps
    assert late
    assert len(found.steps) + len(late) == 6
    assert "The time ran out for" in str(found)
    assert "before the present rule had a score" in str(worth(check, seconds=0.5))
