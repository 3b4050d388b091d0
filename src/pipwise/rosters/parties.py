"""A roster as the value of a parameter that is a list of records, such as a party or its foes."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from pipwise.errors import PipwiseError, Remedy, reworded
from pipwise.language.params import Omitted, Parameter
from pipwise.rosters.files import RosterFile, read_file
from pipwise.rosters.picks import picked
from pipwise.rosters.roster import check_assigned, whole_roster
from pipwise.rosters.sides import owners_of

_FLAGS_OF_SWEEPS = (Remedy.ASSIGN_COLUMN, Remedy.NAME_SEPARATOR, Remedy.NAME_ENCODING)
_WORDING = {remedy: "" if remedy in _FLAGS_OF_SWEEPS else remedy.value for remedy in Remedy}


class RosterValue(RosterFile):
    """A roster that `read_value` can ask for its records."""

    __slots__ = ()

    def _as_records(self, name: str, fields: Mapping[str, Parameter]) -> list[dict[str, Any]]:
        return records_in(self, name, fields)[0]


def read_roster(
    path: str | os.PathLike[str],
    columns: Mapping[str, str | None] | None = None,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    names: str | Sequence[str] | None = None,
) -> RosterFile:
    """A roster for `rows` or `versus`, or for a parameter that is a list of records, such as a party.

    `columns` gives the parameter for a heading, or None to leave it out. `encoding` names that of a text file that is
    not Unicode, and `separator` the sign between its cells. `names` picks rows, as in `["Troll", "3 Goblin"]`.
    """
    if not isinstance(columns, Mapping | None):
        raise PipwiseError(f"columns are given as a mapping, not as {columns!r}", 'Write {"Vie": "health"}.')
    if not (isinstance(encoding, str | None) and isinstance(separator, str | None)):
        raise PipwiseError(
            "the encoding and the separator are given as text", 'Write encoding="cp1250", separator=";".'
        )
    if not (names is None or (isinstance(names, Sequence) and all(isinstance(name, str) for name in names))):
        raise PipwiseError(f"names are given as a list of text, not as {names!r}", 'Write names=["Troll", "3 Goblin"].')
    assigned = tuple((str(key), str(name or "")) for key, name in (columns or {}).items())
    file = RosterValue(*read_file(path))
    return file._replace(assigned=assigned, encoding=encoding, separator=separator, names=names)


def records_in(
    file: RosterFile, name: str, fields: Mapping[str, Parameter]
) -> tuple[list[dict[str, Any]], tuple[str, ...]]:
    """A mapping for each row that is wanted for the parameter `name`, and the notes on how the roster was read."""
    stats = {key: field for key, field in fields.items() if key != "name"}
    sides = {owner.side for owner in owners_of(stats).values()}
    try:
        roster = whole_roster(file, stats, f"the {name}", 1 in sides and 0 not in sides)
    except PipwiseError as error:
        error.hint = reworded(error.hint, _WORDING)
        raise
    check_assigned(file, [roster])
    if (strays := roster.strays).headings and strays.defaults:
        message = f"{roster.source}: the column {strays.headings[0]} gives nothing, and may be meant for one of"
        hint = "If it is, head it with that name. If not, put # before the heading to leave it out."
        raise PipwiseError(f"{message} {', '.join(strays.defaults)}", hint)
    records = {entry.name: {"name": entry.name} if "name" in fields else {} for entry in roster.entries}
    for entry in roster.entries:
        records[entry.name] |= {key: value for key, value in entry.settings.items() if value is not Omitted.DEFAULT}
    return [records[each] for each in picked(file.names, records, roster.source)], roster.notes
