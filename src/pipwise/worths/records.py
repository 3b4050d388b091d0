"""The records inside a parameter: what the fields that they leave out come to, and a copy with one field changed."""

import ast
import inspect
from contextlib import suppress
from copy import copy
from dataclasses import is_dataclass
from functools import cached_property
from types import FunctionType
from typing import Any

from pipwise.api.question import Question
from pipwise.api.reports.givings import Written, written
from pipwise.language.blame import USER_FAULTS
from pipwise.language.objects import attributes_of, copy_of
from pipwise.language.outcomes import settled
from pipwise.language.reach import Reach

_UNKNOWN = object()


class Fallbacks:
    """What the rule's code takes for a field that a dict lacks, as in `hero.get("luck", 0)` and `Hero(**hero)`."""

    def __init__(self, question: Question) -> None:
        self._question = question

    @cached_property
    def _nodes(self) -> list[tuple[Written, ast.AST]]:
        rule = self._question.rule
        functions = dict.fromkeys([rule.function, *Reach(rule.function, rule.__name__, {}).functions])
        sources = filter(None, (written(each, rule) for each in functions))
        return [(source, node) for source in sources for node in _body_of(source)]

    def of(self, field: str) -> Any:
        """None unless the code takes the same value wherever it reads the field."""
        found = []
        for source, node in self._nodes:
            match node:
                case ast.Call(ast.Attribute(_, "get"), [ast.Constant(name), *fallback]) if name == field:
                    found.append(self._value(source, fallback[0]) if fallback else None)
                case ast.Compare(ast.Constant(name), [ast.In() | ast.NotIn()]) if name == field:
                    return None
                case ast.Call(ast.Name(maker), _, keywords) if any(each.arg is None for each in keywords):
                    found += _defaults_of(source.function.__globals__.get(maker), field)
        is_known = found and all(each is not _UNKNOWN and each == found[0] for each in found)
        return found[0] if is_known else None

    def _value(self, source: Written, node: ast.expr) -> Any:
        if not isinstance(node, ast.Name):
            with suppress(ValueError, TypeError):
                return ast.literal_eval(node)
            return _UNKNOWN
        code = source.function.__code__
        if node.id not in (*code.co_varnames, *code.co_cellvars, *code.co_freevars):
            return source.function.__globals__.get(node.id, _UNKNOWN)
        stored = [each.id for each in _body_of(source) if isinstance(each, ast.Name) and type(each.ctx) is ast.Store]
        is_parameter = source.function is self._question.rule.function and node.id not in stored
        return self._question.values.get(node.id, _UNKNOWN) if is_parameter else _UNKNOWN


def _body_of(source: Written) -> list[ast.AST]:
    body = source.tree.body
    return [node for each in (body if isinstance(body, list) else [body]) for node in ast.walk(each)]


def _defaults_of(maker: Any, field: str) -> list[Any]:
    if isinstance(maker, type | FunctionType):
        with suppress(ValueError, TypeError, KeyError):
            default = inspect.signature(maker).parameters[field].default
            is_made = is_dataclass(maker) and callable(maker.__dataclass_fields__[field].default_factory)
            return [_UNKNOWN if is_made or default is inspect.Parameter.empty else default]
    return []


def with_part(holder: Any, key: Any, new: Any) -> Any:
    """A copy with one item or field changed."""
    if isinstance(holder, tuple):
        return holder._replace(**{key: new}) if isinstance(key, str) else (*holder[:key], new, *holder[key + 1 :])  # type: ignore[attr-defined]
    if isinstance(holder, dict | list):
        (changed := copy(holder))[key] = new
        return changed
    if (arguments := _arguments_of(holder)) and key in arguments:
        changed = type(holder)(**arguments | {key: new})
        if not _is_like(changed, holder):  # Otherwise the class overwrites what it is given.
            return changed
    changed = copy(holder)
    (object.__setattr__ if is_dataclass(holder) else setattr)(changed, key, new)
    return changed


def _arguments_of(holder: Any) -> dict[str, Any] | None:
    """Those that make this very object again, so that what its class works out from a field can follow the field."""
    with suppress(*USER_FAULTS):
        attributes = attributes_of(holder)
        arguments = {
            name: attributes[name] for name in inspect.signature(type(holder)).parameters if name in attributes
        }
        if _is_like(type(holder)(**copy_of(arguments)), holder):
            return copy_of(arguments)  # type: ignore[no-any-return]
    return None


def _is_like(one: Any, other: Any) -> bool:
    return bool(settled(attributes_of(one)) == settled(attributes_of(other)))
