"""A loop that goes through rounds with secrets.

Newton's method finds the values: each round is solved for the values so far, and stands in the loop as the chances that
this gives. The bound does not depend on that. With one side's play in the rounds fixed, the other's best replies are
gathered until none beats the values that they give when the replier is also paid a little for each round.
"""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from fractions import Fraction
from math import inf, nextafter

from pipwise.dice.exact import Exact
from pipwise.graph import CHANCE, CHOICE, END, REVEAL, Graph
from pipwise.solvers.arithmetic import ROUNDING, Number, fraction, nearest_float, rational
from pipwise.solvers.cycles import NoFractionError
from pipwise.solvers.loops import EndlessError
from pipwise.solvers.rounds.equilibria import Equilibria, Played, equilibria_of, played
from pipwise.solvers.rounds.profiles import Flow, Profile
from pipwise.solvers.rounds.stalls import stalling_nodes
from pipwise.solvers.solution import Solution

_MOST_STEPS, _MOST_REPLIES, _TRIES = 200, 80, 3
_SIMPLE = 10**5
"""The greatest denominator of a first guess at exact values."""

Values = dict[int, Number]


class SecretLoop:
    """Fills in the solution at the members of one component. `solve` is for a graph that has no rounds."""

    def __init__(self, found: Solution, members: list[int], solve: Callable[[Graph, bool], Solution]) -> None:
        self._found, self._graph, self._members, self._solve = found, found.graph, members, solve
        self._exact, inside = found.exact, set(members)
        ways_out = {target for node in members for target in self._graph.successors(node)} - inside
        self._outside: Values = {node: found.values[node] for node in sorted(ways_out)}
        self._rounds = [node for node in members if node in self._graph.rounds]
        self._place = {node: at for at, node in enumerate([*members, *self._outside], 1)}
        if not ways_out or any(value is None for value in self._outside.values()):
            raise EndlessError("never", [*members, members[0]])

    def settle_within(self, wanted: float, is_demanded: bool) -> None:
        values = dict.fromkeys(self._members, sum(self._outside.values()) / len(self._outside)) | self._outside
        for tries in range(_TRIES):
            rounds, small = self._newton(values, wanted / 8 ** (tries + 1), is_demanded)
            values = self._values(small)
            low, high = (self._sure_of(side, rounds) for side in (0, 1))
            error = max(max(values[node] - low[node], high[node] - values[node]) for node in self._members)
            if error <= wanted or not is_demanded:
                break
        inherited = max(self._found.errors[node] for node in self._outside)
        self._keep(rounds, small, max(error, 0.0) * (1 + ROUNDING) + inherited)
        if len(self._graph.sides) == 2 and (stalling := stalling_nodes(self._found, self._members)):
            raise EndlessError("stall", stalling)

    def settle_exactly(self, hints: Solution | None) -> None:
        """Values stand if the rounds give them back. That the loop has only one such set was shown by the `hints`."""
        if hints:
            values = {node: rational(Fraction(hints.values[node]).limit_denominator(_SIMPLE)) for node in self._members}
            values |= self._outside
            for _ in range(_TRIES):
                rounds = {node: self._equilibria(node).exactly(self._exits(node, values)) for node in self._rounds}
                values = self._values(small := self._with({node: [each.flow] for node, each in rounds.items()}))
                rounds = {node: self._again(node, each, values) for node, each in rounds.items()}
                if not any(each.error for each in rounds.values()):
                    return self._keep(rounds, small, 0.0)
        raise NoFractionError("play can come back to the same secrets, and such a game's value can be irrational")

    def _equilibria(self, node: int) -> Equilibria:
        return equilibria_of(self._graph.rounds[node])

    def _exits(self, node: int, values: Values) -> list[Number]:
        return [values[target] for target in self._graph.successors(node)]

    def _again(self, node: int, round_: Played, values: Values) -> Played:
        exits = self._exits(node, values)
        return played(round_.profile, exits, round_.profile.layout.worths(exits))

    def _newton(self, values: Values, wanted: float, is_demanded: bool) -> tuple[dict[int, Played], Solution]:
        """Where a step does not bring the values much nearer, it goes on from the most that side 0 has been sure of."""
        best, found, floors = inf, None, dict.fromkeys(values, -inf)
        for _ in range(_MOST_STEPS):
            rounds = {
                node: self._equilibria(node).within(self._exits(node, values), wanted / 4, is_demanded)
                for node in self._rounds
            }
            try:
                after = self._values(small := self._with({node: [each.flow] for node, each in rounds.items()}))
                error = max(self._again(node, each, after).error for node, each in rounds.items())
            except EndlessError:
                error = inf
            if error < best:
                is_quick, best, found = error < best / 2, error, (rounds, small)
                if error <= max(wanted, 2 * max(each.error for each in rounds.values())):
                    break
                if is_quick:
                    values = after
                    continue
            try:
                values = floors = {node: max(floors[node], value) for node, value in self._sure_of(0, rounds).items()}
            except EndlessError:  # It is sure of nothing yet, so the values are carried once round the loop.
                values = self._values(self._with({}, ends={node: each.value for node, each in rounds.items()}))
        if not found:
            raise EndlessError("stall", [*self._members, self._members[0]])
        return found

    def _sure_of(self, side: int, rounds: dict[int, Played]) -> Values:
        """What the side is sure to get, in side 0's terms. A replier who can put off the end can be paid nothing."""
        pay = 4 * max(each.profile.layout.rounding(each.values) for each in rounds.values())
        try:
            return self._against_replies(side, {node: each.profile for node, each in rounds.items()}, pay)
        except EndlessError:
            if any(each.profile.kernel for each in rounds.values()):
                raise
        exact = {node: each.profile.in_rationals(self._equilibria(node).exact_layout) for node, each in rounds.items()}
        twin = copy(self)
        twin._exact, twin._outside = True, {node: rational(value) for node, value in self._outside.items()}
        values = {node: nearest_float(value) for node, value in twin._against_replies(side, exact, 0).items()}
        return {node: nextafter(value, inf if side else -inf) for node, value in values.items()}

    def _against_replies(self, side: int, profiles: dict[int, Profile], pay: float) -> Values:
        other, sign = 1 - side, 1 - 2 * side
        flows = {node: [profile.flow()] for node, profile in profiles.items()}
        for _ in range(_MOST_REPLIES):
            values = self._values(small := self._with(flows, other, -sign * pay))
            doubt, is_beaten = max(small.errors), False
            for node, profile in profiles.items():
                worths = profile.layout.worths(exits := self._exits(node, values))
                number, margin = profile.layout.number, 2 * doubt + profile.layout.rounding(exits)
                if sign * (profile.reply(other, worths) - values[node]) < number(margin):
                    flow, is_beaten = profile.flow_of_reply(other, worths), True
                    if sign * (flow.worth(exits) - values[node]) < number(pay / 2):
                        flows[node].append(flow)
                    else:
                        pay = max(2 * pay, 4 * margin)
            if not is_beaten:
                return {node: value - sign * doubt if doubt else value for node, value in values.items()}
        raise EndlessError("stall", [*self._members, self._members[0]])

    def _with(
        self, flows: Mapping[int, Sequence[Flow]], side: int = 0, pay: float = 0, ends: Values | None = None
    ) -> Solution:
        """The loop by itself, solved. A round is the side's choice among its flows, or one of the `ends`."""
        graph, place, small = self._graph, self._place, Graph()
        plain: Callable[[Number], Exact] = fraction if self._exact else Fraction

        def add(kind: int, edges: Sequence[tuple[int, Exact, Exact]]) -> None:
            small.kinds.append(kind)
            for target, chance, gain in edges:
                small.targets.append(target)
                small.labels.append(len(small.meanings))
                small.meanings.append((chance, gain))
            small.starts.append(len(small.targets))

        add(CHANCE, [(place[node], Fraction(1, len(self._members)), 0) for node in self._members])
        ends, lots = self._outside | (ends or {}), list[tuple[int, Flow]]()
        for node, at in place.items():
            if node in ends:
                small.worths[at] = plain(ends[node])
                add(END, [])
            elif node in flows:
                first = 1 + len(place) + len(lots)
                lots += [(node, flow) for flow in flows[node]]
                add(
                    CHOICE + side if len(flows[node]) > 1 else CHANCE,
                    [(lot, 1, 0) for lot in range(first, 1 + len(place) + len(lots))],
                )
            else:
                add(
                    graph.kinds[node],
                    [(place[graph.targets[e]], *graph.meanings[graph.labels[e]]) for e in graph.edges(node)],
                )
                small.columns |= {at: graph.columns[node]} if graph.kinds[node] == REVEAL else {}
        for node, flow in lots:
            chances, exits = {exit: plain(chance) for exit, chance in flow.chances.items()}, graph.successors(node)
            total, gain = sum(chances.values()), plain(flow.gain) + Fraction(pay)
            add(CHANCE, [(place[exits[exit]], Fraction(chance, total), gain) for exit, chance in chances.items()])
        small.size = len(small.kinds)
        try:
            return self._solve(small, self._exact)
        except EndlessError as endless:
            nodes = [self._members[at - 1] for at in endless.path if 0 < at <= len(self._members)]
            raise EndlessError(endless.why, nodes or self._members) from None

    def _values(self, small: Solution) -> Values:
        return {node: small.values[self._place[node]] for node in self._members} | self._outside

    def _keep(self, rounds: dict[int, Played], small: Solution, error: float) -> None:
        found, values = self._found, self._values(small)
        for at, node in enumerate(self._members, 1):
            found.values[node], found.errors[node], found.picks[node] = values[node], error, small.picks[at]
            if node in rounds:
                found.rounds[node] = replace(rounds[node], values=self._exits(node, values), value=values[node])
            elif at in small.mixes:
                found.mixes[node] = small.mixes[at]
