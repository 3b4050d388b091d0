"""Picks rows of a roster by their names."""

import re
from collections.abc import Collection, Sequence

from pipwise.errors import PipwiseError, suggest
from pipwise.language.spellings import find

_COUNTED = re.compile(r"([1-9]\d?) +(.+)")
_MOST_COMMAS = 5


def picked(wanted: str | Sequence[str] | None, names: Collection[str], source: str) -> list[str]:
    """The names as the roster spells them. Text has commas between them, and `3 Goblin` stands for three."""
    if wanted is None:
        return list(names)
    found: list[str] = []
    pieces = [piece.strip() for piece in (wanted.split(",") if isinstance(wanted, str) else wanted)]
    while pieces:
        longest = min(len(pieces), _MOST_COMMAS + 1) if isinstance(wanted, str) else 1
        for length in range(longest, 0, -1):  # A name may have commas of its own.
            if copies := _copies(", ".join(pieces[:length]), names) or _copies(",".join(pieces[:length]), names):
                break
        else:
            name = _COUNTED.sub(r"\2", pieces[0])
            raise PipwiseError(f"{source} has no row named {name or 'nothing'}", suggest(name, names, "names"))
        found += copies
        del pieces[:length]
    if not found:
        raise PipwiseError(f"no row of {source} is named", "Name at least one, or give the whole roster.")
    return found


def _copies(text: str, names: Collection[str]) -> list[str]:
    if name := find(text, names):
        return [name]
    counted = _COUNTED.fullmatch(text)
    return [name] * int(counted[1]) if counted and (name := find(counted[2], names)) else []
