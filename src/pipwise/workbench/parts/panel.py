"""The panel beside a rule's results: which rule it is, its settings, and whether the results still answer them."""

import json
from collections.abc import Callable
from functools import partial

from nicegui import ui

from pipwise.api.loader import is_notation
from pipwise.errors import in_a_row
from pipwise.workbench.folder import rule_file
from pipwise.workbench.jobs.controls import About, about_rule
from pipwise.workbench.jobs.fitting import Fitted, fitted
from pipwise.workbench.parts.basics import box, button, link, text
from pipwise.workbench.parts.draft_notice import draft_notice
from pipwise.workbench.parts.origin import origin_note
from pipwise.workbench.parts.pane import Pane
from pipwise.workbench.parts.rule_box import RuleBox, dialect_menu
from pipwise.workbench.parts.settings import Offers, Settings
from pipwise.workbench.parts.ways import WayMenu
from pipwise.workbench.topic import Topic
from pipwise.workbench.visit import Visit
from pipwise.workbench.worker import Problem

ESTIMATE_NOW = "estimate now"
"""What a visit keeps from a press of an Estimate button until that view opens. An address alone starts nothing."""

_WATCH_SECONDS = 0.5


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
    `on_rule` is called when another rule is on its way. Until that is known `about` is None, and the view still gets
    the click that left the rule's box.
    `extra` gives what else the view keeps in the address, which outlasts Reset unless the view `resets_all`.
    Unless it `solves`, a side without a policy has good play.
    """

    def __init__(
        self,
        visit: Visit,
        on_change: Callable[[], None],
        extra: Callable[[], dict[str, str]] = dict,
        *,
        on_rule: Callable[[], None],
        about: Callable[..., About] = about_rule,
        with_policies: bool = True,
        with_seconds: bool = True,
        solves: bool = True,
        resets_all: bool = False,
    ) -> None:
        self._visit, self._on_change, self._extra = visit, on_change, extra
        self._describe, self._on_rule, self._solves = about, on_rule, solves
        self._stamps = visit.folder.stamps(visit.topic.program)
        self._is_behind, self._resets_all = False, resets_all
        with box("split"):
            with box("side card", "aside", aria_label="The rule and its settings"):
                self._lay_out_side(Offers(with_policies, with_seconds, solves))
            with box("main") as self._results:
                self._origin = origin_note(visit, self.mark)
                self._drafts = box("stack")
                self._changed = box("stack", role="status")
                self._pane = self.pane()
                self.main = self._pane.body
        self.main.visible = False
        visit.leaving.callback(ui.timer(_WATCH_SECONDS, self._watch, immediate=False).cancel)
        self._load()

    def _lay_out_side(self, offers: Offers) -> None:
        topic = self._visit.topic
        self._rule = RuleBox("Rule or dice", topic.rule, self._take_rule)
        self._rule.box.on_value_change(self._dim_while_typing)
        self._dialect = dialect_menu(topic.rule, topic.dialect, self._take_dialect)
        self._settings = settings = Settings(self._visit, offers, self._follow_settings, self._reset)
        self.offer_tolerance, self.seconds_field = settings.offer_tolerance, settings.seconds_field
        self.topic_with, self.play_by = settings.topic_with, settings.play_by
        self.glance = box("glance", aria_hidden="true")
        """For the answer in brief, which a phone keeps in sight while the settings are open."""

    @property
    def about(self) -> About | None:
        return self._settings.about

    @property
    def ways(self) -> list[WayMenu]:
        """The menu of each side."""
        return self._settings.ways

    def pane(self, *, keeps_body: bool = False) -> Pane:
        """A pane whose problems lead to the editor, where they have a line, or to an estimate."""
        made = Pane(self._visit, keeps_body=keeps_body)
        made.on_problem = self._way_out
        made.on_estimate = self._estimate if self._solves else None
        return made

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

    def _follow_rule(self) -> None:
        visit, file = self._visit, self._visit.topic.program
        if file and file not in visit.trusted:
            return visit.show()
        self._is_behind, self._stamps = False, visit.folder.stamps(file)
        self._results.classes(remove="behind unasked")
        self._dialect.visible = is_notation(visit.topic.rule)
        self._origin.visible = visit.origin is not None
        for part in (self._changed, self._settings, self.glance):
            part.clear()
        self._pane.start_over()
        self._on_rule()
        self.mark()
        self._load()

    def _load(self) -> None:
        with self._drafts.clear():
            draft_notice(self._visit)
        topic = self._visit.topic
        self._pane.ask(
            partial(self._fit, topic, self._rule.next), fitted, self._describe, topic, self._visit.is_carried
        )

    def _fit(self, asked: Topic, focused: str, found: Fitted) -> None:
        """`focused` is the label of the box that the user went on to, which may have to be drawn again."""
        visit = self._visit
        visit.is_carried = False
        if found.topic != asked:
            is_retyped = visit.topic.goal != asked.goal
            visit.topic = found.topic._replace(goal=visit.topic.goal) if is_retyped else found.topic
            self._dialect.value = visit.topic.dialect
        if found.dropped:
            told = f"{visit.topic.rule} cannot use {in_a_row(found.dropped)}."
            with self._changed:
                text(f"{told} Your browser's Back button returns to them.", "note")
        self._settings.show(found.about)
        self.mark()
        self._on_change()
        if focused:
            ui.run_javascript(f"refocus({json.dumps(focused)})")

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
        shown = {} if self._resets_all else self._extra()
        self._visit.go(self._visit.view, Topic(topic.rule, dialect=topic.dialect).query() | shown)

    def _follow_settings(self) -> None:
        self.mark()
        if self.is_behind():  # The controls may show defaults that the file no longer has.
            with self._results:
                ui.timer(0, self._visit.show, once=True)
        elif self.about:
            self._changed.clear()
            self._on_change()
