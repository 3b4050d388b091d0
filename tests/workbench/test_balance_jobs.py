"""What Balance works out without a browser. The figures are counted from the faces of one die."""

import io

import pytest
from openpyxl import load_workbook

from pipwise import Limits, PipwiseError
from pipwise.workbench.folder import Folder
from pipwise.workbench.jobs.controls import About
from pipwise.workbench.jobs.odds import Showing, odds
from pipwise.workbench.jobs.orders import Order, Source, WorthOrder
from pipwise.workbench.jobs.rosters import read_source
from pipwise.workbench.jobs.sweeps import sweep
from pipwise.workbench.jobs.worth import weighed
from pipwise.workbench.parts.desk import Desk
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work

GAME = """
from pipwise import choose, roll, rule, score

@rule(measure="It hits")
def hit(skill: int = 1, foe_skill: int = 5, sides: int = 10):
    return roll(f"d{sides}") + skill + choose("Aim?", [0, 1]) > foe_skill

@rule(sides="players")
def share(players: int = 2, bonus: int = 0):
    return [roll("d3") + bonus * side for side in range(players)]

@rule
def loose(need: int = 4):
    if roll("d6") >= need:
        return 1

@rule
def fair():
    score(roll([-1, 1]))
"""
HIT = Topic("game.py:hit")


@pytest.fixture
def work(tmp_path):
    (tmp_path / "game.py").write_text(GAME)
    return Work(Folder(tmp_path), Limits(), lambda note: None)


@pytest.mark.parametrize("plays", [None, "100"])
def test_a_slip_that_only_some_cells_meet_is_told_under_the_answer(work, plays):
    swept = sweep(work, Order(Topic("game.py:loose"), (("need", "1..4"),), plays=plays, seed="1"))
    (warning,) = swept.warnings
    assert warning.startswith("game.py:15: loose returns a value in some plays")
    assert swept.heading[0] == "game.py · loose" and warning not in swept.notes


def test_a_slip_goes_along_with_the_csv_of_the_odds(work):
    assert "loose returns a value" in odds(work, Topic("game.py:loose"), Showing(), []).figures[0].facts["warning"]


def test_a_fair_game_has_its_figure(work):
    assert odds(work, Topic("game.py:fair"), Showing(), []).score == "0"


def test_a_download_has_its_question_and_a_grid_of_percentages(work):
    topic = HIT._replace(settings={"sides": "20"}, goal="not outcome", policy="first")
    book = sweep(work, Order(topic, (("skill", "1,2"), ("foe_skill", "4,9")))).book
    lines = book.as_csv().decode("utf-8-sig").splitlines()
    assert {"Rule,game.py:hit", "Settings,sides=20", "Goal,not outcome", "Policy,the policy first"} <= set(lines)
    at = lines.index("skill,4,9")
    assert lines[at + 1 : at + 3] == ["1,15.0,40.0", "2,10.0,35.0"]
    assert 'The goal ""not outcome"" is met (%): skill down, foe_skill across' in lines[at - 1]
    last = load_workbook(io.BytesIO(book.as_xlsx()))["Grid"].cell(at + 3, 3)
    assert (last.value, last.number_format) == (pytest.approx(0.35), "0.00%")


def test_a_tuning_and_a_worth_have_tables_of_their_own(work):
    ((_, _, (heads, first, *_)),) = sweep(work, Order(HIT, (("skill", "0..2"),), "69%")).book.tables
    assert (heads, first) == (["skill", "It hits (%)", "Off by (%)"], pytest.approx([1, 0.7, 0.01]))
    heads, *rows = weighed(work, WorthOrder(HIT, "skill")).book.tables[0][2]
    assert heads == ["Setting", "From", "To", "It hits (%)", "Change (%)"]
    assert sorted(row[1:] for row in rows) == [pytest.approx([1, 0, 0.6, -0.1]), pytest.approx([1, 2, 0.8, 0.1])]


def test_each_seat_gets_a_grid(work):
    book = sweep(work, Order(Topic("game.py:share"), (("players", "2,3"), ("bonus", "1,5")))).book
    grids = {title: [row[1:] for row in rows[1:]] for title, _, rows in book.tables}
    assert grids["Side 2"] == [["", ""], pytest.approx([4, 12])]
    assert grids["Gap"] == [pytest.approx([1, 5]), pytest.approx([2, 10])]


def read(work, text, *assigned, is_opponent=False):
    source = Source("a.csv", assigned=assigned, data=text.encode())
    return read_source(work, Order(HIT, **{"versus" if is_opponent else "rows": source}), is_opponent)


def gives(reading):
    return {use.heading: use.gives for use in reading.uses.columns}


def test_every_column_is_told_even_where_the_roster_is_refused(work):
    text = "Name,Skil,Sides,Title,\nAda,3,8,Dame,7"
    reading = read(work, text)
    assert "may be meant for skill" in reading.problem.message
    assert gives(reading) == {"Name": "the names", "Skil": "", "Sides": "sides", "Title": "", "column E": ""}
    reading = read(work, text, ("Skil", ""), ("column E", "skill"), ("Title", "the names"))
    assert (reading.names, reading.parameters) == (["Dame"], ["sides", "skill"])
    assert gives(reading) == {"Name": "", "Skil": "", "Sides": "sides", "Title": "the names", "column E": "skill"}
    assert read(work, "Name,Skill\nAda,3", ("Name", "")).names == ["Row 2"]


def test_answers_that_no_longer_fit_are_passed_over(work):
    reading = read(work, "Name,Skill\nRat,3", ("Gone", "foe_skill"), ("Skill", "health"), is_opponent=True)
    assert gives(reading) == {"Name": "the names", "Skill": "foe_skill"}
    assert list(reading.uses.options) == ["the names", "foe_skill"]
    with pytest.raises(PipwiseError, match="no longer kept"):
        read_source(work, Order(HIT, rows=Source("a.csv", upload="0")), False)


def test_the_address_says_all_of_the_form_and_another_rule_keeps_what_fits():
    desk, query = Desk(), {"mode": "rosters", "rows": "a.xlsx", "rows.sheet": "B", "rows.column.Vie": "health"}
    desk.take("one", query | {"rows.column.Cost": ""})
    assert desk.query() == query | {"rows.column.Cost": ""}
    desk.take("one", {"mode": "rosters"})
    assert desk.query() == {"mode": "rosters"}
    desk.take("one", {"mode": "worth", "only": "a, b"})
    desk.take("one", {"mode": "tune", "target": "65%", "vary.a": "1..3", "vary.b": "2,4"})
    desk.take("two", {})
    desk.fit({"b"}, About("two", "", [], {}, False))
    assert (desk.query(), desk.only) == ({"mode": "tune", "target": "65%", "vary.b": "2,4"}, "b")


def test_notation_is_swept_in_its_dialect(work):
    """Roll20 counts the dice that show 3 or more."""
    book = sweep(work, Order(Topic("{n}d6>3", dialect="roll20"), (("n", "3,6"),))).book
    assert [row[1] for row in book.tables[0][2][1:]] == pytest.approx([2, 4])
    assert ("Dialect", "roll20") in book.about
