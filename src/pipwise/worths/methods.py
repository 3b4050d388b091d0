"""Decides how the variants are weighed: solved if the present rule can be, and otherwise sampled."""

import math
from dataclasses import replace
from typing import NamedTuple

from pipwise.api.budget import Budget
from pipwise.api.good_play import GoodPlay, Schooling
from pipwise.api.question import Question, may_have_secrets
from pipwise.api.result import Result
from pipwise.api.simulations import PLAYS
from pipwise.api.solutions import solve_question
from pipwise.errors import LimitError, UnsolvableError
from pipwise.plays.runner import Unsolved
from pipwise.worths.samples import SamplingScale
from pipwise.worths.scales import Scale, SolvingScale

_SOLVING, _LEARNING = 0.35, 0.25
"""Each may take this share of the time that is left when its turn comes."""
_PLAYING, _PLAYING_WITH_LESSONS = 0.6, 0.35
"""The share of the time left that the plays of all the first steps should take."""
_MOST_FOR_ONE = 0.25
_UNSOLVED = "The rule was not solved within its limits and its share of the time, so it was sampled."
_UNLEARNT = (
    "Every play of the present rule scored the same. The player may not have learnt it, "
    "and best play may score far more. Give it more time."
)
_GOOD_PLAY = (
    "Good play is a player taught the present rule. One taught a step's rule takes its place where it does better. "
    "The intervals allow for the dice, and not for the players' mistakes."
)
_SAVED_PLAYER = (
    "One player plays every step, though it learnt only the present rule. "
    "A step that calls for new tactics may be worth more than is shown."
)


class Sampling(NamedTuple):
    n: int | None
    """If given, the rule is sampled even if it can be solved."""
    seed: int
    is_timed: bool
    """Whether there may be fewer plays than `n`, to keep to the time."""

    @property
    def plays(self) -> int:
        return self.n or PLAYS


def scale_for(question: Question, budget: Budget, moves: int, sampling: Sampling) -> Scale:
    """One that has weighed the present rule."""
    if question.good and question.good.player and not question.good.player.is_best:
        saved = _started(SamplingScale(question, budget, sampling.seed, sampling.plays), sampling, _PLAYING / moves)
        saved.notes.append(_SAVED_PLAYER)
        return saved
    best = replace(question, good=None)
    if not sampling.n and (solved := _solved(best, budget) or _roughly_solved(best, budget)):
        return solved
    notes = [_UNSOLVED] * (not sampling.n)
    scale = SamplingScale(best, budget, sampling.seed, sampling.plays)
    try:
        _started(scale, sampling, _PLAYING / moves)
    except Unsolved:
        if sampling.n and _solved(best, budget):
            scale.may_solve = True
            return _started(scale, sampling, _PLAYING / moves)
        scale = _with_good_play(question, budget, moves, sampling)
    scale.notes = notes + scale.notes
    return scale


def _started(scale: SamplingScale, sampling: Sampling, share: float) -> SamplingScale:
    """The plays of the present rule may take this share of the time left."""
    seconds = min(share, _MOST_FOR_ONE) * scale.budget.left if sampling.is_timed else math.inf
    scale.start(scale.budget.begin("Playing the present rule"), seconds)
    return scale


def _with_good_play(question: Question, budget: Budget, moves: int, sampling: Sampling) -> SamplingScale:
    from pipwise.worths.players import UNTIMED_LESSON, ChallengingScale, taught

    limits, began = budget.begin("Learning to play"), budget.spent
    plays = question.good.schooling.plays if question.good else None
    schooling = Schooling(None if plays else _LEARNING * limits.seconds, plays)
    question = taught(question, schooling, sampling.seed, limits, budget.progress)
    lesson = budget.spent - began if plays else UNTIMED_LESSON * (not sampling.is_timed)
    scale = ChallengingScale(question, budget, sampling.seed, sampling.plays)
    _started(scale, sampling, _PLAYING_WITH_LESSONS / moves)
    scale.seconds = 2 * scale.seconds + lesson
    is_flat = bool((scale.present.plays == scale.present.plays[0]).all())
    scale.notes += [_GOOD_PLAY, *[_UNLEARNT] * is_flat]
    return scale


def solved_scale(question: Question, budget: Budget, result: Result) -> Scale:
    scale = SolvingScale(question, budget)
    scale.start(result)
    return scale


def _solved(question: Question, budget: Budget) -> Scale | None:
    try:
        limits = budget.begin("Solving the present rule", _SOLVING, is_strict=True)
        return solved_scale(question, budget, solve_question(question, limits=limits, progress=budget.progress))
    except LimitError as error:
        if error.limit == "step_seconds":
            raise
        return None
    except UnsolvableError:
        return None


def _roughly_solved(question: Question, budget: Budget) -> Scale | None:
    """With secrets, a bound that is small beside the spread of the score comes far sooner than a tight one."""
    from pipwise.api.schools import for_best_play

    if question.tolerance or not may_have_secrets(question):
        return None
    good = GoodPlay(frozenset(), Schooling(), beside=question.policies)
    rough = for_best_play(replace(question, good=good), budget.begin("Looking at the secrets", _SOLVING))
    return _solved(rough, budget) if rough.tolerance else None
