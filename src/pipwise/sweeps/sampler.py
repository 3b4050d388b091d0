"""Samples one cell. This is the job that workers run."""

import math
import time
from collections import Counter
from dataclasses import replace
from fractions import Fraction

from pipwise.api.intervals import too_large
from pipwise.api.plays import terms_of, with_player
from pipwise.api.question import Question
from pipwise.dice.exact import Exact
from pipwise.language import verbs
from pipwise.language.outcomes import settled
from pipwise.language.reach import Reach
from pipwise.plays.common_dice import CommonDice
from pipwise.plays.runner import Unsolved
from pipwise.sweeps.cells import no_score, part_value, part_worth
from pipwise.sweeps.plan import At, Part, Plan
from pipwise.sweeps.samples import Sample

Samples = tuple[Sample, ...]
"""One for each stage so far, each with the plays of those before it."""


def sample_cell(plan: Plan, job: tuple[At, Samples]) -> Samples:
    """The samples with one more stage; or with several, where that is quicker than solving the rule again for each.

    Good play has only the last stage, since another player might be learnt for the next.
    """
    assert plan.sampling
    (at, samples), seed = job, plan.sampling.seed
    question = with_player(replace(plan.question(at), is_one_of_many=True), seed, None, None)
    plays = _Plays(question, plan.part, seed)
    done = first = samples[-1].n if samples else 0
    for stop in [plan.sampling.n] if question.good else plan.sampling.stages[len(samples) :]:
        if done > first and plays.playing * (stop - done) / (done - first) > plays.solving:
            break
        found = plays.sample(range(done, stop))
        samples, done = (*samples, samples[-1].joined(found) if samples else found), stop
    if not math.isfinite(samples[-1].total + samples[-1].squares):
        raise too_large()
    return samples


class _Plays:
    def __init__(self, question: Question, part: Part | None, seed: int) -> None:
        self._question, self._part = question, part
        self._runner = CommonDice(terms_of(question, None, None, for_show=False), seed)
        self.playing = self.solving = 0.0
        """The seconds that each has taken."""

    def sample(self, numbers: range) -> Sample:
        while True:
            began = time.monotonic()
            try:
                with self._runner.running():
                    scores, is_chance = self._scores(numbers)
                break
            except Unsolved as unsolved:
                self._runner.solve(unsolved.side)
                self.solving += time.monotonic() - began
        self.playing += time.monotonic() - began
        total = Fraction(sum(score * count for score, count in scores.items()))
        squares = sum(score * score * count for score, count in scores.items()) - total * total / len(numbers)
        try:
            return Sample(len(numbers), float(total), float(squares), is_chance, self._runner.solved)
        except OverflowError:
            raise too_large() from None

    def _scores(self, numbers: range) -> tuple[Counter[Exact], bool]:
        """How often each score came up, and whether their mean is a chance."""
        runner, part, aim = self._runner, self._part, self._question.aim
        scores, are_bools = Counter[Exact](), True
        for number in numbers:
            outcome = runner.play(number)
            if part:
                value = part_value(settled(outcome), part.field)
                are_bools &= isinstance(value, bool)
                scores[part_worth(value, part)] += 1
            else:
                scores[runner.total] += 1
        if part:
            return scores, part.has_range or are_bools
        if aim.all_worthless and not runner.scored and not self._may_score():
            raise no_score(self._question)
        return scores, aim.all_yes_or_no and not runner.scored

    def _may_score(self) -> bool:
        rule = self._question.rule
        reach = Reach(rule.function, rule.__name__, self._question.values)
        return reach.open or reach.has(verbs.score)
