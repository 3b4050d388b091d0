"""The situations of a rule with secrets, each as its side knows it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from pipwise.api.strategy import Situation
from pipwise.explore.hidden.dilemmas import Dilemma
from pipwise.language.advice import Advice
from pipwise.strategy.census import Situations, combined
from pipwise.strategy.hidden.knowledge import Knowledge
from pipwise.strategy.listings import Listing
from pipwise.strategy.study import Study, root_name
from pipwise.strategy.variables import LINE, PROMPT
from pipwise.strategy.words import AFTER, RECALLED


class SecretListing(Listing):
    """A situation is a dilemma, and goes by its place among those that have been listed."""

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self.knowledge = cache(partial(Knowledge, study))
        self._sides: set[int] = set()
        self._dilemmas: list[Dilemma] = []
        self._needless = cache(_needless)

    def visits(self, side: int, also_avoided: bool) -> Mapping[int, float]:
        """Within a round, best play has no answer to what it never comes to."""
        knowledge, first = self.knowledge(side), len(self._dilemmas)
        if knowledge.junctures:
            nodes = sorted(filter(self.study.is_known, knowledge.nodes()))
            self._dilemmas += knowledge.dilemmas_at(nodes) if also_avoided else knowledge.dilemmas
        self._sides.add(side)
        return {at: float(each.visits) for at, each in enumerate(self._dilemmas[first:], first)}

    def census(self, side: int, nodes: Sequence[int]) -> list[Situations]:
        knowledge, listed = self.knowledge(side), self._dilemmas
        found = knowledge.census((at, knowledge.place(listed[at]), listed[at].histories) for at in nodes)
        whole = {knowledge.junctures[each.nodes[0]].prompt: each for each in knowledge.choices}
        for each in found:
            among = whole[knowledge.junctures[knowledge.place(listed[each.nodes[0]])].prompt]
            each.distinct = [name for name in among.told_apart() if root_name(name) not in (LINE, PROMPT, *RECALLED)]
        return sorted(found, key=lambda each: each.nodes.min())

    def every_choice(self, side: int) -> list[Situations]:
        """Where there are no rounds each juncture is a node of the graph, and goes by that number."""
        self._sides.add(side)
        knowledge = self.knowledge(side)
        if self.study.graph.rounds:
            return knowledge.choices
        nodes = np.array([each.node for each in knowledge.junctures])
        return [replace(each, nodes=nodes[each.nodes]) for each in knowledge.choices]

    def is_known(self, node: int) -> bool:
        return self.study.is_known(self._dilemmas[node].standing.node)

    def is_reveal(self, node: int) -> bool:
        knowledge = self.knowledge((dilemma := self._dilemmas[node]).side)
        return knowledge.junctures[knowledge.place(dilemma)].is_reveal

    def _forgotten(self, choices: list[Situations]) -> set[str]:
        """What a side has seen, where without it some of its junctures look alike."""
        found = set()
        for knowledge in map(self.knowledge, self._sides):
            for each in knowledge.choices:
                blurred = knowledge.blurred[knowledge.junctures[each.nodes[0]].prompt]
                clear = [column.codes for name, column in each.columns.items() if root_name(name) not in blurred]
                if blurred and combined(clear, len(each.nodes)).max() < len(each.nodes) - 1:
                    found |= blurred
        return found

    def situation(self, found: Situations, row: int) -> Situation:
        situation = super().situation(found, row)
        for name in self._needless(found):
            situation.variables.pop(name, None)
        return situation._after(self._dilemmas[found.nodes[row]].histories)

    def _play(self, found: Situations, row: int) -> tuple[float, list[Advice]]:
        standing, side, memory, visits, _ = self._dilemmas[found.nodes[row]]
        study, (mix, best, worths) = self.study, standing.verdict(side, memory)
        is_settled = not study.solved.other or all(map(study.is_known, study.graph.successors(standing.node)))
        return float(visits), [
            Advice(option, study.shown(worth) if is_settled and worth is not None else None, chance, at in best)
            for at, (option, worth) in enumerate(zip(found.menu(row).options, worths, strict=True))
            for chance in [float(mix.get(at, 0))]
        ]


def _needless(found: Situations) -> list[str]:
    """The made-up names that only repeat the rest."""
    made_up, telling = (RECALLED.keys() - {AFTER}) & set(found.recalled), found.telling()
    return [name for name in found.columns if root_name(name) in made_up and name not in telling]
