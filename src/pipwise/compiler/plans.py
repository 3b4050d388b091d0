"""A rule's control flow and what each pause keeps: all of compiling that holds no values.

A plan is used again while each name in the rule, and in the helpers that were looked into, means what it did.
"""

import ast
from collections import ChainMap
from collections.abc import Collection, Mapping
from inspect import unwrap
from types import CodeType
from typing import Any, NamedTuple

from pipwise.compiler.bags import find_bags
from pipwise.compiler.band_tracer import bandable, put_in_bands
from pipwise.compiler.callees import Callees, CallEnd, end_of
from pipwise.compiler.closures import lasting_captures
from pipwise.compiler.emitter import mark_returns
from pipwise.compiler.flow import Block, Wait, in_order
from pipwise.compiler.guards import Guards
from pipwise.compiler.inner_helpers import move_out
from pipwise.compiler.liveness import Liveness
from pipwise.compiler.marks import put_in_marks
from pipwise.compiler.narration import silence
from pipwise.compiler.orders import Orders
from pipwise.compiler.pool_sums import group_by_sums
from pipwise.compiler.preparation import tidy
from pipwise.compiler.purity import Purity
from pipwise.compiler.replacements import respell
from pipwise.compiler.rerolls import find_positions, guard_positions, pinned_at
from pipwise.compiler.result_sums import result_sums, write_out_sums
from pipwise.compiler.scopes import bound_names, nonlocal_names, outer_names, parameters
from pipwise.compiler.shortcuts import Licence, Shortcut
from pipwise.compiler.source import Source
from pipwise.compiler.statements import lower
from pipwise.compiler.syntax import HIDDEN
from pipwise.language.rules import AnyRule

_MOST_PLANS = 256
_PURE_MODULES = ("builtins", "itertools", "pipwise.language.moves", "pipwise.compiler.bands")


class Shown(str):
    """The name of a watched variable that is only shown to a player, and so may have its items in any order."""

    __slots__ = ()


class Setting(NamedTuple):
    """All that a plan depends on, besides the rule and what its names stand for."""

    fixed: bool
    """Whether the function's own closure is a constant. Otherwise the rule was made during play."""
    watched: frozenset[str]
    """The variables that policies read."""
    shown: frozenset[str]
    """Those of them that are `Shown`."""
    learned: frozenset[CallEnd]
    """The calls through variables that pause, and the rolls to keep as bands."""
    doubts: frozenset[CallEnd]
    """The calls that have failed their guard."""
    licence: Licence


class Plan:
    """`given` are the parameters whose values cannot change. `scope` has the values of names that are no variables."""

    def __init__(
        self, rule: AnyRule, setting: Setting, given: frozenset[str], scope: Mapping[str, Any], may_respell: bool
    ) -> None:
        self.source = source = Source(rule)
        self.parameters = parameters(source.tree.args)
        tree, watched, licence = source.tree, setting.watched, setting.licence
        self.helpers = (
            move_out(source, rule.function.__globals__, licence, watched) if licence.allows(Shortcut.FORGETTING) else {}
        )
        """Those that were defined inside the rule, and have been moved out."""
        scope = {**scope, **self.helpers} if self.helpers else scope
        closure, read = set(source.code.co_freevars), watched - setting.shown
        outer = set() if setting.fixed else closure
        bound = bound_names(tree.body) - closure
        shared = nonlocal_names(tree)
        self.built_in = sorted(given - bound - shared)
        """The parameters that are constants."""
        own = (bound | set(self.parameters) | outer) - set(self.built_in)
        callees = Callees(scope, tree, own, setting.learned, licence)
        moves_dice = licence.allows(Shortcut.SORTING) and not licence.hides  # Picked positions may be seen.
        may_respell &= moves_dice and "list" not in own and "list" not in scope
        replacements = respell(tree, callees, watched | closure, setting.doubts) if may_respell else []
        self.callees = callees = Callees(scope, tree, own, setting.learned, licence) if replacements else callees
        tidy(source, callees)
        if licence.marks:
            put_in_marks(source, callees)
        taken = {*own, *self.parameters, *closure, *self.helpers}
        may_write = licence.allows(Shortcut.SORTING)
        self.written_out = write_out_sums(tree, callees, rule.function, scope, taken) if may_write else []
        """The helpers whose code has taken the place of a call."""
        purity = Purity(tree, callees)
        if licence.allows(Shortcut.SILENCE):
            silence(tree, callees, purity, watched | closure)
        sums = result_sums(tree, callees, watched | closure)
        self.returned_sums = set(map(end_of, sums))
        """The calls of `sum` whose value is the rule's result."""
        guards = Guards(setting.doubts, sums if licence.allows(Shortcut.ROUNDING) else ())
        rolls = bandable(tree, callees, read) if licence.allows(Shortcut.BANDING) else {}
        self.bandable = set(map(end_of, rolls))
        """The rolls whose faces are kept as bands once they are in `learned`."""
        put_in_bands(tree, callees, {call: rolls[call] for call in rolls if end_of(call) in setting.learned})
        if licence.allows(Shortcut.BANDING):
            group_by_sums(tree, callees, watched | closure)
        orders, sorts = Orders(tree, callees, purity, guards.trust), licence.allows(Shortcut.SORTING)
        self.orderless = orders.orderless(watched | closure) if sorts else set()
        blind_sets = orders.blind_sets(self.orderless) if sorts else set()
        found = find_positions(tree, callees, purity) if moves_dice else []
        entry, repeated = lower(source, callees, blind_sets)
        self.blocks = in_order(entry)
        self.variables = own = own | _temporaries(self.blocks)
        self.cells = sorted(self._captured(repeated) | outer)
        unread = {name for name in own if name.partition(HIDDEN)[0] not in read} - {*self.cells, *self.parameters}
        positions = [each for each in found if each.name in unread and not guards.doubts(each.listed)]
        self.rerolls = {end_of(each.listed) for each in found}
        """Where positions of dice are listed. Their guards may pass once the dice are kept as bands."""
        self.positions = {each.name for each in positions}
        """The variables that hold positions in a list whose order is not the real one."""
        self._pinned = pinned_at(self.blocks, positions)
        self.bags, sight = find_bags(self.blocks, unread, orders, self.orderless, positions) if sorts else ({}, None)
        self.is_sound = all(
            sight and sight.allows(*each) and guards.trust(each.listed, "ranked") for each in replacements
        )
        """False if it was respelled in a way that might show. It must then be made again without."""
        remembered = () if licence.allows(Shortcut.FORGETTING) else {name for name in own if HIDDEN not in name}
        self.liveness = Liveness(self.blocks, own, set(self.parameters), watched, remembered)
        self.steady = {wait for wait in self.liveness.kept if wait.ask and self._is_steady(wait.call)}
        """The pauses whose dice or options are the same each time."""
        self.stopping: dict[CallEnd, range] = {}
        """As in `Guards`, if anything is put into another order."""
        self.rounds = False
        """Whether its result may differ from that of play, by as much as `guards.ROUNDING`."""
        if blind_sets or replacements or any(map(self.sorted_at, self.liveness.kept)):
            self.stopping, self.rounds = guards.stopping, guards.rounds
            guards.put_in()
            guard_positions(self.blocks, positions)
        mark_returns(self.blocks)
        self.compiled: dict[object, list[CodeType]] = {}
        """The code of the resume functions, for each form that the pauses take."""

    def sorted_at(self, wait: Wait) -> list[str]:
        """The kept variables whose order does not matter at this pause."""
        free = self.liveness.kept[wait] - {*self.cells, *self.positions, *self._pinned.get(wait, ())}
        return sorted(free & (self.orderless | self.bags.get(wait, {}).keys()))

    def _is_steady(self, call: ast.Call) -> bool:
        """It must read and bind no variable, and run none of the user's code, which might score."""
        parts, licence = [*call.args, *call.keywords], self.callees.licence
        if any(name.id in self.variables for name in outer_names(parts)) or not licence.allows(Shortcut.FOLDING):
            return False
        nodes = [node for part in parts for node in ast.walk(part)]
        used = [self.callees.value(node) for node in nodes]
        called = [self.callees.value(node.func) for node in nodes if isinstance(node, ast.Call)]
        is_quiet = all(licence.is_quiet(node.attr) for node in nodes if isinstance(node, ast.Attribute))
        is_quiet &= licence.operators_are_quiet and not any(each in (map, filter, getattr) for each in called)
        return is_quiet and all(
            getattr(e, "__module__", "") in _PURE_MODULES for e in [*filter(callable, used), *called]
        )

    def _captured(self, repeated: set[str]) -> set[str]:
        captured = [name for name in lasting_captures(self.blocks, self.callees) if name.id in self.variables]
        for name in captured:
            if name.id in repeated:  # each run of the comprehension would need a cell of its own
                message = "a function cannot keep the variable of a comprehension that rolls or chooses"
                raise self.source.refusal(name, message, "Write the comprehension as a for loop.")
        return {name.id for name in captured}


_plans: dict[object, Plan] = {}


def plan_for(rule: AnyRule, setting: Setting, given: Collection[str], scope: Mapping[str, Any]) -> tuple[Plan, Callees]:
    """The rule's plan, and what its names stand for now."""
    key = id(rule.function.__code__), rule.__name__, setting, frozenset(given)  # the plan keeps the code alive
    plan = _plans.get(key)
    helpers = [*plan.helpers.values(), *plan.written_out] if plan else []
    is_at_home = all(unwrap(each).__globals__ is rule.function.__globals__ for each in helpers)
    if plan and is_at_home and (callees := plan.callees.again(ChainMap[str, Any](plan.helpers, scope))):  # type: ignore[arg-type]
        return plan, callees
    if len(_plans) >= _MOST_PLANS:
        _plans.clear()
    plan = Plan(rule, setting, frozenset(given), scope, True)
    plan = _plans[key] = plan if plan.is_sound else Plan(rule, setting, frozenset(given), scope, False)
    return plan, plan.callees


def _temporaries(blocks: list[Block]) -> set[str]:
    """The compiler's own variables, which are numbered, unlike the functions of `runtime`."""
    parts = [part for block in blocks for part in (*block.body, *vars(block.end).values())]
    names = {name.id for name in outer_names(part for part in parts if isinstance(part, ast.AST))}
    names |= {part for part in parts if isinstance(part, str)}
    return {name for name in names if HIDDEN in name and name.rpartition(HIDDEN)[2].isdigit()}
