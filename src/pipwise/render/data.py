"""Results for other programs: JSON and CSV."""

import csv
import io
import json
import math
from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Any

from pipwise.dice.die import lowest_first
from pipwise.dice.exact import exact_number
from pipwise.errors import Words, without_addresses
from pipwise.language.labels import describe, option_words, title
from pipwise.language.outcomes import fields_of
from pipwise.language.pauses import label
from pipwise.render.conversions import is_converted
from pipwise.render.figures import Figure, fraction, long_numbers
from pipwise.render.seats import Seats
from pipwise.render.table import Table, View

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "\uff1d", "\uff0b", "\uff0d", "\uff20")
_DIGITS_KEPT = 15


class FractionText(str):
    """An exact figure in a table, as `fraction` writes it. It is Pipwise's own, where other text is the user's."""

    __slots__ = ()


def plain(value: Any, around: tuple[int, ...] = ()) -> Any:
    """A value as JSON holds it. A record is an object, and what has no other form is its label."""
    if value is None or type(value) in (bool, int, str) or isinstance(value, Words):
        return value
    if isinstance(value, Enum) and not isinstance(value, int):
        return label(value)
    if type(value).__name__ in ("bool", "bool_"):  # numpy's
        return bool(value)
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else str(value)
    if (number := exact_number(value)) is not None:
        return number if isinstance(number, int) else as_float(number)
    if id(value) in around:  # It is met again inside itself.
        return title(value)
    around = (*around, id(value))
    if isinstance(value, Mapping):
        names = list(map(label, value))
        names = names if len(set(names)) == len(names) else option_words(list(value))
        return {name: plain(item, around) for name, item in zip(names, value.values(), strict=True)}
    if (named := fields_of(value)) is not None:
        return plain(named, around)
    if isinstance(value, list | tuple | set | frozenset):
        return [plain(item, around) for item in (value if isinstance(value, list | tuple) else lowest_first(value))]
    return without_addresses(label(value))


def as_float(figure: Figure) -> float | int:
    try:
        return float(figure)
    except OverflowError:
        return round(figure)


def json_text(data: Any) -> str:
    """One line of ASCII, so that it reads the same on any console."""
    with long_numbers():
        return json.dumps(data, allow_nan=False)


def table_data(table: Table, view: View, exact: bool) -> dict[str, Any]:
    def chance(figure: Figure) -> dict[str, Any]:
        return {"p": float(figure), "exact": fraction(figure) if exact else None}

    sums = _sums(table, view)
    rows = [
        {"outcome": plain(outcome), **chance(table.chances[at]), **{name: float(sums[name][at]) for name in sums}}
        for at, outcome in enumerate(table.outcomes)
    ]
    if not view.has_range:
        return {"outcomes": rows}
    within, _ = table.chance_of(table.between(view.least, view.most))
    return {"outcomes": rows, "range": {"at_least": plain(view.least), "at_most": plain(view.most), **chance(within)}}


def _sums(table: Table, view: View) -> dict[str, list[Figure]]:
    return {name: getattr(table, name) for name in ("at_least", "at_most") if getattr(view, name)}


def seat_rows(seats: Seats) -> list[dict[str, Any]]:
    """For a spreadsheet or a data frame."""
    return [
        {"side": side, "score": as_float(score), "fair_share": as_float(seats.fair_share)}
        | dict(zip(("interval_low", "interval_high"), seats.intervals[side] if seats.intervals else (), strict=False))
        | ({"exact": FractionText(fraction(score))} if seats.is_exact else {})
        for side, score in enumerate(seats.scores)
    ]


def table_csv(table: Table, view: View, exact: bool) -> str:
    """A row for each outcome, with a column for each field. Unresolved chance gets a last row."""
    if table.seats:
        seats = seat_rows(table.seats)
        return csv_text([seats[0], *(row.values() for row in seats)])
    names, sums = table.fields or [table.name], _sums(table, view)
    rows: list[list[Any]] = [[*names, "p", *sums, *["exact"] * exact]]
    for at, outcome in enumerate(table.outcomes):
        figures = [float(column[at]) for column in (table.chances, *sums.values())]
        rows.append([*table.cells(outcome), *figures, *([FractionText(fraction(table.chances[at]))] if exact else [])])
    if table.unresolved:
        rest = [*[""] * len(sums), *([FractionText(fraction(table.unresolved))] if exact else [])]
        rows.append(["unresolved", *[""] * (len(names) - 1), float(table.unresolved), *rest])
    return csv_text(rows)


def csv_text(rows: Iterable[Iterable[Any]]) -> str:
    """Rows as CSV. Text that a spreadsheet would run or convert gets an apostrophe in front."""
    text = io.StringIO()
    with long_numbers():
        csv.writer(text).writerows([csv_cell(value) for value in row] for row in rows)
    return text.getvalue()


def csv_cell(value: Any) -> Any:
    """A value as it is written in a CSV file."""
    cell = cell_value(value)
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, FractionText):
        return _signed(cell)
    return f"'{cell}" if isinstance(cell, str) and needs_guard(cell) else cell


def _signed(text: str) -> str:
    """A fraction that no spreadsheet takes for a date, and that `Fraction` reads.

    With a sign, Excel and Google Sheets divide it, and LibreOffice keeps it. A space alone would not do: two of the
    three drop it. One with more digits than they keep is no date, and stays text if no sign leads it.
    """
    parts = text.removeprefix("-").split("/")
    if max(map(len, parts)) > _DIGITS_KEPT:
        return " " * text.startswith("-") + text
    return "+" * (len(parts) > 1 and not text.startswith("-")) + text


def cell_value(value: Any) -> bool | int | float | str:
    """A value as a spreadsheet holds it: a number, a truth value, or else its label."""
    if isinstance(value, FractionText):
        return value
    simple = plain(value)
    return simple if isinstance(simple, int | float) else describe(value)


def needs_guard(text: str) -> bool:
    """Whether a spreadsheet would run this text if it were typed in, or make a date or another value of it."""
    return text.startswith(_FORMULA_STARTS) or text.lstrip().startswith(_FORMULA_STARTS) or is_converted(text)
