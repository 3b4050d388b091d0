"""How many sides are at the table, and a score for each."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from pipwise.errors import PipwiseError

MOST_SIDES = 8

OPPOSED = 0
"""In place of a number of sides: there are two, and what one gains the other loses."""

table: ContextVar[int | None] = ContextVar("table", default=None)
"""The `sides` of the rule that is being run, if one is."""


@contextmanager
def seated(sides: int | None) -> Iterator[None]:
    token = table.set(sides)
    try:
        yield
    finally:
        table.reset(token)


def seats() -> int:
    """How many there are at the table just now."""
    return table.get() or 2


def as_side(side: Any, sides: int | None = None) -> int:
    """`side` as a number, at a table of so many `sides`, or else at the present one."""
    sides = (table.get() or OPPOSED) if sides is None else sides
    if side not in range(sides or 2):
        listed = f"This rule's sides are 0 to {sides - 1}." if sides > 1 else "This rule has only side 0."
        hint = listed if sides else "A rule has two sides, 0 and 1, unless it says otherwise, as in @rule(sides=3)."
        raise PipwiseError(f"there is no side {side!r}", hint)
    return int(side)


class Scores(tuple[Any, ...]):
    """A number for each side. It stands wherever a single score may, and adds up as one does. All zeros are plain 0."""

    __slots__ = ()

    def __add__(self, other: Any) -> Any:
        return scores_of(one + more for one, more in zip(self, other, strict=True)) if other else self

    __radd__ = __add__

    def __mul__(self, factor: Any) -> Any:
        return self if factor == 1 else scores_of(factor * each for each in self)

    __rmul__ = __mul__

    def __sub__(self, other: Any) -> Any:
        return self + -1 * other

    def __rsub__(self, other: Any) -> Any:
        return other + -1 * self

    def __str__(self) -> str:
        return ", ".join(map(str, self))


def scores_of(numbers: Iterable[Any]) -> Any:
    return found if any(found := Scores(numbers)) else 0


def by_side(score: Any, sides: int) -> tuple[Any, ...]:
    """Each side's number, from `Scores` or 0."""
    return tuple(score) if score else (0,) * sides
