"""Finds the parameters of a helper that it only *probes*: it looks up single keys, takes the length, or makes a copy.

A copy must stay in a variable that is only probed too, and may have single keys set. So all that the helper can learn
of such a dict or set is its length and its entries under the keys that it uses, and it can neither change nor keep it.
"""

import ast
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from pipwise.compiler.callees import Callees
from pipwise.compiler.holdings import assignments, narrow
from pipwise.compiler.scopes import outer_names, own_names, parameters, walk_outside_functions


class Probes(NamedTuple):
    places: Collection[int] = ()
    """Of those parameters."""
    names: Collection[str] = ()
    """They, and the variables that may hold copies of them."""
    keys: Collection[ast.AST] = ()
    """The expressions for the keys."""


def probes_in(tree: ast.FunctionDef, callees: Callees, of_helper: Callable[[Any], Probes]) -> Probes:
    """`of_helper` gives the same for a function that this one calls."""
    nodes, named = list(ast.walk(tree)), parameters(tree.args)
    parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
    uses = list(outer_names(tree.body))
    own = [node for statement in tree.body for node in walk_outside_functions(statement)]
    stored = {value: name for node in own for name, value in assignments(node) or ()}
    keys: dict[ast.Name, ast.expr] = {}
    copies: dict[ast.Name, str] = {}
    names = own_names(tree)

    def is_probe(use: ast.Name) -> bool:
        parent = parents.get(use)
        match parent, parent and parents.get(parent):
            case ast.Subscript(whole, key, context), _ if whole is use and not isinstance(key, ast.Slice):
                keys[use] = key
                return isinstance(context, ast.Load) or use.id not in named
            case ast.Compare(key, [ast.In() | ast.NotIn()], [whole]), _ if whole is use:
                keys[use] = key
            case ast.Attribute(_, "get"), ast.Call(method, [key, *_], []) if method is parent:
                keys[use] = key
                return not isinstance(key, ast.Starred)
            case ast.Attribute(_, "copy"), ast.Call(method, [], []) as call if method is parent:
                return copies.setdefault(use, stored.get(call, "")) in names
            case ast.Call(callee, [_], []) as call, _ if callees.is_one_of(callee, dict):
                return copies.setdefault(use, stored.get(call, "")) in names
            case ast.Call(callee, given), _ if use in given and not any(isinstance(e, ast.Starred) for e in given):
                return callees.is_one_of(callee, len) or given.index(use) in of_helper(callees.value(callee)).places
            case _:
                return isinstance(parent, ast.If | ast.While) or isinstance(getattr(parent, "op", None), ast.Not)
        return True

    def is_probed(name: str) -> bool:
        reads = [use for use in uses if use.id == name and not isinstance(use.ctx, ast.Store)]
        is_updated = any(use.id == name and isinstance(parents.get(use), ast.AugAssign) for use in uses)
        return not is_updated and all(map(is_probe, reads))

    narrow(names, is_probed)
    found = names.intersection(named)
    while more := {copy for use, copy in copies.items() if use.id in found} - found:
        found |= more
    places = [at for at, name in enumerate(named) if name in found]
    return Probes(places, found, {key for use, key in keys.items() if use.id in found})
