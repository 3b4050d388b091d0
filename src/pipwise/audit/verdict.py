"""Audits a solved graph, and decides what follows from a difference."""

import re
from collections.abc import Iterator
from itertools import cycle
from random import Random
from typing import NamedTuple, NoReturn

from pipwise.audit.allowance import Allowance
from pipwise.audit.paths import Path, followed
from pipwise.audit.replay import Difference, Replay
from pipwise.audit.walker import FicklePolicyError, Manner, Walker, WrongEdgeError
from pipwise.compiler.shortcuts import Shortcut
from pipwise.errors import LimitError, PipwiseError
from pipwise.explore.explorer import Explorer, collecting_seldom
from pipwise.explore.plain import PlainExplorer
from pipwise.graph import Graph
from pipwise.language.blame import USER_FAULTS, blame
from pipwise.machine.lessons import Lessons, Relearn
from pipwise.machine.machine import Machine

_SEED = 0
_MOST_REPEATS = 6
"""After so many paths in a row that are not new, the rule is taken to have no more."""

_STEPS_PER_PATH = 3
_TRIES, _FURTHER = 24, 4
_FOR_WALKING = 0.6
"""The share of the time left that a walk may take, so that its replay has the rest."""

_HINT = (
    "A rule, and a policy, must do the same whenever the rolls and choices so far are the same, and a policy"
    " must not change what it is shown. If that is so, the fault is Pipwise's, and"
    " simulate with a policy still plays the rule as written."
)


class Audit(NamedTuple):
    """How much of a solved rule was checked against the rule as written."""

    paths: int
    """How many different plays were compared."""
    pauses: int
    """How many rolls and choices those held."""
    left_out: tuple[str, ...] = ()
    """The shortcuts that were found at fault. The figures were worked out again without them."""

    def __str__(self) -> str:
        paths = f"{self.paths:,} path" + "s" * (self.paths != 1)
        pauses = f"{self.pauses:,} pause" + "s" * (self.pauses != 1)
        without = f"; solved again without {' or '.join(self.left_out)}" * bool(self.left_out)
        return f"Audit: {paths} with {pauses} checked against the rule as written{without}"


class UnorderedError(PipwiseError):
    """A difference that may come from the order of a set alone."""

    audit: Audit


def audit(explorer: Explorer, graph: Graph, allowance: Allowance) -> Audit:
    """On a difference, it raises `Relearn` once the shortcut at fault is left out, or else refuses the rule."""
    machine = explorer.machine
    seen, repeats = set[object](), 0
    done = Audit(0, 0, tuple(shortcut.value for shortcut in machine.lessons.left_out))
    explorer.watch.in_rule = True
    with collecting_seldom():
        for path in _paths(explorer, graph, allowance):
            allowance.spend(_STEPS_PER_PATH)
            repeats = repeats + 1 if path.picks in seen else 0
            if not repeats:
                seen.add(path.picks)
                replay = Replay(explorer, path, allowance)
                if difference := replay.difference():
                    _judge(difference, path, explorer, done)
                done = done._replace(paths=done.paths + 1, pauses=done.pauses + replay.done)
            if repeats >= _MOST_REPEATS or allowance.left <= 0 or allowance.seconds_left <= 0:
                break
    machine.constants.check()
    explorer.watch.in_rule = False
    return done


def _paths(explorer: Explorer, graph: Graph, allowance: Allowance) -> Iterator[Path]:
    """Paths of the graph. With secrets, or if the states hang on the order of a set, paths of the machine alone."""
    random = Random(_SEED)
    if not explorer.machine.hides:
        yield from _walks(explorer, graph, allowance, random)
    allowance.renew()
    while True:
        path, _ = followed(explorer, (), allowance.longest_path, random)
        allowance.spend(len(path.turns))
        yield path


def _walks(explorer: Explorer, graph: Graph, allowance: Allowance, random: Random) -> Iterator[Path]:
    walker = Walker(explorer, graph, allowance, random)
    try:
        for manner in cycle(Manner):
            yield _walk(walker, manner, allowance, explorer)
    except WrongEdgeError as wrong:
        is_plain = isinstance(explorer, PlainExplorer)
        if not is_plain or _has_steady_states(walker.path, explorer):
            taken = {
                Shortcut.SHARING: bool(graph.bodies),
                Shortcut.NATIVE: not is_plain,
                Shortcut.FOLDING: explorer.machine.licence.allows(Shortcut.FOLDING),
            }
            if suspects := [shortcut for shortcut, is_taken in taken.items() if is_taken]:
                _leave_out(explorer.machine.lessons, suspects[:1])
            message = f"no figure can be given: the solver's graph differs from the rule in {wrong}"
            raise PipwiseError(message, _HINT, None, walker.path.trail()) from None


def _walk(walker: Walker, manner: Manner, allowance: Allowance, explorer: Explorer) -> Path:
    """Each turn of a path costs a step to replay, so those are kept back."""
    spare = allowance.seconds_left * (1 - _FOR_WALKING)
    try:
        with explorer.machine.running():
            return walker.walk(
                manner, lambda: allowance.left > len(walker.path.turns) and allowance.seconds_left > spare
            )
    except (LimitError, MemoryError, WrongEdgeError):
        raise
    except FicklePolicyError as error:
        error.trail = walker.path.trail()
        raise
    except USER_FAULTS as error:
        raise WrongEdgeError(f"an error ({blame(error).message})") from error


def _tries(explorer: Explorer) -> Iterator[None]:
    """A set of objects is ordered by their addresses, so memory is taken up between the tries, to move them."""
    random, taken = Random(_SEED), list[object]()
    for _ in range(_TRIES):
        taken += [[object(), *[bytes(size) for size in range(2, 130, 8)]] for _ in range(random.randrange(50))]
        explorer.watch.steps += 1
        yield


def _has_steady_states(path: Path, explorer: Explorer) -> bool:
    """Whether the machine reaches the same states every time, along the path and a little further."""
    longest = len(path.turns) + _FURTHER
    try:
        return len({tuple(followed(explorer, path.picks, longest, Random(_SEED))[1]) for _ in _tries(explorer)}) == 1
    except USER_FAULTS:
        return True


def _judge(difference: Difference, path: Path, explorer: Explorer, done: Audit) -> NoReturn:
    machine = explorer.machine
    machine.constants.check()
    is_steady = _is_steady(difference, path, explorer) and _has_steady_states(path, explorer)
    if is_steady and (shortcuts := _at_fault(path, explorer)):
        _leave_out(machine.lessons, shortcuts)
    what, written, solved, turns, place, _ = difference
    message = f"no figure can be given: {what} is {written} in the rule as written, but {solved} in the solver"
    if is_steady and not machine.keys.has_sets:
        raise PipwiseError(message, _HINT, place, path.trail(turns))
    hint = "If the rule goes through a set, whose order Python does not fix, use a list or sorted(...) of it."
    error = UnorderedError(message, f"{hint} {_HINT}", place, path.trail(turns))
    error.audit = done
    raise error


def _leave_out(lessons: Lessons, shortcuts: list[Shortcut]) -> NoReturn:
    lessons.left_out += shortcuts
    raise Relearn


def _is_steady(difference: Difference, path: Path, explorer: Explorer) -> bool:
    """Whether the rule as written differs in the same way every time."""
    for _ in _tries(explorer):
        again = Replay(explorer, path).difference()
        if not again or _gist(again) != _gist(difference):
            return False
    return True


def _gist(difference: Difference) -> tuple[str, int]:
    return re.sub("0x[0-9a-fA-F]+", "", difference.written), difference.turns


def _at_fault(path: Path, explorer: Explorer) -> list[Shortcut]:
    """The shortcuts without which the machine agrees with the rule along this path. Empty if there are none."""
    licence = explorer.machine.licence
    taken: list[Shortcut] = [
        each for each in Shortcut if licence.allows(each) and each not in (Shortcut.SHARING, Shortcut.NATIVE)
    ]
    if _agrees_without([], path, explorer):  # Then some other play has left its mark on this one.
        return sorted(taken, key=lambda each: each not in (Shortcut.MERGING, Shortcut.FOLDING))[:1]
    cheap: list[Shortcut] = [each for each in taken if each is not Shortcut.FORGETTING]
    trials = [[each] for each in taken]
    trials += [cheap, taken]
    for suspects in trials:
        if suspects and _agrees_without(suspects, path, explorer):
            return suspects
    return []


def _agrees_without(shortcuts: list[Shortcut], path: Path, explorer: Explorer) -> bool:
    old = explorer.machine
    lessons = old.lessons.without(shortcuts)
    while True:
        explorer.watch.steps += 1
        machine = Machine(old.rule, old.given, old.watched, lessons)
        other = PlainExplorer(machine, explorer.aim, explorer.policies, explorer.watch)
        try:
            again, _ = followed(other, path.picks, len(path.turns), Random(_SEED))
        except Relearn:
            continue
        except USER_FAULTS as error:  # The rule may fail as written too, in code that a shortcut had skipped.
            difference = Replay(explorer, path).difference()
            return bool(difference and difference.fault and difference.fault.message == blame(error).message)
        return not Replay(other, again).difference()
