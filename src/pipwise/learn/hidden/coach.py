"""Trains the layers by a policy gradient that is drawn toward even mixes, and toward its own past play.

With those pulls, play between two sides settles and does not circle, as in magnetic mirror descent (Sokota and others,
2023). The worths are learnt by Retrace (Munos and others, 2016), and the steps are those of RMSProp.
"""

import numpy as np
from numpy.random import Generator

from pipwise.learn.batches import Floats, Ints
from pipwise.learn.hidden.instincts import WIDTH, Layers
from pipwise.learn.hidden.lessons import Lesson
from pipwise.learn.inputs import Singles

_TRACE, _MAGNET, _FURTHEST = 0.3, 0.45, 5
_PAST = 0.15
"""The settled layers are a mean over about this share of the learning so far."""
_SHARES = 1.0, 0.2, 0.3, 0.3
"""For each of the layers, as a share of the rate."""
_FIRST_SIZE, _MEMORY, _HEED, _LEAST_SLOPE = 0.03, 0.99, 0.02, 1e-5


class Coach:
    def __init__(self, lot: Generator) -> None:
        self.layers, self._lot = Layers.blank(), lot
        self.layers.middle[:] = lot.normal(0, WIDTH**-0.5, (WIDTH, WIDTH))
        self.settled, self._squares = Layers.blank(), Layers.blank()
        self._steps = [np.zeros(len(each), np.float32) for each in self.layers]
        self._stake = 0.0
        """How much a move usually changes the worth. The pulls are measured by it."""

    def settle(self, share: float) -> None:
        """After this further share of the learning."""
        for mean, layer, steps in zip(self.settled, self.layers, self._steps, strict=True):
            rows = np.flatnonzero(steps)
            mean[rows] += min(1, share / _PAST) * (layer[rows] - mean[rows])

    def teach(self, lesson: Lesson, rate: float, pull: float) -> None:
        layers, settled, rows, outputs = self.layers, self.settled, lesson.input_rows, lesson.output_rows
        new = rows[self._steps[0][rows] == 0]
        layers.inputs[new] = self._lot.normal(0, _FIRST_SIZE, (len(new), WIDTH))
        first, thoughts = layers.thoughts(lesson.inputs @ layers.inputs[rows])
        heads = layers.leanings[outputs], layers.worths[outputs]
        leanings, worths = (lesson.by_option(thoughts @ each.T) for each in heads)
        past = lesson.by_option(settled.thoughts(lesson.inputs @ settled.inputs[rows])[1] @ settled.leanings[outputs].T)
        blames = self._blames(lesson, lesson.below_best(leanings), lesson.below_best(past), worths, pull)
        of_leanings, of_worths = (lesson.by_cell(each / len(first)) for each in blames)
        of_thoughts = of_leanings @ heads[0] + of_worths @ heads[1]
        of_second = of_thoughts * (thoughts > first)
        of_first = (of_thoughts + of_second @ layers.middle.T) * (first > 0)
        slopes = lesson.inputs.T @ of_first, first.T @ of_second, of_leanings.T @ thoughts, of_worths.T @ thoughts
        for at, moved in enumerate((rows, np.arange(WIDTH), outputs, outputs)):
            self._move(at, moved, slopes[at], rate * _SHARES[at])

    def _blames(self, lesson: Lesson, leanings: Floats, past: Floats, worths: Floats, pull: float) -> list[Floats]:
        """The slope of the loss, for the leaning and for the worth of each option."""
        taken, chances = lesson.taken, np.exp(leanings)
        chances /= lesson.spread(lesson.summed(chances))
        values, ratios = lesson.summed(chances * worths), np.minimum(chances[taken] / lesson.chances, 1)
        errors = _traced(lesson.gains + lesson.at_next(values) - worths[taken], _TRACE * lesson.at_next(ratios))
        stake = float(np.mean((errors + worths[taken] - values) ** 2)) ** 0.5
        self._stake = self._stake + _HEED * (stake - self._stake) if self._stake else stake
        stake = max(self._stake, _HEED)
        pulls = lesson.spread(pull / np.log2(lesson.sizes)) * leanings
        pulls += _MAGNET * np.clip(leanings - past, -_FURTHEST, _FURTHEST)
        pulls *= float(1 - lesson.goes_on.mean()) ** 0.5  # Or they would cost a long play more than a short one.
        gains, of_worths = chances * (worths / stake - pulls), np.zeros(len(worths))
        gains[taken] += ratios * errors / stake
        of_worths[taken] = -errors / stake
        return [chances * lesson.spread(lesson.summed(gains)) - gains, of_worths]

    def _move(self, at: int, rows: Ints, slope: Singles, rate: float) -> None:
        """Rows that the lesson has no use for are left as they are."""
        steps = self._steps[at][rows] = self._steps[at][rows] + 1
        slope += 1e-15  # Or the squares sink to numbers that are slow to work with.
        square = self._squares[at][rows] = _MEMORY * self._squares[at][rows] + (1 - _MEMORY) * slope * slope
        self.layers[at][rows] -= rate * np.sqrt(1 - _MEMORY**steps)[:, None] * slope / (np.sqrt(square) + _LEAST_SLOPE)


def _traced(errors: Floats, traces: Floats) -> Floats:
    """Each error, with its share of those that follow."""
    found = errors.tolist()
    for at, trace in reversed(list(enumerate(traces[:-1].tolist()))):
        found[at] += trace * found[at + 1]
    return np.array(found)
