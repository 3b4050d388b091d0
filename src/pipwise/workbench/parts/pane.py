"""A part of a view that shows the result of its newest job, and how far the next one is."""

from collections.abc import Callable
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeVar

from nicegui import app, ui

from pipwise.errors import PipwiseError
from pipwise.workbench.jobs.questions import idle
from pipwise.workbench.parts.basics import box, button, problem_box, single_clicks, text
from pipwise.workbench.results import Asked
from pipwise.workbench.visit import Visit
from pipwise.workbench.worker import Note, Problem, Work, problem_of
from pipwise.workbench.workers import Lane

P = ParamSpec("P")
R = TypeVar("R")


class Pane:
    """Put the result in `body`. It is dimmed while it is out of date, and hidden if the next job fails."""

    def __init__(self, visit: Visit, *, keeps_body: bool = False, lane: type[Lane] = Lane) -> None:
        """With `keeps_body` the body stays as it is, for work that fills it in or a form that can be put right."""
        self.on_problem: Callable[[Problem], Any] = lambda problem: None
        """Called inside the box of a problem, to add a way out."""
        self.on_estimate: Callable[[], Any] | None = None
        """If set, a button calls it while the rule seems too large to solve."""
        self.on_slow: Callable[[], Any] = lambda: None
        """Called in the line of progress once a job has taken a while, to add a way to speed it up."""
        self.on_stop: Callable[[], Any] = self._offer_again
        self._is_learning = False
        self._results = visit.results
        self._waiting: dict[str, Callable[[], Any]] = {}
        self._lane = visit.lane(lane)
        self._keeps_body = keeps_body
        self._again: Callable[[], None] = lambda: None
        with box("pane", aria_busy="false") as self.root:
            with single_clicks(box("working", role="status")):
                ui.spinner(size="1.2em")
                self._status = text("", "", "span")
                self._shortcut = box("shortcut")
                self._estimate = button("Estimate", lambda: self.on_estimate and self.on_estimate(), primary=True)
                self._estimate.visible = False
                button("Stop", self.stop)
            self._trouble = single_clicks(box())
            self.body = box("body" if keeps_body else "body dims")

    def ask(
        self,
        show: Callable[[R], Any],
        job: Callable[Concatenate[Work, P], R],
        *arguments: P.args,
        **named: P.kwargs,
    ) -> None:
        """Do the job in a worker, and call `show` with each partial result and then with the whole one."""
        assert not named
        self._start(show, job, arguments, None)

    def recall(
        self,
        show: Callable[[R], Any],
        job: Callable[Concatenate[Work, P], R],
        *arguments: P.args,
        **named: P.kwargs,
    ) -> None:
        """As `ask`, for a job that depends on its arguments and their topics' files alone. It is not done twice."""
        assert not named
        self._start(show, job, arguments, self._results.asked(job, arguments))

    def put(self, show: Callable[[], Any]) -> None:
        """Show what needs no job, in place of any that is under way."""
        if self.is_busy:
            self._lane.start(idle, (), lambda note: None)
        self._trouble.clear()
        with self.root:
            self._hear(Note("done", None), lambda _: show())

    @property
    def is_busy(self) -> bool:
        return bool(self.root.props["aria-busy"] == "true")

    @property
    def is_stale(self) -> bool:
        """Whether the body lacks the answer to what was last asked."""
        return "stale" in self.root.classes

    def when_fresh(self, name: str, action: Callable[[], Any]) -> None:
        """Act on the result: now, or else once the job gives one. A second press of the same name adds nothing."""
        if not self.is_stale:
            action()
        elif self.is_busy:
            self._waiting[name] = action

    def _start(
        self, show: Callable[[Any], Any], job: Callable[..., Any], arguments: tuple[Any, ...], asked: Asked | None
    ) -> None:
        def hear(note: Note) -> None:
            if self.root.is_deleted:
                return
            with self.root:
                try:
                    self._hear(note, show)
                except PipwiseError as error:
                    self.fail(problem_of(error))
                except Exception as error:
                    app.handle_exception(error)
                    self.fail(Problem(f"The result could not be shown: {error}"))

        def hear_and_keep(note: Note) -> None:
            if asked and note.kind == "done":
                self._results.keep(asked, note.content)
            hear(note)

        self._again = lambda: self._start(show, job, arguments, asked)
        self._tell("Working")
        self._shortcut.clear()
        self._trouble.clear()
        if asked and (known := self._results.find(asked)) is not None:
            return self.put(partial(show, known))
        self.root.props["aria-busy"] = "true"
        self.root.classes("stale")
        self._lane.start(job, arguments, hear_and_keep)

    def _tell(self, status: str, kind: str = "progress") -> None:
        self._is_learning = kind == "learning"
        self._status.text = status + "\nStop keeps what has been learnt." * self._is_learning
        self._estimate.visible = kind == "vast" and self.on_estimate is not None

    def _hear(self, note: Note, show: Callable[[Any], Any]) -> None:
        if note.kind in ("progress", "vast", "learning"):
            self._tell(note.content, note.kind)
            if note.kind != "learning" and not self._shortcut.default_slot.children:
                with self._shortcut:
                    self.on_slow()
        elif note.kind == "failed":
            self.fail(note.content)
        else:
            if self._is_learning:
                self._tell("Working")
            self.root.props["aria-busy"] = "true" if note.kind == "partial" else "false"
            self.root.classes(remove="stale")
            self.body.visible = True
            with self.body:
                show(note.content)
            waiting, self._waiting = self._waiting, {}
            for name, action in waiting.items():
                self.when_fresh(name, action)

    def fail(self, problem: Problem) -> None:
        """Show a problem in place of the result."""
        self._end()
        with self._trouble, problem_box(problem):
            self.on_problem(problem)

    def stop(self) -> None:
        if self._is_learning:
            return self._lane.cut_short()
        self.drop()
        self.on_stop()

    def _offer_again(self) -> None:
        with self._trouble, box("line stopped"):
            text("Stopped.", "soft")
            button("Start again", self._again)

    def drop(self) -> None:
        """Give up the job, without a word."""
        self._lane.stop()
        self._end()

    def start_over(self) -> None:
        """Dim the body for another rule, which gets a worker that has not run this one."""
        self._lane.stop()
        self._waiting.clear()
        self._trouble.clear()
        self._tell("Working")
        self.root.props["aria-busy"] = "true"
        self.root.classes("stale")

    def hush(self) -> None:
        """Take the last problem away. A job that is under way goes on."""
        self._trouble.clear()

    def _end(self) -> None:
        self._waiting.clear()
        self.root.props["aria-busy"] = "false"
        self.body.visible = self._keeps_body
        self._trouble.clear()
