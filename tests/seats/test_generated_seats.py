"""Random rules for one to eight sides solve as the oracle says, in floats and in fractions, on every path.

PIPWISE_SEEDS=1000:2000 runs other seeds, and sends each of them down every path.
"""

import inspect
import os

import pytest
from seats_generator import kind_of, small_game
from seats_oracle import check, has_plain_answer

from pipwise import PipwiseError, solve

ASKED = os.environ.get("PIPWISE_SEEDS")
SEEDS = range(*map(int, (ASKED or "0:40").split(":")))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_rule(seed, tmp_path, on_path):
    game, results = small_game(seed, tmp_path), []
    print(inspect.getsourcefile(inspect.unwrap(game.rule)), game.policies)
    for path in ("python", "native", "heap") if ASKED or (game.sides == 3 and seed < 24) else ("python",):
        on_path(path)
        for exact in (False, True):
            try:
                result = solve(game.rule, exact=exact, policy=game.policies)
            except PipwiseError as error:
                assert kind_of(seed) == "open loop" and "loop" in error.message, error
                assert not has_plain_answer(game)
                continue
            check(game, result)
            assert result.exact == exact or not game.has_one_answer
            assert result.exact == exact or any("no exact fraction" in note for note in result.notes)
            results.append(result)
    for result in results:
        if result.scores != pytest.approx(results[0].scores, abs=1e-6):
            assert all(any("other equilibria" in note for note in each.notes) for each in (result, results[0]))
