"""Searches for the best card of a given length. The fitter proposes, and only a card's true score decides."""

from collections.abc import Iterable, Iterator
from time import monotonic

from pipwise.limits import current_limits
from pipwise.strategy.actions import actions
from pipwise.strategy.census import Floats, Situations
from pipwise.strategy.conditions import quantities
from pipwise.strategy.effects import Effects
from pipwise.strategy.fitter import Costs, Fitter
from pipwise.strategy.hidden.terms import known_quantities, matching_actions
from pipwise.strategy.lines import Draft, Line, Lines, effort, swapped
from pipwise.strategy.scorer import Scored, Scorer, visits_of
from pipwise.strategy.seat_scorer import SeatScorer
from pipwise.strategy.study import Study

SECONDS = 30
"""After this, the best card so far is taken."""

_EDGES, _NATIVE_EDGES = 400_000, 100_000_000
"""How many edges the search may solve in all, in Python and in machine code."""
_FEWEST_SOLVED, _MOST_SOLVED = 16, 400
_ROUNDS = 4
_STARTS = 3
_CHARGE = 0.001
"""What a unit of effort must earn, as a share of the gap between best play and the plainest card.

It is less where many lines are asked for, since the score then matters more than being short.
"""


def seconds_to_search() -> float:
    """It stops well short of the limit on time, so that the best card so far is still given."""
    return min(SECONDS, current_limits().seconds / 2)


class Search:
    def __init__(self, study: Study, side: int, choices: list[Situations], most: int) -> None:
        self._total, self._sign, self._most = study.total(side), study.sign(side), most
        self.scorer = (SeatScorer if study.seated else Scorer)(study, side, choices)
        self._visits = [visits_of(study.solution, situations) for situations in choices]
        self._quantities, self._costs = [], []
        for situations, visits in zip(choices, self._visits, strict=True):
            if study.hides:
                self._quantities.append(known_quantities(study, situations))
                found = actions(study, situations, None, visits, matching_actions(situations))
            else:
                self._quantities.append(quantities(study, situations, effects := Effects.of(study, situations)))
                found = actions(study, situations, effects, visits)
            self._costs.append(Costs(study, situations, found))
        allowed = (_NATIVE_EDGES if self.scorer.native else _EDGES) // len(study.graph.targets)
        self._allowed = min(max(allowed, _FEWEST_SOLVED), _MOST_SOLVED)
        self._until = monotonic() + seconds_to_search()
        self._charge = 0.0
        self._tried: dict[Draft, float] = {}
        """How far each card falls short of best play."""
        self.ran_out_of_time = False

    @property
    def tried(self) -> int:
        return self.scorer.solved

    def score(self, draft: Draft) -> Scored | None:
        return self.scorer.score(draft)

    def run(self) -> Draft | None:
        """The best card found; None if none is sure to end."""
        weights, fitters, strict = self._visits, list[Fitter](), False
        for done in range(1, _ROUNDS + 1):
            fitters = self._fitters(weights, strict)
            limit = self._allowed * done // (_ROUNDS + 2)
            if done == 1:
                self._try_plainest(fitters)
            ended = self._try(proposals(fitters, self._most), limit)
            strict = not ended and not strict
            if (best := self._best()) and self._is_done(best):
                break
            if best:
                weights = [(old + new) / 2 for old, new in zip(weights, self.scorer.visits(best), strict=True)]
        if not self._tried:
            self._try([tuple((Line((), costs.actions[-1]),) for costs in self._costs)], self._allowed)
        while best := self._best():
            for draft in self._neighbours(best, fitters):
                self._try([draft], self._allowed)
                if self._best() != best or not self._may_go_on(self._allowed):
                    break
            if self._best() == best:
                break
        return best

    def _fitters(self, weights: list[Floats], strict: bool) -> list[Fitter]:
        """Every situation gets a little weight, since a card may lead where best play does not."""
        total = sum(each.sum() for each in weights) or 1.0
        floor = 1e-4 * total / sum(map(len, weights))
        parts = zip(self._costs, self._quantities, weights, strict=True)
        return [Fitter(costs, found, visits + floor, strict) for costs, found, visits in parts]

    def _try_plainest(self, fitters: list[Fitter]) -> None:
        plainest = tuple((fitter.last_lines()[0],) for fitter in fitters)
        self._try([plainest], self._allowed)
        guess = sum(fitter.loss(lines) for fitter, lines in zip(fitters, plainest, strict=True))
        scale = min(self._tried.get(plainest, guess), guess, abs(self._total) or guess)
        self._charge = _CHARGE * max(scale, 1e-9) * min(1, 4 * len(fitters) / self._most) ** 3

    def _try(self, drafts: Iterable[Draft], limit: int) -> bool:
        """Score cards until the limit, but at least one. Gives whether the first was sure to end."""
        ended = []
        for draft in drafts:
            if draft not in self._tried and (scored := self.scorer.score(draft)):
                straying = sum(map(Costs.straying, self._costs, draft, self._visits))
                self._tried[draft] = max(0.0, self._sign * (self._total - scored.score)) + straying
            ended.append(draft in self._tried)
            if not self._may_go_on(limit):
                break
        return any(ended[:1])

    def _may_go_on(self, limit: int) -> bool:
        self.ran_out_of_time = self.ran_out_of_time or (bool(self._tried) and monotonic() > self._until)
        return self.scorer.solved < limit and not self.ran_out_of_time

    def _is_done(self, best: Draft) -> bool:
        return self._tried[best] <= self._charge / 1000 or self.ran_out_of_time

    def _best(self) -> Draft | None:
        return min(self._tried, key=lambda draft: self._tried[draft] + self._charge * effort(draft), default=None)

    def _neighbours(self, draft: Draft, fitters: list[Fitter]) -> Iterator[Draft]:
        """Cards that differ in one thing, the plainer ones first."""
        for changes in (plainer, _nudged):
            for at, lines in enumerate(draft):
                yield from ((*draft[:at], other, *draft[at + 1 :]) for other in changes(lines))
        for at, (lines, fitter) in enumerate(zip(draft, fitters, strict=True)):
            yield from ((*draft[:at], other, *draft[at + 1 :]) for other in fitter.alternatives(lines))
            if sum(map(len, draft)) < self._most:
                yield from ((*draft[:at], other, *draft[at + 1 :]) for other in fitter.longer(lines))


def proposals(fitters: list[Fitter], most: int) -> Iterator[Draft]:
    """The longest cards first, one for each of a few last lines."""
    spare, shorter = most - len(fitters), list[Draft]()
    lasts = [fitter.last_lines() for fitter in fitters]
    for start in range(_STARTS):
        ladders = [
            fitter.ladder(last[start % len(last)], spare + 1) for fitter, last in zip(fitters, lasts, strict=True)
        ]
        *others, longest = _shared_out(fitters, ladders, spare)
        yield longest
        shorter += others
    yield from sorted(shorter, key=lambda draft: -sum(map(len, draft)))


def _shared_out(fitters: list[Fitter], ladders: list[list[Lines]], spare: int) -> list[Draft]:
    """For each number of spare lines, the way to share them among the choices that loses least."""
    best: dict[int, tuple[float, Draft]] = {0: (0.0, ())}
    for fitter, ladder in zip(fitters, ladders, strict=True):
        earlier, best = best, {}
        for more, lines in enumerate(ladder):
            loss = fitter.loss(lines)
            for used, (total, draft) in earlier.items():
                if used + more <= spare and (used + more not in best or total + loss < best[used + more][0]):
                    best[used + more] = total + loss, (*draft, lines)
    return [best[used][1] for used in sorted(best)]


def plainer(lines: Lines) -> Iterator[Lines]:
    for at in range(len(lines) - 1):
        yield swapped(lines, at)
    for at, (conditions, action) in enumerate(lines):
        for out in range(len(conditions)) if len(conditions) > 1 or not action.is_always_offered else ():
            yield swapped(lines, at, Line((*conditions[:out], *conditions[out + 1 :]), action))


def _nudged(lines: Lines) -> Iterator[Lines]:
    for at, (conditions, action) in enumerate(lines):
        for out, condition in enumerate(conditions):
            for other in condition.nudged():
                yield swapped(lines, at, Line((*conditions[:out], other, *conditions[out + 1 :]), action))
