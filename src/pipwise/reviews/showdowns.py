"""What a side's options would be worth, for all that it believes, if everything were shown straight after its pick."""

from collections import defaultdict
from collections.abc import Iterable
from math import nan

from pipwise.explore.cuts import Solved
from pipwise.explore.hidden.dilemmas import Dilemma
from pipwise.explore.hidden.spreads import Play, Spread, Spreads
from pipwise.explore.hidden.states import BEYOND, States


def average(pairs: Iterable[tuple[float, float]]) -> float:
    """Each pair is a weight and a figure. With no weight at all, it is not a number."""
    listed = list(pairs)
    total = sum(weight for weight, _ in listed)
    return sum(weight * figure for weight, figure in listed) / total if total else nan


class Showdowns:
    """`shown` is the rule solved with every secret shown, on the same machine."""

    def __init__(self, shown: Solved) -> None:
        self._shown = shown
        self._plays: dict[Spread, dict[Play, float]] = {}

    def worths(self, dilemma: Dilemma) -> list[float]:
        """For the side that chooses. A worth that is not known is not a number."""
        standing, side, other = dilemma.standing, dilemma.side, 1 - dilemma.side
        spreads = standing.explorer.spreads
        lines = spreads.step(standing.spread).memories[other].lines
        if standing.spread not in self._plays:
            self._plays[standing.spread] = _plays_in(spreads, standing.spread)
        pairs: list[list[tuple[float, float]]] = [[] for _ in standing.choice(side, dilemma.memory).options]
        for (state, *memories), chance in self._plays[standing.spread].items():
            if memories[side] == dilemma.memory and (reach := float(standing.reaches[other][lines[memories[other]]])):
                total, edges, options, free, _ = spreads.moves(state)
                mix = standing.verdict(other, memories[other]).mix if free[other] else None
                for edge, picks in zip(edges, options, strict=True) if free[side] else ():
                    if weight := edge.weight / total * (float(mix.get(picks[other], 0)) if mix else 1):
                        worth = float(edge.gain) + self._value(spreads.states, edge.target)
                        pairs[picks[side]].append((chance * reach * weight, worth))
        return [average(each) * (1 - 2 * side) for each in pairs]

    def _value(self, states: States, state: int) -> float:
        node = self._shown.explorer.find(*states.positions[state])
        value = None if node is None else self._shown.solution.detailed.values[node]
        return nan if value is None else float(value)


def _plays_in(spreads: Spreads, spread: Spread) -> dict[Play, float]:
    """Each play that takes a pause in the spread's step, with its chance if both sides make for it."""
    memories, found = spreads.step(spread).memories, defaultdict[Play, float](float)
    moving = {play: weight / spread.total for play, weight in spread.plays.items()}
    if all(memory < each.inputs for each in memories for memory in each.decisions):
        return moving
    while moving:
        later: dict[Play, float] = defaultdict(float)
        for play, chance in moving.items():
            found[play] += chance
            total, edges = spreads.moves(play[0])[:2]
            for edge in edges:
                if edge.target != BEYOND and not spreads.states.is_over[edge.target]:
                    row, column = (memories[side].grown(play[1 + side], edge.sights[side], 0) for side in (0, 1))
                    if memories[0].is_passed[row] or memories[1].is_passed[column]:
                        later[edge.target, row, column] += chance * edge.weight / total
        moving = later
    return found
