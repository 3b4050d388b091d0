"""Sets the present version beside another one, which has its own rule and settings."""

from collections.abc import Callable

from pipwise.errors import PipwiseError
from pipwise.render.grids import Grid
from pipwise.workbench.folder import rule_file
from pipwise.workbench.jobs.comparisons import Compared, compared
from pipwise.workbench.jobs.controls import about_rule
from pipwise.workbench.jobs.fitting import Fitted, fitted
from pipwise.workbench.parts.basics import box, button, link, note_lines, problem_box, segments, single_clicks, text
from pipwise.workbench.parts.controls import Form
from pipwise.workbench.parts.draft_notice import other_notice
from pipwise.workbench.parts.figures import ChartBox, GridBox
from pipwise.workbench.parts.pane import Pane
from pipwise.workbench.parts.rule_box import RuleBox
from pipwise.workbench.topic import Topic
from pipwise.workbench.visit import Visit
from pipwise.workbench.worker import problem_of

_RULE, _SETTING, _FIRST = "vs", "vs.", "vs_first"
_ORDERS = {"": "This version is A", "yes": "The other is A"}


def is_played_alike(one: Topic, other: Topic) -> bool:
    return (one.goal, one.policies, one.dialect) == (other.goal, other.policies, other.dialect)


class ComparisonBox:
    """The goal, the policies and the tolerance are the present version's. `on_change` brings the address up to date."""

    def __init__(self, visit: Visit, on_change: Callable[[], None]) -> None:
        self._visit, self._on_change, query = visit, on_change, visit.query
        self._rule = query.get(_RULE)
        self._settings = {key.removeprefix(_SETTING): each for key, each in query.items() if key.startswith(_SETTING)}
        self._is_first = _FIRST in query
        self._is_drawn = self._is_known = self._is_carried = False
        with box("card", "section", aria_label="Comparison") as self._root:
            self._top = single_clicks(box("stack"))
            self._controls = Pane(visit)
            self._result = Pane(visit)
        self._root.visible = False

    def query(self) -> dict[str, str]:
        if self._rule is None:
            return {}
        settings = {_SETTING + name: value for name, value in self._settings.items()}
        return {_RULE: self._rule, **settings, **({_FIRST: "yes"} if self._is_first else {})}

    @property
    def _other(self) -> Topic:
        return self._visit.topic._replace(rule=self._rule or "", settings=dict(self._settings), draft=None)

    def open(self, other: Topic, is_first: bool) -> None:
        """The user has asked for this version, and so agreed to run its file."""
        self._rule, self._settings, self._is_first = other.rule, dict(other.settings), is_first
        self._visit.trusted |= {other.program} if other.program else set()
        self._on_change()
        self._draw()
        self._root.client.run_javascript(f"setTimeout(() => getHtmlElement({self._root.id})?.scrollIntoView(), 100)")

    def _take_rule(self, rule: str, is_entered: bool) -> None:
        """As in the panel, only Enter runs a file."""
        if rule != self._rule:
            self._rule, self._is_carried = rule, True
        elif not is_entered:
            return
        if is_entered and (file := self._other.program):
            self._visit.trusted.add(file)
        self._on_change()
        self._load()

    def forget(self) -> None:
        """The present version is about to be another rule."""
        if self._is_known:
            self._tell_of_draft()
            self._result.start_over()

    def refresh(self) -> None:
        """Follow a change of the present version."""
        if self._rule is not None and not self._is_drawn:
            self._draw()
        elif self._is_known:
            pair = (self._other, self._visit.topic) if self._is_first else (self._visit.topic, self._other)
            self._result.recall(self._show, compared, *pair)

    def _clear(self) -> None:
        self._is_known = False
        self._controls.drop()
        self._result.drop()
        self._result.body.clear()

    def _close(self) -> None:
        self._clear()
        self._rule, self._root.visible = None, False
        self._on_change()

    def _draw(self) -> None:
        self._is_drawn = self._root.visible = True
        with self._top.clear():
            text("Compare with another version", "", "h2")
            with box("line tools"):
                RuleBox("Other rule or dice", self._rule or "", self._take_rule)
                segments("Order", _ORDERS, "yes" * self._is_first, self._turn)
                button("Close", self._close)
            self._drafts = box("stack")
            self._gate = box("stack")
        self._load()

    def _tell_of_draft(self) -> None:
        with self._drafts.clear():
            other_notice(self._visit, self._other)

    def _load(self) -> None:
        self._clear()
        self._tell_of_draft()
        with self._gate.clear():
            if (file := self._other.program) and file not in self._visit.trusted:
                return self._ask_to_run(file)
        self._controls.ask(self._know, fitted, about_rule, self._other._replace(goal=""), self._is_carried)

    def _ask_to_run(self, file: str) -> None:
        try:
            rule_file(self._visit.folder, file)
        except PipwiseError as error:
            problem_box(problem_of(error))
            return
        text(f"{file} is a program, and runs with your rights. Opening an address never runs one.")
        with box("line"):
            button(f"Run {file}", lambda: self.open(self._other, self._is_first), primary=True, icon="play_arrow")
            link(self._visit, "Read it first", "write", lambda: {"file": file})

    def _turn(self, order: str) -> None:
        self._is_first = bool(order)
        self._on_change()
        self.refresh()

    def _know(self, found: Fitted) -> None:
        about, self._settings, self._is_carried = found.about, dict(found.topic.settings), False
        self._on_change()

        def change() -> None:
            self._settings = dict(form.values)
            self._on_change()
            self.refresh()

        with self._controls.body.clear():
            if controls := about.controls + about.arguments_for(*self._other.policies):
                with box("settings other", "details") as details:
                    text("Settings of the other version", "", "summary")
                    form = Form(controls, self._settings, change)
                details.props["open"] = self._other == self._visit.topic or self._rule != self._visit.topic.rule
        self._is_known = True
        self.refresh()

    def _show(self, found: Compared) -> None:
        with self._result.body.clear():
            for at, (title, lines, heads, rows, sides, foot) in enumerate(found.blocks):
                with box("compared"):
                    if title:
                        text(title, "", "h3")
                    for line in lines:
                        text(line)
                    if rows:
                        GridBox(Grid("", heads if any(heads) else [], rows, sides))
                    for line in foot:
                        text(line, "soft")
                if at == 1:
                    note_lines(found.notes)
                    ChartBox(found.picture, bare=True)
