"""Scores a card exactly, by solving a copy of the rule's graph in which the card's side has no choices left."""

from array import array
from fractions import Fraction
from hashlib import blake2b
from math import inf
from typing import Any, NamedTuple

import numpy as np

from pipwise.dice.exact import Exact
from pipwise.explore.ranges import score_range
from pipwise.graph import CHANCE, CHOICE, OPEN, REVEAL, Graph
from pipwise.solvers.loops import EndlessError
from pipwise.solvers.precision import solve_within_bounds
from pipwise.solvers.solution import Solution
from pipwise.strategy.actions import MIXED, NOT_OFFERED
from pipwise.strategy.census import Floats, Ints, Situations
from pipwise.strategy.lines import Draft, Lines, followed
from pipwise.strategy.study import Study

_NATIVE_EDGES = 4000
_MOST_UNRESOLVED = 1e-9


class Scored(NamedTuple):
    """In the graph's terms."""

    score: float
    error: float | None
    unresolved: float


class Scorer:
    def __init__(self, study: Study, side: int, choices: list[Situations]) -> None:
        self._study, self._side, self._choices = study, side, choices
        self._graph = graph = study.graph
        unexplored = graph.size - len(graph.kinds)
        self._kinds = np.array(graph.kinds + bytes([OPEN]) * unexplored, np.uint8)
        starts = np.pad(np.array(graph.starts[: len(graph.kinds) + 1], np.int32), (0, unexplored), "edge")
        self._firsts, self._counts = starts[:-1], np.diff(starts)
        self._targets, self._labels = np.array(graph.targets, np.int32), np.array(graph.labels, np.int32)
        self._widths = np.ones(graph.size, np.int32)
        for node, width in graph.columns.items():
            if graph.kind(node) == REVEAL:
                self._widths[node] = width
        self._open = list(graph.open_nodes())
        self._open_worth = Fraction(study.solution.values[self._open[0]] or 0) if self._open else 0
        self._meanings = list(graph.meanings)
        self._mixed_labels: dict[tuple[Fraction, int], int] = {}
        self._known: dict[bytes, Scored | None] = {}
        self.native = graph.native or len(graph.targets) > _NATIVE_EDGES
        self.solved = 0
        """How many graphs have been solved."""

    def score(self, draft: Draft) -> Scored | None:
        """None if play by the card may never end, or may go on past the explored states."""
        digest = blake2b()
        for lines, situations in zip(draft, self._choices, strict=True):
            picks, which = _picks(lines, situations)
            digest.update(picks.tobytes())
            for at, line in enumerate(lines):
                if line.action.mixes:
                    digest.update(line.action.text.encode(errors="replace") + (which == at).tobytes())
        if (key := digest.digest()) not in self._known:
            self._known[key] = self.judged(self._fixed(draft))
        return self._known[key]

    def visits(self, draft: Draft) -> list[Floats]:
        """How often play by a card that has a score meets each situation."""
        solution = self._solve(self._fixed(draft), self._open_worth)
        return [visits_of(solution, situations) for situations in self._choices]

    def _solve(self, graph: Graph, open_worth: Exact) -> Solution:
        self.solved += 1
        return solve_within_bounds(graph, open_worth)

    def judged(self, graph: Graph) -> Scored | None:
        """As `score`, for a copy of the graph in which the card has been followed."""
        try:
            solution = self._solve(graph, self._open_worth)
            unresolved = sum(solution.visits.get(node, 0.0) for node in self._open)
            if unresolved > _MOST_UNRESOLVED:
                return None
            score = solution.values[0] - unresolved * float(self._open_worth)
            if not self._open or not (unresolved or graph.sides):
                return Scored(score, solution.errors[0], 0.0)
            if inf in map(abs, ends := score_range(self._study.explorer)):
                return Scored(score, None, unresolved)
            bounds = [self._solve(graph, worth) for worth in ends]
        except (EndlessError, OverflowError):
            return None
        return Scored(score, max(abs(each.values[0] - score) + each.errors[0] for each in bounds), unresolved)

    def _fixed(self, draft: Draft) -> Graph:
        """Each node keeps `counts` edges, from its `firsts` on and `steps` apart. A mix gets new nodes."""
        kinds, firsts, counts = self._kinds.copy(), self._firsts.copy(), self._counts.copy()
        steps = np.ones(len(kinds), np.int32)
        extra = _Extra(len(kinds), len(self._targets))
        for lines, situations in zip(draft, self._choices, strict=True):
            nodes, (picks, which) = situations.nodes, _picks(lines, situations)
            secret, widths = kinds[nodes] == REVEAL, self._widths[nodes]
            strides = widths if self._side == 0 else np.ones_like(widths)
            if self._side == 1:
                steps[nodes] = widths
            counts[nodes] = np.where(secret, counts[nodes] // widths if self._side else widths, 1)
            kinds[nodes] = np.where(secret, CHOICE + 1 - self._side, CHANCE)
            firsts[nodes] += np.maximum(picks, 0) * strides
            openly = np.flatnonzero((picks == MIXED) & ~secret)
            groups = situations.menu_codes[openly].astype(np.int64) * len(lines) + which[openly]
            for rows in _grouped(openly, groups):
                mix = (lines[which[rows[0]]].action.mixes or [])[situations.menu_codes[rows[0]]]
                firsts[nodes[rows]] = self._spread(firsts[nodes[rows]], mix, extra)
                counts[nodes[rows]], steps[nodes[rows]] = len(mix), 1
            for row in np.flatnonzero((picks == MIXED) & secret).tolist():
                node, mix = nodes[row], (lines[which[row]].action.mixes or [])[situations.menu_codes[row]]
                replies = range(firsts[node], firsts[node] + counts[node] * steps[node], steps[node])
                mixed = [extra.node(self._mixed(reply, int(strides[row]), mix)) for reply in replies]
                firsts[node], steps[node] = extra.edges([(each, 0) for each in mixed]), 1
        firsts, counts = _joined(firsts, extra.firsts), _joined(counts, extra.counts)
        starts = np.concatenate([[0], np.cumsum(counts)]).astype(np.int32)
        edges = np.arange(starts[-1], dtype=np.int32) - np.repeat(starts[:-1], counts)
        edges *= np.repeat(_joined(steps, [1] * len(extra.counts)), counts)
        edges += np.repeat(firsts, counts)
        return Graph(
            size=len(counts),
            kinds=bytearray(kinds.tobytes() + bytes([CHANCE]) * len(extra.counts)),
            starts=array("i", starts.tobytes()),
            targets=array("i", _joined(self._targets, extra.targets)[edges].tobytes()),
            labels=array("i", _joined(self._labels, extra.labels)[edges].tobytes()),
            meanings=self._meanings,
            worths={node: self._graph.worths[node] for node in self._graph.ends()},
            native=self.native,
        )

    def _spread(self, firsts: Ints, mix: dict[int, Fraction], extra: "_Extra") -> Ints:
        """Add the edges of a mix for each of the choices that start at `firsts`, and give where they now start."""
        edges = firsts[:, None] + np.array(list(mix))
        labels = self._labels[edges]
        for at, chance in enumerate(mix.values()):
            met, places = np.unique(labels[:, at], return_inverse=True)
            labels[:, at] = np.array([self._label(chance, label) for label in met.tolist()])[places]
        start = extra.edges([])
        extra.targets += self._targets[edges].ravel().tolist()
        extra.labels += labels.ravel().tolist()
        return start + len(mix) * np.arange(len(firsts))

    def _mixed(self, first: int, stride: int, mix: dict[int, Fraction]) -> list[tuple[int, int]]:
        """The target and label of each edge of a mix."""
        edges = {first + at * stride: chance for at, chance in mix.items()}
        return [(self._graph.targets[at], self._label(chance, self._graph.labels[at])) for at, chance in edges.items()]

    def _label(self, chance: Fraction, option: int) -> int:
        """The label for taking, with this chance, an option that has the label `option`."""
        if (chance, option) not in self._mixed_labels:
            self._mixed_labels[chance, option] = len(self._meanings)
            self._meanings.append((chance, self._meanings[option][1]))
        return self._mixed_labels[chance, option]


class _Extra:
    """Chance nodes and edges that are numbered after the graph's own."""

    def __init__(self, nodes: int, edges: int) -> None:
        self._nodes, self._edges = nodes, edges
        self.firsts, self.counts, self.targets, self.labels = (list[int]() for _ in range(4))

    def edges(self, edges: list[tuple[int, int]]) -> int:
        self.targets += [target for target, _ in edges]
        self.labels += [label for _, label in edges]
        return self._edges + len(self.targets) - len(edges)

    def node(self, edges: list[tuple[int, int]]) -> int:
        self.firsts.append(self.edges(edges))
        self.counts.append(len(edges))
        return self._nodes + len(self.counts) - 1


def _grouped(rows: Ints, groups: Ints) -> list[Ints]:
    order = np.argsort(groups, kind="stable")
    return np.split(rows[order], np.flatnonzero(np.diff(groups[order])) + 1) if len(rows) else []


def _joined(items: Any, more: list[int]) -> Any:
    return np.concatenate([items, np.array(more, np.int32)]) if more else items


def _picks(lines: Lines, situations: Situations) -> tuple[Ints, Ints]:
    """For each situation, the pick and the line that makes it."""
    which = followed(lines, len(situations.nodes))
    picks = np.zeros(len(which), np.int32)
    for at, line in enumerate(lines):
        picks[which == at] = line.action.picks[which == at]
    picks[picks == NOT_OFFERED] = 0
    return picks, which


def visits_of(solution: Solution, situations: Situations) -> Floats:
    visits = solution.visits
    return np.array([visits.get(node, 0.0) for node in situations.nodes.tolist()], float)
