"""A graph's values and strategy."""

from collections.abc import Callable, Iterator, Mapping, MutableSequence, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from pipwise.graph import CHANCE, CHOICE, REVEAL, ROUND, Graph
from pipwise.solvers import forward_pass
from pipwise.solvers.arithmetic import TIE, Number
from pipwise.solvers.components import components
from pipwise.solvers.matrices import Mix

if TYPE_CHECKING:
    from pipwise.solvers.rounds.equilibria import Played

_PLAIN_CHANCE = 1e-3
"""A smaller chance would lose digits if it were found by subtraction."""


@dataclass
class Solution:
    graph: Graph
    exact: bool
    chances: Sequence[Number]
    """The graph's `meanings`, in this solution's kind of number."""
    gains: Sequence[Number]
    values: MutableSequence[Number]
    """The score to come from each node; None where no strategy ends."""
    errors: MutableSequence[float]
    picks: MutableSequence[int]
    """The option taken at each choice."""
    mixes: dict[int, tuple[Mix, Mix]] = field(default_factory=dict)
    """Both sides' mixes at each reveal."""
    rounds: dict[int, "Played"] = field(default_factory=dict)
    why_inexact: str = ""
    """If fractions were asked for and none were found."""

    @cached_property
    def visits(self) -> Mapping[int, Number]:
        """How often, on average, play is at each node that it can reach. For an end, that is its chance."""
        return forward_pass.visits(self)

    def sure_picks(self) -> Sequence[int]:
        """For each node, whether it is already known that no option but the pick can be the best."""
        return bytes(self.graph.size)

    def components(self) -> Iterator[list[int]]:
        return components(self.graph.size, self.graph.successors, [0])

    def telling_tie(self, counts: Callable[[int], bool]) -> int | None:
        """The first reached node that `counts` at which other play, just as good, would change the outcomes."""
        return self._find_tie(counts) if self.ties_may_tell and not self.graph.bodies else None

    @property
    def ties_may_tell(self) -> bool:
        return bool(self.graph.sides) and not self._endings_by_score()

    def _find_tie(self, counts: Callable[[int], bool]) -> int | None:
        return forward_pass.telling_tie(self, counts)

    def endings(self) -> dict[int, Number]:
        """The chance of each end that can be reached."""
        found = self._endings_by_score()
        if not found or not (self.exact or min(found.values()) > _PLAIN_CHANCE):
            found = {node: self.visits[node] for node in self.graph.ends() if node in self.visits}
        return {node: chance for node, chance in found.items() if chance}

    def _endings_by_score(self) -> dict[int, Number]:
        """With one end, or two that are all there is to score, the value alone gives their chances."""
        ends, one = self.graph.ends(), self.chances[0]
        if not self.graph.complete or len(ends) > 2:
            return {}
        if len(ends) == 1:
            return {ends[0]: one}
        first, second = (self.values[end] for end in ends)
        scores = any(gain for each in (self.graph, *self.graph.bodies) for _, gain in each.meanings)
        scores = scores or any(each.scores for each in self.graph.rounds.values())
        if scores or first is None or second is None or not (first - second) ** 2 >= max(1, first * second):
            return {}
        chance = (self.values[0] - second) / (first - second)
        return {ends[0]: chance, ends[1]: one - chance}

    @cached_property
    def detailed(self) -> "Solution":
        """This solution with a value at every node."""
        return self

    def worths(self, node: int) -> list[Number]:
        """What each edge of a choice or reveal is worth; None if play would not end."""
        graph, values = self.graph, self.values
        after = [(values[graph.targets[edge]], self.gains[graph.labels[edge]]) for edge in graph.edges(node)]
        return [None if value is None else value + gain for value, gain in after]

    def matrix(self, node: int) -> list[list[Number]]:
        worths, width = self.worths(node), self.graph.columns[node]
        return [worths[at : at + width] for at in range(0, len(worths), width)]

    def is_best(self, node: int, worth: Number) -> bool:
        """Whether `worth` is the node's value, as far as can be told."""
        value = self.values[node]
        if self.exact or worth is None:
            return bool(worth == value)
        return bool(abs(worth - value) <= min(2 * self.errors[node], TIE * max(1.0, abs(value))))

    def value_to(self, node: int, side: int) -> Number:
        """The score to come: the side's own, if it has one."""
        return self.values[node]

    def is_as_good(self, node: int, side: int, worth: Number) -> bool:
        """Whether the side may take an option of this worth in place of best play."""
        return self.is_best(node, worth)

    def mixes_at(self, node: int) -> tuple[Mix, Mix]:
        """What each side does; a side with no choice here takes its only option."""
        if self.graph.kinds[node] == REVEAL:
            return self.mixes[node]
        pick, has_pick = self.picks[node], self.graph.has_pick
        return {pick * has_pick(node, 0): 1}, {pick * has_pick(node, 1): 1}

    def taken(self, node: int) -> list[tuple[int, Number]]:
        """The nodes that play goes on to under the strategy, with their chances."""
        graph, kind = self.graph, self.graph.kind(node)
        if kind == CHANCE:
            return [(graph.targets[edge], self.chances[graph.labels[edge]]) for edge in graph.edges(node)]
        if kind == CHOICE:
            return [(graph.targets[graph.starts[node] + self.picks[node]], self.chances[0])]
        if kind == ROUND:
            exits = graph.successors(node)
            return [(exits[at], chance) for at, chance in self.rounds[node].flow.chances.items()]
        if kind != REVEAL:
            return []
        (rows, columns), first, width = self.mixes[node], graph.starts[node], graph.columns[node]
        one = self.chances[0]
        return [
            (graph.targets[first + r * width + c], one * p * q) for r, p in rows.items() for c, q in columns.items()
        ]
