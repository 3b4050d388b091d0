"""Decides how the variants are weighed: solved if the present rule can be, and otherwise sampled."""

import math
from dataclasses import replace
from typing import NamedTuple

from pipwise.api.budget import Budget
from pipwise.api.good_play import GoodPlay, Schooling
from pipwise.api.question import Question
from pipwise.api.simulations import PLAYS
from pipwise.errors import LimitError, UnsolvableError
from pipwise.plays.runner import Unsolved
from pipwise.worths.samples import SamplingScale
from pipwise.worths.scales import Scale, SolvingScale

_SOLVING, _LEARNING = 0.35, 0.25
"""Each may take this share of the time that is left when its turn comes."""
_PLAYING, _PLAYING_WITH_LESSONS = 0.6, 0.35
"""The share of the time left that the plays of all the first steps should take."""
_GOOD_PLAY = (
    "Good play is a player taught the present rule. One taught a step's rule takes its place where it does better. "
    "The intervals allow for the dice, and not for the players' mistakes."
)
_SAVED_PLAYER = (
    "The saved player plays every step, though it learnt only the present rule. "
    "A step that calls for new tactics may be worth more than is shown."
)


class Sampling(NamedTuple):
    n: int | None
    """If given, the rule is sampled even if it can be solved."""
    seed: int
    is_timed: bool
    """Whether there may be fewer plays than `n`, to keep to the time."""


def scale_for(question: Question, budget: Budget, moves: int, sampling: Sampling) -> Scale:
    """One that has weighed the present rule."""

    def sampled(asked: Question, kind: type[SamplingScale], share: float, may_solve: bool = False) -> Scale:
        scale = kind(asked, budget, sampling.seed, sampling.n or PLAYS, may_solve)
        seconds = share * budget.left / (moves + 1) if sampling.is_timed else math.inf
        scale.start(budget.begin("Playing the present rule"), seconds)
        return scale

    if question.good and question.good.player and not question.good.player.is_best:
        scale = sampled(question, SamplingScale, _PLAYING)
        scale.notes.append(_SAVED_PLAYER)
        return scale
    best = replace(question, good=None)
    if not sampling.n and (solved := _solved(best, budget) or _roughly_solved(best, budget)):
        return solved
    try:
        return sampled(best, SamplingScale, _PLAYING)
    except Unsolved:
        if sampling.n and _solved(best, budget):
            return sampled(best, SamplingScale, _PLAYING, may_solve=True)
    from pipwise.worths.players import UNTIMED_LESSON, ChallengingScale, taught

    limits, began = budget.begin("Learning to play"), budget.spent
    plays = question.good.schooling.plays if question.good else None
    schooling = Schooling(None if plays else _LEARNING * limits.seconds, plays)
    question = taught(question, schooling, sampling.seed, limits, budget.progress)
    lesson = budget.spent - began if plays else UNTIMED_LESSON * (not sampling.is_timed)
    scale = sampled(question, ChallengingScale, _PLAYING_WITH_LESSONS)
    scale.seconds = 2 * scale.seconds + lesson
    scale.notes.append(_GOOD_PLAY)
    return scale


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
    good = GoodPlay(frozenset(), Schooling(), beside=question.policies)
    rough = for_best_play(replace(question, good=good), budget.begin("Looking at the secrets", _SOLVING))
    return _solved(rough, budget) if rough.tolerance else None
