"""Good players. One that has been learnt is used again wherever the rule, its settings and the goal are the same."""

import json
import math
import pickle
import threading
import time
from dataclasses import replace
from typing import TYPE_CHECKING

from pipwise.api.good_play import Stoppable
from pipwise.api.question import Question
from pipwise.errors import PipwiseError
from pipwise.limits import raise_in
from pipwise.workbench.worker import Work

if TYPE_CHECKING:
    from pipwise.api.good_player import GoodPlayer

_SECONDS_TO_WIND_UP = 3


def _key(question: Question) -> str:
    from pipwise.api.stamps import stamp_of

    return json.dumps(stamp_of(question.rule, question.values, question.aim.goal), sort_keys=True)


def kept_player(work: Work, question: Question) -> "GoodPlayer | None":
    kept = work.players.get(_key(question))
    return pickle.loads(kept) if kept else None


def keep(work: Work, player: "GoodPlayer") -> None:
    work.keep_player(json.dumps(player._stamp, sort_keys=True), pickle.dumps(player))


def with_good_player(work: Work, question: Question, seed: int, notes: list[str], anew: bool = False) -> Question:
    """The question with its player, if it asks for good play. Stop cuts the learning short, and `notes` say so."""
    if not (good := question.good) or good.player:
        return question
    if not anew and (player := kept_player(work, question)):
        return replace(question, good=replace(good, player=player))
    from pipwise.api.schools import taught

    try:
        question = taught(question, seed, work.limits, _Lesson(work), notes)
    except KeyboardInterrupt:
        raise PipwiseError("the learning was stopped at a point where nothing could be kept", "Start again.") from None
    assert question.good
    assert question.good.player
    keep(work, question.good.player)
    return question


class _Lesson:
    """Passes on the progress, which another thread tells, and from there interrupts the learning when asked to."""

    def __init__(self, work: Work) -> None:
        self._work, self._thread, self._cut_at = work, threading.get_ident(), -math.inf

    def __call__(self, text: str) -> None:
        if not isinstance(text, Stoppable):
            return self._work.progress(text)
        if self._work.has_had_enough.is_set():
            self._work.has_had_enough.clear()
            if time.monotonic() > self._cut_at + _SECONDS_TO_WIND_UP:
                self._cut_at = time.monotonic()
                raise_in(self._thread, KeyboardInterrupt)
        self._work.learning(text)
