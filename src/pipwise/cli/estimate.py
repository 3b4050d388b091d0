"""`pipwise estimate`"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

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
)
from pipwise.cli.plot import plot_flag, save_plot

if TYPE_CHECKING:
    from pipwise.api.good_player import GoodPlayer


@click.command("estimate", cls=Command, short_help="Learn to play a rule of any size well, and estimate its odds.")
@click.option("-n", "plays", type=AMOUNT, help="The number of fresh plays.  [default: up to 10,000, as time allows]")
@seed_flag
@click.option("--save", metavar="FILE", help="Keep the player in a .player file, to use again with --policy FILE.")
@click.option("--workers", type=click.IntRange(min=1), metavar="N", help="The number of processes for fresh plays.")
@table_flags
@plot_flag
@partial(learning_flags, is_good=True)
@question_arguments
@click.pass_obj
def estimate_command(
    console: Console,
    *,
    asked: Asked,
    shown: Shown,
    plays: int | None,
    seed: int | None,
    save: str | None,
    workers: int | None,
    plot: Path | None,
) -> None:
    """Learn to play TARGET, then play it afresh, and show the score beside random play and the file's policies.

    This is good play, and not best play, so it works for rules that are too large for odds. Ctrl-C cuts the learning
    short, and keeps what has been learnt. --plot draws the learning curve.

    \b
      pipwise estimate big_game.py --seconds 60 --save big.player
      pipwise estimate big_game.py --plays 100000 --seed 1
      pipwise play big_game.py --policy big.player --advise
    """
    from pipwise.api.estimates import estimate_question
    from pipwise.api.good_player import player_path
    from pipwise.api.reports.estimates import estimate_chart, estimate_data, estimate_text
    from pipwise.cli.samples import show_sample
    from pipwise.files import check_writable
    from pipwise.render.layout import one_line

    def keep(player: "GoodPlayer") -> None:
        if save is not None:
            player.save(save)
            console.note(one_line(f"The player is in {save}."))

    question = asked.alone()
    if save is not None:
        check_writable(player_path(save))
    found = estimate_question(
        question, n=plays, seed=seed, workers=workers, limits=asked.limits, progress=console.progress, keep=keep
    )
    table = show_sample(
        console, question, found, shown, kind="Good play, sampled", data=estimate_data, text=estimate_text
    )
    if plot:
        save_plot(console, estimate_chart(question, found, table, shown.view), plot)
