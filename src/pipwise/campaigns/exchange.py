"""A campaign as one JSON document, to keep, to read and to move."""

import json
import math
import os
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from pipwise.campaigns.names import check_name, table_command
from pipwise.campaigns.records import MalformedError, Record, Unfinished, part, read_entry
from pipwise.campaigns.store import SQLITE_MAGIC, check_format, upgraded
from pipwise.errors import LimitError, PipwiseError, Remedy
from pipwise.files import write_whole
from pipwise.language.spellings import folded

LARGEST_EXPORT = 1 << 30
DEEPEST = 40


def export_text(dump: dict[str, Any]) -> str:
    """JSON with a line for each sheet and each entry."""

    def shown(value: Any) -> str:
        if not (isinstance(value, list) and value):
            return json.dumps(value)
        return "[\n" + ",\n".join(f"  {json.dumps(row)}" for row in value) + "\n ]"

    return "{\n" + ",\n".join(f" {json.dumps(name)}: {shown(value)}" for name, value in dump.items()) + "\n}\n"


def write_export(path: str, text: str) -> None:
    """An older export is replaced, but never a campaign or any other database."""
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            if file.read(len(SQLITE_MAGIC)) == SQLITE_MAGIC:
                raise PipwiseError(f"{path} is a database, and an export would wipe it", "Name a .json or .md file.")
    write_whole(path, text.encode(errors="backslashreplace"))


def read_export(path: str | os.PathLike[str]) -> Any:
    """The JSON in a file, however an editor or a shell has saved it."""
    name = os.fspath(path)
    try:
        if os.path.getsize(path) > LARGEST_EXPORT:
            raise LimitError(f"{name} is larger than {LARGEST_EXPORT >> 30} GB", "Copy the campaign file instead.")
        with open(path, "rb") as file:
            data = file.read()
    except OSError as error:
        raise PipwiseError(f"cannot read {name}: {error.strerror}") from None
    return parse_export(data, name)


def parse_export(data: bytes, name: str) -> Any:
    if data.startswith(SQLITE_MAGIC):
        hint = Remedy.EXPORT(command=table_command(name, "export"))
        raise PipwiseError(f"{name} is a database, and not an export", hint)
    try:
        try:
            text = data.decode(json.detect_encoding(data))
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
        return json.loads(text, parse_constant=str, parse_float=_finite)
    except (ValueError, RecursionError) as error:
        where = f" at line {error.lineno}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else ""
        what = f"it is not valid JSON{where}" if data.strip() else "it is empty"
        raise PipwiseError(f"{name} is not an export: {what}", "Put that right, or export it again.") from None


def _finite(text: str) -> float:
    """Some programs write 3 as 3.0."""
    if abs(number := float(text)) == float("inf"):
        raise ValueError
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def checked_export(dump: Any, name: str) -> dict[str, Any]:
    """The export in today's format, once every part of it has been read."""
    if not isinstance(dump, dict) or dump.get("pipwise") != "campaign":
        hint = Remedy.EXPORT(command=table_command("FILE", "export"))
        raise PipwiseError(f"{name} is not an export of a campaign", hint)
    where = "at its top"
    try:
        check_format(part(dump, "format", int), name)
        _check_plain(dump, DEEPEST)
        today = upgraded(dump)
        sheets, log, unfinished = (part(today, table, list) for table in ("sheets", "log", "unfinished"))
        where = "among its sheets"
        _check_distinct(list(map(Record.read, sheets)))
        for number, entry in enumerate(log, 1):
            where = f"in entry {number} of its log"
            if (read := read_entry(entry)).number != number:
                raise MalformedError("the entries are not numbered in order")
            _check_names(record for change in read.changes for record in change if record)
        where = "among its unfinished actions"
        waiting = list(map(Unfinished.read, unfinished))
        _check_words(word for each in waiting for word in (each.key, each.actor, each.action))
        if len({each.key for each in waiting}) < len(waiting):
            raise MalformedError("two have the same key")
    except MalformedError as error:
        raise PipwiseError(f"{name} is damaged {where}: {error}", "Nothing has been imported.") from None
    return today | {"unfinished": [each._replace(holder="").data() for each in waiting]}


def _check_plain(value: Any, depth: int) -> None:
    """Only what JSON holds, and can write again."""
    if not depth:
        raise MalformedError(f"it is nested more than {DEEPEST} deep")
    if isinstance(value, list) or (isinstance(value, dict) and all(isinstance(key, str) for key in value)):
        for item in value.values() if isinstance(value, dict) else value:
            _check_plain(item, depth - 1)
    elif not (value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))):
        raise MalformedError(f"it holds a {type(value).__name__} that JSON cannot")


def _check_words(words: Iterable[str]) -> None:
    try:
        for word in words:
            check_name(word)
    except PipwiseError as error:
        raise MalformedError(error.message) from None


def _check_names(records: Iterable[Record]) -> None:
    _check_words(word for each in records for word in (each.game, *[each.name] * each.is_named))


def _check_distinct(records: list[Record]) -> None:
    _check_names(records)
    names = {folded(each.name) if each.is_named else (each.game, each.role) for each in records}
    if len(names) < len(records) or len({record.id for record in records}) < len(records):
        raise MalformedError("two have the same name or id")
