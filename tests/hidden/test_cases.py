"""Rules with secrets against known answers. Those of the built-in rules are from a separate sequence-form solver."""

from fractions import Fraction

import pytest
from secret_oracle import Game, asking, judge
from secret_rules import LARGER, SMALL

from pipwise import solve

BUILT_IN = [
    ("iron.blind_mission", {}, Fraction(175, 256)),
    (
        "iron.blind_mission",
        {"level": 2, "objectives": 5, "hidden": 2},
        Fraction(1569744900124827155, 2105947261476274176),
    ),
]


def named(value):
    return getattr(value, "__name__", None) or str(value)


@pytest.mark.parametrize(("rule", "params", "value"), SMALL + LARGER + BUILT_IN, ids=named)
def test_in_fractions(rule, params, value):
    assert solve(rule, params, exact=True).score == value


@pytest.mark.parametrize("settings", [{}, {"tolerance": 0.001}], ids=["tight", "loose"])
@pytest.mark.parametrize(("rule", "params", "value"), SMALL + LARGER + BUILT_IN, ids=named)
def test_in_floats(rule, params, value, settings):
    result = solve(rule, params, **settings)
    assert result.error <= settings.get("tolerance", 1e-6)
    assert result.score == pytest.approx(float(value), abs=result.error + 1e-12)


@pytest.mark.parametrize(("rule", "params", "value"), SMALL, ids=named)
def test_no_reply_gains_on_the_strategy(rule, params, value):
    cursor = solve(rule, params, exact=True).strategy.cursor()
    assert judge(Game(rule, params), asking(cursor)).replies == (value, value)


def test_dune_with_secret_cards_after_a_large_reveal():
    """HiGHS has one pool of threads for the whole process, which the reveal has set up."""
    assert solve("dune.battle", {"troops": 12, "foe_troops": 12, "leaders": [1, 2, 3], "foe_leaders": [2, 3, 4]})
    result = solve("dune.bluff")
    assert result.error < 1e-9
    assert result.score == pytest.approx(-3.939246367367, abs=1e-9)
