"""Buttons that give a result as a file, which is named for its question and never holds an earlier one's figures."""

from collections.abc import Callable
from functools import partial

from nicegui import ui

from pipwise.workbench.parts.basics import button, download
from pipwise.workbench.parts.figures import ChartBox
from pipwise.workbench.parts.pane import Pane
from pipwise.workbench.parts.panel import RulePanel
from pipwise.workbench.visit import Visit

_BEHIND = "These figures are out of date. Press Run it again first."


class Downloads:
    """A button that is pressed while the pane works waits, and then acts as its like in the new result would."""

    def __init__(self, visit: Visit, panel: RulePanel, pane: Pane) -> None:
        self._visit, self._panel, self._pane = visit, panel, pane
        self._latest: dict[str, tuple[ui.button, Callable[[], object]]] = {}

    def button(
        self, label: str, action: Callable[[], object], *, icon: str = "download", primary: bool = False
    ) -> ui.button:
        """For anything that is done with the figures on show."""
        made = button(
            label, partial(self._pane.when_fresh, label, partial(self._act, label)), icon=icon, primary=primary
        )
        self._latest[label] = made, action
        return made

    def file(self, label: str, ending: str, content: Callable[[], str | bytes]) -> ui.button:
        """`ending` follows the rule and its settings in the name, as in `-odds.csv`."""
        return self.button(label, lambda: download(content(), self._visit.topic.words + ending))

    def images(self, chart: ChartBox, what: str) -> list[ui.button]:
        def save(kind: str) -> None:
            chart.save(kind, f"{self._visit.topic.words}-{what}")

        return [self.button(kind.upper(), partial(save, kind)) for kind in ("png", "svg")]

    def _act(self, label: str) -> None:
        made, action = self._latest[label]
        with self._pane.root:
            if self._panel.is_behind():
                ui.notify(_BEHIND)
            elif made.visible and not made.is_deleted:
                action()
