"""What each step is worth, on the page: the answer, the ranked chart, the exchange rates and the figures."""

from collections.abc import Callable

from pipwise.workbench.jobs.worth import Weighed
from pipwise.workbench.parts.basics import box, headline, note_lines, text
from pipwise.workbench.parts.figures import ChartBox, GridBox
from pipwise.workbench.parts.saves import SaveButtons
from pipwise.workbench.visit import Visit


class WeighedBox:
    def __init__(self, visit: Visit, is_current: Callable[[], bool]) -> None:
        with box("stack worth") as self.root:
            self._top = box("stack")
            with box("stack") as self._drawn:
                self._chart = ChartBox(bare=True)
                self.saves = SaveButtons(visit, self._chart, is_current)
            self._rest = box("stack sections")

    def show(self, weighed: Weighed) -> None:
        with self._top.clear():
            with box("answer"):
                headline(weighed.heading)
                for at, line in enumerate(weighed.answer):
                    text(line, "soft" if at else "lead")
            note_lines(weighed.notes)
        self._drawn.visible = bool(weighed.picture)
        self._chart.show(weighed.picture)
        self.saves.offer(weighed.book, weighed.name)
        with self._rest.clear():
            for title, sentences in weighed.sections:
                _section(title, sentences)
            if weighed.figures:
                with box("", "details"):
                    text("The figures", "", "summary")
                    GridBox(weighed.figures).props["aria-label"] = "The change from each step"


def _section(title: str, sentences: list[str]) -> None:
    with box("", "section"):
        name, _, meaning = title.partition(": ")
        text(name, "", "h2")
        if meaning:
            text(f"This is {meaning}.", "soft small")
        with box("", "ul"):
            for sentence in sentences:
                text(sentence, "", "li")
