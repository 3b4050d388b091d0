"""The settings in the panel: the rule's controls, the goal, and how each side plays."""

from collections.abc import Callable
from typing import Any, NamedTuple

from nicegui import ui

from pipwise.api.good_play import GOOD, SECONDS
from pipwise.workbench.jobs.controls import About, Control
from pipwise.workbench.parts.basics import box, button, field, link, text
from pipwise.workbench.parts.controls import Form
from pipwise.workbench.parts.tolerances import tolerance_menu, wider
from pipwise.workbench.parts.ways import WayMenu, policy_ways
from pipwise.workbench.topic import Topic
from pipwise.workbench.visit import Visit

_STANDS_IN = "Good play takes the place of best play, and of the solver, for every side."
_LEARNT_ONCE = "It is learnt once for these settings. To teach it anew, use Estimate."


def editing(topic: Topic) -> dict[str, str]:
    """The query that opens the rule in the editor, or a copy of it, with its settings and its goal."""
    source = {"file": topic.program} if topic.program else {"copy": topic.file or topic.rule}
    return source | topic.query()


class Offers(NamedTuple):
    """Which controls a view wants. Unless it `solves`, a side without a policy has good play."""

    policies: bool
    seconds: bool
    solves: bool


class Settings:
    """Each control changes `visit.topic`, and then calls `on_change`.

    The goal's box outlasts a change of rule, so that what is being typed in it is not lost.
    """

    def __init__(
        self, visit: Visit, offers: Offers, on_change: Callable[[], None], on_reset: Callable[[], None]
    ) -> None:
        self._visit, self._offers, self._on_change, self._on_reset = visit, offers, on_change, on_reset
        with box("settings", "details", data_opens="wide") as self._details:
            text("Settings", "", "summary")
            self._controls = box("stack own")
            with box("aims"):
                self._goal = field("Goal", visit.topic.goal).props("debounce=500")
                self._goal.on_value_change(lambda event: self._take_goal(event.value.strip()))
                self._aims = box("aims")
            self._of_ways = box("stack")
            self._foot = box("stack")
        self.clear()

    def clear(self) -> None:
        """Show no rule's controls."""
        self.about: About | None = None
        self.ways: list[WayMenu] = []
        self._tolerance: ui.select | None = None
        for part in (self._controls, self._aims, self._of_ways, self._foot):
            part.clear()

    def show(self, about: About) -> None:
        """The controls of a rule, as the topic sets them."""
        self.about, topic = about, self._visit.topic
        if (self._goal.value or "").strip() != topic.goal:
            self._goal.value = topic.goal
        with self._controls:
            if about.text:
                text(" ".join(about.text.partition("\n\n")[0].split()), "soft")
            if about.controls:
                self._form(about.controls)
        self._goal.props["placeholder"] = f"such as outcome{'[side]' * bool(about.sides)} >= 3"
        with self._aims:
            if about.policies and self._offers.policies:
                self._way_menus(about)
            if self._offers.solves and (about.has_secrets or topic.tolerance):
                self._tolerance = tolerance_menu(topic.tolerance, lambda step: self._change(tolerance=step))
        self._show_ways()
        if not about.is_notation:
            with self._foot, box("line"):
                button("Reset", self._on_reset)
                label = "Edit the rule" if topic.program else "Copy and change it"
                link(self._visit, label, "write", lambda: editing(self._visit.topic))
        if any(each.default is None and each.name not in topic.settings for each in about.controls):
            self._details.props["open"] = True

    def offer_tolerance(self, then: Callable[[], None] = lambda: None) -> None:
        """A button that accepts a wider bound, if the rule has secrets."""
        if (menu := self._tolerance) and (step := wider(self._visit.topic.tolerance)):

            def accept() -> None:
                menu.value = step
                then()

            button(f"Accept within {step}", accept)

    def seconds_field(self) -> ui.input:
        """A box for how long good play may learn."""
        made = field("Seconds to learn", self._visit.topic.seconds, placeholder=str(SECONDS))
        made.on_value_change(lambda event: self._change(seconds=event.value.strip()))
        return made.props("inputmode=decimal").classes("amount")

    def topic_with(self, *policies: str) -> Topic:
        """The topic with these policies in order of side, and without the arguments that none of them takes."""
        assert self.about
        gone = {each.name for each in self.about.arguments_for(*self.about.arguments)}
        gone -= {each.name for each in self.about.arguments_for(*policies)}
        settings = {name: value for name, value in self._visit.topic.settings.items() if name not in gone}
        return self._visit.topic._replace(settings=settings).played_by(policies)

    def play_by(self, *policies: str) -> None:
        self._visit.topic = self.topic_with(*policies)
        self._show_ways()
        self._change()

    def _take_goal(self, goal: str) -> None:
        if goal != self._visit.topic.goal:
            self._change(goal=goal)

    def _change(self, **changes: Any) -> None:
        self._visit.topic = self._visit.topic._replace(**changes)
        if "settings" in changes:
            self._follow_sides()
        self._on_change()

    def _follow_sides(self) -> None:
        """A side that leaves the table takes its menu and its policy along."""
        assert self.about
        topic = self._visit.topic
        if self.about.counted_by and self.ways and (sides := self.about.sides_with(topic.settings)) != len(self.ways):
            self._visit.topic = self.topic_with(*topic.policies[:sides])
            self._way_menus(self.about)
            if any(topic.policies[sides:]):
                self._show_ways()

    def _form(self, controls: list[Control]) -> None:
        """Controls for some of the settings, which leave the others as they are."""
        names = {each.name for each in controls}

        def change() -> None:
            others = {name: value for name, value in self._visit.topic.settings.items() if name not in names}
            self._change(settings=others | form.values)

        form = Form(
            controls, {name: text for name, text in self._visit.topic.settings.items() if name in names}, change
        )

    def _way_menus(self, about: About) -> None:
        topic, ways = self._visit.topic, {"": "best play", **policy_ways(about.policies)}
        if not self._offers.solves:
            ways[""] = "good play" if GOOD in about.policies else ways.pop(GOOD)
        for each in self.ways:
            each.root.delete()
        self.ways = []
        for side in range(about.sides_with(topic.settings)):
            way = "".join(topic.policies[side : side + 1])
            shown = "" if way == GOOD and GOOD not in ways else way
            label = f"Side {side} plays by"
            with self._aims:
                self.ways.append(WayMenu(label, ways, shown, lambda: self.play_by(*(each.way for each in self.ways))))

    def _show_ways(self) -> None:
        """The controls that go with how the sides play."""
        assert self.about
        chosen = self._visit.topic.policies
        with self._of_ways.clear():
            if arguments := self.about.arguments_for(*chosen):
                self._form(arguments)
            if GOOD in chosen and GOOD not in self.about.policies and self._offers.solves:
                text(_STANDS_IN, "soft")
                if self._offers.seconds:
                    self.seconds_field().props("debounce=800")
                    text(_LEARNT_ONCE, "soft")
