"""`pace`: how long a play takes, and how tense it is."""

from collections.abc import Mapping
from math import isfinite
from typing import TYPE_CHECKING, Any

from pipwise.api.budget import Budget, is_out_of_time
from pipwise.api.question import Question, pose
from pipwise.errors import LimitError, PipwiseError
from pipwise.language.aims import Goal
from pipwise.language.policies import Policies
from pipwise.language.rules import AnyRule
from pipwise.limits import Limits, Progress, current_limits, limited, past_limit
from pipwise.paces.results import PaceFigures, pace_data, spreads_of
from pipwise.paces.studies import Study
from pipwise.paces.words import pace_measures, pace_text
from pipwise.render.display import Framed
from pipwise.render.layout import Page

if TYPE_CHECKING:
    from pipwise.render.charts.chart import Chart

__all__ = ["Pace", "pace", "pace_data", "pace_measures", "pace_question", "pace_text"]

SECONDS = 30


class Pace(PaceFigures, Framed):
    """The answer to `pace`. Its data frame has the chance of each number of rounds, rolls and choices."""

    def __repr__(self) -> str:
        kind = f"{self.n:,} plays" if self.n else "calculated"
        return f"<Pace: {self.rolls.mean:.4g} rolls and {self.choices.mean:.4g} choices in a play ({kind})>"

    def __str__(self) -> str:
        return pace_text(self, Page())

    def _rows(self) -> list[dict[str, Any]]:
        return [
            {"of": name, "count": count, "p": chance}
            for name, spread in spreads_of(self).items()
            for count, chance in spread.chances.items()
        ]

    def _chart(self) -> "Chart":
        from pipwise.paces.charts import pace_chart

        return pace_chart(self)


def pace(
    rule: AnyRule | str,
    params: Mapping[str, Any] | None = None,
    *,
    round: str | int | None = None,
    seconds: float | None = None,
    n: int | None = None,
    seed: int | None = None,
    goal: Goal | None = None,
    policy: Policies | None = None,
    tolerance: float | None = None,
    limits: Limits | None = None,
    progress: Progress | None = None,
) -> Pace:
    """The rounds, rolls and choices in a play of `rule`, its changes of lead and its comebacks.

    The figures are calculated if that can be done within `seconds`, and otherwise sampled. `n` asks for so many sampled
    plays in any case. `round` is the rule, or the line of the loop, to count as a round. The rest is as for `solve`.
    """
    with limited(limits):
        question = pose(rule, params, goal, policy, tolerance=tolerance)
    return pace_question(question, seconds=seconds, n=n, seed=seed, round=round, limits=limits, progress=progress)


def pace_question(
    question: Question,
    *,
    seconds: float | None = None,
    n: int | None = None,
    seed: int | None = None,
    round: str | int | None = None,
    limits: Limits | None = None,
    progress: Progress | None = None,
) -> Pace:
    """`pace`, for a question that has been posed. A good player that it has, or that player's solver, is used as it is.

    It makes fewer plays rather than take longer than `seconds`, and raises LimitError if there is time for too few.
    """
    limits = limits or current_limits()
    if not (seconds is None or (isinstance(seconds, int | float) and seconds > 0 and isfinite(seconds))):
        raise PipwiseError(f"the seconds to take must be a number above 0, not {seconds!r}")
    if not (n is None or (hasattr(n, "__index__") and n >= 2)):
        raise PipwiseError(f"the number of plays must be a whole number from 2 up, not {n!r}")
    budget = Budget(min(seconds or SECONDS, limits.seconds), limits, progress)
    try:
        with limited(limits):
            return Pace._of(Study(question, budget, n, seed, None if round is None else str(round).strip()).pace())
    except LimitError as error:
        if not is_out_of_time(error):
            raise
        late = past_limit(f"{budget.seconds:g} seconds are too few to measure the pace of this rule", "seconds")
        late.hint = (
            late.hint if budget.seconds == limits.seconds else "Give it more seconds, or try smaller parameters."
        )
        raise late from None
