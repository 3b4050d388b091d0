"""Random rules with secrets solve as the oracle says, and their strategies use only what each side knows.

PIPWISE_SEEDS=1000:6000 runs other seeds.
"""

import inspect
import os

import pytest
from secret_generator import TWISTS, small_game, twist_game
from secret_oracle import Game, asking, judge, sequence_form_value

from pipwise import solve

SEEDS = range(*map(int, os.environ.get("PIPWISE_SEEDS", "0:20").split(":")))
GAMES = [*((small_game, seed) for seed in SEEDS), *((twist_game, at) for at in range(len(TWISTS)))]
ROUNDING = 1e-9
LINPROG = 1e-7
"""How far the oracle's linear program may be out."""


@pytest.fixture(scope="module", params=GAMES, ids=lambda each: f"{each[0].__name__}_{each[1]}")
def game(request, tmp_path_factory):
    make, number = request.param
    found = make(number, tmp_path_factory.mktemp("rules"))
    print(inspect.getsourcefile(inspect.unwrap(found.rule)))
    return found


def test_in_fractions(game):
    """Two best replies that both come to the score prove that it is the value, to the last digit."""
    result = solve(game.rule, exact=True)
    assert result.score == pytest.approx(sequence_form_value(game), abs=LINPROG)
    verdict = judge(game, asking(result.strategy.cursor()))
    assert verdict.replies == (result.score, result.score)
    assert result.outcomes == verdict.outcomes
    assert {move: pair for move, pair in verdict.worths.items() if pair[0] != pair[1]} == {}


@pytest.mark.parametrize("settings", [{}, {"tolerance": 0.01}], ids=["tight", "loose"])
def test_in_floats(game, settings):
    result = solve(game.rule, **settings)
    assert result.error <= settings.get("tolerance", 1e-6)
    assert result.score == pytest.approx(sequence_form_value(game), abs=result.error + LINPROG)
    verdict = judge(game, asking(result.strategy.cursor()), ROUNDING)
    assert verdict.replies == pytest.approx((result.score, result.score), abs=result.error + ROUNDING)
    for outcome in {*result.outcomes, *verdict.outcomes}:
        assert result.outcomes.get(outcome, 0) == pytest.approx(verdict.outcomes.get(outcome, 0), abs=1e-6)


def test_against_a_side_that_picks_by_lot(game):
    side = len(game.plays) % 2
    fixed = Game(game.rule, fixed={side: lambda memory, choice: [1] * len(choice.options)})
    result = solve(game.rule, exact=True, policy={side: "random"})
    verdict = judge(fixed, asking(result.strategy.cursor()))
    assert result.score == verdict.score == verdict.replies[side]
