"""Chooses which stats to climb and which to set against each other, the most telling first."""

from collections import Counter
from typing import NamedTuple

from pipwise.errors import in_a_row
from pipwise.render.layout import one_line
from pipwise.worths.climbs import Climb
from pipwise.worths.results import Curve, Rate
from pipwise.worths.scales import Scale
from pipwise.worths.stats import Stat
from pipwise.worths.steps import Move, is_comparable

_FIRST_RATES, _MOST_RATES = 2, 80
_SLIGHT = 0.1
"""A change is slight beside one that it is this share of."""


class _Pair(NamedTuple):
    """A step, and the stat to price it in."""

    move: Move
    climb: Climb
    dullness: float
    """The lower, the more a designer would want to hear of it."""


def curves_and_rates(scale: Scale, stats: list[Stat]) -> tuple[list[Curve], list[Rate]]:
    """If time is short, it goes to the first few rates, then to the curves, and then to the other rates."""
    counts = _seat_counts(scale)
    stats = [stat for stat in stats if stat not in counts]
    climbs = [Climb(scale, stat, way) for stat in stats if stat.ladder.kind in ("number", "die") for way in (1, -1)]
    climbs = [climb for climb in climbs if len(climb.run()) > 1]
    for pair in _pairs(scale, stats, climbs)[:_FIRST_RATES]:
        pair.climb.match(pair.move)
    curved = [climb for climb in climbs if climb.pull != -scale.question.aim.sign]
    growing = sorted(curved, key=lambda climb: (bool(climb.pull), -climb.way))
    while growing:
        growing = [climb for climb in growing if climb.extend()]
    matched = [(pair, rate) for pair in _pairs(scale, stats, climbs) if (rate := pair.climb.match(pair.move))]
    matched = [each for each in matched if each is _nearest(matched, each[0])]
    return [climb.curve() for climb in curved], _in_order(matched, scale.present.is_chance)


def _seat_counts(scale: Scale) -> list[Stat]:
    """The stats that change how many sides there are."""
    sides = len(scale.present.scores)
    return list(dict.fromkeys(stat for (stat, _), weight in scale.weights.items() if len(weight.scores) != sides))


def cautions(scale: Scale) -> list[str]:
    """Of the steps that change how the score is counted, and not only how play goes."""
    named = getattr(scale.question.aim.function, "keywords", {}) if not scale.present.is_chance else {}
    counted = dict.fromkeys(stat for stat, _ in scale.weights if stat.root in named)
    reasons = {
        "changes the number of sides, and so what a fair share is. It has no exchange rate.": _seat_counts(scale),
        "may change what an outcome counts for, since the score is worked out from it.": list(counted),
    }
    return [
        one_line(f"A step of {in_a_row([stat.label for stat in stats], 'or')} {why}")
        for why, stats in reasons.items()
        if stats
    ]


def _pairs(scale: Scale, stats: list[Stat], climbs: list[Climb]) -> list[_Pair]:
    """Each step is priced in the stats that are known to buy something, and whose own first step buys no more."""

    def change(move: Move) -> float:
        return scale.gap(scale.weigh(*move), scale.present).change

    moves = [move for stat in stats if (move := _move_to_price(scale, stat))]
    largest = max((abs(change(move)) for move in moves), default=0)
    units = [(each, each.pull, abs(change((each.stat, each.way)))) for each in climbs if not each.stat.is_argument]
    pairs, paired = [], set[tuple[Stat, Stat]]()
    for move in sorted(moves, key=lambda move: -abs(change(move)))[:_MOST_RATES]:
        stat, size = move[0], change(move)
        for climb, pull, first in units:
            unit = climb.stat
            if unit is stat or (unit, stat) in paired or pull * size <= 0 or first > abs(size) * (1 + 1e-9):
                continue
            paired.add((stat, unit))
            dullness = 1 - abs(size) / largest + 3 * (abs(size) < _SLIGHT * largest) + (unit.owner != stat.owner)
            dullness += (
                (stat.ladder.kind == "setting") + (unit.ladder.size != 1) + (stat.is_ruling + unit.is_ruling) / 2
            )
            pairs.append(_Pair(move, climb, dullness))
    return sorted(pairs, key=lambda pair: pair.dullness)[:_MOST_RATES]


def _move_to_price(scale: Scale, stat: Stat) -> Move | None:
    """The first step that helps most. For a setting that has none, the one that hurts least."""
    if stat.is_argument or stat.ladder.kind in ("member", "record"):
        return None
    gains = {}
    for way in (1, -1):
        if (weight := scale.weights.get((stat, way))) and is_comparable(weight, scale.present):
            gap = scale.gap(weight, scale.present)
            gain = scale.question.aim.sign * gap.change
            if gap.sign and (gain > 0 or stat.ladder.kind == "setting"):
                gains[stat, way] = gain
    return max(gains, key=gains.__getitem__, default=None)


def _nearest(matched: list[tuple[_Pair, Rate]], pair: _Pair) -> tuple[_Pair, Rate]:
    """A stat may help whichever way it goes. The way that matches soonest counts, or else the nearest."""
    ways = [each for each in matched if each[0].move == pair.move and each[0].climb.stat is pair.climb.stat]
    if matches := [way for way in ways if way[1].enough]:
        return min(matches, key=lambda way: abs(way[1].unit.step))
    return max(ways, key=lambda way: abs(way[1].unit.change))


def _in_order(matched: list[tuple[_Pair, Rate]], is_chance: bool) -> list[Rate]:
    """A rate is duller if it is loose, rests on a certainty, or has stats that have been heard of already."""
    uses = Counter[Stat]()

    def dullness(each: tuple[_Pair, Rate]) -> float:
        pair, rate = each
        is_loose = rate.enough is None or abs(rate.of.change) < _SLIGHT * abs(rate.enough.change)
        is_capped = is_chance and rate.is_equal and round(rate.of.score, 9) in (0, 1)
        return pair.dullness + 3 * (is_loose or is_capped) + uses[pair.move[0]] + uses[pair.climb.stat] / 2

    rates = []
    while matched:
        pair, rate = matched.pop(matched.index(min(matched, key=dullness)))
        uses.update([pair.move[0], pair.climb.stat])
        rates.append(rate)
    return rates
