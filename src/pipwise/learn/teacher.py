"""Trains a network on the samples of the last few rounds."""

import numpy as np
from numpy.random import Generator

from pipwise.learn.lanes import Samples, widened
from pipwise.learn.network import Network, Training

_KEPT = 24_000
_MINIBATCHES = (200_000, 1_500_000), (256, 1024)
"""Their size, after so many samples. Larger ones are steadier, and smaller ones quicker to start."""
_RATE = 2e-3
_STEP_COST, _WEIGHT_COST = 100e-6, 60e-12
"""In nominal seconds, as a lane reckons its work."""
_LEAST_USES, _MOST_USES = 1.5, 12
"""How often each sample is used, on average."""


class Teacher:
    def __init__(self, network: Network, lot: Generator) -> None:
        self._training, self._lot = Training(network), lot
        self._inputs = np.zeros((_KEPT, len(network.layers[0])), np.float32)
        self._views, self._worths = np.zeros(_KEPT, int), np.zeros((_KEPT, len(network.scale)))
        self._count = 0
        """Of all the samples that it has been given."""

    @property
    def network(self) -> Network:
        return self._training.network.copy()

    def widen(self, inputs: int, is_early: bool) -> None:
        self._training.widen(inputs, self._lot if is_early else None)
        self._inputs = widened(self._inputs, inputs)

    def teach(self, new: Samples, done: float, work: float, least: int) -> None:
        """Train for about so much `work`, and for the `least` steps. The rate falls as the learning is `done`."""
        if not len(new.worths):
            return
        inputs, views, worths = self._inputs, self._views, self._worths
        rows = (self._count + np.arange(len(new.worths))) % _KEPT
        inputs[rows], views[rows], worths[rows] = widened(new.inputs, inputs.shape[1]), new.views, new.worths
        self._count += len(rows)
        self._training.rescale(new.worths, min(0.2, len(rows) / 2000))
        size = int(np.interp(self._count, *_MINIBATCHES))
        cost, each = _STEP_COST + _WEIGHT_COST * size * self._training.network.size, len(rows) / size
        recent = min(self._count, _KEPT, max(4 * len(rows), self._count // 10))
        for _ in range(max(least, round(np.clip(work / cost, _LEAST_USES * each, _MOST_USES * each)))):
            rows = (self._count - 1 - self._lot.integers(recent, size=size)) % _KEPT
            self._training.step(inputs[rows], views[rows], worths[rows], _RATE * (1.01 - done))
