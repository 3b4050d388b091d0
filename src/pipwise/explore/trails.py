"""Puts an explored graph into the user's words, for error messages."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from pipwise.errors import EndlessPlayError, PipwiseError, show_trail
from pipwise.explore.folds import MOST_SKIPPED, folds_into_roll
from pipwise.language.blame import USER_FAULTS
from pipwise.machine.lessons import Relearn
from pipwise.machine.states import Position, Stack
from pipwise.solvers.loops import EndlessError

if TYPE_CHECKING:
    from pipwise.explore.explorer import Explorer

_EACH_END = 12
_CALLERS = ""


def trail_to(explorer: "Explorer", node: int) -> list[str]:
    """The rolls and choices of a shortest play that reaches `node`."""
    graph, path = explorer.graph, [node]
    finders: list[int] = [0]  # nodes are numbered as they are found, so each is first met in order
    for edge, target in enumerate(graph.targets):
        if target == len(finders):
            finders.append(bisect_right(graph.starts, edge) - 1)
        if len(finders) > node:
            break
    while path[-1]:
        path.append(finders[path[-1]])
    return tell_path(explorer, path[::-1])


def tell_path(explorer: "Explorer", path: list[int]) -> list[str]:
    """The answers that lead from each node to the next. The middle of a long path is left blank."""
    states = [node for node in path if explorer.is_state(node)]
    told = []
    if not path[0] and states:  # the first pauses may have had a single answer
        start = explorer.origin()
        told += _search(explorer, start, explorer.position(states[0])) if start != explorer.position(states[0]) else []
    for at, (node, following) in enumerate(pairwise(states)):
        hidden = _EACH_END <= at < len(states) - 1 - _EACH_END
        told += [""] if hidden else _search(explorer, explorer.position(node), explorer.position(following))
    return told


def failing_answer(explorer: "Explorer", node: int) -> list[str]:
    """The first answers at `node` after which the rule fails, if there are any."""
    if not explorer.is_pause(node):
        return _search(explorer, start, None) if not node and (start := explorer.origin()) else []
    return _search(explorer, explorer.position(node), None)


def _search(explorer: "Explorer", start: Position | None, wanted: Position | None, depth: int = 0) -> list[str]:
    """The answers that lead from one position to another, or for None to an error, through folded pauses only."""
    machine = explorer.machine
    if not start or depth > MOST_SKIPPED:
        return []
    try:
        pause, answers = machine.pause(start), machine.answers(start)
    except USER_FAULTS:
        return []
    if depth and len(answers) > 1 and not folds_into_roll(start.site):
        return []
    for picks in answers:
        explorer.watch.steps += 1
        try:
            with machine.running():
                reached = machine.after(start, picks)
        except (*USER_FAULTS, Relearn):
            reached = None
        if reached == wanted:
            return [pause.tell(picks)]
        if further := _search(explorer, reached, wanted, depth + 1):
            return [pause.tell(picks), *further]
    return []


def busiest_variables(explorer: "Explorer", sample: int) -> list[tuple[str, int]]:
    """The three variables that take the most values in a sample of the states, and how many each takes."""
    seen: dict[str, set[Hashable]] = defaultdict(set)
    machine, stacks = explorer.machine, set[Stack]()

    def note(state: Any) -> None:
        for name, value in machine.look(Position(state, machine.top))[1].items():
            seen[name].add(machine.keys.freeze((value,)))

    for node in filter(explorer.is_state, range(0, explorer.found + 1, 1 + explorer.found // sample)):
        explorer.watch.steps += 1
        step, stack = position = explorer.position(node)
        if not position.is_over:
            note(step)
        while stack.below and stack not in stacks:
            stacks.add(stack)
            note(stack.caller)
            seen[_CALLERS].add(stack.caller)
            stack = stack.below
    counts = [(name, len(values)) for name, values in seen.items() if len(values) > 1 and name != _CALLERS]
    counts += [("the calls in progress", len(stacks))] * (len(stacks) > 10 * len(seen[_CALLERS]))
    return sorted(counts, key=lambda count: -count[1])[:3]


_ENDLESS = {
    "never": (
        "play can reach a loop that never ends",
        "Give the loop a way out: a roll that ends it, or a limit on the rounds.",
    ),
    "pump": (
        "a side can go round this loop for ever, and gain score each time",
        "Put a limit on the rounds, or a risk or a cost on going round.",
    ),
    "stall": (
        "a side does better by stalling in this loop for ever than by ending it",
        "Put a limit on the rounds, or say what happens when nobody acts.",
    ),
}


def endless_error(explorer: "Explorer", endless: EndlessError) -> PipwiseError:
    """The user's error for a loop that has no value, showing the loop and the way to it."""
    message, hint = _ENDLESS[endless.why]
    if explorer.machine.hides:
        node = min(filter(explorer.is_state, endless.path), default=0)
        return EndlessPlayError(message, hint, explorer.position(node).place if node else None, explorer.trail(node))
    loop = [node for node in endless.path[:-1] if explorer.is_state(node)]
    first = loop.index(min(loop))
    loop = loop[first:] + loop[: first + 1]
    place = explorer.position(loop[0]).place
    return EndlessPlayError(
        message, f"The loop: {show_trail(tell_path(explorer, loop))}\n{hint}", place, trail_to(explorer, loop[0])
    )
