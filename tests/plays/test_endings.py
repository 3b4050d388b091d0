"""A play ends in the game's words, and calls its sides by name."""

from typing import NamedTuple

import pytest

from pipwise import PipwiseError, choose, roll, rule, score
from pipwise.api.plays import terms_of
from pipwise.api.question import pose
from pipwise.plays.match import Match
from pipwise.plays.script import Script
from pipwise.strategy.wording.endings import ending_lines


class Raid(NamedTuple):
    won: bool
    goldTaken: int
    alarm: bool  # "the alarm rings" or "all is quiet"
    hp: int  # "Health left"


@rule(score=lambda outcome: outcome.won, measure="The thief escapes")
def raid():
    die = roll("d6")
    return Raid(die > 3, 10 * die, die < 3, 2)


@rule(measure="No hero dies")
def safe():
    return roll("d6") > 3


@rule(measure="The hero wins a prize and a title")
def twofold():
    return roll("d6") > 3


@rule(measure="Average damage")
def blow():
    return roll("d6") + 1


@rule
def pair():
    wounds, torches_left = roll("d6"), 2
    return wounds, torches_left


@rule
def tallied():
    score(roll("d6"))
    return "fled"


@rule(sides="players")
def race(players=("Ann", "Bo", "Cy")):
    die = roll("d6")
    return [die == 1, die in (2, 4), die in (3, 4)]


@rule(side_names=["the thief", "the guard"])
def chase():
    won = roll("d6") > choose("Watch", [3], by=1)
    return won


def ending(target, die, goal=None):
    match = Match(terms_of(pose(target, None, goal, None), None, None), 1, Script([die], None, True, 0))
    match.advance()
    return ending_lines(match)


@pytest.mark.parametrize(
    ("target", "die", "lines"),
    [
        (raid, 4, ["The thief escapes", "Won: yes", "Gold taken: 40", "All is quiet", "Health left: 2"]),
        (raid, 1, ["The thief does not escape", "Won: no", "Gold taken: 10", "The alarm rings", "Health left: 2"]),
        (safe, 1, ["No hero dies: no"]),
        (twofold, 1, ["The hero wins a prize and a title: no"]),
        (blow, 3, ["Damage: 4"]),
        (pair, 5, ["Wounds: 5", "Torches left: 2"]),
        (tallied, 5, ["Score: 5", "Outcome: fled"]),
        (race, 2, ["Bo wins"]),
        (race, 4, ["Bo and Cy each win"]),
        (race, 6, ["Nobody wins"]),
        (chase, 2, ["The thief does not win"]),
    ],
)
def test_an_ending_is_in_the_rules_own_words(target, die, lines):
    assert ending(target, die) == lines


def test_a_goal_is_said_to_be_met_or_not():
    assert ending(pair, 2, "outcome[0] > 3") == ['The goal "outcome[0] > 3" is not met', "Wounds: 2", "Torches left: 2"]


def test_the_names_of_sides_are_a_list():
    with pytest.raises(PipwiseError, match="a list of names"):
        rule(side_names="thief")(blow.function)
