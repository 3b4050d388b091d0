"""The question has one owner: what the boxes show, the address holds and the downloads answer are the same."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect

from pipwise import strategy_tables
from pipwise.limits import Limits
from pipwise.workbench.folder import Folder
from pipwise.workbench.jobs.controls import about_rule
from pipwise.workbench.jobs.fitting import fitted
from pipwise.workbench.jobs.grades import graded
from pipwise.workbench.jobs.odds import Showing, odds
from pipwise.workbench.jobs.pins import pins_of
from pipwise.workbench.jobs.spreadsheets import joined_csv
from pipwise.workbench.jobs.strategy import Looking, strategy_map, strategy_sheet
from pipwise.workbench.parts.basics import file_name
from pipwise.workbench.results import Results
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work

GATED = """
import os, time
from pipwise import choose, roll, rule

with open("runs", "a") as runs:
    runs.write("x")
while os.path.exists("wait"):
    time.sleep(0.02)

@rule
def again(bonus: int = 0):
    if choose("Play?", ["yes", "no"]) == "no":
        return choose("Sulk?", [0, 1]) - 9
    face = roll("d6")
    return (roll("d6") if choose("Again?", ["keep", "again"]) == "again" else face) + bonus

def timid(prompt, options, face=0):
    return "again" if face == 1 else options[0]

@rule
def named():
    return {"goal": roll("d2"), "p": "=1+1"}
"""
"""Best play rolls 1, 2 and 3 again, for 4.25. `timid` gives up 1.5 on a 2 and 0.5 on a 3."""


@pytest.fixture
def work(tmp_path, monkeypatch):
    (tmp_path / "my.py").write_text(GATED)
    monkeypatch.chdir(tmp_path)
    return Work(Folder(tmp_path), Limits(), lambda note: None)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def enter(page, rule):
    page.get_by_label("Rule or dice", exact=True).fill(rule)
    page.keyboard.press("Enter")


def leave_for(page, rule, target):
    """Type a rule, and click something else as slowly as a person does."""
    page.get_by_label("Rule or dice", exact=True).fill(rule)
    target.click(delay=150)


def test_boxes_count_when_they_are_left_and_pins_outlast_a_reload(tab, folder):
    page = tab.open("/explore?rule=3d6")
    rule, goal = (page.get_by_label(label, exact=True) for label in ("Rule or dice", "Goal"))
    score = page.locator(".score")
    rule.fill("2d10")
    goal.click()
    page.keyboard.type("outcome >= 19")
    expect(score).to_have_text("3.00%")
    enter(page, "2d10")
    enter(page, "d20")
    expect(score).to_have_text("10.00%")
    goal.fill("")
    enter(page, "5d2>1")
    expect(score).to_have_text("100%")
    page.get_by_label("Dialect").click()
    page.get_by_role("option", name="Roll20").click()  # It counts the dice that show 1 or more.
    expect(score).to_have_text("5")
    for sides in range(2, 9):
        rule.fill(f"d{sides}")
        tab.button("Pin to compare").click()
        expect(page.locator(".pins li")).to_have_count(min(sides - 1, 6))
    expect(page.get_by_text("This was not pinned")).to_be_visible()
    page.locator(".tabs").get_by_role("link", name="Start").click()
    expect(page).to_have_title(re.compile("Start"))
    page.reload()
    tab.button("3d6").click()
    expect(page.locator(".pins strong")).to_have_text(["1.5", "2", "2.5", "3", "3.5", "4"])

    (folder / "my.py").write_text(GATED)
    rule.fill("my.py:again")
    goal.click()
    expect(tab.button("Run it")).to_be_visible()
    page = tab.open("/explore?rule=d6&pin1=rule%3Dmy.py:again&pin2=rule%3Dd12")
    expect(page.locator(".pins strong")).to_have_text(["6.5"])
    page.get_by_role("link", name="Is my new version better?").click()
    page.get_by_label("Other rule or dice").fill("d8")
    page.keyboard.press("Tab")
    expect(page.get_by_role("region", name="Comparison")).to_contain_text("4.5")
    assert not (folder / "runs").exists()
    tab.button("Run my.py").click()
    expect(page.locator(".pins strong")).to_have_text(["4.25", "6.5"])


def test_downloads_wait_for_their_figures_and_going_back_works_nothing_out(tab, folder):
    (folder / "my.py").write_text(GATED)
    page = tab.open("/explore?rule=my.py:again")
    tab.button("Run it").click()
    expect(page.locator(".score")).to_have_text("4.25")

    def while_working(bonus, label):
        (folder / "wait").touch()
        page.get_by_label("bonus", exact=True).fill(str(bonus))
        with page.expect_download() as waiting:
            tab.button(label).click()
            expect(tab.button("Stop")).to_be_visible()
            tab.button("Stop").dispatch_event("click", {"detail": 2})  # The second half of a double click.
            (folder / "wait").unlink()
        return waiting.value.suggested_filename, waiting.value.path().read_text("utf-8-sig")

    name, text = while_working(10, "CSV")
    assert name == "my-again-bonus=10-odds.csv"
    assert {(row["settings"], row["outcome"]) for row in rows_of(text)} == {("bonus=10", str(n)) for n in range(11, 17)}
    assert "24.25 on average" in while_working(20, "SVG")[1]

    page.get_by_role("link", name="What is wrong with it?").click()
    finding = page.locator(".finding", has_text='"Sulk?" never comes up')
    finding.get_by_role("link").click()
    expect(page.locator(".chart")).to_contain_text("Sulk?")
    runs = len((folder / "runs").read_text())
    page.go_back()
    expect(finding).to_be_in_viewport()
    assert len((folder / "runs").read_text()) == runs + 1  # For the controls.

    tab.button("Card").click()
    assert "24.25" in tab.download("Markdown").decode()
    assert "34.25" in while_working(30, "Markdown")[1]
    tab.button("Grade").click()
    tab.button("timid").click()
    expect(page.locator(".verdict")).to_contain_text("It gives up 0.3333")
    (folder / "my.py").write_text(GATED + "\n")
    tab.button("CSV").click()
    expect(page.get_by_text("These figures are out of date")).to_be_visible()


def test_settings_go_where_they_fit_and_a_cell_is_only_looked_at(tab):
    page = tab.open("/balance?rule=slay.fight&p.health=3&p.foe_defence=5&policy=bank&goal=won")
    leave_for(page, "slay.attack", tab.button("Draw it"))
    expect(page.locator(".outcome h1")).to_contain_text("one attack")
    expect(page.get_by_text('cannot use health=3 and the goal "won"')).to_be_visible()
    expect(page).to_have_url(re.compile(r"rule=slay.attack&p.foe_defence=5&policy=bank(&|$)"))
    leave_for(page, "slay.fight", tab.button("Tune"))
    expect(page).to_have_url(re.compile(r"rule=slay.fight&.*mode=tune&target=50%25&vary.health=[\d.]+$"))
    leave_for(page, "slay.task", page.get_by_label("Target", exact=True))
    expect(page).to_have_url(re.compile("rule=slay.task&.*vary.target="))
    expect(page.get_by_label("Target", exact=True)).to_be_focused()
    page.locator(".tabs").get_by_role("link", name="Play").click()
    expect(page.locator(".playing h1")).to_be_visible()
    leave_for(page, "mythic.attack", page.get_by_text("Real dice"))
    expect(page.locator(".stage")).to_contain_text("Roll 8 dice")

    own = "/balance?rule=slay.task&p.target=9&vary.target=2,12"
    page = tab.open(own)
    tab.button("Draw it").click()
    page.locator(".cells a").last.click()
    expect(page.locator(".score")).to_have_text(f"{1 / 36:.2%}")
    page.reload()
    page.locator(".tabs").get_by_role("link", name="Understand").click()
    expect(tab.button("Back to Balance")).to_be_visible()
    page.locator(".tabs").get_by_role("link", name="Balance").click()
    expect(page).to_have_url(tab.served.base + own)
    page.locator(".tabs").get_by_role("link", name="Explore").click()
    expect(page.locator(".score")).to_have_text(f"{10 / 36:.2%}")


@pytest.mark.parametrize(
    ("carried", "kept"),
    [
        (Topic("2d6", {"health": "3"}, "outcome > 3", "bank", dialect="avrae"), {"goal", "dialect"}),
        (Topic("2d6 vs d12", goal="outcome > 3"), set()),
        (Topic("slay.attack", {"foe_defence": "99", "skilled": "true"}, "hit"), {"p.skilled", "goal"}),
        (Topic("slay.fight", goal="dodge > 2", policy="sloppy-5", dialect="avrae"), {"policy"}),
        (Topic("my.py:again", policy="timid", foe_policy="bank", tolerance="0.1"), {"policy"}),
    ],
)
def test_only_what_a_new_rule_can_use_is_carried_over(work, carried, kept):
    found = fitted(work, about_rule, carried, True)
    assert found.topic.query() == {key: text for key, text in carried.query().items() if key in {"rule", *kept}}
    assert found.dropped
    assert fitted(work, about_rule, carried, False).topic == carried


def test_a_pin_is_drawn_only_beside_its_like_and_is_in_the_csv(work):
    test, total, gone, varied = pins_of(work, list(map(Topic, ["d4 >= 4", "d2", "slay.nothing", "{n}d6"])))
    assert "Balance takes" in varied
    assert "no rule nothing" in gone
    found = odds(work, Topic("d3", goal="outcome == 3"), Showing(sums="at-least"), [test, total])
    assert found.caption == "Not drawn: d4 >= 4, which gives a yes or no, where this gives a number."
    rows = rows_of(joined_csv(found.figures))
    assert [(row["pin"], row["goal"], round(float(row["percent"]))) for row in rows] == [
        *[("", "outcome == 3", 33)] * 3,
        ("d4 >= 4", "", 75),
        ("d4 >= 4", "", 25),
        *[("d2", "", 50)] * 2,
    ]
    assert [row["at_least"] for row in rows[-2:]] == ["1.0", "0.5"]
    assert not odds(work, Topic("d6 > 3"), Showing(), [test]).caption


def test_the_added_columns_never_hide_a_field_nor_run_in_a_spreadsheet(work):
    text = joined_csv(odds(work, Topic("my.py:named", goal="-goal"), Showing(), []).figures)
    heads, first, _ = csv.reader(io.StringIO(text))
    assert heads[:7] == ["goal", "p", "p", "percent", "rule", "settings", "goal (asked)"]
    assert first[:7] == ["1", "'=1+1", "0.5", "50", "my.py:named", "", "'-goal"]


def test_a_choice_that_best_play_avoids_is_shown_when_it_is_named(work):
    (table,) = strategy_tables("my.py:again", choice="sulk").choices
    assert [option.worth for option in table.situations[0].options] == [-9, -8]
    odd = Looking("0:Odd dice to roll again")
    assert strategy_map(work, Topic("iron.mission", {"feats": "1"}), odd, []).choice == odd.choice
    sheet = strategy_sheet(work, Topic("my.py:again"), Looking("0:Sulk?"))
    assert [title for title, *_ in sheet.tables] == ["Sulk? (1 situation)"]
    assert "Only situations that best play reaches" not in sheet.legend
    notes = strategy_map(work, Topic("my.py:again"), Looking("0:Fly?"), []).lead.notes
    assert 'The choice "Fly?" does not come up here.' in notes


def test_a_grade_lists_each_mistake_with_its_cost(work):
    grade = graded(work, Topic("my.py:again", policy="timid"), 1, False)
    rows = rows_of(joined_csv([grade.figures]))
    assert [(row["face"], float(row["cost"]), row["policy"]) for row in rows] == [
        ("2", pytest.approx(1.5), "side 0: timid"),
        ("3", pytest.approx(0.5), "side 0: timid"),
    ]


def test_a_result_is_forgotten_once_a_file_that_it_may_read_has_changed(work):
    results, topic = Results(work.folder), Topic("my.py:again")
    results.keep(results.asked(odds, (topic,)), "kept")
    assert results.find(results.asked(odds, (topic,))) == "kept"
    assert results.find(results.asked(odds, (topic._replace(goal="outcome > 1"),))) is None
    (work.folder.root / "monsters.csv").write_text("health\n3\n")
    assert results.find(results.asked(odds, (topic,))) is None


def test_a_download_is_named_for_its_question():
    assert file_name(Topic("4d6kh3 >= 15").words + "-odds.csv") == "4d6kh3-at-least-15-odds.csv"
    pig = Topic("example:pig.py:pig", {"goal": "9"}, "outcome < 1", "", "first")
    assert file_name(pig.words + "-card.md") == "pig-goal=9-goal-outcome-under-1-side1=first-card.md"
    long = file_name(Topic("slay.party", {"heroes": "герой " * 90}).words + "-odds.csv")
    assert (long[:10], long[-9:], len(long.encode()) <= 120) == ("slay.party", "-odds.csv", True)
