"""A small network that says, from a side's memory, how often to take each option and what each is worth."""

from typing import NamedTuple

import numpy as np

from pipwise.learn.batches import Floats
from pipwise.learn.hidden.memories import INPUTS, OUTPUTS, Outlook
from pipwise.learn.inputs import Singles

WIDTH = 64
_RARE = 0.02
"""A finished player leaves out an option that it would take less often than this share of its favourite."""


class Layers(NamedTuple):
    inputs: Singles
    """A row for each term of a memory."""
    middle: Singles
    leanings: Singles
    """A row for each term of an option, toward the logarithm of its chance."""
    worths: Singles
    """Likewise, toward its worth."""

    @staticmethod
    def blank() -> "Layers":
        return Layers(*(np.zeros((rows, WIDTH), np.float32) for rows in (INPUTS, WIDTH, OUTPUTS, OUTPUTS)))

    def thoughts(self, sums: Singles) -> tuple[Singles, Singles]:
        """What the first layer makes of the sum of a memory's rows, and what both do."""
        first = np.maximum(sums, 0)
        return first, first + np.maximum(first @ self.middle, 0)

    def outputs(self, head: Singles, outlook: Outlook) -> Singles:
        thought = self.thoughts(self.inputs.take(outlook.inputs, 0).sum(0))[1]
        sums: Singles = (head.take(outlook.menu.rows, 0) @ thought).take(outlook.terms).sum(0)
        return sums

    def odds(self, outlook: Outlook) -> Floats:
        """The chance of each option, beside 1 for the favourite."""
        leanings = self.outputs(self.leanings, outlook)
        odds: Floats = np.exp(leanings - leanings.max(), dtype=float)
        return odds


def restlessness(outlook: Outlook, patience: int) -> float:
    """The share of picks that a side makes by lot, once it has been asked so often that it may be stalling."""
    return min(max(outlook.choices / patience - 1, 0) / 10, 0.5)


class Instinct(NamedTuple):
    """All that a player of a rule with secrets has learnt."""

    layers: Layers
    offset: float
    scale: float
    mixes: bool
    """Whether there is another side to keep guessing. If not, it takes its favourite."""
    is_chance: bool
    patience: int

    def chances(self, outlook: Outlook) -> Floats:
        odds, by_lot = self.layers.odds(outlook), restlessness(outlook, self.patience)
        odds *= odds >= (_RARE if self.mixes else 1)
        chances: Floats = odds * ((1 - by_lot) / odds.sum()) + by_lot / len(odds)
        return chances

    def worths(self, outlook: Outlook, side: int) -> Floats:
        """Side 0's score still to come after each option of `side`, where more is better for side 0."""
        own = self.layers.outputs(self.layers.worths, outlook).astype(float)
        worths: Floats = self.offset + (1 - 2 * side) * self.scale * own
        return worths
