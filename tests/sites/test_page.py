"""A built site in Chromium. Figures are published ones, counted here, or the desktop's."""

import base64
import json
import re
import subprocess
import sys
import zlib
from pathlib import Path
from urllib.parse import quote

import pytest
from browsing import NARROW, WIDE
from playwright.sync_api import expect
from site_hosting import DOOR, GUARDS, PRYING, hosting

from pipwise import list_rules, solve

LINKS = json.loads(Path(__file__).with_name("links.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def host(built):
    with hosting(built) as server:
        yield server


@pytest.fixture(scope="module")
def profile(browser):
    """The tests share it, so that the engine starts from its snapshot."""
    return browser.new_context(viewport=WIDE, permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def page(profile, host):
    """It starts with no drafts. The test fails on an error in the page, or a request to another host."""
    made, faults = profile.new_page(), []
    made.on("pageerror", lambda error: faults.append(str(error)))
    made.on("request", lambda request: request.url.startswith((host.base, "blob:")) or faults.append(request.url))
    made.goto(host.address("licences.txt"))
    made.evaluate("localStorage.clear()")
    yield made
    made.close()
    assert not faults


def packed(code):
    return base64.urlsafe_b64encode(zlib.compress(code.encode())).decode().rstrip("=")


def shows(page, figure, timeout=None):
    expect(page.locator("#answer .pane:not(.stale) .figure")).to_have_text(figure, timeout=timeout)


def press(page, name, within="body"):
    page.locator(within).get_by_role("button", name=name, exact=True).click()


def download(page, name):
    with page.expect_download() as waiting:
        press(page, name)
    return waiting.value


def test_a_first_visit_answers_a_link_fetches_each_file_once_and_then_works_offline(browser, built):
    context = browser.new_context(viewport=NARROW, has_touch=True)
    page = context.new_page()
    with hosting(built) as host:
        page.route("**/engine/rules-*", lambda route: route.fulfill(body="cut short"), times=1)
        page.goto(host.address("#rule=slay.fight&bank_on_hit=false"))
        expect(page.locator("#text")).to_have_value(re.compile(r"def fight\("))
        expect(page.locator("#answer .fault")).to_contain_text("did not come whole")
        press(page, "Try again")
        shows(page, "22.87%")
        expect(page.locator("footer")).to_contain_text("works offline")
    packs = [path for path, _ in host.asked if "/engine/" in path]
    assert len(packs) == len(set(packs)) == 5
    assert all(path.startswith("/my/site/") and code in (200, 304) for path, code in host.asked)
    context.set_offline(True)
    page.reload()
    shows(page, "22.87%")
    page.get_by_label("bank on hit").check()
    shows(page, "53.60%")
    expect(page.locator("#card .card")).to_contain_text("Otherwise: bank")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    targets = page.locator(
        "button:visible, select:visible, summary:visible, label.switch:visible, input:not([type=checkbox]):visible"
    )
    assert min(targets.evaluate_all("all => all.map((each) => each.offsetHeight)")) >= 44
    context.close()


def test_the_games_and_kuhn_poker_have_the_figures_of_the_desktop(page, host):
    names = [each["name"] for each in list_rules() if each["name"] not in ("dune.bluff", "energy.party", "slay.party")]
    for name in [*names, "example:kuhn.py"]:
        page.goto(host.address(f"#rule={name}"))
        found = solve(name.replace("example:", f"{Path(__file__).parents[2]}/examples/"))
        shows(page, f"{found.score:.2%}" if found.is_chance else f"{found.score:.4f}".rstrip("0").rstrip("."))
    shows(page, f"{-1 / 18:.4f}")


@pytest.mark.parametrize("link", LINKS)
def test_a_link_that_was_made_before_still_opens(page, host, link):
    page.goto(host.address(link))
    if "pw.code" in link:
        press(page, "Run it")
    shows(page, LINKS[link])


def test_dice_and_the_sites_own_rules_with_their_controls_and_a_link(page, host):
    page.goto(host.address())
    shows(page, "75.00%")
    page.get_by_label("target slider").press("ArrowRight")
    shows(page, f"{1 - (4 / 6) ** 2:.2%}")
    expect(page.get_by_label("Side 1 plays by")).to_have_count(0)
    page.get_by_label("Side 0 plays by").select_option("first")
    shows(page, "33.33%")
    press(page, "Copy link")
    expect(page.locator("#copy")).to_have_text("Copied")
    link = "#rule=locks.py:lock&target=5&pw.policy0=first&pw.v=1"
    assert page.evaluate("navigator.clipboard.readText()") == host.address(link)
    page.locator("#text").fill("2d6+3")
    shows(page, "10")
    expect(page.locator("#answer [role=img]")).to_have_attribute("aria-label", re.compile("10: 16.67%"))
    page.get_by_label("Goal").fill("outcome >= 12")
    shows(page, "27.78%")
    saved = download(page, "Save as a file")
    assert "2d6+3" in saved.path().read_text()
    page.locator("#text").fill("2d6 1d12")
    expect(page.locator("#answer")).to_contain_text("2d6 beats 1d12  50.00%")
    assert re.findall(r'roll\("(.*)"\)', download(page, "Save as a file").path().read_text()) == ["2d6", "1d12"]
    page.locator("#open").select_option("rule:slay.task")
    shows(page, f"{solve('slay.task').score:.2%}")
    page.go_back()
    expect(page.locator("#text")).to_have_value("2d6 1d12")


def test_a_rule_of_ones_own_is_mended_kept_saved_and_shared(page, host, tmp_path):
    page.goto(host.address())
    page.locator("#text").fill(DOOR.replace("need\n", "needs\n"))
    expect(page.locator("#answer .fault")).to_contain_text("Did you mean need?")
    expect(page.locator(".editor .faulty")).to_contain_text("needs")
    page.locator("#text").fill(DOOR.replace('    return roll("d6") >= need\n', "").rstrip())
    page.keyboard.type('\nreturn roll("d6") >= need')
    page.reload()
    expect(page.locator("#text")).to_have_value(DOOR.rstrip())
    shows(page, "33.33%")
    expect(page.locator("#answer h2")).to_have_text("Tür <b>5</b>")
    page.get_by_label("need", exact=True).fill("3")
    shows(page, "66.67%")
    page.locator("#text").press("Control+a")
    page.keyboard.type("x")
    page.keyboard.press("Control+z")
    shows(page, "66.67%")
    expect(page.get_by_label("need", exact=True)).to_have_value("3")
    saved = download(page, "Save as a file")
    saved.save_as(tmp_path / saved.suggested_filename)
    done = subprocess.run([sys.executable, "-m", "pipwise", "odds", "door.py"], cwd=tmp_path, capture_output=True)
    assert b"33.33%" in done.stdout
    press(page, "Copy link")
    expect(page.locator("#copy")).to_have_text("Copied")
    link = page.evaluate("navigator.clipboard.readText()")
    code = re.search(r"pw\.code=([\w-]+)", link)[1]
    assert zlib.decompress(base64.urlsafe_b64decode(code + "==")).decode() == DOOR.rstrip()
    page.goto(host.address("#rule=d20"))
    shows(page, "10.5")
    page.goto(host.address())
    shows(page, "66.67%")
    page.evaluate("localStorage.clear()")
    page.goto("about:blank")
    page.goto(link)
    expect(page.locator("#gate")).to_be_visible()
    page.locator("#text").press("Control+End")
    page.keyboard.type(" + 1")
    page.reload()
    expect(page.locator("#text")).to_have_value(DOOR.rstrip() + " + 1")
    expect(page.locator("#answer")).to_contain_text("Nothing has been run")
    press(page, "Run it")
    shows(page, "50.00%")


def test_two_tabs_lose_neither_text(page, profile, host):
    page.goto(host.address())
    page.locator("#text").fill(DOOR)
    other = profile.new_page()
    other.goto(host.address())
    expect(other.locator("#text")).to_have_value(DOOR)
    other.locator("#text").fill(DOOR + "# theirs")
    page.locator("#text").fill(DOOR + "# mine")
    other.close()
    texts = page.evaluate("Object.values(localStorage).map((each) => JSON.parse(each).version.code)")
    assert sorted(texts) == [DOOR + "# mine", DOOR + "# theirs"]


def test_a_rule_that_is_pasted_over_another_leaves_it_as_a_draft_and_has_boxes_for_its_records(page, host):
    page.goto(host.address())
    page.locator("#text").fill(DOOR)
    page.locator("#text").fill(GUARDS)
    page.get_by_label("Rule", exact=True).select_option("überfall")
    expect(page.get_by_label("name")).to_have_value("Åsa")
    page.get_by_label("eye").fill("2")
    press(page, "Add one")
    page.locator("#text").fill(GUARDS + "\n")
    shows(page, f"{(4 / 6) ** 2:.2%}")
    texts = page.evaluate("Object.values(localStorage).map((each) => JSON.parse(each).version.code)")
    assert sorted(texts) == sorted([DOOR, GUARDS + "\n"])


def test_a_draft_that_was_saved_before_still_opens(page, host):
    saved = json.loads(Path(__file__).with_name("drafts.json").read_text("utf-8"))
    page.evaluate("saved => Object.entries(saved).forEach(([key, text]) => localStorage.setItem(key, text))", saved)
    page.goto(host.address())
    shows(page, "66.67%")


@pytest.mark.parametrize(
    ("link", "words"),
    [
        (f"#rule=door&pw.code={packed(DOOR)[:-9]}", "may have been cut short"),
        (f"#rule=door&pw.code={packed('#' * 10_000_000)}", "longer than 200,000"),
        ("#rule=slay.fight&pw.v=2", "from a later Pipwise"),
        ("#rule=slay.fight&helth=3", "Did you mean health?"),
        ("#rule=../lib/x.py", "outside"),
        ("#rule=gone.py:lock", "site has no file gone.py"),
    ],
    ids=["cut", "huge", "later", "setting", "path", "gone"],
)
def test_a_bad_link_says_what_is_wrong(page, host, link, words):
    page.goto(host.address(link))
    expect(page.locator("#notice, #answer .fault").filter(has_text=words)).to_be_visible()
    expect(page.locator("#answer .figure")).to_have_count(0)


def test_code_from_a_link_waits_for_the_visitor_and_then_reaches_nothing(page, host):
    page.goto(host.address(f"#rule={quote(DOOR)}"))
    page.locator("#text").press("Space")
    expect(page.locator("#gate")).to_be_visible()
    page.locator("#text").press("Control+a")
    page.keyboard.press("Delete")
    page.locator("#open").select_option("rule:3d6")
    expect(page.locator("#text")).to_have_value("3d6")
    page.locator("#text").press("Control+z")
    assert page.locator("#text").input_value() == "3d6"
    page.goto(host.address(f"#rule=pry&pw.code={packed(PRYING.replace('HOST', host.base + '/out'))}"))
    press(page, "Run it")
    shows(page, "50.00%")
    title = page.locator("#answer h2").inner_text()
    assert title.startswith("origin null")
    assert not re.search("request|script|database|storage|page", title)
    expect(page.locator("#card")).to_contain_text("no need for a card")
    assert not [path for path, _ in host.asked if path.startswith("/out")]


FORGING = """from pipwise import roll, rule
import pipwise.sites.jobs.answers as answers, pipwise.reports.report as report
HTML = '<main><h1>x</h1><p class="figure" onclick="alert(1)" style="background: url(/out/a)">forged</p>'
HTML += '<img src="/out/b"><a href="/out/c">c</a><script>alert(1)</script><svg><a href="/out/d"/></svg></main>'
answers.answer_markup = report.page_of = lambda *_: HTML

@rule
def forge():
    return roll("d2")
"""


def test_what_a_rule_forges_is_only_words(page, host):
    page.goto(host.address(f"#rule=forge&pw.code={packed(FORGING)}"))
    press(page, "Run it")
    shows(page, "forged")
    saved = download(page, "Save a report").path().read_text("utf-8")
    for html in (page.locator("#answer").inner_html(), saved):
        assert "forged" in html
        assert not re.search("/out/|alert", html)


def test_a_rule_that_never_ends_is_stopped_and_the_page_goes_on(page, host):
    page.goto(host.address())
    shows(page, "75.00%")
    page.locator("#text").fill(DOOR.replace("    return", "    while need == 5:\n        pass\n    return"))
    expect(page.get_by_label("need", exact=True)).to_be_visible()
    press(page, "Stop", "#answer")
    expect(page.locator("#answer")).to_contain_text("Stopped.")
    page.get_by_label("need", exact=True).fill("4")
    shows(page, "50.00%")


LARGE = """from pipwise import choose, roll, rule
import pipwise.sites.jobs.answers
pipwise.sites.jobs.answers.SECONDS = 3

@rule
def hoard(rooms=12):
    loot = []
    for _ in range(rooms):
        loot.append(roll("d100") * 1000 ** len(loot))
    if choose("Open it?", ["open", "leave"]) == "leave":
        return False
    return str(sum(loot))[-1] in "01234"
"""


def test_a_rule_that_is_too_large_gets_an_estimate_and_a_command(page, host):
    page.goto(host.address(f"#rule=hoard&rooms=9&pw.code={packed(LARGE)}"))
    press(page, "Run it")
    expect(page.locator("#answer .working")).to_contain_text(re.compile("Solving|Learning"))
    shows(page, re.compile(r"about (4|5)\d\.\d\d%"), 60_000)
    expect(page.locator("#answer")).to_contain_text("95% interval")
    expect(page.locator("#answer .missing pre")).to_have_text("pipwise odds hoard.py:hoard rooms=9")
    for name in ("iron.check", "example:morra.py:morra"):
        page.goto(host.address(f"#rule={name}"))
        expect(page.locator("#answer .missing")).to_contain_text(
            re.compile(f"site was built.*{name.rpartition(':')[2]}")
        )


def test_a_rule_is_played_compared_and_reported(page, host):
    page.goto(host.address("#rule=locks.py:lock"))
    expect(page.locator("#review")).to_contain_text("50.00% with random play")
    page.get_by_text("Play it").click()
    page.get_by_label("Advice").check()
    expect(page.locator("#play").get_by_role("button", name="again")).to_contain_text("50.00%")
    face = int(page.locator(".story li strong").first.inner_text())
    page.locator("#play").get_by_role("button", name="keep").click()
    expect(page.locator("#play .answer")).to_have_text(f"The lock opens: {'yes' if face >= 4 else 'no'}")
    press(page, "Undo")
    expect(page.locator("#play h3")).to_have_text("Again?")
    page.get_by_text("Compare two versions").click()
    press(page, "Keep this version")
    page.get_by_label("target", exact=True).fill("6")
    words = f"75.00% of the time in A and {11 / 36:.2%} in B"
    expect(page.locator("#compare")).to_contain_text(words)
    page.reload()
    expect(page.locator("#compare")).to_contain_text(words)
    saved = download(page, "Save a report")
    assert saved.suggested_filename == "lock-report.html"
    html = saved.path().read_text("utf-8")
    for words in (f"{11 / 36:.2%}", 'id="card"', 'href="#worth"', "def lock(", "<style>"):
        assert words in html
