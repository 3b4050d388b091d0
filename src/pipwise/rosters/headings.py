"""Matches the headings of columns to a rule's parameters."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from difflib import SequenceMatcher
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

from pipwise.errors import PipwiseError, suggest
from pipwise.language.params import REQUIRED, Param, Parameter
from pipwise.rosters.kinds import core_of
from pipwise.rosters.sides import Owner, Words, is_person, loosely, marked, owners_of, words_of

THE_NAMES = "the names"
"""What a column is assigned to if it has the names of the entries. "name" will do, unless that is a parameter."""

_NAMES = ("name", "names", "nom", "nombre", "nome", "naam", "navn", "namn", "nimi", "nazwa", "имя")
_THINGS = ("unit", "creature", "fighter", "model", "figure", "title", "label", "entry", "who", "npc", "pc")
_KIN = ({"attack", "offence"}, {"armour", "defence"}, {"health", "life", "vitality", "wound"})
_BRACKETS = re.compile(r"\([^()]*\)|\[[^][]*\]|\{[^{}]*\}")
_LONGEST = 100
_ALIKE = 0.8


class Slot(NamedTuple):
    """What one column can fill: a parameter, or one part of it, such as the speed among four stats."""

    name: str
    part: str = ""

    def __str__(self) -> str:
        return f"{self.part} in {self.name}" if self.part else self.name


class Match(NamedTuple):
    """What a heading stands for. Of two headings for one slot, the less loose counts."""

    slot: Slot
    looseness: int


def parts_of(parameter: Parameter) -> dict[str, Parameter]:
    """The fields of a record, or the items of a tuple whose help ends by listing them."""
    core = core_of(parameter.kind)
    if get_origin(core) is tuple and Ellipsis not in (items := get_args(core)) and len(items) > 1:
        listed = re.search(r"((?:\w+, )*\w+),? and (\w+)\.?$", parameter.about.help)
        names = [*listed[1].split(", "), listed[2]] if listed else []
        kinds = dict(zip(names, items, strict=True)) if len(set(names)) == len(items) == len(names) else {}
    elif isinstance(core, type) and (is_dataclass(core) or issubclass(core, tuple | dict)):
        try:
            hints = get_type_hints(core, include_extras=True)
        except NameError:
            hints = {}
        names = [field.name for field in fields(core) if field.init] if is_dataclass(core) else list(hints)
        kinds = {name: hints.get(name, Any) for name in getattr(core, "_fields", names)}
    else:
        kinds = {}
    return {name: Parameter(name, REQUIRED, kind, Param()) for name, kind in kinds.items()}


def naming_rank(heading: str) -> int | None:
    """How surely a heading is that of the names, from 0 for surest; None if it is not."""
    words = words_of(_BRACKETS.sub(" ", heading[:_LONGEST]))
    if len(words) == 1 and words[0] in _NAMES:
        return 0
    if len(words) == 2 and words[1] in _NAMES and (is_person(words[:1]) or words[0] in _THINGS):
        return 1
    if is_person(words) or (len(words) == 1 and words[0].removesuffix("s") in _THINGS):
        return 2
    return 3 if len(words) == 2 and words[1] in _NAMES else None


class Matcher:
    """Reads headings for one side of a rule."""

    def __init__(
        self, parameters: Mapping[str, Parameter], opponent: bool, assigned: Iterable[tuple[str, str]] = ()
    ) -> None:
        """`assigned` pairs a heading with the parameter that its column gives, or with "" to leave it out."""
        self.side = int(opponent)
        self.owners = owners_of(parameters)
        self.slots: dict[Slot, Parameter] = {Slot(name): parameter for name, parameter in parameters.items()}
        self._stats = {Slot(name): owner for name, owner in self.owners.items()}
        for name, parameter in parameters.items():
            for part, described in parts_of(parameter).items():
                self.slots[Slot(name, part)] = described
                self._stats[Slot(name, part)] = Owner(self.owners[name].side, words_of(part))
        own, theirs = ({loosely(owner.stat) for owner in self.owners.values() if owner.side == side} for side in (0, 1))
        self._has_twins = bool(own & theirs)
        self._known: dict[str, Match | None] = {}
        self._assigned: dict[str, Slot | None] = {}
        self._names: str | None = None
        for heading, name in assigned:
            self._assign(heading, name)

    def _assign(self, heading: str, name: str) -> None:
        """The name is read as a heading would be. Of two for one heading, this side's counts."""
        found = self._match(name) if name and name != THE_NAMES else None
        if not found and name.lower() in (THE_NAMES, "name", "names"):
            self._names = heading_key(heading)
        elif name and not found:
            if self._of_other_side(name):
                return
            names = dict.fromkeys(slot.part or slot.name for slot in self.slots)
            hint = f"{suggest(name, names, 'parameters')} The heading comes first, and then the parameter."
            raise PipwiseError(f"the column {heading} cannot give {name}, which is no parameter of the rule", hint)
        slot, before = found and found.slot, self._assigned.get(key := heading_key(heading))
        if slot and before and slot != before and self.is_open(slot) == self.is_open(before):
            raise PipwiseError(f"the column {heading} is given to both {before} and {slot}", "Give it to one of them.")
        self._assigned[key] = slot if not before or (slot and self.is_open(slot)) else before

    def has_names(self, heading: str) -> bool:
        """Whether the column was assigned to the names."""
        return heading_key(heading) == self._names

    def is_left_out(self, heading: str) -> bool:
        """Whether the column was assigned to nothing."""
        return self._assigned.get(heading_key(heading), True) is None

    def knows(self, heading: str) -> bool:
        """Whether a heading names a parameter of either side, or its column was assigned or set aside."""
        return self._is_settled(heading) or bool(self.match(heading) or self.other_side(heading))

    def _is_settled(self, heading: str) -> bool:
        return _is_set_aside(heading) or heading_key(heading) in self._assigned

    def is_open(self, slot: Slot) -> bool:
        """Whether a heading that names no side may fill this slot."""
        side = self.owners[slot.name].side
        return side == self.side or (side is None and not (self.side and self._has_twins))

    def match(self, heading: str) -> Match | None:
        """The slot that a heading names. A heading that starts with # names none, unless it is assigned."""
        if heading not in self._known:
            if slot := self._assigned.get(heading_key(heading)):
                self._known[heading] = Match(slot, -1)
            else:
                self._known[heading] = None if self._is_settled(heading) else self._match(heading)
        return self._known[heading]

    def _match(self, heading: str) -> Match | None:
        whole, bare = words_of(heading), words_of(_BRACKETS.sub(" ", heading))
        ways = [(whole, "".join), (bare, "".join), (whole, loosely), (bare, loosely)]
        for looseness, (words, same) in enumerate(ways):
            if looseness % 2 and marked(whole).side not in (None, marked(bare).side, self.side):
                continue  # as in "Health (foe)"
            if words and (slot := self._slot(words, same)):
                return Match(slot, looseness // 2)
        return None

    def _slot(self, words: Words, same: Any) -> Slot | None:
        side, stat = marked(words)
        plain = [slot for slot, owner in self._stats.items() if owner.stat and same(owner.stat) == same(words)]
        in_full = [slot for slot in self.slots if same(words_of(f"{slot.name} {slot.part}")) == same(words)]
        stats = [slot for slot, owner in self._stats.items() if owner.stat and same(owner.stat) == same(stat)]
        for found in (
            [slot for slot in plain if self.is_open(slot) and not slot.part],
            [slot for slot in plain if self.is_open(slot)],
            [slot for slot in in_full if self.is_open(slot) or slot not in plain or not self.side],
            [slot for slot in stats if side is not None and self._stats[slot].side == side],
            [slot for slot in stats if side == self.side and self.is_open(slot)],
        ):
            if len(found) == 1:
                return found[0]
        return None

    def other_side(self, heading: str) -> Slot | None:
        """The slot that a heading would name, were that not the other side's."""
        return None if self._is_settled(heading) else self._of_other_side(heading)

    def _of_other_side(self, heading: str) -> Slot | None:
        words = loosely(words_of(_BRACKETS.sub(" ", heading)))
        found = (slot for slot, owner in self._stats.items() if loosely(owner.stat) == words and not self.is_open(slot))
        return next(found, None) if words else None

    def near(self, heading: str) -> list[Slot]:
        """The slots whose names a heading misspells, shortens, contains or rewords, the nearest first."""
        words = words_of(heading)
        if self._is_settled(heading) or not words:
            return []
        side, rest = marked(words_of(_BRACKETS.sub(" ", heading)))
        spelt, likeness = "".join(rest), {}
        for slot, owner in self._stats.items():
            stat = "".join(owner.stat)
            if stat and (self.is_open(slot) if side in (None, self.side) else owner.side == side):
                ratio = SequenceMatcher(None, spelt, stat).ratio()
                is_short = len(spelt) >= 3 and stat.startswith(spelt)
                is_shuffled = len(stat) > 3 and sorted(spelt) == sorted(stat)
                contains = {loosely((word,)) for word in owner.stat} <= {loosely((word,)) for word in words}
                is_kin = any({loosely(rest), loosely(owner.stat)} <= kin for kin in _KIN)
                if ratio >= _ALIKE or is_kin or is_short or is_shuffled or contains:
                    likeness[slot] = ratio
        return sorted(likeness, key=lambda slot: -likeness[slot])


def heading_key(heading: str) -> str:
    """A heading whatever its case, spaces and accents, which not every keyboard has."""
    letters = unicodedata.normalize("NFKD", heading.casefold())
    return "".join(sign for sign in letters if not (sign.isspace() or "\u0300" <= sign <= "\u036f"))


def _is_set_aside(heading: str) -> bool:
    return heading.startswith("#") or len(heading) > _LONGEST
