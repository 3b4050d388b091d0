"""What the Python and the native explorer have in common."""

import gc
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from itertools import islice
from time import perf_counter
from typing import Any

from pipwise.dice.exact import Exact
from pipwise.errors import LimitError, Place
from pipwise.explore.stages import FREE
from pipwise.explore.trails import busiest_variables, failing_answer, trail_to
from pipwise.graph import CHANCE, CHOICE, REVEAL, CannotShareError, Graph
from pipwise.language.aims import Aim
from pipwise.language.blame import USER_FAULTS, blame
from pipwise.language.pauses import Choice, Pause, Picks, Reveal
from pipwise.language.policies import Policy, Shares
from pipwise.limits import Watch, current_limits, past_limit
from pipwise.machine.answers import all_picks, choices_in
from pipwise.machine.machine import Machine
from pipwise.machine.states import Position, Snapshot, Stack, Step

Finder = Callable[[Step, Stack], int | None]

_NEW_OBJECTS = 100_000
_FULL_SAMPLE, _BRIEF_SAMPLE = 20_000, 500
_QUIET_SECONDS = 2.0
_EDGES_PER_STEP = 40


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """States are many and live long, so Python's usual search for garbage among them is wasted."""
    usual = gc.get_threshold()
    if raised := 0 < usual[0] < _NEW_OBJECTS:
        gc.set_threshold(_NEW_OBJECTS, *usual[1:])
    try:
        yield
    finally:
        if raised:
            gc.set_threshold(*usual)


class Explorer(ABC):
    """Grows `graph` breadth first. Node 0 is no state of the rule, and only leads to the first."""

    work_per_edge = 1
    """Beside that of the quickest machine code."""

    def __init__(
        self, machine: Machine, aim: Aim, policies: Mapping[int, Policy], watch: Watch, root: Position | None = None
    ) -> None:
        self._root = root
        self.machine = machine
        self.aim = aim
        self.policies = policies
        self.is_blind = all(policy.is_blind for policy in policies.values())
        """Whether no policy looks at the state."""
        self.watch = watch
        self.sign = aim.sign
        self.graph = Graph()
        self.scored = False
        """Whether `score` was called, and counts."""
        self.is_abridged = False
        """Whether it has shared calls or forgotten fields, and so cannot list its states or tell the way to one."""
        self._labels: dict[tuple[Exact, int, Exact], int] = {(1, 1, 0): 0}
        self._joined: dict[tuple[int, int, Exact], int] = {}
        self.busiest: dict[str, int] = {}
        """Once exploring has taken some seconds: the variables that take the most values, and how many."""
        self._began = perf_counter()
        self._next_look = self._began + _QUIET_SECONDS
        self._at = -1
        """The node in hand."""

    @property
    @abstractmethod
    def found(self) -> int:
        """How many states have been found."""

    @property
    def notes(self) -> list[str]:
        """What it has met that the user should know of."""
        return []

    @property
    def progress(self) -> int:
        """How many states to tell the user of."""
        return self.found

    @property
    def explored(self) -> int:
        """How many of them have their edges. The watcher's thread may ask."""
        return len(self.graph.kinds)

    @abstractmethod
    def _explore(self, most: int, bulk: int) -> None: ...

    @abstractmethod
    def is_state(self, node: int) -> bool:
        """Whether the node is a pause or an end of the rule, and not one of the explorer's own."""

    @abstractmethod
    def stage(self, node: int) -> int:
        """Which stage of a pause the node is, as in `stages`; 0 for any other node."""

    @abstractmethod
    def position(self, node: int) -> Position:
        """That of a state, or of the pause that a stage belongs to."""

    @abstractmethod
    def find(self, step: Step, stack: Stack) -> int | None:
        """The node of a state that is not folded away, if it has been found."""

    @abstractmethod
    def finder(self, nodes: Iterable[int]) -> Finder:
        """As `find`, but among these nodes alone, for which no index is needed."""

    def body(self, node: int) -> "Explorer":
        """The explorer of the call that a shared node stands for."""
        raise CannotShareError

    def is_in_menu(self, step: Step) -> bool:
        """Whether this is a choice that has no node, since a shared node stands for it too."""
        return False

    def find_shared(self, step: Step, stack: Stack) -> "tuple[int, Explorer, Position] | None":
        """For a state inside a shared call: the call's node, the explorer of its body, and the position there."""
        return None

    def explore(self, most: int, bulk: int) -> None:
        """Go on until `most` nodes are explored, or the machine's `bulk` grows past this, or nothing is left."""
        self.watch.in_rule = True
        try:
            with self.machine.running(), collecting_seldom():
                self._explore(most, bulk)
                self.machine.check_records()
                self.machine.constants.check()
        except (MemoryError, UnsuitedError, CannotShareError):
            raise
        except LimitError as error:
            error.place = error.place or blame(error).place
            raise
        except USER_FAULTS as error:
            if self.is_abridged:
                raise CannotShareError from None
            blamed, node = blame(error), self._at
            if node >= 0 and not blamed.trail:
                blamed.trail = self.trail(node)
                blamed.place = blamed.place or (self.position(node).place if self.is_pause(node) else None)
            raise blamed from blamed.__cause__
        finally:
            self.graph.size = self.found + 1
            self.watch.in_rule = bool(self.watch.error)

    def trail(self, node: int) -> list[str]:
        """The way to an error that was met at this node."""
        return [*trail_to(self, node), *failing_answer(self, node)]

    def _check_limit(self) -> None:
        if self.found > (limit := current_limits().states):
            self._note_busiest(_FULL_SAMPLE)
            advice = " ".join([*self.watch.causes.values(), "Try smaller parameters."])
            raise past_limit(f"{self.machine.rule.__name__} has more than {limit:,} states", "states", advice)
        if self.watch.steps + len(self.graph.targets) // _EDGES_PER_STEP > self.watch.most_steps:
            raise LimitError("exploring this is not worth while")
        if (now := perf_counter()) > self._next_look:
            self._next_look, before = now + (now - self._began), (self.watch.steps, self.machine.keys.bulk)
            self._note_busiest(_BRIEF_SAMPLE)
            self.watch.steps, self.machine.keys.bulk = before  # The clock must have no say in what comes next.

    def _note_busiest(self, sample: int) -> None:
        self.busiest = dict(busiest_variables(self, sample))
        if busiest := ", ".join(f"{name} ({count:,})" for name, count in self.busiest.items()):
            self.watch.causes["variables"] = f"The variables that take the most values: {busiest}."

    def origin(self) -> Position | None:
        """The first pause, which may have no node; None if the rule fails before it."""
        try:
            with self.machine.running():
                return Position(*self.machine.arrive(*self._root)) if self._root else self.machine.first()
        except USER_FAULTS:
            return None

    def is_pause(self, node: int) -> bool:
        return self.is_state(node) and not self.position(node).is_over

    def deciding(self, node: int) -> int:
        """The node at which best play picks, for the node of a state: its free choice, if a policy slips there."""
        if (
            self.policies
            and self.graph.kind(node) == CHANCE
            and self.stage(last := self.graph.successors(node)[-1]) == FREE
        ):
            return last
        return node

    def slipping_sides(self) -> set[int]:
        """The sides that are seen to slip, among the first nodes with a pick."""
        picks = (node for node, kind in enumerate(self.graph.kinds) if kind == REVEAL or kind >= CHOICE)
        found = set()
        for node in islice(picks, _BRIEF_SAMPLE if self.policies else 0):
            found |= {side for side, shares in self.mixes(self.position(node)).items() if None in shares}
        return found

    def free_share(self, node: int) -> Exact:
        """For a node with a pick: how often play comes to it, for each time that it comes to its pause."""
        if not self.policies or self.stage(node) != FREE:
            return 1
        return self.mixes(self.position(node))[self.graph.side(node)][None]

    def pause(self, node: int) -> Pause:
        return self.machine.pause(self.position(node))

    def snapshot(self, node: int) -> tuple[Snapshot, Stack]:
        """The values at a pause, and the rules that wait for it."""
        state, stack = self.position(node)
        return self.machine.snapshot(state), stack

    def outcome(self, node: int) -> Any:
        return self.machine.outcome(self.position(node))

    def label(self, weight: Exact, total: int, gain: Exact) -> int:
        """The label of an edge with the chance `weight / total`, along which the rule scores `gain`."""
        if gain and not self.aim.counts_score_calls:
            gain = 0
        if (label := self._labels.get((weight, total, gain))) is None:
            label = self._labels[weight, total, gain] = len(self.graph.meanings)
            self.graph.meanings.append((Fraction(weight, total), self.sign * gain))
            self.scored |= bool(gain)
        return label

    def joined(self, first: int, second: int, gain: Exact) -> int:
        """The label for one edge after another, with `gain` scored besides."""
        if (label := self._joined.get((first, second, gain))) is None:
            (chance, before), (further, after) = self.graph.meanings[first], self.graph.meanings[second]
            label = self.label(chance * further, 1, self.sign * (before + after) + gain)
            self._joined[first, second, gain] = label
        return label

    def weighted_answers(self, pause: Pause) -> list[tuple[Picks | None, int]]:
        """Each answer with its edge's label. None stands for the tail that was cut off an exploding die."""
        if isinstance(pause, Choice | Reveal):
            return [(picks, 0) for picks in all_picks(pause)]
        handfuls, total = pause.chances()
        answers: list[tuple[Picks | None, int]] = [(picks, self.label(ways, total, 0)) for picks, ways in handfuls]
        if beyond := total - sum(ways for _, ways in handfuls):
            answers.append((None, self.label(beyond, total, 0)))
        return answers

    def mixes(self, position: Position) -> dict[int, Shares]:
        """How each side's policy plays this pause, where it has a say."""
        found = {}
        for at, choice in enumerate(self.machine.choices(position)):
            if policy := self.policies.get(choice.side):
                seen = {}
                if not policy.is_blind:
                    pause, variables = self.machine.look(position)
                    choice, seen = choices_in(pause)[at], {**self.machine.values, **variables}
                if mix := policy.decide(choice, seen):
                    found[choice.side] = mix
        return found


class UnsuitedError(Exception):
    """The rule must stay on the Python path."""

    def __init__(self, reason: str, place: Place | None = None) -> None:
        self.reason = reason
        self.place = place

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}" if self.place else self.reason
