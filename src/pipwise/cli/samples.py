"""Shows sampled plays in the form that the flags ask for."""

from collections.abc import Callable
from typing import Any, TypeVar

from pipwise.api.question import Question
from pipwise.api.simulations import Simulation
from pipwise.cli.console import Console
from pipwise.cli.options import Shown
from pipwise.cli.readings import reading_keys, reading_notes
from pipwise.render.data import table_csv
from pipwise.render.display import table_of
from pipwise.render.layout import Page
from pipwise.render.table import Table, View

Found = TypeVar("Found", bound=Simulation)


def show_sample(
    console: Console,
    question: Question,
    found: Found,
    shown: Shown,
    *,
    kind: str,
    data: Callable[[Found, Table, View], dict[str, Any]],
    text: Callable[[Question, Found, Table, View, Page], str],
) -> Table:
    """`kind` says what the figures are, beside a CSV file. It gives the table that was shown."""
    table = table_of(found, shown.field)
    shown.view.check(table)
    if shown.as_json:
        console.show_json(data(found, table, shown.view) | reading_keys(question))
    elif shown.as_csv:
        console.show_file(table_csv(table, shown.view, exact=False))
        console.note(f"{kind}: n is {found.n:,}, and the seed {found.seed}.")
    else:
        console.show(text(question, found, table, shown.view, console.page), titled=True)
    console.note(*reading_notes(question, in_words=shown.as_csv, other_readings=True), *found.notes)
    return table
