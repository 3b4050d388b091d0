"""An equilibrium of a graph whose sides each have a score, with the scores from each node on."""

from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import Any

from pipwise.graph import CHANCE, CHOICE, REVEAL, Graph
from pipwise.solvers.arithmetic import NEAR, Number
from pipwise.solvers.matrices import Mix
from pipwise.solvers.seats.stakes import Stakes, Vector, against, shares_at, weighed
from pipwise.solvers.solution import Solution


class NoEquilibriumError(Exception):
    """None was found for play at `node`."""

    def __init__(self, node: int) -> None:
        self.node = node


class SideValues:
    """One side's column of the vectors."""

    def __init__(self, vectors: Any, side: int) -> None:
        self._vectors, self._side = vectors, side

    def __getitem__(self, node: int) -> Number:
        return self._vectors[node][self._side]


@dataclass
class SeatedSolution(Solution):
    """`values` and `gains` are side 0's. `errors` bound each side's error, and also how far its best reply is above."""

    stakes: Stakes = field(kw_only=True)
    vectors: Any = field(kw_only=True)
    """The score to come for each side, from each node."""
    shares: MutableMapping[int, Mix] = field(default_factory=dict)
    """For a reveal, and a choice that mixes: the chance of each edge, by its place among the node's."""
    doubts: dict[str, int] = field(default_factory=dict)
    """Where there may be other equilibria: the first "reveal" and the first "loop" of that sort."""

    @classmethod
    def empty(cls, graph: Graph, exact: bool) -> "SeatedSolution":
        stakes, vectors = Stakes(graph, exact), [None] * graph.size
        views: Any = [gain[0] for gain in stakes.gains], SideValues(vectors, 0), [0.0] * graph.size, [0] * graph.size
        return cls(graph, exact, stakes.chances, *views, stakes=stakes, vectors=vectors)

    @property
    def ties_may_tell(self) -> bool:
        """Those that do are `kingmakers`."""
        return False

    def _endings_by_score(self) -> dict[int, Number]:
        return {}

    def edge_worths(self, node: int) -> list[Vector]:
        graph, gains = self.graph, self.stakes.gains
        edges = ((self.vectors[graph.targets[edge]], gains[graph.labels[edge]]) for edge in graph.edges(node))
        return [[value + more for value, more in zip(vector, gain, strict=True)] for vector, gain in edges]

    def option_worths(self, node: int, side: int) -> list[Vector]:
        """What each of the side's options is worth to every side. At a reveal, that is against the others' mixes."""
        worths = self.edge_worths(node)
        return against(self.graph.shape(node), worths, self.mixes[node], side) if node in self.mixes else worths

    def value_to(self, node: int, side: int) -> Number:
        return self.vectors[node][side]

    def is_as_good(self, node: int, side: int, worth: Number) -> bool:
        """An option that ties against a mix may not be safe to play alone."""
        return len(self.taken(node)) == 1 and 0 in self.stakes.best_of([worth, self.value_to(node, side)], side)

    def mixes_at(self, node: int) -> Any:
        if self.graph.kinds[node] == REVEAL:
            return self.mixes[node]
        mix = self.edge_shares(node) if self.graph.kind(node) == CHOICE else {0: 1}
        return tuple(mix if self.graph.has_pick(node, side) else {0: 1} for side in range(self.graph.seats))

    def edge_shares(self, node: int) -> Mix:
        graph = self.graph
        if graph.kind(node) == CHANCE:
            return {at: self.chances[graph.labels[edge]] for at, edge in enumerate(graph.edges(node))}
        return self.shares.get(node) or ({self.picks[node]: self.chances[0]} if graph.edges(node) else {})

    def taken(self, node: int) -> list[tuple[int, Number]]:
        targets = self.graph.successors(node)
        return [(targets[at], share) for at, share in self.edge_shares(node).items()]

    def keep(self, node: int, mixes: Sequence[Mix], worths: Sequence[Vector] | None = None) -> None:
        """Let this be how the node is played: a mix for each side at a reveal, or else just one."""
        shares = mixes[0]
        if self.graph.kinds[node] == REVEAL:
            self.mixes[node], shares = tuple(mixes), shares_at(self.graph.shape(node), mixes)  # type: ignore[assignment]
        if len(shares) > 1 or node in self.mixes:
            self.shares[node] = shares
        else:
            (self.picks[node],) = shares
        if worths is not None:
            self.vectors[node] = weighed(shares, worths)

    def mixing_nodes(self) -> Iterable[int]:
        return sorted(self.shares)

    def kingmakers(self, reached: bool = True) -> Iterator[tuple[int, int]]:
        """Each node with a side that picks evenly, since it does not care, among options that matter to others."""
        for node in self.mixing_nodes():
            if not reached or self.visits.get(node):
                even = [side for side, mix in enumerate(self.mixes_at(node)) if len(set(mix.values())) == 1]
                yield from ((node, side) for side in self.kingmakers_at(node) if side in even)

    def kingmakers_at(self, node: int) -> list[int]:
        """The sides that mix here among options that matter only to others, whether evenly or not."""
        return [side for side, mix in enumerate(self.mixes_at(node)) if self.makes_kings(node, side, mix)]

    def makes_kings(self, node: int, side: int, mix: Mix) -> bool:
        if len(mix) < 2:
            return False
        worths, mixes = self.edge_worths(node), self.mixes.get(node)
        if mixes:  # A side that mixes only to keep the others guessing cares which option meets which.
            shape, options = self.graph.shape(node), list(mix)
            for others in shares_at(shape, [{options[0]: 1} if at == side else each for at, each in enumerate(mixes)]):
                step = prod(shape[side + 1 :])
                own = [worths[others + (option - options[0]) * step][side] for option in options]
                if len(self.stakes.best_of(own, side)) < len(own):
                    return False
        taken = [each for at, each in enumerate(self.option_worths(node, side)) if at in mix]
        return any(max(each) - min(each) > self._least_that_matters for each in zip(*taken, strict=True))

    @cached_property
    def _least_that_matters(self) -> Number:
        return 0 if self.exact else NEAR * self.stakes.scale
