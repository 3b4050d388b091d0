"""The rule under review, solved, with what every check needs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from math import isfinite, log10, nextafter
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from pipwise.api.budget import Budget, reason
from pipwise.api.question import Question
from pipwise.api.reports.equilibria import equilibrium_notes
from pipwise.api.result import Result
from pipwise.api.solver import Solver
from pipwise.errors import PipwiseError
from pipwise.explore.cuts import Solved
from pipwise.explore.equilibria import solve_seated_in_floats
from pipwise.explore.ranges import score_range
from pipwise.graph import Graph
from pipwise.language.aims import Aim
from pipwise.language.pauses import Audience, Secret
from pipwise.language.policies import Policy
from pipwise.language.seats import by_side
from pipwise.machine.lessons import Relearn
from pipwise.reviews.measures import SLIGHT, Skipped, WhatIf
from pipwise.solvers.arithmetic import TOLERANCE
from pipwise.solvers.loops import EndlessError
from pipwise.solvers.precision import solve_within_bounds
from pipwise.solvers.seats.solution import NoEquilibriumError, SeatedSolution
from pipwise.solvers.solution import Solution

if TYPE_CHECKING:
    from pipwise.explore.hidden.explorer import HiddenExplorer
    from pipwise.reviews.courses import Course

_MOST_STATES, _MOST_GROWTH = 1_000_000, 20
"""A variant of the rule is given up when it passes both."""

_CLOSE_ENOUGH = 1e-4
"""As a share of the scale: about the bound on a variant of a rule with secrets, unless one is asked for."""

ENDLESS = "play might then never end"
TOO_LARGE = "the score is too large for a float"
NOT_WITH_SEATS = "it is not measured where each side has a score of its own"
_UNEXPLORED = "play would then go on past the explored states"


class Variant(NamedTuple):
    """The score of the rule with something changed."""

    scores: list[float]
    """Each side's own, or else just the one."""
    comparable: bool
    """False if one of this score and the rule's own is a chance, and the other is not."""
    solved: Solved

    @property
    def score(self) -> float:
        return self.scores[0]


def each_score(graph: Graph, score: Any) -> tuple[Any, ...]:
    """A gain or a worth of the graph, as each side's own number, or else as just the one."""
    return by_side(score, graph.seats) if graph.seats else (score,)


def _is_one_or_none(solved: Solved) -> bool:
    """Whether every play scores 1 or 0, which makes the average a chance even if the rule does not say True."""
    explorer, graph = solved.explorer, solved.explorer.graph
    worths = {each for worth in set(graph.worths.values()) for each in each_score(graph, worth)}
    return not explorer.scored and worths <= {0, explorer.sign}


def _all_kept_apart(scores: Iterable[Any], is_chance: bool, solution: Solution) -> list[float]:
    return [_kept_apart(float(score) + 0, is_chance, solution, side) for side, score in enumerate(scores)]


def _kept_apart(score: float, is_chance: bool, solution: Solution, side: int) -> float:
    """The score, such that a chance is 0 or 1 only if it is impossible or certain, whatever floats made of it."""
    if not is_chance or TOLERANCE < score < 1 - TOLERANCE:
        return score
    graph, yes = solution.graph, score > 0.5
    others = [node for node in graph.ends() if bool(each_score(graph, graph.worths[node])[side]) != yes]
    if not any(node in solution.visits for node in [*others, *graph.open_nodes()]):
        return float(yes)
    return min(score, nextafter(1, 0)) if yes else max(score, nextafter(0, 1))


class Subject:
    def __init__(self, solver: Solver, budget: Budget) -> None:
        self.solver, self.question, self.budget = solver, solver.question, budget
        began, analysis = budget.spent, solver.whole
        self.seconds = budget.spent - began
        """The time that solving took."""
        self.result = result = Result(solver, analysis)
        self.explorer, self.solved = analysis.explorer, analysis.solved
        self.hidden = cast("HiddenExplorer", self.explorer) if self.explorer.machine.hides else None
        """The explorer, if the rule has secrets. A node may then stand for several states, or for a whole round."""
        self.solution = self.solved.solution.detailed
        self.graph = graph = self.solution.graph
        self.whole = graph.complete
        self.seats = graph.seats
        """How many sides have a score of their own, if they do."""
        with solver.working("Adding up the outcomes"):
            self.scores = _all_kept_apart(result.scores or [result.score], result.is_chance, self.solution)
            """Each side's own, or else just the one."""
            self.why_others = equilibrium_notes(self.explorer, self.seated)[-1:] if self.seats else []
            """The note that there may be other equilibria, if there may."""
        self.score = self.scores[0]
        self.variants_have_others = False
        """Whether some changed rule may have had other equilibria than the one that was found."""
        self.has_score = self.explorer.scored or not self.question.aim.all_worthless
        self.error = result.error
        """The greatest error of any score so far; None once one has no bound."""
        self.skipped: list[Skipped] = []
        self.course: Course | None = None
        """Kept for the next check, once one has followed it."""
        self.at_random: dict[object, WhatIf] = {}
        """Likewise, what comes of making each choice at random."""
        ends = {graph.worths[node] for node in graph.ends()} or {0}
        worths = [list(map(float, own)) for own in zip(*(each_score(graph, end) for end in ends), strict=True)]
        gain = max(abs(float(each)) for _, gain in graph.meanings for each in each_score(graph, gain))
        if self.hidden and self.hidden.scored:
            turns = self.hidden.states.turns.values()
            gain = max([gain, *(abs(float(edge.gain)) for turn in turns for edge in turn.edges)])
        spread = max(max(own) - min(own) for own in worths)
        self.scale = 1.0 if result.is_chance else max(*map(abs, self.scores), spread / 2, gain) or 1.0
        """A large change in the score, against which others are weighed."""
        self.tolerance = self.question.tolerance
        """That of every variant."""
        if self.hidden and not self.tolerance:
            self.tolerance = max(10.0 ** round(log10(_CLOSE_ENOUGH * self.scale)), self.error or 0)
        self._beyond: Sequence[Any] = (0,) if self.whole or self.seats else score_range(self.explorer)
        """What an unexplored state may be worth."""
        if not all(map(isfinite, self._beyond)):
            self._beyond = (Fraction(min(worths[0]) - self.scale), Fraction(max(worths[0]) + self.scale))

    @property
    def seated(self) -> SeatedSolution:
        """The solution, where there are `seats`."""
        return cast(SeatedSolution, self.solution)

    def own(self, side: int | None) -> int:
        """Where the score that a side plays for stands in a list of scores."""
        return side or 0 if self.seats else 0

    def whose(self, at: int) -> int | None:
        """The side whose own score stands at this place in a list of scores."""
        return at if self.seats else None

    def skip(self, kind: str | Sequence[str], what: str, why: str) -> None:
        self.skipped += [Skipped(each, what, why) for each in ([kind] if isinstance(kind, str) else kind)]

    @contextmanager
    def trying(self, kind: str | Sequence[str], what: str) -> Iterator[None]:
        """Note what the body could not do, and go on."""
        try:
            yield
        except PipwiseError as error:
            self.skip(kind, what, reason(error))
        except EndlessError:
            self.skip(kind, what, ENDLESS)
        except OverflowError:
            self.skip(kind, what, TOO_LARGE)

    def variant(
        self, status: str, share: float, values: Mapping[str, Any], policies: Mapping[int, Policy] | None = None
    ) -> Variant:
        """Solve the rule afresh, with these parameters and policies in place of its own."""
        return self._variant(self._solver(status, share, values, policies or {}, {}), status)

    def showing(self, status: str, share: float, shown: Mapping[Secret, Audience]) -> Variant:
        """Solve the rule with these secrets shown. It runs on the same machine, so its positions are the rule's own."""
        solver = self._solver(status, share, {}, {}, shown)
        self.explorer.machine.keys.bulk = 0  # Work that is already done does not count towards this one's limits.
        try:
            solver.whole = solver.analyse(self.explorer.machine, None)
        except Relearn:
            raise PipwiseError(_UNEXPLORED) from None
        return self._variant(solver, status)

    def _solver(
        self,
        status: str,
        share: float,
        values: Mapping[str, Any],
        policies: Mapping[int, Policy],
        shown: Mapping[Secret, Audience],
    ) -> Solver:
        """With secrets, the number of states says little of the work, so only time is limited further."""
        rule, values = self.question.rule, {**self.question.values, **values}
        aim, policies = Aim(rule, values, self.question.aim.goal), {**self.question.policies, **policies}
        if aim.sides != self.seats:
            raise PipwiseError("the number of sides then changes")
        question = Question(rule, values, aim, policies, is_one_of_many=True, tolerance=self.tolerance, shown=shown)
        limits = self.budget.begin(status, share)
        states = min(limits.states, max(_MOST_STATES, _MOST_GROWTH * self.result.states))
        return Solver(question, False, limits if self.hidden else replace(limits, states=states), self.budget.progress)

    def _variant(self, solver: Solver, status: str) -> Variant:
        result = Result(solver, solver.whole)
        if solver.question.aim.all_worthless and not solver.whole.explorer.scored and not self.explorer.scored:
            raise PipwiseError("the rule then has no score")
        self._note_error(result.error)
        with solver.working(status):
            scores = _all_kept_apart(result.scores or [result.score], result.is_chance, solver.whole.solved.solution)
            self._note_others(solver.whole.solved.solution)
        alike = result.is_chance == self.result.is_chance or all(
            map(_is_one_or_none, (solver.whole.solved, self.solved))
        )
        return Variant(scores, alike, solver.whole.solved)

    def score_of(self, changed: Graph, side: int = 0) -> float:
        """The score of a changed copy of the graph: the side's own, if it has one."""
        if self.seats:
            try:
                self._note_others(found := solve_seated_in_floats(changed))
            except NoEquilibriumError:
                raise PipwiseError("no equilibrium is then found") from None
            self._note_error(found.errors[0])
            return _kept_apart(self.explorer.sign * found.vectors[0][side] + 0, self.result.is_chance, found, side)
        solutions = [solve_within_bounds(changed, worth) for worth in self._beyond]
        first, last = solutions[0].values[0], solutions[-1].values[0]
        if abs(first - last) > TOLERANCE * max(1.0, abs(first)):
            raise PipwiseError(_UNEXPLORED)
        self._note_error(abs(first - last) + max(solution.errors[0] for solution in solutions))
        return _kept_apart(float(self.explorer.sign * first) + 0, self.result.is_chance, solutions[0], 0)

    def _note_others(self, solution: Solution) -> None:
        if isinstance(solution, SeatedSolution) and not (self.why_others or self.variants_have_others):
            self.variants_have_others = bool(solution.doubts or next(solution.kingmakers(reached=False), None))

    def _note_error(self, error: float | None) -> None:
        self.error = None if error is None or self.error is None else max(self.error, error)

    @property
    def doubt(self) -> float:
        """Two scores that are no further apart than this cannot be told apart."""
        return 2 * (TOLERANCE * self.scale if self.error is None else self.error) + 1e-13 * max(map(abs, self.scores))

    @property
    def is_rough(self) -> bool:
        """Whether the bounds on a rule with secrets are so wide that a player could notice what lies within them."""
        return bool(self.hidden) and self.doubt > SLIGHT * self.scale

    def shift(self, score: float, side: int = 0) -> float:
        """How far a score lies above that of best play; 0 if the two cannot be told apart."""
        shift = score - self.scores[self.own(side)]
        return shift if abs(shift) > self.doubt else 0.0

    def what_if(self, score: float, side: int) -> WhatIf:
        """A score, and how much better than best play it is for this side."""
        return WhatIf(score, self.shift(score, side) * self.explorer.sign * (1 if self.seats else 1 - 2 * side) + 0)

    def loss(self, score: float, side: int) -> WhatIf:
        """A score, and what best play gains over it. Only where each side has its own can that be below 0."""
        gain = 0.0 - self.what_if(score, side).gain
        return WhatIf(score, gain if self.seats else max(0.0, gain))

    def reached(self, roots: Iterable[int]) -> set[int]:
        """The nodes that best play can go on to from these, in one step or more."""
        seen, waiting = set[int](), list(roots)
        while waiting:
            onward = {target for target, _ in self.solution.taken(waiting.pop())} - seen
            seen |= onward
            waiting += onward
        return seen
