"""Dice that are replaced by position, or only counted by a loop, are sorted only where that cannot matter."""

import os
import random
import re
from fractions import Fraction

import pytest
from replay import best_score

from pipwise import choose, load, play, roll, rule, solve, strategy_card
from pipwise.explore import route

SEEDS = range(*map(int, os.environ.get("PIPWISE_SEEDS", "0:60").split(":")))

RULE = """\
from pipwise import choose, roll, rule

LOW = 2

def turn_over(dice):
    dice.reverse()
    return 0

@rule
def top():
    n, limit, i, d = 0, 2, 0, 0
    dice = [roll("d3") for _ in range(3)]
    other = <other>
    low = [i for i, d in enumerate(dice) if <listed>]
    <between>
    <replace>
    <between>
    <loop>
    return 7 * n + <end>
"""
SAFE = {
    "other": ["[]"],
    "listed": ["d < LOW", "d == 3", "d < 3", "d != 2"],
    "between": ["pass", "n += roll([0, len(low)])", "n += dice.count(1)"],
    "replace": [
        'if low and choose("Reroll", [0, 1]): dice[low[0]] = roll("d2")',
        "if len(low) > 1: dice[low[-1]], n = dice[low[-1]], 1\n    if low: dice[low[-1]] = 3",
        "for at in low: dice[at] = roll([3, 0])",
        "dice = [roll([3, 0]) if d < limit else d for d in dice]",
        "dice = [d if d != 3 else roll([n, 2]) for d in dice]",
        "for j, e in enumerate(dice):\n        if e < limit: dice[j] = roll([3, 0])",
        "for j in range(len(dice)):\n        if dice[j] in (1, 3): dice[j] = roll([2, 0])",
        "if low:\n        dice[low[0]] = roll([3, 2])\n        dice[low[-1]] = roll([0, 2])",
    ],
    "loop": [
        "pass",
        "for d in dice:\n        if d >= LOW: n = 2 * n + roll([0, 1])",
        "for d in dice:\n        if d < 3: continue\n        if roll([0, 1]): break\n        n += 1",
        "n += sum(roll([0, 1]) for d in dice if d == 2 or not d)",
    ],
    "end": ["sum(dice)", "dice.count(3)", "max(dice) + len(low)"],
}
TELLING = {
    "other": ["dice", "[dice]"],
    "listed": ["d < 3 and i", "d == dice[0]", "i == 1"],
    "between": [
        "other.sort()",
        "dice.sort()",
        "n += sum(low)",
        "n += turn_over(dice)",
        "dice = dice[::-1]",
        "low.reverse()",
    ],
    "replace": [
        "if low: dice[low[0] - 1] = roll([3, 0])",
        "if low: dice[low[0]] = low[0] * roll([1, 2])",
        "for at in low: dice[at] = roll([at, 0])",
        "for i in low: dice[i] = roll([3, 0])\n    n += i",
        "if low: dice[low[0]] += roll([0, 1])",
        "walk = iter(dice)\n    dice = [roll([3, 0]) if d < 3 else d for d in walk]",
        "dice = [roll([d, 0]) if d > 1 else d for d in dice]",
        "dice = [roll([1.0, 1e16]) if d > 2 else d for d in dice]\n    n += int(sum(dice)) % 5",
        "for j, e in enumerate(dice):\n        if e < 2: dice[j] = roll([j, 3])",
        "for j, e in enumerate(dice):\n        if e <= j: dice[j] = roll([0, 3])",
        "for j, e in enumerate(dice):\n        if e < 2: dice[j] = roll([0, 3])\n    n += e",
        "for j in range(len(dice)):\n        if dice[j] < max(dice): dice[j] = roll([0, 4])",
        "for j in range(len(dice)):\n        if dice[j] < 2: dice[j] = roll([0, 3])\n    n += str(other).count('0')",
        "for c in dice:\n        n += c\n        for j, e in enumerate(dice):\n"
        + "            if e == 1: dice[j] = roll([0, 3])",
    ],
    "loop": [
        "for d in dice:\n        if d >= LOW: n = 2 * n + roll([0, d])",
        "for d in dice:\n        if d >= LOW: n += roll([0, 1])\n        n *= 2",
        "for d in dice:\n        if d >= limit: limit += roll([0, 1])\n    n += limit",
        "for d in dice:\n        if d > 2: n += roll([0, 1])\n        else: break",
        "for d in dice:\n        if d > 2: n += roll([0, 1])\n    n += d",
        "for d in dice:\n        if d > 2: dice[-1] = roll([0, 3])",
    ],
    "end": ["dice[0]", "(low or [0])[0]"],
}


def source_for(seed):
    rng = random.Random(seed)
    return re.sub(r"<(\w+)>", lambda found: rng.choice((TELLING if rng.random() < 0.15 else SAFE)[found[1]]), RULE)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_rule_solves_as_it_plays(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(route, "LARGE", 10**9 if seed % 12 else 2)
    (file := tmp_path / "rerolls.py").write_text(source_for(seed))
    top = load(f"{file}:top")
    assert solve(top, exact=True).score == best_score(top)
    play(top, seed=seed)  # fails if the strategy loses track of the real play


@rule
def reroll_a_one(size: int = 12):
    dice = [roll("d3") for _ in range(size)]
    ones = [at for at, die in enumerate(dice) if die == 1]
    if ones and choose("Reroll", [False, True]):
        dice[ones[0]] = roll([0, 3])
    return sum(roll([0, 2]) for die in dice if die == 3) + dice.count(1)


def test_a_dozen_dice_need_few_states():
    """A 3 is worth 1 on average, as a 1 is, so a reroll that gives a 3 half the time is never taken."""
    result = solve(reroll_a_one, exact=True)
    assert result.score == 8
    assert result.states < 10_000


@rule
def ones_by_comprehension(size: int = 14):
    dice = [roll("d6") for _ in range(size)]
    dice = [roll("d6") if die == 1 else die for die in dice]
    return sum(die >= 4 for die in dice)


@rule
def ones_by_position(size: int = 14):
    dice = [roll("d6") for _ in range(size)]
    for at, die in enumerate(dice):
        if die == 1:
            dice[at] = roll("d6")
    return sum(die >= 4 for die in dice)


@rule
def ones_by_index(size: int = 14):
    dice = [roll("d6") for _ in range(size)]
    for at in range(len(dice)):
        if dice[at] == 1:
            dice[at] = roll("d6")
    return sum(die >= 4 for die in dice)


@pytest.mark.parametrize("game", [ones_by_comprehension, ones_by_position, ones_by_index])
def test_every_low_die_is_rolled_again_in_few_states(game):
    result = solve(game, exact=True)
    assert result.score == 14 * (Fraction(1, 2) + Fraction(1, 12))
    assert result.states < 25_000


def test_dice_that_come_from_an_iterator_are_gone_through_once():
    @rule
    def boosted():
        raised = (die + 1 for die in [roll("d2"), roll("d2")])
        dice = [roll("d4") if die < 3 else die for die in raised]
        return sum(dice)

    assert solve(boosted, exact=True).score == 2 * (2.5 + 3) / 2


def test_a_policy_sees_the_real_positions():
    def if_the_last(prompt, options, ones):
        return ones[-1] == 2

    assert solve(reroll_a_one, {"size": 3}, exact=True, policy=if_the_last).score == 2 - Fraction(1, 6)


def test_a_card_does_not_go_by_positions():
    @rule
    def all_or_nothing():
        dice = [roll("d2") for _ in range(3)]
        ones = [at for at, die in enumerate(dice) if die == 1]
        if ones and choose("Reroll", [False, True]):
            dice[ones[0]] = roll("d2")
        return sum(dice) % 3 == 0

    card = strategy_card(all_or_nothing, lines=3)
    assert card.score == pytest.approx(float(best_score(all_or_nothing)))
    assert not any("ones" in line.text for line in card.lines)
