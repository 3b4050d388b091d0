"""Outcomes as tables show them: hashable, and with named fields where they have any."""

from collections import namedtuple
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

from pipwise.dice.die import hashes_by_value
from pipwise.language.blame import is_users_class
from pipwise.language.labels import title
from pipwise.language.objects import SCALARS, attributes_of, slots_of


class FrozenMapping(Mapping[Any, Any]):
    """A mapping that can be a key of the outcome table."""

    def __init__(self, items: Mapping[Any, Any]) -> None:
        self._items = dict(items)

    def __getitem__(self, key: Any) -> Any:
        return self._items[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def __repr__(self) -> str:
        return repr(self._items)


def fields_of(outcome: Any) -> dict[str, Any] | None:
    """The named fields of a named tuple, a dataclass, a mapping or a plain object; None for anything else."""
    if isinstance(outcome, tuple):
        return dict(zip(outcome._fields, outcome, strict=True)) if hasattr(outcome, "_fields") else None
    if isinstance(outcome, Mapping):
        return {str(name): value for name, value in outcome.items()}
    if is_dataclass(outcome):
        return {field.name: getattr(outcome, field.name) for field in fields(outcome)}
    if hashes_by_value(outcome) or callable(outcome):
        return None
    kind: type = type(outcome)
    if slots_of(kind) and is_users_class(kind):
        return attributes_of(outcome)
    return dict(vars(outcome)) if hasattr(outcome, "__dict__") else None


def settled(outcome: Any, around: tuple[int, ...] = ()) -> Any:
    """The outcome in a form that can be a key: lists become tuples, and changeable records named tuples.

    A record that is met again inside itself, as when two foes each have the other as a target, is there just its name.
    """
    if type(outcome) in SCALARS:
        return outcome
    if id(outcome) in around:
        return title(outcome) if fields_of(outcome) else "..."
    inside = (*around, id(outcome))
    if isinstance(outcome, Mapping):
        return FrozenMapping({name: settled(value, inside) for name, value in outcome.items()})
    if isinstance(outcome, set):
        return frozenset(outcome)
    if isinstance(outcome, tuple) and hasattr(outcome, "_fields"):
        return tuple.__new__(type(outcome), [settled(item, inside) for item in outcome])
    if isinstance(outcome, list | tuple):
        return tuple([settled(item, inside) for item in outcome])
    try:
        hash(outcome)
        if hashes_by_value(outcome) or not fields_of(outcome):
            return outcome
    except TypeError:
        pass
    if (named := fields_of(outcome)) is None:
        return tuple([settled(item, inside) for item in outcome])
    return _record_type(type(outcome).__name__, tuple(named))(*[settled(item, inside) for item in named.values()])


@cache
def _record_type(name: str, field_names: tuple[str, ...]) -> Any:
    return namedtuple(name, field_names, rename=True)
