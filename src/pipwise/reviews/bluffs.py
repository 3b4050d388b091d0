"""Whether the best play found bluffs.

At one point of play a side may have any of several *holdings*: things that it alone knows. Each is worth what best play
makes of it, and an option *suggests* the average worth of those that take it. A pick that the other side sees is a
bluff if all of these hold:

- The holding is poor: it is worth less than the average, and the side more often has a better one than a worse one.
  Where bluffs work so well that all holdings are worth the same, any may be poor.
- The option suggests no less than the average.
- The holding bears the pick out less well than those that usually make it.
- With everything shown after it, the pick would do worse than it does now, and worse than some option that suggests
  no more or is never taken.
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
from pipwise.reviews.showdowns import Showdown, Showdowns, average
from pipwise.reviews.subject import Subject

_STATUS, _SHARE = "Looking for bluffs", 0.4
_MOST_LISTED = 10
_SELDOM = 1e-7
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
        for each in filter(None, (_holding(each) for each in dilemmas if each.visits > _SELDOM)):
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
    def shown(held: int) -> list[Showdown]:
        return showdowns.of(holdings[held].dilemma)

    takers = defaultdict(list)
    for held, each in enumerate(holdings):
        for at, chance in each.mix.items():
            takers[each.options[at]].append((each.visits * chance, held, at))
    suggests = {name: average((times, holdings[held].worth) for times, held, _ in own) for name, own in takers.items()}
    usual = average((each.visits, each.worth) for each in holdings)
    for held in _poor(holdings, usual, margin):
        dilemma, visits, prompt, options, mix, worth = holdings[held]
        for at in (at for at in mix if mix[at] >= _TRACE and suggests[options[at]] >= usual - margin):
            own, claim = shown(held)[at], suggests[options[at]] + margin
            humbler = [
                each.worth for each, name in zip(shown(held), options, strict=True) if suggests.get(name, -inf) <= claim
            ]
            others = [(times, shown(other)[place]) for times, other, place in takers[options[at]]]
            is_mistake = any(each > own.worth + margin for each in humbler)
            if is_mistake and worth > own.worth + margin and _is_hollow(own, others, margin):
                yield Bluff(
                    dilemma.side, prompt, options[at], *_told(dilemma, holdings), round(mix[at], 12), visits * mix[at]
                )


def _poor(holdings: list[_Holding], usual: float, margin: float) -> Iterator[int]:
    is_level = all(abs(each.worth - usual) <= margin for each in holdings)
    for held, own in enumerate(each.worth for each in holdings):
        ranks = ((each.visits, (each.worth > own + margin) - (each.worth < own - margin)) for each in holdings)
        if is_level or (own < usual - margin and average(ranks) >= _TRACE):
            yield held


def _is_hollow(own: Showdown, takers: list[tuple[float, Showdown]], margin: float) -> bool:
    """Whether a pick does worse than it usually does if it is called or, where that tells nothing, if all is shown."""
    gap = average((times, each.called) for times, each in takers) - own.called
    return (gap if abs(gap) > margin else average((times, each.worth) for times, each in takers) - own.worth) > margin


def _told(dilemma: Dilemma, holdings: list[_Holding]) -> tuple[list[str], list[str]]:
    """What the side has seen with this holding and not with every other, and the rest of what it has seen."""
    each_seen = (reduce(or_, map(Counter[Sight], each.dilemma.histories), Counter[Sight]()) for each in holdings)
    shared, own, common = reduce(and_, each_seen), list[str](), list[str]()
    for sight in reversed(dilemma.histories[0] if dilemma.histories else ()):
        shared[sight] -= 1
        words = f'side {sight.side}\'s "{sight.words}"' if sight.kind == "pick" else sight.words
        (common if shared[sight] >= 0 else own).insert(0, words)
    return own, common
