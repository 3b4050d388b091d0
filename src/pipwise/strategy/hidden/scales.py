"""Quickly weighs a card against the other side's best reply, with best play once each round is over."""

from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from pipwise.rounds import SCORED, Block, Link, Range, Round
from pipwise.solvers.rounds.layouts import Layout
from pipwise.solvers.rounds.replies import Routine
from pipwise.strategy.hidden.habits import blocks_at
from pipwise.strategy.hidden.knowledge import Knowledge
from pipwise.strategy.hidden.repertoires import Repertoire
from pipwise.strategy.lines import Draft, Lines

_FLOOR = 1e-3
"""The weight that is spread over all the nodes, since a card may lead where best play does not."""


class Scales:
    """All the side's nodes are laid out as one round, which goes to each as often as play does."""

    def __init__(self, knowledge: Knowledge, repertoires: list[Repertoire], uses: int) -> None:
        study, self._side, self._repertoires = knowledge.study, knowledge.side, repertoires
        graph, values = study.graph, study.solution.values
        self._nodes = [node for node in knowledge.nodes() if values[node] is not None]
        self._values = np.array([values[node] for node in self._nodes])
        blocks, starts, decisions = list[Block](), list[Link](), list[dict[int, int]]()
        for node in self._nodes:
            first, exits = len(blocks), [*graph.successors(node), SCORED]
            for block in blocks_at(graph, node):
                leaves = tuple((line, other, exits[exit], weight) for line, other, exit, weight in block.leaves)
                links = tuple(link._replace(block=first + link.block) for link in block.links)
                blocks.append(block._replace(leaves=leaves, links=links))
            starts.append(Link(len(blocks) - 1, ((0,), (0,)), Fraction(1)))
            decisions += knowledge.decisions(node)
        self._layout = Layout(Round((*blocks, Block((Range(1, ()), Range(1, ())), (), 1, tuple(starts)))), False)
        worst = (max if self._side else min)(value for value in values if value is not None)
        self._worths = self._layout.worths([worst if value is None else value for value in values])
        self._routine = routine = Routine(self._layout, uses)
        self._weights = np.frombuffer(routine.weights)
        rows = {
            place: (at, int(each.firsts[row]))
            for at, each in enumerate(repertoires)
            for row, place in enumerate(each.situations.nodes.tolist())
        }
        pairs: list[list[tuple[int, int]]] = [[] for _ in repertoires]
        for number, junctures in enumerate(decisions):
            for line, place in junctures.items():
                (at, slot), start = rows[place], routine.place(number, self._side, line)
                pairs[at] += [(start + each, slot + each) for each in range(len(knowledge.junctures[place].options))]
        self._places = [np.array(each, int).reshape(-1, 2).T.copy() for each in pairs]
        """For each choice, the places of its weights and the slot of each."""
        self._loaded: list[tuple[Lines, float]] = [((), 0) for _ in repertoires]
        self.expect(study.solution.visits)

    @property
    def is_compiled(self) -> bool:
        return bool(self._routine.kernel)

    @property
    def work(self) -> int:
        return self._routine.work

    def expect(self, *plays: Mapping[int, float]) -> None:
        """Weigh each node by how often it arises, on average over these ways to play."""
        visits = np.mean([[each.get(node, 0.0) for node in self._nodes] for each in plays], axis=0)
        visits += _FLOOR / len(visits)
        np.frombuffer(self._layout.arrays["link_chances"])[-len(visits) :] = visits
        self._best = float((visits * self._values).sum())

    def loss(self, draft: Draft, slip: float = 0) -> float:
        """For a player who picks at random with the chance `slip`."""
        for at, (lines, (places, slots)) in enumerate(zip(draft, self._places, strict=True)):
            if (lines, slip) != self._loaded[at]:
                self._weights[places], self._loaded[at] = (
                    self._repertoires[at].shaken(lines, slip)[slots],
                    (lines, slip),
                )
        return max(0.0, (1 - 2 * self._side) * (self._best - self._routine.reply(1 - self._side, self._worths)))
