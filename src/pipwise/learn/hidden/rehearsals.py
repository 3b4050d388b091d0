"""Plays the rule as it is written, with a memory for each side, to learn from or to measure a player."""

from collections import deque
from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from pipwise.language.pauses import Audience, Choice, Pause, Picks
from pipwise.language.sights import Showing, seen, shown_to
from pipwise.learn.batches import MOST_OPTIONS, Floats
from pipwise.learn.hidden.memories import Memory, Menus, Outlook
from pipwise.machine.answers import choices_in
from pipwise.plays.runner import Runner, Terms

Odds = Callable[[Outlook], Floats]
"""Gives numbers in proportion to the chances of the options."""


class Move(NamedTuple):
    side: int
    is_first: bool
    """Of the side's moves in its play."""
    outlook: Outlook
    taken: int
    chance: float
    score: float
    """So far."""


class Run(NamedTuple):
    """One play. Its scores are side 0's, and more is better for side 0."""

    moves: list[Move]
    """Side 0's, and then side 1's."""
    score: float


class Rehearsal(Runner):
    """It has no use for the cursor or the policies of its terms."""

    def __init__(self, terms: Terms) -> None:
        super().__init__(terms)
        self.sides: set[int] = set()
        """Those that have had a choice."""
        self.has_secrets = self.has_skipped = False
        self.lengths = deque[int](maxlen=500)
        """How often the busier side was asked, in each of the last plays."""
        self._lot, self._menus = Random(), Menus()

    def seed(self, stream: str) -> None:
        """The picks have a stream of their own, so that the dice do not depend on them."""
        self.random.seed(stream)
        self._lot.seed(f"{stream}/lot")

    def played(self, first: Odds, second: Odds) -> Run:
        self._odds, self._memories = (first, second), (Memory(0), Memory(1))
        self._moves: tuple[list[Move], list[Move]] = [], []
        self.run()
        self.lengths.append(max(each.choices for each in self._memories))
        return Run(self._moves[0] + self._moves[1], self.terms.aim.sign * float(self.total))

    def show(self, values: tuple[Any, ...], to: Audience) -> None:
        showing = Showing.of(values, to)
        for memory in self._memories:
            memory.take_in(shown_to([showing], memory.side))

    def answer(self, pause: Pause) -> Picks:
        for choice in choices_in(pause):
            self._memories[choice.side].face(self._menus.of(choice))
        picks = super().answer(pause)
        self.has_secrets |= pause.seen_by is not None
        for memory in self._memories:
            memory.take_in(seen(pause, picks, memory.side))
        return picks

    def pick(self, choice: Choice) -> int:
        if len(choice.options) == 1:
            return 0
        self.sides.add(side := choice.side)
        self.has_skipped |= len(choice.options) > MOST_OPTIONS
        outlook, moves = self._memories[side].outlook(), self._moves[side]
        ends = (odds := self._odds[side](outlook)).cumsum()
        taken = int(ends.searchsorted(self._lot.random() * ends[-1], "right"))
        score = self.terms.aim.sign * float(self.total)
        moves.append(Move(side, not moves, outlook, taken, odds[taken] / ends[-1], score))
        return outlook.menu.places[taken]
