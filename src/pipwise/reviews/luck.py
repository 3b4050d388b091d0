"""How far one play's score strays from the average under best play: its standard deviation."""

from math import fsum, sqrt
from statistics import stdev
from typing import NamedTuple

from pipwise.api.strategy import StrategyCursor
from pipwise.graph import CHANCE, CHOICE, REVEAL
from pipwise.plays.runner import Terms
from pipwise.reviews.subject import Subject, each_score
from pipwise.reviews.trials import Trials

_STATUS, _SHARE = "Measuring the luck", 0.2
_FEWEST_PLAYS, _ENOUGH_PLAYS = 200, 2_000


class Luck(NamedTuple):
    spread: float
    n: int | None = None
    """The number of plays, if it is sampled."""


def luck_of(subject: Subject, side: int) -> Luck:
    """It is sampled for a rule with secrets that scores as it goes, whose graph does not hold the single steps."""
    if subject.hidden and subject.explorer.scored:
        return _sampled(subject)
    with subject.budget.step(_STATUS, _SHARE):
        spread = _calculated(subject, subject.own(side))
    return Luck(spread if spread > subject.doubt else 0.0)


def _sampled(subject: Subject) -> Luck:
    question, budget = subject.question, subject.budget
    subject.solver.limits = limits = budget.begin(_STATUS, _SHARE)
    cursor, until = StrategyCursor(subject.solver), budget.spent + limits.seconds / 2
    trials = Trials(
        Terms(question.rule, question.values, question.aim, question.policies, cursor, limits, budget.progress)
    )
    trials.solved, scores = True, trials.scores[None]
    with trials.running():
        while len(scores) < _FEWEST_PLAYS or (len(scores) < _ENOUGH_PLAYS and budget.spent < until):
            trials.extend(None)
    return Luck(stdev(each[0] for each in scores), len(scores))


def _calculated(subject: Subject, at: int) -> float:
    graph = subject.graph
    if subject.result.is_chance:
        return sqrt(max(0.0, subject.scores[at] * (1 - subject.scores[at])))
    if subject.explorer.scored:
        return sqrt(_variance_by_steps(subject, at))
    mean, endings = subject.explorer.sign * subject.scores[at], subject.solution.endings().items()
    return sqrt(fsum(chance * (float(each_score(graph, graph.worths[end])[at]) - mean) ** 2 for end, chance in endings))


def _variance_by_steps(subject: Subject, at: int) -> float:
    """Each step moves the expected score by 0 on average, so the variances of the steps add up."""
    graph, solution, total = subject.graph, subject.solution, 0.0
    gains = [float(each_score(graph, gain)[at]) for _, gain in graph.meanings]
    for node, visits in solution.visits.items():
        before = solution.value_to(node, at)
        for edge, chance in _edges_taken(subject, node).items():
            move = gains[graph.labels[edge]] + solution.value_to(graph.targets[edge], at) - before
            total += visits * chance * move**2
    return total


def _edges_taken(subject: Subject, node: int) -> dict[int, float]:
    graph, solution = subject.graph, subject.solution
    kind, edges = graph.kind(node), graph.edges(node)
    if kind == CHANCE:
        return {edge: solution.chances[graph.labels[edge]] for edge in edges}
    if kind not in (CHOICE, REVEAL):
        return {}
    if subject.seats:
        return {edges[place]: share for place, share in subject.seated.edge_shares(node).items()}
    if kind == CHOICE:
        return {edges[solution.picks[node]]: 1.0}
    (rows, columns), width = solution.mixes_at(node), graph.columns[node]
    return {edges[row * width + column]: p * q for row, p in rows.items() for column, q in columns.items()}
