"""Finds conditions in a rule that Python accepts, but that do not ask what they seem to ask."""

import ast
import re
from collections.abc import Iterator
from enum import Enum
from typing import Any

from pipwise.api.known_values import Knowledge, Known, One, Several, item_of

UNMEANT = "so the figures may not be those of the rule that you meant."

Slip = tuple[ast.expr, str]
"""Where it stands, and what is wrong."""

_YESES, _NOES = ("yes", "y", "true"), ("no", "n", "false")
_ORDERS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


def misread_conditions(known: Knowledge) -> Iterator[Slip]:
    tested = [each for node in known.nodes for each in _tested_by(node, known)]
    for node in tested:
        yield from _always_yes(node, known.here(node))
    for node in known.nodes:  # type: ignore[assignment]
        match node:
            case ast.BoolOp():
                yield from _half_comparisons(node, node.values[-1] in tested, known)
            case ast.Compare(left, [sign], [right]):
                yield from _word_as_truth(node, known)
                yield from _whole_pool(node, left, sign, right, known)
            case ast.Call(function, [items]) if known.named(function) is any or known.named(function) is all:
                if (word := _word_to_compare(item_of(known.of(items)))) and not isinstance(items, ast.GeneratorExp):
                    line = f"{_code(function)}(each == {word} for each in {_code(items)})"
                    yield node, f"each of these words counts as a yes, {UNMEANT} Compare them, as in {line}."


def quoted(text: str) -> str:
    return '"' + "".join(sign if sign.isprintable() else repr(sign)[1:-1] for sign in text[:200]) + '"'


def _code(node: ast.expr) -> str:
    """As the manual would write it, and without the numbers that `Knowledge` gives some variables."""
    code = ast.unparse(node)
    for name in {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and "." in each.id}:
        code = re.sub(rf"{re.escape(name)}\b", name.partition(".")[0], code)
    return code if '"' in code or "\\" in code else code.replace("'", '"')


def _tested_by(node: ast.AST, known: Knowledge) -> Iterator[ast.expr]:
    """The expressions that are taken as a yes or no here."""
    match node:
        case ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.match_case(guard=ast.expr() as test):
            yield from _parts(test)
        case ast.UnaryOp(ast.Not(), test):
            yield from _parts(test)
        case ast.comprehension(ifs=tests):
            yield from (part for test in tests for part in _parts(test))
        case ast.Call(function, [test]) if known.named(function) is bool:
            yield from _parts(test)
        case ast.Call(function, [ast.GeneratorExp(test)]) if any(known.named(function) is each for each in (any, all)):
            yield from _parts(test)
        case ast.BoolOp(word, values):
            is_fallback = isinstance(word, ast.Or) and _is_text(values[-1])  # As in: name or "nobody".
            yield from () if is_fallback else (each for each in values[:-1] if not isinstance(each, ast.BoolOp))


def _parts(test: ast.expr) -> Iterator[ast.expr]:
    if isinstance(test, ast.BoolOp):
        yield from (part for each in test.values for part in _parts(each))
    else:
        yield test


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _is_word(value: Any) -> bool:
    """Text or an enum's member that Python takes for a yes."""
    if isinstance(value, Enum):
        return not isinstance(value, int | float | str) and not hasattr(value, "__bool__")
    return type(value) is str and bool(value)


def _spelt(value: Any) -> str:
    return f"{type(value).__name__}.{value.name}" if isinstance(value, Enum) else quoted(value)


def _word_to_compare(given: Known) -> str | None:
    """If a pause gives words that all count as a yes: the one that was most likely meant by a yes."""
    if not (isinstance(given, One) and given.verb):
        return None
    words = [each for each in given.values if _is_word(each) or (isinstance(each, str) and each)]
    names = [(each.name if isinstance(each, Enum) else each).lower() for each in words]
    others = [each for each in given.values if each not in words]
    is_flag = any(name in _NOES for name in names) and all(type(each) is bool for each in others)
    if len(words) < 2 or not (is_flag or all(each is True for each in others)):
        return None
    ranks = [(name in _NOES) - (name in _YESES) for name in names]
    return _spelt(words[ranks.index(min(ranks))])


def _always_yes(node: ast.expr, given: Known) -> Iterator[Slip]:
    if isinstance(given, One) and (word := _word_to_compare(given)):
        what = {"roll": "face of this roll", "pool": "face of this pool", "draw": "card of this draw"}.get(given.verb)
        what = what or (f"option of {quoted(given.prompt)}" if given.prompt else "option of this choice")
        what = f"word that {_code(node)} returns" if given.verb == "rule" else what
        noes = [quoted(each) for each in given.values if type(each) is str and each.lower() in _NOES]
        told = f"every {what} counts as a yes here" + "".join(f", even {each}" for each in noes[:1])
        compared = _code(ast.Compare(node, [ast.Eq()], [ast.Name("_")])).removesuffix("_") + word
        yield node, f"{told}, {UNMEANT} Compare it, as in {compared}."


def _word_as_truth(node: ast.Compare, known: Knowledge) -> Iterator[Slip]:
    """As in `choose("Again?", ["yes", "no"]) == True`."""
    match node:
        case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.Is() | ast.IsNot() as sign], [ast.Constant(bool(truth))]):
            given = known.here(left)
            if isinstance(given, One) and truth not in given.values and (word := _word_to_compare(given)):
                is_equal = isinstance(sign, ast.Eq | ast.Is) == truth
                what = f"the answer to {quoted(given.prompt)}" if given.prompt else "this"
                line = f"{_code(left)} {'==' if is_equal else '!='} {word}"
                yield node, f"{what} is a word, and never {truth}, {UNMEANT} Write {line}."


def _half_comparisons(node: ast.BoolOp, is_tested: bool, known: Knowledge) -> Iterator[Slip]:
    """A value that stands alone beside `or` or `and`, where it was meant to share in a comparison."""

    def is_alone(each: ast.expr) -> bool:
        if isinstance(each, ast.Constant):
            return type(each.value) in (str, int) and (is_tested or bool(each.value))
        return isinstance(each, ast.Attribute) and isinstance(known.named(each), Enum)

    is_or, parent = isinstance(node.op, ast.Or), known.parent(node)
    word, alone = "or" if is_or else "and", [each for each in node.values if is_alone(each)]
    if not alone:
        return
    at, items, line = node.values.index(alone[0]), ", ".join(map(_code, alone)), ""
    match node.values[at - 1] if at else node.values[-1], parent:
        case ast.Compare(left, [ast.Eq() | ast.NotEq() as sign], [right]), _ if at and (is_or or is_tested):
            line = f"{_code(left)} {'in' if isinstance(sign, ast.Eq) else 'not in'} ({_code(right)}, {items})"
        case ast.Compare(left, [sign], [right]), _ if not at and isinstance(sign, ast.In | ast.NotIn):
            line = f" {word} ".join(_code(ast.Compare(each, [sign], [right])) for each in (*alone, left))
        case _, ast.Compare(left, [sign], [right]) if right is node and alone == node.values:
            if isinstance(sign, ast.Eq | ast.NotEq | ast.In | ast.NotIn):
                line = f"{_code(left)} {'in' if isinstance(sign, ast.Eq | ast.In) else 'not in'} ({items})"
                yield node, f"{_code(node)} stands for only one of these values, {UNMEANT} Write {line}."
            return
    if line:
        yield alone[0], f'{_code(alone[0])} stands alone beside "{word}", and is not compared, {UNMEANT} Write {line}.'


def _whole_pool(
    node: ast.Compare, left: ast.expr, sign: ast.cmpop, right: ast.expr, known: Knowledge
) -> Iterator[Slip]:
    """Comparisons of a pool that Python makes without complaint. `language/pool_hints.py` has those that it refuses."""

    def is_pool(each: ast.expr) -> bool:
        return isinstance(found := known.here(each), Several) and found.is_pool

    def added(each: ast.expr) -> ast.expr:
        return ast.Call(ast.Name("sum"), [each], []) if is_pool(each) else each

    line = _code(ast.Compare(added(left), [sign], [added(right)]))
    if isinstance(sign, _ORDERS) and is_pool(left) and is_pool(right):
        yield node, f"two pools are compared by their lowest dice first, {UNMEANT} For their totals, write {line}."
    for dice, other in ((left, right), (right, left)) if isinstance(sign, ast.Eq | ast.NotEq) else ():
        given = known.here(other)
        if is_pool(dice) and isinstance(other, ast.List):
            line = _code(ast.Compare(ast.Call(ast.Name("list"), [dice], []), [sign], [other]))
            yield node, f"a pool never equals a list in square brackets, {UNMEANT} Write {line}, lowest first."
        elif is_pool(dice) and isinstance(given, One) and all(type(each) in (int, str) for each in given.values):
            ways = f"For their total, write {line}. " * all(type(each) is int for each in given.values)
            ways += f"To ask whether any shows it, write {_code(ast.Compare(other, [ast.In()], [dice]))}."
            yield node, f"{_code(dice)} is several results, and never equals a single one, {UNMEANT} {ways}"
