"""Sweeps a rule: solves it for every combination of some settings."""

import os
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from pipwise.api.good_play import Schooling
from pipwise.errors import PipwiseError
from pipwise.language.rules import AnyRule
from pipwise.limits import Limits, Progress, limited
from pipwise.render.display import Framed
from pipwise.render.figures import counted
from pipwise.render.layout import Page
from pipwise.sweeps import results, tunings
from pipwise.sweeps.descriptions import describe
from pipwise.sweeps.plan import At, Plan
from pipwise.sweeps.planner import MOST_CELLS, Request, RosterLike, make_plan
from pipwise.sweeps.ranking import Even, read_target, standings
from pipwise.sweeps.results import Cell
from pipwise.sweeps.rows import cell_row
from pipwise.sweeps.runner import check_question, every_cell_fails, solve_cells
from pipwise.sweeps.stages import sample_cells
from pipwise.sweeps.text import sweep_text, with_warnings

if TYPE_CHECKING:
    from pipwise.render.charts.chart import Chart

File = str | os.PathLike[str]

_QUIET_SECONDS, _TICK = 1.0, 0.2


class Sweep(results.Sweep, Framed):
    """The answer to `sweep`. As text it is what the command prints."""

    def ranking(self, *, versus: bool = False) -> list[tuple[str, float]]:
        """The entries of `rows`, or with `versus` the opponents, each with its mean score; the strongest first."""
        kind = "versus" if versus else "rows"
        if self.focus and (self.focus.is_gap or self.focus.side):
            raise PipwiseError("entries are ranked by side 0's score", "Sweep without side= and gap=.")
        for place, axis in enumerate(self.axes):
            if axis.kind == kind:
                return [(each.name, float(each.mean)) for rank in standings(self, place).ranks for each in rank]
        raise PipwiseError("this sweep has no such roster to rank", f"Give sweep a file with {kind}=.")

    def __str__(self) -> str:
        return with_warnings(self.warnings, sweep_text(self, Page()), Page())

    def _html(self) -> list[str]:
        from pipwise.sweeps.notebook import sweep_html

        return sweep_html(self)

    def _chart(self) -> "Chart":
        from pipwise.sweeps.charts import sweep_chart

        return sweep_chart(self)

    def _rows(self) -> list[dict[str, Any]]:
        return [cell_row(cell, self.fixed, seed=self.seed, focus=self.focus) for cell in self.cells]


class Tuning(tunings.Tuning, Framed):
    """The answer to `tune`. As text it is what the command prints."""

    sweep: Sweep

    def _html(self) -> list[str]:
        from pipwise.sweeps.notebook import tuning_html

        return tuning_html(self)

    def _chart(self) -> "Chart":
        from pipwise.sweeps.charts import sweep_chart

        return sweep_chart(self.sweep, self)

    def _rows(self) -> list[dict[str, Any]]:
        return [cell_row(cell, self.sweep.fixed, self.target, self.sweep.seed, self.sweep.focus) for cell in self.cells]

    def _remarks(self) -> list[str]:
        return self.sweep.notes


def sweep(
    rule: AnyRule | str,
    params: Mapping[str, Any] | None = None,
    *,
    rows: RosterLike | None = None,
    versus: RosterLike | None = None,
    exact: bool = False,
    goal: Any = None,
    policy: Any = None,
    side: int | None = None,
    gap: bool = False,
    tolerance: float | None = None,
    n: int | None = None,
    seed: int | None = None,
    seconds: float | None = None,
    plays: int | None = None,
    out: File | None = None,
    max_cells: int = MOST_CELLS,
    workers: int | None = None,
    executor: Any = None,
    limits: Limits | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """The score of a rule, or of notation with variables, for every combination of the alternatives in `params`.

    Alternatives are a range, a list, or text such as "1..10:3". A list of goals or of policies is an axis too, and so
    are the rosters `rows` and `versus`. `out` is a file that keeps each cell as it is solved, and that a later sweep
    resumes from. `executor` is any `concurrent.futures` executor, a Dask client or a scheduler's address. `limits`
    and `tolerance` hold for each cell. The rest is as for `solve`.

    With `n`, each cell is played so many times instead of solved, with the same dice from `seed` in all. The policy
    "good" is always sampled, and is learnt in each cell for so many `seconds` or from so many `plays`.

    Where each side has a score, a cell has them all as `scores`. Its `score` is that of side 0 or of `side`, or with
    `gap` the gap between the best seat and the worst.
    """
    request = Request(
        rule, params, goal, policy, rows, versus, exact, max_cells, tolerance=tolerance, side=side, gap=gap
    )
    with limited(limits):
        plan = make_plan(request._replace(n=n, seed=seed, schooling=Schooling(seconds, plays)))
    return run_plan(plan, out=out, workers=workers, executor=executor, limits=limits, progress=progress)


def tune(
    rule: AnyRule | str,
    params: Mapping[str, Any] | None = None,
    target: float | Fraction | str | None = None,
    *,
    rows: RosterLike | None = None,
    versus: RosterLike | None = None,
    exact: bool = False,
    goal: Any = None,
    policy: Any = None,
    side: int | None = None,
    gap: bool = False,
    tolerance: float | None = None,
    n: int | None = None,
    seed: int | None = None,
    seconds: float | None = None,
    plays: int | None = None,
    out: File | None = None,
    max_cells: int = MOST_CELLS,
    workers: int | None = None,
    executor: Any = None,
    limits: Limits | None = None,
    progress: Progress | None = None,
) -> Tuning:
    """The settings whose score is nearest to `target`, which may be text such as "65%". The rest is as for `sweep`.

    With `n`, only the cells that may still be the nearest get all `n` plays. The target "even" is a `gap` of 0.
    """
    wanted = read_target(target)
    gap = gap or isinstance(wanted, Even)
    request = Request(
        rule, params, goal, policy, rows, versus, exact, max_cells, tolerance=tolerance, side=side, gap=gap
    )
    with limited(limits):
        plan = make_plan(request._replace(n=n, seed=seed, schooling=Schooling(seconds, plays)))
    running: dict[str, Any] = {"workers": workers, "executor": executor, "limits": limits, "progress": progress}
    return Tuning._of(tunings.tuned(run_plan(plan, target=wanted, out=out, **running), wanted))


def run_plan(
    plan: Plan,
    *,
    target: Fraction | None = None,
    out: File | None = None,
    workers: int | None = None,
    executor: Any = None,
    limits: Limits | None = None,
    progress: Progress | None = None,
    note: Progress | None = None,
    on_cell: Callable[[Cell], None] = lambda cell: None,
) -> Sweep:
    """Solve the cells that `out` lacks. What is learnt on the way goes to `note` at once, or else into the notes.

    A sampled plan with a `target` spends its plays on the cells near it, and `on_cell` hears of each at every stage.
    """
    if plan.sampling and target is not None:
        plan = replace(plan, sampling=plan.sampling._replace(is_staged=True))
    notes: list[str] = []
    tell = note or notes.append
    cells: dict[At, Cell] = {}
    played = 0
    next_tick = time.monotonic() + _QUIET_SECONDS

    def tick() -> None:
        nonlocal next_tick
        if progress and time.monotonic() >= next_tick:
            next_tick = time.monotonic() + _TICK
            done = f"{len(cells):,} of {counted(plan.size, 'cell')}"
            progress(f"Sampling: {played:,} plays so far, in {done}" if plan.sampling else f"Sweeping: {done}")

    with limited(limits), ExitStack() as stack:
        file = None
        if out is not None:
            from pipwise.sweeps.out_file import SweepFile

            file = stack.enter_context(closing(SweepFile(out, plan, tell)))
            plan, cells = file.plan, dict(file.cells)
            if file.cells:
                tell(f"Resuming: {len(cells):,} of {counted(plan.size, 'cell')} came from {file.name}.")
        running: dict[str, Any] = {"workers": workers, "executor": executor, "limits": limits, "tick": tick}
        solving = None
        if plan.sampling:
            solving, cells = sample_cells(plan, cells, target, note=tell, **running), {}
        elif waiting := [at for at in plan.positions() if at not in cells]:
            solving = solve_cells(plan, waiting, note=tell, **running)
        if solving:
            for cell in stack.enter_context(closing(solving)):
                if not cells:
                    check_question(plan, cell)
                played += (cell.n or 0) - ((cells[cell.at].n or 0) if cell.at in cells else 0)
                cells[cell.at] = cell
                if file:
                    file.add(cell)
                on_cell(cell)
                tick()
        found = describe(plan, [cells[at] for at in plan.positions()])
    if all(cell.score is None and not cell.past_limit for cell in found.cells):
        raise every_cell_fails(plan, found.cells[0])
    found.notes[:0] = notes
    return Sweep._of(found)
