"""Turns a record into a game's sheet, and back."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from enum import Enum
from fractions import Fraction
from traceback import walk_tb
from typing import Any

from pipwise.campaigns.games import Game, fields_of_sheet
from pipwise.campaigns.order_words import meant
from pipwise.campaigns.records import Record
from pipwise.dice.die import lowest_first
from pipwise.dice.exact import exact_number
from pipwise.errors import PipwiseError, suggest
from pipwise.language.blame import blaming, is_users_file
from pipwise.language.outcomes import fields_of
from pipwise.language.params import Parameter
from pipwise.language.pauses import label
from pipwise.language.sheets import Sheet, role_of
from pipwise.language.spellings import find
from pipwise.language.values import Typed, bind_values, read_value, show_value


def stored(value: Any) -> Any:
    """A value as JSON, in a form that its parameter reads back as the same."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, Enum):
        return label(value)
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Sheet):
        return value.name
    if (number := exact_number(value)) is not None:
        return number if isinstance(number, int) else _fraction(number)
    if isinstance(value, Mapping):
        return {label(name): stored(item) for name, item in value.items()}
    if isinstance(value, list | set | frozenset) or type(value) is tuple:
        return [stored(item) for item in (lowest_first(value) if isinstance(value, set | frozenset) else value)]
    if (named := fields_of(value)) is not None:
        return stored(named)
    raise PipwiseError(f"a campaign cannot keep {value!r}", "Use numbers, text, lists, mappings, enums and records.")


def _fraction(number: Fraction) -> float | str:
    return (
        float(number)
        if exact_number(float(number)) == Fraction(repr(float(number))) == number
        else str(Fraction(number))
    )


def restored(parameter: Parameter, value: Any) -> Any:
    """What `stored` made, as the parameter's type."""
    as_text = isinstance(value, dict) or (isinstance(value, str) and value.strip().lower() in ("none", "null"))
    return read_value(parameter, Typed(json.dumps(value)) if as_text else value)


def as_typed(value: Any) -> str:
    """A value as it would be typed, with a simple mapping as Paul:5,Gurney:4. A name with a comma is in quotes."""
    if isinstance(value, Mapping):
        pairs = [(listed_name(label(name)), show_value(item)) for name, item in value.items()]
        if not any(set(name) & set(":={") or set(item) & set(",:={") for name, item in pairs):
            return ",".join(map(":".join, pairs))
    elif isinstance(value, list | tuple | set | frozenset) and all(type(item) is str for item in value):
        return ",".join(map(listed_name, value))
    return show_value(value)


def listed_name(name: str) -> str:
    """A name as an item of a typed list: in quotes, if it would otherwise be read as something else."""
    is_plain = name and name == name.strip() and name.lower() not in ("none", "null") and name[0] not in '"[({'
    return name if is_plain and "," not in name else json.dumps(name, ensure_ascii=False)


def kept_whole(given: Any, known: Iterable[str]) -> Any:
    """Text that is one of these names is that name, even if it has a comma."""
    found = find(given, known) if isinstance(given, str) and "," in given else None
    return given if found is None else Typed(listed_name(found))


def kept_value(record: Record, field: Parameter) -> Any:
    """A field of a record, which an edited export or a changed game may have left unfit."""
    try:
        return restored(field, record.fields[field.name])
    except PipwiseError as error:
        where = f"on the sheet of {record.name}" if record.name else "among the rulings"
        told = f"{field.name} has an unfit value" if field.about.secret else error.message
        raise PipwiseError(f"{where}, {told}", error.hint + " Set it to a value that fits.") from None


def names_on(record: Record, field: str) -> dict[str, Any]:
    """What a list or a mapping on the sheet names, by label."""
    names = record.fields.get(field)
    return {label(each): each for each in names} if isinstance(names, list | dict) else {}


def open_sheet(game: Game, record: Record, changes: Mapping[str, Any] | None = None) -> Sheet:
    """The sheet of a record. A field that the game has gained since takes its default."""
    kind = game.kind(record.role)
    fields = fields_of_sheet(kind)
    replaced = {field_name(key, kind, record.name) for key in changes or () if not key.endswith(("+", "-"))}
    values = {name: kept_value(record, fields[name]) for name in record.fields if name in fields.keys() - replaced}
    values |= changed_values(kind, record.name, values, changes or {})
    rest = {name: field for name, field in fields.items() if name not in values}
    with plainly_refusing(), blaming("the sheet"):
        return kind(name=record.name, **values, **bind_values(rest, None, record.name))


def changed_values(kind: type[Sheet], owner: str, now: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """The new value of each field that is set, added to or taken from."""
    fields, values = fields_of_sheet(kind), dict[str, Any]()
    for key, given in changes.items():
        field = fields[field_name(key.rstrip("+-"), kind, owner)]
        if key.endswith(("+", "-")):
            values[field.name] = _adjusted(field, {**now, **values}.get(field.name, field.default), given, key[-1])
        else:
            values[field.name] = read_value(field, given)
    return values


def stands(game: Game, record: Record) -> bool:
    """By the sheet's own method of that name, if it has one."""
    with blaming("the sheet"):
        own = getattr(open_sheet(game, record), "stands", True)
        return bool(own() if callable(own) else own)


def field_name(given: str, kind: type[Sheet], owner: str) -> str:
    """The field that the user means. A foe's may be spelt as in the rules, with foe_ before it."""
    fields, name = fields_of_sheet(kind), given.strip().lower().replace("-", "_")
    for spelt in (given, name, name.removeprefix("foe_" * (role_of(kind) == "foe"))):
        if (found := meant(spelt, [*fields, *_properties(kind)])) in fields:
            return str(found)
    if found:
        hint = " ".join((getattr(kind, found).__doc__ or "").split())
        raise PipwiseError(f"{found} follows from the rest of the sheet, and cannot be set", hint)
    raise PipwiseError(f"the sheet of {owner} has no {given}", suggest(name, fields, "fields"))


def _properties(kind: type[Sheet]) -> list[str]:
    names = dict.fromkeys(name for base in reversed(kind.__mro__) for name in vars(base))
    return [name for name in names if isinstance(getattr(kind, name, None), property) and not name.startswith("_")]


def _adjusted(field: Parameter, value: Any, given: Any, sign: str) -> Any:
    """The value after `+=` or `-=`: of a number, of the items of a list, or of the names in a mapping."""
    if not isinstance(value, bool) and (number := exact_number(value)) is not None:
        amount = read_value(field._replace(kind=Fraction), given)
        return read_value(field, number + amount if sign == "+" else number - amount)
    if not isinstance(value, Mapping | list | tuple | set | frozenset):
        raise PipwiseError(f"{field.name} cannot be added to or taken from", "Give its whole new value.")
    if sign == "+":
        more = read_value(field, given)
        if isinstance(value, Mapping):
            return read_value(field, {**value, **{find(k, value) or k if type(k) is str else k: more[k] for k in more}})
        return read_value(field, [*value, *more])
    left = list(value)
    for word in read_value(field._replace(kind=list[Any]), kept_whole(given, map(label, left))):
        labels = list(map(label, left))
        if (found := find(label(word), labels)) is None:
            hint = "" if field.about.secret else suggest(label(word), labels, field.name)
            raise PipwiseError(f"{label(word)} is not among the {field.name}", hint)
        del left[labels.index(found)]
    return read_value(field, {key: value[key] for key in left} if isinstance(value, Mapping) else left)


def close_sheet(game: Game, record: Record, sheet: Sheet) -> Record:
    """The record of a sheet, once that is seen to open again. A field that the game has dropped is kept."""
    fields = fields_of_sheet(type(sheet))
    for stray in sorted(vars(sheet).keys() - {"name", *fields}):
        if not stray.startswith("_"):
            raise PipwiseError(
                f"the action sets {stray}, which is no field of the sheet", suggest(stray, fields, "fields")
            )
    values = {name: stored(getattr(sheet, name)) for name in fields}
    try:
        again = open_sheet(game, record._replace(fields=values))
    except PipwiseError as error:
        raise PipwiseError(f"that would spoil the sheet of {record.name}: {error.message}", error.hint) from None
    with blaming("the sheet"):
        derived = {name: stored(getattr(again, name)) for name in _properties(type(sheet))}
    values = {name: stored(getattr(again, name)) for name in fields}
    secret = [name for name, field in fields.items() if field.about.secret]
    return record._replace(fields=record.fields | values, derived=derived, secret=secret)


@contextmanager
def plainly_refusing() -> Iterator[None]:
    """A game that raises PipwiseError is refusing a move, so the user is not shown its source."""
    try:
        yield
    except PipwiseError as error:
        *_, (raiser, _) = walk_tb(error.__traceback__)
        if is_users_file(raiser.f_code.co_filename):
            error.place, error.trail = None, ()
        raise
