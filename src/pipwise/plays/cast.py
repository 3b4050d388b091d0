"""The objects that a play has met, so that each twin keeps its number from first to last."""

import re
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any

from pipwise.errors import without_addresses
from pipwise.language.labels import Lineup, Mark, is_record, is_worded, naming, parts, records_in, title
from pipwise.language.objects import SCALARS, attributes_of, is_frozen

_DEEPEST = 3
_LONGEST_GROUP = 200
_MOST_GROUPS = 500

Path = tuple[Hashable, ...]


class Cast:
    """For one run of a rule. `variables` gives those of the running rules, each under a key of its own.

    Twins are numbered in the order of the list that the rule keeps them in. Which object is which is no part of what a
    side sees, so a cast is only for play in which nothing has yet been hidden.
    """

    def __init__(self, variables: Callable[[], Mapping[Hashable, Any]]) -> None:
        self._variables = variables
        self._met: dict[int, tuple[Any, dict[Any, Any]]] = {}
        """By identity: each object, which is kept so that no other can take its place, and its first plain fields."""
        self._numbers: dict[int, int] = {}
        self._counts = Counter[Hashable]()
        self._groups: dict[Path, list[Any]] = {}

    def meet(self, values: Sequence[Any], is_choice: bool = False) -> None:
        """Take note of options or faces. Records that cannot change get numbers only where one is to be chosen."""
        if SCALARS.issuperset(map(type, values)) or len(values) > _LONGEST_GROUP:
            return
        offered = {id(each): each for each in records_in(values) if _may_be_twin(each, is_choice)}
        outer = {key: offered.pop(key) for key in map(id, values) if key in offered}
        for layer in (offered, outer):  # Attacks on two twins are no twins themselves, once those have numbers.
            self._meet(layer)

    def _meet(self, offered: dict[int, Any]) -> None:
        unnumbered = [each for key, each in offered.items() if key not in self._numbers]
        kins = list(map(_kin, unnumbered))
        wanted = self._with_twins(unnumbered, kins) | (self._counts.keys() & kins)
        kept = {_kin(each) for each in unnumbered if id(each) not in self._met and not _is_sealed(each)}
        if not (wanted or kept):
            return
        variables = self._variables()
        groups = sorted(_groups_in(variables, ()), key=lambda group: -len(group[1]))[:_MOST_GROUPS]
        groups = [(path, members) for path, members in groups if (wanted | kept) & set(map(_kin, members))]
        held = {id(each): each for _, members in groups for each in members}
        others = [each for each in held.values() if _kin(each) in kept]
        wanted |= self._kept_twins(others)
        lasting = {*held, *map(id, variables.values())}  # The rest are made for this pause alone.
        for path, members in (*groups, ((), [each for key, each in offered.items() if key in lasting])):
            self._number(path, members, wanted)
        for each in (*unnumbered, *others):
            self._note(each)

    def _with_twins(self, records: list[Any], kins: list[Hashable]) -> set[Hashable]:
        """The kin of those that share a name, or that have none and are alike in every way."""
        sizes, line = Counter(kins), self.lineup(()).line
        looks = Counter(
            (kin, "" if isinstance(kin, str) and not _is_sealed(each) else line(each))
            for each, kin in zip(records, kins, strict=True)
            if sizes[kin] > 1
        )
        return {kin for (kin, _), count in looks.items() if count > 1}

    def _kept_twins(self, records: list[Any]) -> set[Hashable]:
        """As `_with_twins`, for those that need not be on offer. A few like cards in a deck are not enough."""
        looks: dict[Hashable, list[str]] = {}
        for each in records:
            kin = _kin(each)
            looks.setdefault(kin, []).append("" if isinstance(kin, str) else self.lineup(()).line(each))
        return {kin for kin, alike in looks.items() if len(alike) > 1 and 2 * len(set(alike)) <= len(alike) + 1}

    def _note(self, record: Any) -> None:
        if id(record) not in self._met:
            self._met[id(record)] = record, _plain_fields(record)

    def _number(self, path: Path, members: list[Any], wanted: set[Hashable]) -> None:
        """One that has taken another's place in a list, as a changed copy does, takes its number too."""
        before, here = self._groups.get(path, []), set(map(id, members))
        self._groups[path] = members
        for at, each in enumerate(members):
            if id(each) in self._numbers or (kin := _kin(each)) not in wanted:
                continue
            self._note(each)
            old = before[at] if len(before) == len(members) else each
            if id(old) in self._numbers and id(old) not in here and _kin(old) == kin:
                self._numbers[id(each)] = self._numbers[id(old)]
                self._met[id(each)] = each, self._met[id(old)][1]
            else:
                self._counts[kin] += 1
                self._numbers[id(each)] = self._counts[kin]

    def mark(self, record: Any) -> Mark:
        if id(record) not in self._met:
            return Mark()
        first, now = self._met[id(record)][1], _plain_fields(record)
        return Mark(self._numbers.get(id(record)), frozenset(name for name in now if now[name] != first.get(name)))

    def lineup(self, values: Sequence[Any]) -> Lineup:
        return Lineup(values, self.mark)

    def retold(self, text: str) -> str:
        """Narration in which Python has written out an object, with that object's name in its place."""
        if " at 0x" not in text and not re.search(r"\w\(\w+=", text):
            return text
        variables = self._variables()
        kept = [each for _, members in _groups_in(variables, ()) for each in members]
        meant: dict[str, dict[int, Any]] = {}
        for each in (*kept, *filter(is_record, variables.values())):
            if not is_worded(each) and not isinstance(each, Mapping) and type(each).__name__ in text:
                meant.setdefault(repr(each), {})[id(each)] = each
        for written in sorted(meant, key=len, reverse=True):
            if written in text:
                first, *others = meant[written].values()
                self.meet([first])
                text = text.replace(written, (Lineup([first]) if others else self.lineup([first])).name(0))
        return without_addresses(text)


def _is_sealed(record: Any) -> bool:
    kind: type = type(record)
    return isinstance(record, tuple) or is_frozen(kind)


def _may_be_twin(record: Any, is_choice: bool) -> bool:
    if _is_sealed(record):
        return is_choice and not is_worded(record)
    return bool(title(record))


def _plain_fields(record: Any) -> dict[Any, Any]:
    return {name: value for name, value in parts(record).items() if type(value) in SCALARS}


def _kin(record: Any) -> Hashable:
    """What twins have in common. Their own words may hold figures that change."""
    if (named := naming(record)) and (not is_worded(record) or named[1] in title(record)):
        return named[1]
    return type(record).__name__, re.sub(r"-?\d+", "", title(record))


def _groups_in(holder: Mapping[Any, Any], path: Path) -> Iterator[tuple[Path, list[Any]]]:
    """The records of each list or the like that these values hold, or lead to, with the way there."""
    for key, value in holder.items():
        if type(value) in SCALARS:
            continue
        if is_listing := type(value) in (list, tuple, dict, deque, set):
            if len(value) > _LONGEST_GROUP:
                continue
            inner = value if type(value) is dict else dict(enumerate(value))
        else:
            inner = attributes_of(value) if is_record(value) else {}
        if is_listing and (members := [each for each in inner.values() if is_record(each)]):
            yield (*path, key), members
        if len(path) < _DEEPEST:
            yield from _groups_in(inner, (*path, key))
