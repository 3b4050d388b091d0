"""`pipwise simulate`"""

from pathlib import Path

import click

from pipwise.cli.console import Console
from pipwise.cli.options import (
    AMOUNT,
    Asked,
    Command,
    Shown,
    learning_flags,
    question_arguments,
    seed_flag,
    table_flags,
    worker_flags,
)
from pipwise.cli.plot import plot_flag, save_plot


@click.command("simulate", cls=Command, short_help="Play a rule many times, and estimate its odds.")
@click.option("-n", "plays", type=AMOUNT, help="The number of plays.  [default: 10,000]")
@seed_flag
@worker_flags
@table_flags
@plot_flag
@learning_flags
@question_arguments
@click.pass_obj
def simulate_command(
    console: Console,
    *,
    asked: Asked,
    shown: Shown,
    plays: int | None,
    seed: int | None,
    workers: int | None,
    executor: str | None,
    plot: Path | None,
) -> None:
    """Play TARGET many times, and show what came up. With a policy for every choice, a rule of any size will do.

    \b
      pipwise simulate slay.fight -n 100000 --seed 1
      pipwise simulate energy.day --policy random --policy 1:random
      pipwise simulate big_game.py --policy good --seconds 60
    """
    from pipwise.api.reports.data import simulation_data
    from pipwise.api.reports.odds import simulation_text
    from pipwise.api.simulations import PLAYS, simulate_question
    from pipwise.cli.samples import show_sample

    question, limits = asked.alone(), asked.limits
    simulation = simulate_question(
        question,
        n=plays or PLAYS,
        seed=seed,
        workers=workers,
        executor=executor,
        limits=limits,
        progress=console.progress,
    )
    table = show_sample(
        console, question, simulation, shown, kind="Sampled", data=simulation_data, text=simulation_text
    )
    if plot:
        from pipwise.render.display import chart_of

        save_plot(console, chart_of(simulation, table, shown.view), plot)
