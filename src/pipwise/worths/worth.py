"""Says what one step of each parameter is worth."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pipwise.api.budget import Budget, is_out_of_time
from pipwise.api.good_play import Schooling
from pipwise.api.intervals import interval_for
from pipwise.api.oversights import oversights
from pipwise.api.question import Question, pose
from pipwise.api.reports.headings import goal_words, heading, manner, measure
from pipwise.api.result import Result
from pipwise.api.simulations import check_plays
from pipwise.errors import LimitError, PipwiseError
from pipwise.language.aims import Goal
from pipwise.language.policies import Policies
from pipwise.language.rules import AnyRule
from pipwise.limits import Limits, Progress, current_limits, limited
from pipwise.plays.chance import as_seed
from pipwise.render.display import Framed
from pipwise.render.layout import Page
from pipwise.solvers.precision import is_tight
from pipwise.worths.data import step_data, worth_data
from pipwise.worths.methods import Sampling, scale_for, solved_scale
from pipwise.worths.rates import cautions, curves_and_rates
from pipwise.worths.results import Figures, Method
from pipwise.worths.rows import worth_rows
from pipwise.worths.samples import SamplingScale
from pipwise.worths.scales import Scale
from pipwise.worths.sentences import worth_sentences
from pipwise.worths.stats import stats_of
from pipwise.worths.steps import first_moves, skip, step_of, stepless, take
from pipwise.worths.text import worth_html, worth_text

if TYPE_CHECKING:
    from pipwise.render.charts.chart import Chart

__all__ = ["Worth", "worth", "worth_data", "worth_question", "worth_rows", "worth_sentences", "worth_text"]

SECONDS = 60
_LONGEST, _FURTHER = 300, 15
"""Unless a time is given, the first steps of a slow rule may take so long, and the further steps so long after them."""
_CUT_SHORT = (
    "The time ran out before all the further steps were tried, so there may be more to say of rates and returns."
)


class Worth(Figures, Framed):
    """What each step is worth. `steps` has the largest change first."""

    def __str__(self) -> str:
        return worth_text(self, Page())

    def __repr__(self) -> str:
        return f"<Worth: {len(self.steps)} steps, {self.method}>"

    def _html(self) -> list[str]:
        return worth_html(self)

    def _rows(self) -> list[dict[str, Any]]:
        return list(map(step_data, self.steps))

    def _chart(self) -> "Chart":
        from pipwise.worths.charts import worth_chart

        return worth_chart(self)

    def _picture(self) -> "Chart | None":
        return self._chart() if worth_rows(self) else None


def worth(
    rule: AnyRule | str,
    params: Mapping[str, Any] | None = None,
    *,
    vary: str | Sequence[str] = (),
    goal: Goal | None = None,
    policy: Policies | None = None,
    tolerance: float | None = None,
    n: int | None = None,
    seed: int | None = None,
    seconds: float | None = None,
    plays: int | None = None,
    limits: Limits | None = None,
    progress: Progress | None = None,
) -> Worth:
    """Step each parameter up and down, or those in `vary`, and rank the changes to the score.

    A rule that is too large to solve is sampled, under good play unless a `policy` is given. `n` asks for so many
    plays of each variant in any case. `seconds` is the time for everything, and what does not fit is `skipped`.
    `plays` learns good play from so many plays and not by the clock, so that with `n` a `seed` repeats exactly.
    """
    with limited(limits):
        question = pose(rule, params, goal, policy, Schooling(None, plays), plays is not None, tolerance=tolerance)
    return worth_question(question, seconds=seconds, vary=vary, n=n, seed=seed, limits=limits, progress=progress)


def worth_question(
    question: Question,
    *,
    seconds: float | None = None,
    vary: str | Sequence[str] = (),
    n: int | None = None,
    seed: int | None = None,
    solved: Result | None = None,
    limits: Limits | None = None,
    progress: Progress | None = None,
) -> Worth:
    """`worth`, for a question that has been posed. If it has been `solved` already, nothing is sampled."""
    if not (seconds is None or (isinstance(seconds, int | float) and 0 < seconds < math.inf)):
        raise PipwiseError(f"the seconds to take must be a number above 0, not {seconds!r}")
    limits = limits or current_limits()
    sampling = Sampling(None if n is None else check_plays(n), as_seed(seed), n is None or seconds is not None)
    with limited(limits):
        stats = stats_of(question, [vary] if isinstance(vary, str) else vary)
    moves, skipped = first_moves(stats)
    skipped += [] if vary else stepless(question, stats)
    words = measure(question, goal_words(question), False)
    empty = Worth(tuple(heading(question)), words, "", None, "exact", False, question.aim.minimize, ())
    if not moves:
        return replace(empty, skipped=tuple(skipped))
    budget = Budget(min(seconds or SECONDS, limits.seconds), limits, progress)
    try:
        scale = solved_scale(question, budget, solved) if solved else scale_for(question, budget, len(moves), sampling)
    except LimitError as error:
        if not is_out_of_time(error):
            raise
        return replace(empty, skipped=(*skipped, *(skip(move, error) for move in moves)))
    if seconds is None:
        needed = min(budget.spent + 2 * scale.seconds * len(moves), math.inf if n else _LONGEST)
        budget.seconds = min(max(budget.seconds, needed), limits.seconds)
    skipped += take(scale, moves)
    if seconds is None:
        further = max(_FURTHER, scale.seconds * len(moves) / 2)
        budget.seconds = min(budget.spent + further, limits.seconds)
    is_whole = not any(each.cause == "time" for each in skipped)
    curves, rates = curves_and_rates(scale, stats)
    steps = [step_of(scale, *move) for move in moves if move in scale.weights]
    steps.sort(key=lambda step: (not step.is_ranked, -step.size))
    notes = [
        *oversights(question),
        *scale.notes,
        *cautions(scale),
        *[_CUT_SHORT] * (is_whole and budget.left < scale.seconds),
    ]
    found = replace(empty, steps=tuple(steps), rates=tuple(rates), curves=tuple(curves), skipped=tuple(skipped))
    return _with_present(replace(found, notes=tuple(dict.fromkeys(map(str, notes)))), scale)


def _with_present(found: Worth, scale: Scale) -> Worth:
    present, question = scale.present, scale.question
    score, weights = present.scores[0], [present, *scale.weights.values()]
    method: Method = "sampled"
    if isinstance(scale, SamplingScale):
        spread = float(present.plays[:, 0].std(ddof=1)) if scale.n > 1 else 0.0
        found = replace(
            found, interval=interval_for(score, spread, scale.n, present.is_chance), n=scale.n, seed=scale.seed
        )
    else:
        is_exact = all(each.error is not None and is_tight(each.error, each.scores[0]) for each in weights)
        method = "exact" if is_exact else "bounded"
    return replace(
        found,
        measure=present.measure,
        manner=manner(question, any(each.has_choices for each in weights)),
        score=score,
        method=method,
        is_chance=present.is_chance,
        error=present.error,
        scores=present.scores if question.aim.sides else None,
    )
