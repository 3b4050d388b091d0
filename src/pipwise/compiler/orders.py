"""Finds the sets and dicts whose order a rule never looks at.

Order is part of a state, since a loop can see it. These variables are sorted at each pause, so that more states merge.
Only the uses listed here are known to be blind. Any other, anywhere, leaves the variable as it is.
The order is followed into copies, into the dicts that take its entries, and through helpers.
"""

import ast
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from enum import Enum
from types import FunctionType
from typing import NamedTuple

from pipwise.compiler.callees import Callees
from pipwise.compiler.guards import STOPS, Checked, Trust, guarded_part
from pipwise.compiler.holdings import narrow
from pipwise.compiler.keyed_loops import counted_source, is_key_by_key, source_and_key
from pipwise.compiler.purity import Purity
from pipwise.compiler.scopes import (
    Comprehension,
    Function,
    Guarded,
    bound_names,
    bound_otherwise,
    inner_parts,
    outer_names,
    parameters,
    returned_by,
)
from pipwise.compiler.source import helper_tree
from pipwise.language import verbs

_BLIND_METHODS = {"add", "clear", "difference_update", "discard", "get", "intersection_update", "isdisjoint"}
_BLIND_METHODS |= {"issubset", "issuperset", "remove", "setdefault", "subtract", "update"}
_MAKING_METHODS = {"copy", "difference", "intersection", "union"}
_VIEWS = {"elements", "items", "keys", "values"}
_COMPARISONS = ("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__")
_REFLECTED = ("__ror__", "__rand__", "__rxor__", "__rsub__")
_TAKERS = (all, any, dict, frozenset, list, max, min, set, sorted, sum, tuple, Counter)
"""They run a generator at once."""
_FACTORIES = (bool, dict, float, int, list, set, str, tuple)
"""Any other might give a key something else for coming later."""


class _Form(Enum):
    WHOLE = "a set or a dict"
    ITEMS = "its items, or something made from each, in a view, a list or a generator"


WHOLE, ITEMS = _Form


class _Report(NamedTuple):
    """What a helper does with the sets and dicts that it is given."""

    blind: Collection[int] = ()
    """The arguments that it neither keeps nor sees the order of."""
    guards: Collection[tuple[str, int]] = ()
    """What must be trusted of the call for that to hold: each guard, with its argument."""
    makes: type | None = None
    """`set` or `dict`, if all that it returns is None or a new one that nothing else refers to."""


Reports = dict[object, _Report]


class Orders:
    """For one function. The order of a variable may flow into others, its *homes*, if nothing sees theirs either."""

    def __init__(
        self, tree: ast.FunctionDef, callees: Callees, purity: Purity, trust: Trust, reports: Reports | None = None
    ) -> None:
        self._tree, self.callees, self.purity, self.trust = tree, callees, purity, trust
        self._reports = {} if reports is None else reports
        self._parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
        self._uses: dict[str, list[ast.Name]] = defaultdict(list)
        for name in outer_names(tree.body):
            self._uses[name.id].append(name)
        self._own: dict[ast.AST, str] = {use: name for name, uses in self._uses.items() for use in uses}
        self._targets: dict[ast.AST, ast.AST] = {}
        """What each assigned value is stored in. A part of `a, b = x, y` counts as an assignment of its own."""
        for node in self._parents:
            self._targets.update(_assigned(node))
        self._kinds: dict[str, type] = {}
        self._shared = {name for node in self._parents if isinstance(node, ast.Global) for name in node.names}
        self._blind_returns: Collection[ast.AST] = ()

    def orderless(self, shared: Collection[str] = (), given: Mapping[str, type] = {}) -> set[str]:
        """The variables that only hold sets or dicts of the function's own making, and whose order nothing can see.

        Something outside may look at those in `shared`. The parameters in `given` are taken to be of its own making.
        """
        self._shared.update(shared)
        self._find_kinds(self._shared | (set(parameters(self._tree.args)) - given.keys()), given)
        self.purity.containers = {use for name in self._kinds for use in self._uses[name]}
        homes = set(self._kinds)

        def is_blind(name: str) -> bool:
            reads = [use for use in self._uses[name] if isinstance(use.ctx, ast.Load)]
            return not any(self._sees(use, WHOLE, homes, self._kinds[name] is set) for use in reads)

        narrow(homes, is_blind)
        return homes

    def blind_sets(self, orderless: set[str]) -> set[ast.AST]:
        """The set comprehensions that pause, and whose order nothing can see."""
        made = [node for node in self._parents if isinstance(node, ast.SetComp) and self.callees.pauses_inside(node)]
        return {node for node in made if not self._sees(node, WHOLE, orderless, True)}

    # What is sure to be a set or a dict.

    def _find_kinds(self, foreign: set[str], given: Mapping[str, type]) -> None:
        """Each variable gets the kind of one of its values, and loses it if another is not of that kind, or not new."""
        values = {target: value for value, target in self._targets.items()}
        foreign = foreign | bound_otherwise(self._parents.keys() - ast.walk(self._tree.args))
        stores = {
            name: [use for use in self._uses[name] if isinstance(use.ctx, ast.Store)]
            for name in {*self._uses, *given} - foreign
        }
        kinds = self._kinds = {name: kind for name, kind in given.items() if name in stores}

        def kind_stored(target: ast.Name) -> type | None:
            if isinstance(self._parents.get(target), ast.AugAssign):
                return kinds.get(target.id) if self._is_built_in(_REFLECTED) else None
            value = values.get(target)
            return self._kind_of(value) if value and not isinstance(value, ast.Name) else None

        while more := {n: kind for n in stores.keys() - kinds.keys() for at in stores[n] if (kind := kind_stored(at))}:
            kinds |= more
        while mixed := [name for name in kinds if any(kind_stored(at) is not kinds[name] for at in stores[name])]:
            for name in mixed:
                del kinds[name]

    def _kind_of(self, node: ast.AST) -> type | None:
        """`set` or `dict` for a variable of that kind or for a new one, and None for anything else."""
        match node:
            case ast.Name():
                return self._kinds.get(self._own.get(node, ""))
            case ast.BinOp(made) if self._is_built_in(_REFLECTED):
                return self._kind_of(made)
            case ast.Set() | ast.SetComp():
                return set
            case ast.Dict() | ast.DictComp():
                return dict
            case ast.Call(ast.Attribute(made, "copy"), [], []):
                return self._kind_of(made)
            case ast.Call(callee) if self.callees.is_one_of(callee, set, frozenset):
                return set
            case ast.Call(callee) if self.callees.is_one_of(callee, dict, Counter):
                return dict
            case ast.Call(callee, given) if self.callees.is_one_of(callee, defaultdict):
                is_steady = all(
                    self.callees.is_one_of(each, *_FACTORIES) or _gives_constant(each) for each in given[:1]
                )
                return dict if is_steady else None
            case ast.Call():
                return self._report(node, self._kinds, True).makes
        return None

    def _is_built_in(self, names: tuple[str, ...]) -> bool:
        return self.callees.licence.is_built_in(*names)

    # What sees order.

    def _sees(self, node: ast.AST, form: _Form, homes: set[str], is_set: bool) -> bool:
        """Whether what is around `node` may depend on the order of its items. It may be stored in one of `homes`."""
        match parent := self._parents.get(node):
            case ast.Compare(_, [ast.In() | ast.NotIn()], [searched]):
                return searched is not node
            case ast.UnaryOp(ast.Not()):
                return False
            case ast.If(test) | ast.While(test) | ast.IfExp(test):
                return test is not node
            case ast.BoolOp():
                return self._sees(parent, ITEMS, homes, False)
            case ast.Call(_, arguments) if node in arguments:
                if form is WHOLE and self._passes_on(parent, node, homes):
                    return False
                return self._sees_argument(parent, node, homes, is_set and form is WHOLE)
            case ast.For(_, items) if items is node:
                return not self._goes_key_by_key(parent, homes)
            case ast.comprehension(_, items) if items is node:
                whole = self._parents[parent]
                assert isinstance(whole, Comprehension)
                if self._may_be_caught(whole) or not all(map(self.purity.is_pure, inner_parts(whole))):
                    return True
                if not isinstance(whole, ast.DictComp):
                    return self._sees(whole, ITEMS, homes, False)
                source, key = source_and_key(parent)
                is_keyed = source and self._kind_of(source) and getattr(whole.key, "id", None) == key
                return not is_keyed or len(whole.generators) > 1 or self._sees(whole, WHOLE, homes, False)
        return form is ITEMS or self._sees_whole(node, parent, homes, is_set)

    def _sees_whole(self, node: ast.AST, parent: ast.AST | None, homes: set[str], is_set: bool) -> bool:
        if node in self._targets:
            return self._own.get(self._targets[node]) not in homes
        match parent:
            case ast.Return():
                return node not in self._blind_returns
            case ast.Compare(_, signs):
                return any(type(sign) in (ast.In, ast.NotIn) for sign in signs) or not self._is_built_in(_COMPARISONS)
            case ast.Subscript(whole):
                return whole is not node
            case ast.BinOp(left, ast.BitOr() | ast.BitAnd() | ast.BitXor() | ast.Sub()):
                names = _REFLECTED if left is node else tuple(name.replace("_r", "_") for name in _REFLECTED)
                return not self._is_built_in(names) or self._sees(parent, WHOLE, homes, is_set)
            case ast.AugAssign(target, ast.BitOr()):
                return not self._is_merged(node, target, homes)
            case ast.Dict(keys, values) if node in values and keys[values.index(node)] is None:
                return self._sees(parent, WHOLE, homes, False)
            case ast.Attribute(_, method) if isinstance(call := self._parents[parent], ast.Call):
                if call.func is not parent:
                    return True
                if method in _VIEWS or method in _MAKING_METHODS:
                    return self._sees(call, ITEMS if method in _VIEWS else WHOLE, homes, is_set)
                if method == "total":
                    return not self.trust(call, "totalled")
                return not (method in _BLIND_METHODS or (method == "pop" and call.args))
        return True

    def _sees_argument(self, call: ast.Call, node: ast.AST, homes: set[str], is_set: bool) -> bool:
        callees, callee = self.callees, call.func
        if callees.is_one_of(callee, verbs.roll, verbs.pool, verbs.draw, *(verbs.choose, verbs.reveal) * is_set):
            return not isinstance(node, ast.Name)  # These sort faces, and the options in a set.
        if call.args != [node] or any(each.arg not in ("reverse", "default") for each in call.keywords):
            return True
        if callees.is_one_of(callee, max, min, sorted, sum):
            return not self.trust(call, "summed" if callees.is_one_of(callee, sum) else "ranked")
        is_quiet = callees.licence.is_quiet("__bool__") and callees.licence.is_quiet("__len__")
        if callees.is_one_of(callee, all, any):
            return not (is_quiet and self.trust(call, STOPS))
        return not (is_quiet and callees.is_one_of(callee, bool, len))

    def _may_be_caught(self, node: ast.AST) -> bool:
        """Whether play may go on after an error here. Which error comes first, and what was done by then, can show.

        Code that runs later may do so under any `try`.
        """
        parent = self._parents.get(node)
        is_taken = isinstance(parent, ast.Call) and self.callees.is_one_of(parent.func, *_TAKERS)
        is_later = isinstance(node, Function) or (isinstance(node, ast.GeneratorExp) and not is_taken)
        return parent is not None and (isinstance(node, Guarded) or is_later or self._may_be_caught(parent))

    def _passes_on(self, call: ast.Call, node: ast.expr, homes: set[str]) -> bool:
        """Whether the call only copies a set or dict into a home, or gives it to a helper that is blind."""
        if not (kind := self._kind_of(node)) or self._may_be_caught(call):
            return False
        match call:
            case ast.Call(ast.Attribute(owner, "subtract" | "update"), [_], []):
                return self._is_merged(node, owner, homes)
            case ast.Call(callee, [_], []) if self.callees.is_one_of(callee, set, frozenset):
                return not self._sees(call, WHOLE, homes, True)
            case ast.Call(callee, [_], []) if self.callees.is_one_of(callee, dict, Counter):
                return kind is dict and not self._sees(call, WHOLE, homes, False)
        made = self._kind_of(call)
        report = self._report(call, homes, bool(made) and not self._sees(call, WHOLE, homes, made is set))
        return call.args.index(node) in report.blind and all(self._trusts(call, *each) for each in report.guards)

    def _is_merged(self, node: ast.AST, into: ast.AST, homes: set[str]) -> bool:
        """Each key of a dict goes to an entry of its own. The items of a set might be pairs with one key."""
        is_alike = self._kind_of(node) is self._kind_of(into)
        return self._own.get(into) in homes and is_alike and not self._may_be_caught(node)

    def _goes_key_by_key(self, loop: ast.For, homes: set[str]) -> bool:
        source, _ = source_and_key(loop)
        if not (source and self._kind_of(source)) or self._may_be_caught(loop):
            return False
        licence, own = self.callees.licence, {use for use, name in self._own.items() if name not in self._shared}
        dicts = {use for use, name in self._own.items() if name in homes and self._kinds[name] is dict}
        is_quiet = licence.operators_are_quiet and licence.is_built_in("__iadd__", "__isub__")
        return is_quiet and is_key_by_key(loop, self._tree, dicts, own, self.purity, self.trust)

    # Helpers.

    def _trusts(self, call: ast.Call, guard: str, at: int) -> bool:
        """Nothing may change a dict between its guard and the helper. Pauses among the arguments come before both."""
        is_still = all(self.callees.is_pause(each) or self.purity.is_pure(each) for each in call.args[at + 1 :])
        return (guard == STOPS or is_still) and self.trust(call, guard, at)

    def _report(self, call: ast.Call, homes: Collection[str], is_result_blind: bool) -> _Report:
        """A variable that is given twice would have two names in the helper, so such a call is not looked into."""
        helper = self.callees.value(call.func)
        if type(helper) is not FunctionType or helper.__closure__ or len(call.args) > helper.__code__.co_argcount:
            return _Report()
        given = {
            at: kind
            for at, each in enumerate(call.args)
            if (kind := self._kind_of(each)) and (not isinstance(each, ast.Name) or each.id in homes)
        }
        names = [each.id for at, each in enumerate(call.args) if at in given and isinstance(each, ast.Name)]
        if len(set(names)) < len(names) or any(isinstance(each, ast.Starred) for each in call.args):
            return _Report()
        given = {} if call.keywords and not all(map(self.purity.is_pure, call.keywords)) else given
        if (key := (helper, *given.items(), is_result_blind)) not in self._reports:
            self._reports[key] = _Report()  # for a helper that calls itself
            self._reports[key] = self._look_into(helper, given, is_result_blind)
        return self._reports[key]

    def _items_of(self, node: Checked, argument: int) -> ast.expr:
        """All that a guard would be given. For a step of a loop, that is its amount in each turn."""
        loop: ast.AST = node
        while isinstance(node, ast.AugAssign) and not isinstance(loop, ast.For):
            loop = self._parents[loop]
        if isinstance(loop, ast.For):
            return ast.GeneratorExp(guarded_part(node, argument), [ast.comprehension(loop.target, loop.iter, [], 0)])
        return guarded_part(node, argument)

    def _look_into(self, helper: FunctionType, given: dict[int, type], is_result_blind: bool) -> _Report:
        """A helper gets no guards, so its sums and rankings are blind only where a guard on an argument shows it."""
        if not (tree := helper_tree(helper)):
            return _Report()
        callees, named = self.callees.inside(helper, tree), parameters(tree.args)
        if any(callees.is_one_of(node, eval, exec, locals, vars) for node in ast.walk(tree)):
            return _Report()
        purity, guards, rebound = Purity(tree, callees), set[tuple[str, int]](), bound_names(tree.body)
        counts = {named[at]: at for at, kind in given.items() if kind is dict and named[at] not in rebound}

        def trust(node: Checked, guard: str, argument: int = 0) -> bool:
            source = counted_source(inner._items_of(node, argument), callees)
            at = counts.get(inner._own.get(source, "")) if source and guard != "counted" else None
            if guard != STOPS and (at is None or not purity.only_works_out(tree.body)):
                return False
            guards.add((STOPS, 0) if guard == STOPS else ("counted", at or 0))
            return True

        inner = Orders(tree, callees, purity, trust, self._reports)
        returned = returned_by(tree)
        inner._blind_returns = returned if is_result_blind else ()
        homes = inner.orderless((), {named[at]: kind for at, kind in given.items()})
        made = {
            inner._kind_of(each) if not isinstance(each, ast.Name) or each.id in homes - set(named) else None
            for each in returned
            if not (isinstance(each, ast.Constant) and each.value is None)
        }
        return _Report([at for at in given if named[at] in homes], guards, made.pop() if len(made) == 1 else None)


def _gives_constant(node: ast.expr) -> bool:
    return isinstance(node, ast.Lambda) and isinstance(node.body, ast.Constant)


def _assigned(node: ast.AST) -> Iterable[tuple[ast.expr, ast.expr]]:
    """Each value with its target."""
    match node:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            if not any(isinstance(each, ast.Starred) for each in (*targets, *values)):
                return zip(values, targets, strict=True)
        case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
            return [(value, target)]
    return []
