"""Batches in machine code and in Python play a rule as it is written, and see the same in its states.

PIPWISE_SEEDS=0:1000 runs other seeds.
"""

import os
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from draft_generator import POLICY_PICKS, POLICY_WRITTEN_OUT, draft_source
from replay import Ending, TooManyPlaysError, answers, outcome_table, tree_of, value_of
from scipy.stats import chisquare

from pipwise import choose, draw, load, pool, reveal, roll, rule, score
from pipwise.api.question import pose
from pipwise.language.pauses import Reveal
from pipwise.learn.native.batch import NativeBatch
from pipwise.learn.supplies import SETBACKS, Supply
from pipwise.limits import Watch
from pipwise.machine.answers import choices_in
from pipwise.plays.chance import sample_dice

SEEDS = range(*map(int, os.environ.get("PIPWISE_SEEDS", "0:8").split(":")))
EXAMPLES = Path(__file__).parents[2] / "examples"


def supply_for(target, params=None, in_python=False):
    question = pose(target, params, None, None)
    supply = Supply(question.rule, question.values, question.aim, Watch())
    supply.why_slow = "it is asked for" * in_python
    return supply


def plays_by_lot(batch, seed):
    """The scores of plays in which every leaf is as likely as any other."""
    lot = np.random.default_rng(seed)
    batch.begin(np.arange(batch.size), seed, once=True)
    while len((look := batch.look()).plays):
        batch.take(look, lot.integers(look.starts, np.append(look.starts[1:], len(look.gains))))
    return look.totals.squeeze()


@rule
def every_kind_of_chance():
    hand = draw(2, {1: 3, 2: 1, 5: 2})
    deck = [1, 1, 2, 7]
    (card,) = draw(1, deck)
    score(roll({0: 1, 0.5: 3}))
    return 1000 * sum(hand) + 100 * card + 10 * max(pool(3, {1: 1, 2: 2, 3: 1}))


@pytest.mark.parametrize("in_python", [False, True])
def test_dice_and_cards_fall_by_their_chances(in_python):
    batch = supply_for(every_kind_of_chance, in_python=in_python).batch(3000, 300)
    found, size = Counter(each for seed in range(20) for each in plays_by_lot(batch, seed).tolist()), 20 * batch.size
    expected = {
        outcome + extra: float(chance) * share
        for outcome, chance in outcome_table(every_kind_of_chance).items()
        for extra, share in ((0, 0.25), (0.5, 0.75))
    }
    assert isinstance(batch, NativeBatch) != in_python
    assert found.keys() <= expected.keys()
    assert chisquare([found[each] for each in expected], [size * each for each in expected.values()]).pvalue > 0.001


def test_a_pool_too_large_to_list_is_rolled_die_by_die():
    @rule
    def horde():
        dice = pool(60, "d20")
        return dice[0] + dice[-1] + sum(dice[1:-1]) + choose("Add", [0, 0.0])

    scores = plays_by_lot(supply_for(horde).batch(2000, 0), 2)
    assert scores.mean() == pytest.approx(60 * 10.5, abs=4)
    assert scores.var() == pytest.approx(60 * (20**2 - 1) / 12, rel=0.12)


def seen(supply, picks, keys):
    """The leaves of the decision after these answers: how each begins, its gain, whether it ends, and its features."""
    while True:
        batch = supply.kept = getattr(supply, "kept", None) or supply.batch(1, 1)
        batch.use(keys)
        try:
            _, look, firsts = batch.follow(picks, True)
            return firsts, look.gains.tolist(), look.finals.tolist(), look.amounts.tolist()
        except SETBACKS as setback:
            supply.kept = None
            supply.recover(setback, picks)


def keys_of(target, params):
    batch, surveys = supply_for(target, params, True).batch(20, 20), []
    batch.begin(np.arange(20), 0)
    for _ in range(12):
        look = batch.look(surveys)
        batch.take(look, look.starts)
    return np.unique(np.concatenate(surveys)[:, 1]).tolist()


@rule
def bids(stakes: list[int]) -> tuple[int, ...]:
    made = reveal("Bid", [1, 2], range(1, 4), [5] if stakes[0] > 2 else [1, 2, 3, 4])
    score(made[0] / 2, to=1)
    return made


@rule(sides=3)
def auction():
    stakes = [0, 0, 0]
    for side in (1, 2, 0):
        stakes[side] += choose("Stake", [1, 2], by=side) * roll("d2")
        for seat, bid in enumerate(bids.by(side)(stakes)):
            stakes[seat] += bid * seat
    return stakes


@pytest.mark.parametrize(
    "target",
    [
        auction,
        "slay.fight",
        "dune.battle",
        "energy.day",
        "mythos.scene",
        f"{EXAMPLES}/party.py",
        f"{EXAMPLES}/blackjack.py:blackjack",
    ],
)
def test_both_paths_see_the_same(target):
    native, python, keys = supply_for(target), supply_for(target, in_python=True), keys_of(target, None)
    machine, lot, compared = python._machine(), random.Random(0), 0
    while compared < 8:
        with machine.running():
            position, picks = machine.first(), []
        while not position.is_over:
            choices = choices_in(pause := machine.pause(position))
            if choices:
                assert seen(native, picks, keys) == seen(python, picks, keys)
                compared += 1
            parts = pause if isinstance(pause, Reveal) else choices
            picks.append(tuple(lot.randrange(len(each.options)) for each in parts) or sample_dice(pause, lot))
            with machine.running():
                position = machine.after(position, picks[-1])
    assert not native.why_slow


@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_draft_scores_as_it_plays(seed, tmp_path):
    for attempt in range(100):
        (file := tmp_path / f"draft_{seed}_{attempt}.py").write_text(
            draft_source(f"{seed}/{attempt}").replace(POLICY_PICKS, POLICY_WRITTEN_OUT)
        )
        top = load(f"{file}:top")
        try:
            tree = tree_of(top, {}, 120)
            break
        except TooManyPlaysError:
            continue

    def scores(node):
        if isinstance(node, Ending):
            return {round(float(value_of(node, top, {})), 6)}
        return set().union(*(scores(node.branches[picks]) for picks in answers(node.pause)))

    supply, sign = supply_for(top), -1 if top.options.get("minimize") else 1
    while True:
        try:
            found = plays_by_lot(supply.batch(400, 100), seed)
            break
        except SETBACKS as setback:
            supply.recover(setback)
    assert {round(sign * each, 6) for each in found.tolist()} <= scores(tree)
