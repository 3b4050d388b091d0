"""What a reader of tables and reviews must know about a side that slips."""

from collections.abc import Collection

from pipwise.explore.explorer import Explorer


def slip_notes(explorer: Explorer, sides: Collection[int] = (0, 1)) -> list[str]:
    slipping = explorer.slipping_sides().intersection(sides)
    notes = [
        f"Side {side} slips. The options named are those it takes when it does not slip; the figures allow for slips."
        for side in sorted(slipping)
    ]
    if slipping and explorer.graph.columns:
        notes.append("In secret, its pick is the one that it means to make. It may still slip to another.")
    return notes
