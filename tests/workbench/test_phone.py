"""On a phone, every view fits, and all that can be pressed or typed in is large enough for a finger."""

from browsing import NARROW
from playwright.sync_api import expect

from pipwise import Campaign

SMALL = """() => {
  const controls = "a[href], button, summary, select, textarea, input, [role=button], [role=switch], [role=checkbox]"
    + ", [role=radio], [role=option], [role=tab], [role=combobox], [role=link]";
  const small = [], shown = [...document.querySelectorAll(controls)].filter((each) => each.checkVisibility());
  for (const each of shown) {
    // A menu or a switch keeps its input out of sight, and is pressed anywhere.
    const isInside = each.matches(".q-select input, .q-toggle input, .q-checkbox input");
    const box = (isInside ? each.closest(".q-field__control, .q-toggle, .q-checkbox") : each).getBoundingClientRect();
    if (Math.min(box.width, box.height) < 43.9)
      small.push(`${each.tagName} ${each.ariaLabel ?? each.textContent}: ${box.width} by ${box.height}`);
  }
  return [shown.length, small];
}"""

GO = """(address) => new Promise((arrived) => {
  new MutationObserver(() => arrived()).observe(document.querySelector(".view"), { childList: true });
  history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
})"""

VIEWS = {
    "/explore?rule=dune.battle&p.troops=1&p.foe_troops=1": ".score",
    "/estimate?rule=slay.party": ".record",
    "/write?copy=slay.attack": ".cm-content",
    "/understand?rule=slay.attack": ".main .q-btn",
    "/balance?rule=slay.attack": ".main .q-select",
    "/balance?rule=slay.attack&mode=rosters": ".main .q-btn",
    "/play?rule=energy.clash&p.energy=20&seed=1": ".option",
    "/play?rule=mythic.attack&real=yes": ".prompt input",
    "/table": ".campaigns a",
    "/table?file=camp.pip": ".sheet",
}


def check(tab, where):
    tab.settle()
    tab.page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    measured, small = tab.page.evaluate(SMALL)
    assert measured > 8 and (where, small) == (where, [])
    assert tab.fits(), where


def test_every_target_on_every_view_is_large_enough(tabs, folder):
    campaign = Campaign(folder / "camp.pip")
    campaign.add("Ada", "slay")
    campaign.add("Grik", "slay", {"kind": "bandit"}, foe=True)
    tab = tabs(viewport=NARROW)
    page = tab.open("/")
    expect(page.locator(".tile").first).to_be_visible()
    check(tab, "/")
    for address, awaited in VIEWS.items():
        page.evaluate(GO, address)
        expect(page.locator(awaited).first).to_be_attached()
        check(tab, address)
    tab.button("Add a character").click()
    expect(page.locator(".in-hand .control").first).to_be_visible()
    page.locator(".in-hand").get_by_label("Game", exact=True).click()
    expect(page.get_by_role("option").first).to_be_visible()
    page.wait_for_function("!document.getAnimations().length")
    check(tab, "a form with its menu open")
