"""Whether a side does better by never ending a loop that goes through rounds. Play that never ends gains nothing."""

from collections.abc import Collection

from pipwise.graph import CHANCE
from pipwise.solvers.arithmetic import NEAR
from pipwise.solvers.matrices import solve_matrix
from pipwise.solvers.rounds.equilibria import equilibria_of
from pipwise.solvers.solution import Solution

_SLIGHT, _DEAR = 1e-3, 1e12
"""Fines, beside the stakes."""


def stalling_nodes(found: Solution, members: list[int]) -> list[int]:
    """Those among which one side can keep play at no cost, and where an end would lose. It takes floats."""
    scale = max(1.0, *(abs(found.values[node]) for node in members))
    for side in (0, 1):
        inside = {node for node in members if (1 - 2 * side) * found.values[node] < -NEAR * scale}
        while leaving := {node for node in inside if not _can_stay(found, node, side, inside, scale)}:
            inside -= leaving
        if inside:
            return sorted(inside)
    return []


def _can_stay(found: Solution, node: int, side: int, inside: Collection[int], scale: float) -> bool:
    """Whether it would lose nothing by a fine for leaving, even if the other side then played for that fine."""
    graph, sign, worths = found.graph, 1 - 2 * side, found.worths(node)
    leaves = [target not in inside for target in graph.successors(node)]
    if graph.kind(node) == CHANCE or not any(leaves):
        return not any(leaves)

    def fined(fine: float) -> list[float]:
        return [worth - sign * fine * scale * is_out for worth, is_out in zip(worths, leaves, strict=True)]

    if played := found.rounds.get(node):
        staying = played.profile.reply(side, played.profile.layout.worths(fined(_DEAR)))
        if sign * (played.value - staying) > played.error + NEAR * scale:
            return False
        both = [
            equilibria_of(graph.rounds[node]).within(each, played.error, False) for each in (worths, fined(_SLIGHT))
        ]
        return bool(sign * (both[0].value - both[1].value) <= both[0].error + both[1].error)
    width = graph.columns.get(node, len(worths) if graph.has_pick(node, 1) else 1)
    grids = ([each[at : at + width] for at in range(0, len(each), width)] for each in (worths, fined(_SLIGHT)))
    before, after = (solve_matrix(grid, False) for grid in grids)
    return bool(sign * (before.value - after.value) <= before.error + after.error + NEAR * _SLIGHT * scale)
