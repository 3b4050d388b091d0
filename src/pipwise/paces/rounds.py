"""Decides what counts as a round: a pass through one of the rule's loops, or a call of one rule."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from textwrap import shorten

from pipwise.compiler.marks import Mark
from pipwise.errors import PipwiseError, in_a_row
from pipwise.paces.measures import SLACK

_LEAST_COVER, _NEARLY_AS_MUCH = 0.4, 0.6
_NEARLY_ALL, _ONE_ROLL = 0.95, 1.2
_LONGEST_HEAD = 60


class Coverage:
    """How much of the play lies within each rule and loop."""

    def __init__(self) -> None:
        self._pauses = Counter[tuple[Mark, ...]]()

    def add(self, around: tuple[Mark, ...], times: float = 1) -> None:
        """Note a roll or a choice, with what it lies in."""
        self._pauses[around] += times  # type: ignore[assignment]

    def likeliest(self, means: Mapping[Mark, float], pauses: float) -> Mark | None:
        """The outermost of the loops and rules that repeat, and in which much of the play goes by.

        `means` are their passes and calls in a play, and `pauses` its rolls and choices. A rule that makes only
        one roll, as to deal a card, is no round unless the play has little else.
        """
        covers, depths, total = dict[Mark, float](), dict[Mark, int](), sum(self._pauses.values())
        for around, times in self._pauses.items():
            for depth, mark in enumerate(dict.fromkeys(around)):
                covers[mark], depths[mark] = covers.get(mark, 0) + times / total, min(depth, depths.get(mark, depth))
        large = [mark for mark, cover in covers.items() if cover >= _LEAST_COVER and mark in means]
        large = [m for m in large if m.line or covers[m] > _NEARLY_ALL or covers[m] * pauses > _ONE_ROLL * means[m]]
        found = [mark for mark in large if means[mark] > 1 + SLACK] or [mark for mark in large if mark.line]
        least = _NEARLY_AS_MUCH * max(map(covers.__getitem__, found), default=0)
        ranks = {mark: (depths[mark], not mark.line, -round(covers[mark], 9)) for mark in found}
        return min((mark for mark in found if covers[mark] >= least), key=ranks.__getitem__, default=None)


def name_of(mark: Mark) -> str:
    """As it is typed to make it the round."""
    return f"{os.path.basename(mark.file)}:{mark.line}" if mark.line else mark.rule


def named(name: str, marks: Iterable[Mark]) -> Mark:
    """The rule of this name, or the loop that starts at this line."""
    known = sorted(marks, key=lambda mark: (bool(mark.line), mark))
    found = [mark for mark in known if name == name_of(mark) or (mark.line and name == str(mark.line))]
    if len(found) == 1:
        return found[0]
    listed = in_a_row([name_of(mark) for mark in found or known])
    if found:
        raise PipwiseError(f"several loops start at line {name}", f"Give the file too. They are {listed}.")
    hint = f"Give the name of a rule, or the line of a loop that rolls or chooses. Play meets {listed}."
    raise PipwiseError(f"no play meets a rule or a loop {name} to count as a round", hint)


def round_words(mark: Mark) -> str:
    if mark.line:
        return f"one pass of the loop at {name_of(mark)} ({shorten(mark.text, _LONGEST_HEAD, placeholder=' ...')})"
    return f"one call of {mark.rule}"
