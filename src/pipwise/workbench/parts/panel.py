"""The panel beside a rule's results: which rule it is, its controls, the goal and the policies."""

from collections.abc import Callable
from typing import Any

from nicegui import ui

from pipwise.api.good_play import GOOD, SECONDS
from pipwise.workbench.folder import rule_file
from pipwise.workbench.jobs.controls import About, Control, about_rule
from pipwise.workbench.parts.basics import box, button, field, link, text
from pipwise.workbench.parts.controls import Form
from pipwise.workbench.parts.pane import Pane
from pipwise.workbench.parts.report import ReportBox
from pipwise.workbench.parts.tolerances import tolerance_menu, wider
from pipwise.workbench.parts.ways import WayMenu, policy_ways
from pipwise.workbench.topic import Topic
from pipwise.workbench.visit import Visit
from pipwise.workbench.worker import Problem

ESTIMATE_NOW = "estimate now"
"""What a visit keeps from a press of an Estimate button until that view opens. An address alone starts nothing."""

_WATCH_SECONDS = 0.5
_STANDS_IN = "Good play takes the place of best play, and of the solver, for every side."
_LEARNT_ONCE = "It is learnt once for these settings. To teach it anew, use Estimate."


def may_run(visit: Visit, file: str | None) -> bool:
    """Whether the user has asked to run this file of theirs, if there is one. If not, ask them."""
    if file is None or file in visit.trusted:
        return True
    rule_file(visit.folder, file)

    def agree() -> None:
        visit.trusted.add(file)
        visit.show()

    with box("card gate"):
        text(f"Run {file}?", "", "h1")
        text("This file is a program, and runs with your rights. Opening an address never runs one.")
        with box("line"):
            button("Run it", agree, primary=True, icon="play_arrow")
            link(visit, "Read it first", "write", lambda: {"file": file})
    return False


class RulePanel:
    """Lays out a view of `visit.topic`. Put the results in `main`.

    `on_change` is called once the rule is known, when `about` says what it is, and after each change of the topic.
    `extra` gives what else the view keeps in the address. Unless it `solves`, a side without a policy has good play.
    """

    def __init__(
        self,
        visit: Visit,
        on_change: Callable[[], None],
        extra: Callable[[], dict[str, str]] = dict,
        *,
        about: Callable[..., About] = about_rule,
        with_policies: bool = True,
        with_seconds: bool = True,
        solves: bool = True,
    ) -> None:
        self._with_policies, self._with_seconds, self._solves = with_policies, with_seconds, solves
        self.ways: list[WayMenu] = []
        self._tolerance: ui.select | None = None
        self.about: About | None = None
        self._visit, self._on_change, self._extra = visit, on_change, extra
        self._stamps = visit.folder.stamps(visit.topic.program)
        with box("split"):
            with box("side card", "aside", aria_label="The rule and its settings"):
                rule = field("Rule or dice", visit.topic.rule).classes("rule-box")
                rule.on("keydown.enter", lambda: visit.pick((rule.value or "").strip(), visit.view))
                self._settings = box()
                self.glance = box("glance", aria_hidden="true")
                """For the answer in brief, which a phone keeps in sight while the settings are open."""
            with box("main") as self._results:
                self._changed = box("stack", role="status")
                self._pane = self.pane()
                self.main = self._pane.body
        self.main.visible = self._is_behind = False
        if visit.topic.program:
            visit.leaving.callback(ui.timer(_WATCH_SECONDS, self._watch, immediate=False).cancel)
        self._pane.ask(self._know, about, visit.topic)

    def pane(self, *, keeps_body: bool = False) -> Pane:
        """A pane whose problems lead to the editor, where they have a line, or to an estimate."""
        made = Pane(self._visit, keeps_body=keeps_body)
        made.on_problem = self._way_out
        made.on_estimate = self._estimate if self._solves else None
        return made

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

    def _estimate(self) -> None:
        self._visit.kept[ESTIMATE_NOW] = True
        self._visit.go("estimate", self._visit.topic.query())

    def mark(self) -> None:
        """Bring the address up to date."""
        self._visit.mark(self._visit.topic.query() | self._extra())

    def _watch(self) -> None:
        file = self._visit.topic.program
        if not self._is_behind and self._visit.folder.stamps(file) != self._stamps:
            self._is_behind = True
            self._results.classes("behind")
            with self._changed, box("note line"):
                text(f"{file} or a file beside it has changed since this was run.", "", "span")
                button("Run it again", self._visit.show, primary=True)

    def _way_out(self, problem: Problem) -> None:
        topic = self._visit.topic
        if problem.may_be_estimated and self._solves and self.about and not self.about.is_notation:
            button("Estimate", self._estimate, primary=True)
            self.offer_tolerance()
        if (file := topic.program) and problem.line:
            link(self._visit, f"Open {file} in the editor", "write", lambda: {"file": file})
        elif topic.settings or topic.goal or any(topic.policies) or topic.tolerance:
            button("Go back to the defaults", self._reset)

    def _reset(self) -> None:
        self._visit.pick(self._visit.topic.rule, self._visit.view)

    def _change(self, **changes: Any) -> None:
        self._visit.topic = self._visit.topic._replace(**changes)
        if "settings" in changes:
            self._follow_sides()
        self.mark()
        self._watch()
        if self._is_behind:  # The controls may show defaults that the file no longer has.
            with self._results:
                ui.timer(0, self._visit.show, once=True)
        else:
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
        if not self._solves:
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
            if GOOD in chosen and GOOD not in self.about.policies and self._solves:
                text(_STANDS_IN, "soft")
                if self._with_seconds:
                    self.seconds_field().props("debounce=800")
                    text(_LEARNT_ONCE, "soft")

    def _know(self, about: About) -> None:
        self.about, topic = about, self._visit.topic
        with self._settings, box("settings", "details") as details:
            text("Settings", "", "summary")
            if about.text:
                text(" ".join(about.text.partition("\n\n")[0].split()), "soft")
            self._form(about.controls)
            with box("aims") as self._aims:
                goal = field(
                    "Goal", topic.goal, placeholder=f"such as outcome{'[side]' * bool(about.sides)} >= 3"
                ).props("debounce=500")
                goal.on_value_change(lambda event: self._change(goal=event.value.strip()))
                if about.policies and self._with_policies:
                    self._way_menus(about)
                if self._solves and (about.has_secrets or topic.tolerance):
                    self._tolerance = tolerance_menu(topic.tolerance, lambda step: self._change(tolerance=step))
            self._of_ways = box("stack")
            self._show_ways()
            if not about.is_notation:
                with box("line"):
                    button("Reset", self._reset)
                    source = {"file": topic.program} if topic.program else {"copy": topic.file or topic.rule}
                    link(
                        self._visit, "Edit the rule" if topic.program else "Copy and change it", "write", lambda: source
                    )
        with self._settings:
            ReportBox(self._visit, about)
        is_unset = any(each.default is None and each.name not in topic.settings for each in about.controls)
        details.props["data-opens"] = "always" if is_unset else "wide"
        self.mark()
        self._on_change()
