"""The likely slips in a rule, which every answer about it carries."""

import warnings
from collections.abc import Sequence
from functools import lru_cache

from pipwise.api.loader import NotationRule
from pipwise.api.loose_ends import loose_ends
from pipwise.api.question import Question
from pipwise.api.typos import mistyped, rules_from


class Oversight(str):
    """A note that casts doubt on the figures, and so belongs right beside them."""


def oversights(question: Question) -> list[str]:
    """A note for each. Ask once the rule has been solved or played, since that may show more."""
    if isinstance(question.rule, NotationRule):
        return []
    return list(map(Oversight, [*mistyped(question.rule), *loose_ends(question, rules_from(question.rule))]))


def doubts_apart(notes: Sequence[str]) -> tuple[list[str], list[str]]:
    """The oversights among some notes, and the others."""
    doubts: list[str] = [note for note in notes if isinstance(note, Oversight)]
    return doubts, [note for note in notes if note not in doubts]


def warn_of_oversights(question: Question) -> None:
    """For the functions whose callers may read a score, and never its notes. They may be called in a long loop."""
    for note in _remembered(question):
        warnings.warn(note, stacklevel=3)


def oversights_of_cell(question: Question) -> tuple[str, ...]:
    """For one of many settings, which may be the only one at which the rule ends with nothing."""
    return tuple(_remembered(question)) if question.aim.has_met_nothing else ()


def _remembered(question: Question) -> list[str]:
    if isinstance(question.rule, NotationRule):
        return []
    functions = tuple(each.function for each in rules_from(question.rule))
    if not (known := _known(functions, question.aim.has_met_nothing, question.is_one_of_many)):
        known.append(oversights(question))
    return known[0]


@lru_cache(maxsize=16)
def _known(functions: tuple[object, ...], has_met_nothing: bool, is_one_of_many: bool) -> list[list[str]]:
    """A place for the notes on these rules."""
    return []
