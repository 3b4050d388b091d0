"""Tells which expressions are shown to do nothing but give a value. What is not listed here may do anything."""

import ast
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from string import Formatter
from typing import Any

from pipwise.compiler.callees import UNKNOWN, Callees
from pipwise.compiler.holdings import Holdings, narrow
from pipwise.compiler.scopes import bound_names, nonlocal_names, parameters, plain_bindings
from pipwise.language import verbs
from pipwise.language.objects import SCALARS

_READERS = (abs, bool, chr, divmod, float, format, hash, int, isinstance, len, ord, range, repr, round, str, type)
_READERS += (math.ceil, math.floor, math.sqrt)  # type: ignore[assignment]
"""Functions that look at their arguments, and go through none."""

_CONSUMERS = (all, any, enumerate, frozenset, list, max, min, reversed, set, sorted, sum, tuple, zip)
"""Functions that go through their arguments, and so would use up an iterator."""

_TEXT_METHODS = {"capitalize", "lower", "strip", "title", "upper", "replace", "ljust", "rjust", "center"}
_TEXT_METHODS |= {"casefold", "endswith", "lstrip", "removeprefix", "removesuffix", "rstrip", "split", "startswith"}
_FOR_TEXT = {"__str__", "__repr__", "__format__"}
_FOR_ARITHMETIC = {f"__{way}{sign}__" for sign in ("add", "sub", "mul", "truediv", "floordiv") for way in ("", "r")}
_LOOKING_METHODS = {"copy", "count", "elements", "get", "index", "items", "keys", "most_common", "total", "values"}
_CONTAINERS = (dict, frozenset, list, range, set, str, tuple)


class Purity:
    """For the expressions of one function, as its tree is now."""

    def __init__(self, tree: ast.FunctionDef, callees: Callees, holdings: Holdings | None = None) -> None:
        self.is_pure_helper: Callable[[Any], bool] = lambda helper: False
        self._callees, self._licence = callees, callees.licence
        shared = nonlocal_names(tree)
        variables = bound_names(tree.body) - set(parameters(tree.args)) - shared
        self._holdings = holdings or Holdings([*tree.body], callees, variables)
        self.sequences = self._holdings.sequences
        """The variables that only ever hold a list or a tuple."""
        self.containers: Collection[ast.AST] = ()
        """Uses of variables that are shown elsewhere to hold one of Python's own sets or dicts."""
        self._given: dict[str, list[ast.expr | None]] = defaultdict(list)
        for name, value in plain_bindings(tree.body):
            if name in variables:
                self._given[name].append(value)
        self._own_keys = set() if self._licence.is_quiet("__missing__") else set(_lookups_of_own_keys(tree))
        self.whole_numbers = self.whole_given(())
        """The variables that only ever hold an int or a bool."""

    def whole_given(self, amounts: Collection[ast.expr]) -> set[str]:
        """As `whole_numbers`, if these amounts are whole wherever they are added."""
        found = set(self._given)

        def is_whole(value: ast.expr | None) -> bool:
            is_step = isinstance(value, ast.BinOp) and value.right in amounts
            return value is not None and (is_step or self._is_whole(value, found))

        narrow(found, lambda name: all(map(is_whole, self._given[name])))
        return found

    def is_whole(self, node: ast.expr) -> bool:
        return self._is_whole(node, self.whole_numbers)

    def _is_whole(self, node: ast.expr, known: Collection[str]) -> bool:
        match node:
            case ast.Constant(value):
                return type(value) in (int, bool)
            case ast.Name(name):
                return name in known or type(self._callees.value(node)) in (int, bool)
            case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.FloorDiv() | ast.Mod(), right):
                return self._is_whole(left, known) and self._is_whole(right, known)
            case ast.IfExp(_, first, second):
                return self._is_whole(first, known) and self._is_whole(second, known)
            case ast.UnaryOp(sign, operand):
                return isinstance(sign, ast.Not) or self._is_whole(operand, known)
            case ast.Compare():
                return self._licence.is_built_in("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__")
            case ast.Starred(ast.Call(callee)):  # an item of what the call gives
                return self._callees.is_one_of(callee, range)
            case ast.Call(callee, [ast.Constant(str(dice))]) if self._callees.is_one_of(callee, verbs.roll):
                return dice.replace("d", "", 1).isdecimal()
            case ast.Call(callee):
                return self._callees.is_one_of(callee, bool, int, len)
        return self._callees.looks_up_an_int(node)

    def is_pure(self, node: ast.AST, worded: bool = False) -> bool:
        """Whether evaluating `node` changes nothing, scores nothing and does not pause; `worded` adds `str` of it."""
        if not self._licence.operators_are_quiet and not self._avoids_loud_operators(node, worded):
            names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
            if not all(name.id in self.whole_numbers or type(self._callees.value(name)) in SCALARS for name in names):
                return False
        return self._is_pure(node)

    def only_works_out(self, body: Collection[ast.stmt]) -> bool:
        """Whether all that these statements do is to work out pure expressions, name them, and return one.

        They may also be added to a variable that starts as a whole number, and so can hold nobody else's list.
        """

        def is_quiet(statement: ast.stmt) -> bool:
            match statement:
                case ast.Return(value) | ast.Expr(value) | ast.Assign([ast.Name()], value):
                    return not value or self.is_pure(value)
                case ast.If(test, first, second):
                    return self.is_pure(test) and self.only_works_out([*first, *second])
                case ast.For(target, items, turn, []):
                    return self.is_pure(ast.comprehension(target, items, [], 0)) and self.only_works_out(turn)
                case ast.AugAssign(ast.Name(name), ast.Add(), value):
                    is_plain = self._licence.is_built_in("__iadd__", "__radd__")
                    return is_plain and self.is_pure(value) and name in self.whole_given([value])
            return False

        return all(map(is_quiet, body))

    def _avoids_loud_operators(self, node: ast.AST, worded: bool) -> bool:
        """Whether they are all for text and `node` makes none, or for arithmetic and it does none."""
        if self._licence.loud is None:
            return False
        loud = {name for name in self._licence.loud - {"__missing__"} if name.startswith("__")}
        parts = list(ast.walk(node))
        if not any(isinstance(each, ast.BinOp | ast.UnaryOp | ast.Call) for each in parts):
            loud -= _FOR_ARITHMETIC
        if not (worded or any(isinstance(each, ast.JoinedStr | ast.Mod | ast.Call) for each in parts)):
            loud -= _FOR_TEXT
        return not loud

    def _has_key(self, node: ast.Subscript) -> bool:
        """Whether looking this up cannot add a key, as it could to a `defaultdict`."""
        whole = node.value
        given = self._given.get(whole.id) if isinstance(whole, ast.Name) else None
        is_plain = bool(given) and all(isinstance(each, ast.Dict | ast.DictComp) for each in given or ())
        is_plain |= type(self._callees.value(whole)) in _CONTAINERS or self._holdings.is_sequence(whole)
        return is_plain or node in self._own_keys

    def _is_pure(self, node: ast.AST) -> bool:
        match node:
            case ast.Call():
                return self._is_pure_call(node) and self._are_pure([*node.args, *node.keywords])
            case ast.Attribute(_, name, ast.Load()):
                known = self._licence.is_quiet(name)
            case ast.Subscript(_, _, ast.Load()):
                known = self._licence.is_quiet("__missing__") or self._has_key(node)
            case ast.BinOp(left, ast.Mod()):  # text can look up keys with %
                known = self._licence.is_quiet("__missing__") or self._is_whole(left, self.whole_numbers)
            case ast.Compare(_, signs, rights):
                searched = [each for sign, each in zip(signs, rights, strict=True) if type(sign) in (ast.In, ast.NotIn)]
                known = all(map(self._is_container, searched))
            case ast.comprehension(target, items):
                known = self._is_container(items) and (isinstance(target, ast.Name) or self._gives_pairs(items))
            case ast.Starred(items):
                known = self._is_container(items)
            case _:
                known = isinstance(node, _INERT)
        return known and self._are_pure(list(ast.iter_child_nodes(node)))

    def _are_pure(self, nodes: Collection[ast.AST]) -> bool:
        return all(map(self._is_pure, nodes))

    def _is_pure_call(self, call: ast.Call) -> bool:
        """Apart from its arguments."""
        callees = self._callees
        match call.func:
            case ast.Attribute(ast.Constant(str(text)), "format"):
                return _has_plain_fields(text)
        if any(each.arg not in ("default", "reverse", "start", "strict") for each in call.keywords):
            return False
        match call:
            case ast.Call(callee) if callees.is_one_of(callee, *_READERS):
                return True
            case ast.Call(callee, [_, _, *_]) if callees.is_one_of(callee, max, min):
                return True
            case ast.Call(callee, given) if callees.is_one_of(callee, *_CONSUMERS):
                return all(isinstance(each, ast.Constant) or self._is_container(each) for each in given)
            case ast.Call(callee, [applied, items]) if callees.is_one_of(callee, map):
                return callees.is_one_of(applied, *_READERS) and self._is_container(items)
            case ast.Call(ast.Attribute(owner, method), given) if self._is_text(owner):
                joins = method == "join" and all(map(self._is_container, given))
                return (joins or method in _TEXT_METHODS) and self._is_pure(owner)
            case ast.Call(ast.Attribute(owner, method)) if self._is_built_in(owner):
                return method in _LOOKING_METHODS and self._is_pure(owner)
        return self.is_pure_helper(callees.value(call.func))

    def _is_text(self, node: ast.expr) -> bool:
        match node:
            case ast.Constant(str()) | ast.JoinedStr():
                return True
        return type(self._callees.value(node)) is str or self._holdings.calls(node, str)

    def _is_built_in(self, node: ast.expr) -> bool:
        """Whether `node` is sure to be a list, tuple, set or dict, of that very type."""
        value: Any = self._callees.value(node)
        is_made = self._holdings.is_fresh(node) or self._holdings.is_sequence(node)
        return is_made or node in self.containers or type(value) in _CONTAINERS

    def _is_container(self, node: ast.expr) -> bool:
        """Whether going through `node` uses up nothing that outlasts the expression."""
        match node:
            case ast.GeneratorExp() | ast.Constant() | ast.JoinedStr():
                return True
            case ast.Call(ast.Attribute(owner, "items" | "keys" | "values" | "elements" | "most_common")):
                return self._is_built_in(owner)
            case ast.Call(callee) if self._callees.value(callee) is not UNKNOWN:
                makers = (enumerate, frozenset, map, range, reversed, zip)
                return self._callees.is_one_of(callee, *makers) or self._is_built_in(node)
            case ast.Name() | ast.Attribute() | ast.Subscript() if not self._licence.keeps_iterators:
                return True
        return self._is_built_in(node)

    def _gives_pairs(self, node: ast.expr) -> bool:
        match node:
            case ast.Call(ast.Attribute(_, "items" | "most_common")):
                return True
        return self._holdings.calls(node, enumerate, zip)


def _lookups_of_own_keys(tree: ast.FunctionDef) -> Iterator[ast.Subscript]:
    """Each `counts[face]` in the like of `(counts[face] ** 2 for face in counts)`."""
    for node in ast.walk(tree):
        match node:
            case ast.GeneratorExp(_, [only]) | ast.ListComp(_, [only]) | ast.SetComp(_, [only]):
                inside = [each for part in (node.elt, *only.ifs) for each in ast.walk(part)]
                if not any(isinstance(each, ast.comprehension) for each in inside):
                    wanted = f"{ast.unparse(only.iter)}[{ast.unparse(only.target)}]"
                    yield from (e for e in inside if isinstance(e, ast.Subscript) and ast.unparse(e) == wanted)


_INERT = (
    *(ast.Constant, ast.Name, ast.JoinedStr, ast.FormattedValue, ast.BinOp, ast.BoolOp, ast.UnaryOp, ast.IfExp),
    *(ast.List, ast.Tuple, ast.Set, ast.Slice, ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.keyword),
    *(ast.expr_context, ast.operator, ast.boolop, ast.unaryop, ast.cmpop),
)


def _has_plain_fields(template: str) -> bool:
    """Whether it looks into none of its arguments, as `{0.hp}` does, which may be a property."""
    try:
        fields = [(field or "", spec or "") for _, field, spec, _ in Formatter().parse(template)]
    except ValueError:
        return False
    return all("." not in field and "[" not in field and _has_plain_fields(spec) for field, spec in fields)
