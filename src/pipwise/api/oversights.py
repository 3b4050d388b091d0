"""The likely slips in a rule, which every answer about it carries."""

import warnings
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


def warn_of_oversights(question: Question) -> None:
    """For the functions whose callers may read a score, and never its notes. They may be called in a long loop."""
    if isinstance(question.rule, NotationRule):
        return
    known = _known(tuple(each.function for each in rules_from(question.rule)), question.aim.has_met_nothing)
    if not known:
        known.append(oversights(question))
    for note in known[0]:
        warnings.warn(note, stacklevel=3)


@lru_cache(maxsize=16)
def _known(functions: tuple[object, ...], has_met_nothing: bool) -> list[list[str]]:
    """A place for the notes on these rules."""
    return []
