"""Finds the features that a rule's result is simply made of, such as a count of turns that it returns.

What they stand at is *banked*: it is added to every worth, and the network learns only what is still to come. That
changes no choice of a perfect player (Ng, Harada and Russell, 1999), but tells a learner at once what delay costs.
"""

from typing import NamedTuple

import numpy as np

from pipwise.learn.batches import Floats, Ints

_MOST, _FEWEST_PLAYS, _LEFT_OVER = 3, 8, 0.05
"""At most so many features, with so many plays for each, must explain all but this share of the results' variance."""


class Bank(NamedTuple):
    places: tuple[int, ...] = ()
    """Of the features' keys."""
    rates: tuple[float, ...] = ()
    base: float = 0.0

    def of(self, amounts: Ints) -> Floats:
        total = np.full(len(amounts), self.base)
        for place, rate in zip(self.places, self.rates, strict=True):
            total += rate * amounts[:, place]
        return total


def bank_for(amounts: Ints, results: Floats) -> Bank:
    """From the last leaf of some plays, and what each went on to score."""
    if len(results) < _FEWEST_PLAYS or not amounts.shape[1] or np.mean(results == np.median(results)) > 0.6:
        return Bank()
    columns, places = amounts - amounts.mean(axis=0), list[int]()
    left = wanted = results - results.mean()
    for _ in range(min(_MOST, len(results) // _FEWEST_PLAYS)):
        places.append(int(np.argmax(abs(left @ columns) / (np.linalg.norm(columns, axis=0) + 1e-9))))
        rates = np.linalg.lstsq(columns[:, places], wanted, rcond=None)[0]
        if (left := wanted - columns[:, places] @ rates).var() < _LEFT_OVER * wanted.var():
            return Bank(tuple(places), tuple(rates.tolist()), float(np.mean(results - amounts[:, places] @ rates)))
    return Bank()
