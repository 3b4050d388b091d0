"""The shortcuts that solving may take, and the facts on which the compiler may take them."""

from collections import deque
from enum import Enum
from typing import NamedTuple

_BUILT_IN_METHODS = {name for kind in (list, dict, set, str, deque) for name in dir(kind)} | {"subtract"}


class Shortcut(Enum):
    """Each applies only where its condition is shown to hold. If the audit finds one at fault, it is left out."""

    ROUNDING = "adding up floats in another order"
    SORTING = "sorting lists, sets and dicts"
    SILENCE = "skipping narration"
    BANDING = "counting faces as one"
    MERGING = "merging equal records"
    FOLDING = "folding rolls and calls together"
    FORGETTING = "forgetting variables"
    SHARING = "sharing a call among its callers"
    NATIVE = "machine code"


class Licence(NamedTuple):
    """What the compiler may count on, for a rule and all that it reaches. The default is to count on nothing."""

    shortcuts: frozenset[Shortcut] = frozenset()
    overridden: frozenset[str] | None = None
    """The methods and operators of built-in types that some other object in play has too. None if any may be."""
    loud: frozenset[str] | None = None
    """The properties and special methods that may do more than give a value. None if any may."""
    keeps_iterators: bool = True
    """Whether a variable or a field might hold one."""
    methods: frozenset[str] = frozenset()
    """The user's methods that nothing takes the place of during play."""
    fields: frozenset[str] = frozenset()
    """The attributes that a named tuple, a dataclass or an enum in play can only have as a field of a record."""
    hides: bool = False
    """Whether the rule has secrets. What a side sees may then tell it something, even if the rule never reads it."""
    marks: bool = False
    """Whether calls and the passes of loops are to be told, as in `marks`."""

    def allows(self, shortcut: Shortcut) -> bool:
        return shortcut in self.shortcuts

    def is_built_in(self, *names: str) -> bool:
        """Whether these methods can only be Python's own, whatever they are called on."""
        return self.overridden is not None and self.overridden.isdisjoint(names)

    def is_fixed(self, name: str) -> bool:
        """Whether an object has this method for good, so that it cannot matter when it is looked up."""
        return name in self.methods or (name in _BUILT_IN_METHODS and self.is_built_in(name))

    def is_quiet(self, name: str) -> bool:
        """Whether reading this attribute, or using this special method, is sure to change nothing and score nothing."""
        return self.loud is not None and name not in self.loud

    @property
    def operators_are_quiet(self) -> bool:
        """Whether that holds for every operator, and for `str`, `len` and the like. Looking up a key is apart."""
        return self.loud is not None and not any(name.startswith("__") for name in self.loud - {"__missing__"})
