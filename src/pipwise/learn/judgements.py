"""What a player makes of the decisions that wait, and which leaf it takes."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from pipwise.graph import CHOICE, REVEAL
from pipwise.learn.banks import Bank
from pipwise.learn.batches import Floats, Ints, Look, views_of
from pipwise.learn.inputs import Inputs, Singles
from pipwise.learn.mixes import mix, mix_among
from pipwise.learn.network import BLUR, Network

_LITTLE = 0.02
"""A side is taken not to care about a guessed difference that is less than this share of what it makes to another."""


class Brain(NamedTuple):
    """All that a player has learnt."""

    inputs: Inputs
    banks: tuple[Bank, ...]
    """For each head."""
    network: Network
    patience: int
    """In a play that has gone on for more pauses than this, it may be stalling, and so picks more and more by lot."""

    @property
    def is_chance(self) -> bool:
        return self.network.is_chance

    def banked(self, amounts: Ints) -> Floats:
        banked = np.zeros((len(amounts), len(self.banks)))
        for head, bank in enumerate(self.banks):
            if any(bank):
                banked[:, head] = bank.of(amounts)
        return banked

    def restlessness(self, pauses: Ints) -> Floats:
        """The share of picks that are made by lot."""
        return np.clip((pauses / self.patience - 1) / 10, 0, 0.5)


class Judgement(NamedTuple):
    inputs: Singles
    views: Ints
    """These two are for each leaf."""
    hopes: Floats
    """For each leaf, the part of its worth that comes from the network."""
    worths: Floats
    """For each leaf: the score on the way there, and all that is still to come."""
    shares: Floats
    """For each leaf, the chance that it is taken."""


def weighed(look: Look, brain: Brain) -> tuple[Singles, Ints, Floats, Floats]:
    """All of a judgement but the shares."""
    inputs, is_open = brain.inputs.of(look.amounts), look.finals[:, None] == 0
    views = views_of(look.kinds, counts_of(look)) if brain.banks[1:] else np.zeros(len(inputs), int)
    hopes = brain.network.worths(inputs, views) * is_open
    return inputs, views, hopes, look.gains + brain.banked(look.amounts) * is_open + hopes


def judged(look: Look, brain: Brain) -> Judgement:
    inputs, views, hopes, worths = weighed(look, brain)
    if not len(worths):
        shares = np.zeros(0)
    elif brain.banks[1:]:
        shares = _among(look, counts_of(look), worths / brain.network.scale, views)
    else:
        shares = _opposed(look, counts_of(look), worths.ravel(), brain.network.blur)
    return Judgement(inputs, views, hopes, worths, shares)


def _first_best(look: Look, own: Floats, counts: Ints, blur: Floats | float) -> Ints:
    are_best = own >= np.repeat(np.maximum.reduceat(own, look.starts), counts) - blur
    return np.minimum.reduceat(np.where(are_best, np.arange(len(own)), len(own) - 1), look.starts)


def _opposed(look: Look, counts: Ints, worths: Floats, blur: Floats) -> Floats:
    """The shares, where side 1 wants the least of side 0's score."""
    shares = np.zeros(len(worths))
    own = worths * np.repeat(np.where(look.kinds == CHOICE + 1, -1, 1), counts)
    shares[_first_best(look, own, counts, blur)] = 1
    if len(reveals := np.flatnonzero(look.kinds == REVEAL)):
        mix(worths, shares, look.starts[reveals], *look.shapes[reveals].T)
    return shares


def _among(look: Look, counts: Ints, worths: Floats, sides: Ints) -> Floats:
    """The shares, where each side has a score. A kingmaker picks evenly, lest the network's errors decide."""
    leaves = np.arange(len(worths))
    best = np.repeat(_first_best(look, worths[leaves, sides], counts, BLUR), counts)
    gaps = abs(worths - worths[best])
    felt, is_guess = gaps.max(axis=1), look.finals * look.finals[best] == 0
    are_tied = gaps[leaves, sides] <= BLUR + _LITTLE * felt * is_guess
    it_matters = np.repeat(np.logical_or.reduceat(are_tied & (felt > BLUR), look.starts), counts)
    shares: Floats = np.where(it_matters, are_tied, leaves == best).astype(float)
    shares /= np.repeat(np.add.reduceat(shares, look.starts), counts)
    if len(reveals := np.flatnonzero(look.kinds == REVEAL)):
        slacks = _LITTLE * np.logical_or.reduceat(look.finals == 0, look.starts)[reveals]
        mix_among(worths, shares, look.starts[reveals], look.shapes[reveals], slacks)
    return shares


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
