"""The linear program for one side's safest strategy, in sequence form (Koller, Megiddo and von Stengel, 1996).

The side may be held to some of its options. The other side never is, so what the strategy is sure of is always true.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from pipwise.rounds import Blend
from pipwise.solvers.arithmetic import Number, nearest_float
from pipwise.solvers.rounds.profiles import Profile, Spot

Sum = dict[int, Number]
"""The factor of each variable."""

ONE = 0
"""The variable that is always 1."""


class TooLargeError(Exception):
    pass


def add_to(total: Sum, more: Sum, factor: Number) -> None:
    for variable, each in more.items():
        total[variable] = total[variable] + factor * each if variable in total else factor * each


class Program:
    """Maximize `objective`. A variable is the reach of one of the side's lines, or else a worst case, which is free."""

    def __init__(self, target: Profile, side: int, worths: Any, guide: Profile | None, most: int) -> None:
        """`worths` are to this side. Only the options that a `guide` takes are allowed. `most` limits the terms."""
        self.size = 1
        self.splits: list[tuple[list[int], Sum]] = []
        """The variables of a decision's options, which add up to this sum."""
        self.worst_cases: list[tuple[int, list[Sum]]] = []
        """A variable that may exceed none of these sums. Each comes after those that its sums hold."""
        self.against_lot: dict[int, float] = {}
        """The worth against a side that picks by lot. It settles ties, so that a blunder is not let off."""
        self._target, self._layout, self._side, self._guide, self._left = target, target.layout, side, guide, most
        self._worths, self._one = worths, target.layout.number(1)
        self._float: Callable[[Number], float] = nearest_float if target.layout.exact else float
        self._decisions: list[tuple[Spot, int, dict[int, int]]] = []
        (self.objective,) = self._visit(target.root, guide.root if guide else None, [{ONE: self._one}], [1.0])

    @property
    def bulk(self) -> int:
        """Its variables and its inequalities."""
        return self.size + sum(len(sums) for _, sums in self.worst_cases)

    def keep(self, solution: Sequence[Number], least: float) -> None:
        """Give the side this strategy in the target."""
        for spot, first, variables in self._decisions:
            weights = {option: solution[at] for option, at in variables.items() if solution[at] > 0}
            total = sum(weights.values())
            weights = {option: each for option, each in weights.items() if not least or each > least * total}
            self._target.set_mix(spot, self._side, first, weights)

    def _visit(self, spot: Spot, guided: Spot | None, reaches: list[Sum], by_lot: list[float]) -> list[Sum]:
        """From the reaches of the side's inputs: the worst case behind each of the other side's."""
        layout, side, block = self._layout, self._side, self._layout.blocks[spot.block]
        self._spread(spot, guided, reaches)
        for step in block.ranges[1 - side].steps:
            if isinstance(step, Blend):
                by_lot.append(sum(float(share) * by_lot[line] for line, share in step.terms))
            else:
                by_lot += [by_lot[step.parent] / step.size] * step.size
        values: list[Sum] = [{} for _ in by_lot]
        lines, tied = layout.arrays["cell_lines"], self.against_lot
        for cell in layout.cells[spot.block]:
            if (reach := reaches[lines[2 * cell + side]]) and (worth := self._worths[cell]):
                add_to(values[other := lines[2 * cell + 1 - side]], reach, worth)
                for variable, factor in reach.items():
                    tied[variable] = tied.get(variable, 0.0) + self._float(factor * worth) * by_lot[other]
        for at, link in enumerate(block.links):
            if any(own := [reaches[line] for line in link.lines[side]]):
                later = (
                    self._target.after(spot, at, make=True),
                    self._guide.after(guided, at) if self._guide and guided else None,
                )
                chance, others = layout.number(link.chance), link.lines[1 - side]
                found = self._visit(*later, own, [by_lot[line] * float(link.chance) for line in others])
                for line, value in zip(others, found, strict=True):
                    add_to(values[line], value, chance)
        self._left -= len(values) + sum(map(len, values))
        if self._left < 0:
            raise TooLargeError
        for first, step in reversed(block.ranges[1 - side].numbered()):
            if isinstance(step, Blend):
                for line, share in step.terms:
                    add_to(values[line], values[first], layout.number(share))
            else:
                add_to(values[step.parent], self._worst(values[first : first + step.size]), self._one)
        return values[: block.ranges[1 - side].inputs]

    def _spread(self, spot: Spot, guided: Spot | None, reaches: list[Sum]) -> None:
        for first, step in self._layout.blocks[spot.block].ranges[self._side].numbered():
            if isinstance(step, Blend):
                reaches.append({})
                for line, share in step.terms:
                    add_to(reaches[-1], reaches[line], self._layout.number(share))
                continue
            reaches += [{}] * step.size
            if not (parent := reaches[step.parent]):
                continue
            options: Iterable[int] = range(step.size)
            if self._guide and guided:
                options = self._guide.mix(guided, self._side, first, step.size)
            variables = {option: self.size + at for at, option in enumerate(options)}
            if len(variables) == 1:
                reaches[first + min(variables)] = parent
                self._target.set_mix(spot, self._side, first, dict.fromkeys(variables, self._one))
                continue
            self.size += len(variables)
            self.splits.append(([*variables.values()], parent))
            self._decisions.append((spot, first, variables))
            for option, variable in variables.items():
                reaches[first + option] = {variable: self._one}

    def _worst(self, sums: list[Sum]) -> Sum:
        different = list({tuple(each.items()): each for each in sums}.values()) if not self._layout.exact else sums
        if all(each == different[0] for each in different):
            return different[0]
        self.worst_cases.append((self.size, different))
        self.size += 1
        return {self.size - 1: self._one}
