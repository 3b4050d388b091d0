"""The settings nearest to a target."""

import json
from fractions import Fraction

import pytest

from pipwise import PipwiseError, tune


@pytest.mark.parametrize("target", ["0.65", "65%", "'65 %'", "0,65", ".65", "13/20"])
def test_rows_come_nearest_first(column, target):
    rows = column(f"tune 'd20>=n' n=6..10 --target {target}", "n", "distance")
    assert [n for n, _ in rows] == [8, 7, 9, 6, 10]
    assert [distance for _, distance in rows] == pytest.approx([0, 0.05, 0.05, 0.1, 0.1])


def test_more_is_not_assumed_to_be_better(column):
    """A check succeeds half the time at odd levels, and more often at even ones."""
    assert column("tune iron.check level=1..5 --target 0.65", "level") == [4, 2, 1, 3, 5]


def test_several_parameters_and_ties(run):
    out = run("tune 'd10+a+b>=9' a=0..2 b=0..2 --target 40%").out
    assert "Nearest to 40%: a=0 b=2, a=1 b=1 and a=2 b=0 (3 settings tie)" in out and "out of reach" not in out


def test_a_tie_on_either_side(run):
    assert "holds 50.00% or 40.00% of the time" in run("tune 'd10>=n' n=1..10 --target 45%").out


def test_out_of_reach(run):
    assert "none of these settings gives more than 4.5" in run("tune d4+n n=0..2 --target 9").out
    assert "none of these settings gives less than 2.5" in run("tune d4+n n=0..2 --target -1 --json").err
    assert "write 65%" in run("tune 'd4>=n' n=1..4 --target 65").out
    assert "out of reach" not in run("tune d4+n n=0..2 --target 4.5").out


@pytest.mark.parametrize(("target", "missed"), [(9, True), (3, True), (3.5, False)])
def test_a_program_is_told_of_a_target_beyond_the_scores_or_between_them(run, target, missed):
    rows = json.loads(run(f"tune d4+n n=0..2 --target {target} --json").out)
    assert [row.get("missed", False) for row in rows] == [missed] * 3
    assert tune("d4+n", {"n": range(3)}, target=target, workers=1).missed == missed


def test_failed_cells_come_last(run, column):
    assert column("tune my.py:brittle n=0..2 --target 0", "n", "distance") == [(2, 7.5), (1, 13.5), (0, None)]
    assert "might be nearer" in run("tune my.py:brittle n=0..2 --target 0").out


def test_a_long_table_is_cut(run):
    assert "--all shows each of the 30" in run("tune d4+n n=1..30 --target 0").out
    assert "32.5" in run("tune d4+n n=1..30 --target 0 --all").out


def test_in_python():
    tuning = tune("my.py:again", {"sides": range(2, 9)}, target=4.3, exact=True, workers=1)
    assert [(cell.settings, cell.score) for cell in tuning.nearest] == [({"sides": 6}, Fraction(17, 4))]
    assert tuning.in_reach and "Nearest to 4.3: sides=6" in str(tuning)
    for target in (None, "most", float("nan"), True, "1,000"):
        with pytest.raises(PipwiseError, match="target"):
            tune("my.py:again", {"sides": [2, 3]}, target=target)
