"""Scores and their differences, solved and sampled."""

import math
import pickle
from itertools import product

import numpy as np
import pytest

from pipwise import Limits, PipwiseError, choose, compare, roll, rule
from pipwise.comparisons.differences import _paired


@rule
def check(bonus: int = 0):
    return roll("d20") + bonus >= 11


@rule
def best_of(dice: int = 1):
    kept = roll("d6")
    for _ in range(dice):
        if choose("Again", ["stay", "roll"]) == "stay":
            break
        kept = roll("d6")
    return kept


def told(comparison):
    return " ".join(str(comparison).split())


def test_notation_has_its_outcomes_and_a_contest():
    found = compare("2d6", "1d12")
    assert [(each.label, each.score, each.difference) for each in found.versions] == [
        ("2d6", 7, None),
        ("1d12", 6.5, -0.5),
    ]
    wins = sum(c > a + b for a, b, c in product(range(1, 7), range(1, 7), range(1, 13))) / 432
    assert f"B beats A {wins:.2%} of the time" in told(found)
    assert f"7 {6 / 36:.2%} {1 / 12:.2%}" in told(found)


def test_a_long_table_is_grouped_and_loses_nothing():
    rows = [line.split() for line in str(compare("d100", "2d50")).split("Outcomes")[1].split("mean")[0].splitlines()]
    chances = [[float(cell.strip("%<")) for cell in row[-2:]] for row in rows if row and row[-1].endswith("%")]
    assert len(chances) < 30
    assert np.sum(chances, axis=0) == pytest.approx([100, 100], abs=0.1)


def test_scores_of_different_kinds_have_no_difference():
    found = compare(check, "d6")
    assert found.versions[1].difference is None
    assert "measure different things" in told(found)


def test_the_same_dice_narrow_the_interval_of_a_difference():
    found = compare(check, {"bonus": 1}, n=2000, seed=1)
    first, later = found.versions
    low, high = later.difference_interval
    assert low < 0.05 < high
    assert high - low == pytest.approx(2 * 1.96 * math.sqrt(0.05 * 0.95 / 2000), rel=0.15)
    assert first.interval[0] < 0.5 < first.interval[1]
    assert "sampled: 2,000 plays each, with the same dice, from seed 1" in told(found)


@pytest.mark.parametrize(("up", "down", "n"), [(0.05, 0, 100), (0.3, 0.2, 50), (0.004, 0.001, 200)])
def test_the_interval_of_a_difference_holds_the_truth_often_enough(up, down, n):
    plays = np.random.default_rng(1).choice([1, -1, 0], (1500, n), p=[up, down, 1 - up - down])
    assert np.mean([low <= up - down <= high for low, high in map(_paired, plays)]) > 0.93


def test_sampling_keeps_best_play_and_what_a_habit_costs_stays_exact():
    found = compare(best_of, {"dice": 2}, n=1000, seed=2)
    first, later = found.versions
    assert later.difference_interval[0] < 14 / 3 - 17 / 4 < later.difference_interval[1]
    assert later.error is None
    assert first.pace.n == 1000
    assert "with best play" in told(found)


def test_a_version_that_is_too_large_is_sampled_under_good_play(monkeypatch):
    monkeypatch.setattr("pipwise.comparisons.scores.PLAYS", 600)
    exact = 3.5
    for _ in range(8):
        exact = sum(max(face, exact) for face in range(1, 7)) / 6
    found = compare(best_of, {"dice": 8}, limits=Limits(states=40), plays=800, seed=1)
    first, later = found.versions
    assert (first.score, first.interval) == (pytest.approx(17 / 4), None)
    assert exact - 0.5 < later.score < exact + 0.1
    assert later.difference_interval == pytest.approx([end - 17 / 4 for end in later.interval])
    assert later.changes is None
    assert "A is solved (within 1e-9). B is sampled" in told(found)
    assert "B has only good play" in told(found)


def test_versions_may_be_given_in_several_ways():
    for versions in ([check, {"bonus": 2}], [[check, (check, {"bonus": 2})]], [(check, None), [check, {"bonus": "2"}]]):
        assert [(each.label, round(each.score, 9)) for each in compare(*versions).versions] == [
            ("bonus=0", 0.5),
            ("bonus=2", 0.6),
        ]


@pytest.mark.parametrize(
    ("versions", "message"),
    [
        ([check], "no other version"),
        ([(check, {"bonus": 1})], "no other version"),
        ([{"bonus": 1}, {"bonus": 2}], "names no rule"),
        ([check, {"bonus": 1}, check, {"bonus": 2}], "whose settings"),
        ([check, {"bonsu": 1}], "(?s)Did you mean bonus.*version B"),
        ([check] * 11, "use sweep"),
        ([check, 3], "3 is not a rule"),
    ],
)
def test_what_cannot_be_compared_is_refused(versions, message):
    with pytest.raises(PipwiseError, match=message):
        compare(*versions)


def test_the_result_converts():
    found = compare("d6", "2d4")
    assert found.to_frame()["score"].tolist() == [3.5, 5]
    assert "B: 2d4" in found.chart().to_json()
    assert pickle.loads(pickle.dumps(found)).versions == found.versions
