"""What a side remembers, as the inputs of its network. Sights are all that ever goes in, so it can hold no secret.

Sights of one kind and shape make a *channel*, such as the other side's bids. A side remembers the first few and the
last few of each, and their count and sum; how often it has seen each thing; and the order of the very last sights.
Each of these is some terms, and a term stands for a row of the network by its hash.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from pipwise.language.objects import is_unchangeable
from pipwise.language.pauses import Choice
from pipwise.language.sights import Sight, asked
from pipwise.learn.batches import MOST_OPTIONS, Ints, spread
from pipwise.learn.hidden.terms import Gist, atoms_of, counted, gist_of, terms_of

INPUTS, OUTPUTS = 1 << 14, 1 << 12
"""The rows that there are for terms of the memory, and for terms of an option. Row 0 of the latter stands for none."""

_FIRST, _LAST, _LAST_ASKED, _IN_ORDER, _MOST_TIMES = 2, 3, 2, 4, 6
_ATOMS, _SLOTS, _LEVELS, _NEAR = 3, 251, 7, 3
"""Of an option or a pick, so many numbers and words are looked for among those that have been seen."""
_LINKS = 3 * _ATOMS * (_LEVELS + 1)
_LINK_STARTS = 1 + (_LEVELS + 1) * np.arange(3 * _ATOMS).reshape(3, _ATOMS, 1)
_ECHOES = _LEVELS * np.arange(2 * _ATOMS)
"""The input rows for how often each part of the other side's last pick has been seen."""
_STEPS = np.clip(np.arange(_SLOTS)[:, None] - np.arange(_SLOTS), -_NEAR, _NEAR).astype(np.int16) + _NEAR
"""For two slots, how far the first lies above the second."""
_STEPS[0, :] = _STEPS[:, 0] = _LEVELS
_STRIDE, _MOST_LISTED, _MOST_MENUS = 7919, 16, 2000


@lru_cache(maxsize=1 << 15)
def _hashed(text: str) -> int:
    return crc32(text.encode(errors="replace")) * 0x9E3779B1 >> 16 & 0xFFFF


def _rows(where: str, terms: Iterable[str]) -> Ints:
    start = _hashed(where)
    return np.array([(start + code) % INPUTS for code in map(_hashed, terms)], np.intp)


@lru_cache(maxsize=1 << 14)
def _rows_for(where: str, gist: Gist) -> Ints:
    return _rows(where, terms_of(gist))


def _slot(atom: int | str) -> int:
    """Numbers keep their order. Slot 0 stands for none."""
    return 1 + (atom if isinstance(atom, int) else 64 + _hashed(atom) % (_SLOTS - 65)) % (_SLOTS - 1)


@lru_cache(maxsize=1 << 13)
def _slots(gist: Gist) -> list[int]:
    return [*map(_slot, atoms_of(gist)), *[0] * _ATOMS][:_ATOMS]


@lru_cache(maxsize=1 << 10)
def _in_order(channel: str) -> list[Ints]:
    return [_rows(f"{age} ago", [channel]) for age in range(_IN_ORDER)]


class Impression:
    """All that one sight adds to a memory."""

    def __init__(self, channel: str, gist: Gist, terms: Iterable[str], ages: int) -> None:
        self.channel, self._terms = channel, tuple(terms)
        self.by_age = [_rows(f"{channel} last {age}", self._terms) for age in range(ages)]
        self.in_order = _in_order(channel)
        atoms = list(atoms_of(gist))
        self.slots, self.sum = list(map(_slot, atoms)), sum(each for each in atoms if isinstance(each, int))
        self.first_slots = np.array(_slots(gist))[:, None]

    @cached_property
    def by_turn(self) -> list[Ints]:
        return [_rows(f"{self.channel} first {turn}", self._terms) for turn in range(_FIRST)]


@lru_cache(maxsize=1 << 13)
def _impression(source: str, look: Any) -> tuple[Impression, list[int]]:
    """With the rows of all that is to be counted."""
    gist = gist_of(look)
    channel = f"{source} {len(gist) if isinstance(gist, tuple) else type(gist).__name__}"
    items = gist if isinstance(gist, tuple) and source in ("result", "shown") else (gist,)
    things = [term for each in items for term in terms_of(each, False, False)]
    tallied = [*_rows(f"{source} times", things).tolist(), *_rows("times", map(repr, items)).tolist()]
    return Impression(channel, gist, terms_of(gist), _LAST), tallied


class Menu:
    """The sight of being asked: a prompt with its options. Of very many, only some are looked at."""

    def __init__(self, look: Any) -> None:
        prompt, (_, *self.looks) = look
        self.places = spread(len(self.looks), MOST_OPTIONS)
        """Of the options that are looked at."""
        gists, words = tuple(gist_of(self.looks[at]) for at in self.places), gist_of(prompt)
        self.name = " ".join(each for each in atoms_of(words) if isinstance(each, str))
        terms = [*terms_of(words), *(f"of {term}" for term in terms_of(len(gists)))]
        terms += counted(gists) if len(gists) <= _MOST_LISTED else []
        self.impression = Impression(f"asked {self.name}", (), terms, _LAST_ASKED)
        each_rows = [
            [*_option_rows(self.name, gist), *_place_rows(self.name, min(at, 6), min(len(gists) - 1 - at, 3))]
            for at, gist in enumerate(gists)
        ]
        padded = np.zeros((max(map(len, each_rows)), len(gists)), np.intp)
        for at, rows in enumerate(each_rows):
            padded[: len(rows), at] = rows
        self.rows = np.array(sorted({*range(1 + _LINKS)}.union(*each_rows)))
        """All that the options may have. The first are the same for every menu."""
        self.terms = np.searchsorted(self.rows, padded).astype(np.int16)
        """A column for each option, of places in `rows`."""
        self.slots = np.array(list(map(_slots, gists))).T


def _output_rows(terms: Iterable[str]) -> list[int]:
    return [1 + _LINKS + _hashed(term) % (OUTPUTS - 1 - _LINKS) for term in terms]


@lru_cache(maxsize=1 << 13)
def _option_rows(prompt: str, gist: Gist) -> list[int]:
    return _output_rows(["any", *(f"{prompt} {term}" for term in terms_of(gist, is_counted=False))])


@lru_cache(maxsize=1 << 10)
def _place_rows(prompt: str, before: int, after: int) -> list[int]:
    return _output_rows([f"{prompt} after {before}", f"{prompt} before {after}"])


_menu = lru_cache(maxsize=_MOST_MENUS)(Menu)


class Menus:
    """Looking at many options takes longer than all else, so those that cannot change are looked at once."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, tuple[Any, ...]], Menu] = {}

    def of(self, choice: Choice) -> Menu:
        key = choice.prompt, choice.options
        if len(choice.options) <= _MOST_LISTED:
            return _menu(asked(choice, choice.side)[0].look)
        with suppress(KeyError, TypeError):
            return self._known[key]
        menu = _menu(asked(choice, choice.side)[0].look)
        if len(self._known) < _MOST_MENUS and is_unchangeable(choice.options):
            with suppress(TypeError):
                self._known[key] = menu
        return menu


class Outlook(NamedTuple):
    """A choice, as a network takes it."""

    inputs: Ints
    menu: Menu
    terms: Ints
    """As the menu's, and also how each option is linked to what has been seen."""
    choices: int
    """How often the side has been asked in this play."""


class Memory:
    """Of one side in one play."""

    def __init__(self, side: int) -> None:
        self.side, self.choices = side, 0
        self._menu: Menu | None = None
        self._seen: list[Impression] = []
        self._channels: dict[str, list[Impression]] = {}
        self._sums: dict[str, int] = {}
        self._summaries: dict[str, list[Ints]] = {}
        self._stale: dict[str, None] = {}
        self._firsts = [_rows_for("side", side)]
        self._times: dict[int, int] = {}
        self._counted: list[int] = []
        self._held = np.zeros((2, _SLOTS), np.int16)
        """How often each number or word has been in a result, and in anything else."""
        self._theirs = np.zeros((_ATOMS, 1), np.intp)
        """The other side's last pick."""

    def take_in(self, sights: Iterable[Sight]) -> None:
        """Results, picks and values that are shown."""
        for sight in sights:
            if sight.side == self.side:
                assert self._menu
                self._see(f"own {self._menu.name}", self._menu.looks[sight.look])
            else:
                self._see(sight.kind, sight.look)

    def face(self, menu: Menu) -> None:
        """Take in the sight of being asked."""
        self._menu = menu
        self.choices += 1
        self._add(menu.impression)

    def _see(self, source: str, look: Any) -> None:
        impression, tallied = _impression(source, look)
        times, held = self._times, self._held[0 if source == "result" else 1]
        for row in tallied:
            if (nth := times.get(row, 0)) < _MOST_TIMES:
                times[row] = nth + 1
                self._counted.append((row + nth * _STRIDE) % INPUTS)
        for slot in impression.slots:
            if held[slot] < _LEVELS - 1:
                held[slot] += 1
        if source == "pick":
            self._theirs = impression.first_slots
        if (turn := self._add(impression)) < _FIRST:
            self._firsts.append(impression.by_turn[turn])

    def _add(self, impression: Impression) -> int:
        channel = impression.channel
        (line := self._channels.setdefault(channel, [])).append(impression)
        self._seen.append(impression)
        self._sums[channel] = self._sums.get(channel, 0) + impression.sum
        self._stale[channel] = None
        return len(line) - 1

    def outlook(self) -> Outlook:
        """At the choice that the side has just been asked."""
        menu = self._menu
        assert menu
        for channel in self._stale:
            line = self._channels[channel]
            self._summaries[channel] = [
                _totals(channel, len(line), self._sums[channel] * (len(line) > 1 or len(line[0].slots) > 1)),
                *[each.by_age[age] for age, each in enumerate(line[: -1 - len(line[0].by_age) : -1])],
            ]
        self._stale = {}
        parts = [*self._firsts, *[rows for each in self._summaries.values() for rows in each]]
        parts += [each.in_order[age] for age, each in enumerate(self._seen[: -1 - _IN_ORDER : -1])]
        parts += [np.array(self._counted, np.intp), _ECHOES + self._held.take(self._theirs[:, 0], 1).ravel()]
        links = np.concatenate([self._held.take(menu.slots, 1), _STEPS[menu.slots, self._theirs][None]]) + _LINK_STARTS
        terms = np.concatenate([menu.terms, links.reshape(3 * _ATOMS, -1)])
        return Outlook(np.concatenate(parts), menu, terms, self.choices)


@lru_cache(maxsize=1 << 13)
def _totals(channel: str, count: int, total: int) -> Ints:
    return np.concatenate([_rows_for(f"{channel} count", count), _rows_for(f"{channel} sum", total)])
