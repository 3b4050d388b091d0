"""`pipwise review`"""

import click

from pipwise.cli.console import Console
from pipwise.cli.options import AMOUNT, Asked, Command, json_flag, question_arguments


@click.command("review", cls=Command, short_help="Say what is wrong with a rule, and how its choices measure up.")
@click.option("--only", multiple=True, metavar="KIND", help="Look only for this kind of finding.")
@click.option("--vary", multiple=True, metavar="NAME", help="Try other values only of this parameter.")
@click.option("--budget", type=AMOUNT, metavar="SECONDS", help="The time to take.  [default: 15, more for a slow rule]")
@json_flag
@question_arguments
@click.pass_obj
def review_command(
    console: Console, asked: Asked, only: tuple[str, ...], vary: tuple[str, ...], budget: float | None, as_json: bool
) -> None:
    """Look for faults in TARGET, and list the findings, the weightiest first.

    The kinds are skill, choice-value, trade-off, never-best, not-monotone, mind-game, secret, bluff, foregone, ruling
    and length; and where each side has a score of its own, seat-advantage, kingmaker and out-of-the-running.

    A rule that is too large to solve is sampled under good play instead. --policy good goes straight to that.

    \b
      pipwise review slay.fight
      pipwise review iron.check --only not-monotone --vary level
    """
    from pipwise.reviews.checks import Scope
    from pipwise.reviews.review import review_data, review_question, review_text

    target = click.get_current_context().params["target"]
    kinds, names = ([word.strip() for given in flag for word in given.split(",")] for flag in (only, vary))
    reviewed = review_question(asked.alone(), target, Scope(kinds, names, budget), asked.limits, console.progress)
    if as_json:
        console.show_json(review_data(reviewed))
    else:
        console.show(review_text(reviewed, console.page), titled=True)
    console.note(*(note for note in reviewed.notes if as_json or note not in reviewed.slips))
