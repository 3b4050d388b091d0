"""A Markov chain in arrays, and the sums over its plays. Node 0 is the start, and a node with no edges is an end."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipwise.limits import Watch
from pipwise.paces.measures import LONGEST

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Ints = NDArray[np.intp]

_SMALL = 250
"""A chain of no more nodes is inverted. A larger one is stepped until next to nothing is left."""
_NEGLIGIBLE, _TAIL = 1e-14, 1e-9


class Chain:
    def __init__(self, size: int, sources: Ints, targets: Ints, chances: Floats, watch: Watch) -> None:
        self.size, self.sources, self.targets, self.chances, self.watch = size, sources, targets, chances, watch
        self.start = 1.0 * (np.arange(size) == 0)

    def only(self, edges: Flags) -> "Chain":
        return Chain(self.size, self.sources[edges], self.targets[edges], self.chances[edges], self.watch)

    def until(self, stops: Flags) -> "Chain":
        """The chain in which play stops at these nodes."""
        return self.only(~stops[self.sources])

    def carried(self, mass: Floats) -> Floats:
        """Where chance that lies on the nodes is a step later."""
        self.watch.steps += 1
        return _sums(self.targets, mass[self.sources] * self.chances, self.size)

    def ahead(self, values: Floats) -> Floats:
        """For each node, the average of the values a step later."""
        self.watch.steps += 1
        return _sums(self.sources, values[self.targets] * self.chances, self.size)

    @cached_property
    def visits(self) -> Floats:
        """How often a play is at each node, on average."""
        return self._spread_out(self.start)

    def _spread_out(self, mass: Floats) -> Floats:
        if self.size <= _SMALL:
            return mass @ self._inverse
        total = mass.copy()
        while mass.sum() > _NEGLIGIBLE:
            mass = self.carried(mass)
            total += mass
        return total

    def to_come(self, rewards: Floats | Flags) -> Floats:
        """For each node, the average sum of the rewards at it and at all later nodes."""
        values = rewards.astype(float)
        if self.size <= _SMALL:
            return np.asarray(self._inverse @ values)
        total = values.copy()
        while values.max() > _NEGLIGIBLE:
            values = self.ahead(values)
            total += values
        return total

    @cached_property
    def _inverse(self) -> Floats:
        steps = _sums(self.sources * self.size + self.targets, self.chances, self.size**2).reshape(self.size, -1)
        return np.linalg.inv(np.eye(self.size) - steps).clip(0).astype(float)

    def arrivals(self, stops: Flags) -> Floats:
        """For each node, the chance that it is the first of `stops` that a play comes to."""
        return self.until(stops).visits * stops

    def mean(self, counts: Ints) -> float:
        """The average sum of a play's counts, of which each edge has one."""
        return float(self.visits[self.sources] * self.chances @ counts)

    def distribution(self, counts: Ints) -> dict[int, float]:
        """The chance of each sum of a play's counts. All the chance that has come to one sum is moved on together."""
        between = self.only(counts == 0)
        onward = {int(count): self.only(counts == count) for count in np.unique(counts) if count}
        is_end = np.bincount(self.sources, minlength=self.size) == 0
        waiting, found = {0: self.start}, dict[int, float]()
        while sum(mass.sum() for mass in waiting.values()) > _TAIL and (so_far := min(waiting)) <= LONGEST:
            mass = between._spread_out(waiting.pop(so_far))
            if (ended := float(mass[is_end].sum())) > _NEGLIGIBLE:
                found[so_far] = min(1.0, ended)
            for count, chain in onward.items():
                waiting[so_far + count] = chain.carried(mass) + waiting.get(so_far + count, 0)
        return found


def _sums(places: Ints, amounts: Any, size: int) -> Floats:
    return np.bincount(places, amounts, size).astype(float, copy=False)
