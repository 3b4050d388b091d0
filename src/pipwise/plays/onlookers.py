"""Works out what a side can be told beyond its bare sights: whatever is the same in every play that fits them.

An onlooker is given the sights and nothing else of the real play, so it cannot give a secret away. Its work is counted
in steps, so even the point at which it gives up depends on the sights alone.
"""

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import takewhile
from typing import NamedTuple, TypeVar

from pipwise.errors import LimitError
from pipwise.language.pauses import Audience, Choice, Handful, Picks, Reveal, Roll, sees
from pipwise.language.sights import Sight, asked, look_of
from pipwise.limits import Watch
from pipwise.plays.players import Halt, Part
from pipwise.plays.steps import Kind, kind_of
from pipwise.plays.worlds import (
    AstrayError,
    Leg,
    Remark,
    Worlds,
    answers_like,
    every_answer,
    in_rule_order,
    parts_as_seen,
    unheard,
)

T = TypeVar("T")
Remarks = tuple[Remark, ...]

MOST_WORK = 10_000
"""Between one sight and the next."""


class Setting(NamedTuple):
    """What lies behind a sight. Each is None where that is not known."""

    kind: Kind | None = None
    name: str | None = None
    """The prompt, or the name of the dice."""
    seen_by: Audience = None


class Telling(NamedTuple):
    """What can be told with one sight."""

    remarks: Remarks
    """They come before it."""
    setting: Setting


class _Cue(NamedTuple):
    sight: Sight
    setting: Setting


@dataclass(frozen=True, slots=True)
class _World:
    coming: tuple[Remark | _Cue, ...]
    """What is still to happen before the pause is answered."""
    state: Hashable
    picks: Picks
    """At a reveal, the pick that has been seen."""
    leg: Leg = field(compare=False)


class _Lost(Halt):
    """There are too many possible plays to follow."""


class Onlooker:
    """Follows one side, from the first hidden pause on. A `side` that is neither 0 nor 1 sees what both see."""

    def __init__(self, worlds: Callable[[], Worlds], side: int) -> None:
        self._first_worlds, self._side = worlds, side
        self._watch, self._work = Watch(), 0
        self._begin(())

    def _begin(self, opening: Sequence[Picks]) -> None:
        self._opening, self._sights, self._tellings = opening, list[Sight](), list[Telling]()
        self._worlds: Worlds | None = self._first_worlds()
        self._possible: list[_World] | None = None
        self._fronts: dict[_World, Remarks] | None = None

    def tellings(self, opening: Sequence[Picks], sights: Sequence[Sight]) -> list[Telling]:
        """One for each sight, as far as it can follow them. `opening` has the answers before the first hidden pause."""
        if opening != self._opening or sights[: len(self._sights)] != self._sights:
            self._begin(opening)
        while len(sights) > (at := len(self._sights)):
            if telling := self._attempt(lambda worlds: self._take(worlds, sights[at])):
                self._tellings.append(telling)
            self._sights.append(sights[at])
        return self._tellings

    def before_end(self) -> Remarks | None:
        """What follows the last sight, in a play that is over. None if it cannot follow."""
        fronts = self._attempt(self._ahead) or {}
        ends = [remarks for world, remarks in fronts.items() if not (world.coming or world.leg.pause)]
        return reduce(_common, ends) if ends else None

    def before_dice(self) -> Remarks | None:
        """What follows the last sight, if the next is sure to be a result of dice that the side knows. Else None."""
        fronts, known = self._attempt(self._ahead) or {}, set()
        for world in fronts:
            if world.coming or not isinstance(dice := world.leg.pause, Roll | Handful):
                return None
            known.add((kind_of(dice), dice.name, dice.die.name, look_of(dice.die.faces), dice.die.weights))
        return reduce(_common, fronts.values()) if len(known) == 1 else None

    def _attempt(self, work: Callable[[Worlds], T]) -> T | None:
        while worlds := self._worlds:
            try:
                with unheard(), worlds.running() as self._watch:
                    if self._possible is None:
                        self._catch_up(worlds)
                    found = work(worlds)
            except AstrayError as astray:
                self._worlds, self._possible, self._fronts = astray.others, None, None
            except (_Lost, LimitError):
                self._worlds = None
            else:
                return found
        return None

    def _catch_up(self, worlds: Worlds) -> None:
        if not (leg := worlds.at(self._opening)):
            raise _Lost
        self._possible = [self._world(leg._replace(happenings=()))]
        for sight in self._sights:
            self._take(worlds, sight)

    def _take(self, worlds: Worlds, sight: Sight) -> Telling:
        """Keep the worlds in which this sight comes next."""
        fitting = [
            (remarks, setting, onward)
            for world, remarks in self._ahead(worlds).items()
            for setting, onward in self._past(worlds, world, sight)
        ]
        if not fitting:
            raise _Lost
        heard, settings, possible = zip(*fitting, strict=True)
        self._possible, self._fronts = [*dict.fromkeys(filter(None, possible))], None
        agreed = (each[0] if len(set(each)) == 1 else None for each in zip(*settings, strict=True))
        return Telling(reduce(_common, heard), Setting(*agreed))

    def _ahead(self, worlds: Worlds) -> dict[_World, Remarks]:
        """Each world at its next sight or its end, with the remarks that are made on every way there."""
        if self._fronts is not None:
            return self._fronts
        heard: dict[_World, Remarks] = {}
        waiting = deque[_World]()

        def reach(world: _World, remarks: Remarks) -> None:
            lead = [each for each in takewhile(lambda each: type(each) is Remark, world.coming) if type(each) is Remark]
            world, remarks = replace(world, coming=world.coming[len(lead) :]), (*remarks, *lead)
            if heard.get(world) != (remarks := _common(heard.get(world, remarks), remarks)):
                heard[world] = remarks
                waiting.extend([world] * self._is_hidden(world))

        self._work = 0
        for world in self._possible or ():
            reach(world, ())
        while waiting:
            world = waiting.popleft()
            if (answers := every_answer(self._part(world), MOST_WORK - self._work)) is None:
                raise _Lost
            for picks in answers:
                if onward := self._after(worlds, world, picks):
                    reach(onward, heard[world])
        self._work, self._fronts = 0, {world: heard[world] for world in heard if not self._is_hidden(world)}
        return self._fronts

    def _past(self, worlds: Worlds, world: _World, sight: Sight) -> Iterator[tuple[Setting, _World | None]]:
        """Each way in which the world gives this sight next."""
        self._watch.steps += 1
        if world.coming:
            if isinstance(cue := world.coming[0], _Cue) and cue.sight == sight:
                yield cue.setting, replace(world, coming=world.coming[1:])
        elif pause := world.leg.pause:
            part, is_reveal = self._part(world), isinstance(pause, Reveal)
            if isinstance(part, Choice):
                setting = Setting("reveal" if is_reveal else "choice", part.prompt, part.seen_by)
            else:
                setting = Setting(kind_of(part), part.name, part.seen_by)
            for picks in answers_like(part, sight, self._side):
                if is_reveal and not world.picks:
                    yield setting, replace(world, picks=picks)
                else:
                    yield setting, self._after(worlds, world, in_rule_order(pause, self._side, world.picks + picks))

    def _after(self, worlds: Worlds, world: _World, picks: Picks) -> _World | None:
        leg = worlds.after(world.leg, picks)
        self._watch.steps += 1
        self._work += (leg or world.leg).work
        if self._work > MOST_WORK:
            raise _Lost
        return leg and self._world(leg)

    def _world(self, leg: Leg) -> _World:
        coming: list[Remark | _Cue] = []
        for each in leg.happenings:
            if isinstance(each, Remark):
                coming.append(each)
            elif sees(self._side, each.to):
                coming += [_Cue(sight, Setting("show", None, each.to)) for sight in each.sights]
        setting = Setting("reveal" if isinstance(leg.pause, Reveal) else "choice")
        coming += [_Cue(sight, setting) for sight in asked(leg.pause, self._side)] if leg.pause else []
        return _World(tuple(coming), leg.state, (), leg)

    def _part(self, world: _World) -> Part:
        assert world.leg.pause
        return parts_as_seen(world.leg.pause, self._side)[len(world.picks)]

    def _is_hidden(self, world: _World) -> bool:
        """Whether it waits at a pause that the side does not see."""
        return not world.coming and world.leg.pause is not None and not sees(self._side, world.leg.pause.seen_by)


def _common(some: Remarks, others: Remarks) -> Remarks:
    """Those of `some` that are among the others too."""
    if some == others:
        return some
    left, kept = Counter(others), []
    for remark in some:
        left[remark] -= 1
        kept += [remark] * (left[remark] >= 0)
    return tuple(kept)
