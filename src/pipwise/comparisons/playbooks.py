"""Best play in one version: each choice, with all its situations."""

from functools import cache, cached_property, partial
from time import monotonic
from typing import NamedTuple

import numpy as np

from pipwise.api.budget import Budget
from pipwise.api.question import Question
from pipwise.comparisons.facts import facts_of, option_words
from pipwise.comparisons.stances import NOISE, Stance
from pipwise.graph import REVEAL
from pipwise.strategy.census import Floats, Situations
from pipwise.strategy.listings import Listing
from pipwise.strategy.study import Study, studied
from pipwise.strategy.tables import listing_of
from pipwise.strategy.wording.vocabulary import Vocabulary

_FEWEST, _MOST = 1000, 100_000
"""The situations of one side that are read. Between these, it is as many of the likeliest as there is time for."""
_PILOTS, _READING_SHARE = 200, 0.25


class Page:
    """The situations of one side at one prompt, with those that best play never comes to. Each is a row."""

    def __init__(self, listing: Listing, found: Situations, visits: Floats) -> None:
        self.side, self.prompt, self.nodes = found.side, found.prompt, found.nodes
        self.visits = visits
        """How often best play meets each in a play."""
        self.facts = facts_of(found)
        self._menus = [option_words(menu) for menu in found.menus]
        self.options = {option for menu in self._menus for option in menu}
        self._listing, self._found = listing, found
        self.stance = cache(self._stance)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.at(self._listing.study.solver.question.rule, self._found)

    def __len__(self) -> int:
        return len(self.nodes)

    def menu(self, row: int) -> list[str]:
        return list(self._menus[self._found.menu_codes[row]])

    def _stance(self, row: int) -> Stance:
        study, node, side = self._listing.study, int(self.nodes[row]), self.side
        advice, menu = self._listing.situation(self._found, row).options, self.menu(row)
        sign = study.sign(side) * study.explorer.sign
        top = max((sign * float(each.worth) for each in advice if each.worth is not None), default=0.0)
        slack = NOISE * max(1.0, abs(top))
        if study.hides and study.graph.rounds:  # The bound is on a whole play, so it says little of a rare situation.
            slack += 2 * (study.solved.error or 0) / max(self.visits[row], NOISE)
        is_guarded = self._is_guarded(node)
        mix: dict[str, float] = {}
        losses: dict[str, float | None] = {}
        for option, each in zip(menu, advice, strict=True):
            if each.chance:
                mix[option] = mix.get(option, 0.0) + float(each.chance)
            if each.worth is None:
                is_unknown = study.hides or not study.graph.complete
                losses[option] = 0.0 if each.best or is_unknown else None
            else:
                loss = top - sign * float(each.worth)
                losses[option] = 0.0 if each.best or loss <= slack * (is_guarded or bool(study.seated)) else loss
        return Stance(mix, losses, is_guarded, self._grid(node, menu), NOISE * max(1.0, abs(top)) * is_guarded)

    def _is_guarded(self, node: int) -> bool:
        study = self._listing.study
        if study.hides:
            return bool(study.graph.rounds) or self._listing.is_reveal(node)
        return study.must_mix(node, self.side) if study.seated else study.graph.kind(node) == REVEAL

    def _grid(self, node: int, menu: list[str]) -> dict[str, list[float]] | None:
        study = self._listing.study
        if study.hides or study.seated or study.graph.kind(node) != REVEAL:
            return None
        losses = study.sign(self.side) * (study.value(node, self.side) - np.array(study.grid(node, self.side), float))
        return None if np.isnan(losses).any() else dict(zip(menu, losses.tolist(), strict=True))


class Playbook(NamedTuple):
    question: Question
    study: Study
    pages: list[Page]
    share_read: float | None
    """If only the likeliest situations were read: their share of the choices that best play makes."""


def playbook_of(question: Question, budget: Budget, status: str) -> Playbook:
    def solve(keep: set[str]) -> Study:
        return Study.of(question, budget.begin(status), budget.progress, keep)

    study, reading = studied(solve, partial(_Reading, budget), _Reading.lacking)
    with budget.step(status):
        pages = [Page(reading.listing, found, reading.visits_of(found)) for found in reading.choices]
    return Playbook(question, study, pages, reading.share_read)


class _Reading:
    def __init__(self, budget: Budget, study: Study) -> None:
        self.listing, self.is_whole, self.total = listing_of(study), True, 0.0
        self.choices: list[Situations] = []
        self._visits: dict[int, float] = {}
        sides = sorted(study.graph.sides)
        seconds = _READING_SHARE * budget.left / (len(sides) or 1)
        for side in sides:
            visits = self.listing.visits(side, True)
            nodes = sorted(visits, key=visits.__getitem__, reverse=True)
            most = self._fitting(side, nodes, seconds)
            self.is_whole &= len(nodes) <= most
            self.choices += self.listing.census(side, list(filter(self.listing.is_known, nodes[:most])))
            self.total += sum(visits.values())
            self._visits |= {node: visits[node] for node in nodes[:most]}

    def _fitting(self, side: int, nodes: list[int], seconds: float) -> int:
        if len(nodes) <= _FEWEST:
            return _FEWEST
        began = monotonic()
        self.listing.census(side, nodes[:_PILOTS])
        return max(_FEWEST, min(_MOST, int(seconds * _PILOTS / max(monotonic() - began, 1e-6))))

    @property
    def share_read(self) -> float | None:
        return None if self.is_whole else min(1.0, sum(self._visits.values()) / (self.total or 1))

    def lacking(self) -> set[str]:
        return self.listing.worth_keeping(self.choices)

    def visits_of(self, found: Situations) -> Floats:
        study = self.listing.study
        visits = np.array([self._visits[node] for node in found.nodes.tolist()], float)
        if study.hides:
            return visits
        visits /= np.array([study.explorer.free_share(node) for node in found.nodes.tolist()], float)
        return visits
