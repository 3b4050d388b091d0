"""Follows a piece of code backwards, to tell whose order of items it can see. What is not known to be blind, sees."""

import ast
from collections import Counter
from collections.abc import Collection
from enum import IntEnum
from types import FunctionType
from typing import NamedTuple

from pipwise.compiler import runtime
from pipwise.compiler.guards import STOPS, Checked, Trust, guarded_part
from pipwise.compiler.holdings import Holdings, assignments
from pipwise.compiler.orders import Orders
from pipwise.compiler.provenance import Provenance, is_made_of
from pipwise.compiler.purity import Purity
from pipwise.compiler.scopes import bound_names, inner_parts, loop_variables, parameters, read_names
from pipwise.compiler.source import helper_tree
from pipwise.compiler.syntax import HIDDEN
from pipwise.language import moves, verbs


class Use(IntEnum):
    """What is done with a value."""

    BLIND = 0
    """Only what it holds matters."""
    SEEN = 1
    """Its order may matter too."""
    HELD = 2
    """Something else may go on referring to it, and change it."""


BLIND, SEEN, HELD = Use
LOOP_STARTS = (runtime.begin, runtime.begin_fresh, runtime.begin_wrapped)

_VIEWS = ("elements", "items", "keys", "values")
_BLIND_FUNCTIONS = (all, any, bool, len, moves.keeps, verbs.roll)
_COPIERS = (Counter, frozenset, list, set, tuple)
_READERS = (dict, max, min, repr, sorted, str, sum)
_CHANGES = ("add", "append", "clear", "discard", "insert", "pop", "remove", "reverse", "sort")


class Footing(NamedTuple):
    """What is known of the function that the code belongs to."""

    holdings: Holdings
    purity: Purity
    unordered: Collection[str]
    """The sets and dicts whose order is known not to matter."""
    trust: Trust


class Sight:
    """`seen` are the variables whose order matters from here on. `held` and `changed` only grow."""

    def __init__(self, footing: Footing, helpers: dict[object, Use]) -> None:
        self.holdings, self._purity, self._unordered, self._trust = footing
        self._licence = self.holdings.callees.licence
        self.seen: set[str] = set()
        self.held: set[str] = set()
        self.changed: set[str] = set()
        self.indifferent: dict[ast.AST, tuple[ast.expr, list[ast.expr]]] = {}
        """Expressions that are shown elsewhere to be blind to the order of one part, with their other parts."""
        self.uses: dict[ast.Call, Use] = {}
        """The most that is done with what each call gives."""
        self._helpers = helpers

    def is_private(self, name: str) -> bool:
        """Whether only the variables in its `kin` can refer to what `name` holds."""
        kin = self.holdings.kin.get(name, {name})
        return kin <= self.holdings.fresh and kin.isdisjoint(self.held)

    def may_shuffle(self, name: str) -> bool:
        """Whether a list in this variable could be put in another order, and nothing would tell."""
        return self.is_private(name) and self.holdings.kin[name].isdisjoint(self.seen)

    def allows(self, shuffled: ast.Call, replaced: str) -> bool:
        """Whether a call may give its items in any order, and a new list may take the place of that in `replaced`."""
        named = {name for name in self.holdings.kin.get(replaced, ()) if not name.startswith(HIDDEN)}
        is_alone = not replaced or (self.is_private(replaced) and named == {replaced})
        return is_alone and self.uses.get(shuffled) == BLIND

    def step_back(self, statement: ast.stmt) -> None:
        """Go back past a statement that is sure to run."""
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "sort")) as call) if name in self.holdings.sequences:
                self.use(call, SEEN)
                self.seen -= {name} if self._sorts(call) else set()
            case _ if pairs := assignments(statement):
                uses = [(value, self._stored_in(name)) for name, value in pairs]
                self.seen -= {name for name, _ in pairs}
                for value, use in uses:
                    self.use(value, use)
            case _:
                self.may_run([statement])

    def may_run(self, statements: list[ast.stmt]) -> None:
        """Go back past statements whose parts may run in any order, and any number of times."""
        before = None
        while before != (before := len(self.seen) + len(self.held)):
            for statement in statements:
                self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case _ if pairs := assignments(node):
                for name, value in pairs:
                    self.use(value, self._stored_in(name))
            case ast.AugAssign(ast.Name(name), _, value):
                self._add_to(name, value)
            case ast.Assign([ast.Subscript() as target], value) | ast.AugAssign(target, _, value):
                self._use_each([target, value], HELD)
            case ast.If(test, body, otherwise) | ast.While(test, body, otherwise):
                self.use(test, BLIND)
                self.may_run(body + otherwise)
            case ast.For(target, items, body, otherwise):
                self.use(target, HELD)
                self.use(items, BLIND if self._only_tallies(node) else SEEN)
                self.may_run(body + otherwise)
            case ast.Expr(value):
                self.use(value, SEEN)
            case ast.Return(value) if value:
                self.use(value, HELD)
            case _:
                self._hold_all(node)

    def _only_tallies(self, loop: ast.For) -> bool:
        """Whether a loop does nothing but add up whole numbers, which it does not look at meanwhile."""
        item, tallies, amounts = getattr(loop.target, "id", ""), set(), set()
        callees = self.holdings.callees
        for node in (each for statement in loop.body for each in ast.walk(statement)):
            match node:
                case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub(), value) if is_made_of(value, {item}, callees):
                    tallies.add(name)
                    amounts.add(value)
                case ast.If(test) if self._purity.is_pure(test):
                    pass
                case ast.stmt() if not isinstance(node, ast.Pass | ast.Continue):
                    return False
        if item not in self.holdings.passing or not tallies.isdisjoint(read_names(*loop.body)):
            return False
        if not all(map(self._purity.is_pure, amounts)) or not tallies <= self._purity.whole_given(amounts):
            return False
        return all(map(self._purity.is_whole, amounts)) or self._trust(loop, "summed")

    def _sorts(self, call: ast.Call) -> bool:
        """Whether `items.sort()` leaves the same order, whatever it found."""
        return _is_keyless(call) and self._trust(call, "ranked")

    def _stored_in(self, name: str) -> Use:
        if name in self._unordered and name in self.holdings.fresh:
            return BLIND
        if name in self.holdings.sequences:
            return SEEN if name in self.seen else BLIND
        return SEEN if name in self.holdings.fresh else HELD

    def _add_to(self, name: str, items: ast.expr) -> None:
        self.changed.add(name)
        blind = name in self.holdings.sequences and self.may_shuffle(name)
        self.use(items, BLIND if blind else SEEN if name in self.holdings.fresh else HELD)

    def _hold_all(self, node: ast.AST) -> None:
        names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
        self.seen |= names
        self.held |= names

    def use(self, node: ast.AST, use: Use) -> None:
        """Note what evaluating `node` can tell, if this is done with its value."""
        holdings, copied = self.holdings, min(use, SEEN)
        match node:
            case _ if node in self.indifferent:
                items, others = self.indifferent[node]
                self.changed.update([getattr(items, "id", "")] * isinstance(node, ast.Subscript))
                self.use(items, BLIND)
                self._use_each(others, HELD)
            case ast.Name(name):
                self.seen.update([name] * (use >= SEEN))
                self.held.update([name] * (use == HELD))
            case ast.UnaryOp(ast.Not(), operand):
                self.use(operand, BLIND)
            case ast.BoolOp(_, parts):
                self._use_each(parts, HELD if use else BLIND)
            case ast.IfExp(test, first, second):
                self.use(test, BLIND)
                self._use_each([first, second], HELD)
            case ast.Compare(left, [ast.In() | ast.NotIn()], [right]):
                self.use(left, SEEN)
                self.use(right, BLIND if self._licence.is_quiet("__eq__") else SEEN)
            case ast.Compare(left, [ast.Eq() | ast.NotEq()], [ast.List([]) | ast.Tuple([])]):
                self.use(left, BLIND)
            case ast.Compare(left, _, others):
                self._use_each([left, *others], SEEN)
            case ast.BinOp(left, ast.Add(), right) if holdings.is_sequence(node):
                self._use_each([left, right], copied)
            case ast.BinOp(left, _, right) if holdings.is_fresh(node):
                self._use_each([left, right], SEEN)
            case ast.List(items) | ast.Tuple(items):
                for item in items:
                    self.use(*((item.value, copied) if isinstance(item, ast.Starred) else (item, HELD)))
            case ast.Subscript(whole, index, context):
                self.changed.update([getattr(whole, "id", "")] * (not isinstance(context, ast.Load)))
                self.use(whole, SEEN)
                self.use(index, HELD)
            case ast.ListComp() | ast.SetComp():
                self._comprehension(node, copied)
            case ast.GeneratorExp() if use < HELD:
                self._comprehension(node, use)
            case ast.FormattedValue(value, _, None):
                self.use(value, SEEN)
            case ast.Call(ast.Attribute(owner, method)) if holdings.is_fresh(owner) or holdings.is_sequence(owner):
                self._method(node, owner, method, use)
            case ast.Call():
                self._call(node, use)
            case ast.GeneratorExp() | ast.Lambda():
                self._hold_all(node)
            case _:
                self._use_each(list(ast.iter_child_nodes(node)), HELD)

    def _use_each(self, nodes: Collection[ast.AST], use: Use) -> None:
        for node in nodes:
            self.use(node, use)

    def _comprehension(
        self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp, use: Use, is_checked: bool = False
    ) -> None:
        """If it `is_checked`, what takes its items is blind to their order whatever they are."""
        first, *others = node.generators
        pure = all(map(self._purity.is_pure, inner_parts(node)))
        is_plain = is_checked or is_made_of(node.elt, loop_variables(node), self.holdings.callees)
        simple = pure and not others and is_plain
        self.use(first.iter, use if simple else SEEN)
        self._use_each(first.ifs, BLIND)
        self._use_each([node.elt, *others], HELD)

    def _method(self, call: ast.Call, owner: ast.expr, method: str, use: Use) -> None:
        """A method of a built-in container."""
        name, operands = getattr(owner, "id", ""), [*call.args, *call.keywords]
        if method in ("extend", "subtract", "update") and name and len(call.args) == len(operands) == 1:
            return self._add_to(name, call.args[0])
        self._use_each(operands, HELD)
        if method in _CHANGES:
            self.changed.add(name)
            removes = method == "remove" and self._licence.is_built_in("__eq__")
            is_blind = method in ("append", "clear") or removes or (method == "sort" and self._sorts(call))
            self.use(owner, BLIND if is_blind else SEEN)
        elif method == "total":
            self.use(owner, BLIND if self._trust(call, "totalled") else SEEN)
        elif method == "copy":
            self.use(owner, min(use, SEEN))
        elif method in _VIEWS:
            self.use(owner, use)
        else:
            self.use(owner, {"count": BLIND, "get": BLIND, "index": SEEN}.get(method, HELD))
        return None

    def _call(self, call: ast.Call, use: Use) -> None:
        calls, count = self.holdings.calls, len(call.args)
        uses: list[Use] = []
        self.uses[call] = max(use, self.uses.get(call, BLIND))
        if any(isinstance(each, ast.Starred) for each in call.args):
            pass
        elif calls(call, *_BLIND_FUNCTIONS) and count == 1 and _is_keyless(call):
            uses = [BLIND if not calls(call, all, any) or self._trust(call, STOPS) else SEEN]
        elif calls(call, max, min, sorted, sum) and count == 1 and _is_keyless(call):
            uses = [BLIND if self._trust(call, "summed" if calls(call, sum) else "ranked") else SEEN]
        elif calls(call, verbs.draw, verbs.pool):
            uses = [SEEN, BLIND]
        elif calls(call, *_COPIERS) or (calls(call, moves.without) and self._licence.is_built_in("__eq__")):
            uses = [min(use, SEEN), SEEN]
        elif calls(call, *LOOP_STARTS):
            uses = [SEEN if looped_over(each) or self.holdings.is_fresh(each) else HELD for each in call.args]
        elif calls(call, verbs.choose, verbs.reveal) or (calls(call, *_READERS) and count == 1):
            uses = [SEEN] * count
        elif calls(call, enumerate, reversed, zip):
            uses = [max(use, SEEN)] * count
        elif isinstance(helper := self.holdings.callee(call), FunctionType):
            uses = [self._in_helper(helper, call, at) for at in range(count)]
        takes_any = uses == [BLIND] and calls(call, all, any, len, max, min, sorted, sum)
        for argument, its_use in zip(call.args, uses + [HELD] * count, strict=False):
            if takes_any and isinstance(argument, ast.GeneratorExp | ast.ListComp) and argument not in self.indifferent:
                self._comprehension(argument, BLIND, True)
            else:
                self.use(argument, its_use)
        self._use_each([call.func, *call.keywords], HELD)

    def _in_helper(self, helper: FunctionType, call: ast.Call, at: int) -> Use:
        """What a user's function does with one of its arguments. If it changes it, it counts as holding it."""
        if not self.holdings.is_sequence(call.args[at]) or helper.__closure__:
            return HELD
        if (helper, at) not in self._helpers:
            self._helpers[helper, at] = HELD  # for a helper that calls itself
            self._helpers[helper, at] = self._look_into(helper, at)
        use = self._helpers[helper, at]
        guards = ["plain", *[STOPS] * ((helper, STOPS) in self._helpers)]
        return SEEN if use == BLIND and not all(self._trust(call, guard, at) for guard in guards) else use

    def _look_into(self, helper: FunctionType, at: int) -> Use:
        if at >= helper.__code__.co_argcount or not (tree := helper_tree(helper)):
            return HELD
        named, bound = parameters(tree.args), bound_names(tree.body)
        callees = self.holdings.callees.inside(helper, tree)
        if any(callees.is_one_of(node, eval, exec, locals, vars) for node in ast.walk(tree)):
            return HELD
        holdings = Holdings([*tree.body], callees, bound - set(named) | {named[at]}, [named[at]])
        if named[at] not in holdings.sequences:
            return HELD
        provenance = Provenance(tree, holdings)
        reads_fields = any(getattr(node, "attr", "") in self._licence.fields for node in ast.walk(tree))

        def trust(node: Checked, guard: str, argument: int = 0) -> bool:
            if guard == STOPS:
                self._helpers[helper, STOPS] = BLIND
            may_tie = guard == "ranked" and reads_fields  # as 1 and True would, in records that differ elsewhere
            is_plain = guard not in ("counted", "whole") and provenance.is_plain(guarded_part(node, argument))
            return guard == STOPS or (is_plain and not may_tie)

        purity = Purity(tree, callees, holdings)
        sight = Sight(Footing(holdings, purity, Orders(tree, callees, purity, trust).orderless(), trust), self._helpers)
        sight.may_run(tree.body)
        if not sight.is_private(named[at]) or holdings.kin[named[at]] & sight.changed:
            return HELD
        return BLIND if sight.may_shuffle(named[at]) else SEEN


def looped_over(node: ast.expr) -> str:
    """The variable in `hand`, `hand.items()` and the like; empty for any other expression."""
    match node:
        case ast.Name(name):
            return name
        case ast.Call(ast.Attribute(ast.Name(name), view), [], []) if view in _VIEWS:
            return name
    return ""


def _is_keyless(call: ast.Call) -> bool:
    return all(each.arg in ("default", "least", "most", "reverse") for each in call.keywords)
