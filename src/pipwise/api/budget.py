"""The time that a study may take, shared out among its steps."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from time import monotonic

from pipwise.errors import LimitError, PipwiseError
from pipwise.limits import Limits, Progress, past_limit, watched

OUT_OF_TIME = "the time ran out"
_QUIET_SECONDS = 1.0


class Budget:
    def __init__(self, seconds: float, limits: Limits, progress: Progress | None) -> None:
        self.seconds = seconds
        self.limits = limits
        self.least = 0.0
        """The time that any step may take, whatever its share, so long as that much is left."""
        self._progress = progress
        self._began = monotonic()
        self._status = "Working"

    @property
    def spent(self) -> float:
        return monotonic() - self._began

    @property
    def left(self) -> float:
        return self.seconds - self.spent

    def progress(self, _detail: str = "") -> None:
        """Say which step is in hand, in place of the line that the solver gives."""
        if self._progress and self.spent > _QUIET_SECONDS:
            self._progress(f"{self._status}: {self.spent:.0f} of {self.seconds:.0f} seconds")

    def begin(self, status: str, share: float = 1.0, is_strict: bool = False) -> Limits:
        """The limits of a step that may take this share of the time left. Raises LimitError if there is none.

        Unless the share `is_strict`, the step is given the `least` if that is more.
        """
        if (left := self.left) <= 0:
            raise past_limit(OUT_OF_TIME, "seconds")
        self._status = status
        self.progress()
        return replace(self.limits, seconds=min(left, max(left * share, 0 if is_strict else self.least)))

    @contextmanager
    def step(self, status: str, share: float = 1.0, is_strict: bool = False) -> Iterator[None]:
        """Stop the body with LimitError when its time is up. Steps do not nest, and a `Solver` is a step of its own."""
        with watched(self.begin(status, share, is_strict), self.progress):
            yield


def is_out_of_time(error: PipwiseError) -> bool:
    return isinstance(error, LimitError) and error.limit == "seconds"


def reason(error: PipwiseError) -> str:
    """Why a step was given up, in a few words."""
    if is_out_of_time(error):
        return OUT_OF_TIME
    return f"{error.place}: {error.message}" if error.place else error.message
