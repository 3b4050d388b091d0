"""A round in which one side's play is given. One pass finds the other's best reply, so nothing has to be learnt."""

from array import array
from collections.abc import Sequence
from typing import Any

from pipwise.rounds import Round
from pipwise.solvers.rounds import passes
from pipwise.solvers.rounds.equilibria import Equilibria, Played, _kernel, played
from pipwise.solvers.rounds.layouts import Layout
from pipwise.solvers.rounds.passes import BLOCK, RECORDING, ROOM
from pipwise.solvers.rounds.profiles import Profile, Spot

_FOR_MACHINE_CODE = 4_000
"""The lines of a round."""


class Replies(Equilibria):
    """For a round in which only this side has decisions."""

    def __init__(self, round_: Round, side: int) -> None:
        super().__init__(round_)
        self._side = side

    def within(self, values: Sequence[float], wanted: float, is_demanded: bool) -> Played:
        layout = self.layout
        profile = _Reply(layout, _kernel() if layout.sizes[-1] > _FOR_MACHINE_CODE else None)
        value = profile.find(self._side, worths := layout.worths(values))
        return played(profile, values, worths, (value, value))


class _Reply(Profile):
    def find(self, side: int, worths: Any) -> float:
        """Make the side's best reply its strategy, and give what that gets."""
        value, waiting = self._walk(side, RECORDING, worths, self.root, [1.0])[0], [self.root]
        weights = self._work.weights
        while waiting:
            block = self.layout.blocks[(spot := waiting.pop()).block]
            own, start = block.ranges[side], self._start(spot, side)
            for place in range(start + own.inputs, start + (size := own.size)):
                weights[place] = weights[place + size - own.inputs]
            waiting += [later for at in range(len(block.links)) if (later := self.after(spot, at)).node]
        return float(value)


class Routine(Profile):
    """Each side plays a block in the same way, however it came there. It is only for finding what a reply gets."""

    def __init__(self, layout: Layout, uses: int) -> None:
        """`uses` is about how many replies will be asked for."""
        lines = layout.sizes[-1] + layout.cells[-1].stop
        super().__init__(layout, _kernel() if lines * uses > _FOR_MACHINE_CODE * 100 else None)
        work, self._nodes = self._work, []
        for block in range(len(layout.blocks)):
            self._nodes.append(node := self.root.node if block == self.root.block else passes._made(work, block))
            for at, link in enumerate(layout.blocks[block].links, node + 1):
                work.nodes[at] = self._nodes[link.block]

    def _empty_store(self) -> dict[str, Any]:
        """It needs a node for each block, and not for each place in the tree."""
        layout = self.layout
        used = [1 + max(len(block.links) for block in layout.blocks), max(layout.arrays["blocks"][ROOM::BLOCK])]
        nodes = used[0] + sum(1 + len(block.links) for block in layout.blocks)
        weights = used[1] + sum(layout.arrays["blocks"][ROOM::BLOCK])
        return {"used": array("i", used), "nodes": array("i", [0]) * nodes, "weights": array("d", [0]) * weights}

    @property
    def weights(self) -> Any:
        return self._work.weights

    def place(self, block: int, side: int, line: int) -> int:
        """Where the line's weight is among the `weights`."""
        return self._start(Spot(block, self._nodes[block]), side) + line
