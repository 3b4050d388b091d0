"""The rolls and choices in a play under best play.

They are calculated on its course. Where there is none to be had, the rule is played instead.
"""

from dataclasses import replace
from math import ceil, sqrt
from statistics import NormalDist, fmean, stdev
from typing import Any

import numpy as np

from pipwise.api.budget import OUT_OF_TIME
from pipwise.api.strategy import StrategyCursor
from pipwise.errors import LimitError
from pipwise.graph import Graph
from pipwise.limits import past_limit
from pipwise.machine.lessons import Relearn
from pipwise.plays.runner import Runner, Terms
from pipwise.reviews.courses import SEED, counted_as, course_of
from pipwise.reviews.measures import Count, Length
from pipwise.reviews.subject import Subject
from pipwise.solvers.precision import solve_within_bounds

MOST_PLAYS = 0.99
"""A long play is one that this share of plays does not exceed."""

LONGEST = 10_000
_FEWEST_PLAYS, _ENOUGH_PLAYS, _ENOUGH_PAUSES = 200, 10_000, 60_000
_TEDIOUS_MEAN, _TEDIOUS_LONG = 100, 500
_NEGLIGIBLE = 1e-14
_STATUS, _SHARE = "Measuring the length of a play", 0.3


def length(subject: Subject) -> Length:
    try:
        with subject.budget.step(_STATUS, _SHARE):
            course = course_of(subject)
            counts = course and [_solved(course.graph, [each[at] for each in course.counted]) for at in (0, 1)]
    except (LimitError, Relearn):
        counts = None
    plays = None
    if not counts:
        counts, plays = _sampled(subject)
    tedious = any(each.mean > _TEDIOUS_MEAN or each.long is None or each.long > _TEDIOUS_LONG for each in counts)
    figures = ("sampled", plays, SEED) if plays else ("bounded", None, None)
    return Length(0.6 if tedious else 0.2, counts[0], counts[1], *figures)


def _solved(graph: Graph, counted: list[bool]) -> Count:
    """How many of the counted nodes a play passes."""
    if not any(counted):
        return Count(0.0, (0.0, 0.0), 0)
    flags, labels, known = np.array(counted), np.asarray(graph.labels), len(graph.meanings)
    sources = np.repeat(np.arange(graph.size), np.diff(graph.starts))
    meanings = [*graph.meanings, *((chance, 1) for chance, _ in graph.meanings)]
    solution = solve_within_bounds(replace(graph, labels=(labels + known * flags[sources]).tolist(), meanings=meanings))
    mean, error = solution.values[0], solution.errors[0]
    chances = np.array([float(chance) for chance, _ in graph.meanings])[labels]
    return Count(mean, (mean - error, mean + error), _long(flags, sources, np.asarray(graph.targets), chances))


def _long(counted: Any, sources: Any, targets: Any, chances: Any) -> int | None:
    """Carry the chance forward from one counted node to the next, until nearly all of it has ended."""
    size = len(counted)
    onward, between = ((sources[kept], targets[kept], chances[kept]) for kept in (counted[sources], ~counted[sources]))

    def carried(mass: Any, edges: tuple[Any, Any, Any]) -> Any:
        return np.bincount(edges[1], mass[edges[0]] * edges[2], size)

    mass = np.zeros(size)
    mass[0] = 1
    for count in range(LONGEST + 1):
        passing = mass
        while passing.sum() > _NEGLIGIBLE:
            passing = carried(passing, between)
            mass = mass + passing
        mass = carried(mass, onward)
        if mass.sum() <= 1 - MOST_PLAYS + 1e-12:
            return count
    return None


def _sampled(subject: Subject) -> tuple[list[Count], int]:
    question, budget = subject.question, subject.budget
    subject.solver.limits = limits = budget.begin(_STATUS, 2 * _SHARE)
    cursor, until = StrategyCursor(subject.solver), budget.spent + limits.seconds / 2
    runner = Runner(
        Terms(question.rule, question.values, question.aim, question.policies, cursor, limits, budget.progress)
    )
    runner.solved = True
    runner.random.seed(SEED)
    plays, pauses = list[list[int]](), 0
    with runner.running():
        while len(plays) < _FEWEST_PLAYS or (len(plays) < _ENOUGH_PLAYS and pauses < _ENOUGH_PAUSES):
            if budget.spent > until:
                break
            runner.run()
            counted = [counted_as(pause) for pause, _ in runner.history]
            plays.append([sum(each[at] for each in counted) for at in (0, 1)])
            pauses += len(counted)
    if len(plays) < _FEWEST_PLAYS:
        raise past_limit(OUT_OF_TIME, "seconds")
    return [_estimated(sorted(counts)) for counts in zip(*plays, strict=True)], len(plays)


def _estimated(counts: list[int]) -> Count:
    size, mean = len(counts), fmean(counts)
    normal = NormalDist().inv_cdf(0.975)
    student = normal + (normal**3 + normal) / (4 * (size - 1))  # Fisher's series, good to 1e-4 from 200 plays on
    reach = student * stdev(counts) / sqrt(size)
    return Count(mean, (max(0.0, mean - reach), mean + reach), counts[ceil(MOST_PLAYS * size) - 1])
