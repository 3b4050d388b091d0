"""Good play, sloppy play and sampling on the page. The exact figures of `again` are worked out by hand."""

import csv
import io
import json
import re

import pytest
from browsing import NARROW, Tab, serving
from playwright.sync_api import expect

from pipwise import Limits, PipwiseError
from pipwise.explore.route import ESTIMATE_INSTEAD
from pipwise.workbench.folder import Folder
from pipwise.workbench.jobs.estimates import Saved, about_player, estimated
from pipwise.workbench.jobs.odds import Showing, odds
from pipwise.workbench.jobs.orders import Order
from pipwise.workbench.jobs.strategy import printed_card
from pipwise.workbench.jobs.sweeps import sweep
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work

GAME = """
from pipwise import choose, roll, rule

@rule(title="<b>Again</b>")
def again(bonus: int = 0):
    face = roll("d6")
    return (roll("d6") if choose("Again?", ["keep", "again"]) == "again" else face) + bonus

def fussy(prompt, options, face, least=2):
    return "keep" if face >= least else "again"

@rule(title="<b>Climb</b>")
def climb(height: int = 100):
    total = 0
    for turn in range(2):
        total += roll(choose("Which die?", ["d4", "d100"]))
    return total >= height
"""


@pytest.fixture
def small(browser, tmp_path):
    """A tab on a server for which `climb` is too large."""
    (tmp_path / "game.py").write_text(GAME)
    with serving(tmp_path, tmp_path / "log", "--max-states", "50") as served:
        tab = Tab(browser, served)
        yield tab
        tab.context.close()
    assert not tab.faults
    assert "Traceback" not in served.log.read_text()


@pytest.fixture
def work(tmp_path):
    (tmp_path / "game.py").write_text(GAME)
    return Work(Folder(tmp_path), Limits(states=50), lambda note: None)


def pick(page, label, option):
    page.locator(".q-select", has=page.get_by_text(label, exact=True)).click()
    page.get_by_role("option", name=option, exact=True).click()


def test_a_limit_leads_to_an_estimate_whose_player_outlasts_stop_and_goes_on_to_play(small):
    page = small.open("/explore?rule=game.py:climb&seconds=1000")
    small.button("Run it").click()
    page.locator(".problem").get_by_role("button", name="Estimate").click()
    expect(page.locator(".working:visible")).to_contain_text("Learning:")
    small.button("Stop").click()
    expect(page.locator(".answer h1")).to_have_text("game.py · <b>Climb</b>")
    for words in ("95% interval is", "not best play", "Learning was stopped", "random play", "Would more time help?"):
        expect(page.locator(".main")).to_contain_text(words)
    assert json.loads(small.download("Download the player"))["rule"] == "climb"

    page.get_by_role("link", name="Play with its advice").click()
    expect(page.locator(".stage")).to_contain_text("with good play")  # A new player would take 1000 seconds.
    page.locator(".tabs").get_by_role("link", name="Explore").click()
    page.get_by_role("link", name="Estimate").click()
    expect(page.locator(".score")).to_be_visible()
    page.get_by_label("height", exact=True).fill("40")
    expect(page.locator(".score")).to_have_count(0)
    small.settle()
    expect(small.button("Measure it")).to_have_count(0)
    page.get_by_label("Rule or dice").fill("game.py:again")
    small.button("Estimate").click(delay=150)
    expect(page.locator(".answer h1")).to_have_text("game.py · <b>Again</b>")
    page.set_viewport_size(NARROW)
    assert small.fits()

    page = small.open("/balance?rule=game.py:climb&policy=random&vary.height=0,30&plays=200")
    small.button("Run it").click()
    small.button("Draw it").click()
    small.button("Sample instead").click()
    expect(page.locator(".cells .interval").first).to_have_text("98.12% to 100%")
    rows = list(csv.reader(io.StringIO(small.download("CSV").decode("utf-8-sig"))))
    assert [row[-1] for row in rows[rows.index(["Each cell"]) + 1 :][:3]] == ["Plays", "200", "200"]


def test_sloppy_play_and_a_policys_arguments_are_set_and_varied(tab, folder):
    (folder / "game.py").write_text(GAME)
    page = tab.open("/explore?rule=game.py:again")
    tab.button("Run it").click()
    pick(page, "Side 0 plays by", "sloppy play")
    expect(page.locator(".score")).to_have_text("4.1")
    page.get_by_label("Slips").first.fill("100")
    expect(page.locator(".score")).to_have_text("3.5")
    pick(page, "Side 0 plays by", "fussy")
    page.get_by_label("least", exact=True).fill("4")
    expect(page.locator(".score")).to_have_text("4.25")

    page.get_by_role("link", name="Balance").click()
    page.get_by_label("Values", exact=True).first.fill("1, 4")
    pick(page, "And vary", "nothing")
    tab.button("Draw it").click()
    expect(page.locator(".cells a")).to_have_text(["3.50", "4.25"])
    page.locator(".cells a").first.click()
    expect(page.locator(".score")).to_have_text("3.5")
    pick(page, "Side 0 plays by", "best play")
    expect(page.locator(".score")).to_have_text("4.25")
    expect(page).not_to_have_url(re.compile("p.least="))


def test_a_player_serves_only_for_what_it_learnt(work):
    topic = Topic("game.py:climb", policy="good", seconds="0.5")
    saved = Saved("<mine>.player", estimated(work, topic, True, None).player)
    assert about_player(work, topic._replace(policy="random", seconds=""))
    for other in (topic._replace(settings={"height": "39"}), topic._replace(goal="not outcome")):
        assert not about_player(work, other)
        with pytest.raises(PipwiseError, match="this player cannot be used"):
            estimated(work, other, True, saved)
    with pytest.raises(PipwiseError, match=r"^<mine>\.player is no saved player"):
        estimated(work, topic, True, saved._replace(data=b"{}"))
    (work.folder.root / "game.py").write_text(GAME.replace("range(2)", "range(3)"))
    assert not about_player(work, topic)


def test_good_play_in_a_small_rule_has_the_card_of_best_play(work):
    good, best = (printed_card(work, Topic("game.py:again", policy=way), None, None) for way in ("good", ""))
    assert good.choices == best.choices


def test_a_sampled_tuning_is_whole_only_after_its_last_stage(work):
    order = Order(Topic("game.py:again", policy="fussy"), (("bonus", "0..3"),), "5", plays="2,000", seed="1")
    found = sweep(work, order)
    assert (found.is_whole, found.done) == (True, 4)
    heads, *rows = found.book.tables[0][2]
    nearest, *_, farthest = (dict(zip(heads, row, strict=True)) for row in rows)
    assert (nearest["bonus"], nearest["Plays"]) == (1, 2000) and "(seed 1)" in found.answer[-1]
    assert farthest["Plays"] < 2000
    assert nearest["95% interval from"] < 1 + 23.5 / 6 < nearest["95% interval to"]


def test_progress_that_foresees_a_limit_is_in_the_pages_words(work):
    notes = []
    Work(work.folder, work.limits, notes.append).progress("Too large. " + ESTIMATE_INSTEAD)
    assert notes[0].kind == "vast"
    assert "pipwise" not in notes[0].content


@pytest.mark.parametrize(
    ("topic", "words"),
    [
        (Topic("game.py:again", policy="../other.player"), "cannot be named here"),
        (Topic("game.py:again", policy="good", seconds="soon"), "above 0, not soon"),
        (Topic("game.py:again", policy="good", seconds="inf"), "above 0, not inf"),
    ],
)
def test_a_wrong_way_of_playing_is_refused(work, topic, words):
    for job in ((odds, topic, Showing(), []), (sweep, Order(topic, (("bonus", "0,1"),)))):
        with pytest.raises(PipwiseError, match=words):
            job[0](work, *job[1:])
