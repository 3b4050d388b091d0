"""Actions with secrets. The log is for everyone, and so holds none."""

import re
from pathlib import Path

import leaky
import pytest

from pipwise import Campaign, play, solve

GAME = f"--game={leaky.__file__}"


def test_actions_that_differ_in_a_secret_look_the_same(table):
    seen = set()
    for seed in leaky.seeds(lambda seed: play(leaky.hands, seed=seed, policy=["first"] * 2).steps[2].text, 4):
        Path("camp.pip").unlink(missing_ok=True)
        table(["add", "Ada", leaky.__file__])
        Campaign("camp.pip", games=[leaky.__file__]).do("Ada", "chat", seed=seed, choices=["bet", "call", "no"])
        table(["do", "Ada", "deal", "--side=both", f"--seed={seed}", GAME], "bet", "call")
        told = [table(line) for line in ("log", "log --json", "log --markdown", "export", "show --secrets")]
        seen.add(re.sub(r"\d{4}-\d\d-\d\d[ T]?[\d:]*", "", "".join(told)))
    (text,) = seen
    assert "They frown." in text and "That is all." in text and "Side 1: Answer -> call" in text


def test_a_resumed_action_keeps_its_secrets(table):
    table(["add", "Ada", leaky.__file__])
    first = table(["do", "Ada", "deal", "--side=both", "--real-dice", GAME], "otter", "jade", "bet", "quit")
    again = table(["resume", "--side=1", GAME], "call")
    assert "otter" in first and "jade" in again and "otter" not in again and "seed" not in again


def test_a_rule_that_is_handed_a_secret_gives_no_advice(table):
    table(["add", "Ada", leaky.__file__])
    assert "No rule advises" in table(["do", "Ada", "guess", GAME], "advise", "0")


def test_a_bluff_is_advised_as_the_rule_is_and_applies_its_losses(table, camp):
    camp.add("Atreides", "dune", {"troops": 2, "leaders": {"Gurney": 2}})
    camp.add("Harkonnen", "dune", {"troops": 1, "leaders": {"Piter": 4}})
    deal = {"cards": 1, "foe_cards": 1, "deck": {"poison": 1, "snooper": 1, "other": 1}}
    value = 0
    for card in deal["deck"]:
        foes = "other" if card != "other" else "poison"
        advice = camp.advice("Atreides", "bluff", deal, dice=[[card], [foes]])
        value += sum(each.chance * each.worth for each in advice if each.chance) / 3
    assert value == pytest.approx(solve("dune.bluff", deal | {"troops": 2, "foe_troops": 1}).score, abs=1e-6)

    plans = ["dial 1, leader Gurney, poison weapon", "dial 1, leader Piter"]
    entry = camp.do("Atreides", "bluff", deal, dice=[["poison"], ["other"]], choices=plans)
    assert "3 against 1: Atreides wins." in str(entry) and "draw" not in str(entry) and entry.seed is None
    assert (table.sheet("Atreides", "troops"), table.sheet("Harkonnen", "dead")) == (1, {"Piter": 4})
    assert "seed 5" in table("set Harkonnen troops=1") + table("do Atreides battle --auto --seed 5")


def test_a_blind_mission_shows_only_the_medals_that_are_found(table, camp):
    camp.add("Bo", "iron")
    told = table("do Bo blind-mission attempts=1 --real-dice --advise --seed 1", 2, 3, "keep")
    assert told.count("The objective hid") == 1 and "draw" not in told + table("log") and "best" in told
    assert table.shared("iron", "state", "done") == ("lost", 1)
