"""Finds likely slips in a rule: text that is never an option, a misread condition, and True or False as a side."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from textwrap import dedent
from types import FunctionType, ModuleType
from typing import Any

from pipwise.api.conditions import UNMEANT, Slip, misread_conditions, quoted
from pipwise.api.known_values import Knowledge, Known, One, Several, item_of
from pipwise.compiler.source import Source
from pipwise.errors import PipwiseError
from pipwise.language import verbs
from pipwise.language.bytecode import nested_code
from pipwise.language.rules import AnyRule, Rule

_MOST_NAMED = 8
_NOUNS = {"choose": "option", "reveal": "option", "roll": "face", "pool": "face", "draw": "card"}

_VERBS = [getattr(verbs, verb) for verb in (*_NOUNS, "show")]


def mistyped(top: AnyRule) -> list[str]:
    """A note for each slip, in this rule and in those that it names."""
    notes: list[str] = []
    for rule in rules_from(top):
        with suppress(PipwiseError, RecursionError):  # A rule can be played without its source.
            if _is_suspect(rule):
                source = Source(rule)
                slips = _slips_in(rule.function, source.tree)
                notes += [f"{source.place(node)}: {words}" for node, words in slips]
    return list(dict.fromkeys(notes))


def _is_suspect(rule: AnyRule) -> bool:
    """A first look, which spares most rules the cost of checking their source against their code."""
    code = rule.function.__code__
    last = max(end or 0 for _, end, _, _ in code.co_positions())
    try:
        tree = ast.parse(dedent("".join(rule.source[code.co_firstlineno - 1 : last]))).body[0]
    except (SyntaxError, ValueError, IndexError):
        return True
    return isinstance(tree, ast.FunctionDef) and bool(_slips_in(rule.function, tree))


def _slips_in(function: FunctionType, tree: ast.FunctionDef) -> list[Slip]:
    known = Knowledge(function, tree)
    slips = [slip for node in known.nodes for slip in _slips_at(node, known)]
    slips += misread_conditions(known)
    return sorted(slips, key=lambda slip: (slip[0].lineno, slip[0].col_offset))


def rules_from(top: AnyRule) -> list[AnyRule]:
    """This rule, and those that it names."""
    rules, seen = [top], {top.function}
    for rule in rules:
        for value in _named_by(rule.function):
            if isinstance(value, Rule) and value.function not in seen:
                seen.add(value.function)
                rules.append(value)
    return rules


def _named_by(function: FunctionType) -> list[Any]:
    """The values that a function names, and what those hold that it may call."""
    names = dict.fromkeys(name for code in nested_code(function.__code__) for name in code.co_names)
    values = [function.__globals__.get(name) for name in names]
    for cell in function.__closure__ or ():
        with suppress(ValueError):
            values.append(cell.cell_contents)
    for value in values[:]:
        if isinstance(value, ModuleType | type):
            values += map(vars(value).get, names)
        elif isinstance(value, dict | list | tuple):
            values += value.values() if isinstance(value, dict) else value
    return values


def _slips_at(node: ast.AST, known: Knowledge) -> Iterator[Slip]:
    match node:
        case ast.Compare(first, signs, others):
            for left, sign, right in zip([first, *others], signs, others, strict=False):
                if isinstance(sign, ast.Eq | ast.NotEq):
                    yield from _unequal(known.of(left), right, known)
                    yield from _unequal(known.of(right), left, known)
                elif isinstance(sign, ast.In | ast.NotIn):
                    yield from _not_within(known.of(right), left, known)
                    yield from _not_among(known.of(left), right, known)
        case ast.Call(ast.Attribute(whole, "count" | "index"), [sought]):
            yield from _not_within(known.of(whole), sought, known)
        case ast.Call(function, _, keywords) if any(known.named(function) is verb for verb in _VERBS):
            yield from _truths_as_sides(keywords)
        case ast.Match(subject, cases):
            for case in cases:
                yield from _unmatched(known.of(subject), case.pattern, known)


def _truths_as_sides(keywords: list[ast.keyword]) -> Iterator[Slip]:
    for each in keywords:
        match each:
            case ast.keyword("seen_by" | "to" as name, ast.Constant(bool(truth))):
                way = f"For everyone, leave {name} out" if truth else f"For nobody, write {name}=[]"
                hint = f"{way}; for that side alone, write {name}={truth:d}."
                yield each.value, f"{name}={truth} means side {truth:d}, {UNMEANT} {hint}"


def _text(node: ast.expr, known: Knowledge) -> str | None:
    """The text that an expression always is."""
    found = known.of(node)
    is_fixed = isinstance(found, One) and not found.verb and len(found.values) == 1
    return found.values[0] if isinstance(found, One) and is_fixed and type(found.values[0]) is str else None


def _unequal(given: Known, node: ast.expr, known: Knowledge) -> Iterator[Slip]:
    if isinstance(given, One):
        if given.verb and isinstance(node, ast.Constant | ast.Name | ast.Attribute):
            text = _text(node, known)
            if text is not None and text not in given.values:
                yield node, _in_words(text, given)
    elif isinstance(node, ast.Tuple | ast.List | ast.Set):
        is_starred = any(isinstance(item, ast.Starred) for item in node.elts)
        for at, item in enumerate(node.elts):
            yield from _unequal(item_of(given, None if is_starred else at), item, known)


def _not_within(whole: Known, node: ast.expr, known: Knowledge) -> Iterator[Slip]:
    """Text that is looked for among several results, or inside the words of one."""
    if isinstance(whole, Several):
        yield from _unequal(item_of(whole), node, known)
    elif whole and whole.verb and (text := _text(node, known)) is not None:
        words = [each for each in whole.values if isinstance(each, str)]
        if words and not any(text in each for each in words):
            yield node, _in_words(text, whole)


def _not_among(given: Known, node: ast.expr, known: Knowledge) -> Iterator[Slip]:
    """A named collection may serve other rolls too, so it is enough that one of its items can come up."""
    if isinstance(node, ast.Tuple | ast.List | ast.Set):
        for item in node.elts:
            yield from _unequal(given, item, known)
    elif isinstance(given, One) and given.verb and isinstance(items := item_of(known.of(node)), One):
        is_text = not items.verb and all(type(each) is str for each in items.values)
        if is_text and not any(each in given.values for each in items.values):
            yield node, _in_words(min(items.values), given)


def _unmatched(given: Known, pattern: ast.pattern | None, known: Knowledge) -> Iterator[Slip]:
    match pattern:
        case ast.MatchValue(value):
            yield from _unequal(given, value, known)
        case ast.MatchAs(inner):
            yield from _unmatched(given, inner, known)
        case ast.MatchOr(patterns):
            for each in patterns:
                yield from _unmatched(given, each, known)
        case ast.MatchSequence(patterns):
            is_starred = any(isinstance(each, ast.MatchStar) for each in patterns)
            for at, each in enumerate(patterns):
                yield from _unmatched(item_of(given, None if is_starred else at), each, known)


def _in_words(text: str, given: One) -> str:
    from difflib import get_close_matches

    noun, words = _NOUNS[given.verb], {each.lower(): each for each in given.values if type(each) is str}
    lead = f"{quoted(text)} is never the {noun} here"
    if text in given.labels:
        lead = f"{quoted(text)} is never the result here"
        hint = f"It is a label, and {given.verb} gives the value that the label stands for."
    elif near := get_close_matches(text.lower(), words, n=1, cutoff=0.5):
        hint = f"Did you mean {quoted(words[near[0]])}?"
    elif words:
        listed = ", ".join(map(quoted, [*words.values()][:_MOST_NAMED])) + ", ..." * (len(words) > _MOST_NAMED)
        hint = f"The {noun}s in words are {listed}."
    else:
        hint = f"The {noun}s are not text, so leave out the quotes."
    return f"{lead}, {UNMEANT} {hint}"
