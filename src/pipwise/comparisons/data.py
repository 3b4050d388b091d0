"""What `compare --json` gives."""

from dataclasses import asdict
from typing import Any

from pipwise.api.intervals import CONFIDENCE
from pipwise.comparisons.changes import ChoiceChanges, Replay
from pipwise.comparisons.comparison import version_at
from pipwise.comparisons.lineups import Lineup
from pipwise.comparisons.score_words import caution_lines, measure_of
from pipwise.paces.results import pace_data
from pipwise.render.data import plain, table_data
from pipwise.render.table import View

_MOST_CHANGES = 1000


def lineup_data(lineup: Lineup, every_row: bool) -> dict[str, Any]:
    sample = {"n": lineup.n, "seed": lineup.seed, "confidence": CONFIDENCE} if lineup.n else {}
    versions = [_version(lineup, at, every_row) for at in range(len(lineup.scored))]
    return {"versions": versions, **sample, "notes": [*caution_lines(lineup), *lineup.notes]}


def _version(lineup: Lineup, at: int, every_row: bool) -> dict[str, Any]:
    scored, version, differences = lineup.scored[at], version_at(lineup, at), lineup.differences[at]
    seats = {
        "scores": scored.scores,
        "intervals": scored.intervals,
        "differences": [each.amount for each in differences],
        "difference_intervals": [each.interval for each in differences],
    }
    changes = version.changes if every_row else version.changes and version.changes[:_MOST_CHANGES]
    return {
        "label": version.label,
        "rule": scored.entry.name,
        "params": plain(version.params),
        "measure": measure_of(scored),
        "method": "solved" if scored.result else "sampled, good play" if scored.question.good else "sampled",
        "score": version.score,
        "error": version.error,
        "interval": version.interval,
        "difference": version.difference,
        "difference_interval": version.difference_interval,
        **(seats if version.scores else {}),
        "unresolved": float(scored.table.unresolved),
        **table_data(scored.table, View(), False),
        "pace": version.pace and _without_curves(pace_data(version.pace)),
        "changes": changes and [plain(asdict(each)) for each in changes],
        "choices": _choices(replay := lineup.replays[at]),
        "changes_complete": version.changes is not None and not (replay and replay.share_read),
    }


def _without_curves(pace: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in pace.items() if key != "curves"}


def _choices(replay: Replay | None) -> list[dict[str, Any]]:
    def told(choice: ChoiceChanges) -> dict[str, Any]:
        return {
            "prompt": choice.prompt,
            "side": choice.side,
            "visits_before": choice.old_visits,
            "visits": choice.new_visits,
            "matched": choice.matched,
            "changed": sum(each.visits for each in choice.changes),
            "changes": len(choice.changes),
            "habit_score": replay.habits[choice.side].score if replay and choice.side in replay.habits else None,
        }

    return list(map(told, replay.choices)) if replay and replay.share_read is None else []
