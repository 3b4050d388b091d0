"""Worlds from the machine, with their narration. Plays that come to the same state are merged, so dead secrets go."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import cast

from pipwise.compiler.shortcuts import Shortcut
from pipwise.dice.exact import Exact
from pipwise.language.blame import USER_FAULTS
from pipwise.language.pauses import Picks
from pipwise.language.sights import Showing
from pipwise.limits import Watch, watched
from pipwise.machine.lessons import Lessons, Relearn
from pipwise.machine.machine import Machine
from pipwise.machine.states import Position
from pipwise.plays.reruns import Reruns
from pipwise.plays.runner import Terms
from pipwise.plays.worlds import AstrayError, Leg, Remark


class _TalkingMachine(Machine):
    """Its remarks go among what is shown, which keeps them in order and remembers them with each call."""

    def say(self, text: str) -> None:
        self.shown += (cast(Showing, Remark(text)),)

    def score(self, amount: Exact) -> None:
        self.shown += (cast(Showing, Remark(amount=amount)),)


class Narrator:
    """A rule that the machine cannot take is left to `Reruns`."""

    def __init__(self, terms: Terms, lessons: Lessons | None = None) -> None:
        self._terms = terms
        self._lessons = lessons or Lessons().without([Shortcut.SILENCE, Shortcut.SORTING])
        self._lessons.hides = True

    @cached_property
    def _machine(self) -> Machine:
        return _TalkingMachine(self._terms.rule, self._terms.values, (), self._lessons)

    @contextmanager
    def running(self) -> Iterator[Watch]:
        with watched(self._terms.limits) as watch:
            try:
                with self._machine.running():
                    watch.in_rule = True
                    yield watch
            except Relearn:
                raise AstrayError(Narrator(self._terms, self._lessons)) from None
            except USER_FAULTS:
                raise AstrayError(Reruns(self._terms)) from None

    def at(self, answers: Sequence[Picks]) -> Leg:
        leg = self._leg(self._machine.first())
        for picks in answers:
            leg = self.after(leg, picks)
        return leg

    def after(self, leg: Leg, picks: Picks) -> Leg:
        assert isinstance(leg.state, Position)
        self._machine.shown = ()
        return self._leg(self._machine.after(leg.state, picks))

    def _leg(self, position: Position) -> Leg:
        return Leg(position, self._machine.shown, None if position.is_over else self._machine.pause(position))
