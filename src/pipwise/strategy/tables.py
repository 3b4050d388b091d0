"""The strategy as a table for each choice."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pipwise.api.oversights import oversights
from pipwise.api.question import Question
from pipwise.api.reports.slips import slip_notes
from pipwise.api.strategy import Situation
from pipwise.errors import PipwiseError, Remedy, suggest
from pipwise.language.advice import Advice
from pipwise.limits import Limits, Progress
from pipwise.render.bars import words
from pipwise.render.display import Sourced
from pipwise.strategy.census import Column, Ints, Situations, combined, values_at
from pipwise.strategy.filters import Filter, Reading, Where
from pipwise.strategy.listings import Listing
from pipwise.strategy.rows import MOST_LISTED, fold
from pipwise.strategy.study import Study, checked_side, studied
from pipwise.strategy.variables import LINE, PROMPT
from pipwise.strategy.wording.terms import Term
from pipwise.strategy.wording.vocabulary import Vocabulary
from pipwise.strategy.words import odds_words

MOST_SITUATIONS = 20_000
"""Of one side. Past this, only the likeliest are listed, unless all are asked for."""

_DIGITS = 10
_MOST_WORTHS = 5


class _Every(str):
    __slots__ = ()


ANY = _Every("any")
"""The cell of a row that takes in every value. It is known by identity, since a variable may hold the same word."""


class Row(NamedTuple):
    """Situations that share a row."""

    cells: dict[str, str]
    """For each variable, its values here in words."""
    members: list[int]
    """Places in the table's `situations`."""
    visits: float
    play: dict[str, float]
    """How often the strategy takes each option."""
    worths: dict[str, float | None]
    """What each option that they all offer is worth, on average over the situations."""
    ties: list[str]
    """Other options that are as good as those played, in every one of the situations."""
    is_kingmaker: bool = False
    """Whether the side picks evenly, since it does not care, among options that matter to others."""


class ChoiceTable:
    """One side's situations at one prompt, likeliest first."""

    def __init__(self, listing: Listing, found: Situations) -> None:
        self.prompt, self.side = found.prompt, found.side
        nodes = found.nodes.tolist()
        self.is_secret = any(map(listing.is_reveal, nodes))
        self._hides = listing.study.hides
        self._recalled = found.recalled
        columns = found.telling()
        looks = combined((column.codes for column in columns.values()), len(nodes))
        merged = _merged(listing, found, looks)
        rows = list(merged)
        self.situations = list(merged.values())
        self.labels = [found.menu(row).labels for row in rows]
        """For each situation, its options in words."""
        self.kingmakers = [listing.study.is_kingmaker(nodes[row], found.side) for row in rows]
        """For each situation, whether the side is one there."""
        self.option_labels = list(dict.fromkeys(label for menu in found.menus for label in menu.labels))
        self.is_narrow = len(self.option_labels) <= _MOST_WORTHS
        """Whether there are few enough options for each to have a column."""
        self._columns = {name: Column(values, codes[rows]) for name, (values, codes) in columns.items()}
        self.varying = list(self._columns)
        """The variables that tell the situations apart."""
        self.shared = {
            name: column.values[0]
            for name, column in found.columns.items()
            if len(column.values) == 1 and name not in (LINE, PROMPT)
        }
        """The variables that are the same in all of them."""
        self.glossary = Vocabulary.at(listing.study.solver.question.rule, found).glossary()
        """The words for its variables."""
        self._weights = np.array([float(each.visits) for each in self.situations])
        self._looks = looks[rows]

    @property
    def has_twins(self) -> bool:
        """Whether some situations differ only in something that has no name."""
        return bool(combined([self._looks, self._kinds(False)], len(self.labels)).max() > self._looks.max())

    def values(self, at: int) -> dict[str, Any]:
        """What tells one situation from the others."""
        return values_at(self._columns, at)

    def different(self) -> int:
        """How many situations there are, if equal ones count once."""
        return int(self._kinds(False).max()) + 1

    def rows(self, by_play: bool = False) -> list[Row]:
        """Rows of equal situations, likeliest first. With `by_play`, rows of situations that are played alike."""
        folded = fold(list(self._columns.values()), self._kinds(by_play), self._weights)
        return sorted((self.row(members.tolist()) for members in folded), key=lambda row: -round(row.visits, _DIGITS))

    def row(self, members: list[int]) -> Row:
        weights = self._weights[members]
        shares = (weights / weights.sum()).tolist() if weights.sum() else [1 / len(members)] * len(members)
        advice = [_by_label(self.labels[at], self.situations[at]) for at in members]
        play = {label: float(each.chance) for label, each in advice[0].items() if each.chance}
        worths: dict[str, float | None] = {}
        ties = []
        for label in advice[0]:
            if all(label in each for each in advice):
                known = [float(worth) for each in advice if (worth := each[label].worth) is not None]
                worths[label] = _average(known, shares) if len(known) == len(members) else None
                ties += [label] * (label not in play and all(each[label].best for each in advice))
        cells = {
            name: _cell(column, column.codes[members], partial(self.glossary.value, name))
            for name, column in self._columns.items()
        }
        return Row(cells, members, float(weights.sum()), play, worths, ties, self.kingmakers[members[0]])

    def worded(self, row: Row) -> Row:
        """With its options as they are shown, and not by their labels."""
        by_option, ties = self.glossary.by_option, list(map(self.glossary.option, row.ties))
        return row._replace(play=by_option(row.play), worths=by_option(row.worths), ties=ties)

    def _kinds(self, by_play: bool) -> Ints:
        places: dict[object, int] = {}
        kinds = []
        for labels, situation, is_kingmaker in zip(self.labels, self.situations, self.kingmakers, strict=True):
            play = _play(labels, situation)
            if by_play and self._hides:
                play = (odds_words({label: float(chance) for label, chance in play}),)
            key = (play, self.is_narrow and labels) if by_play else (play, labels, _worths(situation))
            kinds.append(places.setdefault((key, is_kingmaker), len(places)))
        return np.array(kinds)


def _by_label(labels: tuple[str, ...], situation: Situation) -> dict[str, Advice]:
    """An option that is listed twice counts once."""
    found: dict[str, Advice] = {}
    for label, advice in zip(labels, situation.options, strict=True):
        found[label] = advice._replace(chance=advice.chance + found[label].chance) if label in found else advice
    return found


def _play(labels: tuple[str, ...], situation: Situation) -> tuple[Any, ...]:
    pairs = _by_label(labels, situation).items()
    return tuple((label, round(each.chance, _DIGITS)) for label, each in pairs if each.chance)


def _worths(situation: Situation) -> tuple[object, ...]:
    return tuple(None if each.worth is None else f"{each.worth:.{_DIGITS}g}" for each in situation.options)


def _merged(listing: Listing, found: Situations, looks: Ints) -> dict[int, Situation]:
    """The situation of each row, likeliest first. States that neither look nor play differently are one situation."""
    firsts: dict[object, int] = {}
    merged: dict[int, Situation] = {}
    for row in range(len(found.nodes)):
        situation, labels = listing.situation(found, row), found.menu(row).labels
        is_kingmaker = listing.study.is_kingmaker(int(found.nodes[row]), found.side)
        key = int(looks[row]), labels, _play(labels, situation), _worths(situation), is_kingmaker
        first = firsts.setdefault(key, row)
        if first != row:
            seen = dict.fromkeys(map(tuple, merged[first].seen + situation.seen))
            situation = situation._replace(visits=situation.visits + merged[first].visits)._after(seen)
        merged[first] = situation
    return dict(sorted(merged.items(), key=lambda pair: -float(f"{pair[1].visits:.{_DIGITS}g}")))


def _average(figures: list[float], shares: list[float]) -> float:
    """Kept within the figures, so that rounding cannot make a certainty into less."""
    mean = sum(figure * share for figure, share in zip(figures, shares, strict=True))
    return min(max(mean, min(figures)), max(figures))


def _cell(column: Column, codes: Ints, tell: Callable[[Any], str]) -> str:
    used = sorted(set(codes.tolist()))
    if len(used) == 1:
        return tell(column.values[used[0]])
    if len(column.values) == (used[-1] - used[0] + 1 if column.numeric else len(used)):
        return ANY
    if column.numeric:
        return f"{words(column.values[used[0]])} to {words(column.values[used[-1]])}"
    if len(column.values) > MOST_LISTED:
        return ANY
    return " or ".join(tell(column.values[code]) for code in used)


@dataclass(frozen=True)
class Tables(Sourced):
    """What `strategy_tables` gives."""

    score: float
    error: float | None
    is_chance: bool
    sides: list[int]
    """The sides that have a choice which is left to best play."""
    choices: list[ChoiceTable]
    filters: list[Filter]
    left_out: int
    """How many rare situations are in no table, because there are too many."""
    notes: list[str]
    scores: tuple[float, ...] | None = None
    """Each side's, where each has a score of its own. `score` is then side 0's, and a worth is the choosing side's."""


def tables_for(
    question: Question,
    limits: Limits | None,
    progress: Progress | None,
    *,
    where: Where | None = None,
    choice: str | None = None,
    side: int | None = None,
    everything: bool = False,
) -> Tables:
    reading, seats = Reading(where, question.rule), question.aim.sides
    sides = tuple(range(seats or 2)) if side is None else (checked_side(question, side),)
    study, search = studied(
        lambda keep: Study.of(question, limits, progress, keep, reading.roots),
        lambda study: _Search(listing_of(study), sides, reading, choice, everything),
        lambda search: search.listing.worth_keeping(search.seen),
    )
    search.check(question)
    with study.solver.working("Making the tables"):
        choices = [ChoiceTable(search.listing, found) for found in search.found]
    notes = [*oversights(question), *study.solved.notes, *study.equilibrium_notes()]
    if search.unknown:
        notes.append("Situations are left out where play cannot end, or may go on past the explored states.")
    if search.is_avoided and choices:
        notes.append("This choice never comes up with best play. These are the situations that other play leads to.")
    notes += slip_notes(study.explorer, sides)
    playing = sorted(study.graph.sides)
    figures = study.score, study.solved.error, study.is_chance
    scores = tuple(study.shown(study.total(each)) for each in range(seats)) or None
    return Tables(*figures, playing, choices, search.filters, search.left_out, notes, scores)._from(study)


def terms_of(tables: Tables) -> list[Term]:
    """Those that tell the situations apart."""
    return [table.glossary[name] for table in tables.choices for name in table.varying]


def tables_of(tables: Tables, choice: ChoiceTable) -> Tables:
    """The same, for one choice alone."""
    return replace(tables, choices=[choice])._from(tables._source)


def listing_of(study: Study) -> Listing:
    if not study.hides:
        return Listing(study)
    from pipwise.strategy.hidden.listings import SecretListing

    return SecretListing(study)


class _Search:
    """Finds the situations that were asked for."""

    def __init__(
        self, listing: Listing, sides: tuple[int, ...], reading: Reading, choice: str | None, everything: bool
    ) -> None:
        self.listing, self._choice = listing, choice
        self.seen: list[Situations] = []
        self.found: list[Situations] = []
        self.left_out = self.unknown = 0
        arising = {side: listing.visits(side, reading.is_given) for side in sides}
        if reading.is_given or choice:
            self.seen = [each for side in sides for each in listing.census(side, list(arising[side]))]
        self.is_avoided = bool(choice) and not reading.is_given and not any(map(self._is_named, self.seen))
        """Whether the choice that was named never comes up with best play, and so is sought off its path."""
        if self.is_avoided:
            arising = {side: listing.visits(side, True) for side in sides}
            self.seen = [each for side in sides for each in listing.census(side, list(arising[side]))]
        self.filters = reading.filters(self.seen)
        for side, visits in arising.items():
            nodes = list(visits)
            if reading.is_given or choice:
                nodes = [node for each in self.seen if each.side == side for node in self._wanted(each).tolist()]
            known = sorted(filter(listing.is_known, nodes), key=lambda node: -round(visits[node], 2 * _DIGITS))
            listed = known if everything else known[:MOST_SITUATIONS]
            self.unknown += len(nodes) - len(known)
            self.left_out += len(known) - len(listed)
            self.found += listing.census(side, listed)
        self.seen = self.seen or self.found

    def _is_named(self, situations: Situations) -> bool:
        return (self._choice or "").lower() in situations.prompt.lower()

    def _wanted(self, situations: Situations) -> Ints:
        rows = np.full(len(situations.nodes), self._is_named(situations))
        for each in self.filters:
            rows &= each.rows(situations)
        return np.compress(rows, situations.nodes)

    def check(self, question: Question) -> None:
        """Say why nothing was found."""
        if self.found or self.unknown or not self.seen:
            return
        prompts = [each.prompt for each in self.seen]
        if not (asked := [each for each in self.seen if self._is_named(each)]):
            raise PipwiseError(
                f"no choice has the prompt {self._choice}", suggest(str(self._choice), prompts, "prompts")
            )
        for each in self.filters:
            columns = [column for one in asked if (column := one.column(each.name))]
            if not columns and each.name in question.values:
                hint = Remedy.SET_PARAMETER(name=each.name, value=each.text)
                raise PipwiseError(f"{each.name} is a parameter that does not change during play", hint)
            if not columns:
                names = dict.fromkeys(name for one in asked for name in one.columns if name not in (LINE, PROMPT))
                message = f"no choice has a variable {each.name}" + " that its side knows" * self.listing.study.hides
                raise PipwiseError(message, suggest(each.name, names, "variables"))
            if not any(each.holds(value) for column in columns for value in column.values):
                taken = list(dict.fromkeys(words(value) for column in columns for value in column.values))
                shown = taken if len(taken) <= 12 else [*taken[:8], "...", *taken[-3:]]
                where = "At a choice" if self.listing.study.graph.complete else "As far as the rule was explored"
                raise PipwiseError(
                    f"found no situation with {each}", f"{where}, {each.name} can be: {', '.join(shown)}."
                )
        raise PipwiseError(
            f"found no situation with all of {' '.join(map(str, self.filters))}", "Try fewer conditions."
        )
