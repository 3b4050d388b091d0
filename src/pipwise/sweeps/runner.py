"""Runs a plan, and gives each cell as it is solved."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import replace
from typing import Any

from pipwise.api.good_play import Schooling
from pipwise.errors import LimitError, PipwiseError, Remedy, Unanswerable
from pipwise.limits import Limits, Progress
from pipwise.parallel.jobs import run_jobs
from pipwise.sweeps.cells import Figures, solve_cell
from pipwise.sweeps.plan import At, Plan
from pipwise.sweeps.results import Cell
from pipwise.sweeps.sampler import sample_cell
from pipwise.sweeps.seats import focused

_SPARED_BY_SAMPLING = ("states", "memory", "seconds", "options")


def solve_cells(
    plan: Plan,
    positions: Iterable[At] | None = None,
    *,
    workers: int | None = None,
    executor: Any = None,
    limits: Limits | None = None,
    note: Progress | None = None,
    tick: Callable[[], None] | None = None,
) -> Generator[Cell, None, None]:
    """These cells, or all, in the order in which they end. Close it to stop early. The rest is as for `run_jobs`."""
    jobs = plan.positions() if positions is None else positions
    running = run_jobs(solve_cell, plan, jobs, workers=workers, executor=executor, limits=limits, note=note, tick=tick)
    with closing(running):
        for done in running:
            if done.error is None:
                yield solved_cell(plan, done.job, done.value)
            else:
                yield failed_cell(plan, done.job, done.error)


def failed_cell(plan: Plan, at: At, error: PipwiseError) -> Cell:
    problem = (Unanswerable if isinstance(error.message, Unanswerable) else str)(str(error))
    if isinstance(error, LimitError) and error.limit in _SPARED_BY_SAMPLING:
        problem += "" if plan.sampling else Remedy.SAMPLE()
        if plan.sampling and error.limit in ("states", "memory") and not plan.learns(at):
            problem += "\nBest play needs the rule solved, even to sample it. " + Remedy.GOOD()
    return Cell(at, plan.settings(at), None, problem=problem, past_limit=isinstance(error, LimitError))


def check_question(plan: Plan, cell: Cell) -> None:
    """Stop early if a cell failed for want of a field or a score, and the corners of the sweep fail in the same way.

    Any other problem may depend on the settings, so that no sample speaks for the rest.
    """
    if not isinstance(cell.problem, Unanswerable):
        return
    if plan.sampling:  # A poor player will do to see what an outcome holds.
        plan = replace(plan, sampling=plan.sampling._replace(schooling=Schooling(plays=1), is_staged=False))
    with closing(run_jobs(_try_cell, plan, plan.samples(1), workers=1)) as corners:
        if all(corner.error and isinstance(corner.error.message, Unanswerable) for corner in corners):
            raise every_cell_fails(plan, cell)


def _try_cell(plan: Plan, at: At) -> object:
    return sample_cell(plan, (at, ())) if plan.sampling else solve_cell(plan, at)


def every_cell_fails(plan: Plan, cell: Cell) -> PipwiseError:
    return PipwiseError(cell.problem or "", "Every cell of the sweep fails." * (plan.size > 1))


def solved_cell(plan: Plan, at: At, figures: Figures) -> Cell:
    cell = Cell(at, plan.settings(at), **figures._asdict())
    return focused(cell, plan.focus) if plan.focus else cell
