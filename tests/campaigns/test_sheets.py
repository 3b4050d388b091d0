"""Sheets and rulings that are changed by hand, and how they are shown."""

import pytest

from pipwise import PipwiseError


def lines(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_spheres_cost_health_also_later(dungeon, table):
    table("set Ada spheres+=fire,ice")
    assert table.sheet("Ada", "health", "full_health") == (8, 8)
    assert "makes health 8, and not 12" in table("set Ada health=12")
    table("set Ada health-=5")
    table("set Ada health+=9 base_health=11")
    assert table.sheet("Ada", "health") == 9


@pytest.mark.parametrize(
    ("name", "defence"), [("Bandit 2", 5), ("goblins", 5), ("Living Statue", 7), ("Red dragon", 8)]
)
def test_known_foes_go_by_their_names(table, name, defence):
    table(["add", name, "slay", "--foe"])
    assert table.sheet(name, "defence") == defence


def test_placeholders_are_marked_until_they_are_replaced(dungeon, table):
    assert "needs a Defence" in table.refuses("add Dragonfly slay --foe")
    table("add Goblin slay --foe")
    assert (table.sheet("Smaug", "placeholders"), table.sheet("Goblin", "placeholders")) == (
        ["health"],
        ["health", "damage"],
    )
    table("set Goblin health=9")
    table("set Smaug health=3")
    assert table.sheet("Goblin", "full_health", "placeholders") == (9, ["damage"])
    assert table.sheet("Smaug", "full_health", "placeholders") == (12, ["health"])


@pytest.mark.parametrize("line", ["remove Ada", "set Ada health=0"])
def test_the_order_of_play_follows_changes_by_hand(dungeon, table, line):
    table("add Bo slay")
    table("do slay initiative")
    table(line)
    assert table.shared("slay", "turn", "order") == ("Bo", ["Bo", "Smaug"])
    table("undo")
    assert table.shared("slay", "turn", "order") == ("Ada", ["Ada", "Bo", "Smaug"])
    table("add Goblin slay --foe")
    table("set slay order+=Goblin")
    table("remove Smaug")
    assert table.shared("slay", "foes") == (["Goblin"],)
    table("remove Goblin")
    assert table.shared("slay", "turn") == (None,)


def test_a_dodge_die_does_not_reach_the_next_fight(dungeon, table):
    table.play("Ada attack", "1 2", 6, "bank")
    table("do slay initiative hero_first=no")
    table.play("Smaug attack", "2 3")
    assert table.sheet("Ada", "health") == 4


def test_rulings_are_shown_and_marked(table):
    table("add Ada energy")
    table("add Imp energy --foe morale=0.25")
    table("add Ogre energy --foe")
    table("set morale=0.5 wound_penalty=2")
    shown = lines(table("show"))
    assert {"wounds 3 (a ruling)", "wound_penalty 2 (set; by default 1)", "die d6"} <= set(shown)
    assert (table.sheet("Imp", "morale"), table.sheet("Ogre", "morale")) == (0.25, 0.5)
    data = table.json("show")
    assert data["rulings"] == {"energy": {"morale": 0.5, "wound_penalty": 2}}
    usual = {"wounds": 3, "die": "d6", "morale": 0, "wound_penalty": 1, "share_energy": False}
    assert data["default_rulings"] == {"energy": usual}
    for_actions, _, for_sheets = table("actions Ada").partition("or give to one action")[2].partition("for one sheet")
    assert "wound_penalty=2" in for_actions and "morale" not in for_actions and "morale=0.5" in for_sheets
    assert "stands on the sheets" in table.refuses("do Ada clash Ogre morale=1")


def test_hidden_medals_stay_hidden(table):
    table("add Bo iron")
    told = table("do Bo start-mission objectives=20 feats=17")
    told += table.refuses("set iron objectives=3") + table.refuses("set Board feats-=3")
    told += (
        table("set iron feats+=19") + table("undo") + table("show") + table("show iron --json") + table("actions Bo")
    )
    entries = table.json("log")
    assert "17" not in told + str([(each["title"], each["steps"], each["changes"]) for each in entries])
    assert "feats changed in secret" in told
    assert "feats 17" in lines(table("show iron --secrets"))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("do Ada", "The actions are: pass, task"),
        ("do Ada fight", "has no action fight"),
        ("do Adda task", "Did you mean Ada?"),
        ("do Ada attack --against Ada", "both ends"),
        ("do Ada attack --against -3", "there is no -3"),
        ("do Ada attack --against", "requires an argument"),
        ("do Ada task --against Smaug", "not done against anyone"),
        ("do Ada attack more_fights=-1", "from 0 to 9"),
        ("set Ada health-=11", "cannot be -1"),
        ("set Ada defence=9", "follows from the rest"),
        ("set Ada helth=9", "Did you mean health?"),
        ("set health=9", "put its name first"),
        ("add Imp energy --foe die=hit,miss", "must show numbers"),
        ("add Bo chess", "there is no game chess"),
    ],
)
def test_mistakes(dungeon, table, line, words):
    assert words in table.refuses(line)


def test_illegal_moves_in_python(camp, table):
    camp.add("Ada", "energy", {"energy": 2})
    camp.add("Ogre", "energy", foe=True)
    before = table.file.read_bytes()
    with pytest.raises(PipwiseError, match="not an option"):
        camp.do("Ada", "clash", choices=[("magic", 3), "attack"], dice=[1])
    with pytest.raises(PipwiseError, match="goes by its name"):
        camp.do(camp.sheets()["Ada"], "rest")
    assert table.file.read_bytes() == before
