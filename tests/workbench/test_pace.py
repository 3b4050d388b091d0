"""The pace of a rule, in Understand."""

import re

from playwright.sync_api import expect

FLIPS = """from pipwise import roll, rule

@rule
def flip():
    return roll([0, 1])

@rule(measure="<i>Heads</i> wins")
def flips():
    while (first := flip()) == flip():
        pass
    return first == 1
"""
"""A round ends the play half the time, and has two calls."""


def test_pace_is_shown_and_a_round_is_picked(tab, folder):
    (folder / "my.py").write_text(FLIPS)
    page = tab.open("/understand?rule=my.py:flips&part=pace")
    tab.button("Run it").click()
    expect(page.locator(".verdict")).to_contain_text("A play takes 2 rounds on average")
    expect(page.locator(".finding", has_text="<i>Heads</i> wins").locator(".chart svg")).to_be_visible()
    page.get_by_role("combobox", name="A round is").click()
    page.get_by_role("option", name="a call of flip", exact=True).click()
    expect(page.locator(".verdict")).to_contain_text("A play takes 4 rounds on average")
    expect(page).to_have_url(re.compile("part=pace&round=flip$"))
