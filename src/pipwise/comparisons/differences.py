"""How far a version's score lies from the first version's, and how sure that is."""

import math
from statistics import NormalDist
from typing import NamedTuple

from pipwise.api.intervals import CONFIDENCE
from pipwise.comparisons.scores import Scored, interval_of
from pipwise.render.seats import Interval
from pipwise.strategy.census import Floats

_ROUNDING = 1e-12


class Difference(NamedTuple):
    amount: float
    error: float | None = None
    """A true bound, where both scores are solved and have one."""
    interval: Interval | None = None
    """A 95% interval, where either is sampled."""
    is_sampled: bool = False

    @property
    def is_clear(self) -> bool:
        """Whether it can be told from 0."""
        if self.is_sampled:
            return self.interval is not None and not self.interval[0] <= 0 <= self.interval[1]
        return abs(self.amount) > max(self.error or 0, _ROUNDING)


def differences(first: Scored, later: Scored) -> list[Difference]:
    """One for each side that has a score in both. There is none between scores of different kinds."""
    if not (first.has_score and later.has_score) or first.is_chance != later.is_chance:
        return []
    return [_difference(first, later, side) for side in range(min(len(first.scores), len(later.scores)))]


def _difference(first: Scored, later: Scored, side: int) -> Difference:
    amount = later.scores[side] - first.scores[side]
    if first.plays is None and later.plays is None:
        return Difference(amount, None if first.error is None or later.error is None else first.error + later.error)
    if first.plays is not None and later.plays is not None:
        gaps = later.plays[:, side] - first.plays[:, side]
        return Difference(amount, None, _paired(gaps) if first.is_chance else interval_of(gaps, False), True)
    (low, high), (later_low, later_high) = _ends(first, side), _ends(later, side)
    ends = later_low - high, later_high - low
    return Difference(amount, None, ends if math.isfinite(sum(ends)) else None, True)


def _ends(scored: Scored, side: int) -> Interval:
    if scored.plays is not None:
        return scored.intervals[side] or (-math.inf, math.inf)
    return scored.scores[side] - (scored.error or 0), scored.scores[side] + (scored.error or 0)


def _paired(gaps: Floats) -> Interval:
    """For a difference of chances. One play is added each way, so that it holds up when few plays differ, or none."""
    n = len(gaps) + 2
    up, down = (int((gaps > 0).sum()) + 1) / n, (int((gaps < 0).sum()) + 1) / n
    reach = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) * math.sqrt((up + down - (up - down) ** 2) / n)
    return max(-1.0, up - down - reach), min(1.0, up - down + reach)
