"""Learns what states are worth by playing against itself, with temporal differences, as Tesauro's TD-Gammon did.

Two lanes play while the lessons of the round before are learnt. None of the three hangs on how fast another is, so a
seed and a budget of plays give the same player every time.
"""

import time
from collections import deque
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from math import inf
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from pipwise.graph import CHOICE
from pipwise.learn.batches import Ints
from pipwise.learn.inputs import Inputs
from pipwise.learn.judgements import Brain
from pipwise.learn.lanes import Lane, Lessons, widened
from pipwise.learn.network import Network, Training
from pipwise.learn.supplies import Supply

_LOOKS, _MINIBATCH = 12, 256
_RATE = 3e-3
_BY_LOT = (0, 0.1, 1), (0.4, 0.08, 0.02)
"""The share of picks that are made by lot, at three stages of the learning."""
_ROUNDS_KEPT, _REUSE, _REUSE_IN_PYTHON = 4, 2, 8
_WARM_UP, _LEAST_ROUNDS, _LEAST_STEPS = 64, 200, 1500
_MILESTONES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4)
_LEAST_PATIENCE = 200


class Budget(NamedTuple):
    """Learning stops at the first of these that is given."""

    seconds: float | None
    plays: int | None
    began: float
    """When the clock started."""


class Milestone(NamedTuple):
    plays: int
    seconds: float
    brain: Brain


class Learner:
    """`milestones` has the player as it was along the way, and last as it is now, also if learning is broken off."""

    def __init__(self, supplies: list[Supply], budget: Budget, seed: int) -> None:
        self._budget = budget
        *lots, self._lot = np.random.default_rng(seed % (1 << 64)).spawn(len(supplies) + 1)
        self._lanes = [Lane(supply, lot) for supply, lot in zip(supplies, lots, strict=True)]
        self._training = Training(Network.new(0, 0, 1, False, self._lot))
        self._brain = Brain(Inputs.none(), self._training.network, 1 << 30)
        self._kept: deque[Lessons] = deque(maxlen=_ROUNDS_KEPT)
        self._passed: list[Milestone] = []
        self._start, self._looks, self._least_steps = self.seconds, 2, 2

    @property
    def plays(self) -> int:
        return sum(lane.plays for lane in self._lanes)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._budget.began

    @property
    def why_slow(self) -> str:
        return max(lane.supply.why_slow for lane in self._lanes)

    @property
    def milestones(self) -> list[Milestone]:
        return [*self._passed, Milestone(self.plays, self.seconds, self._brain)]

    @property
    def has_two_sides(self) -> bool:
        return any(lane.kinds - {CHOICE} for lane in self._lanes)

    @property
    def has_decisions(self) -> bool:
        return any(lane.kinds for lane in self._lanes)

    @property
    def has_begun(self) -> bool:
        return bool(self._kept)

    @property
    def has_scores(self) -> bool:
        return self._lanes[0].supply.has_scores

    @property
    def share_done(self) -> float:
        seconds, plays, _ = self._budget
        timed = (self.seconds - self._start) / max(seconds - self._start, seconds / 2) if seconds else 0
        return max(timed, self.plays / plays if plays else 0)

    def learn(self) -> None:
        with threadpool_limits(1), ThreadPoolExecutor(len(self._lanes) + 1) as pool:
            self._warm_up()
            rounds = 0
            while (done := self.share_done) < 1 or rounds < 2:
                rounds += 1
                is_milestone = len(self._passed) < sum(done >= each for each in _MILESTONES)
                if is_milestone:
                    self._passed.append(self.milestones[-1])
                self._round(pool, min(done, 1), is_milestone or rounds in (4, 16))
            self._teach(_RATE / 100, self._least_steps)
            self._brain = self._brain._replace(network=self._training.network)

    def _warm_up(self) -> None:
        """Play by lot, to see what the states hold and how large the scores are, and to bring the plays out of step."""
        surveys: list[Ints] = []
        for lane in self._lanes:
            looks = _WARM_UP if lane.batch.size > _WARM_UP else lane.batch.size
            for look in range(looks):
                lane.prepare(self._brain.inputs, 1, look % (looks // 8) == looks // 8 - 1)
                while lane.left:
                    lane.step(self._brain, 1)
                lane.restart(np.arange(look, lane.batch.size, looks))
                surveys += lane.survey or ()
        inputs, supply = self._brain.inputs.grown(surveys), self._lanes[0].supply
        for lane in self._lanes:
            lane.plays = 0
        scores = [score for lane in self._lanes for score, _ in lane.ends]
        if supply.is_for_a_chance:
            offset, scale = -float(supply.aim.minimize), 1.0
        else:
            offset, scale = float(np.mean(scores or [0])), float(np.std(scores or [0])) or 1.0
        self._training = Training(Network.new(len(inputs.lows), offset, scale, supply.is_for_a_chance, self._lot))
        self._brain = self._brain._replace(inputs=inputs, network=self._training.network.copy())

    def _round(self, pool: ThreadPoolExecutor, done: float, surveying: bool) -> None:
        brain, by_lot = self._brain, float(np.interp(done, *_BY_LOT))
        teaching, before = pool.submit(self._teach, _RATE * (1.01 - done), self._least_steps), self.plays
        for lane in self._lanes:
            lane.prepare(brain.inputs, self._looks, surveying)
        playing: dict[Future[None], Lane] = {pool.submit(lane.hurry, brain, by_lot): lane for lane in self._lanes}
        while playing:
            for future in wait(playing, 0.1, FIRST_COMPLETED).done:
                future.result()
                if (lane := playing.pop(future)).left:
                    lane.step(brain, by_lot)
                    playing[pool.submit(lane.hurry, brain, by_lot)] = lane
        lessons = [lane.lessons() for lane in self._lanes]
        teaching.result()
        self._kept.append(Lessons(*map(np.concatenate, zip(*lessons, strict=True))))
        inputs = brain.inputs
        self._pace((self.plays - before) / (self._budget.plays or inf))
        if surveying:
            inputs = inputs.grown([rows for lane in self._lanes for rows in lane.survey or ()])
            self._training.widen(width := len(inputs.lows))
            self._kept = deque((Lessons(widened(each.inputs, width), each.worths) for each in self._kept), _ROUNDS_KEPT)
        self._brain = Brain(inputs, self._training.network.copy(), self._patience() if surveying else brain.patience)

    def _pace(self, share: float) -> None:
        """Where a round takes so large a share of the plays, rounds are made shorter, and more is made of each."""
        self._least_steps = max(2, min(round(share * _LEAST_STEPS), _LEAST_STEPS // 10))
        self._looks = max(2, min(_LOOKS, int(self._looks / (share * _LEAST_ROUNDS or 1e-9))))

    def _patience(self) -> int:
        lengths = [pauses for lane in self._lanes for _, pauses in lane.ends]
        return _LEAST_PATIENCE + 3 * int(np.quantile(lengths, 0.95)) if lengths else self._brain.patience

    def _teach(self, rate: float, least: int) -> None:
        if not self._kept or not len(newest := self._kept[-1].worths):
            return
        self._training.rescale(newest, 0.2)
        reuse, size = (_REUSE_IN_PYTHON, _MINIBATCH // 2) if self.why_slow else (_REUSE, _MINIBATCH)
        kept = [each for each in self._kept if len(each.worths)]
        for _ in range(max(least, round(reuse * len(newest) / size))):
            rows = [self._lot.integers(len(each.worths), size=size // len(kept)) for each in kept]
            inputs, worths = (
                np.concatenate([each[part][at] for each, at in zip(kept, rows, strict=True)]) for part in (0, 1)
            )
            self._training.step(inputs, worths, rate)
