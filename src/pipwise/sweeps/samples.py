"""What is known of a sampled cell, and how many plays it gets."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pipwise.api.good_play import Schooling
from pipwise.api.intervals import CONFIDENCE, interval_for

_GROWTH, _MOST_EARLY, _FEWEST = 4, 3, 200
_EARLY_RISK = 0.001
"""The chance that the interval of one early stage misses. It is taken from the chance that the last may miss."""


class Sampling(NamedTuple):
    """How a sweep is sampled."""

    n: int
    seed: int
    is_seed_given: bool
    schooling: Schooling
    is_staged: bool = False
    """Whether a cell may be left after an early stage, as in a tuning."""

    @property
    def stages(self) -> list[int]:
        """The plays that a cell has had at the end of each stage."""
        early = (self.n // _GROWTH**power for power in range(_MOST_EARLY * self.is_staged, 0, -1))
        return [*(plays for plays in early if plays >= _FEWEST), self.n]


class Sample(NamedTuple):
    """What the first `n` plays of a cell came to."""

    n: int
    total: float
    squares: float
    """The sum of the squared distances from the mean."""
    is_chance: bool
    has_choices: bool

    @property
    def mean(self) -> float:
        return self.total / self.n

    def joined(self, later: "Sample") -> "Sample":
        n, gap = self.n + later.n, later.mean - self.mean
        squares = self.squares + later.squares + gap * gap * self.n * later.n / n
        flags = self.is_chance and later.is_chance, self.has_choices or later.has_choices
        return Sample(n, self.total + later.total, squares, *flags)


def interval_at(samples: Sequence[Sample], stage: int, n: int) -> tuple[float, float]:
    """The interval after a stage, out of `n` plays at most.

    The risks of all the stages add up to that of one ordinary interval, so it holds wherever the cell is left.
    """
    sample = samples[stage]
    confidence = CONFIDENCE + stage * _EARLY_RISK if sample.n == n else 1 - _EARLY_RISK
    ends = interval_for(sample.mean, math.sqrt(sample.squares / (sample.n - 1)), sample.n, sample.is_chance, confidence)
    assert ends
    return ends
