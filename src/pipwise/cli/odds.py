"""`pipwise odds`"""

from pathlib import Path

import click

from pipwise.cli.console import Console
from pipwise.cli.options import Asked, Command, Shown, question_arguments, table_flags
from pipwise.cli.plot import plot_flag, save_plot
from pipwise.errors import PipwiseError


@click.command("odds", cls=Command, short_help="The odds of a rule under best play, or of dice.")
@click.option("--exact", is_flag=True, help="Give fractions.")
@click.option("--stats", is_flag=True, help="Also say how much work the solving took.")
@table_flags
@plot_flag
@question_arguments
@click.pass_obj
def odds_command(console: Console, asked: Asked, shown: Shown, exact: bool, stats: bool, plot: Path | None) -> None:
    """Solve TARGET, and show its odds. TARGET is a built-in rule, file.py, file.py:rule, or dice notation.

    Several pieces of notation are shown side by side, with the chance that each beats the others.

    \b
      pipwise odds slay.fight health=8 skilled=yes
      pipwise odds slay.fight --policy bank --field health
      pipwise odds mythic.attack --goal "outcome >= 3"
      pipwise odds 4d6kh3 --at-least 15 --exact
      pipwise odds 2d6 1d12 3d4 --plot dice.png
    """
    from pipwise.api.reports.data import odds_data
    from pipwise.api.reports.odds import near_best_words, odds_text
    from pipwise.api.reports.rivals import solve_rivals
    from pipwise.api.solutions import solve_question
    from pipwise.cli.readings import reading_keys, reading_notes
    from pipwise.render.data import table_csv
    from pipwise.render.table import Table

    question, limits, beside = asked
    if beside:
        return _side_by_side(console, asked, shown, exact, stats, plot)
    result = solve_question(question, exact=exact, limits=limits, progress=console.progress)
    table = Table(result.table, result.unresolved).field(shown.field)
    shown.view.check(table)
    if shown.as_json:
        work = {"stats": result.stats._asdict()} if stats else {}
        console.show_json(odds_data(result, table, shown.view) | reading_keys(question) | work)
    elif shown.as_csv:
        console.show_file(table_csv(table, shown.view, result.exact))
        console.note(*near_best_words(result))
    else:
        rivals = solve_rivals(question, result, limits, console.progress)
        console.show(odds_text(question, result, table, shown.view, console.page, rivals), titled=True)
    console.note(*reading_notes(question, in_words=shown.as_csv), *result.notes)
    if stats:
        console.note("\n".join(str(each) for each in (result.stats, result.audit) if each))
    if plot:
        from pipwise.render.display import chart_of

        save_plot(console, chart_of(result, table, shown.view), plot)


def _side_by_side(console: Console, asked: Asked, shown: Shown, exact: bool, stats: bool, plot: Path | None) -> None:
    from pipwise.api.dice_result import DiceResult
    from pipwise.api.reports.side_by_side import Beside
    from pipwise.api.solutions import solve_question
    from pipwise.cli.readings import reading_notes
    from pipwise.limits import watched
    from pipwise.render.data import json_text

    if asked.question.aim.goal is not None or shown.field is not None:
        hint = "For the chance of a range of totals, use --at-least and --at-most."
        raise PipwiseError("--goal and --field take one target, and not several side by side", hint)
    questions = [asked.question, *asked.beside]
    solved = (solve_question(each, exact=exact, limits=asked.limits, progress=console.progress) for each in questions)
    results = [result for result in solved if isinstance(result, DiceResult)]
    beside = Beside(results, shown.view)
    with watched(asked.limits, console.progress):
        report = json_text(beside.data()) if shown.as_json else beside.csv() if shown.as_csv else beside.text()
    (console.show_file if shown.as_csv else console.show)(report)
    for question, result in zip(questions, results, strict=True):
        notes = [f"{question.rule.__name__}: {note}" for note in [*result.notes, *[result.stats] * stats]]
        console.note(*reading_notes(question, in_words=shown.as_csv), *notes)
    if plot:
        save_plot(console, beside.chart(), plot)
