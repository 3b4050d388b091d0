"""A kernel: solves the matrix games of many reveals."""

from pipwise.jit.language import F64, I32, Struct, at
from pipwise.solvers.native.simplex import _solve_matrix


class Reveals(Struct):
    count: int
    starts: I32
    heights: I32
    widths: I32
    worths: F64
    shares: F64
    solved: I32
    """For each reveal, whether floats could do it."""
    room: F64
    mixes: F64
    names: I32


def solve_reveals(r: Reveals) -> int:
    for reveal in range(r.count):
        height, width, first = r.heights[reveal], r.widths[reveal], r.starts[reveal]
        for cell in range(height * width):
            r.room[2 + cell] = r.worths[first + cell]
        r.solved[reveal] = _solve_matrix(r.room, height, width, r.mixes, r.names)
        shares, columns = at(r.shares, first), at(r.mixes, height)
        for cell in range(height * width):
            shares[cell] = r.mixes[cell // width] * columns[cell % width]
    return 0
