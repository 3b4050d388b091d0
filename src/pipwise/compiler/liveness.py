"""Finds the variables that each pause must keep, and those among them that may have no value yet."""

import ast
from collections.abc import Collection, Iterable
from typing import NamedTuple

from pipwise.compiler.dataflow import Facts, backward, forward, predecessors
from pipwise.compiler.flow import Block, Branch, Case, Next, Return, Wait, successors
from pipwise.compiler.scopes import Comprehension, Function, bound_names, read_names, walk_outside_functions
from pipwise.language import pauses


class Effect(NamedTuple):
    """What running some code does to variables."""

    reads: set[str]
    """May be read before the code writes them."""
    writes: set[str] | None
    """Are surely written when the code has run. None if it never runs on to what follows."""

    def before(self, live_after: set[str]) -> set[str]:
        return self.reads if self.writes is None else self.reads | (live_after - self.writes)


def _in_turn(effects: Iterable[Effect]) -> Effect:
    reads: set[str] = set()
    writes: set[str] = set()
    for effect in effects:
        reads |= effect.reads - writes
        if effect.writes is None:
            return Effect(reads, None)
        writes |= effect.writes
    return Effect(reads, writes)


def _any_of(*effects: Effect) -> Effect:
    written = [effect.writes for effect in effects if effect.writes is not None]
    return Effect(set().union(*(effect.reads for effect in effects)), set.intersection(*written) if written else None)


def _perhaps(effect: Effect) -> Effect:
    return Effect(effect.reads, set())


def effect_of(*nodes: ast.AST | None) -> Effect:
    """The effect of running `nodes` one after another."""
    return _in_turn(_effect(node) for node in nodes if node)


def _effect(node: ast.AST) -> Effect:
    match node:
        case ast.If(test, body, otherwise):
            return _in_turn([effect_of(test), _any_of(effect_of(*body), effect_of(*otherwise))])
        case ast.While(test, body, otherwise):
            return _in_turn([effect_of(test), _perhaps(effect_of(*body)), _perhaps(effect_of(*otherwise))])
        case ast.For(target, items, body, otherwise):
            return _in_turn([effect_of(items), _perhaps(effect_of(target, *body)), _perhaps(effect_of(*otherwise))])
        case ast.Match(subject, cases):
            ways = [effect_of(case.pattern, case.guard, *case.body) for case in cases]
            total = isinstance(last := cases[-1].pattern, ast.MatchAs) and not last.pattern and not cases[-1].guard
            return _in_turn([effect_of(subject), _any_of(*ways, *[effect_of()] * (not total))])
        case ast.Try() | ast.TryStar():
            caught = [
                _in_turn([effect_of(each.type), Effect(set(), {each.name or ""}), effect_of(*each.body)])
                for each in node.handlers
            ]
            tried = _any_of(effect_of(*node.body, *node.orelse), *caught)
            return _in_turn([_perhaps(effect_of(*node.finalbody)), tried])
        case ast.With(items, body):
            return _perhaps(effect_of(*items, *body))  # the context may swallow an exception
        case ast.Return() | ast.Raise() | ast.Break() | ast.Continue():
            return Effect(read_names(node), None)
        case ast.AugAssign(ast.Name(name)):
            return Effect(read_names(node) | {name}, {name})
        case ast.Assert():
            return Effect(read_names(node), set())
    return Effect(read_names(node), _surely_bound(node))


def _surely_bound(node: ast.AST) -> set[str]:
    match node:
        case ast.BoolOp(values=[first, *_]) | ast.IfExp(test=first) | ast.Compare(left=first):
            return _surely_bound(first)
        case ast.Name() | ast.alias() | ast.pattern() | ast.FunctionDef():
            return bound_names([node])
    if isinstance(node, Function | Comprehension):
        return set()
    return set().union(*map(_surely_bound, ast.iter_child_nodes(node)))


class Liveness:
    """`kept[wait]` are the variables to carry across a pause; `unsure[wait]` those of them that may be unbound.

    A variable in `watched` is read by a policy, so every choice, and every call of a rule, counts as reading it.
    Every pause counts as reading those in `remembered`. Any other is forgotten once no statement can read it again;
    a rule may not use `locals` or `eval`, so its statements show all that it reads.
    """

    def __init__(
        self,
        blocks: list[Block],
        own: set[str],
        bound: set[str],
        watched: Collection[str],
        remembered: Collection[str] = (),
    ) -> None:
        self._watched, self._remembered = watched, set(remembered)
        self._bodies = {block: effect_of(*block.body) for block in blocks}
        self._ends = {block: self._end_effect(block) for block in blocks}
        self._live = live = backward(blocks, self._live_before)
        unbound = self._unbound(blocks, own - bound)
        deleted = deleted_names([statement for block in blocks for statement in block.body])
        self.at_entry = live[blocks[0]] & own
        self.kept: dict[Wait, set[str]] = {}
        self.unsure: dict[Wait, set[str]] = {}
        for block in blocks:
            if isinstance(wait := block.end, Wait):
                self.kept[wait] = ((live[wait.then] - {wait.target}) | self._read_from_outside(wait)) & own
                self.unsure[wait] = self.kept[wait] & (unbound[block] | deleted)

    def _read_from_outside(self, wait: Wait) -> set[str]:
        if wait.ask in (pauses.ask_roll, pauses.ask_pool, pauses.ask_draw):
            return self._remembered
        return self._remembered | {wait.renamed.get(name, name) for name in self._watched}

    def _end_effect(self, block: Block) -> tuple[Effect, set[str]]:
        """The effect of the block's end, and what it also binds on the way to `then`."""
        match block.end:
            case Branch(part) | Return(part):
                return effect_of(part), set()
            case Case(subject, pattern):
                return Effect(read_names(subject, pattern), set()), bound_names([pattern])
            case Next(left, target):
                return effect_of(left), {target}
            case Wait(call, _, target) as wait:
                effect = effect_of(call)
                return Effect(effect.reads | self._read_from_outside(wait), effect.writes), {target}
        return effect_of(), set()

    def _live_before(self, block: Block, live: Facts) -> set[str]:
        return self._bodies[block].before(self._live_at_end(block, live))

    def past_body(self, block: Block) -> set[str]:
        """The names that may still be read once the block's statements have run."""
        return self._live_at_end(block, self._live)

    def _live_at_end(self, block: Block, live: Facts) -> set[str]:
        end, binds = self._ends[block]
        after = [live[then] - (set() if at else binds) for at, then in enumerate(successors(block))]
        return end.before(set().union(*after))

    def _unbound(self, blocks: list[Block], at_entry: set[str]) -> Facts:
        """What may still be unbound after the statements of each block."""
        before = predecessors(blocks)

        def after(block: Block, unbound: Facts) -> set[str]:
            entering = set(at_entry) if block is blocks[0] else set()
            for earlier in before[block]:
                end, binds = self._ends[earlier]
                is_sure = block not in successors(earlier)[1:]
                entering |= unbound[earlier] - (end.writes or set()) - (binds if is_sure else set())
            writes = self._bodies[block].writes
            return set() if writes is None else entering - writes

        return forward(blocks, after)


def deleted_names(body: list[ast.stmt]) -> set[str]:
    found = set()
    for node in (each for statement in body for each in walk_outside_functions(statement)):
        match node:
            case ast.Name(name, ast.Del()) | ast.ExceptHandler(name=str(name)):
                found.add(name)
    return found
