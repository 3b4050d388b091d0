"""Orders as people word them."""

import io
import json
import sys

import pytest

from pipwise import Campaign
from pipwise.campaigns.titles import title_in_words
from pipwise.cli import main


@pytest.fixture
def party(table):
    table("add Bo slay skills=climb spheres=fire armor=1")
    table("add Grik slay --foe goblin")
    table("add Io iron level=2 skill=aim")
    table("add My mythos traits=Wits:2")
    table("add Ada energy")
    table("add Ogre energy --foe")
    table("add Ares mythic offense=3 defense=5")


def test_fields_in_other_spellings(party, table):
    assert table.sheet("Bo", "armour", "defence") == (1, 6)
    assert table.sheet("Ares", "offence", "defence") == (3, 5)
    assert (table.sheet("Grik", "kind"), table.sheet("Io", "skills")) == ("goblin", ["aim"])
    assert "defence follows from" in table.refuses("set Bo defense=7")


@pytest.mark.parametrize(
    ("line", "title"),
    [
        ("Bo task CLIMB", "Bo: task (skill=climb)"),
        ("Bo cast slowed Grik", "Bo: cast against Grik (condition=slowed)"),
        ("Bo cast spell fire Grik slowed", "Bo: cast against Grik (condition=slowed, sphere=fire)"),
        ("initiative", "Skirmish: initiative"),
        ("Io start a mission objectives=2", "Io: start-mission (objectives=2)"),
        ("start mission", "Board: start-mission"),
        ("Io level up swim", "Io: level-up (skill=swim)"),
        ("Io levelup skill=swim", "Io: level-up (skill=swim)"),
        ("Io check skill=aim", "Io: check (skills=aim)"),
        ("My challenge hard Wits", "My: challenge (trait=Wits, difficulty=hard)"),
        ("My award-drama 2", "My: award (drama=2)"),
        ("My award Drama dice", "My: award"),
    ],
)
def test_orders_that_can_mean_one_thing(party, table, line, title):
    assert table.json(f"do {line} --auto --seed 1")["title"] == title


@pytest.mark.parametrize(
    ("title", "words"),
    [
        (
            "Board: start-mission (squad=Al,Bea, wins_ties=true)",
            "Board: start mission (squad: Al, Bea; wins ties: yes)",
        ),
        ('Al: check (skills=Aim,"Far,a=b")', 'Al: check (skills: Aim, "Far,a=b")'),
        (
            "Jo-Jo: cast against Rat_2 (big) (condition=half-blind)",
            "Jo-Jo: cast against Rat_2 (big) (condition: half-blind)",
        ),
        ("Bo: round (skilled=false), as far as it was played", "Bo: round (skilled: no), as far as it was played"),
        ("Dr: No-No joins as a foe of slay", "Dr: No-No joins as a foe of slay"),
    ],
)
def test_a_title_is_put_in_words_and_names_stay(title, words):
    assert title_in_words(title) == words


@pytest.mark.parametrize("line", ["Ada clash Ogre 4", "Ada rest-everyone", "Bo task swim", "Bo task 7", "My award 1 2"])
def test_nothing_is_guessed(party, table, line):
    assert "Traceback" not in table.refuses(f"do {line} --auto")


def test_json_may_stand_first_and_export_gives_it_too(party, table):
    assert json.loads(table("--json show")) == table.json("show")
    assert table.json("export saved.json") == {"file": "saved.json"}


def test_rulings_may_be_called_that(party, table):
    table("set rulings wound_penalty=2")
    assert table.json("show")["rulings"] == {"energy": {"wound_penalty": 2}}
    assert "morale the default -> 0.5" in table("set morale=0.5")


def test_a_piped_answer_may_have_a_byte_order_mark(party, table):
    table("do Ada clash", "\ufeffattack with 4 energy")
    assert table.sheet("Ada", "energy") == 16


@pytest.mark.parametrize(("words", "encoding"), [([], "utf-8"), (["-"], "utf-16")])
def test_an_export_may_be_piped_in(party, table, monkeypatch, words, encoding):
    exported = table("export")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(exported.encode(encoding))))
    with pytest.raises(SystemExit, match="0"):
        main(["table", "copy.pip", "import", *words])
    assert Campaign("copy.pip").export() == json.loads(exported)
