"""Puts the items of a container into an order that depends only on what it holds, so that more states merge.

Only the built-in containers are sorted, and only if Python itself does all the comparing of their items.
"""

from collections import Counter, defaultdict
from enum import Enum
from functools import lru_cache
from operator import is_
from types import FunctionType
from typing import Any

from pipwise.compiler.bands import Band
from pipwise.compiler.sets import SetInOrder
from pipwise.language.objects import SIMPLE, fields_held, is_frozen

_OPERATORS = ("__eq__", "__lt__", "__gt__", "__le__", "__ge__", "__add__", "__radd__")


def is_face(item: Any) -> bool:
    """A whole number, text, None, an enum, or a tuple of these."""
    kind: type = type(item)
    if kind in SIMPLE or kind is Band:
        return True
    if isinstance(item, Enum):
        return not isinstance(item, float) and _has_usual_operators(kind)
    return kind is tuple and all(map(is_face, item))


def is_card(item: Any) -> bool:
    """A face, or a named tuple or frozen dataclass of faces."""
    if is_face(item):
        return True
    kind: type = type(item)
    if isinstance(item, tuple):
        is_plain, fields = not kind.__dictoffset__, tuple(tuple.__iter__(item))
    elif is_plain := is_frozen(kind) and _compares_every_field(kind):
        fields = tuple(fields_held(item).values())
    return is_plain and _has_usual_operators(kind) and all(map(is_face, fields))


@lru_cache(maxsize=256)
def _has_usual_operators(kind: type) -> bool:
    written = [each for name in _OPERATORS if isinstance(each := getattr(kind, name, None), FunctionType)]
    return all(each.__code__.co_filename == "<string>" for each in written)  # as `dataclass` writes them


def in_order(items: Any) -> Any:
    """A set or dict in the order of its keys, which may also be frozen records. All but a frozenset change in place."""
    if type(items) not in (set, SetInOrder, frozenset, dict, Counter, defaultdict) or len(items) < 2:
        return items
    try:
        ordered = sorted(items, key=None if set(map(type, items)) in ({int}, {str}) else _rank)
    except TypeError:
        return items
    if isinstance(items, frozenset):
        return frozenset(ordered)
    if isinstance(items, set):
        items.clear()
        items.update(ordered)
    elif not all(map(is_, items, ordered)):
        for key in ordered:
            items[key] = items.pop(key)
    return items


def as_bag(items: Any, in_place: bool) -> Any:
    """A tuple lowest first, and with `in_place` a list too. Equal faces keep their order."""
    kind: type = type(items)
    if not (kind is tuple or (kind is list and in_place)) or len(items) < 2:
        return items
    kinds = set(map(type, items))
    if kinds <= {int, bool} or kinds == {str}:
        ordered = sorted(items)
    elif all(map(is_card, items)):
        ordered = sorted(items, key=_rank)
    else:
        return items
    if kind is tuple:
        return items if all(map(is_, items, ordered)) else tuple(ordered)
    items[:] = ordered
    return items


def is_before(first: Any, second: Any) -> bool | None:
    """In the order of `as_bag`. None if it would leave a list with these items as it is."""
    return _rank(first) < _rank(second) if is_card(first) and is_card(second) else None


def _rank(item: Any) -> tuple[Any, ...]:
    """Equal items have equal ranks."""
    kind: type = type(item)
    if kind is Band:
        return 1, item.member, str(item)
    if item is None:
        return (4,)
    if kind in SIMPLE or kind is float or (isinstance(item, Enum) and is_face(item)):
        if isinstance(item, int | float | str):
            return 1 + isinstance(item, str), item
        return 0, kind.__name__, str(item.name)
    if _has_usual_operators(kind):
        if isinstance(item, tuple):
            return 3, *map(_rank, tuple.__iter__(item))
        if is_frozen(kind) and _compares_every_field(kind):
            return 5, kind.__name__, *map(_rank, fields_held(item).values())
    raise TypeError("this has no order")


def _compares_every_field(kind: Any) -> bool:
    return bool(kind.__dataclass_params__.eq) and all(each.compare for each in kind.__dataclass_fields__.values())
