"""The report in a browser, and its button."""

import re

from browsing import NARROW
from playwright.sync_api import expect

from pipwise import report

NASTY = "</script></style><img src=//example.invalid/a onerror=alert(1)>\"'&amp;"
SOURCE = f"""from typing import Annotated
from pipwise import Param, choose, roll, rule
TEXT = {NASTY!r}

@rule(title=TEXT, measure=TEXT)
def nasty(target: Annotated[int, Param(2, 6, help=TEXT)] = 4, word=TEXT, bonus=0):
    {NASTY!r}
    face = roll("d6")
    if choose(TEXT, [TEXT + "keep", "again" * 40]) != TEXT + "keep":
        face = roll("d6")
    return face + bonus >= target
"""


def test_it_fits_a_phone_asks_for_nothing_keeps_text_as_text_and_its_sliders_work(browser, tmp_path):
    (tmp_path / "nasty.py").write_text(SOURCE)
    vary = {"target": range(2, 7), "bonus": [0, 1], "word": [NASTY, "plain"]}
    report(str(tmp_path / "nasty.py"), out=(path := tmp_path / "page.html"), vary=vary)
    page, heard = browser.new_page(viewport=NARROW), []
    page.on("request", lambda request: heard.append(request.url))
    page.on("console", lambda message: heard.append(message.text))
    page.on("pageerror", lambda error: heard.append(str(error)))
    page.goto(path.as_uri())
    expect(page.locator("h1")).to_have_text(NASTY)
    assert (page.title(), page.locator("img").count(), page.locator("script").count()) == (NASTY, 0, 1)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    shown = page.locator("#sliders .figure")
    expect(shown).to_have_text("75.00%")
    page.get_by_role("slider").first.press("End")
    expect(shown).to_have_text(f"{1 - (5 / 6) ** 2:.2%}")
    page.get_by_role("slider").nth(1).press("ArrowRight")
    expect(shown).to_have_text(f"{1 - (4 / 6) ** 2:.2%}")
    expect(page.locator(".slider").first.locator("td.right").nth(2)).to_have_text(f"{1 - (2 / 6) ** 2:.2%}")
    expect(page.locator("#sliders .sentence")).to_contain_text(NASTY)
    page.emulate_media(media="print", color_scheme="dark")
    expect(page.get_by_role("slider")).to_have_count(0)
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert page.evaluate("[...document.querySelectorAll('pre')].every((each) => each.scrollWidth <= each.clientWidth)")
    assert heard == [path.as_uri()]
    page.close()


def test_the_button_gives_a_report_of_the_settings_shown(tab):
    page = tab.open("/explore?rule=slay.task&p.target=9")
    page.get_by_label("With sliders for").click()
    page.get_by_role("option", name="target").click()
    page.keyboard.press("Escape")
    html = tab.download("Report").decode()
    assert re.search(r'class="figure">27\.78%', html)
    assert 'type="range"' in html
    expect(page.get_by_text("slay.task-target=9-report.html is among your downloads.")).to_be_visible()
