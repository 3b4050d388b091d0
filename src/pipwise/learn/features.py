"""Turns the values of a state into numbers, each under a key that says where in the state it was found.

A key is the sum of a code for each step on the way: the variable, and then each field, position or key of a dict. The
items of a collection are also *pooled*: added up, and counted by value, whatever their position. Keys are the same in
every process, and `native/descriptions.py` gives the same ones.

Where sides have scores of their own, a state is also told from the *view* of the side that decides, so that what one
seat learns serves them all. A rule then has the same keys in every seat, and a list with an item for each side is told
again, from that side's item on.
"""

import ast
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from math import isfinite, log2
from typing import Any
from zlib import crc32

from pipwise.compiler.cells import Unbound
from pipwise.compiler.program import Site
from pipwise.compiler.source import Source
from pipwise.compiler.syntax import HIDDEN
from pipwise.explore.native.search import SCATTER
from pipwise.language.blame import is_users_class
from pipwise.language.objects import attributes_of
from pipwise.language.pauses import Choice, Handful, Pause, Reveal
from pipwise.language.rules import AnyRule

Features = list[tuple[int, int]]
"""Keys with amounts. Amounts under one key add up."""

UNIT, UNITS = 64, 1024
"""The amount that stands for 1, and how many of one unit of measure make the next."""
KEY_BITS = (1 << 31) - 1
"""The bits of a key."""
LARGEST, MOST_STEPS, MOST_POSITIONS, MOST_COUNTED, MOST_FEATURES = 1 << 20, 4, 32, 30, 4000
SEAT, SIZE_IN_BITS, FINE, COARSE, LENGTH, EACH, LAST, PRESENT, AGAIN, HELD_VALUES = range(-10, 0)
"""Steps that are no position. Those below `SEAT` are places round the table."""

_LIST_WALK: type = type(iter([]))


@lru_cache(maxsize=1 << 16)
def code(part: int, salt: int) -> int:
    mixed = ((part + (salt << 32) + 1) * SCATTER) % (1 << 64)
    return ((mixed ^ (mixed >> 32 & 0xFFFFFFFF)) * SCATTER) >> 33 & KEY_BITS


def text_code(text: str) -> int:
    return crc32(text.encode(errors="replace")) & KEY_BITS


def identity(value: Any) -> int:
    """A code for what a value is. All that can change have the code 0."""
    if type(value) is int:
        return code(value, MOST_STEPS + 1)
    if type(value) is tuple or _is_record(value):
        total = 0
        for item in value if isinstance(value, tuple) else attributes_of(value).values():
            total = code(total, identity(item))
        return total
    if isinstance(value, Enum):
        return text_code(str(value.name))
    if isinstance(value, frozenset):
        return sum(map(identity, value)) & KEY_BITS
    if value is None or type(value) in (bool, str, float, Fraction):
        return text_code(repr(value))
    return text_code(value.__name__) if callable(value) and hasattr(value, "__name__") else 0


def _is_record(value: Any) -> bool:
    is_frozen = getattr(getattr(type(value), "__dataclass_params__", None), "frozen", False)
    return is_frozen or (isinstance(value, tuple) and type(value) is not tuple)


class Description:
    """The features of one state, as they are gathered."""

    def __init__(self, sides: int, view: int) -> None:
        self._sides, self._view = sides, view
        self.features: Features = []
        self._met: dict[int, int] = {}

    def _add(self, key: int, amount: Any = 1) -> None:
        self.features.append((key & KEY_BITS, int(max(-LARGEST, min(amount, LARGEST)) * UNIT)))

    def value(self, value: Any, key: int, depth: int, pooled: bool) -> None:
        kind: type = type(value)
        if value is Unbound or len(self.features) > MOST_FEATURES:
            return
        if kind is bool:
            self._add(key, value)
        elif kind is int or kind is Fraction or (kind is float and isfinite(value)):
            self._number(value, key, depth, pooled)
        elif kind is str and not pooled:
            self._text(value, key, depth)
        elif kind is range:
            self._add(key, value.start)
            self._add(key + code(LENGTH, depth), max(0, -((value.start - value.stop) // value.step)))
        elif kind is _LIST_WALK or kind is enumerate:
            parts = value.__reduce__()
            self._add(key, parts[1][1] if kind is enumerate else parts[2] if len(parts) > 2 else 0)
        elif isinstance(value, Iterator):
            self._add(key, getattr(value, "__length_hint__", int)())
        elif isinstance(value, Enum | str) or not (is_users_class(kind) or isinstance(value, _COLLECTIONS)):
            self._add(key + code(identity(value), depth))
        elif depth < MOST_STEPS:
            self._whole(value, key, depth, pooled)

    def _number(self, number: Any, key: int, depth: int, pooled: bool) -> None:
        """One that is too large or too small for an amount is also given in other units."""
        self._add(key, number)
        if type(number) is int and pooled and abs(number) <= MOST_COUNTED:
            self._add(key + code(identity(number), depth))
        if abs(number) > LARGEST // 4:
            self._add(key + code(COARSE, depth), number // UNITS)
        elif type(number) is not int and abs(number) < 1:
            self._add(key + code(FINE, depth), number * UNITS * UNITS)
        if abs(number) > LARGEST * UNITS:
            self._add(key + code(SIZE_IN_BITS, depth), log2(abs(int(number))) * UNITS * (1 if number > 0 else -1))

    def _text(self, text: str, key: int, depth: int) -> None:
        """A word that is built up in play is never met twice, so its letters count too."""
        self._add(key + code(identity(text), depth))
        self._add(key + code(LENGTH, depth), len(text))
        if len(text) <= MOST_POSITIONS:
            self._add(key + code(identity(text[-1:]), LAST))
            self.features += [((key + code(ord(letter), EACH)) & KEY_BITS, UNIT) for letter in text]

    def _whole(self, value: Any, key: int, depth: int, pooled: bool) -> None:
        if isinstance(value, tuple | frozenset) or _is_record(value):
            if pooled:
                self._add(key + code(identity(value), depth))
        elif not pooled and (first := self._met.setdefault(id(value), key)) != key:
            self._add(key + code(first & KEY_BITS, AGAIN))
        if not isinstance(value, _COLLECTIONS) or _is_record(value):
            fields = value._asdict() if hasattr(value, "_asdict") else attributes_of(value)
            for name, field in fields.items():
                self.value(field, key + code(text_code(str(name)), depth), depth + 1, pooled)
            return
        self._add(key + code(LENGTH, depth), len(value))
        for at, item in enumerate(value):
            if isinstance(value, dict):
                entry = key + code(identity(item), depth)
                self._add(entry + code(PRESENT, depth))
                self.value(value[item], entry, depth + 1, pooled)
                continue
            if isinstance(value, set | frozenset) and type(item) is int and abs(item) > MOST_COUNTED:
                self._add(key + code(identity(item), depth))
            if not isinstance(value, set | frozenset) and at < MOST_POSITIONS:
                self.value(item, key + code(at, depth), depth + 1, pooled)
            if type(value) in (list, tuple) and len(value) == self._sides > 1 and depth < 2 and not pooled:
                self.value(item, key + code(SEAT - 1 - (at - self._view) % self._sides, depth), depth + 1, False)
            if not isinstance(value, set | frozenset) and at == len(value) - 1:
                self.value(item, key + code(LAST, depth), depth + 1, True)
            self.value(item, key + code(EACH, depth), depth + 1, True)


_COLLECTIONS = (list, tuple, dict, set, frozenset, deque)


def program_code(site: Site, sides: int) -> int:
    """With two opposed sides, a rule has keys of its own for each way round of them."""
    return code(text_code(site.program.source.code.co_qualname), 0 if sides else site.program.swapped)


def rule_at(site: Site, sides: int) -> object:
    """The same for sites whose variables have the same keys."""
    return site.program.source.code if sides else site.program


def site_key(site: Site, sides: int) -> int:
    """It goes by how many calls come before it in the rule, so that comments and layout have no say."""
    call = site.wait and site.wait.call
    end = (call.end_lineno or 0, call.end_col_offset or 0) if call else (0, 0)
    return code(program_code(site, sides), bisect_left(_ends_of_calls(site.program.source.rule), end))


@lru_cache(maxsize=256)
def _ends_of_calls(rule: AnyRule) -> list[tuple[int, int]]:
    calls = (node for each in Source(rule).tree.body for node in ast.walk(each) if isinstance(node, ast.Call))
    return sorted((call.end_lineno or 0, call.end_col_offset or 0) for call in calls)


def variable_keys(site: Site, sides: int) -> list[int]:
    """The compiler's own variables go by their order, since their names hang on how the rule was compiled."""
    hidden = [name for name in site.names if HIDDEN in name]
    names = [f"{HIDDEN}{hidden.index(name)}" if HIDDEN in name else name for name in site.names]
    return [code(program_code(site, sides), text_code(name)) for name in names]


def pause_features(pause: Pause) -> Features:
    """The variables that made the dice or the options may be gone. These keys are added to that of the site."""
    if isinstance(pause, Choice | Reveal):
        choices = pause if isinstance(pause, Reveal) else (pause,)
        amounts: list[Any] = [part for choice in choices for part in (len(choice.options), choice.side)]
    else:
        _, faces, weights, _ = pause.die
        numbers = [face * weight for face, weight in zip(faces, weights, strict=True) if type(face) in (int, bool)]
        size = pause.size if isinstance(pause, Handful) else 1
        amounts = [
            size,
            len(faces),
            Fraction(sum(numbers), sum(weights) or 1),
            Fraction(sum(weights[:1]), sum(weights) or 1),
        ]
    return [(code(at, 0), int(max(-LARGEST, min(each, LARGEST)) * UNIT)) for at, each in enumerate(amounts)]
