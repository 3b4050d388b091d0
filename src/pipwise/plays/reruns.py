"""Worlds for whatever can be played. The rule is run from its start for each, so no two plays are ever merged."""

from collections.abc import Sequence

from pipwise.dice.exact import Exact
from pipwise.errors import PipwiseError
from pipwise.language.pauses import Audience, Pause, Picks
from pipwise.language.sights import Showing
from pipwise.plays.players import Halt
from pipwise.plays.runner import Runner
from pipwise.plays.worlds import Leg, Remark

_WORK_OF_A_RUN = 4


class _Reached(Halt):
    def __init__(self, pause: Pause) -> None:
        self.pause = pause


class Reruns(Runner):
    _answers: tuple[Picks, ...]
    _happenings: list[Remark | Showing]

    def at(self, answers: Sequence[Picks]) -> Leg | None:
        self._answers, self._happenings, pause = tuple(answers), [], None
        try:
            self.run()
        except _Reached as reached:
            pause = reached.pause
        except PipwiseError:
            return None
        return Leg(self._answers, self._happenings, pause, _WORK_OF_A_RUN + len(answers))

    def after(self, leg: Leg, picks: Picks) -> Leg | None:
        assert isinstance(leg.state, tuple)
        return self.at((*leg.state, picks))

    def answer(self, pause: Pause) -> Picks:
        if len(self.history) == len(self._answers):
            self.halt(_Reached(pause))
        return self._answers[len(self.history)]

    def _note(self, happening: Remark | Showing) -> None:
        if len(self.history) == len(self._answers) and not self._halt:
            self._happenings.append(happening)

    def score(self, amount: Exact) -> None:
        self._note(Remark(amount=amount))

    def say(self, text: str) -> None:
        self._note(Remark(text))

    def show(self, values: tuple[object, ...], to: Audience) -> None:
        self._note(Showing.of(values, to))
