"""Balance. The figures of the rules here are worked out by hand."""

import csv
import io
import re

import pytest
from browsing import NARROW
from openpyxl import Workbook, load_workbook
from playwright.sync_api import expect

from pipwise.workbench.jobs.controls import About, Control
from pipwise.workbench.parts.axes import first_axes, offers

GAME = """
import os, time
from pipwise import choose, roll, rule

@rule
def hit(skill: int = 1, foe_skill: int = 5, sides: int = 10):
    return roll(f"d{sides}") + skill > foe_skill

def timid(prompt, options):
    return "keep"

@rule(policies={"timid": timid})
def again(bonus: int = 0):
    face = roll("d6")
    return (roll("d6") if choose("Again?", ["keep", "again"]) == "again" else face) + bonus

def wait(n):
    while n >= 4 and not os.path.exists("go"):
        time.sleep(0.02)
    return 12 // (n - 2)

@rule
def slow(n: int = 1):
    return roll("d3") + wait(n)
"""


@pytest.fixture
def opened(tab, folder):
    (folder / "game.py").write_text(GAME)

    def opened(rule, rest=""):
        page = tab.open(f"/balance?rule=game.py:{rule}{rest}")
        tab.button("Run it").click()
        expect(page.locator(".setup")).to_be_visible()
        return page

    return opened


def figures(page):
    return page.locator(".cells a")


def pick(page, label, option, within=None):
    (within or page).locator(".q-select", has=page.get_by_text(label, exact=True)).click()
    page.get_by_role("option", name=option, exact=True).click()
    expect(page.get_by_role("option")).to_have_count(0)


def upload(page, side, name, data):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    page.locator(f'.roster[aria-label="{side}"] input[type=file]').set_input_files(file)


def csv_rows(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def csv_cells(data):
    """The rows of the table that has one for each cell."""
    rows = [*csv_rows(data), []]
    heads, *lines = rows[(start := rows.index(["Each cell"]) + 1) : rows.index([], start)]
    return [dict(zip(heads, line, strict=True)) for line in lines]


def test_one_click_gives_a_heat_map_that_fits_a_phone(tabs):
    tab = tabs(viewport=NARROW)
    page = tab.open("/balance?rule=slay.fight")
    expect(page).to_have_url(re.compile(r"vary\.health=6\.\.14&vary\.foe_health=8\.\.16"))
    expect(page.locator(".outcome")).to_be_hidden()
    tab.button("Draw it").dblclick(delay=60)
    expect(page.locator(".chart .mark-rect.role-mark path")).to_have_count(81)
    expect(page.locator('.cells a[title="health=10 foe_health=12"]')).to_have_text("53.60%")
    assert tab.fits()


def test_a_sweep_is_read_saved_and_followed_to_its_odds(tab, opened):
    page = opened("hit", "&vary.skill=1..2&vary.foe_skill=4,6,9")
    tab.button("Draw it").click()
    expect(figures(page)).to_have_text(["70.00%", "50.00%", "20.00%", "80.00%", "60.00%", "30.00%"])
    tab.settle()
    with page.expect_download() as waiting:
        tab.button("CSV").click()
    assert waiting.value.suggested_filename == "game-hit-sweep-skill-foe_skill.csv"
    assert ["2", "80.0", "60.0", "30.0"] in csv_rows(waiting.value.path().read_bytes())
    assert load_workbook(io.BytesIO(tab.download("XLSX"))).sheetnames == ["Grid", "Cells"]
    assert tab.download("PNG").startswith(b"\x89PNG") and b"70.0%" in tab.download("SVG")

    figures(page).first.focus()
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".answer .score")).to_have_text("60.00%")
    page.go_back()
    expect(figures(page)).to_have_count(6)
    expect(page.locator(".outdated")).to_have_count(0)
    page.locator(".chart .mark-rect.role-mark path").nth(2).click(position={"x": 20, "y": 15})
    expect(page.locator(".answer .score")).to_have_text("20.00%")
    page.get_by_role("link", name="Balance", exact=True).click()
    expect(figures(page)).to_have_count(6)
    expect(page).to_have_url(re.compile(r"rule=game\.py:hit&vary\.skill=1\.\.2&vary\.foe_skill=4,6,9$"))
    expect(page.locator(".outdated")).to_have_count(0)


def test_figures_are_marked_while_they_are_not_for_the_settings_shown(tab, opened, folder):
    page = opened("hit", "&vary.skill=1..2")
    tab.button("Draw it").click()
    expect(figures(page)).to_have_text(["60.00%", "70.00%"])
    banner = page.locator(".outcome > [role=status]")
    for label, other, first in (("sides", "20", "10"), ("Values", "1..3", "1..2")):
        page.get_by_role("textbox", name=label, exact=True).fill(other)
        expect(banner).to_contain_text("earlier settings")
        expect(tab.button("CSV")).to_be_disabled()
        page.get_by_role("textbox", name=label, exact=True).fill(first)
        expect(banner).to_be_empty()
    page.get_by_role("link", name="Start").click()
    (folder / "game.py").write_text(GAME.replace("skill > foe", "skill >= foe"))
    page.get_by_role("link", name="Balance").click()
    expect(banner).to_contain_text("A file has changed")
    tab.button("Draw it").click()
    expect(figures(page)).to_have_text(["70.00%", "80.00%"])
    expect(banner).to_be_empty()


def test_cells_fill_in_and_cancel_keeps_them(tab, opened, folder):
    page = opened("slow", "&vary.n=1..5")
    tab.button("Draw it").click()
    expect(page.locator(".count")).to_have_text("3 of 5 cells")
    expect(tab.button("XLSX")).to_be_disabled()
    tab.button("Cancel").click()
    expect(page.locator(".outcome")).to_contain_text("Partial: this was stopped after 3 of 5 cells.")
    expect(figures(page)).to_have_text(["-10", "failed", "14"])
    expect(page.locator(".outcome .problem")).to_contain_text(re.compile("Failed at n=2.*ZeroDivisionError", re.S))
    assert [row["Problem"] for row in csv_cells(tab.download("CSV"))][2:] == ["", "not reached", "not reached"]
    (folder / "go").touch()
    tab.button("Draw it").click()
    expect(figures(page)).to_have_text(["-10", "failed", "14", "8", "6"])
    expect(page.locator(".outcome")).not_to_contain_text("Partial")


def test_policies_are_an_axis_and_mistakes_are_explained(tab, opened):
    page = opened("again", "&vary.bonus=0,10")
    pick(page, "And vary", "how side 0 plays")
    expect(page.get_by_label("Values").last).to_have_value(re.compile("best, timid"))
    page.get_by_label("Values").last.fill("best, timid")
    tab.button("Draw it").click()
    expect(figures(page)).to_have_text(["4.25", "3.50", "14.25", "13.50"])
    values = page.get_by_label("Values").first
    for typed, told in (("1-4", "write 1..4"), ("1..99999", "more than 10,000"), ("", "no values to try")):
        values.fill(typed)
        values.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text(told)
        expect(page.locator(".outcome")).to_be_hidden()


def test_notation_with_variables(tab):
    page = tab.open("/balance?rule=2d6")
    tab.button("{n}d6").click()
    tab.button("Draw it").click()
    expect(figures(page)).to_have_text([f"{3.5 * dice:.1f}" for dice in range(1, 9)])
    tab.open("/balance?rule=d20%2Bbonus >= dc&vary.dc=11,16&p.bonus=2")
    tab.button("Draw it").click()
    expect(figures(page)).to_have_text(["60.00%", "35.00%"])
    figures(page).last.click()
    expect(page.locator(".answer .score")).to_have_text("35.00%")


def test_tuning_puts_the_nearest_first(tab, opened):
    page = opened("hit", "&mode=tune&vary.skill=0..3")
    page.get_by_label("Target", exact=True).fill("68%")
    tab.button("Find the nearest").click()
    expect(page.locator(".lead")).to_have_text("Nearest to 68%: skill=2")
    expect(figures(page)).to_have_text(["70.00%", "60.00%", "80.00%", "50.00%"])
    page.get_by_label("Target", exact=True).fill("95%")
    tab.button("Find the nearest").click()
    expect(page.locator(".outcome")).to_contain_text("out of reach")
    expect(page).to_have_url(re.compile("mode=tune&target=95%25"))
    expect(page.locator(".levers")).to_contain_text("foe_skill=4 in place of 5 gives 90.00%")
    tab.button("Vary foe skill").click()
    expect(page.locator(".lead")).to_have_text("Nearest to 95%: skill=3 foe_skill=4")


def test_rosters_are_uploaded_or_picked(tab, opened, folder):
    (folder / "foes.csv").write_text("Monster,Skill\nRat,4\nOgre,9\n")
    page = opened("hit", "&p.skill=7&mode=rosters")
    expect(tab.button("Match them up")).to_be_disabled()
    notes = "x" * 60_000
    heroes = f"Our heroes\n\nNAME;Skill ;Notes\n<b>Zoé</b>;1;{notes}\n=1+1;3;" + f"\n;;{notes}" * 20
    upload(page, "Entries", "heroes.csv", heroes.encode("cp1252"))
    pick(page, "Opponents", "foes.csv")
    expect(page.locator(".rosters")).to_contain_text("2 entries: <b>Zoé</b> and =1+1")
    expect(page.locator(".rosters")).to_contain_text("Skill gives foe_skill")
    expect(page.locator(".control.varied")).to_have_count(2)
    tab.button("Match them up").click()
    expect(figures(page)).to_have_text(["70.00%", "20.00%", "90.00%", "40.00%"])
    expect(page.locator(".standings")).to_contain_text("Strongest entry: =1+1 (65.00% on average)")
    expect(page.locator(".standings")).to_contain_text("Weakest opponent: Rat (80.00%")
    assert csv_cells(tab.download("CSV"))[-1]["entry"] == "'=1+1"
    assert sorted(path.name for path in folder.iterdir()) == ["foes.csv", "game.py"]
    upload(page, "Entries", "heroes.csv", b"Name,Skill\nAda,lots")
    expect(page.get_by_role("alert")).to_contain_text("row 2 (Ada), column Skill")
    expect(page.locator(".outcome")).to_contain_text("earlier settings")


def test_columns_that_match_nothing_are_asked_about_before_any_solving(tab, opened, folder):
    (folder / "héros.csv").write_text("Nom;Adresse;Faces;Sides\nZoé;3;8;10\n", encoding="utf-8")
    page = opened("hit", "&mode=rosters&rows=héros.csv")
    dialog = page.get_by_role("dialog")
    go = dialog.get_by_role("button", name="Match them up")
    tab.button("Match them up").click()
    expect(dialog).to_contain_text("every entry gets their defaults: skill (1) and foe skill (5).")
    expect(dialog).not_to_contain_text("--")
    dialog.get_by_role("button", name="Cancel").click()
    expect(dialog).to_be_hidden()
    expect(page.locator(".outcome")).to_be_hidden()
    tab.button("Match them up").click()
    expect(dialog).to_be_visible()
    (folder / "héros.csv").write_text("Nom;Adresse;Faces;Sides\nZoé;3;12;10\n", encoding="utf-8")
    expect(dialog).to_be_hidden()  # It asked about the file as it was.

    tab.button("Match them up").click()
    for heading in ("Adresse", "Faces"):
        pick(page, heading, "skill", dialog)
    expect(go).to_be_disabled()
    pick(page, "Faces", "leave it out", dialog)
    expect(dialog).to_contain_text("its default: foe skill (5).")
    go.click()
    expect(figures(page)).to_have_text(["80.00%"])
    expect(page.locator(".rosters")).to_contain_text("Adresse gives skill")
    page.get_by_role("link", name="Start").click()
    expect(page).not_to_have_url(re.compile("balance"))
    page.go_back()
    tab.button("Match them up").click()
    tab.settle()
    expect(dialog).to_be_hidden()
    expect(figures(page)).to_have_text(["80.00%"])

    tab.button("Forget my answers about columns").click()
    tab.button("Match them up").click()
    go.click()
    expect(figures(page)).to_have_text(["60.00%"])


def test_a_roster_is_followed_on_disk_and_its_columns_are_assigned(tab, opened, folder):
    page = opened("hit", "&mode=rosters")
    (file := folder / "new.csv").write_text("Qui;Adresse;Faces\nAda;3;20\n")
    pick(page, "Entries", "new.csv")
    expect(page.get_by_role("alert")).to_contain_text("no heading names a parameter")
    pick(page, "Faces", "skill")
    expect(page.locator(".rosters")).to_contain_text("Faces gives skill, Qui gives the names")
    pick(page, "Adresse", "skill")
    expect(page.locator(".rosters")).to_contain_text("Adresse gives skill, Qui gives the names")
    page.reload()
    tab.button("Run it").click()
    tab.button("Match them up").click()
    expect(figures(page)).to_have_text(["80.00%"])

    file.write_text("Qui;Adresse\nAda;lots\n")
    expect(page.locator(".outdated")).to_have_count(1)
    expect(tab.button("CSV")).to_be_disabled()
    tab.button("Match them up").click()
    expect(page.get_by_role("alert")).to_have_count(2)
    file.write_text("Name;Skill\nBo;0\nCy;4\n")
    expect(page.locator(".rosters")).to_contain_text("2 entries: Bo and Cy")
    expect(page.get_by_role("alert")).to_have_count(0)
    tab.button("Match them up").click()
    expect(figures(page)).to_have_text(["50.00%", "90.00%"])
    expect(page.locator(".rosters")).not_to_contain_text("Adresse")


def test_uploads_and_the_form_outlast_a_change_of_rule_and_a_reload(tab):
    page = tab.open("/balance?rule=slay.fight&vary.foe_defence=6,7&vary.health=5,6")
    tab.button("Rosters").click()
    upload(page, "Opponents", "foes.csv", b"Name,Defence\nImp,6")
    expect(page.locator(".rosters")).to_contain_text("1 entry: Imp")
    page.get_by_label("Rule or dice").fill("slay.attack")
    page.get_by_label("Rule or dice").press("Enter")
    expect(page).to_have_url(re.compile(r"rule=slay\.attack&mode=rosters&versus=foes\.csv&versus\.upload=\w+$"))
    tab.button("Sweep").click()
    expect(page).to_have_url(re.compile(r"rule=slay\.attack&vary\.foe_defence=6,7$"))
    tab.button("Rosters").click()
    expect(page).to_have_url(re.compile("upload"))
    page.reload()
    expect(page.locator(".rosters")).to_contain_text("1 entry: Imp")


def test_a_range_is_a_die_and_a_date_is_refused(tab):
    page = tab.open("/balance?rule=energy.clash&mode=rosters")
    upload(page, "Opponents", "foes.csv", b"Name,Die\n1/2,1-6")
    expect(page.locator(".rosters")).to_contain_text("read as d6")
    tab.button("Match them up").click()
    expect(figures(page)).to_have_text(["66.67%"])
    assert [(row["opponent"], row["foe_die"]) for row in csv_cells(tab.download("CSV"))] == [("'1/2", "d6")]
    upload(page, "Opponents", "foes.csv", b"Name,Die\nImp,6-Jan")
    expect(page.get_by_role("alert")).to_contain_text("the spreadsheet has made a date")


def test_samples_sheets_and_rosters_that_are_refused(tab, folder):
    (folder.parent / "outside.csv").write_text("Name,Health\nSecret,5\n")
    page = tab.open("/balance?rule=slay.fight&mode=rosters&rows=../outside.csv")
    expect(page.get_by_role("alert")).to_contain_text("outside the served folder")
    (huge := folder.parent / "huge.csv").write_bytes(bytes(20_000_001))
    page.locator("input[type=file]").first.set_input_files(huge)
    expect(page.get_by_role("alert")).to_contain_text("more than 20 MB")
    book, file = Workbook(), io.BytesIO()
    for sheet, name in ((book.active, "Ada"), (book.create_sheet("More"), "Bo")):
        sheet.append(["Name", "Health"])
        sheet.append([name, 10])
    book.save(file)
    upload(page, "Entries", "two.xlsx", file.getvalue())
    expect(page.get_by_role("alert")).to_contain_text("Type its name under Sheet.")
    page.get_by_role("textbox", name="Sheet").fill("more")
    expect(page.locator(".rosters")).to_contain_text("1 entry: Bo")
    tab.button("Match them up").click()
    expect(figures(page)).to_have_text(["53.60%"])
    tab.button("Use the samples").click()
    tab.button("Match them up").click()
    expect(figures(page)).to_have_count(20)


@pytest.mark.parametrize(
    ("default", "slider", "values"),
    [
        ("10", (1, 50, 1), "6..14"),
        ("1", (1, 50, 1), "1..7"),
        ("3", (1, 10, 1), "1..7"),
        ("100", (1, 1000, 1), "50..150:10"),
        ("0.25", (0, 1, 0.01), "0.05..0.95:0.1"),
        (None, (-3, 3, 1), "-3..3"),
    ],
)
def test_the_values_that_are_offered(default, slider, values):
    about = About("game", "", [Control("word", "text", "a"), Control("n", "number", default, slider=slider)], {}, False)
    assert first_axes(offers(about, ""), 2) == [("n", values)]


SEATS = """
from pipwise import choose, roll, rule

@rule(sides="players")
def take(players: int = 3, bonus: int = 2):
    return [choose("Take", [1, 5], by=side) + bonus * (side == 0) for side in range(players)]
"""


def test_the_seats_are_made_even_and_each_side_has_a_policy(tab, folder):
    (folder / "seats.py").write_text(SEATS)
    page = tab.open("/balance?rule=seats.py:take&mode=tune&vary.bonus=-1..2")
    tab.button("Run it").click()
    tab.button("Find the nearest").click()
    expect(page.locator(".answer .lead")).to_have_text("Most even: bonus=0")
    page.locator(".cells a").first.click()
    expect(page.locator(".answer")).to_contain_text("the seats are even")
    page.get_by_label("Side 2 plays by").click()
    page.get_by_role("option", name="first").click()
    expect(page.locator(".score")).to_have_text("5 \xb7 5 \xb7 1")
    assert "policy_2=first" in page.url
    page.get_by_role("textbox", name="players").fill("2")
    expect(page.locator(".score")).to_have_text("5 \xb7 5")
    expect(page.get_by_label("Side 2 plays by")).to_have_count(0)
