"""An action at the terminal."""

from collections.abc import Sequence
from typing import TextIO

from pipwise.campaigns.text import change_lines
from pipwise.campaigns.turn import Turn
from pipwise.cli.console import Console
from pipwise.cli.seats import Seats
from pipwise.cli.terminal_play import Sitting
from pipwise.language.advice import Advice
from pipwise.render.layout import one_line


class TableSitting(Sitting):
    """Says what the advice looks ahead to, and ends with what has changed."""

    def __init__(self, console: Console, turn: Turn, seats: Seats, stream: TextIO) -> None:
        super().__init__(console, turn, seats, stream)
        self._turn = turn
        self._introduced = self._aside = ""
        self._order = turn.order
        self._said: list[str] = []

    def _tell(self) -> None:
        """Where other sheets have made the action go another way, it is told again from its start."""
        steps, told = [step.text for step in self._turn.view(self._eyes)], self._told.get(self._eyes, 0)
        if self._order is not self._turn.order and steps and steps[:told] != self._said[:told]:
            self._say("", "The sheets have changed meanwhile. This is the action again, with the dice that still fit.")
            self._told.clear()
        self._order, self._said = self._turn.order, steps
        if self._aside != (aside := self._turn.set_aside()) and aside:
            self._say(*self._console.page.wrap(one_line(aside)))
        self._aside = aside
        super()._tell()

    def _introduce(self, advice: Sequence[Advice]) -> None:
        if outlook := self._turn.last_advised:
            if self._introduced != (heading := f"Advice: {outlook.heading(self._turn.is_chance(advice))}"):
                self._say(*self._console.page.wrap(one_line(heading)))
            self._introduced = heading

    def _end(self) -> None:
        assert self._turn.entry
        self._say("", *change_lines(self._turn.entry.changes) or ["No sheet has changed."])
