"""Decides how the variants are weighed: solved if the present rule can be, and otherwise sampled."""

import math
from dataclasses import replace
from time import monotonic
from typing import NamedTuple

from pipwise.api.budget import Budget
from pipwise.api.good_play import GoodPlay, Schooling
from pipwise.api.question import Question
from pipwise.api.simulations import PLAYS
from pipwise.errors import LimitError, UnsolvableError
from pipwise.plays.runner import Unsolved
from pipwise.worths.samples import SamplingScale
from pipwise.worths.scales import Scale, SolvingScale

_SOLVING, _LEARNING, _FIRST_STEPS = 0.25, 0.35, 0.6
"""Each may take this share of the time that is left when its turn comes."""
_ONE_PLAYER = (
    "One player, taught the present rule, plays every variant. The intervals allow for the dice, and not for its "
    "mistakes, so a step that calls for new tactics may be worth more than is shown."
)


class Sampling(NamedTuple):
    n: int | None
    """If given, the rule is sampled even if it can be solved."""
    seed: int
    is_timed: bool
    """Whether there may be fewer plays than `n`, to keep to the time."""


def scale_for(question: Question, budget: Budget, moves: int, sampling: Sampling) -> Scale:
    """One that has weighed the present rule."""
    if question.good and question.good.player and not question.good.player.is_best:
        return _sampled(question, budget, moves, sampling, False)
    best = replace(question, good=None)
    if not sampling.n and (solved := _solved(best, budget) or _roughly_solved(question, budget)):
        return solved
    try:
        return _sampled(best, budget, moves, sampling, False)
    except Unsolved:
        if sampling.n and _solved(best, budget):
            return _sampled(best, budget, moves, sampling, True)
    return _sampled(_taught(question, budget, sampling.seed), budget, moves, sampling, False)


def _solved(question: Question, budget: Budget) -> Scale | None:
    scale = SolvingScale(question, budget)
    try:
        scale.start(budget.begin("Solving the present rule", _SOLVING, is_strict=True))
    except LimitError as error:
        if error.limit == "step_seconds":
            raise
        return None
    except UnsolvableError:
        return None
    return scale


def _roughly_solved(question: Question, budget: Budget) -> Scale | None:
    """With secrets, a bound that is small beside the spread of the score comes far sooner than a tight one."""
    from pipwise.api.schools import for_best_play, may_have_secrets

    if question.tolerance or not may_have_secrets(question):
        return None
    rough = for_best_play(
        replace(question, good=_good_play(question)), budget.begin("Looking at the secrets", _SOLVING)
    )
    return _solved(rough, budget) if rough.tolerance else None


def _good_play(question: Question) -> GoodPlay:
    return question.good or GoodPlay(frozenset(), Schooling(), beside=question.policies)


def _taught(question: Question, budget: Budget, seed: int) -> Question:
    """One player serves for every variant. One for each would be weak, and their differences would be the learners'."""
    from pipwise.api.schools import with_learnt_player

    limits, good = budget.begin("Learning to play"), _good_play(question)
    schooling = good.schooling if good.schooling.plays else Schooling(_LEARNING * limits.seconds)
    pupil = replace(question, good=replace(good, schooling=schooling, player=None))
    limits = replace(limits, seconds=limits.seconds - (schooling.seconds or 0))
    return with_learnt_player(pupil, seed, limits, budget.progress, None, monotonic())


def _sampled(question: Question, budget: Budget, moves: int, sampling: Sampling, may_solve: bool) -> Scale:
    scale = SamplingScale(question, budget, sampling.seed, sampling.n or PLAYS, may_solve)
    share = 1.0 if sampling.n else _FIRST_STEPS
    seconds = share * budget.left / (moves + 1) if sampling.is_timed else math.inf
    scale.start(budget.begin("Playing the present rule"), seconds)
    scale.notes += [_ONE_PLAYER] * bool(question.good and scale.present.has_choices)
    return scale
