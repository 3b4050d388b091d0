"""The pace of a rule, on the page."""

from nicegui import ui

from pipwise.errors import capitalised
from pipwise.paces.words import Measure
from pipwise.workbench.jobs.pace import Paced
from pipwise.workbench.parts.basics import box, text
from pipwise.workbench.parts.downloads import Downloads
from pipwise.workbench.parts.figures import ChartBox


def show_pace(found: Paced, downloads: Downloads) -> None:
    text("How tense is it?", "", "h2")
    for measure in found.tensions:
        _show_measure(measure)
    if found.curves:
        with box("finding", "article"):
            text(f"{found.curves.title}, in sample plays", "", "h3")
            chart = ChartBox(found.curves, bare=True)
            with box("line"):
                downloads.images(chart, "pace")
    text(found.winning, "soft" * bool(found.tensions))
    if found.lengths:
        text("How long is a play?", "", "h2")
    for measure, picture in found.lengths:
        with _show_measure(measure):
            if picture:
                ChartBox(picture, bare=True)
    if found.about_lengths:
        text(found.about_lengths, "soft")


def _show_measure(measure: Measure) -> ui.element:
    with box("finding", "article") as shown:
        text(measure.title, "", "h3")
        text(f"{capitalised(measure.figure)}.")
        text(measure.definition, "soft")
    return shown
