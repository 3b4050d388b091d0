"""Which names in a piece of syntax belong to the function around it.

Scopes are resolved here, not by `symtable`, because Python 3.12 changed how comprehensions are reported.
"""

import ast
from collections.abc import Iterable, Iterator
from typing import Any

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda

Guarded = ast.Try | ast.TryStar | ast.With


class OwnStatements(ast.NodeTransformer):
    """Rewrites a function's own statements, and not those of functions inside it."""

    def visit(self, node: ast.AST) -> Any:
        return node if isinstance(node, Function | ast.expr) else super().visit(node)


class UnguardedStatements(OwnStatements):
    """It also leaves alone all that is in a `try` or a `with`, where an error steers play."""

    def visit(self, node: ast.AST) -> Any:
        return node if isinstance(node, Guarded) else super().visit(node)


def parameters(arguments: ast.arguments) -> list[str]:
    every = [*arguments.posonlyargs, *arguments.args, arguments.vararg, *arguments.kwonlyargs, arguments.kwarg]
    return [each.arg for each in every if each]


def body_of(node: Function) -> list[ast.AST]:
    return [node.body] if isinstance(node, ast.Lambda) else list(node.body)


def head_of(node: Function) -> list[ast.AST]:
    """What is evaluated when the function is made."""
    return [child for child in ast.iter_child_nodes(node) if child not in body_of(node)]


def inner_parts(node: Comprehension) -> list[ast.AST]:
    """All of a comprehension but its first iterable, which alone is evaluated outside it."""
    first, *others = node.generators
    results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
    return [first.target, *first.ifs, *others, *results]


def loop_variables(node: Comprehension) -> set[str]:
    return bound_names(each.target for each in node.generators)


def walk_outside_functions(node: ast.AST) -> Iterator[ast.AST]:
    """`node` and all that runs with it, in the order of the source."""
    yield node
    for child in head_of(node) if isinstance(node, Function) else ast.iter_child_nodes(node):
        yield from walk_outside_functions(child)


def returned_by(tree: ast.FunctionDef) -> list[ast.expr]:
    """What the function's own `return` statements give."""
    nodes = [node for statement in tree.body for node in walk_outside_functions(statement)]
    return [node.value for node in nodes if isinstance(node, ast.Return) and node.value]


def bound_names(nodes: Iterable[ast.AST]) -> set[str]:
    """The names that these nodes may bind or delete in their own scope."""
    found: set[str] = set()
    for node in nodes:
        match node:
            case ast.Name(name, ast.Store() | ast.Del()):
                found.add(name)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                found.add(node.name)
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
                found.add(name)
            case ast.MatchMapping(rest=str(name)):
                found.add(name)
            case ast.alias(name, other):
                found.add(other or name.partition(".")[0])
        if isinstance(node, ast.comprehension):
            found |= bound_names([node.iter, *node.ifs])
        elif not isinstance(node, ast.ClassDef):
            found |= bound_names(head_of(node) if isinstance(node, Function) else ast.iter_child_nodes(node))
    return found


def own_names(tree: ast.FunctionDef) -> set[str]:
    """A function's parameters and variables."""
    return bound_names(tree.body) | set(parameters(tree.args))


def nonlocal_names(tree: ast.AST) -> set[str]:
    """Those that are declared `nonlocal` at any depth."""
    return {name for node in ast.walk(tree) if isinstance(node, ast.Nonlocal) for name in node.names}


def bound_otherwise(nodes: Iterable[ast.AST]) -> set[str]:
    """The names that these very nodes bind without a `Name`, as `def`, `import` and patterns do."""
    own = (node for node in nodes if not isinstance(node, ast.expr | ast.keyword))
    names = (getattr(node, field, None) for node in own for field in ("name", "asname", "rest", "arg"))
    return {name.partition(".")[0] for name in names if isinstance(name, str)}


def plain_bindings(body: Iterable[ast.AST]) -> Iterator[tuple[str, ast.expr | None]]:
    """Each binding of a name at any depth, with the value. `*items` stands for one of them, and None for anything."""
    nodes = [node for part in body for node in ast.walk(part)]
    given: dict[ast.AST, ast.expr] = {}
    for node in nodes:  # An assignment comes before its targets.
        match node:
            case ast.Assign(targets, value):
                given.update(dict.fromkeys(targets, value))
            case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
                given[target] = value
            case ast.AugAssign(target, sign, value):
                given[target] = ast.BinOp(target, sign, value)
            case ast.For(ast.Name() as target, items) | ast.comprehension(ast.Name() as target, items):
                given[target] = ast.Starred(items, ast.Load())
            case ast.Tuple(targets, ast.Store()) if isinstance(whole := given.get(node), ast.Tuple):
                if not any(isinstance(each, ast.Starred) for each in (*targets, *whole.elts)):
                    given.update(zip(targets, whole.elts, strict=False))
            case ast.Name(name, ast.Store()):
                yield name, given.get(node)
    yield from ((name, None) for name in bound_otherwise(nodes))


def outer_names(nodes: Iterable[ast.AST]) -> Iterator[ast.Name]:
    """Every name under these nodes that no function or comprehension among them has for its own."""
    for node in nodes:
        if isinstance(node, ast.Name):
            yield node
        elif isinstance(node, Function):
            yield from outer_names(head_of(node))
            yield from captured_names(node)
        elif isinstance(node, Comprehension):
            yield from outer_names([node.generators[0].iter])
            yield from captured_names(node)
        else:
            yield from outer_names(ast.iter_child_nodes(node))


def captured_names(node: Function | Comprehension) -> Iterator[ast.Name]:
    """The names that the inside of a function or comprehension takes from around it."""
    if isinstance(node, Comprehension):
        inside, own = inner_parts(node), loop_variables(node)
    else:
        inside = body_of(node)
        own = bound_names(inside) | set(parameters(node.args))
        for statement in (each for part in inside for each in walk_outside_functions(part)):
            if isinstance(statement, ast.Nonlocal):
                own -= set(statement.names)
                yield from (ast.Name(name, ast.Load()) for name in statement.names)
    yield from (name for name in outer_names(inside) if name.id not in own)


def read_names(*nodes: ast.AST | None) -> set[str]:
    """The names whose present values these nodes may need."""
    names = outer_names(node for node in nodes if node)
    return {name.id for name in names if not isinstance(name.ctx, ast.Store)}
