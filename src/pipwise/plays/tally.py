"""Many plays, counted. Each block of plays has its own random stream, so blocks can be played in any order."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from pipwise.dice.exact import Exact
from pipwise.language.objects import typed_key
from pipwise.language.outcomes import settled
from pipwise.language.seats import by_side
from pipwise.plays.runner import Runner, Unsolved

BLOCK = 500
"""Plays in a block. Changing it changes what every seed gives."""


class Block(NamedTuple):
    """What one block of plays came to, in a form that can come from another process."""

    counts: list[tuple[Any, int]]
    """Each outcome as the rule returned it, in the order that they first came up."""
    scores: Counter[Exact]
    kinds: set[type]
    """The types of the outcomes' worths."""
    scored: bool
    solved: bool
    notes: tuple[str, ...] = ()
    """What should be known of the best play in it."""


@dataclass
class Tally:
    """How often each outcome and each score came up. Add blocks in their order, so that the outcomes keep theirs."""

    outcomes: dict[Hashable, Any] = field(default_factory=dict)
    counts: Counter[Hashable] = field(default_factory=Counter)
    scores: Counter[Exact] = field(default_factory=Counter)
    kinds: set[type] = field(default_factory=set)
    scored: bool = False
    """Whether a call of `score` counted in any play."""
    solved: bool = False
    """Whether best play was needed."""
    notes: tuple[str, ...] = ()

    def add(self, block: Block) -> None:
        for returned, count in block.counts:
            key = typed_key(outcome := settled(returned))
            self.outcomes.setdefault(key, outcome)
            self.counts[key] += count
        self.scores.update(block.scores)
        self.kinds |= block.kinds
        self.scored |= block.scored
        self.solved |= block.solved
        self.notes = self.notes or block.notes


def sums_by_side(scores: Counter[Exact], sides: int) -> list[tuple[Fraction, Fraction]]:
    """For each side with its own score: the total, and the sum of the squared distances from the mean."""
    rows = [(by_side(score, sides) if sides else (score,), count) for score, count in scores.items()]
    found = []
    for side in range(sides or 1):
        total = Fraction(sum(each[side] * count for each, count in rows))
        found.append((total, sum(each[side] ** 2 * count for each, count in rows) - total**2 / scores.total()))
    return found


def play_block(runner: Runner, seed: int, plays: range, total: int) -> Block:
    """Make the plays with these numbers, which start a block and lie within it, out of `total` in all."""
    while True:
        try:
            with runner.running() as watch:
                watch.status = lambda: f"Played {plays.start:,} of {total:,}"
                return _play(runner, f"{seed}/{plays.start // BLOCK}", len(plays))
        except Unsolved as unsolved:  # The block starts again once the strategy is there.
            runner.solve(unsolved.side)


def _play(runner: Runner, seed: str, size: int) -> Block:
    firsts: dict[Hashable, tuple[Any, Any]] = {}
    counts, scores = Counter[Hashable](), Counter[Exact]()
    runner.random.seed(seed)
    for _ in range(size):
        outcome = settled(returned := runner.run())
        if (key := typed_key(outcome)) not in firsts:
            firsts[key] = outcome, returned
        counts[key] += 1
        scores[runner.total] += 1
    rows = [(_lasting(*firsts[key]), count) for key, count in counts.items()]
    return Block(rows, scores, set(runner.terms.aim.kinds), runner.scored, runner.solved)


def _lasting(outcome: Any, returned: Any) -> Any:
    """What the rule returned, since the classes that `settled` makes are the process's own; unless that is used up."""
    return returned if typed_key(settled(returned)) == typed_key(outcome) else outcome
