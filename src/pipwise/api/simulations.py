"""Plays a rule many times, and estimates its score."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pipwise.api.good_play import Schooling
from pipwise.api.intervals import interval_for, too_large
from pipwise.api.oversights import oversights, warn_of_oversights
from pipwise.api.plays import with_player
from pipwise.api.question import Question, pose
from pipwise.api.reports.odds import Sample, has_seats, sampled_seats, simulation_opening
from pipwise.api.reports.seats import named_sides
from pipwise.errors import PipwiseError
from pipwise.language.aims import Goal
from pipwise.language.policies import Policies
from pipwise.language.rules import AnyRule
from pipwise.limits import Limits, Progress, limited
from pipwise.plays.chance import as_seed
from pipwise.plays.tally import sums_by_side
from pipwise.render.display import FramedOutcomes
from pipwise.render.seats import sides_words
from pipwise.render.table import Table, View

PLAYS = 10_000
_FEW_PLAYS = 30


@dataclass(frozen=True)
class Simulation(Sample, FramedOutcomes):
    """What `n` plays from `seed` came to."""

    _chance_noun = "Sampled chance"

    def _outcomes(self) -> Table:
        question = self._source
        table = Table(self.table, sides=named_sides(question) if question else 0)
        table.seats = sampled_seats(self) if not question or has_seats(question, self.scores) else None
        return table

    def _opening(self, table: Table, view: View) -> list[str]:
        if self._source is None:
            return ["A simulation", f"Sampled: n is {self.n:,}, and the seed {self.seed}."]
        return simulation_opening(self._source, self, table, view)

    @property
    def outcomes(self) -> dict[Any, float]:
        """Each outcome's share of the plays."""
        shares: dict[Any, float] = {}
        for outcome, share in self.table:
            shares[outcome] = shares.get(outcome, 0) + share
        return shares


def simulate(
    rule: AnyRule | str,
    params: Mapping[str, Any] | None = None,
    *,
    n: int = PLAYS,
    seed: int | None = None,
    goal: Goal | None = None,
    policy: Policies | None = None,
    seconds: float | None = None,
    plays: int | None = None,
    workers: int | None = None,
    executor: Any = None,
    limits: Limits | None = None,
    progress: Progress | None = None,
) -> Simulation:
    """Play `rule` `n` times, with choices by `policy` or else best play.

    The rule is solved only if a choice is left to best play, so with a policy it may be of any size. The policy
    "good" is first learnt, for so many `seconds` or from so many `plays`.
    A long simulation uses every core. `workers` fixes the number of processes, and `executor` takes any executor, a
    Dask client or a scheduler's address. A seed gives the same result with all of them.
    """
    with limited(limits):
        question = pose(rule, params, goal, policy, Schooling(seconds, plays))
    simulation = simulate_question(
        question, n=n, seed=seed, workers=workers, executor=executor, limits=limits, progress=progress
    )
    warn_of_oversights(question)
    return simulation


def check_plays(n: int) -> int:
    if not hasattr(n, "__index__") or n < 1:
        raise PipwiseError(f"the number of plays must be a whole number from 1 up, not {n!r}")
    return int(n)


def simulate_question(
    question: Question,
    *,
    n: int,
    seed: int | None,
    workers: int | None = None,
    executor: Any = None,
    limits: Limits | None = None,
    progress: Progress | None = None,
) -> Simulation:
    """`simulate`, for a question that has been posed."""
    from pipwise.api.blocks import tally_plays  # Reports import this module, and have no use for workers.

    n, seed = check_plays(n), as_seed(seed)
    question = with_player(question, seed, limits, progress)
    notes = list[str]()
    tally = tally_plays(
        question, n, seed, workers=workers, executor=executor, limits=limits, progress=progress, note=notes.append
    )
    question.aim.kinds |= tally.kinds
    question.aim.has_met_nothing |= any(each is None for each in tally.outcomes.values())
    notes = [*oversights(question), *notes, *tally.notes]
    sums = sums_by_side(tally.scores, sides := question.aim.sides)
    try:
        found = [(float(total / n), math.sqrt(squares / max(1, n - 1))) for total, squares in sums]
    except OverflowError:
        raise too_large() from None
    is_chance = question.aim.all_yes_or_no and not tally.scored
    if not is_chance and (tally.scored or not question.aim.all_worthless):
        if n < _FEW_PLAYS:
            notes.append(f"With fewer than {_FEW_PLAYS} plays the interval is only a rough guide.")
        elif flat := [side for side, (_, squares) in enumerate(sums) if not squares]:
            whose = f" for {sides_words(flat)}" * (len(flat) < sides)
            notes.append(f"Every play scored the same{whose}, so the interval cannot allow for a rare other score.")
    (score, spread), intervals = found[0], tuple(interval_for(*each, n, is_chance) for each in found)
    return Simulation(
        score=score,
        interval=intervals[0],
        scores=tuple(mean for mean, _ in found) if sides else None,
        intervals=intervals if sides else None,
        n=n,
        seed=seed,
        spread=spread,
        is_chance=is_chance,
        has_choices=tally.solved,
        table=[(tally.outcomes[key], count / n) for key, count in tally.counts.items()],
        notes=notes,
    )._from(question)
