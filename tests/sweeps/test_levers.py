"""What `tune` says when no setting comes near its target."""

from pathlib import Path

import pytest

GAME = """
from typing import Annotated, NamedTuple
from pipwise import Param, roll, rule

class Kit(NamedTuple):
    edge: int = 0

@rule
def hit(level=1, luck=0, hat=3, kit: Kit = Kit(), kind: Annotated[bool, Param(ruling=True)] = False):
    return roll("d100") <= 30 * level + luck + 4 * kit.edge + 15 * kind

@rule
def stuck(level: int = 1, hat: int = 3):
    return roll("d100") <= 30 * level

@rule(sides="players")
def share(players: int = 3, bonus: int = 0, tip: int = 0):
    return [roll("d3") + (10 * bonus + tip) * side for side in range(players)]
"""


@pytest.fixture
def tune(run):
    Path("game.py").write_text(GAME)
    return lambda words: " ".join(run(f"tune {words}").out.split())


def test_a_jump_past_the_target_is_named_with_what_gets_nearer(tune):
    told = tune("game.py:hit level=1..3 --target 73%")
    assert "out of reach: these settings jump from 60.00% to 90.00%" in told
    assert told.endswith(
        "From level=2, changing one setting gets nearer: luck=13 in place of 0 gives 73.00% (within 1e-9)."
        " kit.edge=3 in place of 0 gives 72.00% (within 1e-9)."
    )


def test_nothing_is_said_of_a_near_miss_and_nothing_is_made_up(tune):
    assert "reach" not in (told := tune("game.py:hit level=1..3 --target 62%")) and "From" not in told
    assert tune("game.py:stuck level=1..3 --target 73%").endswith(
        "no change to one setting was found that gets nearer."
    )


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("d20+b>=dc b=0..2 dc=18 --target 65%", "dc=10 in place of 18 gives 65.00%"),
        ("{n}d6 n=1..2 --at-least 3 --target 99.9%", "n=3 in place of 2 gives 100%"),
        ("game.py:share bonus=0..1 --side 2 --target 8", "tip=3 in place of 0 gives 8 "),
        ("game.py:stuck level=1,2 -n 200 --seed 1 --target 90%", "level=3 in place of 2 gives"),
    ],
)
def test_changes_are_tried_for_the_figure_that_was_tuned(tune, words, told):
    assert told in tune(words)
