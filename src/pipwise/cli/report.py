"""`pipwise report`"""

import re
from itertools import count
from pathlib import Path

import click

from pipwise.cli.console import Console
from pipwise.cli.options import AMOUNT, Asked, Command, json_flag, question_arguments, seed_flag

_VARY = "Add a slider for this parameter. Give its values as in health=5..15, or leave them to Pipwise."


@click.command("report", cls=Command, short_help="Put all the answers about a rule on one page to send.")
@click.option("--out", metavar="FILE", help="The page to write.  [default: a new file named for the rule]")
@click.option("--vary", multiple=True, metavar="NAME[=VALUES]", help=_VARY)
@click.option("--budget", type=AMOUNT, metavar="SECONDS", help="The time to take.  [default: 50, more for a slow rule]")
@seed_flag
@json_flag
@question_arguments
@click.pass_obj
def report_command(
    console: Console,
    asked: Asked,
    out: str | None,
    vary: tuple[str, ...],
    budget: float | None,
    seed: int | None,
    as_json: bool,
) -> None:
    """Write one HTML file about TARGET: the answer, the chief findings, the odds, the card, worth, pace and the rule.

    The page needs no network. A part that runs out of time is named, and the rest is still written.

    \b
      pipwise report slay.fight --out slay.html
      pipwise report slay.fight --vary health=5..15 --vary defence
    """
    from pipwise.render.layout import one_line
    from pipwise.reports.report import report_data, report_path, report_question, report_text

    question = asked.alone()
    path = report_path(_free_name(question.rule.__name__) if out is None else out)
    made = report_question(question, vary, budget, seed, asked.limits, console.progress)
    made.save(path)
    if as_json:
        console.show_json({"out": str(path)} | report_data(made))
    else:
        console.show(report_text(made, console.page), titled=True)
    console.note(one_line(f"The report is in {path}."))


def _free_name(rule: str) -> str:
    stem = re.sub(r"\W+", "-", rule).strip("-")[:60] + "-report"
    names = (f"{stem}{f'-{number}' * (number > 1)}.html" for number in count(1))
    return next(name for name in names if not Path(name).exists())
