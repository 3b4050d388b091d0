"""A round's blocks as the flat arrays that its passes read."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from pipwise.dice.exact import Exact
from pipwise.rounds import SCORED, Blend, Block, Decision, Round
from pipwise.solvers.arithmetic import ROUNDING, UNDERFLOW, Number, rational
from pipwise.solvers.rounds.passes import PLANES


class Layout:
    """A *cell* is a pair of lines with all its leaves."""

    def __init__(self, round_: Round, exact: bool) -> None:
        self.blocks, self.sizes, self.exact = round_.blocks, round_.sizes, exact
        self.lead = round_.lead
        self.number: Callable[[Exact | float], Number] = rational if exact else float
        whole = ("blocks", "steps", "term_lines", "cell_lines", "links", "link_lines")
        self.arrays: dict[str, Any] = {name: array("i") for name in whole}
        self.arrays |= {name: self.numbers([]) for name in ("term_shares", "link_chances")}
        self.leaves: list[tuple[int, int, Number]] = []
        """Each has its cell, its exit and its chance."""
        self.cells: list[range] = []
        """Those of each block."""
        self.usual: list[tuple[dict[int, int], dict[int, int]]] = []
        """For each block and side: by the first line of each decision, the option taken if it has no weights."""
        for block in self.blocks:
            self._add(block)

    def numbers(self, items: Sequence[Number]) -> Any:
        return list(items) if self.exact else array("d", items)

    def worths(self, values: Sequence[Number], per_gain: int = 1) -> Any:
        """What each cell is worth, if the exits have these values."""
        found, values = [self.number(0)] * self.cells[-1].stop, [*values, self.number(per_gain)]
        for cell, exit, chance in self.leaves:
            found[cell] += chance * values[exit]
        return self.numbers(found)

    def _add(self, block: Block) -> None:
        """The lead's weights come first, so that rounds with the same frame can share them."""
        arrays, record = self.arrays, list[int]()
        rooms = [PLANES * (own.size - own.inputs) for own in block.ranges]
        self.usual.append((self._soonest(block, 0), self._soonest(block, 1)))
        for side, (own, usual) in enumerate(zip(block.ranges, self.usual[-1], strict=True)):
            first = len(arrays["steps"]) // 4
            for line, step in own.numbered():
                if isinstance(step, Decision):
                    arrays["steps"].extend((line, step.parent, step.size, usual[line]))
                    continue
                arrays["steps"].extend((line, -1, len(step.terms), len(arrays["term_lines"])))
                arrays["term_lines"].extend(line for line, _ in step.terms)
                arrays["term_shares"].extend(self.number(share) for _, share in step.terms)
            record += own.inputs, own.size, first, first + len(own.steps), 0 if side == self.lead else rooms[self.lead]
        first, cells, total = len(arrays["cell_lines"]) // 2, dict[tuple[int, int], int](), block.total
        for line, other, exit, weight in block.leaves:
            chance = rational(weight) / total if self.exact else float(weight / total)
            self.leaves.append((first + cells.setdefault((line, other), len(cells)), exit, chance))
        arrays["cell_lines"].extend([line for cell in cells for line in cell])
        self.cells.append(range(first, first + len(cells)))
        links = len(arrays["link_chances"])
        arrays["blocks"].extend([*record, first, first + len(cells), links, links + len(block.links), sum(rooms)])
        for later, (lines, others), chance in block.links:
            arrays["links"].extend((later, start := len(arrays["link_lines"]), start + len(lines)))
            arrays["link_lines"].extend(lines + others)
            arrays["link_chances"].append(self.number(chance))

    def _soonest(self, block: Block, side: int) -> dict[int, int]:
        own, usual = block.ranges[side], {}
        sizes = [0] * own.size
        for link in block.links:
            for line in link.lines[side]:
                sizes[line] += self.sizes[link.block]
        for first, step in reversed(own.numbered()):
            if isinstance(step, Blend):
                for line, _ in step.terms:
                    sizes[line] += sizes[first]
            else:
                usual[first] = min(range(step.size), key=sizes[first : first + step.size].__getitem__)
                sizes[step.parent] += sizes[first + usual[first]]
        return usual

    def _most(self, of_block: Callable[[Block], Any]) -> Any:
        """The greatest sum of this along any way through the blocks."""
        found: list[Any] = []
        for block in self.blocks:
            found.append(of_block(block) + max((found[link.block] for link in block.links), default=0))
        return found[-1]

    @cached_property
    def room(self) -> int:
        """How much a pass needs."""
        return int(self._most(lambda block: block.ranges[0].size + block.ranges[1].size))

    @cached_property
    def gains(self) -> float:
        """No less than the sum, in any one pass, of the sizes of all the gains that it meets."""
        found: list[float] = []
        for block in self.blocks:
            own = sum(abs(float(weight / block.total)) for _, _, exit, weight in block.leaves if exit == SCORED)
            found.append(own + sum(float(link.chance) * found[link.block] for link in block.links))
        return found[-1]

    @cached_property
    def largest_gain(self) -> float:
        """The most that one line of side 0 scores in one block, as a measure of the stakes."""
        sizes: dict[tuple[int, int], float] = defaultdict(float)
        for at, block in enumerate(self.blocks):
            for line, _, exit, weight in block.leaves:
                if exit == SCORED:
                    sizes[at, line] += abs(float(weight / block.total))
        return max(sizes.values(), default=0.0)

    @cached_property
    def _roundings(self) -> int:
        """No fewer than any one term of a pass goes through."""

        def roundings(block: Block) -> int:
            terms = [[0] * own.size for own in block.ranges]
            for line, other, _, _ in block.leaves:
                terms[0][line] += 1
                terms[1][other] += 1
            steps = [step for own in block.ranges for step in own.steps]
            widest = max((step.size if isinstance(step, Decision) else len(step.terms) for step in steps), default=0)
            inputs = sum(len(lines) for link in block.links for lines in link.lines)
            return max(map(max, terms)) + inputs + len(steps) + 2 * widest + 8

        return int(self._most(roundings))

    def rounding(self, values: Sequence[Number]) -> float:
        """The most by which a best reply's value in floats may be out."""
        return 0.0 if self.exact else ROUNDING * self._roundings * (max(map(abs, values)) + self.gains) + UNDERFLOW
