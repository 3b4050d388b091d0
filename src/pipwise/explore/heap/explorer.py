"""Runs the search kernel for a rule with objects, and turns its records into the machine's states and back."""

import ast
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from types import FunctionType, ModuleType
from typing import Any

from pipwise.compiler.flow import Next
from pipwise.compiler.program import Frame, Site
from pipwise.compiler.shortcuts import Shortcut
from pipwise.compiler.sorts import is_before
from pipwise.compiler.source import helper_tree
from pipwise.explore.explorer import Explorer, UnsuitedError
from pipwise.explore.folds import MOST_SKIPPED, folds_into_roll
from pipwise.explore.heap import (
    cells,
    combinations,
    containers,
    decks,
    edits,
    fields,
    memory,
    ranks,
    recollections,
    sequels,
    steps,
    walks,
)
from pipwise.explore.heap.cells import (
    ADD_SCORES,
    BEFORE,
    FIRST_SHAPE,
    FORGET,
    HASH,
    HELD,
    LABEL,
    LIST_ANSWERS,
    MOST_OBJECTS,
    PAUSE,
    SAME,
    SHELF_AT,
    SITE,
    STEP_FUEL,
    TURN_SCORES,
    VARIABLES,
    WAS_FORGOTTEN,
)
from pipwise.explore.heap.codec import UNORDERED, Objects, Store
from pipwise.explore.heap.draft import HeapDraft, Listings
from pipwise.explore.heap.operations import Run, are_same, operation_of, without_score
from pipwise.explore.heap.pauses import restored, taken_apart
from pipwise.explore.heap.translation import DEEPEST, Translation
from pipwise.explore.native import search, words
from pipwise.explore.native.driver import KernelExplorer
from pipwise.explore.native.expressions import add_scores
from pipwise.explore.native.search import BEYOND_SITE, END_SITE, MAY_FOLD, MAY_SKIP
from pipwise.explore.native.tables import resize
from pipwise.explore.native.words import NONE
from pipwise.graph import CHANCE
from pipwise.jit.language import zeros
from pipwise.jit.loader import load
from pipwise.language.pauses import Pause
from pipwise.language.seats import Scores
from pipwise.machine.machine import Machine
from pipwise.machine.states import Position, Snapshot, Stack, Step

_KERNELS = (
    words,
    search,
    cells,
    memory,
    containers,
    ranks,
    edits,
    combinations,
    walks,
    fields,
    decks,
    sequels,
    steps,
    recollections,
)
_MAKERS = ("__init__", "__post_init__", "__new__")
_STEPS_WITH_NO_LESSON = 40_000
_MOST_LESSONS = 2_000
_FREE_AT_FIRST = 10_000


@dataclass
class Findings:
    """What the tries at one rule have found out."""

    forgettable: frozenset[str]
    """The fields that are forgotten wherever they are not known to be needed."""
    needed: dict[tuple[int, ...], int] = field(default_factory=dict)
    """Under each key of `memory._freeze_one`, a bit for each field that is."""
    avoided: set[FunctionType] = field(default_factory=set)
    """The helpers that are left to Python."""
    listings: Listings = field(default_factory=dict)
    """What stands for each generator function. It lasts from try to try, so that `avoided` can name it."""


class ForgottenError(UnsuitedError):
    """A field was forgotten, and has turned out to be needed. A new explorer will keep it."""


def forgettable_fields(machine: Machine) -> frozenset[str]:
    """Those that may be worth forgetting: given a value that does not hang on the old one, or only counted and told."""
    found, counted, told, reads = set[str](), set[str](), set[ast.AST](), set[ast.Attribute]()
    for function, rule in machine.constants.users_functions().items():
        tree = None if function.__name__ in _MAKERS else helper_tree(rule or function)
        for node in ast.walk(tree) if tree else ():
            match node:
                case ast.Assign():
                    parts = [each for each in ast.walk(node) if isinstance(each, ast.Attribute)]
                    read = {each.attr for each in parts if isinstance(each.ctx, ast.Load)}
                    found |= {each.attr for each in parts} - read
                case ast.AugAssign(ast.Attribute(_, name), ast.Add()):
                    counted.add(name)
                case ast.Call(ast.Name("say")):
                    told.update(ast.walk(node))
                case ast.Attribute(ctx=ast.Load()):
                    reads.add(node)
    return frozenset(found | counted - {each.attr for each in reads - told})


class HeapExplorer(KernelExplorer):
    """A field is forgotten on trial. Reading it stops the search, so a graph that stands never hangs on one."""

    work_per_edge, fuel = 4, STEP_FUEL
    more_kernels: tuple[ModuleType, ...] = ()
    holds_options = False

    def __init__(self, python: Explorer, findings: Findings) -> None:
        super().__init__(python)
        self._findings = findings
        self._store = store = Store(self.machine, findings.forgettable)
        self._words = store.words
        self._draft = draft = HeapDraft(self.machine, store, findings.avoided, findings.listings)
        draft.holds_options = self.holds_options
        self._rulings: dict[tuple[int, ...], int] = {}
        """Where the results are for each key under which fields have been forgotten."""
        self._wandered = 0
        """How many questions were asked before the search began."""
        self.is_abridged = bool(findings.forgettable)
        with self.machine.running():
            translation = Translation(draft, self._for_policy if self.policies else None, self.is_blind)
        own: dict[int, Run] = {LIST_ANSWERS: self._list_answers, FORGET: self._to_forget}
        own[LABEL] = lambda given: [self.label(given[0], given[1], 0)]
        own[SAME] = without_score(operation_of(store, are_same, 2))
        own[HASH] = without_score(operation_of(store, lambda key: hash(key) * 0, 1))
        own[BEFORE] = operation_of(store, is_before, 2)
        own[TURN_SCORES] = operation_of(store, lambda scores, seat: Scores(scores[-seat:] + scores[:-seat]), 2)
        own[ADD_SCORES] = operation_of(store, add_scores, 2)
        for number, run in own.items():
            draft.operations[number].run = run
        draft.widest_key = 5
        store.kernel = load(*_KERNELS, *self.more_kernels, extra=translation.source, STRIDE=translation.stride)
        self._set_up(store.kernel, translation.stride, bytes(map(self._traits, draft.layouts)))
        store.search, self._search.heap = self._search, store.heap
        self._search.results = resize(self._search.results, 1 + decks.LIST_SIZE * (MOST_SKIPPED + 2))
        store.heap.here = array("i", [0] * translation.stride)
        store.heap.loops = array("i", [*[0] * (BEYOND_SITE + 1), *map(_loop_variables, draft.layouts)])
        if translation.remembered:
            self._make_room_to_remember(translation.remembered)
        self._search.constants = array("i", Objects(store).words(draft.values))

    def _make_room_to_remember(self, helpers: int) -> None:
        heap = self._store.heap
        heap.masks = zeros("i", recollections.MASKS)
        heap.entries = zeros("i", recollections.ENTRIES * recollections.ENTRY_SIZE)
        heap.calls = zeros("i", (DEEPEST + 2) * recollections.CALL_SIZE)
        heap.credits = array("i", [recollections.FIRST_CREDIT] * helpers)

    def _traits(self, site: Site) -> int:
        if site.calls or not self.machine.licence.allows(Shortcut.FOLDING):
            return 0
        return MAY_FOLD if folds_into_roll(site) else MAY_SKIP

    def _make_room(self, again: bool) -> None:
        super()._make_room(again)
        self._store.make_room()

    def _explore(self, most: int, bulk: int) -> None:
        heap = self._store.heap
        if not self._search.explored:
            heap.keeps_sequels = 0  # They depend on what is forgotten, which wandering changes.
            if self.is_abridged:
                self._wander()
            heap.sequels = zeros("i", sequels.SEQUELS * (sequels.SEQUEL_KEY + self._states.stride))
            heap.keeps_sequels = 1
        super()._explore(most, bulk)

    def _check_questions(self) -> None:
        """Python's own explorer does about the work of one question for each edge."""
        asked = self._answered - self._wandered
        self._give_up_past(
            min(self.free_questions + self._search.edges // 3, _FREE_AT_FIRST + self._search.edges), asked
        )

    def _refusal(self) -> UnsuitedError:
        if self._search.refusal == WAS_FORGOTTEN:
            self._learn()
            return ForgottenError("a field that was forgotten is needed")
        return super()._refusal()

    def _raise_any_error(self, node: int, cause: UnsuitedError) -> None:
        if not isinstance(cause, ForgottenError):
            super()._raise_any_error(node, cause)

    # Forgetting fields.

    def _wander(self) -> None:
        """Most needs show in plays by lot, which cost far less to start again than a search does."""
        state, heap, bulk = self._search, self._store.heap, self.machine.keys.bulk
        heap.steps = _STEPS_WITH_NO_LESSON
        while heap.steps and len(self._findings.needed) < _MOST_LESSONS:
            self._make_room(False)
            state.fuel, state.stalled = self.fuel, 0
            self.kernel.call(steps.wander, state)
            self.watch.steps += 1
            if state.refusal == WAS_FORGOTTEN:
                self._learn()
                state.refusal, heap.steps = 0, _STEPS_WITH_NO_LESSON
            elif state.refusal:
                raise self._refusal()
            try:
                self._answer_questions()
            except UnsuitedError:  # The search may never get so far, and can tell how it did.
                self._forget_questions()
                break
            if self._answered > self.free_questions // 4:
                break
        self.machine.keys.bulk, self._wandered = bulk, self._answered

    def _learn(self) -> None:
        _, place, *key = self._store.heap.lesson
        needed = self._findings.needed
        if needed.get(tuple(key), 0) >> place & 1:
            self._findings.forgettable = frozenset()
            raise ForgottenError("a field is needed that was known to be")
        needed[tuple(key)] = needed.get(tuple(key), 0) | 1 << place
        if (found := self._rulings.get(tuple(key))) is not None:
            self._search.results[found] &= ~(1 << place)

    def _to_forget(self, given: Sequence[int]) -> list[int]:
        key, kind = tuple(given[:3]), given[1] // MOST_OBJECTS
        assert kind >= FIRST_SHAPE
        self._rulings[key] = len(self._search.results)
        return [self._store.heap.forgettable[kind] & ~self._findings.needed.get(key, 0)]

    # Lists of answers.

    def _list_answers(self, given: Sequence[int]) -> list[int]:
        return self._answers(self._store.value(given[0])) if given[0] else [CHANCE, 1, NONE, 0]

    def _word(self, value: Any) -> int:
        return Objects(self._store).word(value)

    def _for_policy(self, site: Site, read: list[str]) -> Run:
        def run_blindly(given: Sequence[int]) -> list[int]:
            pause = self._store.value(given[0])
            return self._staged_answers(pause, self._played(pause, dict), given[1] >> 1)

        def run(given: Sequence[int]) -> list[int]:
            objects = Objects(self._store, given[3])
            pause, held, (stage, callers, *values) = map(objects.value, given[:3])
            if objects.sets:
                raise UnsuitedError(UNORDERED)
            own = dict(zip(read, values, strict=True))
            seen = dict(self.machine.values)
            for frame, _ in reversed(self._frames(callers)):
                seen |= Snapshot.of(frame).variables()
            seen |= site.variables([own.get(name) for name in site.names])
            return self._staged_answers(pause, self._played(restored(pause, held), lambda: seen), stage)

        return run_blindly if self.is_blind else run

    # Between records and the machine's states.

    def _may_differ(self, step: Step) -> bool:
        return self._store.has_library_objects

    def is_state(self, node: int) -> bool:
        return self._states[node][SITE] == END_SITE or (self._states[node][SITE] > BEYOND_SITE and not self.stage(node))

    def outcome(self, node: int) -> Any:
        record = self._states[node]
        objects = Objects(self._store, record[SHELF_AT])
        outcome = objects.value(record[HELD])
        if objects.sets:
            raise UnsuitedError(UNORDERED)
        return outcome

    def pause(self, node: int) -> Pause:
        record = self._states[node]
        objects = Objects(self._store, record[SHELF_AT])
        return restored(objects.value(record[PAUSE]), objects.value(record[HELD]))

    def _frames(self, callers: Any) -> list[tuple[Frame, bool]]:
        """Each caller, the innermost first, and whether it waits apart from its callee."""
        frames = []
        while callers:
            number, apart, callers, *kept = callers
            frames.append(((self._layouts[number].site, None, *kept), apart))
        return frames

    def position(self, node: int) -> Position:
        record, freeze = self._states[node], self.machine.keys.freeze
        objects = Objects(self._store, record[SHELF_AT])
        if record[SITE] == END_SITE:
            return Position(freeze((None, objects.value(record[HELD]))), self.machine.top)
        site = self._layouts[record[SITE]].site
        pause, callers, held, *kept = map(objects.value, record[PAUSE : VARIABLES + len(site.names)])
        groups: list[list[Frame]] = [[(site, restored(pause, held), *kept)]]
        for frame, apart in self._frames(callers):
            groups.append([frame] if apart else [*groups.pop(), frame])
        state, *waiting = (freeze((*first, tuple(riders)) if riders else first) for first, *riders in groups)
        stack = self.machine.top
        for caller in reversed(waiting):
            stack = stack.pushed(caller)
        return Position(state, stack)

    def _record(self, step: Step, stack: Stack) -> list[int] | None:
        own, *waiting = map(self.machine.snapshot, (step, *stack.callers()))
        frames = [(each, not at) for group in waiting for at, each in enumerate(group.with_riders())]
        callers = None
        for each, apart in reversed([*((each, False) for each in own.with_riders()[1:]), *frames]):
            if each.site not in self._draft.layouts:
                return None
            callers = (self._draft.layouts[each.site].number, apart, callers, *each.kept)
        if own.site is None:
            return self._settled(END_SITE, [0, None, own.request])
        if own.site not in self._draft.layouts:
            return None
        try:
            pause, held = taken_apart(self.machine.keys, own.request)
        except UnsuitedError:
            return None
        return self._settled(self._draft.layouts[own.site].number, [pause, callers, held, *own.kept])

    def _settled(self, site: int, values: list[Any]) -> list[int] | None:
        objects, heap = Objects(self._store), self._store.heap
        try:
            record = [site, 0, *objects.words(values)]
            written = objects.written()
            self._store.make_room()
        except UnsuitedError:
            return None
        heap.here, heap.incoming = array("i", record + [0] * (self._states.stride - len(record))), array("i", written)
        is_known, self._search.refusal = self.kernel.call(steps.settle, self._search), 0
        return list(heap.here) if is_known else None


def _loop_variables(site: Site) -> int:
    loops = {block.end.left.id for block in site.program.blocks if isinstance(block.end, Next)}
    return sum(1 << at for at, name in enumerate(site.names[:30]) if name in loops)
