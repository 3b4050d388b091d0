"""Steps inside records and lists, as a first draft writes them. Each change follows from the sum returned."""

from dataclasses import dataclass

import pytest

from pipwise import compare, roll, rule, score, simulate, solve, worth
from pipwise.api.question import pose
from pipwise.api.reports.headings import measure
from pipwise.render.display import opening_of, table_of
from pipwise.render.table import View

ARMOUR = 2


class Hero:
    def __init__(self, level):
        self.level, self.hp = level, 3 * level


@dataclass
class Overwritten:
    level: int
    hp: int = 0

    def __post_init__(self):
        self.hp = 2 * self.level


@dataclass
class Doubled:
    level: int
    hp: int

    def __post_init__(self):
        self.hp *= 2


@dataclass
class Ally:
    name: str
    level: int = 4


def gains(found):
    return {step.parameter: (step.present, round(step.change, 9)) for step in found.steps if step.step > 0}


@pytest.mark.parametrize(("made", "by_level"), [(Hero(2), 13), (Overwritten(2), 12), (Doubled(2, 3), 10)])
def test_what_a_class_works_out_from_a_field_follows_it_once(made, by_level):
    @rule
    def game(hero=made):
        return 10 * hero.level + hero.hp + roll("d4")

    assert gains(worth(game)) == {"hero.level": (2, by_level), "hero.hp": (made.hp, 1)}


def test_a_field_that_is_left_out_steps_from_what_the_rule_takes_for_it():
    @rule
    def game(heroes=({"name": "Ann", "luck": 1, "ac": 1, "aim": 1, "odd": 1}, {"name": "Bob"}), aim=7):
        each = [2 * one.get("luck", 0) + 3 * one.get("ac", ARMOUR) + 4 * one.get("aim", aim) for one in heroes]
        return sum(each) + sum(one.get("odd", 0) + one.get("odd", 1) for one in heroes)

    @rule
    def allies(party=({"name": "Ann", "level": 1}, {"name": "Bob"})):
        return sum(Ally(**each).level ** 2 for each in party)

    expected = {"heroes[1].luck": (0, 2), "heroes[1].ac": (2, 3), "heroes[1].aim": (7, 4)}
    assert gains(worth(game, vary="heroes[1]")) == expected
    assert gains(worth(allies))["party[1].level"] == (4, 9)


def test_items_and_plurals_are_named_plainly():
    @rule
    def game(leaders=(3,), faces=(1, 2), rooms=2):
        return 4 * leaders[0] + roll(list(faces)) + 2 * rooms

    found = worth(game)
    assert {step.label for step in found.steps} == {"the leader", "the first face", "the second face", "rooms"}
    assert "+1 to the leader (+4.00) is worth the same as +2 to rooms." in " ".join(str(found).split())


def test_a_score_that_comes_to_nothing_is_still_a_score():
    @rule
    def game(gain=1, stakes=1):
        for _ in range(stakes):
            score(roll([-1, gain]))

    assert "Score: 0 on average in A and 1 in B" in str(compare(game, {"gain": 3}))
    assert "no score" not in str(compare(game, {"stakes": 0}, n=20, seed=1))
    for found in (solve(game), simulate(game, {"stakes": 0}, n=5)):
        assert opening_of(found, table_of(found), View())[1].startswith("Score: 0 on average")


def test_a_headline_has_no_names_that_say_nothing():
    @rule
    def game(bonus=1):
        t, r = roll("d6"), roll("d4")
        return t + r + bonus

    @rule
    def lasts(lives=2):
        return lives - roll("d4") > 0

    @rule
    def beats():
        a, b = roll("d6"), roll("d4")
        return a + b >= 7

    assert measure(pose(beats, None, None, None), None, True) == "The outcome is yes"
    assert measure(pose(game, None, None, None), None, False) == "Score"
    assert "is above 0 in 25.00% of plays in A and 50.00% in B" in str(compare(lasts, {"lives": 3}))
