"""`compare`, and what it gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pipwise.api.good_play import Schooling
from pipwise.api.simulations import check_plays
from pipwise.comparisons.blocks import Block, blocks_text
from pipwise.comparisons.change_words import change_blocks
from pipwise.comparisons.changes import Change
from pipwise.comparisons.entries import Entry, drafts_of, entries_of
from pipwise.comparisons.lineups import Lineup, scored_lineup, with_paces, with_replays
from pipwise.comparisons.outcome_words import outcome_blocks
from pipwise.comparisons.pace_words import pace_blocks
from pipwise.comparisons.score_words import score_blocks
from pipwise.comparisons.scores import Effort
from pipwise.errors import PipwiseError
from pipwise.language.aims import Goal
from pipwise.language.policies import Policies
from pipwise.limits import Limits, Progress, current_limits, limited
from pipwise.paces.results import PaceFigures
from pipwise.plays.chance import as_seed
from pipwise.render.display import Framed
from pipwise.render.layout import Page
from pipwise.render.seats import Interval

if TYPE_CHECKING:
    from pipwise.render.charts.chart import Chart

MOST_PLAYS = 10_000_000


@dataclass(frozen=True)
class Version:
    """One of the versions. Where each side has a score, a single figure is side 0's."""

    label: str
    """What sets it apart from the others."""
    score: float
    error: float | None
    """A true bound on the error of a score that is solved."""
    interval: Interval | None
    """A 95% interval for one that is sampled."""
    difference: float | None
    """The score less that of the first version. None for the first, and between a chance and an average."""
    difference_interval: Interval | None
    scores: tuple[float, ...] | None = field(repr=False)
    params: dict[str, Any] = field(repr=False)
    outcomes: dict[Any, float] = field(repr=False)
    pace: PaceFigures | None = field(repr=False)
    """What `pace` gives. None for dice notation, or if it could not be measured."""
    changes: list[Change] | None = field(repr=False)
    """Where best play is not as in the first version, the most often met first. None if that is not known."""


@dataclass(frozen=True)
class Comparison(Framed):
    """The answer to `compare`. As text it is what the command prints."""

    versions: list[Version]
    n: int | None
    """The plays of each version that is sampled, if any is."""
    seed: int | None
    notes: list[str] = field(repr=False)

    def __str__(self) -> str:
        return blocks_text(lineup_blocks(self._source), Page()) if self._source else repr(self)

    def _rows(self) -> list[dict[str, Any]]:
        rows = []
        for each in self.versions:
            row: dict[str, Any] = {"version": each.label, "score": each.score, "difference": each.difference}
            for name, ends in (("interval", each.interval), ("difference", each.difference_interval)):
                row |= {f"{name}_low": ends[0], f"{name}_high": ends[1]} if ends else {}
            rows.append(row | {f"side {side}": score for side, score in enumerate(each.scores or ())})
        return rows

    def _chart(self) -> "Chart":
        from pipwise.comparisons.charts import comparison_chart

        if not self._source:
            raise PipwiseError("a comparison that has been pickled has no chart", "Compare the versions again.")
        return comparison_chart(self._source)


def compare(
    *versions: Any,
    goal: Goal | None = None,
    policy: Policies | None = None,
    tolerance: float | None = None,
    n: int | None = None,
    seed: int | None = None,
    seconds: float | None = None,
    plays: int | None = None,
    limits: Limits | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Two or more versions side by side: score, outcomes, pace, and where best play changes from the first.

    A version is what `solve` takes as a rule, or a pair of that and its parameters. A mapping alone is the last rule
    that was named, with those changes: `compare("slay.fight", {"bank_on_hit": False})`.

    A version that cannot be solved within `seconds` is sampled under good play, which is learnt for as long again or
    from so many `plays`. With `n`, every version is played so many times, with the same dice from `seed`.
    """
    with limited(limits):
        effort = effort_of(n, seed, Schooling(seconds, plays), current_limits(), progress)
        entries = entries_of(drafts_of(versions), goal, policy, tolerance)
        return comparison_of(lineup_of(entries, effort))


def effort_of(
    n: int | None, seed: int | None, schooling: Schooling, limits: Limits, progress: Progress | None
) -> Effort:
    if n is not None and check_plays(n) > MOST_PLAYS:
        raise PipwiseError(f"a comparison takes at most {MOST_PLAYS:,} plays", "For more, use simulate.")
    return Effort(n, as_seed(seed), schooling, limits, progress)


def lineup_of(entries: Sequence[Entry], effort: Effort) -> Lineup:
    return with_replays(with_paces(scored_lineup(entries, effort), effort), effort)


def lineup_blocks(lineup: Lineup, every_row: bool = False) -> list[Block]:
    """The title is that of the first block."""
    blocks = [*score_blocks(lineup), *outcome_blocks(lineup, every_row), *pace_blocks(lineup)]
    blocks += change_blocks(lineup, every_row)
    return [each for each in blocks if each.title or each.lines or each.rows]


def comparison_of(lineup: Lineup) -> Comparison:
    versions = [version_at(lineup, at) for at in range(len(lineup.scored))]
    return Comparison(versions, lineup.n, lineup.seed if lineup.n else None, lineup.notes)._from(lineup)


def version_at(lineup: Lineup, at: int) -> Version:
    scored, replay, difference = lineup.scored[at], lineup.replays[at], next(iter(lineup.differences[at]), None)
    outcomes: dict[Any, float] = {}
    for outcome, chance in zip(scored.table.outcomes, scored.table.chances, strict=True):
        outcomes[outcome] = outcomes.get(outcome, 0.0) + float(chance)
    return Version(
        label=lineup.labels[at],
        score=scored.scores[0],
        error=scored.error,
        interval=scored.intervals[0],
        difference=difference.amount if difference else None,
        difference_interval=difference.interval if difference else None,
        scores=tuple(scored.scores) if scored.question.aim.sides else None,
        params=dict(scored.question.values),
        outcomes=outcomes,
        pace=pace if isinstance(pace := lineup.paces[at], PaceFigures) else None,
        changes=[] if replay is None else None if replay.trouble else replay.changes,
    )
