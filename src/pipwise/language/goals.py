"""Goals given as text. They are interpreted from the syntax tree, and never run as code."""

import ast
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from pipwise.dice.exact import exact_number
from pipwise.errors import PipwiseError, Unanswerable, suggest
from pipwise.language.outcomes import fields_of
from pipwise.language.pauses import label

_LONGEST = 1000
_LARGEST_POWER_BITS = 4096
_HINT = 'A goal is arithmetic, comparisons, and, or and not over outcome or its fields, as in "outcome >= 3".'
FOR_EACH_SIDE = 'Each side plays for the goal, with the word side for its own number, as in "outcome[side] >= 3".'
_WORDS = {"true": True, "false": False, "none": None}

Term = Callable[[Any], Any]


def _power(base: Any, exponent: Any) -> Any:
    size = max(Fraction(base).numerator.bit_length(), Fraction(base).denominator.bit_length())
    if size * abs(exponent) > _LARGEST_POWER_BITS:
        raise ArithmeticError("the power is too large")
    return Fraction(base) ** exponent


_ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda left, right: Fraction(left) / right,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class _AsSide(ast.NodeTransformer):
    def __init__(self, side: int) -> None:
        self._side = side

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant(self._side) if node.id == "side" else node


def _goal_term(text: str, sides: int) -> Term:
    tree = ast.parse(text, mode="eval")
    if not (sides and any(isinstance(node, ast.Name) and node.id == "side" for node in ast.walk(tree))):
        return _term(tree.body)
    terms = [_term(_AsSide(side).visit(ast.parse(text, mode="eval")).body) for side in range(sides)]
    return lambda outcome: [term(outcome) for term in terms]


def parse_goal(text: str, sides: int = 0) -> Term:
    """The function of the outcome that `text` describes. If it names `side`, it gives a list for so many `sides`."""
    if len(text) > _LONGEST:
        raise PipwiseError(f"the goal is longer than {_LONGEST} characters", "In Python, pass a function instead.")
    try:
        term = _goal_term(text.strip(), sides)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        single = "=" in text and not any(sign in text for sign in ("==", "<=", ">=", "!="))
        raise PipwiseError(f"cannot read the goal {text!r}", "Compare with ==." if single else _HINT) from None

    def goal(outcome: Any) -> Any:
        try:
            return term(outcome)
        except (TypeError, ArithmeticError, LookupError) as error:
            names = fields_of(outcome)
            hint = f"The outcome's fields are: {', '.join(names)}." if names else _HINT
            hint = FOR_EACH_SIDE if sides else hint
            cause = "it divides by zero" if isinstance(error, ZeroDivisionError) else error
            raise PipwiseError(f"the goal {text!r} fails on the outcome {outcome!r}: {cause}", hint) from None

    return goal


def _term(node: ast.expr) -> Term:
    match node:
        case ast.Constant(value) if isinstance(value, int | float | str | None):
            constant = _number(value) if isinstance(value, float) else value
            return lambda _: constant
        case ast.Name("outcome"):
            return lambda outcome: (fields_of(outcome) or {}).get("outcome", outcome)
        case ast.Name(name):
            return lambda outcome: _WORDS[name] if name in _WORDS else _field(outcome, name)
        case ast.Attribute(value, name):
            whole = _term(value)
            return lambda outcome: _field(whole(outcome), name)
        case ast.Subscript(value, index):
            whole, part = _term(value), _term(index)
            return lambda outcome: whole(outcome)[part(outcome)]
        case ast.UnaryOp(ast.Not(), operand):
            inner = _term(operand)
            return lambda outcome: not inner(outcome)
        case ast.UnaryOp(sign, operand) if type(sign) in _ARITHMETIC:
            return _arithmetic(_ARITHMETIC[type(sign)], _term(operand))
        case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
            return _arithmetic(_ARITHMETIC[type(sign)], _term(left), _term(right))
        case ast.BoolOp(word, values):
            return _logic(isinstance(word, ast.Or), [_term(value) for value in values])
        case ast.Compare(left, signs, rights) if all(type(sign) in _COMPARISONS for sign in signs):
            terms = [_term(value) for value in (left, *rights)]
            links = [(_COMPARISONS[type(sign)], terms[at], terms[at + 1]) for at, sign in enumerate(signs)]
            return lambda outcome: all(_compare(sign, one(outcome), other(outcome)) for sign, one, other in links)
    raise PipwiseError(f"a goal cannot contain {ast.unparse(node)}", _HINT)


def _number(value: Any) -> Any:
    if (number := exact_number(value)) is None:
        raise PipwiseError(f"the goal needs a number where it has {value!r}", _HINT)
    return number


def _arithmetic(apply: Callable[..., Any], *operands: Term) -> Term:
    return lambda outcome: apply(*(_number(operand(outcome)) for operand in operands))


def _logic(stop_on: bool, terms: list[Term]) -> Term:
    def first_that_settles(outcome: Any) -> Any:
        for term in terms:
            if bool(value := term(outcome)) is stop_on:
                break
        return value

    return first_that_settles


def _compare(sign: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    """Compare by what tables show, so that an enum equals its name and 0.1 equals a tenth."""
    if isinstance(left, str) != isinstance(right, str) and sign in (operator.eq, operator.ne):
        left, right = label(left), label(right)
    if fields_of(left) or fields_of(right):
        raise TypeError("compare one of its fields, not the whole of it")
    return sign(*(_number(side) if isinstance(side, float) else side for side in (left, right)))


def _field(outcome: Any, name: str) -> Any:
    named = fields_of(outcome) or {}
    if name in named:
        return named[name]
    hint = suggest(name, [*named, "outcome"], "names") + f" For a word, use quotes: '{name}'." * (not named)
    raise PipwiseError(Unanswerable(f"the goal names {name}, which is not a field of the outcome"), hint)
