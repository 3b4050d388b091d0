"""Tells which calls in a rule are pauses."""

import ast
import builtins
import math
import operator
from collections import Counter, deque
from collections.abc import Callable, Collection, Mapping
from copy import copy
from types import CodeType, FunctionType, ModuleType
from typing import Any

from pipwise.compiler.scopes import Comprehension, Function, head_of, inner_parts, outer_names, own_names
from pipwise.compiler.shortcuts import Licence
from pipwise.compiler.syntax import HIDDEN
from pipwise.language import pauses, verbs
from pipwise.language.rules import Rule

UNKNOWN: Any = object()

EAGER = (Counter, deque, dict, frozenset, list, math.fsum, math.prod, max, min, set, sorted, sum, tuple)
"""Functions that take every item before they give anything."""

LAZY = (enumerate, filter, iter, map, reversed, zip)
"""Functions that wrap an iterable, and take its items later."""

_ASKS: dict[int, Callable[..., pauses.Pause]] = {
    id(verbs.roll): pauses.ask_roll,
    id(verbs.pool): pauses.ask_pool,
    id(verbs.draw): pauses.ask_draw,
    id(verbs.choose): pauses.ask_choose,
    id(verbs.reveal): pauses.ask_reveal,
}

_LONGEST_TABLE = 500

CallEnd = tuple[int | None, int | None]
"""The line and column at which a call ends, which tells it from every other."""


def end_of(node: ast.expr | ast.stmt) -> CallEnd:
    return node.end_lineno, node.end_col_offset


def ask_of(callee: object) -> Callable[..., pauses.Pause] | None:
    """The function that makes the pause, if `callee` is a verb that pauses."""
    return _ASKS.get(id(callee))


def _is_support(node: ast.expr) -> bool:
    """Whether `node` names a function of `runtime`, and not one of the compiler's numbered variables."""
    return isinstance(node, ast.Name) and node.id.startswith(HIDDEN) and node.id[1:].isidentifier()


def _is_table_of_ints(value: Any) -> bool:
    return type(value) is dict and len(value) <= _LONGEST_TABLE and all(type(each) is int for each in value.values())


def _look_up(name: ast.Name, scope: Mapping[str, Any]) -> Any:
    return scope.get(name.id, getattr(builtins, name.id, UNKNOWN))


class Callees:
    """What the names of one rule stand for, as far as that is fixed.

    A call through a variable is taken for ordinary Python until it is seen to pause. The machine then adds it to
    `learned`, and compiles the rule again.
    """

    def __init__(
        self,
        scope: Mapping[str, Any],
        tree: ast.FunctionDef,
        changing: set[str],
        learned: Collection[CallEnd],
        licence: Licence,
    ) -> None:
        self.licence = licence
        self._learned = learned
        self._values: dict[Any, Any] = {
            name: _look_up(name, scope) for name in outer_names(tree.body) if name.id not in changing
        }
        self._nodes = [*self._values, *(node for node in ast.walk(tree) if isinstance(node, ast.Attribute))]
        self._meanings = self._meant()
        self._helpers: list[tuple[FunctionType, CodeType, Callees]] = []

    def inside(self, helper: FunctionType, tree: ast.FunctionDef) -> "Callees":
        """The names of a helper that the compiler looks into."""
        inner = Callees(helper.__globals__, tree, own_names(tree), (), self.licence)
        self._helpers.append((helper, helper.__code__, inner))
        return inner

    def add(self, code: ast.AST, scope: Mapping[str, Any], variables: Collection[str]) -> None:
        """Know the names of some code that has been put into the rule, other than its `variables`."""
        added = {name: _look_up(name, scope) for name in outer_names([code]) if name.id not in variables}
        self._values |= added
        self._nodes += [*added, *(node for node in ast.walk(code) if isinstance(node, ast.Attribute))]
        self._meanings = self._meant()

    def again(self, scope: Mapping[str, Any]) -> "Callees | None":
        """The same names with their values in `scope`. None if the rule might then compile to something else."""
        fresh = copy(self)
        fresh._values = {name: _look_up(name, scope) for name in self._values}
        same = all(map(operator.is_, fresh._meant(), self._meanings)) and all(
            helper.__code__ is code and inner.again(helper.__globals__) for helper, code, inner in self._helpers
        )
        return fresh if same else None

    def _meant(self) -> list[object]:
        """All that compiling goes by: each function, class and module itself, and the sort of any other value."""
        meant: list[object] = []
        for value in map(self.value, self._nodes):
            itself = callable(value) or isinstance(value, ModuleType) or value is UNKNOWN
            meant += type(value), value if itself else _is_table_of_ints(value)
        return meant

    def value(self, node: ast.AST) -> Any:
        """The object that a global name, or a name in a module or class, stands for; otherwise UNKNOWN."""
        if isinstance(node, ast.Attribute) and isinstance(home := self.value(node.value), ModuleType | type):
            return getattr(home, node.attr, UNKNOWN)
        return self._values.get(node, UNKNOWN)

    def is_one_of(self, node: ast.AST, *known: object) -> bool:
        value = self.value(node)
        return any(value is each for each in known)

    def looks_up_an_int(self, node: ast.AST) -> bool:
        """Whether `node` is a value in a fixed dict of whole numbers, as in `POINTS[card]`."""
        return isinstance(node, ast.Subscript) and _is_table_of_ints(self.value(node.value))

    def is_inherited(self, node: ast.AST) -> bool:
        """Whether `node` is the like of `super().name`."""
        match node:
            case ast.Attribute(ast.Call(callee)):
                return self.is_one_of(callee, super)
        return False

    def is_pause(self, node: ast.AST) -> bool:
        """Whether `node` is itself a call of a verb that pauses, or of a rule."""
        if not isinstance(node, ast.Call) or _is_support(node.func):
            return False
        callee = node.func
        if isinstance(callee, ast.Call) and isinstance(callee.func, ast.Attribute) and callee.func.attr == "by":
            callee = callee.func.value
        value = self.value(callee)
        return isinstance(value, Rule) or bool(ask_of(value)) or end_of(node) in self._learned

    def first_pause(self, *nodes: ast.AST | None) -> ast.Call | None:
        """A pause that may run as part of these nodes."""
        for node in filter(None, nodes):
            if isinstance(node, ast.Call) and self.is_pause(node):
                return node
            if found := self.first_pause(
                *(head_of(node) if isinstance(node, Function) else ast.iter_child_nodes(node))
            ):
                return found
        return None

    def pauses_inside(self, node: ast.AST) -> bool:
        """Whether `node` is a comprehension that pauses while it gives its items."""
        if not isinstance(node, Comprehension):
            return False
        return bool(self.first_pause(*inner_parts(node))) or self.pauses_later(node.generators[0].iter)

    def pauses_later(self, node: ast.AST) -> bool:
        """Whether `node` is a generator expression that pauses, or a lazy wrapper around one."""
        if not isinstance(node, ast.Call):
            return isinstance(node, ast.GeneratorExp) and self.pauses_inside(node)
        lazy = getattr(self.value(node.func), "__module__", None) == "itertools" or self.is_one_of(node.func, *LAZY)
        return lazy and any(map(self.pauses_later, [*node.args, *(each.value for each in node.keywords)]))
