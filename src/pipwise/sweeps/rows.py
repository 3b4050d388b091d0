"""A sweep for other programs: one flat row for each cell."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from pipwise.language.values import show_value
from pipwise.render.data import FractionText, plain
from pipwise.render.figures import fraction
from pipwise.render.seats import gap_of
from pipwise.sweeps.results import Cell, Focus

FIGURES = ("score", "error", "exact", "unresolved", "problem", "distance")
_ENDS = ("interval_low", "interval_high")
_LISTS = {"score": "scores", "exact": "exact_scores", "interval_low": "intervals", "interval_high": "intervals"}


class _Own(str):
    """The name of a figure that some sweeps lack, where a parameter may have that name instead."""

    __slots__ = ()


def cell_row(
    cell: Cell,
    fixed: Mapping[str, Any],
    target: Fraction | None = None,
    seed: int | None = None,
    focus: Focus | None = None,
) -> dict[str, Any]:
    """The settings as they are, then the figures. A parameter called score is under parameter:score.

    A sweep that has a `seed` is sampled. Its keys `n` and `seed` give way to a parameter's.
    """
    taken = [*FIGURES] if seed is None else [*FIGURES, *_ENDS, "interval"]
    seats = _seat_figures(cell, focus.sides, seed is not None) if focus else {}
    taken += (*seats, *_LISTS.values()) if seats else ()
    row = {f"parameter:{name}" if name in taken else name: value for name, value in (cell.settings | {**fixed}).items()}
    row["score"] = None if cell.score is None else _number(cell.score)
    if seed is not None:
        row |= zip(map(_Own, _ENDS), cell.interval or (None, None), strict=True)
        counts = {"n": cell.n or 0, "seed": seed}
        row |= {f"sweep:{name}" if name in row else name: value for name, value in counts.items()}
    row |= {
        "error": cell.error,
        "exact": fraction(cell.score) if isinstance(cell.score, Fraction) else None,
        "unresolved": None if cell.score is None else cell.unresolved or 0,
        "problem": cell.problem,
    }
    if target is not None:
        row["distance"] = None if cell.score is None else _number(abs(Fraction(cell.score) - target))
    return row | seats


def _seat_figures(cell: Cell, sides: int, is_sampled: bool) -> dict[str, Any]:
    """There are columns for so many `sides`, which are None past the cell's own."""
    scores = cell.scores or ()
    found: dict[str, Any] = {}

    def add(name: str, values: Sequence[Any], side: int) -> None:
        found[f"{name}_{side}"] = values[side] if side < len(values) else None

    for side in range(sides):
        add("score", list(map(_number, scores)), side)
    found["gap"] = _number(gap_of(scores)) if scores else None
    for side in range(sides):
        for at, name in enumerate(_ENDS if is_sampled else ()):
            add(name, [ends[at] for ends in cell.intervals or ()], side)
        if not is_sampled:
            add("exact", [FractionText(fraction(score)) for score in scores if isinstance(score, Fraction)], side)
    return {_Own(name): value for name, value in (found | {"note": " ".join(cell.notes) or None}).items()}


def warned(row: dict[str, Any], warnings: Sequence[str], missed: bool) -> dict[str, Any]:
    """The row, with any warnings of the sweep, and a mark if it missed its target. A parameter keeps its key."""
    added = {"warning": "\n".join(warnings), "missed": missed}
    return row | {f"sweep:{name}" if name in row else name: value for name, value in added.items() if value}


def _number(figure: float | Fraction) -> Any:
    return float(figure) if -1e300 < figure < 1e300 else plain(figure)


def json_row(row: Mapping[str, Any]) -> dict[str, Any]:
    """The two ends of an interval become one list, and so do the sides' figures of one kind."""
    found: dict[str, Any] = {}
    for name, value in row.items():
        kind, _, side = name.rpartition("_")
        if isinstance(name, _Own) and name in _ENDS:
            found["interval"] = None if value is None else [row[end] for end in _ENDS]
        elif isinstance(name, _Own) and kind in _LISTS:
            listed = found.setdefault(_LISTS[kind], None) or []
            if value is not None and kind != _ENDS[1]:
                found[_LISTS[kind]] = [*listed, [value, row[f"{_ENDS[1]}_{side}"]] if kind in _ENDS else value]
        else:
            found[name] = plain(value)
    return found


def sheet_row(row: Mapping[str, Any]) -> list[Any]:
    """A row for a spreadsheet. A list is written as it would be typed, and a problem without its way out."""

    def held(name: str, value: Any) -> Any:
        if name == "exact" and value:
            return FractionText(value)
        if value is None and isinstance(name, _Own):
            return ""
        if name in FIGURES and not isinstance(value, int | float):
            return (value or "").partition("\n")[0]
        return show_value(value) if isinstance(value, list | tuple | set | frozenset | Mapping) else value

    return [held(name, value) for name, value in row.items()]


def sheet_rows(rows: Iterable[Mapping[str, Any]]) -> Iterator[list[Any]]:
    """The header, and the rows."""
    for at, row in enumerate(rows):
        if not at:
            yield list(row)
        yield sheet_row(row)
