"""A round with secrets, in sequence form: all of play between two points at which neither side knows more.

A *line* stands for one side's own picks so far, with something that it may know. Its *reach* is the chance that the
side makes those picks. A *block* takes each side's whole range of lines a step further. Blocks that are reached in
several ways are stored once, but the sides remember the way, so the round is the tree that the blocks unfold to.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from pipwise.dice.exact import Exact

SCORED = -1
"""In place of an exit: the weight is score that is gained."""


class Decision(NamedTuple):
    """Makes a line for each option."""

    parent: int
    size: int


class Blend(NamedTuple):
    """Makes one line, whose reach is a sum of others', each with its share."""

    terms: tuple[tuple[int, Exact], ...]


class Range(NamedTuple):
    """One side's lines in a block: those that come in, and then those that the steps make."""

    inputs: int
    steps: tuple[Decision | Blend, ...]

    @property
    def size(self) -> int:
        return self.inputs + sum(step.size if type(step) is Decision else 1 for step in self.steps)

    def numbered(self) -> list[tuple[int, Decision | Blend]]:
        """Each step with the first line that it makes."""
        found, line = [], self.inputs
        for step in self.steps:
            found.append((line, step))
            line += step.size if type(step) is Decision else 1
        return found


class Link(NamedTuple):
    """The way to a later block."""

    block: int
    lines: tuple[tuple[int, ...], tuple[int, ...]]
    """For each side, the line that becomes each of that block's inputs."""
    chance: Exact


class Block(NamedTuple):
    ranges: tuple[Range, Range]
    leaves: tuple[tuple[int, int, int, Exact], ...]
    """Each has a line of each side, an exit of the round, and a weight. Times both reaches, that gives a chance."""
    total: int
    """The weight of certainty."""
    links: tuple[Link, ...]


@dataclass(eq=False)
class Round:
    """Each block comes after those that it leads to. The round starts at the last, with one line for each side."""

    blocks: tuple[Block, ...]
    family: dict[bool, list[Any]] = field(default_factory=lambda: {False: [], True: []})
    """Shared by rounds with one `frame`. The solver keeps there the strategies that it has found, exact or not."""
    equilibria: Any = None
    """The solver's own."""

    @cached_property
    def lead(self) -> int:
        """The side that makes the first line."""
        return next((side for block in self.blocks[::-1] for side in (0, 1) if block.ranges[side].steps), 0)

    @property
    def frame(self) -> object:
        """All that a strategy must fit, with the lead's side first. Stakes and chances are no part of it."""
        way = -1 if self.lead else 1
        return tuple(
            (block.ranges[::way], tuple((link.block, link.lines[::way]) for link in block.links))
            for block in self.blocks
        )

    @cached_property
    def sides(self) -> set[int]:
        """Those that have a choice."""
        ranges = ((side, each) for block in self.blocks for side, each in enumerate(block.ranges))
        return {side for side, each in ranges if any(type(step) is Decision for step in each.steps)}

    @cached_property
    def scores(self) -> bool:
        return any(leaf[2] == SCORED for block in self.blocks for leaf in block.leaves)

    @cached_property
    def sizes(self) -> list[int]:
        """For each block, how many lines the tree has from there on."""
        sizes: list[int] = []
        for block in self.blocks:
            sizes.append(lines_in(block) + sum(sizes[link.block] for link in block.links))
        return sizes


def lines_in(block: Block) -> int:
    """How many lines it makes, and one for itself."""
    return 1 + sum(each.size - each.inputs for each in block.ranges)
