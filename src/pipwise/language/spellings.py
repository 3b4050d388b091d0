"""The other ways in which people spell a name."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from pipwise.errors import PipwiseError

_AMERICAN = re.compile(r"(?<=fen)s(?=e)|(arm|ard|behavi|col|fav|ferv|harb|hon|hum|lab|neighb|rum|splend|val|vig)or")
_JOINTS = re.compile(r"(?<=[a-z0-9])(?=[A-Z][A-Za-z])|(?<=[a-z])(?=[A-Z]$)|(?<=[A-Z])(?=[A-Z][a-z]{2})|_+")


def spaced(name: str) -> str:
    """`foe_health` and `foeHealth` as "foe health". Capitals stay in an abbreviation, as in "foe HP"."""
    parts = [part for part in _JOINTS.split(name) if part]
    if not name.isidentifier() or len(parts) < 2:
        return parts[0] if parts and name.isidentifier() else name
    return " ".join(part if part.isupper() and not name.isupper() else part.lower() for part in parts)


def british(text: str) -> str:
    """Text in small letters, with defense as defence, armor as armour, and the like."""
    return _AMERICAN.sub(lambda found: f"{found[1]}our" if found[1] else "c", text.casefold())


def _joined(name: str) -> str:
    return name.strip().replace("-", "_")


def name_meant(spelt: str, known: Iterable[str], *, plurals: bool = False) -> str | None:
    """The one known name that this is: as typed, or else with hyphens, in any case, or in the other spelling."""
    names = list(known)
    ways: list[Callable[[str], str]] = [str, _joined, lambda name: _joined(name).casefold()]
    ways.append(lambda name: british(_joined(name)).removesuffix("s" * plurals))
    for same in ways:
        if len(found := [name for name in names if same(name) == same(spelt)]) == 1:
            return found[0]
    return None


def respelt(given: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    """The values under the names that are meant. Other names are kept."""
    values: dict[str, Any] = {}
    for spelt, value in given.items():
        name = spelt if spelt in known else name_meant(str(spelt), known) or str(spelt)
        if name in values:
            raise PipwiseError(f"{name} is given twice, in two spellings", f"Write it only as {name}.")
        values[name] = value
    return values


def folded(name: str) -> str:
    """What two spellings of one name have in common."""
    return " ".join(unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold()).split())


def find(name: str, among: Iterable[str]) -> str | None:
    """The known spelling of `name`."""
    known = list(among)
    return name if name in known else next((each for each in known if folded(each) == folded(name)), None)
