"""How the sides mix at the reveals that wait."""

from contextlib import suppress
from functools import cache
from types import ModuleType

import numpy as np

from pipwise.jit.loader import Kernel, UnavailableError, load
from pipwise.learn.batches import MOST_AT_REVEAL, Floats, Ints
from pipwise.learn.native import regrets, reveals
from pipwise.solvers.matrices import solve_matrix
from pipwise.solvers.native import simplex

_CELLS = (MOST_AT_REVEAL + 1) ** 2


@cache
def _kernel(*modules: ModuleType) -> Kernel | None:
    with suppress(UnavailableError):
        return load(*modules)
    return None


def mix(worths: Floats, shares: Floats, starts: Ints, heights: Ints, widths: Ints) -> None:
    """Put into `shares` the chance of each leaf of these reveals, where both sides play an equilibrium."""
    solved = np.zeros(len(starts), np.int32)
    if kernel := _kernel(simplex, reveals):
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


def mix_among(worths: Floats, shares: Floats, starts: Ints, shapes: Ints, slacks: Floats) -> None:
    """As `mix`, for sides that each have a score. It need not be an equilibrium, but is most often close to one."""
    sides, whole = worths.shape[1], {"starts": starts, "shapes": shapes.ravel(), "picks": np.zeros(worths.shape[1])}
    rooms = {name: np.zeros(sides * MOST_AT_REVEAL) for name in ("mixes", "gains", "regrets", "sums")}
    rooms |= {"worths": worths.ravel(), "shares": shares, "slacks": slacks, "before": np.zeros(sides)}
    job = regrets.Regrets(count=len(starts), sides=sides, **rooms, **{k: v.astype(np.int32) for k, v in whole.items()})
    if kernel := _kernel(regrets):
        kernel.call(regrets.match_regrets, job)
    else:
        regrets.match_regrets(job)
