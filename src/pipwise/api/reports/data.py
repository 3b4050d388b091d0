"""What `odds` and `simulate` give as JSON."""

from fractions import Fraction
from typing import Any

from pipwise.api.intervals import CONFIDENCE
from pipwise.api.reports.odds import near_best_words
from pipwise.api.result import Result
from pipwise.api.simulations import Simulation
from pipwise.render.data import as_float, table_data
from pipwise.render.figures import fraction
from pipwise.render.table import Table, View


def odds_data(result: Result, table: Table, view: View) -> dict[str, Any]:
    """What `odds --json` gives."""
    return {
        "score": as_float(result.score),
        "error": result.error and float(result.error),
        "exact": fraction(result.score) if result.exact or isinstance(result.score, Fraction) else None,
        "unresolved": float(result.unresolved) or 0,
        "states": result.states,
        **table_data(table, view, result.exact),
        **({"near_best": True} if result.is_near_best else {}),
        "notes": [*near_best_words(result), *result.notes],
        **({"audit": result.audit._asdict()} if result.audit else {}),
    }


def simulation_data(simulation: Simulation, table: Table, view: View) -> dict[str, Any]:
    """What `simulate --json` gives."""
    return {
        "score": simulation.score,
        "interval": simulation.interval,
        "confidence": CONFIDENCE,
        "method": "Wilson" if simulation.is_chance else "Student's t",
        "n": simulation.n,
        "seed": simulation.seed,
        "spread": simulation.spread,
        **table_data(table, view, False),
        "notes": simulation.notes,
    }
