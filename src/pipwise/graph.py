"""A rule's states and moves as flat arrays, which is all that the solvers see."""

from array import array
from collections.abc import Iterable, Iterator, MutableSequence, Sequence
from dataclasses import dataclass, field, replace

from pipwise.dice.exact import Exact
from pipwise.rounds import Round

END, CHANCE, REVEAL, OPEN, SHARED, ROUND, CHOICE = range(7)
"""Kinds of node. An open node has not been explored.

A shared node stands for the whole of a called rule, its *body*, and perhaps for the choice that follows it.
A round has secrets. It has an edge for each of its exits, whose chance depends on how it is played.
"""

MENU_HEAD = 2


def picks_at(place: int, shape: Sequence[int]) -> tuple[int, ...]:
    """Each side's option, at this place among the edges of a reveal."""
    picks = []
    for size in reversed(shape):
        place, pick = divmod(place, size)
        picks.append(pick)
    return tuple(picks[::-1])


class CannotShareError(Exception):
    """Only the simplest use of shared nodes is supported. The rule must be explored again without them."""


@dataclass
class Graph:
    """Compressed sparse rows. Node 0 is the start, and side 0 always wants the highest score.

    The edges of a choice are its options in order. Those of a reveal go row by row, a row for each option of side 0.
    Nodes are numbered as they were found, and those past `len(kinds)` are still open.
    """

    size: int = 0
    kinds: bytearray = field(default_factory=bytearray)
    """A byte for each node: its kind, and for a choice the number of the side added to that."""
    starts: MutableSequence[int] = field(default_factory=lambda: array("i", [0]))
    """Node `n` has the edges from `starts[n]` up to `starts[n + 1]`."""
    targets: MutableSequence[int] = field(default_factory=lambda: array("i"))
    labels: MutableSequence[int] = field(default_factory=lambda: array("i"))
    """For each edge, its place in `meanings`."""
    meanings: list[tuple[Exact, Exact]] = field(default_factory=lambda: [(1, 0)])
    """An edge's chance (1 for an option) and the score gained along it."""
    worths: dict[int, Exact] = field(default_factory=dict)
    """What each end adds to the score."""
    columns: dict[int, int] = field(default_factory=dict)
    """How many options side 1 has at each reveal."""
    shapes: dict[int, tuple[int, ...]] = field(default_factory=dict)
    """For a reveal among more than two sides: how many options each is left to pick among."""
    seats: int = 0
    """How many sides have a score of their own, if they do. Gains and worths are then `Scores`, and each wants more."""
    bodies: list["Graph"] = field(default_factory=list)
    shared: MutableSequence[int] = field(default_factory=lambda: array("i"))
    """For each shared node, where its menu starts in `menus`."""
    menus: MutableSequence[int] = field(default_factory=lambda: array("i"))
    """A menu has the place of a body in `bodies`, and then 0 if its nodes have an edge for each of the body's ends.

    Otherwise it has their number of edges, and a choice for each end: its kind, its number of options, and the place of
    each option's edge among the node's.
    """
    menu_sides: set[int] = field(default_factory=set)
    native: bool = False
    """Whether it is large enough for machine code to pay."""
    rounds: dict[int, Round] = field(default_factory=dict)
    states: int | None = None
    """How many the rule has, if not one for each node."""
    tolerance: float | None = None
    """If given, the widest bound on the score that will do."""

    @property
    def state_count(self) -> int:
        return self.size - 1 if self.states is None else self.states

    def add(self, kind: int, edges: Iterable[tuple[int, Exact, Exact]]) -> None:
        """One more node, for a graph that is made by hand. Each edge has its target, chance and gain."""
        self.kinds.append(kind)
        for target, chance, gain in edges:
            self.targets.append(target)
            self.labels.append(len(self.meanings))
            self.meanings.append((chance, gain))
        self.starts.append(len(self.targets))
        self.size = len(self.kinds)

    def kind(self, node: int) -> int:
        kind = self.kinds[node] if node < len(self.kinds) else OPEN
        return kind if kind < CHOICE else CHOICE

    def side(self, node: int) -> int:
        """Whose choice it is."""
        return self.kinds[node] - CHOICE

    def has_pick(self, node: int, side: int) -> bool:
        """Whether the node is a choice of this side, or a reveal at which it has one."""
        if node in self.shapes:
            return self.shapes[node][side] > 1
        return node < len(self.kinds) and self.kinds[node] in (CHOICE + side, REVEAL)

    def shape(self, node: int) -> tuple[int, ...]:
        """How many options each side has at a reveal."""
        return self.shapes.get(node) or (len(self.edges(node)) // self.columns[node], self.columns[node])

    def edges(self, node: int) -> range:
        return range(self.starts[node], self.starts[node + 1]) if node < len(self.kinds) else range(0)

    def successors(self, node: int) -> Sequence[int]:
        return self.targets[self.starts[node] : self.starts[node + 1]] if node < len(self.kinds) else ()

    def exits(self, node: int) -> list[tuple[int, Sequence[int]]]:
        """For each end of a shared node's body: the kind of the choice there, and the edges of its options."""
        menus, at, edges = self.menus, self.shared[node] + MENU_HEAD, self.edges(node)
        if not menus[at - 1]:
            return [(CHANCE, [edge]) for edge in edges]
        found: list[tuple[int, Sequence[int]]] = []
        for _ in self.bodies[menus[at - MENU_HEAD]].worths:
            kind, first, at = menus[at], at + 2, at + 2 + menus[at + 1]
            found.append((kind, [edges[place] for place in menus[first:at]]))
        return found

    def ends(self) -> list[int]:
        return [node for node in self.worths if node < len(self.kinds)]

    def open_nodes(self) -> Iterator[int]:
        node = -1
        while (node := self.kinds.find(OPEN, node + 1)) >= 0:
            yield node
        yield from range(len(self.kinds), self.size)

    @property
    def complete(self) -> bool:
        return len(self.kinds) == self.size and OPEN not in self.kinds

    @property
    def sides(self) -> set[int]:
        """The sides that have a choice somewhere."""
        own = {side for side in range(self.seats or 2) if CHOICE + side in self.kinds}
        shapes = set(self.shapes.values()) or [(2, 2)] * (REVEAL in self.kinds)
        own.update(side for shape in shapes for side, size in enumerate(shape) if size > 1)
        in_rounds = (each.sides for each in set(self.rounds.values()))
        return own.union(self.menu_sides, *(body.sides for body in self.bodies), *in_rounds)

    def closed(self, worths: dict[int, Exact]) -> "Graph":
        """A copy in which the nodes past the explored ones are ends, with these worths."""
        more = self.size - len(self.kinds)
        kinds, starts = self.kinds + bytes([END]) * more, array("i", [*self.starts, *[self.starts[-1]] * more])
        return replace(self, kinds=kinds, starts=starts, worths=self.worths | worths)

    def first(self, nodes: int) -> "Graph":
        """A copy of the graph as it stood when this many nodes had been explored."""
        targets, labels = self.targets[: self.starts[nodes]], self.labels[: self.starts[nodes]]
        size = self.size if nodes == len(self.kinds) else 1 + max(targets, default=0)
        kinds, starts, menus = self.kinds[:nodes], self.starts[: nodes + 1], self.menus[:]
        rounds = {node: each for node, each in self.rounds.items() if node < nodes}
        return replace(
            self, size=size, kinds=kinds, starts=starts, targets=targets, labels=labels, menus=menus, rounds=rounds
        )
