"""What each option leads to at once: the rule is run on from it as far as the next roll, choice or end."""

from functools import cached_property

import numpy as np

from pipwise.graph import END, REVEAL
from pipwise.language.seats import by_side
from pipwise.strategy.census import Column, Floats, Gatherer, Ints, Mask, Situations, spread
from pipwise.strategy.study import Study
from pipwise.strategy.variables import Looker

_MOST_OPTIONS = 150_000


class Effects:
    """Arrays with an entry for each option of each situation. The entries of a situation begin at its `firsts`."""

    def __init__(self, study: Study, situations: Situations) -> None:
        self._study = study
        graph = study.graph
        edges = [graph.edges(node) for node in situations.nodes.tolist()]
        self.sizes: Ints = np.array([len(each) for each in edges])
        self.firsts: Ints = np.cumsum(self.sizes) - self.sizes
        self._targets = [graph.targets[edge] for each in edges for edge in each]
        self.ends: Mask = np.array([graph.kind(target) == END for target in self._targets])
        gains = [graph.meanings[graph.labels[edge]][1] for each in edges for edge in each]
        scores = [
            gain + (graph.worths[target] if ends else 0)
            for gain, target, ends in zip(gains, self._targets, self.ends.tolist(), strict=True)
        ]
        scores = [by_side(each, graph.seats)[situations.side] for each in scores] if graph.seats else scores
        self.scores = Column.of([study.explorer.sign * each for each in scores], np.arange(len(scores)))
        """What the option scores at once, with the outcome's worth if it ends the play."""

    @classmethod
    def of(cls, study: Study, situations: Situations) -> "Effects | None":
        """None if they are too many, or depend on a secret pick."""
        graph, explorer = study.graph, study.explorer
        sizes = np.array([len(menu.options) for menu in situations.menus])
        if sizes[situations.menu_codes].sum() > _MOST_OPTIONS:
            return None
        for node in situations.nodes.tolist():
            if graph.kind(node) == REVEAL or not all(map(explorer.is_state, graph.successors(node))):
                return None
        return cls(study, situations)

    @cached_property
    def after(self) -> dict[str, Floats]:
        """The variables that hold a number after every option that does not end the play."""
        explorer = self._study.explorer
        looker, gatherer = Looker(explorer), Gatherer()
        targets = sorted(set(self._targets))
        pauses = [target for target in targets if explorer.is_pause(target)]
        if not pauses or len(pauses) + sum(self._study.graph.kind(each) == END for each in targets) < len(targets):
            return {}
        for target in pauses:
            gatherer.add(looker.look(target).variables)
        places = np.minimum(np.searchsorted(pauses, self._targets), len(pauses) - 1)
        return {
            name: np.array(column.values, float)[column.codes[places]]
            for name, column in spread(gatherer.columns()).items()
            if fits_floats(column)
        }


def fits_floats(column: Column) -> bool:
    """Whether the column holds numbers that floats can tell apart."""
    return column.numeric and all(abs(value) < 2**50 for value in column.values)
