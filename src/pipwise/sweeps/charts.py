"""A sweep as bars, lines or heat maps."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from pipwise.render.charts.chart import Chart, Look, Spec, clean
from pipwise.render.charts.grids import Edge, Grid, heat
from pipwise.render.charts.parts import (
    FAILED,
    TOLD,
    Bar,
    Point,
    line_layers,
    measured,
    named_bars,
    plot_size,
    ticks_at,
    whisker_layers,
)
from pipwise.render.figures import is_wide, rough_reach, rounded, size, tiny
from pipwise.sweeps.ranking import ends_of, slack
from pipwise.sweeps.results import Axis, Cell, Sweep
from pipwise.sweeps.text import heading_lines
from pipwise.sweeps.tunings import Tuning, tuning_answer
from pipwise.sweeps.words import (
    answer_text,
    interval_text,
    is_at_an_end,
    margin_text,
    margin_words,
    sampling_lines,
    score_text,
    standings_lines,
)

_MOST_LINES, _MOST_BARS, _MOST_PANELS = 6, 200, 36
_LARGEST = 1e300
_ROSTERS = {"rows": "entry", "versus": "opponent"}


class Reading(NamedTuple):
    """A cell as it is drawn."""

    at: tuple[int, ...]
    figure: float | None
    text: str
    interval: tuple[float, float] | None = None
    margin: str = ""


def sweep_chart(sweep: Sweep, tuning: Tuning | None = None) -> Chart:
    """One axis gives a line or bars, and two a heat map or a few lines; further axes give a heat map for each value.

    The cells may be in any order, and some may be missing. With `tuning`, lines and bars show its target, and
    heat maps outline the cells nearest to it.
    """
    drawing = _Drawing(sweep, float(tuning.target) if tuning and size(tuning.target) < _LARGEST else None)
    drawing.nearest = {cell.at for cell in tuning.nearest} if tuning else set()
    axes = sweep.axes
    varied = [at for at, axis in enumerate(axes) if len(axis.values) > 1]
    along = [at for at in varied if axes[at].is_numeric and max(map(size, axes[at].values)) < _LARGEST]
    few = [at for at in varied if at not in along and axes[at].kind not in _ROSTERS]
    answer = tuning_answer(tuning) if tuning else [answer_text(sweep), *sampling_lines(sweep), *standings_lines(sweep)]
    lines = [*heading_lines(sweep)[1:], *_single(sweep), *answer, *_gaps(sweep, drawing.readings)]
    lines[:0] = ["Warning: a roster has columns that give no parameter, so defaults stand in."] * bool(sweep.warnings)
    has_whiskers = any(reading.interval for reading in drawing.readings)
    whiskers = [f"The whiskers show the {'95% intervals' if sweep.n else 'bounds'}."] * has_whiskers
    if len(varied) == len(along) == 1:
        return Chart(sweep.title, lines + whiskers, partial(drawing.lines, along[0], None))
    if len(varied) < 2:
        bars = drawing.bars(varied[0] if varied else None)
        lines += [f"Only the first {_MOST_BARS} of {len(bars):,} are drawn."] * (len(bars) > _MOST_BARS)
        names = axis_title(axes[varied[0]]) if varied else ""
        return Chart(sweep.title, lines + whiskers, partial(drawing.drawn_bars, bars[:_MOST_BARS], names))
    if len(varied) == 2 and along and few and len(axes[few[0]].values) <= _MOST_LINES < 3 * len(axes[along[0]].values):
        return Chart(sweep.title, lines + whiskers, partial(drawing.lines, along[0], few[0]))
    ranked = sorted(varied, key=lambda at: (axes[at].kind not in _ROSTERS, -len(axes[at].values)))
    (down, across), rest = sorted(ranked[:2]), sorted(ranked[2:])
    panels = sorted({tuple(reading.at[at] for at in rest) for reading in drawing.readings})
    lines += [f"Only the first {_MOST_PANELS} of {len(panels):,} maps are drawn."] * (len(panels) > _MOST_PANELS)
    lines += [margin_words(sweep)] if sweep.n else []
    lines += ["A frame marks what is nearest to the target."] * bool(drawing.nearest)
    return Chart(sweep.title, lines, partial(drawing.heat_maps, down, across, rest, panels[:_MOST_PANELS]))


def axis_title(axis: Axis) -> str:
    return _ROSTERS.get(axis.kind, axis.name)


def mark_key(at: tuple[int, ...]) -> str:
    """The `key` in the data of a cell's mark."""
    return ",".join(map(str, at))


def _single(sweep: Sweep) -> list[str]:
    """The axes that have only one value."""
    told = " ".join(f"{axis.name}={axis.labels[0]}" for axis in sweep.axes if len(axis.values) == 1)
    return [f"For {told}"] * bool(told)


def _gaps(sweep: Sweep, readings: list[Reading]) -> list[str]:
    """What the picture lacks."""
    lines, whole = [], math.prod(len(axis.values) for axis in sweep.axes)
    if failed := [reading for reading in readings if reading.figure is None]:
        reasons = " or ".join(sorted({reading.text for reading in failed}))
        lines.append(f"{FAILED} marks {len(failed):,} of {whole:,} with no figure: {reasons}.")
    if len(readings) < whole:
        lines.append(f"Only {len(readings):,} of {whole:,} cells are here; the others are blank.")
    if unresolved := max((cell.unresolved for cell in sweep.cells), default=0):
        lines.append(f"Unresolved: up to {tiny(unresolved)} of the chance was cut off.")
    return lines


def _read(cell: Cell, is_chance: bool) -> Reading:
    if cell.score is None:
        return Reading(cell.at, None, "past a limit" if cell.past_limit else "failed")
    if not size(cell.score) < _LARGEST:
        return Reading(cell.at, None, "too large to draw")
    text, figure = score_text(cell, is_chance), float(cell.score)
    if cell.interval:
        told = f"{text} ({interval_text(cell, is_chance)})"
        return Reading(cell.at, figure, told, cell.interval, margin_text(slack(cell), is_chance))
    if is_wide(cell.error):
        low, high = (min(max(end, 0.0), 1.0) if is_chance else end for end in map(float, ends_of(cell)))
        figure = float(rounded(figure, cell.error))
        figure = min(max(figure, 1e-15), 1 - 1e-15) if is_chance else figure
        return Reading(cell.at, figure, text, (low, high), margin_text(rough_reach(cell.score, cell.error), is_chance))
    if is_at_an_end(cell, is_chance):
        return Reading(cell.at, float(is_chance and figure > 0.5), text)
    return Reading(cell.at, min(max(figure, 1e-15), 1 - 1e-15) if is_chance else figure, text)


class _Drawing:
    def __init__(self, sweep: Sweep, target: float | None) -> None:
        self._target = None if sweep.is_chance and not 0 <= (target or 0) <= 1 else target
        self._axes, self._is_chance = sweep.axes, sweep.is_chance
        self._labels = [[clean(label) for label in axis.labels] for axis in sweep.axes]
        self._told = [
            [f"{clean(axis.name)}={label}" for label in labels]
            for axis, labels in zip(sweep.axes, self._labels, strict=True)
        ]
        self.readings = [_read(cell, sweep.is_chance) for cell in sweep.cells]
        self.nearest: set[tuple[int, ...]] = set()
        self._tips = list(map(self._tip, self.readings))
        self.figures = f"{sweep.measure} ({'chance' if sweep.is_chance else 'average'})"

    def _tip(self, reading: Reading) -> str:
        return f"{', '.join([told[at] for told, at in zip(self._told, reading.at, strict=True)])}: {reading.text}"

    def bars(self, axis: int | None) -> list[Bar]:
        done = {0 if axis is None else reading.at[axis]: reading for reading in self.readings}
        bars = []
        for at, name in enumerate([""] if axis is None else self._labels[axis]):
            cell, figure, text, interval, _ = done.get(at) or Reading((), None, "")
            bars.append(
                Bar(
                    name,
                    figure,
                    f"{FAILED} {text}" if text and figure is None else text,
                    key=mark_key(cell),
                    interval=interval,
                )
            )
        return bars

    def drawn_bars(self, bars: Sequence[Bar], names: str, look: Look) -> Spec:
        spec = named_bars(look, bars, names, self.figures, self._is_chance)
        if self._target is None:
            return spec
        x = spec["layer"][0]["encoding"]["x"]
        target = self._target_layer(look, "x", x, {"y": 0, "baseline": "bottom", "dy": -2})
        return {"width": spec.pop("width"), "height": spec.pop("height"), "layer": [spec, target]}

    def _target_layer(self, look: Look, channel: str, axis: Spec, place: Spec) -> Spec:
        rule = {"type": "rule", "strokeDash": [4, 3], "color": look.ink, "aria": False}
        marks = [{"mark": rule}, {"mark": {"type": "text", "text": "target", "color": look.ink, **place}}]
        return {"data": {"values": [{axis["field"]: self._target}]}, "encoding": {channel: axis}, "layer": marks}

    def lines(self, along: int, by: int | None, look: Look) -> Spec:
        values = [float(value) for value in self._axes[along].values]
        names = [""] if by is None else self._labels[by]
        points = [[Point(value, None, "") for value in values] for _ in names]
        failed = []
        for reading, tip in zip(self.readings, self._tips, strict=True):
            at = reading.at[along]
            points[0 if by is None else reading.at[by]][at] = Point(
                values[at], reading.figure, tip, mark_key(reading.at)
            )
            failed += [{"x": values[at], "tip": tip, "key": mark_key(reading.at)}] * (reading.figure is None)
        width, height = plot_size(look)
        x = measured("x", self._axes[along].name, width, grid=False)
        x["scale"] = {"domain": [min(values), max(values)], "padding": 12, "nice": False, "zero": False}
        if all(value.is_integer() for value in values):
            x["axis"] |= ticks_at(values) if len(values) <= width / 30 else {"tickMinStep": 1}
        y = measured("y", self.figures, height, self._is_chance)
        if not (self._target or any(reading.figure for reading in self.readings)):
            y["scale"] = {"domain": [0, 1]}
        series = [(name, sorted(each, key=lambda point: point.x)) for name, each in zip(names, points, strict=True)]
        layers = line_layers(look, series, x, y, "" if by is None else self._axes[by].name)
        ranges = [
            {
                "x": values[each.at[along]],
                "y": each.interval[0],
                "high": each.interval[1],
                "series": 0 if by is None else each.at[by],
            }
            for each in self.readings
            if each.interval
        ]
        if ranges:
            colour = layers[0]["layer"][0]["encoding"]["color"]
            layers.append({"data": {"values": ranges}, "layer": whisker_layers("y", y, {"x": x, "color": colour})})
        if failed:
            mark = {"type": "text", "text": FAILED, "y": height, "fontSize": 22, "color": look.ink}
            layers.append({"data": {"values": failed}, "mark": mark, "encoding": {"x": x, **TOLD}})
        if self._target is not None:
            layers.append(self._target_layer(look, "y", y, {"x": width, "align": "right", "dy": -7}))
        return {"width": width, "height": height, "layer": layers}

    def heat_maps(self, down: int, across: int, rest: list[int], panels: Sequence[tuple[int, ...]], look: Look) -> Spec:
        edges = [Edge(axis_title(self._axes[at]), self._labels[at], self._axes[at].is_numeric) for at in (across, down)]
        titles = [", ".join(self._told[axis][at] for axis, at in zip(rest, each, strict=True)) for each in panels]
        grid = Grid(look, edges[0], edges[1], titles if rest else [])
        places = {panel: at for at, panel in enumerate(panels)}
        rows = [
            {"column": at[across], "row": at[down], "panel": panel, "figure": figure, "tip": tip, "key": mark_key(at)}
            | ({"framed": True} if at in self.nearest else {})
            | ({"margin": margin} if margin else {})
            for (at, figure, _, _, margin), tip in zip(self.readings, self._tips, strict=True)
            if (panel := places.get(tuple([at[axis] for axis in rest]))) is not None
        ]
        return heat(grid, rows, self.figures, self._is_chance)
