"""The panel beside a rule's results: which rule it is, its controls, the goal and the policies."""

from collections.abc import Callable
from functools import partial
from typing import Any

from nicegui import ui

from pipwise.api.good_play import GOOD, SECONDS
from pipwise.api.loader import is_notation
from pipwise.errors import in_a_row
from pipwise.workbench.folder import rule_file
from pipwise.workbench.jobs.controls import About, Control, about_rule
from pipwise.workbench.jobs.fitting import Fitted, fitted
from pipwise.workbench.parts.basics import box, button, field, link, text
from pipwise.workbench.parts.controls import Form
from pipwise.workbench.parts.draft_notice import draft_notice
from pipwise.workbench.parts.origin import origin_note
from pipwise.workbench.parts.pane import Pane
from pipwise.workbench.parts.rule_box import RuleBox, dialect_menu
from pipwise.workbench.parts.tolerances import tolerance_menu, wider
from pipwise.workbench.parts.ways import WayMenu, policy_ways
from pipwise.workbench.topic import Topic
from pipwise.workbench.visit import Visit
from pipwise.workbench.worker import Problem

ESTIMATE_NOW = "estimate now"
"""What a visit keeps from a press of an Estimate button until that view opens. An address alone starts nothing."""

_GOAL = "Goal"
_GOAL_HAS_FOCUS, _DROPPED = "goal has focus", "dropped"
"""What a visit keeps while the view is drawn afresh for another rule."""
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


def editing(topic: Topic) -> dict[str, str]:
    """The query that opens the rule in the editor, or a copy of it, with its settings and its goal."""
    source = {"file": topic.program} if topic.program else {"copy": topic.file or topic.rule}
    return source | topic.query()


class RulePanel:
    """Lays out a view of `visit.topic`. Put the results in `main`.

    `on_change` is called once the rule is known, when `about` says what it is, and after each change of the topic.
    `extra` gives what else the view keeps in the address. Unless it `solves`, a side without a policy has good play.
    A view is drawn afresh for another rule, unless it has `on_rule`, which is then called first.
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
        on_rule: Callable[[], None] | None = None,
    ) -> None:
        self._with_policies, self._with_seconds, self._solves = with_policies, with_seconds, solves
        self.ways: list[WayMenu] = []
        self._tolerance: ui.select | None = None
        self.about: About | None = None
        self._visit, self._on_change, self._extra = visit, on_change, extra
        self._describe, self._on_rule = about, on_rule
        self._stamps = visit.folder.stamps(visit.topic.program)
        self._is_behind = False
        with box("split"):
            with box("side card", "aside", aria_label="The rule and its settings"):
                self._lay_out_side()
            with box("main") as self._results:
                self._origin = origin_note(visit, self.mark)
                self._drafts = box("stack")
                self._changed = box("stack", role="status")
                self._pane = self.pane()
                self.main = self._pane.body
        self.main.visible = False
        visit.leaving.callback(ui.timer(_WATCH_SECONDS, self._watch, immediate=False).cancel)
        self._load()

    def _lay_out_side(self) -> None:
        """The boxes for the rule and the goal outlast a change of rule, so that no typing is lost."""
        topic = self._visit.topic
        self._rule = RuleBox("Rule or dice", topic.rule, self._take_rule)
        self._rule.box.on_value_change(self._dim_while_typing)
        self._dialect = dialect_menu(topic.rule, topic.dialect, self._take_dialect)
        with box("settings", "details", data_opens="wide") as self._details:
            text("Settings", "", "summary")
            self._controls = box("stack own")
            with box("aims"):
                self._goal = field(_GOAL, topic.goal).props("debounce=500")
                self._goal.on_value_change(lambda event: self._take_goal(event.value.strip()))
                self._aims = box("aims")
            self._of_ways = box("stack")
            self._foot = box("stack")
        self.glance = box("glance", aria_hidden="true")
        """For the answer in brief, which a phone keeps in sight while the settings are open."""
        if self._visit.kept.pop(_GOAL_HAS_FOCUS, False):
            self._details.props["data-opens"] = "always"
            self._goal.props("autofocus")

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

    def is_behind(self) -> bool:
        """Whether the rule's file has changed since it was run."""
        self._watch()
        return self._is_behind

    def _watch(self) -> None:
        file = self._visit.topic.program
        if not self._is_behind and self._visit.folder.stamps(file) != self._stamps:
            self._is_behind = True
            self._results.classes("behind")
            with self._changed, box("note line"):
                text(f"{file} or a file beside it has changed since this was run.", "", "span")
                button("Run it again", self._visit.show, primary=True)

    def _dim_while_typing(self) -> None:
        is_other = self._rule.rule != self._visit.topic.rule
        self._results.classes(**{"add" if is_other else "remove": "unasked"})

    def _take_rule(self, rule: str, is_entered: bool) -> None:
        """Enter on a file's name runs the file. Leaving the box only leads to the question whether to."""
        visit = self._visit
        is_new = rule != visit.topic.rule
        if is_new:
            visit.switch(rule)
        if (file := visit.topic.program) and is_entered:
            visit.trusted.add(file)
            if not is_new:  # It may read files that are not watched.
                visit.results.forget()
                return visit.show()
        if is_new:
            self._follow_rule()

    def _take_dialect(self, dialect: str) -> None:
        if dialect != self._visit.topic.dialect:
            self._visit.topic = self._visit.topic._replace(dialect=dialect)
            self.mark()
            self._follow_rule()

    def _take_goal(self, goal: str) -> None:
        if goal != self._visit.topic.goal:
            self._change(goal=goal)

    def _follow_rule(self) -> None:
        visit, file = self._visit, self._visit.topic.program
        if not self._on_rule or (file and file not in visit.trusted):
            visit.kept[_GOAL_HAS_FOCUS] = self._rule.next == _GOAL and (not file or file in visit.trusted)
            return visit.show()
        self.about, self._is_behind, self._stamps = None, False, visit.folder.stamps(file)
        self._results.classes(remove="behind unasked")
        self._dialect.visible = is_notation(visit.topic.rule)
        self._origin.visible = visit.origin is not None
        self.ways, self._tolerance = [], None
        for part in (self._changed, self._controls, self._aims, self._of_ways, self._foot, self.glance):
            part.clear()
        self._pane.start_over()
        self._on_rule()
        self.mark()
        self._load()

    def _load(self) -> None:
        with self._drafts.clear():
            draft_notice(self._visit)
        topic = self._visit.topic
        self._pane.ask(partial(self._fit, topic), fitted, self._describe, topic, self._visit.is_carried)

    def _fit(self, asked: Topic, found: Fitted) -> None:
        visit = self._visit
        visit.is_carried = False
        if found.dropped:
            visit.kept[_DROPPED] = found.dropped
        if found.topic != asked:
            is_retyped = visit.topic.goal != asked.goal
            visit.topic = found.topic._replace(goal=visit.topic.goal) if is_retyped else found.topic
            if not self._on_rule:
                others = {key: text for key, text in visit.query.items() if key not in asked.query()}
                visit.mark(visit.topic.query() | others)
                with self._results:
                    ui.timer(0, visit.show, once=True)
                return self._pane.start_over()
            self._goal.value, self._dialect.value = visit.topic.goal, visit.topic.dialect
        if dropped := visit.kept.pop(_DROPPED, []):
            with self._changed:
                text(
                    f"{visit.topic.rule} cannot use {in_a_row(dropped)}. Your browser's Back button returns to them.",
                    "note",
                )
        self._know(found.about)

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
        topic = self._visit.topic
        shown = self._extra() if self._on_rule else {}
        self._visit.go(self._visit.view, Topic(topic.rule, dialect=topic.dialect).query() | shown)

    def _change(self, **changes: Any) -> None:
        self._visit.topic = self._visit.topic._replace(**changes)
        if "settings" in changes:
            self._follow_sides()
        self.mark()
        if self.is_behind():  # The controls may show defaults that the file no longer has.
            with self._results:
                ui.timer(0, self._visit.show, once=True)
        elif self.about:
            self._changed.clear()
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
        with self._controls:
            if about.text:
                text(" ".join(about.text.partition("\n\n")[0].split()), "soft")
            if about.controls:
                self._form(about.controls)
        self._goal.props["placeholder"] = f"such as outcome{'[side]' * bool(about.sides)} >= 3"
        with self._aims:
            if about.policies and self._with_policies:
                self._way_menus(about)
            if self._solves and (about.has_secrets or topic.tolerance):
                self._tolerance = tolerance_menu(topic.tolerance, lambda step: self._change(tolerance=step))
        self._show_ways()
        if not about.is_notation:
            with self._foot, box("line"):
                button("Reset", self._reset)
                label = "Edit the rule" if topic.program else "Copy and change it"
                link(self._visit, label, "write", lambda: editing(self._visit.topic))
        if any(each.default is None and each.name not in topic.settings for each in about.controls):
            self._details.props["open"] = True
        self.mark()
        self._on_change()
