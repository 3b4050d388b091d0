"""Runs the compiler, the explorer and the solvers for one question, under its limits."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from math import inf, nextafter
from sys import maxsize
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar, cast

from pipwise.api.good_play import not_solvable
from pipwise.api.loader import NotationRule
from pipwise.api.question import Question
from pipwise.audit.allowance import Allowance
from pipwise.audit.set_orders import UNORDERED_NOTE, have_same_figures
from pipwise.audit.verdict import Audit, UnorderedError, audit
from pipwise.compiler.shortcuts import Shortcut
from pipwise.compiler.tallies import without_counters
from pipwise.errors import LimitError, PipwiseError, Remedy, UnsolvableError, joined
from pipwise.explore.cuts import BULK_PER_STATE, Solved, explore_and_solve
from pipwise.explore.explorer import Explorer
from pipwise.explore.plain import PlainExplorer
from pipwise.explore.route import ESTIMATE_INSTEAD, PlainRoute, Route
from pipwise.explore.tally_bounds import Tally, tally_of
from pipwise.explore.trails import endless_error
from pipwise.graph import CannotShareError
from pipwise.language.aims import Aim, nothing_to_play_for
from pipwise.language.blame import blaming, users_place
from pipwise.language.pauses import SecretMet
from pipwise.limits import Limits, Progress, Watch, watched
from pipwise.machine.hidden_chance import refuse_chance_in
from pipwise.machine.lessons import Lessons, Relearn
from pipwise.machine.machine import Machine
from pipwise.machine.states import Position
from pipwise.solvers.loops import EndlessError

if TYPE_CHECKING:
    from pipwise.explore.hidden.explorer import Resumption

T = TypeVar("T")

Root: TypeAlias = "Position | Resumption | None"

_ROUNDING_NOTE = (
    "The outcome is a sum of floats, so its last digits may differ in play. To test it against a number, give a goal."
)


class Stats(NamedTuple):
    """How a result was worked out."""

    path: str
    """Which explorer was used: "native" or "python"."""
    why: str
    """What kept the rule off the native path, with its line."""
    states: int
    edges: int
    seconds: dict[str, float]
    """The time of each phase."""

    def __str__(self) -> str:
        phases = ", ".join(f"{phase} {seconds:.3f} s" for phase, seconds in self.seconds.items())
        path = f"Path: {self.path}" + f" ({self.why})" * bool(self.why)
        return f"{path}\nSize: {self.states:,} states, {self.edges:,} edges\nTime: {phases}"


class Analysis(NamedTuple):
    """An explored graph and its solution."""

    explorer: Explorer
    solved: Solved
    stats: Stats
    audit: Audit


class Solver:
    def __init__(
        self, question: Question, exact: bool, limits: Limits | None, progress: Progress | None, abridging: bool = False
    ) -> None:
        self.abridging = abridging
        """Whether the graph may have shared nodes and forgotten fields, and so lack some states."""
        self.question = question
        self.exact = exact
        self.limits = limits
        self.progress = progress
        self.most_steps: int | None = None
        """Exploring gives up past this, for work that is worth doing only if it is quick."""
        self._lessons = Lessons(abridging and not exact and not question.aim.function)

    def solves(self) -> bool:
        """Try to solve the rule. False if it is too large for the limits, or of a kind that can only be played."""
        try:
            self.whole  # noqa: B018
        except LimitError as error:
            if error.limit == "step_seconds":
                raise
            return False
        except UnsolvableError:
            return False
        return True

    @contextmanager
    def working(self, status: str) -> Iterator[Watch]:
        """Run the body under the limits, with progress."""
        watch = Watch()
        try:
            with watched(self.limits, self.progress) as watch:
                watch.status, watch.most_steps = lambda: status, self.most_steps or maxsize
                yield watch
        except LimitError as error:
            if error.__cause__ and watch.in_rule:
                error.place = error.place or users_place(error.__cause__.__traceback__)
            if error.limit in ("seconds", "memory"):
                error.hint = joined(" ", [*watch.causes.values(), error.hint])
            if error.limit == "seconds" and self._lessons.hides and not (self.exact or self.question.tolerance):
                error.hint = joined("\n", [error.hint, Remedy.WIDER_BOUND()])
            if error.limit in ("seconds", "memory", "states") and not isinstance(self.question.rule, NotationRule):
                error.hint = joined("\n", [error.hint, ESTIMATE_INSTEAD])
            raise
        except KeyboardInterrupt as interrupt:
            for cause in watch.causes.values():
                interrupt.add_note(cause)
            raise
        except MemoryError:
            past = LimitError("the machine has run out of memory", "Try smaller parameters.\n" + ESTIMATE_INSTEAD)
            past.limit = "memory"
            raise past from None

    @cached_property
    def whole(self) -> Analysis:
        """The analysis from the start of the rule."""
        if self.question.good:
            raise not_solvable()
        refuse_chance_in(self.question.aim, self.question.policies.values())
        return self._from_start(self._lessons)

    def _from_start(self, lessons: Lessons) -> Analysis:
        return self._with_machine(lessons, lambda machine: self.analyse(machine, None))

    def _with_machine(self, lessons: Lessons, work: Callable[[Machine], T]) -> T:
        question = self.question
        read = {name for policy in question.policies.values() for name in policy.reads}
        while True:
            try:
                with blaming("the rule"):
                    machine = Machine(question.rule, question.values, read, lessons)
                return work(machine)
            except Relearn:
                continue
            except SecretMet:
                lessons.hides = True
            except CannotShareError:
                self.abridging = False

    def explored(self, steps: int) -> Explorer | None:
        """The whole graph, audited but not solved. None if that takes more work, or the rule has secrets or faults."""

        def explore(machine: Machine) -> Explorer | None:
            if machine.hides:
                return None
            began = perf_counter()
            with self.working("Exploring") as watch:
                watch.most_steps = steps
                route = self._route(machine, watch, None)
                route.explore(maxsize, maxsize)
                audit(route.explorer, route.explorer.graph, Allowance(route.explorer, perf_counter() - began, False))
            return route.explorer

        try:
            refuse_chance_in(self.question.aim, self.question.policies.values())
            return self._with_machine(self._lessons, explore)
        except PipwiseError as error:
            if isinstance(error, LimitError) and error.limit == "seconds":
                raise
            return None

    def _route(self, machine: Machine, watch: Watch, root: Root) -> PlainRoute:
        """A `root` is of the kind that the machine's explorer takes."""
        question, start = self.question, cast(Any, root)
        if machine.hides:
            from pipwise.explore.hidden.explorer import HiddenExplorer

            hidden = HiddenExplorer(machine, question.aim, question.policies, watch, start)
            hidden.states.shown = question.shown
            route = PlainRoute(hidden, "it has secrets")
            route.explorer.graph.tolerance = None if self.exact else question.tolerance
        else:
            plain = PlainExplorer(machine, question.aim, question.policies, watch, start)
            abridged = {Shortcut.FORGETTING} if self.exact else {Shortcut.FORGETTING, Shortcut.SHARING}
            route = Route(
                plain, root is None and machine.licence.allows(Shortcut.NATIVE), abridged if self.abridging else ()
            )
        watch.status = route.status
        return route

    def analyse(self, machine: Machine, root: Root) -> Analysis:
        """The analysis from `root`, or from the start. One from the start is audited."""
        question, began = self.question, perf_counter()
        checked, doubt = Audit(0, 0), None
        with self.working("Solving") as watch:
            route = self._route(machine, watch, root)
            solved = self._solved(route, root is None)
            explorer, graph, spent = solved.explorer, solved.solution.graph, perf_counter() - began
            if root is None and not machine.lessons.set_order:
                watch.status = lambda: "Checking the answer against the rule"
                try:
                    checked = audit(explorer, graph, Allowance(explorer, spent, self.question.is_one_of_many))
                except UnorderedError as error:
                    checked, doubt = error.audit, error
        if machine.rounding:
            solved.error = None if solved.error is None else nextafter(solved.error + machine.rounding, inf)
            solved.notes.append(_ROUNDING_NOTE)
        if doubt:
            self._check_order_of_sets(solved, doubt)
        scores = explorer.scored or (machine.constants.scores and question.aim.counts_score_calls)
        if explorer.graph.sides and question.aim.all_worthless and not scores and not root:
            raise nothing_to_play_for(question.rule)
        phases = {"solve": spent - sum(route.seconds.values()), "audit": perf_counter() - began - spent}
        path = ("native", "") if route.is_native else ("python", route.why_not)
        stats = Stats(*path, graph.state_count, len(graph.targets), route.seconds | phases)
        return Analysis(explorer, solved, stats, checked)

    def _solved(self, route: PlainRoute, is_whole: bool) -> Solved:
        try:
            if self.question.aim.sides:
                from pipwise.explore.equilibria import explore_and_solve_seated

                return explore_and_solve_seated(route, self.exact)
            return explore_and_solve(route, self.exact, partial(self._tally, route) if is_whole else lambda: None)
        except EndlessError as endless:
            if route.explorer.is_abridged:
                raise CannotShareError from None
            raise endless_error(route.explorer, endless) from None
        except OverflowError:
            raise PipwiseError("the score is too large for a float", Remedy.EXACT()) from None

    def _tally(self, route: PlainRoute) -> Tally | None:
        """From the twin that scores the rule's counters, if that is no larger than what has been explored."""
        question, explorer, watch = self.question, route.explorer, route.explorer.watch
        if question.aim.function or explorer.machine.constants.scores or explorer.machine.lessons.set_order:
            return None
        if explorer.machine.hides or not explorer.machine.licence.is_built_in(
            "__add__", "__radd__", "__sub__", "__rsub__"
        ):
            return None
        if not (twin := without_counters(question.rule, explorer.machine.watched)):
            return None
        solver = Solver(replace(question, rule=twin, aim=Aim(twin, question.values)), False, None, None)

        def tally(machine: Machine) -> Tally | None:
            (inner := solver._route(machine, watch, None)).explore(explorer.found, explorer.found * BULK_PER_STATE)
            if not (graph := inner.explorer.graph).complete:
                return None
            audit(inner.explorer, graph, Allowance(inner.explorer, 0, True))
            return tally_of(graph, explorer.sign)

        causes = dict(watch.causes)
        try:
            return solver._with_machine(solver._lessons, tally)
        except (PipwiseError, EndlessError, OverflowError):
            if watch.error:
                raise
            return None
        finally:
            watch.status, watch.causes = route.status, causes

    def _check_order_of_sets(self, solved: Solved, doubt: PipwiseError) -> None:
        """Play and the solver go through some set in different orders. The figures stand if others give them too."""
        for order in (1, -1):
            lessons = solved.explorer.machine.lessons.without(())
            lessons.set_order = order
            if not have_same_figures(solved, self._from_start(lessons).solved):
                raise PipwiseError(doubt.message, doubt.hint, doubt.place, doubt.trail)
        solved.notes.append(UNORDERED_NOTE)
