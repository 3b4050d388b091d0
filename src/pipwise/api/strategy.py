"""The strategy that the solver found: as a list of situations, and as a cursor that follows a play."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from pipwise.api.solver import Analysis, Solver
from pipwise.dice.exact import Exact
from pipwise.explore.cuts import Solved
from pipwise.explore.explorer import Explorer
from pipwise.explore.folds import MOST_SKIPPED
from pipwise.graph import CHOICE, REVEAL
from pipwise.language.advice import Advice, Cursor, lost
from pipwise.language.blame import blaming
from pipwise.language.pauses import Choice, Picks, SecretMet
from pipwise.language.policies import fixed_part
from pipwise.language.seats import by_side
from pipwise.limits import limited
from pipwise.machine.answers import choices_in
from pipwise.machine.lessons import Relearn
from pipwise.machine.machine import Machine
from pipwise.machine.states import Position, Stack, Step
from pipwise.solvers.arithmetic import ROUNDING, TIE, fraction
from pipwise.solvers.matrices import against_columns, against_rows
from pipwise.solvers.precision import solve_within_bounds

if TYPE_CHECKING:
    from pipwise.api.hidden_cursor import HiddenCursor
    from pipwise.solvers.seats.solution import SeatedSolution

_MOST_REMEMBERED = 500_000
_MOST_CALLS = 500


class _Situation(NamedTuple):
    prompt: str
    side: int
    variables: dict[str, Any]
    """The rule's variables that still matter here."""
    visits: float | Fraction
    """How often it arises in a play, on average."""
    options: list[Advice]


class Situation(_Situation):
    """One side's choice in one state. For a side that slips, the options say how it plays when it does not.

    With secrets it stands for all the states that the side cannot tell apart, and has only the variables that it knows.
    """

    _seen: Iterable[list[str]] = ()

    @property
    def seen(self) -> list[list[str]]:
        """With secrets: each way in which the side may have come here, as what it has seen in this round."""
        return [list(history) for history in self._seen]

    def _after(self, histories: Iterable[Iterable[object]]) -> "Situation":
        self._seen = [list(map(str, history)) for history in histories]
        return self


class Strategy:
    """Iterate over it for every situation that best play can reach, likeliest first."""

    def __init__(self, solver: Solver) -> None:
        self._solver = solver

    def __iter__(self) -> Iterator[Situation]:
        solver = self._solver
        if solver.whole.explorer.is_abridged:
            solver = Solver(solver.question, solver.exact, solver.limits, solver.progress)
        analysis = solver.whole
        if analysis.explorer.machine.hides:
            yield from _hidden_situations(analysis)
            return
        explorer, solution = analysis.explorer, analysis.solved.solution.detailed
        graph = solution.graph
        nodes = [node for node in solution.visits if graph.kind(node) in (CHOICE, REVEAL)]
        visits = {node: _plain(analysis, solution.visits[node]) / explorer.free_share(node) for node in nodes}
        for node in sorted(nodes, key=lambda node: (-visits[node], node)):
            pause, variables = explorer.machine.look(explorer.position(node))
            for choice in choices_in(pause):
                if graph.has_pick(node, choice.side):
                    yield Situation(
                        choice.prompt, choice.side, variables, visits[node], _advice(analysis, node, choice)
                    )

    def cursor(self) -> Cursor:
        """A cursor at the start of the rule. Step it with the position of each face and each option."""
        return StrategyCursor(self._solver)


def _hidden_situations(analysis: Analysis) -> Iterator[Situation]:
    from pipwise.explore.hidden.dilemmas import dilemmas, known_variables

    found = dilemmas(cast(Any, analysis.explorer), analysis.solved.solution)
    for standing, side, memory, visits, histories in sorted(found, key=lambda each: -each.visits):
        variables = known_variables(standing.explorer.states, standing.states(side, memory))
        prompt, advice = standing.choice(side, memory).prompt, standing.advice(side, memory)
        yield Situation(prompt, side, variables, standing.plain(visits), advice)._after(histories)


def _plain(analysis: Analysis, number: Any) -> float | Fraction:
    solution = analysis.solved.solution
    return fraction(solution.chances[0] * number) if solution.exact else float(number) + 0


def _advice(analysis: Analysis, node: int, choice: Choice) -> list[Advice]:
    explorer, solution = analysis.explorer, analysis.solved.solution.detailed
    if solution.graph.has_pick(free := explorer.deciding(node), choice.side):
        node = free
    kind, side = solution.graph.kind(node), choice.side
    mix = solution.mixes_at(node)[side]
    if solution.graph.seats and solution.graph.has_pick(node, side):
        worths = [each[side] for each in cast("SeatedSolution", solution).option_worths(node, side)]
    elif kind == REVEAL and not solution.graph.seats:
        worths = (against_rows if side else against_columns)(solution.matrix(node), solution.mixes[node][1 - side])
    elif solution.graph.has_pick(node, side):
        worths = solution.worths(node)
    else:  # a policy plays here, or there is only one option
        shares = explorer.mixes(explorer.position(node)).get(side, {0: 1})
        if None in shares:
            raise lost()
        mix = fixed_part(shares)
        worths = [
            solution.value_to(node, side) if len(mix) == 1 and at in mix else None for at in range(len(choice.options))
        ]
        mix = {at: solution.chances[0] * chance.numerator / chance.denominator for at, chance in mix.items()}
    return [
        Advice(
            option,
            None if worth is None else _plain(analysis, explorer.sign * worth),
            _plain(analysis, mix.get(at, 0)),
            worth is not None and (at in mix or solution.is_as_good(node, side, worth)),
        )
        for at, (option, worth) in enumerate(zip(choice.options, worths, strict=True))
    ]


def _for_caller(whole: Analysis, call: int, body: Explorer) -> Analysis:
    """The body of a shared call, solved with its ends worth what they are to this caller."""
    graph, worths = whole.solved.solution.graph, dict[int, Exact]()
    own = dict(zip(graph.edges(call), whole.solved.solution.worths(call), strict=True))
    for end, (kind, edges) in zip(body.graph.ends(), graph.exits(call), strict=True):
        worths[end] = Fraction((max if kind == CHOICE else min)(own[edge] for edge in edges))
    solution = solve_within_bounds(replace(body.graph, worths=worths, native=True))
    return whole._replace(explorer=body, solved=Solved(body, solution, solution.values[0], solution.errors[0]))


class _Spot:
    """A position that a cursor has been at, with what it learned there."""

    __slots__ = ("advice", "after", "position")

    def __init__(self, position: Position) -> None:
        self.position = position
        self.after: dict[Picks, _Spot] = {}
        self.advice: dict[int, list[Advice]] = {}


class StrategyCursor:
    """Steps the plain machine, so it does not depend on what the explorer kept.

    Where play has left the solved graph, by going far down an endless rule or against a policy, it solves from there.
    """

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._log: list[Picks] = []
        self._forget()

    def _forget(self) -> None:
        self._analyses: list[Analysis] = []
        self._calls: dict[int, Analysis] = {}
        self._spots: dict[Position, _Spot] = {}
        self._hidden: HiddenCursor | None = None
        self._first: _Spot | None = None
        self._spot: _Spot | None = None
        self._done = 0

    def restart(self) -> None:
        self._log, self._spot, self._done = [], None, 0
        if len(self._spots) > _MOST_REMEMBERED:
            self._forget()

    def step(self, picks: Picks) -> None:
        self._log.append(picks)

    def advice(self, side: int) -> list[Advice]:
        try:
            if self._solver.whole.explorer.machine.hides:
                return self._with_secrets().advice(self._log, side)
            spot = self._catch_up()
            if side not in spot.advice:
                spot.advice[side] = self.advice_at(spot.position, side)
        except (Relearn, SecretMet) as news:
            self._solver.whole.explorer.machine.lessons.hides |= isinstance(news, SecretMet)
            del self._solver.whole
            self._forget()
            return self.advice(side)
        return spot.advice[side]

    def _with_secrets(self) -> "HiddenCursor":
        from pipwise.api.hidden_cursor import HiddenCursor

        self._hidden = self._hidden or HiddenCursor(self._solver)
        return self._hidden

    def _catch_up(self) -> _Spot:
        machine = self._solver.whole.explorer.machine
        self._first = self._first or self._reach(machine, None, ())
        spot = self._spot or self._first
        for picks in self._log[self._done :]:
            if picks not in spot.after:
                spot.after[picks] = self._reach(machine, spot.position, picks)
            spot = spot.after[picks]
        self._spot, self._done = spot, len(self._log)
        return spot

    def _reach(self, machine: Machine, position: Position | None, picks: Picks) -> _Spot:
        if position and position.is_over:
            raise lost()
        with limited(self._solver.limits), blaming("the rule"), machine.running():
            reached = machine.after(position, picks) if position else machine.first()
        return self._spots.get(reached) or self._spots.setdefault(reached, _Spot(reached))

    def advice_at(self, position: Position, side: int) -> list[Advice]:
        """For a position of the solver's machine, in a rule with no secrets."""
        choices = self._solver.whole.explorer.machine.choices(position)
        if not (own := [choice for choice in choices if choice.side == side]):
            raise lost()
        whole = self._solver.whole
        if all(len(choice.options) == 1 for choice in choices):
            worth, _ = self._worth_after(position, (0,) * len(choices), side)
            return [Advice(own[0].options[0], worth, _plain(whole, 1), worth is not None)]
        if whole.explorer.is_in_menu(position.step):
            return self._by_looking_ahead(position, own[0])
        return _advice(*self.node_at(position), own[0])

    def _by_looking_ahead(self, position: Position, choice: Choice) -> list[Advice]:
        """For a choice that has no node."""
        worths, errors = zip(*(self._worth_after(position, (at,)) for at in range(len(choice.options))), strict=True)
        better = max if (self._solver.whole.explorer.sign > 0) == (choice.side == 0) else min
        best = better((worth for worth in worths if worth is not None), default=0.0)
        slack = min(2 * (max(errors) + ROUNDING * abs(best)), TIE * max(1.0, abs(best)))
        are_best = [worth is not None and abs(worth - best) <= slack for worth in worths]
        pick = are_best.index(True) if any(are_best) else 0
        return [Advice(option, worths[at], float(at == pick), are_best[at]) for at, option in enumerate(choice.options)]

    def _worth_after(self, position: Position, picks: Picks, side: int = 0) -> tuple[Any, float]:
        """The score to come after an answer, and its error. It passes pauses with a single answer."""
        whole = self._solver.whole
        machine, call = whole.explorer.machine, None

        def is_shared(caller: Step, stack: Stack) -> bool:
            nonlocal call
            found = whole.explorer.find(caller, stack) if whole.explorer.graph.bodies else None
            call = found if found is not None and whole.solved.is_settled_at(found) else None
            return call is not None

        with limited(self._solver.limits), blaming("the rule"), machine.running():
            machine.gain = 0
            for _ in range(MOST_SKIPPED):
                position = Position(*machine.arrive(machine.answer(position.step, picks), position.stack, is_shared))
                if call is not None or len(answers := machine.answers(position)) != 1:
                    break
                picks = answers[0]
        gain = machine.gain * self._solver.question.aim.counts_score_calls
        gain = by_side(gain, machine.sides)[side] if machine.sides else gain
        analysis, node = self.node_at(position) if call is None else (whole, call)
        solution = analysis.solved.solution.detailed
        if (value := solution.value_to(node, side)) is None:
            return None, 0.0
        return _plain(analysis, analysis.explorer.sign * value) + gain, 0.0 if solution.exact else solution.errors[node]

    def node_at(self, position: Position) -> tuple[Analysis, int]:
        """The node of a position, for which it solves on from there if need be."""
        if found := self.solved_at(position):
            return found
        self._analyses.append(analysis := self._solver.analyse(self._solver.whole.explorer.machine, position))
        return analysis, analysis.explorer.graph.targets[0]

    def solved_at(self, position: Position) -> tuple[Analysis, int] | None:
        """None if the position was folded away, or lies too far down an endless rule."""
        whole = self._solver.whole
        if (inside := whole.explorer.find_shared(*position)) and whole.solved.is_settled_at(inside[0]):
            call, body, there = inside
            if call not in self._calls:
                if len(self._calls) >= _MOST_CALLS:
                    del self._calls[next(iter(self._calls))]
                self._calls[call] = _for_caller(whole, call, body)
            if (node := body.find(*there)) is not None:
                return self._calls[call], node
        for analysis in (whole, *self._analyses):
            node = analysis.explorer.find(*position)
            if node is not None and all(map(analysis.solved.is_settled_at, {node, analysis.explorer.deciding(node)})):
                return analysis, node
        return None
