"""The choices that best play comes to in a rule with secrets, each with what its side knows."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from pipwise.explore.hidden.explorer import HiddenExplorer
from pipwise.explore.hidden.memories import Memories
from pipwise.explore.hidden.openings import Lines, is_passing, through
from pipwise.explore.hidden.spreads import Spread
from pipwise.explore.hidden.standings import Standing
from pipwise.explore.hidden.states import States
from pipwise.graph import CHANCE, END, OPEN
from pipwise.language.outcomes import fields_of
from pipwise.language.sights import Sight, look_of
from pipwise.solvers.arithmetic import Number
from pipwise.solvers.solution import Solution

MOST_HISTORIES = 40

History = tuple[int, ...]
Histories = tuple[dict[int, list[History]], dict[int, list[History]]]
"""For each side and each of its rows or columns that it comes to: what it may have seen since the cut."""

_UNSET: Any = object()
_DEEPEST = 3


class Dilemma(NamedTuple):
    """One side's choice, for all that it can tell."""

    standing: Standing
    side: int
    memory: int
    visits: Number
    """How often it arises in a play, on average."""
    histories: list[tuple[Sight, ...]]
    """What the side has seen since the last cut. There are several if that makes no odds, up to `MOST_HISTORIES`."""


def dilemmas(explorer: HiddenExplorer, solution: Solution) -> Iterator[Dilemma]:
    """Cut by cut, and each before those that follow it in its round."""
    for node in sorted(solution.visits):
        if solution.graph.kind(node) not in (CHANCE, END, OPEN) and (visits := solution.visits[node]):
            waiting: list[tuple[Standing, Histories]] = [(Standing(explorer, solution, node), ({0: [()]}, {0: [()]}))]
            while waiting:
                explorer.watch.steps += 1
                standing, histories = waiting.pop()
                yield from _at(standing, histories, visits)
                waiting += reversed(_after(standing, histories)) if standing.played else ()


def _at(standing: Standing, histories: Histories, visits: Number) -> Iterator[Dilemma]:
    sights = standing.explorer.states.sights
    for side, memories in enumerate(standing.explorer.spreads.step(standing.spread).memories):
        for memory in memories.decisions:
            if chance := standing.arises(side, memory):
                seen = [[sights[at] for at in each] for each in _told(memories, memory, histories[side])]
                told = dict.fromkeys(tuple(sight for sight in each if sight.kind != "asked") for each in seen)
                yield Dilemma(standing, side, memory, visits * chance, [*told])


def _told(memories: Memories, memory: int, histories: dict[int, list[History]]) -> list[History]:
    start, sights = memories.way_to(memory)
    return [each + sights for each in histories.get(start, ())]


def _after(standing: Standing, histories: Histories) -> list[tuple[Standing, Histories]]:
    """The next standings that both sides come to."""
    spreads, reaches = standing.explorer.spreads, standing.reaches
    found: dict[tuple[Spread, Lines], Histories] = defaultdict(lambda: ({}, {}))
    waiting: dict[tuple[Spread, Lines | None], Histories] = {(standing.spread, None): histories}
    while waiting:
        histories = waiting.pop(way := next(iter(waiting)))
        step, before, passed = spreads.step(way[0]), way[1], set[tuple[int, int]]()
        for (_, *pair), (spread, branch, *places) in step.arrivals.items():
            if not branch:
                continue
            lines = through(before, branch.lines) if before else branch.lines
            later = (
                waiting.setdefault((spread, lines), ({}, {}))
                if is_passing(spreads.step(spread))
                else found[spread, lines]
            )
            for side, (memories, memory, place) in enumerate(zip(step.memories, pair, places, strict=True)):
                line = memories.lines[memory]
                if (side, memory) not in passed and reaches[side][before[side][line] if before else line]:
                    passed.add((side, memory))
                    told = [*later[side].get(place, ()), *_told(memories, memory, histories[side])]
                    later[side][place] = told[:MOST_HISTORIES]
    reached = {
        way: each
        for way, each in found.items()
        if all(any(reaches[side][line] for line in way[1][side]) for side in (0, 1))
    }
    return [(standing.after(*way, keep=False), each) for way, each in reached.items()]


def known_variables(states: States, alike: list[int]) -> dict[str, Any]:
    """Those that are the same in all these states. Of one that is not, the items or fields that are, as `hands[0]`."""
    looks = [states.machine.look(states.positions[state])[1] for state in dict.fromkeys(alike)]
    return dict(pair for name in looks[0] for pair in _known(name, [each.get(name, _UNSET) for each in looks], 0))


def _known(name: str, values: list[Any], depth: int) -> Iterator[tuple[str, Any]]:
    if any(value is _UNSET for value in values):
        return
    if len(values) == 1 or len({look_of(value, by_words=False) for value in values}) == 1:
        yield name, values[0]
    elif depth < _DEEPEST:
        parts = list(map(_parts, values))
        for part in parts[0]:
            yield from _known(name + part, [each.get(part, _UNSET) for each in parts], depth + 1)


def _parts(value: Any) -> dict[str, Any]:
    if (named := fields_of(value)) is not None:
        return {f".{name}": part for name, part in named.items()}
    return {f"[{at}]": part for at, part in enumerate(value)} if isinstance(value, list | tuple) else {}
