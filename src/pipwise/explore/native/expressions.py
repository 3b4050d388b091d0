"""Writes a rule's expressions as kernel text. Small ints are worked out on the spot; Python is asked the rest."""

import ast
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import is_dataclass
from typing import Any

from pipwise.compiler.callees import UNKNOWN
from pipwise.compiler.cells import Unbound
from pipwise.compiler.liveness import effect_of
from pipwise.compiler.program import Program
from pipwise.compiler.scopes import bound_names, outer_names
from pipwise.compiler.syntax import HIDDEN, Located, assign, load
from pipwise.explore.explorer import UnsuitedError
from pipwise.explore.native.callouts import SHARED, ReshapedError, Snippet, Variable
from pipwise.explore.native.draft import Draft
from pipwise.explore.native.words import FALSE, KEEP, NONE, SMALL, TRUE, UNBOUND
from pipwise.language.seats import table
from pipwise.language.verbs import as_score

RESULT = HIDDEN + "result"

ARITHMETIC = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.FloorDiv: "floordiv", ast.Mod: "mod"}
OTHER_SIGNS = {ast.Div: "truediv", ast.Pow: "pow", ast.LShift: "lshift", ast.RShift: "rshift", ast.MatMult: "matmul"}
OTHER_SIGNS |= {ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"}
COMPARISONS = {ast.Eq: ("eq", "=="), ast.NotEq: ("ne", "!="), ast.Lt: ("lt", "<"), ast.LtE: ("le", "<=")}
COMPARISONS |= {ast.Gt: ("gt", ">"), ast.GtE: ("ge", ">=")}
UNARY: dict[type, Any] = {ast.USub: operator.neg, ast.UAdd: operator.pos, ast.Invert: operator.invert}
_SUMS = (ast.Name, ast.Constant, ast.Load, ast.Attribute, ast.BinOp, ast.operator, ast.Compare, ast.cmpop)


def add_scores(first: Any, second: Any) -> Any:
    if table.get():  # Then `score` is left to Python, and has checked them.
        return first + second
    return as_score(first) + as_score(second)


class Expressions:
    """For one program. `word` gives the text of a variable or number that holds an expression's word."""

    def __init__(self, draft: Draft, program: Program, spread: Mapping[str, Variable]) -> None:
        self.draft = draft
        self.program = program
        self.spread = spread
        self.whole: ast.AST = program.source.tree
        """The statement or expression that is being written."""
        self.own = program.variables | {RESULT}
        self._slots: dict[str, list[str]] = {}
        parts = [part for block in program.blocks for part in (*block.body, *vars(block.end).values())]
        names = outer_names(part for part in parts if isinstance(part, ast.AST))
        self._reads = Counter(name.id for name in names if isinstance(name.ctx, ast.Load))

    def variable(self, name: str) -> Variable:
        return self.spread.get(name) or Variable(name)

    def slots(self, name: str) -> list[str]:
        """The kernel's variables for one of the rule's."""
        if name not in self._slots:
            self._slots[name] = [self.draft.name("v") for _ in range(self.variable(name).size)]
            self.draft.variables.update(dict.fromkeys(self._slots[name]))
        return self._slots[name]

    def refuse(self, test: str, reason: str, where: Located, kind: type[UnsuitedError] = UnsuitedError) -> None:
        self.draft.refuse(test, kind(reason, self.program.source.place(where)))

    def leave(self, word: str) -> None:
        """Return from the rule."""
        self.draft.line(f"answer = {word}")
        self.draft.goto("return")

    def gain(self, word: str, where: Located) -> None:
        adding = self.draft.operator(self.program.source.place(where), add_scores, 2)
        self.draft.line(f"s.gain = {self.draft.checked(f'_add(s, {adding}, s.gain, {word})')}")

    def ask_python(self, body: list[ast.stmt], elsewhere: Iterable[str] = ()) -> None:
        """Have Python run statements. They must not change the variables that are also read `elsewhere`."""
        draft, own = self.draft, self.own
        for node in (each for statement in body for each in ast.walk(statement)):
            if isinstance(getattr(node, "ctx", None), ast.Del) and isinstance(node, ast.Name):
                raise UnsuitedError("it deletes a variable", self.program.source.place(node))
            if isinstance(node, ast.ExceptHandler) and node.name:
                raise UnsuitedError("it names an exception", self.program.source.place(body[0]))
        inputs = sorted(effect_of(*body).reads & own)
        outputs = sorted((set(inputs) - set(elsewhere) | bound_names(body)) & own)
        given, taken = ([self.variable(name) for name in names] for names in (inputs, outputs))
        snippet = Snippet(self.program, body, given, taken, draft.machine, draft.words, draft.machine.constants.scores)
        operation = draft.operation(self.program.source.place(body[0]), snippet)
        found = draft.recall(operation, [slot for name in inputs for slot in self.slots(name)])
        if snippet.scores:
            draft.goto(onward := draft.name("on"), f"not s.results[{found} + 1]")
            self.gain(f"s.results[{found} + 1]", body[0])
            draft.label(onward)
        if any(isinstance(node, ast.Return) for statement in body for node in ast.walk(statement)):
            draft.goto(onward := draft.name("on"), f"s.results[{found}] == {KEEP}")
            self.leave(f"s.results[{found}]")
            draft.label(onward)
        for at, slot in enumerate((slot for name in outputs for slot in self.slots(name)), 2):
            draft.line(f"if s.results[{found} + {at}] != {KEEP}: {slot} = s.results[{found} + {at}]")

    def root(self, node: ast.expr, moving: bool = False) -> str:
        """The word of an expression that is no part of another."""
        self.whole = node
        return self.word(node, moving)

    def word(self, node: ast.expr, moving: bool = False) -> str:
        """With `moving`, the word is going into a variable, and so must not be a changeable one of another's."""
        draft, callees, place = self.draft, self.program.callees, self.program.source.place(node)
        match node:
            case ast.Constant(value):
                return str(value << 1) if type(value) is int and value < SMALL else draft.constant(value)
            case ast.Name(name) if name in self.program.variables and name not in self.spread:
                word = draft.hold(self.slots(name)[0])
                if moving and not (name.startswith(HIDDEN) and self._reads[name] == 1):
                    self.refuse(f"{word} & 3 == 3", SHARED, node)
                return word
            case ast.Name() if callees.value(node) is not UNKNOWN and callees.value(node) is not Unbound:
                return draft.constant(callees.value(node))
            case ast.NamedExpr(ast.Name(name) as target, value) if name not in self.spread:
                draft.line(f"{self.slots(name)[0]} = {self.word(value, True)}")
                return self.word(target, moving)
            case ast.Subscript(ast.Name(name), index) if name in self.spread and not isinstance(index, ast.Slice):
                return self.item(name, self.position(name, index))
            case ast.BinOp(left, sign, right):
                return self.arithmetic(sign, self.word(left), self.word(right), node)
            case ast.UnaryOp(ast.Not(), operand):
                return draft.hold(f"__truth(not {self.truth(operand)})")
            case ast.UnaryOp(sign, operand):
                return self.apply(UNARY[type(sign)], [self.word(operand)], node)
            case ast.Compare(left, [ast.Is() | ast.IsNot() as sign], [ast.Constant(None | True | False as value)]):
                self.refuse(f"{(word := self.word(left))} == {UNBOUND}", "a variable has no value", node)
                same = NONE if value is None else TRUE if value else FALSE
                return draft.hold(f"__truth({word} {'==' if isinstance(sign, ast.Is) else '!='} {same})")
            case ast.Compare(left, signs, rights) if all(type(sign) in COMPARISONS for sign in signs):
                return self._chain(left, signs, rights)
            case ast.BoolOp(conjunction, parts):
                result, done = draft.hold("0"), draft.name("done")
                for part in parts:
                    draft.line(f"{result} = {self.word(part, moving)}")
                    if part is not parts[-1]:
                        draft.goto(done, "not " * isinstance(conjunction, ast.And) + self._truth_of(result, part))
                draft.label(done)
                return result
            case ast.IfExp(test, first, second):
                result, otherwise, done = draft.hold("0"), draft.name("else"), draft.name("done")
                draft.goto(otherwise, f"not {self.truth(test)}")
                draft.line(f"{result} = {self.word(first, moving)}", f"goto({done!r})", f"label({otherwise!r})")
                draft.line(f"{result} = {self.word(second, moving)}", f"label({done!r})")
                return result
            case ast.Call(callee, [one], []) if callees.is_one_of(callee, abs, int, bool) and _is_plain(one):
                return self.apply(callees.value(callee), [self.word(one)], node)
            case ast.Call(callee, [first, _, *_] as given, []) if callees.is_one_of(callee, min, max):
                if all(map(_is_plain, given)):
                    result, *others = [self.word(each) for each in given]
                    for other in others:
                        better = f"__plain({other}) {'<' if callees.value(callee) is min else '>'} __plain({result})"
                        quick = f"({other} if {better} else {result})"
                        result = self._either_way(quick, draft.operator(place, callees.value(callee), 2), result, other)
                    return result
            case ast.Call(callee, [_, _, *_] as parts, []) if _is_record(callees.value(callee)) and _are_sums(parts):
                return self.word(ast.copy_location(ast.Call(callee, self._worked_out(parts), []), node))
            case ast.Tuple([_, _, *_] as parts) if _are_sums(parts):
                return self.word(ast.copy_location(ast.Tuple(self._worked_out(parts), ast.Load()), node))
        inside = Counter(name.id for name in outer_names([node]))
        self.ask_python([assign(RESULT, node, node)], Counter(name.id for name in outer_names([self.whole])) - inside)
        return draft.hold(self.slots(RESULT)[0])

    def _worked_out(self, parts: list[ast.expr]) -> list[ast.expr]:
        """A variable for each part, so that Python is asked about its value and not about all that went into it."""
        names: list[ast.expr] = []
        for part in parts:
            if isinstance(part, ast.Name | ast.Constant):
                names.append(part)
                continue
            self.own.add(name := HIDDEN + self.draft.name("part"))
            self.draft.line(f"{self.slots(name)[0]} = {self.word(part, True)}")
            names.append(load(name, part))
        return names

    def truth(self, node: ast.expr) -> str:
        """The text of a test for whether `node` is true."""
        word = self.word(node)
        return self._truth_of(word, node)

    def _truth_of(self, word: str, where: ast.expr) -> str:
        asked = f"_ask(s, {self.draft.operator(self.program.source.place(where), bool, 1)}, {word}, 0, 0)"
        return f"({self.draft.checked(f'{word} if __is_number({word}) else {asked}')} | 1 != 1)"

    def arithmetic(self, sign: ast.operator, left: str, right: str, where: Located, in_place: bool = False) -> str:
        name = (ARITHMETIC | OTHER_SIGNS)[type(sign)]
        apply = getattr(operator, f"__{'i' * in_place}{name}__")
        if type(sign) not in ARITHMETIC:
            return self.apply(apply, [left, right], where)
        operation = self.draft.operator(self.program.source.place(where), apply, 2)
        return self.draft.checked(f"_{name}(s, {operation}, {left}, {right})")

    def apply(self, apply: Callable[..., Any], operands: list[str], where: Located) -> str:
        operation = self.draft.operator(self.program.source.place(where), apply, len(operands))
        return self.draft.checked(f"_ask(s, {operation}, {', '.join([*operands, '0', '0'][:3])})")

    def _either_way(self, quick: str, operation: int, left: str, right: str) -> str:
        numbers = f"__is_number({left}) and __is_number({right})"
        return self.draft.checked(f"{quick} if {numbers} else _ask(s, {operation}, {left}, {right}, 0)")

    def _chain(self, first: ast.expr, signs: list[ast.cmpop], others: list[ast.expr]) -> str:
        draft = self.draft
        result, done, left = draft.hold("0"), draft.name("done"), self.word(first)
        for sign, other in zip(signs, others, strict=True):
            (name, symbol), right = COMPARISONS[type(sign)], self.word(other)
            operation = draft.operator(self.program.source.place(other), getattr(operator, name), 2)
            quick = f"__truth(__plain({left}) {symbol} __plain({right}))"
            draft.line(f"{result} = {self._either_way(quick, operation, left, right)}")
            if other is not others[-1]:
                draft.goto(done, f"not {self._truth_of(result, other)}")
            left = right
        draft.label(done)
        return result

    def position(self, name: str, index: ast.expr) -> str:
        """A checked position in a variable that is spread out."""
        word, size = self.word(index), self.variable(name).size
        if keys := self.variable(name).keys:
            word = self.apply(lambda key: keys.index(key) if key in keys else size, [word], index)
        at = self.draft.hold(f"__plain({word}) + {size} * ({word} < 0)")
        wrong = f"not __is_number({word}) or {at} < 0 or {at} >= {size} or {self.slots(name)[0]} == {UNBOUND}"
        self.refuse(wrong, f"{name} has no such item", index, ReshapedError)
        return at

    def item(self, name: str, position: str) -> str:
        *firsts, last = self.slots(name)
        return self.draft.hold("".join(f"{slot} if {position} == {at} else " for at, slot in enumerate(firsts)) + last)


def _is_record(kind: object) -> bool:
    return isinstance(kind, type) and (issubclass(kind, tuple) or is_dataclass(kind))


def _are_sums(parts: list[ast.expr]) -> bool:
    """Whether some parts are worked out from variables, by arithmetic and counting alone."""
    nodes = [node for part in parts for node in ast.walk(part)]
    return not all(isinstance(part, ast.Name | ast.Constant) for part in parts) and all(
        isinstance(node, _SUMS) or (isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "count")
        for node in nodes
    )


def _is_plain(node: ast.expr) -> bool:
    return not isinstance(node, ast.Starred | ast.GeneratorExp)
