"""`pipwise worth`"""

from dataclasses import replace
from pathlib import Path

import click

from pipwise.cli.console import Console
from pipwise.cli.options import AMOUNT, Asked, Command, json_flag, question_arguments, seed_flag
from pipwise.cli.plot import plot_flag, save_plot


@click.command("worth", cls=Command, short_help="Say what one step of each parameter is worth.")
@click.option("--vary", multiple=True, metavar="NAME", help="Step only this parameter, or this field of a list.")
@click.option("-n", "n", type=AMOUNT, help="Sample each variant with so many plays, even if it can be solved.")
@seed_flag
@click.option("--seconds", type=AMOUNT, help="The time for everything.  [default: about 60, more for a slow rule]")
@click.option(
    "--plays", type=AMOUNT, help="Learn any good play from so many plays, so that a seed gives the same player."
)
@json_flag
@plot_flag
@question_arguments
@click.pass_obj
def worth_command(
    console: Console,
    *,
    asked: Asked,
    vary: tuple[str, ...],
    n: int | None,
    seed: int | None,
    seconds: float | None,
    plays: int | None,
    as_json: bool,
    plot: Path | None,
) -> None:
    """Step each parameter of TARGET up and down, and rank the changes to the score.

    It also gives exchange rates, and says where a step buys nothing and where returns fall off. A rule that is too
    large to solve is sampled with the same dice in each variant, under good play unless a policy is given.

    \b
      pipwise worth slay.fight
      pipwise worth slay.fight --vary defence,health --plot worth.png
      pipwise worth big_game.py --seconds 120
    """
    from pipwise.api.good_play import GoodPlay, Schooling
    from pipwise.worths.worth import worth_data, worth_question, worth_text

    question = asked.alone()
    if plays:
        good = question.good or GoodPlay(frozenset(), Schooling(), beside=question.policies)
        question = replace(question, good=replace(good, schooling=Schooling(None, plays)))
    names = [word.strip() for given in vary for word in given.split(",")]
    found = worth_question(
        question, seconds=seconds, vary=names, n=n, seed=seed, limits=asked.limits, progress=console.progress
    )
    if as_json:
        console.show_json(worth_data(found))
    else:
        console.show(worth_text(found, console.page), titled=True)
    console.note(
        *found.notes,
        *["For the steps that did not fit, give more --seconds, or narrow it with --vary."]
        * any(each.cause == "time" for each in found.skipped),
    )
    if plot:
        from pipwise.worths.charts import worth_chart

        save_plot(console, worth_chart(found), plot)
