"""The answer for a rule whose sides each have a score: how each seat does, and how fair that is."""

import math
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from pipwise.api.question import Question
from pipwise.api.reports.equilibria import OTHERS
from pipwise.api.reports.headings import goal_words, manner, measure
from pipwise.errors import PipwiseError, capitalised, in_a_row
from pipwise.language.seats import by_side
from pipwise.render.figures import Figure, is_wide, rough_reach, score_words, within, within_reach
from pipwise.render.seats import Seats, gap_of, sides_words

if TYPE_CHECKING:
    from pipwise.api.result import Result

_NEAR_AN_END = 1e-6


def named_sides(question: Question) -> int:
    """How many numbers of an outcome are known to be one for each side. With score=, they may be anything."""
    return 0 if question.rule.options.get("score") else question.aim.sides


def solved_seats(question: Question, result: "Result") -> Seats:
    """Near either end floats cannot tell certain from nearly so, but the table can."""

    def told(side: int, score: Figure) -> Figure:
        if result.exact or not result.is_chance or min(score, 1 - score) > _NEAR_AN_END:
            return score
        with suppress(PipwiseError):  # score= needs more of the outcome than the table keeps
            worths = {by_side(question.aim.worth(outcome), question.aim.sides)[side] for outcome, _ in result.table}
            if len(worths) == 1 and not result.unresolved:
                return float(worths.pop())
        return min(max(score, math.ulp(0)), math.nextafter(1, 0))

    return Seats([told(*each) for each in enumerate(result.scores or ())], result.is_chance, result.error)


def seat_word(is_chance: bool, has_goal: bool) -> str:
    """What joins a figure to its side."""
    return "as" if is_chance and not has_goal else "for"


def may_have_others(notes: Iterable[str]) -> bool:
    return any(note.startswith(OTHERS) for note in notes)


def each_seat(question: Question, seats: Seats, has_choices: bool) -> str:
    """Every side's score, and how they play."""
    goal, played = goal_words(question), manner(question, has_choices)
    word, (first, *others) = seat_word(seats.is_chance, goal is not None), map(seats.text, seats.scores)
    figures = [score_words(measure(question, goal, seats.is_chance), first, seats.is_chance), *others]
    return in_a_row([f"{figure} {word} side {side}" for side, figure in enumerate(figures)]) + f",{played}" * bool(
        played
    )


def fairness(question: Question, seats: Seats) -> list[str]:
    """The fair share, and the seats that are furthest from it."""
    if len(scores := seats.scores) < 2:
        return []
    share = f"A fair share is {seats.text(seats.fair_share)}"
    if seats.intervals and max(low for low, _ in seats.intervals) <= min(high for _, high in seats.intervals):
        return [f"{share}, and these plays cannot tell the seats apart."]
    gap = gap_of(scores)
    if seats.intervals:
        return [f"{share}. In these plays, the gap between the best seat and the worst is {seats.difference(gap)}."]
    if seats.is_nothing(gap):
        return [f"{share}, and the seats are even{', as far as the bound can tell' * is_wide(seats.error)}."]
    ends = (min(scores), max(scores)) if question.aim.minimize else (max(scores), min(scores))
    best, worst = ([side for side, score in enumerate(scores) if seats.is_nothing(score - end)] for end in ends)
    told = f"{capitalised(sides_words(best))} do{'' if best[1:] else 'es'} best and {sides_words(worst)} worst"
    return [f"{share}. {told}, with a gap of {seats.difference(gap)}." + " Lower is better." * question.aim.minimize]


def solved_answer(question: Question, result: "Result") -> list[str]:
    seats, error = solved_seats(question, result), result.error
    kind = "exact" if result.exact else within(error)
    if is_wide(error):
        kind = within_reach(max(rough_reach(score, error) for score in seats.scores), seats.is_chance)
    answer = [f"{each_seat(question, seats, result.has_choices)} ({kind}).", *fairness(question, seats)]
    return [*answer, _gain_words(question, result)] if result.has_choices else answer


def _gain_words(question: Question, result: "Result") -> str:
    side = "side" + " without a policy" * bool(question.policies)
    others = ", but there may be other equilibria" * may_have_others(result.notes)
    if result.gain is None:
        return f"No bound is known on what a {side} could gain by playing otherwise."
    bound = within_reach(rough_reach(0, result.gain), result.is_chance) if is_wide(result.gain) else within(result.gain)
    most = "anything" if result.exact else bound.replace("within", "more than")
    return f"No {side} could gain {most} by playing otherwise{others}."
