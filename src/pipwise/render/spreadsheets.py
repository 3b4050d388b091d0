"""Rows as a file for a spreadsheet: CSV, or an xlsx workbook. Text never becomes a formula or a date."""

import io
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from pipwise.errors import LimitError
from pipwise.render.data import cell_value, csv_text, needs_guard
from pipwise.render.figures import long_numbers

Rows = Iterable[Iterable[Any]]

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT, _LONGEST_TITLE = 1_048_576, 16_384, 32_767, 31
_EXACT_BELOW = 10**15
_WIDEST = 40
_FINE = 5e-5
"""A chance this near to either end needs more than two decimals."""
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Percent(float):
    """A chance. A workbook shows it as a percentage, and a CSV file has it in per cent, so its heading must say so."""

    __slots__ = ()


class Book(NamedTuple):
    """Tables for a person to read, under lines that say what they are."""

    about: list[tuple[str, str]]
    tables: list[tuple[str, str, list[list[Any]]]]
    """Each has a title for its sheet, a caption, and rows of which the first is the header."""

    def as_csv(self) -> bytes:
        """One table after another. A per cent sign is left off, since LibreOffice would take the number for text."""
        rows: list[Iterable[Any]] = [*self.about]
        for _, caption, table in self.tables:
            rows += [[], *[[caption]] * bool(caption), *(map(_in_per_cent, row) for row in table)]
        return csv_bytes(rows)

    def as_xlsx(self) -> bytes:
        """A sheet for each table."""
        sheets = []
        for title, caption, table in self.tables:
            above: list[Iterable[Any]] = [*self.about, [], *[[caption]] * bool(caption)]
            sheets.append((title, [*above, *table], len(above) + 1))
        return _workbook(sheets)


def _in_per_cent(value: Any) -> Any:
    return float(Decimal(f"{value:.9g}") * 100) if isinstance(value, Percent) else value


def csv_bytes(rows: Rows) -> bytes:
    """A CSV file, with the byte-order mark by which Excel knows UTF-8."""
    return csv_text(rows).encode("utf-8-sig", "replace")


def workbook_bytes(sheets: Mapping[str, Rows]) -> bytes:
    """An xlsx file with a sheet for each title. The first row of each is its header, and "" is an empty cell."""
    return _workbook((title, rows, 1) for title, rows in sheets.items())


def _workbook(sheets: Iterable[tuple[str, Rows, int]]) -> bytes:
    """Each sheet comes with the number of its header's row."""
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.worksheets[0])
    for title, rows, header in sheets:
        _fill(book.create_sheet(_title(title)), rows, header)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _title(title: str) -> str:
    return re.sub(r"[\\/*?:\[\]]", " ", _NOT_IN_XML.sub("", title))[:_LONGEST_TITLE].strip(" '") or "Sheet"


def _fill(sheet: Any, rows: Rows, header: int) -> None:
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    widths: dict[int, int] = {}
    for down, row in enumerate(rows, 1):
        for across, value in enumerate(row, 1):
            if down > _MOST_ROWS or across > _MOST_COLUMNS:
                size = f"{_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns"
                raise LimitError(f"a sheet of a workbook holds at most {size}", "Write a CSV file instead.")
            if (held := _held(value)) == "":
                continue
            cell = sheet.cell(down, across, held)
            if isinstance(held, str):
                cell.data_type = "s"
                cell.quotePrefix = needs_guard(held)  # so that editing the cell leaves it text too
                widths[across] = max(widths.get(across, 0), len(held) * (down >= header))
            if isinstance(value, Percent):
                cell.number_format = "0.00########%" if 0 < min(abs(value), abs(1 - value)) < _FINE else "0.00%"
            if down == header:
                cell.font = Font(bold=True)
    for across, width in widths.items():
        sheet.column_dimensions[get_column_letter(across)].width = min(max(width, 10) + 2, _WIDEST)
    sheet.freeze_panes = "A2" if header == 1 else None


def _held(value: Any) -> bool | int | float | str:
    """A value as a cell can hold it. A whole number too long to keep its digits is text."""
    cell = cell_value(value)
    if isinstance(cell, int) and isinstance(value, int) and abs(cell) >= _EXACT_BELOW:
        with long_numbers():
            cell = str(cell)
    return _NOT_IN_XML.sub("\ufffd", cell)[:_LONGEST_TEXT] if isinstance(cell, str) else cell
