"""Solves one cell. This is the job that workers run."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from pipwise.api.loader import NotationRule
from pipwise.api.oversights import oversights_of_cell
from pipwise.api.question import Question
from pipwise.api.reports.seats import solved_seats
from pipwise.api.result import Result, solved_of
from pipwise.api.solutions import solve_question
from pipwise.dice.exact import Exact, exact_number
from pipwise.errors import BoundNote, PipwiseError, Remedy, TieNote, Unanswerable, suggest
from pipwise.language.outcomes import fields_of
from pipwise.language.pauses import label
from pipwise.solvers.arithmetic import ROUNDING, TOLERANCE
from pipwise.solvers.drift import drift
from pipwise.solvers.precision import is_tight
from pipwise.sweeps.plan import At, Part, Plan

_NEAR_AN_END = 1e-6
_NEAR_BEST = "Play is only near best. The figure is for that play, and best play may give another."


class Figures(NamedTuple):
    """What is kept of a result, under the names that a Cell has."""

    score: float | Fraction
    error: float | None
    unresolved: float
    is_chance: bool
    is_settled: bool
    has_choices: bool
    notes: tuple[str, ...]
    scores: tuple[float | Fraction, ...] | None = None

    def will_do(self, tolerance: float | None) -> bool:
        """Whether it is as good as was asked for, so that higher limits need not be tried."""
        is_whole = self.unresolved <= TOLERANCE or (tolerance is not None and self.error is not None)
        return is_whole and is_tight(self.error or 0, self.score, tolerance)


def solve_cell(plan: Plan, at: At) -> Figures:
    question = replace(plan.question(at), is_one_of_many=True)
    result = solve_question(question, exact=plan.exact)
    if plan.part:
        return _bounded_part(question, result, plan.part)
    refuse_no_score(question, result)
    if result.scores:
        scores, bound = tuple(solved_seats(question, result).scores), result.gain and float(result.gain)
        flags = result.is_chance, False, result.has_choices
        return Figures(scores[0], bound, float(result.unresolved), *flags, tuple(result.notes), scores)
    score, error = result.score, result.error and float(result.error)
    is_plain = error is not None and is_tight(error, score, plan.tolerance) and result.exact == plan.exact
    told = oversights_of_cell(question) if is_plain else result.notes
    notes = tuple(note for note in told if not isinstance(note, TieNote))
    is_settled = result.is_chance and not result.is_near_best and _is_settled(result, question.aim.worth)
    return Figures(score, error, float(result.unresolved), result.is_chance, is_settled, result.has_choices, notes)


def refuse_no_score(question: Question, result: Result) -> None:
    if not any(result.scores or [result.score]) and question.aim.all_worthless and not _scores(result):
        raise no_score(question)


def no_score(question: Question) -> PipwiseError:
    message = f"{question.rule.__name__} has no score to compare: its outcome is not a number"
    return PipwiseError(Unanswerable(message), Remedy.GOAL_OR_FIELD())


def _scores(result: Result) -> bool:
    """Whether the rule calls `score`, so that a score of 0 means something."""
    explorer = solved_of(result).explorer
    return explorer.scored or explorer.machine.constants.scores


def _is_settled(result: Result, worth: Callable[[Any], Exact]) -> bool:
    """Near either end floats cannot tell certain from nearly so, but the table can."""
    if result.unresolved or min(result.score, 1 - result.score) > _NEAR_AN_END:
        return False
    try:
        return len({worth(outcome) for outcome, _ in result.table}) == 1
    except PipwiseError:  # score= needs more of the outcome than the table keeps
        return False


def _bounded_part(question: Question, result: Result, part: Part) -> Figures:
    """Where floats give too wide a bound, it is the exact figure, rounded."""
    found = _part_of(question, result, part)
    if result.is_near_best:
        return found._replace(error=None, is_settled=False, notes=(_NEAR_BEST, *found.notes))
    if found.error is None or found.unresolved or is_tight(found.error, found.score, question.tolerance):
        return found
    exact = _part_of(question, solve_question(question, exact=True), part)
    if not isinstance(exact.score, Fraction):
        return found
    return exact._replace(score=float(exact.score), error=math.ulp(float(exact.score)))


def _part_of(question: Question, result: Result, part: Part) -> Figures:
    """Read off the outcome table, as `odds` does. Play is still for the score."""
    found = [(part_value(outcome, part.field), chance) for outcome, chance in result.table]
    rows = [(part_worth(value, part), chance) for value, chance in found]
    is_chance = part.has_range or all(isinstance(value, bool) for value, _ in found)
    cut_off = float(result.unresolved)
    score: float | Fraction
    error: float | None
    if result.exact:
        score, error = sum((worth * Fraction(chance) for worth, chance in rows), Fraction(0)), 0.0
    else:
        score = math.fsum(worth * chance for worth, chance in rows)
        score, error = min(score, 1.0) if is_chance else score, None
        solution = None if isinstance(question.rule, NotationRule) else solved_of(result).solution
        astray, ends = (drift(solution), len(solution.graph.ends())) if solution else (0.0, 0)
        if astray is not None and (is_chance or not cut_off):
            largest = max((abs(float(worth)) for worth, _ in rows), default=0.0)
            error = largest * (astray + (ends + 4) * ROUNDING) + 2 * cut_off
    is_bounded = error is not None and not result.has_choices
    notes = [note for note in result.notes if not (is_bounded and isinstance(note, BoundNote))]
    is_settled = is_chance and not cut_off and len({worth for worth, _ in rows}) == 1
    return Figures(score, error, cut_off, is_chance, is_settled, result.has_choices, tuple(notes))


def part_value(outcome: Any, field: str | None) -> Any:
    named = fields_of(outcome)
    if named is None and isinstance(outcome, tuple):
        named = {str(at): item for at, item in enumerate(outcome)}
    if field is None and named:
        raise PipwiseError(
            Unanswerable("the outcome has several fields"), f"Name one with --field: {', '.join(named)}."
        )
    if field is None or (field == "outcome" and not named):
        return outcome
    if field not in (named := named or {}):
        raise PipwiseError(Unanswerable(f"the outcome has no field {field}"), suggest(field, named, "fields"))
    return named[field]


def part_worth(value: Any, part: Part) -> Exact:
    if (number := exact_number(value)) is None:
        hint = f"For its chance, give a goal, as in --goal \"{part.field or 'outcome'} == '{label(value)}'\"."
        raise PipwiseError(f"the {part.field or 'outcome'} {label(value)} is not a number", hint)
    if not part.has_range:
        return number
    return int((part.least is None or number >= part.least) and (part.most is None or number <= part.most))
