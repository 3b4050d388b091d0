"""Whether the best play found bluffs.

At one point of play, a side may have any of several *holdings*: things that it alone knows. Each is worth what best
play makes of it. An option *suggests* the average worth of the holdings that take it. A pick that the other side sees
is a bluff if:

- the holding is poor: it is worth less than the average, and the side more often has a better one than a worse one;
- the option suggests no less than that average;
- the pick does better than it would if everything were shown straight after it;
- with everything shown, an option that suggests less, or that is never taken, would do better.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import reduce
from math import nan
from operator import and_, or_
from typing import NamedTuple

from pipwise.explore.cuts import Solved
from pipwise.explore.hidden.dilemmas import Dilemma
from pipwise.explore.hidden.spreads import Play, Spread
from pipwise.explore.hidden.states import BEYOND
from pipwise.language.sights import Sight
from pipwise.reviews.measures import SLIGHT, Bluff, Bluffing
from pipwise.reviews.menus import option_names
from pipwise.reviews.subject import Subject

_MOST_LISTED = 10
_TRACE = 0.01
"""A smaller share may be only a trace of the way in which the strategy was found."""


class _Holding(NamedTuple):
    dilemma: Dilemma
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


def bluffing(subject: Subject, dilemmas: list[Dilemma], shown: Solved) -> Bluffing:
    """`shown` is the rule solved with every secret shown."""
    points, finder = defaultdict(list), _Finder(subject, shown)
    with subject.budget.step("Looking for bluffs", 0.4):
        for each in dilemmas:
            if each.standing.played and (holding := finder.holding(each)):
                points[each.standing, each.side, finder.prompt(each)].append(holding)
        found = [bluff for holdings in points.values() for bluff in finder.bluffs(holdings)]
    found.sort(key=lambda bluff: -round(bluff.times, 12))
    by_side = [[bluff for bluff in found if bluff.side == side] for side in (0, 1)]
    listed = sorted((bluff for own in by_side for bluff in own[:_MOST_LISTED]), key=found.index)
    return Bluffing(0.455, [sum((bluff.times for bluff in own), 0.0) for own in by_side], listed)


def _average(pairs: list[tuple[float, float]]) -> float:
    """Each pair is a weight and a figure."""
    return sum(weight * figure for weight, figure in pairs) / sum(weight for weight, _ in pairs)


class _Finder:
    def __init__(self, subject: Subject, shown: Solved) -> None:
        assert subject.hidden
        self._states, self._spreads, self._shown = subject.hidden.states, subject.hidden.spreads, shown
        self._margin = max(SLIGHT * subject.scale, subject.doubt)
        self._menus: dict[tuple[int, int], tuple[str, tuple[str, ...], bool]] = {}
        self._plays: dict[Spread, dict[Play, float]] = {}

    def _menu(self, dilemma: Dilemma) -> tuple[str, tuple[str, ...], bool]:
        """The prompt, the options, and whether the other side sees the pick."""
        standing, side, memory = dilemma.standing, dilemma.side, dilemma.memory
        if (key := (standing.states(side, memory)[0], side)) not in self._menus:
            choice = standing.choice(side, memory)
            self._menus[key] = choice.prompt, option_names(choice.options), choice.seen_by is None
        return self._menus[key]

    def prompt(self, dilemma: Dilemma) -> str:
        return self._menu(dilemma)[0]

    def holding(self, dilemma: Dilemma) -> _Holding | None:
        """None if the pick is hidden."""
        _, options, is_open = self._menu(dilemma)
        if not is_open:
            return None
        mix, _, worths = dilemma.standing.verdict(dilemma.side, dilemma.memory)
        if any(worths[at] is None for at in mix):
            return None
        worth = float(sum(chance * worths[at] for at, chance in mix.items())) * (1 - 2 * dilemma.side)
        return _Holding(dilemma, options, {at: float(chance) for at, chance in mix.items()}, worth)

    def bluffs(self, holdings: list[_Holding]) -> Iterator[Bluff]:
        """Among all that a side may hold at one point."""
        takers, margin = defaultdict(list), self._margin
        for dilemma, options, mix, worth in holdings:
            for at, chance in mix.items():
                takers[options[at]].append((float(dilemma.visits) * chance, worth))
        held = [(float(each.dilemma.visits), each.worth) for each in holdings]
        usual = _average(held)
        suggests = {option: _average(pairs) for option, pairs in takers.items()}
        for dilemma, options, mix, worth in holdings:
            ranks = [(visits, float(other > worth + margin) - (other < worth - margin)) for visits, other in held]
            if worth >= usual - margin or _average(ranks) < _TRACE:
                continue
            bold = [at for at in mix if mix[at] >= _TRACE and suggests[options[at]] >= usual - margin]
            shown = self._if_shown(dilemma, len(options)) if bold else []
            for at in bold:
                claim = suggests[options[at]]
                humbler = [shown[other] for other, name in enumerate(options) if suggests.get(name, worth) < claim]
                if shown[at] < worth - margin and any(each > shown[at] + margin for each in humbler):
                    told, times = _told(dilemma, holdings), float(dilemma.visits) * mix[at]
                    yield Bluff(dilemma.side, self.prompt(dilemma), options[at], *told, mix[at], times)

    def _if_shown(self, dilemma: Dilemma, size: int) -> list[float]:
        """What each option is worth to the side, for all that it believes, if everything is shown after it."""
        standing, side, other = dilemma.standing, dilemma.side, 1 - dilemma.side
        lines = self._spreads.step(standing.spread).memories[other].lines
        pairs: list[list[tuple[float, float]]] = [[] for _ in range(size)]
        for (state, *memories), chance in self._plays_in(standing.spread).items():
            total, edges, options, free, _ = self._spreads.moves(state)
            reach = float(standing.reaches[other][lines[memories[other]]])
            if memories[side] == dilemma.memory and free[side] and reach:
                mix = standing.verdict(other, memories[other]).mix if free[other] else None
                for edge, picks in zip(edges, options, strict=True):
                    if weight := edge.weight / total * (float(mix.get(picks[other], 0)) if mix else 1):
                        pairs[picks[side]].append((chance * reach * weight, float(edge.gain) + self._open(edge.target)))
        return [_average(each) * (1 - 2 * side) if each else nan for each in pairs]

    def _open(self, state: int) -> float:
        """The value of a state with everything shown. One that has none makes no pick a bluff."""
        node = self._shown.explorer.find(*self._states.positions[state])
        value = None if node is None else self._shown.solution.detailed.values[node]
        return nan if value is None else float(value)

    def _plays_in(self, spread: Spread) -> dict[Play, float]:
        """Each play that takes a pause in the spread's step, with its chance if both sides make for it."""
        if spread in self._plays:
            return self._plays[spread]
        memories = self._spreads.step(spread).memories
        found = self._plays[spread] = defaultdict(float)
        moving = {play: weight / spread.total for play, weight in spread.plays.items()}
        is_one_pause = all(memory < each.inputs for each in memories for memory in each.decisions)
        while moving:
            later: dict[Play, float] = defaultdict(float)
            for (state, *known), chance in moving.items():
                found[state, known[0], known[1]] += chance
                total, edges = self._spreads.moves(state)[:2]
                for edge in () if is_one_pause else edges:
                    if edge.target != BEYOND and not self._states.is_over[edge.target]:
                        row, column = (memories[at].grown(known[at], edge.sights[at], 0) for at in (0, 1))
                        if memories[0].is_passed[row] or memories[1].is_passed[column]:
                            later[edge.target, row, column] += chance * edge.weight / total
            moving = later
        return found


def _told(dilemma: Dilemma, holdings: list[_Holding]) -> tuple[list[str], list[str]]:
    """What the side has seen with this holding alone, and what it has seen with every one."""
    each_seen = (reduce(or_, map(Counter[Sight], each.dilemma.histories), Counter[Sight]()) for each in holdings)
    shared, own, common = reduce(and_, each_seen), list[str](), list[str]()
    for sight in reversed(dilemma.histories[0] if dilemma.histories else ()):
        shared[sight] -= 1
        words = f'side {sight.side}\'s "{sight.words}"' if sight.kind == "pick" else sight.words
        (common if shared[sight] >= 0 else own).insert(0, words)
    return own, common
