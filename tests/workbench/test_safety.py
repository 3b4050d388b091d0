"""What the page does with links, users' text, and rules that misbehave."""

from urllib.parse import quote

import pytest
from browsing import Tab, serving
from playwright.sync_api import expect

COIN = """
from pipwise import roll, rule
{top}

@rule
def coin(n: int = 1):
    {body}
    return roll("d6") <= n
"""


def write_rule(folder, top="", body="pass"):
    (folder / "mine.py").write_text(COIN.format(top=top, body=body))


def run_mine(tab, settings=""):
    page = tab.open(f"/explore?rule=mine.py{settings}")
    tab.button("Run it").click()
    return page


def visit(tab, address):
    """As the browser's forward button does, which is quicker than loading the page."""
    if tab.page.url == "about:blank":
        return tab.open(address)
    shown = tab.page.locator(".view > *").first.element_handle()
    tab.page.evaluate("(to) => { history.pushState(null, '', to); dispatchEvent(new Event('popstate')) }", address)
    tab.page.wait_for_function("(old) => !old.isConnected", arg=shown)
    tab.settle()
    return tab.page


def set_n(page, n):
    page.get_by_label("n", exact=True).fill(str(n))


def test_no_address_runs_a_file(tab, folder):
    write_rule(folder, top="open('ran', 'w').close()")
    addresses = [f"/{view}?rule=mine.py:coin" for view in ("explore", "understand", "balance", "play")]
    for address in [*addresses, "/", "/write?file=mine.py", "/write?copy=mine.py", "/table?file=mine.py&game=mine.py"]:
        tab.open(address)
    for address in ("/table?file=new.pip", "/write?file=new.py", "/balance?rule=slay.fight&mode=rosters&rows=new.csv"):
        visit(tab, address)
    assert [path.name for path in folder.iterdir()] == ["mine.py"]
    page = run_mine(tab)
    expect(page.locator(".score")).to_have_text("16.67%")
    (folder / "ran").unlink()
    page.reload()
    expect(tab.button("Run it")).to_be_visible()
    assert not (folder / "ran").exists()


def test_an_address_is_never_evaluated(tab, folder):
    write_rule(folder, top="open('ran', 'w').close()")
    code = quote("open('ran', 'w')")
    for words in (f"goal={code}", f"policy={code}", f"p.health={code}", "policy=mine.py:coin"):
        expect(visit(tab, f"/explore?rule=slay.fight&{words}").get_by_role("alert")).to_be_visible()
    assert not (folder / "ran").exists()


def test_files_outside_the_folder_stay_out(tab, folder):
    outside = folder.parent / "outside.py"
    outside.write_text(COIN.format(top="# a private remark", body="pass"))
    (folder / "link.py").symlink_to(outside)
    (folder / "up").symlink_to(folder.parent)
    for name in ("../outside.py", str(outside), "link.py", "up/outside.py", "example:../conftest.py"):
        for address in (f"/explore?rule={quote(name)}", f"/write?file={quote(name)}", f"/write?copy={quote(name)}"):
            page = visit(tab, address)
            expect(page.get_by_role("alert").first).to_be_visible()
            assert "a private remark" not in page.content()
    assert "link.py" not in tab.open("/").content()


def test_users_text_is_shown_as_text(tab, folder):
    markup = "<img src=x onerror=console.error(1)></script>{{7*7}}${7*7}`"
    (folder / "mine.py").write_text(
        f'"""{markup}"""\nfrom typing import Annotated\nfrom pipwise import Param, roll, rule\n'
        f"@rule(title=lambda: {markup!r})\n"
        f"def coin(n: Annotated[int, Param(help={markup!r})] = 1):\n    return roll([{markup!r}, 'b'])\n"
    )
    page = tab.open("/")
    expect(page.locator(".tile").first).to_contain_text(markup)
    page.locator('[data-rule="mine.py:coin"]').click()
    expect(page.locator("h1").first).to_have_text(f"mine.py · {markup}")
    for place in (".help", ".grid tbody td"):
        expect(page.locator(place).first).to_have_text(markup)
    expect(page.locator(".chart svg")).to_contain_text("<img")
    expect(tab.open(f"/explore?rule=slay.task&goal={quote(markup)}").get_by_label("Goal")).to_have_value(markup)
    assert page.locator("img").count() == 0


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("while n == 2: pass", "without a roll, a choice or an end"),
        ("n == 2 and os._exit(7)", "crashed (exit status 7)"),
        ("1 / (n - 2)", "ZeroDivisionError"),
    ],
)
def test_a_rule_that_misbehaves_gives_a_message_and_the_page_goes_on(tab, folder, fault, message):
    write_rule(folder, top=f"import os\ndef misbehave(n):\n    {fault}", body="misbehave(n)")
    page = run_mine(tab, "&p.n=2")
    expect(page.get_by_role("alert")).to_contain_text(message)
    set_n(page, 3)
    expect(page.locator(".score")).to_have_text("50.00%")


def test_a_file_that_never_ends_gives_its_line(tab, folder):
    write_rule(folder, top="while True: pass")
    expect(run_mine(tab).get_by_role("alert")).to_contain_text("mine.py:3")


@pytest.mark.parametrize(
    ("call", "limit", "message"),
    [("sum(range(10**15))", "--max-seconds=2", "2 seconds"), ("len(b'x' * 2**31)", "--max-memory=300", "300 MB")],
)
def test_a_call_that_cannot_be_interrupted_is_ended_too(browser, tmp_path, call, limit, message):
    write_rule(tmp_path, top=f"def stall(n):\n    return n == 2 and {call}", body="stall(n)")
    with serving(tmp_path, tmp_path / "log", limit) as served:
        tab = Tab(browser, served)
        page = run_mine(tab, "&p.n=2")
        expect(page.get_by_role("alert")).to_contain_text(f"more than {message}")
        expect(page.get_by_role("alert")).to_contain_text(f"start pipwise serve with {limit.partition('=')[0]}")
        set_n(page, 3)
        expect(page.locator(".score")).to_have_text("50.00%")
        assert not tab.faults
    expect(page.locator('#popup[aria-hidden="false"]')).to_contain_text("Pipwise does not answer")
    expect(page.locator(".main")).to_have_css("opacity", "0.35")
    tab.context.close()


HELD = """
import os, time
def hold(n):
    while n == 2 and not os.path.exists("go"):
        open("holding", "w").close()
        time.sleep(0.01)
"""


def test_a_stale_result_never_replaces_a_newer_one(tab, folder):
    write_rule(folder, top=HELD, body="hold(n)")
    page = run_mine(tab)
    expect(page.locator(".score")).to_have_text("16.67%")
    page.evaluate("""() => { seen = new Set();
        new MutationObserver(() => seen.add(document.querySelector('.score')?.textContent))
            .observe(document.body, {childList: true, subtree: true}) }""")
    set_n(page, 2)
    expect(tab.button("Stop")).to_be_visible()
    set_n(page, 3)
    page.wait_for_url("**p.n=3")
    (folder / "go").touch()
    expect(page.locator(".score")).to_have_text("50.00%")
    set_n(page, 6)
    expect(page.locator(".score")).to_have_text("100%")
    assert "33.33%" not in page.evaluate("[...seen]")


def test_a_long_solve_can_be_stopped_and_holds_up_no_other_tab(tabs, folder):
    write_rule(folder, top=HELD, body="hold(n)")
    tab = tabs()
    page = run_mine(tab, "&p.n=2")
    expect(page.get_by_label("n", exact=True)).to_be_visible()
    expect(tabs().open("/explore?rule=2d6").locator(".score")).to_have_text("7")
    tab.button("Stop").click()
    (folder / "go").touch()
    tab.button("Start again").click()
    expect(page.locator(".score")).to_have_text("33.33%")


def test_a_changed_file_and_its_imports_are_read_afresh(tab, folder):
    write_rule(folder, top="from beside import BONUS", body="n += BONUS")
    (folder / "beside.py").write_text("BONUS = 0")
    page = run_mine(tab)
    expect(page.locator(".score")).to_have_text("16.67%")
    (folder / "beside.py").write_text("BONUS = 1")
    set_n(page, 2)
    expect(page.locator(".score")).to_have_text("50.00%")


def test_a_file_cannot_spoil_the_games_for_other_views(tab, folder):
    write_rule(folder, top="import pipwise.games.slay\npipwise.games.slay.DOUBLE_ONE = 9")
    expect(run_mine(tab).locator(".score")).to_have_text("16.67%")
    tab.page.get_by_label("Rule or dice").fill("slay.task")
    tab.page.keyboard.press("Enter")
    expect(tab.page.locator(".score")).to_have_text(f"{15 / 36:.2%}")
