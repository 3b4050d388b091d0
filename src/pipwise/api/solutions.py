"""Solves a rule."""

from collections.abc import Mapping
from typing import Any

from pipwise.api.loader import NotationRule
from pipwise.api.oversights import warn_of_oversights
from pipwise.api.question import Question, pose
from pipwise.api.result import Result
from pipwise.api.solver import Solver
from pipwise.api.strategy import StrategyCursor
from pipwise.language.advice import Cursor
from pipwise.language.aims import Goal
from pipwise.language.policies import Policies
from pipwise.language.rules import AnyRule
from pipwise.limits import Limits, Progress, limited


def solve(
    rule: AnyRule | str,
    params: Mapping[str, Any] | None = None,
    *,
    exact: bool = False,
    goal: Goal | None = None,
    policy: Policies | None = None,
    tolerance: float | None = None,
    limits: Limits | None = None,
    progress: Progress | None = None,
) -> Result:
    """The score, outcome table and strategy of a rule under best play.

    `rule` is a rule, a name that `load` takes, or dice notation. `exact` gives fractions. `goal` replaces the score.
    `policy` fixes side 0, or with "1:NAME" or a mapping either side; a side that is not fixed plays its best reply.
    `tolerance` accepts a bound this wide on the score, for a quicker answer to a large rule with secrets.
    `progress` is called with a line of text, from another thread, once the work has taken a second.
    """
    with limited(limits):
        question = pose(rule, params, goal, policy, tolerance=tolerance)
    result = solve_question(question, exact=exact, limits=limits, progress=progress)
    warn_of_oversights(question)
    return result


def solve_question(
    question: Question, *, exact: bool = False, limits: Limits | None = None, progress: Progress | None = None
) -> Result:
    solver = Solver(question, exact, limits, progress, abridging=True)
    if isinstance(question.rule, NotationRule):
        from pipwise.api.dice_result import DiceResult

        return DiceResult(solver, question.rule)
    return Result(solver, solver.whole)


def lazy_cursor(question: Question, *, limits: Limits | None = None, progress: Progress | None = None) -> Cursor:
    """A cursor that solves the rule when it is first asked for advice."""
    return StrategyCursor(Solver(question, False, limits, progress, abridging=True))
