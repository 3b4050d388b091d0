"""Explore, Balance and Write, for rules with secrets."""

from playwright.sync_api import expect

GUESS = """from pipwise import choose, roll, rule

@rule
def guess():
    coin = roll("d2", seen_by=[])
    return choose("Which", [1, 2]) == coin
"""


def test_a_deck_has_a_box_for_each_card(tab):
    """With no weapon the leader worth 2 loses the territory, and with one it wins and kills a leader worth 4."""
    page = tab.open("/explore?rule=dune.bluff&p.troops=0&p.foe_troops=0&p.cards=1&p.foe_cards=0&p.deck=other:1")
    expect(page.locator(".score")).to_have_text("-10")
    page.get_by_role("textbox", name="poison").fill("1")
    expect(page.locator(".score")).to_have_text("2")
    page.get_by_role("textbox", name="other").fill("many")
    expect(page.locator(".problem")).to_contain_text("Deck cannot be")


def test_the_tolerance_goes_from_a_sweep_to_its_cells(tab):
    page = tab.open("/balance?rule=example:dudo.py:bidding&vary.faces=5")
    page.get_by_label("Tolerance").click()
    page.get_by_role("option", name="within 0.1", exact=True).click()
    tab.button("Draw it").click()
    page.locator(".outcome table a").click()
    expect(page.locator(".answer")).to_contain_text("only near best")


def test_the_editor_offers_seen_by_and_a_tolerance(tab, folder):
    (folder / "my.py").write_text(GUESS)
    page = tab.open("/write?file=my.py")
    tab.button("Run").click()
    expect(page.locator(".score")).to_have_text("50.00%")
    expect(page.get_by_label("Tolerance")).to_have_count(1)
    page.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+End")
    page.keyboard.type("seen_")
    expect(page.locator(".cm-completionInfo")).to_contain_text("Who sees the result")
