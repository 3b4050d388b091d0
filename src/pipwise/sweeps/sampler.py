"""Samples one cell. This is the job that workers run."""

import math
import time
from collections import Counter
from dataclasses import replace

from pipwise.api.intervals import too_large
from pipwise.api.oversights import oversights_of_cell
from pipwise.api.plays import terms_of, with_player
from pipwise.api.question import Question
from pipwise.api.result import equilibrium_notes_of
from pipwise.api.solver import Solver
from pipwise.api.strategy import StrategyCursor
from pipwise.dice.exact import Exact
from pipwise.language import verbs
from pipwise.language.outcomes import settled
from pipwise.language.reach import Reach
from pipwise.plays.common_dice import CommonDice
from pipwise.plays.runner import Unsolved
from pipwise.plays.tally import sums_by_side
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
    if not all(math.isfinite(each.total + each.squares) for each in samples[-1].seats):
        raise too_large()
    return samples


class _Plays:
    def __init__(self, question: Question, part: Part | None, seed: int) -> None:
        self._question, self._part = question, part
        self._solver = Solver(question, False, None, None, abridging=True)
        terms = terms_of(question, None, None, for_show=False)
        self._runner = CommonDice(terms if question.good else terms._replace(cursor=StrategyCursor(self._solver)), seed)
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
        sums, solved = sums_by_side(scores, 0 if self._part else self._question.aim.sides), self._runner.solved
        try:
            first, *others = (Sample(len(numbers), float(a), float(b), is_chance, solved) for a, b in sums)
        except OverflowError:
            raise too_large() from None
        notes = *oversights_of_cell(self._question), *(equilibrium_notes_of(self._solver) if solved else ())
        return first._replace(others=tuple(others), notes=notes)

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
        if aim.all_worthless and not runner.scored and not may_score(self._question):
            raise no_score(self._question)
        return scores, aim.all_yes_or_no and not runner.scored


def may_score(question: Question) -> bool:
    """Whether the rule may call `score`, though no play has."""
    reach = Reach(question.rule.function, question.rule.__name__, question.values)
    return reach.open or reach.has(verbs.score)
