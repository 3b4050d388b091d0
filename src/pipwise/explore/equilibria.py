"""Explores and solves a rule whose sides each have a score. It must be explored whole."""

from contextlib import suppress
from sys import maxsize

from pipwise.errors import BoundNote, PipwiseError, UnsolvableError
from pipwise.explore.cuts import Solved
from pipwise.explore.explorer import Explorer
from pipwise.explore.route import ESTIMATE_INSTEAD, PlainRoute
from pipwise.explore.trails import trail_to
from pipwise.graph import Graph
from pipwise.solvers.arithmetic import fraction
from pipwise.solvers.cycles import NoFractionError
from pipwise.solvers.seats.backward_pass import solve_seated
from pipwise.solvers.seats.solution import NoEquilibriumError, SeatedSolution


def explore_and_solve_seated(route: PlainRoute, exact: bool) -> Solved:
    """The score is side 0's, and the error bounds every side's."""
    route.explore(maxsize, maxsize)
    explorer, graph, notes = route.explorer, route.explorer.graph, list[str]()
    try:
        found = solve_seated_in_floats(graph)
        if exact and graph.complete:
            found = solve_seated(graph, found)
    except NoFractionError as error:
        notes.append(f"There is no exact fraction: {error}. The figures are bounded instead.")
    except NoEquilibriumError as error:
        raise _none_found(explorer, error.node) from None
    if found.exact:
        return Solved(explorer, found, fraction(found.values[0]), 0)
    solved = Solved(explorer, found, found.values[0], found.errors[0], notes=notes)
    if not graph.complete:
        solved.unresolved, solved.error = sum(found.visits.get(node, 0.0) for node in graph.open_nodes()), None
        told = "The scores have no error bound: the longest runs of an exploding die were cut off, and score nothing."
        notes.append(BoundNote(told))
    return solved


def solve_seated_in_floats(graph: Graph) -> SeatedSolution:
    if graph.native:
        from pipwise.jit.loader import UnavailableError
        from pipwise.solvers.native.seated_solution import solve_seated_natively

        with suppress(UnavailableError):
            return solve_seated_natively(graph)
    return solve_seated(graph)


def _none_found(explorer: Explorer, node: int) -> PipwiseError:
    return UnsolvableError(
        "no figure can be given: no way of playing here was found that no side would want to change",
        "Put a limit on the rounds, or give some side a policy.\n" + ESTIMATE_INSTEAD,
        explorer.position(node).place,
        [] if explorer.is_abridged else trail_to(explorer, node),
    )
