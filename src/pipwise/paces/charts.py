"""The chart of a rule's pace: the chance of winning through sample plays, and the length of a play."""

from functools import partial

from pipwise.errors import capitalised
from pipwise.paces.measures import Curve, Spread
from pipwise.paces.results import PaceFigures, spreads_of
from pipwise.paces.words import curve_words, grouped, length_measures, pace_answer, winning_words
from pipwise.render.charts.chart import Chart, Look, Spec, caption
from pipwise.render.charts.parts import TOLD, Point, line_layers, measured, named, plot_size
from pipwise.render.figures import percent

_MOST_POINTS, _MOST_BARS = 400, 40


def pace_chart(pace: PaceFigures) -> Chart:
    def draw(look: Look) -> Spec:
        pictures = []
        if pace.tension:
            title = f"{capitalised(pace.followed)}, in {len(pace.tension.curves)} sample plays"
            pictures.append(_curves(pace.tension.curves, look) | {"title": caption(look, title, [pace.winning])})
        spreads = spreads_of(pace)
        for (name, spread), told in zip(spreads.items(), length_measures(pace), strict=True):
            if len(spread.chances) > 1 or not pictures:
                title = f"{told.title} in a play"
                lines = [f"{capitalised(told.figure)}.", told.definition]
                pictures.append(_bars(name, spread, look) | {"title": caption(look, title, lines)})
        own_keys = {"legend": {"color": "independent", "shape": "independent", "strokeDash": "independent"}}
        return {"vconcat": pictures or [_bars("rolls", pace.rolls, look)], "spacing": 28, "resolve": own_keys}

    lines = [*pace.heading[1:], pace_answer(pace), pace.label, *[winning_words(pace)] * (not pace.tension)]
    return Chart(pace.heading[0], lines, draw)


def curves_chart(pace: PaceFigures) -> Chart | None:
    """The sample plays alone."""
    if not pace.tension:
        return None
    return Chart(capitalised(pace.followed), [*pace.heading, pace.label], partial(_curves, pace.tension.curves))


def spread_chart(pace: PaceFigures, name: str) -> Chart:
    """The rounds, the rolls or the choices alone."""
    lines = [*pace.heading, pace.label]
    return Chart(f"{name.title()} in a play", lines, partial(_bars, name, spreads_of(pace)[name]))


def _curves(curves: list[Curve], look: Look) -> Spec:
    width, height = plot_size(look)
    series = []
    for number, curve in enumerate(curves, 1):
        points = list(zip(curve.steps, curve.chances, strict=True))
        points = [*points[: -1 : 1 + len(points) // _MOST_POINTS], points[-1]]
        told = [Point(step, chance, f"Play {number}, after {step:,}: {percent(chance)}") for step, chance in points]
        series.append((f"Play {number}: {curve_words(curve)}", told))
    x = measured("x", "Rolls and choices made", width, tickMinStep=1)
    y = measured("y", "Chance", height, True, values=[0, 0.25, 0.5, 0.75, 1]) | {"scale": {"domain": [0, 1]}}
    return {"width": width, "height": height, "layer": line_layers(look, series, x, y)}


def _bars(name: str, spread: Spread, look: Look) -> Spec:
    width, height = plot_size(look)[0], 130
    rows = grouped(spread, _MOST_BARS)
    labels = [counts.partition(" to ")[0].replace(" or more", "+") for counts, _ in rows]
    values = [{"at": at, "p": p, "tip": f"{counts} {name}: {percent(p)}"} for at, (counts, p) in enumerate(rows)]
    return {
        "width": width,
        "height": height,
        "data": {"values": values},
        "mark": {"type": "bar", "color": look.colours[0]},
        "encoding": {
            "x": named("at", name.title(), labels, width, labelAngle=0, labelOverlap=True, labelSeparation=6),
            "y": measured("p", "Share of plays", height, True),
            **TOLD,
        },
    }
