"""The choice after a shared call is worked out once for callers that are alike, and only where that cannot matter."""

import os
import random

import pytest
from replay import Ending, answers, tree_of, value_of

from pipwise import load, solve
from pipwise.explore.native import shared_calls
from pipwise.language.pauses import Choice

SEEDS = range(*map(int, os.environ.get("PIPWISE_SEEDS", "0:60").split(":")))

RULE = """\
from pipwise import choose, roll, rule, score

def points(box, die):
    return box * (die >= box)

@rule
def throw():
    die = roll("d3")
    <inside>
    return min(3, die + choose("Nudge", [0, 1])) if die == 1 else die

@rule
def game():
    empty, total, bonus, marks, gained = <empty>, 0, 0, [0, 0], 0
    while empty:
        die = <throw>
        <before>
        box = choose("Box", <options><by>)
        <after>
        empty = empty - {box}
        <after>
        <later>
    return total + 5 * (bonus > 2) + marks[0] * marks[1]

@rule(minimize=<minimize>)
def top():
    return <top>
"""
PARTS = {
    "empty": ["frozenset({1, 2, 3})", "{1, 2, 3}"],
    "inside": ["pass", "pass", "score(die == 2)"],
    "throw": ["throw()", "throw()", "throw.by(1)()", "throw() - 1"],
    "before": ["pass", "pass", "score(die)", "extra = die % 2; bonus += extra", "die += bonus > 1", "marks[0] += 1"],
    "options": ["sorted(empty)", "sorted(empty)[:die + 1]", "sorted(empty, reverse=bonus > 0)", "sorted(empty)[-1:]"],
    "by": ["", "", ", by=1", ", by=die % 2", ", by=len(empty) % 2"],
    "after": [
        "gained = points(box, die)",
        "gained = points(box, die); score(gained / 2)",
        "score(die == box)",
        "if die == box: bonus = 3",
        "if die == 2: gained = 1",
        "marks[box % 2] = die",
        "total += die * box",
        "if die >= box > 1: return total + die",
        "if die + box == 3: break",
        "bonus, gained = gained, die > box",
        "pass",
    ],
    "later": [
        "total += gained",
        "bonus = min(3, bonus + gained)",
        "total = 2 * total + gained",
        "total += choose('Only', [gained])",
        "total += roll([0, gained]) if len(empty) == 1 else bonus",
        "total += die",
    ],
    "minimize": ["False", "True"],
    "top": ["game()", "game() + 1", "-game.by(1)()"],
}


def written(seed, folder):
    lot, text = random.Random(seed), RULE
    for part, ways in PARTS.items():
        while f"<{part}>" in text:
            text = text.replace(f"<{part}>", lot.choice(ways), 1)
    (file := folder / f"funnel_{seed}.py").write_text(text)
    return load(f"{file}:top")


@pytest.fixture
def sharing(on_path, monkeypatch):
    on_path("native")
    monkeypatch.setattr(shared_calls, "_LEAST_EDGES", 0)
    monkeypatch.setattr(shared_calls, "_EDGES_PER_END", 0)


def chances_under(cursor, tree, picked=()):
    """The chance of each outcome, when every choice is made as advised."""
    if isinstance(tree, Ending):
        return {tree.outcome: 1.0}
    shares, found = answers(tree.pause), {}
    if isinstance(tree.pause, Choice):
        shares = {(at,): each.chance for at, each in enumerate(advised(cursor, picked, tree.pause))}
    for picks, share in shares.items():
        for outcome, chance in (chances_under(cursor, tree.branches[picks], (*picked, picks)) if share else {}).items():
            found[outcome] = found.get(outcome, 0) + share * chance
    return found


def advised(cursor, picked, choice):
    cursor.restart()
    for picks in picked:
        cursor.step(picks)
    return cursor.advice(choice.side)


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_rules_agree_with_replay(seed, tmp_path, sharing):
    top = written(seed, tmp_path)
    tree, result, lot = tree_of(top, {}), solve(top), random.Random(seed)
    assert abs(result.score - value_of(tree, top, {})) <= result.error < 1e-9
    cursor = result.strategy.cursor()
    assert result.outcomes == pytest.approx(chances_under(cursor, tree), abs=1e-12)
    picked = []
    while not isinstance(tree, Ending):
        if isinstance(tree.pause, Choice):
            worths = [each.worth for each in advised(cursor, picked, tree.pause)]
            values = [value_of(branch, top, {}) for branch in tree.branches.values()]
            assert [worth - worths[0] for worth in worths] == pytest.approx([each - values[0] for each in values])
        picked.append(lot.choice(list(tree.branches)))
        tree = tree.branches[picked[-1]]


def test_the_choice_after_a_shared_call_takes_no_states(tmp_path, sharing):
    text = RULE.replace("<after>", "gained = points(box, die)", 1)
    for part, ways in PARTS.items():
        text = text.replace(f"<{part}>", "pass" if part == "after" else ways[0])
    (file := tmp_path / "card.py").write_text(text)
    # An empty card, those with one box used and with two, and the totals 1, 3, 4 and 6.
    assert solve(load(f"{file}:top")).states == 1 + 5 + 8 + 4
