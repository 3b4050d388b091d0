"""Plays whose dice stay the same when the parameters or the choices change.

A roll is known by its address: the play, the chain of calls that led to it, its line within its function, and how many
rolls that line has made in this call. So the third roll of the second turn is the same roll however long the first turn
was. An address is hashed to a fraction, and the face is the one that far along the die, so that luck on a d6 is luck on
a d8 too. No address comes up twice in a play, so within a play the dice are independent.

The addresses follow Wingate, Stuhlmueller and Goodman (2011), and the hash is the output function of SplitMix64.
Changing either changes what every seed gives in a sweep.
"""

import os
import sys
from bisect import bisect_right
from functools import cache
from hashlib import sha256
from itertools import accumulate
from types import FrameType
from typing import Any

from pipwise.language import verbs
from pipwise.language.pauses import Handful, Pause, Picks, Roll
from pipwise.plays.chance import running_sums
from pipwise.plays.runner import Runner, Terms
from pipwise.plays.variables import COMPREHENSIONS

_BITS = 64
_MASK = (1 << _BITS) - 1
_STRIDE = 0x9E3779B97F4A7C15
_ENGINE = tuple(os.path.dirname(file) + os.sep for file in (__file__, verbs.__file__))
_RUN = Runner.run.__code__


class _Call:
    """One call of a function of the rule."""

    __slots__ = ("address", "counts")

    def __init__(self, address: int) -> None:
        self.address = address
        self.counts: dict[int, int] = {}

    def next(self, place: int) -> int:
        """A new address for something that happens at this place."""
        count = self.counts[place] = self.counts.get(place, 0) + 1
        return _hashed(self.address, (place << 32) + count)


class CommonDice(Runner):
    """A runner whose plays are numbered. Policies draw their lots from a stream apart from the dice."""

    def __init__(self, terms: Terms, seed: int) -> None:
        super().__init__(terms)
        self._seed = int.from_bytes(sha256(f"sweep/{seed:x}".encode()).digest()[:8])
        self._play = _Call(0)
        self._calls: dict[FrameType, _Call] = {}

    def play(self, number: int) -> Any:
        """As `run`, for the play with this number."""
        self._play, self._calls = _Call(_hashed(self._seed, number + 1)), {}
        self.random.seed(self._play.address)
        return self.run()

    def answer(self, pause: Pause) -> Picks:
        if type(pause) is Roll:
            ends = running_sums(pause.die.weights)
            return (bisect_right(ends, self._address() * ends[-1] >> _BITS),)
        if type(pause) is Handful:
            return _handful(pause, self._address())
        return super().answer(pause)

    def _address(self) -> int:
        """Walk out to the nearest call that has an address, and give one to each call on the way back."""
        path, call = [], self._play
        frame: FrameType | None = sys._getframe(2)
        while frame and (code := frame.f_code) is not _RUN:
            if _counts(code.co_filename, code.co_name):
                path.append(frame)
                if frame in self._calls:
                    break
            frame = frame.f_back
        place = 0
        for frame in reversed(path):
            if frame not in self._calls:
                self._calls[frame] = _Call(call.next(2 * place + 1))
            call, place = self._calls[frame], frame.f_lineno - frame.f_code.co_firstlineno
        return call.next(2 * place)


@cache
def _counts(file: str, name: str) -> bool:
    """Comprehensions do not, since only some versions of Python give them frames."""
    return name not in COMPREHENSIONS and not file.startswith(_ENGINE)


def _hashed(address: int, step: int) -> int:
    bits = (address + step * _STRIDE) & _MASK
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _MASK
    return bits ^ bits >> 31


def _handful(pause: Handful, address: int) -> Picks:
    """Die by die, so that a larger pool or hand holds the smaller one."""
    if not pause.size:
        return ()
    picks, left, ends = [], list(pause.die.weights), running_sums(pause.die.weights)
    for number in range(1, pause.size + 1):
        picks.append(at := bisect_right(ends, _hashed(address, number) * ends[-1] >> _BITS))
        if pause.drawn:
            left[at] -= 1
            ends = list(accumulate(left))
    return tuple(sorted(picks))
