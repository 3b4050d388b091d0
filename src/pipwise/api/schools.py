"""Teaches the good player that a question asks for, and gives its cursor."""

import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np
from threadpoolctl import threadpool_limits

from pipwise.api.good_play import SECONDS, GoodPlay, Schooling, Stoppable
from pipwise.api.good_player import CurvePoint, GoodPlayer
from pipwise.api.intervals import interval_for
from pipwise.api.question import Question, may_have_secrets
from pipwise.api.solver import Solver
from pipwise.api.stamps import Stamp, stamp_of
from pipwise.api.strategy import StrategyCursor
from pipwise.errors import PipwiseError, Remedy
from pipwise.language.advice import Cursor
from pipwise.language.aims import nothing_to_play_for
from pipwise.language.pauses import SecretMet
from pipwise.learn.batches import MOST_AT_REVEAL, MOST_CELLS, MOST_OPTIONS
from pipwise.learn.courses import Budget, Course
from pipwise.learn.cursor import LearntCursor
from pipwise.learn.hidden.cursor import SecretCursor
from pipwise.learn.hidden.instincts import Instinct
from pipwise.learn.hidden.learner import SecretLearner
from pipwise.learn.hidden.rehearsals import Rehearsal
from pipwise.learn.learner import Learner
from pipwise.learn.supplies import Supply
from pipwise.limits import Limits, Progress, Watch, current_limits, watched
from pipwise.machine.hidden_chance import refuse_chance_in
from pipwise.machine.machine import Machine
from pipwise.plays.runner import Terms

_SOLVING_SHARE, _MOST_STATES = 0.3, 4_000_000
_STEPS_FOR_A_PLAY, _LEAST_STEPS = 4, 20_000
"""With a budget of plays, exploring may take so many steps."""
_PLAYS_FOR_A_TRIAL, _FEWEST_TRIALS, _MOST_TRIALS = 60, 40, 20_000
_TOLERANCE, _PILOTS, _PILOT_PAUSES = 0.001, 100, 5000
"""With secrets, a bound will do that is this share of the spread of the score, in a few plays by lot."""
_NO_SECRET = (
    "The rule uses seen_by, so the player goes only by what its side has seen, though no play had a secret. "
    "It may learn better from a rule without that word."
)


def taught(
    question: Question,
    seed: int,
    limits: Limits | None = None,
    progress: Progress | None = None,
    notes: list[str] | None = None,
) -> Question:
    """The question with its good player.

    With `notes`, the player also gets a learning curve, and Ctrl-C only cuts the learning short. They are told of that.
    """
    good = question.good
    if not good or good.player:
        return question
    limits, began = limits or current_limits(), time.monotonic()
    if solved := with_best_player(question, limits, progress):
        return solved
    return with_learnt_player(question, seed, limits, progress, notes, began)


def with_learnt_player(
    question: Question, seed: int, limits: Limits, progress: Progress | None, notes: list[str] | None, began: float
) -> Question:
    """As `taught`, with no try at solving. The time to learn counts from `began`, by the monotonic clock."""
    good = question.good
    assert good
    schooling = good.schooling or Schooling(SECONDS)
    budget = Budget(schooling.seconds, schooling.plays, began)
    limits = replace(limits, seconds=limits.seconds + (schooling.seconds or 0))
    refuse_chance_in(question.aim, ())
    if not may_have_secrets(question):
        with suppress(SecretMet), watched(limits, progress) as watch:
            watch.status, watch.in_rule = lambda: "Getting ready to learn", True
            learner = Learner(lambda: _supply(question, watch), budget, seed)
            return _learnt(question, learner, learner.first.supply, seed, notes)
    rehearsal = _rehearsal(question, limits, progress)
    with rehearsal.running() as watch:
        watch.status = lambda: "Getting ready to learn"
        question = _learnt(question, SecretLearner(rehearsal, budget, seed), _supply(question, watch), seed, notes)
    if notes is not None and rehearsal.sides and not rehearsal.has_secrets:
        notes.append(_NO_SECRET)
    return question


def with_best_player(question: Question, limits: Limits | None, progress: Progress | None) -> Question | None:
    """The question with the solver as its good player, if that takes only a part of the budget."""
    assert question.good
    began, schooling = time.monotonic(), question.good.schooling or Schooling(SECONDS)
    if not (solver := _solved(question, schooling, limits or current_limits(), progress)):
        return None
    return with_solver(question, solver, time.monotonic() - began)


def with_solver(question: Question, solver: Solver, seconds: float = 0.0) -> Question:
    """The question with this solver as its good player."""
    good = question.good or GoodPlay(frozenset(), Schooling(), beside=question.policies)
    player = GoodPlayer(0, seconds, _stamp(question), has_two_sides=any(solver.whole.explorer.graph.sides))
    return replace(question, good=replace(good, player=player, solver=solver))


def for_best_play(question: Question, limits: Limits | None) -> Question:
    """What is solved in the place of good play. It is the same in every process."""
    assert question.good
    tolerance = question.tolerance or (_tolerance(question, limits) if may_have_secrets(question) else None)
    return replace(question, policies=question.good.beside, good=None, tolerance=tolerance)


def _tolerance(question: Question, limits: Limits | None) -> float | None:
    limits = limits or current_limits()
    rehearsal = _rehearsal(question, replace(limits, pauses=min(limits.pauses, _PILOT_PAUSES)), None)
    scores = list[float]()
    rehearsal.seed("tolerance")
    with suppress(PipwiseError), rehearsal.running() as watch:  # The solver has its own words for a fault.
        while len(scores) < _PILOTS and watch.steps < _PILOT_PAUSES:
            scores.append(rehearsal.played(*[lambda outlook: np.ones(len(outlook.menu.places))] * 2).score)
    return float(f"{_TOLERANCE * np.std(scores or [0]):.0e}") or None


def _stamp(question: Question) -> Stamp:
    return stamp_of(question.rule, question.values, question.aim.goal)


def _solver_for(question: Question, limits: Limits | None, progress: Progress | None) -> Solver:
    return Solver(for_best_play(question, limits), False, limits, progress, abridging=True)


def _solved(question: Question, schooling: Schooling, limits: Limits, progress: Progress | None) -> Solver | None:
    """No play is better than best play, so a part of the budget goes to trying for that."""
    seconds = min(limits.seconds, _SOLVING_SHARE * schooling.seconds) if schooling.seconds else limits.seconds
    brief = replace(limits, states=min(limits.states, _MOST_STATES), seconds=seconds)
    solver = _solver_for(question, brief, progress and (lambda _: progress("Seeing whether the rule can be solved")))
    if schooling.plays:
        solver.most_steps = _LEAST_STEPS + _STEPS_FOR_A_PLAY * schooling.plays
    if not solver.solves():
        return None
    solver.limits, solver.progress, solver.most_steps = limits, progress, None
    return solver


def _supply(question: Question, watch: Watch) -> Supply:
    return Supply(question.rule, question.values, question.aim, watch)


def _rehearsal(question: Question, limits: Limits, progress: Progress | None) -> Rehearsal:
    return Rehearsal(Terms(question.rule, question.values, question.aim, {}, cast(Cursor, None), limits, progress))


def _learnt(question: Question, learner: Course[Any], supply: Supply, seed: int, notes: list[str] | None) -> Question:
    assert question.good
    watch, told = supply.watch, list[str]()

    def status() -> str:
        slow = f"\nIt learns in Python, which is slower ({supply.why_slow})." * bool(supply.why_slow)
        return Stoppable(f"Learning: {learner.share_done:.0%} done, {learner.plays:,} plays" + slow)

    if learner.has_choices and question.aim.kinds and question.aim.all_worthless and not supply.has_scores:
        raise nothing_to_play_for(question.rule)
    watch.status = status
    try:
        learner.learn()
    except KeyboardInterrupt:
        if notes is None:
            raise
        told.append(f"Learning was stopped after {learner.seconds:.0f} seconds. What was learnt by then is kept.")
    if supply.why_slow:
        told.append(f"The rule was learnt in Python, which is far slower ({supply.why_slow}).")
    plays, seconds, brain = learner.milestones[-1]
    if learner.has_skipped:
        at_reveal = f", or {MOST_AT_REVEAL} for each side of a reveal" * (not isinstance(brain, Instinct))
        most = f"{MOST_OPTIONS} options of a choice{at_reveal}"
        most += f", and fewer if they make more than {MOST_CELLS:,} sets" * (question.aim.sides > 2)
        told.append(f"The player looks at no more than {most}, so here it may miss the best one.")
    player = GoodPlayer(plays, seconds, _stamp(question), brain, has_two_sides=learner.has_two_sides)
    if notes is not None:
        watch.status = lambda: Stoppable("Measuring the learning curve")
        with suppress(KeyboardInterrupt):
            player = _with_curve(player, learner, seed, question.aim.sign)
        notes += told
    return replace(question, good=replace(question.good, player=player))


def _with_curve(player: GoodPlayer, learner: Course[Any], seed: int, sign: int) -> GoodPlayer:
    """Every other side is the finished player."""
    count = min(max(player.plays // _PLAYS_FOR_A_TRIAL, _FEWEST_TRIALS), _MOST_TRIALS)
    milestones = [*learner.milestones[:-1], last := learner.milestones[-1]._replace(seconds=player.seconds)]
    trial = learner.trial(seed, count)
    with threadpool_limits(1):
        found = [trial(each.brain, last.brain) for each in milestones]
    curve = []
    for (plays, seconds, _), scores in zip(milestones, found, strict=True):
        if scores is None:
            curve.append(CurvePoint(plays, seconds, None, None))
            continue
        mean, spread = sign * float(scores.mean()) + 0, float(scores.std(ddof=1))
        ends = interval_for(mean, spread, len(scores), last.brain.is_chance)
        curve.append(CurvePoint(plays, seconds, mean, ends))
    halfway = min(range(len(milestones)), key=lambda at: abs(milestones[at].plays - last.plays / 2))
    before, after, is_improving = found[halfway], found[-1], None
    if after is not None and before is not after:
        gains = after - (0 if before is None else before)
        is_improving = before is None or bool(gains.mean() > 2 * gains.std(ddof=1) / np.sqrt(len(gains)))
    return replace(player, curve=tuple(curve), is_improving=is_improving)


def good_cursor(question: Question, limits: Limits | None, progress: Progress | None, for_show: bool) -> Cursor:
    """For a question that has been `taught`. Unless it is `for_show`, advice may leave out what the options are."""
    assert question.good
    assert question.good.player
    if not (brain := question.good.player._brain):
        return StrategyCursor(question.good.solver or _solver_for(question, limits, progress))
    question.aim.kinds |= {bool} if brain.is_chance else set()
    if isinstance(brain, Instinct):
        return SecretCursor(partial(Machine, question.rule, question.values, ()), brain, question.aim.sign, for_show)
    if len(brain.banks) != (question.aim.sides or 1):
        raise PipwiseError("this player cannot be used: it learnt with another number of sides", Remedy.LEARN_AGAIN())
    supply = _supply(question, Watch())
    supply.why_slow = "advice is to be shown" * for_show
    return LearntCursor(supply, brain)
