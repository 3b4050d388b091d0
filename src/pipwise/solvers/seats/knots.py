"""The few picks of a loop that hang on each other, with all that lies between them summed up."""

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pipwise.solvers.matrices import Mix
from pipwise.solvers.seats.logit import Floats, Pickers
from pipwise.solvers.seats.reveals import options_against
from pipwise.solvers.seats.stakes import SAME


class Knot(NamedTuple):
    """A choice or a reveal."""

    sides: Sequence[int]
    shape: Sequence[int]
    edges: Sequence[Sequence[float]]
    """For each: what each side gains up to the next knot or the end, and then the chance that each knot is next."""
    guess: Sequence[Mix]


def untangled(knots: Sequence[Knot], seats: int) -> list[list[Mix]] | None:
    """For each knot, the mix of each of its sides."""
    tables, sizes = [np.array(knot.edges) for knot in knots], [size for knot in knots for size in knot.shape]
    ends, firsts = np.cumsum(sizes[:-1]), np.cumsum([0, *(len(knot.shape) for knot in knots)])

    def by_knot(mixes: list[Floats]) -> list[list[Floats]]:
        return [mixes[first:last] for first, last in pairwise(firsts)]

    def worths(chances: Floats) -> Floats:
        mixes = by_knot(np.split(chances, ends))
        steps = np.array([reduce(np.kron, own) @ table for own, table in zip(mixes, tables, strict=True)])
        values = np.vstack([np.eye(seats), np.linalg.solve(np.eye(len(knots)) - steps[:, seats:], steps[:, :seats])])
        return np.concatenate([
            options_against((table @ values[:, side]).reshape(knot.shape), own, at)
            for knot, table, own in zip(knots, tables, mixes, strict=True)
            for at, side in enumerate(knot.sides)
        ])  # fmt: skip

    mixes = [mix for knot in knots for mix in knot.guess]
    guess = np.array([mix.get(option, 0.0) for mix, size in zip(mixes, sizes, strict=True) for option in range(size)])
    slack = SAME / 50 * max(np.abs(table[:, :seats]).max() for table in tables)
    if not (found := Pickers(sizes, worths, slack).equilibrium(guess)):
        return None
    return [[{at: share for at, share in enumerate(mix.tolist()) if share} for mix in own] for own in by_knot(found)]
