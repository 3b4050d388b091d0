"""Sorts the situations of a graph into the rule's choices, so that each choice can be judged in bulk."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from pipwise.errors import Place
from pipwise.graph import CHOICE, REVEAL
from pipwise.language.labels import option_words
from pipwise.machine.answers import choices_in
from pipwise.reviews.subject import Subject
from pipwise.solvers.seats.solution import SeatedSolution
from pipwise.solvers.solution import Solution

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Flags = NDArray[np.bool_]

_MOST_WORDINGS = 6
_ROUNDING = 1e-12
_ROUNDING_OF_MIXES = 1e-9
_UNBOUNDED_DOUBT = 1e-8


def option_names(options: Sequence[Any]) -> tuple[str, ...]:
    return tuple(option_words(options))


def pattern(prompt: str) -> str:
    """What prompts that differ only in their numbers have in common."""
    return re.sub(r"-?\d+", "#", prompt)


class Offer(Protocol):
    """The situations in which one side has the same prompt and options."""

    prompt: str
    side: int
    options: tuple[str, ...]

    @property
    def arises(self) -> float: ...

    @property
    def secret(self) -> bool: ...


Offered = TypeVar("Offered", bound=Offer)


@dataclass(eq=False)
class Menu:
    """An offer whose situations are nodes of the graph."""

    prompt: str
    side: int
    options: tuple[str, ...]
    nodes: Ints
    edges: Ints
    """By situation, own option and the other sides' options together, of which an open choice has one."""
    visits: Floats
    solution: Solution
    pickers: dict[int, int]
    """The sides that pick here, in order, with how many options each has."""

    @property
    def arises(self) -> float:
        return float(self.visits.sum())

    @property
    def secret(self) -> bool:
        return bool(self.edges.shape[2] > 1)

    def mix(self, side: int) -> Floats:
        """How often `side` takes each of its options under best play, by situation."""
        solution, nodes = self.solution, self.nodes.tolist()
        found = np.zeros((len(nodes), self.pickers[side]))
        mixing: Iterable[int] = range(len(nodes))
        if not self.secret:
            picks, mixed = solution.picks, solution.shares if isinstance(solution, SeatedSolution) else {}
            found[np.arange(len(nodes)), np.maximum([picks[node] for node in nodes], 0)] = 1
            mixing = [row for row, node in enumerate(nodes) if node in mixed] if mixed else []
        for row in mixing:
            found[row] = 0
            for at, chance in solution.mixes_at(nodes[row])[side].items():
                found[row, at] = chance
        return found

    @cached_property
    def other_mix(self) -> Floats:
        found = np.ones((len(self.nodes), 1))
        for side in (side for side in self.pickers if side != self.side):
            found = (found[:, :, None] * self.mix(side)[:, None, :]).reshape(len(found), -1)
        return found

    def places(self) -> dict[str, list[int]]:
        """Where each option stands; two may have one name."""
        found = defaultdict(list)
        for at, option in enumerate(self.options):
            found[option].append(at)
        return found


@dataclass(eq=False)
class Decision(Generic[Offered]):
    """One choice of the rule, for one side."""

    side: int
    menus: list[Offered]

    @cached_property
    def prompts(self) -> list[str]:
        """Its wordings, the commonest first."""
        visits: dict[str, float] = defaultdict(float)
        for menu in self.menus:
            visits[menu.prompt] += menu.arises
        return sorted(visits, key=lambda prompt: -visits[prompt])

    @cached_property
    def arises(self) -> float:
        return sum(menu.arises for menu in self.menus)

    @property
    def secret(self) -> bool:
        return any(menu.secret for menu in self.menus)

    @property
    def name(self) -> str:
        return f'"{self.prompts[0]}"' + f" for side {self.side}" * bool(self.side)

    @property
    def heading(self) -> tuple[str, int, int, float]:
        """The fields that every measure of a choice starts with."""
        return self.prompts[0], len(self.prompts), self.side, self.arises


def decisions_of(subject: Subject) -> list[Decision[Menu]]:
    """Every choice that is left to best play, in a rule with nothing hidden."""
    return as_decisions(_menus(subject), lambda menu: subject.explorer.position(int(menu.nodes[0])).place)


def as_decisions(menus: list[Offered], place_of: Callable[[Offered], Place]) -> list[Decision[Offered]]:
    """The choices that these make up, side 0's first.

    Equal prompts are one choice. So are those of one line that differ in their numbers, or that have many wordings.
    """
    places = dict[str, Place]()
    for menu in menus:
        if menu.prompt not in places:
            places[menu.prompt] = place_of(menu)
    wordings = Counter(place for place, _ in {(place, pattern(prompt)) for prompt, place in places.items()})
    groups = defaultdict(list)
    for menu in menus:
        place = places[menu.prompt]
        groups[menu.side, place, wordings[place] > _MOST_WORDINGS or pattern(menu.prompt)].append(menu)
    return sorted((Decision(key[0], menus) for key, menus in groups.items()), key=lambda decision: decision.side)


def _menus(subject: Subject) -> list[Menu]:
    graph, pause_at = subject.graph, subject.explorer.pause
    kinds, starts = np.frombuffer(bytes(graph.kinds), np.uint8), np.asarray(graph.starts)
    alike: dict[Any, list[int]] = {}
    by_identity: dict[int, tuple[Any, Any]] = {}
    for kind in (*range(CHOICE, CHOICE + (graph.seats or 2)), REVEAL):
        by_identity.clear()
        for node in np.flatnonzero(kinds == kind).tolist():
            pause = pause_at(node)
            if (known := by_identity.get(id(pause))) is None or node in graph.shapes:
                own = [each for each in choices_in(pause) if graph.has_pick(node, each.side)]
                key = tuple((each.prompt, each.side, option_names(each.options)) for each in own)
                known = by_identity[id(pause)] = pause, alike.setdefault(key, [])
            known[1].append(node)
    menus, visits_at = [], subject.solution.visits.get
    for choices, listed in alike.items():
        nodes, visits = np.array(listed, np.int32), np.array([visits_at(node, 0.0) for node in listed], float)
        if subject.question.policies:
            visits[visits > 0] /= [float(subject.explorer.free_share(node)) for node in nodes[visits > 0].tolist()]
        pickers = {side: len(options) for _, side, options in choices}
        places = np.arange(prod(pickers.values()), dtype=np.int32).reshape(*pickers.values())
        for at, (prompt, side, options) in enumerate(choices):
            edges = starts[nodes][:, None, None] + np.moveaxis(places, at, 0).reshape(len(options), -1)
            menus.append(Menu(prompt, side, options, nodes, edges, visits, subject.solution, pickers))
    return menus


class Worths:
    """The least and the most that each edge can be worth. Two options tie where these ranges meet.

    Where states are left open, give the solutions with them at each end of their range.
    """

    def __init__(self, *solutions: Solution, doubt: float = 0.0) -> None:
        graph = solutions[0].graph
        self._targets, self._labels = np.asarray(graph.targets), np.asarray(graph.labels)
        self._gains = np.array([float(gain) for _, gain in graph.meanings])
        values = np.array([[each.values[node] for node in range(graph.size)] for each in solutions], float)
        doubts = np.array([np.asarray(each.errors)[: graph.size] for each in solutions]) + _ROUNDING * abs(values)
        self._low, self._high = (values - doubts).min(0) - doubt, (values + doubts).max(0) + doubt

    def of_pairs(self, menu: Menu) -> tuple[Floats, Floats]:
        """For the side that chooses, shaped as `menu.edges`. An option with which play cannot end is the worst."""
        targets, gains = self._targets[menu.edges], self._gains[self._labels[menu.edges]]
        doubt = _ROUNDING * abs(gains)
        low, high = self._low[targets] + gains - doubt, self._high[targets] + gains + doubt
        if menu.side:
            low, high = -high, -low
        return np.where(np.isnan(low), -np.inf, low), np.where(np.isnan(high), -np.inf, high)

    def of_options(self, menu: Menu) -> tuple[Floats, Floats]:
        """By situation and option; at a secret pick, against the others' best mixes."""
        low, high = self.of_pairs(menu)
        if not menu.secret:
            return low[:, :, 0], high[:, :, 0]
        mix, doubt = menu.other_mix[:, None, :], _ROUNDING_OF_MIXES * abs(high).max((1, 2))[:, None]
        return (low * mix).sum(2) - doubt, (high * mix).sum(2) + doubt

    def best(self, menu: Menu) -> Flags:
        """Whether no other option is worth more, by situation and option."""
        low, high = self.of_options(menu)
        best: Flags = high >= low.max(1, keepdims=True)
        return best


class SeatedWorths(Worths):
    """Where each side goes by a score of its own."""

    def __init__(self, solution: SeatedSolution, doubt: float) -> None:
        self._targets, self._labels = np.asarray(solution.graph.targets), np.asarray(solution.graph.labels)
        self._gains, self._values = np.array(solution.stakes.gains), np.asarray(solution.vectors)
        self._errors, self._doubt = np.asarray(solution.errors), doubt

    def of_edges(self, edges: Ints, side: int) -> tuple[Floats, Floats]:
        targets = self._targets[edges]
        values, gains = self._values[targets, side], self._gains[self._labels[edges], side]
        doubt = self._errors[targets] + _ROUNDING * (abs(values) + abs(gains)) + self._doubt
        return values + gains - doubt, values + gains + doubt

    def of_pairs(self, menu: Menu) -> tuple[Floats, Floats]:
        return self.of_edges(menu.edges, menu.side)


def worths_of(subject: Subject) -> Worths:
    """What the edges are worth by the rule's own score."""
    if subject.seats:
        return SeatedWorths(subject.seated, _UNBOUNDED_DOUBT * subject.scale * (subject.result.error is None))
    if subject.result.error is None:
        return Worths(subject.solution, doubt=_UNBOUNDED_DOUBT * subject.scale)
    return Worths(*filter(None, (subject.solution, subject.solved.other)))
