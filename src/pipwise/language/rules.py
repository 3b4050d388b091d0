"""The `@rule` decorator, and the rule that it makes."""

import linecache
import sys
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import cached_property, partial, update_wrapper
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypedDict, TypeVar, Unpack, overload

from pipwise.errors import PipwiseError, suggest
from pipwise.language.blame import rule_files
from pipwise.language.params import Parameter, parameters_of
from pipwise.language.seats import MOST_SIDES, OPPOSED, as_side, table
from pipwise.language.verbs import call_listener, sides_swapped

P = ParamSpec("P")
R = TypeVar("R")


class Options(TypedDict, total=False):
    """What `@rule(...)` takes. These count only for the top rule."""

    score: Callable[..., Any]
    """The worth of an outcome: `fn(outcome, ...)`, which may name any of the rule's parameters."""
    minimize: bool
    """Side 0 plays for the lowest score."""
    sides: int | str
    """Gives each of so many sides a score of its own to play for. Text names the parameter that says how many."""
    wants: Mapping[str, Callable[..., Any]]
    """The fields of the outcome that the player cares about, each with `max` or `min`."""
    policies: Mapping[str, Callable[..., Any]]
    """Named ways of playing."""
    title: str | Callable[..., str]
    """A heading for reports: text in which `{name}` stands for a parameter, or a function that names parameters."""
    measure: str | Callable[..., str]
    """The score in words, given as the title is: "The hero wins" for a chance, "Hits" for a number."""
    side_names: Sequence[str]
    """What a play calls each side, side 0 first."""


class Rule(Generic[P, R]):
    """A function marked `@rule`. Call it from another rule, or pass it to `solve`, `play` or `simulate`."""

    __name__: str
    _farthest = 0
    """The highest side that `by` was given outside any play, where it could not be checked."""

    def __init__(self, function: Callable[P, R], options: Options) -> None:
        if not isinstance(function, FunctionType) or function.__name__ == "<lambda>":
            raise PipwiseError("@rule goes directly above a def", "Give options by name, as in @rule(score=...).")
        _check_options(options)
        update_wrapper(self, function)
        self.function: FunctionType = function
        self.options = options
        self.swapped = 0
        self.source = _source_lines(function)
        rule_files.add(function.__code__.co_filename)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if listener := call_listener.get():
            return listener(self, args, kwargs)  # type: ignore[no-any-return]
        if not self.swapped:
            return self.function(*args, **kwargs)  # type: ignore[no-any-return]
        token = sides_swapped.set(self._seat(sides_swapped.get()))
        try:
            outcome: R = self.function(*args, **kwargs)
        finally:
            sides_swapped.reset(token)
        return outcome

    def by(self, side: int) -> "Rule[P, R]":
        """This rule as `side` plays it. That is its side 0, and the others follow round the table."""
        if not (side := as_side(side, MOST_SIDES if table.get() is None else None)):
            return self
        if side not in (known := vars(self).setdefault("_turned", {})):
            known[side] = turned = copy(self)
            vars(turned).update(_turned={}, swapped=self.swapped + side)
            if side > max(1, self._farthest):
                turned._farthest = side
        return known[side]  # type: ignore[no-any-return]

    def _seat(self, swapped: int) -> int:
        """The real side that is its side 0, when it is called by a rule whose own is `swapped`."""
        if self._farthest:
            as_side(self._farthest)
        return (swapped + self.swapped) % (table.get() or 2)

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """The rule's parameters by name, in order."""
        return parameters_of(self.function)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else _Method(self, instance)

    def __repr__(self) -> str:
        return f"<rule {self.__name__}>"


AnyRule = Rule[..., Any]


class _Method(partial[Any]):
    """A rule that is a method, with the object that it belongs to."""

    func: AnyRule

    def by(self, side: int) -> "_Method":
        return _Method(self.func.by(side), *self.args)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.func, name)


@overload
def rule(function: Callable[P, R], /, **options: Unpack[Options]) -> Rule[P, R]: ...
@overload
def rule(**options: Unpack[Options]) -> Callable[[Callable[P, R]], Rule[P, R]]: ...
def rule(function: Callable[P, R] | None = None, /, **options: Unpack[Options]) -> Any:
    """Mark a function as a rule, so that it may roll and choose. See `Options` for the options."""
    if function is None:
        return lambda function: Rule(function, options)
    return Rule(function, options)


def _check_options(options: Options) -> None:
    for name in options:
        if name not in Options.__annotations__:
            raise PipwiseError(f"@rule has no option {name}", suggest(name, Options.__annotations__, "options"))
    if not callable(options.get("score", abs)):
        raise PipwiseError("score= takes a function of the outcome", "Write score=lambda outcome: outcome.won.")
    if not isinstance(sides := options.get("sides", ""), str):
        _checked_sides(sides, "sides=")
    names = options.get("side_names", ())
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise PipwiseError("side_names= takes a list of names", 'Write side_names=["the thief", "the guard"].')
    wants, policies = options.get("wants", {}), options.get("policies", {})
    if not isinstance(wants, Mapping) or any(way not in (max, min) for way in wants.values()):
        raise PipwiseError("wants= maps fields of the outcome to max or min", 'Write wants={"hit": max}.')
    if not isinstance(policies, Mapping) or not all(map(callable, policies.values())):
        raise PipwiseError("policies= maps names to functions", 'Write policies={"bank": always_bank}.')


def sides_of(rule: AnyRule, values: Mapping[str, Any]) -> int:
    """How many sides have a score of their own, or `OPPOSED`."""
    if not isinstance(sides := rule.options.get("sides"), str):
        return sides or OPPOSED
    if sides not in values:
        message = f"sides= names {sides}, which is not a parameter of the rule"
        raise PipwiseError(message, suggest(sides, values, "parameters"))
    return _checked_sides(len(values[sides]) if isinstance(values[sides], list | tuple) else values[sides], sides)


def _checked_sides(sides: Any, name: str) -> int:
    if isinstance(sides, bool) or not hasattr(sides, "__index__") or not 1 <= sides <= MOST_SIDES:
        raise PipwiseError(f"a rule can have 1 to {MOST_SIDES} sides, but {name} gives {sides!r}")
    return int(sides)


def _source_lines(function: FunctionType) -> list[str]:
    """The function's whole file as it is now, since it may be edited before the rule is solved."""
    file = function.__code__.co_filename
    if file == "<string>" and "-c" in sys.orig_argv[:-1]:
        return sys.orig_argv[sys.orig_argv.index("-c") + 1].splitlines(keepends=True)
    linecache.checkcache(file)
    return linecache.getlines(file, function.__globals__)


def call_with_values(rule: AnyRule, values: Mapping[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    """The positional and keyword arguments that give the rule's parameters these values."""
    code = rule.function.__code__
    positional = [name for name in values if name in code.co_varnames[: code.co_posonlyargcount]]
    return [values[name] for name in positional], {name: values[name] for name in values if name not in positional}
