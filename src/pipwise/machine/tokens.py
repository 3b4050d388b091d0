"""Tokens: hashable stand-ins for unchangeable values, which know types, so that `1`, `1.0` and `True` stay apart.

An int, a str or None is its own token. Any other value shares one `Fixed` with all that are the same in every part.

A user's record counts as unchangeable if it is a tuple or a frozen dataclass, and the rule never asks which of two
such is which. Python can still change one, as `cached_property` does, so each is watched: see `changed_kinds`.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Mapping
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from operator import is_
from types import BuiltinFunctionType, CodeType, FunctionType, GenericAlias, ModuleType
from typing import Any

from pipwise.compiler.program import Site
from pipwise.compiler.shortcuts import Licence, Shortcut
from pipwise.dice.die import hashes_by_value
from pipwise.language.blame import is_users_class
from pipwise.language.objects import attributes_of, is_frozen, memos_of
from pipwise.language.rules import Rule
from pipwise.machine.constants import Constants
from pipwise.machine.hidden_chance import DICE_LIBRARIES

OWN_TOKENS = frozenset({int, str, type(None), Site})
_all_own = OWN_TOKENS.issuperset
_BUILT_IN = frozenset({list, dict, set, Counter, defaultdict, deque, type(iter([]))})
_ALL = slice(None)
_BY_IDENTITY = (type, Enum, ModuleType, GenericAlias)


class Fixed:
    """The token of an unchangeable value."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value


CHANGEABLE = Fixed(None)
"""Stands for a value that has no token."""


class Tokens:
    def __init__(self, constants: Constants, licence: Licence, changeable: Collection[type]) -> None:
        """Records of the classes in `changeable` have been seen to change."""
        self._constants = constants
        self._is_quiet = licence.is_quiet
        self._merging = licence.allows(Shortcut.MERGING) and not constants.reach.tells_records_apart
        self.known: dict[int, Fixed] = {id(each): Fixed(each) for each in (True, False)}
        self._interned: dict[object, Fixed] = {}
        self._changeable = set(changeable)
        self._watched: list[tuple[Any, dict[str, Any]]] = []
        self.has_sets = False
        """Whether a set of several items has been kept across a pause."""
        self.set_order = 0
        """With 1 or -1, such a set comes back lowest first or highest first, to see whether its order matters."""
        self.bulk = 0
        """How many items the interned values hold, as a measure of work."""

    def token(self, value: Any) -> Any:
        kind = type(value)
        if kind in OWN_TOKENS:
            return value
        if known := self.known.get(id(value)):
            return known
        if kind is tuple:
            return self._compound(kind, value, value)
        if id(value) in self._constants.objects:
            return self._intern(None, value)
        if kind in _BUILT_IN:
            return CHANGEABLE
        if kind in self._changeable:
            return self._unless_cached(value)
        if isinstance(value, tuple):
            if not self._merging and is_users_class(kind):
                return CHANGEABLE
            items = tuple.__getitem__(value, _ALL)
            return self._record(kind, items, value) if kind.__dictoffset__ else self._compound(kind, items, value)
        if kind is frozenset:
            return self._compound(kind, value, value)  # with its order, which a loop can see
        if kind is float:
            return self._intern((kind, value.hex()), value)
        if isinstance(value, _BY_IDENTITY):
            return self._intern(None, value)
        if kind is CodeType:  # A lambda is compiled once for each way of reaching it.
            return self._intern((kind, value, value.co_filename), value)
        if issubclass(kind, Fraction) and not is_users_class(kind):
            return self._intern((kind, value.numerator, value.denominator), value)
        if kind in (complex, range, bytes, Decimal) or (kind.__module__ == "numpy" and hasattr(value, "hex")):
            return self._intern((kind, repr(value)), value)
        if kind.__module__ == "numpy" and hashes_by_value(value) and hasattr(value, "item") and value.base is None:
            return self._intern((kind, value.tobytes()), value)
        return self._other_token(kind, value)

    def _other_token(self, kind: type, value: Any) -> Any:
        if kind is FunctionType:  # Two that were made by one line are not equal, so such a one is not a value.
            return CHANGEABLE if "<locals>" in value.__code__.co_qualname else self._intern(None, value)
        if kind is Rule:
            return self._compound(kind, (value.function, value._seat(0)), value)
        if kind is BuiltinFunctionType and isinstance(value.__self__, ModuleType | None):
            return self._intern(None, value)
        if kind.__module__.partition(".")[0] in DICE_LIBRARIES and isinstance(value, Mapping):
            return self._compound(kind, [part for item in value.items() for part in item], value)
        options = getattr(kind, "__dataclass_params__", None)
        by_identity = any(getattr(kind, name) is getattr(object, name) for name in ("__eq__", "__hash__"))
        by_fields = options and is_frozen(kind) and not by_identity
        if by_fields and (self._merging or not is_users_class(kind)):
            return self._record(kind, (), value)
        if options:
            self._changeable.add(kind)
        return self._unless_cached(value)

    def _unless_cached(self, value: Any) -> Fixed:
        is_cached = self._constants.has_caches and self._constants.is_cached(value)
        return self._intern(None, value) if is_cached else CHANGEABLE

    def _record(self, head: object, items: tuple[Any, ...], value: Any) -> Fixed:
        held = self._attributes(value)
        token = self._compound((head, *held), (*items, *held.values()), value)
        if token.value is value:
            self._watched.append((value, held))
        return token

    def _attributes(self, value: Any) -> dict[str, Any]:
        """Without what a `cached_property` has stored, if that cannot change, and working it out again is harmless."""
        held = attributes_of(value)
        kind: type = type(value)
        for name in memos_of(kind).keys() & held.keys():
            if not is_users_class(kind) or (self._is_quiet(name) and self.token(held[name]) is not CHANGEABLE):
                del held[name]
        return held

    def changed_kinds(self) -> set[type]:
        """The classes of the records that have changed since they were given a token."""
        changed = set()
        for value, before in list(self._watched):
            now = self._attributes(value)
            if now.keys() != before.keys() or not all(map(is_, now.values(), before.values())):
                changed.add(type(value))
        return changed

    def pin(self, value: Any) -> Fixed:
        """The token that stands for this very object."""
        return self.known.get(id(value)) or self._intern(None, value)

    def _compound(self, head: object, parts: Any, value: Any) -> Fixed:
        if _all_own(map(type, parts)):
            key = (head, *parts)
        else:
            known, token = self.known.get, self.token
            key = (head, *[each if type(each) in OWN_TOKENS else known(id(each)) or token(each) for each in parts])
        if found := self._interned.get(key):
            return found
        self.bulk += len(key)
        return CHANGEABLE if CHANGEABLE in key else self._intern(key, value)

    def _intern(self, key: object, value: Any) -> Fixed:
        """The token for `key`, or with None for this very object, which it keeps alive so that its id is safe."""
        if (found := self._interned.get(key)) is None:
            found = self.known[id(value)] = Fixed(value)
            if key is not None:
                self._interned[key] = found
        return found
