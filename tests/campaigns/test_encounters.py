"""A party's odds at the table, against the games' brute-force twins."""

import pytest
from games.test_parties import twin_melee, twin_party

from pipwise import Campaign, LimitError, Limits

OWN_GAME = """
from pipwise import Sheet, roll, rule

class Pirate(Sheet):
    nerve: int = 3

@rule
def boarding(nerve: int, against: int):
    return roll("d10") <= nerve - against

def encounter(party, foes, wind: int = 0):
    return boarding, {"nerve": sum(each.nerve for each in party) + wind, "against": len(foes)}
"""


@pytest.fixture
def den(camp):
    camp.add("Ada", "slay", {"health": 3})
    camp.add("Bo", "slay", {"health": 2, "weapon": "light", "armour": 1})
    camp.add("Troll", "slay", {"health": 4, "defence": 10, "damage": 3}, foe=True)
    return camp


@pytest.fixture
def duel(camp):
    camp.add("Eve", "energy", {"energy": 3, "wounds": 2})
    camp.add("Imp", "energy", {"stats": [2, 2, 2, 2], "wounds": 1}, foe=True)
    return camp


def test_slay_goes_on_from_the_turn_that_was_reached_and_changes_nothing(den, table):
    den.set_rulings({"foe_targets": "random"})
    den.do("slay", "initiative")
    den.do("Ada", "attack", dice=[4, 5], choices=["bank"])
    before = table.file.read_bytes()
    expected = twin_melee([(3, 5, 4, False), (2, 6, 2, False)], [(4, 10, 3)], "random", turn=1, dodges=(5, 0))
    found = table.json("odds")
    assert (found["chance"], found["solved"]) == (pytest.approx(expected, abs=1e-9), True)
    assert "Ada and Bo against Troll, as they stand\nWith foe_targets=random" in table("odds")
    assert table.file.read_bytes() == before


@pytest.mark.parametrize("foe_targets", ["best", "random"])
def test_twins_are_apart_in_the_order_of_play(den, foe_targets):
    den.set("Troll", {"health": 2})
    expected = twin_melee([(2, 6, 2, False)] * 2, [(2, 10, 3)] * 2, foe_targets)
    assert den.odds("Bo,Bo", "Troll,Troll", {"foe_targets": foe_targets}).chance == pytest.approx(expected, abs=1e-9)


def test_the_energy_duel_counts_wounds_and_leaves_out_the_fallen(duel):
    duel.add("Kit", "energy", {"stats": [2, 6, 4, 1], "energy": 1, "wounds_taken": 2})
    duel.add("Lee", "energy", {"wounds_taken": 3})
    duel.set("Imp", {"wounds": 3, "wounds_taken": 1})
    heroes, foes = [((5, 2, 3, 6), 3, 2), ((2, 6, 4, 1), 1, 3)], [((2, 2, 2, 2), 6, 3)]
    found = duel.odds(params={"share_energy": True})
    assert found.party == ("Eve", "Kit")
    assert found.chance == pytest.approx(twin_party(heroes, foes, True, hurt=(0, 2), foe_hurt=1), abs=1e-7)


def test_an_even_fight_is_the_number_nearest_to_a_half(duel, table):
    chances = {n: twin_party([((5, 2, 3, 6), 3, 2)], [((2, 2, 2, 2), 6, 1)] * n, False) for n in range(1, 7)}
    found = table.json("even Eve --against Imp")
    assert len(found["nearest"]["foes"]) == min(chances, key=lambda n: abs(chances[n] - 0.5))
    assert all(each["chance"] == pytest.approx(chances[len(each["foes"])], abs=1e-7) for each in found["tried"])


def test_a_large_fight_is_labelled_as_an_estimate(den):
    from pipwise.campaigns.encounter_words import odds_verdict

    found = den.odds("Bo", seconds=0.3, limits=Limits(states=5))
    assert found.interval[0] <= found.chance <= found.interval[1]
    assert "good play (estimate, " in odds_verdict(found).answer


def test_a_large_fight_with_secret_picks_gets_no_figure(duel):
    with pytest.raises(LimitError, match="too large to solve"):
        duel.odds(limits=Limits(states=5))
    found = duel.even_fight(limits=Limits(states=400))
    assert (len(found.tried), found.too_many) == (1, 2)


def test_refusals(den, duel, table):
    den.set("Bo", {"health": 0})
    den.add("Rex", "iron")
    for line, told in {
        "odds": "has slay and energy",
        "odds Bo": "Bo is out of the fight",
        "odds Troll": "Troll is a foe",
        "odds Ada --against Imp": "are of slay and energy",
        "even --against Trol": "Did you mean Troll",
        "odds Ada share_energy=yes": "take no share_energy",
        "odds Rex": "no odds of a party for iron",
    }.items():
        assert told in table.refuses(line)


def test_a_game_of_ones_own(tmp_path, table):
    (tmp_path / "sea.py").write_text(OWN_GAME)
    camp = Campaign("camp.pip", games=["sea.py"])
    camp.add("Anne", "sea", {"nerve": 8})
    camp.add("Mate", "sea", foe=True)
    assert camp.odds(against="Mate,Mate").chance == pytest.approx(0.6)
    assert "3 make it an even fight" in table("even --game sea.py")
    assert "Even one is too many" in table("even wind=-6 --game sea.py")
    assert "Even 20 are too few" in table("even wind=30 --game sea.py")
