"""Runs the search kernel, finds it room and answers its questions, however a rule's states are laid out."""

from abc import abstractmethod
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from sys import maxsize
from typing import Any

from pipwise.errors import PipwiseError
from pipwise.explore.explorer import Explorer, Finder, UnsuitedError
from pipwise.explore.folds import MOST_FOLDED, MOST_SKIPPED
from pipwise.explore.native import search
from pipwise.explore.native.draft import Draft
from pipwise.explore.native.search import BEYOND_SITE, FUEL, JOIN, MERGE, Search
from pipwise.explore.native.tables import Records, grown, resize
from pipwise.explore.native.words import FAILED, NONE, Words
from pipwise.explore.plain import PlainExplorer
from pipwise.explore.stages import STATE, branches
from pipwise.explore.trails import trail_to
from pipwise.graph import END, REVEAL, CannotShareError
from pipwise.jit.language import Column, zeros
from pipwise.jit.loader import Kernel
from pipwise.language.blame import USER_FAULTS
from pipwise.language.pauses import Pause
from pipwise.language.policies import Shares
from pipwise.machine.answers import choices_in, node_kind
from pipwise.machine.states import Stack, Step, is_unchangeable

_FUEL_PER_BULK, _BULK_PER_QUESTION = 20, 500
_SLICE = 250_000
_EDGES_PER_QUESTION = 3


class KernelExplorer(Explorer):
    """Explores from the start the rule that `python` has begun. Raises UnsuitedError where it cannot go on."""

    free_questions, fuel = 30_000, FUEL
    _words: Words
    _draft: Draft

    def __init__(self, python: Explorer) -> None:
        super().__init__(python.machine, python.aim, python.policies, python.watch)
        self.graph.native = True
        self._answered = 0
        self._columns = Column(), Column(), Column()
        """They hold the graph's starts, targets and labels."""

    def _set_up(self, kernel: Kernel, stride: int, traits: bytes) -> None:
        """Once the draft is written. `traits` are those of its sites."""
        self.kernel, draft = kernel, self._draft
        draft.operations[JOIN].run, draft.operations[MERGE].run = self._join, self._merge
        self._layouts = {layout.number: layout for layout in draft.layouts.values()}
        self._states, self._callers = Records(kernel, stride), Records(kernel, stride)
        self._memo = Records(kernel, draft.widest_key)
        self._search = Search(
            nodes=self._states.table,
            stacks=self._callers.table,
            memo=self._memo.table,
            found=array("i"),
            results=array("i", [0]),
            recent=array("i", [-1]) * (5 * search.RECENT),
            key=array("i", [0] * draft.widest_key),
            frames=array("i", [0] * stride * (MOST_SKIPPED + 2)),
        )
        self._states.table.traits = bytearray(BEYOND_SITE + 1) + traits
        self._states.table.sparse = 1
        self._states.make_room()
        self._states.table.count = 1

    @abstractmethod
    def _word(self, value: Any) -> int: ...

    @abstractmethod
    def _record(self, step: Step, stack: Stack) -> list[int] | None:
        """The record of a position. None if the search cannot have met it."""

    @property
    def found(self) -> int:
        return self._states.table.count - 1

    @property
    def explored(self) -> int:
        return self._search.explored

    def stage(self, node: int) -> int:
        return self._states[node][-1] >> 1 if self.policies else STATE

    def _explore(self, most: int, bulk: int) -> None:
        state, graph, done = self._search, self.graph, len(self.graph.kinds)
        try:
            self._make_room(True)
            while state.explored < min(most, self.found + 1) and self.machine.keys.bulk <= bulk:
                state.most, state.fuel, state.stalled = min(most, state.explored + _SLICE), self.fuel, 0
                self.kernel.call(search.explore, state)
                self.watch.steps += 1
                self.machine.keys.bulk += (self.fuel - state.fuel) // _FUEL_PER_BULK
                if state.refusal:
                    raise self._refusal()
                self._answer_questions()
                self._check_questions()
                self.machine.check_guards()
                self._make_room(False)
                self._check_limit()
        except UnsuitedError as unsuited:
            if graph.bodies:
                raise CannotShareError from None
            self._trim()
            self._raise_any_error(state.explored, unsuited)
            raise
        finally:
            self._trim()
        self._note(done)
        if len(graph.kinds) == graph.size:
            self._states.shrink()

    def _make_room(self, again: bool) -> None:
        state, graph = self._search, self.graph
        if state.cramped or not state.queue_room:
            state.cramped, state.queue_room = 0, max(2 * state.queue_room, search.BATCH + 2 * MOST_FOLDED)
            state.queue, state.hashes = zeros("i", state.queue_room * self._states.stride), zeros("i", state.queue_room)
        if self._states.make_room(state.queue_room) or again:
            state.kinds = resize(graph.kinds, self._states.table.room)
        if self._memo.make_room():
            state.found = resize(state.found, self._memo.table.room)
        self._callers.make_room()
        if (needed := state.edges + state.queue_room) > state.edge_room:
            state.edge_room = grown(needed)
        # A column grows without a copy only while there is no view of it.
        graph.starts = graph.targets = graph.labels = state.starts = state.targets = state.labels = array("i")
        state.starts, state.targets, state.labels = self._views(self._states.table.room, state.edge_room)
        graph.starts, graph.targets, graph.labels = self._views(state.explored, state.edges)

    def _views(self, nodes: int, edges: int) -> Iterator[Any]:
        return map(Column.first, self._columns, (nodes + 1, edges, edges))

    def _trim(self) -> None:
        state, graph = self._search, self.graph
        graph.size = self.found + 1
        resize(graph.kinds, state.explored)
        graph.starts, graph.targets, graph.labels = self._views(state.explored, state.edges)

    def _note(self, first: int) -> None:
        """Give the new ends their worths and the new reveals their shapes."""
        graph = self.graph
        for kind in (END, REVEAL):
            node = first - 1
            while (node := graph.kinds.find(kind, node + 1)) >= 0:
                self.watch.steps += 1
                self._at = node
                if kind == END:
                    graph.worths[node] = self.sign * self.aim.worth(self.outcome(node))
                else:
                    self.note_reveal(node, self.pause(node))

    def _refusal(self) -> UnsuitedError:
        return self._draft.refusals[self._search.refusal - 1]

    def _answer_questions(self) -> None:
        state, operations = self._search, self._draft.operations
        for number in range(self._answered, self._memo.table.count):
            which, *operands = self._memo[number]
            operation = operations[which]
            operation.uses += 1
            self.watch.steps += 1
            try:
                results = operation.run(operands)
            except UnsuitedError as unsuited:
                unsuited.place = unsuited.place or operation.place
                raise
            except MemoryError:
                raise
            except USER_FAULTS as error:
                raise UnsuitedError(f"it raises {type(error).__name__}", operation.place) from error
            state.found[number] = len(state.results)
            state.results.extend(results)
        state.results = state.results
        self.machine.keys.bulk += _BULK_PER_QUESTION * (self._memo.table.count - self._answered)
        self._answered = self._memo.table.count

    def _check_questions(self) -> None:
        self._give_up_past(self.free_questions + self._search.edges // _EDGES_PER_QUESTION, self._answered)

    def _give_up_past(self, most: int, asked: int) -> None:
        if asked > most:
            busiest = max(self._draft.operations, key=lambda operation: operation.uses)
            error = UnsuitedError("this needs Python for nearly every state", busiest.place)
            raise self._draft.blamed(error, busiest)

    def _forget_questions(self) -> None:
        """Drop those that have no answer, so that they are asked only if they come up again."""
        self._search.results = self._search.results
        self._answered = next(at for at in range(self._answered, maxsize) if not self._search.found[at])
        self._memo.keep_first(self._answered)

    def _raise_any_error(self, node: int, cause: UnsuitedError) -> None:
        """If the rule is at fault at `node`, raise what the Python path would."""
        if not (self.is_pause(node) or self.stage(node)):
            return
        try:
            PlainExplorer(self.machine, self.aim, self.policies, self.watch, self.position(node)).explore(2, maxsize)
        except PipwiseError as error:
            if self.is_abridged:  # The way to the error is not known.
                raise CannotShareError from None
            error.trail = [*trail_to(self, node), *error.trail]
            raise

    # Operations of the explorer's own.

    def _join(self, given: Sequence[int]) -> list[int]:
        return [self.joined(given[0], given[1], self._words.value(given[2])) << 1]

    def _merge(self, given: Sequence[int]) -> list[int]:
        (first, gain), (second, other_gain) = self.graph.meanings[given[0]], self.graph.meanings[given[1]]
        return [self.label(first + second, 1, self.sign * gain) << 1 if gain == other_gain else NONE]

    def _played(self, pause: Pause, seen: Callable[[], dict[str, Any]]) -> dict[int, Shares]:
        """As `mixes`."""
        choices = [choice for choice in choices_in(pause) if choice.side in self.policies]
        said = {each.side: self.policies[each.side].decide(each, {} if self.is_blind else seen()) for each in choices}
        return {side: shares for side, shares in said.items() if shares}

    def _answers(self, pause: Pause) -> list[int]:
        """As `search._answers` lists them."""
        answers = self.weighted_answers(pause)
        listed = [node_kind(pause), len(answers)]
        for picks, label in answers:
            listed += FAILED if picks is None else self._word(pause.answer(picks)), label
        return listed

    def _staged_answers(self, pause: Pause, played: dict[int, Shares], stage: int) -> list[int]:
        """As `_answers`, where policies may have a say."""
        if not played and stage == STATE:
            return self._answers(pause)
        kind, edges = branches(pause, played, stage)
        listed = [kind, len(edges)]
        for to, chance in edges:
            label = self.label(chance, 1, 0)
            listed += (to << 1, -1 - label) if isinstance(to, int) else (self._word(pause.answer(to)), label)
        return listed

    # From the machine's states to nodes.

    def _may_differ(self, step: Step) -> bool:
        return not is_unchangeable(step)

    def find(self, step: Step, stack: Stack) -> int | None:
        record = self._record(step, stack)
        return self._states.find(record) if record else None

    def finder(self, nodes: Iterable[int]) -> Finder:
        known, stride = {tuple(self._states[node]): node for node in nodes}, self._states.stride

        def find(step: Step, stack: Stack) -> int | None:
            if not (record := self._record(step, stack)):
                return None
            if (node := known.get((*record, *[0] * (stride - len(record))))) is not None or not self._may_differ(step):
                return node
            # A library's object may be frozen in another way once it has been thawed.
            again = self.machine.keys.freeze(self.machine.snapshot(step).frame), stack
            return next(
                (at for words, at in known.items() if words[0] == record[0] and self.position(at) == again), None
            )

        return find
