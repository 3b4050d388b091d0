"""The formats of `--out`. Each is the ordinary table with one more column, which holds the cell's seal."""

import csv
import io
import os
import re
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, BinaryIO

from pipwise.errors import PipwiseError
from pipwise.render.data import cell_value, csv_cell, json_text
from pipwise.render.figures import long_numbers
from pipwise.render.layout import one_line
from pipwise.render.spreadsheets import workbook_bytes
from pipwise.sweeps.rows import json_row, sheet_row

MARK = "pipwise_sweep_2"
"""The heading of the column of seals. Its number is the version of the format."""
SAMPLED_MARK = "pipwise_sweep_3"
"""Version 3 adds sampled cells. A file without them is still written as version 2."""
SEATED_MARK = "pipwise_sweep_4"
"""Version 4 adds rules whose sides each have a score, and is written only for those."""
FIRST_MARK = "pipwise_sweep_1"
_MARKS = (FIRST_MARK, MARK, SAMPLED_MARK, SEATED_MARK)
"""Those that are read. The keys of version 1 do not cover the text of the user's files."""

_ANY_MARK = re.compile(rb"pipwise_sweep_\d+")
_SEAL = re.compile(rb"(?P<seal>[0-9a-f]{24}\.[-\w]*)\.(?P<check>[0-9a-f]{8})")
_UNCHECKED = "00000000"
_LONGEST_LINE = 1 << 26
_LONGEST_CELL = 32_000
_BOM = b"\xef\xbb\xbf"
_NOT_TABLES = (".py", ".png", ".svg", ".html", ".htm", ".pdf", ".jpg", ".xls", ".xlsm", ".ods", ".parquet", ".gz")

Row = Mapping[str, Any]
Sealed = Iterable[tuple[Row, str]]


class NotOursError(Exception):
    """A file is not as a sweep left it. The argument says how."""


_FOREIGN, _EDITED = "was not written by a sweep", "has been changed since the sweep wrote it"


def _mark_in(text: bytes) -> str:
    if not (found := _ANY_MARK.search(text)):
        raise NotOursError(_FOREIGN)
    if (mark := found[0].decode()) not in _MARKS:
        raise NotOursError("was written by another version of Pipwise")
    return mark


class Lines(ABC):
    """A text format with a line for each cell. A line is added in one write, and carries a check of all its bytes."""

    footer = b""
    mark = MARK

    @abstractmethod
    def opening(self, row: Row) -> bytes:
        """What stands before rows like this one."""

    @abstractmethod
    def _text(self, row: Row, seal: str, is_first: bool) -> str:
        """One cell's line."""

    @abstractmethod
    def _rows_of(self, lines: Iterator[bytes], row: Row) -> Iterator[tuple[str, bytes]]:
        """The lines that hold cells, each after the file's mark. The last may be torn."""

    def line(self, row: Row, seal: str, is_first: bool = False) -> bytes:
        line = self._text(row, f"{seal}.{_UNCHECKED}", is_first).encode(errors="replace")
        return line.replace(f"{seal}.{_UNCHECKED}".encode(), f"{seal}.{_check(line):08x}".encode())

    def content(self, header: Row, rows: Sealed) -> bytes:
        lines = (self.line(row, seal, not at) for at, (row, seal) in enumerate(rows))
        return b"".join([self.opening(header), *lines, self.footer])

    def seals(self, file: BinaryIO, header: Row) -> Iterator[tuple[str, str]]:
        """The seals of the whole lines, each after the file's mark."""
        for mark, line in self._rows_of(iter(lambda: file.readline(_LONGEST_LINE), b""), header):
            for found in _SEAL.finditer(line):
                unchecked = line[: found.start("check")] + _UNCHECKED.encode() + line[found.end("check") :]
                if _check(unchecked) == int(found["check"], 16):
                    yield mark, found["seal"].decode()
                    break
            else:
                if line.endswith(b"\n") and line.strip():
                    raise NotOursError(_EDITED)


def _check(line: bytes) -> int:
    """Line ends are left out, since version control may change them."""
    return zlib.crc32(line.rstrip(b"\r\n"))


class Separated(Lines):
    """CSV or TSV."""

    def __init__(self, separator: str, needs_mark: bool) -> None:
        self._separator = separator
        self._start = _BOM * needs_mark

    def _joined(self, values: list[Any]) -> str:
        """One line, whatever the values hold."""
        out = io.StringIO()
        with long_numbers():
            csv.writer(out, delimiter=self._separator).writerow(one_line(str(csv_cell(value))) for value in values)
        return out.getvalue()

    def opening(self, row: Row) -> bytes:
        return self._start + self._joined([*row, self.mark]).encode(errors="replace")

    def _text(self, row: Row, seal: str, is_first: bool) -> str:
        return self._joined([*sheet_row(row), seal])

    def _rows_of(self, lines: Iterator[bytes], row: Row) -> Iterator[tuple[str, bytes]]:
        header, mark = next(lines, b""), self.mark
        if header.endswith(b"\n") or not self.opening(row).startswith(header):
            mark = _mark_in(header)
            if not header.rstrip().endswith(mark.encode()):
                raise NotOursError(_EDITED)
        return ((mark, line) for line in lines)


class Json(Lines):
    """A JSON list, or with `is_list` false one object a line. The list is whole after every cell."""

    def __init__(self, is_list: bool) -> None:
        self._is_list = is_list
        self.footer = b"]\n" * is_list

    def opening(self, row: Row) -> bytes:
        return b"[\n" * self._is_list

    def _text(self, row: Row, seal: str, is_first: bool) -> str:
        return (" " if is_first else ",") * self._is_list + json_text({self.mark: seal} | json_row(row)) + "\n"

    def _rows_of(self, lines: Iterator[bytes], row: Row) -> Iterator[tuple[str, bytes]]:
        start, is_first, mark = f'{{"{self.mark}"'.encode(), True, self.mark
        for line in lines:
            if not (bare := line.strip(b"[],\r\n ")):
                continue
            if is_first and not (start.startswith(bare) and not line.endswith(b"\n")):
                mark = _mark_in(bare[: len(start) + 8])
            is_first = False
            yield mark, line


class Workbook:
    """An xlsx file, which can only be written whole. A seal's check covers the rest of its row, as it reads back."""

    mark = MARK

    def content(self, header: Row, rows: Sealed) -> bytes:
        table: list[list[Any]] = [[*header, self.mark]]
        for row, seal in rows:
            values, kept = sheet_row(row), seal if len(seal) < _LONGEST_CELL else seal.partition(".")[0] + "."
            table.append([*values, f"{kept}.{_row_check(map(cell_value, values), kept):08x}"])
        return workbook_bytes({"Sweep": table})

    def seals(self, file: BinaryIO, header: Row) -> Iterator[tuple[str, str]]:
        from openpyxl import load_workbook

        if not file.read(1):
            return
        try:
            book = load_workbook(file, read_only=True)
            rows = book.worksheets[0].iter_rows(values_only=True)
            names = list(next(rows, ()))
            table = list(rows) if any(mark in names for mark in _MARKS) else []
        except Exception:  # openpyxl lets out whatever its parsers raise
            raise NotOursError(_FOREIGN) from None
        mark = _mark_in(str(names).encode(errors="replace"))
        if names[-1] != mark or len(book.sheetnames) > 1 or book.properties.lastModifiedBy:
            raise NotOursError(_EDITED)
        for *values, text in table:
            found = _SEAL.fullmatch(str(text).encode(errors="replace"))
            if not found or _row_check(values, found["seal"].decode()) != int(found["check"], 16):
                raise NotOursError(_EDITED)
            yield mark, found["seal"].decode()


def _row_check(values: Iterable[Any], seal: str) -> int:
    """Of what a workbook is sure to keep: the first letters of a text, and the first digits of a number."""

    def kept(value: Any) -> str:
        if isinstance(value, int | float) and abs(value) < 1e15:
            return f"{float(f'{value:.16g}') + 0.0:.10g}"
        if isinstance(value, float):
            return "large"
        with long_numbers():
            text = str("" if value is None else value)[:100]
        return "large" if text.lstrip("-").isdecimal() and len(text) > 15 else re.sub(r"\W", "", text)[:20]

    return zlib.crc32("|".join([*map(kept, values), seal]).encode(errors="replace"))


def format_for(name: str, is_ascii: bool) -> Lines | Workbook:
    """By the extension; CSV where that says nothing. Excel needs a byte-order mark for text that is not ASCII."""
    extension = os.path.splitext(name)[1].lower()
    if extension in _NOT_TABLES:
        hint = "Name a .csv, .tsv, .json, .jsonl or .xlsx file. For a chart, use --plot."
        raise PipwiseError(f"--out cannot write a {extension} file", hint)
    if extension == ".xlsx":
        return Workbook()
    if extension in (".json", ".jsonl", ".ndjson"):
        return Json(is_list=extension == ".json")
    return Separated("\t" if extension == ".tsv" else ",", needs_mark=not is_ascii)
