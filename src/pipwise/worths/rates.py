"""Chooses which stats to climb and which to set against each other, the most telling first."""

from collections import Counter

from pipwise.worths.climbs import Climb
from pipwise.worths.results import Curve, Rate
from pipwise.worths.scales import Scale
from pipwise.worths.stats import Stat
from pipwise.worths.steps import Move, is_comparable

_FIRST_RATES, _MOST_RATES = 3, 60


def curves_and_rates(scale: Scale, stats: list[Stat]) -> tuple[list[Curve], list[Rate]]:
    """If time is short, it goes to the first few rates, then to the curves, and then to the other rates."""
    climbs = [Climb(scale, stat, way) for stat in stats if stat.ladder.kind in ("number", "die") for way in (1, -1)]
    climbs = [climb for climb in climbs if len(climb.run()) > 1]
    for climb, move in _pairs(scale, stats, climbs)[:_FIRST_RATES]:
        climb.match(move)
    growing = curved = [climb for climb in climbs if climb.pull != -scale.question.aim.sign]
    while growing:
        growing = [climb for climb in growing if climb.extend()]
    rates = [climb.match(move) for climb, move in _pairs(scale, stats, climbs)[:_MOST_RATES]]
    return [climb.curve() for climb in curved], [rate for rate in rates if rate]


def _pairs(scale: Scale, stats: list[Stat], climbs: list[Climb]) -> list[tuple[Climb, Move]]:
    """Each step is priced in the stats whose own first step does less. Those of the same owner come first."""

    def change(move: Move) -> float:
        return scale.gap(scale.weigh(*move), scale.present).change

    moves = sorted(filter(None, (_move_to_price(scale, stat) for stat in stats)), key=lambda move: -abs(change(move)))
    units = [
        (climb, climb.pull, abs(change((climb.stat, climb.way)))) for climb in climbs if not climb.stat.is_argument
    ]
    units.sort(key=lambda unit: (not unit[0].stat.ladder.size, unit[2]))
    ranked, uses, paired = [], Counter[Stat](), set[tuple[Stat, Stat]]()
    for move in moves[:_MOST_RATES]:
        stat, size = move[0], change(move)
        for climb, pull, first in sorted(units, key=lambda unit: unit[0].stat.owner != stat.owner):
            is_new = climb.stat is not stat and not {(climb.stat, stat), (stat, climb.stat)} & paired
            if is_new and pull * size > 0 and first <= abs(size) * (1 + 1e-9):
                is_apart = climb.stat.owner != stat.owner
                ranked.append((uses[stat] + is_apart + (stat.ladder.kind == "setting") / 2, climb, move))
                paired.add((stat, climb.stat))
                uses[stat] += 1
    return [(climb, move) for _, climb, move in sorted(ranked, key=lambda each: each[0])]


def _move_to_price(scale: Scale, stat: Stat) -> Move | None:
    """The first step that helps. For a setting that has none, the one that hurts."""
    if stat.is_argument or stat.ladder.kind == "member":
        return None
    signs = {
        scale.gap(weight, scale.present).sign: (stat, way)
        for way in (-1, 1)
        if (weight := scale.weights.get((stat, way))) and is_comparable(weight, scale.present)
    }
    sign = scale.question.aim.sign
    return signs.get(sign) or (signs.get(-sign) if stat.ladder.kind == "setting" else None)
