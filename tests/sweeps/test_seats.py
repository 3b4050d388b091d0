"""Odds, simulations and sweeps of rules whose sides each have a score. The figures are counted or worked by hand."""

import csv
import io
import json
import shutil
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

import pipwise
from pipwise.sweeps.formats import format_for
from pipwise.sweeps.seals import unseal

SAVED = Path(__file__).with_name("saved")
SEATS = '''
from pipwise import choose, roll, rule, score

@rule(sides="players")
def race(players: int = 3, start: int = 0):
    """The highest roll wins, and a tie goes to the later seat."""
    rolls = [roll("d4") + start * (side == 0) for side in range(players)]
    winner = max(range(players), key=lambda side: (rolls[side], side))
    return [side == winner for side in range(players)]

def timid(prompt, options):
    return "keep"

@rule(sides=3, policies={"timid": timid}, measure="Pips")
def again(bonus: int = 0):
    faces = []
    for side in range(3):
        face = roll("d4")
        faces.append(roll("d4") if choose("Again?", ["keep", "again"], by=side) == "again" else face)
    return [faces[0] + bonus, faces[1], faces[2]]

@rule(sides=3)
def crown(need: int = 4):
    winner = 2 if roll("d4") >= need else choose("Crown whom?", [0, 1], by=2)
    return [side == winner for side in range(3)]

@rule(sides=3)
def quiet(bonus: int = 0):
    score(roll("d2") + bonus, to=1)
'''


@pytest.fixture(autouse=True)
def _seats(tmp_path):
    (tmp_path / "seats.py").write_text(SEATS)


def race(players=3, start=0):
    wins = [0] * players
    for first, *others in product(range(1, 5), repeat=players):
        rolls = [first + start, *others]
        wins[players - 1 - rolls[::-1].index(max(rolls))] += 1
    return [Fraction(each, 4**players) for each in wins]


def gap(scores):
    return max(scores) - min(scores)


def flat(text):
    return " ".join(text.split())


def test_odds_lead_with_each_seat_and_a_fair_share(run):
    out = flat(run("odds seats.py:race --exact").out)
    assert race() == [Fraction(7, 32), Fraction(5, 16), Fraction(15, 32)]
    assert "A player wins 21.88% of the time as side 0, 31.25% as side 1 and 46.88% as side 2 (exact)." in out
    assert "A fair share is 33.33%. Side 2 does best and side 0 worst, with a gap of 25.00 points." in out
    assert "side 2 46.88% +13.54 points" in out and "15/32" in out and "True" not in out
    assert "yes for chance side 0 21.88%" in flat(run("odds seats.py:race --field outcome").out)
    assert "0% as side 1" in (out := flat(run("odds seats.py:race start=4").out)) and "wins 100% of" in out


def test_odds_for_other_programs(run):
    data = json.loads(run("odds seats.py:race --exact --json").out)
    assert list(map(Fraction, data["exact_scores"])) == race() == data["scores"]
    assert (data["score"], data["gain"], data["gap"]) == (race()[0], 0, 0.25)
    assert data["outcomes"][0] == {"outcome": [True, False, False], "p": 7 / 32, "exact": "7/32"}
    rows = list(csv.DictReader(io.StringIO(run("odds seats.py:quiet --csv").out)))
    assert [(float(row["score"]), float(row["fair_share"])) for row in rows] == [(0, 0.5), (1.5, 0.5), (0, 0.5)]
    assert "Side 1 is 4 or more 37.50%" in run("odds seats.py:again --field 1 --at-least 4").out
    result = pipwise.solve("seats.py:race")
    assert list(result.to_frame()["score"]) == race()
    assert "<td>side 1</td><td>31.25%</td>" in "".join(result._html())
    assert "fair share" in json.dumps(result.chart().to_dict())


def test_policies_of_any_side_are_named_and_compared(run):
    out = flat(run("odds seats.py:again --policy 2:timid").out)
    assert "3 for side 1 and 2.5 for side 2, with side 2 played by the policy timid, and best play otherwise" in out
    assert "No side without a policy could gain more than 1e-9" in out
    assert "best play 3 3 2.5 policy timid 2.5 3 2.5" in out


def test_each_side_plays_for_the_goal_in_its_own_seat(run):
    # A side that needs a 4 rolls a 3 again.
    assert pipwise.solve("seats.py:again", goal="outcome[side] >= 4", exact=True).scores == (Fraction(7, 16),) * 3
    for goal in ("outcome >= 4", "outcome[0] >= 4"):
        assert '"outcome[side] >= 3"' in run(f"odds seats.py:again --goal '{goal}'", 2).err


def test_a_simulation_has_an_interval_for_each_side(run):
    played = pipwise.simulate("seats.py:crown", n=1500, seed=1, workers=1)
    assert all(low < true < high for (low, high), true in zip(played.intervals, (3 / 8, 3 / 8, 1 / 4), strict=True))
    assert played.scores[1] == played.outcomes[False, True, False] and played.score == played.scores[0]
    data = json.loads(run("simulate seats.py:crown -n 1500 --seed 1 --workers 1 --json").out)
    assert data["scores"] == list(played.scores) and data["intervals"] == list(map(list, played.intervals))
    assert any("other equilibria" in note for note in data["notes"])
    assert "cannot tell the seats apart" in flat(run("simulate seats.py:again -n 100 --seed 1").out)


def test_a_sweep_has_every_seat_of_every_table(run, column):
    line = "sweep seats.py:race players=2..4 --exact"
    assert column(line, "scores", "gap") == [(race(n), gap(race(n))) for n in (2, 3, 4)]
    assert column(f"{line} --gap", "score") == [gap(race(n)) for n in (2, 3, 4)]
    assert column(f"{line} --side 1", "score") == [race(n)[1] for n in (2, 3, 4)]
    rows = list(csv.DictReader(io.StringIO(run(f"{line} --csv").out)))
    assert [row["score_2"] for row in rows] == ["", *(str(float(race(n)[2])) for n in (3, 4))]
    assert "2 37.50% 62.50% 50.00% 25.00% 3/8, 5/8" in flat(run(line).out)
    assert column("sweep seats.py:again --policy 2:best,timid", "scores") == [[3, 3, 3], [3, 3, 2.5]]
    assert column("sweep seats.py:quiet bonus=0,1", "scores") == [[0, 1.5, 0], [0, 2.5, 0]]
    drawn = json.dumps(pipwise.sweep("seats.py:race", {"players": [2, 3, 4]}, workers=1).chart().to_dict())
    assert f"players=4, seat=side 3: {float(race(4)[3]):.2%}" in drawn and "blank" not in drawn


def test_tuning_for_even_seats(run):
    assert "Most even: bonus=0\n" in (out := run("tune seats.py:again bonus=-1..1 --target even").out)
    assert "quite even" not in out and "quite even" in run("tune seats.py:again bonus=1,2 --target even").out
    tuning = pipwise.tune("seats.py:race", {"start": range(-2, 3)}, "even", n=1600, seed=1, workers=1)
    assert {each.settings["start"] for each in tuning.nearest} == {0, 1} and gap(race(3, 0)) == gap(race(3, 1))
    assert all(each.interval[0] <= gap(race(**each.settings)) <= each.interval[1] for each in tuning.cells)
    assert tuning.cells[-1].n < 1600


@pytest.mark.parametrize("flags", ["", "-n 50 --seed 1", "--field 0", "--field 0 -n 50 --seed 1"])
def test_other_equilibria_are_told_of_even_from_a_file(run, flags):
    for _ in range(2):
        out, err = run(f"sweep seats.py:crown need=3,4 {flags} --out out.csv")
        assert "There may be other equilibria" in flat(out) and "Side 2 is a kingmaker" in err
    assert "2 of 2 cells" in err


@pytest.mark.parametrize("flags", ["--exact", "-n 100 --seed 1"])
def test_a_file_serves_any_figure(run, column, flags):
    scores = column(line := f"sweep seats.py:race players=2,3 {flags} --out out.json", "scores")
    out, err = run(f"{line} --gap --json")
    assert "2 of 2 cells" in err and [row["score"] for row in json.loads(out)] == list(map(gap, scores))


@pytest.mark.parametrize("extension", ["csv", "json", "xlsx"])
def test_a_file_of_version_4_gives_each_seat(run, extension):
    """The JSON file is sampled, and the others are exact."""
    with (SAVED / f"format-4.{extension}").open("rb") as file:
        marks, seals = zip(*format_for(file.name, True).seals(file, {}), strict=True)
    assert set(marks) == {"pipwise_sweep_4"}
    for players, figures in zip((2, 3), map(unseal, seals), strict=True):
        if extension == "json":
            assert [each.mean for each in figures.samples[0].seats] == pytest.approx(race(players), abs=0.05)
        else:
            assert list(figures.scores) == race(players)
    shutil.copy(file.name, name := f"out.{extension}")
    run(f"sweep seats.py:race players=2,3 --out {name}")


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("sweep seats.py:race players=2,3 --side 2", "there is no side 2"),
        ("sweep seats.py:race start=0,1 --policy 3:first", "sides are 0 to 2"),
        ("sweep seats.py:race start=0,1 --side 1 --gap", "only one figure"),
        ("tune my.py:again bonus=0,1 --target even", "only a rule with sides="),
    ],
)
def test_a_figure_that_cannot_be_had_is_refused(run, line, told):
    assert told in run(line, 2).err
