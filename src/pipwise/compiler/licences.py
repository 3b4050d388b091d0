"""Works out from the user's classes what the compiler may count on."""

from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from functools import cached_property
from inspect import unwrap
from types import FunctionType, GetSetDescriptorType, MemberDescriptorType
from typing import Any

from pipwise.compiler.callees import Callees
from pipwise.compiler.iterators import keeps_iterators
from pipwise.compiler.purity import Purity
from pipwise.compiler.scopes import own_names
from pipwise.compiler.shortcuts import Licence, Shortcut
from pipwise.compiler.source import helper_tree
from pipwise.language import verbs
from pipwise.language.blame import is_users_file
from pipwise.language.objects import is_frozen
from pipwise.language.reach import Reach
from pipwise.language.rules import Rule

_BUILT_IN_NAMES = {name for kind in (list, dict, set, str, int, deque, Counter, OrderedDict) for name in dir(kind)}

_METHODS = (FunctionType, Rule, classmethod, staticmethod, type)

_NEVER_IMPLIED = {"init", "post_init", "new", "init_subclass", "set_name", "class_getitem", "call", "enter", "exit"}
_NEVER_IMPLIED |= {"set", "setattr", "setitem", "delete", "delattr", "delitem", "annotate", "annotate_func"}
_NEVER_IMPLIED |= {"copy", "deepcopy", "getstate", "setstate", "reduce", "reduce_ex", "getnewargs", "replace"}
_NEVER_IMPLIED |= {f"i{sign}" for sign in ("add", "sub", "mul", "truediv", "floordiv", "mod", "and", "or", "xor")}
"""The special methods that no pure expression can run."""


def licence_for(reach: Reach, shortcuts: frozenset[Shortcut]) -> Licence:
    if reach.open:
        return Licence(shortcuts)
    members = [(kind, *item) for kind in reach.classes for item in vars(kind).items() if _is_written(item[1])]
    names = {name for _, name, _ in members} | reach.stored
    if any(each is Counter or type(each) is Counter for each in reach.values()):
        names.add("__neg__")  # It drops counts, so three of them are not one.
    if any(each is OrderedDict or isinstance(each, OrderedDict) for each in reach.values()):
        names.update(("__or__", "__ror__"))  # These give another, whose `==` sees order.
    fills = any(each is defaultdict or isinstance(each, defaultdict) for each in reach.values())
    licence = Licence(shortcuts, frozenset(names & _BUILT_IN_NAMES), frozenset({"__missing__"} if fills else ()))
    if not _may_swap_methods(reach, names):
        computed = {name for _, name, member in members if not isinstance(member, _METHODS)}
        changing, held = computed | reach.stored, _fields(reach.classes)
        licence = licence._replace(methods=frozenset(names - changing - held), fields=held - changing)
    hooks = list(_hooks(members))
    if hooks or reach.has(verbs.say):  # Little else gains by knowing, and it takes time to find out.
        licence = licence._replace(keeps_iterators=keeps_iterators(reach))
    while loud := {name for name, code in hooks if licence.is_quiet(name) and not _is_quiet(code, licence)}:
        licence = licence._replace(loud=frozenset(loud).union(licence.loud or ()))
    return licence


def _may_swap_methods(reach: Reach, members: set[str]) -> bool:
    """Whether what an attribute stands for may change with no assignment that names it."""
    hooks = not members.isdisjoint(("__getattr__", "__getattribute__", "__class__"))
    return hooks or reach.has(setattr, delattr, vars) or not reach.names.isdisjoint(("__dict__", "__setattr__"))


def _fields(classes: list[type]) -> frozenset[str]:
    found, others = set[str](), set(_BUILT_IN_NAMES)
    for kind in classes:
        own = {each.name for each in fields(kind)} if is_dataclass(kind) else set(getattr(kind, "_fields", ()))
        found |= own
        others |= set(dir(kind)) - own
        others.update(name for each in getattr(kind, "__members__", {}).values() for name in dir(each))
    return frozenset(found - others)


def _is_written(member: Any) -> bool:
    """Whether a member of a class may run the user's code, unlike those that `dataclass` and `Enum` supply."""
    function = unwrap(member) if callable(member) or isinstance(member, classmethod) else member
    if isinstance(function, FunctionType):
        return is_users_file(function.__code__.co_filename) and function.__code__.co_filename != "<string>"
    is_field = type(member) in (MemberDescriptorType, GetSetDescriptorType) or type(member).__name__ == "_tuplegetter"
    is_built_in = hasattr(function, "__objclass__") or isinstance(getattr(function, "__self__", None), type)
    return not (is_field or is_built_in) and (callable(function) or hasattr(type(member), "__get__"))


def _hooks(members: list[tuple[type, str, Any]]) -> Iterator[tuple[str, Any]]:
    """The code that Python runs with no call to show it, by name. None stands for code that is sure to store."""
    for kind, name, member in members:
        if isinstance(member, cached_property):
            yield name, member.func if is_frozen(kind) else None
        elif hasattr(member, "fget"):
            yield name, member.fget
        elif name.startswith("__") and name.endswith("__"):
            if name.strip("_") not in _NEVER_IMPLIED:
                yield name, member
        elif not isinstance(member, _METHODS):
            yield name, None


def _is_quiet(function: Any, licence: Licence, callers: tuple[Any, ...] = ()) -> bool:
    """Whether all that a function does is to work out pure expressions, name them, and return one."""
    if not isinstance(function, FunctionType) or function in callers or not (tree := helper_tree(function)):
        return False
    own = own_names(tree) | set(function.__code__.co_freevars)
    purity = Purity(tree, Callees(function.__globals__, tree, own, (), licence))
    purity.is_pure_helper = lambda helper: _is_quiet(helper, licence, (*callers, function))
    return purity.only_works_out(tree.body)
