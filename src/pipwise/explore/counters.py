"""Tells when all that is left of an endless rule is the same play again, with a higher count of rounds."""

import ast
from collections.abc import Hashable

from pipwise.compiler.runtime import Counting
from pipwise.compiler.scopes import outer_names
from pipwise.compiler.source import Source
from pipwise.explore.explorer import Explorer
from pipwise.graph import Graph
from pipwise.machine.keys import Key


def _counters(explorer: Explorer) -> set[str]:
    """The top rule's variables that are only stepped, narrated and returned, and so steer nothing."""
    tree = Source(explorer.machine.rule).tree
    stepped: set[str] = set()
    harmless: set[ast.AST] = set()
    for node in ast.walk(tree):
        match node:
            case ast.AugAssign(ast.Name(name)) | ast.For(ast.Name(name), ast.Call(ast.Name("count"))):
                stepped.add(name)
            case ast.Return() | ast.Call(ast.Name("say")):
                tests = [each for each in ast.walk(node) if isinstance(each, ast.Compare | ast.IfExp | ast.BoolOp)]
                harmless |= set(ast.walk(node)) - {part for test in tests for part in ast.walk(test)}
    read = {name.id for name in outer_names(tree.body) if isinstance(name.ctx, ast.Load) and name not in harmless}
    return stepped - read - explorer.machine.watched


def only_counts_on(explorer: Explorer, graph: Graph) -> bool:
    """Whether each open state is one that has been explored, but for its counters."""
    counters, machine, top = _counters(explorer), explorer.machine, explorer.machine.rule.function.__code__

    def is_in_play(node: int) -> bool:
        return explorer.is_pause(node) or bool(explorer.stage(node))

    def core(node: int) -> Hashable:
        explorer.watch.steps += 1
        state, stack = explorer.position(node)
        return explorer.stage(node), *map(without_counters, (state, *stack.callers()))

    def without_counters(state: Key) -> Key:
        snapshot = machine.snapshot(state)
        if snapshot.site.program.source.code is top:
            for at, name in enumerate(snapshot.site.names):
                if name in counters or type(snapshot.kept[at]) is Counting:
                    snapshot.kept[at] = None
        return machine.keys.freeze(snapshot.frame)

    if not counters or graph.bodies:
        return False
    unseen = set(map(core, filter(is_in_play, graph.open_nodes())))
    for node in filter(is_in_play, range(len(graph.kinds))):
        unseen.discard(core(node))
        if not unseen:
            return True
    return False
