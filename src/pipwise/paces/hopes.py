"""The chances of winning along a sampled play: from the solver, from the course, or as a learnt player thinks."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, cast

import numpy as np

from pipwise.language.blame import blaming
from pipwise.language.seats import by_side
from pipwise.machine.states import Position
from pipwise.paces.calculations import Contest, chances_by_side
from pipwise.paces.chains import Floats
from pipwise.paces.courses import Course
from pipwise.paces.guides import Guide, Situation
from pipwise.paces.ledgers import Entry
from pipwise.paces.samples import Played
from pipwise.paces.verdicts import Verdict

Hopes = Callable[[Played, list[Entry]], dict[int, Sequence[float]]]
"""Gives each side's chance at a play's pauses, by their place. The entries lead to each pause, and to the end."""


def _situations(guide: Guide) -> Callable[[Played], list[Situation]]:
    after = cache(guide.after)

    def along(played: Played) -> list[Situation]:
        found = [guide.first()]
        for _, picks in played.history[:-1]:
            found.append(after(found[-1], picks))
        return found[: len(played.history)]

    return along


def from_contest(course: Course, contest: Contest, verdict: Verdict) -> Hopes:
    chances = chances_by_side(contest.prospects(verdict.winners), verdict.sides).tolist()
    along = _situations(course.guide)

    def hopes(played: Played, entries: list[Entry]) -> dict[int, Sequence[float]]:
        with blaming("the rule"), course.guide.machine.running():
            situations, total, found = along(played), cast(Any, 0), {}
        for at, situation in enumerate(situations):
            total += entries[at].gain
            if (node := contest.nodes.get((course.nodes.get(situation, -1), total))) is not None:
                found[at] = chances[node]
        return found

    return hopes


def from_solver(guide: Guide) -> Hopes:
    """For a rule with no secrets, whose score is the chance of winning."""
    aim, along = guide.explorer.aim, _situations(guide)

    @cache
    def value(position: Position) -> Floats:
        """In the graph's terms. A pause that has no node is worth the average of what follows it."""
        if position.is_over:
            worth = aim.sign * aim.worth(guide.machine.outcome(position))
            return np.array(by_side(worth, aim.sides) if aim.sides else [worth], float)
        if not (found := guide.cursor.solved_at(position)):
            is_folded = guide.explorer.is_abridged or guide.explorer.find(*position) is None
            if is_folded and (answers := guide.answers(position, guide.machine.pause(position))):
                onward = [ways / total * value(guide.machine.after(position, picks)) for picks, ways, total in answers]
                return cast(Floats, np.sum(onward, axis=0))
        analysis, node = found or guide.cursor.node_at(position)
        solution = analysis.solved.solution.detailed
        return np.array([solution.value_to(node, side) for side in range(aim.sides or 1)], float)

    @cache
    def hope(position: Position) -> list[float]:
        return _for_all((value(position) + aim.minimize).tolist())

    def hopes(played: Played, entries: list[Entry]) -> dict[int, Sequence[float]]:
        with blaming("the rule"), guide.machine.running():
            return {at: hope(guide.position(situation)) for at, situation in enumerate(along(played))}

    return hopes


def from_guesses(minimize: bool) -> Hopes:
    """A learnt player judges a play only where it has a choice."""

    def hopes(played: Played, entries: list[Entry]) -> dict[int, Sequence[float]]:
        chances = {at: min(1.0, max(0.0, guess)) for at, guess in played.guesses.items()}
        return {at: _for_all([1 - chance if minimize else chance]) for at, chance in chances.items()}

    return hopes


def _for_all(chances: list[float]) -> list[float]:
    """From side 0's chance alone, or from each side's."""
    return chances if chances[1:] else [chances[0], 1 - chances[0]]
