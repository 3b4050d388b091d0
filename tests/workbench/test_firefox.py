"""The main jobs, in Firefox. The other browser tests go into each of them in Chromium."""

import csv
import io

import pytest
from printouts import CARD, RULE, beyond, missing, pages
from selenium.webdriver import Keys

from pipwise import Campaign, report

TYPED = 'from pipwise import roll, rule\n@rule\ndef hit(need: int = 5): return roll("d6") >= need'


@pytest.fixture
def visit(firefox, served, folder):
    logged = len(served.log.read_text())
    yield lambda path: firefox.open(served.address(path))
    assert "Traceback" not in served.log.read_text()[logged:]


def test_a_figure_and_its_chart_follow_a_slider_and_are_downloaded(firefox, visit):
    visit("/")
    firefox.click('[data-rule="slay.task"]')
    firefox.shows(".score", f"{15 / 36:.2%}")
    firefox.type('[aria-label="target slider"]', Keys.ARROW_LEFT)
    firefox.shows(".score", f"{21 / 36:.2%}")
    firefox.shows(".chart svg", f"{21 / 36:.2%}")
    firefox.driver.refresh()
    firefox.shows(".chart svg", f"{21 / 36:.2%}")
    assert firefox.download("PNG").read_bytes().startswith(b"\x89PNG")
    rows = csv.reader(io.StringIO(firefox.download("CSV").read_text("utf-8-sig")))
    (success,) = (row for row in rows if "success" in row)
    assert any(cell.startswith(("0.5833", "58.33")) for cell in success)
    firefox.driver.back()
    firefox.find('[data-rule="slay.task"]')


def test_a_rule_is_typed_run_and_saved(firefox, visit, folder):
    visit("/write")
    firefox.click(".cm-content")
    firefox.shortcut("a")
    firefox.keys(TYPED)
    firefox.shortcut(Keys.ENTER)
    firefox.shows(".score", "33.33%")
    firefox.shortcut("s")
    firefox.click('[aria-label="File name"]')
    firefox.shortcut("a")
    firefox.keys("mine", Keys.ENTER)
    firefox.shows(".desk .status", "Saved")
    assert (folder / "mine.py").read_text().rstrip() == TYPED


def test_a_rule_is_played_with_real_dice(firefox, visit, folder):
    (folder / "my.py").write_text(RULE)
    visit("/play?rule=my.py&real=yes&advice=yes")
    firefox.press("Run it")
    firefox.type('[aria-label="Your dice"]', "2", Keys.ENTER)
    firefox.shows(".option.best", "again")
    firefox.click(".option.best")
    firefox.type('[aria-label="Your dice"]', "6", Keys.ENTER)
    firefox.shows(".ending", "yes")


def test_a_campaigns_action_is_played_and_logged(firefox, visit, folder):
    campaign = Campaign(folder / "camp.pip")
    campaign.add("Ada", "slay", {})
    campaign.add("Grik", "slay", {"kind": "bandit"}, foe=True)
    visit("/table?file=camp.pip&real=yes")
    firefox.press("Attack")
    firefox.shows('[aria-label="In hand"]', "Grik")
    firefox.press("Begin")
    firefox.type('[aria-label="Your dice"]', "6 6", Keys.ENTER)
    firefox.shows(".prompt h2", "Roll d6")
    firefox.type('[aria-label="Your dice"]', "1", Keys.ENTER)
    firefox.press("attack")
    firefox.shows(".entries h3", "3. Ada")
    firefox.shows('[aria-label="Grik"] [data-name="health"] dd', "2")  # A heavy weapon takes 4 of a bandit's 6.
    assert campaign.sheets()["Grik"]["health"] == 2


def test_a_card_is_printed_with_its_key_and_nothing_else(firefox, visit, folder):
    (folder / "my.py").write_text(RULE)
    visit("/understand?rule=my.py&part=card")
    firefox.press("Run it")
    shown = f"{firefox.find('.strategy-card').text}\n{firefox.find('.word-key').text}"
    pdf = firefox.pdf()
    assert (len(pages(pdf)), missing(pdf, CARD), beyond(pdf, shown)) == (1, [], "")
    firefox.open(firefox.download("Web page").as_uri())
    assert not missing(firefox.pdf(), CARD)


def test_a_reports_sliders_work_and_it_is_printed(firefox, tmp_path):
    (tmp_path / "my.py").write_text(RULE)
    report(str(tmp_path / "my.py"), out=tmp_path / "page.html", vary={"need": range(2, 7)})
    firefox.open((tmp_path / "page.html").as_uri())
    firefox.shows("#sliders .figure", "75.00%")
    firefox.type('input[type="range"]', Keys.END)
    firefox.shows("#sliders .figure", f"{11 / 36:.2%}")
    assert not missing(firefox.pdf(), [*CARD, "need: 6", f"{11 / 36:.2%} of the time", "return face >= need"])
    firefox.driver.refresh()  # Firefox may put the slider back where it was.
    need = 2 + int(firefox.find('input[type="range"]').get_property("value"))
    firefox.shows("#sliders .figure", f"{1 - ((need - 1) / 6) ** 2:.2%}")


def test_an_error_in_a_page_is_noticed(firefox, tmp_path):
    (tmp_path / "page.html").write_text("<script>console.error('said'); throw new Error('thrown')</script>")
    firefox.open((tmp_path / "page.html").as_uri())
    firefox.wait(lambda: len(firefox.errors()) == 2, "two errors")
    said, thrown = firefox.leave()
    assert "said" in said and "thrown" in thrown
