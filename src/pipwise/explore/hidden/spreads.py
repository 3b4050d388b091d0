"""Follows all the plays that the sides cannot tell apart, together, one step at a time.

A *spread* lists such plays, each by its state and by what each side remembers: side 0's row and side 1's column. Both
sides know which spread they are in. Three things make spreads few and small, and none changes the value or what is
best:

- Plays part into different spreads once no memory in one can ever be the same as a memory in another.
- Two rows are one if their weights are in proportion, state for state and column for column. The side then believes the
  same with either, and the other side cannot tell which it has. Columns merge likewise.
- If every row and column gives the same odds of the states, no memory tells anything about what is to come. Either side
  can then make sure of the value from there on by forgetting them all, so the game is *cut*: the spread has one cell.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from math import gcd, lcm
from typing import Any, NamedTuple, TypeVar

from pipwise.dice.exact import Exact
from pipwise.errors import LimitError, PipwiseError, UnsolvableError
from pipwise.explore.hidden.memories import Memories
from pipwise.explore.hidden.moves import Mover
from pipwise.explore.hidden.states import BEYOND, States
from pipwise.limits import current_limits, past_limit

T = TypeVar("T", bound=Any)

Play = tuple[int, int, int]
"""A state, and a memory of each side."""

LONGEST_ROUND = 500
"""More pauses than this with a secret open are taken for a loop without end."""

_SHARE_OF_A_ROUND = 10
"""The limit on states counts answers, and one round may have so small a part of them, so that it is refused in time."""

_BULK_OF_AN_ANSWER = 10


@dataclass(eq=False, slots=True)
class Spread:
    plays: dict[Play, int]
    """The weight of each. A row or column is a memory that comes in."""
    size: tuple[int, int] = (1, 1)
    total: int = field(init=False)
    step: "Step | None" = None

    def __post_init__(self) -> None:
        self.total = sum(self.plays.values())

    @property
    def state(self) -> int:
        """One of its states."""
        return next(iter(self.plays))[0]

    @property
    def states(self) -> frozenset[int]:
        return frozenset(play[0] for play in self.plays)


Leaves = dict[tuple[int, int, Spread | None], Exact]
"""The weight of each pair of lines that comes to a cut or an end. With None, it is the score that they gain."""


class Branch(NamedTuple):
    spread: Spread
    lines: tuple[tuple[int, ...], tuple[int, ...]]
    """The line of each of its rows and columns."""
    weight: int


class Arrival(NamedTuple):
    """Where a play is after a step."""

    spread: Spread
    branch: Branch | None
    """None at a cut."""
    row: int
    column: int


class Step(NamedTuple):
    """From a spread to the next ones. Every play takes one pause, and some more if a side may not have noticed."""

    memories: tuple[Memories, Memories]
    leaves: Leaves
    branches: list[Branch]
    total: int
    arrivals: dict[Play, Arrival]


class Spreads:
    def __init__(self, moves: Mover) -> None:
        self.moves, self.states = moves, moves.states
        self.answers = self.answers_before_round = 0
        """How many have been followed."""
        self.beyond = Spread({})
        self._singles = {BEYOND: self.beyond}
        self._known: dict[tuple[tuple[Play, int], ...], Spread] = {}

    def single(self, state: int) -> Spread:
        return self._singles.get(state) or self._singles.setdefault(state, Spread({(state, 0, 0): 1}))

    def step(self, spread: Spread) -> Step:
        if spread.step is None:
            step, plays = self._advanced(spread)
            for group in self._groups(plays):
                if not self._is_cut(group, step):
                    self._branch(group, step)
            spread.step = step
        return spread.step

    def _advanced(self, spread: Spread) -> tuple[Step, dict[Play, int]]:
        """A play goes on while a side might still take it for one that has gone further."""
        first, second = Memories(spread.size[0]), Memories(spread.size[1])
        step, moving, waiting = (
            Step((first, second), defaultdict(int), [], spread.total, {}),
            spread.plays,
            dict[Play, int](),
        )
        passed, turns = set[int](), 0
        while moving:
            passed.update(play[0] for play in moving)
            if (turns := turns + 1) > len(passed) or turns > LONGEST_ROUND:
                raise hidden_loop(self.states, next(iter(moving))[0])
            self._count(len(moving) * len(self.moves(next(iter(moving))[0]).edges))
            unit = lcm(*{self.moves(play[0]).total for play in moving})
            for leaf in step.leaves:
                step.leaves[leaf] *= unit
            waiting = defaultdict(int, {play: weight * unit for play, weight in waiting.items()})
            self._answer(moving, unit, step, waiting)
            step = step._replace(total=step.total * unit)
            late = [play for play in waiting if first.is_passed[play[1]] or second.is_passed[play[2]]]
            moving = {play: waiting.pop(play) for play in late}
        return step, waiting

    def _answer(self, moving: dict[Play, int], unit: int, step: Step, reached: dict[Play, int]) -> None:
        (first, second), leaves, is_over, single = step.memories, step.leaves, self.states.is_over, self.single
        has_rows, has_columns = (side in self.moves.choosers for side in (0, 1))
        for (state, row, column), weight in moving.items():
            total, edges, options, free, slips = self.moves(state)
            self.states.watch.steps += 1
            rows = first.decide(state, row, free[0], slips.get(0)) if free[0] else None
            columns = second.decide(state, column, free[1], slips.get(1)) if free[1] else None
            line, other, weight = first.lines[row], second.lines[column], weight * (unit // total)
            for (_, ways, gain, target, sights), (option, answer) in zip(edges, options, strict=True):
                line, other = rows[option] if rows else line, columns[answer] if columns else other
                if gain:
                    leaves[line, other, None] += weight * ways * gain
                if target == BEYOND or is_over[target]:
                    leaves[line, other, single(target)] += weight * ways
                    continue
                new_row = first.grown(row, sights[0], line) if has_rows else 0
                reached[target, new_row, second.grown(column, sights[1], other) if has_columns else 0] += weight * ways

    def _count(self, answers: int) -> None:
        self.answers += answers
        self.states.machine.keys.bulk += _BULK_OF_AN_ANSWER * answers
        if self.answers > self.states.watch.most_steps:
            raise LimitError("exploring this is not worth while")
        limit = int(current_limits().states)
        if self.answers > limit or self.answers - self.answers_before_round > limit // _SHARE_OF_A_ROUND:
            most = limit if self.answers > limit else limit // _SHARE_OF_A_ROUND
            message = f"{self.states.machine.rule.__name__} has secrets, and more than {most:,} ways between its states"
            raise past_limit(message, "states", "Try smaller parameters.")

    def _groups(self, plays: dict[Play, int]) -> Iterable[dict[Play, int]]:
        """The plays that shared memories join."""
        name: Callable[[Play], int]
        if len(choosers := self.moves.choosers) < 2:
            name = lambda play: play[1 + min(choosers, default=-1)]  # noqa: E731
        else:
            joined: dict[int, int] = {}

            def name(play: Play) -> int:
                return _head(joined, play[1])

            for _, row, column in plays:
                if (one := _head(joined, row)) != (other := _head(joined, ~column)):
                    joined[other] = one
        groups: dict[int, dict[Play, int]] = defaultdict(dict)
        for play, weight in plays.items():
            groups[name(play)][play] = weight
        return groups.values()

    def _is_cut(self, group: dict[Play, int], step: Step) -> bool:
        """If the game can be cut here, that is noted in the step."""
        cells: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
        for (state, row, column), weight in group.items():
            cells[row, column].append((state, weight))
        odds = _in_proportion(next(iter(cells.values())))
        if any(_in_proportion(cell) != odds for cell in cells.values()):
            return False
        plays = tuple(((state, 0, 0), weight) for state, weight in odds)
        cut = self.single(odds[0][0]) if len(odds) == 1 else self._spread(plays, (1, 1))
        first, second = step.memories
        for (row, column), cell in cells.items():
            step.leaves[first.lines[row], second.lines[column], cut] += sum(weight for _, weight in cell)
        step.arrivals.update(dict.fromkeys(group, Arrival(cut, None, 0, 0)))
        return True

    def _branch(self, group: dict[Play, int], step: Step) -> None:
        """Rows and columns are numbered by their first states, so that a spread is known again."""
        ordered = sorted(group.items())
        (rows, lines), (columns, others) = (_merged(ordered, side, step.memories[side]) for side in (0, 1))
        plays: dict[Play, int] = defaultdict(int)
        for (state, row, column), weight in ordered:
            plays[state, rows[row], columns[column]] += weight
        spread = self._spread(_in_proportion(plays.items()), (len(lines), len(others)))
        step.branches.append(branch := Branch(spread, (lines, others), sum(group.values())))
        for play in group:
            step.arrivals[play] = Arrival(spread, branch, rows[play[1]], columns[play[2]])

    def _spread(self, plays: tuple[tuple[Play, int], ...], size: tuple[int, int]) -> Spread:
        return self._known.get(plays) or self._known.setdefault(plays, Spread(dict(plays), size))


def _head(joined: dict[int, int], member: int) -> int:
    while (above := joined.get(member)) is not None:
        joined[member] = joined.get(above, above)
        member = above
    return member


def _in_proportion(weighted: Iterable[tuple[T, int]]) -> tuple[tuple[T, int], ...]:
    """In order and in lowest terms."""
    pairs = sorted(weighted)
    unit = gcd(*[weight for _, weight in pairs])
    return tuple(pairs) if unit == 1 else tuple([(item, weight // unit) for item, weight in pairs])


def _merged(plays: list[tuple[Play, int]], side: int, memories: Memories) -> tuple[dict[int, int], tuple[int, ...]]:
    """The row or column of each of the side's memories, and the line of each row or column."""
    beliefs: dict[int, list[tuple[tuple[int, int], int]]] = defaultdict(list)
    for play, weight in plays:
        beliefs[play[1 + side]].append(((play[0], play[2 - side]), weight))
    alike: dict[object, list[int]] = defaultdict(list)
    for memory, belief in beliefs.items():
        alike[_in_proportion(belief)].append(memory)

    def line(same: list[int]) -> int:
        if len(same) == 1:
            return memories.lines[same[0]]
        weights = [sum(weight for _, weight in beliefs[memory]) for memory in same]
        whole = sum(weights)
        return memories.blend(
            (memories.lines[at], Fraction(part, whole)) for at, part in zip(same, weights, strict=True)
        )

    return {memory: at for at, same in enumerate(alike.values()) for memory in same}, tuple(map(line, alike.values()))


def hidden_loop(states: States, state: int) -> PipwiseError:
    return UnsolvableError(
        "play can go round this loop without end while something that still matters is hidden",
        "Put a limit on the loop, or show the secret in each round, so that the sides start the next one alike."
        " If it only rolls a hidden die again, roll one without the unwanted faces.",
        states.positions[state].place,
        states.trail(state),
    )
