"""Decides which workers a run has, when they start, and how it goes on if they fail."""

import threading
import time
from collections.abc import Callable
from typing import Any

from pipwise.errors import PipwiseError
from pipwise.limits import Limits, Progress, megabytes_allowed
from pipwise.parallel.batches import OrderError, UnusableError
from pipwise.parallel.board import Board
from pipwise.parallel.cluster import Cluster, connect
from pipwise.parallel.crew import Crew
from pipwise.parallel.executors import BrokenError, Processes, Workers, usable_cores
from pipwise.parallel.parcels import Parcel

WORTH_SECONDS = 1.0
"""Workers start when this much work seems to be left, or has been done: later jobs often cost far more than early."""
_FIRST_LOOK, _LOOK_EVERY = 0.3, 0.1
_LEAST_MEGABYTES = 250
_ENDS_A_PROCESS = {"_exit", "abort", "kill", "killpg", "raise_signal", "ctypes", "_sigsegv"}


class Workforce:
    def __init__(self, new_crew: Callable[[], Crew], limits: Limits, board: Board, note: Progress) -> None:
        self.crew: Crew | None = None
        self._new_crew, self._limits, self._board, self._note = new_crew, limits, board, note
        self._is_borrowed = self._may_help = False

    @property
    def needs_caller(self) -> bool:
        """Whether the caller should run jobs itself: with no workers, and while those that it chose to start do so."""
        return not self.crew or (self._may_help and not self.crew.is_ready)

    def start(self, workers: int | None, executor: Any) -> None:
        """Use the executor, or so many processes, or with neither as many as prove to be worth it."""
        jobs = len(self._board.waiting)
        if executor is not None:
            self.crew, self._is_borrowed = self._new_crew(), True
            self.crew.hire(_borrowed(executor))
        elif workers and workers > 1 and jobs:
            self.crew = self._new_crew()
            self._hire_processes(self.crew, min(workers, jobs))
        elif workers is None and jobs > 1:
            self.crew = crew = self._new_crew()
            if isinstance(crew.parcel, Parcel) and crew.parcel.names & _ENDS_A_PROCESS:
                self._hire_processes(crew, max(1, min(usable_cores(), jobs, self._room())))
            else:  # A thread decides, since one job may keep the caller long.
                self._may_help = True
                try:
                    threading.Thread(target=self._hire_when_worth_it, args=(crew,), daemon=True).start()
                except RuntimeError:  # as in a browser
                    self.close()

    def keep_up(self) -> None:
        """Follow the size of a cluster, and carry on in another way if the workers cannot."""
        if self.crew and self.crew.failure:
            self._recover(self.crew.failure)
        elif self.crew and self._is_borrowed:
            self.crew.fill_seats()

    def close(self) -> None:
        if crew := self.crew:
            self.crew, self._is_borrowed = None, False
            crew.close()

    def _recover(self, error: Exception) -> None:
        if not isinstance(error, UnusableError):
            raise error
        if self._is_borrowed and not isinstance(error, BrokenError | OrderError):  # Those very workers were asked for.
            hint = "Workers need every library that the rule imports, and open files and connections cannot be sent."
            raise PipwiseError(f"the workers cannot take this: {error}", f"{hint} Or run it on this machine.")
        self.close()
        if isinstance(error, BrokenError):
            self._note(f"The work goes on in new processes, because {error}.")
            self.crew = self._new_crew()
            self._hire_processes(self.crew, max(2, usable_cores()))
        else:
            self._note(f"This runs on one core, because {error}.")

    def _hire_when_worth_it(self, crew: Crew) -> None:
        board, began, pause = self._board, time.monotonic(), _FIRST_LOOK
        while not board.closed.wait(pause):
            left, spent, pause = len(board.waiting), time.monotonic() - began, _LOOK_EVERY
            if not board.has_all or (left and max(spent, left * spent / (board.done_at_home + 1)) > WORTH_SECONDS):
                if (count := min(usable_cores(), left + 1, self._room())) > 1:
                    self._hire_processes(crew, count)
                return

    def _room(self) -> int:
        """How many workers fit in memory beside the caller, if each grows as large."""
        import psutil

        size: int = psutil.Process().memory_info().rss >> 20
        return (megabytes_allowed(self._limits) - size) // max(_LEAST_MEGABYTES, size)

    def _hire_processes(self, crew: Crew, count: int) -> None:
        crew.hire(Processes(count), max(1, megabytes_allowed(self._limits) // count))


def _borrowed(executor: Any) -> Workers:
    if isinstance(executor, str):
        return connect(executor)
    client = getattr(executor, "_client", executor)  # what Dask's `get_executor` wraps
    if hasattr(client, "scheduler_info") and hasattr(client, "nthreads"):
        return Cluster(client)
    return Workers(executor)
