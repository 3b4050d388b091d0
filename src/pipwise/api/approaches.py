"""Finds who plays: the solver if the rule can be solved in a part of the time, and otherwise a learnt player."""

from dataclasses import replace
from time import monotonic

from pipwise.api.budget import Budget
from pipwise.api.good_play import GoodPlay, Schooling
from pipwise.api.question import Question, may_have_secrets
from pipwise.api.solver import Solver

_SOLVING_SHARE, _LEARNING_SHARE = 0.45, 0.55


def player_for(
    question: Question, seed: int, budget: Budget, must_answer: bool = False
) -> tuple[Question, Solver | None]:
    """The question as it is played, with its solver; or else with its learnt player, and none.

    If it `must_answer`, the learning gets its share even after solving has overrun, and the budget grows by that.
    """
    good = question.good
    if good and good.player and not good.player.is_best:
        return question, None
    if good and good.solver:
        return good.solver.question, good.solver
    may_be_rough = not (good or question.tolerance) and may_have_secrets(question)
    share = 0.8 if good and good.player else _SOLVING_SHARE / (1 + may_be_rough)
    if not good and (solver := _solved(question, budget, share)):
        return question, solver
    from pipwise.api.schools import for_best_play, with_learnt_player

    good = good or GoodPlay(frozenset(), Schooling(), beside=question.policies)
    if question.good or may_be_rough:
        rough = for_best_play(replace(question, good=good), budget.limits)
        if solver := _solved(rough, budget, share):
            return rough, solver
    if must_answer:
        budget.seconds = max(budget.seconds, budget.spent + (1 - _SOLVING_SHARE) * budget.seconds)
    left = budget.begin("Learning to play").seconds
    schooling = Schooling(_LEARNING_SHARE * left, good.schooling.plays)
    limits = budget.limits if must_answer else replace(budget.limits, seconds=(1 - _LEARNING_SHARE) * left)
    asked = replace(question, good=replace(good, schooling=schooling, player=None))
    return with_learnt_player(asked, seed, limits, budget.progress, None, monotonic()), None


def _solved(question: Question, budget: Budget, share: float) -> Solver | None:
    solver = Solver(question, False, budget.begin("Solving", share), budget.progress, abridging=True)
    return solver if solver.solves() else None
