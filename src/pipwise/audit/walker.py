"""Picks paths through a solved graph, and checks each edge on the way against the plain machine.

This is what would catch a fault of the native path, of a shared call, or of rolls that were folded into one edge.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from fractions import Fraction
from itertools import islice
from math import prod
from random import Random
from typing import NamedTuple

from pipwise.audit.allowance import Allowance
from pipwise.audit.paths import Ending, Path, Turn
from pipwise.dice.exact import Exact
from pipwise.errors import PipwiseError
from pipwise.explore.explorer import Explorer, Finder
from pipwise.explore.plain import PlainExplorer
from pipwise.graph import CHANCE, CHOICE, END, OPEN, REVEAL, SHARED, Graph, picks_at
from pipwise.language.pauses import Choice, Handful, Pause, Picks, Reveal, Roll
from pipwise.language.policies import Mix, Shares, filled, fixed_part
from pipwise.machine.answers import choices_in, node_kind
from pipwise.machine.states import Entry, Position, Stack, Step
from pipwise.plays.chance import sample_dice, sample_mix

_MOST_HIDDEN = 200
"""No edge passes through more pauses than this."""

_TRIES = 2
_ITEMS_PER_STEP = 40


class Manner(Enum):
    LIKELY = "Dice fall by their chances, and options are picked by lot."
    RARE = "Every result is as likely as any other, the lowest and highest more so, and what is new comes first."
    DEEP = "Of a few answers, it takes the one that leads furthest from the start."


class WrongEdgeError(Exception):
    """The graph is not what the machine gives."""


class FicklePolicyError(PipwiseError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"the policy {name} picks differently when it is asked twice in the same situation",
            "Let it go by the rule's variables alone, and keep what it must remember in one of them. To mix, return"
            " options with weights.",
        )


class _Spot(NamedTuple):
    """Where some answers have led."""

    step: Step
    stack: Stack
    scored: Exact
    chance: Exact = 1
    turns: tuple[Turn, ...] = ()
    node: int = 0

    @property
    def position(self) -> Position:
        return Position(self.step, self.stack)


class _Arrow(NamedTuple):
    """An edge, or several in a row through the stages of one pause."""

    node: int
    chance: Exact
    gain: Exact


Answers = Callable[[Pause], Sequence[tuple[Picks, Exact]]]


class Walker:
    def __init__(self, explorer: Explorer, graph: Graph, allowance: Allowance, random: Random) -> None:
        self._whole = self._explorer, self._graph = explorer, graph
        self._machine, self._allowance, self._random = explorer.machine, allowance, random
        self._manner = Manner.LIKELY
        self.path = Path()
        """The path in hand."""
        self._met: Counter[object] = Counter()
        self._on_path: set[int] = set()
        self._weighed: set[tuple[int, int]] = set()
        self._for_weighing = allowance.whole / 3
        self._lookup = 0 if isinstance(explorer, PlainExplorer) else 1
        """The steps that it costs to find a state's node."""

    def walk(self, manner: Manner, may_go_on: Callable[[], bool]) -> Path:
        """A new path from the start. Call it while the machine is running."""
        self._manner, self._on_path, self.path = manner, set(), Path()
        self._explorer, self._graph = self._whole
        spot = self._cross(self._graph.edges(0), _Spot(self._machine.start(), self._machine.top, 0))
        caller: _Spot | None = None
        while len(self.path.turns) < self._allowance.longest_path and (kind := self._graph.kind(spot.node)) != OPEN:
            if kind == SHARED:
                caller, spot = spot, self._enter(spot)
            elif (kind == END) != spot.position.is_over:
                raise WrongEdgeError("the end of the play")
            elif kind == END and caller:
                spot, caller = self._leave(spot, caller), None
            elif kind == END:
                worth = self._explorer.sign * self._graph.worths[spot.node]
                self.path.ending = Ending(self._machine.outcome(spot.position), spot.scored, worth)
                break
            elif self.path.turns and not may_go_on():
                break
            else:
                spot = self._answer(spot)
        return self.path

    # A shared call has a graph of its own.

    def _enter(self, call: _Spot) -> _Spot:
        self._explorer = self._explorer.body(call.node)
        self._graph = self._explorer.graph
        assert type(call.step) is Entry
        return self._cross(self._graph.edges(0), _Spot(Entry.to(call.step.start), self._machine.top, call.scored))

    def _leave(self, end: _Spot, call: _Spot) -> _Spot:
        at = self._graph.ends().index(end.node)
        self._explorer, self._graph = self._whole
        kind, edges = self._graph.exits(call.node)[at]
        assert type(call.step) is Entry
        back = _Spot(end.step, call.stack.pushed(call.step.caller), end.scored)
        self._machine.gain = 0
        there = Position(*self._machine.arrive(back.step, back.stack))
        if not self._explorer.is_in_menu(there.step):
            return self._cross(range(edges[0], edges[0] + 1), back)
        pause, spot = self._machine.pause(there), _Spot(*there, end.scored + self._machine.gain)
        if not isinstance(pause, Choice) or (kind, len(edges)) != (node_kind(pause), len(pause.options)):
            raise WrongEdgeError("the choice after a shared call")
        pick = self._option(edges)
        edge = range(edges[pick], edges[pick] + 1)
        return self._cross(edge, spot, pause, {pause.side: {pick: 1}}, {}, end.scored)

    # From one node to the next.

    def _answer(self, spot: _Spot) -> _Spot:
        """The node's kind and options are checked, the free sides pick, and the rest is chance."""
        graph, node, pause = self._graph, spot.node, self._machine.pause(spot.position)
        edges, choices = graph.edges(node), choices_in(pause)
        played = self._played(spot) if choices and self._explorer.policies else {}
        shares: dict[int, Shares] = {
            each.side: played.get(each.side, {None: 1}) if len(each.options) > 1 else {0: 1} for each in choices
        }
        free = [choice for choice in choices if None in shares[choice.side]]
        mixes, start = {side: fixed_part(each) for side, each in shares.items()}, spot._replace(chance=1, turns=())
        if len(free) == 1 and len(choices) < 3 and mixes[side := free[0].side]:
            last = self._arrow(edges[-1])
            if graph.kind(node) != CHANCE or self._explorer.is_state(last.node) or last[1:] != (shares[side][None], 0):
                raise WrongEdgeError("the chance that is left to best play")
            if self._random.getrandbits(1):
                return self._cross(edges[:-1], start, pause, mixes, played)
            if graph.kind(node := last.node) == OPEN:
                return self._off(spot)
            edges, shares[side] = graph.edges(node), {None: 1}
        kind = (CHANCE, CHOICE, REVEAL)[min(len(free), 2)]
        if graph.kind(node) != kind or not all(graph.has_pick(node, choice.side) for choice in free):
            raise WrongEdgeError("who picks here")
        if free:
            sizes = [len(each.options) for each in free]
            if len(edges) != prod(sizes) or (free[1:] and [size for size in graph.shape(node) if size > 1] != sizes):
                raise WrongEdgeError("the number of options")
            at = self._option(edges)
            meant = dict(zip((each.side for each in free), picks_at(at, sizes), strict=True))
            mixes |= {side: filled(shares[side], {pick: 1}) for side, pick in meant.items()}
            edges = edges[at : at + 1]
        return self._cross(edges, start, pause, mixes, played) if edges else self._off(spot)

    def _arrow(self, edge: int) -> _Arrow:
        return _Arrow(self._graph.targets[edge], *self._graph.meanings[self._graph.labels[edge]])

    def _arrows(self, edges: range, has_stages: bool) -> list[_Arrow] | None:
        """Where these edges lead, past the chances among a pause's stages. None if one of those is unexplored."""
        arrows = list(map(self._arrow, edges))
        if not has_stages:
            return arrows
        found = []
        for arrow in arrows:
            if not self._explorer.stage(arrow.node):
                found.append(arrow)
                continue
            if (kind := self._graph.kind(arrow.node)) not in (CHANCE, OPEN):
                raise WrongEdgeError("who picks here")
            if kind == OPEN or (further := self._arrows(self._graph.edges(arrow.node), True)) is None:
                return None
            found += [_Arrow(node, arrow.chance * chance, arrow.gain + gain) for node, chance, gain in further]
        return found

    def _played(self, spot: _Spot) -> dict[int, Shares]:
        first, second = (self._explorer.mixes(spot.position) for _ in range(2))
        for side, policy in self._explorer.policies.items():
            if first.get(side) != second.get(side):
                raise FicklePolicyError(policy.name)
        return first

    def _off(self, spot: _Spot) -> _Spot:
        """The spot past the last node that was explored."""
        return spot._replace(node=self._graph.size)

    def _option(self, edges: Sequence[int]) -> int:
        places = self._random.sample(range(len(edges)), min(len(edges), 4 * _TRIES))
        return self._best(places, lambda at: self._graph.targets[edges[at]])

    def _best(self, places: Sequence[int], node_at: Callable[[int], int]) -> int:
        """The place of the node that suits the manner."""

        def depth(node: int) -> tuple[bool, int]:
            return node not in self._on_path and self._graph.kind(node) not in (END, OPEN), node

        if self._manner is Manner.DEEP:
            return max(places, key=lambda at: depth(node_at(at)))
        return min(places, key=lambda at: self._met[node_at(at)]) if self._manner is Manner.RARE else places[0]

    def _cross(
        self,
        edges: range,
        start: _Spot,
        pause: Pause | None = None,
        mixes: dict[int, Mix] | None = None,
        played: dict[int, Shares] | None = None,
        scored: Exact | None = None,
    ) -> _Spot:
        """Go along one of `edges`. They stand for the answers to `pause`, or without one for the step of `start`.

        `scored` is the score where the edges begin, if that is before `start`.
        """
        if (arrows := self._arrows(edges, bool(played))) is None:
            return self._off(start)
        given, find = mixes or {}, self._explorer.finder([arrow.node for arrow in arrows])
        self._allowance.spend(len(arrows) / _ITEMS_PER_STEP)

        def spots(answers: Callable[[Pause, dict[int, Mix]], Sequence[tuple[Picks, Exact]]]) -> Iterator[_Spot]:
            def hidden(later: Pause) -> Sequence[tuple[Picks, Exact]]:
                return answers(later, {choice.side: {0: 1} for choice in choices_in(later)})

            if pause is None:
                self._machine.gain = 0
                return self._arrivals(start, find, hidden)
            return self._after(start, pause, answers(pause, given), find, hidden, played)

        if self._weighs(edges.start, len(arrows)):
            before = self._allowance.left
            every = list(islice(spots(self._every_answer), most := int(min(self._for_weighing, before))))
            self._for_weighing -= before - self._allowance.left
            if len(every) < most:
                self._weigh(arrows, every, start.scored)
        tries = _TRIES if self._manner is Manner.DEEP and len(arrows) > 1 else 1
        found = [next(spots(self._one_answer)) for _ in range(tries)]
        spot = found[self._best(range(tries), lambda at: found[at].node)]
        self.path.turns += spot.turns
        gain = self._gain(spot, start.scored if scored is None else scored)
        if not any(arrow.node == spot.node and arrow.gain == gain for arrow in arrows):
            raise WrongEdgeError("the score")
        self._met[spot.node] += 1
        self._on_path.add(spot.node)
        return spot

    def _after(
        self,
        start: _Spot,
        pause: Pause,
        answers: Sequence[tuple[Picks, Exact]],
        find: Finder,
        hidden: Answers,
        played: dict[int, Shares] | None = None,
    ) -> Iterator[_Spot]:
        for picks, chance in answers:
            self._allowance.spend()
            self._machine.gain = 0
            step = self._machine.answer(start.step, picks)
            turns = (*start.turns, Turn(pause, start.scored, picks, played))
            spot = _Spot(step, start.stack, start.scored, chance if start.chance == 1 else start.chance * chance, turns)
            yield from self._arrivals(spot, find, hidden)

    def _arrivals(self, spot: _Spot, find: Finder, hidden: Answers) -> Iterator[_Spot]:
        """The nodes that a step leads to, through the pauses that have none."""
        machine = self._machine
        step, stack = at = Position(*machine.arrive(spot.step, spot.stack, find if self._graph.bodies else None))
        self._allowance.spend(self._lookup)
        node = find(step.caller if type(step) is Entry else step, stack)
        spot = _Spot(step, stack, spot.scored + machine.gain, spot.chance, spot.turns, node or 0)
        if node is not None:
            yield spot
        elif at.is_over or len(spot.turns) > _MOST_HIDDEN or node_kind(pause := machine.pause(at)) != CHANCE:
            self.path.turns += spot.turns
            raise WrongEdgeError("where this leads")
        else:
            yield from self._after(spot, pause, hidden(pause), find, hidden)

    def _gain(self, spot: _Spot, before: Exact) -> Exact:
        return self._explorer.sign * (spot.scored - before) * self._explorer.aim.counts_score_calls

    # The chances of all the edges at once.

    def _weighs(self, first_edge: int, count: int) -> bool:
        key = id(self._graph), first_edge
        if key in self._weighed or not 1 < count < self._for_weighing / 2:
            return False
        self._weighed.add(key)
        return True

    def _weigh(self, arrows: list[_Arrow], spots: list[_Spot], before: Exact) -> None:
        """The tail that was cut off an exploding die has an edge, and is no answer."""
        graph, chances = self._graph, dict[tuple[int, Exact], Exact]()
        for spot in spots:
            key = spot.node, self._gain(spot, before)
            chances[key] = chances[key] + spot.chance if key in chances else spot.chance
        for node, chance, gain in arrows:
            if (node, gain) in chances or self._explorer.is_state(node) or graph.kind(node) == SHARED:
                chances[node, gain] = chances.get((node, gain), 0) - chance
        if any(chances.values()):
            raise WrongEdgeError("the chances")

    # Answers.

    def _every_answer(self, pause: Pause, mixes: dict[int, Mix]) -> list[tuple[Picks, Exact]]:
        if isinstance(pause, Roll | Handful):
            handfuls, total = pause.chances()
            most = int(self._for_weighing) + 1
            return [(picks, Fraction(ways, total)) for picks, ways in handfuls[:most]]
        weighted: list[tuple[Picks, Exact]] = [((), 1)]
        for choice in _in_order(pause):
            weighted = [((*picks, at), p * q) for picks, p in weighted for at, q in mixes[choice.side].items()]
        return weighted

    def _one_answer(self, pause: Pause, mixes: dict[int, Mix]) -> list[tuple[Picks, Exact]]:
        random = self._random
        if not isinstance(pause, Roll | Handful):
            return [(tuple([sample_mix(mixes[choice.side], random) for choice in _in_order(pause)]), 1)]
        if self._manner is Manner.LIKELY:
            return [(sample_dice(pause, random), 1)]
        results = pause.chances()[0]
        self._allowance.spend(len(results) / _ITEMS_PER_STEP * isinstance(pause, Roll))
        places = [random.randrange(len(results)), random.randrange(len(results)), random.choice((0, len(results) - 1))]
        random.shuffle(places)
        at = min(places, key=lambda at: self._met[pause.name, len(results), at])
        self._met[pause.name, len(results), at] += 1
        return [(results[at][0], 1)]


def _in_order(pause: Choice | Reveal) -> tuple[Choice, ...]:
    """As their picks are listed."""
    return pause if isinstance(pause, Reveal) else (pause,)
