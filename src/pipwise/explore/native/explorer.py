"""Runs the search kernel for a rule whose values are single words, and turns its records into states and back."""

from array import array
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

from pipwise.compiler.program import Site
from pipwise.compiler.shortcuts import Shortcut
from pipwise.explore.explorer import Explorer, UnsuitedError
from pipwise.explore.folds import folds_into_roll, is_always_new, is_chance
from pipwise.explore.native import menus, search, words
from pipwise.explore.native.callouts import ImpatientError, Snippet, Variable, read_all
from pipwise.explore.native.draft import Draft, Layout
from pipwise.explore.native.driver import KernelExplorer
from pipwise.explore.native.menu_tables import MenuTables
from pipwise.explore.native.search import (
    ALWAYS_NEW,
    BEYOND_SITE,
    END_SITE,
    MAY_FOLD,
    MAY_SKIP,
)
from pipwise.explore.native.shared_calls import shared_body
from pipwise.explore.native.translation import Spreads, Translation
from pipwise.explore.native.words import NONE, Words
from pipwise.explore.plain import PlainExplorer
from pipwise.graph import CHANCE, SHARED
from pipwise.jit.loader import load
from pipwise.language.pauses import Pause
from pipwise.machine.answers import all_picks
from pipwise.machine.states import Position, Snapshot, Stack, Step, is_unchangeable, site_of

_FREE_CHANGES, _EDGES_PER_CHANGE = 4_000, 300
"""Python may be asked about a changeable value so many times, and once more for so many edges."""


class NativeExplorer(KernelExplorer):
    """For a rule in which no two variables refer to one changeable value."""

    def __init__(self, python: Explorer, spreads: Spreads, sharing: bool, is_patient: bool) -> None:
        """Unless it `is_patient`, it gives up early on a rule that `HeapExplorer` is likely to be quicker at."""
        super().__init__(python)
        self._is_patient = is_patient
        self._words = Words(self.machine.keys)
        self._draft = draft = Draft(self.machine, self._words)
        self._bodies: dict[Site, PlainExplorer | None] = {}
        with self.machine.running():
            shares = self._shares if sharing and self.is_blind else lambda _: False
            translation = Translation(draft, spreads, self._lister, bool(self.policies), shares)
        self._head, stride = translation.head, translation.stride
        kernel = load(words, search, *[menus] * bool(self.graph.bodies), extra=translation.source, STRIDE=stride)
        self._set_up(kernel, stride, bytes(map(self._traits, draft.layouts.values())))
        self._search.constants = array("i", map(self._words.word, draft.values))
        self._in_menus = {funnel.choice for funnel in translation.funnels.values()}
        calls = [draft.layouts[site] for site, body in self._bodies.items() if body]
        self._menus = MenuTables(kernel, self._search, translation, calls, self.graph) if calls else None
        self._stacks = {0: self.machine.top}
        self._stack_numbers = {self.machine.top: 0}

    def _shares(self, site: Site) -> bool:
        if site not in self._bodies and (body := self._bodies.setdefault(site, shared_body(self, site))):
            self.graph.bodies.append(body.graph)
            self.scored |= body.scored
            self.is_abridged = True
        return self._bodies[site] is not None

    def _traits(self, layout: Layout) -> int:
        def has_distinct_answers(site: Site) -> bool:
            return bool(self._bodies.get(site)) or (is_chance(site) and self._draft.layouts[site].pause is not None)

        if layout.site.calls or not self.machine.licence.allows(Shortcut.FOLDING):
            return 0
        single = layout.pause is None or len(all_picks(self._words.value(layout.pause))) == 1
        folds = MAY_FOLD if folds_into_roll(layout.site) else MAY_SKIP * single
        return folds | ALWAYS_NEW * is_always_new(layout.site, has_distinct_answers)

    def _check_questions(self) -> None:
        super()._check_questions()
        if not self._is_patient and not self.graph.bodies and self._answered > _FREE_CHANGES:
            snippets = [each.run for each in self._draft.operations if isinstance(each.run, Snippet)]
            if sum(each.changeable_uses for each in snippets) > _FREE_CHANGES + self._search.edges // _EDGES_PER_CHANGE:
                raise ImpatientError("this needs Python for many lists, dicts or objects")

    def _make_room(self, again: bool) -> None:
        super()._make_room(again)
        if self._menus:
            self._menus.make_room()

    def _word(self, value: Any) -> int:
        return self._words.word(value)

    def _lister(self, layout: Layout | None, read: list[Variable] | None) -> Callable[[Sequence[int]], list[int]]:
        def run(given: Sequence[int]) -> list[int]:
            if layout is None:
                return [CHANCE, 1, NONE, 0]
            if body := self._bodies.get(layout.site):
                returned = [self._words.word(body.outcome(end)) for end in body.graph.ends()]
                return [SHARED, len(returned), *(part for word in returned for part in (word, 0))]
            pause: Pause = self._words.value(layout.pause or given[0])
            if read is None:
                return self._answers(pause)
            own = given[layout.pause is None :]
            played = self._played(pause, partial(self._seen, layout, read, own))
            return self._staged_answers(pause, played, own[sum(each.size for each in read) + 1] >> 1)

        return run

    def _seen(self, layout: Layout, read: list[Variable], given: Sequence[int]) -> dict[str, Any]:
        """The variables that a policy sees."""
        values = dict(zip((each.name for each in read), read_all(read, self._words, given), strict=True))
        stack = self._stack(given[sum(each.size for each in read)])
        outer = self.machine.look(Position(stack.caller, stack.below))[1] if stack.below else {}
        own = layout.site.variables([values.get(name) for name in layout.site.names])
        return {**self.machine.values, **outer, **own}

    # Between records and the machine's states.

    def is_state(self, node: int) -> bool:
        number = self._states[node][0]
        is_pause = number > BEYOND_SITE and not self._layouts[number].site.calls and not self.stage(node)
        return number == END_SITE or is_pause

    def position(self, node: int) -> Position:
        record = self._states[node]
        if record[0] == END_SITE:
            return Position(self.machine.keys.freeze((None, self._words.value(record[self._head]))), self.machine.top)
        return Position(self._state(record), self._stack(record[1] if self._head == 2 else 0))

    def pause(self, node: int) -> Pause:
        record = self._states[node]
        pause: Pause = self._words.value(self._layouts[record[0]].pause or record[self._head])
        return pause

    def snapshot(self, node: int) -> tuple[Snapshot, Stack]:
        record = self._states[node]
        return self._snapshot(record), self._stack(record[1] if self._head == 2 else 0)

    def _snapshot(self, record: Sequence[int]) -> Snapshot:
        site, _, pause, variables = self._layouts[record[0]]
        kept = read_all(variables, self._words, record[self._head + (pause is None) :])
        return Snapshot(site, self._words.value(pause or record[self._head]), kept)

    def _state(self, record: Sequence[int]) -> Step:
        return self.machine.keys.freeze(self._snapshot(record).frame)

    def _stack(self, number: int) -> Stack:
        unknown = []
        while number not in self._stacks:
            unknown.append(number)
            number = self._callers[number - 1][1]
        stack = self._stacks[number]
        for number in reversed(unknown):
            stack = self._stacks[number] = stack.pushed(self._state(self._callers[number - 1]))
        return stack

    def body(self, node: int) -> Explorer:
        body = self._bodies[self._layouts[self._states[node][0]].site]
        assert body
        return body

    def is_in_menu(self, step: Step) -> bool:
        return site_of(step) in self._in_menus

    def find_shared(self, step: Step, stack: Stack) -> tuple[int, Explorer, Position] | None:
        callers, found = list[Step](), None
        while stack.below:
            if (body := self._bodies.get(site_of(stack.caller))) and (node := self.find(stack.caller, stack.below)):
                found = node, body, Position(step, reduce(Stack.pushed, reversed(callers), self.machine.top))
            callers.append(stack.caller)
            stack = stack.below
        return found

    def _record(self, step: Step, stack: Stack) -> list[int] | None:
        """The record of a position. None if the search cannot have met it."""
        unknown = []
        while stack not in self._stack_numbers and stack.below:
            unknown.append(stack)
            stack = stack.below
        below = self._stack_numbers[stack]
        for stack in reversed(unknown):
            if not (caller := self._words_of(stack.caller, below)) or (number := self._callers.find(caller)) is None:
                return None
            below = self._stack_numbers[stack] = number + 1
        return self._words_of(step, below)

    def _words_of(self, state: Step, stack: int) -> list[int] | None:
        site, first, kept, riders = self.machine.snapshot(state)
        if site is None:
            return [*[END_SITE, 0][: self._head], self._words.word(first)]
        layout = self._draft.layouts.get(site)
        if not layout or riders:
            return None
        if not is_unchangeable(state) and self.machine.keys.shares_parts((first, *kept)):
            return None
        record = [layout.number, stack][: self._head] + [self._words.word(first)] * (layout.pause is None)
        try:
            for variable, value in zip(layout.variables, kept, strict=True):
                record += variable.write(self._words, value)
        except UnsuitedError:
            return None
        return record
