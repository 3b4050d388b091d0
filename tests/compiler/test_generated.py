"""Random rules solve to the same fractions as replaying them down every path.

PIPWISE_SEEDS=1000:6000 runs other seeds.
"""

import os
import random
from collections import Counter

import pytest
from replay import Fork, endings, value_of
from rule_generator import small_rule

from pipwise import solve
from pipwise.language.pauses import Choice, Reveal

SEEDS = range(*map(int, os.environ.get("PIPWISE_SEEDS", "0:160").split(":")))


def follow(cursor, tree, rule, rng):
    """Along one real play, the cursor offers the same options, and they differ in worth as the oracle says."""
    cursor.restart()
    while isinstance(tree, Fork):
        pause = tree.pause
        for choice in pause if isinstance(pause, Reveal) else [pause] * isinstance(pause, Choice):
            assert [each.option for each in cursor.advice(choice.side)] == list(choice.options)
        if isinstance(pause, Choice):
            values = [value_of(branch, rule, {}) for branch in tree.branches.values()]
            scored = {value - each.worth for value, each in zip(values, cursor.advice(pause.side), strict=True)}
            assert len(scored) == 1
        picks = rng.choice(list(tree.branches))
        cursor.step(picks)
        tree = tree.branches[picks]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_rule_solves_as_it_plays(seed, tmp_path):
    choices = seed % 3 > 0
    rule, tree = small_rule(seed, choices, tmp_path)
    result = solve(rule, exact=True)
    assert result.score == value_of(tree, rule, {})
    if choices:
        cursor, rng = result.strategy.cursor(), random.Random(seed)
        for _ in range(3):
            follow(cursor, tree, rule, rng)
    else:
        table = Counter()
        for ending, chance in endings(tree):
            table[ending.outcome] += chance
        assert result.outcomes == table
