"""Measures players on the compiled rule, all with the same dice, for a learning curve."""

import numpy as np

from pipwise.graph import CHOICE, REVEAL
from pipwise.learn.batches import Batch, Floats, Ints, Look
from pipwise.learn.judgements import Brain, counts_of, judged, picked
from pipwise.learn.lanes import Lane
from pipwise.learn.supplies import SETBACKS

_MOST_LOOKS = 20_000


class Trials:
    """About `count` plays for each player, on the batch of a lane that has finished."""

    def __init__(self, lane: Lane, seed: int, count: int) -> None:
        self._supply, self._batch, self._seed = lane.supply, lane.batch, seed % (1 << 62)
        self._size = min(count, lane.batch.size)
        self._repeats = count // self._size

    def scores(self, brain: Brain, rival: Brain) -> Floats | None:
        """Its score in each play, with `rival` as every other side. None if a play goes on far longer than the rival's.

        It is side 0, or each side in turn if they have scores of their own.
        """
        parts: list[Floats] = []
        while len(parts) < self._repeats:
            try:
                if (part := self._scores(self._batch, brain, rival, self._seed + len(parts))) is None:
                    return None
                parts.append(part)
            except SETBACKS as setback:
                self._supply.recover(setback)
                self._batch = self._supply.batch(self._size, self._size)
        return np.concatenate(parts)

    def _scores(self, batch: Batch, brain: Brain, rival: Brain, seed: int) -> Floats | None:
        batch.use(rival.inputs.keys.tolist())
        batch.begin(np.arange(self._size), seed, once=True)
        lot, plays = np.random.default_rng(seed), np.arange(self._size)
        sides = (plays + (seed - self._seed) * self._size) % len(brain.banks)
        for _ in range(min(3 * rival.patience, _MOST_LOOKS)):
            if not len((look := batch.look()).plays):
                return look.totals[plays, sides]
            shares = judged(look, brain).shares
            if brain is not rival and (look.kinds != CHOICE + sides[look.plays]).any():
                shares = _against(look, sides[look.plays], shares, judged(look, rival).shares)
            batch.take(look, picked(look, shares, rival.restlessness(look.pauses[look.plays]), lot))
        return None


def _against(look: Look, sides: Ints, own: Floats, other: Floats) -> Floats:
    """The chance of each leaf, where one side at each decision goes by its own judgement, and the rest by another."""
    counts = counts_of(look)
    shares = np.where(np.repeat(look.kinds == CHOICE + sides, counts), own, other)
    for at in np.flatnonzero(look.kinds == REVEAL):
        leaves, side = slice(look.starts[at], look.starts[at] + counts[at]), sides[at]
        mine, theirs = (each[leaves].reshape(look.shapes[at]) for each in (own, other))
        others = tuple(axis for axis in range(mine.ndim) if axis != side)
        shares[leaves] = (mine.sum(axis=others, keepdims=True) * theirs.sum(axis=side, keepdims=True)).ravel()
    return shares
