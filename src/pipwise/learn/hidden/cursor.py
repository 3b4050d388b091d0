"""The advice of a player with secrets. The machine tells what each side sees, and the player goes by that alone."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from pipwise.language.advice import Advice, lost
from pipwise.language.blame import blaming
from pipwise.language.pauses import Pause, Picks
from pipwise.language.sights import seen, shown_to
from pipwise.learn.hidden.instincts import Instinct
from pipwise.learn.hidden.memories import Memory, Menus
from pipwise.machine.answers import choices_in
from pipwise.machine.lessons import Lessons, Relearn
from pipwise.machine.machine import Machine
from pipwise.machine.states import Position

_LIFE = 100_000
"""A machine keeps every value that it has met, so after so many steps a new one takes its place."""


class SecretCursor:
    """Unless it is `for_show`, advice has no worths."""

    def __init__(self, machine: Callable[[Lessons], Machine], instinct: Instinct, sign: int, for_show: bool) -> None:
        self._new_machine, self._instinct, self._sign, self._for_show = machine, instinct, sign, for_show
        self._lessons, self._menus = Lessons(), Menus()
        self._lessons.hides = True
        self._machine: Machine | None = None
        self._steps = 0
        self.restart()

    def restart(self) -> None:
        self._log: list[Picks] = []
        self._done: int | None = None
        if self._steps > _LIFE:
            self._machine, self._steps = None, 0

    def step(self, picks: Picks) -> None:
        self._log.append(picks)

    def advice(self, side: int) -> list[Advice]:
        while self._done != len(self._log):
            with suppress(Relearn), blaming("the rule"):
                self._follow()
        if not (own := [choice for choice in choices_in(self._pause) if choice.side == side]):
            raise lost()
        outlook, instinct = self._memories[side].outlook(), self._instinct
        places, worths = outlook.menu.places, dict[int, float]()
        chances = dict(zip(places, instinct.chances(outlook).tolist(), strict=True))
        if self._for_show:
            found = self._sign * instinct.worths(outlook, side)
            worths.update(zip(places, (np.clip(found, 0, 1) if instinct.is_chance else found).tolist(), strict=True))
        return [
            Advice(option, worths.get(at), chance := chances.get(at, 0.0), chance > 0)
            for at, option in enumerate(own[0].options)
        ]

    def _follow(self) -> None:
        """If this fails, the next try starts afresh with a new machine."""
        machine, done = self._machine or self._new_machine(self._lessons), self._done
        self._machine = self._done = None
        with machine.running():
            if done is None:
                self._memories = Memory(0), Memory(1)
                self._reach(machine, machine.first())
            for picks in self._log[done:]:
                for memory in self._memories:
                    memory.take_in(seen(self._pause, picks, memory.side))
                machine.shown = ()
                self._reach(machine, machine.after(self._position, picks))
            machine.check_records()
        self._machine, self._done = machine, len(self._log)

    def _reach(self, machine: Machine, position: Position) -> None:
        if position.is_over:
            raise lost()
        self._position, self._steps = position, self._steps + 1
        self._pause: Pause = machine.pause(position)
        for memory in self._memories:
            memory.take_in(shown_to(machine.shown, memory.side))
        for choice in choices_in(self._pause):
            self._memories[choice.side].face(self._menus.of(choice))
