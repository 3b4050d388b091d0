"""Worth, under Balance."""

from browsing import NARROW
from playwright.sync_api import expect

GAME = """
from pipwise import roll, rule

@rule
def hit(skill: int = 1, luck: int = 0):
    return roll("d20") + 3 * skill + luck > 13
"""


def test_one_click_ranks_the_steps_on_a_phone(tabs, folder):
    (folder / "game.py").write_text(GAME)
    tab = tabs(viewport=NARROW)
    page = tab.open("/balance?rule=game.py:hit")
    tab.button("Run it").click()
    tab.button("Worth").click()
    tab.button("Weigh them").click()
    expect(page.locator(".worth")).to_contain_text("+1 skill (+15.00 points) is worth the same as 3 luck.")
    expect(page.locator(".worth .chart svg")).to_contain_text("luck: 0 \u2192 -1")
    assert tab.fits()
    page.get_by_label("Only these").fill("luck")
    expect(page.locator(".outcome")).to_contain_text("These figures are for earlier settings.")
    tab.button("Weigh them").click()
    expect(page.locator(".worth .chart svg")).not_to_contain_text("skill: 1")
    expect(page.locator(".worth .chart svg")).to_contain_text("+5.00")
    assert b"luck,0,1,55.0,5.0" in tab.download("CSV")
    assert "only=luck" in page.url
