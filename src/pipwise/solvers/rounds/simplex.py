"""Solves a small program by the simplex method, in rationals.

The steepest variable enters at first. Bland's rule then takes over, under which pivots cannot cycle.
"""

from itertools import count

from pipwise.solvers.arithmetic import Number, rational
from pipwise.solvers.rounds.programs import ONE, Program, Sum, TooLargeError, add_to

NUDGE = 2**-10
"""How much the worth against picks by lot counts at first. It then counts for nothing, and so only settles ties."""

_MOST_WORK = 30_000_000
_OBJECTIVE, _NUDGED = -1, -2


def by_simplex(program: Program) -> list[Number]:
    """The value of each variable."""
    table = _Table(program)
    for objective in (_NUDGED, _OBJECTIVE):
        table.maximize(objective)
    return [table.rows.get(variable, {}).get(ONE, rational(0)) for variable in range(program.size)]


def _exact(terms: Sum) -> Sum:
    return {variable: rational(each) if type(each) is float else each for variable, each in terms.items() if each}


class _Table:
    """`rows` gives each basic variable as a sum of the others. It starts from a pure strategy and its worst cases."""

    def __init__(self, program: Program) -> None:
        one, slacks = rational(1), count(program.size)
        self.rows: dict[int, Sum] = {}
        self._unbounded = {_OBJECTIVE, _NUDGED, *(variable for variable, _ in program.worst_cases)}
        self._work = 0
        for (first, *others), parent in program.splits:
            self.rows[first] = self._written_out(_exact(parent) | dict.fromkeys(others, -one))
        for variable, sums in program.worst_cases:
            own = {next(slacks): self._written_out(_exact(each)) | {variable: -one} for each in sums}
            self.rows |= own
            self._pivot(variable, min(own, key=lambda slack: own[slack].get(ONE, 0)))
        nudged = _exact(program.objective)
        add_to(nudged, _exact(program.against_lot), rational(NUDGE))
        self.rows[_OBJECTIVE], self.rows[_NUDGED] = map(self._written_out, (_exact(program.objective), nudged))

    def _written_out(self, terms: Sum) -> Sum:
        found: Sum = {}
        for variable, factor in terms.items():
            add_to(found, self.rows.get(variable, {variable: 1}), factor)
        return {variable: factor for variable, factor in found.items() if factor}

    def maximize(self, objective: int) -> None:
        for pivots in count():
            row = self.rows[objective]
            if not (gaining := [variable for variable, factor in row.items() if variable != ONE and factor > 0]):
                return
            entering = max(gaining, key=row.__getitem__) if pivots < 2 * len(self.rows) else min(gaining)
            limits = [
                (row.get(ONE, 0) / -row[entering], basic)
                for basic, row in self.rows.items()
                if row.get(entering, 0) < 0 and basic not in self._unbounded
            ]
            self._pivot(entering, min(limits)[1])

    def _pivot(self, entering: int, leaving: int) -> None:
        old = self.rows.pop(leaving)
        factor = old.pop(entering)
        new = {variable: -each / factor for variable, each in old.items()} | {leaving: 1 / factor}
        for row in self.rows.values():
            if entering in row:
                add_to(row, new, row.pop(entering))
                for variable in [variable for variable in new if not row[variable]]:
                    del row[variable]
                self._work += len(new)
        self.rows[entering] = new
        if self._work > _MOST_WORK:
            raise TooLargeError
