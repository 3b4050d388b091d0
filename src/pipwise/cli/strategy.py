"""`pipwise strategy`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pipwise.cli.console import Console
from pipwise.cli.options import Asked, Command, form_of, json_flag, learning_flags, question_arguments, seed_flag
from pipwise.cli.plot import plot_flag, save_plot
from pipwise.errors import PipwiseError

if TYPE_CHECKING:
    from pipwise.strategy.tables import Tables


@click.command("strategy", cls=Command, short_help="How to play a rule: in full, on a card, or beside a policy.")
@click.option("--where", multiple=True, metavar="TEXT", help='Only situations such as "health=4 effort>=5".')
@click.option("--choice", metavar="TEXT", help="Only the choices whose prompt holds this text.")
@click.option("--side", type=click.IntRange(0, 1), metavar="0|1", help="Whose play to show, or whose policy to grade.")
@click.option("--all", "every_row", is_flag=True, help="Show every row, option and mistake.")
@click.option("--card", is_flag=True, help="Make a few lines that a person can remember.")
@click.option("--lines", type=int, metavar="N", help="The most lines on the card.  [default: 4, or 2 for each choice]")
@click.option("--markdown", is_flag=True, help="Give the card as Markdown.")
@click.option("--html", is_flag=True, help="Give the card as a page to print.")
@json_flag
@click.option("--csv", "as_csv", is_flag=True, help="Give the result as CSV, for a spreadsheet.")
@plot_flag
@click.option("--axes", metavar="X,Y", help="The variables that --plot maps; a third gives a map for each value.")
@seed_flag
@learning_flags
@question_arguments
@click.pass_obj
def strategy_command(
    console: Console,
    /,
    *,
    asked: Asked,
    where: tuple[str, ...],
    choice: str | None,
    side: int | None,
    every_row: bool,
    card: bool,
    lines: int | None,
    plot: Path | None,
    axes: str | None,
    seed: int | None,
    **forms: bool,
) -> None:
    """Show the best play of TARGET: a table for each choice, with what each option is worth.

    --card makes it short enough to remember. --policy grades a rule of thumb, and lists its costliest mistakes.
    With secrets, each side's play is told by what it knows, and the usual card is twice as long.
    For a rule that is too large to solve, --policy good gives a card of good play, with a sampled score.

    \b
      pipwise strategy slay.fight
      pipwise strategy slay.fight --where "health=4 foe_health=8"
      pipwise strategy slay.fight --plot map.png --axes health,foe_health
      pipwise strategy slay.fight --card --lines 3
      pipwise strategy slay.fight --card --html > card.html
      pipwise strategy slay.fight --policy spend
      pipwise strategy big_game.py --policy good --seconds 60
    """
    form, policies = form_of(**{name.removeprefix("as_"): forms[name] for name in forms}), asked.alone().policies
    good = asked.question.good
    if good and (where or choice is not None or plot or every_row or (side in policies and not card)):
        raise PipwiseError(
            "tables, maps and grades need exact values, and good play has none",
            "For its card, leave out --where, --choice, --all and --plot, and any --side that has another policy. "
            "To compare it with a policy, use pipwise estimate.",
        )
    if seed is not None and not good:
        raise PipwiseError("nothing here is sampled, so --seed means nothing", "Leave it out, or add --policy good.")
    card = card or bool(good) or lines is not None or form in ("markdown", "html")
    graded = not card and bool(policies) and (side is None or side in policies)
    if (card or graded) and (where or choice is not None):
        message = f"--where and --choice pick from the tables, and do not go with {'a card' if card else 'a grade'}"
        raise PipwiseError(message, "" if card else "For the best reply to a policy, add --side with the other side.")
    if axes is not None and not plot:
        raise PipwiseError("--axes names the variables of a chart, and needs --plot", "Add --plot map.png.")
    if (card or graded) and plot:
        message = f"--plot draws best play, and does not go with {'a card' if card else 'a grade'}"
        raise PipwiseError(
            message, "Leave out --card." if card else "Leave out --policy, or add --side with the other side."
        )
    if card:
        console.note(*_card(console, asked, lines, side, seed, form))
    elif graded:
        console.note(*_grade(console, asked, side, every_row, form))
    else:
        from pipwise.strategy.tables import tables_for

        tables = tables_for(
            asked.question, asked.limits, console.progress, where=where, choice=choice, side=side, everything=every_row
        )
        _show_tables(console, asked, tables, every_row, form)
        if plot:
            from pipwise.strategy.charts import strategy_chart

            save_plot(console, strategy_chart(tables, axes or ()), plot)


def _show_tables(console: Console, asked: Asked, tables: "Tables", every_row: bool, form: str) -> None:
    from pipwise.strategy.table_report import tables_csv, tables_data, tables_text

    if form == "json":
        console.show_json(tables_data(tables))
    elif form == "csv":
        console.show_file(tables_csv(tables))
    else:
        console.show(tables_text(asked.question, tables, every_row, console.page), titled=True)
    left_out = f"Rare situations that were left out: {tables.left_out:,}. --all lists them."
    console.note(*tables.notes, *[left_out] * bool(form and tables.left_out))


def _card(
    console: Console, asked: Asked, lines: int | None, side: int | None, seed: int | None, form: str
) -> list[str]:
    from pipwise.strategy.card_report import CardReport, card_csv, card_data
    from pipwise.strategy.sampled_cards import any_card_for

    card = any_card_for(asked.question, lines, side, asked.limits, console.progress, seed)
    report = CardReport(asked.question, card)
    if form == "json":
        console.show_json(card_data(card))
    elif form:
        console.show_file(card_csv(card) if form == "csv" else report.html() if form == "html" else report.markdown())
    else:
        console.show(report.text(console.page), titled=True)
    return card.notes


def _grade(console: Console, asked: Asked, side: int | None, every_row: bool, form: str) -> list[str]:
    from pipwise.strategy.grade_report import grade_csv, grade_data, grade_text
    from pipwise.strategy.grades import grade_for

    grade = grade_for(asked.question, side, every_row, asked.limits, console.progress)
    if form == "json":
        console.show_json(grade_data(grade))
    elif form == "csv":
        console.show_file(grade_csv(grade))
    else:
        console.show(grade_text(asked.question, grade, every_row, console.page), titled=True)
    return grade.notes
