"""What compiled rules call while they run. A template's `_name` is the `name` of `SUPPORT`."""

import inspect
import itertools
import sys
from collections.abc import Callable
from enum import EnumType
from fractions import Fraction
from types import CellType, GeneratorType
from typing import Any, NamedTuple

from pipwise.compiler.bands import Grouping, band, bands, bands_of_result
from pipwise.compiler.cells import Loose, Unbound
from pipwise.compiler.fed_generators import check_built_in, check_unchanged, feed, picture
from pipwise.compiler.guards import alike, counted, plain, ranked, rounded, summed, totalled, whole
from pipwise.compiler.itertools_state import Pairs, Sliced, TakenWhile
from pipwise.compiler.marks import mark
from pipwise.compiler.sorts import as_bag, in_order, is_face
from pipwise.errors import PipwiseError
from pipwise.language import pauses, verbs
from pipwise.language.objects import SIMPLE, is_unchangeable
from pipwise.limits import current_limits

__all__ = ["SUPPORT", "Call", "Counting", "Loose", "Unbound"]

_FIXED_SEQUENCES = (tuple, range, str)
SELF_CONTAINED = (
    itertools.product,
    itertools.permutations,
    itertools.combinations,
    itertools.combinations_with_replacement,
)
_LIST_HINT = "Put list(...) around it, or write its loop in the rule."


class Call(NamedTuple):
    """A call that may turn out to be of a rule."""

    callee: Any
    args: tuple[Any, ...]
    kwargs: dict[str, Any]


class Counting(NamedTuple):
    """What is left of `itertools.count`."""

    number: Any
    step: Any


def call(callee: Any, /, *args: Any, **kwargs: Any) -> Call:
    return Call(callee, args, kwargs)


def begin(items: Any) -> Any:
    """What is left of a loop at its start. For a fixed sequence that is the items, so that equal remainders merge."""
    if type(items) in _FIXED_SEQUENCES:
        return items
    is_fixed = getattr(type(items), "__iter__", None) in (tuple.__iter__, frozenset.__iter__, EnumType.__iter__)
    return tuple(items) if is_fixed else iter(items)


def begin_fresh(items: Any) -> Any:
    """As `begin`, for the result of a call. An iterator that depends on nothing changeable is listed at once."""
    if type(items) is itertools.count and "." not in repr(items):
        number = next(items)
        return Counting(number, next(items) - number)
    if type(items) in SELF_CONTAINED or (isinstance(items, GeneratorType) and _stands_alone(items)):
        return _listed(items)
    return begin(items)


def _listed(items: Any) -> tuple[Any, ...]:
    listed, most = [], current_limits().options
    with verbs.scores_held() as scores:
        for item in items:
            if isinstance(items, GeneratorType) and not is_unchangeable(item) and not _holds_only_fixed(items):
                raise PipwiseError("this generator may change what it has given while the loop goes on", _LIST_HINT)
            listed.append(item)
            if len(listed) > most:
                message = "this loop goes through a generator that does not end"
                raise PipwiseError(message, "Use a while loop and a counter.")
    if scores:
        raise PipwiseError("a generator that scores cannot be kept while the rule rolls or chooses", _LIST_HINT)
    return tuple(listed)


def _stands_alone(generator: "GeneratorType[Any, Any, Any]") -> bool:
    return inspect.getgeneratorstate(generator) == inspect.GEN_CREATED and _holds_only_fixed(generator)


def _holds_only_fixed(generator: "GeneratorType[Any, Any, Any]") -> bool:
    return not generator.gi_code.co_freevars and all(
        map(is_unchangeable, inspect.getgeneratorlocals(generator).values())
    )


def remember(place: list[Any], pause: Any) -> Any:
    """Keep a pause that is the same each time, unless it has parts that play might change."""
    if not place:
        place.append(pause if is_unchangeable(pause) else None)
    return pause


def begin_wrapped(wrap: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """As `begin`, for `enumerate`, `zip` or `reversed`."""
    fixed = all(type(each) is int or _is_fixed_sequence(each) for each in args) and not kwargs.get("strict")
    small = fixed and all(isinstance(each, int) or not each[10_000:] for each in args)
    return tuple(wrap(*args, **kwargs)) if small else wrap(*args, **kwargs)


def _is_fixed_sequence(items: Any) -> bool:
    return type(items) in _FIXED_SEQUENCES or (isinstance(items, tuple) and type(items).__iter__ is tuple.__iter__)


def advance(left: Any) -> tuple[Any, Any] | None:
    """The next item of a loop and what is then left, or None at the end."""
    if type(left) in _FIXED_SEQUENCES:
        return (left[0], left[1:]) if left else None
    if type(left) is Counting:
        return left.number, Counting(left.number + left.step, left.step)
    item = next(left, Unbound)
    return None if item is Unbound else (item, left)


class _Terms(tuple[Any, ...]):
    """The terms of a sum that cannot be added up as they come. From Python 3.12 on, floats would round otherwise."""

    __slots__ = ()


def add(got: Any, item: Any) -> Any:
    if type(got) is _Terms:
        return _Terms((*got, item))
    if type(item) is float and sys.version_info >= (3, 12):
        return _Terms((got, item))
    return got + item


def add_if_whole(got: Any, item: Any) -> Any:
    if type(got) is _Terms:
        return _Terms((*got, item))
    return got + item if type(item) in (int, bool, Fraction) else _Terms((got, item))


def best_if_plain(best: Callable[..., Any], items: tuple[Any, ...]) -> tuple[Any, ...]:
    return (best(items),) if all(map(is_face, items)) else items


def with_new(items: tuple[Any, ...], item: Any) -> tuple[Any, ...]:
    """The items of a set, in the order of adding."""
    return items if type(item) in SIMPLE and item in items else (*items, item)


def total(got: Any) -> Any:
    return sum(got) if type(got) is _Terms else got


_ALL: list[Any] = [
    *(advance, begin, begin_fresh, begin_wrapped, call, remember, Loose, Unbound, CellType, Pairs, Sliced, TakenWhile),
    *(add, add_if_whole, best_if_plain, total, with_new, check_built_in, check_unchanged, feed, picture),
    *(alike, counted, plain, ranked, rounded, summed, totalled, whole),
    *(as_bag, in_order, band, bands, bands_of_result, Grouping, mark),
    *(pauses.ask_choose, pauses.ask_draw, pauses.ask_pool, pauses.ask_reveal, pauses.ask_roll),
    *(dict, frozenset, list, locals, max, min, set, tuple, zip, NameError),
]
SUPPORT: dict[str, Any] = {each.__name__: each for each in (*_ALL, iter)}
