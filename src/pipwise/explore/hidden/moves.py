"""What can happen at a state, once the policies have had their say."""

from collections.abc import Callable
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from pipwise.dice.exact import Exact
from pipwise.explore.hidden.states import Edge, States
from pipwise.graph import CHANCE
from pipwise.language.aims import Aim
from pipwise.language.blame import USER_FAULTS, blame
from pipwise.language.policies import Shares
from pipwise.machine.lessons import Relearn
from pipwise.machine.states import Position


class Moves(NamedTuple):
    total: int
    """The weight of certainty."""
    edges: list[Edge]
    """Their gains are in the graph's terms. The options of a side that a policy fixes have become chances."""
    options: list[tuple[int, int]]
    """For each edge, the option of each side."""
    free: tuple[int, int]
    """How many options each side is left to pick among, or 0."""
    slips: dict[int, Shares]
    """For a side whose policy leaves only a share of this choice to best play."""


class Mover:
    """A side is taken to have no choice until one is met, since nothing that such a side knows can matter."""

    def __init__(self, states: States, aim: Aim, mixes: Callable[[Position], dict[int, Shares]]) -> None:
        self.states = states
        self.choosers = frozenset(states.machine.lessons.choosers)
        self.scored = False
        self._sign, self._mixes = aim.sign * aim.counts_score_calls, mixes
        self._known: dict[int, Moves] = {}

    def __call__(self, state: int) -> Moves:
        return self._known.get(state) or self._known.setdefault(state, self._moves(state))

    def counted(self, edge: Edge) -> Edge:
        """With its gain in the graph's terms."""
        self.scored |= bool(edge.gain and self._sign)
        return edge._replace(gain=self._sign * edge.gain) if edge.gain and self._sign != 1 else edge

    def _moves(self, state: int) -> Moves:
        kind, total, sizes, edges = self.states.turn(state)
        options, free, slips = [(0, 0)] * len(edges), [0, 0], dict[int, Shares]()
        if kind != CHANCE:
            played = self._played(state)
            options = [divmod(at, sizes[1]) for at in range(len(edges))]
            for side in (side for side in (0, 1) if sizes[side] > 1):
                if side in played and None not in played[side]:
                    total, edges, options = _by_chance(total, edges, options, side, played[side])
                    continue
                if side not in self.choosers:
                    self.states.machine.lessons.choosers |= {side}
                    raise Relearn
                free[side] = sizes[side]
                slips |= {side: played[side]} if side in played else {}
        edges = [self.counted(edge) if edge.gain else edge for edge in edges]
        return Moves(total, edges, options, (free[0], free[1]), slips)

    def _played(self, state: int) -> dict[int, Shares]:
        try:
            return self._mixes(self.states.positions[state])
        except USER_FAULTS as error:
            blamed = blame(error)
            blamed.trail = blamed.trail or self.states.trail(state)
            raise blamed from blamed.__cause__


def _by_chance(
    total: int, edges: list[Edge], options: list[tuple[int, int]], side: int, shares: Shares
) -> tuple[int, list[Edge], list[tuple[int, int]]]:
    chances: dict[int | None, Exact] = {at: Fraction(share) for at, share in shares.items()}
    unit = lcm(*(chance.denominator for chance in chances.values()))
    taken = [(edge, both) for edge, both in zip(edges, options, strict=True) if both[side] in chances]
    edges = [edge._replace(weight=edge.weight * int(chances[both[side]] * unit)) for edge, both in taken]
    return total * unit, edges, [both for _, both in taken]
