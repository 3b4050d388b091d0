"""The moves of some plays as flat arrays, with only the rows of the network that they use."""

from collections.abc import Sequence

import numpy as np

from pipwise.learn.batches import Floats, Ints
from pipwise.learn.hidden.rehearsals import Move
from pipwise.learn.inputs import Singles


class Lesson:
    """The options of all the moves lie in one row. `ahead` is side 0's score from each move to the end of its play."""

    def __init__(self, moves: Sequence[Move], ahead: Floats) -> None:
        outlooks, count = [each.outlook for each in moves], len(moves)
        self.goes_on = np.array([not each.is_first for each in (*moves[1:], moves[0])])
        """Whether the next move is the same side's next in the same play."""
        self.gains = (ahead - self.at_next(ahead)) * [1 - 2 * each.side for each in moves]
        """What the side scores up to then."""
        self.input_rows, places = _distinct(np.concatenate([each.inputs for each in outlooks]))
        places += np.repeat(np.arange(count) * len(self.input_rows), [len(each.inputs) for each in outlooks])
        self.inputs = np.zeros((count, len(self.input_rows)), np.float32)
        np.add.at(self.inputs.ravel(), places, np.float32(1))

        self.sizes = np.array([each.terms.shape[1] for each in outlooks])
        self._starts = self.sizes.cumsum() - self.sizes
        self.taken = self._starts + np.array([each.taken for each in moves])
        self.chances = np.array([each.chance for each in moves])
        """With which they were taken."""
        rows = np.concatenate([each.menu.rows.take(each.terms.T).ravel() for each in outlooks])
        options = np.arange(self.sizes.sum()).repeat(self.spread(np.array([len(each.terms) for each in outlooks])))
        self._options = options[rows > 0]
        self.output_rows, places = _distinct(rows[rows > 0])
        self._cells = places + self.spread(np.arange(count) * len(self.output_rows))[self._options]
        """For each term of each option, its place in a table of moves by output rows."""
        self._firsts = np.flatnonzero(np.diff(self._options, prepend=-1))

    def at_next(self, values: Floats) -> Floats:
        """For each move, the value of the side's next, or 0."""
        return np.where(self.goes_on, np.roll(values, -1), 0)

    def summed(self, values: Floats) -> Floats:
        """From options to moves."""
        return np.add.reduceat(values, self._starts)

    def spread(self, values: Floats) -> Floats:
        """From moves to options."""
        return values.repeat(self.sizes)

    def below_best(self, values: Floats) -> Floats:
        lower: Floats = values - self.spread(np.maximum.reduceat(values, self._starts))
        return lower

    def by_option(self, table: Singles) -> Floats:
        return np.add.reduceat(table.take(self._cells), self._firsts).astype(float)

    def by_cell(self, values: Floats) -> Singles:
        table = np.bincount(self._cells, values.take(self._options), len(self.sizes) * len(self.output_rows))
        return table.astype(np.float32).reshape(len(self.sizes), -1)


def _distinct(rows: Ints) -> tuple[Ints, Ints]:
    """As `np.unique` with the inverse, but with no sorting."""
    is_used = np.bincount(rows) > 0
    return np.flatnonzero(is_used), (is_used.cumsum() - 1).take(rows)
