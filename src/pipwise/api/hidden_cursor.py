"""Follows a play of a rule with secrets. It is told everything, but its advice to a side goes by that side's memory."""

from collections.abc import Sequence
from fractions import Fraction

from pipwise.api.solver import Analysis, Solver
from pipwise.errors import PipwiseError
from pipwise.explore.hidden.explorer import HiddenExplorer, Resumption
from pipwise.explore.hidden.openings import Lines, is_passing, through
from pipwise.explore.hidden.spreads import Play, Spread
from pipwise.explore.hidden.standings import Standing
from pipwise.language.advice import Advice, lost
from pipwise.language.pauses import Picks
from pipwise.machine.answers import choices_in

_MOST_REMEMBERED = 200_000


class Point:
    """A play in the step from `spread`. If that is a passing step, `lines` are the standing's for its inputs."""

    __slots__ = ("after", "lines", "play", "spread", "standing")

    def __init__(self, standing: Standing, spread: Spread, lines: Lines | None, play: Play) -> None:
        self.standing, self.spread, self.lines, self.play = standing, spread, lines, play
        self.after: dict[Picks, Point] = {}


class HiddenCursor:
    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        explorer = solver.whole.explorer
        assert isinstance(explorer, HiddenExplorer)
        self._explorer, self._analyses = explorer, [solver.whole]
        self._cuts: dict[Spread, Standing] = {}
        self._advice: dict[tuple[Standing, int, int], list[Advice]] = {}
        self._places = 0
        self._first = self.start()

    def start(self) -> Point:
        assert self._explorer.start
        return self._at_cut(self._explorer.start, self._explorer.start.state)

    def advice(self, log: Sequence[Picks], side: int) -> list[Advice]:
        """After these answers from the start."""
        if self._places > _MOST_REMEMBERED:
            self._cuts, self._advice, self._places = {}, {}, 0
            self._first = self.start()
        place = self._first
        for picks in log:
            place = place.after.get(picks) or place.after.setdefault(picks, self.after(place, picks))
        return self.advice_at(place, side)

    def advice_at(self, place: Point, side: int) -> list[Advice]:
        state, memory = place.play[0], place.play[1 + side]
        if self._explorer.states.is_over[state] or not self._explorer.spreads.moves(state).free[side]:
            return self._without_choice(state, side)
        if (key := (place.standing, side, memory)) not in self._advice:
            self._advice[key] = place.standing.advice(side, memory)
        return self._advice[key]

    def _without_choice(self, state: int, side: int) -> list[Advice]:
        """There is only one option, or a policy picks."""
        position = self._explorer.states.positions[state]
        for choice in self._explorer.machine.choices(position):
            if choice.side == side:
                shares = self._explorer.mixes(position).get(side, {0: 1})
                number = Fraction if self._solver.exact else float
                return [
                    Advice(each, None, number(shares.get(at, 0)), at in shares)
                    for at, each in enumerate(choice.options)
                ]
        raise lost()

    def after(self, place: Point, picks: Picks) -> Point:
        spreads, (state, *memories), self._places = self._explorer.spreads, place.play, self._places + 1
        if spreads.states.is_over[state]:
            raise lost()
        if not (edge := next((edge for edge in spreads.moves(state).edges if edge.picks == picks), None)):
            raise _off_policy() if choices_in(spreads.states.pause(state)) else lost()
        if spreads.states.is_over[edge.target]:
            return Point(place.standing, place.spread, None, (edge.target, 0, 0))
        step = spreads.step(place.spread)
        for side in spreads.moves.choosers:
            for sight in edge.sights[side]:
                memories[side] = step.memories[side].after[memories[side], sight]
        if not (arrival := step.arrivals.get(play := (edge.target, memories[0], memories[1]))):
            return Point(place.standing, place.spread, place.lines, play)
        if not arrival.branch:
            return self._at_cut(arrival.spread, edge.target)
        lines = through(place.lines, arrival.branch.lines) if place.lines else arrival.branch.lines
        play = edge.target, arrival.row, arrival.column
        if is_passing(spreads.step(arrival.spread)):
            return Point(place.standing, arrival.spread, lines, play)
        return Point(place.standing.after(arrival.spread, lines), arrival.spread, None, play)

    def _at_cut(self, cut: Spread, state: int) -> Point:
        """Where play has gone far down an endless rule, it is solved on from there."""
        if cut not in self._cuts:
            standing = next(filter(None, (_standing(each, cut) for each in self._analyses)), None)
            if not standing:
                analysis = self._solver.analyse(self._explorer.machine, Resumption(self._explorer.spreads, cut))
                self._analyses.append(analysis)
                standing = _standing(analysis, cut)
            assert standing
            self._cuts[cut] = standing
        return Point(self._cuts[cut], cut, None, (state, 0, 0))


def _standing(analysis: Analysis, cut: Spread) -> Standing | None:
    explorer, solved = analysis.explorer, analysis.solved
    assert isinstance(explorer, HiddenExplorer)
    node = explorer.nodes.get(cut)
    if node is None or not (cut is explorer.start or solved.is_settled_at(node)):
        return None
    return Standing(explorer, solved.solution, node)


def _off_policy() -> PipwiseError:
    return PipwiseError(
        "best play was worked out against a policy, and a pick has been made that the policy never makes",
        "With secrets, best play cannot then tell what to believe. Go on without that policy, or start a new game.",
    )
