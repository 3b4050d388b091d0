"""What `solve` gives."""

from fractions import Fraction
from functools import cached_property
from time import perf_counter
from typing import TYPE_CHECKING, Any, cast

from pipwise.api.oversights import oversights
from pipwise.api.reports.equilibria import equilibrium_notes
from pipwise.api.reports.odds import has_seats, odds_opening
from pipwise.api.reports.seats import named_sides, solved_seats
from pipwise.api.solver import Analysis, Solver
from pipwise.api.strategy import Strategy
from pipwise.audit.verdict import Audit
from pipwise.dice.die import lowest_first
from pipwise.errors import BoundNote, TieNote
from pipwise.explore.cuts import Solved
from pipwise.language.objects import typed_key
from pipwise.language.outcomes import settled
from pipwise.machine.answers import choices_in
from pipwise.render.display import FramedOutcomes
from pipwise.render.table import Table, View
from pipwise.solvers.arithmetic import fraction
from pipwise.solvers.precision import is_tight

if TYPE_CHECKING:
    from pipwise.solvers.seats.solution import SeatedSolution


class Result(FramedOutcomes):
    """The answer to `solve`. The outcome table and the notes are worked out when they are first asked for."""

    is_near_best: bool = False
    """Whether a rule with secrets was solved only roughly. `error` then bounds the score, and not the outcome table."""

    scores: tuple[float | Fraction, ...] | None = None
    """Where each side has a score of its own: the average of each. `score` is then side 0's."""
    gain: float | None = None
    """For such a rule: a true bound on what any one side could get by playing otherwise."""

    def __init__(self, solver: Solver, analysis: Analysis) -> None:
        self._solver = solver
        self._explorer, self._solved = explorer, solved = analysis.explorer, analysis.solved
        self.stats = analysis.stats
        self.audit: Audit | None = analysis.audit
        """How much was checked against the rule as written. None for dice notation, which has no rule to check."""
        self.exact: bool = solved.solution.exact
        """Whether the figures are fractions. If they were asked for and are not, a note says why."""
        self.score: float | Fraction = explorer.sign * solved.score + 0
        """The average score under the strategy."""
        self.error: float | None = solved.error
        """A true bound on the error of the score; None if none is known, and then a note says why."""
        self.unresolved: float = solved.unresolved or (0 if self.exact else 0.0)
        """The chance of plays that were cut off. It is in no outcome, and adds nothing to the score."""
        self.states: int = solved.solution.graph.state_count
        self.is_chance: bool = explorer.aim.all_yes_or_no and not explorer.scored
        """Whether the score is the chance of something."""
        self.has_choices: bool = bool(explorer.graph.sides)
        """Whether any choice was left to best play."""
        if self.has_choices and solved.solution.rounds:
            self.is_near_best = not is_tight(self.error or 0, self.score)
        self.strategy = Strategy(solver)
        if explorer.aim.sides:
            own = cast("SeatedSolution", solved.solution).vectors[0]
            self.scores = tuple(self._plain(explorer.sign * (fraction(each) if self.exact else each)) for each in own)
            self.gain = solved.error and 2 * solved.error
        self.score = self._plain(self.score)

    def _plain(self, score: Any) -> Any:
        return min(1.0, max(0.0, score)) if self.is_chance and not self.exact else score + 0

    @cached_property
    def table(self) -> list[tuple[Any, float | Fraction]]:
        """Each outcome that can happen under the strategy, lowest first, with its chance."""
        with self._solver.working("Adding up the outcomes"):
            ends = self._solved.solution.endings()
        outcomes, chances = dict[object, Any](), dict[object, Any]()
        for node, chance in ends.items():
            outcome = settled(self._explorer.outcome(node))
            key = typed_key(outcome)
            outcomes.setdefault(key, outcome)
            chances[key] = chances.get(key, 0) + chance
        rows = [(outcome, chances[typed_key(outcome)]) for outcome in lowest_first(outcomes.values())]
        return [(outcome, fraction(chance) if self.exact else min(1.0, chance)) for outcome, chance in rows]

    @cached_property
    def outcomes(self) -> dict[Any, float | Fraction]:
        """The table as a mapping, in which outcomes that Python calls equal, such as 1 and True, are one."""
        found: dict[Any, float | Fraction] = {}
        for outcome, chance in self.table:
            found[outcome] = found.get(outcome, 0) + chance
        return found

    @cached_property
    def notes(self) -> list[str]:
        """What a reader of these figures should also know."""
        notes = [*oversights(self._solver.question), *self._explorer.notes, *self._solved.notes]
        if self.error and not is_tight(self.error, self.score, self._solver.question.tolerance):
            notes.append(BoundNote(f"The score could only be bounded to within {self.error:.1e}."))
        if self.scores:
            return [*notes, *equilibrium_notes_of(self._solver)]
        began = perf_counter()
        with self._solver.working("Looking for ties"):
            tie = self._solved.telling_tie()
        self.stats.seconds["ties"] = perf_counter() - began
        if self._solved.solution.graph.bodies and self._solved.solution.ties_may_tell:
            told = "The rule is too large to search for ties, so equally good play might give another table."
            notes.append(TieNote(told))
        if self._solved.solution.rounds and self._solved.solution.ties_may_tell:
            notes.append(TieNote("With secrets, other play may score just as well and give another outcome table."))
        elif tie is not None:
            prompt = choices_in(self._explorer.pause(tie))[0].prompt
            told = f'There are ties at "{prompt}": other play scores just as well, but gives a different outcome table.'
            notes.append(TieNote(told))
        return notes

    def _outcomes(self) -> Table:
        question = self._solver.question
        table = Table(self.table, self.unresolved, sides=named_sides(question))
        table.seats = solved_seats(question, self) if has_seats(question, self.scores) else None
        return table

    def _opening(self, table: Table, view: View) -> list[str]:
        return odds_opening(self._solver.question, self, table, view)

    def __repr__(self) -> str:
        bound = "exact" if self.exact else "no bound" if self.error is None else f"within {self.error:.0e}"
        return f"<Result: score {float(self.score):.10g} ({bound}), {self.states:,} states>"


def equilibrium_notes_of(solver: Solver) -> tuple[str, ...]:
    """On kingmakers and other equilibria, where each side has a score and plays best."""
    if not solver.question.aim.sides:
        return ()
    explorer, solution = solver.whole.explorer, cast("SeatedSolution", solver.whole.solved.solution)
    with solver.working("Looking for kingmakers"):
        return tuple(equilibrium_notes(explorer, solution))


def solved_of(result: Result) -> Solved:
    """For the studies that go on from the answer to a rule. It is no method, since those of a result are public."""
    return result._solved
