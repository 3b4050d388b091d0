"""How a campaign of each older format becomes one of the next."""

from collections.abc import Callable
from typing import Any

from pipwise.campaigns.records import part

Dump = dict[str, Any]


def _with_defaults(dump: Dump, table: str, defaults: Dump) -> list[Any]:
    """A row that is no object is left for its reader to refuse."""
    return [defaults | row if isinstance(row, dict) else row for row in part(dump, table, list)]


def _from_format_1(dump: Dump) -> Dump:
    log = _with_defaults(dump, "log", {"sides": []})
    return dump | {"log": log, "unfinished": _with_defaults(dump, "unfinished", {"seating": None, "sealed": ""})}


MIGRATIONS: dict[int, Callable[[Dump], Dump]] = {1: _from_format_1}
"""For each older format, what turns its export into one of the next. Files and exports both pass through these."""
