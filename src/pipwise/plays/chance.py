"""Random picks with exactly the right chances. Only `getrandbits` is used, so a seed means the same on any Python."""

from bisect import bisect_right
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from math import lcm
from random import Random, SystemRandom
from typing import TypeVar

from pipwise.errors import PipwiseError
from pipwise.language.pauses import Handful, Picks, Roll

Place = TypeVar("Place", bound=int | None)

_FRESH_SEEDS = 1_000_000
_SHORT_DIE = 100


def as_seed(seed: int | None) -> int:
    """The seed given, or a new one that is short enough to type again."""
    if seed is None:
        return SystemRandom().randrange(_FRESH_SEEDS)
    if not hasattr(seed, "__index__"):
        raise PipwiseError(f"a seed is a whole number, not {seed!r}")
    return int(seed)


def sample_dice(pause: Roll | Handful, random: Random) -> Picks:
    """A random result, die by die. A tail that was cut off a die never comes up, as if it were rolled again."""
    if isinstance(pause, Roll):
        return sample_roll(pause.die.weights, random)
    if not pause.size:
        return ()
    ends, _ = _ends(pause.die.weights)
    if pause.drawn:
        return tuple(sorted([bisect_right(ends, card) for card in _distinct(pause.size, ends[-1], random)]))
    return tuple(sorted([bisect_right(ends, _below(ends[-1], random)) for _ in range(pause.size)]))


def sample_roll(weights: tuple[int, ...], random: Random) -> Picks:
    """One random face. A simulation spends much of its time here, so `_below` is written out."""
    ends, bits = _ends(weights) if len(weights) <= _SHORT_DIE else _long_ends(_Same(weights))
    while (number := random.getrandbits(bits)) >= ends[-1]:
        pass
    return (bisect_right(ends, number),)


def running_sums(weights: tuple[int, ...]) -> list[int]:
    return (_ends(weights) if len(weights) <= _SHORT_DIE else _long_ends(_Same(weights)))[0]


def sample_mix(mix: Mapping[Place, float | Fraction], random: Random) -> Place:
    """A random position, where `mix` gives the chance of each."""
    if len(mix) == 1:
        return next(iter(mix))
    ratios = [chance.as_integer_ratio() for chance in mix.values()]
    scale = lcm(*[whole for _, whole in ratios])
    ends = list(accumulate([part * (scale // whole) for part, whole in ratios]))
    return list(mix)[bisect_right(ends, _below(ends[-1], random))]


@lru_cache(maxsize=1024)
def _ends(weights: tuple[int, ...]) -> tuple[list[int], int]:
    """The running sums of the weights, and the bits that a number below their total needs."""
    return list(accumulate(weights)), (sum(weights) - 1).bit_length()


class _Same:
    """A key for these very weights, where hashing them all would take longer than the roll."""

    def __init__(self, weights: tuple[int, ...]) -> None:
        self.weights = weights

    def __hash__(self) -> int:
        return id(self.weights)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and self.weights is other.weights


@lru_cache(maxsize=32)
def _long_ends(same: _Same) -> tuple[list[int], int]:
    return _ends(same.weights)


def _below(limit: int, random: Random) -> int:
    bits = (limit - 1).bit_length()
    while (number := random.getrandbits(bits)) >= limit:
        pass
    return number


def _distinct(count: int, limit: int, random: Random) -> set[int]:
    """`count` different numbers below `limit`, by Floyd's method."""
    taken: set[int] = set()
    for top in range(limit - count, limit):
        number = _below(top + 1, random)
        taken.add(top if number in taken else number)
    return taken
