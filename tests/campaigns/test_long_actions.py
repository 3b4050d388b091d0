"""A round of Slay, with other things done in the middle of it. Every figure is worked out from the typed dice."""

import pytest

from pipwise import Campaign, PipwiseError

ROUND = "do slay round --real-dice --side both"
ADA_HITS = ("attack Smaug", "5 5", 6, "bank")
MAGE = """
from pipwise import Sheet, action, roll

class Mage(Sheet):
    mana: int = 9
    gold: int = 0

    @action
    def ritual(self):
        for _ in range(3):
            self.mana -= roll("d4")
"""


@pytest.fixture
def party(dungeon):
    dungeon.add("Bo", "slay", {"spheres": ["fire"], "skills": ["Lore"]})
    return dungeon


def titles(camp):
    return [entry.title for entry in camp.log()[3:]]


def test_a_hero_casts_within_the_round_which_is_one_entry(party, table):
    table.play("slay round", *ADA_HITS, "cast a spell", "Smaug", "scared", "with Lore", "1 4 4", "Bo", "2 3")
    assert (table.sheet("Smaug", "health", "conditions"), table.sheet("Bo", "health")) == ((8, ["scared"]), 3)
    assert titles(party) == ["Skirmish: round"]
    assert "The game master: Smaug attacks -> Bo" in table("log")


def test_played_turns_stand_while_another_action_comes_between(party, table):
    table(ROUND, *ADA_HITS, "quit")
    before = table.file.read_bytes()
    assert (table.sheet("Smaug", "health"), party.shared()["slay"]["turn"]) == (8, "Bo")
    assert "the turn of Bo" in table.refuses("do Ada pass") and table.file.read_bytes() == before
    table.play("Bo cast asleep Smaug", "4 4")
    table("resume", "Ada", "5 5")  # 10 misses Defence 5 and the dodge of 6.
    assert table.sheet("Smaug", "health", "conditions") == (8, ["asleep"])
    assert (table.sheet("Ada", "health"), table.shared("slay", "round", "turn")) == (10, (2, "Ada"))
    played, _, _ = party.log()[3:]
    assert "2d6 -> 10" in str(played) and played.title == "Skirmish: round, as far as it was played"
    for _ in range(3):
        party.undo()
    assert (table.sheet("Smaug", "health"), party.shared(), party.export()["unfinished"]) == (12, {}, [])


def test_a_turn_that_has_dice_lets_no_action_come_between(party, table):
    table(ROUND, *ADA_HITS, "attack Smaug", "4 4", "quit")
    assert "must be settled first" in table.refuses("do Bo pass")
    table("set Smaug health=5")
    table("add Goblin slay --foe")
    table("resume", 1, "bank", "Bo", "1 1", "Bo", "3 3")
    assert (table.sheet("Smaug", "health"), table.sheet("Bo", "health")) == (1, 7)


def test_dropping_a_round_keeps_its_finished_turns(party, table):
    table(ROUND, *ADA_HITS, "attack Smaug", "4 4", "quit")
    table("resume --drop")
    assert (table.sheet("Smaug", "health"), table.shared("slay", "turn"), party.export()["unfinished"]) == (
        8,
        ("Bo",),
        [],
    )
    party.undo()
    assert table.sheet("Smaug", "health") == 12


def test_a_round_waits_for_a_turn_that_was_begun_outside_it(party, table):
    table("do Ada attack --real-dice", "5 5", "quit")
    assert "Ada: attack against Smaug" in table.refuses("do slay round --auto")


def test_a_round_that_is_ended_in_another_way_is_not_left_unfinished(party, table):
    for last in ("do Smaug pass", "do slay end-fight"):
        table(ROUND, "pass", "pass", "quit")
        table(last)
        assert party.export()["unfinished"] == []


def test_the_rest_of_a_round_does_not_repeat_its_dice(party, table):
    repeats = 0
    for seed in range(6):
        table(f"do slay round --seed {seed}", "attack Smaug", "bank", "quit")
        party.set("Bo", {"wealth": 2})
        table("resume", "attack Smaug", "bank")
        first, _, second = party.log(3)
        dice = [[step.text for step in entry.steps if step.kind == "roll"][:2] for entry in (first, second)]
        repeats += dice[0] == dice[1]
        for _ in range(3):
            party.undo()
    assert repeats < 2


def test_a_round_at_a_prompt_goes_on_after_a_change_elsewhere(party, table):
    with table.start(ROUND) as process:
        process.stdin.write(b"attack Smaug\n5 5\n6\nbank\n")
        process.stdin.flush()
        table.wait_for(process, "stop here\n> ")
        table.wait_for(process, "stop here\n> ")
        party.set("Smaug", {"health-": 1})
        process.communicate(b"attack Smaug\n4 4\n1\nbank\nBo\n1 1\n")
    assert table.sheet("Smaug", "health") == 12 - 4 - 1 - 4
    assert (table.shared("slay", "round", "turn"), len(titles(party))) == ((2, "Ada"), 3)


def test_dice_that_no_longer_fit_are_told(party, table):
    table(ROUND, *ADA_HITS, "attack Smaug", "4 5", "quit")
    table("set Bo health=0")
    told = " ".join(table("resume", "Ada", "1 1").split())
    assert "set aside: Bo -> attack Smaug; 2d6 -> 9." in told
    assert table.sheet("Smaug", "health") == 8


def test_any_long_action_shows_how_far_it_has_come(table, tmp_path):
    (game := tmp_path / "magic.py").write_text(MAGE)
    camp = Campaign("camp.pip", games=[game])
    camp.add("Mo", "magic")
    table(["do", "Mo", "ritual", "--real-dice", f"--game={game}"], 4, 1, "quit")
    assert table.json(f"show Mo --game={game.name}")["mana"] == 4
    with pytest.raises(PipwiseError, match="must be settled first"):
        camp.set("Mo", {"mana": 5})
    camp.set("Mo", {"gold": 5})
    table(["resume", f"--game={game}"], 2)
    assert table.sheet("Mo", "mana", "gold") == (2, 5)
