"""What best play does in every situation of a choice, and what can truly be said of several situations at once."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pipwise.graph import REVEAL
from pipwise.strategy.census import Column, Floats, Ints, Mask, Menu, Situations, census, combined
from pipwise.strategy.study import Study
from pipwise.strategy.tables import ChoiceTable, Tables
from pipwise.strategy.variables import PROMPT
from pipwise.strategy.wording.terms import Glossary
from pipwise.strategy.wording.vocabulary import Vocabulary

_DIGITS = 9


class Verdict(NamedTuple):
    """How one situation is played, or several that share a cell."""

    play: tuple[tuple[str, float], ...]
    """How often each option is taken. Empty where the situations do not agree."""
    best: tuple[str, ...]
    """The options that are best when taken every time. There are none where it takes a mix."""
    is_mixed: bool = False
    is_kingmaker: bool = False
    """Whether the mix is a kingmaker's even pick."""


def agreed(verdicts: list[Verdict]) -> Verdict:
    """What holds in all of them. An option is named only if it is best in every one."""
    first = verdicts[0]
    if len(verdicts) == 1:
        return first
    if all(each.is_mixed for each in verdicts):
        play = first.play if all(set(each.play) == set(first.play) for each in verdicts) else ()
        return Verdict(play, (), True, all(each.is_kingmaker for each in verdicts))
    best = tuple(option for option in first.best if all(option in each.best for each in verdicts))
    taken = [option for each in verdicts for option, _ in each.play if option in best]
    return Verdict(((taken[0], 1.0),), best) if taken else Verdict((), ())


@dataclass(frozen=True)
class Plays:
    """Situations of one choice, by column."""

    columns: dict[str, Column]
    telling: list[str]
    """The variables that tell the situations apart."""
    verdicts: list[Verdict]
    kinds: Ints
    """For each situation, the place of its verdict."""
    visits: Floats
    glossary: Glossary

    def only(self, rows: Mask | Ints) -> "Plays":
        columns = {name: Column(values, codes[rows]) for name, (values, codes) in self.columns.items()}
        return replace(self, columns=columns, kinds=self.kinds[rows], visits=self.visits[rows])

    def places(self, names: Iterable[str]) -> Ints:
        """For each situation, a number for its cell on a map over these variables."""
        return combined((self.columns[name].codes for name in names), len(self.kinds))

    def cells(self, names: Iterable[str]) -> list[tuple[int, Verdict]]:
        """For each cell, one of its situations and what holds in all of them."""
        places = self.places(names)
        found: dict[int, tuple[int, list[Verdict]]] = {}
        for row in np.unique(places * len(self.verdicts) + self.kinds, return_index=True)[1].tolist():
            found.setdefault(int(places[row]), (row, []))[1].append(self.verdicts[self.kinds[row]])
        return [(row, agreed(verdicts)) for row, verdicts in found.values()]

    def others(self, names: list[str]) -> list[str]:
        """The variables that differ between situations which share a cell."""
        count = self.places(names).max()
        return [name for name in self.telling if name not in names and self.places([*names, name]).max() > count]


class Surveyor:
    """Looks at all the situations that pass the tables' filters, in an open rule also those that play avoids."""

    def __init__(self, tables: Tables) -> None:
        self._study, self._filters = tables._source, tables.filters
        self._sides: dict[int, list[Situations]] = {}

    def plays(self, table: ChoiceTable) -> Plays:
        study = self._study
        if study.hides:
            return _listed(table)
        if table.side not in self._sides:
            self._sides[table.side] = census(study, table.side, list(filter(study.is_known, study.nodes(table.side))))
        choices = self._sides[table.side]
        named = [each for each in choices if each.prompt == table.prompt]
        worded = (each for each in choices if PROMPT in each.columns and table.prompt in each.columns[PROMPT].values)
        found = named[0] if named else next(worded)
        wanted = np.ones(len(found.nodes), bool)
        for each in self._filters:
            wanted &= each.rows(found)
        rows, places = np.flatnonzero(wanted), dict[Verdict, int]()
        nodes, glossary = found.nodes[rows].tolist(), Vocabulary.at(study.solver.question.rule, found).glossary()
        menus = [Menu(options, tuple(map(glossary.option, labels))) for options, labels in found.menus]
        with study.solver.working("Making the map"):
            verdicts = (
                _verdict(study, node, found.side, menus[found.menu_codes[row]])
                for row, node in zip(rows, nodes, strict=True)
            )
            kinds = np.array([places.setdefault(verdict, len(places)) for verdict in verdicts])
        columns = {name: Column(values, codes[rows]) for name, (values, codes) in found.columns.items()}
        telling = [name for name in found.telling() if np.ptp(columns[name].codes)]
        visits = np.array([float(study.solution.visits.get(node, 0.0)) for node in nodes])
        return Plays(columns, telling, list(places), kinds, visits, glossary)


def _listed(table: ChoiceTable) -> Plays:
    """With secrets, only the table's own situations have a best play."""
    places, kinds = dict[Verdict, int](), []
    for row in (table.worded(table.row([at])) for at in range(len(table.situations))):
        play = tuple((label, round(chance, _DIGITS) or chance) for label, chance in row.play.items())
        verdict = Verdict(play, (), True) if len(play) > 1 else Verdict(play, (*row.play, *row.ties))
        kinds.append(places.setdefault(verdict, len(places)))
    visits = np.array([float(each.visits) for each in table.situations])
    return Plays(table._columns, table.varying, list(places), np.array(kinds), visits, table.glossary)


def _verdict(study: Study, node: int, side: int, menu: Menu) -> Verdict:
    """At a reveal, an option that does as well against the best mix is no tie: the other side could exploit it."""
    play, labels = menu.in_words(study.mix(node, side)), menu.labels
    if len(play) > 1:
        shares = tuple((label, round(chance, _DIGITS) or chance) for label, chance in play.items())
        if study.is_kingmaker(node, side) or study.must_mix(node, side) or not study.seated:
            return Verdict(shares, (), True, study.is_kingmaker(node, side))
    best = list(play)
    if study.graph.kind(node) != REVEAL:
        worths = zip(labels, study.worths(node, side), strict=True)
        best += [label for label, worth in worths if study.is_best(node, side, worth)]
    return Verdict(((best[0], 1.0),), tuple(dict.fromkeys(best)))
