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
_QUANTILE = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class SamplingScale(Scale):
    def __init__(self, question: Question, budget: Budget, seed: int, n: int, may_solve: bool) -> None:
        super().__init__(question, budget)
        self.seed, self.n, self._may_solve = seed, n, may_solve

    def start(self, limits: Limits, seconds: float) -> None:
        """The plays that fit in so many `seconds` become `n`. Raises Unsolved if a choice needs a player."""
        began = monotonic()
        self.present = self._weigh(self.question, limits, seconds)
        self.n, self.seconds, self._may_solve = len(self.present.plays), monotonic() - began, True

    def _weigh(self, question: Question, limits: Limits, seconds: float = math.inf) -> Weight:
        runner, rows = self._played(question, limits, seconds)
        aim = question.aim
        if aim.all_worthless and not runner.scored and not may_score(question):
            raise no_score(question)
        try:
            table = np.array(rows, float)
        except OverflowError:
            raise too_large() from None
        if np.abs(table).max() > 1e150:
            raise too_large()
        is_chance = aim.all_yes_or_no and not runner.scored
        words = measure(question, goal_words(question), is_chance)
        return Weight(tuple(table.mean(axis=0).tolist()), is_chance, words, runner.solved, plays=table)

    def _played(self, question: Question, limits: Limits, seconds: float) -> tuple[CommonDice, list[Any]]:
        """Every variant has all `n` plays, or none."""
        end, sides = monotonic() + limits.seconds, question.aim.sides
        runner = CommonDice(terms_of(question, limits, self.budget.progress, for_show=False), self.seed)
        rows: list[Any] = []
        while True:
            if (left := end - monotonic()) <= 0:
                raise past_limit(OUT_OF_TIME, "seconds")
            runner.terms, stop = runner.terms._replace(limits=replace(limits, seconds=left)), monotonic() + seconds
            try:
                with runner.running():
                    while len(rows) < self.n and not (monotonic() > stop and _is_round(len(rows))):
                        runner.play(len(rows))
                        rows.append(tuple(by_side(runner.total, sides)) if sides else (runner.total,))
                return runner, rows
            except Unsolved as unsolved:
                if not (self._may_solve or question.good):
                    raise
                runner.solve(unsolved.side)

    def gap(self, new: Weight, old: Weight, side: int = 0) -> Gap:
        """Two made-up differences, one each way, keep the interval honest where few plays differ, or none."""
        differences = new.plays[:, side] - old.plays[:, side]
        widest = 1.0 if new.is_chance else float(np.abs(differences).max() or np.ptp(old.plays[:, side]) or 1)
        padded = np.append(differences, [widest, -widest])
        quantile = _QUANTILE + (_QUANTILE**3 + _QUANTILE) / (4 * len(differences))  # Student's, to first order
        middle, reach = float(padded.mean()), quantile * float(padded.std()) / math.sqrt(len(padded))
        change, low, high = float(differences.mean()), middle - reach, middle + reach
        low, high = min(low, change), max(high, change)
        is_open = low <= 0 <= high and differences.any()
        return Gap(change, None, (low, high), None if is_open else sign_of(change))


def _is_round(plays: int) -> bool:
    """Whether it is enough, and has two figures at most."""
    return plays >= FEWEST and len(str(plays).rstrip("0")) <= 2
