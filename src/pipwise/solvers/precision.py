"""Chooses between floats and rationals, so that a bounded answer is tight and an exact one is quick."""

from contextlib import suppress

from pipwise.dice.exact import Exact
from pipwise.graph import Graph
from pipwise.solvers.arithmetic import ROUNDING, TOLERANCE, UNDERFLOW, Number, nearest_float
from pipwise.solvers.backward_pass import solve_graph
from pipwise.solvers.cycles import NoFractionError
from pipwise.solvers.reduction import ReducedSolution, Reduction
from pipwise.solvers.solution import Solution


def is_tight(error: float, score: Number, tolerance: float | None = None) -> bool:
    """Whether a bound is as good as was asked for."""
    return bool(error <= max(tolerance or 0, TOLERANCE * max(1, min(max(score, -score), 1e300))))


def solve_in_floats(graph: Graph, open_worth: Exact) -> Solution:
    """A solution whose bounds are true, but may be wide."""
    if graph.native:
        from pipwise.jit.loader import UnavailableError
        from pipwise.solvers.native.solution import solve_natively

        with suppress(UnavailableError):
            return solve_natively(graph, open_worth)
    return solve_graph(graph, False, open_worth)


def solve_within_bounds(graph: Graph, open_worth: Exact = 0) -> Solution:
    """A solution in floats. Where their error bound is too wide, it is the exact solution, rounded."""
    rough = solve_in_floats(graph, open_worth)
    if graph.rounds or is_tight(rough.errors[0], rough.values[0], graph.tolerance):
        return rough
    try:
        exact = solve_graph(graph, True, open_worth, rough)
    except NoFractionError:
        return rough
    values = [value if value is None else nearest_float(value) for value in exact.values]
    mixes = {
        node: tuple({at: nearest_float(exact.chances[0] * chance) for at, chance in mix.items()} for mix in both)
        for node, both in exact.mixes.items()
    }
    errors = [ROUNDING * abs(value or 0) + UNDERFLOW for value in values]
    return Solution(graph, False, rough.chances, rough.gains, values, errors, exact.picks, mixes)  # type: ignore[arg-type]


def solve_exactly(graph: Graph, open_worth: Exact = 0) -> Solution:
    """A solution in rationals, or in floats if no fraction is found. Floats find the strategy; rationals verify it."""
    try:
        rough = solve_in_floats(graph, open_worth) if graph.sides or graph.rounds else None
    except OverflowError:
        rough = None
    try:
        if rough and graph.native and graph.complete:
            reduction = Reduction(rough)
            small = solve_graph(reduction.graph, True, 0, solve_in_floats(reduction.graph, 0))
            return ReducedSolution(graph, small, reduction.origins, lambda: solve_graph(graph, True, 0, rough))
        return solve_graph(graph, True, open_worth, rough)
    except NoFractionError as error:
        rough = rough or solve_in_floats(graph, open_worth)
        rough.why_inexact = str(error)
        return rough
