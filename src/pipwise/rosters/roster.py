"""Reads a roster: a name and some settings from each row of a spreadsheet."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple, get_origin

from pipwise.errors import PipwiseError, Remedy, joined, suggest
from pipwise.language.params import Parameter
from pipwise.language.rules import AnyRule
from pipwise.language.values import read_value, show_value
from pipwise.rosters.cells import MOST_ENTRIES, Row, Sheet, quoted, too_large
from pipwise.rosters.columns import Columns, blocks_under, check_one_table, find_header, read_header
from pipwise.rosters.files import RosterFile, open_sheet
from pipwise.rosters.headings import Matcher, Slot, heading_key
from pipwise.rosters.kinds import core_of, is_number
from pipwise.rosters.lines import check_split_decimals, check_widths, entries_in
from pipwise.rosters.notes import cell_note, column_notes, listed, row_notes, row_numbers
from pipwise.rosters.numbers import decimal_mark
from pipwise.rosters.picks import picked
from pipwise.rosters.sides import marked, words_of
from pipwise.rosters.stats import Habits, is_blank, read_cell, says_no
from pipwise.rosters.strays import Strays, find_strays

_ROWS_LOOKED_AT = 40


class Entry(NamedTuple):
    """One row of a roster. No two entries of a roster share a name."""

    name: str
    row: int
    """As a spreadsheet numbers it, from 1."""
    settings: dict[str, Any]
    """A checked value for each parameter in the roster's `columns`."""


class Roster(NamedTuple):
    """The entries of one file, in order."""

    source: str
    """The file's name, for messages."""
    entries: tuple[Entry, ...]
    columns: dict[str, str]
    """Each parameter that the roster sets, with the heading that it comes from."""
    notes: tuple[str, ...]
    """What was matched, ignored and assumed, for the user to check."""
    strays: Strays
    """The columns of stats that give no parameter."""
    header: tuple[str, ...]
    """What each column is assigned by."""


def parse_roster(
    file: RosterFile, rule: AnyRule, opponent: bool = False, *, given: Collection[str] = (), is_opposed: bool = False
) -> Roster:
    """The roster in a CSV, TSV or xlsx file.

    A column is not read if its parameter is `given` in another way, or is left to the roster that opposes this one.
    """
    roster = whole_roster(file, rule.parameters, rule.__name__, opponent, given, is_opposed)
    entries = {entry.name: entry for entry in roster.entries}
    wanted = dict.fromkeys(picked(file.names, entries, roster.source))
    return roster._replace(entries=tuple(entries[name] for name in wanted))


def whole_roster(
    file: RosterFile,
    parameters: Mapping[str, Parameter],
    owner: str,
    opponent: bool,
    given: Collection[str] = (),
    is_opposed: bool = False,
) -> Roster:
    """Every row of a file, as values for these parameters."""
    matcher = Matcher(parameters, opponent, file.assigned)
    page, notes = open_sheet(file, matcher)
    source = file.name if file.sheet is None else f"{file.name}:{page.title}"
    found, start = find_header(page.rows, matcher)
    _check_upright(page, found.known, matcher, source)
    if not found.known:
        raise _no_header(page, matcher, source, owner)
    blocks = blocks_under(page.rows, start, matcher, source)
    below = [row for block in blocks for row in block]
    columns = read_header(page.rows[start], below, matcher, source)
    if not columns.stats:
        raise _no_header(page, matcher, source, owner)
    rows = [row for block in blocks for row in entries_in(block, columns, matcher)]
    if not rows:
        message = f"{source} has no entries under its header in row {columns.header.number}"
        raise PipwiseError(message, "Add a row for each, with its name and its stats.")
    if len(rows) > MOST_ENTRIES:
        raise too_large(source, f"it has more than {MOST_ENTRIES:,} entries")
    if page.separator:
        check_widths(rows, columns, source)
    if page.separator == ",":
        check_split_decimals(rows, columns, matcher, source)
    check_one_table(page.rows[:start], columns, matcher, source)

    headings = {
        name: ", ".join(columns.heading(at) for slot, at in columns.stats.items() if slot.name == name)
        for name, _ in columns.stats
    }
    lent = frozenset(
        name
        for name, (side, stat) in matcher.owners.items()
        if name in headings and side == 1 and not opponent and stat == words_of(name)
    )
    if is_opposed and lent == set(headings):
        message = f"{source} has only columns for the opponent: {', '.join(headings.values())}"
        hint = "Give it as " + Remedy.OPPONENTS() + ", and the other side's file as " + Remedy.ENTRIES() + "."
        raise PipwiseError(message, hint)
    unused = {name: f"{name} is the opponent's" for name in headings if is_opposed and name in lent}
    unused |= {name: f"{name} was given" for name in headings if name in given}
    notes += [f"the column {headings.pop(name)} is not used, since {why}." for name, why in unused.items()]
    settings = _settings(rows, columns, headings, matcher, page, source, notes)
    names = _names(rows, columns, notes)
    entries = tuple(Entry(name, row.number, own) for name, row, own in zip(names, rows, settings, strict=True))
    kept = {row.number for row in rows}
    skipped = [row for row in (*page.rows[:start], *below) if row.number not in kept]
    notes = [*column_notes(columns, matcher, lent, unused), *row_notes(page, columns, rows, skipped), *notes]
    strays = find_strays(rows, columns, matcher, source, is_opposed).without(given)
    header = tuple(map(columns.key, range(max(len(row.cells) for row in page.rows[start:]))))
    return Roster(source, entries, headings, tuple(f"{source}: {note}" for note in notes), strays, header)


def check_assigned(file: RosterFile, rosters: Collection[Roster]) -> None:
    """Refuse a heading that was assigned, and that none of the rosters has."""
    headings = [heading for roster in rosters for heading in roster.header]
    for heading, _ in file.assigned:
        if heading_key(heading) not in map(heading_key, headings):
            sources = " or ".join(dict.fromkeys(roster.source for roster in rosters))
            raise PipwiseError(f"there is no column {heading} in {sources}", suggest(heading, headings, "columns"))


def check_apart(rows: Roster, versus: Roster) -> None:
    """Refuse two rosters that set the same parameter."""
    for name, heading in rows.columns.items():
        if name in versus.columns:
            both = f"the column {heading} of {rows.source} and the column {versus.columns[name]} of {versus.source}"
            hint = "Put # before the heading that is not to count."
            if marked(words_of(name)).side is None:
                hint += f" Or let the rule say whose it is: rename it foe_{name}, or give it Param(side=1) or side=0."
            raise PipwiseError(f"{both} both give {name}", hint)


def _check_upright(page: Sheet, known: int, matcher: Matcher, source: str) -> None:
    """Refuse a sheet that has its stats down the side."""
    down = {match.slot for row in page.rows[:_ROWS_LOOKED_AT] if (match := matcher.match(row.texts[0]))}
    if len(down) > max(known, 1):
        hint = "Give each entry a row, and each stat a column: copy the table, and use Paste Special, Transpose."
        raise PipwiseError(f"{source} has its stats down the side, and not along the top", hint)


def _no_header(page: Sheet, matcher: Matcher, source: str, rule: str) -> PipwiseError:
    if not page.rows:
        return PipwiseError(f"{source} is empty", "A roster has a row of headings, then a row for each entry.")
    row = max(page.rows[:_ROWS_LOOKED_AT], key=lambda row: len(row.texts))
    whose = "the opponent in " * matcher.side
    headings = listed(map(quoted, row.texts))
    message = f"{source}: no heading names a parameter of {whose}{rule}. Row {row.number} has {headings}"
    hints = [f"Is {quoted(text)} meant for {near[0]}?" for text in row.texts[:50] if (near := matcher.near(text))]
    if len(row.texts) == 1 and set(row.texts[0]) & set(",;"):
        hints = ["Each row stands in a single cell: split it with Data, Text to Columns."]
    if other := next(filter(None, map(matcher.other_side, row.texts[:50])), None):
        side = Remedy.ENTRIES() if matcher.side else Remedy.OPPONENTS()
        hints.append(f"To set {other}, give the file as " + side + ".")
    if names := [slot.name for slot in matcher.slots if not slot.part and matcher.is_open(slot)]:
        assign = Remedy.ASSIGN_COLUMN(heading=row.texts[-1][:40], name=names[0])
        other_sign = Remedy.NAME_SEPARATOR() if page.separator and len(page.rows[0].texts) == 1 else ""
        hints.append(f"Head the columns with some of: {', '.join(names)}." + assign + other_sign)
    return PipwiseError(message, joined(" ", hints))


def _settings(
    rows: list[Row],
    columns: Columns,
    wanted: Collection[str],
    matcher: Matcher,
    page: Sheet,
    source: str,
    notes: list[str],
) -> list[dict[str, Any]]:
    """The checked values of each entry."""
    slots = {slot: matcher.slots[slot] for slot in columns.stats}
    numeric = [columns.cell(row, slot) for slot in slots if is_number(core_of(slots[slot].kind)) for row in rows]
    texts = [cell.text for cell in numeric if not cell.is_number]
    shown, implied = decimal_mark(texts, ""), decimal_mark(texts, page.separator)
    slots = {slot: parameter for slot, parameter in slots.items() if slot.name in wanted}
    ticked = {slot: not any(says_no(columns.cell(row, slot)) for row in rows) for slot in slots}
    told: dict[tuple[str, str, str], list[int]] = {}
    settings = []
    for row in rows:
        own: dict[str, Any] = {}
        for slot, parameter in slots.items():
            cell, heading = columns.cell(row, slot), columns.heading(columns.stats[slot])
            core = core_of(parameter.kind)
            mark = shown if "," in cell.text and is_number(core) and core is not int else implied
            try:
                value = read_cell(cell, parameter, Habits(mark, "%" in heading, ticked[slot]))
            except PipwiseError as error:
                raise _placed(error, row, columns, heading, source) from None
            own[slot.name] = {**own.get(slot.name, {}), slot.part: value} if slot.part else value
            if is_blank(cell):
                reading = f"read as {show_value(value) or 'empty'}"
                told.setdefault((heading, "blank", reading), []).append(row.number)
            elif reading := cell_note(cell.text, value, parameter):
                told.setdefault((heading, quoted(cell.text), reading), []).append(row.number)
        for name in dict.fromkeys(slot.name for slot in slots if slot.part):
            own[name] = _whole(name, own[name], row, columns, matcher, source)
        settings.append(own)
    notes += [
        f"{heading} is {text} in {row_numbers(numbers)}, and {read}." for (heading, text, read), numbers in told.items()
    ]
    return settings


def _whole(name: str, parts: dict[str, Any], row: Row, columns: Columns, matcher: Matcher, source: str) -> Any:
    """A record or a tuple from its parts."""
    parameter = matcher.slots[Slot(name)]
    slots = [slot for slot in matcher.slots if slot.name == name and slot.part]
    is_tuple = get_origin(core_of(parameter.kind)) is tuple
    try:
        return read_value(parameter, [parts[slot.part] for slot in slots] if is_tuple else parts)
    except PipwiseError as error:
        headings = ", ".join(columns.heading(columns.stats[slot]) for slot in slots)
        raise _placed(error, row, columns, headings, source) from None


def _placed(error: PipwiseError, row: Row, columns: Columns, heading: str, source: str) -> PipwiseError:
    who = f" ({quoted(columns.name(row))[1:-1]})" * bool(columns.name(row))
    return PipwiseError(f"{source}, row {row.number}{who}, column {heading}: {error.message}", error.hint)


def _names(rows: list[Row], columns: Columns, notes: list[str]) -> list[str]:
    """A name of its own for each entry."""
    written = [unicodedata.normalize("NFC", columns.name(row)) for row in rows]
    counts = Counter(written)
    names: dict[str, None] = {}
    for name, row in zip(written, rows, strict=True):
        own = name if counts[name] == 1 and name else f"{name} (row {row.number})" if name else ""
        own = own or f"Row {row.number}"
        while own in names:
            own += "'"
        names[own] = None
    if nameless := [row.number for row in rows if not columns.name(row)]:
        notes.append(f"there is no name in {row_numbers(nameless)}, so the row's number stands in.")
    if twice := [quoted(name) for name, count in counts.items() if name and count > 1]:
        notes.append(f"rows that share a name are told apart by their numbers: {listed(twice)}.")
    return list(names)
