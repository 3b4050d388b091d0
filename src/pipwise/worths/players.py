"""Weighs variants under good play.

A player taught for a moment on each variant would be weak, and the differences would be the learners'. But one taught
the present rule misses the tactics that a step opens. So that one plays every variant, unless a challenger that is
taught the variant beats it there, on other dice than those that are reported.
"""

import math
from dataclasses import replace
from time import monotonic

from pipwise.api.good_play import GoodPlay, Schooling
from pipwise.api.question import Question
from pipwise.api.schools import with_learnt_player
from pipwise.language.advice import Advice, Cursor
from pipwise.language.pauses import Picks
from pipwise.limits import Limits, Progress
from pipwise.plays.common_dice import CommonDice
from pipwise.worths.samples import SamplingScale
from pipwise.worths.scales import Weight

_LESSON, _CONTEST = 0.4, 0.2
"""The shares of a variant's turn that go to teaching the challenger, and to trying it."""
_SHORTEST_LESSON, UNTIMED_LESSON = 0.2, 2.0
_CONTEST_PLAYS, _OTHER_DICE = 400, 1 << 40
_LEAD = 1.5
"""The challenger must be ahead by so many standard errors."""


def taught(question: Question, schooling: Schooling, seed: int, limits: Limits, progress: Progress) -> Question:
    good = question.good or GoodPlay(frozenset(), schooling, beside=question.policies)
    pupil = replace(question, good=replace(good, schooling=schooling, player=None))
    limits = replace(limits, seconds=max(limits.seconds - (schooling.seconds or 0), _SHORTEST_LESSON))
    return with_learnt_player(pupil, seed, limits, progress, None, monotonic())


class ChallengingScale(SamplingScale):
    """For a question that has been `taught`."""

    def _weigh(self, question: Question, limits: Limits, turn: float) -> Weight:
        assert question.good
        stop = monotonic() + turn if self.is_timed else math.inf
        runner, seconds = self._runner(question, limits), _LESSON * turn if self.is_timed else UNTIMED_LESSON
        schooling = question.good.schooling if question.good.schooling.plays else Schooling(max(seconds, 1e-3))
        if schooling.plays or seconds >= _SHORTEST_LESSON:
            challenger = taught(question, schooling, self.seed, limits, self.budget.progress)
            rival = self._runner(challenger, limits)
            if self._is_beaten(runner, rival, challenger, _CONTEST * turn if self.is_timed else math.inf):
                runner = rival
        return self._sample(runner, question, stop)

    def _is_beaten(self, holder: CommonDice, rival: CommonDice, challenger: Question, seconds: float) -> bool:
        """Whether some side does better by going over to the challenger, while the rest stay with the holder."""
        assert challenger.good
        assert challenger.good.player
        aim, numbers = challenger.aim, range(_OTHER_DICE, _OTHER_DICE + _CONTEST_PLAYS)
        sides = range(aim.sides or 1 + challenger.good.player.has_two_sides)
        seconds /= len(sides) + 1
        before = self._played(holder, numbers, monotonic() + seconds)
        for side in sides:
            terms = holder.terms._replace(cursor=_Split(side, rival.terms.cursor, holder.terms.cursor))
            after = self._played(CommonDice(terms, self.seed), numbers[: len(before)], monotonic() + seconds)
            column, sign = (side, aim.sign) if aim.sides else (0, aim.sign * (-1) ** side)
            gains = sign * (after[:, column] - before[: len(after), column])
            if gains.mean() > _LEAD * gains.std() / math.sqrt(len(gains)):
                return True
        return False


class _Split:
    """A cursor that advises one side by one player, and the rest by another."""

    def __init__(self, side: int, own: Cursor, others: Cursor) -> None:
        self._side, self._own, self._others = side, own, others

    def restart(self) -> None:
        self._own.restart()
        self._others.restart()

    def step(self, picks: Picks) -> None:
        self._own.step(picks)
        self._others.step(picks)

    def advice(self, side: int) -> list[Advice]:
        return (self._own if side == self._side else self._others).advice(side)
