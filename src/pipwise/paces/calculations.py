"""The measures of pace, calculated on the course of best play."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from pipwise.compiler.marks import Mark
from pipwise.dice.exact import Exact
from pipwise.paces.chains import Chain, Flags, Floats, Ints
from pipwise.paces.courses import Course, Walk
from pipwise.paces.ledgers import Entry, Ledger
from pipwise.paces.measures import BEHIND, SLACK, SURE, Curve, Figure, Spread, Tension, Winners, curve_of, spread_of
from pipwise.paces.rounds import Coverage
from pipwise.paces.verdicts import Verdict
from pipwise.solvers.precision import solve_within_bounds

_DIGITS = 12


def spread_on(course: Course, counts: Ints, at_first: int = 0) -> Spread:
    """Of a count that has a number for each edge, and `at_first` before the first pause."""
    chances = {count + at_first: chance for count, chance in course.chain.distribution(counts).items()}
    return spread_of(_figure(at_first + course.chain.mean(counts)), chances)


def bounded_spread_on(course: Course, nodes: Flags) -> Spread:
    """Of the visits to these nodes, on a course that leaves out no play. Its interval is a true bound on the mean."""
    graph, counts = course.graph, course.leaving(nodes)
    if not counts.any():
        return spread_on(course, counts)
    labels = (np.asarray(graph.labels) + len(graph.meanings) * counts).tolist()
    meanings = [*graph.meanings, *((chance, 1) for chance, _ in graph.meanings)]
    solution = solve_within_bounds(replace(graph, labels=labels, meanings=meanings))
    mean, error = solution.values[0], solution.errors[0]
    return spread_of(Figure(mean, (mean - error, mean + error)), course.chain.distribution(counts))


class Accounts:
    """What a ledger finds along each edge of a course. Use the ledger's `kept` to make it."""

    def __init__(self, course: Course, ledger: Ledger) -> None:
        self.course, self.ties, self.first = course, course.guide.ties, ledger.first()
        self.gains: list[Exact] = []
        self.coverage = Coverage()
        self._edges: dict[Mark, list[int]] = defaultdict(list, {mark: [] for mark in self.first.marks})
        chain, positions = course.chain, [self.first.position]
        for edge, (source, target) in enumerate(zip(chain.sources.tolist(), chain.targets.tolist(), strict=True)):
            chain.watch.steps += 1
            entry: Entry = ledger.step(positions[source], course.picks[edge])
            if target == len(positions):  # Nodes are numbered in the order of the edges that first lead to them.
                positions.append(entry.position)
            for mark in entry.marks:
                self._edges[mark].append(edge)
            self.gains.append(entry.gain)
        for node in np.flatnonzero(course.rolls | course.choices).tolist():
            self.coverage.add(ledger.around(positions[node]), chain.visits.item(node))
        self.outcomes = {end: ledger.outcome(positions[end]) for end in course.ends}
        self.worths = {end: course.guide.explorer.aim.worth(outcome) for end, outcome in self.outcomes.items()}
        self.uses_score = bool(self.first.gain) or any(self.gains)

    def _counts(self, mark: Mark) -> Ints:
        return np.bincount(np.array(self._edges[mark], np.intp), minlength=len(self.gains))

    @cached_property
    def means(self) -> dict[Mark, Figure]:
        chain = self.course.chain
        return {mark: _figure(self.first.marks.count(mark) + chain.mean(self._counts(mark))) for mark in self._edges}

    def spread(self, mark: Mark) -> Spread:
        return spread_on(self.course, self._counts(mark), self.first.marks.count(mark))


class Contest:
    """The course, as far as it bears on who wins.

    That may hang on what has been scored so far. If so, a node is one of the course's together with that total.
    """

    def __init__(self, accounts: Accounts, totals: Walk[tuple[int, Exact]] | None) -> None:
        course = accounts.course
        self.walk: Walk[Any] = totals or course
        keys = totals.keys if totals else [(node, 0) for node in range(course.graph.size)]
        self.nodes = {key: node for node, key in enumerate(keys)}
        self.scores: dict[int, Any] = {end: keys[end][1] + accounts.worths[keys[end][0]] for end in self.walk.ends}
        self.counted: Flags = (course.rolls | course.choices)[[node for node, _ in keys]]

    def prospects(self, winners: Callable[[Any], Winners]) -> dict[Winners, Floats]:
        """The chance of each result, at each node."""
        chain, ends = self.walk.chain, defaultdict[Winners, list[int]](list)
        for end, score in self.scores.items():
            ends[winners(score)].append(end)
        return {result: chain.to_come(np.bincount(own, minlength=chain.size) > 0) for result, own in ends.items()}


def contest_on(accounts: Accounts, most: int) -> Contest | None:
    """None if the totals would take more than so many steps."""
    if not accounts.uses_score:
        return Contest(accounts, None)
    graph, gains = accounts.course.graph, accounts.gains
    ratios = [chance.as_integer_ratio() for chance, _ in graph.meanings]

    def moves(key: tuple[int, Exact]) -> Iterator[tuple[tuple[int, Exact], int, int]] | None:
        node, total = key
        if not (edges := graph.edges(node)) and node not in accounts.worths:
            return None
        return (((graph.targets[at], total + gains[at]), *ratios[graph.labels[at]]) for at in edges)

    totals = Walk((0, accounts.first.gain), accounts.course.watch)
    return Contest(accounts, totals) if totals.grow(moves, most, True) else None


def are_decided(chances: Floats) -> Flags:
    """For each row of the sides' chances, whether play is all but decided."""
    return np.asarray((np.maximum(chances, 1 - chances) >= SURE - SLACK).all(axis=1))


def chances_by_side(prospects: dict[Winners, Floats], sides: int) -> Floats:
    """A row for each node, and a column for each side."""
    nothing = 0 * next(iter(prospects.values()))
    own = [sum((each for result, each in prospects.items() if side in result), nothing) for side in range(sides)]
    return np.array(own).T


def leaders_of(chances: Floats) -> Ints:
    """For each row, the side that is likeliest to win; -1 where none is alone in that."""
    are_top = chances >= chances.max(axis=1, keepdims=True) - SLACK
    return np.where(are_top.sum(axis=1) == 1, chances.argmax(axis=1), -1)


def tension_on(contest: Contest, verdict: Verdict, is_seated: bool, seed: int, plays: int) -> Tension:
    """With curves for so many sample plays."""
    chain, prospects = contest.walk.chain, contest.prospects(verdict.winners)
    chances = chances_by_side(prospects, verdict.sides)
    behind = chances < BEHIND - SLACK
    comeback = 0.0
    for winners, own in prospects.items():
        comeback += float(chain.arrivals(np.asarray(behind[:, list(winners)].any(axis=1))) @ own)
    remaining = chain.to_come(contest.counted)
    left = chain.arrivals(are_decided(chances)) @ remaining
    random = Random(seed)
    curves = [_sample_curve(contest, chances, verdict, is_seated, random) for _ in range(plays)]
    figures = comeback, *_changes_of_lead(chain, leaders_of(chances)), left, left / (remaining[0] or 1)
    comebacks, changes, changed, steps, share = map(_figure, figures)
    return Tension(comebacks, changes, changed, steps, share, [_figure(each).value for each in chances[0]], curves)


def _changes_of_lead(chain: Chain, leaders: Ints) -> Sequence[float]:
    """Their mean number, and the chance of any. While no side leads, the last to do so is remembered."""
    has_leader, mean, changed = leaders >= 0, 0.0, 0.0
    until_one, first = chain.until(has_leader), chain.arrivals(has_leader)
    for side in np.unique(leaders[has_leader]):
        is_own, is_others = leaders == side, has_leader & (leaders != side)
        mean += (chain.visits * is_own) @ chain.ahead(until_one.to_come(is_others))
        changed += (first * is_own) @ chain.until(is_others).to_come(is_others)
    return mean, changed


def _sample_curve(contest: Contest, chances: Floats, verdict: Verdict, is_seated: bool, random: Random) -> Curve:
    graph, chain, node, path = contest.walk.graph, contest.walk.chain, 0, []
    while edges := graph.edges(node):
        chain.watch.steps += 1
        path += [node] * bool(contest.counted[node])
        node = graph.targets[random.choices(edges, chain.chances[edges.start : edges.stop].tolist())[0]]
    winners = verdict.winners(contest.scores[node]) if node in contest.scores else ()
    return curve_of(chances[[*path, node]].tolist(), range(len(path) + 1), winners, is_seated)


def _figure(value: Any) -> Figure:
    """Without the last digits, which are only rounding."""
    return Figure(round(float(value), _DIGITS) + 0)
