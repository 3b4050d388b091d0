"""Solves a graph from its ends backward, with each side picking for its own score."""

from math import isfinite

from pipwise.graph import CHANCE, END, OPEN, REVEAL, Graph
from pipwise.solvers.arithmetic import ROUNDING, UNDERFLOW
from pipwise.solvers.seats.loops import SeatedLoop
from pipwise.solvers.seats.solution import NoEquilibriumError, SeatedSolution
from pipwise.solvers.seats.stakes import regret_at, weighed


def solve_seated(graph: Graph, hints: SeatedSolution | None = None) -> SeatedSolution:
    """In floats or, with the solution in floats for `hints`, in rationals. An open node is worth nothing."""
    found = SeatedSolution.empty(graph, hints is not None)
    for members in (hints or found).components():
        solve_component(found, members, hints)
    return checked(found)


def checked(found: SeatedSolution) -> SeatedSolution:
    if not found.exact and not all(map(isfinite, found.vectors[0])):
        raise OverflowError
    return found


def solve_component(found: SeatedSolution, members: list[int], hints: SeatedSolution | None = None) -> None:
    """All that it leads to must have been solved."""
    graph, node = found.graph, members[0]
    if len(members) > 1 or node in graph.successors(node):
        return SeatedLoop(found, members[::-1]).settle(hints)
    if (kind := graph.kind(node)) in (END, OPEN):
        found.vectors[node] = found.stakes.vector(graph.worths.get(node))
        found.errors[node] = 0.0 if found.exact else ROUNDING * max(map(abs, found.vectors[node])) + UNDERFLOW
        return None
    worths, regret = found.edge_worths(node), 0.0
    if kind == CHANCE:
        found.vectors[node] = weighed(found.edge_shares(node), worths)
    elif kind == REVEAL:
        from pipwise.solvers.seats.reveals import solve_reveal

        if not (reveal := solve_reveal(graph.shape(node), worths, found.exact)):
            raise NoEquilibriumError(node)
        found.keep(node, reveal.mixes, worths)
        regret = regret_at(graph.shape(node), worths, reveal.mixes)
        if reveal.may_have_others:
            found.doubts["reveal"] = node
    else:
        found.keep(node, [found.stakes.mix_at_choice(worths, side := graph.side(node))], worths)
        regret = max(worth[side] for worth in worths) - found.vectors[node][side]
    if not found.exact:
        size = found.stakes.scale + max(max(map(abs, worth)) for worth in worths)
        inherited = max(found.errors[target] for target in graph.successors(node))
        found.errors[node] = (
            inherited + max(regret, 0.0) + ROUNDING * size * (len(worths) + 3 + graph.seats) + UNDERFLOW
        )
    return None
