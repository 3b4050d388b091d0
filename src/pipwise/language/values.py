"""Reads and checks values for parameters, given in Python or typed as text."""

import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from itertools import groupby
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, is_typeddict

from pipwise.dice.exact import exact_number
from pipwise.errors import PipwiseError, Remedy, joined, nearest, suggest
from pipwise.language.dice_ranges import as_notation, takes_dice
from pipwise.language.labels import describe, is_record
from pipwise.language.objects import copy_of
from pipwise.language.params import REQUIRED, Dice, Param, Parameter, fields_of_record, options_of
from pipwise.language.pauses import ask_roll, label
from pipwise.language.spellings import respelt

_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_LISTS = {list: list, tuple: tuple, set: set, frozenset: frozenset, Sequence: tuple, Collection: tuple, Iterable: tuple}
_LARGEST_EXPONENT = 400
_ITEM = re.compile(r'((?: *"(?:[^"\\]|\\.)*")?[^,]*),')
"""One item of a typed list. A comma does not end it inside the double quotes that it begins with."""
_PAIR = re.compile(r"(\S.*?)(?:\s*[:=]\s*|\s+(?=[-+]?\d+$))([^:=]+)")


class Typed(str):
    """Text as the user typed it, to be read by the parameter's type even where any text would do."""


class Precise(Fraction):
    """A fraction that shows as the decimal that it was given as."""

    __slots__ = ()

    def __str__(self) -> str:
        if self.denominator > 1 and Fraction(repr(float(self))) == self:
            return repr(float(self))
        return super().__str__()

    def __format__(self, spec: str) -> str:
        return format(float(self), spec) if spec else str(self)


class _UnfitError(Exception):
    """The value is not of the kind. The argument, if any, is a better hint than the kind's description."""


def bind_values(parameters: Mapping[str, Parameter], given: Mapping[str, Any] | None, owner: str) -> dict[str, Any]:
    """A checked value for every parameter. Lists and the like are copies, so a rule cannot change the caller's."""
    given = {} if given is None else given
    if not isinstance(given, Mapping):
        raise PipwiseError(f"parameters are given as a mapping, not as {given!r}", 'Write {"health": 8}.')
    values = {}
    for name, value in respelt(given, parameters).items():
        if name not in parameters:
            raise PipwiseError(f"{owner} has no parameter {name}", suggest(name, parameters, "parameters"))
        values[name] = read_value(parameters[name], value)
    for name, parameter in parameters.items():
        if name not in values:
            values[name] = _default(parameter, owner)
    return {name: values[name] for name in parameters}


def _default(parameter: Parameter, owner: str) -> Any:
    """The default as the rule's author wrote it, but with decimals exact."""
    name, default = parameter.name, parameter.default
    if default is REQUIRED:
        raise PipwiseError(f"{owner} needs a value for {name}", Remedy.GIVE_VALUE(name=name))
    try:
        value = _read(default, parameter.kind, Param())
    except _UnfitError:
        return _own_copy(default)
    return value if value == default or isinstance(default, float) else _own_copy(default)


def _own_copy(value: Any) -> Any:
    return copy_of(value) if type(value).__hash__ is None or isinstance(value, tuple) else value


def read_value(parameter: Parameter, value: Any) -> Any:
    """`value` as the parameter's type. A roster stands for its rows, where a list of records is wanted."""
    if is_roster_for(parameter, value):
        value = value._as_records(parameter.name, listed_fields(parameter.kind))
    try:
        if parameter.default is None and _is_none(value):
            return None
        read = _read(value, parameter.kind, Param())
        return _dice_text(read) if isinstance(read, str) and takes_dice(parameter) else read
    except _UnfitError as unfit:
        shown = (value if isinstance(value, str) else show_value(value)) or "empty"
        hint = joined(" ", [f"It takes {describe_kind(parameter.kind)}.", *unfit.args])
        raise PipwiseError(f"{parameter.name} cannot be {shown[:200]}", hint) from None


def is_roster_for(parameter: Parameter, value: Any) -> bool:
    return hasattr(value, "_as_records") and listed_fields(parameter.kind) is not None


def allows(parameter: Parameter, value: Any) -> bool:
    try:
        read_value(parameter, value)
    except PipwiseError:
        return False
    return True


def unwrap(kind: Any, about: Param) -> tuple[Any, Param]:
    """The bare type of an annotation, and the Param that gives its range."""
    kind = getattr(kind, "__value__", kind)  # a `type` alias
    if get_origin(kind) is not Annotated:
        return kind, about
    for note in kind.__metadata__:
        if isinstance(note, Param) and (note.low, note.high, note.least_items) != (None, None, 0):
            about = note
    return unwrap(kind.__origin__, about)


def _read(value: Any, kind: Any, about: Param) -> Any:
    kind, about = unwrap(kind, about)
    origin, parts = get_origin(kind) or kind, get_args(kind)
    if kind == Dice:
        return _read_dice(value)
    if origin in (Union, UnionType):
        return _read_either(value, parts, about)
    if origin is Literal or (isinstance(origin, type) and issubclass(origin, Enum)):
        return _read_named(value, _names(kind))
    if origin is bool:
        if (truth := _TRUTH.get(str(value).strip().lower())) is None:
            raise _UnfitError
        return truth
    if origin in (int, float, Fraction):
        return _read_number(value, origin is int, about)
    if origin is str:
        if not isinstance(value, str):
            raise _UnfitError
        return str(parsed if isinstance(value, Typed) and isinstance(parsed := _json(value), str) else value)
    if fields_of_record(origin) is not None:
        return _read_record(value, origin)
    if origin in _LISTS:
        return _LISTS[origin](_read_items(value, origin, parts, about))
    if origin in (dict, Mapping):
        if not isinstance(mapping := _pairs(_json(value)), Mapping):
            raise _UnfitError
        keys, items = parts or (Any, Any)
        return {_read(key, keys, Param()): _read(item, items, about) for key, item in mapping.items()}
    return _read_anything(value)


def _json(value: Any) -> Any:
    """Text as JSON where it is that; anything else as it is."""
    if not isinstance(value, str):
        return value
    try:
        return json.loads(value, parse_float=lambda text: _read_number(text, False, Param()), parse_constant=str)
    except (ValueError, RecursionError, _UnfitError):
        return value


def _is_none(value: Any) -> bool:
    return value is None or (isinstance(value, str) and value.strip().lower() in ("none", "null"))


def _read_anything(value: Any) -> Any:
    if not isinstance(value, Typed):
        return _own_copy(value)
    if _is_none(value):
        return None
    if value.lower() in ("true", "false"):
        return value.lower() == "true"
    if (parsed := _json(value)) is not value:
        return parsed
    return [_read_anything(item) for item in _split(value)] if "," in value else str(value)


def _split(text: str) -> list[Typed]:
    inner = text.strip()
    if inner[:1] + inner[-1:] in ("[]", "()"):
        inner = inner[1:-1]
    return [Typed(item.strip()) for item in _ITEM.findall(inner + ",")] if inner.strip() else []


def _pairs(value: Any) -> Any:
    """Text such as `Paul:5,Gurney:4` as a mapping; anything else as it is."""
    if not isinstance(value, str):
        return value
    pairs = [_PAIR.fullmatch(item) for item in ([] if _is_none(value) else _split(value))]
    mapping = {Typed(pair[1]): Typed(pair[2]) for pair in pairs if pair}
    if len(mapping) < len(pairs):
        raise _UnfitError("Give each name once, with its value, as in Paul:5,Gurney:4.")
    return mapping


def _dice_text(text: str) -> str:
    try:
        return as_notation(text)
    except PipwiseError as error:
        raise _UnfitError(f"Here, {error.message}. " + error.hint) from None


def _read_dice(value: Any) -> Any:
    dice = _json(value)
    if isinstance(dice, str):
        dice = _read_anything(Typed(dice)) if "," in dice and not set(dice) & set("{(") else _dice_text(str(dice))
    if isinstance(dice, Mapping) and isinstance(value, str):
        dice = {_json(face): weight for face, weight in dice.items()}
    try:
        ask_roll(0, dice)
    except PipwiseError as error:
        raise _UnfitError(f"Here, {error.message}. " + error.hint) from None
    return tuple(dice) if isinstance(dice, list) else dice


def _read_either(value: Any, kinds: tuple[Any, ...], about: Param) -> Any:
    if NoneType in kinds and _is_none(value):
        return None
    others = [kind for kind in kinds if kind is not NoneType]
    if set(others) == set(get_args(Dice)):
        return _read_dice(value)
    unfit = _UnfitError()
    for kind in sorted(others, key=lambda kind: (kind is not type(value), kind is str, kind is bool)):
        try:
            return _read(value, kind, about)
        except _UnfitError as error:
            unfit = error
    raise unfit


def _names(kind: Any) -> list[tuple[str, Any]]:
    """Each way to spell a member of a Literal or an enum; the usual spellings come first."""
    if get_origin(kind) is Literal:
        return [(show_value(member), member) for member in get_args(kind)]
    usual = [(label(member), member) for member in kind]
    return [*usual, *kind.__members__.items(), *((str(member.value), member) for member in kind)]


def _read_named(value: Any, names: list[tuple[str, Any]]) -> Any:
    def plain(text: str) -> str:
        return "-".join(text.strip('"').lower().replace("_", " ").split())

    for _, member in names:
        if type(member) is type(value) and member == value:
            return member
    spelt = show_value(value)
    for same in (str, plain):
        for name, member in names:
            if same(name) == same(spelt):
                return member
    near = nearest(spelt, [name for name, _ in names])
    raise _UnfitError(*[f"Did you mean {near}?"] if near else [])


def _read_number(value: Any, whole: bool, about: Param) -> Any:
    if isinstance(value, str):
        try:
            text = value.strip().replace("\N{MINUS SIGN}", "-")
            if "/" not in text and abs(Decimal(text).adjusted()) > _LARGEST_EXPONENT:
                raise _UnfitError
            value = Fraction(text)
        except (ValueError, ArithmeticError):
            raise _UnfitError from None
    number = None if isinstance(value, bool) else exact_number(value)
    if number is None or (whole and not isinstance(number, int)):
        raise _UnfitError
    low, high = exact_number(about.low), exact_number(about.high)
    if (low is not None and number < low) or (high is not None and number > high):
        raise _UnfitError
    return number if whole else Precise(number)


def _read_items(value: Any, origin: Any, parts: tuple[Any, ...], about: Param) -> list[Any]:
    items = _json(value)
    if isinstance(items, Mapping) or not isinstance(items, Iterable):
        items = [value]
    elif isinstance(items, str) and items is not value and parts[:1] in ((str,), (Any,)):  # One name, in quotes.
        items = [items]
    elif isinstance(items, str):
        items = [] if _is_none(items) else _split(items)
    items = list(items)
    fixed = origin is tuple and parts and parts[-1] is not Ellipsis
    kinds = parts if fixed else (parts or (Any,))[:1] * len(items)
    if len(items) != len(kinds) or len(items) < about.least_items:
        raise _UnfitError
    read = []
    for number, (item, kind) in enumerate(zip(items, kinds, strict=True), 1):
        try:
            read.append(_read(item, kind, Param(about.low, about.high)))
        except _UnfitError as unfit:
            is_one_of_many = isinstance(item, Mapping) and len(items) > 1
            raise _UnfitError(*[f"Number {number} will not do."] * is_one_of_many, *unfit.args) from None
    return read


def listed_fields(kind: Any) -> dict[str, Parameter] | None:
    """The fields of each item, for an annotation that allows a list of records and nothing else but None."""
    options = [option for option in options_of(kind) if option is not NoneType]
    if len(options) != 1 or get_origin(options[0]) not in _LISTS:
        return None
    parts = get_args(options[0])
    is_fixed = get_origin(options[0]) is tuple and parts[-1:] != (Ellipsis,)
    return fields_of_record(unwrap(parts[0], Param())[0]) if parts and not is_fixed else None


def _read_record(value: Any, kind: Any) -> Any:
    if not is_typeddict(kind) and isinstance(value, kind):
        return _own_copy(value)
    needed, given = fields_of_record(kind) or {}, _json(value)
    if isinstance(value, str) and not isinstance(given, list | Mapping):
        given = _split(value)
    if isinstance(given, list | tuple) and len(given) <= len(needed) and not is_typeddict(kind):
        given = dict(zip(needed, given, strict=False))
    if not isinstance(given, Mapping) or any(
        each.default is REQUIRED and name not in given for name, each in needed.items()
    ):
        raise _UnfitError
    read = {}
    for name, item in given.items():
        if name not in needed:
            raise _UnfitError(f"There is no field {name}.", suggest(str(name), needed, "fields"))
        try:
            read[name] = _read(item, needed[name].kind, Param())
        except _UnfitError as unfit:
            raise _UnfitError(f"Its {name} takes {describe_kind(needed[name].kind)}.", *unfit.args) from None
    return kind(**read)


def describe_kind(kind: Any, about: Param = Param()) -> str:  # noqa: B008 (frozen)
    """The values that an annotation allows, in words."""
    kind, about = unwrap(kind, about)
    origin, parts = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, UnionType):
        if set(parts) >= set(get_args(Dice)):
            return "dice notation or a list of faces" + ", or none" * (NoneType in parts)
        return ", or ".join(describe_kind(part, about) for part in parts)
    if origin is Literal or (isinstance(origin, type) and issubclass(origin, Enum)):
        return "one of " + ", ".join(name for name, _ in _names(kind)[: len(parts or kind)])
    if origin in (int, float, Fraction):
        ends = f" from {about.low}" * (about.low is not None)
        ends += f" {'to' if ends else 'up to'} {about.high}" if about.high is not None else " up" * bool(ends)
        return ("a whole number" if origin is int else "a number") + ends
    if (record := fields_of_record(origin)) is not None:
        return f"a mapping with {', '.join(record)}"
    if origin in _LISTS:
        each = dict.fromkeys(describe_kind(part, about) for part in parts if part not in (Ellipsis, Any))
        size = f" of {about.least_items} or more" * bool(about.least_items)
        if origin is tuple and parts and parts[-1] is not Ellipsis:
            size = f" of {len(parts)}"
        return f"a list{size}" + f", each {' or '.join(each)}" * bool(each)
    if origin in (dict, Mapping) and parts:
        names = f"; a name is {describe_kind(parts[0])}" if get_origin(parts[0]) is Literal else ""
        return f"names with values, each {describe_kind(parts[1], about)}{names}"
    words = {bool: "true or false", str: "text", NoneType: "none", dict: "a mapping", Mapping: "a mapping"}
    return words.get(origin, "any value")


def show_value(value: Any) -> str:
    """A value as it would be typed on the command line."""
    if value is None or isinstance(value, bool):
        return str(value).lower()
    listed = isinstance(value, list | tuple | set | frozenset)
    if isinstance(value, Mapping) or (listed and any(isinstance(item, Mapping | list | tuple) for item in value)):
        return json.dumps(value, default=label, separators=(",", ":"), skipkeys=True)
    return ",".join(map(show_value, value)) if listed else label(value)


def _is_named_list(value: Any) -> bool:
    return type(value) in (list, tuple) and all(type(item) is dict and type(item.get("name")) is str for item in value)


def brief_value(value: Any) -> str:
    """As `show_value`, but a list of mappings that have names is just those names."""
    return ", ".join(item["name"] for item in value) if _is_named_list(value) else show_value(value)


def told_value(value: Any) -> str:
    """As `show_value`, but objects, and mappings that have names, are in words: `Troll (hp 12), 2 Rat (hp 3)`."""
    if not _is_named_list(value):
        items = value if type(value) in (list, tuple) else [value]
        has_objects = any(is_record(item) and not isinstance(item, Mapping | tuple) for item in items)
        return describe(value) if has_objects else show_value(value)
    told = []
    for item, same in groupby(value):
        rest = ", ".join(f"{key} {show_value(each)}" for key, each in item.items() if key != "name")
        count = len(list(same))
        told.append(f"{count} " * (count > 1) + item["name"] + f" ({rest})" * bool(rest))
    return ", ".join(told)
