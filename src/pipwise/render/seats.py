"""The scores of several sides, each beside a fair share."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from pipwise.errors import in_a_row
from pipwise.render.figures import Figure, fraction, is_wide, number, percent, rough, size, total
from pipwise.render.layout import Page, columns

Interval = tuple[float, float]

_BAR, _LONGEST_FRACTION = 30, 60
_ROUNDING = 1e-12


def sides_words(sides: Sequence[int]) -> str:
    """`side 1`, or `sides 0 and 2`."""
    return f"side{'s' * (len(sides) > 1)} {in_a_row(list(map(str, sides)))}" if sides else "no side"


def gap_of(scores: Sequence[Figure]) -> Figure:
    """Between the best seat and the worst."""
    return max(scores) - min(scores)


class Seats(NamedTuple):
    """A chance here is 0 or 1 only if it is impossible or certain."""

    scores: Sequence[Figure]
    is_chance: bool
    error: Figure | None = None
    intervals: Sequence[Interval] = ()
    """If the scores are sampled."""
    decimals: int = 4

    @property
    def is_exact(self) -> bool:
        return not any(isinstance(score, float) for score in self.scores)

    @property
    def fair_share(self) -> Figure:
        return total(self.scores) / len(self.scores)

    def is_nothing(self, amount: Figure) -> bool:
        """Whether the bound cannot tell a difference of scores from 0."""
        return size(amount) <= (0 if self.is_exact else max(2 * (self.error or 0), _ROUNDING))

    def text(self, score: Figure) -> str:
        if is_wide(self.error):
            return rough(score, self.error, self.is_chance)
        return percent(score) if self.is_chance else number(0 if self.is_nothing(2 * score) else score, self.decimals)

    def difference(self, amount: Figure, sign: str = "") -> str:
        """For chances it is in points. `sign` goes before one that is above 0."""
        if self.is_nothing(amount):
            return "about " * is_wide(self.error) + "0"
        scaled = amount * 100 if self.is_chance else amount
        if is_wide(self.error):
            told = rough(scaled, self.error * (200 if self.is_chance else 2), False)
        elif self.is_chance:
            told = f"{float(scaled):.2f}" if size(scaled) >= 0.01 else number(scaled, 2)
        else:
            told = number(scaled, self.decimals)
        return sign * (amount > 0) + told + " points" * self.is_chance

    def interval_text(self, side: int) -> str:
        return " to ".join(map(self.text, self.intervals[side]))

    def words(self, longest: float = _LONGEST_FRACTION) -> list[list[str]]:
        """The headings, and a row for each side. Fractions are left out if one is longer than `longest`."""
        sides, fair = range(len(self.scores)), self.fair_share
        found = {
            "seat": [sides_words([side]) for side in sides],
            "chance" if self.is_chance else "average": list(map(self.text, self.scores)),
        }
        if self.intervals:
            found["95% interval"] = list(map(self.interval_text, sides))
        if len(sides) > 1:
            found["from a fair share"] = [self.difference(score - fair, "+") for score in self.scores]
        if self.is_exact and max(map(len, written := list(map(fraction, self.scores)))) <= longest:
            found["exactly"] = written
        return [list(found), *map(list, zip(*found.values(), strict=True))]

    def lines(self, page: Page) -> list[str]:
        rows, at = self.words(float("inf")), -1 if self.is_exact else None
        bars = ["", *page.bars([Fraction(score) for score in self.scores], self.is_chance, _BAR)]
        rows = [[*row[:at], bar, row[-1] * self.is_exact] for row, bar in zip(rows, bars, strict=True)]
        return columns(rows, "<" + ">" * (len(rows[0]) - 3) + "<<")
