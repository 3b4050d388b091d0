"""A sweep on the page: the answer, the chart, what failed, the table and the downloads."""

import json
from functools import partial
from urllib.parse import parse_qsl

from nicegui import ui
from nicegui.events import GenericEventArguments

from pipwise.workbench.hints import for_page
from pipwise.workbench.jobs.cells import CellTable, Swept
from pipwise.workbench.jobs.sweeps import sheet
from pipwise.workbench.parts.basics import box, button, download, headline, note_lines, text
from pipwise.workbench.parts.figures import ChartBox
from pipwise.workbench.parts.pane import Pane
from pipwise.workbench.visit import Visit

_KEY_OF_MARK = "(e) => { const key = e.target.__data__?.datum?.key; if (key) emit(key); }"
_MOST_WHILE_SOLVING = 500
"""A longer table waits for the end, since drawing it again and again would slow the page."""


class CellsBox(ui.element, component="cells.js"):
    def show(self, table: CellTable) -> None:
        self.props["table"] = json.dumps(table._asdict())


class SweptBox:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._swept: Swept | None = None
        self._top = box("answer")
        with box("picture").on("click", self._open_mark, js_handler=_KEY_OF_MARK):
            self._chart = ChartBox(bare=True)
        self._remarks = box("stack")
        with box("stack") as self._figures:
            with box("line"):
                for kind in ("csv", "xlsx"):
                    button(kind.upper(), partial(self._download, kind), icon="download")
                self._chart.save_buttons()
            self._saving = Pane(visit)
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
        self._chart.show(swept.picture)
        with self._remarks.clear():
            note_lines(swept.warnings)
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

    def _open_mark(self, event: GenericEventArguments) -> None:
        if self._swept and (query := self._swept.marks.get(str(event.args))):
            self._explore(query)

    def _explore(self, query: str) -> None:
        self._visit.go("explore", dict(parse_qsl(query, keep_blank_values=True)))

    def _download(self, kind: str) -> None:
        if swept := self._swept:
            name = f"{swept.heading[0]}{' partial' * (not swept.is_whole)}.{kind}"
            self._saving.ask(lambda data: download(data, name), sheet, swept.rows, kind)
