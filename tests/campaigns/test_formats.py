"""Every release must open the files in saved/, which are never written again. A new format adds its own."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from pipwise import Campaign, PipwiseError
from pipwise.campaigns import store

SAVED = Path(__file__).parent / "saved"


@pytest.fixture(params=["format-1.pip", "format-1.json"])
def saved(request, table):
    if request.param.endswith(".pip"):
        shutil.copyfile(SAVED / request.param, table.file)
    else:
        table(["import", str(SAVED / request.param)])
    return Campaign(table.file)


def test_format_1_opens(saved, table):
    before = table.file.read_bytes()
    assert table.sheet("Ada", "health", "defence", "damage") == (3, 7, 3)
    assert table.sheet("Smaug", "health", "conditions") == (12, ["slowed"])
    assert table.sheet("Zoë", "energy", "wounds_taken") == (17, 1)
    assert table.sheet("鬼", "die", "morale") == ([1, 2, 2, 4], "1/3")
    assert (table.sheet("Bo", "medals"), table.sheet("Mo", "drama"), table.sheet("Hydra", "hits_taken")) == (0, 2, 1)
    assert table.sheet("Harkonnen", "troops", "leaders", "dead") == (0, {"Piter": 3}, {"Rabban": 4})
    assert saved.rulings()["dune"] == {"troop_value": 0.5} and saved.shared(secrets=True)["iron"]["feats"] == [2]
    assert len(saved.log()) == 20 and "Power 5 against 5" in table("log")
    assert table.file.read_bytes() == before


def test_format_1_plays_on(saved, table):
    table("resume", "attack")  # 6 and 2 were rolled.
    assert table.sheet("Smaug", "health") == 9
    assert "Power 0 against 2" in table.play("Zoë clash", "defence 0", "defence", 1)
    assert "hid a Medal" in table.play("Bo attempt", "2 4")
    table.play("Mo challenge", "0 0 0", 0)
    table.play("Ares attack", "blank blank")
    table("set Harkonnen troops=1")
    table.play("Atreides battle", "dial 0 Duncan", "dial 0 no leader")
    assert (table.sheet("Mo", "drama"), table.sheet("Harkonnen", "troops")) == (4, 0)
    for _ in saved.log():
        saved.undo()
    assert saved.sheets() == saved.rulings() == saved.shared() == {}


def test_the_file_and_the_export_are_one_campaign(saved):
    assert saved.export() == store.upgraded(json.loads((SAVED / "format-1.json").read_text()))


def test_a_round_and_a_mission_of_format_1_go_on(table):
    """Ada has hit with 10 and banked a 6, and Bo has rolled 8. The Board has no squad."""
    shutil.copyfile(SAVED / "format-1-round.pip", table.file)
    before = table.file.read_bytes()
    assert (table.sheet("Smaug", "health"), table.shared("slay", "turn")) == (8, ("Bo",))
    assert table.file.read_bytes() == before
    assert "hid a Medal" in table.play("Cy attempt", 2) and "squad" not in table("log --last 1")
    table("set Ada wealth=2")
    assert "Roll d6" in table("resume", "quit")  # It stopped at a die, so the dice were real.
    table("resume --real-dice --side both", 1, "bank", "Bo", "3 3")
    assert (table.sheet("Smaug", "health"), table.sheet("Bo", "health")) == (4, 4)


@pytest.mark.parametrize("name", ["format-2.pip", "format-2.json"])
def test_format_2_opens_and_plays_on(name, table):
    """Atreides has picked dial 5 with Gurney, in secret. Ada has rolled 10 with real dice."""
    shutil.copyfile(SAVED / name, table.file) if name.endswith(".pip") else table(["import", str(SAVED / name)])
    assert Campaign(table.file).export() == store.upgraded(json.loads((SAVED / "format-2.json").read_text()))
    assert "Ogre: " in table("log --last 1")
    table("resume Atreides", "dial 6 no leader")
    table("resume", 3, "bank")
    assert (table.sheet("Atreides", "troops"), table.sheet("Harkonnen", "troops")) == (3, 0)
    assert (table.sheet("Ada", "dodge"), table.sheet("Smaug", "health")) == (3, 8)


def test_migration(saved, table, monkeypatch):
    """To a made-up next format, in which Bo is called Bob."""

    def version():
        with closing(sqlite3.connect(table.file)) as db:
            return db.execute("PRAGMA user_version").fetchone()[0]

    before, old, today = table.file.read_bytes(), version(), store.FORMAT
    with monkeypatch.context() as later:
        later.setattr(store, "FORMAT", today + 1)
        later.setitem(store.MIGRATIONS, today, lambda dump: json.loads(json.dumps(dump).replace('"Bo"', '"Bob"')))
        assert saved.sheets()["Bob"]["level"] == 2 and saved.export()["format"] == today + 1
        (copy := Campaign("copy.pip")).import_(SAVED / "format-1.json")
        assert copy.export() == saved.export()
        with pytest.raises(PipwiseError):
            saved.set("Bob", {"level": 9})
        assert table.file.read_bytes() == before and version() == old

        saved.set("Bob", {"level": 3})
        assert version() == today + 1 and len(saved.log()) == 21
        saved.undo()
        assert saved.export() == copy.export()
    assert "newer Pipwise" in table.refuses("show")
