"""How to make again the objects that a key has no recipe of its own for.

These are a library's. `copy` knows most of them. It falls short where an object looks into another, as a dict's view
does, or has an unseen order.
"""

import dis
import gc
import inspect
import warnings
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import islice
from types import CodeType, FunctionType, GeneratorType, MappingProxyType, MethodType, NoneType
from typing import Any

from pipwise.compiler.fed_generators import reduction
from pipwise.compiler.sets import SetWalk
from pipwise.errors import PipwiseError
from pipwise.language.blame import is_users_class
from pipwise.language.objects import attributes_of, layout_of, own_dict, slots_of
from pipwise.language.rules import Rule

_MAPPINGS: tuple[dict[Any, Any], ...] = ({}, OrderedDict())
_VIEWS: dict[type, str] = {
    type(getattr(mapping, part)()): part for mapping in _MAPPINGS for part in ("keys", "values", "items")
}
_WALKS: dict[type, tuple[Callable[[Any], Iterator[Any]], str]] = {
    type(walk(getattr({}, part)())): (walk, part) for walk in (iter, reversed) for part in ("keys", "values", "items")
}
_COPYING = {"__reduce__", "__reduce_ex__", "__getstate__", "__setstate__", "__getnewargs__", "__getnewargs_ex__"}
_ORDERED_WALK: type = type(iter(OrderedDict()))
_SET_WALK: type = type(iter(set()))


class CannotKeepError(PipwiseError):
    def __init__(self, value: Any, what: str = "", holder: str = "") -> None:
        what = what or f"a {type(value).__name__}"
        super().__init__(
            f"{what}{f' ({holder})' * bool(holder)} cannot be kept while the rule rolls or chooses",
            "Put list(...) around it."
            if issubclass(type(value), Iterator) and type(value).__module__ != "weakref"
            else "Keep numbers, text, lists, dicts, sets and dataclasses instead.",
        )
        self.value, self.what = value, what


@lru_cache(maxsize=256)
def is_plain_class(kind: type) -> bool:
    """Whether an object of this class is its `__dict__` and nothing more, as with most dataclasses."""
    return layout_of(kind) is object and is_users_class(kind) and bool(kind.__dictoffset__) and not slots_of(kind)


def reduce(value: Any) -> tuple[Any, ...] | None:
    """A function, its arguments, and the state, items, pairs and attributes of what it gives. None for a global."""
    if call := _remaking_call(value):
        return *call, None, (), (), None
    own = [base for base in type(value).__mro__ if is_users_class(base)]
    if any(not _COPYING.isdisjoint(vars(base)) for base in own):  # They may leave something out.
        raise CannotKeepError(value)
    attributes = own_dict(value)  # Some objects have one only once it is asked for, and then reduce otherwise.
    try:
        reduced = reduction(value)
    except TypeError:
        raise CannotKeepError(value) from None
    if not isinstance(reduced, str):
        make, arguments, state, *contents = reduced
        if type(state) is tuple:
            state = tuple([dict(each) if each is attributes and each is not None else each for each in state])
        state = dict(state) if type(state) is dict else state  # It may be the object's very own `__dict__`.
        return make, arguments, state, *contents, attributes_of(value) if own else None
    if "<locals>" in reduced:
        raise CannotKeepError(value)
    return None


def fill(made: Any, state: Any, items: tuple[Any, ...], pairs: tuple[Any, ...], own: dict[str, Any] | None) -> None:
    """Give a new object its contents."""
    if type(state) is int and type(made).__module__ == "builtins":  # the place of an iterator
        _move_to(made, state)
    elif state is not None and hasattr(type(made), "__setstate__"):
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # copying of itertools' objects
            made.__setstate__(state)
    elif state is not None:
        attributes, slots = state if isinstance(state, tuple) else (state, None)
        for name, value in ((attributes or {}) | (slots or {})).items():
            object.__setattr__(made, name, value)
    for name, value in (own or {}).items():
        object.__setattr__(made, name, value)
    for item in items:
        made.append(item)
    for key, value in pairs:
        made[key] = value


def _move_to(walk: Any, place: int) -> None:
    """A loop keeps its place even if its list is too short just now, but Python would not put it there."""
    items = _looked_into(walk, list)
    if items is None or place < (length := list.__len__(items)):
        walk.__setstate__(place)
        return
    list.extend(items, [None] * (place + 1 - length))
    walk.__setstate__(place)
    list.__delitem__(items, slice(length, None))


def _remaking_call(value: Any) -> tuple[Callable[..., Any], tuple[Any, ...]] | None:
    kind = type(value)
    if kind is Rule:
        return _rule, (value.function, value._seat(0))
    if kind is GeneratorType:
        return _generator_call(value)
    if kind is MethodType:
        return MethodType, (value.__func__, value.__self__)
    if kind is super:  # It would pass the question on to its object, and come back as a copy of that.
        return super, (value.__thisclass__, value.__self__)
    if kind is MappingProxyType:
        return MappingProxyType, (gc.get_referents(value)[0],)
    if kind in _VIEWS:
        return _view, (gc.get_referents(value)[0], _VIEWS[kind])
    if kind in _WALKS and (mapping := _looked_into(value, dict)) is not None:
        return _walk, (kind, mapping, len(mapping) - len(reduction(value)[1][0]))
    if kind is _ORDERED_WALK and (mapping := _looked_into(value, dict)) is not None:
        left = list(reduction(value)[1][0])
        done = len(mapping) - len(left)
        if left == list(mapping.items())[done:]:
            return _ordered_items, (mapping, done)
        if left != list(mapping)[done:]:  # it gives values, or goes backwards, and does not say which
            raise CannotKeepError(value)
    if kind is _SET_WALK and (items := _looked_into(value, set)) is not None:
        return SetWalk, (items, len(items), tuple(reduction(value)[1][0]))
    if kind.__module__ == "weakref":
        raise CannotKeepError(value, "a weak reference")
    is_array = any(base.__module__ == "numpy" and base.__name__ in ("ndarray", "void") for base in kind.__mro__)
    return _array_view_call(value) if is_array and type(value.base) not in (NoneType, bytes) else None


def _array_view_call(view: Any) -> tuple[Callable[..., Any], tuple[Any, ...]] | None:
    base = view.base
    if type(view).__name__ == "MaskedArray" and type(base).__name__ == "ndarray" and base.base is None:
        return None
    if not type(view).__name__ == type(base).__name__ == "ndarray":
        raise CannotKeepError(view, "this kind of view into an array")
    if not base.flags.c_contiguous or view.dtype.hasobject:
        raise CannotKeepError(view)
    return type(view), (view.shape, view.dtype, base, view.ctypes.data - base.ctypes.data, view.strides)


def _generator_call(generator: "GeneratorType[Any, Any, Any]") -> tuple[Callable[..., Any], tuple[Any, ...]]:
    """What is left of a generator expression with one `for` is the same expression on what is left of its iterable."""
    code, state = generator.gi_code, inspect.getgeneratorstate(generator)
    if state == inspect.GEN_CLOSED:
        return iter, ((),)
    if code.co_name == "<genexpr>" and (state == inspect.GEN_CREATED or _has_one_loop(code)):
        made_by = [each for each in gc.get_referents(generator) if getattr(each, "__code__", None) is code]
        left = inspect.getgeneratorlocals(generator)[".0"]
        if made_by and (state == inspect.GEN_CREATED or isinstance(left, Iterator)):  # Else its place is hidden.
            return made_by[0], (left,)
    raise CannotKeepError(generator)


@cache
def _has_one_loop(code: CodeType) -> bool:
    return sum(step.opname == "FOR_ITER" for step in dis.get_instructions(code)) == 1


def _looked_into(walk: Iterator[Any], kind: type) -> Any:
    return next((each for each in gc.get_referents(walk) if isinstance(each, kind)), None)


def _rule(function: FunctionType, swapped: int) -> Any:
    return Rule(function, {}).by(swapped)


def _view(mapping: dict[Any, Any], part: str) -> Any:
    return getattr(OrderedDict if isinstance(mapping, OrderedDict) else dict, part)(mapping)


def _ordered_items(mapping: OrderedDict[Any, Any], done: int) -> Iterator[Any]:
    return _past(iter(OrderedDict.items(mapping)), done)


def _walk(kind: type, mapping: dict[Any, Any], done: int) -> Iterator[Any]:
    way, part = _WALKS[kind]
    return _past(way(getattr(dict, part)(mapping)), done)


def _past(walk: Iterator[Any], done: int) -> Iterator[Any]:
    deque(islice(walk, done), maxlen=0)
    return walk
