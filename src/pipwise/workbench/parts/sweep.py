"""A sweep on the page: the answer, the chart, what failed, the table and the downloads."""

import json
from collections.abc import Callable
from urllib.parse import parse_qsl

from nicegui import ui
from nicegui.events import GenericEventArguments

from pipwise.workbench.hints import for_page
from pipwise.workbench.jobs.cells import CellTable, Swept
from pipwise.workbench.parts.basics import box, headline, note_lines, text
from pipwise.workbench.parts.figures import ChartBox
from pipwise.workbench.parts.saves import SaveButtons
from pipwise.workbench.visit import Visit
from pipwise.worths.levers import Advice, Lever

_KEY_OF_MARK = "(e) => { const key = e.target.__data__?.datum?.key; if (key) emit(key); }"
_MOST_WHILE_SOLVING = 500
"""A longer table waits for the end, since drawing it again and again would slow the page."""


class CellsBox(ui.element, component="cells.js"):
    def show(self, table: CellTable) -> None:
        self.props["table"] = json.dumps(table._asdict())


class SweptBox:
    """`offer_lever` may add a button beside something else to vary."""

    def __init__(self, visit: Visit, is_current: Callable[[], bool], offer_lever: Callable[[Lever], None]) -> None:
        self._visit, self._offer_lever = visit, offer_lever
        self._swept: Swept | None = None
        with box("stack") as self.root:
            self._top = box("answer")
            self._warnings = box("stack")
            with box("picture").on("click", self._open_mark, js_handler=_KEY_OF_MARK):
                self._chart = ChartBox(bare=True)
            self._remarks = box("stack")
            with box("stack") as self._figures:
                self.saves = SaveButtons(visit, self._chart, is_current)
                with box():
                    self._caption = text("", "", "h2")
                    text("Pick a figure, here or in the chart, to explore its odds. Arrow keys move.", "soft small")
                    self._table = CellsBox().on("pick", lambda event: self._explore(str(event.args)))
                    self._table.show(CellTable("", [], [], 0))

    def show(self, swept: Swept, is_running: bool) -> None:
        self._swept = swept
        with self._top.clear():
            headline(swept.heading)
            for at, line in enumerate(swept.answer):
                text(line, "" if at else "lead")
            if swept.standings:
                with box("standings", "ul"):
                    for line in swept.standings:
                        text(line, "", "li")
        with self._warnings.clear():
            note_lines(swept.warnings)
            if swept.advice:
                self._advise(swept.advice)
        self._warnings.visible = bool(swept.warnings)
        self._chart.show(swept.picture)
        self.saves.offer(swept.book, swept.name)
        with self._remarks.clear():
            for where, *causes in swept.problems:
                with box("problem"):
                    text(for_page(where), "message")
                    text("\n".join(line.removeprefix("  ") for line in causes), "", "pre")
            for note in swept.notes:
                text(for_page(note), "soft small")
        self._figures.visible = bool(swept.table) and not (is_running and swept.size > _MOST_WHILE_SOLVING)
        if swept.table and self._figures.visible:
            self._caption.text = swept.table.caption
            self._table.show(swept.table)

    def _advise(self, advice: Advice) -> None:
        text(advice.lead)
        with box("levers", "ul"):
            for lever in advice.levers:
                with box("line", "li"):
                    text(lever.text, "", "span")
                    self._offer_lever(lever)

    def _open_mark(self, event: GenericEventArguments) -> None:
        if self._swept and (query := self._swept.marks.get(str(event.args))):
            self._explore(query)

    def _explore(self, query: str) -> None:
        self._visit.look("explore", dict(parse_qsl(query, keep_blank_values=True)))
