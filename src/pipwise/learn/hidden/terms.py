"""Describes what a side has seen in terms that many like sights share, so that what is learnt of one helps the rest."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import Enum
from functools import lru_cache
from typing import Any

Gist = int | str | tuple["Gist", ...]
"""A look as numbers and words alone, which is the same in every process."""

_MARKS = (*range(1, 15), 16, 18, 20, 22, 25, 28, 32, 40, 50, 64, 80, 100, 150, 250, 500, 1000, 10_000)
_MOST_PLACES, _MOST_ALIKE, _MOST_ITEMS = 4, 8, 64
_TOKENS = re.compile(r"-?\d{1,9}|[^\W\d]+|\S").findall


@lru_cache(maxsize=1 << 14)
def gist_of(look: Any) -> Gist:
    match look:
        case int():
            return look
        case str():
            return _joined(int(each) if each[-1].isdecimal() else each for each in _TOKENS(look))
        case (head, *items) if head is tuple:
            return _joined(map(gist_of, items))
        case (head, held, frozenset() as named):
            gists = [tuple(map(gist_of, each)) if head is dict else gist_of(each) for each in list[Any](held)]
            fields = [gist_of(each) for _, each in sorted(named, key=lambda field: field[0])]
            return _joined([*(gists if type(held) is tuple else sorted(gists, key=repr)), *fields])
        case (type() as kind, words) if issubclass(kind, Enum):
            return gist_of(re.sub(r"^<\w+\.|\W", " ", str(words)))
        case (_, value):
            return gist_of(str(value).partition(" at 0x")[0])
    return ""


def _joined(gists: Iterable[Gist]) -> Gist:
    """One card is the same thing whether or not it comes in a tuple."""
    whole = tuple(gists)
    return whole[0] if len(whole) == 1 else whole


@lru_cache(maxsize=1 << 14)
def terms_of(gist: Gist, is_graded: bool = True, is_counted: bool = True) -> tuple[str, ...]:
    """The whole and each part by its place; if wanted, the marks that each number reaches and the like parts."""
    terms = [repr(gist)]
    if isinstance(gist, tuple):
        if len(gist) <= _MOST_PLACES:
            terms += [f"{at}.{term}" for at, part in enumerate(gist) for term in terms_of(part, is_graded, is_counted)]
        if is_counted or len(gist) > _MOST_PLACES:
            terms += counted(gist)
    elif isinstance(gist, int) and is_graded:
        terms += [f"{'<' if gist < 0 else '>'}{mark}" for mark in _MARKS[: bisect_right(_MARKS, abs(gist))]]
    return tuple(terms)


def counted(gists: tuple[Gist, ...]) -> list[str]:
    """What several things hold between them, in any order."""
    counts = Counter(term for each in gists[:_MOST_ITEMS] for term in terms_of(each, False))
    return [f"{nth}*{term}" for term, count in counts.items() for nth in range(min(count, _MOST_ALIKE))]


def atoms_of(gist: Gist) -> Iterator[Any]:
    """Its numbers and words."""
    if isinstance(gist, tuple):
        for part in gist:
            yield from atoms_of(part)
    else:
        yield gist
