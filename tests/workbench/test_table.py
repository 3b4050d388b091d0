"""The Table view, in a real browser. The campaign's file is read and changed beside it, as the command line would."""

import json
import sqlite3
from contextlib import closing

import pytest
from browsing import NARROW
from playwright.sync_api import expect

from pipwise import Campaign

OWN_GAME = """
from pathlib import Path
from typing import Annotated
from pipwise import Param, Sheet, action, roll

Path(__file__).with_name("ran").touch()

class Spy(Sheet):
    nerve: int = 3
    master: Annotated[str, Param(secret=True)] = "nobody"

    @action
    def steel(self) -> None:
        self.nerve += roll("d4")
"""
BEGIN_AT_ONCE = """new MutationObserver((_, watch) => {
  const begin = [...document.querySelectorAll("button")].find((each) => each.textContent === "Begin");
  if (begin) { watch.disconnect(); begin.click(); }
}).observe(document.body, {childList: true, subtree: true})"""


@pytest.fixture
def camp(folder):
    campaign = Campaign(folder / "camp.pip")
    campaign.add("Ada", "slay", {"skills": ["Stealth", "Lore"]})
    campaign.add("Grik", "slay", {"kind": "bandit"}, foe=True)
    return campaign


def shown(page, sheet, field):
    return page.get_by_role("region", name=sheet, exact=True).locator(f'[data-name="{field}"] dd')


def in_hand(page):
    return page.get_by_role("region", name="In hand")


def prepare(tab, sheet, action):
    tab.page.get_by_role("group", name=f"Actions of {sheet}").get_by_role("button", name=action).click()
    expect(in_hand(tab.page).locator("h2").first).to_contain_text(f"{sheet}: {action.lower()}")
    tab.settle()


def pick(page, menu, words):
    in_hand(page).get_by_label(menu, exact=True).first.click()
    page.get_by_role("option", name=words, exact=True).click()


def type_dice(page, asked, text):
    expect(page.locator(".prompt h2")).to_have_text(f"Roll {asked}")
    page.get_by_label("Your dice").fill(text)
    page.keyboard.press("Enter")


def test_a_new_campaign_is_filled_in_by_forms(tab, folder):
    page = tab.open("/table")
    tab.button("Start it").click()
    expect(page.locator(".problem")).to_contain_text("needs a name")
    page.get_by_label("Name of a new campaign").fill("Winter war")
    tab.button("Start it").dblclick()
    tab.button("Add a character").click()
    pick(page, "Game", "slay")
    in_hand(page).get_by_label("Name").fill("<i>Ada</i>")
    in_hand(page).get_by_label("armour").fill("99")
    tab.button("Add").click()
    expect(page.locator(".problem")).to_contain_text("99")
    in_hand(page).get_by_label("armour").fill("2")
    pick(page, "weapon", "light")
    tab.button("Add").dblclick()
    expect(shown(page, "<i>Ada</i>", "defence")).to_have_text("7")
    expect(shown(page, "<i>Ada</i>", "damage")).to_have_text("2")
    tab.button("Add a foe").click()
    in_hand(page).get_by_label("Name").fill("Grik")
    pick(page, "kind", "goblin")
    tab.button("Add").click()
    expect(shown(page, "Grik", "health")).to_have_text("4")
    tab.button("Edit Rulings of slay").click()
    page.get_by_role("switch", name="bank on hit").click()
    tab.button("Save").click()
    expect(shown(page, "Rulings of slay", "bank_on_hit")).to_contain_text("by default yes")
    campaign = Campaign(folder / "Winter war.pip")
    assert (len(campaign.log()), campaign.rulings()) == (3, {"slay": {"bank_on_hit": False}})
    page.get_by_role("link", name="All campaigns").click()
    page.get_by_label("Name of a new campaign").fill("Winter war")
    tab.button("Start it").click()
    expect(page.locator(".problem")).to_contain_text("already")
    page.get_by_role("link", name="Winter war.pip").click()
    expect(shown(page, "Grik", "health")).to_have_text("4")


def test_the_page_and_the_command_line_keep_each_others_changes(tab, camp):
    page = tab.open("/table?file=camp.pip")
    tab.button("Edit Ada").click()
    in_hand(page).get_by_label("wealth").fill("5")
    camp.set("Ada", {"health": 7})
    expect(shown(page, "Ada", "health")).to_have_text("7")
    expect(in_hand(page).get_by_label("wealth")).to_be_focused()
    page.keyboard.press("Enter")
    expect(shown(page, "Ada", "wealth")).to_have_text("5")
    expect(tab.button("Edit Ada")).to_be_focused()
    assert camp.sheets()["Ada"]["health"] == 7
    tab.button("Edit Grik").click()
    tab.button("Remove").click()
    expect(page.locator(".entries h3").first).to_have_text("5. Grik leaves")
    tab.button("Undo").dblclick(delay=150)
    expect(shown(page, "Grik", "health")).to_have_text("6")
    assert len(camp.log()) == 4
    tab.button("Edit Ada").click()
    in_hand(page).get_by_label("wealth").fill("9")
    tab.button("Save").evaluate("save => { save.click(); document.querySelector('.tabs a').click(); }")
    expect(page).to_have_title("Start - Pipwise")
    page.go_back()
    expect(shown(page, "Ada", "wealth")).to_have_text("9")


def test_an_action_outlasts_a_reload_and_is_logged_once(tab, camp):
    page = tab.open("/table?file=camp.pip&real=yes&advice=yes")
    page.evaluate(BEGIN_AT_ONCE)
    page.get_by_role("group", name="Actions of Ada").get_by_role("button", name="Attack").click()
    tab.button("Break off").click()
    expect(page.locator(".said")).to_contain_text("nothing to resume")
    page.get_by_role("link", name="All campaigns").click()
    page.get_by_role("link", name="camp.pip").click()
    prepare(tab, "Ada", "Attack")
    tab.button("Begin").click()
    type_dice(page, "2d6", "1 1")
    type_dice(page, "d6", "1")
    expect(page.locator(".option")).to_have_count(2)
    tab.settle()
    for asked in ("d6", "2d6"):
        tab.button("Step back").click()
        expect(page.locator(".prompt h2")).to_have_text(f"Roll {asked}")
    type_dice(page, "2d6", "1 3")
    expect(in_hand(page).get_by_role("img")).to_have_count(2)
    page.reload()
    prepare(tab, "Ada", "Pass")
    expect(page.locator(".problem")).to_contain_text("must be settled first")
    tab.button("Resume").click()
    expect(in_hand(page).locator(".told-roll")).to_have_attribute("data-text", "2d6 -> 4")
    type_dice(page, "d6", "5")
    expect(page.locator(".option.best")).to_contain_text("attack")
    expect(page.locator(".advice")).to_contain_text("Ada alone against Grik")
    camp.set("Ada", {"weapon": "medium"})
    page.locator(".option.best").dblclick(delay=150)
    expect(page.locator(".ending")).to_contain_text("Grik: health 6 \N{RIGHTWARDS ARROW} 3")
    expect(shown(page, "Grik", "health")).to_have_text("3")
    expect(page.locator(".entries > li").first.get_by_role("img", name="5")).to_be_visible()
    assert [entry.title for entry in camp.log()[3:]] == ["Ada: attack against Grik"]
    expect(tab.button("Resume")).to_have_count(0)


def test_menus_dropping_and_an_illegal_move_on_a_phone(tabs, camp):
    tab = tabs(viewport=NARROW, color_scheme="dark")
    camp.add("Snik", "slay", {"kind": "goblin", "health": 0}, foe=True)
    page = tab.open("/table?file=camp.pip")
    prepare(tab, "Ada", "Attack")
    tab.button("Begin").click()
    expect(page.locator(".problem")).to_contain_text("Still to be filled in: against")
    pick(page, "against", "Snik")
    tab.button("Begin").click()
    expect(page.locator(".problem")).to_contain_text("Snik has fallen")
    pick(page, "against", "Grik")
    tab.button("Begin").click()
    tab.button("Break off").click()
    expect(tab.button("Drop")).to_be_visible()
    assert tab.fits()
    tab.button("Drop").click()
    expect(page.locator(".said")).to_have_text("Dropped: Ada: attack against Grik")
    assert (camp.export()["unfinished"], len(camp.log())) == ([], 3)
    prepare(tab, "Ada", "Task")
    pick(page, "skill", "Lore")
    in_hand(page).get_by_label("Seed").fill("4")
    tab.button("Begin").click()
    expect(in_hand(page).locator(".told-roll").first).to_contain_text("3d6kh2")
    expect(in_hand(page).locator(".dropped")).to_have_count(1)
    prepare(tab, "Ada", "Attack")
    pick(page, "against", "Grik")
    tab.button("Begin").click()
    expect(page.locator(".option")).to_have_count(2)
    camp.drop("Ada")
    expect(page.locator(".said")).to_have_text('"Ada: attack against Grik" has been finished or dropped elsewhere.')
    expect(in_hand(page)).to_be_hidden()


def test_two_people_pick_in_secret_across_a_reload(tab, folder):
    campaign = Campaign(folder / "duel.pip")
    campaign.add("Kai", "energy")
    campaign.add("Ogre", "energy", foe=True)
    page = tab.open("/table?file=duel.pip&people=01&real=yes")
    prepare(tab, "Kai", "Clash")
    tab.button("Begin").click()
    page.get_by_label("Search").fill("attack 13")
    tab.button("attack with 13 energy").click()
    expect(tab.button("I am Ogre")).to_be_visible()
    tab.open("/table?file=duel.pip")
    tab.button("Resume").click()
    tab.button("I am Ogre").click()
    assert "with 13" not in page.content() + json.dumps(campaign.export())
    tab.button("speed").click()
    type_dice(page, "d6", "1")
    expect(shown(page, "Kai", "energy")).to_have_text("7")
    expect(shown(page, "Ogre", "wounds_taken")).to_have_text("1")
    expect(page.locator(".ending")).to_contain_text("Ogre: wounds taken 0")
    expect(page.locator(".entries .whose")).to_have_text(["Kai", "Ogre"])


def test_a_round_keeps_its_turns_and_its_real_dice_when_a_hero_casts(tab, camp):
    camp.add("Bo", "slay", {"spheres": ["fire"]})
    page = tab.open("/table?file=camp.pip&real=yes")
    prepare(tab, "Skirmish", "Round")
    tab.button("Begin").click()
    expect(shown(page, "Skirmish", "turn")).to_have_text("Ada")
    tab.button("attack Grik").click()
    type_dice(page, "2d6", "3 3")
    type_dice(page, "d6", "2")
    tab.button("bank").click()
    expect(tab.button("cast a spell")).to_be_visible()
    expect(shown(page, "Grik", "health")).to_have_text("2")
    expect(shown(page, "Skirmish", "turn")).to_have_text("Bo")
    prepare(tab, "Bo", "Cast")
    in_hand(page).get_by_label("condition").fill("asleep")
    pick(page, "against", "Grik")
    tab.button("Begin").click()
    type_dice(page, "2d6", "4 4")
    expect(shown(page, "Grik", "conditions")).to_have_text("asleep")
    expect(page.locator(".entries h3").first).to_have_text("5. Bo: cast against Grik (condition: asleep)")
    tab.open("/table?file=camp.pip")
    expect(page.get_by_role("switch", name="Real dice")).to_be_checked()
    tab.button("Resume").click()
    type_dice(page, "2d6", "2 3")
    expect(shown(page, "Bo", "health")).to_have_text("6")
    expect(shown(page, "Grik", "health")).to_have_text("2")
    expect(page.locator(".entries h3").nth(2)).to_have_text("4. Skirmish: round, as far as it was played")
    expect(tab.button("Resume")).to_have_count(0)


def test_an_edit_keeps_a_name_whole_and_asks_before_it_overwrites(tab, camp):
    camp.set("Ada", {"skills": ["Sniping, long range"]})
    page = tab.open("/table?file=camp.pip")
    for answer, theirs, wealth in (("Keep theirs", 3, "3"), ("Use mine", 4, "5")):
        tab.button("Edit Ada").click()
        skills = in_hand(page).get_by_label("skills")
        skills.fill(f"{skills.input_value()}, Lore {theirs}")
        in_hand(page).get_by_label("wealth").fill("5")
        camp.set("Ada", {"wealth": theirs})
        tab.button("Save").click()
        expect(page.get_by_role("dialog")).to_contain_text(f"Wealth is now {theirs}, and you have 5.")
        assert camp.sheets()["Ada"]["wealth"] == theirs
        tab.button(answer).click()
        expect(shown(page, "Ada", "skills")).to_contain_text(f"Lore {theirs}")
        expect(shown(page, "Ada", "wealth")).to_have_text(wealth)
    assert camp.sheets()["Ada"]["skills"] == ["Sniping, long range", "Lore 3", "Lore 4"]
    expect(shown(page, "Ada", "skills").locator(".item")).to_have_text(["Sniping, long range", "Lore 3", "Lore 4"])
    tab.button("Edit Rulings of slay").click()
    page.get_by_role("switch", name="bank on hit").click()
    pick(page, "foe targets", "random")
    camp.set_rulings({"bank_on_hit": False, "hero_first": False})  # The same change is no clash.
    tab.button("Save").click()
    expect(shown(page, "Rulings of slay", "foe_targets")).to_contain_text("random")
    assert camp.rulings()["slay"] == {"bank_on_hit": False, "hero_first": False, "foe_targets": "random"}


def test_any_name_makes_a_campaign_and_a_missing_one_makes_nothing(tab, folder):
    Campaign(folder / ".old.pip").add("Ada", "slay")
    page = tab.open("/table?file=gone.pip")
    expect(page.locator(".problem")).to_contain_text("gone was not found")
    expect(tab.button("Add a character")).to_be_hidden()
    names = ["../up", ".secret", "Dune: part 2", "Sat 3/4"]
    for name in names:
        page.get_by_role("link", name="All campaigns").click()
        page.get_by_label("Name of a new campaign").fill(name)
        tab.button("Start it").click()
        expect(page.locator(".campaign-head h1")).to_have_text(name)
    page.reload()
    expect(page.get_by_text("Nobody is here yet")).to_be_visible()
    page.get_by_role("link", name="All campaigns").click()
    expect(page.locator(".campaigns li")).to_contain_text([names[0], ".old", *names[1:]])
    assert len(list(folder.iterdir())) == 5


def test_the_log_is_paged_downloaded_and_imported(tab, camp, folder):
    for wealth in range(2, 32):
        camp.set("Ada", {"wealth": wealth})
    page = tab.open("/table?file=camp.pip")
    first = page.locator(".entries h3").first
    expect(first).to_have_text("32. Ada: set by hand")
    tab.button("Older").click()
    expect(page.locator(".pages")).to_contain_text("22 to 13 of 32")
    page.get_by_label("Go to entry").fill("2")
    page.keyboard.press("Enter")
    expect(page.locator(".entries h3")).to_contain_text(["2. Grik joins", "1. Ada joins"])
    assert "### 32. Ada: set by hand" in tab.download("Markdown").decode()
    export = tab.download("Export")
    assert json.loads(export) == camp.export()
    page.get_by_role("link", name="All campaigns").click()
    page.get_by_label("Name of a new campaign").fill("copy")
    tab.button("Start it").click()
    for content, said in ((export[:200], "old.json is not an export"), (export, "Imported old.json.")):
        page.locator("input[type=file]").set_input_files({"name": "old.json", "mimeType": "", "buffer": content})
        expect(page.get_by_text(said)).to_be_visible()
    expect(shown(page, "Ada", "wealth")).to_have_text("31")
    assert Campaign(folder / "copy.pip").export() == camp.export()


def test_a_long_campaign_is_downloaded_whole(tab, camp, folder):
    export = camp.export()
    export["log"] += [export["log"][0] | {"number": number} for number in range(3, 4000)]
    Campaign(folder / "long.pip").import_(export)
    tab.open("/table?file=long.pip")
    content = tab.download("Export")
    assert len(content) > 1 << 20
    assert json.loads(content) == export


def test_a_game_of_ones_own_runs_only_when_picked_and_keeps_its_secrets(tab, folder):
    (game := folder / "cold.war.py").write_text(OWN_GAME)
    Campaign(folder / "spies.pip").add("Vera", str(game), {"master": "the Archduke"})
    (folder / "ran").unlink()
    page = tab.open("/table?file=spies.pip&real=yes&game=cold.war.py")
    expect(page.locator(".note")).to_contain_text("The game cold.war is not installed")
    expect(shown(page, "Vera", "master")).to_have_text("hidden")
    assert not (folder / "ran").exists()
    tab.button("Run it").click()
    tab.button("Edit Vera").click()
    expect(in_hand(page).locator(".control")).to_have_count(1)
    assert "Archduke" not in page.content()
    page.get_by_role("switch", name="Show secrets").click()
    expect(shown(page, "Vera", "master")).to_contain_text("the Archduke")
    prepare(tab, "Vera", "Steel")
    tab.button("Begin").click()
    type_dice(page, "d4", "4")
    expect(shown(page, "Vera", "nerve")).to_have_text("7")


def test_bad_files_are_explained_and_left_alone(tab, camp, folder):
    with closing(sqlite3.connect(folder / "other.pip")) as other:
        other.execute("CREATE TABLE things (name)")
    good = (folder / "camp.pip").read_bytes()
    (folder / "cut.pip").write_bytes(good[:5000])
    for name, said in (("other", "another program's database"), ("../up", "outside the served"), ("cut", "is damaged")):
        page = tab.open(f"/table?file={name}.pip")
        expect(page.locator(".problem")).to_contain_text(said)
    assert (folder / "cut.pip").read_bytes() == good[:5000]
    (folder / "cut.pip").write_bytes(good)
    expect(shown(page, "Ada", "health")).to_have_text("10")
    (folder / "cut.pip").chmod(0o444)
    expect(page.locator(".note")).to_contain_text("read-only")
    tab.button("Undo").click()
    expect(page.locator(".problem")).to_contain_text("read-only")
    assert (folder / "cut.pip").read_bytes() == good
    (folder / "cut.pip").chmod(0o644)
