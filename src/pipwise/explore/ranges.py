"""What a rule's source says of the play that has not been explored."""

import ast
from collections.abc import Iterator
from math import inf
from typing import Any

from pipwise.compiler.returns import worth_span
from pipwise.compiler.scopes import bound_names, walk_outside_functions
from pipwise.compiler.source import Source
from pipwise.dice.exact import Exact, exact_number
from pipwise.explore.explorer import Explorer
from pipwise.graph import Graph
from pipwise.language import verbs
from pipwise.language.bytecode import names_in
from pipwise.machine.machine import Machine

_GROWING = {"append", "count", "cycle", "extend", "repeat"}
_ANYTHING = [-inf, inf]


def loops_are_counted(machine: Machine) -> bool:
    """Whether the rule looks finite: it has no while loop, no recursion, and nothing that makes a for loop endless."""
    callers = set()
    for source in (program.source for program in machine.programs.values()):
        callers.add(source.code.co_name)
        if names_in(source.code) & (_GROWING | callers) or any(isinstance(n, ast.While) for n in ast.walk(source.tree)):
            return False
    return True


def score_range(explorer: Explorer) -> tuple[Any, Any]:
    """The least and greatest score still to come, in the graph's terms. An end that is not known is infinite."""
    aim, machine = explorer.aim, explorer.machine
    span = worth_span(machine.rule, machine.given, aim, machine.constants.reach)
    worths: list[Any] = [0, *(exact_number(end) or end for end in (span.low, span.high) if span.has_numbers)]
    if aim.counts_score_calls and (explorer.scored or machine.constants.scores):
        gains = [*_amounts_scored(machine), *(explorer.sign * gain for _, gain in explorer.graph.meanings)]
        worths = [*worths, *(inf if gain > 0 else -inf for gain in gains if gain)]
    return min(explorer.sign * worth for worth in worths), max(explorer.sign * worth for worth in worths)


def _returns(machine: Machine) -> list[ast.expr | None]:
    body = Source(machine.rule).tree.body
    return [node.value for each in body for node in walk_outside_functions(each) if isinstance(node, ast.Return)]


def _constant(node: ast.expr | None) -> Exact | None:
    match node:
        case ast.Constant(value):
            return exact_number(value) or 0
        case ast.UnaryOp(ast.USub(), ast.Constant(value)):
            return -(exact_number(value) or 0)
    return None


def _amounts_scored(machine: Machine) -> Iterator[Any]:
    """The constants that are given to `score`, and both infinities if it is used in any other way."""
    if (reach := machine.constants.reach).open or id(verbs.score) in reach.held:
        yield from _ANYTHING
    for function, rule in machine.constants.users_functions().items():
        names = names_in(function.__code__)
        aliases = {"score", *(name for name in names if function.__globals__.get(name) is verbs.score)}
        if not rule:
            yield from _ANYTHING * bool(names & aliases)
            continue
        nodes = list(ast.walk(Source(rule).tree))
        amounts = {node.func: _constant(node.args[0]) for node in nodes if isinstance(node, ast.Call) and node.args}
        for node in nodes:
            if getattr(node, "id", None) in aliases or "score" in (
                getattr(node, each, None) for each in ("attr", "name")
            ):
                yield from _ANYTHING if amounts.get(node) is None else [amounts[node]]  # type: ignore[call-overload,index]


def _always_returns(last: ast.stmt) -> bool:
    """Whether a function that ends with this statement is sure not to run off its end."""
    match last:
        case ast.While(ast.Constant(True)):
            return not any(isinstance(node, ast.Break) for node in ast.walk(last))
        case ast.If(_, body, [*_, otherwise]):
            return _always_returns(body[-1]) and _always_returns(otherwise)
    return isinstance(last, ast.Return)


def counts_so_far(explorer: Explorer, graph: Graph) -> dict[int, Exact] | None:
    """For a rule that minimizes a counter that only rises: the most that each open node can be worth."""
    machine, aim = explorer.machine, explorer.aim
    returned = {getattr(node, "id", None) for node in _returns(machine)}
    if not aim.minimize or aim.function or machine.constants.scores or len(returned) > 1 or not all(returned):
        return None
    name, *_ = [*returned, None]
    body = Source(machine.rule).tree.body
    if not _always_returns(body[-1]):
        return None
    begun = next((at for at, each in enumerate(body) if any(isinstance(n, ast.Call) for n in ast.walk(each))), 0)
    later = [node for each in body[begun:] for node in ast.walk(each)]
    rising = {
        node.target
        for node in later
        if isinstance(node, ast.AugAssign) and isinstance(node.op, ast.Add) and (_constant(node.value) or 0) > 0
    }
    changes = {node for node in later if isinstance(node, ast.Name) and name in bound_names([node])}
    elsewhere = sum(name in program.variables for program in machine.programs.values())
    if not changes <= rising or elsewhere != 1:
        return None
    found = {}
    for node in graph.open_nodes():
        explorer.watch.steps += 1
        if not (explorer.is_state(node) or explorer.stage(node)):
            return None
        position = explorer.position(node)
        count = explorer.outcome(node) if position.is_over else machine.look(position)[1].get(str(name))
        if (number := exact_number(count)) is None:
            return None
        found[node] = -number
    return found
