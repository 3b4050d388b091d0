"""The button that writes a report of the rule as it is set."""

from nicegui import ui

from pipwise.workbench.jobs.controls import About
from pipwise.workbench.jobs.report import Written, write_report
from pipwise.workbench.parts.basics import box, button, download, file_name, note_lines, text
from pipwise.workbench.parts.pane import Pane
from pipwise.workbench.visit import Visit


class ReportBox:
    def __init__(self, visit: Visit, about: About) -> None:
        self._visit = visit
        names = [each.name for each in about.controls if each.kind in ("number", "switch", "choice") or each.is_dice]
        with box("report"):
            with box("line"):
                button("Report", self._write, icon="description").props["title"] = (
                    "All the answers, on one page to send"
                )
                self._sliders = ui.select(names, multiple=True, value=[], label="With sliders for")
                self._sliders.props("outlined dense options-dense").visible = bool(names)
            self._pane = Pane(visit)

    def _write(self) -> None:
        self._pane.body.clear()
        self._pane.ask(self._give, write_report, self._visit.topic, list(self._sliders.value))

    def _give(self, written: Written) -> None:
        download(written.html, written.name)
        text(f"{file_name(written.name)} is among your downloads.", "soft")
        note_lines(written.notes)
