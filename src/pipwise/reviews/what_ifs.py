"""Copies of a graph in which a choice is made in another way. Every other choice stays open to best play."""

from array import array
from fractions import Fraction

import numpy as np

from pipwise.graph import CHANCE, CHOICE, OPEN, Graph
from pipwise.reviews.measures import Fixed
from pipwise.reviews.menus import Decision, Ints, Menu

_WORTH_MACHINE_CODE = 10_000


def fixing(graph: Graph, decision: Decision[Menu], fixed: Fixed) -> Graph:
    """The side always takes one option, and the other side knows it."""
    copy = _Copy(graph)
    for menu in decision.menus:
        edges = menu.edges[:, menu.options.index(fixed.option) if fixed.place is None else fixed.place]
        copy.replace(menu.nodes, CHOICE + 1 - menu.side if menu.secret else CHANCE, *copy.moves(edges))
    return copy.finished()


def at_random(graph: Graph, decision: Decision[Menu]) -> Graph:
    """The side takes every option equally often."""
    copy = _Copy(graph)
    for menu in decision.menus:
        targets, labels = copy.moves(menu.edges)
        copy.in_turn(menu.nodes, menu.side, CHANCE, targets, copy.shared(labels, Fraction(1, len(menu.options))))
    return copy.finished()


def slipping(graph: Graph, menus: list[Menu], chance: Fraction) -> Graph:
    """At these open choices the side picks at random with this chance, and otherwise as it likes."""
    copy = _Copy(graph)
    for menu in menus:
        targets, labels = copy.moves(menu.edges[:, :, 0])
        slips = copy.shared(labels, chance / len(menu.options))
        if chance < 1:
            free = copy.added(len(menu.nodes))
            copy.replace(free, CHOICE + menu.side, targets, labels)
            kept = copy.shared(np.zeros((len(free), 1), np.int32), 1 - chance)
            targets, slips = np.hstack([targets, free[:, None]]), np.hstack([slips, kept])
        copy.replace(menu.nodes, CHANCE, targets, slips)
    return copy.finished()


def seeing(graph: Graph, menus: list[Menu], side: int) -> Graph:
    """At these secret picks `side` sees the other's pick before it makes its own, and the other side knows it."""
    copy = _Copy(graph)
    for menu in menus:
        targets, labels = copy.moves(menu.edges if menu.side == side else menu.edges.swapaxes(1, 2))
        copy.in_turn(menu.nodes, side, CHOICE + side, targets, labels)
    return copy.finished()


class _Copy:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._targets, self._labels = np.asarray(graph.targets), np.asarray(graph.labels)
        self._meanings = list(graph.meanings)
        self._shared: dict[tuple[int, Fraction], int] = {}
        self._size = graph.size
        self._changes: list[tuple[Ints, int, Ints, Ints]] = []

    def moves(self, edges: Ints) -> tuple[Ints, Ints]:
        return self._targets[edges], self._labels[edges]

    def shared(self, labels: Ints, chance: Fraction) -> Ints:
        """Labels with the same gains, and this chance."""
        used, places = np.unique(labels, return_inverse=True)
        for old in used.tolist():
            if (old, chance) not in self._shared:
                self._shared[old, chance] = len(self._meanings)
                self._meanings.append((chance, self._meanings[old][1]))
        return np.array([self._shared[old, chance] for old in used.tolist()], np.int32)[places].reshape(labels.shape)

    def added(self, count: int) -> Ints:
        """New nodes, which are still to be given their edges."""
        self._size += count
        return np.arange(self._size - count, self._size, dtype=np.int32)

    def replace(self, nodes: Ints, kind: int, targets: Ints, labels: Ints) -> None:
        """Give each node a row of edges in place of its own."""
        self._changes.append((nodes, kind, targets, labels))

    def in_turn(self, nodes: Ints, side: int, kind: int, targets: Ints, labels: Ints) -> None:
        """The other side picks first, if it has a pick, and a node of this kind then settles the option of `side`."""
        count, own, other = targets.shape
        if other > 1:
            later = self.added(count * other)
            self.replace(nodes, CHOICE + 1 - side, later.reshape(count, other), np.zeros((count, other), np.int32))
            nodes = later
        self.replace(nodes, kind, targets.swapaxes(1, 2).reshape(-1, own), labels.swapaxes(1, 2).reshape(-1, own))

    def finished(self) -> Graph:
        old, explored = self._graph, len(self._graph.kinds)
        kinds, counts = np.full(self._size, OPEN, np.uint8), np.zeros(self._size, np.int32)
        kinds[:explored] = np.frombuffer(bytes(old.kinds), np.uint8)
        counts[:explored] = before = np.diff(np.asarray(old.starts)[: explored + 1])
        kept = np.ones(self._size, bool)
        for nodes, kind, rows, _ in self._changes:
            kinds[nodes], counts[nodes], kept[nodes] = kind, rows.shape[1], False
        starts = np.concatenate([[0], np.cumsum(counts)])
        targets, labels = np.zeros(starts[-1], np.int32), np.zeros(starts[-1], np.int32)
        source, place = np.flatnonzero(np.repeat(kept[:explored], before)), np.repeat(kept, counts)
        targets[place], labels[place] = self._targets[source], self._labels[source]
        for nodes, _, new_targets, new_labels in self._changes:
            edges = starts[nodes][:, None] + np.arange(new_targets.shape[1])
            targets[edges], labels[edges] = new_targets, new_labels
        return Graph(
            size=self._size,
            kinds=bytearray(kinds.tobytes()),
            starts=array("i", starts.astype(np.int32).tobytes()),
            targets=array("i", targets.tobytes()),
            labels=array("i", labels.tobytes()),
            meanings=self._meanings,
            worths={node: old.worths[node] for node in old.ends()},
            columns={node: width for node, width in old.columns.items() if node < explored and kept[node]},
            shapes={node: shape for node, shape in old.shapes.items() if kept[node]},
            seats=old.seats,
            native=old.native or len(targets) > _WORTH_MACHINE_CODE,
        )
