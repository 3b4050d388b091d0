"""Exchange rates, steps that buy nothing, and returns that fall off. The rules are their own closed forms."""

from typing import Annotated

import pytest

from pipwise import Param, roll, rule, worth
from pipwise.worths.scales import SolvingScale, Weight
from pipwise.worths.worth import worth_sentences


def said(found):
    return " ".join(sentence.text for sentence in worth_sentences(found))


def rates(found):
    return {(rate.of.parameter, rate.unit.parameter): rate for rate in found.rates}


def test_a_rate_is_asked_of_the_rule_and_is_no_ratio_of_slopes():
    @rule
    def curved(gem: int = 0, coins: int = 0):
        return 30 * gem + coins * coins * (coins > 0)

    rate = rates(worth(curved))["gem", "coins"]
    assert (rate.short.value, rate.enough.value, rate.about) == (5, 6, pytest.approx(5 + 5 / 11))
    assert "+1 gem (+30.000) is worth about +5.5 to coins" in said(worth(curved))


def test_a_far_match_is_found_to_the_step():
    @rule
    def far(armour: int = 1, health: int = 100):
        return 137 * armour + 2 * health

    rate = rates(worth(far))["armour", "health"]
    assert (rate.short.step, rate.enough.step, rate.about) == (68, 69, pytest.approx(68.5))


def test_no_rate_is_quoted_against_what_buys_nothing():
    @rule
    def idle(skill: int = 1, hat: int = 3, cloak: bool = True, luck: Annotated[int, Param(0, 2)] = 0):
        return roll("d6") + 10 * skill + luck

    found = worth(idle)
    assert list(rates(found)) == [("skill", "luck")]
    assert (found.rates[0].enough, found.rates[0].about) == (None, None)
    assert "is worth more than any change to luck that was tried: at most, luck at 2 gives +2.00." in said(found)
    assert 'The score is the same whatever is tried for hat (0 to 15) and "cloak".' in said(found)


def test_the_shapes_of_returns():
    @rule
    def shapes(tries: int = 1, lumps: int = 2, hill: int = 0, even: int = 0):
        return 64 - 64 / 2**tries + 3 * (lumps // 3) - (hill - 2) ** 2 + even

    found = worth(shapes)
    ups = {curve.parameter: curve.shape for curve in found.curves if curve.steps[0].step > 0}
    assert ups == {"tries": "falling", "lumps": "stairs", "hill": "peak", "even": "steady"}
    assert "Raising tries from 1 gives +16.00 at 2, +8.00 at 3, +4.00 at 4" in said(found)
    assert "the score moves only at 3, 6, 9 and 12." in said(found)
    assert "Raising hill helps as far as 2 (+4.00), but 3 is worse than 2 (+3.00)." in said(found)


def test_a_stat_that_helps_both_ways_has_one_rate():
    @rule
    def valley(gem: int = 0, mood: Annotated[int, Param(-9, 9)] = 0):
        return 6 * gem + max(2 * mood, -mood / 10)

    assert [(rate.unit.value, rate.is_equal) for rate in worth(valley).rates] == [(3, True)]


@pytest.mark.parametrize(("change", "error", "sign"), [(0.001, 0.01, None), (0.03, 0.01, 1), (1e-16, 1e-15, 0)])
def test_only_a_tight_bound_shows_that_nothing_changes(change, error, sign):
    new, old = (Weight((score,), True, "", True, error) for score in (0.5 + change, 0.5))
    assert SolvingScale(None, None).gap(new, old).sign == sign
