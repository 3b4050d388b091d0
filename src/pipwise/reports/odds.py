"""A report's answer and odds. They need none of the studies, so they are quick to import."""

from dataclasses import replace
from math import ceil

from pipwise.api.budget import Budget
from pipwise.api.estimates import Estimate
from pipwise.api.oversights import Oversight
from pipwise.api.reports.estimates import rival_rows
from pipwise.api.reports.odds import comparison_heads, comparison_rows
from pipwise.api.reports.rivals import solve_rivals
from pipwise.language.spellings import spaced
from pipwise.render.bars import STATISTICS
from pipwise.render.display import table_of
from pipwise.render.grids import Grid, outcome_grids
from pipwise.render.markup import Markup, markup, tag
from pipwise.render.table import Table, View
from pipwise.reports.answers import Answer
from pipwise.reports.drawings import histogram, lines, table

_RIVALS_SECONDS = 3
_FEWEST_COLUMNS, _MOST_COLUMNS, _UNSEEN = 5, 60, 1e-5


def answer_box(figure: str, sentence: str) -> Markup:
    size = ".several" * (len(figure) > 14)
    return tag("div.answer", tag(f"p.figure{size}", figure) if figure else None, tag("p.sentence", sentence))


def answer_section(answer: Answer) -> Markup:
    """With any note that casts doubt on it."""
    doubts = (note for note in answer.found.notes if isinstance(note, Oversight))
    return markup(answer_box(answer.figure, " ".join(answer.sentences)), lines(doubts, "p.missing"))


def outcome_chart(outcomes: Table, caption: str = "The chance of each outcome") -> Markup | None:
    """For outcomes that are a run of whole numbers, too many to take in from their table."""
    numbers = [int(each) for each in outcomes.numbers or () if each == int(each)]
    if len(numbers) < max(_FEWEST_COLUMNS, len(outcomes.outcomes)):
        return None
    likely = [each for each, chance in zip(numbers, outcomes.chances, strict=True) if chance > _UNSEEN] or numbers
    step = ceil((likely[-1] - likely[0] + 1) / _MOST_COLUMNS)
    columns = dict.fromkeys(range(likely[0], likely[-1] + 1, step), 0.0)
    for each, chance in zip(numbers, outcomes.chances, strict=True):
        if (start := each - (each - likely[0]) % step) in columns:
            columns[start] += float(chance)
    labels = (f"{start:,}" + f" to {start + step - 1:,}" * (step > 1) for start in columns)
    return histogram(caption, list(zip(labels, columns.values(), strict=True)))


def odds_section(answer: Answer, budget: Budget, view: View = View()) -> Markup:  # noqa: B008 (frozen)
    notes = (note for note in answer.found.notes if not isinstance(note, Oversight))
    return markup(map(table, _grids(answer, budget, view)), lines(notes, "p.soft"))


def _grids(answer: Answer, budget: Budget, view: View) -> list[Grid]:
    """The outcomes, and the rule's policies beside best play or good play."""
    question, found, outcomes = answer.question, answer.found, table_of(answer.found)
    has_outcomes = outcomes.seats or outcomes.outcomes not in ([], [None])
    grids = outcome_grids(outcomes, view, "Outcomes", has_csv=False) if has_outcomes else []
    grids = [_in_words(grid, outcomes.fields) for grid in grids]
    if isinstance(found, Estimate):
        rivals = Grid("Ways of playing", ["way of playing", "score", "95% interval"], rival_rows(found), "<><")
    else:
        solved = solve_rivals(question, found, replace(budget.limits, seconds=_RIVALS_SECONDS), budget.progress)
        rows = comparison_rows(question, found, [(name, each) for name, each in solved if each])
        heads = comparison_heads(question)
        rivals = Grid("Ways of playing", [*heads, "what it does"], rows, "<".ljust(len(heads), ">") + "<")
    return [*grids, rivals] if rivals.rows else grids


def _in_words(grid: Grid, fields: list[str]) -> Grid:
    """A field of the outcome names a column of the outcomes, or a row of their statistics."""
    words = {name: spaced(name) for name in fields}
    if grid.heads == STATISTICS:
        return grid._replace(rows=[[words.get(name, name), *rest] for name, *rest in grid.rows])
    return grid._replace(heads=[words.get(head, head) for head in grid.heads])
