"""A lane plays a batch with what has been learnt so far, and notes what each state turned out to be worth."""

from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from pipwise.learn.batches import Batch, Floats, Ints
from pipwise.learn.inputs import Inputs, Singles
from pipwise.learn.judgements import Brain, judged, picked
from pipwise.learn.supplies import SETBACKS, Supply

_SIZE, _SIZE_IN_PYTHON = 256, 16
_TRACE = 0.6
"""How much of a later surprise is passed back to the state before: the lambda of temporal-difference learning."""
_SURVEYED = 4000


class Lessons(NamedTuple):
    """States as inputs, with their worths."""

    inputs: Singles
    worths: Floats


class _Moment(NamedTuple):
    """One look. Each array but `inputs` has an entry for each play."""

    gained: Floats
    """The score since the moment before."""
    values: Floats
    """Of the decisions; 0 if the play has ended since."""
    goes_on: NDArray[np.bool_]
    chosen: Ints
    """The plays that took a leaf which is no end."""
    inputs: Singles
    hopes: Floats
    """What the leaf that was taken was thought to be worth."""


class Lane:
    def __init__(self, supply: Supply, lot: Generator) -> None:
        self.supply, self._lot = supply, lot
        self._inputs = Inputs.none()
        self._moments: list[_Moment] = []
        self.survey: list[NDArray[np.int32]] | None = None
        """While this is a list, it gathers the features of leaves."""
        self._surveyed = 0
        self.plays = 0
        self.kinds: set[int] = set()
        """Of the decisions that it has met."""
        self.ends: deque[tuple[float, int]] = deque(maxlen=2000)
        """The score and the number of pauses of the plays that ended last."""
        self.left = 0
        """The looks that are still to be made for the next lessons."""
        self._renew()

    def _renew(self) -> None:
        self.batch: Batch = self.supply.batch(_SIZE, _SIZE_IN_PYTHON)
        self.batch.use(self._inputs.keys.tolist())
        self._moments, self._pauses = [], np.zeros(self.batch.size, int)
        self.restart(np.arange(self.batch.size))

    def restart(self, plays: Ints) -> None:
        self.batch.begin(plays, int(self._lot.integers(1 << 62)))
        self._moments = []

    def prepare(self, inputs: Inputs, looks: int, surveying: bool) -> None:
        if inputs is not self._inputs:
            self._inputs = inputs
            self.batch.use(inputs.keys.tolist())
        if self.batch.is_worn:
            self._renew()
        self.left, self.survey, self._surveyed = looks, [] if surveying else None, 0

    def hurry(self, brain: Brain, by_lot: float) -> None:
        """Go on for as long as none of the user's code is needed. Any thread may call this."""
        while self.left and not self._is_surveying and self.batch.hurry():
            self._look(brain, by_lot)

    def step(self, brain: Brain, by_lot: float) -> None:
        try:
            self._look(brain, by_lot)
        except SETBACKS as setback:
            self.supply.recover(setback)
            self._renew()

    @property
    def _is_surveying(self) -> bool:
        return self.survey is not None and self._surveyed < _SURVEYED

    def _look(self, brain: Brain, by_lot: float) -> None:
        look = self.batch.look(self.survey if self._is_surveying else None)
        judgement, size = judged(look, brain), self.batch.size
        # Some plays try much and others little, so that states both near good play and far from it are known.
        daring = np.minimum(1, by_lot * 3 * ((look.plays + 0.5) / size) ** 2) if by_lot < 1 else 1
        leaves = picked(look, judgement.shares, daring + brain.restlessness(look.pauses[look.plays]), self._lot)
        values, hopes, goes_on = np.zeros(size), np.zeros(size), look.ended == 0
        values[look.plays], hopes[look.plays] = judgement.values, (judgement.worths - look.gains)[leaves]
        is_open = look.finals[leaves] == 0
        inputs = judgement.inputs[leaves[is_open]]
        self._moments.append(_Moment(look.gained.copy(), values * goes_on, goes_on, look.plays[is_open], inputs, hopes))
        self.ends.extend(zip(look.totals[~goes_on].tolist(), self._pauses[~goes_on].tolist(), strict=True))
        self.kinds.update(np.flatnonzero(np.bincount(look.kinds)).tolist())
        self.plays += int(look.ended.sum())
        self.left, self._surveyed, self._pauses = self.left - 1, self._surveyed + len(look.gains), look.pauses.copy()
        self.batch.take(look, leaves)

    def lessons(self) -> Lessons:
        """From all the moments but the last. Later picks by lot are allowed for, as in Harutyunyan's Q*(lambda)."""
        surprises, inputs, worths = np.zeros(self.batch.size), [], []
        for moment, later in zip(self._moments[-2::-1], self._moments[:0:-1], strict=True):
            targets = later.gained + later.values + _TRACE * surprises * later.goes_on
            surprises = np.zeros(len(targets))
            surprises[moment.chosen] = (targets - moment.hopes)[moment.chosen]
            inputs.append(widened(moment.inputs, len(self._inputs.lows)))
            worths.append(targets[moment.chosen])
        self._moments = self._moments[-1:]
        nothing = np.zeros((0, len(self._inputs.lows)), np.float32)
        return Lessons(np.concatenate([nothing, *inputs]), np.concatenate([[], *worths]))


def widened(inputs: Singles, width: int) -> Singles:
    """Inputs that have been added since are at their means."""
    return inputs if inputs.shape[1] == width else np.pad(inputs, ((0, 0), (0, width - inputs.shape[1])))
