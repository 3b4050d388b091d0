"""Finds the calls of `sum` whose value becomes the rule's result, and is used for nothing else."""

import ast
from collections.abc import Collection, Mapping
from copy import deepcopy
from types import FunctionType
from typing import Any

from pipwise.compiler.callees import UNKNOWN, Callees
from pipwise.compiler.liveness import deleted_names, effect_of
from pipwise.compiler.scopes import (
    nonlocal_names,
    outer_names,
    own_names,
    parameters,
    read_names,
    returned_by,
    walk_outside_functions,
)
from pipwise.compiler.source import helper_tree


def result_sums(tree: ast.FunctionDef, callees: Callees, shared: Collection[str]) -> list[ast.Call]:
    """They are returned at once, or through a variable that is only returned. Others may read those in `shared`."""
    returned = [each for value in returned_by(tree) for each in _alternatives(value)]
    names = list(outer_names(tree.body))
    nodes = [node for statement in tree.body for node in walk_outside_functions(statement)]
    stores = {node.targets[0]: node.value for node in nodes if isinstance(node, ast.Assign) and not node.targets[1:]}
    used = {name.id for name in names if name not in stores and name not in returned}.union(shared)
    kept = [value for target, value in stores.items() if isinstance(target, ast.Name) and target.id not in used]
    return [value for value in (*returned, *kept) if isinstance(value, ast.Call) and _is_sum(value, callees)]


def _alternatives(value: ast.expr) -> list[ast.expr]:
    return _alternatives(value.body) + _alternatives(value.orelse) if isinstance(value, ast.IfExp) else [value]


def _is_sum(call: ast.Call, callees: Callees) -> bool:
    return callees.is_one_of(call.func, sum) and len(call.args) == 1 and not call.keywords


def write_out_sums(
    tree: ast.FunctionDef, callees: Callees, home: FunctionType, scope: Mapping[str, Any], taken: Collection[str]
) -> list[FunctionType]:
    """In `return helper(a, b)`, put the `sum` that is all of the helper, so that it can have a guard. Gives those.

    The helper must be in the file of the rule's function, `home`, and use none of the names that the rule has `taken`.
    The arguments are then read later or not at all, so each must be sure to have a value, and to keep it.
    """
    helpers, nodes = [], [(at, node) for at, each in enumerate(tree.body) for node in walk_outside_functions(each)]
    shifting = nonlocal_names(tree).union(home.__code__.co_freevars, deleted_names(tree.body))
    for at, node in nodes:
        match node:
            case ast.Return(ast.Call(callee, given, [])) if type(helper := callees.value(callee)) is FunctionType:
                is_near = helper.__globals__ is home.__globals__ and not helper.__closure__
                is_near &= helper.__code__.co_filename == home.__code__.co_filename
                unsure = own_names(tree) - set(parameters(tree.args)) - (effect_of(*tree.body[:at]).writes or set())
                is_near &= read_names(*given).isdisjoint(shifting | unsure)
                if is_near and (written := _sum_in(helper, given, callees, taken)):
                    node.value = written
                    variables = [ast.unparse(each) for each in given if callees.value(each) is UNKNOWN]
                    callees.add(written, scope, variables)
                    helpers.append(helper)
    return helpers


def _sum_in(helper: FunctionType, given: list[ast.expr], callees: Callees, taken: Collection[str]) -> ast.Call | None:
    """With the names in `given` for its parameters."""
    match tree := helper_tree(helper):
        case ast.FunctionDef(
            body=[ast.Return(ast.Call() as call)] | [ast.Expr(ast.Constant()), ast.Return(ast.Call() as call)]
        ):
            inner, named = callees.inside(helper, tree), [each.arg for each in tree.args.args]
        case _:
            return None
    names = [each.id for each in given if isinstance(each, ast.Name)]
    if not _is_sum(call, inner) or inner.first_pause(call) or named != parameters(tree.args):
        return None
    for node in ast.walk(call):
        is_private = getattr(node, "id", getattr(node, "attr", "")).startswith("__")
        is_prying = inner.is_one_of(node, dir, eval, exec, globals, locals, super, vars)
        if is_private or is_prying or isinstance(node, ast.Lambda | ast.NamedExpr):
            return None
    outer = list(outer_names([call := deepcopy(call)]))
    own = {node.id for node in ast.walk(call) if isinstance(node, ast.Name) and node not in outer}
    clashes = own.intersection(names) or any(name.id in taken and name.id not in named for name in outer)
    if clashes or not len(given) == len(names) == len(named):
        return None
    for name in outer:
        name.id = names[named.index(name.id)] if name.id in named else name.id
    return call
