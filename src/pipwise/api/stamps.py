"""What a learnt player was taught on, in a form that says what has changed since.

Comments, layout, other code in the file and the version of Pipwise do not count.
"""

import ast
import inspect
import linecache
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import partial
from hashlib import sha256
from types import BuiltinMethodType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from pipwise.compiler.cells import contents
from pipwise.errors import PipwiseError, Remedy, in_a_row
from pipwise.language.aims import Goal
from pipwise.language.blame import is_users_class, is_users_module
from pipwise.language.bytecode import nested_code
from pipwise.language.objects import attributes_of
from pipwise.language.reach import Reach
from pipwise.language.rules import AnyRule, Rule
from pipwise.language.values import show_value
from pipwise.render.layout import one_line

_DEEPEST, _LONGEST_SHOWN, _MOST_NAMED = 12, 60, 4
_IS_PYTHONS = re.compile(r"_\w+_|_abc_impl").fullmatch
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


class Stamp(NamedTuple):
    rule: str
    goal: str
    settings: dict[str, list[str]]
    """For each parameter: its value as it would be typed, and a digest."""
    parts: dict[str, str]
    """A digest of each function, class and constant that the rule can reach, by name."""

    def check(self, now: "Stamp") -> None:
        """Refuse the player for anything but what it learnt."""
        settings = [
            name for name in now.settings if self.settings.get(name, now.settings[name])[1] != now.settings[name][1]
        ]
        parts = [name for name in sorted(self.parts | now.parts) if self.parts.get(name) != now.parts.get(name)]
        if self.rule != now.rule:
            why = f"it learnt the rule {self.rule}, and not {now.rule}"
        elif self.goal != now.goal:
            why = f"it learnt to play for {self.goal}, and not for {now.goal}"
        elif parts:
            named = [*parts[:_MOST_NAMED], *["more"] * (len(parts) > _MOST_NAMED)]
            why = f"{in_a_row(named)} {'have' if parts[1:] else 'has'} changed since it learnt the rule"
        elif settings:
            then, today = (" ".join(f"{name}={each.settings[name][0]}" for name in settings) for each in (self, now))
            why = f"it learnt with {then}, and not " + (today if today != then else "with what that holds now")
        else:
            return
        raise PipwiseError(one_line(f"this player cannot be used: {why}"), Remedy.LEARN_AGAIN())


def stamp_of(rule: AnyRule, values: Mapping[str, Any], goal: Goal | None) -> Stamp:
    reach = Reach([rule, goal], rule.__name__, values)
    texts: dict[str, set[str]] = {}
    for name, text in _parts(reach, rule):
        texts.setdefault(name, set()).add(text)
    wanted = "the rule's own score" if goal is None else f'the goal "{getattr(goal, "__name__", goal)}"'
    settings = {name: [show_value(value)[:_LONGEST_SHOWN], _digest(_text(value))] for name, value in values.items()}
    return Stamp(rule.__name__, wanted, settings, {name: _digest(str(sorted(each))) for name, each in texts.items()})


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


def _parts(reach: Reach, top: AnyRule) -> Iterator[tuple[str, str]]:
    """The defaults of the top rule are settings. Its title and its policies count only if its code names them."""
    aims = {id(each.function): each.options for each in reach.values() if isinstance(each, Rule)}
    told = {id(each) for options in aims.values() for each in _not_played(options) if isinstance(each, FunctionType)}
    played = [each for each in reach.functions if id(each) not in told]
    for function in played:
        name, options, outside = function.__qualname__, aims.get(id(function), {}), _outside(function)
        defaults = () if function is top.function else (function.__defaults__, function.__kwdefaults__)
        aim = [options.get("minimize", False), options.get("score"), defaults]
        yield name, _source(function) + _text([*aim, options["sides"]] if options.get("sides") else aim)
        yield from ((each, _text(value)) for each, value in outside.items())
        played += [each for each in outside.values() if id(each) in told and each not in played]
    for kind in reach.classes:
        members = {name: value for name, value in vars(kind).items() if not _IS_PYTHONS(name)}
        fields = [list(vars(kind).get(name, ())) for name in ("__dataclass_fields__", "_fields")]
        data = sorted((name, _text(value)) for name, value in members.items() if not hasattr(type(value), "__get__"))
        yield kind.__qualname__, _text([data, fields, kind.__bases__])


def _not_played(options: Mapping[str, Any]) -> list[Any]:
    return [options.get("title"), options.get("measure"), *options.get("policies", {}).values()]


def _outside(function: FunctionType) -> dict[str, Any]:
    """What its names stand for, in its closure, its file and the user's modules."""
    if function.__code__.co_filename == "<string>":  # A dataclass has made it.
        return {}
    found = dict(zip(function.__code__.co_freevars, map(contents, function.__closure__ or ()), strict=True))
    used = {each for code in nested_code(function.__code__) for each in code.co_names}
    found |= {each: function.__globals__[each] for each in used & function.__globals__.keys()}
    modules = {
        name: vars(each) for name, each in found.items() if isinstance(each, ModuleType) and is_users_module(each)
    }
    return found | {f"{name}.{each}": held[each] for name, held in modules.items() for each in used & held.keys()}


def _source(function: FunctionType) -> str:
    """Without its docstring, decorators and comments. For a lambda, all those that start on its line."""
    code = function.__code__
    with suppress(OSError, TypeError, SyntaxError):
        if code.co_name == "<lambda>":
            nodes = ast.walk(ast.parse("".join(linecache.getlines(code.co_filename))))
            return str([ast.unparse(e) for e in nodes if isinstance(e, ast.Lambda) and e.lineno == code.co_firstlineno])
        match ast.parse("if 1:\n" * (text := inspect.getsource(code))[0].isspace() + text).body:
            case [ast.FunctionDef() as tree] | [ast.If(_, [ast.FunctionDef() as tree])]:
                return "\n".join(map(ast.unparse, [tree.args, *tree.body[ast.get_docstring(tree) is not None :]]))
    return ""


def _text(value: Any, depth: int = 0) -> str:
    if depth > _DEEPEST:
        return ""
    if isinstance(value, Enum):
        return f"{value.name}={_text(value.value, depth + 1)}"
    if isinstance(value, Mapping):
        value = list(value.items())
    elif isinstance(value, partial):
        value = [value.func, value.args, value.keywords]
    elif isinstance(value, MethodType | BuiltinMethodType) and not isinstance(value.__self__, ModuleType):
        value = [value.__name__, value.__self__]
    elif isinstance(value, FunctionType) and value.__name__ == "<lambda>":
        value = [_source(value), value.__defaults__, *map(contents, value.__closure__ or ())]
    elif isinstance(value, ModuleType) or (callable(value) and hasattr(value, "__name__")):
        return str(value.__name__)
    elif is_users_class(type(value)) and not isinstance(value, list | tuple):
        value = [type(value), *attributes_of(value).items()]
    if isinstance(value, list | tuple | set | frozenset):
        texts = [_text(each, depth + 1) for each in value]
        return f"[{','.join(sorted(texts) if isinstance(value, set | frozenset) else texts)}]"
    return _ADDRESS.sub("", repr(value))
