"""How often a side has next to no chance for the whole second half of a play.

A play of `n` rolls and choices is at its halfway point after `n // 2` of them.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from random import Random
from typing import Any, NamedTuple

import numpy as np

from pipwise.api.budget import OUT_OF_TIME
from pipwise.errors import LimitError, PipwiseError
from pipwise.language.blame import blaming
from pipwise.language.pauses import Choice, Picks, Reveal
from pipwise.limits import past_limit
from pipwise.machine.lessons import Relearn
from pipwise.machine.states import Position
from pipwise.plays.chance import sample_dice, sample_mix
from pipwise.reviews.arrivals import arrivals
from pipwise.reviews.courses import SEED, Course, answers_at, counted_as, course_of, sampled_share
from pipwise.reviews.measures import BRIEF, OutOfTheRunning, Share
from pipwise.reviews.subject import Subject, each_score

_HOPELESS = 0.05
_OFTEN = 0.2
"""The share of plays from which this is worth the designer's look."""

_FEWEST_PLAYS, _ENOUGH_PLAYS, _ENOUGH_PAUSES = 200, 10_000, 60_000
_NEGLIGIBLE = 1e-13
_STATUS, _SHARE = "Looking for sides that are out of the running", 0.3
_LOST = "play leaves the explored states"


class _Found(NamedTuple):
    plays: list[Share]
    steps: float
    n: int | None


def out_of_the_running(subject: Subject) -> OutOfTheRunning | None:
    if subject.explorer.scored:
        raise PipwiseError("with score(), who leads is no part of the state; return the totals instead")
    if not subject.whole:
        raise PipwiseError("the longest runs of an exploding die were cut off")
    with subject.budget.step(_STATUS, _SHARE):
        hopeless = _Hopes(subject).hopeless
    found = None
    with suppress(LimitError, Relearn), subject.budget.step(_STATUS, _SHARE), subject.explorer.machine.running():
        found = (course := course_of(subject)) and _calculated(course, hopeless)
    try:
        plays, steps, n = found or _sampled(subject, hopeless)
    except Relearn:
        raise PipwiseError(_LOST) from None
    most = round(max(each.chance for each in plays), 9)
    weight = 0.55 + 0.15 * most if most >= _OFTEN and round(steps, 9) >= BRIEF else 0.21
    figures = ("sampled", n, SEED) if n else ("calculated", None, None)
    return OutOfTheRunning(weight, plays, _HOPELESS, steps, *figures) if steps else None


class _Hopes:
    """Each side's chance of what it plays for; or if that is a number, of finishing with the best."""

    def __init__(self, subject: Subject) -> None:
        self._subject, graph = subject, subject.graph
        self._known: dict[Position, Any] = {}
        self._firsts: list[Sequence[float]] = []
        if not subject.result.is_chance:
            worths = {node: each_score(graph, graph.worths[node]) for node in graph.ends()}
            tops = ([node for node, each in worths.items() if each[side] == max(each)] for side in range(graph.seats))
            self._firsts = [arrivals(subject.seated, ends) for ends in tops]

    def hopeless(self, position: Position) -> Any:
        """For each side, whether it has next to no chance here."""
        return self._at(position) < _HOPELESS - 1e-9

    def _at(self, position: Position) -> Any:
        if (known := self._known.get(position)) is None:
            known = self._known[position] = self._found(position)
        return known

    def _found(self, position: Position) -> Any:
        subject, machine = self._subject, self._subject.explorer.machine
        if (node := subject.explorer.find(*position)) is None:
            answers = _answers(subject, position).items()
            return sum(float(chance) * self._at(machine.after(position, picks)) for picks, chance in answers)
        if self._firsts:
            return np.array([each[node] for each in self._firsts], float)
        return np.array(subject.seated.vectors[node]) + subject.question.aim.minimize


def _answers(subject: Subject, position: Position) -> dict[Picks, Any]:
    if (answers := answers_at(subject, subject.explorer.machine.pause(position), position)) is None:
        raise PipwiseError(_LOST)
    return dict(answers)


def _calculated(course: Course, hopeless: Callable[[Position], Any]) -> _Found:
    """A play with `t` steps behind it is halfway if it has `t` or `t + 1` to go.

    `mass` is the chance of being at each node after `t` steps, and `ending` is that of going on from it to an end in
    just `t` more, with no hope on the way.
    """
    graph, size = course.graph, course.graph.size
    counted, starts = np.array([any(each) for each in course.counted]), np.asarray(graph.starts)
    is_over, onward = np.diff(starts) == 0, np.arange(size)
    while len(forced := np.flatnonzero(~(counted | is_over)[onward])):
        onward[forced] = np.asarray(graph.targets)[starts[onward[forced]]]
    sources = np.repeat(np.arange(size), np.diff(starts))
    targets = onward[np.asarray(graph.targets)]
    chances = np.array([float(chance) for chance, _ in graph.meanings])[np.asarray(graph.labels)]
    low = np.array(list(map(hopeless, course.positions))).T
    mass, ending, found, steps = 1.0 * (np.arange(size) == onward[0]), low * is_over, np.zeros(len(low)), 0.0
    while mass.sum() > _NEGLIGIBLE:
        later = low * [np.bincount(sources, chances * own[targets], size) for own in ending]
        found += (1.0 * ending + later) @ mass
        steps += mass[counted].sum()
        mass, ending = np.bincount(targets, chances * mass[sources], size), later
    return _Found([Share(1.0 if each > 1 - 1e-12 else each) for each in found.tolist()], float(steps), None)


def _sampled(subject: Subject, hopeless: Callable[[Position], Any]) -> _Found:
    budget, machine, random = subject.budget, subject.explorer.machine, Random(SEED)
    after, pause_at = cache(machine.after), cache(machine.pause)
    answers: Callable[[Position], Any] = cache(lambda position: _answers(subject, position))
    outs, plays, steps = np.zeros(subject.seats, int), 0, 0
    until = budget.spent + _SHARE * budget.left
    with budget.step(_STATUS, 2 * _SHARE), blaming("the rule"), machine.running():
        while budget.spent < until and (plays < _FEWEST_PLAYS or (plays < _ENOUGH_PLAYS and steps < _ENOUGH_PAUSES)):
            position, path = machine.first(), []
            while not position.is_over:
                pause = pause_at(position)
                path += [position] * any(counted_as(pause))
                if isinstance(pause, Choice | Reveal):
                    picks = sample_mix(answers(position), random)
                else:
                    picks = sample_dice(pause, random)
                position = after(position, picks)
            outs += np.all(list(map(hopeless, [*path[len(path) // 2 :], position])), 0)
            plays, steps = plays + 1, steps + len(path)
    if plays < _FEWEST_PLAYS:
        raise past_limit(OUT_OF_TIME, "seconds")
    return _Found([sampled_share(each, plays) for each in outs.tolist()], steps / plays, plays)
