"""A batch of plays on the Python machine."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import product
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipwise.compiler.cells import Loose, contents
from pipwise.explore.heap.pauses import taken_apart
from pipwise.graph import CHANCE, REVEAL
from pipwise.language.advice import lost
from pipwise.language.aims import Aim
from pipwise.language.blame import USER_FAULTS, blame
from pipwise.language.pauses import Choice, Handful, Pause, Picks, Reveal, Roll
from pipwise.language.seats import Scores
from pipwise.learn.batches import (
    MOST_PAUSES,
    MOST_WAYS,
    Batch,
    Floats,
    Ints,
    Look,
    by_head,
    most_options,
    spread,
    too_long,
    views_of,
)
from pipwise.learn.features import (
    AGAIN,
    HELD_VALUES,
    KEY_BITS,
    SEAT,
    UNIT,
    Description,
    Features,
    code,
    pause_features,
    rule_at,
    site_key,
    variable_keys,
)
from pipwise.limits import Watch, current_limits
from pipwise.machine.answers import as_listed, choices_in, node_kind
from pipwise.machine.machine import Machine
from pipwise.machine.states import Position
from pipwise.plays.chance import sample_dice

_LIFE, _MOST_REMEMBERED, _MOST_RESTARTS = 300_000, 20_000, 20


@dataclass
class _Play:
    position: Position | None = None
    """None before the start."""
    total: Any = 0.0
    """This and a gain are floats, or `Scores` of them."""
    trail: list[tuple[Pause, Picks]] = field(default_factory=list)
    random: Random = field(default_factory=Random)
    is_idle: bool = True


class _Leaf(NamedTuple):
    position: Position
    gain: Any
    way: tuple[tuple[Pause, Picks], ...]


class PlainBatch(Batch):
    def __init__(self, machine: Machine, aim: Aim, watch: Watch, size: int) -> None:
        self._machine, self._aim, self.watch, self.size = machine, aim, watch, size
        self._plays = [_Play() for _ in range(size)]
        self._once, self._steps, self._has_skipped, self._heads = False, 0, False, aim.sides or 1
        self._slots: dict[int, int] = {}
        self._described: dict[tuple[Position, int], NDArray[np.int32]] = {}
        self._pauses: dict[Position, Pause] = {}
        self._leaves: list[_Leaf] = []
        self._totals = np.zeros((size, self._heads))
        self._trail: Sequence[tuple[Pause, Picks]] = ()
        self._way: Sequence[tuple[Pause, Picks]] = ()
        """The play in hand has had the answers in `_trail`, and is being given these."""

    @property
    def asked(self) -> int:
        return 3 * self._steps

    @property
    def has_skipped(self) -> bool:
        return self._has_skipped

    @property
    def is_worn(self) -> bool:
        return self._steps > _LIFE

    def begin(self, plays: Ints, seed: int, once: bool = False) -> None:
        self._once = once
        if once:
            self._plays = [_Play() for _ in self._plays]
        for at in plays:
            self._plays[at] = _Play(random=Random(f"{seed}/{at}"), is_idle=False)

    def use(self, keys: Sequence[int]) -> None:
        self._slots = {key: at for at, key in enumerate(keys)}

    def look(self, survey: list[NDArray[np.int32]] | None = None) -> Look:
        gained, ended, waiting = [0.0] * self.size, np.zeros(self.size, np.int32), []
        with self._running():
            for at, play in enumerate(self._plays):
                for _ in range(0 if play.is_idle else _MOST_RESTARTS):
                    before = play.total
                    position = self._roll_on(play)
                    gained[at] += (play.total - before) * (not ended[at])
                    if not position.is_over:
                        waiting.append(at)
                        break
                    ended[at], self._totals[at] = 1, by_head(play.total, self._heads)
                    play.position, play.total, play.trail, play.is_idle = None, 0.0, [], self._once
                    if play.is_idle:
                        break
            return self._look_at(waiting, survey)._replace(gained=self._in_rows(gained), ended=ended)

    def take(self, look: Look, leaves: Ints) -> None:
        for at, leaf in zip(look.plays, leaves, strict=True):
            play = self._plays[at]
            play.position, gain, way = self._leaves[leaf]
            play.total += gain
            play.trail += way

    def follow(self, picks: Sequence[Picks], anew: bool) -> tuple[Pause, Look, list[Picks]]:
        play = self.replay(picks, anew)
        with self._running():
            if not (play.position and self._machine.choices(play.position)):
                raise lost()
            look = self._look_at([0], None)
            return self._pause(play.position), look, [leaf.way[0][1] for leaf in self._leaves]

    def replay(self, picks: Sequence[Picks], anew: bool = True) -> _Play:
        """Give the first play these answers."""
        play = self._plays[0] = _Play() if anew else self._plays[0]
        with self._running():
            self._trail = play.trail
            for each in [()] * anew + list(picks):
                self._move(play, each)
        return play

    @contextmanager
    def _running(self) -> Iterator[None]:
        try:
            with self._machine.running():
                yield
                self._machine.check_records()
        except USER_FAULTS as error:
            blamed = blame(error, [pause.tell(picks) for pause, picks in (*self._trail, *self._way)])
            raise blamed from blamed.__cause__

    def _in_rows(self, scores: list[Any]) -> Floats:
        rows = [by_head(each, self._heads) for each in scores] if self._aim.sides else scores
        return np.array(rows, float).reshape(-1, self._heads)

    # Steps.

    def _pause(self, position: Position) -> Pause:
        if (pause := self._pauses.get(position)) is None:
            if len(self._pauses) > _MOST_REMEMBERED:
                self._pauses, self._described = {}, {}
            pause = self._pauses[position] = self._machine.pause(position)
        return pause

    def _after(self, position: Position | None, picks: Picks) -> tuple[Position, Any]:
        machine, aim = self._machine, self._aim
        self._steps += 1
        self.watch.steps += 1
        machine.gain = 0
        reached = machine.after(position, picks) if position else machine.first()
        gain = machine.gain * aim.counts_score_calls + (aim.worth(machine.outcome(reached)) if reached.is_over else 0)
        return reached, aim.sign * (Scores(map(float, gain)) if isinstance(gain, Scores) else float(gain))

    def _move(self, play: _Play, picks: Picks) -> Position:
        self._way = way = [(self._pause(play.position), picks)] if play.position else []
        play.position, gain = self._after(play.position, picks)
        play.total += gain
        play.trail += way
        self._way = ()
        return play.position

    def _roll_on(self, play: _Play) -> Position:
        self._trail = play.trail
        position = play.position or self._move(play, ())
        while not position.is_over and len(play.trail) <= current_limits().pauses:
            if node_kind(pause := self._pause(position)) != CHANCE:
                return position
            position = self._move(play, sample_dice(pause, play.random) if _is_dice(pause) else _only(pause))  # type: ignore[arg-type]
        if not position.is_over:
            self._trail = ()
            raise too_long()
        return position

    # Decisions.

    def _look_at(self, waiting: list[int], survey: list[NDArray[np.int32]] | None) -> Look:
        self._leaves, rows = [], list[tuple[int, int]]()
        shapes = np.ones((len(waiting), self._aim.sides or 2), np.int32)
        for at in waiting:
            position, self._trail = self._plays[at].position, self._plays[at].trail
            assert position
            pause = self._pause(position)
            if isinstance(pause, Reveal):
                shapes[len(rows)] = list(map(len, self._looked_at(pause)))
            rows.append((node_kind(pause), len(self._leaves)))
            self._branch(_Leaf(position, 0.0, ()), node_kind(pause), 1)
        self._way = ()
        amounts = np.zeros((len(self._leaves), len(self._slots) + 1), np.int32)
        kinds, starts = np.array(rows, np.int32).reshape(-1, 2).T
        views = (views_of(kinds, np.diff(starts, append=len(self._leaves))) * (self._heads > 1)).tolist()
        for row, leaf in enumerate(self._leaves):
            features = self._features(leaf.position, views[row])
            slots = [self._slots.get(key, -1) for key in features[:, 0].tolist()]
            np.add.at(amounts[row], slots, features[:, 1])
            if survey is not None:
                survey.append(np.column_stack([np.full(len(features), row, np.int32), features]))
        gains = self._in_rows([leaf.gain for leaf in self._leaves])
        finals = np.array([leaf.position.is_over for leaf in self._leaves], np.int32)
        pauses, nothing = np.array([len(play.trail) for play in self._plays]), np.zeros(self.size, np.int32)
        decisions = np.array(waiting, np.int32), kinds, shapes, starts
        scores = self._in_rows([play.total for play in self._plays])
        plays = np.zeros_like(scores), nothing, self._totals.copy(), scores, pauses
        return Look(*decisions, gains, finals, amounts[:, :-1], *plays)

    def _branch(self, leaf: _Leaf, kind: int, ways: int) -> None:
        pause = self._pause(leaf.position)
        answers = self._answers(pause)
        for picks in answers:
            self._way = way = (*leaf.way, (pause, picks))
            position, gain = self._after(leaf.position, picks)
            further = _Leaf(position, leaf.gain + gain, way)
            if not position.is_over and len(way) < MOST_PAUSES:
                count = _count_to_go_on(self._pause(position), kind)
                if count == 1 or 0 < ways * len(answers) * count <= MOST_WAYS:
                    self._branch(further, kind, ways * len(answers))
                    continue
            self._leaves.append(further)

    def _looked_at(self, pause: Choice | Reveal) -> list[Sequence[int]]:
        """The positions of each side's options."""
        counts, most = [len(each.options) for each in choices_in(pause)], most_options(pause)
        self._has_skipped |= max(counts) > most
        return [spread(count, most) for count in counts]

    def _answers(self, pause: Pause) -> list[Picks]:
        if not isinstance(pause, Choice | Reveal):
            return [_only(pause)]
        every = product(*self._looked_at(pause))
        return [as_listed(pause, picks) for picks in every] if isinstance(pause, Reveal) else list(every)

    def _features(self, position: Position, view: int) -> NDArray[np.int32]:
        if (position, view) not in self._described:
            features = [] if position.is_over else described(self._machine, position, view)
            self._described[position, view] = np.array(features, np.int32).reshape(-1, 2)
        return self._described[position, view]


def _is_dice(pause: Pause) -> bool:
    return isinstance(pause, Roll | Handful)


def _only(pause: Pause) -> Picks:
    return (0,) * (pause.size if isinstance(pause, Handful) else len(pause) if isinstance(pause, Reveal) else 1)


def _count_to_go_on(pause: Pause, kind: int) -> int:
    """How many answers a pause has, if a decision of this kind may take it in; otherwise 0."""
    if isinstance(pause, Roll | Handful):
        return int(len(pause.die.faces) == 1 or (isinstance(pause, Handful) and not pause.size))
    if (own := node_kind(pause)) == CHANCE:
        return 1
    return len(pause.options) if isinstance(pause, Choice) and own == kind != REVEAL else 0


def described(machine: Machine, position: Position, view: int) -> Features:
    """The features of a position that is no end."""
    snapshots = [machine.snapshot(state) for state in (position.step, *position.stack.callers())]
    sides = machine.sides
    description, rules, features, own = Description(sides, view), set[Any](), [], site_key(position.site, sides)
    pause, held = taken_apart(machine.keys, snapshots[0].request)
    if type(pause) is not tuple:
        features += [((own + key) & KEY_BITS, amount) for key, amount in pause_features(pause)]
    for site, _, kept, _ in (each for snapshot in snapshots for each in snapshot.with_riders()):
        again = code(AGAIN, 0) * (rule_at(site, sides) in rules)
        rules.add(rule_at(site, sides))
        features.append((mark := (site_key(site, sides) + again) & KEY_BITS, UNIT))
        if sides > 1:
            features.append(((mark + code((site.program.swapped - view) % sides, SEAT)) & KEY_BITS, UNIT))
        for name, key, value in zip(site.names, variable_keys(site, sides), kept, strict=True):
            if type(value) is not Loose:
                description.value(contents(value) if name in site.program.cells else value, key + again, 0, False)
    if held and _is_dice(snapshots[0].request):
        description.value(held, own + code(HELD_VALUES, 0), 1, False)
    return features + description.features
