"""What a reader of tables and reviews must know about a side that slips."""

from collections.abc import Collection

from pipwise.explore.explorer import Explorer
from pipwise.language.seats import MOST_SIDES


def slip_notes(explorer: Explorer, sides: Collection[int] = range(MOST_SIDES)) -> list[str]:
    slipping = explorer.slipping_sides().intersection(sides)
    notes = [
        f"Side {side} slips. The options named are those it takes when it does not slip; the figures allow for slips."
        for side in sorted(slipping)
    ]
    if slipping and explorer.graph.columns:
        notes.append("In secret, its pick is the one that it means to make. It may still slip to another.")
    return notes
