"""A rule that is too large to solve, played instead: as well as can be, and then with slips."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple, cast

from pipwise.api.budget import OUT_OF_TIME, Budget, is_out_of_time, reason
from pipwise.api.good_play import GoodPlay, Schooling
from pipwise.api.intervals import CONFIDENCE, interval_for
from pipwise.api.plays import terms_of
from pipwise.api.question import Question
from pipwise.api.reports.meanings import has_score
from pipwise.errors import LimitError, PipwiseError, Remedy
from pipwise.plays.runner import Unsolved
from pipwise.reviews.approaches import LEARNING_SHARE, LEAST_TO_SAMPLE, taught_within
from pipwise.reviews.trials import Trials, Way

FEWEST_PLAYS, MOST_PLAYS = 30, 10_000
TOO_LONG = "its plays go on too long"

_PILOTS, _PILOT_SHARE = 200, 0.1
_USEFUL_PLAYS = 100
"""The last ways are left out if that lets each of the others have so many plays."""

_GRACE = 1.25
"""The last round may run over its time by this factor."""


class Mean(NamedTuple):
    value: float
    interval: tuple[float, float]
    spread: float


def mean_of(figures: Sequence[float], is_chance: bool = False, confidence: float = CONFIDENCE) -> Mean:
    mean, spread = fmean(figures), stdev(figures)
    return Mean(
        mean, cast(tuple[float, float], interval_for(mean, spread, len(figures), is_chance, confidence)), spread
    )


class Sample:
    """The plays of a review. Good play is learnt only once a play needs it."""

    def __init__(self, question: Question, budget: Budget) -> None:
        self.question, self._budget = question, budget
        self.troubles: dict[Way, str] = {}
        """Why a way has no plays."""
        try:
            self._begin()
        except Unsolved:
            good = GoodPlay(frozenset(), Schooling(max(LEARNING_SHARE * budget.left, 0.1)), beside=question.policies)
            self.question = taught_within(replace(question, good=good), budget)
            self._begin()

    def _begin(self) -> None:
        """A few plays show which choices there are, and how long a play takes."""
        budget = self._budget
        limits = replace(budget.limits, seconds=max(budget.left, LEAST_TO_SAMPLE) * _GRACE)
        self.trials = Trials(terms_of(self.question, limits, budget.progress, for_show=False))
        self.trials.solved = bool(self.question.good)
        began = budget.spent
        self._rounds([], _PILOTS, began + _PILOT_SHARE * budget.left)
        self._seconds_a_play = (budget.spent - began) / self.n

    def play(self, ways: Sequence[Way]) -> None:
        """Play each of these equally often, for the rest of the time. They come in order of need, a side at a time."""
        affordable = max(len(self.sides), int(self._budget.left / (self._seconds_a_play or 1e-9) / _USEFUL_PLAYS) - 1)
        self.troubles |= dict.fromkeys(ways[affordable:], OUT_OF_TIME)
        self._rounds(ways[:affordable], MOST_PLAYS, self._budget.seconds)

    def _rounds(self, ways: Sequence[Way], most: int, until: float) -> None:
        trials, budget = self.trials, self._budget
        with suppress(PipwiseError):
            budget.begin("Sampling plays")
        try:
            with trials.running():
                for count in range(1, most + 1):
                    if count > FEWEST_PLAYS and budget.spent > until:
                        break
                    if len(trials.scores[None]) < count:
                        trials.extend(None)
                    for way in ways:
                        self._try(way)
        except LimitError as error:
            if not is_out_of_time(error):
                raise
        if len(trials.scores[None]) < FEWEST_PLAYS:
            hint = Remedy.MORE_TIME() + ", or try smaller parameters."
            raise LimitError("the rule is too large to solve, and the time ran out before it was sampled", hint)
        self.troubles = {way: OUT_OF_TIME for way in ways if len(trials.scores[way]) < FEWEST_PLAYS} | self.troubles
        self.n = min(len(trials.scores[way]) for way in (None, *ways) if way not in self.troubles)

    def _try(self, way: Way) -> None:
        """To leave out only the plays that fail would skew the rest, so the whole way goes."""
        try:
            if way not in self.troubles:
                self.trials.extend(way)
        except PipwiseError as error:
            self.troubles[way] = (
                TOO_LONG if isinstance(error, LimitError) and error.limit == "pauses" else reason(error)
            )

    @property
    def is_chance(self) -> bool:
        return self.question.aim.all_yes_or_no and not self.trials.scored

    @property
    def has_score(self) -> bool:
        return self.trials.scored or has_score(self.question)

    @property
    def is_best(self) -> bool:
        """Whether good play is best play, since the odds alone could be solved, or there is no choice to make."""
        good = self.question.good
        return not (good and good.player and self.trials.prompts) or good.player.is_best

    @property
    def sides(self) -> list[int]:
        """Those that had a choice which no policy made."""
        return sorted({side for side, _ in self.trials.prompts})

    def figures(self, side: int, way: Way | None = None) -> list[float]:
        """The score that the side plays for, in each play."""
        at = side if self.question.aim.sides else 0
        return [each[at] for each in self.trials.scores[way][: self.n]]

    def score(self, side: int, way: Way | None = None) -> Mean:
        return mean_of(self.figures(side, way), self.is_chance)

    def lead(self, first: Sequence[float], second: Sequence[float], confidence: float = CONFIDENCE) -> Mean:
        """How far one list of scores is ahead of another, play by play.

        With chances, few plays may differ, or none. So that the interval still has a width, it adds half a play to
        each of the four ways in which a pair can come out.
        """
        leads = [own - other for own, other in zip(first, second, strict=True)]
        mean = mean_of(leads, confidence=confidence)
        if not self.is_chance:
            return mean
        size = len(leads) + 2
        middle, square = sum(leads) / size, (sum(map(abs, leads)) + 1) / size
        low, high = cast(tuple[float, float], interval_for(middle, sqrt(square - middle**2), size, False, confidence))
        return mean._replace(interval=(max(-1.0, min(low, mean.value)), min(1.0, max(high, mean.value))))
