"""An expression of the rule's in words. Brackets stay wherever the order of the steps could be in doubt."""

import ast
import re
from collections.abc import Callable, Collection
from typing import Any

from pipwise.errors import in_a_row
from pipwise.language.spellings import spaced
from pipwise.render.bars import words
from pipwise.strategy.wording.terms import Term

_OPERATORS: dict[type, str] = {
    ast.Add: "{} plus {}",
    ast.Sub: "{} minus {}",
    ast.Mult: "{} times {}",
    ast.Div: "{} divided by {}",
    ast.FloorDiv: "{} divided by {} (rounded down)",
    ast.Mod: "the remainder of {} divided by {}",
    ast.Pow: "{} to the power of {}",
}
_RELATIONS: dict[type, tuple[str, str]] = {
    ast.Lt: ("is less than", "is at least"),
    ast.GtE: ("is at least", "is less than"),
    ast.Gt: ("is more than", "is at most"),
    ast.LtE: ("is at most", "is more than"),
    ast.Eq: ("equals", "does not equal"),
    ast.NotEq: ("does not equal", "equals"),
    ast.In: ("is in", "is not in"),
    ast.NotIn: ("is not in", "is in"),
    ast.Is: ("is", "is not"),
    ast.IsNot: ("is not", "is"),
}
"""Each with its opposite."""
_OF_ONE = {
    "sum": "the total of {}",
    "max": "the highest of {}",
    "min": "the lowest of {}",
    "abs": "the distance of {} from 0",
    "set": "the different items in {}",
    "sorted": "{} in order",
    "range": "the first {} numbers from 0",
    "roll": "a roll of {}",
}
_OF_TWO = {
    "max": "the higher of {} and {}",
    "min": "the lower of {} and {}",
    "pool": "a pool of {} rolls of {}",
    "draw": "a draw of {} from {}",
    "without": "{} without {}",
}
_PLURAL = re.compile(r"(?:the |your )?(?!.* (?:of|in|at) )(?:[\w ]*[^\Wsui]s|(?:[\w ]+ )?dice(?: [\w ]+)?)")
_UNTOLD = ("seen_by", "by", "name")
"""Arguments of the verbs that make no odds to the value."""


class NoWordsError(Exception):
    """The expression has a part that could not be put into words for certain."""


def is_plural(told: str) -> bool:
    return bool(_PLURAL.fullmatch(told))


def size_words(told: str) -> str:
    """How many items something has."""
    if is_plural(told):
        return f"the number of {told.removeprefix('the ')}"
    return f"the number of items in {told}"


class Formulas:
    """`term` and `sample` give the words and a value of a name such as `foes[0].hp`. `own` names are no built-ins."""

    def __init__(
        self, term: Callable[[str], Term], sample: Callable[[str], Any] = lambda _: None, own: Collection[str] = ()
    ) -> None:
        self._term, self._sample, self._own = term, sample, own

    def noun(self, node: ast.expr) -> str:
        """The value."""
        if name := path_of(node):
            term = self._term(name)
            return f"(whether {term.yes})" if term.is_paired else term.words
        if is_statement(node):
            return f"whether {self.clause(node)}"
        match node:
            case ast.Constant(value):
                return f'"{value}"' if isinstance(value, str) else words(value)
            case ast.UnaryOp(ast.USub(), ast.Constant(value)):
                return f"-{value!r}"
            case ast.UnaryOp(ast.USub(), operand):
                return f"0 minus {self.operand(operand)}"
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                is_run = isinstance(left, ast.BinOp) and {type(operator), type(left.op)} <= {ast.Add, ast.Sub}
                first = self.noun(left) if is_run else self.operand(left)
                return _OPERATORS[type(operator)].format(first, self.operand(right))
            case ast.Call():
                return self._call(node)
            case _:
                return self._structure(node)

    def _structure(self, node: ast.expr) -> str:
        match node:
            case ast.NamedExpr(_, value):
                return self.noun(value)
            case ast.Attribute(whole, field):
                return f"the {spaced(field)} of {self.operand(whole)}"
            case ast.Subscript(whole, place) if not isinstance(place, ast.Slice):
                return f"{self.operand(whole)} at {self.operand(place)}"
            case ast.Subscript(whole, ast.Slice(None, ast.Constant(int(count)), None)):
                return f"the first {count} of {self.operand(whole)}"
            case ast.Subscript(whole, ast.Slice(ast.UnaryOp(ast.USub(), ast.Constant(int(count))), None, None)):
                return f"the last {count} of {self.operand(whole)}"
            case ast.Tuple([only]) | ast.List([only]) | ast.Set([only]):
                return f"(just {self.operand(only)})"
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                return f"({', '.join(map(self.operand, items))})" if items else "nothing"
            case ast.Dict([], []):
                return "nothing"
            case ast.BoolOp(joint, parts):
                return (" and " if isinstance(joint, ast.And) else " or ").join(map(self.operand, parts))
            case ast.IfExp(test, then, otherwise):
                return f"{self.operand(then)} if {self.clause(test)}, or else {self.operand(otherwise)}"
            case ast.ListComp(item, [loop]) | ast.GeneratorExp(item, [loop]) if isinstance(loop.target, ast.Name):
                return self._each(item, loop, loop.target.id)
        raise NoWordsError

    def _each(self, item: ast.expr, loop: ast.comprehension, name: str) -> str:
        if name == "_" and not loop.ifs:
            match loop.iter:
                case ast.Call(ast.Name("range"), [count]):
                    return f"{self.operand(item)}, {self.operand(count)} times over"
        each = f"each {self.noun(ast.Name(name))} in {self.operand(loop.iter)}"
        for test in loop.ifs:
            each += " that is not 0 or empty" if path_of(test) == name else f" for which {self.clause(test)}"
        return each if path_of(item) == name else f"{self.operand(item)} for {each}"

    def operand(self, node: ast.expr) -> str:
        """The value, as a part of something larger."""
        match node:
            case ast.Constant() | ast.UnaryOp(ast.USub(), ast.Constant()) | ast.Tuple() | ast.List() | ast.Set():
                return self.noun(node)
            case ast.Call(ast.Name(), [only], []) if path_of(only) or isinstance(only, ast.Constant):
                return self.noun(node)
        is_new = isinstance(node, ast.Call) and callee_of(node)[:1].isupper()
        return self.noun(node) if is_new or path_of(node) else f"({self.noun(node)})"

    def _call(self, node: ast.Call) -> str:
        name = node.func.id if isinstance(node.func, ast.Name) and node.func.id not in self._own else ""
        if name in ("choose", "reveal"):
            match node.args:
                case [ast.Constant(str(prompt)), *_]:
                    return f'the pick at "{prompt}"'
            return "a pick"
        is_plain = all(each.arg in _UNTOLD for each in node.keywords)
        match node.func, node.args:
            case _, [ast.Constant(str(dice))] if name == "roll" and is_plain:
                return f"a roll of {dice}"
            case _, [ast.Call(ast.Name("set"), [items], [])] if name == "len" and "set" not in self._own:
                return f"the number of different items in {self.operand(items)}"
            case _, [items] if name == "len":
                return size_words(self.operand(items))
            case _, [count] if name == "pool" and is_plain:
                return f"a pool of {self.operand(count).removesuffix(' dice')} dice"
            case _, [items] if name == "sorted" and list(map(ast.unparse, node.keywords)) == ["reverse=True"]:
                return f"{self.operand(items)}, highest first"
            case _, [first, end] if name == "range":
                return f"the numbers from {self.operand(first)} to {self.operand(_one_less(end))}"
            case _, [only] if name in ("tuple", "list") and is_plain:
                return self.noun(only)
            case _, [only] if name in _OF_ONE and is_plain:
                return _OF_ONE[name].format(self.operand(only))
            case _, [first, second] if name in _OF_TWO and is_plain:
                return _OF_TWO[name].format(self.operand(first), self.operand(second))
            case _, [_, _, *_] if name in ("max", "min") and is_plain:
                return _OF_ONE[name].format(self.noun(ast.Tuple(node.args)))
            case ast.Attribute(items, "count"), [item]:
                return f"the count of {self.operand(item)} in {self.operand(items)}"
        if not (callee := callee_of(node)):
            if isinstance(node.func, ast.Attribute) and path_of(node.func):
                return f"what {self.noun(node.func)} gives" + self._given(node)
            raise NoWordsError
        match node.args:
            case [ast.Constant(str(title)), *_] if callee[0].isupper():
                return f'a new {callee} "{title}"'
        return f"a new {callee}" if callee[0].isupper() else f"what {spaced(callee)} gives{self._given(node)}"

    def _given(self, call: ast.Call) -> str:
        try:
            given = [self.operand(each) for each in (*call.args, *(keyword.value for keyword in call.keywords))]
        except NoWordsError:
            if callee_of(call) not in self._own:
                raise
            return ""
        return f" for {in_a_row(given)}" if given else ""

    def clause(self, node: ast.expr, truth: bool = True) -> str:
        """That the expression holds, or that it does not."""
        if name := path_of(node):
            return self._term(name).yes if truth else self._term(name).no
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return self.clause(operand, not truth)
            case ast.Compare(left, [relation], [right]):
                return self._compared(left, relation, right, truth)
            case ast.Compare(left, relations, others):
                steps = zip([left, *others], relations, others, strict=False)
                told = " and ".join(self._compared(*step, True) for step in steps)
            case ast.BoolOp(joint, parts):
                clauses = [f"({self.clause(each)})" if _has_joints(each) else self.clause(each) for each in parts]
                told = (" and " if isinstance(joint, ast.And) else " or ").join(clauses)
            case _:
                return f"{self.operand(node)} is {'true' if truth else 'false'}"
        return told if truth else f"not ({told})"

    def _compared(self, left: ast.expr, relation: ast.cmpop, right: ast.expr, truth: bool) -> str:
        one, other = (self.noun(each) if _is_sum(each) else self.operand(each) for each in (left, right))
        if isinstance(relation, ast.Lt | ast.LtE | ast.Gt | ast.GtE) and any(map(self._is_handful, (left, right))):
            if isinstance(relation, ast.Lt | ast.Gt) or not any(map(self._is_set, (left, right))):
                raise NoWordsError
            part, whole = (one, other) if isinstance(relation, ast.LtE) else (other, one)
            return f"all of {part} is in {whole}" if truth else f"some of {part} is not in {whole}"
        verb = _RELATIONS[type(relation)][not truth]
        if isinstance(right, ast.Constant):
            verb = {"equals": "is", "does not equal": "is not"}.get(verb, verb)
        return f"{one} {verb} {other}"

    def _is_set(self, node: ast.expr) -> bool:
        match node:
            case ast.Set() | ast.Call(ast.Name("set")):
                return True
            case ast.BinOp(left):
                return self._is_set(left)
        return isinstance(self._sample(path_of(node)), set | frozenset)

    def _is_handful(self, node: ast.expr) -> bool:
        is_list = isinstance(node, ast.Tuple | ast.List) or isinstance(self._sample(path_of(node)), tuple | list)
        return is_list or self._is_set(node)


def path_of(node: ast.expr) -> str:
    """The name of a variable, or of a fixed part of one. Empty for anything else."""
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(whole, field) if start := path_of(whole):
            return f"{start}.{field}"
        case ast.Subscript(whole, ast.Constant(str(field))) if field.isidentifier() and (start := path_of(whole)):
            return f"{start}.{field}"
        case ast.Subscript(whole, place) if re.fullmatch(r"-?\d+", ast.unparse(place)) and (start := path_of(whole)):
            return f"{start}[{ast.unparse(place)}]"
    return ""


def callee_of(call: ast.Call) -> str:
    """The name of the function or rule that is called, also as in `turn.by(1)(...)`."""
    match call.func:
        case ast.Name(name) | ast.Call(ast.Attribute(ast.Name(name), "by")):
            return name
    return ""


def is_statement(node: ast.expr) -> bool:
    match node:
        case ast.BoolOp(_, parts):
            return any(map(is_statement, parts))
    return isinstance(node, ast.Compare) or (isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not))


def _one_less(node: ast.expr) -> ast.expr:
    match node:
        case ast.Constant(int(number)):
            return ast.Constant(number - 1)
        case ast.BinOp(rest, ast.Add(), ast.Constant(1)):
            return rest
    return ast.BinOp(node, ast.Sub(), ast.Constant(1))


def _has_joints(node: ast.expr) -> bool:
    return isinstance(node, ast.BoolOp) or (isinstance(node, ast.Compare) and len(node.ops) > 1)


def _is_sum(node: ast.expr) -> bool:
    """Whether it needs no brackets beside a verb."""
    return isinstance(node, ast.BinOp | ast.Call | ast.Subscript | ast.Attribute)
