"""The odds of outcomes: plain, at least or at most, for one table or several overlaid."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple

from pipwise.dice.exact import Exact
from pipwise.render.bars import outcome_cells, outcome_text, round_step
from pipwise.render.charts.chart import Chart, Look, Spec, breadth, clean
from pipwise.render.charts.parts import (
    TOLD,
    Bar,
    Part,
    Point,
    line_layers,
    marked_bars,
    measured,
    named_bars,
    plot_size,
    short_percent,
    stacked,
    ticks_at,
)
from pipwise.render.figures import Figure, number, percent, size, total
from pipwise.render.seats import Seats, sides_words
from pipwise.render.table import Table, View

_PLAIN, _AT_LEAST, _AT_MOST = "chance", "at least", "at most"
_FIGURES = {_PLAIN: "", _AT_LEAST: " of this or more", _AT_MOST: " of this or less"}
_MOST_NAMED, _MOST_BARS, _MOST_STEPS = 40, 120, 60
_TAIL = 0.00005
_FINEST, _LARGEST = 1e-9, 1e300
"""Outcomes closer than this share of their size, or larger than that, cannot be placed on an axis of floats."""


class Series(NamedTuple):
    name: str
    table: Table
    kind: str
    noun: str
    """What its figures are called."""


class Run(NamedTuple):
    """The outcomes that one bar or point stands for."""

    first: Exact
    last: Exact
    middle: float


def distribution_chart(
    title: str, lines: Sequence[str], tables: Sequence[tuple[str, Table]], view: View, noun: str = "Chance"
) -> Chart:
    """Numbers stand on an axis. Other outcomes are named one by one, in their own order."""
    kinds = [_AT_LEAST] * view.at_least + [_AT_MOST] * view.at_most or [_PLAIN]
    series = [
        Series(" ".join([name] * (len(tables) > 1) + [kind] * (len(kinds) > 1)), table, kind, noun)
        for name, table in tables
        for kind in kinds
    ]
    drawing = _Numbers(series, view) if _have_an_axis([table for _, table in tables]) else _Names(series)
    return Chart(title, [*lines, *drawing.lines], drawing.draw)


def _have_an_axis(tables: list[Table]) -> bool:
    if not all(table.numbers and not any(isinstance(each, bool) for each in table.outcomes) for table in tables):
        return False
    if any(outcome_text(table.outcomes[0])[-1:].isalpha() for table in tables):  # Numbers with names, as in an IntEnum.
        return False
    values = sorted({value for table in tables for value in table.numbers or ()})
    if len(tables) > 1 and len(values) <= 2:  # Lines between a yes and a no would mean nothing.
        return False
    span, reach = values[-1] - values[0], max(-values[0], values[-1])
    if not (1 / _LARGEST < reach < _LARGEST and span > reach * _FINEST):
        return False
    return len(values) > _MOST_NAMED or span <= _MOST_BARS * min(b - a for a, b in pairwise(values))


def _figures(series: Sequence[Series]) -> str:
    return series[0].noun + _FIGURES[series[0].kind if len({each.kind for each in series}) == 1 else _PLAIN]


class _Names:
    """A bar for each outcome, and a set of bars for each series."""

    def __init__(self, series: list[Series]) -> None:
        self._series = series
        self._bars: list[list[Bar]] = []
        lines = []
        for name, table, kind, _ in series:
            count = len(table.outcomes)
            likeliest = sorted(range(count), key=lambda at: -table.chances[at])
            self._bars.append([self._bar(table, kind, at) for at in sorted(likeliest[:_MOST_NAMED])])
            if rest := [table.chances[at] for at in likeliest[_MOST_NAMED:]]:
                whose = f" of {name}" * (table is not series[0].table or table is not series[-1].table)
                told = f"Not drawn: {len(rest):,} rarer outcomes{whose}, {percent(total(rest), 1)} in all."
                lines.append(told + f" One field can be drawn alone: {', '.join(table.fields)}." * bool(table.fields))
        self.lines = list(dict.fromkeys(lines))

    @staticmethod
    def _bar(table: Table, kind: str, at: int) -> Bar:
        cells = outcome_cells(table, table.outcomes[at])
        is_record = table.fields and not table.is_of_flags
        name = ", ".join(map(": ".join, zip(table.fields, cells, strict=True))) if is_record else cells[0]
        rows = range(0 if kind == _AT_MOST else at, len(table.outcomes) if kind == _AT_LEAST else at + 1)
        chance, against = table.chance_of(rows)
        return Bar(name, float(chance), percent(chance, against))

    def draw(self, look: Look) -> Spec:
        parts = [
            (series.name, Part([], [bar.name for bar in bars], partial(self._picture, series, bars)))
            for series, bars in zip(self._series, self._bars, strict=True)
        ]
        return stacked(look, parts) if len(parts) > 1 else parts[0][1].draw(look)

    def _picture(self, series: Series, bars: list[Bar], look: Look) -> Spec:
        _, table, kind, _ = series
        whole = table.is_yes_or_no or kind != _PLAIN or len(self._series) > 1
        return named_bars(look, bars or [Bar("none is known", None, "")], table.name, _figures([series]), True, whole)


class _Numbers:
    """Bars for one series, and lines for several. Many outcomes lose their rare ends, and are then grouped."""

    def __init__(self, series: list[Series], view: View) -> None:
        self._series, self.lines = series, list[str]()
        values = self._worth_drawing(sorted({value for each in series for value in each.table.numbers or ()}))
        self._is_whole = all(isinstance(value, int) for value in values)
        gap = min((b - a for a, b in pairwise(values)), default=1)
        self._is_grouped = values[-1] - values[0] > _MOST_BARS * gap
        self._step = float(gap)
        if series[0].kind != _PLAIN and not self._is_grouped:  # What cannot be rolled can still be reached or passed.
            values = sorted({*values, *(values[0] + gap * at for at in range((values[-1] - values[0]) // gap))})
        self._runs = self._grouped(values) if self._is_grouped else [Run(each, each, float(each)) for each in values]
        self._figures = _figures(series)
        if self._is_grouped and series[0].kind == _PLAIN:
            self._figures = f"{series[0].noun} of each span of {number(self._step)}"
            self.lines.append(f"Outcomes are added up in spans of {number(self._step)}.")
        self._chances: list[tuple[Figure, Figure]] = []
        """Of each point, with the chance of anything else."""
        self._points = [self._points_of(each) for each in series]
        ends = [end for end in (view.least, view.most) if end is not None]
        self._marks = [float(end) for end in ends if values[0] <= end <= values[-1]]

    def _worth_drawing(self, values: list[Exact]) -> list[Exact]:
        if len(values) <= _MOST_NAMED:
            return values
        lows, highs = [], []
        for _, table, *_ in self._series:
            numbers, last = table.numbers or [], len(table.chances) - 1
            lows.append(numbers[min(last, bisect_left(table.at_most, _TAIL))])
            highs.append(numbers[max(0, last - bisect_left(table.at_least[::-1], _TAIL))])
        kept = values[bisect_left(values, min(lows)) : bisect_right(values, max(highs))]
        if len(kept) < 2 or len(kept) > 0.75 * len(values):
            return values
        ends = [f"below {outcome_text(kept[0])}"] * (kept[0] > values[0])
        ends += [f"above {outcome_text(kept[-1])}"] * (kept[-1] < values[-1])
        self.lines.append(f"Not drawn: outcomes {' or '.join(ends)}, under 0.01% in all.")
        return kept

    def _grouped(self, values: list[Exact]) -> list[Run]:
        """Spans of equal width. Evenly spaced outcomes are shared out equally, so that no bar is a false peak."""
        span = values[-1] - values[0]
        scale = math.lcm(*{value.denominator for value in values[:_MOST_BARS]})
        spacing = Fraction(math.gcd(*(int((value - values[0]) * scale) for value in values[:_MOST_BARS])), scale)
        is_even = spacing * 100 * len(values) > span and all((value - values[0]) % spacing == 0 for value in values)
        least = Fraction(span, _MOST_BARS)
        step = Fraction(spacing * max(1, round_step(least / spacing)) if is_even else round_step(least))
        start, middle = (values[0], (step - spacing) / 2) if is_even else (0, step / 2)
        self._step, whole_step = float(step), int(step) if step.denominator == 1 else step
        groups = ((at, list(group)) for at, group in groupby(values, lambda value: (value - start) // whole_step))
        return [Run(group[0], group[-1], float(start + at * step + middle)) for at, group in groups]

    def _points_of(self, series: Series) -> list[Point]:
        name, table, kind, _ = series
        numbers, points = table.numbers or [], []
        for first, last, middle in self._runs:
            start, stop = bisect_left(numbers, first), bisect_right(numbers, last)
            if kind == _AT_LEAST:
                x, rows, told = float(first), range(start, len(numbers)), f"{outcome_text(first)} or more"
            elif kind == _AT_MOST:
                x, rows, told = float(last), range(stop), f"{outcome_text(last)} or less"
            elif stop == 0 or start == len(numbers):
                continue
            else:
                x, rows, told = middle, range(start, stop), " to ".join(dict.fromkeys(map(outcome_text, (first, last))))
            chance, against = _chance(table, rows, kind)
            self._chances.append((chance, against))
            points.append(Point(x, float(chance), f"{name}, " * bool(name) + f"{told}: {percent(chance, against)}"))
        return points

    def draw(self, look: Look) -> Spec:
        width, height = plot_size(look)
        places = [point.x for points in self._points for point in points]
        low, high = min(places) - 0.6 * self._step, max(places) + 0.6 * self._step
        pixels = width * self._step / (high - low)
        x = measured("x", self._series[0].table.name, width, grid=False)
        x["scale"] = {"domain": [low, high], "nice": False, "zero": False}
        if not self._is_grouped and pixels >= max(breadth(number(place)) for place in places) + 7:
            x["axis"] |= ticks_at(places)
        elif self._is_whole:
            x["axis"]["tickMinStep"] = 1
        y = measured("y", self._figures, height, True)
        kind = self._series[0].kind
        top = 1 if kind != _PLAIN else 1.06 * max(point.y or 0 for points in self._points for point in points)
        y["scale"] = {"domain": [0, min(1, top) or 1], "nice": True}
        if len(self._series) == 1 and (kind == _PLAIN or (len(places) <= _MOST_STEPS and not self._is_grouped)):
            return {"width": width, "height": height, "layer": self._bars(look, x, y, pixels)}
        named = [(each.name, points) for each, points in zip(self._series, self._points, strict=True)]
        layers = line_layers(look, named, x, y)
        if self._marks:
            mark = {"type": "rule", "strokeDash": [4, 3], "color": look.ink, "aria": False}
            layers.append({"data": {"values": [{"x": at} for at in self._marks]}, "mark": mark, "encoding": {"x": x}})
        return {"width": width, "height": height, "layer": layers}

    def _bars(self, look: Look, x: Spec, y: Spec, pixels: float) -> list[Spec]:
        rows = [{"x": point.x, "y": point.y, "tip": clean(point.tip)} for point in self._points[0]]
        size = min(90, 0.86 * pixels) if pixels > 6 else pixels + 0.3
        layers: list[Spec] = [{"mark": {"type": "bar", "color": look.colours[0], "size": size}}]
        if asked := [row["x"] for row in rows if row["x"] in self._marks]:
            paler = {"condition": {"test": {"field": "x", "oneOf": asked}, "value": 1}, "value": 0.5}
            layers[0]["encoding"] = {"opacity": paler}
        for texts in self._labels():
            if all(breadth(text) + 2 <= pixels for text in texts):
                rows = [row | {"text": text} for row, text in zip(rows, texts, strict=True)]
                mark = {"type": "text", "baseline": "bottom", "dy": -3, "color": look.ink, "aria": False}
                layers.append({"mark": mark, "encoding": {"text": {"field": "text"}}})
                break
        return [{"data": {"values": rows}, "encoding": {"x": x, "y": y, **TOLD}, "layer": layers}]

    def _labels(self) -> list[list[str]]:
        """The figures over the bars, in full and then shorter."""
        shares = [
            min(float(chance), 1 - 1e-9) if against > 0 or chance <= 0 else 1 for chance, against in self._chances
        ]
        short = [[short_percent(share, decimals) for share in shares] for decimals in (1, 0)]
        return [[percent(*each) for each in self._chances], *short]


def _chance(table: Table, rows: range, kind: str) -> tuple[Figure, Figure]:
    """As `Table.chance_of`, without adding up a whole table of fractions for the sake of one row."""
    if kind != _PLAIN:
        return table.chance_of(rows)
    chance = math.fsum(max(float(each), math.ulp(0)) for each in table.chances[rows.start : rows.stop] if each)
    return chance, max(1 - chance, math.ulp(0)) if len(rows) < len(table.chances) or table.unresolved else 0


def _seat_bars(seats: Seats, look: Look) -> Spec:
    """A bar for each side, and a line at the fair share."""
    bars = [
        Bar(
            sides_words([side]),
            float(score),
            seats.text(score),
            interval=seats.intervals[side] if seats.intervals else None,
        )
        for side, score in enumerate(seats.scores)
    ]
    figures = ("Chance" if seats.is_chance else "Average") + ", with 95% intervals" * bool(seats.intervals)
    drawn = named_bars(look, bars, "", figures, seats.is_chance, whole=seats.is_chance)
    for row in drawn["data"]["values"]:  # No figure is written across the line.
        row["end"] = max(row["end"], float(seats.fair_share))
    return marked_bars(look, drawn, float(seats.fair_share), "fair share") if bars[1:] else drawn


def seats_chart(title: str, lines: Sequence[str], named: Sequence[tuple[str, Seats]]) -> Chart:
    """Several answers' seats, one under another."""
    parts = [(name, Part([], ["side 0"], partial(_seat_bars, seats))) for name, seats in named]
    return Chart(title, list(lines), lambda look: stacked(look, parts))


def odds_chart(opening: Sequence[str], table: Table, view: View, score: Figure, noun: str) -> Chart:
    """The chart of one answer, under the words that its report opens with."""
    title, *lines = opening
    if table.seats and max(map(size, table.seats.scores)) < _LARGEST:
        return Chart(title, lines, partial(_seat_bars, table.seats))
    if table.outcomes == [None] and 0 < size(score) < 1e300:
        bars = [Bar("score", float(score), number(score))]  # The rule returns nothing, and only scores.
        return Chart(title, lines, lambda look: named_bars(look, bars, "", "Average", False))
    return distribution_chart(title, lines, [("", table)], view, noun)
