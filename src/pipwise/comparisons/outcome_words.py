"""The outcomes of the versions in one table. They are matched by their words, as two files share no classes."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby

from pipwise.comparisons.blocks import Block
from pipwise.comparisons.lineups import Lineup
from pipwise.dice.exact import Exact
from pipwise.errors import in_a_row
from pipwise.render.bars import outcome_cells, outcome_heads, outcome_text, round_step
from pipwise.render.figures import Figure, number, percent, size, tiny, total
from pipwise.render.table import Table

_MOST_ROWS = 24
_TAIL = 0.0005

Row = tuple[str, list[str]]


def outcome_blocks(lineup: Lineup, every_row: bool) -> list[Block]:
    tables = [each.table for each in lineup.scored]
    if all(table.outcomes in ([], [None]) or _repeats_the_seats(table) for table in tables):
        return []
    is_numeric = all(map(_is_of_numbers, tables))
    rows = _numbers(tables, every_row) if is_numeric else _names(tables, every_row)
    foot = [
        f"In {letter}, {tiny(table.unresolved)} of the chance was cut off, and is in none of these rows."
        for letter, table in zip(lineup.letters, tables, strict=True)
        if table.unresolved > 1e-9
    ]
    if rough := [each.entry.letter for each in lineup.scored if each.result and each.result.is_near_best]:
        foot.append(f"In {in_a_row(rough)} play is only near best, and the bound is not on the outcomes.")
    sampled = [each.entry.letter for each in lineup.scored if each.result is None]
    title = "Outcomes" + f", sampled in {in_a_row(sampled)}" * bool(sampled)
    sides = ">" * len(tables)
    head = "yes for" if all(table.is_of_flags for table in tables) else "outcome"
    return [
        Block(title, (), [head, *lineup.letters], _cells(rows), "<>"[is_numeric] + sides, foot),
        Block("", (), ["", *lineup.letters], _cells(_statistics(tables)), "<" + sides),
    ]


def _is_of_numbers(table: Table) -> bool:
    """Numbers with names, such as yes and no, do not count."""
    return bool(table.numbers) and not any(outcome_text(outcome)[-1:].isalpha() for outcome in table.outcomes)


def _repeats_the_seats(table: Table) -> bool:
    return table.is_of_flags and set(map(sum, table.outcomes)) == {1}


def _cells(rows: list[Row]) -> list[list[str]]:
    return [[name, *cells] for name, cells in rows]


def _names(tables: list[Table], every_row: bool) -> list[Row]:
    chances: dict[str, list[list[Figure]]] = {}
    for at, table in enumerate(tables):
        for outcome, chance in zip(table.outcomes, table.chances, strict=True):
            cells = (
                outcome_cells(table, outcome) if table.is_of_flags else list(map(outcome_text, table.cells(outcome)))
            )
            if table.fields and not table.is_of_flags:
                cells = [f"{head} {cell}" for head, cell in zip(outcome_heads(table), cells, strict=True)]
            chances.setdefault(", ".join(cells), [[] for _ in tables])[at].append(chance)
    likeliest = sorted(chances, key=lambda name: -max(map(total, chances[name])))
    shown = set(likeliest if every_row else likeliest[:_MOST_ROWS])
    rows = [(name, [percent(total(each)) for each in chances[name]]) for name in chances if name in shown]
    if rest := [chances[name] for name in likeliest if name not in shown]:
        shares = [percent(total(chance for each in rest for chance in each[at]), 1) for at in range(len(tables))]
        rows.append((f"{len(rest):,} rarer outcomes", shares))
    return rows


def _numbers(tables: list[Table], every_row: bool) -> list[Row]:
    values = sorted({value for table in tables for value in table.numbers or ()})
    names = {
        value: outcome_text(outcome)
        for table in tables
        for value, outcome in zip(table.numbers or (), table.outcomes, strict=True)
    }
    runs = [[value] for value in values] if every_row or len(values) <= _MOST_ROWS else _runs(tables, values)
    rows = []
    for run in runs:
        chances = [percent(*table.chance_of(table.between(run[0], run[-1]))) for table in tables]
        rows.append((" to ".join(dict.fromkeys([names[run[0]], names[run[-1]]])), chances))
    return rows


def _runs(tables: list[Table], values: list[Exact]) -> list[list[Exact]]:
    """The rare ends are folded, and then the middle is grouped."""
    usual = [
        value
        for table in tables
        for value, below, above in zip(table.numbers or (), table.at_most, table.at_least, strict=True)
        if min(below, above) >= _TAIL
    ] or values
    low, high = min(usual), max(usual)
    middle = [value for value in values if low <= value <= high]
    runs = [[value] for value in middle]
    if len(middle) > _MOST_ROWS:
        step = round_step(Fraction(high - low, _MOST_ROWS))
        runs = [list(run) for _, run in groupby(middle, lambda value: value // step)]
    below, above = [value for value in values if value < low], [value for value in values if value > high]
    return [run for run in (below, *runs, above) if run]


def _statistics(tables: Sequence[Table]) -> list[Row]:
    """Of the outcome, or of each of its fields."""
    found: dict[str, list[str]] = {}
    for at, table in enumerate(tables):
        for part in [] if table.is_of_flags else [table.field(name) for name in table.fields] or [table]:
            for name, figure in _figures(part, bool(table.fields)).items():
                found.setdefault(name, ["-"] * len(tables))[at] = figure
    return list(found.items())


def _figures(part: Table, is_field: bool) -> dict[str, str]:
    if part.is_yes_or_no:
        return {f"{part.name}: yes": percent(*part.chance_of(part.between(1, None)))} if is_field else {}
    if not (found := part.statistics):
        return {}
    name, median = f"{part.name}: " * is_field, found.percentiles[50]
    mean = 0 if size(found.mean) * 10**12 < found.spread else found.mean
    figures = {"mean": number(mean, 2), "spread": number(found.spread, 2)}
    figures |= {} if is_field else {"median": "?" if median is None else outcome_text(median)}
    return {name + kind: figure for kind, figure in figures.items()}
