"""What a side may last have seen under each of some names, at each of its memories.

The explorer joins memories that make no odds, and forgets them all at a cut. So one memory may stand for many
histories, and this finds what they have in common, by carrying sets of sights along every way through the spreads.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable

from pipwise.explore.hidden.explorer import HiddenExplorer
from pipwise.explore.hidden.spreads import Spread
from pipwise.explore.hidden.states import BEYOND
from pipwise.language.sights import Sight

NOTHING, TOO_MANY = -1, -2
"""In place of a sight: none has had the name yet, or it may be any of more than `MOST_SIGHTS`."""

MOST_SIGHTS = 8

Recollection = dict[str, frozenset[int]]
"""For each name, the sights that may be the last to have had it. In a step, `NOTHING` is whatever came in."""

Namer = Callable[[int, Sight], Collection[str]]
"""Gives the names of a sight that follows the pause of a state."""

_NONE, _BLURRED = frozenset([NOTHING]), frozenset([TOO_MANY])


class Recollections:
    def __init__(self, explorer: HiddenExplorer, side: int, namer: Namer) -> None:
        self._states, self._moves, self._side, self._namer = explorer.states, explorer.spreads.moves, side, namer
        self._steps: dict[Spread, list[tuple[int, Recollection]]] = {}
        with explorer.machine.running():
            first = self._states.first().sights[side]
        assert explorer.start
        start = {name: frozenset([sight]) for sight in first for name in namer(BEYOND, self._states.sights[sight])}
        self._inputs = {(explorer.start, 0): start}
        self._carry(explorer.start)

    def at(self, spread: Spread, memory: int) -> Recollection:
        """A name that is left out has had no sight."""
        row, since = self._step(spread)[memory]
        return _then(self._inputs[spread, row], since)

    def _carry(self, start: Spread) -> None:
        waiting, is_waiting, side = deque([start]), {start}, self._side
        ways: dict[Spread, Iterable[tuple[int, Spread, int]]] = {}
        while waiting:
            is_waiting.remove(spread := waiting.popleft())
            if not spread.step:
                continue
            if spread not in ways:
                arrivals = spread.step.arrivals.items()
                ways[spread] = dict.fromkeys((play[1 + side], to.spread, to[2:][side]) for play, to in arrivals)
            for memory, later, row in ways[spread]:
                self._states.watch.steps += 1
                if (spread, self._step(spread)[memory][0]) not in self._inputs:
                    continue
                old, new = self._inputs.get((later, row)), self.at(spread, memory)
                if old != (new := new if old is None else _either(old, new)):
                    self._inputs[later, row] = new
                    if later not in is_waiting:
                        is_waiting.add(later)
                        waiting.append(later)

    def _step(self, spread: Spread) -> list[tuple[int, Recollection]]:
        """For each memory, the one that came in and what has been seen since."""
        if spread not in self._steps:
            assert spread.step
            memories, names = spread.step.memories[self._side], self._names(spread)
            found = self._steps[spread] = [(row, {}) for row in range(memories.inputs)]
            for (memory, sight), later in memories.after.items():
                row, since = found[memory]
                ways = [since | dict.fromkeys(each, frozenset([sight])) for each in names[later]]
                for way in ways[1:]:
                    ways[0] = _either(ways[0], way)
                found.append((row, ways[0]))
        return self._steps[spread]

    def _names(self, spread: Spread) -> dict[int, dict[Collection[str], None]]:
        """For each memory, the names that its last sight has in each play. The side cannot tell which it is in."""
        assert spread.step
        states, side, memories = self._states, self._side, spread.step.memories[self._side]
        found: dict[int, dict[Collection[str], None]] = defaultdict(dict)
        waiting = list(dict.fromkeys((play[0], play[1 + side]) for play in spread.plays))
        met = set(waiting)
        for state, start in waiting:
            for edge in self._moves(state).edges if state in states.turns else ():
                if edge.target == BEYOND or states.is_over[edge.target]:
                    continue
                memory = start
                for sight in edge.sights[side]:
                    if (memory := memories.after.get((memory, sight), NOTHING)) == NOTHING:
                        break
                    found[memory][self._namer(state, states.sights[sight])] = None
                if memory != NOTHING and memories.is_passed[memory] and (edge.target, memory) not in met:
                    met.add((edge.target, memory))
                    waiting.append((edge.target, memory))
        return found


def _capped(sights: frozenset[int]) -> frozenset[int]:
    return _BLURRED if len(sights) > MOST_SIGHTS or TOO_MANY in sights else sights


def _either(one: Recollection, other: Recollection) -> Recollection:
    return {name: _capped(one.get(name, _NONE) | other.get(name, _NONE)) for name in one | other}


def _then(before: Recollection, since: Recollection) -> Recollection:
    return before | {
        name: _capped(sights - _NONE | before.get(name, _NONE)) if NOTHING in sights else sights
        for name, sights in since.items()
    }
