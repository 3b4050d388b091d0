"""The button that writes a report of the rule as it is set."""

from nicegui import ui

from pipwise.workbench.jobs.report import Written, write_report
from pipwise.workbench.parts.basics import box, button, download, file_name, note_lines, text
from pipwise.workbench.parts.guide import asking
from pipwise.workbench.parts.pane import Pane
from pipwise.workbench.parts.panel import RulePanel
from pipwise.workbench.visit import Visit


class ReportBox:
    def __init__(self, visit: Visit, panel: RulePanel) -> None:
        self._visit, self._panel = visit, panel
        with asking("How do I show it to others?"), box("line sending"):
            self._button = button("Report", self._write, icon="description")
            self._button.props["title"] = "All the answers, on one page to send"
            self._sliders = ui.select([], multiple=True, value=[], label="With sliders for")
            self._sliders.props("outlined dense options-dense")
        self._pane = Pane(visit)
        self._pane.root.classes("sent")

    def forget(self) -> None:
        """Give up any report of the rule before."""
        self._pane.drop()

    def refresh(self) -> None:
        """Follow a change of the topic. A report that is being written starts again, so that it is of this one."""
        assert self._panel.about
        controls = self._panel.about.controls
        names = [each.name for each in controls if each.kind in ("number", "switch", "choice") or each.is_dice]
        if names != self._sliders.options:
            self._sliders.set_options(names, value=[name for name in self._sliders.value if name in names])
        self._sliders.visible = bool(names)
        if self._pane.is_busy:
            self._write()
        else:
            self._pane.drop()

    def point_out(self) -> None:
        self._button.props("color=primary").classes(remove="plain")
        self._button.client.run_javascript(f"setTimeout(() => getHtmlElement({self._button.id})?.focus(), 100)")

    def _write(self) -> None:
        self._pane.body.clear()
        self._pane.ask(self._give, write_report, self._visit.topic, list(self._sliders.value))

    def _give(self, written: Written) -> None:
        download(written.html, written.name)
        text(f"{file_name(written.name)} is among your downloads.", "soft")
        note_lines(written.notes)
