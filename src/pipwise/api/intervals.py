"""Intervals for a score that is known from a sample of plays."""

import math
from statistics import NormalDist

from pipwise.errors import PipwiseError

CONFIDENCE = 0.95
_NORMAL_QUANTILE = 1.959963984540054
_MANY = 29


def interval_for(
    mean: float, spread: float, n: int, is_chance: bool, confidence: float = CONFIDENCE
) -> tuple[float, float] | None:
    """None for a number and one play."""
    return _wilson(mean, n, confidence) if is_chance else _student(mean, spread, n, confidence)


def too_large() -> PipwiseError:
    return PipwiseError("the scores are too large to average", "Score in smaller units.")


def _wilson(share: float, n: int, confidence: float) -> tuple[float, float]:
    """Wilson's score interval, which holds up when nearly every play, or nearly none, is a yes."""
    quantile = _NORMAL_QUANTILE if confidence == CONFIDENCE else NormalDist().inv_cdf((1 + confidence) / 2)
    pull = quantile**2 / n
    middle = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return 0.0 if share == 0 else middle - reach, 1.0 if share == 1 else middle + reach


def _student(mean: float, spread: float, n: int, confidence: float) -> tuple[float, float] | None:
    if n == 1:
        return None
    reach = _student_quantile(n - 1, (1 + confidence) / 2) * spread / math.sqrt(n)
    return mean - reach, mean + reach


def _student_quantile(freedom: int, share: float) -> float:
    """From `_MANY` degrees of freedom on it is Fisher's series, so that a study which samples needs no scipy."""
    if freedom < _MANY:
        from scipy.special import stdtrit

        return float(stdtrit(freedom, share))
    z = NormalDist().inv_cdf(share)
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))
