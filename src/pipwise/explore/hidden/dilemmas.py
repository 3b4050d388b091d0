"""The choices that best play comes to in a rule with secrets, each with what its side knows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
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


def dilemmas(explorer: HiddenExplorer, solution: Solution, nodes: Iterable[int] | None = None) -> Iterator[Dilemma]:
    """Cut by cut, and each before those that follow it in its round. `nodes` may name cuts that play avoids."""
    for node in sorted(filter(solution.visits.get, solution.visits)) if nodes is None else nodes:
        if solution.graph.kind(node) not in (CHANCE, END, OPEN):
            waiting: list[tuple[Standing, Histories]] = [(Standing(explorer, solution, node), ({0: [()]}, {0: [()]}))]
            while waiting:
                explorer.watch.steps += 1
                standing, histories = waiting.pop()
                yield from _at(standing, histories, solution.visits.get(node, 0))
                waiting += reversed(_after(standing, histories)) if standing.played else ()


def _at(standing: Standing, histories: Histories, visits: Number) -> Iterator[Dilemma]:
    for side, memories in enumerate(standing.explorer.spreads.step(standing.spread).memories):
        for memory in memories.decisions:
            if chance := standing.arises(side, memory):
                yield Dilemma(standing, side, memory, visits * chance, histories_of(standing, side, memory, histories))


def histories_of(standing: Standing, side: int, memory: int, histories: Histories) -> list[tuple[Sight, ...]]:
    """Those of one memory, from those that come in to the standing."""
    sights, memories = standing.explorer.states.sights, standing.explorer.spreads.step(standing.spread).memories[side]
    seen = [[sights[at] for at in each] for each in _told(memories, memory, histories[side])]
    return [*dict.fromkeys(tuple(sight for sight in each if sight.kind != "asked") for each in seen)]


def _told(memories: Memories, memory: int, histories: dict[int, list[History]]) -> list[History]:
    start, sights = memories.way_to(memory)
    return [each + sights for each in histories.get(start, ())]


def _after(standing: Standing, histories: Histories) -> list[tuple[Standing, Histories]]:
    return [(standing.after(*way, keep=False), each) for way, each in histories_after(standing, histories).items()]


def histories_after(standing: Standing, histories: Histories) -> dict[tuple[Spread, Lines], Histories]:
    """For each way on that both sides take."""
    spreads, reaches = standing.explorer.spreads, standing.reaches
    found: dict[tuple[Spread, Lines], Histories] = defaultdict(lambda: ({}, {}))
    waiting: dict[tuple[Spread, Lines | None], Histories] = {(standing.spread, None): histories}
    done = set()  # Open dice may lead back.
    while waiting:
        histories = waiting.pop(way := next(iter(waiting)))
        if way in done:
            continue
        done.add(way)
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
    return {
        way: each
        for way, each in found.items()
        if all(any(reaches[side][line] for line in way[1][side]) for side in (0, 1))
    }


def known_variables(states: States, alike: list[int]) -> dict[str, Any]:
    """Those that are the same in all these states. Of one that is not, the items or fields that are, as `hands[0]`."""
    looks = [states.machine.look(states.positions[state])[1] for state in dict.fromkeys(alike)]
    return always_known([looks])[0]


def always_known(groups: Sequence[Sequence[dict[str, Any]]]) -> list[dict[str, Any]]:
    """As `known_variables` for each group of states' variables, without whatever is a secret in any group."""
    found: list[dict[str, Any]] = [{} for _ in groups]
    for name, values in _known(groups, "", 0):
        for known, value in zip(found, values, strict=True):
            if value is not _UNSET:
                known[name] = value
    return found


def _known(groups: Sequence[Sequence[dict[str, Any]]], whole: str, depth: int) -> Iterator[tuple[str, list[Any]]]:
    for name in dict.fromkeys(name for group in groups for name in group[0]):
        values = [[each.get(name, _UNSET) for each in group] for group in groups]
        if all(map(are_alike, values)):
            yield whole + name, [each[0] for each in values]
        elif depth < _DEEPEST:
            yield from _known([list(map(_parts, each)) for each in values], whole + name, depth + 1)


def are_alike(values: Sequence[Any]) -> bool:
    """Whether they are the same through and through."""
    others = [value for value in values if value is not values[0]]
    if not others or any(value is _UNSET for value in values):
        return not others
    look = look_of(values[0], by_words=False)
    return all(look_of(value, by_words=False) == look for value in others)


def _parts(value: Any) -> dict[str, Any]:
    if (named := fields_of(value)) is not None:
        return {f".{name}": part for name, part in named.items()}
    return {f"[{at}]": part for at, part in enumerate(value)} if isinstance(value, list | tuple) else {}
