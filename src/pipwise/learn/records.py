"""What the plays of a lane have come to."""

from collections import deque
from math import inf

import numpy as np

from pipwise.graph import REVEAL
from pipwise.learn.batches import MOST_AT_REVEAL, MOST_OPTIONS, Floats, Ints, Look
from pipwise.learn.judgements import counts_of


class Records:
    def __init__(self) -> None:
        self.plays = 0
        self.kinds: set[int] = set()
        """Of the decisions."""
        self.ends: deque[tuple[float, int]] = deque(maxlen=2000)
        """The score and the number of pauses of the plays that ended last."""
        self.has_skipped = False
        """Whether a decision had too many options to look at them all."""
        self._least, self._most = inf, -inf

    def begin(self, size: int) -> None:
        """For a new batch."""
        self._pauses, self._lowest, self._highest = np.zeros(size, int), np.full(size, inf), np.full(size, -inf)

    def note(self, look: Look) -> None:
        self.kinds.update(np.flatnonzero(np.bincount(look.kinds)).tolist())
        counts, are_reveals = counts_of(look), look.kinds == REVEAL
        widest = np.maximum(look.columns, counts // np.maximum(look.columns, 1))
        self.has_skipped |= bool(np.where(are_reveals, widest >= MOST_AT_REVEAL, counts >= MOST_OPTIONS).any())
        if len(ended := np.flatnonzero(look.ended)):
            totals = look.totals[ended]
            self.plays += int(look.ended.sum())
            self.ends.extend(zip(totals.tolist(), self._pauses[ended].tolist(), strict=True))
            self._least = min(self._least, (totals - self._highest[ended]).min())
            self._most = max(self._most, (totals - self._lowest[ended]).max())
            self._lowest[ended], self._highest[ended] = inf, -inf
        self._pauses = look.pauses.copy()

    def note_leaves(self, plays: Ints, scores: Floats) -> None:
        """`scores` are those at the leaves that these plays take, with what is banked there."""
        self._lowest[plays] = np.minimum(self._lowest[plays], scores)
        self._highest[plays] = np.maximum(self._highest[plays], scores)

    @property
    def span(self) -> tuple[float, float]:
        """The least and the most that any play has gone on to score from a leaf, beyond what was banked."""
        return (self._least, self._most) if self._least < self._most else (-inf, inf)
