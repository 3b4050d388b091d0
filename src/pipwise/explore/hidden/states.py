"""The states of a rule with secrets, found as they are asked for, with what each side sees on the way between them.

A state holds no knowledge: a variable that is never read again has left it, though a side may still remember it.
"""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple

from pipwise.dice.exact import Exact
from pipwise.errors import LimitError
from pipwise.graph import CHANCE
from pipwise.language.blame import USER_FAULTS, blame
from pipwise.language.objects import SIMPLE
from pipwise.language.pauses import Audience, Pause, Picks, Reveal, Secret
from pipwise.language.sights import Showing, Sight, asked, has_words, look_of, seen, shown_to
from pipwise.limits import Watch
from pipwise.machine.answers import all_picks, choices_in, node_kind
from pipwise.machine.keys import Key
from pipwise.machine.machine import Machine
from pipwise.machine.states import Position, Stack, Step, is_unchangeable, request_of, site_of
from pipwise.machine.tokens import Fixed

Seen = tuple[tuple[int, ...], tuple[int, ...]]
"""For each side, some sights by their numbers."""

BEYOND = -1
"""Stands for whatever follows the tail that was cut off an exploding die."""

_NOTHING: Seen = ((), ())
_Onward = tuple[Step, Exact, tuple[Showing, ...]]


class Edge(NamedTuple):
    """An answer to a pause, and all that happens up to the next."""

    picks: Picks
    weight: int
    gain: Exact
    target: int
    sights: Seen
    """They end with the next pause's prompt and options, for a side that is asked there."""


class Turn(NamedTuple):
    """All that can happen at a pause. The edges are in the order of a graph's."""

    kind: int
    """As for the node of a graph."""
    total: int
    """The weight of certainty."""
    sizes: tuple[int, int]
    """How many options each side has, which is 1 if it is not asked."""
    edges: list[Edge]


class _Menu(NamedTuple):
    """What depends on the pause alone."""

    kind: int
    total: int
    sizes: tuple[int, int]
    answers: list[tuple[Picks, Any, int, Seen]]


class States:
    """Use it while the machine is `running`. Every option has its edge, whatever the policies are."""

    def __init__(self, machine: Machine, watch: Watch) -> None:
        self.machine, self.watch = machine, watch
        self.shown: Mapping[Secret, Audience] = {}
        """Who is to see these secrets, in place of those that the rule names. Set it before any turn is asked for."""
        self.positions: list[Position] = []
        self.is_over: list[bool] = []
        self.sights: list[Sight] = []
        self.turns: dict[int, Turn] = {}
        """Those that have been asked for."""
        self.blurred = ""
        """The words of two things that differ, but that a side takes for the same since it sees only those words."""
        self._may_blur = any(map(has_words, machine.constants.reach.classes)) or machine.constants.reach.open
        self._wholes: dict[Sight, Hashable] = {}
        self._numbers: dict[tuple[Step, Stack], int] = {}
        self._sight_numbers: dict[Sight, int] = {}
        self._asks: list[Seen] = []
        self._ways_in: list[tuple[int, Picks]] = []
        self._menus: dict[tuple[Fixed, Audience], _Menu] = {}
        self._asked: dict[Fixed, Seen] = {}
        self._steps: dict[Key, list[_Onward]] = {}
        """For the states of called rules, so that their code is run once whoever calls them."""

    def first(self) -> Edge:
        """From the start of the rule to its first pause."""
        return self._edge(BEYOND, (), 1, _NOTHING, self.machine.start(), self.machine.top)

    def turn(self, state: int) -> Turn:
        if (turn := self.turns.get(state)) is None:
            turn = self.turns[state] = self._explored(state)
        return turn

    def number(self, step: Step, stack: Stack) -> int | None:
        return self._numbers.get((step, stack))

    def pause(self, state: int) -> Pause:
        return self.machine.pause(self.positions[state])

    def trail(self, state: int) -> list[str]:
        """The rolls and choices of the play by which the state was found."""
        told = []
        while (way := self._ways_in[state])[0] != BEYOND:
            state = way[0]
            told.append(self.pause(state).tell(way[1]))
        return told[::-1]

    def _explored(self, state: int) -> Turn:
        machine, (step, stack) = self.machine, self.positions[state]
        edges: list[Edge] = []
        found: list[_Onward] = []
        picks: Picks | None = None
        try:
            site, pause, kept, riders = machine.snapshot(step)
            if self.shown and (secret := (site.place, pause.seen_by)) in self.shown:
                pause = pause._replace(seen_by=self.shown[secret])
            kind, total, sizes, answers = self._menu(step, pause)
            known, is_shared = self._steps.get(step), is_unchangeable(step)
            for at, (picks, answer, weight, sights) in enumerate(answers):
                self.watch.steps += 1
                if known:
                    onward, machine.gain, machine.shown = known[at]
                else:
                    machine.gain, machine.shown = 0, ()
                    onward = (
                        machine.settle(site.resume(answer, *kept), riders) if is_shared else machine.answer(step, picks)
                    )
                    found.append((onward, machine.gain, machine.shown))
                edges.append(self._edge(state, picks, weight, sights, onward, stack))
        except (LimitError, MemoryError):
            raise
        except USER_FAULTS as error:
            blamed = blame(error)
            blamed.trail = blamed.trail or [
                *self.trail(state),
                *([] if picks is None else [self.pause(state).tell(picks)]),
            ]
            blamed.place = blamed.place or self.positions[state].place
            raise blamed from blamed.__cause__
        if found and stack.below:
            self._steps[step] = found
        if kind == CHANCE and (tail := total - sum(edge.weight for edge in edges)):
            edges.append(Edge((), tail, 0, BEYOND, _NOTHING))
        return Turn(kind, total, sizes, edges)

    def _edge(self, source: int, picks: Picks, weight: int, sights: Seen, step: Step, stack: Stack) -> Edge:
        machine = self.machine
        there = machine.arrive(step, stack)
        if (target := self._numbers.get(there)) is None:
            target = self._numbers[there] = len(self.positions)
            self.positions.append(Position(*there))
            self.is_over.append(site_of(there[0]) is None)
            self._asks.append(_NOTHING if self.is_over[-1] else self._asked_at(there[0]))
            self._ways_in.append((source, picks))
        if machine.shown:
            first, second = (self._numbered(shown_to(machine.shown, side)) for side in (0, 1))
            sights = sights[0] + first, sights[1] + second
        if (asks := self._asks[target]) is not _NOTHING:
            sights = sights[0] + asks[0], sights[1] + asks[1]
        return Edge(picks, weight, machine.gain, target, sights)

    def _asked_at(self, step: Key) -> Seen:
        if type(request := request_of(step)) is Fixed and (known := self._asked.get(request)):
            return known
        pause = request.value if type(request) is Fixed else self.machine.snapshot(step).request
        known = (self._numbered(asked(pause, 0)), self._numbered(asked(pause, 1))) if choices_in(pause) else _NOTHING
        if type(request) is Fixed:
            self._asked[request] = known
        return known

    def _menu(self, step: Key, pause: Pause) -> _Menu:
        if type(request := request_of(step)) is Fixed and (known := self._menus.get((request, pause.seen_by))):
            return known
        sizes = {choice.side: len(choice.options) for choice in choices_in(pause)}
        weighted, total = ([(picks, 1) for picks in all_picks(pause)], 1) if sizes else pause.chances()  # type: ignore[union-attr]
        sights = (
            self._at_reveal(pause, weighted)
            if isinstance(pause, Reveal)
            else [self._of(pause, picks) for picks, _ in weighted]
        )
        answers = [
            (picks, pause.answer(picks), weight, each) for (picks, weight), each in zip(weighted, sights, strict=True)
        ]
        known = _Menu(node_kind(pause), total, (sizes.get(0, 1), sizes.get(1, 1)), answers)
        if type(request) is Fixed:
            self._menus[request, pause.seen_by] = known
        return known

    def _of(self, pause: Pause, picks: Picks) -> Seen:
        return self._numbered(seen(pause, picks, 0)), self._numbered(seen(pause, picks, 1))

    def _at_reveal(self, pause: Reveal, weighted: list[tuple[Picks, int]]) -> list[Seen]:
        """As `_of` for each pair, but each option is looked at only once."""
        first, second = ([self._of(part, (at,)) for at in range(len(part.options))] for part in pause)
        pairs = ((first[one], second[other])[:: -1 if pause.first.side else 1] for (one, other), _ in weighted)
        return [(row[0] + column[0], column[1] + row[1]) for row, column in pairs]

    def _numbered(self, sights: Iterable[Sight]) -> tuple[int, ...]:
        numbers = []
        for sight in sights:
            if type(sight.value) not in SIMPLE and sight.kind != "asked" and self._may_blur and not self.blurred:
                whole = look_of(sight.value, by_words=False)
                self.blurred = sight.words if self._wholes.setdefault(sight, whole) != whole else ""
            numbers.append(number := self._sight_numbers.setdefault(sight, len(self.sights)))
            if number == len(self.sights):
                self.sights.append(sight)
        return tuple(numbers)
