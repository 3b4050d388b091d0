"""Learns what states are worth by playing against itself, with temporal differences, as Tesauro's TD-Gammon did.

Lanes play a round while the samples of the round before are learnt from. None of them hangs on how fast another is, so
a seed and a budget of plays give the same player every time.
"""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Executor, wait
from math import inf

import numpy as np
from threadpoolctl import threadpool_limits

from pipwise.graph import CHOICE
from pipwise.learn.banks import Bank, bank_for
from pipwise.learn.batches import Floats
from pipwise.learn.courses import Budget, Course
from pipwise.learn.inputs import Inputs
from pipwise.learn.judgements import Brain
from pipwise.learn.lanes import Lane, Samples, joined
from pipwise.learn.network import Network
from pipwise.learn.supplies import Supply
from pipwise.learn.teacher import Teacher
from pipwise.learn.threads import thread_pool
from pipwise.learn.trials import Trials

_LOOKS, _FIRST_PLAYS, _ROUND_COST = 12, 16, 0.1
"""A round has so many looks. More plays are kept going while it costs less than this, in nominal seconds."""
_TEACHING = 0.25
"""The work that goes to training, beside that of playing."""
_STAGES, _BY_LOT, _BY_LOT_FOR_TWO = (0, 0.1, 1), (0.3, 0.05, 0.015), (0.4, 0.2, 0.12)
"""The share of picks that are made by lot at each stage. With two sides, it must know what other players might do."""
_TRACES, _TRACES_BY_DRIFT = ((0, 0.3), (0.9, 0.4)), ((0.05, 0.4), (0.4, 0.95))
"""The trace at two stages of the learning, and for two sizes of drift."""
_HEED, _FIRST_SCALE = 0.2, 0.3
_LEAST_ROUNDS, _LEAST_STEPS = 200, 1500
"""A budget of plays is spread over so many rounds, and steps of training."""
_EARLY_SURVEYS, _LEAST_PATIENCE = (2, 6, 16), 200


class Learner(Course[Brain]):
    """It goes by all the variables, and so is only for rules with nothing hidden. A hidden pause raises `SecretMet`."""

    def __init__(self, supply: Callable[[], Supply], budget: Budget, seed: int) -> None:
        self._supply, self._lot = supply, np.random.default_rng(seed % (1 << 64))
        self.first = first = Lane(supply(), *self._lot.spawn(1))
        self._lanes = [first]
        first.scout(Inputs.none())
        amounts, results = first.scout(inputs := Inputs.none().grown(first.survey or ()))
        if is_chance := first.supply.is_for_a_chance:
            banks, scale = (Bank(),) * first.heads, np.ones(first.heads)
            offset = -float(first.supply.aim.minimize) * scale
        else:
            banks = tuple(bank_for(amounts, own) for own in results.T)
            scores = np.array([score for score, _ in first.records.ends] or [[0.0] * first.heads])
            offset = np.where([bool(bank.places) for bank in banks], 0.0, scores.mean(axis=0).clip(0))
            scale = _FIRST_SCALE * scores.std(axis=0)
            scale[scale == 0] = scale.max() or 1.0
        self._teacher = self._new_teacher(inputs, offset, scale, is_chance)
        self._brain = Brain(inputs, banks, self._teacher.network, self._patience())
        self._samples, self._work, self._least_steps = Samples.none(0, first.heads), 0.0, 1
        self._drift, first.wanted = np.zeros(first.heads), _FIRST_PLAYS
        super().__init__(budget)

    def _new_teacher(self, inputs: Inputs, offset: Floats, scale: Floats, is_chance: bool) -> Teacher:
        return Teacher(Network.new(len(inputs.lows), offset, scale, is_chance, self._lot), *self._lot.spawn(1))

    @property
    def plays(self) -> int:
        return sum(lane.records.plays for lane in self._lanes)

    @property
    def brain(self) -> Brain:
        return self._brain

    @property
    def has_choices(self) -> bool:
        return bool(self.first.records.kinds)

    @property
    def has_two_sides(self) -> bool:
        return any(lane.records.kinds - {CHOICE} for lane in self._lanes)

    @property
    def has_skipped(self) -> bool:
        return self.first.records.has_skipped

    def trial(self, seed: int, count: int) -> Callable[[Brain, Brain], Floats | None]:
        return Trials(self.first, seed, count).scores

    def learn(self) -> None:
        with threadpool_limits(1), thread_pool(3) as pool:
            rounds = 0
            while self._goes_on(done := self.share_done):
                rounds += 1
                is_milestone = rounds > 2 and self._passes_milestone(done)
                self._round(pool, done, is_milestone or rounds in _EARLY_SURVEYS)
            self._teacher.teach(self._samples, 1, self._work, self._least_steps)
            self._brain = self._brain._replace(network=self._teacher.network, patience=self._patience())

    def _round(self, pool: Executor, done: float, surveying: bool) -> None:
        teaching = pool.submit(self._teacher.teach, self._samples, done, self._work, self._least_steps)
        inputs, banks, _, patience = self._brain
        plays, work = self.plays, self._all_work()
        self._play(pool, float(np.interp(done, _STAGES, _BY_LOT_FOR_TWO if self.has_two_sides else _BY_LOT)), surveying)
        trace = self._trace(done)
        self._samples = joined(lane.samples(trace) for lane in self._lanes)
        teaching.result()
        if self._brain.network.is_chance and not self.first.supply.is_for_a_chance:  # Some play was worth more.
            self._teacher = self._new_teacher(inputs, np.zeros(self.first.heads), np.ones(self.first.heads), False)
        if surveying:
            inputs = inputs.grown([rows for lane in self._lanes for rows in lane.survey or ()])
            self._teacher.widen(len(inputs.lows), not self._passed)
        self._brain = Brain(inputs, banks, self._teacher.network, self._patience() if surveying else patience)
        self._pace((self.plays - plays) / (self._budget.plays or inf), self._all_work() - work)

    def _play(self, pool: Executor, by_lot: float, surveying: bool) -> None:
        """The user's code runs in this thread alone, where the limits and Ctrl-C can stop it."""
        brain = self._brain
        for lane in self._lanes:
            lane.prepare(brain.inputs, _LOOKS, surveying)
        playing = {pool.submit(lane.hurry, brain, by_lot): lane for lane in self._lanes}
        while playing:
            for future in wait(playing, 0.1, FIRST_COMPLETED).done:
                future.result()
                if (lane := playing.pop(future)).left:
                    lane.step(brain, by_lot)
                    playing[pool.submit(lane.hurry, brain, by_lot)] = lane

    def _trace(self, done: float) -> float:
        """A long trace is noisy. But with a short one, false hopes can feed on each other for a whole play.

        So it is long while the errors do not even out: while over a play they add up to much beside their spread.
        """
        if len(errors := self._samples.errors) > 1 and (spread := errors.std(axis=0)).any():
            drift = errors.mean(axis=0) / np.where(spread, spread, 1) * self.first.length**0.5
            self._drift += _HEED * (drift - self._drift)
        return max(float(np.interp(done, *_TRACES)), float(np.interp(abs(self._drift).max(), *_TRACES_BY_DRIFT)))

    def _all_work(self) -> float:
        return sum(lane.work_in_python + lane.other_work for lane in self._lanes)

    def _pace(self, share: float, work: float) -> None:
        """After a round that took this share of the plays. A second lane has to ask Python everything again."""
        first = self.first
        self._work, self._least_steps = _TEACHING * work, max(1, min(round(share * _LEAST_STEPS), 100))
        if share * _LEAST_ROUNDS > 0.5 or self._lanes[1:]:
            return
        if first.wanted < first.batch.size and work < _ROUND_COST:
            first.wanted += first.wanted // 4
        elif first.work_in_python < first.other_work / 2:
            self._lanes.append(second := Lane(self._supply(), *self._lot.spawn(1)))
            second.wanted, second.length = first.wanted, first.length

    def _patience(self) -> int:
        lengths = [pauses for lane in self._lanes for _, pauses in lane.records.ends]
        return _LEAST_PATIENCE + 3 * int(np.quantile(lengths, 0.95)) if lengths else 1 << 30
