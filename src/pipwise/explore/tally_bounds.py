"""A true bound for a rule whose counters have no ceiling, from the whole graph of its twin that scores them instead.

An open state is worth no more than its count so far, together with the most that the twin can gain from any state. The
count is at most the twin's largest step, for each pause on the way there.
"""

from typing import NamedTuple

from pipwise.dice.exact import Exact, exact_number
from pipwise.explore.folds import MOST_SKIPPED
from pipwise.graph import Graph
from pipwise.solvers.arithmetic import TOLERANCE
from pipwise.solvers.precision import solve_in_floats
from pipwise.solvers.solution import Solution

_FEW_STEPS = 100


class Tally(NamedTuple):
    """In the rule's own terms, whichever way it is played."""

    least: Exact
    most: float
    """Of what is still to come."""
    step: float

    @property
    def ends_soon(self) -> bool:
        """Whether no side can keep counting for long, so that a little more exploring will give a tight bound."""
        return self.most <= _FEW_STEPS * self.step

    def range_beyond(self, graph: Graph, sign: int) -> list[float]:
        """The least and the most that an open node can be worth, in the graph's terms."""
        most = self.most + self.step * (_depth(graph) + 1) * (MOST_SKIPPED + 2)
        return sorted([sign * float(self.least), sign * 2 * most])


def _depth(graph: Graph) -> int:
    """No node is more edges than this from the start, as they are numbered breadth first."""
    depth, first, last = 0, 0, 1
    while first < min(last, len(graph.kinds)) and last < graph.size:
        edges = graph.targets[graph.starts[first] : graph.starts[min(last, len(graph.kinds))]]
        depth, first, last = depth + 1, min(last, len(graph.kinds)), max(last, max(edges, default=0) + 1)
    return depth if last >= graph.size else graph.size


def tally_of(twin: Graph, sign: int) -> Tally | None:
    """None if some state of the twin has no value."""
    solution = solve_in_floats(twin, 0)
    values = [solution.values[node] for node in range(twin.size)]
    if None in values:
        return None
    most = max(0, *(sign * value for value in values)) + max(solution.errors)
    least = min(0, *(sign * worth for worth in twin.worths.values()))
    return Tally(least, most, float(max(sign * gain for _, gain in twin.meanings)))


def utmost(graph: Graph, worth: float, way: int) -> tuple[Solution, float]:
    """The solution with the open nodes at this worth, and a true ceiling on its score, or with -1 a floor.

    A huge worth brings a large rounding error, which a loop passes on whole, however seldom play gets so far. So the
    first half of the graph is solved again, with what lies beyond it at its own utmost.
    """
    solution = solve_in_floats(graph, exact_number(worth) or 0)
    bound = float(solution.values[0] + way * solution.errors[0])
    if solution.errors[0] <= TOLERANCE / 10 * max(1.0, abs(bound)):
        return solution, bound
    half = graph.first(len(graph.kinds) // 2)
    if any(solution.values[node] is None for node in half.open_nodes()):
        return solution, bound
    beyond = {node: solution.values[node] + way * solution.errors[node] for node in half.open_nodes()}
    again = solve_in_floats(half.closed({node: exact_number(each) or 0 for node, each in beyond.items()}), 0)
    return solution, float(again.values[0] + way * again.errors[0])
