"""Tells which loops through a set or a dict do the same in any order, because their turns do not meet."""

import ast
from collections.abc import Collection

from pipwise.compiler.callees import Callees
from pipwise.compiler.guards import Trust
from pipwise.compiler.provenance import is_made_of
from pipwise.compiler.purity import Purity
from pipwise.compiler.scopes import Comprehension, Function, bound_names, loop_variables, outer_names, read_names


def source_and_key(loop: ast.For | ast.comprehension) -> tuple[ast.expr | None, str]:
    """`d` and `k` in the like of `for k in d` and `for k, v in d.items()`. `d.values()` has no key."""
    match loop.target, loop.iter:
        case ast.Name(key), (ast.Name() as source) | ast.Call(ast.Attribute(source, "keys"), [], []):
            return source, key
        case ast.Tuple([ast.Name(key), ast.Name(value)]), ast.Call(ast.Attribute(source, "items"), [], []):
            return source if key != value else None, key
        case ast.Name(), ast.Call(ast.Attribute(source, "values"), [], []):
            return source, ""
    return None, ""


def counted_source(items: ast.expr, callees: Callees) -> ast.Name | None:
    """The variable whose guard `counted` would show that these items add up and rank the same in any order."""
    match items:
        case (ast.Name() as source) | ast.Call(ast.Attribute(ast.Name() as source, "items" | "keys" | "values"), []):
            return source
        case ast.GeneratorExp(item, [only]) | ast.ListComp(item, [only]):
            return counted_source(only.iter, callees) if is_made_of(item, loop_variables(items), callees) else None
    return None


def is_key_by_key(
    loop: ast.For,
    tree: ast.FunctionDef,
    dicts: Collection[ast.AST],
    own: Collection[ast.AST],
    purity: Purity,
    trust: Trust,
) -> bool:
    """Whether each turn only sets its own key's entry in some of `dicts`, and adds whole numbers to whole numbers.

    It must look at no other entry of those dicts, nor at those sums, and its variables must not be read after it.
    `dicts` are uses of variables that alone refer to their dict, and whose order nothing sees. `own` are uses of
    variables that nothing outside can set. An entry is added to only by a whole number, as two might hold one list.
    """
    key, variables = source_and_key(loop)[1], bound_names([loop.target])
    nodes = [node for statement in loop.body for node in ast.walk(statement)]
    at_key, written, steps = set[ast.AST](), set[str](), list[ast.AugAssign]()
    for node in nodes:
        match node:
            case ast.Subscript(whole, ast.Name(name)) | ast.Compare(ast.Name(name), [ast.In() | ast.NotIn()], [whole]):
                at_key.update([whole] * (name == key))
            case ast.Call(ast.Attribute(whole, "get"), [ast.Name(name), *_]):
                at_key.update([whole] * (name == key))
            case ast.Assign([ast.Subscript(ast.Name() as whole)], value) if whole in dicts and purity.is_pure(value):
                written.add(whole.id)
            case ast.AugAssign(ast.Subscript(ast.Name() as whole), ast.Add() | ast.Sub()) if whole in dicts:
                written.add(whole.id)
                steps.append(node)
            case ast.AugAssign(ast.Name() as tally, ast.Add() | ast.Sub()) if tally in own:
                steps.append(node)
            case ast.If(test) if purity.is_pure(test):
                pass
            case ast.Pass() | ast.Continue():
                pass
            case _ if isinstance(node, ast.stmt | Comprehension):
                return False
    if any(isinstance(node, ast.Name) and node.id in written and node not in at_key for node in nodes):
        return False
    amounts, tallies = [step.value for step in steps], bound_names(loop.body)
    if not all(map(purity.is_pure, amounts)) or not tallies <= purity.whole_given(amounts) - read_names(*loop.body):
        return False
    is_passing = not loop.orelse and _are_passing(variables, tree) and all(n in own for n in outer_names([loop.target]))
    return is_passing and all(purity.is_whole(step.value) or trust(step, "whole") for step in steps)


def _are_passing(names: set[str], tree: ast.FunctionDef) -> bool:
    """Whether these variables are read only in loops that bind them, and that have no other such loop inside."""
    uses = {name for name in outer_names(tree.body) if name.id in names}
    for loop in ast.walk(tree):
        if isinstance(loop, ast.For) and (own := bound_names([loop.target]) & names):
            inside = [node for part in (loop.target, *loop.body) for node in ast.walk(part)]
            is_lazy = any(isinstance(node, Function | ast.GeneratorExp) and own & read_names(node) for node in inside)
            if not is_lazy and own.isdisjoint(bound_names(loop.body)):
                uses -= {node for node in inside if getattr(node, "id", "") in own}
    return not uses
