"""How much an audit may do. It is counted in steps, so that a rule is audited in the same way every time."""

import time

from pipwise.explore.explorer import Explorer

thread_time = getattr(time, "thread_time", time.monotonic)
"""A browser has no such clock."""

_FEWEST_STEPS = 360

_BRIEF_STEPS, _BRIEF_SHARE = 8, 40
"""One of many solves, as in a sweep, gets a step for so many of its own, and at least the first figure."""

_PYTHON_STEPS_PER_STEP, _EDGES_PER_STEP = 250, 12_000
"""A large rule gets a step for so many that were explored in Python, and for so many edges."""

_BULK_PER_STEP = 12
_SHORTEST_CUT = 40

_LEAST_SECONDS, _SHARE_OF_TIME = 0.024, 0.04
"""Where each step is slow, the clock ends the audit before the steps run out."""


class Allowance:
    def __init__(self, explorer: Explorer, seconds: float, is_brief: bool) -> None:
        """`seconds` is the time that solving took."""
        self._keys = keys = explorer.machine.keys
        work = explorer.watch.steps + keys.bulk // _BULK_PER_STEP * (not explorer.graph.native)
        share = work // _PYTHON_STEPS_PER_STEP + len(explorer.graph.targets) * explorer.work_per_edge // _EDGES_PER_STEP
        fewest = max(_BRIEF_STEPS, min(work // _BRIEF_SHARE, _FEWEST_STEPS)) if is_brief else _FEWEST_STEPS
        self.whole = max(fewest, share)
        self.longest_path = max(_SHORTEST_CUT, self.whole // 4)
        self._watch = explorer.watch
        self._seconds = max(_LEAST_SECONDS, _SHARE_OF_TIME * seconds * (seconds > 1))
        self.renew()

    def renew(self) -> None:
        self._spent, self._bulk = 0.0, self._keys.bulk
        self._deadline = thread_time() + self._seconds

    def spend(self, steps: float = 1) -> None:
        self._spent += steps
        self._watch.steps += 1

    @property
    def left(self) -> float:
        return self.whole - self._spent - (self._keys.bulk - self._bulk) / _BULK_PER_STEP

    @property
    def seconds_left(self) -> float:
        return self._deadline - thread_time()
