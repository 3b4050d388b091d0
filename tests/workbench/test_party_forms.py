"""The form for a list of records, and a party's odds at the table, in a real browser."""

from urllib.parse import quote

from browsing import NARROW
from playwright.sync_api import expect

from pipwise import Campaign, solve


def test_heroes_and_foes_are_added_changed_and_removed(tabs):
    tab, heroes = tabs(), '[{"name":"<b>Ada</b>","health":3},{"name":"Bo","health":1}]'
    foes = quote('[{"foe_health":1}]')
    page = tab.open(f"/explore?rule=slay.party&p.heroes={quote(heroes)}&p.foes={foes}")
    page.get_by_role("group", name="heroes 2").get_by_role("button", name="Remove").click()
    page.get_by_role("group", name="foes 1").get_by_label("foe health").fill("0")
    expect(page.locator(".problem")).to_contain_text("foe_health takes a whole number from 1 to 100")
    page.get_by_role("group", name="foes 1").get_by_label("foe health").fill("4")
    expect(page.locator(".problem")).to_have_count(0)
    tab.button("Add to foes").click()
    chance = solve("slay.party", {"heroes": [{"health": 3}], "foes": [{"foe_health": 4}] * 2}).score
    expect(page.locator(".main")).to_contain_text(f"The party wins {chance:.2%}")
    expect(page.locator(".main h1")).to_have_text("Slay: <b>Ada</b> against Foe (2)")


def test_the_table_gives_odds_until_the_campaign_changes(tabs, folder):
    camp = Campaign(folder / "camp.pip")
    camp.add("Ada", "slay", {"health": 4})
    camp.add("Grik", "slay", {"kind": "bandit"}, foe=True)
    tab = tabs(viewport=NARROW)
    page = tab.open("/table?file=camp.pip")
    tab.button("Party odds").click()
    expect(page.get_by_label("its foes").first).to_be_visible()
    tab.button("What are the odds?").click()
    expect(page.locator(".verdict h3")).to_contain_text(f"wins {camp.odds().chance:.2%}")
    tab.button("How many make it even?").click()
    expect(page.locator(".verdict h3")).to_contain_text(f"Against Grik ({len(camp.even_fight().nearest.foes)})")
    assert tab.fits() and len(camp.log()) == 2
    camp.set("Ada", {"health": 2})
    expect(page.locator(".verdict")).to_contain_text("The campaign has changed")
