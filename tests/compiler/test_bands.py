"""Faces that a rule never tells apart are kept as bands, and no others."""

import os
import random
from fractions import Fraction
from math import comb

import pytest
from replay import best_score

from pipwise import choose, grade_policy, load, play, pool, review, roll, rule, solve, strategy_card, strategy_tables
from pipwise.explore import route

SEEDS = range(*map(int, os.environ.get("PIPWISE_SEEDS", "0:100").split(":")))

HEAD = """\
from collections import Counter

from pipwise import choose, pool, roll, rule, say

TOP, ENDS, TABLE = 4, (1, 4), {1: 0, 2: 5, 3: 1, 4: 2}

def hits(dice, least):
    return sum(die >= least for die in dice)

def total(dice):
    return sum(dice)

def same(dice):
    return dice

def put(box, dice):
    box.extend(dice)

def widened(dice, faces):
    faces.append(2)
    return sum(die in faces for die in dice)

@rule
def again(dice, stay):
    kept = tuple(die for die in dice if die in stay)
    return kept + pool(len(dice[:1]), "d4")

@rule(score=lambda n: n)
def made(goal=4, high=(4,)):
    n, spare, bar = 0, [], 4
    alias = spare
"""
STARTS = ['list(pool(2, "d4"))', '[roll("d4") for _ in range(2)]', '[roll("d4"), roll("d4"), 4]']
BLIND = """\
n += dice.count(4)
n += 2 * (1 in dice)
n += sum(die >= goal for die in dice)
n += sum(1 for die in dice if 3 < die)
n -= any(die <= 1 for die in dice)
n += sum(die in ENDS for die in dice) * sum(die not in high for die in dice)
n += hits(dice, TOP) - hits(dice, least=2)
n += Counter(dice)[1]
n += max(dice, default=0) == 4
n += 3 * any(die > 1 for die in sorted(dice + [2, 3])[1:2])
n += 5 * sum(at for at, die in enumerate(dice) if die != 4)
dice = [die for die in dice if 1 < die <= 4]
dice = list(again(tuple(dice), (1, 4)))
dice = [die if die == 4 else 1 for die in dice]
dice.append(roll("d4"))
dice += [1]
dice.sort(reverse=True)
dice = same(dice)[::-1]
n += bool(len(dice)) and dice[0] == 4
n += 4 in dice and dice.index(4)
spare = [*dice, 1]; n += spare.count(1)
first, *rest = dice + [1]; n += first == 4
say(f"{dice}")""".splitlines()
SEEING = """\
n += sum(dice)
n += total(dice)
n += len(set(dice))
n += max(Counter(dice).values(), default=0)
n += sum(TABLE[die] for die in dice)
n += dice[:1] == dice[1:2]
n += dice == [2, 3]
n += any(dice.count(die) > 1 for die in dice)
bar -= 1; n += hits(dice, bar)
bar = 3; n += dice.count(bar)
n += sum(die >= 2.5 for die in dice)
n += "3" in str(dice)
n += "2" in f"{dice}"
spare.extend(dice); n += str(alias).count("3")
put(spare, dice); n += str(spare).count("3")
n += widened(dice, [4])
n += sum(type(die) is int for die in dice)
n += any(a < b for a in dice for b in dice)
n += (lambda: dice.count(len(dice)))()
n += str(same(dice)).count("2")
n += sum(die == goal - 1 for die in dice)
n += len(choose("Die", [str(die) * dice.count(die) for die in dice] or ["x"]))""".splitlines()


@pytest.fixture
def soon(monkeypatch):
    """Faces are banded as soon as a rule has a few states, and it then stays in Python."""
    monkeypatch.setattr(route, "LARGE", 3)
    monkeypatch.setattr(route.Route, "_go_native", lambda self: None)


def rule_of(folder, start, before, after):
    pause = ['n += choose("Bet", [-1, 1]) * (1 if roll("d2") == 1 else n % 3 - 1)']
    lines = [f"dice = {start}", *before, *pause, *after, "return n * n % 7"]
    (folder / "made.py").write_text(HEAD + "".join(f"    {line}\n" for line in lines))
    return load(f"{folder / 'made.py'}:made")


def is_banded(result):
    return any(result._solver._lessons.calls.values())


@pytest.mark.parametrize("line", BLIND + SEEING)
def test_each_use_of_the_faces(soon, tmp_path, line):
    made = rule_of(tmp_path, STARTS[0], [], [line, "n += dice.count(4)"])
    result = solve(made, exact=True)
    assert result.score == best_score(made)
    assert is_banded(result) or line in SEEING


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_rules(soon, tmp_path, seed):
    dice = random.Random(seed)
    before, after = (dice.choices(BLIND * 5 + SEEING, k=dice.randint(least, 2)) for least in (0, 1))
    made, params = rule_of(tmp_path, dice.choice(STARTS), before, after), {"goal": dice.randint(2, 4)}
    assert solve(made, params, exact=True).score == best_score(made, **params)


@rule
def again(dice, stay):
    kept = tuple(die for die in dice if die in stay)
    return kept + pool(len(dice) - len(kept))


@rule(score=lambda result: (result[0] > 0) - result[1] / 4)
def push(base=5, skill=3, gear=2):
    """Year Zero, with plain dice."""
    body, craft, kit = pool(base), pool(skill), pool(gear)
    if choose("Push", ["stand", "push"]) == "stand":
        return (body + craft + kit).count(6), 0
    body, craft, kit = again(body, (1, 6)), again(craft, (6,)), again(kit, (1, 6))
    return (body + craft + kit).count(6), body.count(1) + kit.count(1)


def pushed_by_hand(harmful, others):
    """With no six, it is worth pushing if the chance of one outweighs the harm."""
    none = Fraction(5, 6) ** (harmful + others)
    worth = 1 - none
    for ones in range(harmful + 1):
        chance = comb(harmful, ones) * Fraction(1, 5) ** ones * Fraction(4, 5) ** (harmful - ones)
        gain = 1 - Fraction(5, 6) ** (harmful - ones + others) - (ones + Fraction(harmful - ones, 6)) / 4
        worth += none * chance * max(gain, 0)
    return float(worth)


def test_ten_plain_dice_need_few_states():
    result = solve(push)
    assert result.score == pytest.approx(pushed_by_hand(7, 3))
    assert result.states < 50_000


def test_play_cards_and_reviews_follow_bands(soon):
    small, best = {"base": 2, "skill": 1, "gear": 1}, pushed_by_hand(3, 1)
    for dice, gain in (
        ([(2, 5), 3, 4], 1 - (5 / 6) ** 4 - 3 / 24),
        ([(1, 4), 5, 1], 1 - (5 / 6) ** 2 - (2 + 1 / 6) / 4),
    ):
        steps = play(push, small, dice=dice, seed=1, advise=True).steps
        assert [each.worth for each in steps[3].advice] == pytest.approx([0, gain])
    assert "2..5" in {str(each.variables["kit"][0]) for each in strategy_tables(push, small).choices[0].situations}
    card = strategy_card(push, small, lines=4)
    assert (card.best, review(push, small, only=["choice-value"]).score) == pytest.approx((best, best))
    assert card.score <= best + 1e-9


def test_a_policy_sees_the_real_faces(soon):
    def on_a_three(prompt, options, dice):
        return "win" if 3 in dice else "count"

    @rule
    def sixes():
        dice = [roll("d6") for _ in range(2)]
        return choose("Take", ["count", "win"]) == "win" or 6 in dice

    assert solve(sixes, policy=on_a_three, exact=True).score == Fraction(20, 36)
    assert grade_policy(sixes, policy=on_a_three).score == pytest.approx(20 / 36)
