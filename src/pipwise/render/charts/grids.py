"""A grid of coloured cells, or several side by side: the frame of heat maps and of maps of best play."""

import json
import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from pipwise.render.charts.chart import LABEL_SIZE, Look, Spec, breadth, clean
from pipwise.render.charts.parts import (
    FAILED,
    TOLD,
    label_room,
    look_up,
    named,
    short_percent,
    side_axis,
    side_room,
)
from pipwise.render.figures import number

_TALLEST_CELL, _WIDEST_CELL = 34, 130
_TALLEST_GRID, _TALLEST_PANEL = 560, 300
_LINE = LABEL_SIZE + 3
_GAP = 16
_MOST_NAMES = 150
_INK = {"field": "ink", "type": "nominal", "scale": None}


class Edge(NamedTuple):
    """What runs along one side of a grid."""

    title: str
    labels: Sequence[str]
    is_numeric: bool = False
    """Whether labels may be skipped where they would crowd."""


class Grid:
    """Lays out the cells. Rows of data give their `column`, `row` and `panel`."""

    def __init__(self, look: Look, across: Edge, down: Edge, panels: Sequence[str], wanted: float = 36) -> None:
        """`wanted` is the least width of a cell for which panels are put side by side."""
        self.look, self._across, self._down, self._panels = look, across, down, panels
        self._names_room = side_room(look, down.labels)
        self.gutter = self._names_room + 42
        room, count = look.width - self.gutter - 8, len(across.labels)
        least = max(min(count * wanted, 290), label_room(panels, 280) * 1.2)
        self._columns = max(1, min(len(panels), int((room + _GAP) // (least + _GAP))))
        self._columns = math.ceil(max(1, len(panels)) / math.ceil(max(1, len(panels)) / self._columns))
        widest = _WIDEST_CELL if count > 1 else 3 * _WIDEST_CELL
        self.cell_width: float = min(widest, ((room + _GAP) / self._columns - _GAP) / count)
        tallest = min(_TALLEST_PANEL if panels else _TALLEST_GRID, look.width) / len(down.labels)
        lowest = 0 if down.is_numeric or len(down.labels) > _MOST_NAMES else _LINE + 2
        self.cell_height: float = max(lowest, min(_TALLEST_CELL - 10 * bool(panels), tallest))
        if self.cell_width >= 2:  # Whole pixels leave no seams.
            self.cell_width = int(self.cell_width) if self.cell_width > 4 else self.cell_width
        self.cell_height = int(self.cell_height) if self.cell_height > 2 else self.cell_height

    def fits(self, text: str) -> bool:
        """Whether the text can be written in a cell."""
        return self.cell_height >= LABEL_SIZE + 1 and breadth(text) + 2 <= self.cell_width

    def cells(self, colour: Spec) -> Spec:
        """The layer of coloured cells."""
        is_roomy = min(self.cell_width, self.cell_height) >= 9
        edges = {"stroke": self.look.paper, "strokeWidth": 1} if is_roomy else {}
        return {"mark": {"type": "rect", **edges}, "encoding": {"fill": colour, **TOLD}}

    def words(self) -> Spec:
        """The layer that writes the `text` of each row that has one, in its `ink`."""
        return {
            "transform": [{"filter": "datum.text"}],
            "mark": {"type": "text", "fontSize": LABEL_SIZE, "aria": False},
            "encoding": {"text": {"field": "text"}, "color": _INK, "tooltip": TOLD["tooltip"]},
        }

    def dots(self) -> Spec:
        """The layer that puts a dot on each row that is `tied`: in its corner, where the cell has room for words."""
        corner = {"xOffset": self.cell_width / 2 - 3.5, "yOffset": 3.5 - self.cell_height / 2} if self.fits("W") else {}
        size = min(16, self.cell_width * self.cell_height / 6)
        return {
            "transform": [{"filter": "datum.tied"}],
            "mark": {"type": "circle", "size": size, "opacity": 1, "aria": False, **corner},
            "encoding": {"color": _INK},
        }

    def frames(self) -> list[Spec]:
        """The layers that outline each row that is `framed`, in black on white so as to show on any colour."""
        thickness = min(5, self.cell_width / 3, self.cell_height / 3)
        strokes = ({"stroke": "#ffffff", "strokeWidth": thickness}, {"stroke": "#000000", "strokeWidth": thickness / 2})
        marks = ({"type": "rect", "filled": False, "aria": False, **stroke} for stroke in strokes)
        return [{"transform": [{"filter": "datum.framed"}], "mark": mark} for mark in marks]

    def spec(self, rows: list[Spec], layers: list[Spec], upward: bool = False) -> Spec:
        """The whole grid. With `upward`, the first row is at the bottom."""
        across, down = self._across, self._down
        width, height = self.cell_width * len(across.labels), self.cell_height * len(down.labels)
        needed = label_room(across.labels, 130) + 2
        is_turned = needed > self.cell_width and not (across.is_numeric and needed < 60)
        x = named("column", across.title, across.labels, width, labelAngle=-90 * is_turned, labelLimit=130)
        y = named("row", down.title, down.labels, height, **side_axis(self._names_room))
        x["axis"] |= _thinned(across, (_LINE - 2 if is_turned else needed) / self.cell_width)
        y["axis"] |= _thinned(down, (_LINE - 2) / self.cell_height)
        y["scale"]["reverse"] = upward
        grid = {"width": width, "height": height, "encoding": {"x": x, "y": y}, "layer": layers}
        if not self._panels:
            return {"data": {"values": rows}, **grid}
        header = {"title": None, "labelExpr": look_up(self._panels), "labelLimit": max(width, 90), "labelPadding": 4}
        return {
            "data": {"values": rows},
            "facet": {"field": "panel", "type": "ordinal", "header": header},
            "columns": self._columns,
            "spacing": _GAP,
            "spec": grid,
            "resolve": {"axis": {"x": "independent"}},
        }


def _thinned(edge: Edge, cells_a_label: float) -> Spec:
    """Label every cell, or every second, fifth, tenth and so on, from a round number if there is one."""
    steps = (times * 10**power for power in range(9) for times in (1, 2, 5))
    step = next(step for step in steps if step >= cells_a_label)
    if step == 1:
        return {"domain": False}
    shown = list(range(0, len(edge.labels), step))
    rounds = [at for at, label in enumerate(edge.labels) if label.isdecimal() and not int(label[-9:]) % step]
    if len(shown) <= 2 * len(rounds) and all(b - a >= 0.8 * cells_a_label for a, b in pairwise(rounds)):
        shown = rounds
    return {"domain": False, "ticks": True, "values": shown}


def heat(grid: Grid, rows: list[Spec], title: str, is_chance: bool, ends: tuple[float, float] | None = None) -> Spec:
    """A heat map of each row's `figure`, which is written in its cell if there is room, with its `margin`.

    None is marked as failed.
    """
    look = grid.look
    figures = {row["figure"] for row in rows} - {None}
    low, high = ends or (min(figures, default=0), max(figures, default=1))
    if high - low <= 1e-9 * max(abs(low), abs(high)):  # Colours would show only rounding.
        low, high = (0, 1) if is_chance or not high else (min(0, low), max(0, high))
    marks: dict[float | None, Spec] = {None: {"text": FAILED, "ink": look.ink}}
    for figure, text in _written(grid, figures, is_chance).items():
        marks[figure] = {"text": text, "ink": "#000000" if figure - low > 0.44 * (high - low) else "#ffffff"}
    room = look.width - grid.gutter - 10
    key = {"title": clean(title), "titleLimit": room, "orient": "bottom", **_ticks(low, high, is_chance)}
    colour = {
        "condition": {"test": "!isValid(datum.figure)", "value": look.faint},
        "field": "figure",
        "type": "quantitative",
        "scale": {"scheme": "viridis", "domain": [low, high]},
        "legend": {**key, "gradientLength": min(260, room), "gradientThickness": 12},
    }
    cells = grid.cells(colour)
    cells["mark"]["invalid"] = None
    frames = grid.frames() if any("framed" in row for row in rows) else []
    rows = [row | marks.get(row["figure"], {}) for row in rows]
    longer = {at: f"{row['text']} {row['margin']}" for at, row in enumerate(rows) if "text" in row and "margin" in row}
    if all(map(grid.fits, longer.values())):
        rows = [row | {"text": longer[at]} if at in longer else row for at, row in enumerate(rows)]
    return grid.spec(rows, [cells, *frames, grid.words()])


def _ticks(low: float, high: float, is_chance: bool) -> Spec:
    """The ends of a legend and its middle, with no more decimals than its span calls for."""
    values = [low, (low + high) / 2, high]
    decimals = max(0, math.ceil(1 - math.log10((high - low) * (100 if is_chance else 1))))
    labels = [short_percent(each, decimals) if is_chance else number(each, decimals + 1) for each in values]
    return {"values": values, "labelExpr": f"{json.dumps(labels)}[datum.index]"}


def _written(grid: Grid, figures: set[float], is_chance: bool) -> dict[float, str]:
    """Each figure with as many decimals as fit in a cell; none if even the shortest do not."""
    for decimals in (1, 0) if grid.fits("00") else ():
        texts = {each: short_percent(each, decimals) if is_chance else number(each, decimals + 1) for each in figures}
        if all(map(grid.fits, set(texts.values()))):
            return texts
    return {}
