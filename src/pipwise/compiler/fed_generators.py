"""Gives a generator that pauses to ordinary Python, which cannot wait for its items.

The consumer is run again from the start after each item, until it asks for no more. That is the same as one run only
if the runs that stop short leave no trace, and nothing that they saw changes in between. Both are checked.
"""

import copyreg
import inspect
import sys
import warnings
import weakref
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterator
from enum import Enum
from itertools import cycle
from types import FunctionType, GeneratorType, ModuleType
from typing import Any

from pipwise.compiler.cells import contents
from pipwise.compiler.itertools_state import remaking
from pipwise.errors import PipwiseError
from pipwise.language import verbs
from pipwise.language.objects import parts_of
from pipwise.language.rules import Rule

BRACKETS = "Write the generator with square brackets, which roll and choose at once."

_PLAIN = (int, str, bool, bytes, range, type(None))
_BUILT_IN = (list, set, dict, str, bytes, bytearray, deque, Counter, OrderedDict, defaultdict)


class _NeedsMore(BaseException):
    pass


def feed(
    consumer: Callable[..., Any], items: tuple[Any, ...], last: bool, operands: tuple[Any, ...]
) -> tuple[Any, ...]:
    """`(result,)` of the consumer on the items so far, or `()` if it asks for more."""

    def supply() -> Iterator[Any]:
        yield from items
        if not last:
            raise _NeedsMore

    before, supplied = picture((items, operands)), supply()
    still_held = weakref.ref(supplied)
    try:
        with verbs.scores_held() as scores:
            result = consumer(supplied, *operands)
    except _NeedsMore:
        check_unchanged(before, (items, operands))
        return ()
    del supplied
    if still_held() is not None and not last:
        raise PipwiseError("a generator that rolls or chooses cannot be kept for later", BRACKETS)
    for amount in scores:
        verbs.score_again(amount)
    return (result,)


def check_unchanged(before: object, value: Any) -> None:
    if picture(value) != before:
        raise PipwiseError("things change while this takes from a generator that rolls or chooses", BRACKETS)


def check_built_in(owner: Any) -> None:
    """Only Python's own containers are known to take every item of a generator, one by one."""
    if type(owner) not in _BUILT_IN:
        message = f"a generator that rolls or chooses cannot be given to a {type(owner).__name__} in this way"
        raise PipwiseError(message, BRACKETS)


def picture(value: Any, around: tuple[int, ...] = ()) -> object:
    """All that `value` holds now, in a form that does not change with it."""
    if type(value) in _PLAIN:
        return value
    if isinstance(value, type | Enum | ModuleType | Rule | float) or id(value) in around:
        return repr(value) if isinstance(value, float | Enum) else None
    around = (*around, id(value))
    if type(value) in (set, frozenset):
        return frozenset(picture(each, around) for each in value)
    return tuple(picture(each, around) for each in _parts(value))


def _parts(value: Any) -> Any:
    if type(value) in (tuple, list):
        return value
    if isinstance(value, GeneratorType):
        held = inspect.getgeneratorlocals(value)
        return [held.get(name) for name in (".0", *value.gi_code.co_freevars)]
    if type(value) is dict:
        return value.items()
    if isinstance(value, FunctionType):
        return [value.__defaults__, *map(contents, value.__closure__ or ())]
    if whole := parts_of(value):
        return whole[1:]
    try:
        parts = reduction(value)
    except TypeError:  # what cannot be copied cannot be kept across the pause either
        return []
    return [] if isinstance(parts, str) else list(parts[1:])


def reduction(value: Any) -> tuple[Any, ...] | str:
    """How `copy` would make an equal object: a function, its arguments, state, items and pairs; or a global's name."""
    is_cycle = type(value) is cycle  # Python's own copy of one is not the same each time.
    if (is_cycle or sys.version_info >= (3, 14)) and (call := remaking(value)):
        return *call, None, (), ()
    reduce = copyreg.dispatch_table.get(type(value))
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # copying of itertools' objects
        parts = reduce(value) if reduce else value.__reduce_ex__(4)
    if isinstance(parts, str):
        return parts
    make, arguments, state, items, pairs = (*parts, None, None, None)[:5]
    return make, arguments, state, tuple(items or ()), tuple(pairs or ())
