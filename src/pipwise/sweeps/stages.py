"""Runs a sampled plan in stages. With a target, each stage leaves out the cells that are surely not the nearest."""

from collections.abc import Generator, Mapping
from contextlib import closing
from fractions import Fraction
from functools import cache
from typing import Any

from pipwise.api.good_play import SECONDS
from pipwise.limits import Progress
from pipwise.parallel.executors import usable_cores
from pipwise.parallel.jobs import run_jobs
from pipwise.render.figures import counted, number
from pipwise.sweeps.plan import At, Plan
from pipwise.sweeps.ranking import in_doubt
from pipwise.sweeps.results import Cell
from pipwise.sweeps.runner import failed_cell
from pipwise.sweeps.sampler import Samples, sample_cell
from pipwise.sweeps.samples import interval_at

_FEW_PLAYS = 30
_LEARNER_THREADS = 2
_ROUGH = f"With fewer than {_FEW_PLAYS} plays the interval is only a rough guide."
_FLAT = "Every play scored the same, so the interval cannot allow for a rare other score."


def sampled_cell(plan: Plan, at: At, samples: Samples, stage: int) -> Cell:
    """The cell as it stood after a stage, or after its last."""
    assert plan.sampling
    sample = samples[stage := min(stage, len(samples) - 1)]
    doubt = _ROUGH if sample.n < _FEW_PLAYS else _FLAT * (not sample.squares)
    low, high = interval_at(samples, stage, plan.sampling.n)
    if plan.tolerance and sample.has_choices and not plan.part and not plan.learns(at):
        low, high = low - plan.tolerance, high + plan.tolerance  # The play that was sampled may be only near best.
        low, high = (max(low, 0.0), min(high, 1.0)) if sample.is_chance else (low, high)
    return Cell(
        at,
        plan.settings(at),
        sample.mean,
        is_chance=sample.is_chance,
        has_choices=sample.has_choices,
        notes=(doubt,) if doubt and not sample.is_chance else (),
        interval=(low, high),
        n=sample.n,
        _samples=samples,
    )


def sample_cells(
    plan: Plan, kept: Mapping[At, Cell], target: Fraction | None, *, workers: int | None, note: Progress, **running: Any
) -> Generator[Cell, None, None]:
    """Each cell after each of its stages. `kept` only saves plays: the cells are the same with it and without."""
    assert plan.sampling
    known = {at: cell._samples for at, cell in kept.items()}
    cells: dict[At, Cell] = {}
    tell = cache(note)  # Each stage would say the same of the workers.
    open_cells = list(plan.positions())
    if learning := sum(plan.learns(at) for at in open_cells if at not in known):
        if workers is None and running.get("executor") is None:
            workers = max(1, usable_cores() // _LEARNER_THREADS)
        note(_learning_words(plan, learning, workers))
    stages, reached = plan.sampling.stages, dict.fromkeys(open_cells, -1)
    while open_cells:
        jobs = []
        for at in open_cells:
            reached[at] += 1
            if (samples := known.get(at, ())) and samples[-1].n >= stages[reached[at]]:
                cells[at] = sampled_cell(plan, at, samples, reached[at])
                yield cells[at]
            else:
                jobs.append((at, samples))
        if jobs:
            with closing(run_jobs(sample_cell, plan, jobs, workers=workers, note=tell, **running)) as results:
                for done in results:
                    at = done.job[0]
                    if done.error:
                        cells[at] = failed_cell(plan, at, done.error)
                    else:
                        known[at] = done.value
                        cells[at] = sampled_cell(plan, at, done.value, reached[at])
                    yield cells[at]
        open_cells = [] if target is None else _still_open(list(cells.values()), target, plan.sampling.n)


def _still_open(cells: list[Cell], target: Fraction, n: int) -> list[At]:
    """A cell that was left may come back into doubt. One whose plays all scored the same has no interval to go by."""
    near = {cell.at for cell in in_doubt(cells, target)}
    return sorted(cell.at for cell in cells if cell.n not in (None, n) and (cell.at in near or _FLAT in cell.notes))


def _learning_words(plan: Plan, cells: int, workers: int | None) -> str:
    assert plan.sampling
    schooling, start = plan.sampling.schooling, f"Good play is learnt for {counted(cells, 'cell')}"
    if schooling.plays and not schooling.seconds:
        return f"{start}, from {counted(schooling.plays, 'play')} each: {schooling.plays * cells:,} plays in all."
    each = schooling.seconds or SECONDS
    whole = each * -(-cells // (workers or 1))
    shared = ", shared among the workers" * (workers is None)
    return f"{start}, for up to {_span(each)} each: up to {_span(whole)} in all{shared}."


def _span(seconds: float) -> str:
    size, unit = (3600, "hour") if seconds >= 7200 else (60, "minute") if seconds >= 120 else (1, "second")
    return f"{number(seconds / size, 1)} {unit}{'s' * (seconds != size)}"
