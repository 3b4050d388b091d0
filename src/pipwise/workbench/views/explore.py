"""Explore: the odds of a rule, which follow its controls."""

from functools import partial
from typing import Any

from nicegui import ui

from pipwise.workbench.jobs.odds import Odds, Pin, Showing, odds
from pipwise.workbench.parts.basics import box, button, download, menu, segments, text
from pipwise.workbench.parts.comparison import ComparisonBox, is_played_alike
from pipwise.workbench.parts.odds import OddsBox
from pipwise.workbench.parts.panel import RulePanel
from pipwise.workbench.visit import Visit
from pipwise.workbench.worker import Problem

_SUMS = {"": "Exactly", "at-least": "At least", "at-most": "At most"}
_MOST_PINS = 6


class Explore:
    def __init__(self, visit: Visit) -> None:
        query = visit.query
        self._visit = visit
        self._showing = Showing(query.get("field", ""), query.get("sums", ""), "exact" in query)
        self._pins: list[Pin] = visit.kept.setdefault("pins", [])
        self._odds: Odds | None = None
        self._panel = RulePanel(visit, self._follow, self._query)
        with self._panel.main, box("card"):
            with box("line tools"):
                segments("Chances", _SUMS, self._showing.sums, lambda sums: self._change(sums=sums))
                self._fields = box()
                exact = ui.switch("Exact fractions", value=self._showing.exact)
                exact.on_value_change(lambda event: self._change(exact=event.value))
            self._pane = self._panel.pane()
            self._way_out, self._pane.on_problem = self._pane.on_problem, self._failed
            self._pane.on_slow = self._panel.offer_tolerance
            with self._pane.body:
                self._box = OddsBox()
                with self._box.under_chart:
                    with box("line"):
                        self._pin_button = button("Pin to compare", self._pin, icon="push_pin")
                        self._pin_button.visible = False
                        self._compare_button = button("Compare with another version", self._compare, icon="balance")
                        button("CSV", self._download, icon="download")
                        self._savers = self._box.chart.save_buttons()
                    self._pinned = box("pins", "ul", aria_label="Pinned results")
        with self._panel.main:
            self._comparison = ComparisonBox(visit, self._panel.mark)

    def _query(self) -> dict[str, str]:
        field, sums, exact = self._showing
        given = {"field": field, "sums": sums, "exact": "yes" * exact}
        return {key: value for key, value in given.items() if value} | self._comparison.query()

    def _change(self, **changes: Any) -> None:
        self._showing = self._showing._replace(**changes)
        self._panel.mark()
        self._solve()

    def _follow(self) -> None:
        self._solve()
        self._comparison.refresh()

    def _solve(self) -> None:
        self._pane.ask(self._show, odds, self._visit.topic, self._showing, list(self._pins))

    def _show(self, found: Odds) -> None:
        if not self._odds or (self._odds.fields, self._odds.field) != (found.fields, found.field):
            with self._fields.clear():
                if found.fields:
                    names = {"": "the whole outcome", **{name: name for name in found.fields}}
                    menu("Show", names, found.field, lambda name: self._change(field=name))
        self._odds = found
        self._box.show(found)
        has_seats = found.pin and found.pin.seats  # Their scores would leave no room for the words.
        self._glance("" if has_seats else found.score, found.answer[0] if found.score else "")
        self._pin_button.visible = self._compare_button.visible = found.pin is not None
        for saver in self._savers:
            saver.visible = found.picture is not None
        self._show_pins()

    def _failed(self, problem: Problem) -> None:
        self._way_out(problem)
        self._glance("", problem.message)

    def _glance(self, score: str, words: str) -> None:
        with self._panel.glance.clear():
            if score:
                text(score, "", "strong")
            if words:
                text(words, "", "span")

    def _pin(self) -> None:
        if self._odds and (pin := self._odds.pin):
            self._pins[:] = [*(each for each in self._pins if not each.is_like(pin)), pin][-_MOST_PINS:]
            self._show_pins()

    def _compare(self) -> None:
        self._comparison.open(self._visit.topic, is_first=False)

    def _unpin(self, pin: Pin) -> None:
        self._pins[:] = [each for each in self._pins if each is not pin]
        self._solve()

    def _show_pinned(self, pin: Pin) -> None:
        self._visit.go("explore", pin.topic.query() | self._query())

    def _show_pins(self) -> None:
        with self._pinned.clear():
            for pin in self._pins:
                with box("", "li", title=pin.answer):
                    text(pin.score, "", "strong")
                    text(pin.label(self._visit.folder), "name", "span")
                    if pin.is_current(self._visit.folder):
                        button("Show", partial(self._show_pinned, pin))
                        if is_played_alike(pin.topic, self._visit.topic):
                            button("Compare", partial(self._comparison.open, pin.topic, is_first=True))
                    button("Unpin", partial(self._unpin, pin))

    def _download(self) -> None:
        if self._odds:
            download(self._odds.csv, f"{self._visit.topic.rule}.csv")
