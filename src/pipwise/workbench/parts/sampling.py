"""The lines of Balance's form that say which figure is wanted, and whether it is solved or sampled."""

from collections.abc import Callable
from functools import partial

from nicegui import ui

from pipwise.api.good_play import GOOD
from pipwise.api.simulations import PLAYS
from pipwise.workbench.jobs.controls import About
from pipwise.workbench.jobs.orders import GAP
from pipwise.workbench.parts.basics import box, button, field, menu, text
from pipwise.workbench.parts.desk import WORTH, Desk
from pipwise.workbench.parts.panel import RulePanel
from pipwise.workbench.topic import Topic


class SamplingLines:
    def __init__(self, desk: Desk, panel: RulePanel, on_change: Callable[[], None]) -> None:
        self._desk, self._panel, self._on_change = desk, panel, on_change
        self._learns, self._sides = False, 0
        self._figure = box("line")
        with box("line sampling"):
            self._sample = ui.switch("Sample", value=desk.samples)
            self._sample.props["title"] = "Play each cell many times instead of solving it."
            self._plays = field("Plays for each cell", desk.plays, placeholder=f"{PLAYS:,}").classes("amount")
            self._seed = field("Seed", desk.seed, placeholder="any").classes("amount")
            self._seconds = panel.seconds_field()
        self._learning = text("Good play is always sampled, and is learnt anew for each cell.", "soft small")
        for each in (self._sample, self._plays, self._seed):
            each.on_value_change(on_change)

    def keep(self, topic: Topic, about: About) -> None:
        """Bring the desk up to date, and show only what applies."""
        desk = self._desk
        desk.samples, self._learns = bool(self._sample.value), desk.learns(topic, about)
        desk.plays, desk.seed = (self._plays.value or "").strip(), (self._seed.value or "").strip()
        self._plays.visible = self._seed.visible = desk.samples or self._learns
        self._seconds.visible = self._learning.visible = self._learns
        self._sample.visible = not self._learns
        self._plays.label = f"Plays for each {'step' if desk.mode == WORTH else 'cell'}"
        self._ask_for_figure(about.sides and about.sides_with(topic.settings))

    def _ask_for_figure(self, sides: int) -> None:
        """Where each side has a score."""
        seats = {str(side): f"side {side}" for side in range(sides)}
        figures = {"": "every seat", GAP: "the gap from best seat to worst", **seats} if sides else {}
        if self._desk.figure not in figures:
            self._desk.figure = ""
        self._figure.visible = bool(sides) and self._desk.mode != WORTH
        if sides != self._sides:
            self._sides = sides
            with self._figure.clear():
                menu("Look at", figures, self._desk.figure, self._look_at)

    def _look_at(self, figure: str) -> None:
        self._desk.figure = figure
        self._on_change()

    def offer(self, start: Callable[[], None]) -> None:
        """The ways out for cells that are too large to solve."""

        def sample(with_good_play: bool) -> None:
            self._sample.value = True
            if with_good_play:
                next(each for each in self._panel.ways if not each.way).menu.value = GOOD
            start()

        with box("note line"):
            text("Some cells are too large to solve.", "", "span")
            self._panel.offer_tolerance(start)
            if not (self._desk.samples or self._learns):
                button("Sample instead", partial(sample, False))
            if not self._learns and not all(each.way for each in self._panel.ways):
                button("Sample with good play", partial(sample, True))
