"""The Write view."""

import json
import re
from pathlib import Path

import pytest
from browsing import NARROW, Tab, serving
from playwright.sync_api import expect

RULE = 'from pipwise import choose, roll, rule\n\n@rule\ndef hit(need: int = 5):\n    return roll("d6") >= need\n'


def put(page, words):
    """Type in place of the whole text."""
    page.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(words)


def add(page, words):
    page.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+End")
    page.keyboard.insert_text(words)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def shows(page, selector, words):
    expect(page.locator(selector)).to_contain_text(words)


def saved(page):
    expect(page.locator(".desk .status")).to_have_text("Saved")


def go(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view, exact=True).click()
    expect(page).to_have_title(re.compile(view))


def resume(page):
    press(page, "Open")
    page.get_by_role("group", name="Unsaved drafts").get_by_role("button").click()


@pytest.fixture
def mine(folder):
    (folder / "my.py").write_bytes(RULE.encode())
    return folder / "my.py"


def test_the_starter_is_run_changed_saved_and_explored(tab, folder):
    page = tab.open("/write")
    press(page, "Run")
    shows(page, ".score", "47.63%")  # 81/216 + 135/216 * 35/216
    put(page, RULE)
    shows(page, ".score", "33.33%")
    page.get_by_role("textbox", name="need").fill("3")
    shows(page, ".score", "66.67%")
    page.get_by_role("switch", name="Follow my typing").click()
    put(page, RULE.replace("d6", "d10"))
    expect(page.get_by_text("The text has changed since")).to_be_visible()
    shows(page, ".score", "66.67%")
    page.keyboard.press("ControlOrMeta+Enter")
    shows(page, ".score", "80.00%")
    page.keyboard.press("ControlOrMeta+s")
    page.get_by_label("File name").fill("../out")
    press(page, "Save the file")
    shows(page, ".asker .problem", "outside the served folder")
    page.get_by_label("File name").fill("hit")
    page.keyboard.press("Enter")
    saved(page)
    assert (folder / "hit.py").read_bytes() == RULE.replace("d6", "d10").encode()
    expect(page).to_have_url(re.compile(r"/write\?file=hit.py$"))
    press(page, "Explore")
    expect(page).to_have_url(re.compile("/explore"))
    shows(page, ".score", "80.00%")


def test_a_copy_has_its_rule_picked_and_fits_a_phone(tabs):
    tab = tabs(viewport=NARROW, color_scheme="dark")
    page = tab.open("/write?copy=slay.attack")
    shows(page, ".cm-activeLine", "def attack(")
    press(page, "Run")
    shows(page, ".score", "83.80%")  # 181/216
    page.get_by_role("combobox", name="Rule").click()
    page.get_by_role("option", name="fight").click()
    shows(page, ".score", "53.60%")
    assert tab.fits()
    press(page, "Open")
    page.get_by_role("link", name="morra.py").click()
    shows(page, ".cm-content", "Two-finger Morra")
    page.locator(".cm-content").click()
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(tab.button("Run")).to_be_focused()


def test_each_kind_of_error_marks_its_line(tab):
    page = tab.open("/write")
    start = "from pipwise import choose, roll, rule\n@rule\ndef bad():\n    x = roll('d6')\n"
    for lines, marked, message in [
        ("    return x +* 2", "return x +* 2", "Python cannot read this"),
        ("    with open('a'):\n        return roll('d4')", "roll('d4')", "with"),
        ("    return 1 / (x - 3)", "1 / (x - 3)", "ZeroDivisionError"),
        ("    return choose('<b>Which</b>', [])", "Which", "no options"),
        ("    while x: x += 1\n    return x", "while x", "a loop that never stops"),
    ]:
        put(page, start + lines)
        page.keyboard.press("ControlOrMeta+Enter")
        shows(page, ".cm-line.faulty", marked)
        shows(page, ".problem", message)
    press(page, "Go to line 5")
    expect(page.locator(".cm-activeLine.faulty")).to_be_visible()
    put(page, start + "    return x")
    shows(page, ".score", "3.5")
    expect(page.locator(".faulty, .problem")).to_have_count(0)


def test_a_draft_is_kept_and_never_run_by_itself(tab, mine, folder):
    page = tab.open("/write?file=my.py")
    add(page, "open('ran', 'w')  # 🎲")
    page.keyboard.type("z")
    page.reload()
    shows(page, ".cm-content", "🎲z")
    shows(page, ".desk .status", "Unsaved changes")
    for view in ("Start", "Write"):
        go(page, view)
    shows(page, ".cm-content", "🎲z")
    page.close()
    tab.page = tab.context.new_page()
    page = tab.open("/write")
    shows(page, ".cm-content", "🎲z")
    expect(page.get_by_text("Nothing is run until you do")).to_be_visible()
    press(page, "Discard changes")
    press(page, "Discard")
    saved(page)
    page.reload()
    saved(page)
    expect(page.locator(".cm-content")).not_to_contain_text("🎲")
    assert list(folder.iterdir()) == [mine] and mine.read_text() == RULE


def test_text_outlasts_the_server(browser, tmp_path):
    (home := tmp_path / "served").mkdir()
    (home / "my.py").write_text(RULE)
    with serving(home, tmp_path / "log") as first:
        tab = Tab(browser, first)
        page = tab.open("/write?file=my.py")
        saved(page)
    expect(page.locator(".desk .status")).to_have_text("Not connected")
    page.locator(".cm-content").focus()
    page.keyboard.insert_text("# typed with no server\n")
    press(page, "Save")
    shows(page, ".editor .note", "This was not saved")
    expect(page.locator(".desk .status")).to_have_text("Unsaved changes")
    page.goto("about:blank")
    with serving(home, tmp_path / "log", "--port", str(first.port)) as tab.served:
        shows(tab.open("/write"), ".cm-content", "# typed with no server")
    tab.context.close()


def test_a_change_from_outside_is_never_overwritten_unasked(tab, mine, folder):
    page = tab.open("/write?file=my.py")
    add(page, "# mine")
    mine.write_text("# theirs")
    page.reload()
    shows(page, ".desk .note", "my.py was changed since")
    press(page, "Save")
    shows(page, ".asker", "my.py has changed")
    mine.write_text("# theirs again")
    before = tab.button("Overwrite").get_attribute("id")
    press(page, "Overwrite")
    expect(tab.button("Overwrite")).not_to_have_id(before)
    assert mine.read_text() == "# theirs again"
    press(page, "Overwrite")
    saved(page)
    assert mine.read_text() == RULE + "# mine"

    add(page, "!")
    mine.write_text("# newer")
    press(page, "Save")
    press(page, "Load theirs, and drop mine")
    expect(page.locator(".cm-content")).to_have_text("# newer")
    saved(page)
    page.locator(".cm-content").focus()
    page.keyboard.press("ControlOrMeta+z")
    shows(page, ".cm-content", "# mine!")
    page.keyboard.press("ControlOrMeta+s")
    shows(page, ".asker", "my.py has changed")
    assert mine.read_text() == "# newer"
    press(page, "Load theirs, and drop mine")
    saved(page)

    add(page, "!")
    mine.unlink()
    press(page, "Save")
    shows(page, ".asker", "my.py was deleted")
    press(page, "Save under another name")
    (folder / "other.py").write_text("# made meanwhile")
    page.get_by_label("File name").fill("other.py")
    press(page, "Save the file")
    shows(page, ".asker", "other.py already exists")
    press(page, "Save under another name")
    press(page, "Save the file")
    saved(page)
    assert {path.name: path.read_text() for path in folder.iterdir()} == {
        "other.py": "# made meanwhile",
        "other_2.py": "# newer!",
    }

    (folder / "other_2.py").write_text("# from another editor")
    shows(page, ".desk .status", "Changed elsewhere")
    press(page, "Load the file")
    expect(page.locator(".cm-content")).to_have_text("# from another editor")
    saved(page)
    (folder / "other_2.py").unlink()
    shows(page, ".desk .status", "Deleted elsewhere")
    press(page, "Open")
    dropped = page.get_by_role("group", name="Discarded or overwritten").get_by_role("button")
    expect(dropped).to_have_count(3)  # The file that was deleted, mine, and theirs that was overwritten.
    dropped.nth(2).click()
    expect(page.locator(".cm-content")).to_have_text("# theirs again")


def test_two_tabs_keep_a_draft_each(tab, mine):
    one = tab.open("/write?file=my.py")
    tab.page = tab.context.new_page()
    two = tab.open("/write?file=my.py")
    add(one, "# one")
    add(two, "# two")
    press(two, "Save")
    saved(two)
    one.reload()
    shows(one, ".cm-content", "# one")
    press(one, "Save")
    shows(one, ".asker", "my.py has changed")
    one.close()
    assert mine.read_text() == RULE + "# two"
    press(two, "Open")
    two.get_by_role("button", name="my.py (").click()
    shows(two, ".cm-content", "# one")


def test_a_tab_keeps_its_draft_whatever_another_does_with_it(tab, mine):
    one = tab.open("/write?file=my.py")
    add(one, "# one")
    go(one, "Start")
    tab.page = tab.context.new_page()
    two = tab.open("/write?file=my.py")
    shows(two, ".cm-content", "# one")
    press(two, "Discard changes")
    press(two, "Discard")
    saved(two)
    go(one, "Write")
    shows(one, ".cm-content", "# one")

    resume(two)
    shows(two, ".cm-content", "# one")
    one.goto("about:blank")  # Like a tab that the browser has put to sleep, it hears of nothing.
    put(two, "# two")
    one.go_back()
    shows(one, ".cm-content", "# one")

    press(two, "Save")
    saved(two)
    resume(two)
    shows(two, ".cm-content", "# one")
    press(two, "Save")
    press(two, "Overwrite")
    saved(one)
    assert mine.read_text() == RULE + "# one"
    press(one, "Open")
    shows(one, ".asker", "Your files")
    expect(one.get_by_text("Unsaved drafts")).to_have_count(0)


def test_what_the_browser_kept_before_still_opens(tab, mine, folder):
    page = tab.open("/write?file=my.py")
    sample = json.loads(Path(__file__).with_name("browser_storage.json").read_text())
    for store, key, value in sample:
        name = json.dumps(["pipwise", ascii(str(folder.resolve())), *key], separators=(",", ":"))
        page.evaluate(f"([key, value]) => {store}.setItem(key, value)", [name, json.dumps(value)])
    page.evaluate("Object.keys(sessionStorage).forEach((key) => key.includes('own') && sessionStorage.removeItem(key))")
    page.reload()
    shows(page, ".cm-content", "# a released draft")
    shows(page, ".invitation", "need=2, the goal not outcome")
    press(page, "Open")
    expect(page.get_by_role("button", name="held.py (")).to_be_visible()
    expect(page.get_by_role("button", name="dropped.py (")).to_be_visible()
    page.get_by_role("button", name="A copy of gone.py (").click()
    shows(page, ".cm-content", "# its original is gone")


def test_a_copy_takes_its_settings_along_and_is_named_as_mine(tab, folder):
    page = tab.open("/explore?rule=slay.attack")
    page.get_by_label("Goal", exact=True).fill("False")
    shows(page, ".answer", "False")
    page.get_by_role("link", name="Copy and change it").click()
    shows(page, ".invitation", "the goal False")
    put(page, RULE)
    go(page, "Explore")
    shows(page, ".draft-notice", "This is the original")
    press(page, "Compare with another version")
    page.get_by_label("Rule or dice", exact=True).fill("d6")
    page.keyboard.press("Enter")
    shows(page, "[aria-label=Comparison] .draft-notice", "This is the original")
    press(page, "Open the draft")
    put(page, RULE + "\nx = ")
    page.keyboard.type("yes")
    expect(page.get_by_role("option", name="bytes", exact=True)).to_be_visible()
    page.wait_for_timeout(100)  # A list that has only just opened takes no key.
    page.keyboard.press("Enter")
    page.keyboard.type("cho")
    expect(page.get_by_role("option", name="choose").first).to_be_visible()
    page.wait_for_timeout(100)
    page.keyboard.press("Tab")
    expect(page.locator(".cm-content")).to_contain_text("x = yes\nchoose", use_inner_text=True)

    put(page, RULE)
    press(page, "Run")
    page.get_by_role("textbox", name="need").fill("3")
    page.get_by_label("Goal", exact=True).fill("not outcome")
    shows(page, ".answer", "need=3")
    shows(page, ".answer", "not outcome")
    press(page, "Save")
    page.get_by_label("File name").fill("v1.2")
    press(page, "Save the file")
    saved(page)
    assert (folder / "v1.2.py").read_text() == RULE
    page.reload()
    press(page, "Run")
    expect(page.get_by_role("textbox", name="need")).to_have_value("3")
    expect(page.get_by_label("Goal", exact=True)).to_have_value("not outcome")
    go(page, "Explore")
    shows(page, ".answer h1", "v1.2.py · hit need=3")
    shows(page, ".answer", "not outcome")
    expect(page.locator(".draft-notice")).to_have_count(0)

    page.get_by_role("textbox", name="need").fill("2")
    shows(page, ".score", "16.67%")
    go(page, "Write")
    shows(page, ".invitation", "need=2")
    add(page, "# more")
    go(page, "Balance")
    shows(page, ".draft-notice", "v1.2.py has unsaved changes")
    press(page, "Open the draft")
    shows(page, ".cm-content", "# more")


def test_a_text_larger_than_a_message_is_run_and_saved(tab, mine):
    large = (RULE + ("# " + "🎲\\é" * 30 + "\n") * 9000).replace("\n", "\r\n").encode()
    mine.write_bytes(large)
    page = tab.open("/write?file=my.py")
    add(page, "# end\n")
    press(page, "Run")
    shows(page, ".score", "33.33%")
    press(page, "Save")
    saved(page)
    assert mine.read_bytes() == large + b"# end\r\n"
    paste = """(editor) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", "#\\n".repeat(500000));
        editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }"""
    page.locator(".cm-content").evaluate(paste)
    shows(page, ".editor .note", "That was not put in")
    saved(page)


def test_a_full_store_and_a_bad_address_are_told(tab):
    page = tab.open("/write?file=../secret.py")
    shows(page, ".problem", "outside the served folder")
    press(page, "Open")
    press(page, "Start a new rule")
    shows(page, ".cm-content", "def climb")
    page.evaluate("Storage.prototype.setItem = () => { throw new Error('full') }; 0")
    add(page, "#")
    shows(page, ".editor .note", "Save before you leave")
