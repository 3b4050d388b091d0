"""Ways to pick among options that differ each time: by a measure of each, and by a second where the first ties."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from pipwise.language.outcomes import fields_of
from pipwise.render.bars import words
from pipwise.strategy.actions import NOT_OFFERED, Action
from pipwise.strategy.census import Floats, Ints, Situations, is_number
from pipwise.strategy.scenes import Scene
from pipwise.strategy.summaries import tallies
from pipwise.strategy.wording.phrases import option_field, said, variable
from pipwise.strategy.words import Caveat

_MOST_OPTIONS = 40_000
_MOST_MEASURES, _MOST_NAMES, _MOST_PAIRS = 14, 8, 12
_SOME = 200


class _Measure(NamedTuple):
    most: str
    least: str
    size: Callable[[Scene, Any], Any]


class _Ranking(NamedTuple):
    text: str
    sign: int
    size: Callable[[Scene, Any], Any]


def rankings(situations: Situations, scenes: list[Scene], regrets: Floats) -> list[Action]:
    """`regrets` has what is lost by each option of each scene, in one row."""
    counts = np.array([len(scene.options) for scene in scenes])
    firsts, found = np.cumsum(counts) - counts, list(_by_name(scenes))
    if counts.sum() > _MOST_OPTIONS:
        return found
    sizes: dict[_Ranking, Floats] = {}
    for most, least, size in _measures(situations, scenes):
        try:
            row = np.array([size(scene, option) for scene in scenes for option in scene.options], float)
        except (LookupError, TypeError, ValueError, OverflowError):  # some option has no such measure
            continue
        if len(sizes) < 2 * _MOST_MEASURES and np.isfinite(row).all() and (row != row[firsts].repeat(counts)).any():
            sizes |= {_Ranking(most, 1, size): row, _Ranking(least, -1, size): -row}

    def action(*order: _Ranking) -> Action:
        left = np.ones(counts.sum(), bool)
        for ranking in order:
            row = np.where(left, sizes[ranking], -np.inf)
            left = row == np.maximum.reduceat(row, firsts).repeat(counts)
        picks: Ints = np.minimum.reduceat(np.where(left, np.arange(len(left)), len(left)), firsts) - firsts
        form = "the option with " + "; of those, the one with ".join(["{}"] * len(order))
        text = said(form, *(ranking.text for ranking in order))
        return Action(text, picks, 1.4 * len(order), caveats=(Caveat.TIES,), pick=partial(_best, order))

    pairs = [action(one, other) for one, other in permutations(sizes, 2) if one.size is not other.size]
    pairs.sort(key=lambda each: regrets[firsts + each.picks].sum())
    return [*found, *map(action, sizes), *pairs[:_MOST_PAIRS]]


def _best(order: tuple[_Ranking, ...], scene: Scene) -> int:
    keys = [[ranking.sign * ranking.size(scene, option) for ranking in order] for option in scene.options]
    return keys.index(max(keys))


def _fields(option: Any) -> dict[str, Any]:
    return fields_of(option) or {}


def _by_name(scenes: list[Scene]) -> Iterator[Action]:
    """Records that are told apart by a field of text."""
    names: dict[str, dict[str, None]] = {}
    for option in (option for scene in scenes[:_SOME] for option in scene.options):
        for field, value in _fields(option).items():
            if isinstance(value, str | bool):
                names.setdefault(field, {})[words(value)] = None
    for field, texts in names.items():
        for text in texts if 1 < len(texts) <= _MOST_NAMES else ():
            picks = np.array(list(map(pick := partial(_first_named, field, text), scenes)))
            effort = 1.1 + (NOT_OFFERED in picks)
            whose = said("the option whose {} is {}", option_field(field), text)
            yield Action(whose, picks, effort, caveats=(Caveat.TIES,), pick=pick)


def _first_named(field: str, text: str, scene: Scene) -> int:
    named = (at for at, option in enumerate(scene.options) if words(_fields(option).get(field)) == text)
    return next(named, NOT_OFFERED)


def _items(option: Any) -> Any:
    return option if type(option) in (tuple, list, set, frozenset) else (option,)


def _measures(situations: Situations, scenes: list[Scene]) -> Iterator[_Measure]:
    some = [option for scene in scenes[:_SOME] for option in scene.options]
    for field in dict.fromkeys(
        field for option in some for field, value in _fields(option).items() if is_number(value)
    ):
        yield _both(option_field(field), "highest", "lowest", partial(_field, field))
    if any(map(fields_of, some)):
        return
    if are_handfuls := all(_items(option) is option for option in some):
        yield _Measure("the most items", "the fewest items", lambda _, option: len(option))
    for name in tallies(situations):
        keys = [key for scene in scenes[:_SOME] for key in scene.variables[name]]
        if not any(item in keys for option in some for item in _items(option)):
            continue
        what = said("total of its items' values in {}" if are_handfuls else "value in {}", variable(name))
        yield _both(what, "highest", "lowest", partial(_looked_up, name))
        if are_handfuls:
            what = said("different items that are not in {}", variable(name))
            yield _both(what, "most", "fewest", partial(_new, name))


def _both(what: str, most: str, least: str, size: Callable[[Scene, Any], Any]) -> _Measure:
    return _Measure(said("the {} {}", most, what), said("the {} {}", least, what), size)


def _field(field: str, scene: Scene, option: Any) -> Any:
    if not is_number(value := _fields(option)[field]):
        raise TypeError
    return value


def _looked_up(name: str, scene: Scene, option: Any) -> Any:
    tally: Mapping[Any, Any] = scene.variables[name]
    return sum(tally.get(item, 0) for item in _items(option))


def _new(name: str, scene: Scene, option: Any) -> int:
    return len(set(option).difference(scene.variables[name]))
