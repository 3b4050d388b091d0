"""The two kinds of number that every solver works in: floats, and flint's rationals."""

from fractions import Fraction
from functools import cache
from importlib import import_module
from typing import Any

Number = Any
"""A float, or a `flint.fmpq`."""

TOLERANCE = 1e-9
"""The greatest error of a bounded score, as a share of max(1, |score|), unless a wider one is asked for."""

ROUNDING = 2.0**-52
"""Twice the greatest relative error of one operation on floats."""

UNDERFLOW = 1e-300
"""Covers the error of products too small for a float."""

TIE = 1e-13
"""Worths are never called tied if they differ by more than this share."""

NEAR = 1e-9
"""Within this share of the best, an option in a loop might be the best."""

ACCEPTED = 2e-10
"""The greatest error that one loop may add in floats, as a share of its values."""


def rational(value: float | Fraction) -> Number:
    """An int, a fraction or a float as a rational, without any rounding."""
    from flint import fmpq

    return fmpq(*value.as_integer_ratio())


def fraction(value: Number) -> Fraction:
    made = Fraction(int(value.p))
    made._denominator = int(value.q)  # type: ignore[attr-defined]  # already in lowest terms, and gcd is slow
    return made


def nearest_float(value: Number) -> float:
    return int(value.p) / int(value.q)


@cache
def is_installed(library: str) -> bool:
    """A browser has no scipy and no HiGHS. They only make large problems quicker."""
    try:
        import_module(library)
    except ImportError:
        return False
    return True
