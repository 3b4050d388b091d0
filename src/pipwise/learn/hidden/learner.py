"""Learns a rule with secrets by playing against itself, round by round. Only the budget looks at the clock."""

from collections import deque
from collections.abc import Callable
from math import log2

import numpy as np
from threadpoolctl import threadpool_limits

from pipwise.learn.batches import Floats
from pipwise.learn.courses import Budget, Course
from pipwise.learn.hidden.coach import Coach
from pipwise.learn.hidden.instincts import Instinct, Layers, restlessness
from pipwise.learn.hidden.lessons import Lesson
from pipwise.learn.hidden.memories import Outlook
from pipwise.learn.hidden.rehearsals import Move, Rehearsal

_MOVES, _KEPT = 128, 30
"""A round has so many moves, or plays. It is learnt from at once, and so is one of the last few rounds."""
_RATES, _PULLS, _PULLS_FOR_ONE, _BY_LOT = (2e-3, 1e-4), (0.6, 0.19), (0.25, 0.02), (0.35, 0.18)
"""At the start of the learning, and at its end. Picks by lot teach it to answer what good play would never do."""
_SETTLING, _LEAST_PACE, _LEAST_PATIENCE = 8, 0.003, 200


class SecretLearner(Course[Instinct]):
    """Use it while the rehearsal is `running`."""

    def __init__(self, rehearsal: Rehearsal, budget: Budget, seed: int) -> None:
        self._rehearsal, self._lot = rehearsal, np.random.default_rng(seed % (1 << 64))
        self._coach, self._lessons = Coach(self._lot), deque[Lesson](maxlen=_KEPT)
        self._plays = self._rounds = 0
        self._mean = self._square = 0.0
        """Of the score that is still to come at a move."""
        self._patience = _LEAST_PATIENCE
        rehearsal.seed(f"{seed}/learning")
        with threadpool_limits(1):
            self._round(0)
        super().__init__(budget)

    @property
    def plays(self) -> int:
        return self._plays

    @property
    def brain(self) -> Instinct:
        layers, rehearsal = Layers(*(each.copy() for each in self._coach.settled)), self._rehearsal
        is_chance = rehearsal.terms.aim.all_yes_or_no and not rehearsal.scored
        return Instinct(layers, self._mean, self._scale, self.has_two_sides, is_chance, self._patience)

    @property
    def has_choices(self) -> bool:
        return bool(self._rehearsal.sides)

    @property
    def has_two_sides(self) -> bool:
        return 1 in self._rehearsal.sides

    @property
    def has_skipped(self) -> bool:
        return self._rehearsal.has_skipped

    @property
    def _scale(self) -> float:
        return float(max(self._square - self._mean**2, 0) ** 0.5) or 1.0

    def learn(self) -> None:
        with threadpool_limits(1):
            while self._goes_on(done := self.share_done):
                if self._rounds > 2:
                    self._passes_milestone(done)
                self._round(done)

    def trial(self, seed: int, count: int) -> Callable[[Instinct, Instinct], Floats]:
        def scores(first: Instinct, second: Instinct) -> Floats:
            found = np.zeros(count)
            for at in range(count):
                self._rehearsal.seed(f"{seed}/trial/{at}")
                found[at] = self._rehearsal.played(first.chances, second.chances).score
            return found

        return scores

    def _round(self, done: float) -> None:
        layers, by_lot = self._coach.layers, _at(done, _BY_LOT)

        def odds(outlook: Outlook) -> Floats:
            own = layers.odds(outlook)
            share = by_lot / log2(len(own)) + restlessness(outlook, self._patience)  # Of many, most are absurd.
            found: Floats = own + own.sum() * share / len(own)
            return found

        moves, scores, plays = list[Move](), list[float](), self._plays
        while len(moves) < _MOVES and self._plays < plays + _MOVES:
            run = self._rehearsal.played(odds, odds)
            self._plays += 1
            moves += run.moves
            scores += [run.score] * len(run.moves)
        if moves:
            self._teach(moves, np.array(scores) - [each.score for each in moves], done)

    def _teach(self, moves: list[Move], ahead: Floats, done: float) -> None:
        self._rounds += 1
        pace = max(1 / self._rounds, _LEAST_PACE)
        self._mean += pace * (float(ahead.mean()) - self._mean)
        self._square += pace * (float((ahead**2).mean()) - self._square)
        self._lessons.append(Lesson(moves, (ahead - self._mean) / self._scale))
        rate, pull = float(np.interp(done, (0, 1), _RATES)), _at(done, _PULLS if self.has_two_sides else _PULLS_FOR_ONE)
        for at in (int(self._lot.integers(len(self._lessons))), -1):
            self._coach.teach(self._lessons[at], rate, pull)
        if self._rounds % (span := _SETTLING if self._rounds > _SETTLING**2 else 1) == 0:
            self._coach.settle(span / self._rounds)
            self._patience = _LEAST_PATIENCE + 3 * int(np.median(self._rehearsal.lengths))


def _at(done: float, ends: tuple[float, float]) -> float:
    return float(ends[0] * (ends[1] / ends[0]) ** done)
