"""`pipwise pace`"""

from pathlib import Path

import click

from pipwise.cli.console import Console
from pipwise.cli.options import AMOUNT, Asked, Command, json_flag, question_arguments, seed_flag
from pipwise.cli.plot import plot_flag, save_plot


@click.command("pace", cls=Command, short_help="Say how long a play takes, and how tense it is.")
@click.option("--round", "unit", metavar="NAME", help="Count calls of this rule as rounds, or the loop at this line.")
@click.option("--seconds", type=AMOUNT, help="The most time to take, solving and learning included.  [default: 30]")
@click.option("-n", "plays", type=AMOUNT, help="Sample this many plays, even if the figures could be calculated.")
@seed_flag
@json_flag
@plot_flag
@question_arguments
@click.pass_obj
def pace_command(
    console: Console,
    *,
    asked: Asked,
    unit: str | None,
    seconds: float | None,
    plays: int | None,
    seed: int | None,
    as_json: bool,
    plot: Path | None,
) -> None:
    """Show the rounds, rolls and choices in a play of TARGET, its changes of lead and its comebacks.

    The figures are calculated under best play where that fits the time, and otherwise sampled. A rule that is too large
    to solve is played by a player that Pipwise teaches itself.

    \b
      pipwise pace slay.fight
      pipwise pace slay.fight --round attack --plot pace.png
      pipwise pace big_game.py --seconds 120 --seed 1
    """
    from pipwise.paces.pace import pace_data, pace_question, pace_text

    found = pace_question(
        asked.alone(), seconds=seconds, n=plays, seed=seed, round=unit, limits=asked.limits, progress=console.progress
    )
    if as_json:
        console.show_json(pace_data(found))
    else:
        console.show(pace_text(found, console.page), titled=True)
    console.note(*found.notes)
    if plot:
        from pipwise.paces.charts import pace_chart

        save_plot(console, pace_chart(found), plot)
