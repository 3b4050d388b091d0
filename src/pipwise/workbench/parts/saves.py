"""The buttons that download a result of Balance."""

from collections.abc import Callable
from functools import partial

from pipwise.render.spreadsheets import Book
from pipwise.workbench.jobs.books import book_bytes
from pipwise.workbench.parts.basics import box, button, download
from pipwise.workbench.parts.figures import ChartBox
from pipwise.workbench.parts.pane import Pane
from pipwise.workbench.visit import Visit

_IMAGES = ("png", "svg")
_KINDS = ("csv", "xlsx", *_IMAGES)


class SaveButtons:
    """`is_current` is asked at each press, since a file may have changed before the page has seen it."""

    def __init__(self, visit: Visit, chart: ChartBox, is_current: Callable[[], bool]) -> None:
        self._chart, self._is_current = chart, is_current
        self._book: Book | None = None
        self._name = ""
        with box("line"):
            self._buttons = [button(kind.upper(), partial(self._save, kind), icon="download") for kind in _KINDS]
        self._saving = Pane(visit)

    def offer(self, book: Book | None, name: str) -> None:
        self._book, self._name = book, name

    def allow(self, is_allowed: bool) -> None:
        for each in self._buttons:
            each.enabled = is_allowed

    def _save(self, kind: str) -> None:
        if not (self._book and self._is_current()):
            return
        if kind in _IMAGES:
            self._chart.save(kind, self._name)
        else:
            self._saving.ask(partial(download, name=f"{self._name}.{kind}"), book_bytes, self._book, kind)
