"""Finds the choices and the situations that two versions have in common."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from pipwise.comparisons.playbooks import Page, Playbook
from pipwise.language.policies import variable_names
from pipwise.strategy.census import MISSING, Floats, Ints, combined
from pipwise.strategy.variables import LINE, PROMPT

_MOST_RENAMINGS, _MOST_TRIES = 200, 3
_LIKE_VALUES = 0.5
"""Two names may be one variable if they share this much of their values."""
_CLEAR_LEAD = 1.01


def paired_pages(old: Playbook, new: Playbook) -> list[tuple[Page | None, Page | None]]:
    """Choices go by side and prompt. One that is reworded is known by its options, if no other has the same."""
    before = {(page.side, page.prompt): page for page in old.pages}
    pairs = {page: before.pop((page.side, page.prompt), None) for page in new.pages}
    added = [page for page, twin in pairs.items() if twin is None]
    for page in added if old.question.rule is not new.question.rule else ():
        twins = _with_options_of(page, list(before.values()))
        if len(twins) == 1 and len(_with_options_of(page, added)) == 1:
            pairs[page] = before.pop((page.side, twins[0].prompt))
    return [*((twin, page) for page, twin in pairs.items()), *((page, None) for page in before.values())]


def _with_options_of(page: Page, among: list[Page]) -> list[Page]:
    return [each for each in among if (each.side, each.options) == (page.side, page.options)]


class Link(NamedTuple):
    """A fact that both versions have."""

    old: str
    new: str
    codes: Ints
    """The old situations and then the new, with one code for each value."""
    likeness: float
    """The share of its values that both have."""


class Match:
    """Two situations match if they agree in all the `links`, and so have the same key."""

    def __init__(self, old: Page, new: Page, books: tuple[Playbook, Playbook]) -> None:
        self.old, self.new = old, new
        self._is_one_rule = books[0].question.rule is books[1].question.rule
        links = [self._link(name, name) for name in new.facts if name in old.facts]
        self.apart = [link.new for link in links if not link.likeness and self._varies(link)]
        """The facts that never have the same value in both, and so are passed over."""
        links = [link for link in links if link.likeness]
        self.renamed = [] if self._is_one_rule else self._renamings(links, books)
        self.links, self.implied = self._without_the_implied(links + self.renamed)
        """The second are passed over too: they follow from the first, but differently in each version."""
        self.old_keys, self.new_keys = self._keys(self.links)
        self.only_old = _unlinked(old, {*new.facts, *(link.old for link in self.renamed)})
        self.only_new = _unlinked(new, {*old.facts, *(link.new for link in self.renamed)})

    def _link(self, old: str, new: str) -> Link:
        columns = self.old.facts[old], self.new.facts[new]
        values = [column.values for column in columns]
        if old == LINE and not self._is_one_rule:  # Lines move as a file is edited, but keep their order.
            is_alike = len(values[0]) == len(values[1])
            values = [_ranks(each) if is_alike else [object() for _ in each] for each in values]
        places = {value: at for at, value in enumerate(dict.fromkeys([*values[0], *values[1]]))}
        codes = [
            np.array([places[value] for value in own])[each.codes] for own, each in zip(values, columns, strict=True)
        ]
        shared = set(values[0]) & set(values[1]) - {MISSING}
        return Link(old, new, np.concatenate(codes), len(shared) / len(places.keys() - {MISSING}))

    def _varies(self, link: Link) -> bool:
        is_own = link.new not in (LINE, PROMPT)
        return is_own and max(len(self.old.facts[link.old].values), len(self.new.facts[link.new].values)) > 1

    def _keys(self, links: Sequence[Link]) -> tuple[Ints, Ints]:
        keys = combined((link.codes for link in links), len(self.old) + len(self.new))
        return keys[: len(self.old)], keys[len(self.old) :]

    def _renamings(self, links: list[Link], books: tuple[Playbook, Playbook]) -> list[Link]:
        """A name that is gone and one that is new are one variable if that clearly makes the plays most alike."""
        old_names, new_names = (variable_names(book.question.rule, book.question.values) for book in books)
        gone = _unlinked(self.old, {*self.new.facts, *new_names})
        come = _unlinked(self.new, {*self.old.facts, *old_names})
        if len(gone) * len(come) > _MOST_RENAMINGS:
            return []
        likely = [[self._link(old, new) for new in come] for old in gone]
        likely = [[link for link in each if link.likeness >= _LIKE_VALUES] for each in likely]
        ways = list(islice(_pairings(likely, []), _MOST_RENAMINGS + 1))
        if len(ways) > _MOST_RENAMINGS:
            return []
        most = max(map(len, ways))
        known = Link("", "", np.concatenate(self._keys(links)), 1.0)
        scored = [(self._overlap([known, *way]), way) for way in ways if len(way) == most]
        top = max(overlap for overlap, _ in scored)
        near = [{link[:2]: link for link in way} for overlap, way in scored if overlap * _CLEAR_LEAD >= top]
        return [link for names, link in near[0].items() if all(names in way for way in near)]

    def _overlap(self, links: Sequence[Link]) -> float:
        """How much the versions share if they are matched by these: of best play, and of all their situations."""
        old, new = self._keys(links)
        size = len(old) + len(new)
        shares = [np.bincount(keys, _shares(page.visits), size) for keys, page in ((old, self.old), (new, self.new))]
        return float(np.minimum(*shares).sum() + np.isin(new, old).mean())

    def _without_the_implied(self, links: list[Link]) -> tuple[list[Link], list[Link]]:
        """Leave out each fact that tells no situations apart, if it stands in the way of a match."""
        whole = self._counts(links)
        if whole[2] == min(whole[:2]):
            return links, []
        order = sorted(links, key=_readiness_to_go)
        spare = [link for link in order if self._counts(_without(links, link))[:2] == whole[:2]]
        tries = [self._fewest(links, [first, *spare]) for first in spare[:_MOST_TRIES]]
        kept = max(tries, key=self._overlap, default=links)
        most, implied = self._counts(kept), []
        if most == whole:
            return links, []
        for link in [link for link in links if not any(link is each for each in kept)]:
            if self._counts([*kept, link]) == most:
                kept = [*kept, link]
            else:
                implied.append(link)
        return kept, implied

    def _fewest(self, links: list[Link], spare: list[Link]) -> list[Link]:
        """Without each of the `spare` ones in turn, so long as as many situations are told apart."""
        sizes = self._counts(links)[:2]
        for link in spare:
            if self._counts(rest := _without(links, link))[:2] == sizes:
                links = rest
        return links

    def _counts(self, links: Sequence[Link]) -> tuple[int, int, int]:
        """How many different keys the old version has, and the new, and both."""
        old, new = map(np.unique, self._keys(links))
        return len(old), len(new), len(np.intersect1d(old, new, assume_unique=True))


def _without(links: list[Link], link: Link) -> list[Link]:
    return [each for each in links if each is not link]


def _readiness_to_go(link: Link) -> tuple[bool, float, int]:
    """Made-up names go first, then those that differ most, and then the coarsest."""
    return link.new not in (LINE, PROMPT), link.likeness, int(link.codes.max())


def _pairings(likely: list[list[Link]], made: list[Link]) -> Iterator[list[Link]]:
    """The ways to take one link from each list, or none from a list whose new names are all taken."""
    if not likely:
        yield made
        return
    free = [link for link in likely[0] if all(link.new != each.new for each in made)]
    for link in free:
        yield from _pairings(likely[1:], [*made, link])
    rivals = {link.new for later in likely[1:] for link in later}
    if all(link.new in rivals for link in free):
        yield from _pairings(likely[1:], made)


def _unlinked(page: Page, linked: set[str]) -> list[str]:
    """The facts that vary, and that are neither among the `linked` nor an item of one."""
    known = {*linked, LINE, PROMPT}
    varying = (name for name, column in page.facts.items() if len(column.values) > 1)
    return [name for name in varying if name not in known and name.rpartition("[")[0] not in known]


def _ranks(lines: list[Any]) -> list[Any]:
    ordered = sorted(lines, key=lambda text: [int(line) for line in str(text).split(" > ")])
    return [ordered.index(each) for each in lines]


def _shares(visits: Floats) -> Floats:
    return visits / (visits.sum() or 1.0)
