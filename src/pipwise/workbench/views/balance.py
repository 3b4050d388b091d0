"""Balance: sweeps, tuning, rosters and what a step is worth. Nothing is solved until the user asks."""

from functools import partial

from nicegui import ui

from pipwise.rosters import Strays
from pipwise.workbench.jobs.cells import Swept
from pipwise.workbench.jobs.orders import WorthOrder
from pipwise.workbench.jobs.sweeps import about_sweep, sweep
from pipwise.workbench.jobs.worth import Weighed, weighed
from pipwise.workbench.parts.asker import Asker
from pipwise.workbench.parts.basics import box, button, text
from pipwise.workbench.parts.desk import WORTH, Asked, Desk, Solved
from pipwise.workbench.parts.guide import guide, parts_by_question
from pipwise.workbench.parts.outcome import Outcome
from pipwise.workbench.parts.panel import RulePanel
from pipwise.workbench.parts.sampling import SamplingLines
from pipwise.workbench.parts.setups import SETUPS, RostersSetup, Setup, TuneSetup, offers_for
from pipwise.workbench.parts.strays import ask_about
from pipwise.workbench.visit import Visit
from pipwise.workbench.worker import Problem
from pipwise.worths.levers import Lever

_WATCH_SECONDS = 0.5


class Balance:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._desk: Desk = visit.kept.setdefault("balance", Desk())
        self._desk.take(visit.topic.rule, visit.query)
        self._setup: Setup | None = None
        self._asked: Asked | None = None
        """What the form asks for, once the rule is known."""
        self._is_running = self._starts_at_once = False
        with box("balance") as self._root:
            self._panel = RulePanel(
                visit, self._follow_topic, self._desk.query, on_rule=self._forget, about=about_sweep, with_seconds=False
            )
        with self._panel.main:
            modes = {setup.question: {mode: setup.name} for mode, setup in SETUPS.items()}
            parts_by_question(modes, self._desk.mode, self._switch)
            with box("card setup"):
                self._form = box("stack")
                self._sampling = SamplingLines(self._desk, self._panel, self._changed)
                with box("line run") as self._run_line:
                    self._go = button("", self._start, primary=True, icon="play_arrow")
                    self._cancel = button("Cancel", self._stop, icon="stop")
                    self._bar = box("", "progress", aria_label="Cells solved")
                    self._count = text("", "soft count", "span")
            self._pane = self._panel.pane(keeps_body=True)
            with self._pane.body:
                self._outcome = Outcome(visit, self._is_current, self._offer_lever)
            guide(visit, "More to ask about this rule")
        self._asker, self._pane.on_stop = Asker(visit), self._stop
        self._way_out, self._pane.on_problem = self._pane.on_problem, self._failed
        visit.leaving.callback(ui.timer(_WATCH_SECONDS, self._watch, immediate=False).cancel)

    @property
    def _solved(self) -> Solved | None:
        return self._desk.solved.get(self._desk.mode)

    def _forget(self) -> None:
        """Another rule is on its way. The form stays in sight until that has its own."""
        self._desk.take(self._visit.topic.rule, {})
        self._setup, self._asked, self._starts_at_once = None, None, False
        self._stop()

    def _follow_topic(self) -> None:
        assert self._panel.about
        if self._setup:
            return self._changed()
        self._desk.fit(offers_for(self._panel.about, self._visit.topic), self._panel.about)
        self._switch(self._desk.mode)
        if self._starts_at_once:
            self._start()

    def _switch(self, mode: str) -> None:
        self._pane.drop()
        self._desk.mode, self._is_running = mode, False
        if not self._panel.about:
            return self._panel.mark()
        with self._form.clear():
            parts = self._visit, self._desk, self._panel.about, self._panel.pane
            self._setup = SETUPS[mode](*parts, self._changed, self._start)
        self._run_line.visible = self._setup.suits_rule
        self._pane.root.classes(**{"remove" if mode == WORTH else "add": "sweeping"})
        self._changed()
        self._draw()

    def _ask(self) -> Asked:
        assert self._panel.about
        return self._desk.asked(self._visit.topic, self._panel.about, self._visit.folder)

    def _watch(self) -> None:
        """A roster may be edited in another program."""
        if self._asked and self._ask().stamps != self._asked.stamps:
            self._changed()

    def _changed(self) -> None:
        if not (self._setup and self._panel.about):
            return
        self._setup.keep()
        self._sampling.keep(self._visit.topic, self._panel.about)
        if (asked := self._ask()) != self._asked:
            self._asked = asked
            self._pane.hush()
            self._asker.close()
        varied = self._setup.varied()
        for control in self._root.descendants():
            if name := control.props.get("data-name"):
                is_varied = name in varied
                control.classes(**{"add" if is_varied else "remove": "varied"}).props.set_bool("inert", is_varied)
        self._panel.mark()
        self._say_where_we_are()

    def _is_current(self) -> bool:
        self._watch()
        return bool(self._solved and self._solved.asked == self._asked and not self._is_running)

    def _start(self) -> None:
        """A second press, while the same question is being worked on, does nothing."""
        self._watch()
        self._starts_at_once = not self._setup
        is_under_way = self._is_running and self._solved and self._solved.asked == self._asked
        if is_under_way or not (self._asked and self._setup and self._setup.is_ready()):
            return
        solved = self._desk.solved[self._desk.mode] = Solved(self._asked)
        self._is_running = True
        if isinstance(order := self._asked.order, WorthOrder):
            self._pane.ask(partial(self._hear, solved), weighed, order)
        else:
            self._pane.ask(partial(self._hear, solved), sweep, order)
        self._draw()

    def _hear(self, solved: Solved, found: Swept | Weighed | list[Strays]) -> None:
        self._is_running = isinstance(found, Swept) and not found.is_last
        if not isinstance(found, list):
            solved.found = found
        elif isinstance(self._setup, RostersSetup):
            ask_about(self._asker, found, self._setup.start_words, self._setup.assign)
        self._draw()

    def _stop(self) -> None:
        self._pane.drop()
        self._is_running = False
        self._draw()

    def _failed(self, problem: Problem) -> None:
        self._way_out(problem)
        self._is_running = False
        self._draw()

    def _offer_lever(self, lever: Lever) -> None:
        if isinstance(self._setup, TuneSetup) and self._setup.can_vary(lever):
            button(f"Vary {lever.name.replace('_', ' ')}", partial(self._setup.vary, lever))

    def _draw(self) -> None:
        self._outcome.show(self._solved.found if self._solved else None, self._is_running)
        self._say_where_we_are()

    def _say_where_we_are(self) -> None:
        """The buttons, the progress, and whatever keeps the result from being the answer to the form."""
        if not (self._setup and self._asked):
            return
        solved, is_running, words = self._solved, self._is_running, self._setup.start_words
        swept = solved.found if solved and isinstance(solved.found, Swept) else None
        self._go.text, self._go.enabled = words, self._setup.is_ready()
        self._cancel.visible = self._bar.visible = self._count.visible = is_running and self._desk.mode != WORTH
        self._bar.props["value"] = swept.done / swept.size if swept else 0
        self._count.text = (swept.status if swept else "Starting") * is_running
        self._outcome.compare(solved, self._asked, is_running, words, partial(self._sampling.offer, self._start))
