"""What a side scores in one version if it goes on playing as is best in another."""

from array import array
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from pipwise.graph import REVEAL
from pipwise.strategy.scorer import Scorer
from pipwise.strategy.study import Study


class Habit(NamedTuple):
    score: float
    best: float
    """The score with best play."""


def score_of_habits(study: Study, side: int, habits: Iterable[tuple[int, list[int]]]) -> Habit | None:
    """Each habit is a node with the options that the side keeps to there. With none, it is free to play its best.

    An opposed side makes the most of it. None where that cannot be worked out, or play might not end.
    """
    graph = study.graph
    if study.hides or study.seated or REVEAL in graph.kinds:
        return None
    targets, labels = array("i", graph.targets), array("i", graph.labels)
    for node, options in habits:
        edges = graph.edges(node)
        for at, edge in enumerate(edges):
            if options and at not in options:
                targets[edge], labels[edge] = targets[edges[options[0]]], labels[edges[options[0]]]
    scored = Scorer(study, side, []).judged(replace(graph, targets=targets, labels=labels))
    return None if scored is None or scored.error is None else Habit(study.shown(scored.score), study.score)
