"""The figures that can be read from a cell whose sides each have a score."""

from dataclasses import replace

from pipwise.render.figures import is_wide
from pipwise.render.seats import gap_of
from pipwise.sweeps.results import Axis, Cell, Focus, Sweep


def seat_cell(cell: Cell, side: int) -> Cell:
    """The cell with one side's score as its own."""
    if not cell.scores:
        return cell
    score, interval = cell.scores[side], cell.intervals[side] if cell.intervals else None
    return replace(cell, score=score, interval=interval, is_settled=cell.is_chance and not cell.n and score in (0, 1))


def gap_cell(cell: Cell) -> Cell:
    """The cell with the gap between its best seat and its worst as its score. It has no interval."""
    if not cell.scores:
        return cell
    gap = gap_of(cell.scores)
    is_settled = cell.is_chance and not is_wide(cell.error) and (gap <= (cell.error or 0) or gap == 1)
    return replace(cell, score=gap, interval=None, is_settled=is_settled)


def focused(cell: Cell, focus: Focus) -> Cell:
    return gap_cell(cell) if focus.is_gap else seat_cell(cell, focus.side or 0)


def by_seat(sweep: Sweep) -> Sweep:
    """The sweep with the side as its last axis. A table of fewer sides lacks the cells of the others."""
    assert sweep.focus
    sides = range(sweep.focus.sides)
    cells = [
        replace(seat_cell(cell, side), at=(*cell.at, side))
        for cell in sweep.cells
        for side in (range(len(cell.scores)) if cell.scores else sides)
    ]
    axis = Axis("seat", tuple(f"side {side}" for side in sides), "seat")
    return replace(sweep, axes=(*sweep.axes, axis), cells=cells, focus=None)
