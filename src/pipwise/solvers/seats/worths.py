"""What each option of some picks is worth to its side, given the chance of every option, and the slopes of that."""

from collections.abc import Sequence
from itertools import permutations
from typing import Any

import numpy as np

Floats = Any


class Worths:
    """For some choices and reveals that may lead to each other. Options run pause by pause, and then side by side.

    A row of `table` is an edge: what each side gains by it, and then the chance that each of the pauses is next.
    """

    def __init__(self, sides: Sequence[Sequence[int]], shapes: Sequence[Sequence[int]], table: Floats) -> None:
        self.sizes = [size for shape in shapes for size in shape]
        self._table, self._seats, self._count = table, table.shape[1] - len(shapes), sum(self.sizes)
        self._sides = np.repeat([*(side for each in sides for side in each), 0], [*self.sizes, 1])
        self._pauses = np.repeat(np.arange(len(shapes)), list(map(sum, shapes)))
        self._firsts = np.cumsum([0, *map(np.prod, shapes[:-1])])
        self._places = np.full((max(map(len, shapes)), len(table)), self._count)
        """The options that make up each edge. One more option, which is always taken, fills the gaps."""
        for pause, (shape, first) in enumerate(zip(shapes, self._firsts, strict=True)):
            picks = np.indices(shape).reshape(len(shape), -1)
            starts = np.cumsum([np.searchsorted(self._pauses, pause), *shape[:-1]])
            self._places[: len(shape), first : first + picks.shape[1]] = picks + starts[:, None]

    def _played(self, chances: Floats) -> tuple[Floats, Floats, Floats]:
        """For each edge: the chances of its picks, its worth to each side, and the later visits to each pause."""
        picks, seats = np.append(chances, 1.0)[self._places], self._seats
        steps = np.add.reduceat(picks.prod(axis=0)[:, None] * self._table, self._firsts)
        visits = self._table[:, seats:] @ np.linalg.inv(np.eye(len(steps)) - steps[:, seats:])
        return picks, self._table[:, :seats] + visits @ steps[:, :seats], visits

    def at(self, chances: Floats) -> Floats:
        picks, worths, _ = self._played(chances)
        own = worths[np.arange(len(worths)), self._sides[self._places]]
        others = [_without(picks, nth) for nth in range(len(picks))]
        return np.bincount(self._places.ravel(), (own * others).ravel())[: self._count]

    def slopes(self, chances: Floats) -> Floats:
        """A row for each worth, and a column for each chance."""
        picks, worths, visits = self._played(chances)
        edges, size = np.arange(len(worths)), self._count + 1
        shares, direct = np.zeros((size, len(edges))), np.zeros((size, size))
        for nth, options in enumerate(self._places):
            shares[options, edges] = _without(picks, nth)
        for (nth, options), (other, against) in permutations(enumerate(self._places), 2):
            np.add.at(direct, (options, against), _without(picks, nth, other) * worths[edges, self._sides[options]])
        later = (shares[:-1] @ visits)[:, self._pauses] * (shares[:-1] @ worths)[:, self._sides[:-1]].T
        return direct[:-1, :-1] + later


def _without(picks: Floats, *rows: int) -> Floats:
    return picks[[row for row in range(len(picks)) if row not in rows]].prod(axis=0)
