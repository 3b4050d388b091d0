"""The scores of a graph as vectors with a number for each side, and sums over them."""

from collections.abc import Callable, Sequence
from itertools import product
from math import prod
from typing import Any

from pipwise.graph import Graph
from pipwise.solvers.arithmetic import Number, rational
from pipwise.solvers.matrices import Mix

Vector = Sequence[Number]

SAME = 1e-12
"""Floats that differ by less than this share are taken for a tie."""


class Stakes:
    def __init__(self, graph: Graph, exact: bool) -> None:
        self.exact, self._seats = exact, graph.seats
        self.number: Callable[[Any], Number] = rational if exact else float
        self.chances = [self.number(chance) for chance, _ in graph.meanings]
        self.gains = [self.vector(gain) for _, gain in graph.meanings]
        scores: set[Any] = {0, *(gain for _, gain in graph.meanings), *graph.worths.values()}
        met = list(zip(*(score or [0] * graph.seats for score in scores), strict=True))
        self.scale = float(min(max(max(max(each), -min(each)) for each in met), 1e300)) or 1.0
        """The size of the largest gain or worth."""
        self.floors = [self.scale * (min(each) < 0 < max(each)) for each in met]
        """For each side: the size that rounding goes by. Sums of one sign lose no digits, however small they are."""

    def vector(self, score: Any) -> Vector:
        return [self.number(each) for each in score or [0] * self._seats]

    def best_of(self, worths: Sequence[Number], side: int) -> list[int]:
        """The places of those that are highest."""
        best = max(worths)
        least = best if self.exact else best - SAME * (abs(best) + self.floors[side])
        return [at for at, worth in enumerate(worths) if worth >= least]

    def mix_at_choice(self, worths: Sequence[Vector], side: int, may_loop: bool = False) -> Mix:
        """Evenly among the best options. If they are the same to all sides and play is sure to move on, the first."""
        best = self.best_of([worth[side] for worth in worths], side)
        columns = enumerate(zip(*(worths[at] for at in best), strict=True))
        if best[1:] and not may_loop and all(len(self.best_of(each, other)) == len(best) for other, each in columns):
            del best[1:]
        return dict.fromkeys(best, self.number(1) / len(best))


def weighed(shares: Mix, worths: Sequence[Vector]) -> Vector:
    return [sum(each) for each in zip(*([share * e for e in worths[at]] for at, share in shares.items()), strict=True)]


def shares_at(shape: Sequence[int], mixes: Sequence[Mix]) -> Mix:
    """The chance of each edge of a reveal."""
    steps = [prod(shape[side + 1 :]) for side in range(len(shape))]
    every = product(
        *([(at * step, share) for at, share in mix.items()] for step, mix in zip(steps, mixes, strict=True))
    )
    return {sum(place for place, _ in picks): prod(share for _, share in picks) for picks in every}


def against(shape: Sequence[int], worths: Sequence[Vector], mixes: Sequence[Mix], side: int) -> list[Vector]:
    """What each of the side's options at a reveal is worth, against the others' mixes."""
    others, step = shares_at(shape, [*mixes[:side], {0: 1}, *mixes[side + 1 :]]), prod(shape[side + 1 :])
    return [
        weighed({at + option * step: share for at, share in others.items()}, worths) for option in range(shape[side])
    ]


def regret_at(shape: Sequence[int], worths: Sequence[Vector], mixes: Sequence[Mix]) -> Number:
    """The most that a side could gain at a reveal by picking otherwise."""
    value = weighed(shares_at(shape, mixes), worths)
    return max(each[side] - value[side] for side in range(len(shape)) for each in against(shape, worths, mixes, side))
