"""A loop in which each side plays for a score of its own.

All the sides improve their picks at once, again and again. With three sides that can circle for ever, since there may
be no equilibrium without mixing. The picks that keep changing are then found together, by `logit`. However they were
found, the bound comes from each side's best reply.
"""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from operator import add
from typing import Any

from pipwise.graph import CHANCE, CHOICE, END, REVEAL, Graph
from pipwise.solvers.arithmetic import ROUNDING, UNDERFLOW, Number
from pipwise.solvers.backward_pass import solve_graph
from pipwise.solvers.chains import Chain, TrappedError
from pipwise.solvers.components import end_components
from pipwise.solvers.cycles import NoFractionError
from pipwise.solvers.loops import EndlessError, lap
from pipwise.solvers.matrices import Mix
from pipwise.solvers.seats.solution import NoEquilibriumError, SeatedSolution
from pipwise.solvers.seats.stakes import SAME, Vector, regret_at, shares_at, weighed
from pipwise.solvers.solution import Solution

_MOST_STEPS, _MOST_TRIES, _MOST_OPTIONS = 40, 12, 150
_FEW, _DAMPED_STEPS = 12, 60

Play = dict[int, list[Mix]]
"""For each member with a pick: a mix for each side at a reveal, or else just one."""


class SeatedLoop:
    """Members are known by their places in the list."""

    def __init__(self, found: SeatedSolution, members: list[int]) -> None:
        self._found, self._graph, self._stakes, self._members = found, found.graph, found.stakes, members
        graph, place = found.graph, {node: at for at, node in enumerate(members)}
        self._inner = [[place.get(target, -1) for target in graph.successors(node)] for node in members]
        for node in members:
            found.vectors[node] = self._stakes.gains[0]
        self._outer = [found.edge_worths(node) for node in members]
        """What each edge gains, with the value of its target if that lies outside."""
        self._chances = {at: found.edge_shares(node) for at, node in enumerate(members) if graph.kinds[node] == CHANCE}
        self._shapes = {at: graph.shape(node) for at, node in enumerate(members) if graph.kinds[node] == REVEAL}
        self._sides = {at: graph.side(node) for at, node in enumerate(members) if graph.kind(node) == CHOICE}
        self._trap: int | None = None

    def settle(self, hints: SeatedSolution | None) -> None:
        found, one = self._found, self._stakes.chances[0]
        sizes = {at: (len(self._inner[at]),) for at in self._sides} | self._shapes
        play = {at: [dict.fromkeys(range(size), one / size) for size in each] for at, each in sizes.items()}
        try:
            values = self._values(play)
        except TrappedError as trapped:
            raise self._endless("never", trapped.node) from None
        play, values = self._exactly(play, hints) if hints else self._in_floats(play, values)
        self._refuse_stand_off(play, values)
        error = 0.0 if found.exact else self._error(play, values)
        for at, node in enumerate(self._members):
            found.vectors[node], found.errors[node] = values[at], error
            if at in play:
                found.keep(node, play[at])
        if len(set(self._sides.values())) > 1 or self._shapes:
            found.doubts.setdefault("loop", self._members[min(play)])

    # What some play comes to.

    def _shares(self, at: int, play: Play) -> Mix:
        if at in self._shapes:
            return shares_at(self._shapes[at], play[at])
        return self._chances.get(at) or play[at][0]

    def _chain(self, play: Play, stops: Sequence[int] = ()) -> tuple[Chain, list[Vector]]:
        """With what each member gains in one step. Play stops at `stops`."""
        zero, links, leaks, gains = self._stakes.gains[0], list[dict[int, Number]](), list[Number](), list[Vector]()
        for at, inner in enumerate(self._inner):
            shares, own = {} if at in stops else self._shares(at, play), dict[int, Number]()
            for edge, share in shares.items():
                own[inner[edge]] = own.get(inner[edge], 0) + share
            leaks.append(own.pop(-1, zero[0]) if shares else self._stakes.chances[0])
            links.append(own)
            gains.append(weighed(shares, self._outer[at]) if shares else zero)
        return Chain(links, leaks, self._found.exact), gains

    def _values(self, play: Play) -> list[Vector]:
        chain, gains = self._chain(play)
        return list(zip(*map(chain.values, zip(*gains, strict=True)), strict=True))

    def _worths(self, at: int, values: Sequence[Vector]) -> list[Vector]:
        return [
            outer if inner < 0 else [gain + value for gain, value in zip(outer, values[inner], strict=True)]
            for inner, outer in zip(self._inner[at], self._outer[at], strict=True)
        ]

    # Finding an equilibrium.

    def _improved(self, play: Play, values: Sequence[Vector], mixing: Sequence[int] = ()) -> Play:
        """The picks that would change. Those that are `mixing`, and reveals, stay unless a side could do better."""
        changes, slack = Play(), 0 if self._found.exact else SAME * max(max(map(abs, each)) for each in values)
        for at, mixes in play.items():
            worths = self._worths(at, values)
            if at in self._sides:
                side = self._sides[at]
                better = [self._stakes.mix_at_choice(worths, side, may_loop=True)]
                is_content = at in mixing and max(each[side] for each in worths) - values[at][side] <= slack
                changes |= {} if is_content or better == mixes else {at: better}
            elif 4 * regret_at(self._shapes[at], worths, mixes) > slack:
                from pipwise.solvers.seats.reveals import solve_reveal

                if not (reveal := solve_reveal(self._shapes[at], worths, self._found.exact)):
                    raise NoEquilibriumError(self._members[at])
                changes[at] = reveal.mixes
        return changes

    def _in_floats(self, play: Play, values: list[Vector]) -> tuple[Play, list[Vector]]:
        tried: list[Play] = [play]
        while (changes := self._improved(play, values)) and len(tried) < _MOST_STEPS and play not in tried[:-1]:
            try:
                play, values = play | changes, self._values(play | changes)
            except TrappedError as trapped:
                self._trap, play = trapped.node, _mean([play, play | changes])
                values = self._values(play)
            tried.append(play)
        if not changes:
            return play, values
        circle = tried[tried.index(play) + 1 :] if play in tried[:-1] else tried[-_MOST_TRIES:]
        if len(_changing(circle)) > _FEW:
            with suppress(TrappedError):
                circle = self._damped(_mean(circle))
        play, mixing = _mean(circle), _changing(circle)
        for _ in range(_MOST_TRIES):
            try:
                if not (mixed := self._mixed(play, mixing)):
                    break
                values = self._values(play := play | mixed)
            except TrappedError as trapped:
                self._trap = trapped.node
                break
            if not (changes := self._improved(play, values, mixing)):
                return play, values
            mixing, play = sorted({*mixing, *changes}), _mean([play, play | changes])
        if self._trap is not None:
            self._replies(tried[-1])
            raise self._endless("stall", self._trap)
        raise NoEquilibriumError(self._members[mixing[0]])

    def _damped(self, play: Play) -> list[Play]:
        """The last best picks, as play moves towards them by ever smaller steps. Few but those that must mix change."""
        bests = []
        for step in range(_DAMPED_STEPS):
            bests.append(play | self._improved(play, self._values(play)))
            play = _mean([play, bests[-1]], [2 + step / 4, 1])
        return bests[-_DAMPED_STEPS // 4 :]

    def _mixed(self, play: Play, mixing: list[int]) -> Play | None:
        """Picks at these members that are best against each other, with the rest of play as it is."""
        from pipwise.solvers.seats.knots import Knot, untangled

        if sum(sum(self._shapes.get(at, [len(self._inner[at])])) for at in mixing) > _MOST_OPTIONS:
            return None
        chain, gains = self._chain(play, mixing)
        arrivals = ([float(at == stop) for at in range(len(gains))] for stop in mixing)
        before = list(zip(*map(chain.values, [*zip(*gains, strict=True), *arrivals]), strict=True))
        nothing = [0.0] * len(mixing)
        knots = []
        for at in mixing:
            outer = [[*each, *nothing] for each in self._outer[at]]
            edges = [
                each if to < 0 else [*map(add, each, before[to])]
                for to, each in zip(self._inner[at], outer, strict=True)
            ]
            sides = range(self._graph.seats) if at in self._shapes else [self._sides[at]]
            knots.append(Knot(sides, self._shapes.get(at, [len(edges)]), edges, play[at]))
        found = untangled(knots, self._graph.seats)
        return dict(zip(mixing, found, strict=True)) if found else None

    def _exactly(self, play: Play, hints: SeatedSolution) -> tuple[Play, list[Vector]]:
        from pipwise.solvers.seats.reveals import IRRATIONAL, simple_fractions

        nodes = {at: self._members[at] for at in play}
        rough = {at: hints.mixes.get(node) or [hints.edge_shares(node)] for at, node in nodes.items()}
        play = {at: list(map(simple_fractions, mixes)) for at, mixes in rough.items()}
        mixing = [at for at in self._sides if len(set(play[at][0].values())) > 1]
        with suppress(TrappedError):
            for _ in range(_MOST_TRIES if not (mixing or self._shapes) else 2):
                if not (changes := self._improved(play, values := self._values(play), mixing)):
                    return play, values
                play = play | changes
        raise NoFractionError(IRRATIONAL)

    # Checking it.

    def _refuse_stand_off(self, play: Play, values: Sequence[Vector]) -> None:
        """Where best picks alone could go on for ever, it must make no odds which side gives way."""
        if self._trap is None:
            return
        moves: list[list[list[int]]] = []
        for at, inner in enumerate(self._inner):
            best = (
                self._stakes.best_of([each[side] for each in self._worths(at, values)], side)
                if (side := self._sides.get(at, -1)) >= 0
                else None
            )
            ways = [[inner[edge]] for edge in best] if best else [[inner[edge] for edge in self._shares(at, play)]]
            moves.append([way for way in ways if min(way) >= 0])
        for members in end_components(moves):
            if len({self._sides[at] for at in members if at in self._sides}) > 1:
                raise self._endless("stall", members[0])

    def _error(self, play: Play, values: Sequence[Vector]) -> float:
        found, size = self._found, max(max(map(abs, each)) for rows in (values, *self._outer) for each in rows)
        misfit = 0.0
        for at, value in enumerate(values):
            again = weighed(shares := self._shares(at, play), self._worths(at, values))
            rounding = ROUNDING * size * (len(shares) + 3 + 2 * self._graph.seats)
            misfit = max(misfit, rounding + max(abs(one - other) for one, other in zip(value, again, strict=True)))
        error = 2 * misfit * max(self._chain(play)[0].values([1.0] * len(values)))
        for side, reply in self._replies(play).items():
            error = max(
                error, *(reply.values[at] + reply.errors[at] - value[side] for at, value in enumerate(values, 1))
            )
        inherited = max(found.errors[target] for node in self._members for target in self._graph.successors(node))
        return float(error + inherited + 2 * ROUNDING * size + UNDERFLOW)

    def _replies(self, play: Play) -> dict[int, Solution]:
        """The best of each side that has a pick. The loop is refused if one could gain without end."""
        sides = range(self._graph.seats) if self._shapes else set(self._sides.values())
        try:
            return {side: solve_graph(self._replier(play, side), False) for side in sides}
        except EndlessError as endless:
            path = [self._members[node - 1] for node in endless.path[1:] if node <= len(self._members)]
            raise EndlessError(endless.why, [path[-1], *path]) from None

    def _replier(self, play: Play, side: int) -> Graph:
        """The loop as one side has it, with the others' picks as chances. All ways out lead to one end."""
        small, end, lots = Graph(), len(self._members) + 1, list[tuple[int, Mix]]()

        def edges(at: int, shares: Mix) -> list[tuple[int, Any, Any]]:
            return [(self._inner[at][e] + 1 or end, share, self._outer[at][e][side]) for e, share in shares.items()]

        small.add(CHANCE, [(at, Fraction(1, end - 1), 0) for at in range(1, end)])
        for at, inner in enumerate(self._inner):
            if self._sides.get(at) == side:
                small.add(CHOICE, edges(at, dict.fromkeys(range(len(inner)), 1)))
            elif shape := self._shapes.get(at):
                small.add(CHOICE, [(end + 1 + len(lots) + option, 1, 0) for option in range(shape[side])])
                mixes = ([*play[at][:side], {option: 1}, *play[at][side + 1 :]] for option in range(shape[side]))
                lots += [(at, shares_at(shape, each)) for each in mixes]
            else:
                small.add(CHANCE, edges(at, self._shares(at, play)))
        small.add(END, [])
        small.worths[end] = 0
        for at, shares in lots:
            small.add(CHANCE, edges(at, shares))
        return small

    def _endless(self, why: str, at: int) -> EndlessError:
        onward = {at: [to for to in inner if to >= 0] for at, inner in enumerate(self._inner)}
        return EndlessError(why, [self._members[each] for each in lap(at, onward)])


def _changing(plays: Sequence[Play]) -> list[int]:
    return [at for at in plays[0] if any(play[at] != plays[0][at] for play in plays)]


def _mean(plays: Sequence[Play], weights: Sequence[float] = ()) -> Play:
    shares = [weight / sum(weights) for weight in weights] or [1 / len(plays)] * len(plays)

    def mean(mixes: Sequence[Mix]) -> Mix:
        if all(mix == mixes[0] for mix in mixes):
            return mixes[0]
        options = sorted(set().union(*mixes))
        return {at: sum(share * mix.get(at, 0) for share, mix in zip(shares, mixes, strict=True)) for at in options}

    return {at: list(map(mean, zip(*(play[at] for play in plays), strict=True))) for at in plays[0]}
