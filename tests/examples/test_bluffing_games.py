"""The examples with secrets against published values, and their policies against the oracle."""

from fractions import Fraction
from pathlib import Path

import pytest
from secret_oracle import Game, sequence_form_value

from pipwise import load, solve

EXAMPLES = Path(__file__).parents[2] / "examples"


def example(name):
    return load(str(EXAMPLES / name))


def test_kuhn():
    assert solve(example("kuhn.py"), exact=True).score == Fraction(-1, 18)


def test_a_round_of_dudo():
    result = solve(example("dudo.py:bidding"), tolerance=0.001)
    assert abs(result.score + 7 / 258) <= result.error <= 0.001
    assert solve(example("dudo.py:bidding"), {"mine": 2, "faces": 3}, exact=True).score == Fraction(7, 27)


def test_a_match_of_dudo():
    assert solve(example("dudo.py:match"), {"faces": 2}, exact=True).score == Fraction(21, 32)


def test_leduc():
    """OpenSpiel's tests give about -0.0856. The further digits are the oracle's."""
    result = solve(example("leduc.py:leduc"), tolerance=0.001)
    assert abs(result.score + 0.085606424) <= result.error + 1e-9
    assert result.error <= 0.001


def last(memory, options):
    return options[-1]


def calling(memory, options):
    return "call" if "call" in options else "check"


def doubting(memory, options):
    return "dudo" if "dudo" in options else (1, 1)


def kings_only(memory, options):
    return options[memory[0] == ("result", "(3,)")]


def own_face(memory, options):
    return next((bid for bid in options if bid != "dudo" and bid[0] == 1 and memory[0][1] == f"({bid[1]},)"), "dudo")


@pytest.mark.parametrize(
    ("name", "params", "side", "policy", "pick"),
    [
        ("kuhn.py", {}, 0, "honest", kings_only),
        ("kuhn.py", {}, 1, "always_pay", last),
        ("dudo.py:bidding", {"faces": 3}, 0, "truthful", own_face),
        ("dudo.py:bidding", {"faces": 3}, 1, "doubter", doubting),
        ("dudo.py:match", {"wins": 1, "faces": 3}, 0, "doubter", doubting),
        ("leduc.py:leduc", {}, 1, "always_call", calling),
        ("leduc.py:leduc", {}, 0, "always_raise", last),
    ],
)
def test_the_best_reply_to_a_policy(name, params, side, policy, pick):
    def behaviour(memory, choice):
        return [option == pick(memory, choice.options) for option in choice.options]

    value = sequence_form_value(Game(example(name), params, {side: behaviour}))
    assert solve(example(name), params, policy={side: policy}).score == pytest.approx(value, abs=1e-6)
