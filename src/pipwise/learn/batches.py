"""Many plays of one rule that move in step, from one decision to the next.

A *decision* is a choice of one side together with its own choices that straight follow, or a reveal. Each way through
it ends in a *leaf*: a state that waits for dice or for another side, or the end of the play.

Every score has a last axis of *heads*: one for each side that has a score of its own, and otherwise just one.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipwise.errors import LimitError
from pipwise.graph import CHOICE
from pipwise.language.pauses import Choice, Pause, Picks, Reveal
from pipwise.limits import current_limits, past_limit

Ints = NDArray[Any]
Floats = NDArray[Any]

MOST_OPTIONS, MOST_AT_REVEAL = 512, 48
"""Of more options than this, only so many are looked at, evenly spread."""
MOST_CELLS = 3**8
"""At a reveal, fewer still are looked at if they would make more leaves than this."""
MOST_WAYS, MOST_PAUSES = 128, 24
"""A decision takes in a further choice only while it has no more ways, and no more pauses, than this."""


class Look(NamedTuple):
    """The decisions that wait. More is better for a head's own side, and the only head is side 0's."""

    plays: Ints
    """For each decision, whose it is."""
    kinds: Ints
    """For each decision, a kind of node."""
    shapes: Ints
    """For each reveal, how many options of each side were looked at. Those of side 0 vary slowest."""
    starts: Ints
    """For each decision, its first leaf."""
    gains: Floats
    """For each leaf, the score on the way there; for an end, with its worth."""
    finals: Ints
    """For each leaf, whether it is an end."""
    amounts: Ints
    """For each leaf, a row with the amount under each key that is in use."""
    gained: Floats
    """For each play, the score from the leaf that it took last up to this decision, or to its end."""
    ended: Ints
    """For each play, whether it has ended since the last look."""
    totals: Floats
    """For each play, its whole score when it last ended."""
    scores: Floats
    """For each play, its score so far."""
    pauses: Ints
    """For each play, its rolls and choices so far."""


class Batch(ABC):
    """`size` plays. Unless they are played `once`, each begins again when it ends."""

    size: int

    @abstractmethod
    def begin(self, plays: Ints, seed: int, once: bool = False) -> None:
        """Start these plays afresh. With `once`, all others stop."""

    @abstractmethod
    def use(self, keys: Sequence[int]) -> None:
        """Give the amounts under these keys from now on."""

    def hurry(self) -> bool:
        """Do what can be done of the next look with none of the user's code, and say whether that is all of it.

        Any thread may call this, and then `look` too if it gives True.
        """
        return False

    @abstractmethod
    def look(self, survey: list[NDArray[np.int32]] | None = None) -> Look:
        """Roll the dice up to each play's next decision. A `survey` gets rows of a leaf, a key and an amount."""

    @abstractmethod
    def take(self, look: Look, leaves: Ints) -> None:
        """Move each play on to a leaf of its decision."""

    @abstractmethod
    def follow(self, picks: Sequence[Picks], anew: bool) -> tuple[Pause, Look, list[Picks]]:
        """Give the first play these answers, from its start if `anew`, and look at the choice or reveal that waits.

        It also gives the answer to that pause with which each leaf's way begins.
        """

    @property
    @abstractmethod
    def asked(self) -> int:
        """How many steps Python has had to take for it."""

    @property
    @abstractmethod
    def has_skipped(self) -> bool:
        """Whether a pause had too many options to look at them all."""

    @property
    @abstractmethod
    def is_worn(self) -> bool:
        """Whether it has come to hold so much that a new one should take its place."""


def most_options(pause: Choice | Reveal) -> int:
    """How many of a side's options are looked at."""
    if isinstance(pause, Choice):
        return MOST_OPTIONS
    most = MOST_AT_REVEAL
    while prod(min(len(choice.options), most) for choice in pause) > MOST_CELLS:
        most -= 1
    return most


def spread(count: int, most: int) -> Sequence[int]:
    """The positions of the options that are looked at."""
    return range(count) if count <= most else [at * (count - 1) // (most - 1) for at in range(most)]


def views_of(kinds: Ints, counts: Ints) -> Ints:
    """For each leaf of these decisions, the side from whose view it is told. At a reveal it is side 0."""
    return np.repeat(np.maximum(kinds - CHOICE, 0), counts)


def by_head(score: Any, heads: int) -> list[float]:
    return list(map(float, score)) if isinstance(score, tuple) else [float(score)] * heads


def too_long() -> LimitError:
    message = f"a play went on for more than {int(current_limits().pauses):,} rolls and choices"
    return past_limit(message, "pauses", "Check that it can end.")
