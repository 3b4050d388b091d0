"""What the kernel asks Python for. Each is run once for each distinct set of operands, with all that they lead to."""

from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass
from enum import EnumType
from itertools import islice
from operator import setitem
from typing import Any, NoReturn

from pipwise.compiler.sorts import is_face
from pipwise.dice.exact import Exact
from pipwise.explore.explorer import UnsuitedError
from pipwise.explore.heap.cells import FIRST_SHAPE
from pipwise.explore.heap.codec import TOO_MUCH, UNORDERED, Objects, Shape, Store
from pipwise.language import verbs
from pipwise.language.objects import slots_of
from pipwise.language.pauses import Audience, Pause
from pipwise.machine.constants import has_changed, picture_of
from pipwise.machine.library_objects import is_plain_class

Run = Callable[[Sequence[int]], list[int]]
Blindness = Callable[[list[set[Any]], list[Any]], bool]
"""Whether an operation is the same whatever the order of these sets, which its operands are or lead to."""

_LONGEST_LOOP, _MOST_LOOKED_AT = 50_000, 200
_CONTAINERS = (list, dict, set, deque, Counter, OrderedDict, defaultdict)


class _Paused(BaseException):
    """The rule's `except Exception` cannot swallow it."""


class Host:
    """Stands behind the verbs while an operation runs."""

    def __init__(self) -> None:
        self.gain: Exact = 0
        self.paused = False

    def score(self, amount: Exact) -> None:
        self.gain += amount

    def say(self, text: str) -> None:
        pass

    def show(self, values: tuple[Any, ...], to: Audience) -> None:
        pass

    def ask(self, pause: Pause) -> NoReturn:
        self.paused = True
        raise _Paused


def operation_of(store: Store, apply: Callable[..., Any], count: int, is_blind: Blindness | None = None) -> Run:
    """Its results are what `apply` gives, the score gained, and the objects that are new or changed."""

    def run(given: Sequence[int]) -> list[int]:
        objects, host = Objects(store, given[3]), Host()
        operands = [objects.value(word) for word in given[:3]][:count]
        if objects.sets and not (is_blind and is_blind(objects.sets, operands)):
            raise UnsuitedError(UNORDERED)
        constants = [each for each in operands if id(each) in store.constants and not callable(each)]
        before = [_look_at(each, apply is setitem) for each in constants]
        try:
            with verbs.hosted(host):
                result = apply(*operands)
        except _Paused:
            result = None
        if host.paused:
            raise UnsuitedError("it rolls or chooses in ordinary Python")
        if any(map(_differs, before, (_look_at(each, apply is setitem) for each in constants))):
            raise UnsuitedError("it changes something that lives outside the rule")
        return [objects.word(result), objects.word(host.gain), *objects.written()]

    return run


def _differs(before: Any, now: Any) -> bool:
    return has_changed(before, now) if type(before) is type(now) is list else bool(before != now)


def _look_at(constant: Any, is_stored_in: bool) -> object:
    """What a constant holds, one level deep. For a large one its length must do, unless it is sure to be written to."""
    if not is_stored_in and type(constant) in _CONTAINERS and len(constant) > _MOST_LOOKED_AT:
        return len(constant)
    return picture_of(constant)


def shallow(sets: list[set[Any]], operands: list[Any]) -> bool:
    """For an operation that is blind to the order of an operand that is a set of plain faces."""
    return all(any(each is operand for operand in operands) and all(map(is_face, each)) for each in sets)


def all_sets(sets: list[set[Any]], operands: list[Any]) -> bool:
    return shallow(sets, operands) and all(type(each) is set for each in operands)


def one_set(sets: list[set[Any]], operands: list[Any]) -> bool:
    return shallow(sets, operands) and type(operands[0]) is set and all(map(is_face, operands[1:]))


def has_plain_truth(sets: list[set[Any]], operands: list[Any]) -> bool:
    kind: type = type(operands[0])
    return kind in _CONTAINERS or not (hasattr(kind, "__bool__") or hasattr(kind, "__len__"))


def blindness_of(callee: Any) -> Blindness | None:
    """For the functions that look into nothing that they are given."""
    if callee is isinstance:
        return lambda _, operands: (
            type(operands[-1]) is type and in_class(type(operands[0]), "__getattribute__") is object.__getattribute__
        )
    if type(callee) is type and is_dataclass(callee) and is_plain_class(callee):
        is_made_up = getattr(getattr(callee.__init__, "__code__", None), "co_filename", None) == "<string>"
        stores = all(not hasattr(type(in_class(callee, each.name)), "__set__") for each in fields(callee))
        is_plain = in_class(callee, "__setattr__") is object.__setattr__ and callee.__new__ is object.__new__
        return (
            (lambda *_: True) if is_made_up and stores and is_plain and not hasattr(callee, "__post_init__") else None
        )
    return has_plain_truth if callee is bool else None


def without_score(run: Run) -> Run:
    """For an operation that the kernel may ask for more or less often than Python would run it."""

    def checked(given: Sequence[int]) -> list[int]:
        results = run(given)
        if results[1]:
            raise UnsuitedError("a comparison scores")
        return results

    return checked


def are_same(first: Any, second: Any) -> bool:
    """Whether they count as one item in a list, and as one key too."""
    if (equal := bool(first == second)) != bool(second == first) or (equal and _hash(first) != _hash(second)):
        raise UnsuitedError("two values are equal in one way and not in another")
    return equal


def _hash(value: Any) -> int | None:
    try:
        return hash(value)
    except TypeError:
        return None


def are_identical(first: Any, second: Any) -> bool:
    if type(first) is tuple and type(second) is tuple:
        raise UnsuitedError("it asks whether two tuples are the very same")
    return first is second


def to_walk(store: Store, items: Any, view: str) -> Any:
    """A tuple of the items, where nothing can change them meanwhile, and otherwise an iterator."""
    kind: Any = type(items)
    walk = getattr(kind, "__iter__", None)
    is_fixed = kind in _CONTAINERS and store.word(items) is not None
    is_fixed |= not view and (kind in (range, str) or walk in (tuple.__iter__, frozenset.__iter__, EnumType.__iter__))
    items = getattr(items, view)() if view else items
    if is_fixed and len(listed := tuple(islice(items, _LONGEST_LOOP + 1))) <= _LONGEST_LOOP:
        return listed
    if is_fixed or store.word(walk := iter(items)) is not None:
        raise UnsuitedError(TOO_MUCH)
    return walk


def listed_at_once(make: Callable[..., Any], /, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
    """For `combinations` and the like, which take all that they need as they are made."""
    if len(listed := tuple(islice(make(*args, **kwargs), _LONGEST_LOOP + 1))) > _LONGEST_LOOP:
        raise UnsuitedError(TOO_MUCH)
    return listed


def unpacked(items: Any, length: int) -> tuple[Any, ...]:
    if len(listed := tuple(islice(items, length + 1))) != length:
        raise ValueError
    return listed


def parted(items: Any, before: int, after: int) -> tuple[Any, ...]:
    """As unpacking with a star does."""
    if (end := len(listed := list(items)) - after) < before:
        raise ValueError
    return *listed[:before], listed[before:end], *listed[end:]


def lookup_of(store: Store, number_for: Callable[[Shape], int]) -> Run:
    return lambda given: [number_for(store.shapes[(given[0] >> 1) - FIRST_SHAPE])]


def in_class(kind: type, name: str) -> Any:
    return next((vars(base)[name] for base in kind.__mro__ if name in vars(base)), None)


def field_number(shape: Shape, name: str, *ways: str) -> int:
    """The place of a field that each of `ways`, `__getattribute__` or `__setattr__`, would go straight to; else -1."""
    member = in_class(shape.kind, name)
    is_plain = all(in_class(shape.kind, way) is vars(object)[way] for way in ways)
    if shape.kind.__dictoffset__:
        is_plain &= not hasattr(type(member), "__set__") and not hasattr(type(member), "__delete__")
    else:
        is_plain &= member is slots_of(shape.kind).get(name)
    return shape.names.index(name) if is_plain and name in shape.names else -1


def member_number(shape: Shape, name: str, members: list[Any]) -> int:
    """Which of these methods or properties the name stands for; else -1."""
    member = in_class(shape.kind, name)
    if name in shape.names or in_class(shape.kind, "__getattribute__") is not object.__getattribute__:
        return -1
    return next((at for at, each in enumerate(members) if each is member), -1)
