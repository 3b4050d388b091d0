"""Tables of text for a page."""

from collections.abc import Sequence
from typing import NamedTuple

from pipwise.render.bars import STATISTICS, repeats_the_seats, statistics_rows, table_rows
from pipwise.render.figures import fraction
from pipwise.render.seats import Seats
from pipwise.render.table import Table, View

_LONGEST_FRACTION = 60


class Grid(NamedTuple):
    """A table of text."""

    caption: str
    heads: Sequence[str]
    rows: Sequence[Sequence[str]]
    sides: str = ""
    """`<` or `>` for each column."""
    bars: Sequence[float] = ()
    """For each row, how long a bar it ends in, from 0 to 1."""
    foot: str = ""


def outcome_grids(table: Table, view: View, caption: str, exact: bool = False, has_csv: bool = True) -> list[Grid]:
    """The seats if the table has them, the outcomes, and their statistics."""
    seats = [_seat_grid(table.seats)] if table.seats else []
    if seats and (table.outcomes == [None] or repeats_the_seats(table)):
        return seats
    has_csv = has_csv and not seats
    heads, cells, sides, drawn, shares, rest = table_rows(table, view)
    if exact:
        written = [
            text if len(text) <= _LONGEST_FRACTION else "too long" if seats else "in the CSV"
            for text in map(fraction, drawn)
        ]
        cells = [[*row, text] for row, text in zip(cells, written, strict=True)]
        heads, sides = [*heads, "exactly"], f"{sides}<"
    more = f"The CSV has each of the {len(table.outcomes):,} outcomes." * (has_csv and len(cells) < len(table.outcomes))
    foot = f"... {rest}. {more}" if rest else more
    return [*seats, Grid(caption, heads, cells, sides, list(map(float, shares)), foot), *_statistics(table)]


def _seat_grid(seats: Seats) -> Grid:
    heads, *rows = seats.words()
    full = 1 if seats.is_chance else max(seats.scores) or 1
    bars = [float(score / full) for score in seats.scores] if min(seats.scores) >= 0 else []
    return Grid("The seats", heads, rows, "<".ljust(len(heads), ">"), bars)


def _statistics(table: Table) -> list[Grid]:
    rows, _ = statistics_rows(table)
    return [Grid("Statistics", STATISTICS, rows, "<" + ">" * (len(STATISTICS) - 1))] * bool(rows)
