"""Intervals for a score that is known from a sample of plays."""

import math
from statistics import NormalDist

from pipwise.errors import PipwiseError

CONFIDENCE = 0.95
_NORMAL_QUANTILE = 1.959963984540054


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
    from scipy.special import stdtrit

    reach = float(stdtrit(n - 1, (1 + confidence) / 2)) * spread / math.sqrt(n)
    return mean - reach, mean + reach
