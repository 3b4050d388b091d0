"""A batch of plays in machine code."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipwise.explore.explorer import UnsuitedError
from pipwise.explore.heap.cells import MOST_GIVEN, MOST_OBJECTS, STEP_FUEL, VARIABLES
from pipwise.language.advice import lost
from pipwise.language.pauses import Pause, Picks
from pipwise.learn.batches import MOST_PAUSES, Batch, Ints, Look, too_long
from pipwise.learn.native import decisions
from pipwise.learn.native.answers import Answerer
from pipwise.learn.native.tables import BUSY, IDLE, PACK_HEAD, SHEET_HEAD, WAITING
from pipwise.limits import current_limits

_LOG_ROOM = 2 * (MOST_PAUSES + 2) * (MOST_GIVEN + 1)
_SURVEY_ROOM = 1 << 21
_FOR_EACH_PLAY = "phases seeds draws pauses ended logged played leaf_ends cut plays kinds starts taken"


class StuckError(Exception):
    """The kernel cannot go on. `picks` are the answers that led there from the start, if they are known."""

    def __init__(self, cause: UnsuitedError, picks: list[Picks] | None) -> None:
        self.cause, self.picks = cause, picks


class NativeBatch(Batch):
    def __init__(self, answerer: Answerer, size: int) -> None:
        self._answerer, self.size, self._is_open = answerer, size, False
        p: Any = answerer.plays
        self._p = p
        p.size, p.longest = size, int(current_limits().pauses)
        p.counts_gains, p.log_room = int(answerer.aim.counts_score_calls), _LOG_ROOM
        for name in _FOR_EACH_PLAY.split():
            setattr(p, name, _ints(size))
        p.scores, p.gained, p.totals = (np.zeros((size, p.heads)) for _ in range(3))
        p.shapes, p.on_the_way = np.zeros((size, p.sides), np.int32), np.zeros((MOST_PAUSES + 1, p.heads))
        p.logs, p.out, p.met = _ints(size * _LOG_ROOM), _ints(answerer.stride), _ints(MOST_OBJECTS + 1)
        p.deck, p.hand, p.survey = _ints(SHEET_HEAD + MOST_GIVEN), _ints(MOST_GIVEN), _ints(3 * _SURVEY_ROOM)
        p.packs, p.phases[:] = _ints(0), IDLE
        p.gains, p.finals, p.way_starts, p.ways = np.zeros((0, p.heads)), _ints(0), _ints(1), _ints(0)
        self.use(())
        self._make_room_for_packs(PACK_HEAD + answerer.stride)
        self._make_room_for_leaves(4 * size + 64)

    @property
    def asked(self) -> int:
        return self._answerer.asked

    @property
    def has_skipped(self) -> bool:
        return self._answerer.has_skipped

    @property
    def is_worn(self) -> bool:
        return self._answerer.is_worn

    def begin(self, plays: Ints, seed: int, once: bool = False) -> None:
        p = self._p
        if once:
            p.phases[:] = IDLE
        p.once, p.following, p.phases[plays] = int(once), 0, WAITING
        p.seeds[plays] = np.random.default_rng(seed).integers(1 << 31, size=self.size)[plays]
        for each in (p.draws, p.pauses, p.scores, p.logged, p.played, p.leaf_ends, p.cut):
            each[plays] = 0
        p.packs.reshape(-1, p.pack_room)[plays] = 0

    def use(self, keys: Sequence[int]) -> None:
        p = self._p
        p.width, p.mask = len(keys), (1 << (8 * len(keys) + 8).bit_length()) - 1
        table = np.zeros((p.mask + 1, 2), np.int32)
        for place, key in enumerate(keys, 1):
            slot = key & p.mask
            while table[slot, 1]:
                slot = (slot + 1) & p.mask
            table[slot] = key, place
        p.keys, p.amounts = table.ravel(), _ints(p.leaf_room * p.width)

    def hurry(self) -> bool:
        self._open()
        return self._call() == decisions.DONE

    def look(self, survey: list[NDArray[np.int32]] | None = None) -> Look:
        p = self._p
        self._open()
        p.survey_room = _SURVEY_ROOM * (survey is not None)
        while (result := self._call()) != decisions.DONE:
            self._help(result)
        if survey is not None:
            rows = p.survey[: 3 * p.surveyed].reshape(-1, 3)
            survey.append(rows[rows[:, 0] < rows[-1, 0]] if p.surveyed == _SURVEY_ROOM else rows.copy())
        self._is_open, p.survey_room = False, 0
        decided = (each[: p.decisions] for each in (p.plays, p.kinds, p.shapes, p.starts))
        amounts = p.amounts[: p.leaves * p.width].reshape(p.leaves, p.width)
        leaves = p.gains[: p.leaves], p.finals[: p.leaves], amounts
        return Look._make([*decided, *leaves, p.gained, p.ended, p.totals, p.scores, p.pauses])

    def take(self, look: Look, leaves: Ints) -> None:
        self._p.taken[: len(leaves)] = leaves
        self._answerer.kernel.call(decisions.take, self._p)

    def follow(self, picks: Sequence[Picks], anew: bool) -> tuple[Pause, Look, list[Picks]]:
        p = self._p
        if anew:
            p.once, p.pauses[0], p.packs[: p.pack_room] = 1, 0, 0
        for p.following, entries in _in_parts(picks):
            p.logs[: len(entries)], p.logged[0], p.played[0], p.phases[0] = entries, len(entries), 0, WAITING
            look = self.look()
        ways = (p.ways[at + 1 : at + 1 + p.ways[at]] for at in p.way_starts[: p.leaves].tolist())
        if not len(look.plays):
            raise lost()
        return (
            self._answerer.pause_of(p.packs[PACK_HEAD : PACK_HEAD + VARIABLES].tolist()),
            look,
            [tuple(way.tolist()) for way in ways],
        )

    def _open(self) -> None:
        p = self._p
        if not self._is_open:
            self._is_open, p.decisions, p.leaves, p.surveyed = True, 0, 0, 0
            p.gained[:] = p.ended[:] = 0
            p.phases[p.phases == WAITING] = BUSY

    def _call(self) -> int:
        self._p.search.fuel = STEP_FUEL
        self._answerer.watch.steps += 1
        return self._answerer.kernel.call(decisions.look, self._p)

    def _help(self, result: int) -> None:
        p = self._p
        if result == decisions.TOO_LONG:
            raise too_long()
        is_at_fault = p.careful or p.search.refusal
        try:
            self._answerer.answer()
        except UnsuitedError as error:
            if is_at_fault:
                raise StuckError(error, None if p.cut[p.at] else self._log_of(p.at)) from None
            p.careful = 1  # The question will come up again, and then from the play in hand.
        if p.pack_wanted > p.pack_room:
            self._make_room_for_packs(p.pack_wanted * 3 // 2)
        if p.is_cramped:
            self._make_room_for_leaves(2 * p.leaf_room)

    def _log_of(self, play: int) -> list[Picks]:
        words = iter(self._p.logs[play * _LOG_ROOM :][: max(self._p.logged[play], self._p.tried)].tolist())
        return [tuple([next(words) for _ in range(count)]) for count in words]

    def _make_room_for_packs(self, room: int) -> None:
        p, packs = self._p, np.zeros((self.size + MOST_PAUSES + 1, room), np.int32)
        packs[:, : p.pack_room] = p.packs.reshape(len(packs), p.pack_room)
        p.packs, p.pack_room = packs.ravel(), room

    def _make_room_for_leaves(self, room: int) -> None:
        p = self._p
        p.leaf_room, p.way_room, p.is_cramped = room, 8 * room, 0
        lengths = {"gains": room, "finals": room, "way_starts": room + 1, "ways": 8 * room, "amounts": room * p.width}
        for name, length in lengths.items():
            items = getattr(p, name)
            setattr(p, name, np.concatenate([items, np.zeros((length - len(items), *items.shape[1:]), items.dtype)]))


def _ints(count: int) -> NDArray[np.int32]:
    return np.zeros(count, np.int32)


def _in_parts(picks: Sequence[Picks]) -> Iterator[tuple[int, list[int]]]:
    """Answers as a log has them, in parts that fit one, each with the value for `Plays.following`."""
    entries: list[int] = []
    for each in picks:
        if len(entries) > _LOG_ROOM // 4:
            yield 2, entries
            entries = []
        entries += len(each), *each
    yield 1, entries
