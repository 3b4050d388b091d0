"""Explore: the odds of a rule, which follow its controls, and the ways to compare them and to send them."""

from typing import Any

from nicegui import ui

from pipwise.workbench.jobs.odds import Odds, Showing, odds
from pipwise.workbench.jobs.spreadsheets import joined_csv
from pipwise.workbench.parts.basics import box, button, menu, segments, text
from pipwise.workbench.parts.comparison import ComparisonBox
from pipwise.workbench.parts.downloads import Downloads
from pipwise.workbench.parts.guide import asking, guide, odds_or_estimate
from pipwise.workbench.parts.odds import OddsBox
from pipwise.workbench.parts.panel import RulePanel
from pipwise.workbench.parts.pins import PinList
from pipwise.workbench.parts.report import ReportBox
from pipwise.workbench.topic import Topic
from pipwise.workbench.visit import Visit
from pipwise.workbench.worker import Problem

_SUMS = {"": "Exactly", "at-least": "At least", "at-most": "At most"}


class Explore:
    def __init__(self, visit: Visit) -> None:
        query = visit.query
        self._visit = visit
        self._showing = Showing(query.get("field", ""), query.get("sums", ""), "exact" in query)
        self._wanted = query.get("open", "")
        """The part that a question has led to."""
        self._odds: Odds | None = None
        self._panel = RulePanel(visit, self._follow, self._query, on_rule=self._forget)
        with self._panel.main:
            with box("card askings of-odds"):
                odds_or_estimate(visit)
                with asking("Is my new version better?"):
                    self._compare_button = button("Compare with another version", self._compare, icon="balance")
                self._report = ReportBox(visit, self._panel)
            with box("card"):
                self._lay_out_odds()
            self._comparison = ComparisonBox(visit, self._panel.mark)
            guide(visit, "More to ask about this rule")

    def _lay_out_odds(self) -> None:
        with box("line tools"):
            segments("Chances", _SUMS, self._showing.sums, lambda sums: self._change(sums=sums))
            self._fields = box()
            exact = ui.switch("Exact fractions", value=self._showing.exact)
            exact.on_value_change(lambda event: self._change(exact=event.value))
        self._pane = self._panel.pane()
        self._way_out, self._pane.on_problem = self._pane.on_problem, self._failed
        self._pane.on_slow = self._panel.offer_tolerance
        downloads = Downloads(self._visit, self._panel, self._pane)
        with self._pane.body:
            self._box = OddsBox()
            with self._box.under_chart:
                with box("line"):
                    self._pin_button = button("Pin to compare", self._pin, icon="push_pin")
                    downloads.file("CSV", "-odds.csv", self._csv)
                    self._savers = downloads.images(self._box.chart, "odds")
                self._pins = PinList(self._visit, self._change, self._show_pinned, self._compare_pinned)

    def _query(self) -> dict[str, str]:
        field, sums, exact = self._showing
        given = {"field": field, "sums": sums, "exact": "yes" * exact}
        return {key: value for key, value in given.items() if value} | self._comparison.query()

    def _change(self, **changes: Any) -> None:
        self._showing = self._showing._replace(**changes)
        self._panel.mark()
        if self._panel.about:
            self._solve()

    def _forget(self) -> None:
        """Another rule is on its way."""
        self._pane.start_over()
        self._report.forget()
        self._comparison.forget()

    def _follow(self) -> None:
        self._report.refresh()
        self._solve()
        wanted, self._wanted = self._wanted, ""
        if wanted == "compare":
            return self._compare()
        if wanted == "report":
            self._report.point_out()
        self._comparison.refresh()

    def _solve(self) -> None:
        self._pane.recall(self._show, odds, self._visit.topic, self._showing, self._pins.known)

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
        self._pin_button.visible = self._compare_button.enabled = found.pin is not None
        for saver in self._savers:
            saver.visible = found.picture is not None
        self._pins.draw()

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
        """The figures of a file that has changed can still be pinned, as those of the version before."""

        def pin() -> None:
            if self._odds and self._odds.pin:
                self._pins.add(self._odds.pin)

        self._pane.when_fresh("pin", pin)

    def _compare(self) -> None:
        self._comparison.open(self._visit.topic, is_first=False)

    def _compare_pinned(self, topic: Topic) -> None:
        self._comparison.open(topic, is_first=True)

    def _show_pinned(self, topic: Topic) -> None:
        self._visit.go("explore", topic.query() | self._query())

    def _csv(self) -> str:
        assert self._odds
        return joined_csv(self._odds.figures)
