"""A lane plays a batch with what has been learnt so far, and notes what each state turned out to be worth."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from pipwise.learn.batches import Floats, Ints, Look
from pipwise.learn.inputs import Inputs, Singles
from pipwise.learn.judgements import Brain, judged, picked
from pipwise.learn.records import Records
from pipwise.learn.supplies import SETBACKS, Supply

_SIZE, _SIZE_IN_PYTHON = 256, 32
_SURVEYED = 4000
_SCOUTS, _LONGEST_SCOUTING, _SCOUTING_COST = 24, 400, 0.7
_QUESTION_COST, _LEAF_COST = 60e-6, 3e-6
"""Work is reckoned in nominal seconds, and never by the clock, so that a run repeats."""


class Samples(NamedTuple):
    """States as inputs, with their worths."""

    inputs: Singles
    views: Ints
    worths: Floats
    errors: Floats
    """How much better each turned out at the very next decision than was thought."""

    @staticmethod
    def none(inputs: int, heads: int) -> "Samples":
        return Samples(np.zeros((0, inputs), np.float32), np.zeros(0, int), *np.zeros((2, 0, heads)))


class _Moment(NamedTuple):
    """One look. Each array but `chosen`, `inputs` and `views` has an entry for each play."""

    values: Floats
    """The score since the moment before, and the value of the decision unless the play has ended since."""
    goes_on: NDArray[np.bool_]
    chosen: Ints
    """The plays that took a leaf which is no end."""
    inputs: Singles
    views: Ints
    hopes: Floats
    banked: Floats
    """These two make up what the leaf that was taken was thought to be worth."""


class Lane:
    """It keeps `wanted` plays going. They are begun over `length` looks, so that they are at all stages of the game."""

    def __init__(self, supply: Supply, lot: Generator) -> None:
        self.supply, self._lot, self._inputs = supply, lot, Inputs.none()
        self.wanted, self.length = 0, 1.0
        self.survey: list[NDArray[np.int32]] | None = None
        """While this is a list, it gathers the features of leaves."""
        self.left = self._surveyed = 0
        """How many looks are still to be made in this round."""
        self.heads = supply.aim.sides or 1
        self.records = Records(self.heads)
        self.work_in_python = self.other_work = 0.0
        self._renew()

    def _renew(self) -> None:
        self.batch = self.supply.batch(_SIZE, _SIZE_IN_PYTHON)
        self.batch.use(self._inputs.keys.tolist())
        self._moments: list[_Moment] = []
        self._going = self._asked = 0
        self.records.begin(self.batch.size)

    def _seed(self) -> int:
        return int(self._lot.integers(1 << 62))

    def scout(self, inputs: Inputs) -> tuple[Ints, Floats]:
        """Make a few whole plays by lot, to see what the states hold, how long a play is, and what it scores.

        It gives the amounts at the last leaf of each that ended, and what it scored from there.
        """
        self.prepare(inputs, 0, True)
        lasts, decisions, begun, looks, work = [], 0, 0, 0, self.work_in_python
        while self._is_surveying and self.work_in_python < work + _SCOUTING_COST and looks < _LONGEST_SCOUTING:
            try:
                self.batch.begin(np.arange(scouts := min(_SCOUTS, self.batch.size // 2)), self._seed(), once=True)
                begun, looks, latest = begun + scouts, looks + 10, dict[int, tuple[Ints, Floats]]()
                while len((look := self._look(self.survey)).plays) and looks < _LONGEST_SCOUTING:
                    leaves = picked(look, np.zeros(len(look.gains)), np.ones(1), self._lot)
                    for play, leaf in zip(look.plays.tolist(), leaves.tolist(), strict=True):
                        if not look.finals[leaf]:
                            latest[play] = look.amounts[leaf].copy(), look.scores[play] + look.gains[leaf]
                    self.batch.take(look, leaves)
                    decisions, looks = decisions + len(look.plays), looks + 1
                lasts += [
                    (row, look.totals[at] - so_far) for at, (row, so_far) in latest.items() if at not in look.plays
                ]
            except SETBACKS as setback:
                self.supply.recover(setback)
                self._renew()
        self.batch.begin(np.arange(0), 0, once=True)
        self.length, self.records.plays = max(1.0, decisions / begun), 0
        amounts = np.array([row for row, _ in lasts]).reshape(len(lasts), len(inputs.keys))
        return amounts, np.array([result for _, result in lasts]).reshape(len(lasts), self.heads)

    def prepare(self, inputs: Inputs, looks: int, surveying: bool) -> None:
        if inputs is not self._inputs:
            self._inputs = inputs
            self.batch.use(inputs.keys.tolist())
        if self.batch.is_worn:
            self._renew()
        self.left, self.survey, self._surveyed = looks, [] if surveying else None, 0
        self._begin_more()

    def _begin_more(self) -> None:
        if self._going < (wanted := min(self.wanted, self.batch.size)):
            going = min(wanted, self._going + max(2, round(wanted / min(self.length, 100))))
            self.batch.begin(np.arange(self._going, going), self._seed())
            self._going = going

    def hurry(self, brain: Brain, by_lot: float) -> None:
        """Go on for as long as none of the user's code is needed. Any thread may call this."""
        while self.left and not self._is_surveying and self.batch.hurry():
            self._play(brain, by_lot)

    def step(self, brain: Brain, by_lot: float) -> None:
        try:
            self._play(brain, by_lot)
        except SETBACKS as setback:
            self.supply.recover(setback)
            self._renew()
            self._begin_more()

    @property
    def _is_surveying(self) -> bool:
        return self.survey is not None and self._surveyed < _SURVEYED

    def _look(self, survey: list[NDArray[np.int32]] | None) -> Look:
        look = self.batch.look(survey)
        self.records.note(look)
        self.records.has_skipped |= self.batch.has_skipped
        self.work_in_python += _QUESTION_COST * (self.batch.asked - self._asked)
        self.other_work += _LEAF_COST * len(look.gains)
        self._surveyed, self._asked = self._surveyed + len(look.gains), self.batch.asked
        return look

    def _play(self, brain: Brain, by_lot: float) -> None:
        look = self._look(self.survey if self._is_surveying else None)
        judgement, size = judged(look, brain), self.batch.size
        # Some plays try much and others little, so that states both near good play and far from it are known.
        daring = 3 * by_lot * ((look.plays * 5 % 16 + 0.5) / 16) ** 2
        leaves = picked(look, judgement.shares, daring + brain.restlessness(look.pauses[look.plays]), self._lot)
        values, hopes, banked = np.zeros((3, size, self.heads))
        is_open, goes_on = look.finals[leaves] == 0, look.ended[:, None] == 0
        hopes[look.plays], banked[look.plays] = judgement.hopes[leaves], brain.banked(look.amounts[leaves])
        if len(leaves):  # No hope counts beyond what a play has scored, or false ones could rise without end.
            excess = (judgement.hopes - judgement.hopes.clip(*self.records.span)) * (look.finals[:, None] == 0)
            values[look.plays] = np.add.reduceat((judgement.worths - excess) * judgement.shares[:, None], look.starts)
        chosen, inputs, views = look.plays[is_open], judgement.inputs[leaves[is_open]], judgement.views[leaves[is_open]]
        self.records.note_leaves(chosen, (look.scores + banked)[chosen] + look.gains[leaves[is_open]])
        self._moments.append(_Moment(look.gained + values * goes_on, goes_on, chosen, inputs, views, hopes, banked))
        self.batch.take(look, leaves)
        self.left -= 1
        self._begin_more()

    def samples(self, trace: float) -> Samples:
        """From all the moments but the last. Later picks by lot are allowed for, as in Harutyunyan's Q*(lambda).

        `trace` is that lambda: how much of a later surprise is passed back to the state before.
        """
        surprises, width = np.zeros((self.batch.size, self.heads)), len(self._inputs.lows)
        found = [Samples.none(width, self.heads)]
        for moment, later in zip(self._moments[-2::-1], self._moments[:0:-1], strict=True):
            targets = later.values - moment.banked + trace * surprises * later.goes_on
            surprises = np.zeros_like(targets)
            surprises[moment.chosen] = (targets - moment.hopes)[moment.chosen]
            errors = (later.values - moment.banked - moment.hopes)[moment.chosen]
            found.append(Samples(widened(moment.inputs, width), moment.views, targets[moment.chosen], errors))
        self._moments = self._moments[-1:]
        return joined(found)


def joined(parts: Iterable[Samples]) -> Samples:
    return Samples(*map(np.concatenate, zip(*parts, strict=True)))


def widened(inputs: Singles, width: int) -> Singles:
    """Inputs that have been added since are at their means."""
    return inputs if inputs.shape[1] == width else np.pad(inputs, ((0, 0), (0, width - inputs.shape[1])))
