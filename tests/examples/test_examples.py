"""The examples against published results."""

from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

from pipwise import load, solve

EXAMPLES = Path(__file__).parents[2] / "examples"


def example(name):
    return load(str(EXAMPLES / name))


def close_to(number):
    return pytest.approx(number, abs=1e-9)


def test_pig():
    assert solve(example("pig.py:pig"), {"target": 30}).score == close_to(0.567914744493)


def test_pig_with_both_holding_at_20():
    @cache
    def turn(needed, total=0):
        """The chance of each gain."""
        if total >= min(needed, 20):
            return {total: 1}
        gains = {0: 1 / 6}
        for die in range(2, 7):
            for gain, chance in turn(needed, total + die).items():
                gains[gain] = gains.get(gain, 0) + chance / 6
        return gains

    def with_a_gain(ours, theirs):
        return sum(p * (1 if gain >= ours else 1 - wins(theirs, ours - gain)) for gain, p in turn(ours).items() if gain)

    @cache
    def wins(ours, theirs):
        """The chance of the player to move, given the points that each still needs."""
        bust, their_bust = turn(ours)[0], turn(theirs)[0]
        both = with_a_gain(ours, theirs) + bust * (1 - with_a_gain(theirs, ours) - their_bust)
        return both / (1 - bust * their_bust)

    assert wins(100, 100) == close_to(0.534698326165)
    assert solve(example("pig.py:pig"), {"target": 45}, policy=["hold_at_20"] * 2).score == close_to(wins(45, 45))


def test_solitaire_pig():
    assert solve(example("pig.py:solitaire")).score == pytest.approx(12.545232352, abs=1e-8)
    assert round(solve(example("pig.py:solitaire"), policy="hold_at_20").score, 2) == 12.64


def test_yahtzee():
    assert solve(example("yahtzee.py"), exact=True).score == Fraction(347897, 7558272)


def test_risk():
    table = {2: Fraction(2890, 7776), 1: Fraction(2611, 7776), 0: Fraction(2275, 7776)}
    assert solve(example("risk.py"), exact=True).outcomes == table


def test_morra():
    result = solve(example("morra.py"), exact=True)
    assert result.score == Fraction(-1, 12)
    assert [each.chance for each in result.strategy.cursor().advice(0)] == [Fraction(7, 12), Fraction(5, 12)]


def test_goofspiel():
    result = solve(example("goofspiel.py"))
    cursor = result.strategy.cursor()
    cursor.step((0,))
    assert result.score == close_to(0)
    assert [each.chance for each in cursor.advice(0)] == pytest.approx([0.165, 0.577, 0.258, 0, 0, 0], abs=1e-3)


def test_duel():
    assert solve(example("duel.py"), {"health": 10, "foe": 10}).score == close_to(0.947179434139)


def test_pig_party():
    party = example("pig_party.py:pig_party")
    assert solve(party, {"target": 10}).scores == close_to([0.633970461693, 0.259670257265, 0.106359281043])
    pair = solve(example("pig.py:pig"), {"target": 12}).score
    assert solve(party, {"players": 2, "target": 12}).outcomes == close_to({0: pair, 1: 1 - pair})


def test_pig_party_near_the_target():
    """A seat that needs two points wins with anything but a 1. One that needs three must roll again after a 2."""
    settings = {"exact": True, "policy": ["hold_at_10"] * 3}
    result = solve(example("pig_party.py:pig_party"), {"target": 2}, **settings)
    assert result.scores == (Fraction(36, 43), Fraction(6, 43), Fraction(1, 43))
    ahead = solve(example("pig_party.py:pig_party"), {"players": 2, "target": 3, "head_start": 1}, exact=True)
    at_once = Fraction(4, 6) + Fraction(1, 6) * Fraction(5, 6)
    assert ahead.score == at_once / (1 - (1 - at_once) / 6)


def test_truel():
    assert solve(example("truel.py"), exact=True).scores == (Fraction(25, 63), Fraction(8, 21), Fraction(2, 9))
    assert solve(example("truel.py"), {"may_miss": False}, exact=True).score == Fraction(59, 189)
