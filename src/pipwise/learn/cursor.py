"""A learnt player's advice, as a play goes along."""

import numpy as np

from pipwise.errors import PipwiseError, Remedy
from pipwise.language.advice import Advice, lost
from pipwise.language.pauses import Pause, Picks, Reveal, SecretMet
from pipwise.learn.batches import Batch, Look
from pipwise.learn.judgements import Brain, judged, weighed
from pipwise.learn.supplies import SETBACKS, Supply
from pipwise.machine.answers import choices_in

ByOption = dict[int, float]


class LearntCursor:
    """Each worth is the player's own estimate, which may well be too hopeful."""

    def __init__(self, supply: Supply, brain: Brain) -> None:
        self._supply, self._brain, self._sign = supply, brain, supply.aim.sign
        self._batch: Batch | None = None
        self.restart()

    def restart(self) -> None:
        self._log: list[Picks] = []
        self._done: int | None = None
        if self._batch and self._batch.is_worn:
            self._batch = None

    def step(self, picks: Picks) -> None:
        self._log.append(picks)

    def advice(self, side: int) -> list[Advice]:
        if self._done != len(self._log):
            try:
                self._found = self._follow()
            except SecretMet:
                self._batch = self._done = None
                message = "this player cannot be used: it learnt with everything in view, and the rule has a secret"
                hint = "Write seen_by= in the rule's own code, so that it is known before play. " + Remedy.LEARN_AGAIN()
                raise PipwiseError(message, hint) from None
        pause, look, firsts = self._found
        if not (own := [choice for choice in choices_in(pause) if choice.side == side]):
            raise lost()
        if isinstance(pause, Reveal):
            worths, chances = self._at_reveal(look, firsts, pause.second.side == side)
        else:
            worths, chances = self._at_choice(look, firsts, side)
        options, advice, worth = own[0].options, [], 0.0
        restless = (
            float(self._brain.restlessness(np.array(len(self._log)))) if len(self._log) > self._brain.patience else 0
        )
        for at, option in enumerate(options):
            worth, chance = worths.get(at, worth), chances.get(at, 0.0)  # Of very many options, some are passed over.
            advice.append(
                Advice(option, self._sign * worth, chance + restless * (1 / len(options) - chance), chance > 0)
            )
        return advice

    def _at_choice(self, look: Look, firsts: list[Picks], side: int) -> tuple[ByOption, ByOption]:
        better, worths = min if side else max, ByOption()
        for (at,), worth in zip(firsts, weighed(look, self._brain)[2].tolist(), strict=True):
            worths[at] = better(worth, worths.get(at, worth))
        best, blur = better(worths.values()), self._brain.network.blur
        return worths, {next(at for at, worth in worths.items() if abs(worth - best) <= blur): 1.0}

    def _at_reveal(self, look: Look, firsts: list[Picks], is_second: bool) -> tuple[ByOption, ByOption]:
        _, _, worths, _, shares = judged(look, self._brain)
        own, other = np.array(firsts).T[:: -1 if is_second else 1]
        chances, worths = np.bincount(own, shares), np.bincount(own, worths * np.bincount(other, shares)[other])
        return {at: float(worths[at]) for at in own.tolist()}, {at: float(chances[at]) for at in own.tolist()}

    def _follow(self) -> tuple[Pause, Look, list[Picks]]:
        while True:
            if not self._batch:
                self._batch, self._done = self._supply.batch(1, 1), None
                self._batch.use(self._brain.inputs.keys.tolist())
            done, self._done = self._done, None
            try:
                found = self._batch.follow(self._log[done:], done is None)
            except SETBACKS as setback:
                self._batch = None
                self._supply.recover(setback, self._log)
            else:
                self._done = len(self._log)
                return found
