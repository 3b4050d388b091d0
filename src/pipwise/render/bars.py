"""A table of outcomes as text, with bars and statistics."""

import math
from collections.abc import Mapping
from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple

from pipwise.dice.exact import exact_number
from pipwise.language.labels import describe, has_records
from pipwise.language.outcomes import fields_of
from pipwise.language.pauses import label
from pipwise.render.figures import Figure, fraction, long_numbers, number, percent, size, total
from pipwise.render.layout import INDENT, Page, columns, width_of
from pipwise.render.seats import sides_words
from pipwise.render.table import PERCENTILES, Table, View

_LONGEST_BAR, _SHORTEST_BAR = 30, 8
_SHORT_TABLE = 40
_LONGEST_RUN = 100
_TAIL = 0.00005
STATISTICS = ["", "mean", "spread", *("median" if share == 50 else f"{share}%" for share in PERCENTILES)]


def outcome_text(outcome: Any) -> str:
    """An outcome or one of its fields, as a table shows it."""
    if isinstance(outcome, float):
        return f"{outcome:.10g}"
    with long_numbers():
        return describe(outcome)


def outcome_heads(table: Table) -> list[str]:
    return ["yes for"] if table.is_of_flags else table.fields or [table.name]


def outcome_cells(table: Table, outcome: Any) -> list[str]:
    """An outcome in words, under the `outcome_heads`."""
    if table.is_of_flags:
        return [sides_words([side for side, is_yes in enumerate(outcome) if is_yes])]
    cells = table.cells(outcome)
    return [table.lineups[at].line(cell) if has_records(cell) else outcome_text(cell) for at, cell in enumerate(cells)]


def repeats_the_seats(table: Table) -> bool:
    """Whether just one side gets a yes in every outcome, and that is its score."""
    if not (table.seats and table.seats.is_chance and table.is_of_flags and set(map(sum, table.outcomes)) == {1}):
        return False
    chances = {outcome.index(True): chance for outcome, chance in zip(table.outcomes, table.chances, strict=True)}
    return all(size(chances.get(side, 0) - score) < _TAIL for side, score in enumerate(table.seats.scores))


class Rows(NamedTuple):
    """A table of outcomes in words."""

    heads: list[str]
    cells: list[list[str]]
    sides: str
    """`<` or `>` for each column."""
    drawn: list[Figure]
    """The chance in each row's last column."""
    shares: list[Figure]
    """The same, as a share of the longest bar."""
    rest: str
    """The outcomes that have no row."""


def table_rows(table: Table, view: View) -> Rows:
    """One row for each outcome. A long table is shortened, unless the view asks for every row."""
    runs, left_out = _runs(table, view)
    spans = {"chance": runs}
    if view.at_least:
        spans["at least"] = [range(run.start, len(table.outcomes)) for run in runs]
    if view.at_most:
        spans["at most"] = [range(run.stop) for run in runs]
    figures = {name: [table.chance_of(span) for span in each] for name, each in spans.items()}
    drawn = [chance for chance, _ in list(figures.values())[-1]]
    cells = [
        [*_run_cells(table, run), *(percent(*column[at]) for column in figures.values())] for at, run in enumerate(runs)
    ]
    first = table.cells(table.outcomes[0])[: len(outcome_heads(table))]
    sides = "".join("<" if isinstance(cell, bool) or exact_number(cell) is None else ">" for cell in first)
    full = 1 if table.is_yes_or_no or len(figures) > 1 else max(drawn) or 1
    rest = f"and {len(left_out):,} rarer outcomes, {percent(total(left_out), 1)} in all" if left_out else ""
    heads = [*outcome_heads(table), *figures]
    return Rows(heads, cells, sides + ">" * len(figures), drawn, [chance / full for chance in drawn], rest)


def table_lines(table: Table, view: View, page: Page, exact: bool) -> list[str]:
    """The rows, each with a bar."""
    if table.outcomes in ([], [None]) or repeats_the_seats(table):
        return []
    heads, cells, sides, drawn, shares, rest = table_rows(table, view)
    rows = [heads, *cells]
    length = max(_SHORTEST_BAR, min(_LONGEST_BAR, page.width - max(map(width_of, columns(rows, sides))) - 4))
    ends = [["", f"{heads[-1]}, exactly" * exact]]
    ends += [[page.bar(share, length), fraction(p) if exact else ""] for p, share in zip(drawn, shares, strict=True)]
    lines = columns([row + end for row, end in zip(rows, ends, strict=True)], sides + "<<")
    lines += [f"{INDENT}{rest}"] * bool(rest)
    if len(cells) < len(table.outcomes):
        lines.append(f"{INDENT}(--all shows each of the {len(table.outcomes):,} outcomes)")
    return lines


def _runs(table: Table, view: View) -> tuple[list[range], list[Figure]]:
    """The rows that each line stands for, and the chances of those that get no line."""
    count = len(table.outcomes)
    if count <= _SHORT_TABLE or view.every_row:
        return [range(at, at + 1) for at in range(count)], []
    if not table.numbers:
        likeliest = sorted(range(count), key=lambda at: -table.chances[at])
        left_out = [table.chances[at] for at in likeliest[_SHORT_TABLE:]]
        return [range(at, at + 1) for at in sorted(likeliest[:_SHORT_TABLE])], left_out
    start = sum(chance < _TAIL for chance in table.at_most)
    stop = max(start, count - sum(chance < _TAIL for chance in table.at_least))
    if stop - start <= _LONGEST_RUN:
        middle = [range(at, at + 1) for at in range(start, stop)]
    else:
        numbers = table.numbers
        step = round_step(Fraction(numbers[stop - 1] - numbers[start], _SHORT_TABLE))
        groups = [list(group) for _, group in groupby(range(start, stop), lambda at: numbers[at] // step)]
        middle = [range(group[0], group[-1] + 1) for group in groups]
    return [run for run in (range(start), *middle, range(stop, count)) if run], []


def round_step(least: Figure) -> Figure:
    """The first of 1, 2, 5, 10, 20 ..., or of their tenths, that is `least` or more."""
    part, whole = least.as_integer_ratio()
    power = Fraction(10) ** math.floor(math.log10(part) - math.log10(whole))
    return next(step for times in (1, 2, 5, 10, 20) if (step := times * power) >= least)


def _run_cells(table: Table, run: range) -> list[str]:
    if len(run) > 1:
        return [f"{outcome_text(table.outcomes[run[0]])} to {outcome_text(table.outcomes[run[-1]])}"]
    return outcome_cells(table, table.outcomes[run[0]])


def statistics_rows(table: Table) -> tuple[list[list[str]], list[list[str]]]:
    """The mean, spread and percentiles of the outcome or of each of its fields; and the chance of each yes or no."""
    parts = [table.field(name) for name in table.fields] or [table]
    rows, answers = [], []
    for part in parts:
        if part.is_yes_or_no:
            if table.fields and part.outcomes and not table.is_of_flags:
                answers.append([part.name, f"yes {percent(*part.chance_of(part.between(1, None)))}"])
        elif found := part.statistics:
            marks = ["?" if mark is None else outcome_text(mark) for mark in found.percentiles.values()]
            mean = 0 if size(found.mean) * 10**12 < found.spread else found.mean  # what rounding left of a mean of 0
            rows.append([part.name if table.fields else "", number(mean, 2), number(found.spread, 2), *marks])
    return rows, answers


def statistics_lines(table: Table) -> list[str]:
    heads, (rows, answers) = STATISTICS, statistics_rows(table)
    if not rows:
        return columns(answers, "<<")
    lines = columns([heads, *rows, *([name, *[""] * (len(heads) - 1)] for name, _ in answers)], "<" + ">" * 7)
    named = max(width_of(row[0]) for row in rows + answers)
    return lines[: len(rows) + 1] + [f"{INDENT}{name:<{named}}  {answer}" for name, answer in answers]


def words(value: Any) -> str:
    """A value or an option in words. A record is told field by field, unless it has words of its own."""
    if type(value) in (int, str):
        return str(value)
    if isinstance(value, Mapping):
        return ", ".join(f"{words(name)} {words(item)}" for name, item in value.items()) or "none"
    has_own_words = any("__str__" in vars(kind) for kind in type(value).__mro__[:-1])
    if not has_own_words and (named := fields_of(value)):
        return ", ".join(f"{name} {words(item)}" for name, item in named.items() if item is not None) or "none"
    if type(value) in (tuple, list) and any(fields_of(item) and " " in words(item) for item in value):
        return "; ".join(map(words, value))
    return label(value)
