"""What a card may say of a whole dict of numbers, or of a list of records: "the lowest hp in party"."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np

from pipwise.language.outcomes import fields_of
from pipwise.strategy.census import Column, Situations, is_number
from pipwise.strategy.conditions import Quantity
from pipwise.strategy.scenes import Reader, Scene, reading
from pipwise.strategy.wording.phrases import item_field, said, size_of, variable

_MOST_TALLIES, _MOST_FIELDS = 5, 12
_SUMMARIES = (("total", sum), ("lowest", min), ("highest", max))

_Summary = tuple[list[str], float, Reader]
"""Its name, and that of its negative if it has one; its effort; and how to read it."""


def holds_records(value: Any) -> bool:
    return isinstance(value, list | tuple | set | frozenset) and any(map(fields_of, value))


def tallies(situations: Situations) -> list[str]:
    """The variables that are always dicts of numbers."""
    return [
        name
        for name, column in situations.variables.items()
        if all(isinstance(value, Mapping) and all(map(is_number, value.values())) for value in column.values)
    ][:_MOST_TALLIES]


def summaries(situations: Situations, scenes: list[Scene]) -> Iterator[Quantity]:
    for (name, *negative), effort, read in (*_of_tallies(tallies(situations), scenes), *_of_records(situations)):
        try:
            column = Column.of(list(map(read, scenes)), np.arange(len(scenes)))
        except (LookupError, TypeError, ValueError, AttributeError):  # it has no value in some scene
            continue
        if column.numeric:
            yield Quantity(name, column, effort, negative=next(iter(negative), None), read=read)


def _of_tallies(names: list[str], scenes: list[Scene]) -> Iterator[_Summary]:
    for name in names:
        yield [said("the number of entries in {}", variable(name))], 1.05, reading(len, name)
        for word, function in _SUMMARIES:
            text = said("the {} of the values in {}", word, variable(name))
            yield [text], 1.4, reading(partial(_of_values, function), name)
    for one, other in permutations(names, 2):
        if all(scene.variables[one].keys() <= scene.variables[other].keys() for scene in scenes):
            pair = variable(one), variable(other)
            lead, shortfall = (
                said("the total lead of {} over {}", *pair),
                said("the total shortfall of {} from {}", *pair),
            )
            yield [lead, shortfall], 1.6, reading(_lead, one, other)
            yield [said("the number of entries in {} that have reached {}", *pair)], 1.6, reading(_reached, one, other)


def _of_values(function: Any, tally: Mapping[Any, Any]) -> Any:
    return function(tally.values())


def _lead(one: Mapping[Any, Any], other: Mapping[Any, Any]) -> Any:
    return sum(amount - dict(other)[key] for key, amount in one.items())


def _reached(one: Mapping[Any, Any], other: Mapping[Any, Any]) -> int:
    return sum(amount >= dict(other)[key] for key, amount in one.items())


def _of_records(situations: Situations) -> Iterator[_Summary]:
    for name, column in situations.columns.items():
        if not (some := next(filter(holds_records, column.values), None)):
            continue
        yield [size_of(name)], 1.3, reading(len, name)
        fields = next(filter(None, map(fields_of, some)))
        for field in [field for field, value in fields.items() if is_number(value)][:_MOST_FIELDS]:
            whole, part = variable(name), item_field(field, next(filter(fields_of, some)))
            for word, function in _SUMMARIES:
                yield (
                    [said("the {} {} in {}", word, part, whole)],
                    1.4,
                    reading(partial(_of_field, function, field), name),
                )
            text = said("the number of {} with {} above 0", whole, part, plainly="the number in {} with {} above 0")
            yield [text], 1.3, reading(partial(_of_field, _above_0, field), name)


def _of_field(function: Any, field: str, records: Any) -> Any:
    return function([(fields_of(record) or {})[field] for record in records])


def _above_0(amounts: list[Any]) -> int:
    return sum(amount > 0 for amount in amounts)
