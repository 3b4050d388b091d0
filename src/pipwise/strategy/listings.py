"""Finds the situations of a solved rule, and tells how each is played."""

from collections.abc import Mapping, Sequence

from pipwise.api.strategy import Situation
from pipwise.compiler.plans import Shown
from pipwise.graph import REVEAL
from pipwise.language.advice import Advice
from pipwise.strategy.census import Situations, census, values_at
from pipwise.strategy.study import Study
from pipwise.strategy.variables import LINE, PROMPT

_MOST_STATES_TO_SOLVE_AGAIN = 200_000


class Listing:
    """For a rule with nothing hidden, where a situation goes by the number of its node."""

    def __init__(self, study: Study) -> None:
        self.study = study

    def visits(self, side: int, also_avoided: bool) -> Mapping[int, float]:
        """How often each situation of the side arises."""
        with self.study.solver.working("Following the strategy"):
            visits = self.study.solution.visits
        return {node: visits.get(node, 0.0) for node in self.study.nodes(side) if also_avoided or visits.get(node)}

    def census(self, side: int, nodes: Sequence[int]) -> list[Situations]:
        return census(self.study, side, nodes)

    def every_choice(self, side: int) -> list[Situations]:
        """With all the situations that a card may lead to."""
        return census(self.study, side, list(self.study.nodes(side)))

    def is_known(self, node: int) -> bool:
        return self.study.is_known(node)

    def is_reveal(self, node: int) -> bool:
        return self.study.graph.kind(node) == REVEAL

    def worth_keeping(self, choices: list[Situations]) -> set[str]:
        """The variables, such as the dice to keep some of, that make it worth solving the rule again to see them."""
        if self.study.graph.state_count >= _MOST_STATES_TO_SOLVE_AGAIN:
            return set()
        return set(map(Shown, self._forgotten(choices)))

    def _forgotten(self, choices: list[Situations]) -> set[str]:
        return {name for each in choices for name in each.forgotten()}

    def situation(self, found: Situations, row: int) -> Situation:
        variables = values_at(found.columns, row)
        prompt = variables.pop(PROMPT, found.prompt)
        if LINE in variables and len(found.columns[LINE].values) == 1:
            del variables[LINE]
        return Situation(prompt, found.side, variables, *self._play(found, row))

    def _play(self, found: Situations, row: int) -> tuple[float, list[Advice]]:
        study, node = self.study, int(found.nodes[row])
        mix, worths = study.mix(node, found.side), study.worths(node, found.side)
        options = [
            Advice(
                option,
                None if worth is None else study.shown(worth),
                mix.get(at, 0.0),
                at in mix or (worth is not None and study.solution.is_best(node, worth)),
            )
            for at, (option, worth) in enumerate(zip(found.menu(row).options, worths, strict=True))
        ]
        return float(study.solution.visits.get(node, 0.0)) / study.explorer.free_share(node), options
