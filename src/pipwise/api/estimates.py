"""Estimates the score of a rule of any size, under good play."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

from pipwise.api.good_play import Schooling
from pipwise.api.question import Question, pose
from pipwise.api.simulations import PLAYS, Simulation, check_plays, simulate_question
from pipwise.errors import LimitError, PipwiseError, in_a_row
from pipwise.language.aims import Goal
from pipwise.language.policies import Policies, own_policies, policies_for
from pipwise.language.rules import AnyRule
from pipwise.limits import Limits, Progress, current_limits, limited
from pipwise.plays.chance import as_seed
from pipwise.render.layout import one_line
from pipwise.render.table import View

if TYPE_CHECKING:
    from pipwise.api.good_player import GoodPlayer
    from pipwise.render.charts.chart import Chart

_FRESH_SHARE, _LEAST_SECONDS = 0.25, 3.0
"""The fresh plays take about this share of the time that the learning did, and the other policies as much together."""
_FEWEST = 100
_MOST_RIVALS = 8


class Rival(NamedTuple):
    """A policy of side 0, played as good play was."""

    name: str
    simulation: Simulation | None
    trouble: str = ""
    """Why there is no simulation."""


@dataclass(frozen=True)
class Estimate(Simulation):
    """What `n` fresh plays of a good player came to."""

    player: "GoodPlayer" = field(repr=False)
    """It has the learning curve, and can be saved."""
    rivals: tuple[Rival, ...] = field(repr=False)
    """Random play and the rule's policies. Each has a `name`, and a `simulation` or else the `trouble` with it."""
    best_score: float | None = None
    """The score under best play, if the rule proved small enough to solve."""
    best_error: float | None = None
    """With it, the most by which it may be out. None also if no bound is known."""

    def __str__(self) -> str:
        from pipwise.api.reports.estimates import estimate_text
        from pipwise.render.layout import Page

        return estimate_text(self._source, self, self._table(), View(), Page()) if self._source else repr(self)

    def _html(self) -> list[str]:
        from pipwise.render.notebook import report_html

        return report_html(str(self))

    def _picture(self) -> "Chart | None":
        return self._curve() if self._source and self.player.curve else self._chart()

    def _curve(self) -> "Chart":
        from pipwise.api.reports.estimates import curve_chart

        return curve_chart(self._source, self)

    def curve_chart(self) -> Any:
        """The learning curve, as an Altair chart."""
        from pipwise.render.display import altair_chart

        if not (self._source and self.player.curve):
            raise PipwiseError("there is no learning curve, since nothing had to be learnt")
        return altair_chart(self._curve())


def estimate(
    rule: AnyRule | str,
    params: Mapping[str, Any] | None = None,
    *,
    seconds: float | None = None,
    plays: int | None = None,
    n: int | None = None,
    seed: int | None = None,
    goal: Goal | None = None,
    policy: Policies | None = None,
    workers: int | None = None,
    limits: Limits | None = None,
    progress: Progress | None = None,
) -> Estimate:
    """Learn to play `rule` for so many `seconds`, or from so many `plays`, and then play it `n` times afresh.

    With a `seed` and `plays` alone, a run repeats exactly. Without `n`, it makes as many plays as fit a short time.
    `policy` may fix a side, or give a player that has been learnt already. Ctrl-C cuts the learning short.
    """
    with limited(limits):
        question = pose(rule, params, goal, policy, Schooling(seconds, plays), is_good=True)
    return estimate_question(question, n=n, seed=seed, workers=workers, limits=limits, progress=progress)


def estimate_question(
    question: Question,
    *,
    n: int | None,
    seed: int | None,
    workers: int | None = None,
    limits: Limits | None = None,
    progress: Progress | None = None,
    keep: "Callable[[GoodPlayer], None] | None" = None,
) -> Estimate:
    """`estimate`, for a question that asks for good play. The player goes to `keep` before any fresh play."""
    from pipwise.api.schools import taught

    notes, seed, limits = list[str](), as_seed(seed), limits or current_limits()
    check_plays(1 if n is None else n)
    question = taught(question, seed, limits, progress, notes)
    assert question.good
    player = question.good.player
    assert player
    if keep:
        keep(player)
    schooling, seconds = question.good.schooling, None
    if n is None and not schooling.plays:
        seconds = max(_LEAST_SECONDS, _FRESH_SHARE * (schooling.seconds or player.seconds))
    trial = _Trial(seed, workers, limits, progress)
    fresh = trial.played(question, n or PLAYS, seconds, "good play")
    names = [*own_policies(question.rule), "random"] if fresh.has_choices and 0 not in question.policies else []
    names = list(dict.fromkeys(names))[-_MOST_RIVALS:]
    rivals = tuple(trial.rival(question, name, n or PLAYS, seconds and seconds / len(names)) for name in names)
    notes += [] if player.is_best else _cautions(question, player, fresh, rivals)
    solver = question.good.solver
    best, error = None, None
    if solver:
        best, error = float(solver.whole.explorer.sign * solver.whole.solved.score), solver.whole.solved.error
    state: dict[str, Any] = fresh.__getstate__() | {"notes": notes + fresh.notes}
    made = Estimate(**state, player=player, rivals=rivals, best_score=best, best_error=error)
    return made._from(question)


def _cautions(question: Question, player: "GoodPlayer", fresh: Simulation, rivals: Sequence[Rival]) -> list[str]:
    """For a player that was learnt."""
    sign, (low, high) = question.aim.sign, fresh.interval or (-inf, inf)
    better = [
        "random play" if name == "random" else f"the policy {one_line(name)}"
        for name, played, _ in rivals
        if played and played.interval and (played.interval[0] > high if sign > 0 else played.interval[1] < low)
    ]
    beaten = f"The player has not learnt this rule well: {in_a_row(better)} did better. It may need more time."
    alone = "The player learnt with no policy in play, so it makes no allowance for one. Nor does the learning curve."
    readable = (
        "With secrets, this is the score of a learnt player against itself, and no bound on best play. "
        "A side that studied its habits could do better against it."
    )
    is_self_play = player._goes_by_sights and player.has_two_sides and not question.policies
    return [beaten] * bool(better) + [alone] * bool(question.policies) + [readable] * is_self_play


class _Trial(NamedTuple):
    seed: int
    workers: int | None
    limits: Limits
    progress: Progress | None

    def played(self, question: Question, n: int, seconds: float | None, who: str) -> Simulation:
        """With `seconds`, fewer plays if need be. Their number is fixed beforehand, by timing others."""
        from pipwise.api.blocks import time_of_a_play

        tell = self.progress
        progress = tell and (lambda text: tell(f"Measuring {who}. {text}"))
        if seconds:
            fitting = seconds / time_of_a_play(question, self.limits)
            n = min(n, max(_FEWEST, int(float(f"{fitting:.1e}"))))
        return simulate_question(
            question, n=n, seed=self.seed, workers=self.workers, limits=self.limits, progress=progress
        )

    def rival(self, question: Question, name: str, n: int, seconds: float | None) -> Rival:
        most = min(self.limits.seconds, 10 + 5 * seconds if seconds else inf)
        trial = self._replace(limits=replace(self.limits, seconds=most))
        try:
            policies = question.policies | policies_for(question.rule, {0: name}, question.values)
            return Rival(name, trial.played(replace(question, policies=policies), n, seconds, f"the policy {name}"))
        except LimitError:
            return Rival(name, None, "its plays go on too long")
        except PipwiseError as error:
            return Rival(name, None, error.message)
