"""The table of outcomes, and its statistics."""

import math
from bisect import bisect_left
from collections.abc import Hashable, Iterable
from enum import Enum
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from pipwise.dice.die import lowest_first
from pipwise.dice.exact import Exact, exact_number
from pipwise.errors import PipwiseError, suggest
from pipwise.language.labels import Lineup, describe
from pipwise.language.objects import typed_key
from pipwise.language.outcomes import fields_of
from pipwise.render.figures import Figure, total
from pipwise.render.seats import Seats, sides_words

PERCENTILES = (5, 25, 50, 75, 95)
_FLOAT_SLACK = 1e-12


class Statistics(NamedTuple):
    """Of the resolved outcomes. Unresolved chance adds nothing to them, and is not spread over the rest."""

    mean: Figure
    spread: Figure
    """The standard deviation."""
    percentiles: dict[int, Any]
    """The least outcome that so many plays in a hundred do not exceed. None where that is past what was resolved."""


class Table:
    """Outcomes, lowest first, and their chances. With `sides`, a plain tuple of that length has a field for each."""

    seats: Seats | None = None
    """The sides' own scores. In a chart or a spreadsheet they stand in place of the whole outcomes."""

    def __init__(
        self, rows: Iterable[tuple[Any, Figure]], unresolved: Figure = 0, name: str = "outcome", sides: int = 0
    ) -> None:
        outcomes: dict[Hashable, Any] = {}
        chances: dict[Hashable, list[Figure]] = {}
        for outcome, chance in rows:
            outcomes.setdefault(key := typed_key(outcome), outcome)
            chances.setdefault(key, []).append(chance)
        keys = {id(outcome): key for key, outcome in outcomes.items()}
        self.outcomes = _in_order(list(outcomes.values()))
        self.sides = sides if sides and all(type(each) is tuple and len(each) == sides for each in self.outcomes) else 0
        self.is_of_flags = bool(self.sides) and all(type(item) is bool for each in self.outcomes for item in each)
        """Whether each outcome is a yes or no for each side. Those with the fewest yeses then come first."""
        if self.is_of_flags:
            self.outcomes.sort(key=lambda flags: (sum(flags), [not each for each in flags]))
        parts = [chances[keys[id(outcome)]] for outcome in self.outcomes]
        self.chances = [each[0] if len(each) == 1 else total(each) for each in parts]
        self.unresolved = unresolved
        self.name = name

    @cached_property
    def fields(self) -> list[str]:
        """The names of the outcomes' fields, if they all have the same."""
        if self.sides:
            return [sides_words([side]) for side in range(self.sides)]
        names = {tuple(fields_of(outcome) or ()) for outcome in self.outcomes}
        return list(names.pop()) if len(names) == 1 else []

    def cells(self, outcome: Any) -> list[Any]:
        """An outcome's fields, or else the outcome alone."""
        if self.sides:
            return list(outcome)
        return list((fields_of(outcome) or {}).values()) if self.fields else [outcome]

    @cached_property
    def lineups(self) -> list[Lineup]:
        """For each column, the words for its objects, which leave out what is the same in every row."""
        return [Lineup(column) for column in zip(*map(self.cells, self.outcomes), strict=True)]

    def field(self, name: str | None) -> "Table":
        """The table of one field: a name, or a position from 0 in a plain tuple. None is the whole outcome."""
        if name is None:
            return self
        rows = zip(self.outcomes, self.chances, strict=True)
        if self.seats and name == self.name and name not in self.fields:
            return Table(rows, self.unresolved, sides=self.sides)
        key = name.removeprefix("side ") if self.sides else name
        name = f"side {key}" if self.sides else name
        return Table([(_field(outcome, key), chance) for outcome, chance in rows], self.unresolved, name)

    @cached_property
    def numbers(self) -> list[Exact] | None:
        """The outcomes as numbers, if they all are numbers or bools."""
        found = [number for outcome in self.outcomes if (number := exact_number(outcome)) is not None]
        return found if found and len(found) == len(self.outcomes) else None

    @property
    def is_yes_or_no(self) -> bool:
        return all(isinstance(outcome, bool) for outcome in self.outcomes)

    @cached_property
    def at_most(self) -> list[Figure]:
        """For each row, its chance and that of the rows above."""
        return [min(chance, 1) for chance in accumulate(self.chances)]

    @cached_property
    def at_least(self) -> list[Figure]:
        """For each row, its chance and that of the rows below."""
        return [min(chance, 1) for chance in accumulate(reversed(self.chances))][::-1]

    def chance_of(self, rows: range) -> tuple[Figure, Figure]:
        """The chance of a run of rows, and the chance of anything else."""
        before = self.at_most[rows.start - 1] if rows.start else 0
        after = self.at_least[rows.stop] if rows.stop < len(self.chances) else 0
        if not rows.start and rows:
            chance = self.at_most[rows.stop - 1]
        elif rows.stop == len(self.chances) and rows:
            chance = self.at_least[rows.start]
        else:
            chance = total(self.chances[rows.start : rows.stop])
        return chance, before + after + self.unresolved

    def between(self, least: Exact | None, most: Exact | None) -> range:
        """The rows from `least` to `most`, both included."""
        numbers = self.numbers or []
        start = sum(least is not None and number < least for number in numbers)
        return range(start, max(start, sum(most is None or number <= most for number in numbers)))

    @cached_property
    def statistics(self) -> Statistics | None:
        """None unless the outcomes are numbers."""
        if not self.numbers:
            return None
        exact = not any(isinstance(chance, float) for chance in self.chances)
        unit = max(-self.numbers[0], self.numbers[-1]) or 1  # Outcomes may be too large for a float.
        rows = list(zip(self.numbers, self.chances, strict=True))
        if exact:
            mean = Fraction(total(number * chance for number, chance in rows))
        else:
            mean = Fraction(math.fsum(number / unit * chance for number, chance in rows)) * unit
        centre = float(mean / unit)
        variance = math.fsum((number / unit - centre) ** 2 * chance for number, chance in rows)
        slack = 0 if exact else _FLOAT_SLACK
        reached = {share: bisect_left(self.at_most, Fraction(share, 100) - slack) for share in PERCENTILES}
        percentiles = {share: self.outcomes[at] if at < len(rows) else None for share, at in reached.items()}
        return Statistics(mean, Fraction(math.sqrt(variance)) * unit if len(rows) > 1 else 0, percentiles)


class View(NamedTuple):
    """What the user asked to see of a table."""

    at_least: bool = False
    at_most: bool = False
    least: Exact | None = None
    most: Exact | None = None
    every_row: bool = False

    @property
    def has_range(self) -> bool:
        return self.least is not None or self.most is not None

    def check(self, table: Table) -> None:
        """Refuse at-least and at-most for outcomes that are not more or less than each other."""
        if not (self.at_least or self.at_most) or table.numbers or not table.outcomes:
            return
        flag = "--at-least" if self.at_least else "--at-most"
        if table.fields:
            hint = f"Name one with --field. The fields are: {', '.join(table.fields)}."
            raise PipwiseError(f"{flag} needs one value, but the outcome has several fields", hint)
        if self.has_range:
            odd = next(outcome for outcome in table.outcomes if exact_number(outcome) is None)
            message = f"the {table.name} {describe(odd)} cannot be compared with a number"
            raise PipwiseError(message, f"Give {flag} without a number, to add up the table in the order shown.")


def _in_order(outcomes: list[Any]) -> list[Any]:
    def key(value: Any) -> Any:
        """Enums go as they were declared, also those that are text; records go by their fields."""
        if isinstance(value, Enum) and exact_number(value) is None:
            return ([*type(value), value].index(value),)
        if isinstance(value, frozenset):
            return tuple(map(key, lowest_first(value)))
        named = fields_of(value)
        return tuple(map(key, named.values() if named else value)) if named or isinstance(value, tuple) else value

    keyed = lowest_first((key(outcome), at) for at, outcome in enumerate(outcomes))
    return [outcomes[at] for _, at in keyed]


def _field(outcome: Any, name: str) -> Any:
    named = fields_of(outcome)
    if named is None and isinstance(outcome, tuple):
        named = {str(at): item for at, item in enumerate(outcome)}
    if named is None:
        if name == "outcome":
            return outcome
        raise PipwiseError(f"the outcome {describe(outcome)} has no fields", "Leave out --field.")
    if name not in named:
        raise PipwiseError(f"the outcome has no field {name}", suggest(name, named, "fields"))
    return named[name]
