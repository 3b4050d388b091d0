"""The odds of a topic."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pipwise.api.dice_result import DiceResult
from pipwise.api.question import Question
from pipwise.api.reports.headings import heading
from pipwise.api.reports.odds import comparison_heads, comparison_rows
from pipwise.api.reports.rivals import solve_rivals
from pipwise.api.reports.side_by_side import Beside
from pipwise.api.result import Result
from pipwise.api.solutions import solve_question
from pipwise.dice.notation.remarks import remarks
from pipwise.errors import PipwiseError
from pipwise.limits import watched
from pipwise.render.charts.distributions import distribution_chart, seats_chart
from pipwise.render.data import table_csv
from pipwise.render.display import chart_of, opening_of, table_of
from pipwise.render.grids import Grid, outcome_grids
from pipwise.render.layout import paragraphs
from pipwise.render.table import Table, View
from pipwise.workbench.folder import Stamps
from pipwise.workbench.hints import for_page
from pipwise.workbench.jobs.facts import facts_of
from pipwise.workbench.jobs.pins import Pin, mismatch, pin_of
from pipwise.workbench.jobs.questions import questions_of
from pipwise.workbench.jobs.shapes import Picture, picture
from pipwise.workbench.jobs.spreadsheets import Figures
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work

_NOTHING = "This rule returns nothing, so it has no outcomes to show. End it with a line such as: return total"


class Showing(NamedTuple):
    """How the odds are to be shown."""

    field: str = ""
    sums: str = ""
    """Nothing, "at-least" or "at-most"."""
    exact: bool = False

    @property
    def view(self) -> View:
        return View(self.sums == "at-least", self.sums == "at-most")


class Odds(NamedTuple):
    heading: list[str]
    answer: list[str]
    score: str
    fields: list[str]
    field: str
    """The one that is shown, which is not always the one that was asked for."""
    picture: Picture | None
    grids: list[Grid]
    figures: list[Figures]
    """Of the result, and then of each pin."""
    notes: list[str]
    pin: Pin | None = None
    text: str = ""
    """A report that is shown as the terminal would show it."""
    caption: str = ""
    """What the chart leaves out, or adds up."""


def warm_up(work: Work) -> None:
    """Import what a first answer needs."""
    odds(work, Topic("slay.attack"), Showing(), [])


def odds(work: Work, topic: Topic, showing: Showing, pins: list[Pin]) -> Odds:
    """The policies' scores take longer, so all the rest goes ahead as a partial result."""
    stamps = work.folder.stamps(topic.program)
    questions = questions_of(work, topic)
    results = [solve_question(q, exact=showing.exact, limits=work.limits, progress=work.progress) for q in questions]
    pins = [each._replace(name=each.label(work.folder)) for each in pins]
    if len(results) > 1:
        dice = [each for each in results if isinstance(each, DiceResult)]
        return _side_by_side(work, topic, questions[0], dice, showing.view, pins)
    found = _alone(topic, stamps, questions[0], results[0], showing, pins)
    if topic.policy or not questions[0].rule.options.get("policies"):
        return found
    work.partial(found)
    rows = comparison_rows(questions[0], results[0], solve_rivals(questions[0], results[0], work.limits))
    rows = [[*row[:-1], for_page(row[-1])] for row in rows]
    heads = comparison_heads(questions[0])
    rivals = Grid("Best play beside the policies", [*heads, "what it does"], rows, "<".ljust(len(heads), ">") + "<")
    return found._replace(grids=found.grids + [rivals] * bool(rows))


def _with_pins(own: Figures, pinned: list[tuple[Pin, Figures]]) -> list[Figures]:
    if not pinned:
        return [own]
    named = [("", own), *((pin.name, figures) for pin, figures in pinned)]
    return [figures._replace(facts=figures.facts | {"pin": name}) for name, figures in named]


def _alone(topic: Topic, stamps: Stamps, question: Question, result: Result, showing: Showing, pins: list[Pin]) -> Odds:
    field, view = showing.field, showing.view
    whole = table_of(result)
    if field not in whole.fields:  # Only one value can be more or less than another.
        counts = [name for name in whole.fields if whole.field(name).numbers and not whole.field(name).is_yes_or_no]
        field = [*counts, *whole.fields, ""][0] if view.at_least or view.at_most else ""
    table = whole.field(field or None)
    top, pin = heading(question), pin_of(topic, stamps, question, result)
    answer = opening_of(result, table, view)[len(top) :]
    others = [each for each in pins if not each.is_like(pin)]
    beside = [each for each in others if not mismatch(pin, each, field)]

    is_plain = table is whole and view == View()

    def figures_of(other: Pin) -> Figures:
        if is_plain or table.seats or mismatch(pin, other, field):
            return other.figures
        return other.figures._replace(csv=table_csv(_in_order(other.tables[field], table.name), view, False))

    own = pin.figures if is_plain else pin.figures._replace(csv=table_csv(table, view, result.exact))
    figures = _with_pins(own, [(each, figures_of(each)) for each in others])
    notes = _notes([result]) + [_NOTHING] * (whole.outcomes == [None] and not pin.score)
    if table.outcomes in ([], [None]) and not table.seats:
        return Odds(top, answer, pin.score, [], "", None, [], figures, notes, pin)
    chart = chart_of(result, table, view)
    title, lines = chart.title, [*top[1:], *answer]
    if beside:
        title, lines = f"{title}, beside what is pinned", [f"{each.name}: {each.answer}" for each in (pin, *beside)]
        if table.seats:
            chart = seats_chart(title, lines, [(each.name, each.seats) for each in (pin, *beside) if each.seats])
        else:
            series = [(each.name, _in_order(each.tables[field], table.name)) for each in (pin, *beside)]
            chart = distribution_chart(title, lines, series, view)
    caption = chart.lines[len(lines) :]
    caption += [f"Not drawn: {each.name}, which {why}." for each in others if (why := mismatch(pin, each, field))]
    grids, words = outcome_grids(table, view, "Outcomes", result.exact), "\n".join(caption)
    return Odds(top, answer, pin.score, whole.fields, field, picture(chart), grids, figures, notes, pin, "", words)


def _notes(results: Sequence[Result]) -> list[str]:
    read = [note for each in results if isinstance(each, DiceResult) for note in remarks(each.reading)]
    return list(dict.fromkeys([*read, *(note for each in results for note in each.notes)]))


def _in_order(rows: list[tuple[Any, float]], name: str) -> Table:
    """Text keeps the order of the outcomes that it stands for, on which at-least and at-most depend."""
    table = Table(rows, name=name)
    if any(isinstance(outcome, str) for outcome, _ in rows):
        table.outcomes, table.chances = [outcome for outcome, _ in rows], [chance for _, chance in rows]
    return table


def _side_by_side(
    work: Work, topic: Topic, question: Question, results: list[DiceResult], view: View, pins: list[Pin]
) -> Odds:
    if topic.goal:
        raise PipwiseError("a goal takes one roll, and not several side by side", "Clear the goal.")
    chart = (beside := Beside(results, view)).chart()
    with watched(work.limits, work.progress):
        text, csv = paragraphs(list(map(for_page, block)) for block in beside.blocks()), beside.csv()
    figures = _with_pins(Figures(csv, facts_of(topic, question, [], []), True), [(each, each.figures) for each in pins])
    caption = "Pins are not drawn while several rolls stand side by side." * bool(pins)
    return Odds(
        [chart.title], chart.lines, "", [], "", picture(chart), [], figures, _notes(results), None, text, caption
    )
