"""A strategy for each side of a round, and what can be worked out from the pair."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

from pipwise.errors import LimitError
from pipwise.rounds import SCORED
from pipwise.solvers.arithmetic import Number, rational
from pipwise.solvers.rounds import passes
from pipwise.solvers.rounds.layouts import Layout
from pipwise.solvers.rounds.passes import (
    BLOCK,
    FADING,
    FLOORS,
    KEPT,
    LEARNING,
    PLANES,
    RANGE,
    RATE,
    READING,
    RECORDING,
    ROOM,
    SIGN,
    TRIED,
    WEIGHTS,
    Pass,
)

if TYPE_CHECKING:
    from pipwise.jit.loader import Kernel

_LONG_PASS = 2_000_000
_MOST_WEIGHTS = 2**31
_FADING, _RATE = 1.5, 3
"""The powers by which early regrets and early strategies count for less."""


class Spot(NamedTuple):
    """A place in the tree."""

    block: int
    node: int


class Flow(NamedTuple):
    """What a round comes to."""

    chances: dict[int, Number]
    """That of each exit that can be reached."""
    gain: Number

    def worth(self, values: Sequence[Number]) -> Number:
        return sum((chance * values[exit] for exit, chance in self.chances.items()), self.gain)


class Profile:
    """Without a `kernel` its passes run in Python. Values are in side 0's terms, and `worths` are the cells'."""

    def __init__(self, layout: Layout, kernel: "Kernel | None" = None, like: "Profile | None" = None) -> None:
        """It has the strategies of one that it is `like`, whose round must have the same frame."""
        self.layout, self.kernel, self.iterations = layout, kernel, 0
        self._zero, self._one = layout.number(0), layout.number(1)
        self._store: dict[str, Any] = like._store if like else self._empty_store()
        make: Any = Pass if kernel else SimpleNamespace
        self._work = make(
            **layout.arrays,
            **self._store,
            room=layout.numbers([self._zero] * layout.room),
            figures=layout.numbers([self._zero] * (FLOORS + 2)),
            planes=array("i", [KEPT, KEPT]),
            work=0,
            stop=0,
        )
        self.root: Spot = like.root if like else Spot(last := len(layout.blocks) - 1, passes._made(self._work, last))
        if like and not layout.exact:
            for side in (0, 1):
                self.set_floor(side, like.floor(side ^ layout.lead ^ like.layout.lead))

    def _empty_store(self) -> dict[str, Any]:
        """Node 0 comes first."""
        layout, zero = self.layout, self._zero
        used = array(
            "i", [1 + max(len(block.links) for block in layout.blocks), max(layout.arrays["blocks"][ROOM::BLOCK])]
        )
        if not self.kernel:
            return {"used": used, "nodes": defaultdict(int), "weights": defaultdict(lambda: zero)}
        from pipwise.jit.language import zeros

        if (weights := used[1] + PLANES * layout.sizes[-1]) >= _MOST_WEIGHTS:
            raise LimitError("a round with secrets is larger than Pipwise can hold", "Try smaller parameters.")
        return {"used": used, "nodes": zeros("i", used[0] + 2 * layout.sizes[-1]), "weights": zeros("d", weights)}

    def in_rationals(self, layout: Layout) -> "Profile":
        """The very same strategies, for one that has no kernel."""
        exact = Profile(layout)
        exact._store["used"][:] = self._store["used"]
        exact._store["nodes"].update(self._store["nodes"])
        exact._store["weights"].update((place, rational(weight)) for place, weight in self._store["weights"].items())
        exact._work.figures[FLOORS:] = [rational(self.floor(side)) for side in (0, 1)]
        return exact

    @property
    def work(self) -> int:
        """How many lines and cells its passes have met."""
        return int(self._work.work)

    def set_floor(self, side: int, floor: float) -> None:
        """Leave out each option that the side takes less than this share of an even one."""
        self._work.figures[FLOORS + side] = floor

    def floor(self, side: int) -> float:
        return float(self._work.figures[FLOORS + side])

    def _run(self, function: Callable[[Pass], int], spot: Spot, planes: tuple[int, int]) -> None:
        work = self._work
        work.block, work.node = spot
        work.planes[0], work.planes[1] = planes
        if not self.kernel:
            function(work)
        else:
            (self.kernel.call_patiently if self.layout.sizes[spot.block] > _LONG_PASS else self.kernel.call)(
                function, work
            )

    def _walk(self, side: int, mode: int, worths: Any, spot: Spot, reaches: Sequence[Number]) -> Sequence[Number]:
        work, ranges = self._work, self.layout.blocks[spot.block].ranges
        work.side, work.mode, work.cell_worths = side, mode, worths
        work.figures[SIGN] = -self._one if side else self._one
        work.room[: len(reaches)] = self.layout.numbers(reaches)
        self._run(passes.walk, spot, (TRIED, TRIED) if mode == LEARNING else (KEPT, KEPT))
        values: Sequence[Number] = work.room[ranges[1 - side].size : ranges[0].size + ranges[1].size]
        return values

    def learn(self, worths: Any) -> None:
        """One iteration for each side. The kept strategies are averages of those that were tried."""
        self.iterations += 1
        figures, faded = self._work.figures, self.iterations**_FADING
        figures[RATE], figures[FADING] = float(self.iterations) ** _RATE, faded / (faded + 1)
        for side in (0, 1):
            self.set_floor(1 - side, 0)
            self._walk(side, LEARNING, worths, self.root, [1.0])

    def reply(self, side: int, worths: Any) -> Number:
        """What the side gets with its best reply to the other's strategy."""
        return self._walk(side, READING, worths, self.root, [self._one])[0]

    def replies(self, side: int, worths: Any, spot: Spot, reaches: Sequence[Number]) -> Sequence[Number]:
        """As `reply` for each of the side's lines in one block, times its chance. `reaches` are the other's inputs."""
        return self._walk(side, READING, worths, spot, reaches)

    def flow_of_reply(self, side: int, worths: Any) -> Flow:
        self._walk(side, RECORDING, worths, self.root, [self._one])
        floor, self._work.figures[FLOORS + side] = self._work.figures[FLOORS + side], self._zero
        flow = self.flow((KEPT, TRIED) if side else (TRIED, KEPT))
        self.set_floor(side, floor)
        return flow

    def flow(self, planes: tuple[int, int] = (KEPT, KEPT)) -> Flow:
        work = self._work
        work.cell_worths = reaches = self.layout.numbers([self._zero] * self.layout.cells[-1].stop)
        work.room[0] = work.room[self.layout.blocks[-1].ranges[0].size] = self._one
        self._run(passes.flow, self.root, planes)
        chances: dict[int, Number] = defaultdict(lambda: self._zero)
        for cell, exit, chance in self.layout.leaves:
            if reaches[cell]:
                chances[exit] += chance * reaches[cell]
        gain = chances.pop(SCORED, self._zero)
        return Flow(dict(chances), gain)

    def after(self, spot: Spot, link: int, make: bool = False) -> Spot:
        block, place = self.layout.blocks[spot.block].links[link].block, spot.node + 1 + link
        if make and not self._work.nodes[place]:
            self._work.nodes[place] = passes._made(self._work, block)
        return Spot(block, self._work.nodes[place])

    def _start(self, spot: Spot, side: int) -> int:
        """Where the weight of the side's line 0 would be kept."""
        own = self.layout.arrays["blocks"][spot.block * BLOCK + side * RANGE + WEIGHTS]
        return int(self._work.nodes[spot.node] + own - self.layout.blocks[spot.block].ranges[side].inputs)

    def mix(self, spot: Spot, side: int, first: int, size: int) -> dict[int, Number]:
        """The chance of each option that is taken at the decision whose lines start at `first`."""
        start = self._start(spot, side) + first
        weights = [self._work.weights[start + option] for option in range(size)]
        least = self._work.figures[FLOORS + side] * sum(weights) / size
        kept = {option: weight for option, weight in enumerate(weights) if weight > least}
        total = sum(kept.values())
        usual = self.layout.usual[spot.block][side][first]
        return {option: weight / total for option, weight in kept.items()} or {usual: self._one}

    def set_mix(self, spot: Spot, side: int, first: int, weights: Mapping[int, Number]) -> None:
        start = self._start(spot, side) + first
        for option, weight in weights.items():
            self._work.weights[start + option] = weight
