"""The reports of `odds` and `simulate` as text: the answer first, then the table."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from pipwise.api.catalogue import summary
from pipwise.api.question import Question
from pipwise.api.reports.headings import goal_words, heading, manner, measure, range_goal
from pipwise.api.reports.meanings import has_score
from pipwise.api.reports.seats import each_seat, fairness, may_have_others, solved_answer, solved_seats
from pipwise.errors import PipwiseError, Remedy
from pipwise.render.bars import statistics_lines, table_lines
from pipwise.render.figures import (
    Figure,
    counted,
    fine_percent,
    fraction,
    is_wide,
    number,
    percent,
    rough,
    rough_reach,
    score_words,
    size,
    tiny,
    total,
    within,
    within_reach,
)
from pipwise.render.layout import Page, columns, paragraphs
from pipwise.render.seats import Seats
from pipwise.render.table import Table, View

if TYPE_CHECKING:
    from pipwise.api.result import Result

_SHORT_FRACTION = 40
_NEAR_BEST = "The outcomes are those of play that is only near best. The bound is on the score, and not on them."


@dataclass(frozen=True)
class Sample:
    """What `n` plays from `seed` came to."""

    score: float
    """The average score of the plays."""
    interval: tuple[float, float] | None
    """A 95% interval for the true score: Wilson's for a chance, else Student's t. None for a number and one play."""
    n: int
    seed: int
    spread: float
    """The standard deviation of the score of one play."""
    is_chance: bool
    """Whether the score is the share of plays that ended in a yes."""
    has_choices: bool
    """Whether any choice was left to best play."""
    table: list[tuple[Any, float]] = field(repr=False)
    """Each outcome with its share of the plays. Unlike `outcomes`, it keeps 1 and True apart."""
    notes: list[str] = field(repr=False)
    scores: tuple[float, ...] | None = field(default=None, repr=False, kw_only=True)
    """Where each side has a score of its own: the average of each. `score`, `interval` and `spread` are side 0's."""
    intervals: tuple[tuple[float, float] | None, ...] | None = field(default=None, repr=False, kw_only=True)
    """For such a rule: each side's `interval`."""


def sampled_seats(sample: Sample) -> Seats | None:
    """None unless each side has a score."""
    if not sample.scores:
        return None
    intervals = [each for each in sample.intervals or () if each]
    widest = max(intervals, key=lambda ends: ends[1] - ends[0], default=None)
    return Seats(sample.scores, sample.is_chance, None, intervals, decimals_for(widest))


def odds_text(
    question: Question,
    result: "Result",
    table: Table,
    view: View,
    page: Page,
    rivals: Sequence[tuple[str, "Result | None"]],
) -> str:
    """The report on a solved rule. `rivals` are policies to set beside best play; None is one that was not solved."""
    cut_off = [f"Unresolved: {tiny(result.unresolved)} of the chance was cut off, and is in none of these rows."]
    answer = _odds_answer(question, result, table, view, in_full=True)
    seats = solved_seats(question, result) if has_seats(question, result.scores) else None
    return paragraphs(
        [
            heading(question),
            *_with_seats(answer, seats, page),
            table_lines(table, view, page, result.exact),
            statistics_lines(table),
            _comparison(question, comparison_rows(question, result, rivals), page),
            cut_off if result.unresolved else [],
        ]
    )


def has_seats(question: Question, scores: Sequence[Figure] | None) -> bool:
    """Whether each side has a score of its own, which means something."""
    return bool(scores) and has_score(question, scores or ())


def _with_seats(answer: list[str], seats: Seats | None, page: Page) -> list[list[str]]:
    return [[each for line in answer for each in page.wrap(line)], seats.lines(page)] if seats else [answer]


def _odds_answer(question: Question, result: "Result", table: Table, view: View, *, in_full: bool) -> list[str]:
    """With `in_full`, the table follows, and a fraction is written out however long it is."""
    played, goal = manner(question, result.has_choices), goal_words(question)

    def kind(figure: Figure, error: Figure | None) -> str:
        if not (result.exact or (figure is result.score and isinstance(figure, Fraction))):
            return f" ({within(error)})."
        if len(written := fraction(figure)) <= _SHORT_FRACTION:
            return f" (exactly {written})."
        return f". Exactly:\n{written}" if in_full else " (exact)."

    answer = []
    if view.has_range:
        chance, against = table.chance_of(table.between(view.least, view.most))
        shown = chance or min(result.unresolved, math.ulp(0))  # What was cut off may lie in the range.
        told = score_words(range_words(table, view), fine_percent(shown, against), True)
        if result.is_near_best:
            answer.append(f"{told}{manner(question, True, 'near-best play')} ({within(None)}).")
        else:
            answer.append(told + played + kind(chance, result.unresolved))
    if has_seats(question, result.scores):
        return answer + solved_answer(question, result)
    is_scored = has_score(question, [result.score])
    if is_scored and is_wide(result.error):
        told = score_words(measure(question, goal, result.is_chance), short_score(question, result), result.is_chance)
        answer.append(f"{told}{played} ({within_reach(rough_reach(result.score, result.error), result.is_chance)}).")
    elif result.is_chance:
        told = score_words(measure(question, goal, True), fine_percent(*_for_and_against(question, result)), True)
        answer.append(told + played + kind(result.score, result.error))
    elif is_scored:
        told = score_words(measure(question, goal, False), number(_denoised(result)), False)
        answer.append(told + played + kind(result.score, result.error))
    elif not answer:
        figures = "exact" if result.exact else within(result.unresolved)
        answer.append(f"The chance of each outcome{played} ({figures}){':' * in_full}")
    if view.has_range and result.has_choices and goal is None and table.name == "outcome" and not result.is_chance:
        wanted = range_goal(view.least, view.most)
        answer.append(f'Play is for the average. To play for this chance instead, add --goal "{wanted}".')
    return answer + near_best_words(result)


def near_best_words(result: "Result") -> list[str]:
    return [_NEAR_BEST] * result.is_near_best


def simulation_text(question: Question, simulation: Sample, table: Table, view: View, page: Page) -> str:
    """The report on a simulation."""
    seats = sampled_seats(simulation) if has_seats(question, simulation.scores) else None
    answer = _with_seats(sampled_answer(question, simulation, table, view), seats, page)
    return paragraphs([heading(question), *answer, table_lines(table, view, page, False), statistics_lines(table)])


def sampled_answer(question: Question, simulation: Sample, table: Table, view: View) -> list[str]:
    played, goal = manner(question, simulation.has_choices), goal_words(question)
    sample = f"Sampled: {counted(simulation.n, 'play')} from seed {simulation.seed}"
    answer, ends = [], []
    if view.has_range:
        share = percent(*table.chance_of(table.between(view.least, view.most)))
        answer.append(f"{range_words(table, view)} in {share} of the plays{played}.")
    if has_seats(question, simulation.scores) and (seats := sampled_seats(simulation)):
        answer.append(f"{each_seat(question, seats, simulation.has_choices)}.")
        answer += fairness(question, seats) if seats.intervals else []
    elif simulation.is_chance:
        answer.append(f"{measure(question, goal, True)} in {percent(simulation.score)} of the plays{played}.")
        ends = [percent(end) for end in simulation.interval or ()]
    elif has_score(question, [simulation.score, simulation.spread]):
        decimals = decimals_for(simulation.interval)
        answer.append(f"{measure(question, goal, False)}: {number(simulation.score, decimals)} on average{played}.")
        ends = [number(end, decimals) for end in simulation.interval or ()]
    answer.append(f"{sample}; the 95% interval is {ends[0]} to {ends[1]}." if ends else f"{sample}.")
    return answer


def decimals_for(interval: tuple[float, float] | None) -> int:
    """Enough for two digits of the interval's width."""
    width = interval[1] - interval[0] if interval else 0
    return max(1, 1 - math.floor(math.log10(width))) if width else 4


def range_words(table: Table, view: View) -> str:
    name = "The outcome" if table.name == "outcome" else re.sub(r"^side(?= \d$)", "Side", table.name)
    ends = [number(end) for end in (view.least, view.most) if end is not None]
    reach = "inclusive" if len(ends) == 2 else "or more" if view.most is None else "or less"
    return f"{name} is {' to '.join(ends)} {reach}"


def _denoised(result: "Result") -> Figure:
    """The score, or 0 where the bound cannot tell it from 0."""
    return result.score if result.exact or size(result.score) > max(result.error or 0, 1e-12) else 0


def _for_and_against(question: Question, result: "Result") -> tuple[Figure, Figure]:
    """A chance and its opposite. Near either end floats cannot tell certain from nearly so, but the table can."""
    chance = result.score
    if result.exact or min(chance, 1 - chance) > 1e-6:
        return chance, 1 - chance
    try:
        rows = [(question.aim.worth(outcome), share) for outcome, share in result.table]
    except PipwiseError:  # score= needs more of the outcome than the table keeps
        return max(chance, math.ulp(0)), max(1 - chance, math.ulp(0))

    def side(wanted: int) -> Figure:
        shares = [share for worth, share in rows if worth == wanted]
        return max(total(shares), math.ulp(0)) if shares or result.unresolved else 0

    return side(1), side(0)


def short_score(question: Question, result: "Result") -> str:
    """The score alone, as a percentage or a number."""
    if is_wide(result.error):
        return rough(result.score, result.error, result.is_chance)
    return percent(*_for_and_against(question, result)) if result.is_chance else number(_denoised(result))


def comparison_rows(
    question: Question, best: "Result", rivals: Sequence[tuple[str, "Result | None"]]
) -> list[list[str]]:
    """Best play and each policy: its name, its score or that of each side, and what it does."""

    def scores(result: "Result | None") -> list[str]:
        if result is None:
            return ["?"] * (question.aim.sides or 1)
        seats = solved_seats(question, result)
        return list(map(seats.text, seats.scores)) or [short_score(question, result)]

    def about(name: str, result: "Result | None") -> str:
        if result is None:
            return "Not solved here; " + Remedy.TRY_POLICY(name=name)
        is_news = bool(result.scores) and may_have_others(result.notes) and not may_have_others(best.notes)
        told = summary(question.rule.options["policies"][name]).rstrip(".")
        return (told + " (there may be other equilibria)" * is_news).strip()

    rows = [[f"policy {name}", *scores(each), about(name, each)] for name, each in rivals]
    return [["best play", *scores(best), ""], *rows] if rows else []


def comparison_heads(question: Question) -> list[str]:
    """For all but the last column of the `comparison_rows`."""
    sides = [f"side {side}" for side in range(question.aim.sides)]
    return ["side 0 plays by", *sides] if sides else ["way of playing", "score"]


def _comparison(question: Question, rows: Sequence[Sequence[str]], page: Page) -> list[str]:
    heads = comparison_heads(question)
    rows = [[*heads, ""], *rows] if rows and question.aim.sides else rows
    lines = columns([row[:-1] for row in rows], "<".ljust(len(heads), ">"))
    return [each for line, row in zip(lines, rows, strict=True) for each in page.wrap(row[-1], f"{line}  ")]


def odds_opening(question: Question, result: "Result", table: Table, view: View) -> list[str]:
    answer = _odds_answer(question, result, table, view, in_full=False)
    return [*heading(question), *answer, *cut_off_words(result.unresolved)]


def simulation_opening(question: Question, sample: Sample, table: Table, view: View) -> list[str]:
    return [*heading(question), *sampled_answer(question, sample, table, view)]


def cut_off_words(unresolved: float) -> list[str]:
    return [f"Unresolved: up to {tiny(unresolved)} of the chance was cut off, and is not shown."] * bool(unresolved)
