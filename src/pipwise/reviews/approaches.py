"""Whether a review solves its rule or samples it, and how long it has for either."""

from dataclasses import replace
from typing import NamedTuple

from pipwise.api.budget import Budget, is_out_of_time
from pipwise.api.good_play import Schooling
from pipwise.api.loader import NotationRule
from pipwise.api.plays import with_player
from pipwise.api.question import Question
from pipwise.api.solver import Solver
from pipwise.errors import LimitError, Remedy, UnsolvableError
from pipwise.limits import Limits, Progress
from pipwise.reviews.courses import SEED
from pipwise.reviews.subject import Subject

PATIENCE = 60
"""The seconds that solving may take, unless a budget is given or a limit is raised."""

LEARNING, PLAYING = 12, 18
"""The seconds for each, unless a budget is given."""

LEARNING_SHARE = LEARNING / (LEARNING + PLAYING)

_SHORTEST_TRY, LEAST_TO_SAMPLE = 5, 2
"""Solving may take half of a budget, or else these first seconds. Sampling needs the second."""

_FEWEST_STATES = 1_000
"""A lower limit than this leaves no room to learn or to sample either, so it stops the review."""

_OF_SIZE = ("states", "memory", "seconds", "options")


class Unsolved(NamedTuple):
    """A question that is to be sampled."""

    question: Question
    budget: Budget
    why: str
    """What stopped the solver; empty if good play was asked for."""


def approached(
    question: Question, seconds: float | None, limits: Limits, progress: Progress | None
) -> Subject | Unsolved:
    """The solved rule, if it can be had. Where good play is asked for, that takes a player who proved to be best."""
    budget, to_solve = Budget(min(seconds or limits.seconds, limits.seconds), limits, progress), question
    if question.good:
        from pipwise.api.schools import for_best_play

        question = _taught(question, budget, seconds)
        if not (question.good and question.good.player and question.good.player.is_best):
            return Unsolved(question, _for_sampling(question, budget, seconds), "")
        to_solve = for_best_play(question, limits)
    patience = _patience(budget, seconds)
    try:
        return Subject(Solver(to_solve, False, replace(limits, seconds=patience), progress), budget)
    except UnsolvableError as error:
        if budget.left < LEAST_TO_SAMPLE:
            raise
        why = error.message
    except LimitError as error:
        is_too_large = error.limit in _OF_SIZE and not isinstance(question.rule, NotationRule)
        if not is_too_large or limits.states < _FEWEST_STATES or budget.left < LEAST_TO_SAMPLE:
            if seconds and seconds < limits.seconds and is_out_of_time(error):
                hint = Remedy.MORE_TIME() + ", or try smaller parameters."
                raise LimitError(f"solving the rule takes more than the budget of {seconds:g} seconds", hint) from None
            raise
        why = f"solving takes more than {patience:g} seconds" if is_out_of_time(error) else error.message
    return Unsolved(question, _for_sampling(question, budget, seconds), why)


def _patience(budget: Budget, seconds: float | None) -> float:
    limits, usual = budget.limits, Limits()
    if seconds:
        return max(budget.seconds / 2, min(budget.seconds, _SHORTEST_TRY))
    is_raised = limits.states > usual.states or limits.seconds > usual.seconds
    return limits.seconds if is_raised else min(limits.seconds, PATIENCE)


def _taught(question: Question, budget: Budget, seconds: float | None) -> Question:
    assert question.good
    schooling = question.good.schooling or Schooling(min(LEARNING_SHARE * budget.seconds, seconds or LEARNING))
    good = question.good if question.good.player else replace(question.good, schooling=schooling)
    return taught_within(replace(question, good=good), budget)


def taught_within(question: Question, budget: Budget) -> Question:
    """Learning keeps its own time. Getting ready for it may run over the budget, since a late answer beats none."""
    budget.begin("Learning to play")
    return with_player(question, SEED, budget.limits, budget.progress)


def _for_sampling(question: Question, budget: Budget, seconds: float | None) -> Budget:
    if not seconds:
        budget.seconds = min(budget.seconds, budget.spent + PLAYING + LEARNING * (not question.good))
    return budget
