"""What the sides of a play are called. `names` are in order of side, and a side that has none goes by its number."""

from collections.abc import Mapping, Sequence
from typing import Any

from pipwise.errors import capitalised, in_a_row
from pipwise.language.rules import AnyRule
from pipwise.render.seats import sides_words


def names_in(rule: AnyRule, values: Mapping[str, Any]) -> list[str]:
    """The rule's `side_names`, or else the list of names by which it counts its sides. Twins keep their numbers."""
    counted_by = rule.options.get("sides")
    given = rule.options.get("side_names") or (values[counted_by] if isinstance(counted_by, str) else ())
    if not isinstance(given, list | tuple):
        return []
    names = [" ".join(each.split()) if isinstance(each, str) else "" for each in given]
    return [name * (names.count(name) == 1) for name in names]


def side_name(side: int, names: Sequence[str]) -> str:
    """Within a sentence."""
    return "".join(names[side : side + 1]) or f"side {side}"


def side_title(side: int, names: Sequence[str]) -> str:
    """At the start of a line. A name with capitals of its own is left as it is."""
    name = side_name(side, names)
    return capitalised(name) if name.partition(" ")[0].islower() else name


def sides_named(sides: Sequence[int], names: Sequence[str]) -> str:
    return in_a_row([side_name(side, names) for side in sides]) if sides and any(names) else sides_words(sides)
