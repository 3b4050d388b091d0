"""The words for a score where the rule has no measure=."""

import pytest

from pipwise import load
from pipwise.api.question import pose
from pipwise.api.reports.headings import figures_words, goal_words, measure
from pipwise.cli import main

HEAD = """
from enum import Enum
from operator import attrgetter
from pipwise import choose, roll, rule, score

def is_rich(outcome):
    if outcome > 3:
        return True
    return False

@rule
def swing():
    damage = roll("d6")
    return damage

@rule
def bonus():
    score(1)
"""
PICK = 'choose("Go", [1, 2]); '
FIGHT = "if {}: return True\n    if {}: return False"


def asked(tmp_path, options, body, name="game", goal=None):
    (tmp_path / "game.py").write_text(f"{HEAD}\n@rule({options})\ndef {name}(most=3):\n    {body}\n")
    return pose(load(f"{tmp_path / 'game.py'}:{name}"), {}, goal, None)


@pytest.mark.parametrize(
    ("options", "body", "words"),
    [
        ("", "return won", "Wins"),
        ("", PICK + "return hero_died", "Hero died"),
        ("", "return not dead", "Does not die"),
        ("", "return poisoned", "Poisoned"),
        ("", "if x: return False\n    return escaped", "Escapes"),
        ("", "if x: return True\n    return has_key", "The outcome is yes"),
        ("", 'return roll("d20") + most >= 15', "d20 + most is 15 or more"),
        ("", "return gold - (rent + tax) > most", "Gold - (rent + tax) is above most"),
        ("", "result = hero.hp > 0\n    return result", "Hero hp is above 0"),
        ("", '"""A night. True if the thief gets in, else False."""\n    return x', "The thief gets in"),
        ("", FIGHT.format("foe.hp <= 0", "hero.hp <= 0"), "Wins"),
        ("", FIGHT.format("a > 9", "b > 9"), "The outcome is yes"),
        ("", PICK + "\n    " + FIGHT.format("a > 9", "b > 9"), "Wins"),
        ("minimize=True", PICK + "\n    " + FIGHT.format("a > 9", "b > 9"), "The outcome is yes"),
        ("", PICK + "\n    " + FIGHT.format("hero.hp <= 0", "x"), "The outcome is yes"),
        ("", PICK + "\n    " + FIGHT.format("hp <= 0", "foe_hp <= 0"), "The outcome is yes"),
        ("", PICK + "\n    " + FIGHT.format("caught", "x"), "The outcome is yes"),
        ("", PICK + "return all(h.hp == 0 for h in party)", "The outcome is yes"),
        ("", PICK + "return not any(h.hp > 0 for h in party)", "The outcome is yes"),
        ("score=lambda o: o.won", "pass", "Wins"),
        ("score=attrgetter('won')", "pass", "Wins"),
        ("score=lambda o: o['lost']", "pass", "Loses"),
        ("score=lambda o: o == 'lose', title=lambda: 'win'", "pass", "Loses"),
        ("title=lambda: 'lose', score=lambda o: o.result is End.WIN", "pass", "Wins"),
        ("score=lambda o: o != 'lose'", "pass", "Does not lose"),
        ("score=lambda o: o in ('win', 'draw')", "pass", "Wins or draws"),
        ("score=lambda o: o.foe == 'dead'", "pass", 'Foe is "dead"'),
        ("score=lambda o: o == 'heads'", "pass", 'The outcome is "heads"'),
        ("score=lambda o: o.won and o.turns <= 3", "pass", "Wins and turns are 3 or less"),
        ("score=lambda o: o[1]", "return won, fled", "Flees"),
        ("score=lambda o: o[0] == 'win'", "return ('win', 1) if x else ('lose', 2)", "Wins"),
        ("score=lambda o: o % 2 == 0", "pass", '"outcome % 2 == 0" holds'),
        ("score=is_rich", "pass", '"is rich" is yes'),
        ("sides=3", "return alive", "A player survives"),
        ("sides=3", "return [seat == x for seat in range(3)]", "A player wins"),
        ("sides=3", "return is_out", 'A player ends with "is out"'),
        ("sides=3", "return [each.dead for each in crew]", 'A player ends with "yes"'),
        ("", PICK + "\n    " + FIGHT.format("hp <= 0", "x"), "The outcome is yes"),
        ("", PICK + "return won == wins", "Wins"),
        ("measure='It rains'", "return won", "It rains"),
    ],
)
def test_a_chance_says_what_happens(tmp_path, options, body, words):
    assert measure(asked(tmp_path, options, body), None, True) == words


@pytest.mark.parametrize(
    ("name", "words"),
    [("heist", "Succeeds"), ("party_wipe", "The outcome is yes"), ("dragon_wins", "The dragon wins"), ("dies", "Dies")],
)
def test_the_name_of_the_rule_counts(tmp_path, name, words):
    assert measure(asked(tmp_path, "", f"{PICK}\n    {FIGHT.format('a', 'b')}", name), None, True) == words


@pytest.mark.parametrize(
    ("options", "body", "words"),
    [
        ("", "return min(slain, most)", "Slain"),
        ("", "return min(slain, fled)", "Score"),
        ("", "if x: return 0\n    return gold_won", "Gold won"),
        ("", "if x: return -5\n    return gold", "Score"),
        ("", "return bet if x else -bet", "Score"),
        ("", "return len(kills)", "Number of kills"),
        ("", "return x", "Score"),
        ("", "return swing()", "Damage"),
        ("", "bonus(); return gold", "Score"),
        ("", "score(gold)", "Total gold"),
        ("", "bonus(); score(gold)", "Score"),
        ("score=lambda o: o.hp", "return gold", "HP"),
        ("score=lambda o: o.gold - 2 * o.wounds", "pass", "Gold - 2 * wounds"),
        ("score=lambda o: -o", "return turns", "Score"),
    ],
)
def test_a_number_says_what_is_counted(tmp_path, options, body, words):
    assert measure(asked(tmp_path, options, body), None, False) == words


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return won", "the chance that the player wins"),
        ("return poisoned", 'the chance of "poisoned"'),
        ("return hits > 2", "the chance that hits are above 2"),
    ],
)
def test_the_words_as_a_noun(tmp_path, body, words):
    assert figures_words(asked(tmp_path, "", body), True) == words


def test_a_goal_with_no_name_is_read(tmp_path):
    question = asked(tmp_path, "measure='Gold'", "return gold", goal=lambda outcome: outcome >= 3)
    assert measure(question, goal_words(question), True) == "The outcome is 3 or more"


def test_two_numbers_are_kept_apart(tmp_path, capsys):
    asked(tmp_path, "", 'return roll("2d6") == 7')
    with pytest.raises(SystemExit):
        main(["odds", f"{tmp_path / 'game.py'}:game"])
    assert "2d6 is 7 in 16.67% of plays" in capsys.readouterr().out
