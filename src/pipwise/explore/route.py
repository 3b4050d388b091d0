"""Starts every rule on the Python path, and moves one that proves large to the native path."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import TYPE_CHECKING

from pipwise.compiler.shortcuts import Shortcut
from pipwise.errors import Remedy, joined
from pipwise.explore.explorer import Explorer, UnsuitedError, collecting_seldom
from pipwise.explore.plain import PlainExplorer
from pipwise.limits import current_limits

if TYPE_CHECKING:
    from pipwise.explore.attempts import Attempts

LARGE = 3_000
_LARGE_IF_WIDE = 12_000
_GLIMPSE, _MANY_ANSWERS = 100, 30_000
"""A rule that tries so many answers in its first states is large already."""

_HEAVY = 80
"""The bulk of a state that holds several objects."""

_SAMPLE = 100
_WIDE = 16
"""Answers for each state. A rule with more may spend its time in helpers, which machine code cannot speed up."""

_LONG, _MOSTLY_UNSEEN = 10.0, 0.7
"""A search has no end in sight if, after so many seconds, it has explored less than this share of what it has found."""

ESTIMATE_INSTEAD = Remedy.ESTIMATE_INSTEAD(command="pipwise.estimate(...)")


class PlainRoute:
    """Stays with one explorer, in Python."""

    def __init__(self, explorer: Explorer, why_not: str) -> None:
        self._first = self.explorer = explorer
        self.why_not = why_not
        """What kept the rule off the native path."""
        self.seconds: dict[str, float] = {}
        self._began, self._limit, self._seems_too_large = perf_counter(), current_limits().states, False

    @property
    def is_native(self) -> bool:
        return self.explorer is not self._first

    def status(self) -> str:
        """For the watcher's thread."""
        explorer, watch = self.explorer, self._first.watch
        if not watch.in_rule:
            return f"Solving: {explorer.progress:,} states"
        count = f"Exploring: {explorer.progress:,} states"
        if not explorer.busiest:
            return count
        is_vast = explorer.found > self._limit // 5 or perf_counter() - self._began > _LONG
        self._seems_too_large |= is_vast and explorer.explored < _MOSTLY_UNSEEN * explorer.found
        warning = "This rule may well be too large to solve. " + ESTIMATE_INSTEAD if self._seems_too_large else ""
        return joined(
            "\n", [f"{count}, multiplied by {', '.join(explorer.busiest)}", watch.causes.get("path", ""), warning]
        )

    @contextmanager
    def _timing(self, phase: str) -> Iterator[None]:
        began = perf_counter()
        try:
            yield
        finally:
            self.seconds[phase] = self.seconds.get(phase, 0.0) + perf_counter() - began

    def _run(self, most: int, bulk: int) -> None:
        with self._timing("explore natively" if self.is_native else "explore in Python"):
            self.explorer.explore(most, bulk)

    def explore(self, most: int, bulk: int) -> None:
        self._run(most, bulk)


class Route(PlainRoute):
    """`explorer` is the one in use. The native one starts afresh; if it gives up, Python goes on where it left off."""

    def __init__(self, plain: PlainExplorer, may_go_native: bool, abridging: Collection[Shortcut]) -> None:
        super().__init__(plain, "the rule is small")
        self._abridging = set(filter(plain.machine.licence.allows, abridging))
        self._plain = plain
        self._threshold = LARGE if may_go_native else 0
        self._attempts: Attempts | None = None

    def explore(self, most: int, bulk: int) -> None:
        graph = self._plain.graph
        if self._threshold > _GLIMPSE and not graph.kinds:
            self._run(_GLIMPSE, bulk)
            if self._plain.watch.steps > _MANY_ANSWERS and len(graph.kinds) < graph.size and not self._has_helpers():
                self._threshold = _GLIMPSE
        while self._threshold and self._threshold < most:
            if graph.size <= self._threshold:  # Else more states have been found already.
                self._run(self._threshold, min(bulk, LARGE * _HEAVY))
                if not self._is_heavy():
                    self._run(self._threshold, bulk)
                    if len(graph.kinds) < self._threshold:
                        return
            if len(graph.kinds) == graph.size:
                return
            self._plain.machine.learn_bands()
            if self._threshold == LARGE and self._has_helpers() and self._is_wide():
                self._threshold = _LARGE_IF_WIDE
            else:
                self._threshold = 0
                self._go_native()
        while True:
            try:
                return self._run(most, bulk)
            except UnsuitedError as unsuited:
                self._go_native(unsuited)

    def _is_heavy(self) -> bool:
        """Whether its states have taken as much work as a large rule's, and still branch out."""
        graph = self._plain.graph
        return self._plain.machine.keys.bulk > LARGE * _HEAVY and graph.size > max(_GLIMPSE, 1.25 * len(graph.kinds))

    def _has_helpers(self) -> bool:
        return None in self._plain.machine.constants.users_functions().values()

    def _is_wide(self) -> bool:
        """Judged by a sample of the states that have been found."""
        plain = self._plain
        sample = [node for node in range(1, plain.found, plain.found // _SAMPLE + 1) if plain.is_pause(node)]
        return sum(map(plain.count_answers, sample)) > _WIDE * len(sample)

    def _go_native(self, unsuited: UnsuitedError | None = None) -> None:
        """Move to the next native explorer that will have the rule, after one that gave up; or back to Python."""
        from pipwise.explore.attempts import Attempts
        from pipwise.solvers.native.solution import prepare

        self._plain.graph.native, self.explorer = True, self._plain
        with self._timing("compile"), collecting_seldom():
            self._attempts = self._attempts or Attempts(self._plain, self._abridging)
            self.explorer = self._attempts.next(unsuited) or self._plain
            self.why_not = self._attempts.why_not
            prepare()
        if not self.is_native:
            self._plain.watch.causes["path"] = f"It runs in Python, which is slower ({self.why_not})."
