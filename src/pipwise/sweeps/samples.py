"""What is known of a sampled cell, and how many plays it gets."""

import math
from itertools import permutations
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
    others: "tuple[Sample, ...]" = ()
    """Where each side has a score, this is side 0's sample, and these are those of the sides after it."""
    notes: tuple[str, ...] = ()
    """What should be known of the best play in it."""

    @property
    def mean(self) -> float:
        return self.total / self.n

    def joined(self, later: "Sample") -> "Sample":
        n, gap = self.n + later.n, later.mean - self.mean
        squares = self.squares + later.squares + gap * gap * self.n * later.n / n
        flags = self.is_chance and later.is_chance, self.has_choices or later.has_choices
        others = tuple(map(Sample.joined, self.others, later.others))
        return Sample(n, self.total + later.total, squares, *flags, others, self.notes or later.notes)

    @property
    def seats(self) -> "tuple[Sample, ...]":
        return self, *self.others


def interval_at(sample: Sample, stage: int, n: int, among: int = 1) -> tuple[float, float]:
    """The interval after a stage, out of `n` plays at most. Its risk is shared `among` so many that must all hold.

    The risks of all the stages add up to that of one ordinary interval, so it holds wherever the cell is left.
    """
    confidence = CONFIDENCE + stage * _EARLY_RISK if sample.n == n else 1 - _EARLY_RISK
    confidence = 1 - (1 - confidence) / among if among > 1 else confidence
    ends = interval_for(sample.mean, math.sqrt(sample.squares / (sample.n - 1)), sample.n, sample.is_chance, confidence)
    assert ends
    return ends


def gap_interval(sample: Sample, stage: int, n: int) -> tuple[float, float]:
    """For the gap between the best seat and the worst: all that intervals which hold together leave possible."""
    ends = [interval_at(each, stage, n, len(sample.seats)) for each in sample.seats]
    pairs = list(permutations(ends, 2))
    return max([0.0, *(one[0] - other[1] for one, other in pairs)]), max(
        [0.0, *(one[1] - other[0] for one, other in pairs)]
    )
