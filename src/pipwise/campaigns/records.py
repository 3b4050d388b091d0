"""What a campaign holds, as plain data that needs no game's code. docs/campaign-format.md describes it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple, Self

FORMAT = 2
"""The version of the file and of its export."""

ROLES = ("character", "foe", "shared", "rulings")
_KINDS = {
    bool: "true or false",
    int: "a whole number",
    str: "text",
    list: "a list",
    dict: "an object",
    type(None): "null",
}


class MalformedError(Exception):
    """Data is not what the format says. The argument says how."""


def part(data: Any, name: str, *kinds: type, each: type = object) -> Any:
    """`data[name]`, which must be of one of `kinds`, and if it is a list, hold only `each`."""
    if not isinstance(data, dict) or name not in data:
        raise MalformedError(f'"{name}" is missing')
    value = data[name]
    if type(value) not in kinds or (type(value) is list and not all(isinstance(item, each) for item in value)):
        of = " of texts" * (each is str)
        raise MalformedError(f'"{name}" should be {" or ".join(_KINDS[kind] for kind in kinds)}{of}')
    return value


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Record(NamedTuple):
    """One sheet, or the rulings of one game."""

    id: int
    """Sheets are shown in this order."""
    name: str
    """For a shared sheet, its heading. Empty for rulings."""
    game: str
    role: str
    fields: dict[str, Any]
    derived: dict[str, Any]
    """What the sheet's properties gave when it was last written."""
    secret: list[str]
    """The fields that only the game master sees."""

    @classmethod
    def read(cls, data: Any) -> Self:
        if (role := part(data, "role", str)) not in ROLES:
            raise MalformedError(f"there is no role {role!r}")
        if not 0 < (number := part(data, "id", int)) < 1 << 62:
            raise MalformedError(f"no sheet has the id {number}")
        names, values = (part(data, "name", str), part(data, "game", str)), part(data, "fields", dict)
        return cls(number, *names, role, values, part(data, "derived", dict), part(data, "secret", list, each=str))

    @property
    def is_named(self) -> bool:
        """Whether this is a character or a foe."""
        return self.role in ("character", "foe")

    def shown(self, secrets: bool = False) -> dict[str, Any]:
        """The fields and what follows from them."""
        return {
            name: value for name, value in (self.fields | self.derived).items() if secrets or name not in self.secret
        }


class Change(NamedTuple):
    """A record before and after an entry. None where it did not exist."""

    before: Record | None
    after: Record | None

    @property
    def record(self) -> Record:
        record = self.after or self.before
        assert record
        return record

    @classmethod
    def read(cls, data: Any) -> Self:
        before, after = (part(data, name, dict, type(None)) for name in cls._fields)
        if not (before or after) or (before and after and before.get("id") != after.get("id")):
            raise MalformedError("a change is not of one sheet")
        return cls(*(None if side is None else Record.read(side) for side in (before, after)))

    def data(self) -> dict[str, Any]:
        return {name: record and record._asdict() for name, record in self._asdict().items()}


class Told(NamedTuple):
    """One step of an action, as the log keeps it."""

    kind: str
    text: str
    side: int | None

    @classmethod
    def read(cls, data: Any) -> Self:
        return cls(part(data, "kind", str), part(data, "text", str), part(data, "side", int, type(None)))


@dataclass(frozen=True)
class Entry:
    """One entry of a campaign's log. As text it is the title and the steps."""

    number: int
    time: str
    title: str
    steps: tuple[Told, ...] = ()
    """Each has `kind`, `text` and `side`."""
    changes: tuple[Change, ...] = ()
    seed: int | None = None
    sides: tuple[str, ...] = ()
    """What the action called its sides, if it named them."""

    def __str__(self) -> str:
        return "\n".join([self.title, *(step.text for step in self.steps)])


def read_entry(data: Any) -> Entry:
    return Entry(
        part(data, "number", int),
        part(data, "time", str),
        part(data, "title", str),
        tuple(map(Told.read, part(data, "steps", list))),
        tuple(map(Change.read, part(data, "changes", list))),
        part(data, "seed", int, type(None)),
        tuple(part(data, "sides", list, each=str)),
    )


def entry_data(entry: Entry) -> dict[str, Any]:
    steps, changes = [step._asdict() for step in entry.steps], [change.data() for change in entry.changes]
    return vars(entry) | {"steps": steps, "changes": changes, "sides": list(entry.sides)}


class Answer(NamedTuple):
    """How one pause was answered, in words, so that it can be told whether the answer still fits."""

    asked: str
    given: list[str]


class Seating(NamedTuple):
    """What people do in an action."""

    people: list[int]
    """The sides that they take, in order."""
    real_dice: bool
    advise: bool

    @classmethod
    def read(cls, data: Any) -> Self:
        if (people := part(data, "people", list)) not in ([], [0], [1], [0, 1]):
            raise MalformedError('"people" should list the sides 0 and 1, or fewer')
        return cls(list(map(int, people)), part(data, "real_dice", bool), part(data, "advise", bool))


class Unfinished(NamedTuple):
    """An action that was begun and not ended."""

    key: str
    title: str
    actor: str
    action: str
    settings: dict[str, Any]
    """The action's parameters, as they were given."""
    seed: int
    answers: list[Answer]
    after: int
    """The number of the last entry when it was saved."""
    holder: str
    """The process that is at it, if any."""
    seating: Seating | None
    """None where that is not known."""
    sealed: str
    """The first of two secret picks, while the second is awaited. It is a digest, so that nobody reads it by chance."""

    @classmethod
    def read(cls, data: Any) -> Self:
        answers = [
            Answer(part(each, "asked", str), part(each, "given", list, each=str))
            for each in part(data, "answers", list)
        ]
        key, title, actor, action, holder = (part(data, n, str) for n in ("key", "title", "actor", "action", "holder"))
        settings, seed, after = part(data, "settings", dict), part(data, "seed", int), part(data, "after", int)
        seated, sealed = part(data, "seating", dict, type(None)), part(data, "sealed", str)
        seating = None if seated is None else Seating.read(seated)
        return cls(key, title, actor, action, settings, seed, answers, after, holder, seating, sealed)

    def data(self) -> dict[str, Any]:
        answers = [answer._asdict() for answer in self.answers]
        return self._asdict() | {"answers": answers, "seating": self.seating and self.seating._asdict()}


def changes_between(before: Mapping[int, Record], after: Mapping[int, Record]) -> tuple[Change, ...]:
    """What turns the one set of records into the other."""
    pairs = (Change(before.get(key), after.get(key)) for key in sorted({*before, *after}))
    return tuple(change for change in pairs if change.before != change.after)
