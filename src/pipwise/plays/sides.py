"""What the sides of a play are called. `names` are in order of side, and a side that has none goes by its number."""

from collections.abc import Sequence

from pipwise.errors import capitalised, in_a_row
from pipwise.render.seats import sides_words


def side_name(side: int, names: Sequence[str]) -> str:
    """Within a sentence."""
    return "".join(names[side : side + 1]) or f"side {side}"


def side_title(side: int, names: Sequence[str]) -> str:
    """At the start of a line. A name with capitals of its own is left as it is."""
    name = side_name(side, names)
    return capitalised(name) if name.partition(" ")[0].islower() else name


def sides_named(sides: Sequence[int], names: Sequence[str]) -> str:
    return in_a_row([side_name(side, names) for side in sides]) if sides and any(names) else sides_words(sides)
