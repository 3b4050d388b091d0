"""The CSV files of Explore and Understand, in which each row says what it answers."""

import csv
import io
from collections.abc import Sequence
from typing import NamedTuple

from pipwise.render.data import csv_cell

Column = tuple[str, int]
"""A heading, and how many before it have the same words."""


class Figures(NamedTuple):
    """A CSV as the commands give it, and the columns that are added to each of its rows."""

    csv: str
    facts: dict[str, str]
    has_chances: bool = False
    """Whether its last column called p is a chance."""


def joined_csv(parts: Sequence[Figures]) -> str:
    """One table, in which each part fills the columns that it has. A chance is also given as a percentage."""
    columns: dict[Column, None] = {}
    added: dict[Column, None] = {}
    rows: list[dict[Column, str]] = []
    for part in parts:
        csv.field_size_limit(max(csv.field_size_limit(), len(part.csv)))
        heads, *lines = csv.reader(io.StringIO(part.csv, newline=""))
        own = [(head, heads[:at].count(head)) for at, head in enumerate(heads)]
        facts = {(name, -1): str(csv_cell(text)) for name, text in part.facts.items()}
        chance = ("p", heads.count("p") - 1) if part.has_chances else None
        columns |= dict.fromkeys(own)
        added |= dict.fromkeys([("percent", -1)] * (chance in own) + [*facts])
        for line in lines:
            rows.append(row := dict(zip(own, line, strict=False)) | facts)
            if chance and row.get(chance):
                row["percent", -1] = f"{100 * float(row[chance]):.10g}"
    taken = {head for head, _ in columns}
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*(head for head, _ in columns), *(head + " (asked)" * (head in taken) for head, _ in added)])
    writer.writerows([row.get(column, "") for column in (*columns, *added)] for row in rows)
    return text.getvalue()
