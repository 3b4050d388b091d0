"""The rolls and choices in a play under best play, counted as for the pace of a rule."""

from collections.abc import Sequence

from pipwise.api.budget import OUT_OF_TIME
from pipwise.api.strategy import StrategyCursor
from pipwise.errors import LimitError
from pipwise.limits import past_limit
from pipwise.machine.lessons import Relearn
from pipwise.paces.calculations import bounded_spread_on
from pipwise.paces.measures import LONGEST, Spread
from pipwise.paces.samples import Enough, sample_plays, sampled_spread
from pipwise.reviews.courses import SEED, course_of
from pipwise.reviews.measures import Count, Length
from pipwise.reviews.subject import Subject

__all__ = ["LONGEST", "length", "length_of"]

_FEWEST_PLAYS, _ENOUGH_PLAYS, _ENOUGH_PAUSES = 200, 10_000, 60_000
_TEDIOUS_MEAN, _TEDIOUS_LONG = 100, 500
_STATUS, _SHARE = "Measuring the length of a play", 0.3


def length(subject: Subject) -> Length:
    spreads, plays = None, None
    try:
        with subject.budget.step(_STATUS, _SHARE):
            if course := course_of(subject):
                followed = course.followed
                spreads = [bounded_spread_on(followed, nodes) for nodes in (followed.rolls, followed.choices)]
    except (LimitError, Relearn):
        pass
    if not spreads:
        spreads, plays = _sampled(subject)
    return length_of(spreads, plays)


def length_of(spreads: Sequence[Spread], plays: int | None) -> Length:
    """From the spreads of rolls and of choices, which were calculated or else sampled from so many `plays`."""
    rolls, choices = (Count(each.mean, each.interval or (each.mean, each.mean), each.long) for each in spreads)
    tedious = any(each.mean > _TEDIOUS_MEAN or each.long is None or each.long > _TEDIOUS_LONG for each in spreads)
    figures = ("sampled", plays, SEED) if plays else ("bounded", None, None)
    return Length(0.6 if tedious else 0.2, rolls, choices, *figures)


def _sampled(subject: Subject) -> tuple[list[Spread], int]:
    subject.solver.limits = limits = subject.budget.begin(_STATUS, 1.2 * _SHARE)
    cursor, enough = StrategyCursor(subject.solver), Enough(_FEWEST_PLAYS, _ENOUGH_PLAYS, _ENOUGH_PAUSES)
    plays = list[tuple[int, int]]()
    sample_plays(
        subject.question, cursor, SEED, enough, limits, subject.budget.progress, lambda each: plays.append(each.length)
    )
    if len(plays) < _FEWEST_PLAYS:
        raise past_limit(OUT_OF_TIME, "seconds")
    return [sampled_spread(counts) for counts in zip(*plays, strict=True)], len(plays)
