"""Opens a roster's file, tells what kind it is, and picks the sheet to read."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pipwise.errors import PipwiseError, Remedy, suggest
from pipwise.rosters.cells import MOST_BYTES, MOST_TEXT, Sheet, quoted, too_large
from pipwise.rosters.columns import find_header
from pipwise.rosters.encodings import decode
from pipwise.rosters.headings import Matcher
from pipwise.rosters.separators import cut
from pipwise.rosters.workbooks import SAVE_AGAIN, read_workbook

_SIGNATURES = {
    b"\xd0\xcf\x11\xe0": "an old Excel file (.xls), or a workbook with a password",
    b"%PDF": "a PDF file",
    b"{\\rtf": "a rich text file",
    b"\x1f\x8b": "a compressed file",
}
_MARKUP = re.compile(r"\s*<(\?xml|!doctype|html|table|meta|head)", re.IGNORECASE)


class RosterFile(NamedTuple):
    """A file's bytes, not yet understood."""

    name: str
    data: bytes
    sheet: str | None = None
    assigned: tuple[tuple[str, str], ...] = ()
    """Headings, each with the parameter that its column gives, or with "" to leave it out."""
    encoding: str | None = None
    separator: str | None = None
    names: str | Sequence[str] | None = None
    """The rows that are wanted, if not all are."""


def read_file(path: str | os.PathLike[str]) -> RosterFile:
    """`units.xlsx:Monsters` picks a sheet."""
    given, sheet = os.path.expanduser(path), None
    before, _, after = given.rpartition(":")
    if os.path.isfile(before) and not (os.name != "nt" and os.path.exists(given)):
        given, sheet = before, after
    if os.path.isdir(given):
        hint = SAVE_AGAIN if given.rstrip("/").endswith(".numbers") else "Give a CSV, TSV or xlsx file."
        raise PipwiseError(f"{given} is a folder", hint)
    try:
        with open(given, "rb") as file:
            data = file.read(MOST_BYTES + 1)
    except FileNotFoundError:
        raise PipwiseError(f"there is no file {given}", _nearest_file(Path(given))) from None
    except (OSError, ValueError) as error:
        hint = "If it is open in a spreadsheet program, close it there." * isinstance(error, PermissionError)
        raise PipwiseError(f"cannot read {given}: {getattr(error, 'strerror', error)}", hint) from None
    return RosterFile(Path(given).name, data, sheet)


def _nearest_file(path: Path) -> str:
    try:
        hint = suggest(path.name, os.listdir(path.parent))
    except OSError:
        hint = ""
    return hint if hint.startswith("Did") else "Check the name and the folder."


def open_sheet(file: RosterFile, matcher: Matcher) -> tuple[Sheet, list[str]]:
    """The sheet to read, and notes on how it was picked. The content decides, and not the file's name."""
    source, data, title = file.name, file.data, file.sheet
    if len(data) > MOST_BYTES:
        raise too_large(source, f"it is more than {MOST_BYTES // 10**6} MB")
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _pick_sheet(read_workbook(data, source), source, matcher, title)
    if kind := next((kind for start, kind in _SIGNATURES.items() if data.startswith(start)), None):
        raise PipwiseError(f"{source} is {kind}, which Pipwise cannot read", SAVE_AGAIN)
    if len(data) > MOST_TEXT:
        raise too_large(source, f"it is more than {MOST_TEXT // 10**6} MB of text")
    text, notes = decode(data, file.encoding, source)
    if _MARKUP.match(text):
        raise PipwiseError(f"{source} is a web page or XML, which Pipwise cannot read", SAVE_AGAIN)
    if title is not None:
        raise PipwiseError(f"{source} is text, and has no sheet {title}", "Give the file's name alone.")
    return cut(text, file.separator, matcher, source), notes


def _pick_sheet(sheets: Sequence[Sheet], source: str, matcher: Matcher, title: str | None) -> tuple[Sheet, list[str]]:
    if title is not None:
        for sheet in sheets:
            if sheet.title.strip().casefold() == title.strip().casefold():
                return sheet, []
        raise PipwiseError(f"{source} has no sheet {title}", suggest(title, (each.title for each in sheets), "sheets"))
    used = [sheet for sheet in sheets if sheet.rows]
    shown = [sheet for sheet in used if not sheet.is_hidden] or used
    if not shown:
        return Sheet(()), []
    found = [(find_header(sheet.rows, matcher)[0], sheet) for sheet in shown]
    fit = [sheet for each, sheet in found if each.has_stats_below] or [sheet for each, sheet in found if each.known]
    if len(fit) > 1:
        message = f"{source} has a roster on several sheets: {', '.join(quoted(sheet.title) for sheet in fit)}"
        raise PipwiseError(message, Remedy.PICK_SHEET(file=source, sheet=fit[0].title))
    sheet = (fit or shown)[0]
    others = ", ".join(quoted(other.title) for other in used if other is not sheet)
    return sheet, [f"read the sheet {quoted(sheet.title)}, and not {others}."] * bool(others)
