"""What a player makes of the decisions that wait, and which leaf it takes."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from pipwise.graph import CHOICE, REVEAL
from pipwise.learn.banks import Bank
from pipwise.learn.batches import Floats, Ints, Look
from pipwise.learn.inputs import Inputs, Singles
from pipwise.learn.mixes import mix
from pipwise.learn.network import Network


class Brain(NamedTuple):
    """All that a player has learnt."""

    inputs: Inputs
    bank: Bank
    network: Network
    patience: int
    """In a play that has gone on for more pauses than this, it may be stalling, and so picks more and more by lot."""

    @property
    def is_chance(self) -> bool:
        return self.network.is_chance

    def restlessness(self, pauses: Ints) -> Floats:
        """The share of picks that are made by lot."""
        return np.clip((pauses / self.patience - 1) / 10, 0, 0.5)


class Judgement(NamedTuple):
    inputs: Singles
    """For each leaf."""
    hopes: Floats
    """For each leaf, the part of its worth that comes from the network."""
    worths: Floats
    """For each leaf: the score on the way there, and all that is still to come."""
    values: Floats
    """For each decision."""
    shares: Floats
    """For each leaf, the chance that it is taken."""


def weighed(look: Look, brain: Brain) -> tuple[Singles, Floats, Floats]:
    """The first three parts of a judgement."""
    inputs, is_open = brain.inputs.of(look.amounts), look.finals == 0
    hopes = brain.network.worths(inputs) * is_open
    return inputs, hopes, look.gains + brain.bank.of(look.amounts) * is_open + hopes


def judged(look: Look, brain: Brain) -> Judgement:
    inputs, hopes, worths = weighed(look, brain)
    shares = np.zeros(len(worths))
    if not len(worths):
        return Judgement(inputs, hopes, worths, worths, shares)
    counts = counts_of(look)
    signs = np.where(look.kinds == CHOICE + 1, -1, 1)
    own = worths * np.repeat(signs, counts)
    values = np.maximum.reduceat(own, look.starts)
    are_best = own >= np.repeat(values, counts) - brain.network.blur
    shares[np.minimum.reduceat(np.where(are_best, np.arange(len(own)), len(own) - 1), look.starts)] = 1
    values *= signs
    if len(reveals := np.flatnonzero(look.kinds == REVEAL)):
        mix(worths, shares, look.starts[reveals], counts[reveals] // look.columns[reveals], look.columns[reveals])
        values[reveals] = np.add.reduceat(shares * worths, look.starts)[reveals]
    return Judgement(inputs, hopes, worths, values, shares)


def counts_of(look: Look) -> Ints:
    """How many leaves each decision has."""
    ends: Ints = np.concatenate([look.starts[1:], [len(look.gains)]])
    return ends - look.starts


def picked(look: Look, shares: Floats, by_lot: Floats, lot: Generator) -> Ints:
    """A leaf for each decision, by the shares, or with the chance `by_lot` any leaf."""
    counts, (draws, slips) = counts_of(look), lot.random((2, len(look.starts)))
    sums = np.cumsum(shares)
    meant = np.searchsorted(sums, sums[look.starts] - shares[look.starts] + draws.clip(1e-6, 1 - 1e-6))
    leaves: Ints = np.where(slips < by_lot, look.starts + (draws * counts).astype(int), meant)
    return leaves.clip(look.starts, look.starts + counts - 1)
