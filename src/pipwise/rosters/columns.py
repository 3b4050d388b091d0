"""Finds the header of a sheet, and decides what each of its columns is."""

from collections.abc import Sequence
from typing import NamedTuple

from pipwise.errors import PipwiseError
from pipwise.rosters.cells import Cell, Row, letter, quoted
from pipwise.rosters.headings import Matcher, Slot, naming_rank
from pipwise.rosters.numbers import is_numeric
from pipwise.rosters.sides import marked, words_of
from pipwise.rosters.stats import fits

_ROWS_SEARCHED = 200
_COLUMNS_SEARCHED = 500


class Strength(NamedTuple):
    """How much a row looks like the header. Of two, the greater is the likelier."""

    is_firm: bool = False
    """It names two stats, or a stat and the names."""
    known: int = 0
    has_stats_below: bool = False
    width: int = 0


class Columns(NamedTuple):
    """A header, understood."""

    header: Row
    stats: dict[Slot, int]
    names: int | None

    @property
    def end(self) -> int:
        """The first column after all those that are read."""
        return max(*self.stats.values(), self.names or 0) + 1

    def heading(self, column: int) -> str:
        """The column's heading on one line, or else its letter."""
        return " ".join(self.header.at(column).text.split()) or letter(column)

    def key(self, column: int) -> str:
        """What the column is assigned by."""
        return _key(self.header, column)

    def cell(self, row: Row, slot: Slot) -> Cell:
        """The cell that gives a stat."""
        return row.at(self.stats[slot])

    def name(self, row: Row) -> str:
        """The name as it is written, on one line."""
        return " ".join(row.at(self.names).text.split())


def _key(header: Row, column: int) -> str:
    return header.at(column).text or f"column {letter(column)}"


def strength(rows: Sequence[Row], at: int, matcher: Matcher) -> Strength:
    """How much one of the rows looks like the header."""
    row = rows[at]
    texts = {column: cell.text for column, cell in enumerate(row.cells[:_COLUMNS_SEARCHED]) if cell.text}
    found = {column: match.slot for column, text in texts.items() if (match := matcher.match(text))}
    if not found:
        return Strength()
    has_names = any(naming_rank(text) is not None for column, text in texts.items() if column not in found)
    below = rows[at + 1 : at + 4]
    has_stats = any(fits(each.at(column), matcher.slots[slot]) for column, slot in found.items() for each in below)
    known = len(set(found.values())) + has_names
    return Strength(known > 1 and (has_stats or has_names), known, has_stats, len(row.cells))


def find_header(rows: Sequence[Row], matcher: Matcher) -> tuple[Strength, int]:
    """The first row that is firmly a header, or else the likeliest. With none, the strength is the least there is."""
    strengths = [strength(rows, at, matcher) for at in range(min(len(rows), _ROWS_SEARCHED))]
    firm = [at for at, each in enumerate(strengths) if each.is_firm]
    for at, after in zip(firm, [*firm[1:], None], strict=False):
        has_entries = any(is_numeric(text) for row in rows[at + 1 : after] for text in row.texts)
        if after is None or has_entries or strengths[at] >= strengths[after]:
            return strengths[at], at
    best = max(strengths, default=Strength())
    return best, strengths.index(best) if strengths else 0


def blocks_under(rows: Sequence[Row], start: int, matcher: Matcher, source: str) -> list[list[Row]]:
    """The rows under the header, and under each repeat of it. A different header among them is an error."""
    blocks: list[list[Row]] = []
    for at, row in enumerate(rows[start:], start):
        has_figures = any(text[0].isdigit() and is_numeric(text) for text in row.texts)
        if row.cells == rows[start].cells:
            blocks.append([])
        elif not has_figures and strength(rows, at, matcher).is_firm:
            message = f"{source}, row {row.number}: a second table starts here, with other headings than the first"
            raise PipwiseError(message, "Give the tables the same headings, or a file or a sheet each.")
        else:
            blocks[-1].append(row)
    return blocks


def read_header(header: Row, below: Sequence[Row], matcher: Matcher, source: str) -> Columns:
    """What each column is. Two columns for one stat, and a column that nearly names one, are errors."""
    stats = _stat_columns(header, below, matcher, source)
    columns = Columns(header, stats, name_column(header, below, stats, matcher))
    _check_near_misses(columns, below, matcher, source)
    for name in dict.fromkeys(slot.name for slot in stats if slot.part):
        have = ", ".join(columns.heading(at) for slot, at in stats.items() if slot.name == name and slot.part)
        place = f"{source}, row {header.number}"
        if Slot(name) in stats:
            message = f"{place}: {name} is given both by the column {columns.heading(stats[Slot(name)])} and by {have}"
            raise PipwiseError(message, "Put # before the headings that are not to count.")
        if lack := [slot.part for slot in matcher.slots if slot.name == name and slot.part and slot not in stats]:
            message = f"{place}: {name} has columns for {have}, but none for {', '.join(lack)}"
            raise PipwiseError(message, "Add them, or put # before the other headings to leave them out.")
    return columns


def check_one_table(above: Sequence[Row], columns: Columns, matcher: Matcher, source: str) -> None:
    """Refuse stats that belong to a second table beside the first, or that a row above gives to the other side."""
    header, stats = columns.header, columns.stats.values()
    for column in range(min(stats) + 2, max(stats)):
        is_names = naming_rank(header.at(column).text) in (0, 1, 2) and column not in (columns.names, *stats)
        if is_names and not header.at(column - 1).text:
            message = f"{source}, row {header.number}, column {letter(column)}: a second table seems to start here"
            raise PipwiseError(message, "Give each table a file or a sheet, or put # before this heading if it is one.")
    groups = above[-1] if above and above[-1].number == header.number - 1 else Row(0, ())
    owners = {at: marked(words_of(cell.text)) for at, cell in enumerate(groups.cells) if cell.text}
    if {owner.side for owner in owners.values() if not owner.stat} >= {0, 1}:
        for slot, at in columns.stats.items():
            over = max((start for start in owners if start <= at), default=None)
            side = None if over is None else owners[over].side
            if over is not None and side is not None and matcher.owners[slot.name].side == 1 - side:
                group, heading = groups.at(over).text, columns.heading(at)
                message = f"{source}, row {header.number}, column {letter(at)}: {heading} stands under {quoted(group)}"
                raise PipwiseError(f"{message}, but would give {slot}", f'Head it "{group} {heading}".')


def stat_claims(header: Row, below: Sequence[Row], matcher: Matcher) -> list[tuple[int, bool, int, Slot]]:
    """The columns that name a slot, the strongest first: how loosely, whether it holds no stats, where, and which."""
    claims = []
    for column in range(max(len(row.cells) for row in (header, *below))):
        if match := matcher.match(heading := _key(header, column)):
            holds_stats = any(fits(row.at(column), matcher.slots[match.slot]) for row in below)
            if holds_stats or naming_rank(heading) is None:  # "Foe" may be both a parameter and the names
                claims.append((match.looseness, not holds_stats, column, match.slot))
    return sorted(claims)


def _stat_columns(header: Row, below: Sequence[Row], matcher: Matcher, source: str) -> dict[Slot, int]:
    stats: dict[Slot, int] = {}
    ranks: dict[Slot, tuple[int, bool]] = {}
    for looseness, is_idle, column, slot in stat_claims(header, below, matcher):
        first = stats.setdefault(slot, column)
        if ranks.setdefault(slot, (looseness, is_idle)) != (looseness, is_idle):
            continue
        if differs := next((row for row in below if row.at(first).text != row.at(column).text), None):
            both = " and ".join(f"{letter(at)} ({quoted(header.at(at).text)})" for at in (first, column))
            message = f"{source}, row {header.number}: the columns {both} both give {slot}"
            hint = f"They differ in row {differs.number}. Put # before the heading that is not to count."
            raise PipwiseError(message, hint)
    return dict(sorted(stats.items(), key=lambda pair: pair[1]))


def name_column(header: Row, below: Sequence[Row], stats: dict[Slot, int], matcher: Matcher) -> int | None:
    """The column assigned to the names or headed so, or else the first spare one that holds different words."""
    for column in range(max(len(row.cells) for row in (header, *below))):
        if matcher.has_names(_key(header, column)):
            return column
    cells = {column: cell for column, cell in enumerate(header.cells) if not matcher.is_left_out(_key(header, column))}
    ranks = {column: naming_rank(cell.text) for column, cell in cells.items()}
    named = sorted(
        (not any(row.at(column).text for row in below), rank, column)
        for column, rank in ranks.items()
        if rank is not None and (rank == 0 or column not in stats.values())
    )
    if named and named[0][1] < 3:
        return named[0][2]
    entries = [row for row in below if any(row.at(column).text for column in stats.values())]
    for column, cell in cells.items():
        words = {text for row in entries if (text := row.at(column).text) and not is_numeric(text)}
        if column not in stats.values() and 2 * len(words) > len(entries) and not matcher.other_side(cell.text):
            return column
    return named[0][2] if named else None


def _check_near_misses(columns: Columns, below: Sequence[Row], matcher: Matcher, source: str) -> None:
    for column, cell in enumerate(columns.header.cells[:_COLUMNS_SEARCHED]):
        if column == columns.names or matcher.match(cell.text) or matcher.other_side(cell.text):
            continue
        for slot in matcher.near(cell.text):
            is_set = slot in columns.stats or Slot(slot.name) in columns.stats
            if not is_set and any(fits(row.at(column), matcher.slots[slot]) for row in below):
                place = f"{source}, row {columns.header.number}, column {letter(column)}"
                hint = f"If it is, head it {slot.part or slot.name}. If not, put # before the heading to leave it out."
                raise PipwiseError(f"{place}: {quoted(cell.text)} may be meant for {slot}", hint)
