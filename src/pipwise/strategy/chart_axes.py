"""Picks the variables that a map of best play runs over, and those that it holds at one value."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pipwise.strategy.census import Column, Ints
from pipwise.strategy.verdicts import Plays

_MOST_NUMBERS, _MOST_WORDS, _MOST_PANELS = 150, 36, 12
_MOST_TRIED, _SAMPLE = 12, 20_000
_MOST_UNDECIDED = 0.5
"""Past this, other variables are held at one value."""


class Frame(NamedTuple):
    plays: Plays
    """The situations on the map."""
    names: list[str]
    """The variable across, the one down, and the one with a map for each value; there may be fewer."""
    held: dict[str, str]
    cut: list[str]
    """The variables that have too many values for all to be drawn."""


def frame_map(plays: Plays, asked: Sequence[str]) -> Frame:
    """A frame for the best option, over the variables asked for or those that tell most about it."""
    if asked:
        return _settled(plays, list(asked))
    widest = sorted(plays.telling, key=lambda name: (plays.columns[name].numeric, _count(plays, name)), reverse=True)
    few = [name for name in widest[2:] if _count(plays, name) <= _MOST_PANELS]
    tried = dict.fromkeys(tuple(_arranged(plays, names)) for names in (_most_telling(plays), widest[:2] + few[:1]))
    first = _settled(plays, list(next(iter(tried))))
    return max([first, *(_settled(plays, list(names)) for names in list(tried)[1:] if first.held)], key=_contrast)


def _count(plays: Plays, name: str) -> int:
    return len(np.unique(plays.columns[name].codes))


def _arranged(plays: Plays, names: list[str]) -> list[str]:
    """The variable with the fewest values gets the panels, and words go down the side, where they have room."""
    names = sorted(names, key=lambda name: _count(plays, name), reverse=True)
    return [*sorted(names[:2], key=lambda name: not plays.columns[name].numeric), *names[2:]]


def _contrast(frame: Frame) -> int:
    """How much there is to see: the cells that name another play than the commonest."""
    counts = Counter(verdict.play for _, verdict in frame.plays.cells(frame.names) if verdict.play)
    return counts.total() - max(counts.values(), default=0)


def _settled(plays: Plays, names: list[str]) -> Frame:
    """Hold other variables, one after another, until most cells can name an option."""
    held: dict[str, str] = {}
    while (others := plays.others(names)) and _undecided(plays, names) > _MOST_UNDECIDED:
        sample = _sample(plays)
        name = max(others, key=lambda other: _foretold(sample, [*names, other]))
        plays = _hold(plays, name, _richest(plays, name, names), held)
    return _cut(plays, names, held)


def frame_mixes(plays: Plays, asked: Sequence[str]) -> Frame:
    """A frame for mixes: one variable, with the others as they are in the likeliest situation."""
    likeliest = int(plays.visits.argmax())
    unlike = {name: plays.columns[name].codes != plays.columns[name].codes[likeliest] for name in plays.telling}
    differences = sum(unlike.values(), np.zeros(len(plays.kinds), int))

    def neighbours(name: str) -> int:
        return int((unlike[name] & (differences == 1)).sum())

    names = list(asked) or sorted(filter(neighbours, plays.telling), key=neighbours, reverse=True)[:1]
    held: dict[str, str] = {}
    codes = {name: int(plays.columns[name].codes[likeliest]) for name in plays.telling}
    while others := plays.others(names):
        plays = _hold(plays, others[0], codes[others[0]], held)
    return _cut(plays, names, held)


def _hold(plays: Plays, name: str, code: int, held: dict[str, str]) -> Plays:
    held[name] = plays.glossary.value(name, plays.columns[name].values[code])
    return plays.only(plays.columns[name].codes == code)


def _room(column: Column) -> int:
    return _MOST_NUMBERS if column.numeric else _MOST_WORDS


def _likeliest(plays: Plays, name: str, most: int) -> Ints:
    """The codes of the values that arise most often."""
    codes = plays.columns[name].codes
    used = np.unique(codes)
    found: Ints = used[np.argsort(-np.bincount(codes, plays.visits)[used], kind="stable")[:most]]
    return found


def _cut(plays: Plays, names: list[str], held: dict[str, str]) -> Frame:
    cut = []
    for at, name in enumerate(names):
        column = plays.columns[name]
        rows = np.isin(column.codes, _likeliest(plays, name, _MOST_PANELS if at == 2 else _room(column)))
        if not rows.all():
            cut.append(name)
            plays = plays.only(rows)
    return Frame(plays, names, held, cut)


def _sample(plays: Plays) -> Plays:
    count = len(plays.kinds)
    return plays.only(np.random.default_rng(0).choice(count, _SAMPLE, replace=False)) if count > _SAMPLE else plays


def _foretold(plays: Plays, names: Sequence[str]) -> float:
    """The share of situations in which these variables give the play away. Likely situations count for more."""
    weights = 1 / len(plays.kinds) + plays.visits / (plays.visits.sum() or 1)
    for name in names:
        column = plays.columns[name]
        if len(column.values) > _room(column):
            weights = weights * np.isin(column.codes, _likeliest(plays, name, _room(column)))
    played: dict[object, int] = {}
    kinds = np.array([played.setdefault(each.is_mixed or each.play, len(played)) for each in plays.verdicts])
    places = plays.places(names)
    pairs, which = np.unique(places * len(played) + kinds[plays.kinds], return_inverse=True)
    commonest = np.zeros(places.max() + 1)
    np.maximum.at(commonest, pairs // len(played), np.bincount(which, weights))
    return round(float(commonest.sum()), 6)


def _most_telling(plays: Plays) -> list[str]:
    """Two variables, and a third with few values if that settles more."""
    sample = _sample(plays)

    def merit(names: Sequence[str]) -> tuple[float, int]:
        return _foretold(sample, names), sum(plays.columns[name].numeric for name in names)

    tried = sorted(plays.telling, key=lambda name: merit([name]), reverse=True)[:_MOST_TRIED]
    names = list(max(combinations(tried, 2), key=merit, default=tried))
    few = [name for name in tried if name not in names and _count(plays, name) <= _MOST_PANELS]
    if few and _undecided(plays, names):
        third = max(few, key=lambda name: merit([*names, name]))
        names += [third] * (_foretold(sample, [*names, third]) > _foretold(sample, names))
    return names


def _undecided(plays: Plays, names: list[str]) -> float:
    """The share of the cells that name no play, among those that do not name the commonest."""
    counts = Counter(verdict.is_mixed or verdict.play for _, verdict in plays.cells(names))
    undecided = counts.pop((), 0)
    return undecided and undecided / (undecided + counts.total() - max(counts.values(), default=0))


def _richest(plays: Plays, name: str, names: list[str]) -> int:
    """Of the likeliest values of a variable, the one that leaves the fullest map with more than one play on it."""
    places, codes = plays.places(names), plays.columns[name].codes

    def richness(code: int) -> tuple[bool, int]:
        rows = codes == code
        plays_there = {plays.verdicts[kind].play for kind in np.unique(plays.kinds[rows])}
        return len(plays_there) > 1, len(np.unique(places[rows]))

    return int(max(_likeliest(plays, name, _MOST_PANELS).tolist(), key=richness))
