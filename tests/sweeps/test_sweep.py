"""The figures of a sweep, and how they are shown."""

import csv
import io
import json
import re
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pytest

from pipwise import solve, sweep
from pipwise.render.layout import Page, width_of
from pipwise.sweeps.descriptions import describe
from pipwise.sweeps.planner import Request, make_plan
from pipwise.sweeps.runner import solve_cells
from pipwise.sweeps.text import sweep_text


def best_of(sides):
    """The mean of a die that may be rolled again once."""
    return sum(max(Fraction(face), Fraction(sides + 1, 2)) for face in range(1, sides + 1)) / sides


def words(text):
    return [line.split() for line in text.splitlines()]


def test_json_is_a_list_of_flat_rows(run):
    rows = json.loads(run("sweep my.py:again sides=4,6 bonus=0..1 foe_bonus=2 --exact --json").out)
    wanted = [(sides, bonus, best_of(sides) + bonus - 2) for sides in (4, 6) for bonus in (0, 1)]
    rest = {"foe_bonus": 2, "error": 0, "unresolved": 0, "problem": None}
    assert rows == [{"sides": s, "bonus": b, "score": float(mean), "exact": str(mean)} | rest for s, b, mean in wanted]


def test_a_long_list_is_whole(column):
    assert column("sweep d2+n n=1..1001", "n") == list(range(1, 1002))


def test_csv_has_the_same_rows(run):
    rows = list(csv.DictReader(io.StringIO(run("sweep my.py:kinds items=1,2 items=4 word==sum --csv").out)))
    assert [(row["items"], row["word"], row["score"], row["problem"]) for row in rows] == [
        ("1,2", "'=sum", "4.5", ""),
        ("4", "'=sum", "5.5", ""),
    ]


def test_every_cell_agrees_with_odds(column):
    for offence, defence, score in column(
        "sweep mythic.attack offence=1..4 defence=5..10:5", "offence", "defence", "score"
    ):
        assert score == solve("mythic.attack", {"offence": offence, "defence": defence}).score


def test_parameters_named_like_the_figures_and_the_axes(run):
    Path("rows.csv").write_text("who,error\nAda,1\n")
    (row, _) = json.loads(run("sweep my.py:clash score=3 name=1 policy=0,1 --rows rows.csv --json").out)
    assert (row["score"], row["parameter:score"], row["parameter:error"]) == (15.5, 3, 1)
    assert (row["name"], row["sweep:name"], row["policy"]) == (1, "Ada", 0) and row["error"] < 1e-9


@pytest.mark.parametrize("flags", ["--policy best,timid", "--policy best --policy 0:timid", "policy=best,timid"])
def test_policies_as_an_axis(column, flags):
    assert column(f"sweep my.py:again {flags} --exact", "policy", "score") == [("best", 4.25), ("timid", 3.5)]


def test_policies_of_both_sides(column):
    rows = column("sweep my.py:turns --policy first,best --policy 1:best,random", "policy", "policy_1", "score")
    assert rows == [("first", "best", -19), ("first", "random", -14), ("best", "best", -18), ("best", "random", -13)]


def test_functions_as_policies_and_goals():
    ways = [None, lambda prompt, options: "again", lambda prompt, options: "keep"]
    swept = sweep("my.py:again", policy=ways, goal=[lambda outcome: outcome == 6, "outcome"], exact=True, workers=1)
    assert swept.axes[0].values == ("best", "<lambda> 2", "<lambda> 3")
    assert [str(cell.score) for cell in swept.cells] == ["11/36", "17/4", "1/6", "7/2", "1/6", "7/2"]


def test_a_goal_changes_play_and_at_least_does_not(column):
    assert column("sweep my.py:again n=6 --goal 'outcome >= n' --exact", "exact") == ["11/36"]
    assert column("sweep my.py:again sides=6 --at-least 6 --exact", "exact") == ["1/4"]
    assert column("sweep my.py:raid need=5,6 --field gold --exact", "exact") == ["11/6", "1"]
    assert column("sweep my.py:raid need=5,6 --field gold --at-most 5", "score") == pytest.approx([5 / 6, 5 / 6])


def test_a_score_of_nothing_is_a_score(column):
    assert column("sweep my.py:counted n=0,2", "score") == [0, 3]


def test_a_cell_that_fails_is_marked_and_the_rest_go_on(run, column):
    rows = column("sweep my.py:brittle n=-1..1", "score", "problem")
    assert [score for score, _ in rows] == [-10.5, None, 13.5] and "ZeroDivisionError" in rows[1][1]
    out = run("sweep my.py:brittle n=-1..1").out
    assert ["0", "failed"] in words(out) and "Failed at n=0:" in out and "12 // n" in out


def test_a_cell_past_a_limit_is_marked(run):
    out = run("sweep my.py:wide n=50,2 --max-states 40").out
    assert ["50", "limit"] in words(out) and "--max-states" in out and ["2", "3"] in [row[:2] for row in words(out)]
    assert json.loads(run("sweep my.py:wide n=50,60 --max-states 40 --json", status=3).out)[0]["score"] is None


def test_one_axis_is_a_table_with_bars(run):
    out = run("sweep my.py:again sides=2,6").out
    assert out.splitlines()[:3] == ["Tests: again", "", "Pips: 1.75 to 4.25 on average with best play (within 1e-9)."]
    assert words(out)[-1] == ["6", "4.25", "█" * 30]


def test_only_what_is_certain_is_shown_as_certain(run):
    assert [row[1] for row in words(run("sweep my.py:nearly zeros=0,30").out)[-2:]] == ["100%", ">99.99%"]


def test_a_heat_map_rounds_and_never_pads(run):
    rows = words(run("sweep 'd{s}>=t' s=3,6 t=2,3").out)
    assert ["3", "66.67%", "▓", "33.33%", "·"] in rows and ["6", "83.33%", "█", "66.67%", "▓"] in rows
    assert ["3", "0.0333", "·"] in words(run("sweep d{s} s=3 s=2 k=0..0 --goal '(outcome == 1) / 10 + k'").out)


def test_heat_maps_on_every_console():
    swept = sweep("my.py:again", {"sides": [2, 20], "bonus": range(30), "foe_bonus": [0, 100]}, workers=1)
    plain, coloured = sweep_text(swept, Page(60, "ascii")), sweep_text(swept, Page(60), colour=True)
    assert plain.isascii() and "\x1b" not in plain and "\x1b[48;5;" in coloured
    for text in (plain, re.sub(r"\x1b\[[\d;]*m", "", coloured)):
        assert max(map(width_of, text.splitlines())) <= 60
        assert "foe_bonus=0" in text and "foe_bonus=100" in text
        shown = [word for row in words(text) if row[:1] in (["2"], ["20"]) for word in row if "." in word[1:]]
        assert sorted(map(float, shown)) == sorted(round(cell.score, 2) for cell in swept.cells)


def test_names_that_a_console_cannot_show_keep_the_columns_straight():
    swept = sweep("my.py:kinds", {"word": ["\u7adc", "orc"], "share": [0, 1]}, workers=1)
    for encoding in ("ascii", "utf-8"):
        rows = [line for line in sweep_text(swept, Page(80, encoding)).splitlines() if "3.5" in line[8:]][1:3]
        assert width_of(rows[0]) == width_of(rows[1]) and rows[0].isascii() == (encoding == "ascii")


def test_the_report_says_when_cells_measure_different_things(run):
    assert "does not measure the same" in run("sweep mythic.attack offence=2 need=0..1").err


@pytest.fixture
def rosters():
    Path("heroes.csv").write_text("name,bonus,handicap\nAda,1,1\nBo,5,5\nCy,5,3\n")
    Path("foes.csv").write_text("name,bonus,wind\nImp,0,0\nOgre,3,3\n")


@pytest.mark.usefixtures("rosters")
class TestRosters:
    def test_rows_against_opponents(self, column):
        rows = column("sweep my.py:again --rows heroes.csv --versus foes.csv", "name", "versus", "foe_bonus", "score")
        assert rows[:3] == [("Ada", "Imp", 0, 5.25), ("Ada", "Ogre", 3, 2.25), ("Bo", "Imp", 0, 9.25)]

    def test_the_strongest_and_the_weakest(self, run):
        assert run("sweep my.py:again --rows heroes.csv --versus foes.csv").out.splitlines()[-4:] == [
            "Strongest entry: Bo and Cy (7.75 on average, a tie)",
            "Weakest entry: Ada (3.75 on average)",
            "Strongest opponent: Ogre (4.9167 against it on average)",
            "Weakest opponent: Imp (7.9167 against it on average)",
        ]

    def test_the_ranking_in_python(self):
        swept = sweep("my.py:again", {"sides": 2}, rows="heroes.csv", versus="foes.csv", exact=True, workers=1)
        assert swept.ranking() == [("Bo", 5.25), ("Cy", 5.25), ("Ada", 1.25)]
        assert [name for name, _ in swept.ranking(versus=True)] == ["Ogre", "Imp"] and "Weakest entry" in str(swept)

    def test_a_rule_that_minimizes_ranks_the_other_way(self, run):
        out = run("sweep my.py:strokes --rows heroes.csv --versus foes.csv").out
        assert "Strongest entry: Ada" in out and "Weakest entry: Bo" in out and "Strongest opponent: Ogre" in out
        assert "Strongest entry: Bo" in run("sweep my.py:strokes --rows heroes.csv --goal 'outcome > 6'").out

    def test_with_axes_and_fixed_settings(self, run, column):
        rows = column("sweep my.py:again --rows heroes.csv sides=2,6 foe_bonus=1", "name", "sides", "score")
        assert rows[:2] == [("Ada", 2, 1.75), ("Ada", 6, 4.25)] and len(rows) == 6
        out, err = run("sweep my.py:again --rows heroes.csv bonus=0")
        assert "is not used, since bonus was given" in err and "Every entry is equally strong" in out

    def test_a_failed_cell_does_not_favour_its_entry(self, run):
        Path("dice.csv").write_text("name,n\nSmall,2\nLarge,3\n")
        out = run("sweep my.py:wide --rows dice.csv k=0,1 --goal 'outcome + 1 // (1 + k * (outcome - 7))'").out
        assert (
            "Strongest entry: Large (5)" in out and "Weakest entry: Small (4)" in out and "1 of each entry's 2" in out
        )


def test_any_executor_gives_the_same_cells():
    params = {"n": range(-2, 3)}
    with ThreadPoolExecutor(2) as executor:
        assert (
            sweep("my.py:brittle", params, executor=executor).cells == sweep("my.py:brittle", params, workers=1).cells
        )


@pytest.mark.parametrize(
    ("target", "params"),
    [("my.py:kinds", {"size": "small..large", "share": "0..1:1/3"}), ("Nd6", {"N": "1..3"}), ("dN", {"N": "0..2"})],
)
def test_processes_give_the_same_table(target, params):
    assert str(sweep(target, params, workers=2, exact=True)) == str(sweep(target, params, workers=1, exact=True))


def test_cells_come_one_by_one_and_can_be_shown_so_far():
    plan = make_plan(Request("my.py:again", {"sides": range(2, 100), "bonus": [0, 1]}))
    cells = solve_cells(plan, workers=1)
    first = next(cells)
    cells.close()
    assert (first.settings, first.score) == ({"sides": 2, "bonus": 0}, 1.75)
    assert "1.75" in sweep_text(describe(plan, [first]), Page())


def test_plot(run):
    run("sweep my.py:again sides=2,6 bonus=0,1 --plot map.svg")
    assert "Tests: again" in Path("map.svg").read_text(encoding="utf-8")
