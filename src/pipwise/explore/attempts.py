"""The ways to explore a rule in machine code, in the order in which they are tried."""

from collections.abc import Collection, Generator

from pipwise.compiler.shortcuts import Shortcut
from pipwise.explore.explorer import Explorer, UnsuitedError
from pipwise.explore.native.callouts import ImpatientError, ReshapedError
from pipwise.explore.native.explorer import NativeExplorer
from pipwise.explore.native.spreads import spread_variables
from pipwise.explore.plain import PlainExplorer
from pipwise.jit.loader import UnavailableError
from pipwise.machine.states import is_unchangeable

_SAMPLE = 40
_MOST_RESTARTS = 6
"""After so many searches that needed a forgotten field, none is forgotten."""

Tries = Generator[Explorer, None, None]
"""Gives an explorer. If that gives up, its error is thrown in, and another may follow."""


class Attempts:
    """`abridging` says whether the graph may have shared calls, and forgotten fields."""

    def __init__(self, plain: PlainExplorer, abridging: Collection[Shortcut]) -> None:
        self._plain = plain
        self._shares, self._forgets = Shortcut.SHARING in abridging, Shortcut.FORGETTING in abridging
        self._tries = self._all()
        self.why_not = ""

    def next(self, unsuited: UnsuitedError | None) -> Explorer | None:
        try:
            return self._tries.throw(unsuited) if unsuited else next(self._tries)
        except UnsuitedError as error:
            self.why_not = str(error)
        except UnavailableError as error:
            self.why_not = f"machine code cannot be made here: {error}"
        return None

    def _all(self) -> Tries:
        """Single words are quickest, but cannot hold what is shared, and need Python for all that a helper does."""
        is_slow = False
        if not self._needs_objects():
            try:
                yield from self._in_words(False)
            except ImpatientError:
                is_slow = True
            except UnsuitedError as error:
                if error.__cause__:  # The rule is at fault, or runs on where only Python can stop it.
                    raise
        try:
            yield from self._with_objects()
        except UnsuitedError as error:
            if error.__cause__ or not is_slow:
                raise
        yield from self._in_words(True)

    def _needs_objects(self) -> bool:
        plain, keys = self._plain, self._plain.machine.keys
        for node in filter(plain.is_pause, range(1, plain.found, plain.found // _SAMPLE + 1)):
            if not is_unchangeable(state := plain.position(node).step):
                snapshot = plain.machine.snapshot(state)
                if snapshot.riders or keys.shares_parts((snapshot.request, *snapshot.kept)):
                    return True
        return False

    def _in_words(self, is_patient: bool) -> Tries:
        try:
            yield NativeExplorer(self._plain, spread_variables(self._plain), self._shares, is_patient)
        except ReshapedError:
            yield NativeExplorer(self._plain, {}, self._shares, is_patient)

    def _with_objects(self) -> Tries:
        from pipwise.explore.heap.draft import HelperError
        from pipwise.explore.heap.explorer import Findings, ForgottenError, HeapExplorer, forgettable_fields

        plain, restarts = self._plain, 0
        forgets = self._forgets and plain.is_blind
        findings = Findings(forgettable_fields(plain.machine) if forgets else frozenset())
        while True:
            try:
                yield HeapExplorer(plain, findings)
            except HelperError as error:
                findings.avoided.add(error.helper)
            except ForgottenError:
                if (restarts := restarts + 1) > _MOST_RESTARTS:
                    findings.forgettable = frozenset()
