"""The chances of winning along a sampled play: from the solver, from the course, or as a learnt player thinks."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, cast

import numpy as np

from pipwise.api.solver import Analysis
from pipwise.graph import CHANCE
from pipwise.language.blame import blaming
from pipwise.limits import Watch
from pipwise.machine.states import Position
from pipwise.paces.calculations import Contest, chances_by_side
from pipwise.paces.chains import Chain
from pipwise.paces.courses import Course
from pipwise.paces.guides import Guide, Situation
from pipwise.paces.ledgers import Entry
from pipwise.paces.samples import Played
from pipwise.paces.verdicts import Verdict
from pipwise.solvers.solution import Solution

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


def from_values(guide: Guide, verdict: Verdict) -> Hopes:
    """For a rule with no secrets, whose score is the chance of winning."""
    aim = guide.explorer.aim

    def at_node(analysis: Analysis, node: int) -> Sequence[float]:
        solution = analysis.solved.solution.detailed
        return _for_all([solution.value_to(node, side) + aim.minimize for side in range(aim.sides or 1)])

    return _from_nodes(guide, verdict, at_node)


def from_graph(guide: Guide, solution: Solution, verdict: Verdict, watch: Watch) -> Hopes:
    """For a whole graph with no secrets or shared nodes, in which the outcome alone says who wins."""
    graph, chain, sign = solution.graph, _best_play(solution, watch), guide.explorer.sign
    wins = np.zeros((verdict.sides, graph.size))
    for end in graph.ends():
        wins[list(verdict.winners(sign * graph.worths[end])), end] = 1
    chances = np.array([chain.to_come(own) for own in wins]).T
    return _from_nodes(guide, verdict, lambda _, node: chances[node])


def _best_play(solution: Solution, watch: Watch) -> Chain:
    """The graph with only the edges that are taken."""
    graph = solution.graph
    is_reached = np.zeros(graph.size, bool)
    is_reached[list(solution.visits)] = True
    is_chance = np.frombuffer(bytes(graph.kinds), np.uint8) == CHANCE
    sources = np.repeat(np.arange(graph.size), np.diff(graph.starts))
    kept, sizes = (is_reached & is_chance)[sources], np.array([float(chance) for chance, _ in graph.meanings])
    rolled = sources[kept], np.asarray(graph.targets)[kept], sizes[np.asarray(graph.labels)[kept]]
    picking = np.flatnonzero(is_reached & ~is_chance).tolist()
    picked = np.array([(node, *each) for node in picking for each in solution.taken(node)], float).reshape(-1, 3)
    froms, tos, chances = (np.concatenate(each) for each in zip(rolled, picked.T, strict=True))
    return Chain(graph.size, froms.astype(np.intp), tos.astype(np.intp), chances, watch)


def _from_nodes(guide: Guide, verdict: Verdict, at_node: Callable[[Analysis, int], Sequence[float]]) -> Hopes:
    explorer, machine, along = guide.explorer, guide.machine, _situations(guide)

    @cache
    def chances(position: Position) -> Sequence[float]:
        """At a pause that has no node, they are the average of those that follow it."""
        if position.is_over:
            winners = verdict.winners(explorer.aim.worth(machine.outcome(position)))
            return [float(side in winners) for side in range(verdict.sides)]
        if found := guide.cursor.solved_at(position):
            return at_node(*found)
        is_folded = explorer.is_abridged or explorer.find(*position) is None
        if not (is_folded and (answers := guide.answers(position, machine.pause(position)))):
            return at_node(*guide.cursor.node_at(position))
        onward = [chances(machine.after(position, picks)) for picks, _, _ in answers]
        return list(np.dot([ways / total for _, ways, total in answers], onward))

    def hopes(played: Played, entries: list[Entry]) -> dict[int, Sequence[float]]:
        with blaming("the rule"), machine.running():
            return {at: chances(guide.position(situation)) for at, situation in enumerate(along(played))}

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
