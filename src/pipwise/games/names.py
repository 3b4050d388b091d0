"""What the fighters of a party and its foes are called."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pipwise import Param

Name = Annotated[str, Param(help="What they are called in play")]
Entries = Sequence[Mapping[str, Any]]


def given_names(entries: Entries, nameless: str) -> list[str]:
    """The name of each, or the word for one that has none."""
    return [" ".join(entry.get("name", "").split()) or nameless for entry in entries]


def own_names(entries: Entries, nameless: str) -> list[str]:
    """A different name for each. Twins are numbered, as in Goblin 1 and Goblin 2."""
    given = given_names(entries, nameless)
    names: list[str] = []
    for name in given:
        free = [f"{name} {n}" for n in range(1, len(given) + 1) if f"{name} {n}" not in given + names]
        names.append(name if given.count(name) == 1 else free[0])
    return names


def roll_call(entries: Entries, nameless: str) -> str:
    """Everyone in a few words, as in "Troll and Goblin (3)"."""
    counts = Counter(given_names(entries, nameless))
    *others, last = (name if count == 1 else f"{name} ({count})" for name, count in counts.items())
    return f"{', '.join(others)} and {last}" if others else last
