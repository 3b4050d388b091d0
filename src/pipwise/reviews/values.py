"""Which other values of a parameter are worth trying."""

import re
from collections.abc import Iterable
from enum import Enum
from fractions import Fraction
from math import ceil, floor
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from pipwise.dice.exact import Exact, exact_number
from pipwise.language.params import Param, Parameter
from pipwise.language.values import Precise, allows, read_value, show_value, unwrap

_EVERY_VALUE_UP_TO = 100
_NEAR, _NEAR_IN_A_WIDE_RANGE = 5, 20
_STEPS, _STEPS_IN_A_WIDE_RANGE = 10, 40
_MULTIPLES = tuple(Fraction(quarters, 4) for quarters in (2, 3, 5, 6, 8))
DIE_SIZES = (2, 4, 6, 8, 10, 12, 20, 100)


def is_number(value: Any) -> bool:
    return isinstance(value, int | float | Fraction) and not isinstance(value, bool | Enum)


def _bare(kind: Any) -> Any:
    return unwrap(kind, Param())[0]


def items_of(parameter: Parameter, value: Any) -> list[int | None]:
    """The numbers that a parameter holds: None for itself, or places in a tuple of fixed length, such as stats."""
    if is_number(value):
        return [None]
    kind = _bare(parameter.kind)
    if get_origin(kind) is tuple and Ellipsis not in get_args(kind) and type(value) is tuple:
        return [at for at, item in enumerate(value) if is_number(item)]
    return []


def with_item(value: Any, item: int | None, number: Exact) -> Any:
    return number if item is None else (*value[:item], number, *value[item + 1 :])


def numbers_to_try(parameter: Parameter, value: Any, item: int | None) -> list[Exact]:
    """Values in the declared range, or else near the present one, which is among them. Lowest first."""
    given = value if item is None else value[item]
    if (now := exact_number(given)) is None:
        return []
    low, high = exact_number(parameter.about.low), exact_number(parameter.about.high)
    numbers: Iterable[Exact]
    if get_origin(kind := _bare(parameter.kind)) is Literal:
        numbers = filter(is_number, get_args(kind))
    elif low is None or high is None:
        numbers = _near(now, isinstance(given, int), low is not None)
    elif not isinstance(given, int):
        numbers = _spread(low, high, _STEPS)
    elif high - low <= _EVERY_VALUE_UP_TO:
        numbers = range(ceil(low), floor(high) + 1)
    else:
        near = range(given - _NEAR_IN_A_WIDE_RANGE, given + _NEAR_IN_A_WIDE_RANGE + 1)
        numbers = [*near, *map(round, _spread(low, high, _STEPS_IN_A_WIDE_RANGE))]
    typed = {each if isinstance(given, int) else Precise(each) for each in numbers if each != now}
    return sorted([given, *(each for each in typed if allows(parameter, with_item(value, item, each)))])


def untried(parameter: Parameter, value: Any, numbers: list[Exact]) -> int:
    """How many whole numbers of the declared range are not among those to try."""
    low, high = parameter.about.low, parameter.about.high
    if not isinstance(value, int) or low is None or high is None or get_origin(_bare(parameter.kind)) is Literal:
        return 0
    return 0 if None in (exact_number(low), exact_number(high)) else max(0, floor(high) - ceil(low) + 1 - len(numbers))


def _spread(low: Exact, high: Exact, steps: int) -> list[Exact]:
    return [low + Fraction(high - low) * step / steps for step in range(steps + 1)]


def _near(now: Exact, whole: bool, has_floor: bool) -> list[Exact]:
    """With no range to go by, a count stays above 0, and what may be a chance stays from 0 to 1."""
    if whole:
        near = {*range(int(now) - _NEAR, int(now) + _NEAR + 1), *(round(now * times) for times in _MULTIPLES)}
        return [each for each in near if has_floor or now < 0 or each >= min(now, 1)]
    return _spread(0, 1, _STEPS)[1:-1] if 0 <= now < 1 else [now * times for times in _MULTIPLES]


def other_rulings(parameter: Parameter, value: Any) -> list[Any]:
    """The other ways to rule: every other word, the next whole number or die each way, or half as much each way."""
    kind = _bare(parameter.kind)
    parts = [_bare(part) for part in get_args(kind)] if get_origin(kind) in (Union, UnionType) else [kind]
    named = [word for part in [*parts, type(value)] for word in named_values(part)]
    numbers = _other_numbers(parameter, value)
    if value is None:
        numbers = [
            end for end in (parameter.about.low, parameter.about.high) if end is not None and {int, float} & {*parts}
        ]
    found = {show_value(each): each for each in [*named, *numbers] if allows(parameter, each)}
    return [read_value(parameter, each) for text, each in found.items() if text != show_value(value)]


def named_values(kind: Any) -> list[Any]:
    """Every value of a type that has only a few."""
    if get_origin(kind) is Literal:
        return list(get_args(kind))
    if isinstance(kind, type) and issubclass(kind, Enum):
        return list(kind)
    return [False, True] if kind is bool else [None] if kind is NoneType else []


def _other_numbers(parameter: Parameter, value: Any) -> list[Any]:
    if is_number(value) and not isinstance(value, int) and (now := exact_number(value)):
        halves = [Precise(Fraction(now) * halves / 2) for halves in (1, 3)]
        if all(allows(parameter, each) for each in halves):
            return halves
    if is_number(value):
        return _neighbours(numbers_to_try(parameter, value, None), value)
    if isinstance(value, str) and (die := re.fullmatch(r"(\d{0,3}d)(\d{1,3})", value)):
        return [f"{die[1]}{faces}" for faces in _neighbours(DIE_SIZES, int(die[2]))]
    return []


def _neighbours(rising: Iterable[Exact], now: Exact) -> list[Exact]:
    listed = list(rising)
    return [each for each in listed if each < now][-1:] + [each for each in listed if each > now][:1]
