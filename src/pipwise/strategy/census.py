"""The situations of each choice, stored by column so that millions fit."""

from array import array
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from functools import cache
from numbers import Real
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipwise.compiler.program import Site
from pipwise.dice.die import lowest_first
from pipwise.language.objects import typed_key
from pipwise.language.outcomes import fields_of, settled
from pipwise.machine.answers import choices_in
from pipwise.render.bars import words
from pipwise.strategy.study import Study, root_name
from pipwise.strategy.variables import EARLIER, LINE, PROMPT, Looker, choice_name, is_machinery, names_in_call

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

MISSING: Any = type("Missing", (), {"__repr__": lambda self: "-"})()
"""The value of a variable that has none, or that no longer matters."""

_MOST_REMEMBERED = 20_000
_DEEPEST_FIELD = 3
_SHORT = 8


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool | Enum)


class OneOf(str):
    """Stands for any of several values, which it makes no odds to tell apart."""

    values: Sequence[Any]

    @staticmethod
    def among(values: Sequence[Any], text: str) -> "OneOf":
        found = OneOf(text)
        found.values = values
        return found


class Column(NamedTuple):
    """Something that has a value in each situation."""

    values: list[Any]
    """The different values, lowest first."""
    codes: Ints
    """For each situation, the place of its value."""

    @classmethod
    def of(cls, values: Sequence[Any], codes: Ints) -> "Column":
        """The column for values that may repeat, and be in any order."""
        keys = [_key(value) for value in values]
        first = dict(zip(keys[::-1], values[::-1], strict=True))
        ordered = [value for value in first.values() if value is not MISSING]
        with suppress(ValueError):  # arrays have no order
            ordered = lowest_first(ordered)
        ordered = [*ordered, *[MISSING] * (MISSING in first)]
        place = {_key(value): at for at, value in enumerate(ordered)}
        return cls(ordered, np.array([place[key] for key in keys], np.int32)[codes])

    @property
    def whole(self) -> bool:
        """Whether every situation has a value."""
        return self.values[-1] is not MISSING

    @property
    def numeric(self) -> bool:
        return all(is_number(value) and value == value for value in self.values)

    def map(self, function: Callable[[Any], Any]) -> "Column":
        return Column.of([value if value is MISSING else function(value) for value in self.values], self.codes)


def values_at(columns: Mapping[str, Column], row: int) -> dict[str, Any]:
    """The values that one situation has."""
    found = {name: column.values[column.codes[row]] for name, column in columns.items()}
    return {name: value for name, value in found.items() if value is not MISSING}


def _key(value: Any) -> Hashable:
    """Equal numbers are one value, whatever their types, as they are to a reader."""
    if type(value) in (int, str) or value is MISSING or is_number(value):
        return value  # type: ignore[no-any-return]
    return typed_key(settled(value))


class Gatherer:
    """Makes columns of named values, one situation at a time."""

    def __init__(self) -> None:
        self._size = 0
        self._columns: dict[str, tuple[dict[Hashable, int], list[Any], array[int]]] = {}

    def add(self, variables: dict[str, Any]) -> None:
        for name, value in variables.items():
            if name not in self._columns:
                self._columns[name] = {}, [], array("i")
            places, values, codes = self._columns[name]
            try:
                key = value if type(value) is int else MISSING if is_machinery(value) else _key(value)
                code = places.get(key)
            except (TypeError, RecursionError):  # it cannot be compared, so it cannot be shown
                continue
            if key is MISSING:
                continue
            if code is None:
                code = places[key] = len(values)
                values.append(value)
            if len(codes) < self._size:
                codes.extend([-1] * (self._size - len(codes)))
            codes.append(code)
        self._size += 1

    def columns(self) -> dict[str, Column]:
        found = {}
        for name, (_, values, codes) in self._columns.items():
            if values and " at 0x" not in words(values[0]):
                codes.extend([-1] * (self._size - len(codes)))
                found[name] = Column.of([*values, *[MISSING] * (-1 in codes)], np.array(codes))
        return found


class Menu(NamedTuple):
    """The options of a situation, and each in words."""

    options: tuple[Any, ...]
    labels: tuple[str, ...]

    def in_words(self, mix: dict[int, float]) -> dict[str, float]:
        found: dict[str, float] = {}
        for at, chance in mix.items():
            found[self.labels[at]] = found.get(self.labels[at], 0.0) + chance
        return found


@dataclass(eq=False)
class Situations:
    """Those of one side at one prompt."""

    prompt: str
    side: int
    nodes: Ints
    menus: list[Menu]
    menu_codes: Ints
    variables: dict[str, Column]
    chains: set[tuple[Site, ...]]
    """Each place where it is asked, with the places where the callers wait."""
    recalled: Sequence[str] = ()
    """With secrets: the variables that stand for something that the side has seen, the least welcome first."""
    distinct: Collection[str] = ()
    """Columns that may repeat each other here, but that do not in situations which have been left out."""
    seats: int = 0
    """How many sides have a score of their own."""
    columns: dict[str, Column] = field(init=False)
    """The variables, with each record spread into its fields, and each of `by_seat` into its entries."""
    by_seat: dict[str, Column] = field(init=False)
    """The lists that have an entry for each side."""

    def __post_init__(self) -> None:
        self.columns, self.by_seat = {}, {}
        for name, column in spread(self.variables).items():
            if self._is_by_seat(name, column):
                self.by_seat[name] = column
                self.columns |= spread({f"{name}[{at}]": column.map(itemgetter(at)) for at in range(self.seats)})
            else:
                self.columns[name] = column

    def _is_by_seat(self, name: str, column: Column) -> bool:
        fits = (each is MISSING or (type(each) in (tuple, list) and len(each) == self.seats) for each in column.values)
        return self.seats > 1 and all(fits) and name.rpartition(".")[2] not in self.bags() | self.positions()

    def numbers_by_seat(self) -> dict[str, list[Column]]:
        """The numbers that there is one of for each side, such as `points`, or `party.hp` for a list of records."""
        found = {}
        for name in (name for name in self.columns if "[0]" in name and self.by_seat and EARLIER not in name):
            entries = (self.columns.get(name.replace("[0]", f"[{side}]")) for side in range(self.seats))
            if len(numbers := [each for each in entries if each and each.numeric]) == self.seats:
                found[name.replace("[0]", "")] = numbers
        return found

    def bags(self) -> set[str]:
        """The lists that the solver has sorted, whose places are not those that the player sees."""
        sites = (site for chain in self.chains for site in chain)
        return {name for site in sites if site.wait for name in site.program.bags.get(site.wait, ())}

    def positions(self) -> set[str]:
        """The variables that hang on an order which is not kept."""
        return {name for chain in self.chains for site in chain for name in site.program.positions}

    def column(self, name: str) -> Column | None:
        """A column, or a variable that was spread."""
        return self.columns.get(name) or self.by_seat.get(name) or self.variables.get(name)

    def menu(self, row: int) -> Menu:
        return self.menus[int(self.menu_codes[row])]

    def told_apart(self) -> dict[str, Column]:
        """The columns that vary, and of those that only repeat each other, the one that is shortest to write."""
        found: dict[bytes, str] = {}
        for name in sorted(self.columns, key=self._bulk):
            if len((column := self.columns[name]).values) > 1:
                first = np.unique(column.codes, return_index=True)[1]
                found.setdefault(first[column.codes].tobytes(), name)
        names = {*found.values(), *(name for name in self.distinct if name in self.columns)}
        return {name: column for name, column in self.columns.items() if name in names and len(column.values) > 1}

    def _spare(self) -> list[str]:
        """The columns to do without if that can be done, the least welcome first."""
        recalled = [name for root in self.recalled for name in self.columns if root_name(name) == root]
        return [LINE, *recalled, PROMPT]

    def _bulk(self, name: str) -> tuple[int, int]:
        longest = max(len(words(value)) for value in self.columns[name].values[:100])
        spare = self._spare()[::-1] if self.recalled else []
        return (1 + spare.index(name) if name in spare else name in (LINE, PROMPT)), max(longest, _SHORT)

    def telling(self) -> dict[str, Column]:
        """As `told_apart`, with the line, the wording of the prompt and what is recalled only where they are needed."""
        columns, size = self.told_apart(), len(self.nodes)
        for name in [name for name in self._spare() if name in columns]:
            rest = {other: column for other, column in columns.items() if other != name}
            with_it, without = (combined((column.codes for column in each.values()), size) for each in (columns, rest))
            columns = rest if with_it.max() == without.max() else columns
        return columns

    def forgotten(self) -> set[str]:
        """The variables that the options were made from, if it takes them to tell the situations apart."""
        names = {name for chain in self.chains for name in names_in_call(chain[0])} - self.variables.keys()
        seen = [column.codes for name, column in self.columns.items() if name != PROMPT]
        asked = [self.menu_codes, *([self.columns[PROMPT].codes] if PROMPT in self.columns else [])]
        size = len(self.nodes)
        return names if names and combined(seen + asked, size).max() > combined(seen, size).max() else set()


def combined(codes: Iterable[Ints], size: int) -> Ints:
    """One code from 0 up for each combination that occurs."""
    found: Ints = np.zeros(size, np.int64)
    for each in codes:
        found = np.unique(found * (int(each.max()) + 1) + each, return_inverse=True)[1]
    return found


def spread(variables: dict[str, Column]) -> dict[str, Column]:
    return {part: each for name, column in variables.items() for part, each in _fields(name, column, 0)}


def _fields(name: str, column: Column, depth: int) -> Iterator[tuple[str, Column]]:
    records = [{} if value is MISSING else fields_of(value) for value in column.values]
    if depth == _DEEPEST_FIELD or None in records or not any(records):
        yield name, column
        return
    for part in dict.fromkeys(part for record in records for part in record or ()):
        values = [
            (record or {}).get(part, 0 if type(value).__name__ == "Counter" else MISSING)
            for record, value in zip(records, column.values, strict=True)
        ]
        try:
            yield from _fields(f"{name}.{part}", Column.of(values, column.codes), depth + 1)
        except (TypeError, RecursionError):
            continue


class Count:
    """The situations of one choice, while they are gathered."""

    def __init__(self) -> None:
        self.nodes, self.menu_codes = array("i"), array("i")
        self.places: dict[tuple[str, ...], int] = {}
        self.menus: list[Menu] = []
        self.gatherer = Gatherer()
        self.chains: set[tuple[Site, ...]] = set()
        self._known: dict[int, tuple[object, int]] = {}

    def add(self, node: int, options: tuple[Any, ...], variables: dict[str, Any]) -> None:
        self.nodes.append(node)
        self.menu_codes.append(self._menu_code(options))
        self.gatherer.add(variables)

    def finished(self, prompt: str, side: int, recalled: Sequence[str] = (), seats: int = 0) -> Situations:
        variables = self.gatherer.columns()
        ours = [name for name in (PROMPT, LINE) if name in variables]
        variables = {name: variables[name] for name in sorted(variables, key=ours.__contains__)}
        if PROMPT in variables and len(variables[PROMPT].values) == 1:
            prompt = variables.pop(PROMPT).values[0]
        nodes, menu_codes = np.array(self.nodes), np.array(self.menu_codes)
        return Situations(prompt, side, nodes, self.menus, menu_codes, variables, self.chains, recalled, seats=seats)

    def _menu_code(self, options: tuple[Any, ...]) -> int:
        if known := self._known.get(id(options)):
            return known[1]
        labels = tuple(map(words, options))
        if len(set(labels)) < len(labels):
            labels = _numbered(options, labels)
        code = self.places.setdefault(labels, len(self.menus))
        if code == len(self.menus):
            self.menus.append(Menu(options, labels))
        if len(self._known) < _MOST_REMEMBERED:
            self._known[id(options)] = options, code
        return code


def _numbered(options: tuple[Any, ...], labels: tuple[str, ...]) -> tuple[str, ...]:
    """Labels that are alike only for options that are."""
    meant: dict[str, dict[object, int]] = {label: {} for label in labels}
    places = [
        meant[label].setdefault(typed_key(settled(option)), len(meant[label]) + 1)
        for option, label in zip(options, labels, strict=True)
    ]
    return tuple(label + f" (#{place})" * (place > 1) for label, place in zip(labels, places, strict=True))


def census(study: Study, side: int, nodes: Sequence[int]) -> list[Situations]:
    """The choices that `side` has at these nodes, in the order in which the nodes first show them."""
    looker, counts = Looker(study.explorer), dict[str, Count]()
    name, lines = cache(choice_name), cache(lines_of)
    done = 0
    with study.solver.working("") as watch:
        watch.status = lambda: f"Reading situations: {done:,} of {len(nodes):,}"
        for done, node in enumerate(nodes):  # noqa: B007 (the status reads it)
            pause, sites, variables = looker.look(node)
            choice = next(each for each in choices_in(pause) if each.side == side)
            prompt = name(sites[0], choice.prompt)
            count = counts.get(prompt) or counts.setdefault(prompt, Count())
            count.chains.add(sites)
            variables[LINE] = lines(sites)
            if prompt != choice.prompt:
                variables[PROMPT] = choice.prompt
            count.add(node, choice.options, variables)
        return [count.finished(prompt, side, seats=study.graph.seats) for prompt, count in counts.items()]


def lines_of(sites: tuple[Site, ...]) -> str:
    return " > ".join(str(site.place.line) for site in reversed(sites))
