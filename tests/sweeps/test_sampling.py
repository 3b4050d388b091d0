"""Sampled sweeps and tunings, against figures that are worked out by hand."""

import csv
import json
import shutil
import statistics
from fractions import Fraction
from math import comb
from pathlib import Path

import pytest

from pipwise import PipwiseError, choose, draw, pool, roll, rule, score, sweep, tune
from pipwise.sweeps import sampler
from pipwise.sweeps.formats import format_for
from pipwise.sweeps.seals import unseal

SAVED = Path(__file__).with_name("saved")
EXTENSIONS = ["csv", "tsv", "json", "jsonl", "xlsx"]


@rule
def check(need: int = 11):
    return roll("d20") >= need


@rule
def pips(sides: int = 6, dice: int = 1):
    return sum(pool(dice, f"d{sides}"))


@rule
def aces(hand: int = 1):
    return draw(hand, {"ace": 2, "other": 4}).count("ace")


def one_die():
    return roll("d4")


@rule
def repeats(way: int = 0):
    faces = [one_die() for _ in range(2)] + [roll("d4"), roll("d4")]
    return len(set(faces)) == 4


def turn(extra):
    first = roll("d100")
    for _ in range(extra):
        roll("d100")
    return first


@rule
def wandering(extra: int = 0):
    total = 0
    for _ in range(3):
        if choose("Dawdle?", [False, True]):
            roll("d100")
        total += turn(extra)
    return total


@rule
def seldom(odds: int = 10**6):
    if roll({False: odds, True: 1}):
        score(1)


def holds(cell, truth):
    return cell.interval[0] <= truth <= cell.interval[1]


def test_intervals_hold_the_exact_score_as_often_as_they_claim():
    found = {"chance": 0, "mean": 0}
    for seed in range(300):
        found["chance"] += holds(sweep(check, {"need": [15]}, n=80, seed=seed, workers=1).cells[0], 0.3)
        found["mean"] += holds(sweep(pips, {"dice": [2]}, n=40, seed=seed, workers=1).cells[0], 7)
    assert all(274 <= count <= 295 for count in found.values()), found


def test_a_tuning_keeps_the_nearest_and_its_intervals_hold_where_cells_are_left():
    held, plays = [], set()
    for seed in range(60):
        tuning = tune(check, {"need": [4, 10, 11, 16]}, "51%", n=800, seed=seed, workers=1)
        held += [holds(cell, (21 - cell.settings["need"]) / 20) for cell in tuning.cells]
        plays |= {cell.n for cell in tuning.cells}
        assert 11 in [cell.settings["need"] for cell in tuning.nearest]
        assert {cell.n for cell in tuning.nearest} == {800}
    assert statistics.mean(held) > 0.92 and plays == {200, 800}


def test_common_dice_sharpen_differences():
    gaps = []
    for seed in range(40):
        low, high = sweep(check, {"need": [11, 10]}, n=100, seed=seed, workers=1).cells
        gaps.append(high.score - low.score)
    apart, shared = ((0.5 * 0.5 + 0.55 * 0.45) / 100) ** 0.5, (0.05 * 0.95 / 100) ** 0.5
    assert min(gaps) >= 0 and statistics.stdev(gaps) < 1.4 * shared < apart / 2


def test_dice_stay_matched_through_other_rolls_choices_and_lots():
    swept = sweep(wandering, {"extra": [0, 3]}, policy=["first", "random"], n=50, seed=1, workers=1)
    assert len({cell.score for cell in swept.cells}) == 1


def test_a_larger_die_or_pool_has_the_same_luck():
    for seed in range(20):
        d6, two, d8, _ = sweep(pips, {"sides": [6, 8], "dice": [1, 2]}, n=2, seed=seed, workers=1).cells
        assert 0 <= d8.score - d6.score <= 2 and 1 <= two.score - d6.score <= 6


def test_dice_and_cards_within_a_play_have_their_own_chances():
    assert sweep(repeats, {"way": [0]}, n=4000, seed=1).cells[0].score == pytest.approx(24 / 256, abs=0.015)
    some, whole = sweep(aces, {"hand": [3, 6]}, goal="outcome == 2", n=3000, seed=1, workers=1).cells
    assert some.score == pytest.approx(4 / comb(6, 3), abs=0.025) and whole.score == 1


def test_a_seed_gives_the_same_cells_for_ever_and_with_any_workers():
    asked = {"n": 200, "seed": 7, "policy": "random"}
    alone, shared = (sweep(wandering, {"extra": [0, 1]}, workers=count, **asked) for count in (1, 2))
    assert alone.cells == shared.cells and alone.cells[0].score == 151.18


def test_a_score_that_never_came_up_is_no_error():
    swept = sweep(seldom, {"odds": [10**9]}, n=50, seed=1)
    assert swept.cells[0].score == 0 and "rare other score" in swept.notes[0]


@pytest.mark.parametrize(
    ("line", "truth"),
    [
        ("my.py:raid need=4..4", 0.5),
        ("my.py:raid need=4..4 --field gold", 2.5),
        ("my.py:raid need=4..4 --field gold --at-least 5", 1 / 3),
        ("my.py:raid --goal 'gold >= k' k=6..6", 1 / 6),
        ("my.py:again bonus=0..0", 4.25),
        ("my.py:again bonus=0..0 --policy timid", 3.5),
        ("my.py:counted n=2..2", 3),
        ("'{n}d6kh1' n=2..2", 161 / 36),
    ],
)
def test_each_kind_of_figure(column, line, truth):
    ((low, high),) = column(f"sweep {line} -n 2000 --seed 1", "interval")
    assert abs((low + high) / 2 - truth) < high - low < truth / 4


def test_every_form_shows_the_intervals_and_the_seed(run):
    line = "sweep my.py:raid need=3..4 -n 100 --seed 5"
    row = json.loads(run(f"{line} --json").out)[0]
    low, high = row["interval"]
    assert (row["n"], row["seed"], row["error"]) == (100, 5, None)
    text = run(line).out
    assert f"{low:.2%} to {high:.2%}" in text and "Sampled: 100 plays" in text and "seed 5" in text
    assert float(next(csv.DictReader(run(f"{line} --csv").out.splitlines()))["interval_high"]) == high
    assert "\xb1" in run("sweep my.py:again sides=4,6 bonus=0,1 -n 50").out
    for params in ({"sides": [4, 6]}, {"sides": [4]}, {"sides": [4, 6], "dice": [1, 2]}):
        swept = sweep(pips, params, n=50, seed=5, workers=1)
        chart = json.dumps(swept.chart().to_dict())
        assert "95% interval" in chart and "seed 5" in chart and "(95%: " in "".join(swept._html())


def test_a_tuning_says_what_it_cannot_tell_apart(run):
    line = "tune my.py:raid need=1..6 -n 1000 --seed 1 --target"
    assert "cannot tell apart" not in (out := run(f"{line} 50%").out) and "Nearest to 50%: need=4\n" in out
    assert "cannot tell apart need=" in run(f"{line} 7/12").out and "cannot tell" in run(f"{line} 7/12 --json").err


def test_a_ranking_heeds_the_intervals(run):
    Path("heroes.csv").write_text("name,sides,bonus\nAnn,100,0\nBob,100,1\nCy,4,0\n")
    out = run("sweep my.py:again --rows heroes.csv --policy timid -n 100 --seed 1").out
    strongest, weakest = out.splitlines()[-2:]
    assert strongest.startswith("Strongest entry: Bob") and strongest.endswith("too close to tell from Ann")
    assert weakest.startswith("Weakest entry: Cy") and "close" not in weakest


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_a_sweep_without_a_seed_resumes(run, extension):
    line = f"sweep my.py:raid -n 100 --out out.{extension} --json"
    first, wider = json.loads(run(f"{line} need=3..4").out), run(f"{line} need=3..5")
    assert "2 of 3 cells" in wider.err and json.loads(wider.out)[:2] == first
    assert wider.out == run(f"sweep my.py:raid -n 100 --json need=3..5 --seed {first[0]['seed']}").out


@pytest.mark.parametrize("other", ["", "-n 101 --seed 1", "-n 100 --seed 2"])
def test_cells_of_another_kind_never_mix(run, other):
    line = "sweep my.py:raid need=3..4 --out out.csv"
    for flags in ("-n 100 --seed 1", other, "-n 100 --seed 1"):
        assert "Resuming" not in run(f"{line} {flags}").err
    assert len(list(Path().glob("out.earlier-*.csv"))) == 2


def test_a_tuning_resumes_to_the_same_result_for_any_target(run, monkeypatch):
    line = "tune my.py:raid need=1..6 -n 1000 --seed 1 --json --target"
    fresh = [run(f"{line} {target}").out for target in (0.5, 0.8)]
    assert [run(f"{line} {target} --out out.csv").out for target in (0.5, 0.8)] == fresh
    monkeypatch.setattr(sampler, "_Plays", None)
    assert run(f"{line} 0.5 --out out.csv").out == fresh[0]


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_a_file_of_version_3_gives_its_samples(run, extension):
    with (SAVED / f"format-3.{extension}").open("rb") as file:
        marks, seals = zip(*format_for(file.name, True).seals(file, {}), strict=True)
    assert set(marks) == {"pipwise_sweep_3"}
    for sides, (seed, (sample,)) in zip((2, 3, 4), map(unseal, seals), strict=True):
        highest = sum(Fraction(face * (2 * face - 1), sides**2) for face in range(1, sides + 1))
        assert (seed, sample.n) == (1, 1000) and sample.mean == pytest.approx(highest, abs=0.1)
    shutil.copy(file.name, name := f"out.{extension}")
    assert "seed 1)" in run(f"sweep '2d{{n}}kh1' n=2..4 -n 1000 --out {name}").out


def test_good_play_is_sampled_and_never_called_best(run, column):
    out, err = run("sweep my.py:again bonus=0,1 --policy good --seconds 5 -n 100")
    assert "with good play (sampled)" in out and "best play" not in out and "10 seconds in all" in err
    rows = column("sweep my.py:again --policy good,timid --plays 500 --seed 1", "n", "score")
    assert rows == [(10_000, pytest.approx(4.25, abs=0.06)), (10_000, pytest.approx(3.5, abs=0.06))]


def test_another_budget_is_learnt_again(run):
    line = "sweep my.py:again --policy good,timid -n 50 --out out.csv --plays"
    run(f"{line} 100")
    assert "2 of 2 cells" in (err := run(f"{line} 100").err) and "is learnt" not in err
    assert "1 of 2 cells" in run(f"{line} 200").err


def test_a_limit_points_to_sampling(run):
    line = "sweep my.py:wide n=1,40 --max-states 30"
    assert "-n 10000" in run(line).out
    assert "Best play needs the rule solved" in run(f"{line} -n 50").out
    assert "limit" not in run(f"{line} -n 50 --policy first").out


@pytest.mark.parametrize(
    ("asked", "told"),
    [
        ({"n": 1}, "from 2 up"),
        ({"n": 2.5}, "whole number"),
        ({"n": 10, "exact": True}, "no exact figures"),
        ({"policy": "good", "exact": True}, "no exact figures"),
        ({"seed": 1}, "a seed means nothing"),
        ({"n": 10, "seconds": 1}, "nothing here has to be learnt"),
    ],
)
def test_what_cannot_be_meant_is_refused(asked, told):
    with pytest.raises(PipwiseError, match=told):
        sweep(check, {"need": [1, 2]}, **asked)


def test_a_rule_with_no_score_is_refused(run):
    assert "no score to compare" in run("sweep my.py:words n=1,2 -n 10", status=2).err
    assert "no field glod" in run("sweep my.py:raid need=1..3 --field glod --policy good -n 10", status=2).err
