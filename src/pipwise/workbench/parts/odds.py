"""The odds of a rule on the page: the answer, the chart and the tables."""

from pipwise.api.oversights import doubts_apart
from pipwise.workbench.jobs.odds import Odds
from pipwise.workbench.parts.basics import box, headline, note_lines, text
from pipwise.workbench.parts.figures import ChartBox, GridBox


class OddsBox:
    def __init__(self) -> None:
        self._top = box("answer", aria_live="polite")
        self.chart = ChartBox(bare=True)
        self._caption = text("", "soft lines")
        self.under_chart = box("stack")
        self._rest = box("stack")

    def show(self, odds: Odds) -> None:
        doubts, notes = doubts_apart(odds.notes)
        with self._top.clear():
            headline(odds.heading)
            with box("figure"):
                if odds.score:
                    text(odds.score, "score" + " several" * bool(odds.pin and odds.pin.seats), "strong")
                text("\n".join(odds.answer), "lines")
            note_lines(doubts)
        self.chart.show(odds.picture)
        self._caption.text, self._caption.visible = odds.caption, bool(odds.caption)
        with self._rest.clear():
            note_lines(notes)
            if odds.text:
                text(odds.text, "report", "pre")
            for grid in odds.grids:
                GridBox(grid)
