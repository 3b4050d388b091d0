"""The pieces that charts share: axes, legends, bars with names, and lines."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pipwise.render.charts.chart import LABEL_SIZE, Look, Spec, breadth, caption, clean, wrapped

GUTTER = 66
"""The pixels that an upright axis of figures takes, with what the last label of the other sticks out."""

TOLD: Spec = {"tooltip": {"field": "tip"}, "description": {"field": "tip"}}
"""Each row of data has a `tip`, for the pointer and for screen readers."""

FAILED = "\u00d7"
_SHAPES = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "triangle-right", "triangle-left")
_DASHES = ([1, 0], [7, 3], [2, 2], [8, 3, 2, 3], [12, 4], [4, 6])
_POINT_SPACING = 14
_LONGEST_LABEL, _MOST_LINES, _LINE = 200, 4, 12


class Bar(NamedTuple):
    name: str
    size: float | None
    text: str
    """Written at its end."""
    stands_out: bool = True
    key: str = ""
    """What a page that shows the chart knows it by."""
    interval: tuple[float, float] | None = None


class Part(NamedTuple):
    """One of several pictures."""

    lines: list[str]
    labels: Sequence[str]
    """What stands down its side."""
    draw: Callable[[Look], Spec]


class Point(NamedTuple):
    x: float
    y: float | None
    """None breaks the line."""
    tip: str
    key: str = ""


def look_up(labels: Sequence[str]) -> str:
    """An expression that gives the label for a position."""
    return json.dumps([clean(label[:_LONGEST_LABEL]) for label in labels]) + "[datum.value]"


def label_room(labels: Sequence[str], most: float) -> int:
    """The pixels for the widest of these labels."""
    longest = sorted(labels, key=len)[-20:]
    return round(min(most, max((breadth(clean(label)) for label in longest), default=0) + 4))


def named(field: str, title: str, labels: Sequence[str], length: float, **axis: object) -> Spec:
    """An encoding of positions, shown by their labels, along so many pixels."""
    return {
        "field": field,
        "type": "ordinal",
        "scale": {"domain": list(range(len(labels)))},
        "axis": {**_titled(title, length), "labelExpr": look_up(labels), "ticks": False, "labelPadding": 5, **axis},
    }


def measured(field: str, title: str, length: float, is_chance: bool = False, **axis: object) -> Spec:
    """An encoding of figures, along so many pixels."""
    ticks = {"tickCount": max(2, round(length / 60)), "labelOverlap": True, "labelSeparation": 6}
    return {
        "field": field,
        "type": "quantitative",
        "axis": {**_titled(title, length), "labelExpr": figure_labels(is_chance), **ticks, **axis},
    }


def ticks_at(values: Sequence[float]) -> Spec:
    """For an axis of figures, a tick at each of these."""
    return {"values": sorted(set(values)), "tickCount": len(values), "labelSeparation": 2}


def figure_labels(is_chance: bool) -> str:
    """An expression that writes a tick's value in few characters."""
    if is_chance:
        return "format(datum.value * 100, '.10~g') + '%'"
    return "format(datum.value, abs(datum.value) < 1e12 ? ',.12~g' : '.6~g')"


def short_percent(chance: float, decimals: int) -> str:
    """A chance in few characters. Only what is certain is 100%, and only what is impossible 0%."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    text, least = f"{chance:.{decimals}%}", 10.0 ** -(decimals + 2)
    if 0 < float(text[:-1]) < 100:
        return text
    return f"<{least:.{decimals}%}" if chance < 0.5 else f">{1 - least:.{decimals}%}"


def _titled(title: str, length: float) -> Spec:
    return {"title": wrapped(title, max(length, 150) / 1.1, 12)[:2], "titlePadding": 8}


def legend(look: Look, title: str, labels: Sequence[str], gutter: float = GUTTER, symbol: int = 34) -> Spec:
    """A key under the chart, in as many columns as fit."""
    room = look.width - gutter
    each = label_room(labels, room - symbol)
    return {
        "title": clean(title) or None,
        "titleLimit": room,
        "labelExpr": look_up(labels),
        "labelLimit": each,
        "orient": "bottom",
        "direction": "horizontal",
        "columns": max(1, int(room // (each + symbol + 10))),
        "symbolLimit": 0,
        "symbolOpacity": 1,
        "symbolStrokeWidth": 0,
    }


def named_bars(look: Look, bars: Sequence[Bar], names: str, figures: str, is_chance: bool, whole: bool = False) -> Spec:
    """Bars that lie down, in the order given. With `whole`, the axis runs to 100%."""
    labels = [bar.name for bar in bars]
    names_room = side_room(look, labels)
    width = max(40, look.width - names_room - label_room([bar.text for bar in bars], look.width * 0.3) - 50)
    folded = [_folded(label, names_room) for label in labels]
    height = len(bars) * max(30 if len(bars) < 9 else 19, _LINE * max(map(len, folded)) + 7)
    lifts = [-_LINE * (len(lines) - 1) / 2 for lines in folded]
    y = named("at", names, labels, height, **side_axis(names_room), labelLineHeight=_LINE)
    y["axis"] |= {"labelExpr": f"{json.dumps(folded)}[datum.value]", "labelOffset": {"expr": f"{lifts}[datum.value]"}}
    rows = [
        {
            "at": at,
            "figure": bar.size,
            "end": max(bar.size or 0, 0, *bar.interval or ()),
            "text": clean(bar.text),
            "opacity": 1 if bar.stands_out else 0.4,
            "tip": clean(f"{bar.name}: {bar.text}"),
            "key": bar.key,
        }
        | ({"low": bar.interval[0], "high": bar.interval[1]} if bar.interval else {})
        for at, bar in enumerate(bars)
    ]
    has_intervals = any(bar.interval for bar in bars)
    x = measured("figure", figures, width, is_chance)
    if whole or not any(bar.size for bar in bars):
        x["scale"] = {"domain": [0, 1]}
    opacity = {"field": "opacity", "type": "quantitative", "scale": None}
    return {
        "width": width,
        "height": height,
        "data": {"values": rows},
        "encoding": {"y": y, **TOLD},
        "layer": [
            {
                "mark": {"type": "bar", "color": look.colours[0], "height": {"band": 0.78}},
                "encoding": {"x": x, "opacity": opacity},
            },
            {
                "mark": {
                    "type": "text",
                    "align": "left",
                    "dx": 5,
                    "color": look.ink,
                    "limit": look.width * 0.3,
                    "aria": False,
                },
                "encoding": {"x": {"field": "end", "type": "quantitative"}, "text": {"field": "text"}},
            },
            *(whisker_layers("x", x | {"field": "low"}, {"color": {"value": look.ink}}) if has_intervals else ()),
        ],
    }


def marked_layer(look: Look, channel: str, axis: Spec, value: float, text: str, place: Spec) -> Spec:
    """A dashed line at a value of x or y, with a word at `place`."""
    rule = {"type": "rule", "strokeDash": [4, 3], "color": look.ink, "aria": False}
    marks = [{"mark": rule}, {"mark": {"type": "text", "text": text, "color": look.ink, **place}}]
    return {"data": {"values": [{axis["field"]: value}]}, "encoding": {channel: axis}, "layer": marks}


def marked_bars(look: Look, bars: Spec, value: float, text: str) -> Spec:
    """What `named_bars` gives, with a dashed line across it."""
    x = bars["layer"][0]["encoding"]["x"]
    line = marked_layer(look, "x", x, value, text, {"y": 0, "baseline": "bottom", "dy": -2})
    return {"width": bars.pop("width"), "height": bars.pop("height"), "layer": [bars, line]}


def whisker_layers(channel: str, low: Spec, shared: Spec) -> list[Spec]:
    """A line with caps along x or y, from the field of `low` to the field `high`."""
    cap = {"type": "tick", "size": 9, "thickness": 1.5, "opacity": 1, "aria": False}
    cap["orient"] = "vertical" if channel == "x" else "horizontal"
    line = {"type": "rule", "strokeWidth": 1.5, "aria": False}
    return [
        {"mark": line, "encoding": {**shared, channel: low, f"{channel}2": {"field": "high"}}},
        *({"mark": cap, "encoding": {**shared, channel: end}} for end in (low, low | {"field": "high"})),
    ]


def _folded(label: str, room: int) -> list[str]:
    """A long name on a few lines, since names may differ only at their ends."""
    lines = wrapped(label, room, LABEL_SIZE)
    return [*lines[: _MOST_LINES - 1], " ".join(lines[_MOST_LINES - 1 :])] if len(lines) > _MOST_LINES else lines


def side_room(look: Look, labels: Sequence[str]) -> int:
    """The pixels for these labels down the side of a picture."""
    return look.margin or label_room(labels, look.width * 0.38)


def side_axis(room: int) -> Spec:
    return {"labelLimit": room, "minExtent": room + 4, "maxExtent": room + 8}


def stacked(look: Look, parts: Sequence[tuple[str, Part]]) -> Spec:
    """Pictures one under another, each with its name and its own colours."""
    shared = look._replace(margin=max(side_room(look, part.labels) for _, part in parts))
    pictures = [part.draw(shared) | {"title": caption(look, name, part.lines)} for name, part in parts]
    return {"vconcat": pictures, "spacing": 28, "resolve": {"scale": {"fill": "independent"}}}


def plot_size(look: Look) -> tuple[int, int]:
    """The width and height inside two axes of figures."""
    return look.width - GUTTER - 16, min(320, max(220, look.width // 2))


def line_layers(
    look: Look, series: Sequence[tuple[str, Sequence[Point]]], x: Spec, y: Spec, key: str = ""
) -> list[Spec]:
    """A line for each series, told apart by its dashes and the shape of its points as well as by colour."""
    places = list(range(len(series)))
    every = [point.x for _, points in series for point in points]
    spacing = (max(every, default=0) - min(every, default=0)) * _POINT_SPACING / look.width
    rows = []
    for at, (_, points) in enumerate(series):
        last = float("-inf")
        for place, point in enumerate(points):
            is_end = place in (0, len(points) - 1) or None in (points[place - 1].y, points[place + 1].y)
            if marked := is_end or point.x - last >= spacing:
                last = point.x
            rows.append(point._asdict() | {"series": at, "marked": int(marked), "tip": clean(point.tip)})
    shown = legend(look, key, [name for name, _ in series]) | {"symbolSize": 110} if len(series) > 1 else None

    def by_series(kinds: Sequence[object]) -> Spec:
        scale = {"domain": places, "range": [kinds[at % len(kinds)] for at in places]}
        return {"field": "series", "type": "nominal", "scale": scale, "legend": shown}

    line = {"type": "line", "strokeWidth": 2, "aria": False}
    dots = {"type": "point", "filled": True, "size": 55, "opacity": 1}
    shared = {"x": x, "y": y, "color": by_series(look.colours)}
    opacity = {"field": "marked", "type": "quantitative", "scale": None}
    return [
        {
            "data": {"values": rows},
            "layer": [
                {"mark": line, "encoding": {**shared, "strokeDash": by_series(_DASHES)}},
                {"mark": dots, "encoding": {**shared, "shape": by_series(_SHAPES), "opacity": opacity, **TOLD}},
            ],
        }
    ]
