"""A `Worth` as a ranked chart."""

from functools import partial

from pipwise.render.charts.chart import Chart, Look, Spec
from pipwise.render.charts.parts import Bar, named_bars
from pipwise.worths.results import Figures
from pipwise.worths.rows import Row, worth_rows
from pipwise.worths.words import opening

_MOST_ROWS = 24


def worth_chart(worth: Figures) -> Chart:
    rows = worth_rows(worth)
    left_out = [f"These are the first {_MOST_ROWS} of {len(rows)} parameters."] * (len(rows) > _MOST_ROWS)
    lines = [*worth.heading[1:], *opening(worth), *left_out]
    return Chart(worth.heading[0], lines, partial(_drawn, worth, rows[:_MOST_ROWS]))


def _drawn(worth: Figures, rows: list[Row], look: Look) -> Spec:
    """A step that helps side 0 has the first colour, and one that hurts it another. An unclear one is pale."""
    times, sides = 100 if worth.is_chance else 1, [(row, side) for row in rows for side in reversed(row.sides)]
    bars = []
    for row, (value, words, step) in sides:
        ends = step.interval
        if not ends and step.error and step.error > abs(step.change) / 100 and step.verdict != "nothing":
            ends = step.change - step.error, step.change + step.error
        name = f"{row.label}: {row.present} \u2192 {value}"
        text = words.partition(" (")[0]
        interval = ends and (times * ends[0], times * ends[1])
        bars.append(Bar(name, times * step.change, text, step.verdict != "unclear", step.parameter, interval))
    title = "Change, in percentage points" if worth.is_chance else "Change in the score"
    spec = named_bars(look, bars, "", title, False)
    sign = -1 if worth.minimize else 1
    for datum, (_, side) in zip(spec["data"]["values"], sides, strict=True):
        datum["colour"] = look.colours[0 if sign * side.step.change >= 0 else 4]
    spec["layer"][0]["encoding"]["color"] = {"field": "colour", "type": "nominal", "scale": None}
    return spec
