"""Sheets and rulings that are changed by hand, and how they are shown."""

import pytest

from pipwise import PipwiseError
from pipwise.campaigns.sheets import as_typed
from pipwise.language.values import Typed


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


def test_a_rest_gives_back_the_energy_that_a_hero_was_given(camp, table):
    for name, energy in (("Big", 30), ("Tired", 5), ("Grown", 20)):
        camp.add(name, "energy", {"energy": energy})
    camp.set("Grown", {"energy+": 5})
    for name in camp.sheets():
        camp.set(name, {"energy": 1})
        camp.do(name, "rest")
    assert [sheet["energy"] for sheet in camp.sheets().values()] == [30, 20, 25]
    camp.set("Big", {"full_energy": 12})
    camp.do("Big", "rest")
    camp.add("Giant", "slay", {"health": 15})
    assert (table.sheet("Big", "energy"), table.sheet("Giant", "health", "full_health")) == (12, (15, 15))


def test_only_the_squad_attempts_a_mission(camp, table):
    for name in ("Bo", "Cy", "Di"):
        camp.add(name, "iron")
    table("do iron start-mission squad=Bo,Cy feats=1")
    assert "squad Bo, Cy" in lines(table("show iron"))
    assert "The squad is Bo, Cy" in table.refuses("do Di attempt --auto")
    assert "not on the mission" in table("add Ed iron")
    table("set iron squad+=di")
    table("remove Cy")
    table.play("Di attempt", 2)
    assert (table.sheet("Di", "medals"), table.shared("iron", "squad", "done")) == (1, (["Bo", "Di"], 1))
    table("do iron end-mission")
    assert table.shared("iron", "squad") == ([],)


def test_latecomers_join_a_fight_and_those_left_out_do_not(dungeon, table):
    table("add Bandit slay --foe")
    table("do slay initiative everyone=Ada,Smaug")
    assert "Goblin joins the fight" in table("add Goblin slay --foe")
    table("set Smaug health=4")
    assert "The party wins" not in table.play("Ada attack Smaug", "6 6", 1, "bank")
    assert table.shared("slay", "turn", "order") == ("Goblin", ["Ada", "Goblin"])
    table("set Smaug health=2")
    table("do Goblin pass")
    table("do Smaug pass")
    table.play("Ada attack Bandit", "1 1", 1, "bank")
    assert table.shared("slay", "foes") == (["Goblin", "Smaug", "Bandit"],)


def test_a_new_kind_brings_its_numbers(camp, table):
    numbers = "health", "full_health", "defence", "damage", "placeholders"
    camp.add("Grik", "slay", {"kind": "goblin"}, foe=True)
    table("set Grik kind=dragon")
    assert table.sheet("Grik", *numbers) == (12, 12, 8, 6, ["health"])
    table("set Grik health=9")
    table("set Grik kind=bandit damage=5")
    assert table.sheet("Grik", *numbers) == (3, 6, 5, 5, ["health"])
    table("set Grik defence=9 kind=bandit")
    table("set Grik kind=none")
    assert table.sheet("Grik", *numbers) == (3, 6, 9, 5, ["health"])
    table("set Grik health=0")
    table("set Grik kind=dragon")
    assert table.sheet("Grik", "health") == 0


@pytest.mark.parametrize(
    "odd", ["Sniping, long range", "none", "[x]", '"Ace", the', 'the 6" gun', " x", "12", "a\\, b"]
)
def test_a_name_in_a_list_is_typed_back_as_it_was(camp, odd):
    camp.add("Bo", "iron")
    camp.add("Mo", "mythos")
    for skills in ([odd], [odd, "Aim"], ["Aim", odd]):
        camp.set("Bo", {"skills": Typed(as_typed(skills))})
        assert camp.sheets()["Bo"]["skills"] == skills
        camp.set("Mo", {"traits": Typed(as_typed(traits := dict.fromkeys(skills, 2)))})
        assert camp.sheets()["Mo"]["traits"] == traits


def test_a_skill_with_a_comma_is_worth_one_die(table):
    table("add Bo iron")
    table("do Bo level-up 'Sniping, long range'")
    assert 'skills "Sniping, long range"' in lines(table("show Bo"))
    assert "3d6" in table.play("Bo check 'skills=Sniping, long range'", "2 2 2")
    table("set Bo 'skills-=sniping, long range'")
    assert table.sheet("Bo", "skills") == []
