"""Makes batches of plays for a rule, in machine code for as long as that will have it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from pipwise.compiler.shortcuts import Shortcut
from pipwise.explore.explorer import UnsuitedError
from pipwise.explore.heap.draft import HelperError
from pipwise.explore.heap.explorer import Findings
from pipwise.explore.plain import PlainExplorer
from pipwise.jit.loader import UnavailableError
from pipwise.language.aims import Aim
from pipwise.language.blame import blaming
from pipwise.language.pauses import Picks
from pipwise.language.rules import AnyRule
from pipwise.learn.batches import Batch
from pipwise.learn.native.answers import Answerer
from pipwise.learn.native.batch import NativeBatch, StuckError
from pipwise.learn.plain import PlainBatch
from pipwise.limits import Watch
from pipwise.machine.lessons import Lessons, Relearn
from pipwise.machine.machine import Machine

SETBACKS = (Relearn, StuckError)
"""After one of these a batch is of no more use. Tell `recover`, and make another."""


class Supply:
    def __init__(self, rule: AnyRule, values: Mapping[str, Any], aim: Aim, watch: Watch) -> None:
        self._rule, self._values, self.aim, self.watch = rule, values, aim, watch
        self._lessons, self._findings = Lessons(), Findings(frozenset())
        self.why_slow = ""
        """What keeps the rule in Python."""

    @cached_property
    def has_scores(self) -> bool:
        """Whether `score` may be called, and counts."""
        return self.aim.counts_score_calls and self._machine().constants.scores

    @property
    def is_for_a_chance(self) -> bool:
        """Whether every play is worth 0 or 1, as far as can be seen so far."""
        returned = self._rule.function.__annotations__.get("return")
        is_declared = not self.aim.function and returned in (bool, "bool", list[bool], "list[bool]")
        return not self.has_scores and (self.aim.all_yes_or_no or (is_declared and not self.aim.kinds))

    def batch(self, size: int, size_in_python: int) -> Batch:
        while True:
            with suppress(Relearn), blaming("the rule"):
                if self.why_slow:
                    return PlainBatch(self._machine(), self.aim, self.watch, size_in_python)
                try:
                    return NativeBatch(self._answerer(), size)
                except UnsuitedError as error:
                    self._give_up(error)
                except UnavailableError as error:
                    self.why_slow = f"machine code cannot be made here: {error}"

    def _machine(self) -> Machine:
        return Machine(self._rule, self._values, (), self._lessons)

    def _answerer(self) -> Answerer:
        if not (machine := self._machine()).licence.allows(Shortcut.NATIVE):
            raise UnsuitedError("it may run code that has no name")
        return Answerer(PlainExplorer(machine, self.aim, {}, self.watch), self._findings)

    def recover(self, setback: BaseException, before: Sequence[Picks] | None = None) -> None:
        """Raises the rule's own error, if it is at fault. `before` are the answers that a cursor has given."""
        if not isinstance(setback, StuckError):
            return
        try:
            plain = PlainBatch(self._machine(), self.aim, self.watch, 1)
            if before is not None:
                plain.follow(before, True)
            elif setback.picks is not None:
                plain.replay(setback.picks)
        except Relearn:
            return
        self._give_up(setback.cause)

    def _give_up(self, cause: UnsuitedError) -> None:
        if isinstance(cause, HelperError) and cause.helper not in self._findings.avoided:
            self._findings.avoided.add(cause.helper)
        else:
            self.why_slow = str(cause)
