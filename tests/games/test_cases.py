"""The known answers in games.json, which come from a separate solver that tries every legal move.

Those of the parties come from the same rulings written with plain integers.
"""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from pipwise import load, solve

CASES = json.loads(Path(__file__).with_name("games.json").read_text())


def name(case):
    return " ".join([case["rule"], *(f"{key}={value}".replace(" ", "") for key, value in case["params"].items())])


@pytest.mark.parametrize("case", CASES, ids=name)
def test_score(case):
    assert solve(load(case["rule"]), case["params"]).score == pytest.approx(case["score"], abs=1e-9)


@pytest.mark.parametrize("case", [case for case in CASES if case["exact"]], ids=name)
def test_fraction(case):
    assert solve(load(case["rule"]), case["params"], exact=True).score == Fraction(case["exact"])
