"""Whether the best play found bluffs.

At one point of play a side may have any of several *holdings*: things that it alone knows. The *strength* of one is
what best play makes of it or, where that is the same for all, what it could get if everything were shown. An option
*suggests* the average strength of the holdings that take it. A pick that the other side sees is a bluff if:

- the holding is weaker than the average, and the side more often has a stronger one than a weaker one;
- the option suggests no less than that average;
- were everything shown straight after it, the pick would do worse than it does now, worse than with the usual holding
  that makes it, and worse than some option that suggests less or is never taken.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, reduce
from math import inf
from operator import and_, or_
from typing import NamedTuple

from pipwise.explore.hidden.dilemmas import Dilemma
from pipwise.language.sights import Sight
from pipwise.reviews.measures import SLIGHT, Bluff, Bluffing
from pipwise.reviews.menus import option_names
from pipwise.reviews.secrets import Secrets
from pipwise.reviews.showdowns import Showdowns, average
from pipwise.reviews.subject import Subject

_STATUS, _SHARE = "Looking for bluffs", 0.4
_MOST_LISTED = 10
_TRACE = 0.01
"""A smaller share may be only a trace of the way in which the strategy was found."""


class _Holding(NamedTuple):
    dilemma: Dilemma
    visits: float
    prompt: str
    options: tuple[str, ...]
    mix: dict[int, float]
    worth: float
    """For the side that holds it."""


def can_bluff(subject: Subject) -> bool:
    """It takes two sides that choose."""
    sides = subject.graph.sides
    if len(sides) < 2 and len({*sides, *subject.question.policies}) > 1:
        subject.skip(Bluffing.kind, "every choice", "bluffs are looked for only where both sides play their best")
    return len(sides) > 1


def bluffing(subject: Subject, dilemmas: list[Dilemma], secrets: Secrets) -> Bluffing:
    """The rule is solved with every secret shown only if there is a point at which a side might bluff."""
    points, found = defaultdict(list), list[Bluff]()
    with subject.budget.step(_STATUS, _SHARE):
        for each in filter(None, map(_holding, dilemmas)):
            points[each.dilemma.standing, each.dilemma.side, each.prompt].append(each)
    if doubtful := [holdings for holdings in points.values() if len(holdings) > 1]:
        showdowns, margin = Showdowns(secrets.all_shown.solved), max(SLIGHT * subject.scale, subject.doubt)
        with subject.budget.step(_STATUS, _SHARE):
            found = [bluff for holdings in doubtful for bluff in _bluffs(holdings, showdowns, margin)]
    found.sort(key=lambda bluff: -round(bluff.times, 12))
    by_side = [[bluff for bluff in found if bluff.side == side] for side in (0, 1)]
    listed = sorted((bluff for own in by_side for bluff in own[:_MOST_LISTED]), key=found.index)
    return Bluffing(0.455, [sum((bluff.times for bluff in own), 0.0) for own in by_side], listed)


def _holding(dilemma: Dilemma) -> _Holding | None:
    """None if the pick can mislead nobody, since it is hidden or ends the play."""
    standing, side, memory = dilemma.standing, dilemma.side, dilemma.memory
    states, choice = standing.explorer.states, standing.choice(side, memory)
    ends = (states.is_over[edge.target] for state in standing.states(side, memory) for edge in states.turn(state).edges)
    if not standing.played or choice.seen_by is not None or all(ends):
        return None
    mix, _, worths = standing.verdict(side, memory)
    if any(worths[at] is None for at in mix):
        return None
    worth = float(sum(chance * worths[at] for at, chance in mix.items())) * (1 - 2 * side)
    chances = {at: float(chance) for at, chance in mix.items()}
    return _Holding(dilemma, float(dilemma.visits), choice.prompt, option_names(choice.options), chances, worth)


def _bluffs(holdings: list[_Holding], showdowns: Showdowns, margin: float) -> Iterator[Bluff]:
    """Among all that a side may hold at one point. Figures within the `margin` of each other count as equal."""

    @cache
    def shown(held: int) -> list[float]:
        return showdowns.worths(holdings[held].dilemma)

    strengths = [each.worth for each in holdings]
    if max(strengths) - min(strengths) <= margin:
        strengths = [max(shown(held)) for held in range(len(holdings))]
    takers = defaultdict(list)
    for held, each in enumerate(holdings):
        for at, chance in each.mix.items():
            takers[each.options[at]].append((each.visits * chance, held, at))
    suggests = {name: average((times, strengths[held]) for times, held, _ in own) for name, own in takers.items()}
    spread = [(each.visits, strength) for each, strength in zip(holdings, strengths, strict=True)]
    usual = average(spread)
    for held, (each, own) in enumerate(zip(holdings, strengths, strict=True)):
        ranks = ((visits, (other > own + margin) - (other < own - margin)) for visits, other in spread)
        for at, chance in each.mix.items() if own < usual - margin and average(ranks) >= _TRACE else ():
            if chance >= _TRACE and (claim := suggests[each.options[at]]) >= usual - margin:
                humbler = [shown(held)[i] for i, name in enumerate(each.options) if suggests.get(name, -inf) < claim]
                typical = average((times, shown(other)[i]) for times, other, i in takers[each.options[at]])
                if all(shown(held)[at] + margin < worth for worth in (each.worth, typical, max(humbler, default=-inf))):
                    told = _told(each.dilemma, holdings)
                    yield Bluff(each.dilemma.side, each.prompt, each.options[at], *told, chance, each.visits * chance)


def _told(dilemma: Dilemma, holdings: list[_Holding]) -> tuple[list[str], list[str]]:
    """What the side has seen with this holding and not with every other, and the rest of what it has seen."""
    each_seen = (reduce(or_, map(Counter[Sight], each.dilemma.histories), Counter[Sight]()) for each in holdings)
    shared, own, common = reduce(and_, each_seen), list[str](), list[str]()
    for sight in reversed(dilemma.histories[0] if dilemma.histories else ()):
        shared[sight] -= 1
        words = f'side {sight.side}\'s "{sight.words}"' if sight.kind == "pick" else sight.words
        (common if shared[sight] >= 0 else own).insert(0, words)
    return own, common
