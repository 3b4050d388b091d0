"""Kills, actions that are broken off, and several programs at one file."""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from shlex import split

import pytest

from pipwise import Campaign, PipwiseError
from pipwise.campaigns.orders import Request
from pipwise.campaigns.turn import Turn

ATTACK = "do Ada attack --real-dice"
PLAYER = """
import sys
from pipwise import Campaign

name = sys.argv[1]
print("ready", flush=True)
input()
camp = Campaign("camp.pip")
camp.add(name, "mythos")
camp.add(f"{name} 2", "mythos")
print("ready", flush=True)
input()
for _ in range(20):
    camp.do(name, "award")
    camp.do("A 2", "award", {"drama": 2})
    camp.set("B 2", {"drama+": 3})
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the players are forked, to be quick")
def test_200_kills_lose_nothing():
    run = subprocess.run([sys.executable, Path(__file__).parent / "killing.py", "200"], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    seen = json.loads(run.stdout)
    assert seen["reported"] >= 200
    assert seen["inside"] >= 20, "too few kills left a transaction open"


def test_programs_at_once_lose_nothing():
    """They also make the file together."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    players = [subprocess.Popen([sys.executable, "-c", PLAYER, name], text=True, **pipes) for name in "ABC"]
    for _ in range(2):
        for player in players:
            assert player.stdout.readline() == "ready\n", player.stderr.read()
        for player in players:
            print(file=player.stdin, flush=True)
    assert [player.communicate()[1] for player in players] == [""] * 3
    camp = Campaign("camp.pip")
    drama = {name: sheet["drama"] for name, sheet in camp.sheets().items()}
    assert drama == {"A": 20, "B": 20, "C": 20, "A 2": 120, "B 2": 180, "C 2": 0}
    assert [entry.number for entry in camp.log()] == list(range(1, 187))


def test_typed_dice_are_resumed(dungeon, table):
    table.file = Path(table.file).rename("my camp.pip")
    hint = table(ATTACK, "3 3", "quit").splitlines()[-1]
    assert "Unfinished: Ada: attack against Smaug" in table("show")
    assert "must be settled first" in table.refuses("do Ada task")
    assert "must be settled first" in table.refuses("remove Ada")
    _, _, file, *words = split(hint.partition("To go on: ")[2])
    assert file == "my camp.pip"
    table(words, 2, "attack")
    assert table.sheet("Smaug", "health") == 8
    assert table.json("show")["unfinished"] == []
    assert "no action has been broken off" in table.refuses("resume")


def test_rolled_dice_are_resumed_whatever_the_seed(dungeon, table):
    rolled = [line.strip() for line in table("do Ada attack", "quit").splitlines() if "d6 -> " in line]
    assert len(rolled) == 2
    assert [step["text"] for step in table.json("do Ada attack --auto --seed 5")["steps"][:2]] == rolled


def test_a_kill_at_a_prompt_keeps_the_dice(dungeon, table):
    with table.start(ATTACK) as process:
        process.stdin.write(b"5 2\n3\n")
        process.stdin.flush()
        table.wait_for(process, "\n> ")
        assert "no action has been broken off" in table.refuses("resume")  # It is not, while it is being played.
        process.kill()
    table("set Ada weapon=light")
    assert "White dice 7 against Defence 8: no hit yet. Effort die 3." in table("resume", "attack")
    assert table.sheet("Smaug", "health") == 10


def test_a_choice_that_no_longer_fits_is_asked_again(table):
    table("add Ada energy")
    table("add Ogre energy --foe")
    table("do Ada clash --side both --real-dice", "attack 9", "speed", "quit")
    table("set Ada energy=2")
    table("resume --side both --real-dice", "attack 2", "speed", 1)
    assert (table.sheet("Ada", "energy"), table.sheet("Ogre", "wounds_taken")) == (0, 1)


def test_a_change_during_a_prompt_is_played_on_and_told(dungeon, table):
    with table.start(ATTACK) as process:
        process.stdin.write(b"5 2\n3\n")
        process.stdin.flush()
        table.wait_for(process, "\n> ")
        dungeon.do("Ada", "attack", dice=[12, 1], choices=["bank"])
        dungeon.set("Smaug", {"defence": 7})
        told = process.communicate(b"bank\n")[0].decode()
    again = told.partition("The sheets have changed meanwhile")[2]
    assert "White dice 7 against Defence 7: a hit" in again and "health 8 -> 4" in again
    assert table.sheet("Ada", "dodge") == 3
    assert Counter(entry.title for entry in dungeon.log())["Ada: attack against Smaug"] == 2


def test_best_play_chooses_afresh_on_changed_sheets(dungeon):
    """7 and 1 only just reach Defence 8. Once the white dice hit alone, the effort die is better banked."""
    dice = {"2d6": (5,), "d6": (0,)}
    turn = Turn(
        dungeon._store,
        dungeon._shelf,
        Request("Ada", "attack", {}),
        lambda part, _: dice.get(getattr(part, "name", "")),
    )
    turn.rehearse()
    assert "Effort die -> attack" in map(str, turn.steps)
    dungeon.set("Smaug", {"defence": 7})
    assert not turn.commit() and turn.advance() is None
    assert (dungeon.sheets()["Ada"]["dodge"], dungeon.sheets()["Smaug"]["health"]) == (1, 8)


def test_typed_dice_outlast_a_refusal(dungeon, table):
    with table.start("do Smaug attack --real-dice") as process:
        table.wait_for(process, "total): ")
        dungeon.set("Ada", {"health": 0})
        told = process.communicate(b"6 5\n")[1].decode()
    assert "Ada has fallen" in told and "dice so far are saved" in told
    table("set Ada health=9")
    table("resume --real-dice")
    assert table.sheet("Ada", "health") == 3


def test_typed_dice_outlast_a_limit(dungeon, table):
    assert "dice so far are saved" in table(f"{ATTACK} --advise --max-states 2", "4 4", 6, status=3)
    table("resume", "bank")
    assert (table.sheet("Ada", "dodge"), table.sheet("Smaug", "health")) == (6, 8)


def test_undo_and_drop_forget_the_dice(dungeon, table):
    for forget in ("undo", "resume --drop"):
        table(ATTACK, "3 3", "quit")
        assert "attack against Smaug" in table(forget)
        assert table.json("show")["unfinished"] == [] and len(dungeon.sheets()) == 2
    table(ATTACK, "3 3", "quit")
    table("remove Smaug")
    assert "resume --drop Ada" in table.refuses("resume")
    table("undo")
    table("resume --real-dice", 2, "attack")
    assert table.sheet("Smaug", "health") == 8


def test_python_finishes_what_the_command_line_began(dungeon, table):
    table(ATTACK, "3 3", "quit")
    with pytest.raises(PipwiseError, match="left over"):
        dungeon.do("Ada", "attack", dice=[6, 2])
    dungeon.do("Ada", "attack", dice=[2], choices=["attack"])
    assert dungeon.sheets()["Smaug"]["health"] == 8


def test_resume_keeps_the_real_dice_the_sides_and_a_secret_pick(table):
    table("add Ada energy")
    table("add Ogre energy --foe")
    table("do Ada clash --side both --real-dice", "attack 13", "quit")
    assert "with 13" not in table("export") + table("show --secrets") + table("log")
    asked = table("resume", "quit")
    assert "(Ogre, in secret)" in asked and "13" not in asked
    table("resume", "defence", "quit")
    table("resume", 4)
    assert (table.sheet("Ada", "energy"), table.sheet("Ogre", "wounds_taken")) == (7, 1)
    assert "Ada: " in table("log --last 1") and "d6 -> 4" in table("log") and "Side" not in table("log")


def test_auto_finishes_an_action_without_asking(dungeon, table):
    table(ATTACK, "6 6", "quit")
    table("resume --auto")
    assert table.sheet("Smaug", "health") == 8


def test_a_secret_pick_that_no_longer_fits_is_asked_again(table):
    table("add Ada energy")
    table("add Ogre energy --foe")
    table("do Ada clash --side both", "attack 13", "quit")
    table("set Ada energy=2")
    told = " ".join(table("resume", "attack 2", "speed").split())
    assert "set aside: a secret pick" in told and table.sheet("Ada", "energy") == 0
