"""A situation as plain facts: numbers, bools and words, which mean the same whichever file they come from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from pipwise.language.labels import is_record, naming
from pipwise.language.outcomes import fields_of
from pipwise.render.bars import words
from pipwise.strategy.census import MISSING, Column, Menu, Situations, is_number
from pipwise.strategy.scenes import is_tangled

_DEEPEST = 4


def facts_of(situations: Situations) -> dict[str, Column]:
    """Records are spread into their fields. Those in a list go by their names if they have any, as `Knight.health`."""
    found: dict[str, Column] = {}
    for name, column in situations.variables.items():
        is_by_seat = name in situations.by_seat
        each_value = [dict(_facts(name, value, is_by_seat, 0)) for value in column.values]
        for fact in dict.fromkeys(fact for facts in each_value for fact in facts):
            values = [facts.get(fact, MISSING) for facts in each_value]
            found[f"{name}.{fact}" if fact in found else fact] = Column.of(values, column.codes)
    return found


def _facts(name: str, value: Any, is_by_seat: bool, depth: int) -> Iterator[tuple[str, Any]]:
    if value is MISSING or depth > _DEEPEST:
        return
    if is_record(value) and (fields := fields_of(value)) is not None:
        for field, part in fields.items():
            yield from _facts(f"{name}.{field}", part, False, depth + 1)
    elif isinstance(value, list | tuple) and value and all(map(_name_of, value)):
        names = _numbered([_name_of(item) for item in value])
        yield name, ", ".join(names)
        for own, item in zip(names, value, strict=True):
            yield from (fact for fact in _facts(own, item, False, depth + 1) if fact[0] != f"{own}.name")
    elif isinstance(value, list | tuple) and (is_by_seat or any(map(is_record, value))):
        if not any(map(is_record, value)):  # In the other version it may be just a list, of any length.
            yield name, words(value)
        for at, item in enumerate(value):
            yield from _facts(f"{name}[{at}]", item, False, depth + 1)
    elif isinstance(value, bool) or (is_number(value) and value == value):
        yield name, value
    elif not is_tangled(value):
        yield name, words(value)


def option_words(menu: Menu) -> Sequence[str]:
    """A record goes by its name, since its other fields may differ between the versions."""
    names = [_name_of(option) for option in menu.options]
    if not any(names):
        return menu.labels
    return _numbered([name or label for name, label in zip(names, menu.labels, strict=True)])


def _name_of(value: Any) -> str:
    named = naming(value) if is_record(value) else None
    return named[1] if named else ""


def _numbered(names: list[str]) -> list[str]:
    seen, found = Counter[str](), []
    for name in names:
        seen[name] += 1
        found.append(name if seen[name] == 1 else f"{name} (#{seen[name]})")
    return found
