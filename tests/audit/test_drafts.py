"""Random first drafts, sent down the native path, solve to the same fractions as replaying them down every path.

PIPWISE_SEEDS=0:100000 runs other seeds.
"""

import os
from collections import Counter

import pytest
from draft_generator import POLICY_PICKS, POLICY_WRITTEN_OUT, draft_source
from replay import TooManyPlaysError, endings, tree_of, value_of

from pipwise import load, solve

SEEDS = range(*map(int, os.environ.get("PIPWISE_SEEDS", "0:70").split(":")))
MOST_PLAYS = 120


def small_draft(seed, folder):
    """The first draft from this seed that has few plays: its source, and its plays with any policy written out."""
    for attempt in range(100):
        source = draft_source(f"{seed}/{attempt}", seed % 3 > 0)
        (file := folder / f"played_{seed}_{attempt}.py").write_text(source.replace(POLICY_PICKS, POLICY_WRITTEN_OUT))
        rule = load(f"{file}:top")
        try:
            return source, rule, tree_of(rule, {}, MOST_PLAYS)
        except TooManyPlaysError:
            continue
    raise AssertionError("the generator gives no small rule")


def check(seed, folder):
    source, rule, tree = small_draft(seed, folder)
    if POLICY_PICKS in source:
        (file := folder / f"solved_{seed}.py").write_text(source)
        result = solve(f"{file}:top", exact=True, policy="policy")
    else:
        result = solve(rule, exact=True)
    assert not result.audit.left_out
    assert result.score == value_of(tree, rule, {})
    if seed % 3 == 0:
        table = Counter()
        for ending, chance in endings(tree):
            table[ending.outcome] += chance
        assert result.outcomes == table
    return result


@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_draft_solves_as_it_plays(seed, tmp_path, on_path):
    on_path("heap" if seed % 4 else "native")
    check(seed, tmp_path)
