"""What a side's options would be worth, for all that it believes, if everything were shown straight after its pick."""

from collections import defaultdict
from collections.abc import Iterable
from math import nan
from typing import NamedTuple

from pipwise.explore.cuts import Solved
from pipwise.explore.hidden.dilemmas import Dilemma
from pipwise.explore.hidden.explorer import HiddenExplorer
from pipwise.explore.hidden.spreads import Play, Spread, Spreads
from pipwise.explore.hidden.states import BEYOND, Edge, States
from pipwise.graph import CHANCE


def average(pairs: Iterable[tuple[float, float]]) -> float:
    """Each pair is a weight and a figure. With no weight at all, it is not a number."""
    listed = list(pairs)
    total = sum(weight for weight, _ in listed)
    return sum(weight * figure for weight, figure in listed) / total if total else nan


class Showdown(NamedTuple):
    """For the side that takes an option. A figure that there is no way to know is not a number."""

    worth: float
    called: float
    """On average over the replies that end the round at once, such as doubting a bid."""


class Showdowns:
    """`shown` is the rule solved with every secret shown, on the same machine."""

    def __init__(self, shown: Solved) -> None:
        self._shown = shown
        self._plays: dict[Spread, dict[Play, float]] = {}

    def of(self, dilemma: Dilemma) -> list[Showdown]:
        """One for each option."""
        standing, side, other = dilemma.standing, dilemma.side, 1 - dilemma.side
        spreads = standing.explorer.spreads
        lines = spreads.step(standing.spread).memories[other].lines
        if standing.spread not in self._plays:
            self._plays[standing.spread] = _plays_in(spreads, standing.spread)
        ways: list[list[tuple[float, Edge]]] = [[] for _ in standing.choice(side, dilemma.memory).options]
        for (state, *memories), chance in self._plays[standing.spread].items():
            if memories[side] == dilemma.memory and (reach := float(standing.reaches[other][lines[memories[other]]])):
                total, edges, options, free, _ = spreads.moves(state)
                mix = standing.verdict(other, memories[other]).mix if free[other] else None
                for edge, picks in zip(edges, options, strict=True) if free[side] else ():
                    if weight := edge.weight / total * (float(mix.get(picks[other], 0)) if mix else 1):
                        ways[picks[side]].append((chance * reach * weight, edge))
        return [self._showdown(standing.explorer, each, 1 - 2 * side) for each in ways]

    def _showdown(self, explorer: HiddenExplorer, ways: list[tuple[float, Edge]], sign: int) -> Showdown:
        states, calls = explorer.states, []
        for weight, edge in ways:
            if (turn := states.turns.get(edge.target)) and turn.kind != CHANCE:
                replies = explorer.spreads.moves(edge.target).edges
                ends = [each for each in replies if explorer.find(*states.positions[each.target]) is not None]
                calls += [(weight, float(edge.gain) + self._value(states, each)) for each in ends]
        return Showdown(
            sign * average((weight, self._value(states, edge)) for weight, edge in ways), sign * average(calls)
        )

    def _value(self, states: States, edge: Edge) -> float:
        node = self._shown.explorer.find(*states.positions[edge.target])
        value = None if node is None else self._shown.solution.detailed.values[node]
        return nan if value is None else float(edge.gain) + float(value)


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
