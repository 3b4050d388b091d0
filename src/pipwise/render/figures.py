"""Chances and numbers in words, never rounded into something that they are not."""

import math
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from typing import TypeGuard

Figure = float | Fraction

_SHOWN_AS_NOTHING = Fraction(5, 100_000)
_FINEST = Fraction(1, 10**9)
_PROMISED_ERROR = 1e-9
_LARGEST_WRITTEN_OUT = 10**15


@contextmanager
def long_numbers() -> Iterator[None]:
    """Lift Python's limit on the digits of an integer that is turned into text."""
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(limit)


def size(figure: Figure) -> Figure:
    """`abs`, for type checkers that lose track of it over a union."""
    return -figure if figure < 0 else figure


def total(figures: Iterable[Figure]) -> Figure:
    """The sum: exact for fractions, and without drift for floats."""
    listed = list(figures)
    if any(isinstance(figure, float) for figure in listed):
        return math.fsum(listed)
    scale = math.lcm(*{Fraction(figure).denominator for figure in listed})
    return Fraction(sum(part * (scale // whole) for part, whole in (each.as_integer_ratio() for each in listed)), scale)


def fraction(figure: Figure) -> str:
    """An exact figure, of any length."""
    with long_numbers():
        return str(Fraction(figure))


def percent(chance: Figure, against: Figure | None = None) -> str:
    """A chance to two decimals. Only what is certain is 100%, and only what is impossible 0%.

    `against` is the chance of the opposite, which floats can hold where `1 - chance` would come out as 0.
    """
    against = 1 - chance if against is None else against
    if chance <= 0 or against <= 0:
        return "0%" if chance <= 0 else "100%"
    if chance < _SHOWN_AS_NOTHING:
        return "<0.01%"
    return ">99.99%" if against <= _SHOWN_AS_NOTHING else f"{float(chance):.2%}"


def fine_percent(chance: Figure, against: Figure | None = None) -> str:
    """As `percent`, with more decimals where a chance is close to either end."""
    against = 1 - chance if against is None else against
    nearest = min(chance, against)
    if not 0 < nearest < 20 * _SHOWN_AS_NOTHING:
        return percent(chance, against)
    if nearest < _FINEST:
        return "less than 0.0000001%" if chance < against else "more than 99.9999999%"
    small = Decimal(f"{float(nearest) * 100:.1e}").normalize()
    return f"{small if chance < against else 100 - small:f}%"


def number(figure: Figure, decimals: int = 4) -> str:
    """A number to so many decimals, without zeros at its end. One that is not 0 keeps two digits at least."""
    if size(figure) >= _LARGEST_WRITTEN_OUT or 0 < size(figure) < 10**-decimals * 10:
        part, whole = figure.as_integer_ratio()
        rounded = Decimal(f"{Decimal(part) / whole:.{decimals if size(figure) > 1 else 1}e}")
        return f"{rounded.normalize():g}".replace("e+", "e")
    text = f"{float(figure) + 0.0:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def tiny(figure: Figure) -> str:
    """A chance that may be far too small for a percentage."""
    return percent(figure) if figure >= _SHOWN_AS_NOTHING else number(figure)


def within(error: Figure | None) -> str:
    """How close a bounded figure is, as the power of ten at or above its error."""
    if error is None or not math.isfinite(error):
        return "no bound is known"
    power = math.ceil(math.log10(max(error, _PROMISED_ERROR)) - 1e-12)
    return f"within 1e{power}" if power < -3 else f"within {number(Fraction(10) ** power)}"


def is_wide(error: Figure | None) -> TypeGuard[Figure]:
    """Whether a bound leaves in doubt some of the digits that are usually shown."""
    return error is not None and _SHOWN_AS_NOTHING < error < math.inf


def _places(error: Figure) -> int:
    """The decimal place of a wide bound's first digit."""
    return -math.floor(math.log10(error))


def rounded(figure: Figure, error: Figure) -> Fraction:
    """A figure with a wide bound, which ends at the bound's first digit."""
    return round(Fraction(figure), _places(error))


def rough(figure: Figure, error: Figure, is_chance: bool) -> str:
    """The `rounded` figure in words. It is never certain, so it is never just 0% or 100%."""
    shown, places = rounded(figure, error), _places(error)
    if is_chance:
        return f"{'about ' * (shown in (0, 1))}{float(shown):.{max(places - 2, 0)}%}"
    return f"{float(shown):,.{places}f}" if places > 0 else number(shown)


def rough_reach(figure: Figure, error: Figure) -> Fraction:
    """How far the `rounded` figure may be from the truth, rounded up to one digit."""
    unit = Fraction(10) ** -_places(error)
    return math.ceil((Fraction(error) + abs(rounded(figure, error) - Fraction(figure))) / unit) * unit


def within_reach(reach: Figure, is_chance: bool) -> str:
    """For a chance it is in points, since a bare 0.01 after a percentage would be read as 0.01%."""
    return f"within {number(reach * 100)} point{'s' * (reach * 100 != 1)}" if is_chance else f"within {number(reach)}"


def score_words(measure: str, figure: str, is_chance: bool) -> str:
    """`measure` is a clause for a chance, or a name for a number."""
    if is_chance and measure[-1:].isdigit():  # Two numbers in a row would be read as one.
        return f"{measure} in {figure} of plays"
    return f"{measure} {figure} of the time" if is_chance else f"{measure}: {figure} on average"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
