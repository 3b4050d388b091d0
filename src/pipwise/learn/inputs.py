"""Turns a state's features into the inputs of a network.

Each input is a *ramp*: it rises from 0 to 1 as the amount under one key goes over one stretch. A key has a ramp over
its whole range and a row of short ones: the piecewise linear encoding of Gorishniy, Rubachev and Babenko (2022).
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipwise.learn.batches import Ints

Singles = NDArray[np.float32]

MOST_INPUTS = 700
_MOST_NEW, _MOST_KEYS, _MOST_ROWS, _MOST_RAMPS = 400, 2500, 6000, 14
_RAREST = 0.002
"""A ramp that varies less than this over a survey is left out."""


class Inputs(NamedTuple):
    keys: NDArray[np.int32]
    places: NDArray[np.intp]
    """For each ramp, the place of its key."""
    lows: Singles
    widths: Singles
    centres: Singles
    """Each ramp's mean when it was first met, which is taken off."""

    @staticmethod
    def none() -> "Inputs":
        return Inputs(np.zeros(0, np.int32), np.zeros(0, np.intp), *np.zeros((3, 0), np.float32))

    def of(self, amounts: Ints) -> Singles:
        """A row of inputs for each row of amounts."""
        ramps = amounts.astype(np.float32).take(self.places, axis=1)
        ramps -= self.lows + self.centres * self.widths
        ramps *= 1 / self.widths
        np.maximum(ramps, -self.centres, out=ramps)
        return np.minimum(ramps, 1 - self.centres, out=ramps)

    def grown(self, surveys: Sequence[NDArray[np.int32]]) -> "Inputs":
        """With ramps for what these leaves show and the present ones do not."""
        keys, amounts = _table(surveys, self.keys)
        if len(amounts) < 2:
            return self
        probe = np.random.default_rng(0).random(len(amounts))
        known = {_mark(np.clip((amounts[:, at] - low) / width, 0, 1), probe) for at, low, width in self._ramps()}
        found = []
        for at, column in enumerate(amounts.T):
            for low, width in _stretches(column):
                ramp = np.clip((column - low) / width, 0, 1)
                if (spread := ramp.var()) > _RAREST and (mark := _mark(ramp, probe)) not in known:
                    known.add(mark)
                    if not self._covers(at, low, width):
                        found.append((-spread, at, low, width, ramp.mean()))
        new = np.array(sorted(found)[: min(_MOST_NEW, MOST_INPUTS - len(self.lows))]).reshape(-1, 5).T
        used = np.array(list(dict.fromkeys([*range(len(self.keys)), *new[1].astype(int)])), np.intp)
        places = np.argsort(used)[np.searchsorted(np.sort(used), new[1])]
        parts = (np.append(old, more.astype(np.float32)) for old, more in zip(self[2:], new[2:], strict=True))
        return Inputs(keys[used], np.append(self.places, places), *parts)

    def _ramps(self) -> Iterator[tuple[int, float, float]]:
        return zip(self.places.tolist(), self.lows.tolist(), self.widths.tolist(), strict=True)

    def _covers(self, place: int, low: float, width: float) -> bool:
        """Whether the middle of a stretch is on a ramp that is not much longer."""
        middle = low + width / 2
        holds = (self.lows <= middle) & (middle <= self.lows + self.widths) & (self.widths <= 2 * width)
        return bool((holds & (self.places == place)).any())


def _table(surveys: Sequence[NDArray[np.int32]], first: NDArray[np.int32]) -> tuple[NDArray[np.int32], Singles]:
    """The keys, the `first` and then the most often met, and a row of amounts for each of a sample of the leaves."""
    leaves = np.concatenate([[], *(rows[:, 0] + (at << 32) * np.int64(1) for at, rows in enumerate(surveys))])
    entries = np.concatenate([np.zeros((0, 3), np.int32), *surveys])
    distinct, rows = np.unique(leaves, return_inverse=True)
    met, columns, counts = np.unique(entries[:, 1], return_inverse=True, return_counts=True)
    often = met[np.argsort(-counts, kind="stable")[:_MOST_KEYS]]
    keys = np.append(first, often[~np.isin(often, first)])
    places = {key: at for at, key in enumerate(keys.tolist())}
    columns = np.array([places.get(key, len(keys)) for key in met.tolist()], np.intp)[columns]
    rows = np.minimum(np.random.default_rng(0).permutation(len(distinct)), _MOST_ROWS)[rows]
    amounts = np.zeros((len(keys) + 1, min(len(distinct), _MOST_ROWS) + 1), np.float32)
    np.add.at(amounts, (columns, rows), entries[:, 2].astype(np.float32))
    return keys, amounts[:-1, :-1].T


def _stretches(amounts: Singles) -> Iterator[tuple[float, float]]:
    if amounts.min() == amounts.max():
        return
    values = np.unique(amounts).astype(float)
    if len(values) > _MOST_RAMPS + 1:
        low, high = np.quantile(amounts, [0.001, 0.999]).tolist()
        values = np.unique(
            values[np.searchsorted(values, np.linspace(low, high, _MOST_RAMPS + 1)).clip(0, len(values) - 1)]
        )
    if len(values) > 2:
        yield values[0], values[-1] - values[0]
    yield from zip(values[:-1], np.diff(values), strict=True)


def _mark(ramp: Singles, probe: NDArray[np.float64]) -> float:
    """The same for two ramps that say the same over a survey, or just the opposite."""
    return round(abs(float((ramp - ramp[0]) @ probe)), 4)
