"""What `odds` and `simulate` give as JSON."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from pipwise.api.intervals import CONFIDENCE
from pipwise.api.reports.odds import near_best_words
from pipwise.api.result import Result
from pipwise.api.simulations import Simulation
from pipwise.render.data import as_float, table_data
from pipwise.render.figures import Figure, fraction
from pipwise.render.seats import Seats, gap_of
from pipwise.render.table import Table, View


def odds_data(result: Result, table: Table, view: View) -> dict[str, Any]:
    """What `odds --json` gives."""
    return {
        "score": as_float(result.score),
        "error": result.error and float(result.error),
        "exact": fraction(result.score) if result.exact or isinstance(result.score, Fraction) else None,
        **(_equilibrium_data(result, result.scores) if result.scores else {}),
        "unresolved": float(result.unresolved) or 0,
        "states": result.states,
        **table_data(table, view, result.exact),
        **({"near_best": True} if result.is_near_best else {}),
        "notes": [*near_best_words(result), *result.notes],
        **({"audit": result.audit._asdict()} if result.audit else {}),
    }


def _equilibrium_data(result: Result, scores: Sequence[Figure]) -> dict[str, Any]:
    exact = list(map(fraction, scores)) if result.exact else None
    return _seat_data(scores) | {"exact_scores": exact, "gain": result.gain and float(result.gain)}


def _seat_data(scores: Sequence[Figure]) -> dict[str, Any]:
    fair_share = Seats(scores, False).fair_share
    return {"scores": list(map(as_float, scores)), "fair_share": as_float(fair_share), "gap": as_float(gap_of(scores))}


def simulation_data(simulation: Simulation, table: Table, view: View) -> dict[str, Any]:
    """What `simulate --json` gives."""
    return {
        "score": simulation.score,
        "interval": simulation.interval,
        **(_seat_data(simulation.scores) | {"intervals": simulation.intervals} if simulation.scores else {}),
        "confidence": CONFIDENCE,
        "method": "Wilson" if simulation.is_chance else "Student's t",
        "n": simulation.n,
        "seed": simulation.seed,
        "spread": simulation.spread,
        **table_data(table, view, False),
        "notes": simulation.notes,
    }
