"""Weighs the present rule and its variants, each once, and says how far apart two of them are."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from pipwise.api.budget import Budget
from pipwise.api.intervals import too_large
from pipwise.api.question import Question
from pipwise.api.reports.headings import goal_words, measure
from pipwise.api.result import Result
from pipwise.api.solutions import solve_question
from pipwise.errors import TieNote
from pipwise.limits import Limits, limited
from pipwise.solvers.arithmetic import ROUNDING
from pipwise.solvers.precision import is_tight
from pipwise.sweeps.cells import refuse_no_score
from pipwise.worths.results import Interval
from pipwise.worths.stats import Stat, stepped

_SLOWER, _LEAST_SECONDS = 6, 1.0
"""A variant may take so many times as long as the present rule did, and this much more."""
_MOST_OF_A_TURN = 0.75


class Weight(NamedTuple):
    """What one variant scores."""

    scores: tuple[float, ...]
    """Side 0's, and then those of any other sides that have their own."""
    is_chance: bool
    measure: str
    has_choices: bool
    error: float | None = None
    plays: Any = None
    """If sampled: an array with a row of those scores for each play."""


class Gap(NamedTuple):
    """One score less another."""

    change: float
    error: float | None
    interval: Interval | None
    sign: int | None
    """Which way it surely goes. 0 if there is surely none, or none in any play, and None if that is open."""

    def sizes(self) -> Interval:
        """The least and the most that its size may be."""
        low, high = self.interval or (self.change - (self.error or 0), self.change + (self.error or 0))
        return max(low, -high, 0), max(-low, high)


class Scale(ABC):
    """`present` must be weighed first, with `start`."""

    present: Weight

    def __init__(self, question: Question, budget: Budget) -> None:
        self.question, self.budget = question, budget
        self.seconds = 0.0
        """What it takes to weigh the present rule."""
        self.notes: list[str] = []
        self.weights: dict[tuple[Stat, int], Weight] = {}

    def weigh(self, stat: Stat, steps: int, share: float = 0.0) -> Weight:
        """It may take this `share` of the time left, if that is more than a variant usually may."""
        if not steps:
            return self.present
        if (stat, steps) not in self.weights:
            with limited(self.budget.limits):
                question = stepped(self.question, stat, steps)
            self.budget.least = _SLOWER * self.seconds + _LEAST_SECONDS
            limits = self.budget.begin(f"Stepping {stat.label}", share)
            turn = min(_MOST_OF_A_TURN * limits.seconds, share * self.budget.left or 2 * self.seconds)
            self.weights[stat, steps] = self._weigh(question, limits, turn)
        return self.weights[stat, steps]

    @abstractmethod
    def _weigh(self, question: Question, limits: Limits, turn: float) -> Weight:
        """Work that can be cut short should take about the seconds of its `turn`."""

    @abstractmethod
    def gap(self, new: Weight, old: Weight, side: int = 0) -> Gap: ...


class SolvingScale(Scale):
    def start(self, result: Result) -> None:
        """With the present rule's result."""
        self.present, self.seconds = _weight_of(self.question, result), sum(result.stats.seconds.values())
        if result.scores or result.error is None:
            self.notes += [note for note in result.notes if not isinstance(note, TieNote)]

    def _weigh(self, question: Question, limits: Limits, turn: float) -> Weight:
        return _weight_of(question, solve_question(question, limits=limits, progress=self.budget.progress))

    def gap(self, new: Weight, old: Weight, side: int = 0) -> Gap:
        change = new.scores[side] - old.scores[side]
        if new.error is None or old.error is None:
            return Gap(change, None, None, None if is_tight(abs(change), old.scores[side]) else sign_of(change))
        error = new.error + old.error + 4 * ROUNDING * abs(old.scores[side])
        if abs(change) > error:
            return Gap(change, error, None, sign_of(change))
        if is_tight(new.error, new.scores[side]) and is_tight(old.error, old.scores[side]):
            return Gap(0.0, error + abs(change), None, 0)
        return Gap(change, error, None, None)


def _weight_of(question: Question, result: Result) -> Weight:
    refuse_no_score(question, result)
    try:
        scores = tuple(map(float, result.scores or [result.score]))
    except OverflowError:
        raise too_large() from None
    words = measure(question, goal_words(question), result.is_chance)
    error = None if result.error is None else float(result.error)
    return Weight(scores, result.is_chance, words, result.has_choices, error)


def sign_of(number: float) -> int:
    return (number > 0) - (number < 0)
