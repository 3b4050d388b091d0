"""What a strategy tells a player, and how play follows a strategy."""

from fractions import Fraction
from typing import Any, NamedTuple, Protocol

from pipwise.errors import PipwiseError
from pipwise.language.pauses import Picks

UNSEEN: Any = ...
"""Stands for an option in advice that is only to be followed, and not shown."""


class Advice(NamedTuple):
    """One option of a choice, as the strategy sees it."""

    option: Any
    """The option as the rule listed it; the key, where the rule gave a mapping."""
    worth: float | Fraction | None
    """The score still to come if it is taken; in a reveal, against the other side's mix.

    None if play would not end or, with secrets, if the other side's best play never comes here.
    """
    chance: float | Fraction
    """How often the strategy takes it."""
    best: bool
    """Whether no option is worth more to this side. With hidden pauses, whether the strategy takes it.

    At a reveal, an option that ties may be unsafe once the other side expects it, so go by `chance` there.
    """


class Cursor(Protocol):
    """Follows a play pause by pause, and so knows what the strategy says."""

    def restart(self) -> None:
        """Go back to the start of the rule."""

    def step(self, picks: Picks) -> None:
        """Note the answer to the current pause. Every pause counts, also one with a single answer."""

    def advice(self, side: int) -> list[Advice]:
        """The options of `side` at the current choice or reveal, in the rule's order."""


def lost() -> PipwiseError:
    """For a cursor that is asked where it knows of no choice."""
    return PipwiseError(
        "the solver expected no such choice at this point of the play",
        "A rule must do the same whenever its rolls and choices are the same. Look for a global that changes.",
    )
