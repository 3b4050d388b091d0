"""The Understand view."""

import csv
import io
import re

import pytest
from browsing import NARROW
from playwright.sync_api import expect

REROLL = """from pipwise import choose, roll, rule

@rule
def reroll():
    first, bonus = roll("d6"), roll([0, 2])
    return roll("d6") + bonus if choose("<i>Again</i>", ["keep", "again"]) == "again" else first
"""
"""A reroll is worth 3.5 or 5.5, so best play gives (25.5 + 33.5) / 12."""


def pick(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    expect(page.get_by_role("listbox")).to_have_count(0)


def shows(page, selector, words):
    expect(page.locator(selector).first).to_contain_text(words)


@pytest.fixture
def page(tab, folder):
    (folder / "my.py").write_text(REROLL)
    page = tab.open("/understand?rule=my.py")
    tab.button("Run it").click()
    shows(page, ".verdict", "4.9167")
    return page


def test_the_map_runs_over_the_variables_that_are_picked(tab, page):
    expect(page.locator(".chart svg text", has_text=re.compile("^keep$"))).to_have_count(3 + 1 + 1)  # and the legend
    shows(page, ".chart", "<i>Again</i>")
    pick(page, "Across", "bonus")
    expect(page).to_have_url(re.compile("part=map&across=bonus&down=first$"))
    tab.settle()
    assert b"keep" in tab.download("SVG")


def test_the_table_is_filtered_and_downloaded(tab, page):
    tab.button("Table").click()
    shows(page, ".choice-table h2", "<i>Again</i> (12 situations)")
    page.get_by_label("Filter").fill("frist=4")
    shows(page, ".problem", "Did you mean first?")
    page.get_by_label("Filter").fill("first=4 bonus=2")
    expect(page.locator(".choice-table tbody tr")).to_have_text([re.compile("again100%5.5"), re.compile("keep4.0")])
    rows = csv.DictReader(io.StringIO(tab.download("CSV").decode("utf-8-sig")))
    assert {row["option"]: float(row["worth"]) for row in rows} == pytest.approx({"keep": 4, "again": 5.5})
    expect(page).to_have_url(re.compile(r"part=table&where=first%3D4\+bonus%3D2$"))


def test_the_card_is_graded_and_printed_alone(tab, page):
    tab.button("Card").click()
    shows(page, ".strategy-card", "as good as best play")
    pick(page, "Most lines", "1")
    expect(page.locator(".strategy-card li")).to_have_text(["Always: again"])
    expect(page.locator(".grade dd")).to_have_text(["4.5", "4.9167"])
    assert b"&lt;i&gt;Again" in tab.download("Web page")
    assert b"1. Always: again" in tab.download("Markdown")
    page.evaluate("window.print = () => (document.title = 'printed'); 0")
    tab.button("Print").click()
    expect(page).to_have_title("printed")
    page.emulate_media(media="print", color_scheme="dark")
    assert page.locator("body").inner_text().split() == page.locator(".strategy-card").inner_text().split()
    expect(page.locator(".strategy-card h1")).to_have_css("color", "rgb(0, 0, 0)")


def test_the_review_has_evidence_and_leads_on(tab):
    page = tab.open("/understand?rule=iron.check&part=review&only=nonsense")
    expect(page.locator(".understand h2")).to_have_text(["Worth a look", "For the record"])
    finding = page.locator(".finding.weighty", has_text="Raising level")
    finding.get_by_text("The figures").click()
    expect(finding.get_by_role("row").nth(2)).to_have_text("269.44%")  # Level 2: 25/36.
    finding.get_by_role("link", name="Vary level in Balance").click()
    expect(page).to_have_title(re.compile("Balance"))
    expect(page).to_have_url(re.compile(r"/balance\?rule=iron.check&vary.level=1..5$"))
    page = tab.open("/understand?rule=example:morra.py&part=review&only=mind-game")
    page.get_by_role("link", name="See the map of this choice").click()
    shows(page, ".chart", "58.33%")  # 7/12


def test_a_foregone_result_leads_to_its_odds(tab):
    page = tab.open("/understand?rule=slay.task&p.target=1&part=review&only=foregone")
    page.get_by_role("link", name="See the odds in Explore").first.click()
    expect(page).to_have_url(re.compile(r"/explore\?rule=slay.task&p.target=1$"))
    shows(page, ".main", "97.22%")  # All but double one.


def test_two_sides_and_secret_picks_on_a_phone(tabs):
    tab = tabs(viewport=NARROW)
    page = tab.open("/understand?rule=example:morra.py")
    pick(page, "Choice", "Fingers, side 1, in secret")
    shows(page, ".chart", "side 1")
    for part, selector, words in [("Table", ".choice-table", "41.67%"), ("Card", ".strategy-card", "for side 0")]:
        tab.button(part).click()
        shows(page, selector, words)
        assert tab.fits()
    pick(page, "Card for", "side 1")
    shows(page, ".strategy-card", "for side 1")


@pytest.mark.parametrize(
    ("rule", "words"), [("3d6!", "no choices to make"), ("slay.fight&policy=spend", "No choice is")]
)
def test_nothing_to_choose_is_said(tab, rule, words):
    page = tab.open(f"/understand?rule={rule}")
    for part in ("Table", "Card", "Map"):
        tab.button(part).click()
        expect(page).to_have_url(re.compile(part.lower()))
        shows(page, ".nothing", words)


def test_a_slow_part_tells_its_progress_and_can_be_stopped(tab, folder):
    (folder / "slow.py").write_text(
        "import threading\n" + REROLL.replace("first, b", "threading.Event().wait(); first, b")
    )
    page = tab.open("/understand?rule=slow.py&part=review")
    tab.button("Run it").click()
    expect(page.locator(".understand .working")).to_be_visible()
    expect(page.locator(".understand .working")).not_to_contain_text("Working")
    tab.button("Stop").click()
    expect(tab.button("Start again")).to_be_visible()


def test_each_of_three_sides_has_its_table_and_its_card(tab, folder):
    (folder / "three.py").write_text(
        "from pipwise import choose, rule\n\n@rule(sides=3)\ndef three():\n"
        "    if choose('Plead', ['no', 'yes'], by=1) == 'no':\n        return [0, 4, 1]\n"
        "    return [0, 10, 2] if choose('Crown', [0, 1], by=2) else [10, 0, 2]\n"
    )
    page = tab.open("/understand?rule=three.py&part=table&side=7")
    tab.button("Run it").click()
    shows(page, ".main", "Side 2 is a kingmaker here")
    tab.button("Card").click()
    shows(page, ".strategy-card", "5 on average for side 1")
    pick(page, "Card for", "side 2")
    shows(page, ".strategy-card", "2 on average for side 2")
