"""Weighs variants by playing each with the same dice, so that their difference is known better than either score."""

import math
from dataclasses import replace
from statistics import NormalDist
from time import monotonic
from typing import Any

import numpy as np

from pipwise.api.budget import OUT_OF_TIME, Budget
from pipwise.api.intervals import CONFIDENCE, too_large
from pipwise.api.plays import terms_of
from pipwise.api.question import Question
from pipwise.api.reports.headings import goal_words, measure
from pipwise.language.seats import by_side
from pipwise.limits import Limits, past_limit
from pipwise.plays.common_dice import CommonDice
from pipwise.plays.runner import Unsolved
from pipwise.sweeps.cells import no_score
from pipwise.sweeps.sampler import may_score
from pipwise.worths.scales import Gap, Scale, Weight, sign_of

FEWEST = 30
_TELLING = 200
"""In fewer plays than this, it says little that none of them changed."""
_LARGEST = 1e150
_QUANTILE = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class SamplingScale(Scale):
    def __init__(self, question: Question, budget: Budget, seed: int, n: int) -> None:
        super().__init__(question, budget)
        self.seed, self.n = seed, n
        self.may_solve = False
        """Whether a choice may be left to best play."""
        self.is_timed = True
        """Whether a slow variant stops short of `n` plays, to leave time for the rest."""

    def start(self, limits: Limits, seconds: float) -> None:
        """The plays that fit in so many `seconds` become `n`. Raises Unsolved if a choice needs a player."""
        began, self.is_timed = monotonic(), seconds < math.inf
        self.present = self._sample(self._runner(self.question, limits), self.question, began + seconds)
        self.n, self.seconds, self.may_solve = len(self.present.plays), monotonic() - began, True

    def _weigh(self, question: Question, limits: Limits, turn: float) -> Weight:
        stop = monotonic() + turn if self.is_timed else math.inf
        return self._sample(self._runner(question, limits), question, stop)

    def _runner(self, question: Question, limits: Limits) -> CommonDice:
        return CommonDice(terms_of(question, limits, self.budget.progress, for_show=False), self.seed)

    def _sample(self, runner: CommonDice, question: Question, stop: float) -> Weight:
        table, aim = self._played(runner, range(self.n), stop), question.aim
        if aim.all_worthless and not runner.scored and not may_score(question):
            raise no_score(question)
        is_chance = aim.all_yes_or_no and not runner.scored
        words = measure(question, goal_words(question), is_chance)
        return Weight(tuple(table.mean(axis=0).tolist()), is_chance, words, runner.solved, plays=table)

    def _played(self, runner: CommonDice, numbers: range, stop: float) -> Any:
        """A row of scores for each of these plays, or for as many as are made by the time `stop`."""
        limits, sides, rows = runner.terms.limits, runner.terms.aim.sides, list[Any]()
        assert limits
        end = monotonic() + min(limits.seconds, self.budget.left)
        while (left := end - monotonic()) > 0:
            runner.terms = runner.terms._replace(limits=replace(limits, seconds=left))
            try:
                with runner.running():
                    while len(rows) < len(numbers) and not (monotonic() > stop and _is_round(len(rows))):
                        runner.play(numbers[len(rows)])
                        rows.append(by_side(runner.total, sides) if sides else [runner.total])
            except Unsolved as unsolved:
                if not (self.may_solve or self.question.good):
                    raise
                began = monotonic()
                runner.solve(unsolved.side)
                stop += (monotonic() - began) * (not self.question.good)
            else:
                if any(abs(score) > _LARGEST for row in rows for score in row):
                    raise too_large()
                return np.array(rows, float)
        raise past_limit(OUT_OF_TIME, "seconds")

    def gap(self, new: Weight, old: Weight, side: int = 0) -> Gap:
        """Over the plays that both have.

        Two made-up differences, one each way, keep the interval honest where few plays differ, or none.
        """
        count = min(len(new.plays), len(old.plays))
        differences = new.plays[:count, side] - old.plays[:count, side]
        widest = 1.0 if new.is_chance else float(np.abs(differences).max() or np.ptp(old.plays[:, side]) or 1)
        padded = np.append(differences, [widest, -widest])
        quantile = _QUANTILE + (_QUANTILE**3 + _QUANTILE) / (4 * count)  # Student's, to first order
        middle, reach = float(padded.mean()), quantile * float(padded.std()) / math.sqrt(len(padded))
        change = float(differences.mean())
        low, high = min(middle - reach, change), max(middle + reach, change)
        is_open = low <= 0 <= high and (differences.any() or count < _TELLING)
        return Gap(change, None, (low, high), None if is_open else sign_of(change))


def _is_round(plays: int) -> bool:
    """Whether it is enough, and has two figures at most."""
    return plays >= FEWEST and len(str(plays).rstrip("0")) <= 2
