"""Bounds the error of an outcome table in floats, however it was found.

True visits balance at every node: what flows in is what is there. Whatever found visits have too much or too little at
a node flows on to the ends, and reaches at most one of them. So the sum of those residuals bounds the sum of the errors
in the chances of the ends.
"""

import math

from pipwise.solvers.arithmetic import ROUNDING, UNDERFLOW
from pipwise.solvers.solution import Solution

_ROUNDINGS = 4
"""For each flow: its chance, both sides' mixes, and the products."""


def drift(solution: Solution) -> float | None:
    """The most that the errors of the endings add up to, under the solution's strategy. None if nodes are shared."""
    if solution.graph.bodies:
        return None
    visits, endings = solution.visits, solution.endings()
    flows: dict[int, list[float]] = {0: [1.0]}
    for node in visits:
        here = visits[node]
        flows.setdefault(node, []).append(-here)
        for target, chance in solution.taken(node):
            flows.setdefault(target, []).append(here * chance)
    residuals = [abs(math.fsum(each)) for each in flows.values()]
    residuals += [abs(endings.get(node, 0) - visits.get(node, 0)) for node in solution.graph.ends()]
    rounding = _ROUNDINGS * ROUNDING * math.fsum(visits[node] for node in visits) + UNDERFLOW
    rounding += sum(visits.get(node, 0) * each.profile.layout.rounding([1]) for node, each in solution.rounds.items())
    return (math.fsum(residuals) + rounding) * (1 + _ROUNDINGS * ROUNDING)
