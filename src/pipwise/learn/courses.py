"""What every learner has: a budget, and the player as it was along the way."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from pipwise.learn.batches import Floats

B = TypeVar("B")

_MILESTONES = 1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4
_PLAYS_WITH_NO_CHOICE = 20_000


class Budget(NamedTuple):
    """Learning stops at the first of these that is given."""

    seconds: float | None
    plays: int | None
    began: float
    """When the clock started."""


class Milestone(NamedTuple, Generic[B]):
    plays: int
    seconds: float
    brain: B


class Course(ABC, Generic[B]):
    """`milestones` has the player as it was along the way, and last as it is now, also if learning is broken off."""

    def __init__(self, budget: Budget) -> None:
        self._budget, self._passed = budget, list[Milestone[B]]()
        self._start = self.seconds
        """However long it took to get ready, half of the seconds are left for learning."""

    @property
    @abstractmethod
    def plays(self) -> int: ...

    @property
    @abstractmethod
    def brain(self) -> B: ...

    @property
    @abstractmethod
    def has_choices(self) -> bool: ...

    @property
    @abstractmethod
    def has_two_sides(self) -> bool: ...

    @property
    @abstractmethod
    def has_skipped(self) -> bool:
        """Whether a choice had too many options to look at them all."""

    @abstractmethod
    def learn(self) -> None: ...

    @abstractmethod
    def trial(self, seed: int, count: int) -> Callable[[B, B], Floats | None]:
        """It gives side 0's score in about `count` plays between two players, always with the same dice."""

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._budget.began

    @property
    def milestones(self) -> list[Milestone[B]]:
        return [*self._passed, Milestone(self.plays, self.seconds, self.brain)]

    @property
    def share_done(self) -> float:
        seconds, plays, _ = self._budget
        timed = (self.seconds - self._start) / max(seconds - self._start, seconds / 2) if seconds else 0
        return min(1, max(timed, self.plays / plays if plays else 0))

    def _goes_on(self, done: float) -> bool:
        return done < 1 and (self.has_choices or self.plays < _PLAYS_WITH_NO_CHOICE)

    def _passes_milestone(self, done: float) -> bool:
        if is_due := len(self._passed) < sum(done >= each for each in _MILESTONES):
            self._passed.append(self.milestones[-1])
        return is_due
