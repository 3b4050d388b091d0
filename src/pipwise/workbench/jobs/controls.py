"""Says which control suits each parameter of a rule."""

import inspect
import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from fractions import Fraction
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pipwise.api.catalogue import summary
from pipwise.api.loader import NotationRule
from pipwise.api.policy_arguments import arguments_of
from pipwise.api.typos import rules_from
from pipwise.campaigns.sheets import stored
from pipwise.dice.exact import exact_number
from pipwise.errors import PipwiseError
from pipwise.language.bytecode import nested_code
from pipwise.language.params import REQUIRED, Omitted, Param, Parameter, options_of
from pipwise.language.policies import Policy, named_policies, own_policies
from pipwise.language.rules import AnyRule, sides_of
from pipwise.language.seats import MOST_SIDES, OPPOSED
from pipwise.language.values import Typed, describe_kind, listed_fields, read_value, show_value, unwrap
from pipwise.sweeps.alternatives import declares_dice
from pipwise.workbench.jobs.questions import rules_of
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work

_LONGEST_SLIDER = 1000


class Control(NamedTuple):
    """How one value is set. Values are text, as they would be typed."""

    name: str
    kind: Literal["number", "switch", "choice", "choices", "counts", "records", "text"]
    default: str | None
    """None where a value must be given."""
    help: str = ""
    takes: str = ""
    mark: str = ""
    """Whether it is a ruling or a placeholder."""
    choices: tuple[str, ...] = ()
    slider: tuple[float, float, float] | None = None
    """The least value, the greatest, and the step."""
    is_dice: bool = False
    is_list: bool = False
    """Whether one value may have commas in it."""
    names: tuple[str, ...] = ()
    """For counts: the keys of a mapping, each of which takes a number."""
    fields: "tuple[Control, ...]" = ()
    """For records: what each one holds."""


class About(NamedTuple):
    """A rule, as its panel shows it."""

    name: str
    text: str
    controls: list[Control]
    policies: dict[str, str]
    is_notation: bool
    arguments: Mapping[str, list[Control]] = {}
    """Each policy's own."""
    has_secrets: bool = False
    sides: int = OPPOSED
    """How many have a score of their own, with the settings that the rule was opened with."""
    counted_by: str = ""
    """The parameter that says how many, if one does."""

    def sides_with(self, settings: Mapping[str, str]) -> int:
        """How many sides there are to give policies to."""
        default = next((each.default for each in self.controls if each.name == self.counted_by), None)
        typed = settings.get(self.counted_by, default or "").strip()
        return min(max(int(typed[:3]), 1), MOST_SIDES) if typed.isdecimal() else self.sides or 2

    def arguments_for(self, *policies: str) -> list[Control]:
        """Two policies that have an argument of the same name share its value."""
        return list({each.name: each for name in policies for each in self.arguments.get(name, ())}.values())


def about_rule(work: Work, topic: Topic) -> About:
    return about_of(rules_of(work, topic)[0], topic)


def about_of(rule: AnyRule, topic: Topic) -> About:
    if isinstance(rule, NotationRule):
        return About(topic.rule, "", [], {}, True)
    functions = own_policies(rule) | named_policies(rule)
    policies = {name: summary(function) for name, function in functions.items()}
    arguments = {name: _arguments(rule, name, function) for name, function in functions.items()}
    text = inspect.cleandoc(rule.function.__doc__ or "")
    controls = list(map(control_for, rule.parameters.values()))
    return About(rule.__name__, text, controls, policies, False, arguments, has_secrets(rule), *_sides(rule, topic))


def _sides(rule: AnyRule, topic: Topic) -> tuple[int, str]:
    """What is wrong with a setting is told when it is solved."""
    if not isinstance(name := rule.options.get("sides"), str):
        return sides_of(rule, {}), ""
    with suppress(PipwiseError, KeyError):
        parameter = rule.parameters[name]
        value = read_value(parameter, Typed(topic.settings[name])) if name in topic.settings else parameter.default
        return sides_of(rule, {name: value}), name
    return 2, name


def has_secrets(rule: AnyRule) -> bool:
    """Whether the rule, or one that it names, says who sees something. Code lists the keywords of each call."""
    codes = (code for each in rules_from(rule) for code in nested_code(each.function.__code__))
    return any(type(names) is tuple and "seen_by" in names for code in codes for names in code.co_consts)


def _arguments(rule: AnyRule, name: str, function: Callable[..., Any]) -> list[Control]:
    """What is wrong with a policy is told when it is picked."""
    try:
        controls = map(control_for, arguments_of(rule, {}, Policy(name, function)).values())
        return [each._replace(help=each.help or f"An argument of the policy {name}.") for each in controls]
    except PipwiseError:
        return []


def control_for(parameter: Parameter) -> Control:
    about, (kind, ends) = parameter.about, unwrap(parameter.kind, Param())
    default = None if parameter.default is REQUIRED else show_value(parameter.default)
    mark = "ruling" if about.ruling else "placeholder" if about.placeholder else ""
    control = Control(parameter.name, "text", default, about.help, describe_kind(parameter.kind), mark)
    is_dice = declares_dice(parameter.kind)
    control = control._replace(is_dice=is_dice, is_list=is_dice or any(map(_is_list, options_of(parameter.kind))))
    if fields := listed_fields(parameter.kind):
        return _for_records(control, parameter, fields)
    if kind is bool and default in ("true", "false"):
        return control._replace(kind="switch")
    if kind is bool and (default is None or parameter.default is Omitted.DEFAULT):
        return control._replace(kind="choice", choices=("true", "false"))
    if has_names(kind):
        names = tuple(map(show_value, get_args(kind) or list(kind)))
        return (
            control._replace(kind="choice", choices=names)
            if default in (None, *names) or parameter.default is Omitted.DEFAULT
            else control
        )
    if kind in (int, float, Fraction):
        return control._replace(kind="number", slider=_slider(parameter, ends, kind is int))
    if get_origin(kind) in (dict, Mapping) and isinstance(parameter.default, Mapping) and len(get_args(kind)) == 2:
        keys, items = get_args(kind)
        if get_origin(keys) is Literal and unwrap(items, ends)[0] in (int, float):
            return control._replace(kind="counts", names=tuple(map(show_value, get_args(keys))))
    return control


def _for_records(control: Control, parameter: Parameter, fields: Mapping[str, Parameter]) -> Control:
    """A field that is a list of records in its turn is typed as text."""
    if isinstance(parameter.default, list | tuple):
        with suppress(PipwiseError):
            control = control._replace(default=show_value(stored(parameter.default)) or "[]")
    plain = (each._replace(kind=Any) if listed_fields(each.kind) else each for each in fields.values())
    return control._replace(kind="records", fields=tuple(map(control_for, plain)))


def has_names(kind: object) -> bool:
    return get_origin(kind) is Literal or (isinstance(kind, type) and issubclass(kind, Enum))


def _is_list(kind: object) -> bool:
    return (get_origin(kind) or kind) in (list, tuple, set, frozenset, Sequence, Collection, Iterable, dict, Mapping)


def _slider(parameter: Parameter, ends: Param, whole: bool) -> tuple[float, float, float] | None:
    """Over the declared range, or else near the default."""
    given = next((each for each in map(exact_number, (parameter.default, ends.low)) if each is not None), None)
    if given is None or not -1e9 < given < 1e9:
        return None
    now = float(given)
    reach = max(abs(now), 7) if whole else abs(now) or 1
    low = ends.low if ends.low is not None else now - reach if now < 0 else min(now, int(whole))
    high = ends.high if ends.high is not None else 1 if not whole and 0 < now < 1 else now + reach
    if not 0 < high - low <= (_LONGEST_SLIDER if whole else 1e9):
        return None
    return float(low), float(high), 1 if whole else 10.0 ** math.floor(math.log10((high - low) / 20))
