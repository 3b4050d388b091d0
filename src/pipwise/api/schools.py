"""Teaches the good player that a question asks for, and gives its cursor."""

import time
from contextlib import suppress
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from pipwise.api.good_play import SECONDS, Schooling, Stoppable
from pipwise.api.good_player import CurvePoint, GoodPlayer
from pipwise.api.intervals import interval_for
from pipwise.api.question import Question
from pipwise.api.solver import Solver
from pipwise.api.stamps import stamp_of
from pipwise.api.strategy import StrategyCursor
from pipwise.errors import LimitError
from pipwise.language.advice import Cursor
from pipwise.language.aims import nothing_to_play_for
from pipwise.learn.batches import MOST_AT_REVEAL, MOST_OPTIONS
from pipwise.learn.cursor import LearntCursor
from pipwise.learn.learner import Budget, Learner
from pipwise.learn.supplies import Supply
from pipwise.learn.trials import Trials
from pipwise.limits import Limits, Progress, Watch, current_limits, watched
from pipwise.machine.hidden_chance import refuse_chance_in

_SOLVING_SHARE, _MOST_STATES = 0.3, 4_000_000
_STEPS_FOR_A_PLAY, _LEAST_STEPS = 4, 20_000
"""With a budget of plays, exploring may take so many steps."""
_PLAYS_FOR_A_TRIAL, _FEWEST_TRIALS, _MOST_TRIALS = 60, 40, 20_000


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
    schooling = good.schooling or Schooling(SECONDS)
    stamp = stamp_of(question.rule, question.values, question.aim.goal)
    if solver := _solved(question, schooling, limits, progress):
        player = GoodPlayer(0, time.monotonic() - began, stamp, has_two_sides=1 in solver.whole.explorer.graph.sides)
        return replace(question, good=replace(good, player=player, solver=solver))
    with watched(replace(limits, seconds=limits.seconds + (schooling.seconds or 0)), progress) as watch:
        learner = _learnt(question, Budget(schooling.seconds, schooling.plays, began), seed, watch, notes)
        plays, seconds, brain = learner.milestones[-1]
        player = GoodPlayer(plays, seconds, stamp, brain, has_two_sides=learner.has_two_sides)
        if notes is not None:
            watch.status = lambda: Stoppable("Measuring the learning curve")
            with suppress(KeyboardInterrupt):
                player = _with_curve(player, learner, seed, question.aim.sign)
    return replace(question, good=replace(good, player=player))


def _solver_for(question: Question, limits: Limits | None, progress: Progress | None) -> Solver:
    assert question.good
    return Solver(replace(question, policies=question.good.beside, good=None), False, limits, progress, abridging=True)


def _solved(question: Question, schooling: Schooling, limits: Limits, progress: Progress | None) -> Solver | None:
    """No play is better than best play, so a part of the budget goes to trying for that."""
    seconds = min(limits.seconds, _SOLVING_SHARE * schooling.seconds) if schooling.seconds else limits.seconds
    brief = replace(limits, states=min(limits.states, _MOST_STATES), seconds=seconds)
    solver = _solver_for(question, brief, progress and (lambda _: progress("Seeing whether the rule can be solved")))
    if schooling.plays:
        solver.most_steps = _LEAST_STEPS + _STEPS_FOR_A_PLAY * schooling.plays
    try:
        solver.whole  # noqa: B018
    except LimitError as error:
        if error.limit == "step_seconds":
            raise
        return None
    solver.limits, solver.progress, solver.most_steps = limits, progress, None
    return solver


def _supply(question: Question, watch: Watch) -> Supply:
    return Supply(question.rule, question.values, question.aim, watch)


def _learnt(question: Question, budget: Budget, seed: int, watch: Watch, notes: list[str] | None) -> Learner:
    refuse_chance_in(question.aim, ())
    watch.status, watch.in_rule = lambda: "Getting ready to learn", True
    learner = Learner(lambda: _supply(question, watch), budget, seed)
    supply = learner.first.supply

    def status() -> str:
        slow = f"\nIt learns in Python, which is slower ({supply.why_slow})." * bool(supply.why_slow)
        return Stoppable(f"Learning: {learner.share_done:.0%} done, {learner.plays:,} plays" + slow)

    if learner.first.records.kinds and question.aim.kinds and question.aim.all_worthless and not supply.has_scores:
        raise nothing_to_play_for(question.rule)
    watch.status = status
    try:
        learner.learn()
    except KeyboardInterrupt:
        if notes is None:
            raise
        notes.append(f"Learning was stopped after {learner.seconds:.0f} seconds. What was learnt by then is kept.")
    if notes is not None and supply.why_slow:
        notes.append(f"The rule was learnt in Python, which is far slower ({supply.why_slow}).")
    if notes is not None and learner.first.records.has_skipped:
        most = f"{MOST_OPTIONS} options of a choice, or {MOST_AT_REVEAL} for each side of a reveal"
        notes.append(f"The player looks at no more than {most}, so here it may miss the best one.")
    return learner


def _with_curve(player: GoodPlayer, learner: Learner, seed: int, sign: int) -> GoodPlayer:
    """Side 1 is always the finished player."""
    count = min(max(player.plays // _PLAYS_FOR_A_TRIAL, _FEWEST_TRIALS), _MOST_TRIALS)
    milestones = [*learner.milestones[:-1], last := learner.milestones[-1]._replace(seconds=player.seconds)]
    trials = Trials(learner.first, seed, count)
    with threadpool_limits(1):
        found = [trials.scores(each.brain, last.brain) for each in milestones]
    curve = []
    for (plays, seconds, _), scores in zip(milestones, found, strict=True):
        if scores is None:
            curve.append(CurvePoint(plays, seconds, None, None))
            continue
        mean, spread = sign * float(scores.mean()) + 0, float(scores.std(ddof=1))
        ends = interval_for(mean, spread, len(scores), last.brain.network.is_chance)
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
    supply = _supply(question, Watch())
    supply.why_slow = "advice is to be shown" * for_show
    question.aim.kinds |= {bool} if brain.network.is_chance else set()
    return LearntCursor(supply, brain)
