"""Searches for a card for a rule whose rounds have secrets, by simulated annealing.

Against best play every option of a mix is worth the same, so only the other side's best reply shows what a line costs.
Best play suggests the changes, that reply decides, and the few best cards are then scored on the whole game.
"""

from collections import Counter
from collections.abc import Callable
from math import inf, log
from random import Random
from time import monotonic

import numpy as np

from pipwise.graph import Graph
from pipwise.solvers.precision import solve_within_bounds
from pipwise.strategy.actions import Action
from pipwise.strategy.census import Floats, Mask
from pipwise.strategy.conditions import Condition
from pipwise.strategy.fitter import MOST_CONDITIONS
from pipwise.strategy.hidden.habits import followed_graph
from pipwise.strategy.hidden.knowledge import Knowledge
from pipwise.strategy.hidden.repertoires import MOST_PARTS, MOST_SHARES, Repertoire
from pipwise.strategy.hidden.scales import Scales
from pipwise.strategy.lines import Draft, Line, Lines, effort, followed, swapped
from pipwise.strategy.scorer import Scored, Scorer
from pipwise.strategy.search import plainer, seconds_to_search

_STEPS, _STEPS_FOR_A_SITUATION, _FEWEST_STEPS = 6_000, 60, 600
"""The most steps of a run, and how many it has for each situation and at the least."""
_WORK, _PYTHON_WORK = 3e8, 2e6
"""How many lines and cells the replies of a run may meet, in machine code and in Python."""
_RUNS = ((0.03, 20.0), (0.03, 0.4), (0.02, 0.05))
"""The heat at which each starts, and how much it cares that the card is like best play, which smooths the way."""
_STARTS, _DROPS = 2, 3
"""How often the runs are made afresh, and among how many lines the one to make room is picked."""
_COLD, _CHARGE = 0.003, 0.005
"""The heat at which a run ends, and what a unit of effort must earn. All are shares of the card's loss."""
_SLIGHT = 0.03
"""A loss that hardly matters, as a share of the plainest card's."""
_SLIP, _DUST = 0.1, 1e-9


def _with(draft: Draft, at: int, lines: Lines) -> Draft:
    return (*draft[:at], lines, *draft[at + 1 :])


class Annealing:
    """It gives the same card every time, unless it runs out of time."""

    def __init__(self, knowledge: Knowledge, most: int) -> None:
        self._knowledge, self._most, self._random = knowledge, most, Random(0)
        self._repertoires = [Repertoire(knowledge, each) for each in knowledge.choices]
        self._steps = min(_STEPS, max(_FEWEST_STEPS, _STEPS_FOR_A_SITUATION * len(knowledge.junctures)))
        self._scorer = Scorer(knowledge.study, knowledge.side, [])
        self._scores: dict[Draft, Scored | None] = {}
        self._until = monotonic() + seconds_to_search()
        self._scale, self._apart, self._pull = 1.0, 1.0, 0.0
        self._charge = _CHARGE * min(1, 4 * max(2, len(self._repertoires)) / most) ** 2
        self.tried, self.ran_out_of_time = 0, False

    def score(self, draft: Draft) -> Scored | None:
        """Exactly, on the whole game. None if play by the card may never end."""
        if draft not in self._scores:
            self._scores[draft] = self._scorer.judged(self._graph(draft))
        return self._scores[draft]

    def _graph(self, draft: Draft) -> Graph:
        pairs = zip(self._repertoires, draft, strict=True)
        mixes = {place: mix for each, lines in pairs for place, mix in each.exact(lines).items()}
        return followed_graph(self._knowledge, mixes.get)

    def run(self) -> Draft | None:
        """The best card found; None if none is sure to end."""
        study, sign = self._knowledge.study, 1 - 2 * self._knowledge.side
        self._scales = scales = Scales(self._knowledge, self._repertoires, self._steps * len(_RUNS))
        plainest: Draft = tuple((Line((), each.nearest(np.ones(each.size, bool))[0]),) for each in self._repertoires)
        self._scale = max(scales.loss(plainest), _DUST * max(1.0, abs(study.solved.score)))
        best, found = plainest, []
        self._apart = sum(each.distance(lines)[0] for each, lines in zip(self._repertoires, plainest, strict=True)) or 1
        for run, (heat, likeness) in enumerate(_RUNS * _STARTS):
            self._pull = likeness
            found.append(
                best := self._tidied(
                    self._annealed(best if run % len(_RUNS) else plainest, heat, self._cost), self._cost
                )
            )
            if is_whole := self._is_whole(scales.loss(best)):
                steady = self._annealed(best, _RUNS[-1][0], self._shaken_cost)
                found[-1] = self._tidied(steady, self._shaken_cost) if self.score(steady) else best
            if is_whole or self.ran_out_of_time:
                break
            if len(set(self._knowledge.nodes())) > 1 and self.score(best):
                scales.expect(study.solution.visits, solve_within_bounds(self._graph(best)).visits)
        if not any(map(self.score, found)):
            found = [tuple((Line((), each.actions[-1]),) for each in self._repertoires)]
        losses = {each: sign * (study.solved.score - scored.score) for each in found if (scored := self.score(each))}
        return min(losses, key=lambda draft: self._cost(draft, losses[draft]), default=None)

    def _is_whole(self, loss: float) -> bool:
        """Whether a card with this loss is as good as best play, as far as can be told."""
        return loss <= 2 * (self._knowledge.study.solved.error or 0) + _DUST * self._scale

    def _cost(self, draft: Draft, loss: float | None = None) -> float:
        self.tried += 1
        self._knowledge.explorer.watch.steps += 1
        loss = self._scales.loss(draft) if loss is None else loss
        share = 0 if self._is_whole(loss) else _SLIGHT + loss / self._scale + self._pull * self._distance(draft)
        return log(_SLIGHT + share) + self._charge * effort(draft)

    def _distance(self, draft: Draft) -> float:
        """From best play, where the plainest card has about 1."""
        both = [each.distance(lines) for each, lines in zip(self._repertoires, draft, strict=True)]
        return sum(squared / self._apart + lost / self._scale for squared, lost in both) / 2

    def _shaken_cost(self, draft: Draft) -> float:
        """Among cards that lose nothing, it favours one that also makes sense where it never leads."""
        if not self._is_whole(self._scales.loss(draft)):
            return inf
        return log(_SLIGHT + self._scales.loss(draft, _SLIP) / self._scale) + 2 * _CHARGE * effort(draft)

    def _annealed(self, draft: Draft, heat: float, cost_of: Callable[[Draft], float]) -> Draft:
        scales, steps = self._scales, self._steps
        start, work = scales.work, (_WORK if scales.is_compiled else _PYTHON_WORK)
        best, least = draft, (cost := cost_of(draft))
        for step in range(steps):
            self.ran_out_of_time = monotonic() > self._until
            if (done := max(step / steps, (scales.work - start) / work)) >= 1 or self.ran_out_of_time:
                break
            if (other := self._changed(draft)) == draft:
                continue
            allowed = -heat * (_COLD / heat) ** done * log(1 - self._random.random())
            if (other_cost := cost_of(other)) <= cost + allowed:
                draft, cost = other, other_cost
                best, least = (draft, cost) if cost < least else (best, least)
        return best

    def _tidied(self, draft: Draft, cost_of: Callable[[Draft], float]) -> Draft:
        """Without what it can do without, and as easy to read as it can be."""
        cost = cost_of(draft)
        for at, (each, own) in enumerate(zip(self._repertoires, draft, strict=True)):
            ends = ((*own[:place], Line((), line.action)) for place, line in enumerate(own[:-1]))
            better = (lines for lines in (*ends, *plainer(own)) if cost_of(_with(draft, at, lines)) < cost)
            if lines := next(better, None) or next(each.reworded(own), None):
                return self._tidied(_with(draft, at, lines), cost_of)
        return draft

    def _changed(self, draft: Draft) -> Draft:
        """With one thing changed at random. A line too many takes the place of another."""
        random = self._random
        at = random.choices(range(len(draft)), [len(lines) + 1 for lines in draft])[0]
        changed = _with(draft, at, self._varied(self._repertoires[at], draft[at]))
        if sum(map(len, changed)) <= self._most:
            return changed
        places = [(at, place) for at, own in enumerate(changed) for place in range(len(own) - 1)]
        places = random.sample(places, min(len(places), _DROPS))
        shorter = (_with(changed, at, swapped(changed[at], place)) for at, place in places)
        return min((each for each in shorter if each != draft), key=self._distance, default=draft)

    def _varied(self, own: Repertoire, lines: Lines) -> Lines:
        random, which = self._random, followed(lines, own.size)
        luck, at = random.random(), random.randrange(len(lines))
        conditions, action = lines[at]
        if luck < 0.3 and own.conditions:
            row = self._drawn(own.visits + own.visits.mean() / 5)
            tests = dict.fromkeys(self._condition(own, row) for _ in range(random.choice((1, 1, 2))))
            at = random.randint(0, int(which[row]))
            lines = (*lines[:at], Line(tuple(tests), own.actions[-1]), *lines[at:])
            lines = self._refitted(own, lines, at)
            return self._refitted(own, lines, int(which[row]) + 1) if random.random() < 0.3 else lines
        if luck < 0.55 and at < len(lines) - 1:
            if luck < 0.35:
                return random.choice(list(plainer(lines)))
            if luck < 0.39 and len(lines) > 2:
                rest, to = swapped(lines, at), random.randrange(len(lines) - 1)
                return (*rest[:to], lines[at], *rest[to:])
            kept = [each for each in conditions if random.random() < 0.6][: MOST_CONDITIONS - 1]
            row = self._drawn((own.visits + own.visits.mean() / 5 + _DUST) * (which == at))
            lines = swapped(lines, at, Line((*dict.fromkeys([*kept, self._condition(own, row)]),), action))
            return self._refitted(own, lines, at) if random.random() < 0.3 else lines
        if luck < 0.7:
            return self._refitted(own, lines, at)
        return swapped(lines, at, Line(conditions, self._shifted(own, action, which == at)))

    def _drawn(self, weights: Floats) -> int:
        """A place, by these weights."""
        sums = np.cumsum(weights if weights.any() else np.ones(len(weights)))
        return int(np.searchsorted(sums, self._random.random() * sums[-1], "right"))

    def _condition(self, own: Repertoire, row: int) -> Condition:
        return own.conditions[self._drawn(own.plainness * own.truths[:, row])]

    def _liked(self, own: Repertoire, rows: Mask) -> Action:
        liking = own.liking(rows)
        return own.actions[self._drawn(liking + liking.mean() / 5)]

    def _refitted(self, own: Repertoire, lines: Lines, at: int) -> Lines:
        """With an action that suits the situations which come to the line."""
        line = Line(lines[at].conditions, own.actions[-1])
        rows = followed(swapped(lines, at, line), own.size) == at
        action = self._random.choice(own.nearest(rows)) if self._random.random() < 0.6 else self._liked(own, rows)
        return swapped(lines, at, line._replace(action=action))

    def _shifted(self, own: Repertoire, action: Action, rows: Mask) -> Action:
        """The mix counted out of another whole, or with some of its share moved to another action."""
        if action is own.actions[-1] or self._random.random() < 0.02:
            return self._liked(own, rows) if action is own.actions[-1] else own.actions[-1]
        random, counts = self._random, Counter(dict(action.parts or ((action, 1),)))
        if is_recounted := counts.total() == 1 or random.random() < 0.5:
            whole, old = random.randint(2, MOST_SHARES), counts.total()
            counts = Counter({part: count * whole // old for part, count in counts.items()})
            counts.update(random.choices(list(counts), k=whole - counts.total()))
        if len(counts := +counts) == 1 or not is_recounted or random.random() < 0.5:
            source = random.choice(list(counts))
            others = [part for part in counts if part is not source]
            target = random.choice(others) if others and random.random() < 0.6 else self._liked(own, rows)
            moved = counts[source] if random.random() < 0.25 else 1
            counts[source] -= moved
            counts[target] += moved
        return own.mixed(counts) if len(counts := +counts) <= MOST_PARTS else action
