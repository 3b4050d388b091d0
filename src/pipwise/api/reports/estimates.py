"""The report of `estimate`: the score, what kind of play it is, the other policies, and the learning curve."""

from typing import TYPE_CHECKING, Any

from pipwise.api.question import Question
from pipwise.api.reports.data import simulation_data
from pipwise.api.reports.headings import figures_words, heading
from pipwise.api.reports.odds import decimals_for, sampled_answer
from pipwise.errors import capitalised
from pipwise.render.bars import statistics_lines, table_lines
from pipwise.render.display import chart_of
from pipwise.render.figures import counted, number, percent, within
from pipwise.render.layout import Page, columns, paragraphs
from pipwise.render.table import Table, View

if TYPE_CHECKING:
    from pipwise.api.estimates import Estimate
    from pipwise.render.charts.chart import Chart, Look, Spec

_BAR = 24
_UNSEEN = 1e-6
"""A bound below this would change no digit that is shown."""


def estimate_text(question: Question, found: "Estimate", table: Table, view: View, page: Page) -> str:
    has_outcomes = any(outcome is not None for outcome, _ in found.table)
    return paragraphs(
        [
            heading(question),
            [*sampled_answer(question, found, table, view), *page.wrap(kind_of_play(found))],
            columns(rival_rows(found), "<><"),
            _curve_lines(found, page),
            table_lines(table, view, page, False) if has_outcomes else [],
            statistics_lines(table),
        ]
    )


def kind_of_play(found: "Estimate") -> str:
    player = found.player
    if not found.has_choices:
        return "No choice was left to good play, so there was nothing to learn."
    if player.is_best:
        exactly = "" if found.best_score is None else f" Its true score is {_figure(found, found.best_score, None)}."
        if found.best_score is not None and (found.best_error or 0) > _UNSEEN * max(1, abs(found.best_score)):
            best = f"{_figure(found, found.best_score, None)} ({within(found.best_error)})"
            exactly = f" That is close to best play, whose score is {best}."
        return f"The rule proved small enough to solve, so good play uses the solver's own strategy.{exactly}"
    learnt = (
        f"It was learnt from {counted(player.plays, 'play')} in {counted(max(1, round(player.seconds)), 'second')}."
    )
    return f"This is good play, and not best play, which may do better. {learnt}"


def _figure(found: "Estimate", score: float, interval: tuple[float, float] | None) -> str:
    return percent(score) if found.is_chance else number(score, decimals_for(interval))


def _with_interval(found: "Estimate", score: float, interval: tuple[float, float] | None) -> list[str]:
    ends = " to ".join(_figure(found, end, interval) for end in interval or ())
    return [_figure(found, score, interval), ends and f"({ends})"]


def rival_rows(found: "Estimate") -> list[list[str]]:
    """Good play and each policy: its name, its score, and its interval or why it has none."""
    rows = [
        [
            "random play" if name == "random" else f"policy {name}",
            *(_with_interval(found, played.score, played.interval) if played else ["?", f"not measured: {trouble}"]),
        ]
        for name, played, trouble in found.rivals
    ]
    return [["good play", *_with_interval(found, found.score, found.interval)], *rows] if rows else []


def curve_heading(found: "Estimate") -> str:
    against = ", as side 0 against the finished player" * found.player.has_two_sides
    return f"The learning curve, with the same dice at each stage{against}"


def curve_verdict(found: "Estimate") -> str:
    if found.player.is_improving is None:
        return "It learnt too briefly to tell whether more time would help."
    if found.player.is_improving:
        return "It still improved in the second half of its learning, so more time may help."
    return "These plays show no gain from the second half of its learning, so more time may not help much."


def _curve_lines(found: "Estimate", page: Page) -> list[str]:
    if not (found.has_choices and (curve := found.player.curve)):
        return []
    scores = [point.score for point in curve if point.score is not None]
    low, high = min([0, *scores]), max([0, *scores])
    rows = [
        [f"after {counted(plays, 'play')}", "?", "its plays went on too long", ""]
        if score is None
        else [
            f"after {counted(plays, 'play')}",
            *_with_interval(found, score, interval),
            page.bar((score - low) / (high - low or 1), _BAR),
        ]
        for plays, _, score, interval in curve
    ]
    return [f"{curve_heading(found)}:", *columns(rows, "<><<"), *page.wrap(curve_verdict(found))]


def estimate_data(found: "Estimate", table: Table, view: View) -> dict[str, Any]:
    """What `estimate --json` gives."""
    player = found.player
    return simulation_data(found, table, view) | {
        "play": "good",
        "solved": player.is_best,
        "best_score": found.best_score,
        "best_error": found.best_error,
        "learnt": {"plays": player.plays, "seconds": player.seconds, "improving": player.is_improving},
        "curve": [point._asdict() for point in player.curve],
        "policies": [
            {"name": name, "trouble": trouble or None}
            | {key: played and getattr(played, key) for key in ("score", "interval", "n")}
            for name, played, trouble in found.rivals
        ],
    }


def estimate_chart(question: Question, found: "Estimate", table: Table, view: View) -> "Chart":
    """The learning curve, or the outcomes where there is none."""
    return curve_chart(question, found) if found.player.curve else chart_of(found, table, view)


def curve_chart(question: Question, found: "Estimate") -> "Chart":
    from pipwise.render.charts.chart import Chart
    from pipwise.render.charts.parts import Point, line_layers, measured, plot_size

    known = [point for point in found.player.curve if point.score is not None and point.interval]
    tips = [f"After {counted(each.plays, 'play')}: {' '.join(_with_interval(found, *each[2:]))}" for each in known]  # type: ignore[arg-type]
    points = [Point(each.plays, each.score, tip) for each, tip in zip(known, tips, strict=True)]
    spans = [{"x": each.plays, "y": each.interval[0], "top": each.interval[1]} for each in known if each.interval]
    title, *settings = heading(question)

    def draw(look: "Look") -> "Spec":
        width, height = plot_size(look)
        x = measured("x", "Plays learnt from", width, grid=False) | {"scale": {"padding": 12, "nice": False}}
        name = capitalised(figures_words(question, found.is_chance))
        y = measured("y", name, height, found.is_chance) | {"scale": {"zero": False}}
        mark = {"type": "rule", "color": look.colours[0], "aria": False}
        bars = {"data": {"values": spans}, "mark": mark, "encoding": {"x": x, "y": y, "y2": {"field": "top"}}}
        return {"width": width, "height": height, "layer": [bars, *line_layers(look, [("", points)], x, y)]}

    told = f"{curve_heading(found)}. Each bar is a 95% interval."
    return Chart(title, [*settings, kind_of_play(found), told, curve_verdict(found)], draw)
