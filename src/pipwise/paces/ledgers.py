"""Follows plays on a machine of its own, whose rules tell of each call and of each pass through a loop.

The solver's machine cannot: it keeps no caller for a tail call, and runs a called rule once for all its callers.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple, TypeVar, cast

from pipwise.api.question import Question
from pipwise.compiler.marks import Mark, mark_listener
from pipwise.compiler.program import Site
from pipwise.compiler.shortcuts import Shortcut
from pipwise.dice.exact import Exact
from pipwise.language.blame import blaming
from pipwise.language.pauses import Audience, Picks, SecretMet
from pipwise.language.rules import AnyRule
from pipwise.language.verbs import call_listener, sides_swapped
from pipwise.machine.keys import Key
from pipwise.machine.lessons import Lessons, Relearn
from pipwise.machine.machine import Machine
from pipwise.machine.states import Position, Stack, Step

T = TypeVar("T")

_REWRITES = (Shortcut.SORTING, Shortcut.BANDING, Shortcut.ROUNDING)
"""The shortcuts that may take a loop or a call out of a rule."""
_MOST_REMEMBERED = 200_000


class Entry(NamedTuple):
    """Where an answer leads, and what happens on the way."""

    position: Position
    marks: tuple[Mark, ...]
    """Each call, and each loop that starts a pass in which it pauses."""
    gain: Exact


class _MarkingMachine(Machine):
    """Its marks pile up in `shown`, and so are remembered with the calls that made them."""

    def __init__(self, question: Question, lessons: Lessons) -> None:
        super().__init__(question.rule, question.values, (), lessons)
        self.licence = self.licence._replace(marks=True)

    def show(self, values: tuple[Any, ...], to: Audience) -> None:
        pass

    def hear(self, mark: Mark) -> None:
        self.shown += (cast(Any, mark),)

    def hear_call(self, rule: AnyRule, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        """For a rule that never pauses, and is run as ordinary Python."""
        self.hear(Mark(rule.__name__))
        token = sides_swapped.set(self._seat(rule, sides_swapped.get()))
        try:
            return rule.function(*args, **kwargs)
        finally:
            sides_swapped.reset(token)


class Ledger:
    """Use it within `kept`."""

    def __init__(self, question: Question) -> None:
        self._question, self._lessons = question, Lessons().without(_REWRITES)
        self._begin()

    def _begin(self) -> None:
        self._machine = _MarkingMachine(self._question, self._lessons)
        self._loops: dict[Mark, None] = {}
        self._entries: dict[tuple[Position, Picks], Entry] = {}
        self._steps: dict[tuple[Step, Picks], tuple[Step, Any, Exact]] = {}
        self._in_state, self._in_stack = cache(self._around_state), dict[Stack, tuple[Mark, ...]]()
        self._in_site = cache(self._around_site)

    def kept(self, work: Callable[[], T]) -> T:
        """Do the work, and again from its start if the machine has had to learn something."""
        if len(self._entries) > _MOST_REMEMBERED:
            self._begin()
        while True:
            try:
                with blaming("the rule"), self._machine.running(), self._listening():
                    return work()
            except (Relearn, SecretMet) as news:
                self._lessons.hides |= isinstance(news, SecretMet)
                self._begin()

    @contextmanager
    def _listening(self) -> Iterator[None]:
        marks, calls = mark_listener.set(self._machine.hear), call_listener.set(self._machine.hear_call)
        try:
            yield
        finally:
            mark_listener.reset(marks)
            call_listener.reset(calls)

    def first(self) -> Entry:
        return self._entry(self._machine.first())

    def after(self, position: Position, picks: Picks) -> Entry:
        if (entry := self._entries.get((position, picks))) is None:
            entry = self._entries[position, picks] = self.step(position, picks)
        return entry

    def step(self, position: Position, picks: Picks) -> Entry:
        """As `after`, for one who asks only once. A called rule's step is the same whoever called it."""
        machine = self._machine
        if known := self._steps.get((position.step, picks)):
            step, machine.shown, machine.gain = known
        else:
            machine.shown, machine.gain = (), 0
            step = machine.answer(position.step, picks)
            if position.stack.below:
                self._steps[position.step, picks] = step, machine.shown, machine.gain
        return self._entry(Position(*machine.arrive(step, position.stack)))

    def _entry(self, position: Position) -> Entry:
        marks = cast(tuple[Mark, ...], self._machine.shown)
        if loops := dict.fromkeys(mark for mark in marks if mark.line):
            self._loops |= loops
            around = self.around(position)
            marks = (*(mark for mark in marks if not mark.line), *(loop for loop in loops if loop in around))
        return Entry(position, marks, self._machine.gain if self._question.aim.counts_score_calls else 0)

    def outcome(self, end: Position) -> Any:
        return self._machine.outcome(end)

    def around(self, position: Position) -> tuple[Mark, ...]:
        """The rules and loops that a pause lies in, the outermost first."""
        if position.is_over:
            return ()
        waiting, stack = [], position.stack
        while stack.below and stack not in self._in_stack:
            waiting.append(stack)
            stack = stack.below
        found = self._in_stack.get(stack, ())
        for stack in reversed(waiting):
            found = self._in_stack[stack] = tuple(dict.fromkeys(found + self._in_state(stack.caller)))
        return found + self._in_state(position.step)

    def _around_state(self, state: Key) -> tuple[Mark, ...]:
        frames = reversed(self._machine.snapshot(state).with_riders())
        return tuple(mark for frame in frames for mark in self._in_site(frame.site))

    def _around_site(self, site: Site) -> tuple[Mark, ...]:
        """A loop has always been heard of before any pause inside it."""
        assert site.wait
        source, spot = site.program.source, (site.wait.call.lineno, site.wait.call.col_offset)
        own = (loop for loop in self._loops if (loop.rule, loop.file) == (source.rule.__name__, site.place.file))
        return Mark(source.rule.__name__), *sorted(loop for loop in own if loop.span[0] <= spot < loop.span[1])
