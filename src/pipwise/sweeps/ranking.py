"""Puts cells and roster entries in order. Figures that their bounds cannot tell apart are tied."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from pipwise.dice.exact import exact_number
from pipwise.errors import PipwiseError
from pipwise.render.figures import is_wide
from pipwise.sweeps.results import Cell, Sweep

T = TypeVar("T")

_ROUNDING = Fraction(1, 10**14)
_DECIMALS = 9
"""Cells that tie only by their bounds are still put in order, by so many decimals."""
_TARGET = re.compile(r"([-+]?(?:\d{1,99}/0*[1-9]\d{0,99}|(?:\d{1,99}\.?\d{0,99}|\.\d{1,99})(?:e[-+]?\d\d?)?)) *(%?)")


class Percentage(Fraction):
    """A target that was written with a per cent sign."""

    __slots__ = ()


class Standing(NamedTuple):
    """One entry of a roster."""

    at: int
    name: str
    mean: Fraction
    reach: Fraction
    """How far the mean may be from the truth."""


class Standings(NamedTuple):
    ranks: list[list[Standing]]
    """The strongest first. Entries that tie share a rank."""
    counted: int
    """The cells of each entry that are in its mean: those in which no entry that is ranked failed."""


def slack(cell: Cell) -> Fraction:
    """How far a cell's score may be from the truth, where that is known. For a sample, by its interval."""
    if cell.interval and cell.score is not None:
        return Fraction(max(cell.interval[1] - cell.score, cell.score - cell.interval[0]))
    rounding = _ROUNDING * Fraction(abs(cell.score)) if isinstance(cell.score, float) else Fraction(0)
    return Fraction(cell.error or 0) + rounding


def are_rough(cells: Iterable[Cell]) -> bool:
    """Whether some are sampled or have wide bounds, so that those which cannot be told apart need not be equal."""
    return any(cell.interval or is_wide(cell.error) for cell in cells)


def ends_of(cell: Cell) -> tuple[Fraction, Fraction]:
    """Between which a cell's true score lies."""
    if cell.interval:
        return Fraction(cell.interval[0]), Fraction(cell.interval[1])
    return Fraction(cell.score or 0) - slack(cell), Fraction(cell.score or 0) + slack(cell)


def tied(items: Iterable[tuple[Fraction, Fraction, T]]) -> list[list[T]]:
    """Items with a figure and its slack, lowest first, in groups that tie. A group keeps the order given."""
    groups: list[tuple[Fraction, list[tuple[int, T]]]] = []
    for at, (figure, error, item) in sorted(enumerate(items), key=lambda pair: pair[1][0]):
        if not groups or figure - error > groups[-1][0]:
            groups.append((figure + error, []))
        groups[-1][1].append((at, item))
    return [[item for _, item in sorted(group, key=lambda pair: pair[0])] for _, group in groups]


def standings(sweep: Sweep, place: int) -> Standings:
    """The entries of the roster on an axis, by their mean score. An opponent is strong where side 0 does badly."""
    axis = sweep.axes[place]
    entries: dict[int, dict[tuple[int, ...], Cell]] = {}
    for cell in sweep.cells:
        if cell.score is not None:
            entries.setdefault(cell.at[place], {})[cell.at[:place] + cell.at[place + 1 :]] = cell
    shared = set.intersection(*map(set, entries.values())) if entries else set()
    sign = 1 if sweep.minimize != (axis.kind == "versus") else -1
    items = []
    for at, cells in entries.items() if shared else ():
        mean = sum((Fraction(cells[rest].score or 0) for rest in shared), Fraction(0)) / len(shared)
        slacks = [slack(cells[rest]) for rest in shared]
        reach = sum(slacks, Fraction(0)) / len(shared) if sweep.n else max(slacks)
        items.append((sign * mean, reach, Standing(at, axis.values[at], mean, reach)))
    return Standings(tied(sorted(items, key=lambda item: item[0]) if are_rough(sweep.cells) else items), len(shared))


def rivals(entries: Sequence[Standing]) -> list[Standing]:
    """The first entry, and those whose intervals meet its own."""
    return [each for each in entries if abs(each.mean - entries[0].mean) <= each.reach + entries[0].reach]


def in_doubt(cells: Sequence[Cell], target: Fraction) -> list[Cell]:
    """The cells that may be the nearest to the target, for all that their intervals or bounds can tell."""
    ends = [(cell, *ends_of(cell)) for cell in cells if cell.score is not None]
    gaps = [(cell, low - target, high - target) for cell, low, high in ends]
    surely_within = min((max(-low, high) for _, low, high in gaps), default=0)
    return [cell for cell, low, high in gaps if max(low, -high) <= surely_within]


def read_target(given: Any) -> Fraction:
    """A number, or text such as 0.65, 65% or 2/3."""
    text = str(given).strip().lower().replace("\N{MINUS SIGN}", "-")
    if not re.search(r"[1-9]\d*,\d{3}\b", text):  # 1,000 is no decimal
        text = text.replace(",", ".")
    if isinstance(given, str) and (found := _TARGET.fullmatch(text)):
        return Percentage(Fraction(found[1]) / 100) if found[2] else Fraction(found[1])
    if isinstance(given, bool) or (number := exact_number(given)) is None:
        raise PipwiseError(f"cannot read the target {str(given)[:200]}", "Give a number, such as 0.65, 65% or 2/3.")
    return Fraction(number)


def nearest_first(cells: Sequence[Cell], target: Fraction) -> list[list[Cell]]:
    """The cells that have a score, in groups that are equally near."""

    def distance(cell: Cell) -> Fraction:
        return abs(Fraction(cell.score or 0) - target)

    if are_rough(cells):
        near = {cell.at for cell in in_doubt(cells, target)}
        ordered = sorted((cell for cell in cells if cell.score is not None), key=distance)
        return [[cell for cell in ordered if cell.at in near], *([cell] for cell in ordered if cell.at not in near)]
    groups = tied((distance(cell), slack(cell), cell) for cell in cells if cell.score is not None)
    return [sorted(group, key=lambda cell: round(distance(cell), _DECIMALS)) for group in groups]
