"""What is measured of a rule's pace, as plain data, and the thresholds that the measures go by."""

from collections.abc import Sequence
from typing import NamedTuple

BEHIND = 0.25
"""A winner whose chance was below this has made a comeback."""
SURE = 0.95
"""A play is all but decided once each side is this sure of winning, or of not winning."""
SLACK = 1e-9
"""Chances that are no further apart than this are equal, so that rounding decides nothing."""

TYPICAL, MOST_PLAYS = (0.1, 0.9), 0.99
LONGEST = 10_000
"""A distribution is calculated no further than this count."""

Winners = tuple[int, ...]
"""The sides that win a play. A draw has none."""


class Figure(NamedTuple):
    value: float
    interval: tuple[float, float] | None = None
    """A 95% interval, if it is sampled."""


class Spread(NamedTuple):
    """How many there are of something in a play. A count that is None lies past `LONGEST`."""

    mean: float
    interval: tuple[float, float] | None
    """A 95% interval for the mean, if it is sampled."""
    chances: dict[int, float]
    """The chance of each count, lowest first. A calculated one stops where less than a billionth is left."""
    median: int | None
    typical: tuple[int | None, int | None]
    """At most one play in ten has fewer than the first, and at most one in ten more than the second."""
    long: int | None
    """The count that 99 plays in 100 do not exceed."""


class Curve(NamedTuple):
    """One sample play."""

    side: int
    """Whose chance is followed: side 0's, or where each side has a score, the winner's."""
    chances: list[float]
    """Its chance of winning at each of the `steps`. The last is at the end."""
    steps: list[int]
    """How many rolls and choices had been made."""
    winners: Winners


class Tension(NamedTuple):
    comeback: Figure
    """The chance that a winner stood below `BEHIND` at some pause."""
    lead_changes: Figure
    """How often in a play the side that is likeliest to win becomes another."""
    lead_changed: Figure
    """The chance that this happens at all."""
    left: Figure
    """The rolls and choices of a play that come after it is first all but decided."""
    share_left: Figure
    """Those, as a share of all rolls and choices."""
    start: list[float]
    """Each side's chance of winning before anything has happened."""
    curves: list[Curve]


def spread_of(mean: Figure, chances: dict[int, float]) -> Spread:
    low, median, high, long = (_percentile(chances, share) for share in (TYPICAL[0], 0.5, TYPICAL[1], MOST_PLAYS))
    return Spread(mean.value, mean.interval, chances, median, (low, high), long)


def _percentile(chances: dict[int, float], share: float) -> int | None:
    so_far = 0.0
    for count, chance in chances.items():
        so_far += chance
        if so_far >= share - 1e-12:
            return count
    return None


def curve_of(chances: Sequence[Sequence[float]], steps: Sequence[int], winners: Winners, is_seated: bool) -> Curve:
    """`chances` has each side's, at each of the steps."""
    side = winners[0] if is_seated and winners else 0
    return Curve(side, [min(1.0, max(0.0, round(float(each[side]), 12))) for each in chances], list(steps), winners)
