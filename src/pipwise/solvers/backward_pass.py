"""Solves a graph from its ends backward, one strongly connected component at a time.

Each float value carries a true bound on its error: what it inherits from the nodes after it, and its own rounding.
"""

from collections.abc import Callable
from functools import cached_property
from math import isfinite

from pipwise.dice.exact import Exact
from pipwise.graph import CHANCE, CHOICE, END, OPEN, REVEAL, ROUND, CannotShareError, Graph
from pipwise.solvers.arithmetic import ROUNDING, TOLERANCE, UNDERFLOW, Number, nearest_float, rational
from pipwise.solvers.components import components
from pipwise.solvers.cycles import Settled, Strategies, settle
from pipwise.solvers.loops import EndlessError, Loop, Move, UnsureError, lap, toward_exit
from pipwise.solvers.matrices import solve_matrix
from pipwise.solvers.solution import Solution

_FOR_ROUNDS = 0.95


def solve_graph(graph: Graph, exact: bool, open_worth: Exact = 0, hints: Solution | None = None) -> Solution:
    """The solution, with every open node worth `open_worth`. `hints` is a solution in floats to start from.

    Raises EndlessError if the graph has no value, and OverflowError if floats cannot hold it.
    """
    number: Callable[[Exact], Number] = rational if exact else float
    chances, gains = ([number(meaning[part]) for meaning in graph.meanings] for part in (0, 1))
    size = graph.size
    solver = Backward(
        Solution(graph, exact, chances, gains, [None] * size, [0.0] * size, [0] * size), open_worth, hints
    )
    for members in (hints or solver.solution).components():
        solver.component(members)
    return solver.finish()


class Backward:
    """Fills in a solution. Each component must come after those that it leads to."""

    def __init__(self, solution: Solution, open_worth: Exact, hints: Solution | None = None) -> None:
        self.solution = solution
        self.graph = solution.graph
        self.exact = solution.exact
        self.hints = hints
        self.number: Callable[[Exact], Number] = rational if self.exact else float
        self.open_worth = open_worth
        self.contested = len(self.graph.sides) == 2

    def finish(self) -> Solution:
        if self.solution.values[0] is None:
            raise self._never(0)
        if not self.exact and not isfinite(self.solution.values[0]):
            raise OverflowError
        return self.solution

    def component(self, members: list[int]) -> None:
        node = members[0]
        if self.graph.bodies and self.graph.kind(node) not in (END, OPEN):
            raise CannotShareError
        if len(members) > 1 or node in self.graph.successors(node):
            (self._cycle if self.graph.rounds.keys().isdisjoint(members) else self._secret_loop)(members)
            return
        graph, found = self.graph, self.solution
        kind = graph.kind(node)
        if kind in (END, OPEN):
            worth = graph.worths[node] if kind == END else self.open_worth
            found.values[node] = value = self.number(worth)
            found.errors[node] = 0.0 if self.exact or value == worth else ROUNDING * abs(value) + UNDERFLOW
        elif kind == CHANCE:
            self._chance(node)
        elif kind == ROUND:
            self._round(node)
        elif kind == REVEAL:
            value, error, *mixes = solve_matrix(found.matrix(node), self.exact)
            found.values[node], found.mixes[node] = value, (mixes[0], mixes[1])
            found.errors[node] = 0.0 if self.exact else error + self._inherited(node)
        else:
            self._choice(node, min if graph.side(node) else max)

    def _chance(self, node: int) -> None:
        graph, found = self.graph, self.solution
        values, errors, chances, gains = found.values, found.errors, found.chances, found.gains
        first, last = graph.starts[node], graph.starts[node + 1]
        total: Number = 0
        error = size = 0.0
        for target, label in zip(graph.targets[first:last], graph.labels[first:last], strict=True):
            if (value := values[target]) is None:
                return
            chance, gain = chances[label], gains[label]
            total += chance * (value + gain if gain else value)
            if not self.exact:
                error += chance * errors[target]
                size += chance * (abs(value) + abs(gain))
        values[node] = total
        if size or error:
            errors[node] = error + ROUNDING * (last - first + 3) / 2 * (size + error) + UNDERFLOW

    @cached_property
    def _share(self) -> float:
        """The error that one round may add. Errors add up along the longest chain of rounds."""
        graph, chains = self.graph, dict[int, int]()
        for members in self.solution.components():
            longest = max((chains.get(target, 0) for node in members for target in graph.successors(node)), default=0)
            chains.update(dict.fromkeys(members, longest + (not graph.rounds.keys().isdisjoint(members))))
        return _FOR_ROUNDS * (graph.tolerance or TOLERANCE) / chains[0]

    def _round(self, node: int) -> None:
        from pipwise.solvers.rounds.equilibria import equilibria_of

        found, equilibria = self.solution, equilibria_of(self.graph.rounds[node])
        values = found.worths(node)
        if any(value is None for value in values):
            raise self._never(node)
        if self.exact:
            played = equilibria.exactly(values)
        else:
            played = equilibria.within(values, self._share, self.graph.tolerance is not None)
        found.rounds[node], found.values[node] = played, played.value
        found.errors[node] = 0.0 if self.exact else played.error + self._inherited(node)

    def _secret_loop(self, members: list[int]) -> None:
        from pipwise.solvers.rounds.loops import SecretLoop

        loop = SecretLoop(self.solution, members, solve_graph)
        if self.exact:
            loop.settle_exactly(self.hints)
        else:
            loop.settle_within(self._share, self.graph.tolerance is not None)

    def _choice(self, node: int, best_of: Callable[..., Number]) -> None:
        found = self.solution
        worths = found.worths(node)
        if (best := best_of((worth for worth in worths if worth is not None), default=None)) is None:
            return
        found.values[node] = best
        found.errors[node] = 0.0 if self.exact else self._inherited(node, best)
        found.picks[node] = next((at for at, worth in enumerate(worths) if found.is_best(node, worth)), 0)

    def _inherited(self, node: int, best: float | None = None) -> float:
        """The greatest error in the worth of an edge, less how far that edge falls short of `best`."""
        graph, found = self.graph, self.solution
        error = 0.0
        for edge in graph.edges(node):
            target, gain = graph.targets[edge], found.gains[graph.labels[edge]]
            if (value := found.values[target]) is not None:
                doubt = found.errors[target] + (ROUNDING * (abs(gain) + abs(value)) if gain else 0.0)
                error = max(error, doubt if best is None else doubt - abs(best - value - gain) / 2)
        return error

    def _cycle(self, members: list[int]) -> None:
        found = self.solution
        members = members[::-1]
        living, allowed = self._living(members)
        if self.contested and len(living) < len(members):
            raise self._never(min(set(members) - set(living)))
        if not living:
            return
        inherited = max(found.errors[target] for node in living for target in self.graph.successors(node))
        try:
            values, error, (first, second) = self._settle(living, allowed, inherited)
        except EndlessError as endless:
            inside = set(living)
            onward = {node: [to for to in self.graph.successors(node) if to in inside] for node in living}
            raise EndlessError(endless.why, [living[at] for at in endless.path] or lap(living[0], onward)) from None
        for at, node in enumerate(living):
            found.values[node], found.errors[node] = values[at], error + inherited
            if self.graph.kinds[node] == REVEAL:
                found.mixes[node] = first[at], second[at]
            elif node in allowed:
                found.picks[node] = allowed[node][max(*first[at], *second[at])]

    def _living(self, members: list[int]) -> tuple[list[int], dict[int, list[int]]]:
        """The members from which some strategy surely ends, and each choice's options that keep it so."""
        graph, values = self.graph, self.solution.values
        living = members
        if self.hints and all(self.hints.values[to] is not None for node in members for to in graph.successors(node)):
            choices = [node for node in members if graph.kind(node) == CHOICE]
            return members, {node: list(range(len(graph.edges(node)))) for node in choices}
        while True:
            place = {node: at for at, node in enumerate(living)}
            allowed: dict[int, list[int]] = {}
            moves: list[list[Move]] = []
            for node in living:
                targets = graph.successors(node)
                safe = [at for at, target in enumerate(targets) if target in place or values[target] is not None]
                if graph.kind(node) == CHOICE:
                    allowed[node] = safe
                elif len(safe) < len(targets):
                    safe = []
                links = {place[targets[at]]: 1 for at in safe if targets[at] in place}
                moves.append([Move(0, any(targets[at] not in place for at in safe), links, 0, 0)])
            ending = toward_exit(moves)
            if len(ending) == len(living):
                return living, allowed
            living = [node for at, node in enumerate(living) if at in ending]

    def _settle(self, members: list[int], allowed: dict[int, list[int]], noise: float) -> Settled:
        found = self.solution
        loop = self._loop(members, allowed, found.chances, found.gains, lambda value: value, self.exact)
        if self.exact:
            try:
                return settle(loop, self.contested, _strategies(self.hints, members, allowed) if self.hints else None)
            except EndlessError:  # the hints may lean on the other side to end play
                return settle(loop, self.contested, None)
        try:
            start = None if self.contested else _strategies(found, members, allowed)
            return settle(loop, self.contested, start, noise)
        except (UnsureError, EndlessError) as trouble:
            if any(self.graph.kinds[node] == REVEAL for node in members):
                raise trouble if isinstance(trouble, EndlessError) else EndlessError("stall", []) from None
        used = {self.graph.labels[edge] for node in members for edge in self.graph.edges(node)} | {0}
        chances, gains = ({label: rational(self.graph.meanings[label][part]) for label in used} for part in (0, 1))
        values, _, strategies = settle(
            self._loop(members, allowed, chances, gains, rational, True), self.contested, None, noise
        )
        rounded = [nearest_float(value) for value in values]
        return Settled(rounded, ROUNDING * max(map(abs, rounded)) + UNDERFLOW, strategies)

    def _loop(
        self,
        members: list[int],
        allowed: dict[int, list[int]],
        chances: Number,
        gains: Number,
        convert: Callable[[Number], Number],
        exact: bool,
    ) -> Loop:
        graph, values = self.graph, self.solution.values
        place = {node: at for at, node in enumerate(members)}
        zero = gains[0]

        def move(edges: "range | list[int]") -> Move:
            gain = leak = size = zero
            links: dict[int, Number] = {}
            for edge in edges:
                target, label = graph.targets[edge], graph.labels[edge]
                chance, worth = chances[label], gains[label]
                if not exact:
                    size += chance * (abs(worth) + abs(values[target] or 0))
                if target in place:
                    links[place[target]] = links.get(place[target], zero) + chance
                else:
                    leak += chance
                    worth = worth + convert(values[target])
                if worth:
                    gain += chance * worth
            return Move(gain, leak, links, size, len(edges))

        grids = []
        for node in members:
            kind, edges = graph.kinds[node], graph.edges(node)
            if kind == CHANCE:
                grids.append([[move(edges)]])
                continue
            moves = [move([edges[at]]) for at in allowed.get(node, range(len(edges)))]
            width = graph.columns[node] if kind == REVEAL else len(moves) if graph.side(node) else 1
            grids.append([moves[at : at + width] for at in range(0, len(moves), width)])
        return Loop(grids, exact, chances[0])

    def _never(self, node: int) -> EndlessError:
        """The error for a node from which play cannot be sure to end, with a loop that has no way out."""
        values, graph = self.solution.values, self.graph

        def onward(node: int) -> list[int]:
            return [target for target in graph.successors(node) if values[target] is None]

        last = next(components(graph.size, onward, [node]))
        return EndlessError("never", lap(last[0], {member: onward(member) for member in last}))


def _strategies(source: Solution, members: list[int], allowed: dict[int, list[int]]) -> Strategies:
    """What `source` does at the members of a loop, counted among their allowed options."""
    both = [source.mixes_at(node) for node in members]
    for at, node in enumerate(members):
        if node in allowed:
            own = {allowed[node].index(pick) if (pick := source.picks[node]) in allowed[node] else 0: 1}
            both[at] = ({0: 1}, own) if source.graph.side(node) == 1 else (own, {0: 1})
    return [mixes[0] for mixes in both], [mixes[1] for mixes in both]
