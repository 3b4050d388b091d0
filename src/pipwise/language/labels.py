"""Values in words. An object is told by its name, and by the fields that set it apart from those beside it.

All of it comes from what `sights.look_of` counts as seen: an object with words of its own is told by those alone.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cached_property, lru_cache
from inspect import getattr_static, unwrap
from types import SimpleNamespace
from typing import Any, NamedTuple

from pipwise.dice.die import lowest_first
from pipwise.errors import without_addresses
from pipwise.language.blame import is_users_class, is_users_file
from pipwise.language.objects import SCALARS, fields_held, is_unchangeable, layout_of
from pipwise.language.spellings import spaced

_NAMING = ("name", "title", "label")
_FEW_FIELDS = 4
_DEEPEST = 3
_SEQUENCES = (tuple, list, set, frozenset)


def label(value: Any) -> str:
    """A face or an option as text that depends on nothing else. Stored answers and the keys of JSON are these."""
    if isinstance(value, Enum) and type(value).__str__ in (Enum.__str__, int.__repr__, int.__str__):
        return value.value if isinstance(value.value, str) else str(value.name).lower().replace("_", " ")
    if type(value) in (tuple, list):
        nested = any(type(item) in (tuple, list) or " " in label(item) for item in value)
        return (", " if nested else " ").join(map(label, value)) or "none"
    if type(value) in (set, frozenset):
        return label(lowest_first(value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if callable(value) and hasattr(value, "__name__"):
        return str(value.__name__)
    text = "none" if value is None else str(value)
    return describe(value) if " at 0x" in text and is_record(value) else text


def describe(value: Any, *, sorts: bool = False) -> str:
    """One value with all its fields, as in "Goblin (hp 7, ac 15)". See `Lineup` for `sorts`."""
    return label(value) if type(value) in SCALARS else Lineup((), sorts=sorts).line(value)


def option_words(options: Sequence[Any]) -> list[str]:
    """A line for each option: an object's name and the fields that differ, and for twins their places, as in "#2"."""
    return Lineup(options).lines


@lru_cache(maxsize=1024)
def has_words(kind: type) -> bool:
    """Whether the user has written how it prints."""
    if not is_users_class(kind):
        return False
    codes = [getattr(unwrap(getattr(kind, name)), "__code__", None) for name in ("__str__", "__repr__")]
    return any(code and code.co_filename != "<string>" and is_users_file(code.co_filename) for code in codes)


def is_record(value: Any) -> bool:
    """Whether it is a mapping, a named tuple or an object of the user's."""
    kind: type = type(value)
    return kind not in SCALARS and _is_record_type(kind)


@lru_cache(maxsize=1024)
def _is_record_type(kind: Any) -> bool:
    if issubclass(kind, Enum | type):
        return False
    if issubclass(kind, Mapping | SimpleNamespace) or (issubclass(kind, tuple) and hasattr(kind, "_fields")):
        return True
    return is_users_class(kind) and (layout_of(kind) is object or has_words(kind))


def is_worded(record: Any) -> bool:
    kind: type = type(record)
    return has_words(kind)


def parts(record: Any) -> dict[Any, Any]:
    """A record's fields, but for those that it keeps private or leaves out of its `repr`."""
    if isinstance(record, Mapping):
        return dict(record)
    held = dict(zip(getattr(record, "_fields", ()), record, strict=False)) if isinstance(record, tuple) else None
    held = fields_held(record) if held is None else held
    if declared := _declared(record.__class__):
        held = {name: held[name] for name in (*declared, *held) if name in held and declared.get(name, True)}
    return {name: each for name, each in held.items() if not name.startswith("_")} or {
        name.lstrip("_"): each for name, each in held.items() if not isinstance(record, tuple)
    }


@lru_cache(maxsize=1024)
def _declared(kind: Any) -> dict[str, bool]:
    """The fields of a dataclass, and whether each is to be shown."""
    return {each.name: each.repr for each in fields(kind)} if is_dataclass(kind) else {}


@lru_cache(maxsize=1024)
def _of_class(kind: Any, field: str) -> Any:
    return getattr_static(kind, field, None)


def naming(record: Any) -> tuple[str, str] | None:
    """The field that holds a record's name, and that name. A class may give it for all its objects."""
    held = parts(record)
    for field in _NAMING:
        name = held[field] if field in held else _of_class(record.__class__, field)
        if isinstance(name, str | Enum) and label(name):
            return field, label(name)
    return None


def title(record: Any) -> str:
    """Its own words, its name, or its class. A mapping may have none."""
    if is_worded(record):
        return without_addresses(str(record))
    if named := naming(record):
        return named[1]
    return "" if isinstance(record, Mapping | SimpleNamespace) else type(record).__name__


def records_in(values: Iterable[Any], depth: int = _DEEPEST) -> Iterator[Any]:
    """Those among the values, in their sequences, and in the fields of records that have no name."""
    for value in values:
        if type(value) in SCALARS:
            continue
        if type(value) in _SEQUENCES:
            yield from records_in(value, depth - 1) if depth else ()
        elif is_record(value):
            yield value
            if depth and not is_worded(value) and not naming(value):
                held = parts(value)
                yield from records_in([*held, *held.values()], depth - 1)


class Mark(NamedTuple):
    """What a play has shown of one object."""

    number: int | None = None
    """Which of its twins it is."""
    changed: frozenset[Any] = frozenset()
    """The fields that are not as they were at first."""


def _unmarked(record: Any) -> Mark:
    return Mark()


class Lineup:
    """Words for values that are shown side by side, such as the options of a choice.

    With `sorts`, fields that have no declared order are put in order, since a side does not see in which they came.
    The `stale` fields may have changed since the moment that is told of, and are left out.
    """

    def __init__(
        self,
        values: Sequence[Any],
        marks: Callable[[Any], Mark] = _unmarked,
        sorts: bool = False,
        stale: Collection[str] = (),
    ) -> None:
        self.values, self._marks, self._sorts, self._stale = values, marks, sorts, stale

    @cached_property
    def lines(self) -> list[str]:
        """Each value in full. Where objects would read alike, all that share their name have their places too."""
        lines = list(map(self.line, self.values))
        counts = Counter(lines)
        if len(counts) == len(lines):
            return lines
        doubled = {brief for brief, line in zip(self._briefs, lines, strict=True) if counts[line] > 1}
        return [self._placed(line, at) if self._briefs[at] in doubled else line for at, line in enumerate(lines)]

    @cached_property
    def _briefs(self) -> list[str]:
        return [self._told(value, _DEEPEST, is_brief=True) for value in self.values]

    @cached_property
    def _brief_counts(self) -> Counter[str]:
        return Counter(self._briefs)

    def _unshared(self, at: int) -> str | None:
        """The value's name alone, if no other has it. A plain value needs no look at the others."""
        if not has_records(self.values[at]):
            return self.line(self.values[at])
        return self._briefs[at] if self._brief_counts[self._briefs[at]] == 1 else None

    def name(self, at: int) -> str:
        """A value as briefly as will tell it from the others."""
        return self._unshared(at) or self.lines[at]

    def kind(self, at: int) -> str:
        """As `name`, where it does not matter which of two like objects it is."""
        return self._unshared(at) or self.line(self.values[at])

    def lasting_name(self, at: int) -> str:
        """As `name`, for a value whose fields may have changed since it was picked."""
        if is_unchangeable(self.values[at]):
            return self.name(at)
        return self._unshared(at) or self._placed(self._briefs[at], at)

    def line(self, value: Any) -> str:
        return self._told(value, _DEEPEST, is_brief=False)

    def _placed(self, line: str, at: int) -> str:
        value = self.values[at]
        if not has_records(value):
            return line
        start = title(value) if is_record(value) else ""
        start = start if start and line.startswith(f"{start} (") else line
        return f"{start} #{at + 1}{line[len(start) :]}"

    @cached_property
    def _differing(self) -> set[Any] | None:
        """The fields in which the records differ. None if there are no records to compare."""
        found: dict[Any, set[str]] = {}
        alone = Lineup((), self._marks, self._sorts)
        for record in records_in(self.values):
            for field, value in ({} if is_worded(record) else parts(record)).items():
                found.setdefault(field, set()).add(alone._told(value, 1, is_brief=True))
        return {field for field, told in found.items() if len(told) > 1} if self.values else None

    def _told(self, value: Any, depth: int, is_brief: bool) -> str:
        if type(value) in SCALARS:
            return f"{value:.10g}" if type(value) is float and depth < _DEEPEST else label(value)
        if is_record(value):
            return self._record(value, depth, is_brief)
        if type(value) not in _SEQUENCES:
            return without_addresses(label(value))
        if depth < 0:
            return "..."
        if not has_records(value):
            return without_addresses(label(value))
        told = [self._told(item, depth - (type(item) in _SEQUENCES), is_brief) for item in value]
        is_order = len(told) == 2 and type(value) is tuple and isinstance(value[0], str | Enum)
        return (" " if is_order else ", ").join(told if isinstance(value, tuple | list) else sorted(told))

    def _record(self, record: Any, depth: int, is_brief: bool) -> str:
        mark = self._marks(record)
        head = _numbered(record, mark.number)
        if is_worded(record):
            return head
        named = naming(record)
        is_known = bool(named or mark.number)
        if depth <= 0 or (is_known and is_brief):
            return head or "..."
        held = {field: value for field, value in parts(record).items() if not named or field != named[0]}
        held = {field: value for field, value in held.items() if field not in self._stale}
        if self._differing is not None:
            telling = {field: value for field, value in held.items() if field in self._differing | mark.changed}
            held = telling if is_known or (telling and len(held) > _FEW_FIELDS) else held
        told = [self._field(field, value, depth - 1, is_brief or is_known) for field, value in held.items()]
        has_order = is_dataclass(record) or isinstance(record, tuple)
        listed = ", ".join(sorted(told) if self._sorts and not has_order else told)
        return f"{head} ({listed})" if head and listed else head or listed or "none"

    def _field(self, field: Any, value: Any, depth: int, is_brief: bool) -> str:
        name = spaced(field) if type(field) is str else self._told(field, depth, is_brief=True)
        told = self._told(value, depth, is_brief)
        is_listing = type(value) in _SEQUENCES or (is_record(value) and not title(value))
        return f"{name} ({told})" if is_listing and ", " in told else f"{name} {told}"


def has_records(value: Any, depth: int = 2 * _DEEPEST) -> bool:
    """Whether it is or holds one. A sequence that goes deeper than any game's, as by holding itself, counts."""
    if type(value) in _SEQUENCES:
        return not depth or any(type(item) not in SCALARS and has_records(item, depth - 1) for item in value)
    return is_record(value)


def _numbered(record: Any, number: int | None) -> str:
    """The number follows the name, also where that is only a part of the record's own words."""
    words = title(record)
    if number is None:
        return words
    named = naming(record)
    found = re.search(rf"(?<!\w){re.escape(named[1])}(?!\w)", words) if named else None
    end = found.end() if found else len(words)
    return f"{words[:end]} {'no. ' * (not words[:end][-1:].isalpha())}{number}{words[end:]}".strip()
