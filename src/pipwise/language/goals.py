"""Goals given as text. They are interpreted from the syntax tree, and never run as code."""

import ast
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from keyword import iskeyword
from typing import Any

from pipwise.dice.exact import exact_number
from pipwise.errors import PipwiseError, Unanswerable, in_a_row, suggest
from pipwise.language.outcomes import fields_of
from pipwise.language.pauses import label

_LONGEST = 1000
_LARGEST_POWER_BITS = 4096
_HINT = 'A goal is arithmetic, comparisons, and, or and not over outcome or its fields, as in "outcome >= 3".'
FOR_EACH_SIDE = 'Each side plays for the goal, with the word side for its own number, as in "outcome[side] >= 3".'
_WORDS = {"true": True, "false": False, "none": None}

_OTHER_WORDS = {**_WORDS, "yes": True, "no": False}
"""These give way to a field of the same name."""
_QUOTES = re.compile(r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')""")
_RUN_OF_WORDS = re.compile(r"(?<![\w.])[^\W\d]\w*(?: +\w+\b(?!\.\d))+")

Term = Callable[[Any], Any]
Shown = Mapping[str, Term]
"""The words that reports have for the score, each with the way to get it from an outcome."""


class WordedGoal(str):
    """A goal as it was typed, which may use the words that reports have for the rule's own score."""

    score_names: tuple[str, ...] = ()


def worded(text: str, score_names: Sequence[str]) -> str:
    """The goal with those of the names that it may be using."""
    goal = WordedGoal(text)
    goal.score_names = tuple(each for each in score_names if _bare(each) and _bare(each) in _bare(text))
    return goal if goal.score_names else str(text)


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


def _with_names_joined(text: str, sides: int, shown: Shown) -> str:
    """With "foe health" as one name, and "side 1" as that side's part. It is for text that cannot be read."""

    def joined(run: re.Match[str]) -> str:
        first, *others = run[0].split()
        for before, word in zip([first, *others], others, strict=False):
            first += " " + word if iskeyword(before) or iskeyword(word) or before.isdecimal() else "_" + word
        return first

    parts = _QUOTES.split(text)
    for at in range(0, len(parts), 2):
        for words in shown:
            if " " in words and not {"and", "or", "not"} & set(words.lower().split()):
                name = re.sub(r"\W+", "_", words)
                parts[at] = re.sub(rf"(?<!\w){re.escape(words)}(?!\w)", name, parts[at], flags=re.IGNORECASE)
        if sides:
            parts[at] = re.sub(r"\b[Ss]ide (\d+)\b", r"outcome[\1]", parts[at])
        parts[at] = _RUN_OF_WORDS.sub(joined, parts[at])
    return "".join(parts)


def _goal_term(text: str, sides: int, shown: Shown) -> Term:
    try:
        return _plain_term(text, sides, shown)
    except (SyntaxError, PipwiseError):
        return _plain_term(_with_names_joined(text, sides, shown), sides, shown)


def _plain_term(text: str, sides: int, shown: Shown) -> Term:
    tree = ast.parse(text, mode="eval")
    if not (sides and any(isinstance(node, ast.Name) and node.id == "side" for node in ast.walk(tree))):
        return _term(tree.body, shown)
    terms = [_term(_AsSide(side).visit(ast.parse(text, mode="eval")).body, shown) for side in range(sides)]
    return lambda outcome: [term(outcome) for term in terms]


def parse_goal(text: str, sides: int = 0, shown: Shown | None = None) -> Term:
    """The function of the outcome that `text` describes. If it names `side`, it gives a list for so many `sides`."""
    if len(text) > _LONGEST:
        raise PipwiseError(f"the goal is longer than {_LONGEST} characters", "In Python, pass a function instead.")
    try:
        term = _goal_term(text.strip(), sides, shown or {})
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


def _term(node: ast.expr, shown: Shown) -> Term:
    match node:
        case ast.Constant(value) if isinstance(value, int | float | str | None):
            constant = _number(value) if isinstance(value, float) else value
            return lambda _: constant
        case ast.Name("outcome"):
            return lambda outcome: (fields_of(outcome) or {}).get("outcome", outcome)
        case ast.Name(name):
            return lambda outcome: _WORDS[name] if name in _WORDS else _named(outcome, name, shown)
        case ast.Attribute(value, name):
            whole = _term(value, shown)
            return lambda outcome: _field(whole(outcome), name)
        case ast.Subscript(value, index):
            whole, part = _term(value, shown), _term(index, shown)
            return lambda outcome: whole(outcome)[part(outcome)]
        case ast.UnaryOp(ast.Not(), operand):
            inner = _term(operand, shown)
            return lambda outcome: not inner(outcome)
        case ast.UnaryOp(sign, operand) if type(sign) in _ARITHMETIC:
            return _arithmetic(_ARITHMETIC[type(sign)], _term(operand, shown))
        case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
            return _arithmetic(_ARITHMETIC[type(sign)], _term(left, shown), _term(right, shown))
        case ast.BoolOp(word, values):
            return _logic(isinstance(word, ast.Or), [_term(value, shown) for value in values])
        case ast.Compare(left, signs, rights) if all(type(sign) in _COMPARISONS for sign in signs):
            terms = [_term(value, shown) for value in (left, *rights)]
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


def _named(outcome: Any, name: str, shown: Shown) -> Any:
    """A field by its very name, or else whatever reports call so. Words for two different values are refused."""
    named = fields_of(outcome) or {}
    if name in named:
        return named[name]
    meant = {each: value for each, value in named.items() if _bare(each) == _bare(name)}
    if term := next((term for words, term in shown.items() if _bare(words) == _bare(name)), None):
        meant["the score"] = term(outcome)
    values = list(meant.values())
    if any(each != values[0] for each in values[1:]):
        raise PipwiseError(f"in the goal, {name} could be {in_a_row(list(meant), 'or')}", "Write a field's exact name.")
    if values:
        return values[0]
    if name.lower() in _OTHER_WORDS:
        return _OTHER_WORDS[name.lower()]
    if name.lower() == "outcome":
        return outcome
    return _field(outcome, name)


def _bare(name: str) -> str:
    """What `foe_health`, `foeHealth` and "Foe health" have in common."""
    return re.sub(r"[\W_]", "", name.casefold())


def _field(outcome: Any, name: str) -> Any:
    named = fields_of(outcome) or {}
    alike = [name] if name in named else [each for each in named if _bare(each) == _bare(name)]
    if len(alike) == 1:
        return named[alike[0]]
    hint = suggest(name, [*named, "outcome"], "names")
    hint += f" For a word, use quotes: '{name}'." * (not named)
    raise PipwiseError(Unanswerable(f"the goal names {name}, which is not a field of the outcome"), hint)
