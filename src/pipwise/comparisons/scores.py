"""The score and the outcomes of each version: solved where that can be done, and else sampled with the same dice."""

import math
import time
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pipwise.api.good_play import SECONDS, GoodPlay, Schooling
from pipwise.api.intervals import interval_for, too_large
from pipwise.api.loader import NotationRule
from pipwise.api.oversights import oversights
from pipwise.api.plays import terms_of
from pipwise.api.question import Question, may_have_secrets
from pipwise.api.reports.meanings import has_score
from pipwise.api.reports.seats import named_sides
from pipwise.api.result import Result, equilibrium_notes_of
from pipwise.api.simulations import PLAYS
from pipwise.api.solutions import solve_question
from pipwise.api.solver import Solver
from pipwise.api.strategy import StrategyCursor
from pipwise.comparisons.entries import Entry, blaming_version, twin_of
from pipwise.language.objects import typed_key
from pipwise.language.outcomes import settled
from pipwise.language.seats import by_side
from pipwise.limits import Limits, Progress
from pipwise.plays.common_dice import CommonDice
from pipwise.plays.runner import Unsolved
from pipwise.render.seats import Interval
from pipwise.render.table import Table
from pipwise.strategy.census import Floats

_PILOTS, _FEWEST = 50, 200
_PLAYING_SHARE = 0.5
"""Unless the plays are counted out, those of one version take about this share of the seconds."""


class Effort(NamedTuple):
    """How hard to try, and with which dice."""

    n: int | None
    seed: int
    schooling: Schooling
    limits: Limits
    progress: Progress | None

    @property
    def seconds(self) -> float:
        """For each step of the work on one version."""
        return min(self.limits.seconds, self.schooling.seconds or SECONDS)

    def saying(self, status: str) -> Progress | None:
        """Progress that tells this, and the first line of the work's own."""
        tell = self.progress
        return tell and (lambda text: tell(f"{status}. " + text.partition("\n")[0]))


@dataclass
class Scored:
    """A figure that is one for each side has a single entry, unless each side has a score of its own."""

    entry: Entry
    question: Question
    """With its good player, if it needed one."""
    scores: list[float]
    table: Table
    is_chance: bool
    has_score: bool
    has_choices: bool
    notes: list[str]
    result: Result | None = None
    """None if it was sampled."""
    plays: Floats | None = None
    """If it was: a row of scores for each play."""
    solver: Solver | None = None
    """If its best play is known."""

    @property
    def error(self) -> float | None:
        return None if self.result is None or self.result.error is None else float(self.result.error)

    @property
    def is_learnt(self) -> bool:
        good = self.question.good
        return bool(good and good.player and not good.player.is_best)

    @property
    def intervals(self) -> list[Interval | None]:
        if self.plays is None:
            return [None] * len(self.scores)
        return [interval_of(column, self.is_chance) for column in self.plays.T]


def interval_of(scores: Floats, is_chance: bool) -> Interval | None:
    spread = float(scores.std(ddof=1)) if len(scores) > 1 else 0.0
    return interval_for(float(scores.mean()), spread, len(scores), is_chance)


def score_all(entries: Sequence[Entry], effort: Effort) -> list[Scored]:
    """All that are sampled get the same number of plays. A version that is given twice is scored once."""
    found: list[Scored | _Sampler] = []
    firsts = [twin_of(entry, entries[:at]) or entry for at, entry in enumerate(entries)]
    for entry in (entry for entry, first in zip(entries, firsts, strict=True) if first is entry):
        with blaming_version(entry.letter):
            found.append(_solved_or_ready(entry, effort))
    samplers = [each for each in found if isinstance(each, _Sampler)]
    n = effort.n or PLAYS
    if samplers and not (effort.n or effort.schooling.plays):
        fitting = effort.seconds * _PLAYING_SHARE / max(each.time_of_a_play() for each in samplers)
        n = min(n, max(_FEWEST, int(float(f"{fitting:.0e}"))))
    scored = [each.scored(n) if isinstance(each, _Sampler) else each for each in found]
    by_letter = {each.entry.letter: each for each in scored}
    return [replace(by_letter[first.letter], entry=entry) for entry, first in zip(entries, firsts, strict=True)]


def _solved_or_ready(entry: Entry, effort: Effort) -> "Scored | _Sampler":
    question = entry.question
    if effort.n or question.good:
        return _Sampler(entry, effort, may_solve=True)
    solver = None
    if isinstance(question.rule, NotationRule):
        result = solve_question(question, limits=effort.limits, progress=effort.progress)
    elif solver := _solver(entry, effort):
        result = Result(solver, solver.whole)
    else:
        return _Sampler(entry, effort, may_solve=False)
    scores = [float(each) for each in result.scores or [result.score]]
    table = Table(result.table, result.unresolved, sides=named_sides(question))
    kinds = result.is_chance, has_score(question, scores), result.has_choices
    return Scored(entry, question, scores, table, *kinds, result.notes, result, solver=solver)


def _solver(entry: Entry, effort: Effort) -> Solver | None:
    """None if the version cannot be solved in the time."""
    brief = replace(effort.limits, seconds=effort.seconds)
    solver = Solver(entry.question, False, brief, effort.saying(f"Solving {entry.letter}"), abridging=True)
    if not solver.solves():
        return None
    solver.limits = effort.limits
    return solver


class _Sampler:
    """Nothing is solved or learnt until a play leaves a choice to best play."""

    def __init__(self, entry: Entry, effort: Effort, may_solve: bool) -> None:
        self._entry, self._effort, self._may_solve = entry, effort, may_solve
        self._question = entry.question
        self._solver: Solver | None = None
        self._is_ready = False
        self._runner = self._new_runner() if not entry.question.good else self._with_good_play(entry.question.good)

    def _new_runner(self) -> CommonDice:
        progress = self._effort.saying(f"Playing {self._entry.letter}")
        terms = terms_of(self._question, self._effort.limits, progress, for_show=False)
        terms = terms._replace(cursor=StrategyCursor(self._solver)) if self._solver else terms
        return CommonDice(terms, self._effort.seed)

    def _with_good_play(self, good: GoodPlay) -> CommonDice:
        from pipwise.api.schools import taught, with_learnt_player  # It brings in the learner.

        effort, self._is_ready = self._effort, True
        question = replace(self._question, good=replace(good, schooling=effort.schooling))
        terms = effort.seed, effort.limits, effort.saying(f"Teaching {self._entry.letter}")
        if self._may_solve or may_have_secrets(question):  # With secrets, a wider bound may do.
            self._question = taught(question, *terms)
        else:
            self._question = with_learnt_player(question, *terms, None, time.monotonic())
        return self._new_runner()

    def _get_ready(self) -> None:
        self._solver = _solver(self._entry, self._effort) if self._may_solve else None
        self._is_ready, self._may_solve = True, False
        if self._solver:
            self._runner = self._new_runner()
        else:
            self._runner = self._with_good_play(GoodPlay(frozenset(), Schooling(), beside=self._question.policies))

    def _play(self, numbers: range, note: Callable[[int, Any], None]) -> float:
        """Gives the seconds that the plays took."""
        with blaming_version(self._entry.letter):
            while True:
                began = time.monotonic()
                try:
                    with self._runner.running() as watch:
                        for number in numbers:
                            watch.status = partial("Played {:,} of {:,}".format, number - numbers.start, len(numbers))
                            note(number, self._runner.play(number))
                    return time.monotonic() - began
                except Unsolved as unsolved:
                    if self._is_ready:
                        self._runner.solve(unsolved.side)
                    else:
                        self._get_ready()

    def time_of_a_play(self) -> float:
        """From plays that count for nothing else."""
        return max(self._play(range(PLAYS, PLAYS + _PILOTS), lambda *_: None), 1e-6) / _PILOTS

    def scored(self, n: int) -> Scored:
        aim, outcomes = self._question.aim, dict[Hashable, Any]()
        plays, keys = np.zeros((n, aim.sides or 1)), list[Hashable]([None] * n)

        def note(number: int, returned: Any) -> None:
            total = self._runner.total
            key = typed_key(outcome := settled(returned))
            keys[number] = outcomes.setdefault(key, (key, outcome))[0]
            try:
                plays[number] = [float(each) for each in (by_side(total, aim.sides) if aim.sides else [total])]
            except OverflowError:
                raise too_large() from None

        self._play(range(n), note)
        if not math.isfinite(np.abs(plays).max() ** 2 * n):
            raise too_large()
        runner, question = self._runner, self._question
        rows = [(outcomes[key][1], count / n) for key, count in Counter(keys).items()]
        notes = [*oversights(question), *(equilibrium_notes_of(self._solver) if self._solver else ())]
        return Scored(
            self._entry,
            question,
            plays.mean(axis=0).tolist(),
            Table(rows, sides=named_sides(question)),
            is_chance=aim.all_yes_or_no and not runner.scored,
            has_score=runner.scored or has_score(question),
            has_choices=runner.solved,
            notes=notes,
            plays=plays,
            solver=self._solver,
        )
