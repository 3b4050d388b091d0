"""A policy's own arguments: those that have a default, and name no variable or parameter of the rule."""

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial, update_wrapper
from types import FunctionType
from typing import Any

from pipwise.errors import PipwiseError, nearest, suggest
from pipwise.language.params import REQUIRED, Parameter, parameters_of
from pipwise.language.policies import Policy, own_policies, variable_names
from pipwise.language.rules import AnyRule
from pipwise.language.values import read_value


def arguments_of(rule: AnyRule, values: Mapping[str, Any], policy: Policy) -> dict[str, Parameter]:
    """The arguments that may be set, described as parameters are."""
    optional = _with_defaults(policy)
    taken = variable_names(rule, values) if optional else ()
    return {name: each for name, each in optional.items() if name not in taken}


def _with_defaults(policy: Policy) -> dict[str, Parameter]:
    if not policy.reads:
        return {}
    inner = inspect.unwrap(getattr(policy.function, "func", policy.function))
    scope = getattr(inner, "__globals__", None) or getattr(type(inner).__call__, "__globals__", {})
    described = FunctionType((lambda: None).__code__, scope)  # It stands for a callable of any kind.
    described.__signature__ = inspect.signature(policy.function)  # type: ignore[attr-defined]
    found = parameters_of(described)
    return {name: found[name] for name in policy.reads if name in found and found[name].default is not REQUIRED}


def with_arguments(
    policy: Policy, arguments: Mapping[str, Parameter], given: Mapping[str, Any]
) -> tuple[Policy, dict[str, Any]]:
    """The policy with those of the given values that it takes, and those values as they were read."""
    values = {name: read_value(arguments[name], value) for name, value in given.items() if name in arguments}
    return Policy(policy.name, _redefaulted(policy.function, values)) if values else policy, values


def _redefaulted(function: Callable[..., Any], values: Mapping[str, Any]) -> Callable[..., Any]:
    """A plain function stays one, so that errors can point at its line."""
    if not isinstance(function, FunctionType) or hasattr(function, "__wrapped__"):
        return partial(function, **values)
    code, old = function.__code__, function.__defaults__ or ()
    names = code.co_varnames[code.co_argcount - len(old) : code.co_argcount]
    defaults = tuple(values.get(name, default) for name, default in zip(names, old, strict=True))
    copy = FunctionType(code, function.__globals__, function.__name__, defaults, function.__closure__)
    copy.__kwdefaults__ = {name: values.get(name, each) for name, each in (function.__kwdefaults__ or {}).items()}
    update_wrapper(copy, function)
    del copy.__dict__["__wrapped__"]
    return copy


def unknown_name(rule: AnyRule, name: str, policies: Iterable[Policy], arguments: Collection[str]) -> PipwiseError:
    """The error for a name that is neither a parameter nor one of the `arguments` of these policies."""
    message = f"{rule.__name__} has no parameter {name}"
    for policy in policies:
        if name in policy.reads:
            hint = "To set it, give the policy an argument with a default, under a name that the rule does not use."
            return PipwiseError(f"{message}, and the policy {policy.name} reads {name} from the rule", hint)
    for other, function in own_policies(rule).items():
        try:
            if name in arguments_of(rule, {}, Policy(other, function)):
                return PipwiseError(message, f"It is an argument of the policy {other}, so name that policy too.")
        except PipwiseError:
            continue
    if not arguments or nearest(name, [*rule.parameters, *arguments]):
        return PipwiseError(message, suggest(name, [*rule.parameters, *arguments], "parameters"))
    hint = f"{suggest(name, rule.parameters, 'parameters')} {suggest(name, arguments, 'arguments of the policy')}"
    return PipwiseError(message, hint)
