"""What the plays of a lane have come to."""

from collections import deque
from math import inf

import numpy as np

from pipwise.learn.batches import Floats, Ints, Look


class Records:
    def __init__(self, heads: int) -> None:
        self.plays = 0
        self.kinds: set[int] = set()
        """Of the decisions."""
        self.ends: deque[tuple[list[float], int]] = deque(maxlen=2000)
        """The score and the number of pauses of the plays that ended last."""
        self.has_skipped = False
        """Whether a decision had too many options to look at them all."""
        self._least, self._most = np.full(heads, inf), np.full(heads, -inf)

    def begin(self, size: int) -> None:
        """For a new batch."""
        shape = size, len(self._least)
        self._pauses, self._lowest, self._highest = np.zeros(size, int), np.full(shape, inf), np.full(shape, -inf)

    def note(self, look: Look) -> None:
        self.kinds.update(np.flatnonzero(np.bincount(look.kinds)).tolist())
        if len(ended := np.flatnonzero(look.ended)):
            totals = look.totals[ended]
            self.plays += int(look.ended.sum())
            self.ends.extend(zip(totals.tolist(), self._pauses[ended].tolist(), strict=True))
            self._least = np.minimum(self._least, (totals - self._highest[ended]).min(axis=0))
            self._most = np.maximum(self._most, (totals - self._lowest[ended]).max(axis=0))
            self._lowest[ended], self._highest[ended] = inf, -inf
        self._pauses = look.pauses.copy()

    def note_leaves(self, plays: Ints, scores: Floats) -> None:
        """`scores` are those at the leaves that these plays take, with what is banked there."""
        self._lowest[plays] = np.minimum(self._lowest[plays], scores)
        self._highest[plays] = np.maximum(self._highest[plays], scores)

    @property
    def span(self) -> tuple[Floats, Floats]:
        """The least and the most that any play has gone on to score from a leaf, beyond what was banked."""
        is_known = self._least < self._most
        return np.where(is_known, self._least, -inf), np.where(is_known, self._most, inf)
