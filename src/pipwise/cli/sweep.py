"""`pipwise sweep`, and the arguments that it shares with `tune`."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import wraps
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from pipwise.cli.console import Console, takes_styles
from pipwise.cli.options import (
    AMOUNT,
    Callback,
    Command,
    all_limit_flags,
    apply_flags,
    dialect_flag,
    form_of,
    json_flag,
    learning_flags,
    read_ends,
    read_setting,
    seed_flag,
    tolerance_flag,
    worker_flags,
)
from pipwise.cli.plot import plot_flag, save_plot
from pipwise.errors import LimitError, PipwiseError

if TYPE_CHECKING:
    from pipwise.limits import Limits
    from pipwise.sweeps.plan import Part, Plan
    from pipwise.sweeps.results import Sweep
    from pipwise.sweeps.tunings import Tuning

_ROWS_AT_ONCE = 500


class Job(NamedTuple):
    """What the shared arguments ask for."""

    run: "Callable[[Fraction | None], tuple[Plan, Sweep]]"
    """It takes the target, if there is one."""
    limits: "Limits"
    as_json: bool
    as_csv: bool
    plot: Path | None


def sweep_arguments(command: Callback) -> Callback:
    """TARGET, the axes and the flags. The command gets them as `job`."""

    @wraps(command)
    def ask(console: Console, target: str, settings: Sequence[str], **rest: Any) -> None:
        from pipwise.sweeps.descriptions import stray_warning
        from pipwise.sweeps.planner import MOST_CELLS, Request, make_plan
        from pipwise.sweeps.ranking import Even
        from pipwise.sweeps.sweep import run_plan

        as_json, as_csv, plot = (rest.pop(name) for name in ("as_json", "as_csv", "plot"))
        form_of(json=as_json, csv=as_csv)
        asked = {name: rest.pop(name) for name in ("goal", "policy", "rows", "versus", "exact", "dialect")}
        asked |= {name: rest.pop(name) for name in ("n", "seed", "schooling", "tolerance", "side", "gap")}
        part = _part(*(rest.pop(name) for name in ("field", "at_least", "at_most")))
        most = rest.pop("max_cells") or MOST_CELLS
        paths = {side: asked[side] for side in ("rows", "versus")}
        asked |= _rosters(paths, *(rest.pop(name) for name in ("columns", "encoding", "separator")))
        request = Request(target, _read_settings(settings), max_cells=most, part=part, **asked)
        where = {name: rest.pop(name) for name in ("out", "workers", "executor", "limits")}

        def run(wanted: Fraction | None) -> "tuple[Plan, Sweep]":
            plan = make_plan(request._replace(gap=request.gap or isinstance(wanted, Even)))
            for warning in map(stray_warning, plan.strays):
                if as_json or as_csv:
                    console.note(warning)
                else:
                    console.show("\n".join([*console.page.wrap(warning), ""]))
            return plan, run_plan(plan, target=wanted, **where, progress=console.progress, note=console.note)

        command(console, job=Job(run, where["limits"], as_json, as_csv, plot), **rest)

    return apply_flags(
        ask,
        [
            click.argument("target"),
            click.argument("settings", nargs=-1, metavar="[NAME=VALUES]..."),
            click.option("--rows", metavar="FILE", help="A roster, with a row for each stat block."),
            click.option("--versus", metavar="FILE", help="A roster of opponents."),
            click.option(
                "--column",
                "columns",
                multiple=True,
                metavar="HEADING=NAME",
                help="Let a roster's column give a parameter. With no NAME, leave it out.",
            ),
            click.option("--encoding", metavar="NAME", help="That of a roster that is not Unicode, such as cp1250."),
            click.option("--separator", metavar="SIGN", help="What parts a roster's cells: a sign, tab or space."),
            click.option("--goal", multiple=True, metavar="TEXT", help="Play for something else. Several are an axis."),
            click.option(
                "--policy",
                multiple=True,
                metavar="NAME",
                help="Fix how side 0 plays, or with 1:NAME another. Several are an axis, as in best,good,bank.",
            ),
            click.option("--side", type=int, metavar="N", help="Where each side has a score, give that of this one."),
            click.option("--gap", is_flag=True, help="Give the gap between the best seat's score and the worst's."),
            click.option("--field", metavar="NAME", help="Give the mean of one field of the outcome."),
            click.option("--at-least", metavar="N", help="Give the chance of an outcome of N or more."),
            click.option("--at-most", metavar="N", help="Give the chance of an outcome of N or less."),
            click.option("--exact", is_flag=True, help="Give fractions."),
            tolerance_flag,
            click.option("-n", type=AMOUNT, help="Play each cell so many times, instead of solving it."),
            seed_flag,
            learning_flags,
            json_flag,
            click.option("--csv", "as_csv", is_flag=True, help="Give a row for each cell as CSV, for a spreadsheet."),
            click.option("--out", metavar="FILE", help="Keep the cells in a .csv, .json or .xlsx file, and resume it."),
            plot_flag,
            worker_flags,
            dialect_flag,
            click.option("--max-cells", type=AMOUNT, help="Cells in the sweep.  [default: 100,000]"),
            all_limit_flags,
        ],
    )


def _rosters(
    paths: dict[str, str | None], columns: Sequence[str], encoding: str | None, separator: str | None
) -> dict[str, Any]:
    """The rosters, with what the flags say about reading them."""
    from pipwise.rosters import read_file

    flags = [
        flag for flag, said in (("--column", columns), ("--encoding", encoding), ("--separator", separator)) if said
    ]
    if not flags:
        return {}
    if not any(paths.values()):
        raise PipwiseError(f"{flags[0]} is for a roster", "Give one with --rows or --versus.")
    assigned = []
    for text in columns:
        heading, _, name = text.rpartition("=")
        if not heading.strip():
            hint = f'Write --column "{text.strip("=") or "Vie"}=health", with nothing after = to leave the column out.'
            raise PipwiseError(f"--column {text} needs a heading, = and a parameter", hint)
        assigned.append((heading.strip(), name.strip()))
    files = {side: read_file(path) for side, path in paths.items() if path}
    return {
        side: file._replace(assigned=tuple(assigned), encoding=encoding, separator=separator)
        for side, file in files.items()
    }


def _read_settings(settings: Sequence[str]) -> dict[str, Any]:
    from pipwise.cli.roster_text import typed_value
    from pipwise.sweeps.alternatives import Several

    texts: dict[str, list[str]] = {}
    for name, value in map(read_setting, settings):
        texts.setdefault(name, []).append(typed_value(value))
    return {name: Several(each) for name, each in texts.items()}


def _part(field: str | None, at_least: str | None, at_most: str | None) -> "Part | None":
    from pipwise.sweeps.plan import Part

    for flag, text, sign in (("--at-least", at_least, ">="), ("--at-most", at_most, "<=")):
        if text == "":
            hint = f'To try several, give a goal with a variable, as in --goal "outcome {sign} n" n=1..5.'
            raise PipwiseError(f"in a sweep, {flag} takes one number", hint)
    part = Part(field, *read_ends(at_least, at_most))
    return None if part == Part() else part


def show_rows(console: Console, job: Job, swept: "Sweep", tuning: "Tuning | None" = None) -> None:
    """Write JSON or CSV, and name the cells that failed on standard error."""
    from pipwise.render.data import csv_text, json_text
    from pipwise.sweeps.rows import cell_row, json_row, sheet_rows, warned
    from pipwise.sweeps.words import problem_blocks, sampling_lines

    target, missed = (tuning.target, tuning.missed) if tuning else (None, False)
    rows = (cell_row(cell, swept.fixed, target, swept.seed, swept.focus) for cell in (tuning or swept).cells)
    if job.as_json:
        start = "["
        rows = (warned(row, swept.warnings, missed) for row in rows)
        while some := list(islice(rows, _ROWS_AT_ONCE)):
            console.show(start + json_text([json_row(row) for row in some])[1:-1], end="")
            start = ", "
        console.show("]")
    else:
        console.show_file(csv_text(sheet_rows(rows)))
    console.note(*sampling_lines(swept), *(line for block in problem_blocks(swept) for line in block))


def finish(console: Console, job: Job, swept: "Sweep", tuning: "Tuning | None" = None) -> None:
    """The notes, the chart, and the exit status."""
    console.note(*swept.notes)
    if all(cell.score is None for cell in swept.cells):
        raise LimitError("no cell was solved within the limits")
    if job.plot:
        from pipwise.sweeps.charts import sweep_chart

        save_plot(console, sweep_chart(swept, tuning), job.plot)


@click.command("sweep", cls=Command, short_help="The score for every combination of some settings.")
@click.pass_obj
@sweep_arguments
def sweep_command(console: Console, job: Job) -> None:
    """Solve TARGET for every combination of the alternatives, and show a table or a heat map.

    Alternatives are a..b, a..b:step, commas for a parameter that is no list, or the same name given again. Dice
    notation may have variables in it. A policy's own arguments are varied as parameters are. With -n, or with
    the policy good, the cells are sampled with the same dice. The limits hold for each cell.

    \b
      pipwise sweep mythic.attack offence=1..10 defence=5..10
      pipwise sweep slay.fight health=4..12:2 --policy best,spend,bank
      pipwise sweep slay.fight --rows heroes.csv --versus monsters.xlsx
      pipwise sweep "Nd6kh3" N=3..6 --at-least 15
      pipwise sweep big_game.py foes=3..5 --policy good --seconds 20 -n 2000
    """
    from pipwise.sweeps.text import sweep_text

    _, swept = job.run(None)
    if job.as_json or job.as_csv:
        show_rows(console, job, swept)
    else:
        console.show(sweep_text(swept, console.page, takes_styles(console.out)), titled=True)
    finish(console, job, swept)
