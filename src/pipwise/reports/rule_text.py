"""The rule as it is written: of each file, only what the rule uses, since a report is sent to others."""

import ast
import inspect
import linecache
import os
from collections import defaultdict
from typing import NamedTuple

from pipwise.api.loader import NotationRule
from pipwise.api.question import Question
from pipwise.language.params import REQUIRED
from pipwise.language.reach import Reach
from pipwise.language.rules import AnyRule
from pipwise.language.values import show_value


class Setting(NamedTuple):
    name: str
    value: str
    about: str


class Extract(NamedTuple):
    file: str
    """Its name without the folder, or nothing for a notebook's cell."""
    text: str


def settings_of(question: Question) -> list[Setting]:
    """Each parameter, and each argument that was given to a policy."""
    settings = []
    for name, value in question.values.items():
        _, default, _, about = question.rule.parameters[name]
        is_default = default is not REQUIRED and show_value(default) == show_value(value)
        marks = ["a ruling"] * about.ruling + ["a placeholder"] * (about.placeholder and is_default)
        if not is_default and default is not REQUIRED:
            marks.append(f"the default is {show_value(default)}")
        settings.append(Setting(name, show_value(value), f"{about.help} ({'; '.join(marks)})" if marks else about.help))
    return settings + [Setting(name, show_value(value), "Of the policy") for name, value in question.arguments.items()]


def description_of(question: Question) -> list[str]:
    """The paragraphs of the docstrings of the rule's file and of the rule. One that is indented keeps its lines."""
    if isinstance(question.rule, NotationRule):
        return []
    function = question.rule.function
    is_in_a_file = "__file__" in function.__globals__
    texts = [function.__globals__.get("__doc__") if is_in_a_file else None, function.__doc__]
    paragraphs = (each for text in texts for each in inspect.cleandoc(text or "").split("\n\n"))
    return [each if each.startswith(" ") else " ".join(each.split()) for each in paragraphs if each.strip()]


def extracts_of(question: Question) -> list[Extract]:
    """The rule's own file comes first."""
    rule = question.rule
    if isinstance(rule, NotationRule):
        return []
    roots = [rule, *(policy.function for policy in question.policies.values()), question.aim.goal]
    reached = Reach(roots, rule.__name__, question.values).functions
    starts = defaultdict[str, set[int]](set)
    for code in (function.__code__ for function in (rule.function, *reached)):
        starts[code.co_filename].add(code.co_firstlineno)
    extracts = []
    for file, lines in starts.items():
        source = rule.source if file == rule.function.__code__.co_filename else linecache.getlines(file)
        if text := _used_part(source, lines):
            extracts.append(Extract(os.path.basename(file) if os.path.isfile(file) else "", text))
    return extracts


def own_extract(rule: AnyRule) -> str:
    """The rule with all that it names in its own file, which runs as it stands."""
    return _used_part(rule.source, {rule.function.__code__.co_firstlineno}) + "\n"


def _used_part(source: list[str], starts: set[int]) -> str:
    """The statements at the top of a file that hold these lines, and all that set what those name."""
    try:
        statements = ast.parse("".join(source)).body
    except SyntaxError:  # A notebook's cell may hold its own commands.
        return "\n".join("".join(inspect.getblock(source[start - 1 :])) for start in sorted(starts)).rstrip()
    spans = {each: _span(each, source) for each in statements}
    waiting = [each for each in statements if any(start - 1 in spans[each] for start in starts) or "*" in _set_by(each)]
    used = set(waiting)
    while waiting:
        named = {node.id for node in ast.walk(waiting.pop()) if isinstance(node, ast.Name)}
        waiting += (more := [each for each in statements if each not in used and named & _set_by(each)])
        used.update(more)
    kept = {line for each in used for line in spans[each]}
    text, gap = "", 0
    for line, words in enumerate(source):
        if line in kept:
            text, gap = text + "\n" * min(gap, 2) + words, 0
        elif not words.strip():
            gap += 1
    return text.strip("\n").expandtabs(4)


def _span(statement: ast.stmt, source: list[str]) -> range:
    """Its lines from 0, with its decorators and the comment above it."""
    first = min(each.lineno for each in (statement, *getattr(statement, "decorator_list", ()))) - 1
    while first and source[first - 1].startswith("#"):
        first -= 1
    return range(first, statement.end_lineno or statement.lineno)


def _set_by(statement: ast.stmt) -> set[str]:
    """The names that a statement sets, or whose values it may change."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test):
        return set()
    names = set()
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            names.add((node.asname or node.name).partition(".")[0])
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
            names.add(_root(node))
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            names.add(_root(node.value.func) if isinstance(node.value.func, ast.Attribute) else "")
    return names


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
