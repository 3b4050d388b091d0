"""Best play as a chain with a node for every pause that it can reach."""

from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from itertools import accumulate
from typing import Generic, TypeVar

import numpy as np

from pipwise.api.solver import Solver
from pipwise.explore.explorer import collecting_seldom
from pipwise.graph import CHANCE, END, Graph
from pipwise.language.blame import blaming
from pipwise.language.pauses import Picks
from pipwise.limits import Watch
from pipwise.paces.chains import Chain, Flags, Ints
from pipwise.paces.guides import Guide, Situation, counted_as

Key = TypeVar("Key", bound=Hashable)

_FIRST_LOOK = 2_000
"""The steps after which an endless rule is first looked at, to see if the rest matters. Then it is at each doubling."""
_UNRESOLVED = 1e-10
_MOST_STATES = 3_000_000


class Walk(Generic[Key]):
    """Grows a graph of chances breadth first. Once it is grown, it has its `chain` and the nodes that are `ends`."""

    chain: Chain
    ends: list[int]

    def __init__(self, first: Key, watch: Watch) -> None:
        self.keys, self.nodes, self.watch = [first], {first: 0}, watch
        self.graph = Graph()
        self.is_explored = False
        """False if some plays were left out, as too rare to matter."""
        self._open: list[int] = []
        self._labels = {(1, 1): 0}

    def grow(self, moves: Callable[[Key], Iterable[tuple[Key, int, int]] | None], most: int, may_stop: bool) -> bool:
        """Whether all that matters was found in `most` steps. With `may_stop`, there may be no end to the keys.

        `moves` gives each key that follows one, with its ways out of so many; or None if that cannot be told.
        """
        graph, keys, nodes, labels, look = self.graph, self.keys, self.nodes, self._labels, _FIRST_LOOK
        for node, key in enumerate(keys):
            self.watch.steps += 1
            if (found := moves(key)) is None:
                self._open.append(node)
            for after, ways, total in found or ():
                if (target := nodes.setdefault(after, len(keys))) == len(keys):
                    keys.append(after)
                graph.targets.append(target)
                graph.labels.append(labels.setdefault((ways, total), len(labels)))
                if len(graph.targets) > most:
                    return False
            graph.kinds.append(CHANCE if len(graph.targets) > graph.starts[-1] else END)
            graph.starts.append(len(graph.targets))
            if may_stop and len(graph.targets) > look:
                look *= 2
                if self._is_enough():
                    return True
        return self._is_enough()

    def _is_enough(self) -> bool:
        graph = self.graph
        graph.size, graph.meanings = len(self.keys), [(Fraction(*ratio), 0) for ratio in self._labels]
        sources = np.repeat(np.arange(len(graph.kinds)), np.diff(graph.starts))
        chances = np.array([ways / total for ways, total in self._labels])[np.array(graph.labels, np.intp)]
        self.chain = Chain(graph.size, sources, np.array(graph.targets, np.intp), chances, self.watch)
        self.ends = sorted({node for node, kind in enumerate(graph.kinds) if kind == END} - set(self._open))
        graph.worths = dict.fromkeys(self.ends, 0)
        self.is_explored = len(graph.kinds) == graph.size and not self._open
        if self.is_explored:
            return True
        return bool(self.chain.visits[[*self._open, *range(len(graph.kinds), graph.size)]].sum() < _UNRESOLVED)


class Course(Walk[Situation]):
    """For each edge it has the `picks`, and for each node whether it is one of the `rolls` or of the `choices`."""

    def __init__(self, guide: Guide, watch: Watch) -> None:
        super().__init__(guide.first(), watch)
        self.guide = guide
        self.picks: list[Picks] = []
        self.has_cut_dice = False
        """Whether the tail was cut off an exploding die. As in play, such a die is rolled again."""
        self.counted: list[tuple[bool, bool]] = []

    def moves(self, situation: Situation) -> Iterable[tuple[Situation, int, int]] | None:
        guide = self.guide
        if (position := guide.position(situation)).is_over:
            self.counted.append((False, False))
            return ()
        pause = guide.machine.pause(position)
        self.counted.append(counted_as(pause))
        if (answers := guide.answers(situation, pause)) is None:
            return None
        if self.counted[-1][0] and (kept := sum(ways for _, ways, _ in answers)) < answers[0][2]:
            self.has_cut_dice, answers = True, [(picks, ways, kept) for picks, ways, _ in answers]
        self.picks += [picks for picks, _, _ in answers]
        return ((guide.after(situation, picks), ways, total) for picks, ways, total in answers)

    def _flags(self, at: int) -> Flags:
        flags = np.zeros(self.graph.size, bool)
        flags[: len(self.counted)] = [each[at] for each in self.counted]
        return flags

    @property
    def rolls(self) -> Flags:
        return self._flags(0)

    @property
    def choices(self) -> Flags:
        return self._flags(1)

    def leaving(self, nodes: Flags) -> Ints:
        """A count for each edge, which is 1 if it leaves one of these nodes."""
        return nodes[self.chain.sources].astype(np.intp)


def followed(solver: Solver, guide: Guide, most: int, watch: Watch) -> Course | None:
    """None if it would take more than so many steps."""
    solution = solver.whole.solved.solution
    graph = solution.graph
    if graph.bodies or graph.size > _MOST_STATES:
        return None
    if graph.complete and len(graph.targets) > most:  # The graph is far quicker to walk, and has no more steps.
        steps = accumulate(len(solution.taken(node)) for node in solution.visits)
        if any(so_far > most for so_far in steps):
            return None
    with blaming("the rule"), guide.machine.running(), collecting_seldom():
        course = Course(guide, watch)
        return course if course.grow(course.moves, most, not graph.complete) else None
