"""Solves a program with HiGHS. For rationals, the corner that it finds is then worked out exactly."""

from collections import defaultdict
from heapq import heapify, heappop, heappush
from typing import Any

from pipwise.solvers.arithmetic import Number, nearest_float, rational
from pipwise.solvers.rounds.programs import ONE, Program, Sum, add_to
from pipwise.solvers.rounds.simplex import NUDGE

_TIGHT = 1e-10


def by_highs(program: Program, exact: bool) -> list[Number] | None:
    """The value of each variable, or None if it finds none. Whoever asks must check them."""
    import highspy
    import numpy

    one, as_float = (rational(1), nearest_float) if exact else (1.0, float)
    rows = [{**{at: -each for at, each in parent.items()}, **dict.fromkeys(own, one)} for own, parent in program.splits]
    equations = len(rows)
    rows += [{**each, variable: -one} for variable, sums in program.worst_cases for each in sums]
    solver: Any = highspy.Highs()
    options = {"output_flag": False, "small_matrix_value": 1e-12}
    for name, value in (options | {f"{kind}_feasibility_tolerance": _TIGHT for kind in ("primal", "dual")}).items():
        solver.setOptionValue(name, value)
    lows, highs = numpy.zeros(program.size), numpy.full(program.size, numpy.inf)
    lows[[variable for variable, _ in program.worst_cases]] = -numpy.inf
    lows[ONE] = highs[ONE] = 1
    solver.addVars(program.size, lows, highs)
    starts = numpy.cumsum([0, *map(len, rows)])
    factors = numpy.array([as_float(each) for row in rows for each in row.values()])
    tops = numpy.where(numpy.arange(len(rows)) < equations, 0.0, numpy.inf)
    solver.addRows(
        len(rows), numpy.zeros(len(rows)), tops, starts[-1], starts[:-1], [at for row in rows for at in row], factors
    )
    costs, nudges = numpy.zeros(program.size), numpy.zeros(program.size)
    costs[[*program.objective]] = [as_float(each) for each in program.objective.values()]
    nudges[[*program.against_lot]] = [*program.against_lot.values()]
    for each in (costs + NUDGE * nudges, costs):
        solver.changeColsCost(program.size, numpy.arange(program.size), -each)
        solver.run()
    if not (found := solver.getSolution()).value_valid:
        return None
    if not exact:
        return list(found.col_value)
    basis, basic = solver.getBasis(), highspy.HighsBasisStatus.kBasic
    unknown = {ONE, *(variable for variable, status in enumerate(basis.col_status) if status == basic)}
    tight = [row for row, status in zip(rows, basis.row_status, strict=True) if status != basic]
    values = _solved([{at: each for at, each in row.items() if each and at in unknown} for row in tight])
    return [values.get(variable, 0 * one) for variable in range(program.size)]


def _solved(rows: list[Sum]) -> dict[int, Number]:
    """The values that make each sum 0. The shortest goes first, and is solved for its rarest variable."""
    holders: dict[int, set[int]] = defaultdict(set)
    for at, row in enumerate(rows):
        for variable in row:
            holders[variable].add(at)
    heapify(waiting := [(len(row), at) for at, row in enumerate(rows)])
    order: dict[int, int] = {}
    while waiting:
        length, at = heappop(waiting)
        if at in order or length != len(row := rows[at]) or not row.keys() - {ONE}:
            continue
        for variable in row:
            holders[variable].discard(at)
        order[at] = pivot = min(row.keys() - {ONE}, key=lambda variable: len(holders[variable]))
        for other in [*holders[pivot]]:
            add_to(changed := rows[other], row, -changed[pivot] / row[pivot])
            for variable in row:
                if changed[variable]:
                    holders[variable].add(other)
                else:
                    del changed[variable]
                    holders[variable].discard(other)
            heappush(waiting, (len(changed), other))
    values = {ONE: rational(1)}
    for at, pivot in reversed(order.items()):
        values[pivot] = -sum(each * values.get(variable, 0) for variable, each in rows[at].items()) / rows[at][pivot]
    return values
