"""The menu that says how wide a bound will do for a rule with secrets."""

from collections.abc import Callable
from itertools import pairwise

from nicegui import ui

from pipwise.workbench.parts.basics import menu

_STEPS = ("0.0001", "0.001", "0.01", "0.1")
_WORDS = {"": "as tight as can be", **{step: f"within {step}" for step in _STEPS}}
_HELP = "The most by which the score may be out. A wider bound solves a large rule with secrets sooner."


def tolerance_menu(tolerance: str, on_change: Callable[[str], None]) -> ui.select:
    made = menu("Tolerance", _WORDS, tolerance, on_change)
    made.props["title"] = _HELP
    return made


def wider(tolerance: str) -> str | None:
    """The next to try when the work takes too long."""
    if tolerance in _STEPS:
        return dict(pairwise(_STEPS)).get(tolerance)
    return None if tolerance else "0.01"
