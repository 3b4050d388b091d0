"""The rolls and choices in a play under best play.

The solved graph folds some rolls away, so this follows the rule's own machine pause by pause. Where that would take
too many steps, or best play goes by what a side remembers of its secrets, it plays the rule instead.
"""

from dataclasses import replace
from fractions import Fraction
from itertools import islice
from math import ceil, sqrt
from statistics import NormalDist, fmean, stdev
from typing import Any

import numpy as np

from pipwise.api.strategy import StrategyCursor
from pipwise.dice.exact import Exact
from pipwise.errors import LimitError
from pipwise.graph import CHANCE, END, Graph
from pipwise.language.blame import blaming
from pipwise.language.pauses import Choice, Handful, Pause, Picks, Reveal
from pipwise.language.policies import Shares, filled
from pipwise.limits import past_limit
from pipwise.machine.answers import choices_in
from pipwise.machine.lessons import Relearn
from pipwise.machine.states import Position
from pipwise.plays.runner import Runner, Terms
from pipwise.reviews.budget import OUT_OF_TIME
from pipwise.reviews.measures import Count, Length
from pipwise.reviews.subject import Subject
from pipwise.solvers.precision import solve_within_bounds

MOST_PLAYS = 0.99
"""A long play is one that this share of plays does not exceed."""

LONGEST = 10_000
SEED = 1
_MOST_STEPS = 40_000
_FEWEST_PLAYS, _ENOUGH_PLAYS, _ENOUGH_PAUSES = 200, 10_000, 60_000
_TEDIOUS_MEAN, _TEDIOUS_LONG = 100, 500
_NEGLIGIBLE = 1e-14
_STATUS, _SHARE = "Measuring the length of a play", 0.3


def length(subject: Subject) -> Length:
    try:
        with subject.budget.step(_STATUS, _SHARE):
            chain = _chain(subject)
            counts = chain and [_solved(chain[0], [each[at] for each in chain[1]]) for at in (0, 1)]
    except (LimitError, Relearn):
        counts = None
    plays = None
    if not counts:
        counts, plays = _sampled(subject)
    tedious = any(each.mean > _TEDIOUS_MEAN or each.long is None or each.long > _TEDIOUS_LONG for each in counts)
    figures = ("sampled", plays, SEED) if plays else ("bounded", None, None)
    return Length(0.6 if tedious else 0.2, counts[0], counts[1], *figures)


def _counted(pause: Pause) -> tuple[bool, bool]:
    """Whether a pause is a roll, and whether it is a choice. A pool of no dice and a single option are neither."""
    if isinstance(pause, Choice | Reveal):
        return False, any(len(choice.options) > 1 for choice in choices_in(pause))
    return not isinstance(pause, Handful) or pause.size > 0, False


def _chain(subject: Subject) -> tuple[Graph, list[tuple[bool, bool]]] | None:
    """Best play as a graph with a node for every pause, and what each counts as. None if there is none."""
    if subject.hidden or next(islice(subject.solution.visits, _MOST_STEPS // 3, None), None) is not None:
        return None
    machine, graph, counted = subject.explorer.machine, Graph(), []
    labels: dict[Exact, int] = {1: 0}
    with blaming("the rule"), machine.running():
        positions = [machine.first()]
        nodes = {positions[0]: 0}
        for node, position in enumerate(positions):
            pause = None if position.is_over else machine.pause(position)
            answers = [] if pause is None else _answers(subject, pause, position)
            if answers is None or len(graph.targets) + len(answers) > _MOST_STEPS:
                return None
            for picks, chance in answers:
                after = machine.after(position, picks)
                if nodes.setdefault(after, len(positions)) == len(positions):
                    positions.append(after)
                graph.targets.append(nodes[after])
                graph.labels.append(labels.setdefault(chance, len(labels)))
            if pause is None:
                graph.worths[node] = 0
            graph.kinds.append(END if pause is None else CHANCE)
            graph.starts.append(len(graph.targets))
            counted.append((False, False) if pause is None else _counted(pause))
    graph.size, graph.meanings = len(positions), [(chance, 0) for chance in labels]
    return graph, counted


def _answers(subject: Subject, pause: Pause, position: Position) -> list[tuple[Picks, Exact]] | None:
    """Each answer that best play gives, with its chance. None where chance is cut off, or play is unexplored."""
    if not isinstance(pause, Choice | Reveal):
        handfuls, total = pause.chances()
        whole = sum(ways for _, ways in handfuls) == total
        return [(picks, Fraction(ways, total)) for picks, ways in handfuls] if whole else None
    by_policy = subject.explorer.mixes(position) if subject.question.policies else {}
    answers: list[tuple[Picks, Exact]] = [((), 1)]
    for choice in pause if isinstance(pause, Reveal) else (pause,):
        shares: Shares = by_policy.get(choice.side, {None: 1}) if len(choice.options) > 1 else {0: 1}
        best: dict[int, Any] = {}
        if None in shares:
            node = subject.explorer.find(*position)
            node = None if node is None else subject.explorer.deciding(node)
            if node is None or not subject.graph.has_pick(node, choice.side) or not subject.solved.is_settled_at(node):
                return None
            best = subject.solution.mixes_at(node)[choice.side]
        mix = filled(shares, best)
        whole_mix = sum(map(Fraction, mix.values()))
        answers = [((*picks, at), p * Fraction(q) / whole_mix) for picks, p in answers for at, q in mix.items()]
    return answers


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
            counted = [_counted(pause) for pause, _ in runner.history]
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
