"""The states that the play may be in, for all that one side knows."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from typing import Any

from pipwise.explore.hidden.states import BEYOND, Edge, States
from pipwise.language.policies import Policy
from pipwise.language.sights import has_hidden_parts, look_of
from pipwise.machine.answers import choices_in
from pipwise.plays.peeks import OPTIONS, peek_error

Possible = frozenset[tuple[int, tuple[int, ...]]]
"""Each state, with the sights that the side has still to take in on its way there."""

_UNSET = object()


def possible_at_start(states: States, side: int) -> Possible:
    first = states.first()
    return frozenset([(first.target, first.sights[side])])


def possible_after(possible: Possible, side: int, edges: Callable[[int], Iterable[Edge]]) -> dict[int, Possible]:
    """For each sight that may come next, what is possible after it. Any number of hidden pauses may come first."""
    found: dict[int, set[tuple[int, tuple[int, ...]]]] = defaultdict(set)
    waiting, passed = list(possible), set[int]()
    while waiting:
        state, sights = waiting.pop()
        if sights:
            found[sights[0]].add((state, sights[1:]))
        elif state not in passed:
            passed.add(state)
            waiting += [(edge.target, edge.sights[side]) for edge in edges(state) if edge.target != BEYOND]
    return {sight: frozenset(each) for sight, each in found.items()}


def check_policy(states: States, side: int, policy: Policy) -> None:
    """Refuse a policy that reads more than its side knows, at any choice among the states that have been found."""

    def edges(state: int) -> list[Edge]:
        return (
            [edge for edge in turn.edges if not states.is_over[edge.target]]
            if (turn := states.turns.get(state))
            else []
        )

    waiting = [possible_at_start(states, side)]
    met = set(waiting)
    while waiting:
        states.watch.steps += 1
        for sight, possible in possible_after(waiting.pop(), side, edges).items():
            if possible not in met:
                met.add(possible)
                waiting.append(possible)
                if states.sights[sight].kind == "asked":
                    check_reads(states, sorted(state for state, _ in possible), side, policy)


def check_reads(states: States, alike: Collection[int], side: int, policy: Policy) -> None:
    """The side cannot tell these states apart, so the policy must find the same values in all of them."""
    first: dict[str, Any] = {}
    for state in alike if len(alike) > 1 else ():
        states.watch.steps += 1
        position = states.positions[state]
        pause, variables = states.machine.look(position)
        if len((choice := next(each for each in choices_in(pause) if each.side == side)).options) == 1:
            return
        for name in policy.reads:
            if first.setdefault(name, look := _whole_look(variables.get(name, _UNSET))) != look:
                raise peek_error(policy, name, side, position.place, states.trail(state))
        if has_hidden_parts(choice):
            mix = policy.decide(choice, {**states.machine.values, **variables})
            if first.setdefault(OPTIONS, mix) != mix:
                raise peek_error(policy, OPTIONS, side, position.place, states.trail(state))


def _whole_look(value: Any) -> Any:
    return value if value is _UNSET else look_of(value, by_words=False)
