"""The line to write, where a pool of dice was taken for a number, or for something that can be changed."""

import ast
import linecache
import re
from collections.abc import Callable, Iterable
from types import FrameType

from pipwise.errors import Place

_AS_A_NUMBER = re.compile(
    r"not supported between instances of .*'(tuple|list)'|unsupported operand type.*'(tuple|list)'"
    r"|can only concatenate (tuple|list)|'(tuple|list)' object cannot be interpreted|multiply sequence by non-int"
    r"|bad operand type.*'(tuple|list)'|argument must be .* not '(tuple|list)'|type (tuple|list) doesn't define"
    r"|must be real number, not (tuple|list)|indices must be integers or slices, not (tuple|list)"
    r"|a score must be a finite number or a bool, not [(\[]"
)
_AS_SEVERAL = re.compile(
    r"'int' (object )?is not (iterable|subscriptable|a container)|'int' has no len|non-iterable int"
)
_METHODS = {
    **dict.fromkeys(("sum", "total", "value", "result"), "sum({0})"),
    **dict.fromkeys(("max", "highest", "high", "best"), "max({0})"),
    **dict.fromkeys(("min", "lowest", "low", "worst"), "min({0})"),
    **dict.fromkeys(("len", "length", "size"), "len({0})"),
    **dict.fromkeys(("mean", "average"), "(sum({0}) / len({0}))"),
    **dict.fromkeys(("sorted",), "sorted({0})"),
}
_TOTALS = ("sum", "any", "all", "max", "min")
_TAKERS = ("int", "float", "abs", "round", "range", "floor", "ceil", "score", "min", "max")
_SEVERAL = "A pool is several dice, and not one number."


def pool_hint(error: BaseException, place: Place, frame: FrameType | None) -> str:
    """Empty unless the error is one of these. `frame` is that of the user's line."""
    try:
        line = _Line(place, frame)
    except (SyntaxError, ValueError, RecursionError):
        return ""
    message = str(getattr(error, "message", error))
    if isinstance(error, AttributeError) and type(error.obj) in (tuple, list):
        return line.without_method(error.name or "")
    if re.match(r"'tuple' object does(n't| not) support item", message):
        return line.changeable()
    if _AS_A_NUMBER.search(message):
        return line.one_by_one() or line.grown(message) or line.added_up()
    if isinstance(error, IndexError) and message == "tuple index out of range" and line.pools:
        return "The dice of a pool are counted from 0, lowest first. So [0] is the lowest, and [-1] the highest."
    if _AS_SEVERAL.search(message) and line.uses_a_roll():
        return 'roll gives one total. To keep the dice apart, use pool, as in pool(3, "d6").'
    return ""


def _is_call(node: ast.AST | None, *names: str) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func).removeprefix("pipwise.") in names


class _Line:
    """A line of the user's, with what the function around it says of its variables."""

    def __init__(self, place: Place, frame: FrameType | None) -> None:
        self._lines, self._number = linecache.getlines(place.file), place.line
        self._values = dict(frame.f_locals) if frame else {}
        tree = ast.parse("".join(self._lines))
        homes = [each for each in ast.walk(tree) if isinstance(each, ast.FunctionDef) and self._is_here(each)]
        nodes = list(ast.walk(homes[-1] if homes else tree))
        self._nodes = [each for each in nodes if isinstance(each, ast.expr | ast.stmt) and self._is_here(each)]
        self._settings: dict[str, list[ast.expr]] = {}
        for node in nodes:
            match node:
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                    self._settings.setdefault(name, []).append(value)
        self.pools = [each for each in self._nodes if isinstance(each, ast.expr) and self._is_several(each)]

    def _is_here(self, node: ast.expr | ast.stmt) -> bool:
        return node.lineno <= self._number <= (node.end_lineno or 0)

    def _is_several(self, node: ast.expr) -> bool:
        match node:
            case ast.Name(name) if name in self._values:
                return type(self._values[name]) in (tuple, list)
            case ast.Name(name):
                return any(not isinstance(e, ast.Name) and self._is_several(e) for e in self._settings.get(name, ()))
            case ast.Attribute(ast.Name(name), field):
                return type(getattr(self._values.get(name), "__dict__", {}).get(field)) in (tuple, list)
            case ast.Subscript(_, ast.Slice()) | ast.ListComp():
                return True
        return _is_call(node, "pool", "draw", "sorted", "without", "list")

    def _text(self, node: ast.expr | ast.stmt) -> str:
        return ast.get_source_segment("".join(self._lines), node) or ast.unparse(node)

    def _with(self, nodes: Iterable[ast.expr], change: Callable[[ast.expr], str]) -> str:
        """The lines that hold these expressions, with each changed."""
        ordered = sorted(set(nodes), key=lambda each: (each.lineno, each.col_offset), reverse=True)
        first, last = ordered[-1].lineno, max(each.end_lineno or 0 for each in ordered)
        rows = [each.encode() for each in self._lines[first - 1 : last]]
        text, done = b"".join(rows), sum(map(len, rows))
        for node in ordered:
            start = sum(map(len, rows[: node.lineno - first])) + node.col_offset
            end = sum(map(len, rows[: (node.end_lineno or 0) - first])) + (node.end_col_offset or 0)
            if end <= done:
                text, done = text[:start] + change(node).encode() + text[end:], start
        return text.decode().strip()

    def without_method(self, name: str) -> str:
        if hasattr(list, name):
            return self.changeable()
        uses = [each for each in self._nodes if isinstance(each, ast.Attribute) and self._is_several(each.value)]
        calls = {each.func: each for each in self._nodes if isinstance(each, ast.Call)}
        plain: dict[ast.expr, ast.Attribute] = {calls.get(each, each): each for each in uses if each.attr in _METHODS}
        plain = {whole: use for whole, use in plain.items() if not getattr(whole, "args", ())}
        if any(use.attr == name for use in plain.values()):
            line = self._with(plain, lambda whole: _METHODS[plain[whole].attr].format(self._text(plain[whole].value)))
            return f"Python puts the dice inside the brackets. Write: {line}"
        dice = next((self._text(each.value) for each in uses if each.attr == name), None)
        if not dice:
            return ""
        ways = f"sum({dice}), max({dice}), min({dice}), len({dice}), {dice}.count(6) or 6 in {dice}"
        again = f'To roll the lowest again, write: {dice} = sorted([*{dice}[1:], roll("d6")])'
        return f"For a pool, use {ways}. For the two highest, use sorted({dice})[-2:].\n{again}"

    def changeable(self) -> str:
        """The pool becomes a list where it is rolled, so that a helper's change to it reaches the rule too."""
        changed = [each.value for each in self._nodes if isinstance(each, ast.Subscript | ast.Attribute)]
        names = [each.id for each in changed if isinstance(each, ast.Name) and self._is_several(each)]
        rolls = [value for name in names for value in self._settings.get(name, ()) if _is_call(value, "pool", "draw")]
        told = "A pool cannot be changed, but a list can."
        if not rolls:
            return 'To change a pool, make it a list where it is rolled, as in dice = list(pool(3, "d6")).'
        roll = max(rolls, key=lambda each: (each.lineno <= self._number, each.lineno))
        return f"{told} On line {roll.lineno}, write: {self._with([roll], lambda each: f'list({self._text(each)})')}"

    def one_by_one(self) -> str:
        """For `sum(dice >= 4)` and `(dice >= 4).sum()`, which mean each die in turn."""
        for call in self._nodes:
            match call:
                case ast.Call(ast.Name(total), [test], []) | ast.Call(ast.Attribute(test, total), [], []):
                    dice = [each for each in self._taken_as_numbers(test) if each in self.pools]
                    is_joining = isinstance(test, ast.BinOp) and len(dice) > 1
                    if total in _TOTALS and isinstance(test, ast.Compare | ast.BinOp) and dice and not is_joining:
                        return self._for_each_die(call, total, test, dice)
        return ""

    def _for_each_die(self, call: ast.Call, total: str, test: ast.expr, dice: list[ast.expr]) -> str:
        names, step = ["die", "other"][: len(dice)], self._text(test)
        for name, each in zip(names, dice, strict=False):
            step = re.sub(rf"(?<![\w.]){re.escape(self._text(each))}(?!\w)", name, step, count=1)
        whole = f"zip({', '.join(map(self._text, dice[:2]))})" if dice[1:] else self._text(dice[0])
        line = self._with([call], lambda _: f"{total}({step} for {', '.join(names)} in {whole})")
        return f"{_SEVERAL} To take each die in turn, write: {line}"

    def grown(self, message: str) -> str:
        """For `dice + [6]`, and for `dice += roll("d6")`, which may mean either of two things."""
        for node in self._nodes:
            match node:
                case ast.AugAssign(dice, ast.Add(), more) if self._is_several(dice):
                    name, text = self._text(dice), self._text(more)
                    if isinstance(more, ast.List) or self._is_several(more):
                        return f"To join them, write: {name} = [*{name}, *{text}]"
                    total = f"{_SEVERAL} For their total, write: {name} = sum({name}) + {text}"
                    return f"{total}\nTo put another die in the pool, write: {name} = [*{name}, {text}]"
                case ast.AugAssign(dice, sign, more) if self._is_several(dice):
                    added = ast.BinOp(ast.Call(ast.Name("sum"), [dice], []), sign, more)
                    return f"{_SEVERAL} For their total, write: {self._text(dice)} = {ast.unparse(added)}"
                case ast.BinOp(left, ast.Add(), right) if re.search(r'\(not "(list|tuple)"\)', message):
                    if all(isinstance(each, ast.List) or self._is_several(each) for each in (left, right)):
                        joined = f"[*{self._text(left)}, *{self._text(right)}]"
                        return f"To join them, write: {self._with([node], lambda _: joined)}"  # noqa: B023
        return ""

    def added_up(self) -> str:
        dice = [each for node in self._nodes for each in self._taken_as_numbers(node) if each in self.pools]
        if not dice:
            return ""
        name, faces = self._text(dice[0]), self._values.get(getattr(dice[0], "id", ""), ())
        if words := [face for face in faces if not isinstance(face, int | float)]:
            if not isinstance(words[0], str):
                return ""
            counted = self._with(dice, lambda each: f'{self._text(each)}.count("{words[0]}")')
            return f"{_SEVERAL} To count one face, write: {counted}"
        hint = f"{_SEVERAL} For their total, write: {self._with(dice, lambda each: f'sum({self._text(each)})')}"
        for node in self._nodes:
            if isinstance(node, ast.Compare) and node.left is dice[0] and len(dice) == 1:
                test = "die" + self._text(node).removeprefix(name)
                return f"{hint}\nTo count the dice that pass, use sum({test} for die in {name})."
        return hint

    def _taken_as_numbers(self, node: ast.AST) -> list[ast.expr]:
        match node:
            case ast.Compare(left, signs, rights) if not any(isinstance(e, ast.In | ast.NotIn) for e in signs):
                operands = [left, *rights]
            case ast.BinOp(left, _, right):
                operands = [left, right]
            case ast.UnaryOp(ast.USub(), value) | ast.AugAssign(value=value) | ast.Subscript(slice=value):
                return [value]
            case ast.Call(_, values) if _is_call(node, *_TAKERS):
                return [] if _is_call(node, "min", "max") and len(values) == 1 else values
            case _:
                return []
        if any(isinstance(each, ast.List | ast.Tuple) for each in operands):
            return []
        is_joining = isinstance(getattr(node, "op", None), ast.Add) and all(map(self._is_several, operands))
        is_wrapped = any(node in each.args for each in self._nodes if isinstance(each, ast.Call))
        return [] if is_joining and is_wrapped else operands

    def uses_a_roll(self) -> bool:
        values = [value for each in self._nodes for value in self._settings.get(getattr(each, "id", ""), [each])]
        return any(_is_call(value, "roll") for value in values)
