"""Checks, as a rule runs, that a sum or a ranking cannot depend on the order of its items.

The source does not show what a list holds. So where sorting rests on a call such as `sum` or `max` being blind to
order, the call's items pass through a guard. A guard that fails notes the call among the rule's *doubts*, and the rule
is compiled again with that call taken to see the order.

`any` and `all` stop early, so in another order they may meet an item that raises an error. They get no guard. Instead,
an error on their lines puts them among the doubts.

A sum of floats fails its guard, since its last digits depend on the order. If it is the outcome itself, and nothing is
done with the outcome but to average it, it may be trusted again under `rounded`. No play then changes, and no outcome
by more than `ROUNDING`, so the score does not either.
"""

import ast
from collections.abc import Collection, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, Protocol

from pipwise.compiler.callees import CallEnd, end_of
from pipwise.compiler.sorts import is_card, is_face
from pipwise.compiler.syntax import expression
from pipwise.language.objects import SIMPLE, typed_key

STOPS = "stops"
"""Stands for the guard of a call that may stop early."""

ROUNDING = 1e-11
"""The most by which a sum that passes `rounded` can differ from the same sum in any other order."""

_EXACT = frozenset({int, bool, Fraction})

Checked = ast.Call | ast.For | ast.AugAssign


class Trust(Protocol):
    def __call__(self, node: Checked, guard: str, argument: int = 0) -> bool:
        """Whether a call or a loop may be taken to be blind, if the guard with this name would pass its items."""


def guarded_part(node: Checked, argument: int) -> ast.expr:
    """The items that a guard would be given."""
    if isinstance(node, ast.For):
        return node.iter
    if isinstance(node, ast.AugAssign):
        return node.value
    return node.args[argument] if node.args else getattr(node.func, "value", node.func)


class Guards:
    """The calls and loops of a rule that are taken to be blind. Those in `doubts` have failed their guard before.

    `outcomes` are the calls of `sum` that may be rounded. A doubt of that is noted at the end of the name `sum`.
    """

    def __init__(self, doubts: Collection[CallEnd], outcomes: Collection[ast.AST]) -> None:
        self._doubts, self._outcomes = doubts, outcomes
        self._relied: dict[tuple[Checked, int], str] = {}
        self.stopping: dict[CallEnd, range] = {}
        """The calls that may stop early, with their lines."""

    def trust(self, node: Checked, guard: str, argument: int = 0) -> bool:
        if end_of(node) in self._doubts:
            if guard != "summed" or node not in self._outcomes or _doubt_of(node, "rounded") in self._doubts:
                return False
            guard = "rounded"
        if guard == STOPS:
            self.stopping[end_of(node)] = range(node.lineno, (node.end_lineno or node.lineno) + 1)
        else:
            self._relied[node, argument] = guard
        return True

    def doubts(self, node: ast.expr) -> bool:
        return end_of(node) in self._doubts

    @property
    def rounds(self) -> bool:
        return "rounded" in self._relied.values()

    def put_in(self) -> None:
        for (node, at), guard in self._relied.items():
            template = f"_{guard}(items, _doubts, {_doubt_of(node, guard)})"
            checked = expression(template, node, items=guarded_part(node, at))
            if isinstance(node, ast.AugAssign):
                node.value = checked
            elif isinstance(node, ast.For):
                node.iter = checked
            elif node.args:
                node.args[at] = checked
            elif isinstance(node.func, ast.Attribute):
                node.func.value = checked


def _doubt_of(node: Checked, guard: str) -> CallEnd:
    return end_of(node.func if isinstance(node, ast.Call) and guard == "rounded" else node)


def summed(items: Iterable[Any], doubts: set[CallEnd], call: CallEnd) -> Iterable[Any]:
    """Whole numbers and fractions add up to the same in any order. Floats round, and lists are joined."""
    items = _listed(items)
    if not _EXACT.issuperset(map(type, items)) and not all(isinstance(e, int) and is_face(e) for e in items):
        doubts.add(call)
    return items


def rounded(items: Iterable[Any], doubts: set[CallEnd], call: CallEnd) -> Iterable[Any]:
    """The terms lowest first, so that their sum is the same outcome whichever order they had."""
    terms = list(items)
    if all(is_small_term(each, len(terms)) for each in terms):
        return sorted(terms)
    doubts.add(call)
    return terms


def is_small_term(term: Any, count: int) -> bool:
    """Whether a sum of `count` terms, none larger than this one, moves by at most `ROUNDING` with their order.

    Let S be `count` times the largest term, or 1 if that is more. Each of the `count` additions rounds by at most
    S / 2**53, and `exact_number` may move the sum by four times as much. Two sums differ by at most twice all that.
    One more rounding is allowed for, which covers the products of errors.
    """
    most = ROUNDING * 2**52 / (count + 5)
    return type(term) in (int, bool, float) and count * abs(term) <= most and most >= 1


def counted(counts: Any, doubts: set[CallEnd], call: CallEnd) -> Any:
    """For a dict whose entries are added up or ranked where no guard can go: whole numbers, under numbers or text."""
    if not isinstance(counts, dict) or not all(type(k) in (int, str) and type(n) is int for k, n in counts.items()):
        doubts.add(call)
    return counts


def whole(amount: Any, doubts: set[CallEnd], call: CallEnd) -> Any:
    """For what a loop adds in one turn."""
    if type(amount) not in (int, bool):
        doubts.add(call)
    return amount


def totalled(counts: Mapping[Any, Any], doubts: set[CallEnd], call: CallEnd) -> Mapping[Any, Any]:
    summed(counts.values(), doubts, call)
    return counts


def ranked(items: Iterable[Any], doubts: set[CallEnd], call: CallEnd) -> Iterable[Any]:
    """`max`, `min` and `sorted` settle a tie by order, so items must have a rank, and those that tie be the same."""
    items = _listed(items)
    kinds = set(map(type, items))
    if len(kinds) == 1 and kinds <= {int, str, bool}:
        return items
    has_ranks = all(is_face(e) or (type(e) in (Fraction, float) and repr(e) not in ("nan", "-0.0")) for e in items)
    if not has_ranks or len(set(items)) < len(set(map(typed_key, items))):
        doubts.add(call)
    return items


def plain(items: Iterable[Any], doubts: set[CallEnd], call: CallEnd) -> Iterable[Any]:
    """For the argument of a helper, which `provenance` takes to hold plain faces, or records of them."""
    if not SIMPLE.issuperset(map(type, items)) and not all(map(is_card, items)):
        doubts.add(call)
    return items


def alike(items: list[Any], positions: list[int], doubts: set[CallEnd], call: CallEnd) -> list[int]:
    """For the positions of `rerolls`."""
    chosen = [items[at] for at in positions]
    if not all(map(is_face, chosen)) or len(set(map(typed_key, chosen))) > 1:
        doubts.add(call)
    return positions


def _listed(items: Iterable[Any]) -> Iterable[Any]:
    return items if type(items) in (list, tuple) or not isinstance(items, Iterator) else list(items)
