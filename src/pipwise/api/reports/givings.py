"""What a user's function gives, as it is written. This is read only to put a score into words."""

import ast
import linecache
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from pipwise.language.blame import is_users_file
from pipwise.language.rules import Rule

_Definition = ast.FunctionDef | ast.Lambda


class Giving(NamedTuple):
    """One expression that a function may return."""

    value: ast.expr
    guard: ast.expr | None = None
    """The test of the `if` that it lies straight under."""


class Written(NamedTuple):
    """A function with its syntax tree."""

    function: Any
    tree: _Definition

    @property
    def arguments(self) -> list[str]:
        given = self.tree.args
        return [each.arg for each in (*given.posonlyargs, *given.args, *given.kwonlyargs)]

    @property
    def givings(self) -> list[Giving]:
        if isinstance(self.tree, ast.Lambda):
            return list(_branches(self.tree.body, None))
        return list(_returned(self.tree, None))

    def only_value_of(self, name: str) -> ast.expr | None:
        """What a variable is set to, if that is done once, in the statement before the last."""
        if isinstance(self.tree, ast.Lambda) or name in self.arguments:
            return None
        uses = [node for node in ast.walk(self.tree) if isinstance(node, ast.Name) and node.id == name]
        match self.tree.body[-2:-1]:
            case [ast.Assign([ast.Name(target)], value)] if target == name and len(uses) == 2:
                return value
        return None

    def callee(self, call: ast.expr) -> "Written | None":
        """The function of the user's that an expression calls by its global name."""
        code = self.function.__code__
        match call:
            case ast.Call(ast.Name(name)) if name not in (*code.co_varnames, *code.co_cellvars, *code.co_freevars):
                return written(self.function.__globals__.get(name))
        return None


def written(given: Any, beside: Rule[..., Any] | None = None) -> Written | None:
    """None where the source cannot be found. A function in the file of the rule `beside` is read as that was."""
    function = given.function if isinstance(given, Rule) else given
    if not isinstance(function, FunctionType):
        return None
    code, owner = function.__code__, given if isinstance(given, Rule) else beside
    if owner and owner.function.__code__.co_filename == code.co_filename:
        lines = owner.source
    else:
        lines = linecache.getlines(code.co_filename) if is_users_file(code.co_filename) else []
    fitting = [tree for tree in _definitions("".join(lines)) if _is_source(tree, code)]
    return Written(function, fitting[-1]) if fitting else None


@lru_cache(maxsize=16)
def _definitions(text: str) -> list[_Definition]:
    """Outer ones come before those inside them."""
    try:
        return [node for node in ast.walk(ast.parse(text)) if isinstance(node, _Definition)]
    except (SyntaxError, ValueError, RecursionError):
        return []


def _is_source(tree: _Definition, code: CodeType) -> bool:
    if isinstance(tree, ast.FunctionDef):
        first = min([tree.lineno, *(each.lineno for each in tree.decorator_list)])
        return (tree.name, first) == (code.co_name, code.co_firstlineno)
    if code.co_name != "<lambda>" or tree.lineno != code.co_firstlineno:
        return False
    body = tree.body
    starts = [(line, start) for line, _, start, end in code.co_positions() if line and start and start != end]
    return any((body.lineno, body.col_offset) <= at < (body.end_lineno or 0, body.end_col_offset or 0) for at in starts)


def _returned(node: ast.AST, guard: ast.expr | None) -> Iterator[Giving]:
    for child in ast.iter_child_nodes(node):
        if isinstance(node, ast.If):
            guard = node.test if child in node.body else None
        if isinstance(child, ast.Return):
            yield from _branches(child.value or ast.Constant(None), guard)
        elif not isinstance(child, ast.FunctionDef | ast.ClassDef | ast.expr):
            yield from _returned(child, None)


def _branches(value: ast.expr, guard: ast.expr | None) -> Iterator[Giving]:
    match value:
        case ast.IfExp(test, one, other):
            yield from _branches(one, test)
            yield from _branches(other, None)
        case ast.Call(ast.Name("bool"), [inner], []):
            yield from _branches(inner, guard)
        case _:
            yield Giving(value, guard)
