"""The few picks of a loop that hang on each other, with all that lies between them summed up."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pipwise.solvers.matrices import Mix
from pipwise.solvers.seats.logit import Pickers
from pipwise.solvers.seats.stakes import SAME
from pipwise.solvers.seats.worths import Worths


class Knot(NamedTuple):
    """A choice or a reveal."""

    sides: Sequence[int]
    shape: Sequence[int]
    edges: Sequence[Sequence[float]]
    """For each: what each side gains up to the next knot or the end, and then the chance that each knot is next."""
    guess: Sequence[Mix]


def untangled(knots: Sequence[Knot], seats: int) -> list[list[Mix]] | None:
    """For each knot, the mix of each of its sides."""
    table = np.vstack([knot.edges for knot in knots])
    worths = Worths([knot.sides for knot in knots], [knot.shape for knot in knots], table)
    mixes = zip([mix for knot in knots for mix in knot.guess], worths.sizes, strict=True)
    guess = np.array([mix.get(option, 0.0) for mix, size in mixes for option in range(size)])
    slack = SAME / 50 * np.abs(table[:, :seats]).max()
    if not (found := Pickers(worths, slack).equilibrium(guess)):
        return None
    each = ({at: share for at, share in enumerate(mix.tolist()) if share} for mix in found)
    return [[next(each) for _ in knot.shape] for knot in knots]
