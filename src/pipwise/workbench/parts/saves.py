"""The buttons that download a result of Balance."""

from collections.abc import Callable
from functools import partial

from pipwise.render.spreadsheets import Book
from pipwise.workbench.folder import EXAMPLE
from pipwise.workbench.jobs.books import book_bytes
from pipwise.workbench.parts.basics import box, button, download
from pipwise.workbench.parts.figures import ChartBox
from pipwise.workbench.parts.pane import Pane
from pipwise.workbench.visit import Visit


class SaveButtons:
    """`is_current` is asked at each press, since a file may have changed before the page has seen it."""

    def __init__(self, visit: Visit, chart: ChartBox, is_current: Callable[[], bool]) -> None:
        self._visit, self._is_current = visit, is_current
        self._book: Book | None = None
        self._words = ""
        with box("line"):
            self._buttons = [
                button(kind.upper(), partial(self._save, kind), icon="download") for kind in ("csv", "xlsx")
            ]
            self._buttons += chart.save_buttons()
        self._saving = Pane(visit)

    def offer(self, book: Book | None, words: str) -> None:
        """The file is named for the rule, and then with these words."""
        self._book, self._words = book, words

    def allow(self, is_allowed: bool) -> None:
        for each in self._buttons:
            each.enabled = is_allowed

    def _save(self, kind: str) -> None:
        if self._book and self._is_current():
            rule = self._visit.topic.rule.removeprefix(EXAMPLE).replace(".py:", " ").removesuffix(".py")
            name = f"{rule[:60]} {self._words}.{kind}"
            self._saving.ask(lambda data: download(data, name), book_bytes, self._book, kind)
