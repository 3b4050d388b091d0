"""The odds of the editor's text, with a picker of its rules and their controls."""

from collections.abc import Callable
from typing import Any

from pipwise.workbench.jobs.drafts import Outline, try_draft
from pipwise.workbench.jobs.odds import Odds
from pipwise.workbench.parts.basics import box, button, field, menu, text
from pipwise.workbench.parts.controls import Form
from pipwise.workbench.parts.editor import Editor, Sent
from pipwise.workbench.parts.odds import OddsBox
from pipwise.workbench.parts.pane import Pane
from pipwise.workbench.parts.tolerances import tolerance_menu
from pipwise.workbench.setups import Setup
from pipwise.workbench.visit import Visit
from pipwise.workbench.worker import Problem

_FEW_CONTROLS = 4


class Trial:
    """`on_change` is called when `outline` names another rule, or is set in another way."""

    def __init__(self, visit: Visit, editor: Editor, on_change: Callable[[], None]) -> None:
        self.outline = Outline([], "")
        self.sent: Sent | None = None
        """The text that was run last. None until the user has pressed Run."""
        self._others: dict[str, Setup] = {}
        """How the rules were set when they were last picked."""
        self._visit, self._editor, self._on_change = visit, editor, on_change
        self._file = ""
        self._picker = box()
        self._settings = box()
        self._invitation = text("", "soft lines invitation")
        self._behind = text("The text has changed since this was run. Press Run to bring it up to date.", "note")
        self._pane = Pane(visit)
        self._pane.on_problem = self._blame
        with self._pane.body:
            self._odds = OddsBox()
        self.reset()

    @property
    def setup(self) -> Setup:
        return Setup(self.outline.settings, self.outline.goal, self.outline.tolerance or "")

    @property
    def setups(self) -> dict[str, Setup]:
        return self._others | {self.outline.rule: self.setup}

    def recall(self, rule: str, setups: dict[str, Setup]) -> None:
        """Pick a rule, with each set as it was."""
        settings, goal, tolerance = setups.get(rule, Setup())
        self._others, self.outline = setups, Outline(self.outline.rules, rule, (), settings, goal, tolerance)
        self._invite()

    def reset(self) -> None:
        """Go back to having run nothing. The settings stay."""
        self._pane.drop()
        self._settings.clear()
        self.sent = None
        self._invite()
        self._invitation.visible, self._behind.visible, self._pane.root.visible = True, False, False

    def _invite(self) -> None:
        kept = f"\nIt is set to {words}." if (words := self.setup.words()) else ""
        self._invitation.text = f"Press Run to see the odds. Nothing is run until you do.{kept}"

    def offer(self, rules: list[str], rule: str) -> None:
        """List the rules to pick from. A text that Python cannot read has none, and leaves the pick as it is."""
        before = self.outline[:2]
        rule = rule if rule in rules or not rules else rules[-1]
        if self.outline.rule not in ("", rule):
            self._others = self.setups
            if not self.sent:  # In a text that is being run, the rule may only have been renamed.
                self.recall(rule, self._others)
        if (rules, rule) != before:
            self.outline = self.outline._replace(rules=rules, rule=rule)
            with self._picker.clear():
                if len(rules) > 1:
                    menu("Rule", {name: name for name in rules}, rule, self._pick)
        self._on_change()

    def run(self, name: str, sent: Sent) -> None:
        self._file = str(self._visit.folder.path(name, ".py"))
        self.sent = sent
        self._invitation.visible, self._behind.visible, self._pane.root.visible = False, False, True
        self._pane.ask(self._show, try_draft, name, sent.text, self.outline)

    def edited(self, turn: int, follows: bool) -> None:
        """Odds that will not follow the text say that they are behind it."""
        self._behind.visible = bool(self.sent and self.sent.turn != turn and not follows)

    def _pick(self, rule: str) -> None:
        self._settings.clear()
        self._pane.drop()
        self.recall(rule, self.setups)
        self._change()

    def _change(self, **changes: Any) -> None:
        self.outline = self.outline._replace(**changes)
        self._on_change()
        if self.sent:
            self._editor.request("follow")

    def _show(self, found: Outline | Odds) -> None:
        assert self.sent
        if isinstance(found, Odds):
            self._editor.mark_line(0, self.sent)
            return self._odds.show(found)
        self._pane.root.classes("stale")
        self.offer(found.rules, found.rule)
        has_other_menus = (found.tolerance is None) != (self.outline.tolerance is None)
        if found.controls != self.outline.controls or has_other_menus or not self._settings.default_slot.children:
            self.outline = found
            self._show_settings()
            self._on_change()

    def _show_settings(self) -> None:
        controls, settings, goal, tolerance = self.outline[2:]
        with self._settings.clear(), box("settings", "details") as details:
            text("Settings", "", "summary")
            form: Form = Form(controls, settings, lambda: self._change(settings=dict(form.values)))
            aim = field("Goal", goal, placeholder="such as outcome >= 3").props("debounce=500")
            aim.on_value_change(lambda event: self._change(goal=event.value.strip()))
            if tolerance is not None:
                tolerance_menu(tolerance, lambda step: self._change(tolerance=step))
        if any(each.default is None for each in controls):
            details.props["data-opens"] = "always"
        elif settings or goal or tolerance or 0 < len(controls) <= _FEW_CONTROLS:
            details.props["data-opens"] = "wide"

    def _blame(self, problem: Problem) -> None:
        assert self.sent
        line = problem.line if problem.file == self._file else 0
        self._editor.mark_line(line, self.sent)
        if line:
            button(f"Go to line {line}", lambda: self._editor.run_method("visit", line))
