"""Says what each column of a roster gives, and what it might give, even where the roster cannot be read."""

from typing import NamedTuple

from pipwise.language.rules import AnyRule
from pipwise.rosters.cells import Row
from pipwise.rosters.columns import Columns, find_header, name_column, stat_claims
from pipwise.rosters.files import RosterFile, open_sheet
from pipwise.rosters.headings import THE_NAMES, Matcher, Slot, heading_key

_ROWS_LOOKED_AT, _MOST_COLUMNS, _EXAMPLES = 200, 100, 3


class Use(NamedTuple):
    """How one column is read."""

    heading: str
    gives: str
    """As it would be assigned: one of the `options`, or "" if it is left out."""
    examples: tuple[str, ...]
    """Its first few values."""


class Uses(NamedTuple):
    columns: list[Use]
    options: dict[str, str]
    """What a column can be assigned to, each with its words."""


def fitting(file: RosterFile, rule: AnyRule, opponent: bool) -> RosterFile:
    """Without what was assigned to a parameter that this rule lacks, or for a column that has gone."""
    if not file.assigned:
        return file
    known = {"", THE_NAMES, *map(_spelt, Matcher(rule.parameters, opponent).slots)}
    file = file._replace(assigned=tuple(pair for pair in file.assigned if pair[1] in known))
    header = _table(file, Matcher(rule.parameters, opponent, file.assigned))
    keys = {heading_key(Columns(header[0], {}, None).key(at)) for at in range(_width(header))}
    return file._replace(assigned=tuple(pair for pair in file.assigned if heading_key(pair[0]) in keys))


def column_uses(file: RosterFile, rule: AnyRule, opponent: bool, is_opposed: bool) -> Uses:
    """Two columns may give one parameter here, which reading the roster would refuse if they differ."""
    matcher = Matcher(rule.parameters, opponent, file.assigned)
    if not (table := _table(file, matcher)):
        return Uses([], {})
    header, *below = table
    claims = stat_claims(header, below, matcher)
    ranks = {slot: (looseness, is_idle) for looseness, is_idle, _, slot in reversed(claims)}
    slots = {at: slot for looseness, is_idle, at, slot in claims if ranks[slot] == (looseness, is_idle)}
    columns = Columns(header, {slot: at for at, slot in slots.items()}, None)
    gives = {at: _spelt(slot) for at, slot in slots.items()}
    if (names := name_column(header, below, columns.stats, matcher)) is not None:
        gives.setdefault(names, THE_NAMES)
    uses: dict[str, Use] = {}
    for at in range(_width(table)):
        values = [" ".join(row.at(at).text.split()) for row in below if row.at(at).text]
        if (values or header.at(at).text) and (len(uses) < _MOST_COLUMNS or at in gives):
            heading = " ".join(columns.key(at).split())
            uses.setdefault(heading_key(heading), Use(heading, gives.get(at, ""), tuple(values[:_EXAMPLES])))
    plain = Matcher(rule.parameters, opponent)
    offered = [
        slot
        for slot in sorted(plain.slots, key=lambda slot: not plain.is_open(slot))
        if slot in columns.stats or (_is_named(slot, plain) and (plain.is_open(slot) or not (opponent or is_opposed)))
    ]
    options = {THE_NAMES: THE_NAMES} | {_spelt(slot): str(slot).replace("_", " ") for slot in offered}
    return Uses(list(uses.values()), options)


def _spelt(slot: Slot) -> str:
    return f"{slot.name} {slot.part}".strip()


def _is_named(slot: Slot, matcher: Matcher) -> bool:
    """What is assigned is read as a heading would be, so in the opponents' file, health means theirs."""
    match = matcher.match(_spelt(slot))
    return match is not None and match.slot == slot


def _table(file: RosterFile, matcher: Matcher) -> list[Row]:
    """The header, and some rows under it. If no heading names a parameter, it is the first of the fullest rows."""
    rows = open_sheet(file, matcher)[0].rows
    found, start = find_header(rows, matcher)
    if rows and not found.known:
        start = max(range(min(len(rows), _ROWS_LOOKED_AT)), key=lambda at: len(rows[at].texts))
    return list(rows[start : start + _ROWS_LOOKED_AT])


def _width(table: list[Row]) -> int:
    return max((len(row.cells) for row in table), default=0)
