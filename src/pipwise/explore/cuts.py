"""Explores and solves by turns, until the graph is whole or what lies beyond it cannot matter."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from math import inf
from random import Random
from typing import Any

from pipwise.dice.exact import Exact
from pipwise.errors import BoundNote, LimitError, PipwiseError, Remedy
from pipwise.explore.counters import only_counts_on
from pipwise.explore.explorer import Explorer
from pipwise.explore.ranges import counts_so_far, loops_are_counted, score_range
from pipwise.explore.route import LARGE, PlainRoute
from pipwise.explore.tally_bounds import Tally, utmost
from pipwise.graph import CHANCE, OPEN, Graph
from pipwise.limits import current_limits
from pipwise.solvers.arithmetic import TOLERANCE, fraction
from pipwise.solvers.loops import EndlessError
from pipwise.solvers.precision import is_tight, solve_exactly, solve_in_floats, solve_within_bounds
from pipwise.solvers.solution import Solution

UNRESOLVED = 1e-12
"""The most chance that may reach unexplored states."""

_FIRST_STATES, _SECOND_STATES = LARGE, 50_000
"""When a cut is first looked for. After that it is at each doubling."""

BULK_PER_STATE = 50
"""Exploring also stops for this much other work, such as ever longer lists, for each state allowed."""

_PATIENCE, _MOST_PATIENCE = 8, 1_000_000
_PYTHON_PATIENCE, _NATIVE_PATIENCE = 20_000, 300_000
"""Once a cut would do, exploring goes on to 8 times its size, within the most and the least for the path."""

_WALKS, _FEWEST_STEPS, _MOST_STEPS = 50, 3_000, 50_000

_DEEP = 300
"""An error that takes more rolls and choices than this to reach may lie past a cut."""

_RESTLESS = 4
"""An average that moves further at this many doublings in a row does not settle."""

_LONG_TRIAL = 30_000
_PRIZE = 10**6
"""Where the score has no known limit, an open state is tried at this many times the largest score met."""

_NO_BOUND = "The score has no error bound"


@dataclass
class Solved:
    """Figures are in the graph's terms, where side 0 wants the highest."""

    explorer: Explorer
    solution: Solution
    score: Any
    error: float | None
    unresolved: float = 0.0
    other: Solution | None = None
    """Where states are left open: the solution with them at the other end of their range."""
    notes: list[str] = field(default_factory=list)
    harsher: Exact | None = None
    """Where the open states were given a worth that is no bound: one that is further out, to see what hangs on it."""

    def notes_beside(self, error: float | None) -> list[str]:
        """The notes on best play, where they stand under the score of some other play, which has this bound."""
        subject = _NO_BOUND if error is None else "The figure for best play is not proved"
        return [note.replace(_NO_BOUND, subject) for note in self.notes]

    def telling_tie(self) -> int | None:
        """Near a cut, options may tie only because what follows them has not been explored."""
        if self.solution.graph.complete:
            return self.solution.telling_tie(lambda node: True)
        return self.solution.telling_tie(
            lambda node: self.solution.visits[node] > TOLERANCE and self.is_settled_at(node)
        )

    def is_settled_at(self, node: int) -> bool:
        """Whether the values at `node` are as good as those at the start."""
        if self.solution.graph.kind(node) == OPEN:
            return False
        if not self.other or (value := self.solution.values[node]) is None:
            return True
        others = [self.other] if self.harsher is None else [self.other, self._with_harsher]
        return all(abs(value - each.values[node]) <= TOLERANCE * max(1.0, abs(value)) for each in others)

    @cached_property
    def _with_harsher(self) -> Solution:
        assert self.harsher is not None
        return solve_in_floats(self.solution.graph, self.harsher)


def explore_and_solve(route: PlainRoute, exact: bool, tally: Callable[[], Tally | None]) -> Solved:
    """A rule that is finite is solved whole. One that seems to have no end is cut where that costs nothing."""
    cuts = _Cuts(route, tally)
    budget, cut = _FIRST_STATES, None
    while True:
        try:
            if budget == _FIRST_STATES and not cut and _needs_no_first_look(route):
                budget = _SECOND_STATES
            route.explore(budget, budget * BULK_PER_STATE)
        except PipwiseError as error:  # far down an endless rule, a float overflows or the states run out
            out_of_states = isinstance(error, LimitError) and route.explorer.found > current_limits().states
            if not (out_of_states or len(error.trail) > _DEEP) or not (cut := cut or cuts.find(1)):
                raise
            break
        graph = route.explorer.graph
        if graph.complete:
            return _whole(route.explorer, exact)
        if len(graph.kinds) == graph.size:
            cut = cut or cuts.last()
            break
        too_bulky = cut and len(graph.kinds) < budget
        margin = _PATIENCE if len(graph.kinds) < 2 * _MOST_PATIENCE else 1
        if not cut and (cut := cuts.find(margin)) and _is_plainly_endless(cut):
            break
        budget = _patience(route, cut, exact) if cut else max(2 * budget, _SECOND_STATES)
        if too_bulky or (cut and budget <= len(graph.kinds)):
            break
    assert cut
    return _exactly_if_possible(cut) if exact else cut


def _needs_no_first_look(route: PlainRoute) -> bool:
    """Whether it is clear early that the rule is large and that no cut would be found. It then leaves Python sooner."""
    early, within = 2 * _FIRST_STATES // 3, _FIRST_STATES // _PATIENCE
    route.explore(early, _FIRST_STATES * BULK_PER_STATE)
    graph = route.explorer.graph
    return len(graph.kinds) == early and graph.size > _FIRST_STATES and _random_reach(graph, within) > within


def _is_plainly_endless(cut: Solved) -> bool:
    """Looking costs more than patience does, unless the graph is small."""
    return cut.solution.graph.size < _SECOND_STATES and only_counts_on(cut.explorer, cut.solution.graph)


def _patience(route: PlainRoute, cut: Solved, exact: bool) -> int:
    """How many states to explore although `cut` would do, so that a finite rule can show that it is one."""
    if loops_are_counted(route.explorer.machine):
        return _MOST_PATIENCE
    least = _NATIVE_PATIENCE if route.is_native else _PYTHON_PATIENCE
    if cut.error is not None and not exact and not cut.explorer.graph.sides:
        least = 0  # the whole graph could give no better answer
    return max(min(_PATIENCE * len(cut.solution.graph.kinds), _MOST_PATIENCE), least)


def _whole(explorer: Explorer, exact: bool) -> Solved:
    graph = explorer.graph
    solution = solve_exactly(graph) if exact else solve_within_bounds(graph)
    if solution.exact:
        return Solved(explorer, solution, fraction(solution.values[0]), 0)
    solved = Solved(explorer, solution, solution.values[0], solution.errors[0])
    if exact:
        solved.notes.append(f"There is no exact fraction: {solution.why_inexact}. The figures are bounded instead.")
    return solved


def _exactly_if_possible(cut: Solved) -> Solved:
    if not cut.unresolved and cut.error is not None and cut.harsher is None:
        ends = score_range(cut.explorer)
        low, high = (solve_exactly(cut.solution.graph, worth) for worth in _stand_ins(cut.solution.graph, *ends))
        if low.exact and high.exact and low.values[0] == high.values[0]:
            solved = Solved(cut.explorer, low, fraction(low.values[0]), 0, other=high)
            if not any(node in low.visits for node in low.graph.open_nodes()):
                return solved
    cut.notes.append(
        "There is no exact fraction: play can go on past the explored states, so some chance is unresolved."
    )
    return cut


def _stand_ins(graph: Graph, low: Exact, high: Exact) -> tuple[Exact, Exact]:
    """Worths for the open nodes: first the one to play by, which a lone side strictly avoids, then the other."""
    if graph.sides == {1}:
        return high + 1, low
    return low - (graph.sides == {0}), high


class _Cuts:
    """Tries ever longer beginnings of the graph."""

    def __init__(self, route: PlainRoute, tally: Callable[[], Tally | None]) -> None:
        self._route, self._find_tally = route, tally
        self._tried = 0
        self._scores: list[float] = []
        self._fair = False
        self._tempted: list[Solved] = []
        """The last cuts that failed only because a huge prize beyond them would change play."""

    @cached_property
    def _tally(self) -> Tally | None:
        return self._find_tally()

    def find(self, margin: int) -> Solved | None:
        """The shortest beginning that settles the answer, if random plays stay within 1/`margin` of the graph."""
        explored = len(self._route.explorer.graph.kinds)
        reach = max(_random_reach(self._route.explorer.graph, explored // margin), 32)
        while reach <= explored // margin and self._tried < explored:
            self._tried = min(explored, max(2 * self._tried, 2 * reach))
            if (solved := self._attempt(self._route.explorer.graph.first(self._tried), False)) and self._is_steady(
                solved
            ):
                return solved
        return None

    def last(self) -> Solved:
        """The whole graph, in which only the tails of exploding dice are open."""
        solved = self._attempt(self._route.explorer.graph, True)
        assert solved
        return solved

    def _attempt(self, graph: Graph, final: bool) -> Solved | None:
        low, high = score_range(self._route.explorer)
        known = -inf < low and high < inf
        met = [0, *(graph.worths[node] for node in graph.ends())]
        worths = _stand_ins(graph, *((low, high) if known else (min(met), max(met))))
        try:
            solved = self._played(graph, worths[0])
            if solved.unresolved >= UNRESOLVED and not final:
                return None
            if known:
                solved.other = solve_within_bounds(graph, worths[1])
                ends = (solved.solution, solved.other)
                solved.error = max(abs(each.values[0] - solved.score) + each.errors[0] for each in ends)
                tight = is_tight(solved.error, solved.score, graph.tolerance) or _is_limited_by_rounds(*ends)
                return solved if final or tight else self._if_only_counting(solved)
            further = 1 + max(worths[0], -worths[0])
            solved.harsher = worths[0] + (further if graph.sides == {1} else -further)
            scores = [1, *met, *(gain for _, gain in graph.meanings)]
            largest = max(max(scores), -min(scores))
            counts = counts_so_far(self._route.explorer, graph) if 0 in graph.sides else None
            if self._tally and _prove(solved, self._tally, counts):
                return solved
            for side in graph.sides:
                bound = (high, low)[side]
                solved.other, slack = _hoped(graph, side, None if abs(bound) == inf else bound, largest, counts)
                if abs(solved.other.values[0] - solved.score) > slack * max(1.0, abs(solved.score)) and not final:
                    self._tempted = [*self._tempted[1 - _RESTLESS :], solved]
                    wants_more = (1, -1)[side] == self._route.explorer.sign
                    ends_soon = wants_more and self._tally and self._tally.ends_soon
                    return None if ends_soon else self._if_only_counting(solved)
        except EndlessError as endless:
            if final or endless.why == "never":
                raise
            return None
        except OverflowError:
            return self._if_fair()
        solved.notes.append(
            BoundNote(
                f"{_NO_BOUND}: play can go on past the explored states, and the least and greatest"
                " score of those plays are not known. A yes-or-no goal has bounds."
            )
        )
        return solved

    def _if_fair(self) -> Solved:
        """Where stakes grow as fast as their chance falls, floats run out before a prize becomes too unlikely."""
        scores = [solved.score for solved in self._tempted]
        if len(scores) < _RESTLESS or max(scores) - min(scores) > TOLERANCE / 10 * max(1.0, abs(scores[0])):
            raise _no_average() from None
        solved, self._fair = self._tempted[-1], True
        solved.other = None
        solved.notes.append(
            BoundNote(
                f"{_NO_BOUND}: a side can play on for ever higher stakes. That gained nothing in the"
                f" {len(solved.solution.graph.kinds):,} states explored, and is taken to gain nothing later."
                " Cap the stakes to be sure."
            )
        )
        return solved

    def _if_only_counting(self, solved: Solved) -> Solved | None:
        """Where a side can run a counter up at will, no bound can show that it should not. Long trial must do."""
        graph = solved.solution.graph
        if len(graph.kinds) < _LONG_TRIAL or not only_counts_on(solved.explorer, graph):
            return None
        solved.error = solved.other = None
        solved.notes.append(
            BoundNote(
                f"{_NO_BOUND}: a side can make play last as long as it likes. That gained nothing in the"
                f" {len(graph.kinds):,} states explored, and is taken to gain nothing later. Cap the count to be sure."
            )
        )
        return solved

    def _played(self, graph: Graph, worth: Exact) -> Solved:
        """The solution for this worth of the open nodes. Its score leaves out the plays that reach them."""
        solved = Solved(self._route.explorer, solve_within_bounds(graph, worth), 0.0, None)
        solved.unresolved = sum((solved.solution.visits.get(node, 0.0) for node in graph.open_nodes()), 0.0)
        solved.score = solved.solution.values[0] - solved.unresolved * float(worth)
        return solved

    def _is_steady(self, solved: Solved) -> bool:
        """A score with no bound must at least stay put when the graph doubles."""
        if solved.error is not None or self._fair:
            return True
        self._scores.append(solved.score)
        steps = [abs(new - old) for old, new in pairwise(self._scores)]
        if len(steps) >= _RESTLESS and steps[-_RESTLESS:] == sorted(steps[-_RESTLESS:]):
            raise _no_average()
        return bool(steps) and steps[-1] <= TOLERANCE / 10 * max(1.0, abs(solved.score))


def _is_limited_by_rounds(first: Solution, second: Solution) -> bool:
    """Whether exploring further could do little for the bound, since most of it comes from large rounds."""
    return bool(first.rounds) and abs(first.values[0] - second.values[0]) <= first.errors[0] + second.errors[0]


def _prove(solved: Solved, tally: Tally, counts: dict[int, Exact] | None) -> bool:
    """Give it a true bound, if a tight one follows from the tally of its counters."""
    graph, errors, hoped = solved.solution.graph, [], []
    low, high = tally.range_beyond(graph, solved.explorer.sign)
    for way, worth, ended in ((1, high, graph.closed(counts) if counts else graph), (-1, low, graph)):
        solution, bound = utmost(ended, worth, way)
        errors.append(abs(bound - solved.score))
        hoped.append(solution)
        if not errors[-1] <= TOLERANCE * max(1.0, abs(solved.score)):
            return False
    solved.error, solved.other = max(errors), hoped[max(graph.sides)] if graph.sides else None
    return True


def _hoped(
    graph: Graph, side: int, bound: Exact | None, largest: Exact, counts: dict[int, Exact] | None
) -> tuple[Solution, float]:
    """The solution if the open nodes are as good as they can be for `side`, and how little that must change."""
    if counts and not side:
        return solve_in_floats(graph.closed(counts), 0), TOLERANCE
    if bound is not None:
        return solve_in_floats(graph, bound), TOLERANCE
    return solve_in_floats(graph, (-1) ** side * _PRIZE * largest), _PRIZE * UNRESOLVED


def _no_average() -> PipwiseError:
    return PipwiseError(
        "the average score does not settle: ever longer plays are ever less likely, but score too much to ignore",
        "Cap the score, or ask for a chance with a goal, such as " + Remedy.GOAL(goal="outcome >= 100") + ".",
    )


def _random_reach(graph: Graph, most: int) -> int:
    """How many nodes some random plays need, or more than `most`. No shorter beginning is worth solving."""
    chooser, reach = Random(0), 0
    chances = [float(chance) for chance, _ in graph.meanings]
    for _ in range(_WALKS):
        node = 0
        for _ in range(min(max(_FEWEST_STEPS, most), _MOST_STEPS)):
            reach = max(reach, node + 1)
            if reach > most:
                return reach
            if not (edges := graph.edges(node)):
                break
            weights = [chances[graph.labels[edge]] for edge in edges] if graph.kinds[node] == CHANCE else None
            node = graph.targets[chooser.choices(edges, weights)[0]]
        else:
            return most + 1
    return reach
