"""A small network that says what a state is worth, and its training by AdamW (Loshchilov and Hutter, 2019)."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from pipwise.learn.batches import Floats, Ints
from pipwise.learn.inputs import Singles

HIDDEN = (96, 32)
BLUR = 1e-6
"""Worths that differ by less than this share of the scale may be of the very same inputs, rounded otherwise."""
_DECAY = 0.25
"""Weights shrink by this share of the rate at each step, which clears away what chance has put in them."""
_LEAST_SCALE = 1e-4
"""As a share of the largest head's, for a side whose score never varies."""
_MEMORY, _LONG_MEMORY = 0.9, 0.995


@dataclass(frozen=True)
class Network:
    """A worth is `offset` plus `scale` times the last layer's output, or for a chance its logistic function.

    Each of these has an entry for each head. The last layer has all the heads once for each view.
    """

    layers: list[Singles]
    """The weights of each layer, and then its biases."""
    offset: Floats
    scale: Floats
    is_chance: bool

    @staticmethod
    def new(inputs: int, offset: Floats, scale: Floats, is_chance: bool, lot: Generator) -> "Network":
        layers = []
        for fan_in, fan_out in pairwise((inputs, *HIDDEN, len(scale))):
            size = (2 / max(fan_in, 20)) ** 0.5 * (1 if fan_out in HIDDEN else 0.1)
            layers += [
                (size * lot.standard_normal((fan_in, fan_out))).astype(np.float32),
                np.zeros(fan_out, np.float32),
            ]
        if (heads := len(scale)) > 1:  # All views start alike, so that they ask the same of the layers below.
            layers[-2:] = (np.hstack([np.roll(each, view, -1) for view in range(heads)]) for each in layers[-2:])
        return Network(layers, offset, scale, is_chance)

    @property
    def size(self) -> int:
        return sum(each.size for each in self.layers)

    @property
    def blur(self) -> Floats:
        return BLUR * self.scale

    def activities(self, inputs: Singles) -> list[Singles]:
        """The inputs, and what each layer makes of them."""
        found = [inputs]
        for at in range(0, len(self.layers), 2):
            sums = found[-1] @ self.layers[at]
            sums += self.layers[at + 1]
            found.append(np.maximum(sums, 0, out=sums) if at + 2 < len(self.layers) else sums)
        return found

    def worths(self, inputs: Singles, views: Ints) -> Floats:
        worths: Floats = self.offset + self.scale * self.shaped(self.activities(inputs)[-1], views)
        return worths

    def shaped(self, outputs: Singles, views: Ints) -> Floats:
        if (heads := len(self.scale)) > 1:
            outputs = outputs.reshape(-1, heads, heads)[np.arange(len(views)), views]
        found = outputs.astype(float)
        return (1 + np.tanh(found / 2)) / 2 if self.is_chance else found

    def copy(self) -> "Network":
        return replace(self, layers=[each.copy() for each in self.layers])


class Training:
    """Changes a network of its own."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self._means, self._squares = ([np.zeros_like(each) for each in network.layers] for _ in range(2))
        self._steps = 0

    def widen(self, inputs: int, lot: Generator | None) -> None:
        """New inputs have no weight at first, unless it is drawn by `lot`."""
        old = len(self.network.layers[0])
        for arrays in (self.network.layers, self._means, self._squares):
            arrays[0] = np.pad(arrays[0], ((0, inputs - len(arrays[0])), (0, 0)))
        if lot:
            self.network.layers[0][old:] = lot.normal(0, max(inputs, 20) ** -0.5, (inputs - old, HIDDEN[0]))
        self._squares[0][self._squares[0] == 0] = self._squares[0].mean() if self._squares[0].size else 0

    def rescale(self, targets: Floats, pace: float) -> None:
        """Move the offset and the scale toward those of the targets, and keep every worth as it is.

        This is PopArt, by van Hasselt and others (2016).
        """
        old = self.network
        if not (old.is_chance or self._steps):  # It knows nothing yet that is worth keeping.
            self.network = replace(old, offset=targets.mean(axis=0))
        elif not old.is_chance:
            offset = old.offset + pace * (targets.mean(axis=0) - old.offset)
            least = np.maximum(old.scale / 2, _LEAST_SCALE * old.scale.max())
            scale = old.scale + pace * (np.maximum(targets.std(axis=0), least) - old.scale)
            factor, shift = np.tile(
                np.array([old.scale / scale, (old.offset - offset) / scale], np.float32), len(scale)
            )
            old.layers[-2] *= factor
            old.layers[-1][:] = old.layers[-1] * factor + shift
            self.network = replace(old, offset=offset, scale=scale)

    def step(self, inputs: Singles, views: Ints, targets: Floats, rate: float) -> None:
        network = self.network
        *activities, outputs = network.activities(inputs)
        errors = network.shaped(outputs, views) - (targets - network.offset) / network.scale
        blame = (errors / len(errors)).astype(np.float32)
        if (heads := len(network.scale)) > 1:
            blame = (np.eye(heads, dtype=np.float32)[views, :, None] * blame[:, None]).reshape(len(blame), -1)
        self._steps += 1
        rate *= (1 - _LONG_MEMORY**self._steps) ** 0.5 / (1 - _MEMORY**self._steps)
        for layer in reversed(range(len(activities))):
            slopes = activities[layer].T @ blame, blame.sum(axis=0)
            if layer:
                weights = network.layers[2 * layer]
                blame = blame * weights.T if weights.shape[1] == 1 else blame @ weights.T
                blame *= activities[layer] > 0
            for at, slope in enumerate(slopes, 2 * layer):
                self._move(at, slope, rate)

    def _move(self, at: int, slope: Singles, rate: float) -> None:
        mean, square = self._means[at], self._squares[at]
        slope += 1e-15  # Or the memory of a weight that is never used sinks to numbers that are slow to work with.
        mean += (1 - _MEMORY) * (slope - mean)
        square += (1 - _LONG_MEMORY) * (slope * slope - square)
        if at % 2 == 0:
            self.network.layers[at] *= 1 - _DECAY * rate
        self.network.layers[at] -= rate * mean / (np.sqrt(square) + 1e-8)
