"""Explores a rule with secrets into a graph whose nodes are its cuts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from pipwise.dice.exact import Exact
from pipwise.explore.explorer import Explorer, Finder
from pipwise.explore.hidden.moves import Mover
from pipwise.explore.hidden.openings import Opening
from pipwise.explore.hidden.possibilities import check_policy
from pipwise.explore.hidden.spreads import Spread, Spreads, hidden_loop
from pipwise.explore.hidden.states import States
from pipwise.explore.stages import STATE
from pipwise.graph import CHANCE, CHOICE, END, OPEN, REVEAL, ROUND
from pipwise.language.aims import Aim
from pipwise.language.policies import Policy
from pipwise.limits import Watch
from pipwise.machine.machine import Machine
from pipwise.machine.states import Position, Stack, Step
from pipwise.rounds import SCORED, Blend, Block, Decision, Range, Round

_MOST_BELIEFS = 30_000
"""Play that has come back to the same states with so many different odds of them is taken never to settle."""


class Resumption(NamedTuple):
    """A cut to explore on from, with all that has been found so far."""

    spreads: Spreads
    cut: Spread


class _Lot(NamedTuple):
    """A node of the explorer's own, for the chances that follow an option."""

    weights: dict[Spread, Exact]
    gain: Exact


class HiddenExplorer(Explorer):
    """Where a cut leads straight to the next, with a pick for each side at most, its node is of an ordinary kind."""

    def __init__(
        self, machine: Machine, aim: Aim, policies: Mapping[int, Policy], watch: Watch, root: Resumption | None = None
    ) -> None:
        super().__init__(machine, aim, policies, watch)
        self.spreads = root.spreads if root else Spreads(Mover(States(machine, watch), aim, self.mixes))
        self.states = self.spreads.states
        self.states.watch = watch
        self.nodes: dict[Spread, int] = {}
        self.openings: dict[int, Opening] = {}
        """For each node that is a round."""
        self.start = root and root.cut
        """The first cut."""
        self._things: list[Spread | _Lot] = []
        self._finders: list[int] = []
        self._rounds: dict[tuple[Block, ...], Round] = {}
        self._families: dict[object, Round] = {}
        self._beliefs: Counter[frozenset[int]] = Counter()

    @property
    def found(self) -> int:
        return len(self._things) - 1

    @property
    def progress(self) -> int:
        return len(self.states.positions)

    @property
    def notes(self) -> list[str]:
        told = (
            f'Things that differ all print as "{self.states.blurred}", so a side cannot tell them apart. If more'
            " should be seen, put it in their __str__."
        )
        return [told] * bool(self.states.blurred)

    def cut(self, node: int) -> Spread | None:
        """None for a node of the explorer's own."""
        return thing if type(thing := self._things[node]) is Spread and thing.plays else None

    def is_state(self, node: int) -> bool:
        """A cut at which something lies face down is several states, and does not count."""
        return (cut := self.cut(node)) is not None and len(cut.plays) == 1

    def stage(self, node: int) -> int:
        return STATE

    def position(self, node: int) -> Position:
        cut = self.cut(node)
        assert cut
        return self.states.positions[cut.state]

    def find(self, step: Step, stack: Stack) -> int | None:
        state = self.states.number(step, stack)
        return None if state is None else self.nodes.get(self.spreads.single(state))

    def finder(self, nodes: Iterable[int]) -> Finder:
        return self.find

    def trail(self, node: int) -> list[str]:
        cut = self.cut(node)
        return self.states.trail(cut.state) if cut else []

    def _explore(self, most: int, bulk: int) -> None:
        graph, machine = self.graph, self.machine
        if not self._things:
            first = None if self.start else self.spreads.moves.counted(self.states.first())
            self.start = self.spreads.single(first.target) if first else self.start
            assert self.start
            self._add(_Lot({self.start: 1}, first.gain if first else 0))
        while (node := len(graph.kinds)) < most and node < len(self._things) and machine.keys.bulk <= bulk:
            self._at = node
            graph.kinds.append(self._expand(node))
            graph.starts.append(len(graph.targets))
            if not node % max(50, machine.constants.size) or node in self.openings:
                machine.check_guards()
                machine.constants.check()
                self._check_limit()
        self._at, self.scored = -1, self.spreads.moves.scored
        graph.states = len(self.states.positions)
        for side, policy in self.policies.items():
            if not policy.is_blind and side in (0, 1):  # Any other only has variables kept.
                check_policy(self.states, side, policy)

    def _add(self, thing: Spread | _Lot) -> int:
        self._things.append(thing)
        self._finders.append(self._at)
        return len(self._things) - 1

    def _node(self, cut: Spread) -> int:
        if (node := self.nodes.get(cut)) is None:
            node = self.nodes[cut] = self._add(cut)
            if len(cut.plays) > 1:
                self._check_settling(node, cut)
        return node

    def _check_settling(self, node: int, cut: Spread) -> None:
        self._beliefs[states := cut.states] += 1
        while not self._beliefs[states] % _MOST_BELIEFS and (node := self._finders[node]) > 0:
            if (earlier := self.cut(node)) and earlier.states == states:
                raise hidden_loop(self.states, cut.state)

    def _link(self, target: int, chance: Exact = 1, gain: Exact = 0) -> None:
        self.graph.targets.append(target)
        self.graph.labels.append(self.label(chance, 1, self.sign * gain))

    def _expand(self, node: int) -> int:
        """Add the node's edges, and give its kind."""
        thing = self._things[node]
        if isinstance(thing, _Lot):
            return self._roll(thing)
        if thing is self.spreads.beyond:
            return OPEN
        if self.states.is_over[thing.state]:
            self.graph.worths[node] = self.sign * self.aim.worth(self.outcome(node))
            return END
        opening = Opening(self.spreads, thing)
        block, exits = opening.blocks[-1], list(opening.exits)
        if not block.links and all(each.decisions.keys() <= {0} for each in self.spreads.step(thing).memories):
            return self._pick(node, block, exits)
        self.openings[node], blocks = opening, tuple(opening.blocks)
        if blocks not in self._rounds:
            self._rounds[blocks] = new = Round(blocks)
            new.family = self._families.setdefault(new.frame, new).family
        self.graph.rounds[node] = self._rounds[blocks]
        for cut in exits:
            self._link(self._node(cut))
        return ROUND

    def _roll(self, lot: _Lot) -> int:
        for cut, chance in lot.weights.items():
            self._link(self._node(cut), chance, lot.gain)
        return CHANCE

    def _pick(self, node: int, block: Block, exits: list[Spread]) -> int:
        (height, rows), (width, columns) = map(_options_behind, block.ranges)
        cells: list[dict[int, Exact]] = [defaultdict(int) for _ in range(height * width)]
        for line, other, exit, weight in block.leaves:
            for (row, share), (column, part) in product(rows[line].items(), columns[other].items()):
                cells[row * width + column][exit] += weight * share * part
        lots = []
        for cell in cells:
            gain = Fraction(cell.pop(SCORED), block.total) if SCORED in cell else 0
            lots.append(_Lot({exits[exit]: Fraction(weight, block.total) for exit, weight in cell.items()}, gain))
        if len(lots) == 1:
            return self._roll(lots[0])
        for lot in lots:
            if len(lot.weights) == 1:
                self._link(self._node(*lot.weights), 1, lot.gain)
            else:
                self._link(self._add(lot))
        if height > 1 and width > 1:
            self.graph.columns[node] = width
            return REVEAL
        return CHOICE + (width > 1)


def _options_behind(own: Range) -> tuple[int, list[dict[int, Exact]]]:
    """For a range with one decision at most: how many options it has, and the reach of each line after each."""
    size = max((step.size for step in own.steps if type(step) is Decision), default=1)
    lines: list[dict[int, Exact]] = [dict.fromkeys(range(size), 1)]
    for step in own.steps:
        if isinstance(step, Blend):
            reaches = {at: sum(share * lines[line].get(at, 0) for line, share in step.terms) for at in range(size)}
            lines.append({at: reach for at, reach in reaches.items() if reach})
        else:
            lines += [{at: lines[step.parent][at]} for at in range(size)]
    return size, lines
