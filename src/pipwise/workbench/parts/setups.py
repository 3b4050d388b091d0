"""The form of each thing that Balance can do. Each writes what is typed in it to the desk."""

import re
from collections.abc import Callable
from functools import partial
from typing import ClassVar

from pipwise.workbench.folder import EXAMPLE, examples
from pipwise.workbench.jobs.controls import About
from pipwise.workbench.jobs.rosters import ROSTER_ENDINGS
from pipwise.workbench.parts.axes import AxisLines, Offer, first_axes, offers
from pipwise.workbench.parts.basics import box, button, field, text
from pipwise.workbench.parts.desk import ROSTERS, SIDES, SWEEP, TUNE, WORTH, Desk
from pipwise.workbench.parts.pane import Pane
from pipwise.workbench.parts.rosters import RosterPicker
from pipwise.workbench.parts.strays import Answers
from pipwise.workbench.topic import Topic
from pipwise.workbench.visit import Visit
from pipwise.worths.levers import Lever

_HOW = "Values are a range such as 1..10, steps such as 0..20:5, or a list such as 2, 4, 8."
_HOW_FOR_LISTS = " Where one value has commas in it, part the values with semicolons."
_HOW_FOR_WAYS = " How a side plays may also be good, or sloppy-20 for 20% of picks at random."


def offers_for(about: About, topic: Topic) -> dict[str, Offer]:
    return offers(about, topic.goal, topic.policies, about.sides_with(topic.settings))


class Setup:
    question: ClassVar[str]
    name: ClassVar[str]
    purpose: ClassVar[str]
    start_words: ClassVar[str]

    def __init__(
        self,
        visit: Visit,
        desk: Desk,
        about: About,
        new_pane: Callable[[], Pane],
        on_change: Callable[[], None],
        on_enter: Callable[[], None],
    ) -> None:
        self._visit, self._desk, self._about, self._new_pane = visit, desk, about, new_pane
        self._on_change, self._on_enter = on_change, on_enter
        self.suits_rule = True
        text(self.purpose, "soft")
        self._draw()

    def _draw(self) -> None:
        raise NotImplementedError

    def keep(self) -> None:
        """Bring the desk up to date, and whatever follows the topic and the files."""
        raise NotImplementedError

    def varied(self) -> set[str]:
        """The parameters that it sets, in place of the settings."""
        return set(dict(self._desk.axes.get(self._desk.mode, ())))

    def is_ready(self) -> bool:
        return bool(self.varied())


class SweepSetup(Setup):
    question = "What if the numbers change?"
    name, start_words = "Sweep", "Draw it"
    purpose = "See how the odds change as one or two settings do."
    most_axes, suggested_axes = 2, 2

    def _draw(self) -> None:
        about, desk = self._about, self._desk
        if not (offered := offers_for(about, self._visit.topic)):
            self._nothing_to_vary()
        desk.suggested[desk.mode] = tuple(first_axes(offered, self.suggested_axes))
        axes = desk.axes.get(desk.mode) or desk.suggested[desk.mode]
        self._lines = AxisLines(offered, axes, self.most_axes, self._on_change, self._on_enter)
        if offered:
            has_lists = any(control.is_list for control in about.controls)
            text(_HOW + _HOW_FOR_LISTS * has_lists + _HOW_FOR_WAYS * bool(about.policies), "soft small")

    def _nothing_to_vary(self) -> None:
        rule = self._visit.topic.rule
        if not self._about.is_notation:
            text("This rule has no parameters. Give it some under Write, as in def fight(health=10).")
            return
        text("Put a letter in braces where a number should vary:")
        with box("line"):
            for number in list(re.finditer(r"\d+", rule))[:6]:
                varied = f"{rule[: number.start()]}{{n}}{rule[number.end() :]}"
                button(varied, partial(self._vary_in, varied)).classes("chip")

    def _vary_in(self, notation: str) -> None:
        self._visit.switch(notation)
        self._visit.show()

    def keep(self) -> None:
        self._lines.offer(offers_for(self._about, self._visit.topic))
        self._desk.axes[self._desk.mode] = self._lines.axes


class TuneSetup(SweepSetup):
    question = "Which numbers hit my target?"
    name, start_words = "Tune", "Find the nearest"
    purpose = "Find the settings whose score is nearest to a target. Every combination is tried."
    most_axes, suggested_axes = 3, 1

    def _draw(self) -> None:
        super()._draw()
        first, hint = ("even", "even or 40%") if self._about.sides else ("50%", "65% or 2.5")
        self._target = field("Target", self._desk.target or first, placeholder=f"such as {hint}").classes("target")
        self._target.on_value_change(self._on_change).on("keydown.enter", lambda: self._on_enter())

    def keep(self) -> None:
        super().keep()
        self._desk.target = (self._target.value or "").strip()

    def can_vary(self, lever: Lever) -> bool:
        return self._lines.has_room_for(lever.name)

    def vary(self, lever: Lever) -> None:
        self._lines.add(lever.name, lever.values)
        self._on_enter()


class RostersSetup(Setup):
    question = "Who beats whom?"
    name, start_words = "Rosters", "Match them up"
    purpose = "Match the stat blocks of a spreadsheet: CSV, TSV or xlsx, with headings and a row for each."

    def _draw(self) -> None:
        self._pickers: dict[str, RosterPicker] = {}
        if self._about.is_notation or not self._about.controls:
            text("A roster's columns set the parameters of a rule. Pick a rule that has some, such as slay.fight.")
            self.suits_rule = False
            return
        samples = [EXAMPLE + name for name in examples().names(*ROSTER_ENDINGS)]
        with box("rosters"):
            for side, label in SIDES.items():
                source, folder = self._desk.sources.get(side), self._visit.folder
                self._pickers[side] = RosterPicker(label, folder, samples, source, self._new_pane, self._on_change)
        game = self._visit.topic.rule.partition(".")[0]
        if own := [name for name in samples if name.rpartition("/")[2].startswith(f"{game}_")]:
            with box("line"):
                button("Use the samples", partial(self._use, own[0], own[-1]))
                text("Their stats are invented.", "soft small")

    def _use(self, rows: str, versus: str) -> None:
        self._pickers["versus"].choose(versus)
        self._pickers["rows"].choose(rows)

    def keep(self) -> None:
        self._desk.sources |= {side: picker.source for side, picker in self._pickers.items()}
        for side, picker in self._pickers.items():
            picker.read(self._desk.cells(self._visit.topic), side == "versus")

    def varied(self) -> set[str]:
        return {name for picker in self._pickers.values() for name in picker.parameters}

    def is_ready(self) -> bool:
        return any(picker.source for picker in self._pickers.values())

    def assign(self, answers: Answers) -> None:
        for is_opponent, own in answers.items():
            self._pickers["versus" if is_opponent else "rows"].assign(own)
        self._on_enter()


class WorthSetup(Setup):
    question = "What is +1 worth?"
    name, start_words = "Worth", "Weigh them"
    purpose = "See what one step of each setting is worth, and how much of another it takes to match it."

    def _draw(self) -> None:
        with box("line"):
            self._only = field("Only these", self._desk.only, placeholder="all, or names with commas").classes("only")
            self._budget = field("Seconds to take", self._desk.budget, placeholder="about 60").classes("amount")
        for each in (self._only, self._budget):
            each.on_value_change(self._on_change).on("keydown.enter", lambda: self._on_enter())

    def keep(self) -> None:
        self._desk.only, self._desk.budget = (self._only.value or "").strip(), (self._budget.value or "").strip()

    def is_ready(self) -> bool:
        return True


SETUPS: dict[str, type[Setup]] = {SWEEP: SweepSetup, TUNE: TuneSetup, ROSTERS: RostersSetup, WORTH: WorthSetup}
