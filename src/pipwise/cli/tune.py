"""`pipwise tune`"""

import click

from pipwise.cli.console import Console
from pipwise.cli.options import Command
from pipwise.cli.sweep import Job, finish, show_rows, sweep_arguments


@click.command("tune", cls=Command, short_help="The settings whose score is nearest to a target.")
@click.option(
    "--target", "wanted", required=True, metavar="SCORE", help="The score to aim at, such as 0.65, 65% or even."
)
@click.option("--all", "every_row", is_flag=True, help="Show every row of a long table.")
@click.pass_obj
@sweep_arguments
def tune_command(console: Console, job: Job, wanted: str, every_row: bool) -> None:
    """Solve TARGET for every combination of the alternatives, and list those nearest to a score.

    Alternatives are written as for sweep. Each is tried, so more need not be better. With -n the cells are
    sampled, and only those that may still be the nearest get all the plays. If none comes near, the other
    settings are tried one at a time, for a few seconds.

    \b
      pipwise tune slay.fight foe_health=4..30 --target 65%
      pipwise tune iron.check level=1..5 medals=0..2 --target 0.8
      pipwise tune race.py head_start=0..6 --target even
    """
    from pipwise.render.layout import INDENT
    from pipwise.sweeps.ranking import read_target
    from pipwise.sweeps.tunings import doubt_lines, tuned, tuning_text, tuning_warnings
    from pipwise.worths.levers import what_else

    target = read_target(wanted)
    plan, swept = job.run(target)
    tuning = tuned(swept, target)
    if job.as_json or job.as_csv:
        show_rows(console, job, tuning.sweep, tuning)
        console.note(*doubt_lines(tuning), *tuning_warnings(tuning))
    else:
        console.show(tuning_text(tuning, console.page, every_row), titled=True)
        if advice := what_else(plan, tuning, job.limits, console.progress):
            levers = [line for each in advice.levers for line in console.page.wrap(each.text, INDENT, INDENT * 2)]
            console.show("\n".join(["", *console.page.wrap(advice.lead), *levers]))
    finish(console, job, tuning.sweep, tuning)
