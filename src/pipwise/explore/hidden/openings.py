"""Gathers the steps that follow a cut, up to the next cuts, into a round."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from pipwise.errors import PipwiseError
from pipwise.explore.hidden.spreads import LONGEST_ROUND, Leaves, Spread, Spreads, Step, hidden_loop
from pipwise.limits import current_limits, past_limit
from pipwise.rounds import SCORED, Block, Link, lines_in

Lines = tuple[tuple[int, ...], tuple[int, ...]]

_MOST_LAPS = 3
"""The odds of the same states may even out in a lap or two, and allow a cut."""

_LINES_FOR_A_STATE = 5
"""So many take about as much memory as one state of any other rule."""


def is_passing(step: Step) -> bool:
    """Whether it makes no lines, and so can be a part of the block before it."""
    return not any(each.range.steps for each in step.memories)


def through(lines: Lines, picked: Lines) -> Lines:
    """The lines of a block that stand behind those of a passing step, which has these `lines` for its inputs."""
    return tuple([lines[0][at] for at in picked[0]]), tuple([lines[1][at] for at in picked[1]])


class _Gathered(NamedTuple):
    """A step with the passing steps after it. Ways to one spread by the same lines are one: no side cares which."""

    leaves: Leaves
    branches: dict[tuple[Spread, Lines], int]
    total: int


class Opening:
    """The round that starts at a cut."""

    def __init__(self, spreads: Spreads, cut: Spread) -> None:
        self.blocks: list[Block] = []
        self.spreads: list[Spread] = []
        """Where each block starts."""
        self.links: list[dict[tuple[Spread, Lines], int]] = []
        """For each block, the place of each link."""
        self.exits: dict[Spread, int] = {}
        self._source = spreads
        self._numbers: dict[Spread, int] = {}
        self._gathered: dict[Spread, _Gathered] = {}
        self._sizes: list[int] = []
        self._way: dict[Spread, None] = {}
        self._laps: Counter[frozenset[int]] = Counter()
        spreads.answers_before_round = spreads.answers
        self._visit(cut, True)
        self._gathered.clear()

    def _visit(self, spread: Spread, is_first: bool = False) -> None:
        """All that follows the spread gets its blocks first."""
        self._laps[states := spread.states] += 1
        self._way[spread] = None
        if self._laps[states] > _MOST_LAPS or len(self._way) > LONGEST_ROUND:
            raise self._hidden_loop()
        step = self._source.step(spread)
        for branch in reversed(step.branches):
            if branch.spread not in self._gathered and branch.spread not in self._way:
                self._visit(branch.spread)
        ways = ((branch.spread, branch.lines, branch.weight) for branch in step.branches)
        gathered = self._gather(step.leaves, ways, step.total)
        if is_first or not is_passing(step):
            if any(later in self._way for later, _ in gathered.branches):
                raise self._hidden_loop()
            self._add_block(spread, step, gathered)
        self._gathered[spread] = self._without_laps(spread, gathered)
        self._laps[states] -= 1
        del self._way[spread]

    def _gather(self, leaves: Leaves, ways: Iterable[tuple[Spread, Lines, int]], total: int) -> _Gathered:
        """A way back to a spread that is still being visited is left as it is, until that one has been gathered."""
        branches = list(ways)
        passing = {spread for spread, _, _ in branches if spread in self._gathered and spread not in self._numbers}
        unit = lcm(*(self._gathered[spread].total for spread in passing))
        leaves = defaultdict(int, {leaf: weight * unit for leaf, weight in leaves.items()}) if passing else leaves
        onward: dict[tuple[Spread, Lines], int] = defaultdict(int)
        for spread, lines, weight in branches:
            if spread not in passing:
                onward[spread, lines] += weight * unit
                continue
            inner = self._gathered[spread]
            share = weight * (unit // inner.total)
            for (line, other, leaf), part in inner.leaves.items():
                leaves[lines[0][line], lines[1][other], leaf] += share * part
            for (later, picked), part in inner.branches.items():
                onward[later, through(lines, picked)] += share * part
        if passing:
            return self._gather(leaves, ((*way, weight) for way, weight in onward.items()), total * unit)
        return _Gathered(leaves, onward, total)

    def _without_laps(self, spread: Spread, gathered: _Gathered) -> _Gathered:
        """Open dice that lead back to the same spread, as a tied roll-off does, only put off their other results."""
        lap = gathered.branches.pop((spread, (tuple(range(spread.size[0])), tuple(range(spread.size[1])))), 0)
        if lap == gathered.total or any(later is spread for later, _ in gathered.branches):
            raise self._hidden_loop()
        return gathered._replace(total=gathered.total - lap)

    def _hidden_loop(self) -> PipwiseError:
        """It points to the pause that was met most often on the way here, or else to the latest."""
        states = self._source.states
        sites = Counter(states.positions[spread.state].site for spread in reversed(self._way))
        ((site, _),) = sites.most_common(1)
        return hidden_loop(states, next(each.state for each in self._way if states.positions[each.state].site is site))

    def _add_block(self, spread: Spread, step: Step, gathered: _Gathered) -> None:
        exits, total = self.exits, gathered.total
        leaves = tuple(
            (line, other, SCORED if leaf is None else exits.setdefault(leaf, len(exits)), weight)
            for (line, other, leaf), weight in gathered.leaves.items()
            if weight
        )
        links = tuple(
            Link(self._numbers[later], lines, Fraction(weight, total))
            for (later, lines), weight in gathered.branches.items()
        )
        self._numbers[spread] = len(self.blocks)
        self.blocks.append(block := Block((step.memories[0].range, step.memories[1].range), leaves, total, links))
        self.spreads.append(spread)
        self.links.append({way: at for at, way in enumerate(gathered.branches)})
        self._sizes.append(lines_in(block) + sum(self._sizes[link.block] for link in links))
        if self._sizes[-1] > (most := int(current_limits().states) * _LINES_FOR_A_STATE):
            states = self._source.states
            error = past_limit(
                f"play can go more than {most:,} ways while a secret is open, and the sides remember each",
                "states",
                "Try smaller parameters, or show the secrets sooner.",
            )
            error.place = states.positions[spread.state].place
            raise error
