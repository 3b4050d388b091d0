"""The report as one page. It may load nothing, and may run only its own script for the sliders."""

import json
from collections.abc import Sequence
from importlib.metadata import version
from importlib.resources import files
from itertools import product
from typing import Any, NamedTuple

from pipwise.api.reports.headings import heading
from pipwise.errors import in_a_row
from pipwise.render.markup import Content, Markup, markup, script_hash, tag
from pipwise.reports.answers import Answer
from pipwise.reports.drawings import bar, lines
from pipwise.reports.highlights import Highlight
from pipwise.reports.odds import answer_box, answer_section
from pipwise.reports.sliders import Sliders

TITLES = {
    "odds": "The odds",
    "sliders": "Try other settings",
    "card": "How to play it",
    "worth": "What each number is worth",
    "pace": "Pace",
    "review": "The review",
    "rule": "The rule",
}
"""The parts, in their order on the page."""

MAKER = "Pipwise"
_UNKNOWN = [0, "?", "The time ran out before this setting was worked out."]


class LeftOut(NamedTuple):
    part: str
    why: str


def page_of(
    answer: Answer, highlights: Sequence[Highlight], parts: dict[str, Markup], left_out: Sequence[LeftOut]
) -> str:
    title, *settings = heading(answer.question)
    bodies = with_gaps(parts, left_out)
    shown = [part for part in TITLES if bodies.get(part)]
    missing = in_a_row([f'"{TITLES[part]}"' for part, _ in left_out if part not in parts])
    main = tag(
        "main",
        tag("header", tag("h1", title), lines(settings, "p.soft")),
        answer_section(answer),
        tag("ul.highlights", map(_highlight, highlights), aria_label="What matters most") if highlights else None,
        tag("p.missing", f"Left out of this report: {missing}.") if missing else None,
        tag("nav", (tag("a", TITLES[part], href=f"#{part}") for part in shown), aria_label="Contents"),
        (tag("section", tag("h2", TITLES[part]), bodies[part], id=part) for part in shown),
        tag("footer", f"Made with {MAKER} {version('pipwise')}."),
    )
    script = _text_of("sliders.js") if "sliders" in parts else None
    may_run = script_hash(script) if script else "'none'"
    policy = f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src {may_run}"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="generator", content=MAKER),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("link", rel="icon", href="data:,"),
        tag("title", title),
        tag("style", _text_of("page.css")),
    )
    body = tag("body", main, script and tag("script", script, type="module"))
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"


def with_gaps(parts: dict[str, Markup], left_out: Sequence[LeftOut]) -> dict[str, Markup]:
    """Each part, with a word on what it lacks."""
    bodies = dict(parts)
    for part, why in left_out:
        opening = "Some of this part" if part in parts else "This part"
        bodies[part] = markup(bodies.get(part), tag("p.missing", f"{opening} was left out: {why}."))
    return bodies


def _text_of(name: str) -> Markup:
    return Markup(files(__package__).joinpath(name).read_text("utf-8"))


def _highlight(found: Highlight) -> Markup:
    return tag("li.problem" if found.is_problem else "li", tag("strong", found.title), found.text)


def sliders_section(found: Sliders) -> Markup:
    """Without a script, as in print, it still shows each slider's values with the others at their start."""
    scores = [stop.score for stop in found.stops if stop and stop.score is not None]
    low, high = (0, 1) if found.is_chance else (min([0, *scores]), max([0, *scores]))
    stops: list[list[Any]] = [
        [round(((low if stop.score is None else stop.score) - low) / (high - low or 1), 3), stop.figure, stop.sentence]
        if stop
        else _UNKNOWN
        for stop in found.stops
    ]
    at = dict(zip(product(*(range(len(each.labels)) for each in found.sliders)), stops, strict=True))
    starts = tuple(each.start for each in found.sliders)
    body: list[Content] = []
    for axis, (name, labels, start) in enumerate(found.sliders):
        rows = []
        for place, label in enumerate(labels):
            length, figure, _ = at[(*starts[:axis], place, *starts[axis + 1 :])]
            rows.append(
                tag("tr.here" if place == start else "tr", tag("td", label), tag("td.right", figure), bar(length))
            )
        knob = tag("input", type="range", id=f"slider{axis}", min=0, max=len(labels) - 1, value=start, hidden="")
        named = tag("label", f"{name}: ", tag("output", labels[start]), **{"for": f"slider{axis}"})
        body.append(tag("div.slider", named, knob, tag("table", tag("tbody", rows))))
    told = "These figures were worked out beforehand. The rest of the report is for the settings at its top."
    return markup(
        tag("p", told),
        tag("div.held", answer_box(*at[starts][1:]), aria_live="polite"),
        tag("div.sliders", body, data_stops=json.dumps(stops, separators=(",", ":"))),
        lines(found.notes, "p.soft"),
    )
