"""The finding of skill and luck as tables, made from its `numbers`."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from pipwise.api.reports.odds import decimals_for
from pipwise.render.figures import number, percent
from pipwise.render.layout import INDENT, Page, columns, width_of
from pipwise.reviews.subject import ENDLESS

_MOST_ROWS = 8
_LONGEST_BAR, _SHORTEST_BAR = 24, 6


class SkillTable(NamedTuple):
    rows: list[list[str]]
    """The headings come first."""
    figures: list[float]
    """What the bar of each row shows; none is below 0."""
    is_chance: bool
    foot: str = ""


def figure_words(score: float, interval: Sequence[float] | None, is_chance: bool) -> str:
    """A sampled figure has no more digits than its interval bears out."""
    if not interval:
        return percent(score) if is_chance else number(round(score, 12))
    if is_chance:
        return f"{score:.1%}" if 0.001 < score < 0.999 else percent(score)
    return number(round(score, decimals := decimals_for((interval[0], interval[1]))), decimals + 1)


def ladder_rows(found: dict[str, Any], is_chance: bool) -> list[list[str]]:
    noun = ("chance" if is_chance else "average") + " (lower is better)" * (found["wants"] == "low")
    rows = [
        [each["name"], *_cells(each["score"], each["interval"], each["why"], is_chance)] for each in found["ladder"]
    ]
    return _trimmed([["way of playing", noun, "95% interval"], *rows], found)


def _choice_rows(found: dict[str, Any], is_chance: bool) -> list[list[str]]:
    rows, unit = [], 100 if is_chance else 1
    for each in found["choices"][:_MOST_ROWS]:
        cost = None if each["cost"] is None else each["cost"] * unit
        ends = each["cost_interval"] and [end * unit for end in each["cost_interval"]]
        cells = [number(cost, 2), ""] if is_chance and cost and not ends else _cells(cost, ends, each["why"], False)
        rows.append([each["prompt"] + " (and prompts like it)" * (each["prompts"] > 1), *cells])
    return _trimmed(
        [["the one choice made at random", "cost" + " in points" * is_chance, "95% interval"], *rows], found
    )


def _cells(figure: float | None, interval: Sequence[float] | None, why: str | None, is_chance: bool) -> list[str]:
    if figure is None:
        return ["might never end" if why == ENDLESS else "not measured", ""]
    ends = " to ".join(figure_words(end, interval, is_chance) for end in interval or ())
    return [figure_words(figure, interval, is_chance), ends]


def _trimmed(rows: list[list[str]], found: dict[str, Any]) -> list[list[str]]:
    return rows if found["n"] else [row[:2] for row in rows]


def _ladder_table(found: dict[str, Any], is_chance: bool) -> SkillTable:
    """Bars that start from 0 say little of scores on both sides of it, so they then show what each rung loses."""
    rows, ladder, top = ladder_rows(found, is_chance), found["ladder"], found["ladder"][-1]
    if min(scores := [each["score"] or 0 for each in ladder]) >= 0:
        return SkillTable(rows, scores, is_chance)
    sign = 1 if found["wants"] == "high" else -1
    costs = [None if each["score"] is None else sign * (top["score"] - each["score"]) for each in ladder]
    cells = ["cost", *("" if cost is None else figure_words(cost, top["interval"], False) for cost in costs)]
    return SkillTable(
        [[*row, cell] for row, cell in zip(rows, cells, strict=True)], [max(0, cost or 0) for cost in costs], False
    )


def skill_tables(found: dict[str, Any], is_chance: bool) -> list[SkillTable]:
    """The ladder and the choices, each only if it has more than one row."""
    tables, choices = [], found["choices"]
    if len(found["ladder"]) > 1:
        tables.append(_ladder_table(found, is_chance))
    if len(choices) > 1:
        costs = [max(0, each["cost"] or 0) for each in choices[:_MOST_ROWS]]
        rest = f"and {len(choices) - _MOST_ROWS:,} more" * (len(choices) > _MOST_ROWS)
        tables.append(SkillTable(_choice_rows(found, is_chance), costs, False, rest))
    return tables


def skill_lines(table: SkillTable, page: Page) -> list[str]:
    """For a terminal, with bars."""
    sides = "<" + ">" * (len(table.rows[0]) - 1)
    room = page.width - max(map(width_of, columns(table.rows, sides))) - 4
    bars = page.bars(list(map(Fraction, table.figures)), table.is_chance, max(_SHORTEST_BAR, min(_LONGEST_BAR, room)))
    lines = columns([[*row, bar] for row, bar in zip(table.rows, ["", *bars], strict=True)], sides + "<")
    return lines + [INDENT + table.foot] * bool(table.foot)
