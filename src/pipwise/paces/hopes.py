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
from pipwise.paces.measures import SURE
from pipwise.paces.samples import Played
from pipwise.paces.verdicts import Verdict

Hope = tuple[Sequence[float], float]
"""Each side's chance of winning, and the chance of the likeliest result."""

Hopes = Callable[[Played, list[Entry]], dict[int, Hope]]
"""Gives those at a play's pauses, by their place. The entries are those that lead to each pause, and to the end."""


def _situations(guide: Guide) -> Callable[[Played], list[Situation]]:
    after = cache(guide.after)

    def along(played: Played) -> list[Situation]:
        found = [guide.first()]
        for _, picks in played.history[:-1]:
            found.append(after(found[-1], picks))
        return found[: len(played.history)]

    return along


def from_contest(course: Course, contest: Contest, verdict: Verdict) -> Hopes:
    prospects, along = contest.prospects(verdict.winners), _situations(course.guide)
    chances, likeliest = chances_by_side(prospects, verdict.sides).tolist(), np.max(list(prospects.values()), axis=0)

    def hopes(played: Played, entries: list[Entry]) -> dict[int, Hope]:
        with blaming("the rule"), course.guide.machine.running():
            situations, total, found = along(played), cast(Any, 0), {}
        for at, situation in enumerate(situations):
            total += entries[at].gain
            if (node := contest.walk.nodes.get((course.nodes.get(situation, -1), total))) is not None:
                found[at] = chances[node], likeliest.item(node)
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
    def hope(position: Position) -> Hope:
        return _hope((value(position) + aim.minimize).tolist())

    def hopes(played: Played, entries: list[Entry]) -> dict[int, Hope]:
        with blaming("the rule"), guide.machine.running():
            return {at: hope(guide.position(situation)) for at, situation in enumerate(along(played))}

    return hopes


def from_guesses(minimize: bool) -> Hopes:
    """A learnt player judges a play only where it has a choice."""

    def hopes(played: Played, entries: list[Entry]) -> dict[int, Hope]:
        chances = {at: min(1.0, max(0.0, guess)) for at, guess in played.guesses.items()}
        return {at: _hope([1 - chance if minimize else chance]) for at, chance in chances.items()}

    return hopes


def _hope(chances: list[float]) -> Hope:
    """From side 0's chance alone, or from each side's.

    The likeliest result is known only if it is near to sure, and then as far as the sides' chances bound it from below.
    """
    if len(chances) == 1:
        return [chances[0], 1 - chances[0]], max(chances[0], 1 - chances[0])
    losses = [chance for chance in chances if chance < SURE]
    doubts = [1 - chance for chance in chances if chance >= SURE]
    if len(doubts) == 1 and abs(sum(chances) - 1) < 1e-9:
        return chances, 1 - doubts[0]
    return chances, 1 - sum(doubts) - sum(losses)
