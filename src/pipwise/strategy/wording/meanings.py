"""What the key says of a variable: its parameter's help, the comment where it is set, or how it is worked out."""

import ast
import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from types import FunctionType

from pipwise.errors import in_a_row
from pipwise.language.rules import Rule
from pipwise.language.spellings import spaced
from pipwise.strategy.wording.formulas import Formulas, NoWordsError, callee_of, is_statement, path_of
from pipwise.strategy.wording.sources import Note, RuleText, Setting

UNTOLD, _CHANGED, _SET = "worked out by the rule", "changes in play", "set to "
_LONGEST, _MOST_STEPS = 170, 4
_CHANGES: dict[type, str] = {ast.Add: "goes up by {}", ast.Sub: "goes down by {}", ast.Mult: "is multiplied by {}"}
_METHODS = {"append": "gains {}", "add": "gains {}", "remove": "loses {}", "discard": "loses {}"}

Chain = tuple[RuleText, ...]
"""A rule, and then each of its callers."""


def described(chain: Chain, name: str) -> Note:
    """What the designer has written of a variable, here or where a caller passes it on under the same name."""
    text = chain[0]
    note, parameter = text.note(name), text.rule.parameters.get(name)
    if parameter and parameter.about.help and not note.words:
        return Note(
            meaning=parameter.about.help.removesuffix(".") + ". It changes in play" * (len(text.settings[name]) > 1)
        )
    if text.borrows(name) and chain[1:] and name in chain[1].settings:
        return described(chain[1:], name)
    return described(chain[1:], name) if not any(note) and _is_passed_on(chain, name) else note


def _is_passed_on(chain: Chain, name: str) -> bool:
    """Whether it is a parameter, for which the caller gives its own variable of the same name."""
    given = _given(chain, name) if name in chain[0].rule.parameters else []
    return set(map(ast.unparse, given)) == {name} and name in chain[1].settings


def _given(chain: Chain, name: str) -> list[ast.expr]:
    """What the caller passes for a parameter. Empty if that is not plain in each of its calls."""
    if len(chain) < 2:
        return []
    text, caller = chain[:2]
    if text.borrows(name):
        return [ast.Name(name)]
    place, found = list(text.rule.parameters).index(name), []
    for call in caller.calls:
        if getattr(caller.scope.get(callee_of(call)), "function", None) is text.rule.function:
            given = [each.value for each in call.keywords if each.arg == name] or call.args[place : place + 1]
            if not given or any(isinstance(each, ast.Starred) for each in call.args[: place + 1]):
                return []
            found += given
    return found


def worked_out(chain: Chain, name: str, formulas: Callable[[Chain], Formulas], top: RuleText) -> str:
    """How the rule sets a variable and changes it, with the lines."""
    text = chain[0]
    if len(text.settings[name]) == 1 and _is_passed_on(chain, name):
        return worked_out(chain[1:], name, formulas, top)
    lines = list(dict.fromkeys(str(each.line) for each in text.settings[name]))
    where = f"line{'s' * (len(lines) > 1)} {in_a_row(lines)}" if lines else ""
    if (file := text.rule.function.__code__.co_filename) != top.rule.function.__code__.co_filename and where:
        where += f" of {Path(file).name}"
    told = _joined(_steps(chain, name, formulas)) or f"a parameter of {spaced(text.name)}"
    return f"{told} ({where})" if where else told


def _joined(steps: Sequence[str]) -> str:
    """The steps in one sentence, or only the first if they are too many."""
    first, *others = list(dict.fromkeys(steps)) or [""]
    if len(first) > _LONGEST:
        return UNTOLD
    if not others:
        return first.removeprefix(_SET)
    told = first
    for before, step in zip([first, *others], others, strict=False):
        is_again = before.startswith(_SET) and step.startswith(_SET)
        told += f", or to {step.removeprefix(_SET)}" if is_again else f"; {step}"
    return told if len(others) < _MOST_STEPS and len(told) <= _LONGEST else f"{first}; {_CHANGED}"


def _steps(chain: Chain, name: str, formulas: Callable[[Chain], Formulas]) -> Sequence[str]:
    steps = []
    for setting in chain[0].settings[name]:
        try:
            if isinstance(setting.node, ast.arg):
                steps.append(_start(chain, name, formulas))
            else:
                steps.append(_step(name, setting, formulas(chain), chain[0]))
        except (NoWordsError, RecursionError):
            steps.append(_CHANGED if steps else _from_dice(setting, formulas(chain)))
    return steps


def _from_dice(setting: Setting, formulas: Formulas) -> str:
    """For an expression that has no words as a whole, the roll that goes into it."""
    calls = (node for node in ast.walk(setting.value or ast.Pass()) if isinstance(node, ast.Call))
    with suppress(NoWordsError):
        if rolls := dict.fromkeys(formulas.noun(call) for call in calls if callee_of(call) in ("roll", "pool", "draw")):
            return f"worked out from {in_a_row(list(rolls))}"
    return UNTOLD


def _start(chain: Chain, name: str, formulas: Callable[[Chain], Formulas]) -> str:
    if not (given := _given(chain, name)):
        return f"a parameter of {spaced(chain[0].name)}"
    if _is_passed_on(chain, name):
        return f"in {spaced(chain[1].name)}, {_joined(_steps(chain[1:], name, formulas))}"
    told = dict.fromkeys(map(formulas(chain[1:]).noun, given))
    return f"given to {spaced(chain[0].name)} as {', or as '.join(told)}"


def _step(name: str, setting: Setting, formulas: Formulas, text: RuleText) -> str:
    node, _, value, part = setting
    if isinstance(value, ast.BinOp) and path_of(value.left) == name and not isinstance(node, ast.AugAssign | ast.For):
        node = ast.AugAssign(ast.Name(name), value.op, value.right)
    match value:
        case ast.Tuple([ast.Starred(ast.Name(start)), item]) | ast.List([ast.Starred(ast.Name(start)), item]):
            if start == name and part is None and not isinstance(node, ast.For | ast.AugAssign):
                return f"gains {formulas.noun(item)}"
    match node:
        case ast.Call(ast.Attribute(_, method), [item]) if method in _METHODS:
            return _METHODS[method].format(formulas.noun(item))
        case ast.AugAssign(_, operator, amount) if type(operator) in _CHANGES:
            is_list = isinstance(amount, ast.List | ast.Tuple | ast.ListComp | ast.Set)
            form = _CHANGES[type(operator)]
            if is_list and not isinstance(operator, ast.Mult):
                form = "gains {}" if isinstance(operator, ast.Add) else "loses {}"
            if is_statement(amount) and not isinstance(amount, ast.BoolOp) and not isinstance(operator, ast.Mult):
                return form.format(f"1 if {formulas.clause(amount)}")
            return form.format(formulas.noun(amount))
    if value is None or part == -1 or isinstance(node, ast.AugAssign):
        raise NoWordsError
    if isinstance(node, ast.For | ast.comprehension):
        return _in_turn(value, part, formulas)
    told = formulas.noun(value) + _documented(value, text)
    return _SET + (told if part is None else f"part {part + 1} of {told}")


def _in_turn(items: ast.expr, part: int | None, formulas: Formulas) -> str:
    match items, part:
        case ast.Call(ast.Name("range"), [_]), None:
            return "counts the rounds of its loop, from 0"
        case ast.Call(ast.Name("range"), [start, _]), None:
            return f"counts the rounds of its loop, from {formulas.noun(start)}"
        case ast.Call(ast.Name("enumerate"), [inner, *_]), 1:
            return _in_turn(inner, None, formulas)
        case ast.Call(ast.Name("enumerate"), [_, *start], []), 0:
            return f"counts the rounds of its loop, from {formulas.noun(start[0]) if start else 0}"
    return f"{'' if part is None else f'part {part + 1} of '}each of {formulas.operand(items)} in turn"


def _documented(value: ast.expr, text: RuleText) -> str:
    """The first line of the docstring of the designer's own function, if the value is a call of one."""
    callee = text.scope.get(callee_of(value)) if isinstance(value, ast.Call) else None
    function = callee.function if isinstance(callee, Rule) else callee
    if isinstance(function, FunctionType) and function.__globals__ is text.scope and (doc := inspect.getdoc(function)):
        return f': "{doc.splitlines()[0].removesuffix(".")}"'
    return ""
