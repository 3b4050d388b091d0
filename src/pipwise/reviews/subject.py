"""The rule under review, solved, with what every check needs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from math import isfinite, log10, nextafter
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from pipwise.api.question import Question
from pipwise.api.result import Result
from pipwise.api.solver import Solver
from pipwise.errors import PipwiseError
from pipwise.explore.cuts import Solved
from pipwise.explore.ranges import score_range
from pipwise.graph import Graph
from pipwise.language.aims import Aim
from pipwise.language.pauses import Audience, Secret
from pipwise.language.policies import Policy
from pipwise.machine.lessons import Relearn
from pipwise.reviews.budget import Budget, reason
from pipwise.reviews.measures import SLIGHT, Skipped, WhatIf
from pipwise.solvers.arithmetic import TOLERANCE
from pipwise.solvers.loops import EndlessError
from pipwise.solvers.precision import solve_within_bounds
from pipwise.solvers.solution import Solution

if TYPE_CHECKING:
    from pipwise.explore.hidden.explorer import HiddenExplorer

_MOST_STATES, _MOST_GROWTH = 1_000_000, 20
"""A variant of the rule is given up when it passes both."""

_CLOSE_ENOUGH = 1e-4
"""As a share of the scale: about the bound on a variant of a rule with secrets, unless one is asked for."""

ENDLESS = "play might then never end"
_UNEXPLORED = "play would then go on past the explored states"


class Variant(NamedTuple):
    """The score of the rule with something changed."""

    score: float
    comparable: bool
    """False if one of this score and the rule's own is a chance, and the other is not."""
    solved: Solved


def _is_one_or_none(solved: Solved) -> bool:
    """Whether every play scores 1 or 0, which makes the average a chance even if the rule does not say True."""
    explorer = solved.explorer
    return not explorer.scored and set(explorer.graph.worths.values()) <= {0, explorer.sign}


def _kept_apart(score: float, is_chance: bool, solution: Solution) -> float:
    """The score, such that a chance is 0 or 1 only if it is impossible or certain, whatever floats made of it."""
    if not is_chance or TOLERANCE < score < 1 - TOLERANCE:
        return score
    graph, yes = solution.graph, score > 0.5
    others = [node for node in graph.ends() if bool(graph.worths[node]) != yes] + list(graph.open_nodes())
    if not any(node in solution.visits for node in others):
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
        with solver.working("Adding up the outcomes"):
            self.score = _kept_apart(float(result.score), result.is_chance, self.solution)
        self.has_score = self.explorer.scored or not self.question.aim.all_worthless
        self.error = result.error
        """The greatest error of any score so far; None once one has no bound."""
        self.skipped: list[Skipped] = []
        worths = [float(graph.worths[node]) for node in graph.ends()] or [0.0]
        gain = max(abs(float(gain)) for _, gain in graph.meanings)
        if self.hidden and self.hidden.scored:
            turns = self.hidden.states.turns.values()
            gain = max([gain, *(abs(float(edge.gain)) for turn in turns for edge in turn.edges)])
        self.scale = 1.0 if result.is_chance else max(abs(self.score), (max(worths) - min(worths)) / 2, gain) or 1.0
        """A large change in the score, against which others are weighed."""
        self.tolerance = self.question.tolerance
        """That of every variant."""
        if self.hidden and not self.tolerance:
            self.tolerance = max(10.0 ** round(log10(_CLOSE_ENOUGH * self.scale)), self.error or 0)
        self._beyond: Sequence[Any] = (0,) if self.whole else score_range(self.explorer)
        """What an unexplored state may be worth."""
        if not all(map(isfinite, self._beyond)):
            self._beyond = (Fraction(min(worths) - self.scale), Fraction(max(worths) + self.scale))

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
            self.skip(kind, what, "the score is too large for a float")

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
            score = _kept_apart(float(result.score), result.is_chance, solver.whole.solved.solution)
        alike = result.is_chance == self.result.is_chance or all(
            map(_is_one_or_none, (solver.whole.solved, self.solved))
        )
        return Variant(score, alike, solver.whole.solved)

    def score_of(self, changed: Graph) -> float:
        """The score of a changed copy of the graph."""
        solutions = [solve_within_bounds(changed, worth) for worth in self._beyond]
        first, last = solutions[0].values[0], solutions[-1].values[0]
        if abs(first - last) > TOLERANCE * max(1.0, abs(first)):
            raise PipwiseError(_UNEXPLORED)
        self._note_error(abs(first - last) + max(solution.errors[0] for solution in solutions))
        return _kept_apart(float(self.explorer.sign * first) + 0, self.result.is_chance, solutions[0])

    def _note_error(self, error: float | None) -> None:
        self.error = None if error is None or self.error is None else max(self.error, error)

    @property
    def doubt(self) -> float:
        """Two scores that are no further apart than this cannot be told apart."""
        return 2 * (TOLERANCE * self.scale if self.error is None else self.error) + 1e-13 * abs(self.score)

    @property
    def is_rough(self) -> bool:
        """Whether the bounds on a rule with secrets are so wide that a player could notice what lies within them."""
        return bool(self.hidden) and self.doubt > SLIGHT * self.scale

    def shift(self, score: float) -> float:
        """How far a score lies above that of best play; 0 if the two cannot be told apart."""
        return score - self.score if abs(score - self.score) > self.doubt else 0.0

    def what_if(self, score: float, side: int) -> WhatIf:
        """A score, and how much better than best play it is for this side."""
        return WhatIf(score, self.shift(score) * self.explorer.sign * (1 - 2 * side) + 0)

    def reached(self, roots: Iterable[int]) -> set[int]:
        """The nodes that best play can go on to from these, in one step or more."""
        seen, waiting = set[int](), list(roots)
        while waiting:
            onward = {target for target, _ in self.solution.taken(waiting.pop())} - seen
            seen |= onward
            waiting += onward
        return seen
