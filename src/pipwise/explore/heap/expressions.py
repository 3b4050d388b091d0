"""Writes expressions as kernel text. What is not listed here is left to Python, with the variables that it reads."""

import ast
import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from types import FunctionType
from typing import Any

from pipwise.compiler.callees import UNKNOWN
from pipwise.compiler.cells import Unbound
from pipwise.compiler.runtime import SUPPORT
from pipwise.compiler.scopes import bound_names, outer_names
from pipwise.compiler.syntax import HIDDEN, Located, function
from pipwise.explore.heap import operations
from pipwise.explore.heap.cells import DICT, LIST, MOST_GIVEN, SET, TUPLE
from pipwise.explore.heap.codec import Shape
from pipwise.explore.heap.combinations import DIFFERENCE, INTERSECTION, UNION
from pipwise.explore.heap.draft import HeapDraft, Scope
from pipwise.explore.heap.operations import Blindness, all_sets, in_class, lookup_of, one_set
from pipwise.explore.heap.recollections import EVERY_KEY
from pipwise.explore.native.expressions import ARITHMETIC, COMPARISONS, OTHER_SIGNS, UNARY
from pipwise.explore.native.words import FALSE, NONE, SMALL, TRUE, UNBOUND
from pipwise.machine.tokens import CHANGEABLE

Item = str | list["Item"]
"""The text of a word, or the items of a tuple that has not been made, and may not need to be."""

_OF_SETS = {ast.BitOr: UNION, ast.BitAnd: INTERSECTION, ast.Sub: DIFFERENCE}


class ForeignError(Exception):
    """Something that only Python can hold, such as a lambda. Python is asked for the whole call around it."""


class Expressions:
    """For one rule or helper. `word` gives the text of a variable or a number that holds an expression's word."""

    def __init__(self, draft: HeapDraft, scope: Scope, names: Sequence[str]) -> None:
        self.draft = draft
        self.scope = scope
        self.slots = {name: self.new_slot() for name in names}
        """The kernel's variable for each of the user's."""

    def new_slot(self) -> str:
        self.draft.variables[slot := self.draft.name("v")] = None
        return slot

    @contextmanager
    def inside(self, names: Sequence[str]) -> Iterator[None]:
        """Within a comprehension or a lambda, which has these variables of its own."""
        outside, self.slots = self.slots, self.slots | {name: self.new_slot() for name in names}
        try:
            yield
        finally:
            self.slots = outside

    def refuse(self, test: str, reason: str, where: Located) -> None:
        self.draft.refuse(test, self.scope.error(reason, where))

    def fixed(self, node: ast.expr) -> Any:
        """The object that `node` always stands for, or UNKNOWN."""
        if isinstance(node, ast.Name) and node.id in self.slots:
            return UNKNOWN
        if isinstance(node, ast.Name) and node.id.startswith(HIDDEN):
            return SUPPORT.get(node.id[1:], UNKNOWN)
        return UNKNOWN if (value := self.scope.callees.value(node)) is Unbound else value

    # Asking Python.

    def operation(self, where: Located, apply: Callable[..., Any], count: int, blind: Blindness | None = None) -> int:
        return self.draft.python(self.scope, where, apply, count, blind)

    def natively(
        self, name: str, where: Located, apply: Callable[..., Any], *words: str, blind: Blindness | None = None
    ) -> str:
        """Call a kernel's function, which leaves the cases that it does not know to `apply`."""
        operation = self.operation(where, apply, min(len(words), 3), blind)
        return self.draft.checked(f"{name}(s, {operation}, {', '.join(words)})")

    def apply(self, where: Located, apply: Callable[..., Any], *words: str, blind: Blindness | None = None) -> str:
        if len(words) > 3:
            return self.apply(where, lambda packed: apply(*packed), self.draft.made(TUPLE, words))
        operation = self.operation(where, apply, len(words), blind)
        return self.draft.checked(f"_apply(s, {operation}, {', '.join([*words, '0', '0', '0'][:3])})")

    def arguments(self, call: ast.Call) -> tuple[list[str], dict[str, str]]:
        return list(map(self.word, call.args)), {str(each.arg): self.word(each.value) for each in call.keywords}

    def ask(
        self,
        apply: Callable[..., Any],
        given: list[str],
        named: dict[str, str],
        where: Located,
        blind: Blindness | None = None,
    ) -> str:
        def run(*operands: Any) -> Any:
            return apply(*operands[: len(given)], **dict(zip(named, operands[len(given) :], strict=True)))

        return self.apply(where, run, *given, *named.values(), blind=blind)

    def in_python(self, body: list[ast.stmt], where: Located, **given: str) -> str:
        """What some statements return. They may change objects, and bind only variables that are read no more."""
        names = sorted({name.id for name in outer_names(body) if isinstance(name.ctx, ast.Load)} & self.slots.keys())
        snippet = function(HIDDEN + "snippet", [*names, *given], body, where)
        if any(name in self.scope.probes.names for name in names):
            self.draft.line(f"s.heap.probed = {EVERY_KEY}")
        compiled: list[Callable[..., Any]] = []

        def run(*operands: Any) -> Any:
            compiled.extend([] if compiled else [self.scope.compile(snippet)])
            return compiled[0](*operands)

        return self.apply(where, run, *(self.variable(name, where) for name in names), *given.values())

    def _outsourced(self, node: ast.expr) -> str:
        if isinstance(node, ast.Lambda | ast.GeneratorExp | ast.Starred | ast.Slice) or bound_names([node]):
            raise ForeignError
        return self.in_python([ast.copy_location(ast.Return(node), node)], node)

    # Values.

    def variable(self, name: str, where: Located) -> str:
        word = self.draft.hold(self.slots[name])
        if name in self.scope.unsure:
            self.refuse(f"{word} == {UNBOUND}", "a variable has no value", where)
        return word

    def constant(self, value: Any, where: Located) -> str:
        if type(value) is int and -SMALL <= value < SMALL:
            return str(value << 1)
        if self.draft.machine.keys.token(value) is CHANGEABLE:
            raise self.scope.error("it uses a value that is made afresh each time", where)
        return self.draft.constant(value)

    def joined(self, item: Item) -> str:
        return item if isinstance(item, str) else self.draft.made(TUPLE, list(map(self.joined, item)))

    def word(self, node: ast.expr) -> str:
        word = self._word_somehow(node)
        if node in self.scope.probes.keys:
            self.draft.line(f"__note_key(s.heap, {word})")
        return word

    def _word_somehow(self, node: ast.expr) -> str:
        lines = len(self.draft.lines)
        try:
            if (word := self._word(node)) is not None:
                return word
        except ForeignError:
            if self.is_lazy(node):
                raise
            del self.draft.lines[lines:]
        return self._outsourced(node)

    def _word(self, node: ast.expr) -> str | None:
        draft = self.draft
        match node:
            case ast.Constant(value):
                return self.constant(value, node)
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
                return self.constant(-number, node)
            case ast.Name(name) if name in self.slots:
                return self.variable(name, node)
            case ast.Name() | ast.Attribute() if (value := self.fixed(node)) is not UNKNOWN:
                return None if draft.machine.keys.token(value) is CHANGEABLE else self.constant(value, node)
            case ast.NamedExpr(ast.Name(name), value):
                draft.line(f"{self.slots[name]} = {(word := self.word(value))}")
                return word
            case ast.Attribute(owner, name) if not self.scope.callees.is_inherited(node):
                return self.attribute(self.word(owner), name, node)
            case ast.Subscript(whole, ast.Slice(first, last, None)):
                words = [self.word(each) if each else str(NONE) for each in (whole, first, last)]
                return self.natively("_sliced", node, lambda items, start, stop: items[start:stop], *words)
            case ast.Subscript(whole, ast.Slice(None, None, ast.UnaryOp(ast.USub(), ast.Constant(int(1))))):
                return self.natively("_reversed", node, lambda items: items[::-1], self.word(whole))
            case ast.Subscript(whole, key):
                return self.natively("_item", node, operator.getitem, self.word(whole), self.word(key))
            case ast.BinOp(left, sign, right):
                return self.arithmetic(sign, self.word(left), self.word(right), node)
            case ast.UnaryOp(ast.Not()):
                return self._yes_or_no(node)
            case ast.UnaryOp(sign, operand):
                return self.apply(node, UNARY[type(sign)], self.word(operand))
            case ast.Compare(left, signs, rights):
                return self._chain(left, signs, rights)
            case ast.BoolOp(conjunction, parts):
                result, done = draft.hold("0"), draft.name("done")
                for part in parts:
                    draft.line(f"{result} = {self.word(part)}")
                    if part is not parts[-1]:
                        draft.goto(done, "not " * isinstance(conjunction, ast.And) + self.truth_of(result, part))
                draft.label(done)
                return result
            case ast.IfExp(test, first, second):
                result, otherwise, done = draft.hold("0"), draft.name("else"), draft.name("done")
                self.jump_if(test, False, otherwise)
                draft.line(f"{result} = {self.word(first)}", f"goto({done!r})", f"label({otherwise!r})")
                draft.line(f"{result} = {self.word(second)}", f"label({done!r})")
                return result
            case ast.Tuple(items) if all(isinstance(each, ast.Constant) for each in items):
                return self.constant(ast.literal_eval(node), node)
            case ast.Tuple(items) | ast.List(items) if len(items) <= MOST_GIVEN:
                return draft.made(LIST if isinstance(node, ast.List) else TUPLE, list(map(self.word, items)))
            case ast.Set(items):
                words, made = list(map(self.word, items)), draft.made(SET, [])
                for word in words:
                    self.natively("_add_to_set", node, set.add, made, word)
                return made
            case ast.Dict(keys, items) if all(keys):
                pairs = [(self.word(key), self.word(item)) for key, item in zip(keys, items, strict=True) if key]
                made = draft.made(DICT, [])
                for pair in pairs:
                    self.natively("_set_item", node, operator.setitem, made, *pair)
                return made
        return self.other(node)

    def other(self, node: ast.expr) -> str | None:
        """For calls and comprehensions."""
        raise NotImplementedError

    def is_lazy(self, node: ast.expr) -> bool:
        """Whether it may go on using what it is given."""
        raise NotImplementedError

    def invoke(self, callee: Any, given: list[str], named: dict[str, str], where: Located) -> str:
        raise NotImplementedError

    def members(self, name: str, wanted: Callable[[Any], bool]) -> list[Any]:
        """What the name stands for in the user's classes."""
        found = [in_class(kind, name) for kind in self.draft.machine.constants.reach.classes]
        return list({id(each): each for each in found if wanted(each)}.values())

    def dispatch(self, owner: str, name: str, members: list[Any], where: Located) -> Iterator[Any]:
        """Gives each member while the code is written for an owner that has it. That must end with a jump."""
        draft = self.draft
        if members:
            lookup = self.lookup(where, lambda shape: operations.member_number(shape, name, members))
            number = draft.checked(f"_member(s, {lookup}, {owner})")
        for at, member in enumerate(members):
            draft.goto(other := draft.name("other"), f"{number} != {at << 1}")
            yield member
            draft.label(other)

    def lookup(self, where: Located, number_for: Callable[[Shape], int]) -> int:
        return self.draft.operation(self.scope.place(where), lookup_of(self.draft.store, number_for))

    def attribute(self, owner: str, name: str, where: Located) -> str:
        draft = self.draft
        result, done = draft.hold("0"), draft.name("done")
        properties = self.members(name, lambda each: type(each) is property and type(each.fget) is FunctionType)
        for member in self.dispatch(owner, name, properties, where):
            draft.line(f"{result} = {self.invoke(member.fget, [owner], {}, where)}", f"goto({done!r})")
        lookup = self.lookup(where, lambda shape: operations.field_number(shape, name, "__getattribute__"))
        reading = self.operation(where, lambda each: getattr(each, name), 1)
        draft.line(f"{result} = {draft.checked(f'_field(s, {reading}, {lookup}, {owner})')}", f"label({done!r})")
        return result

    def arithmetic(self, sign: ast.operator, left: str, right: str, where: Located, in_place: bool = False) -> str:
        name = (ARITHMETIC | OTHER_SIGNS)[type(sign)]
        apply = getattr(operator, f"__{'i' * in_place}{name}__")
        if name == "add":
            return self.natively("__sum_in_place" if in_place else "__sum", where, apply, left, right)
        operation = self.operation(where, apply, 2, all_sets)
        asking = f"_apply(s, {operation}, {left}, {right}, 0)"
        if type(sign) in _OF_SETS:
            asking = f"_with_sets(s, {operation}, {left}, {right}, {_OF_SETS[type(sign)]}, {int(in_place)})"
        if type(sign) not in ARITHMETIC:
            return self.draft.checked(asking)
        return self.draft.checked(f"_{name}(s, {operation}, {left}, {right}) if {_numbers(left, right)} else {asking}")

    # Tests.

    def jump_if(self, node: ast.expr, truth: bool, label: str) -> None:
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                self.jump_if(operand, not truth, label)
            case ast.BoolOp(conjunction, [*firsts, last]):
                settles, onward = isinstance(conjunction, ast.Or), self.draft.name("on")
                for part in firsts:
                    self.jump_if(part, settles, label if settles is truth else onward)
                self.jump_if(last, truth, label)
                self.draft.label(onward)
            case _:
                self.draft.goto(label, "not " * (not truth) + self.truth_of(self.word(node), node))

    def _yes_or_no(self, node: ast.expr) -> str:
        result, done = self.draft.hold(str(FALSE)), self.draft.name("done")
        self.jump_if(node, False, done)
        self.draft.line(f"{result} = {TRUE}", f"label({done!r})")
        return result

    def truth_of(self, word: str, where: Located) -> str:
        asked = f"_is_true(s, {self.operation(where, bool, 1, operations.has_plain_truth)}, {word})"
        return f"({self.draft.checked(f'{word} if __is_number({word}) else {asked}')} | 1 != 1)"

    def _chain(self, first: ast.expr, signs: list[ast.cmpop], others: list[ast.expr]) -> str:
        draft, left = self.draft, self.word(first)
        if len(signs) == 1:
            return self.compare(signs[0], left, self.word(others[0]), others[0])
        result, done = draft.hold("0"), draft.name("done")
        for sign, other in zip(signs, others, strict=True):
            draft.line(f"{result} = {self.compare(sign, left, left := self.word(other), other)}")
            if other is not others[-1]:
                draft.goto(done, f"not {self.truth_of(result, other)}")
        draft.label(done)
        return result

    def compare(self, sign: ast.cmpop, left: str, right: str, where: ast.expr) -> str:
        draft = self.draft
        if type(sign) in COMPARISONS:
            name, symbol = COMPARISONS[type(sign)]
            operands = f"s, {self.operation(where, getattr(operator, name), 2, all_sets)}, {left}, {right}"
            if_equal = {ast.Eq: TRUE, ast.NotEq: FALSE}.get(type(sign))
            asking = f"_equal({operands}, {if_equal})" if if_equal else f"_apply({operands}, 0)"
            return draft.checked(
                f"__truth(__plain({left}) {symbol} __plain({right})) if {_numbers(left, right)} else {asking}"
            )
        if isinstance(sign, ast.In | ast.NotIn):
            holds = self.natively("_contains", where, operator.contains, right, left, blind=one_set)
        elif isinstance(where, ast.Constant) and (where.value is None or type(where.value) is bool):
            holds = draft.hold(f"__truth({left} == {NONE if where.value is None else TRUE if where.value else FALSE})")
        else:
            holds = self.natively("_is", where, operations.are_identical, left, right)
        return holds if isinstance(sign, ast.In | ast.Is) else draft.hold(f"{TRUE + FALSE} - {holds}")


def _numbers(*words: str) -> str:
    return (
        " and ".join(f"__is_number({word})" for word in words if not word.lstrip("-").isdecimal() or int(word) & 1)
        or "True"
    )
