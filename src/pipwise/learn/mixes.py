"""How both sides mix at the reveals that wait."""

from contextlib import suppress
from functools import cache

import numpy as np

from pipwise.jit.loader import Kernel, UnavailableError, load
from pipwise.learn.batches import MOST_AT_REVEAL, Floats, Ints
from pipwise.learn.native import reveals
from pipwise.solvers.matrices import solve_matrix
from pipwise.solvers.native import simplex

_CELLS = (MOST_AT_REVEAL + 1) ** 2


@cache
def _kernel() -> Kernel | None:
    with suppress(UnavailableError):
        return load(simplex, reveals)
    return None


def mix(worths: Floats, shares: Floats, starts: Ints, heights: Ints, widths: Ints) -> None:
    """Put into `shares` the chance of each leaf of these reveals, where both sides play an equilibrium."""
    solved = np.zeros(len(starts), np.int32)
    if kernel := _kernel():
        shapes = {"starts": starts, "heights": heights, "widths": widths, "names": np.zeros(_CELLS)}
        rooms = {"worths": worths, "shares": shares, "room": np.zeros(2 * _CELLS + 2), "mixes": np.zeros(_CELLS)}
        whole = {name: each.astype(np.int32) for name, each in shapes.items()}
        kernel.call(reveals.solve_reveals, reveals.Reveals(count=len(starts), solved=solved, **whole, **rooms))
    for at in np.flatnonzero(solved == 0):
        leaves = slice(starts[at], starts[at] + heights[at] * widths[at])
        _, _, *mixes = solve_matrix(worths[leaves].reshape(-1, widths[at]).tolist(), False)
        rows, columns = (
            [each.get(own, 0.0) for own in range(size[at])] for each, size in zip(mixes, (heights, widths), strict=True)
        )
        shares[leaves] = np.outer(rows, columns).ravel()
