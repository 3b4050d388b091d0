"""A result in the form that is kept, to compare others with."""

import time
from typing import Any, NamedTuple

from pipwise.api.dice_result import DiceResult
from pipwise.api.question import Question
from pipwise.api.reports.headings import heading
from pipwise.api.reports.meanings import has_score
from pipwise.api.reports.odds import short_score
from pipwise.api.result import Result
from pipwise.api.solutions import solve_question
from pipwise.dice.exact import exact_number
from pipwise.dice.notation.tree import is_comparison
from pipwise.errors import PipwiseError, in_a_row
from pipwise.render.bars import outcome_cells, outcome_text
from pipwise.render.data import table_csv
from pipwise.render.display import opening_of, table_of
from pipwise.render.seats import Seats
from pipwise.render.table import Table, View
from pipwise.workbench.folder import Folder, Stamps
from pipwise.workbench.jobs.facts import facts_of
from pipwise.workbench.jobs.questions import question_of
from pipwise.workbench.jobs.spreadsheets import Figures
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work, problem_of


class Pin(NamedTuple):
    """A result that is kept to compare others with."""

    topic: Topic
    name: str
    answer: str
    score: str
    tables: dict[str, list[tuple[Any, float]]]
    """The outcomes as numbers or text, lowest first: whole, and field by field."""
    stamps: Stamps
    """Of the rule's files, when it was solved."""
    kinds: dict[str, str]
    """Words for what each table holds. Only tables of one kind are drawn together."""
    figures: Figures
    seats: Seats | None = None

    def is_like(self, other: "Pin") -> bool:
        return (self.topic, self.stamps) == (other.topic, other.stamps)

    def is_current(self, folder: Folder) -> bool:
        return self.stamps == folder.stamps(self.topic.program)

    def label(self, folder: Folder) -> str:
        """The name, which says so if the rule's file has changed since."""
        if self.is_current(folder):
            return self.name
        saved = max((when for *_, when in self.stamps), default=0) / 1e9
        return f"{self.name} (as saved at {time.strftime('%H:%M:%S', time.localtime(saved))})"


def pins_of(work: Work, topics: list[Topic]) -> list[Pin | str]:
    """The pin of each topic, or why it has none."""
    found: list[Pin | str] = []
    for topic in topics:
        try:
            stamps, question = work.folder.stamps(topic.program), question_of(work, topic)
            result = solve_question(question, exact=False, limits=work.limits, progress=work.progress)
            found.append(pin_of(topic, stamps, question, result))
        except PipwiseError as error:
            found.append(problem_of(error).message)
    return found


def pin_of(topic: Topic, stamps: Stamps, question: Question, result: Result) -> Pin:
    whole = table_of(result)
    answer = opening_of(result, whole, View())[len(heading(question)) :]
    score = short_score(question, result) if has_score(question, [result.score]) else ""
    if seats := whole.seats:
        score = " \xb7 ".join(map(seats.text, seats.scores))
    parts = {name: whole.field(name or None) for name in ["", *whole.fields]}
    if isinstance(result, DiceResult) and is_comparison(result.reading.tree):  # Its 1 and 0 are no totals.
        parts[""] = Table([(bool(each), chance) for each, chance in zip(whole.outcomes, whole.chances, strict=True)])
    tables = {name: _plain_rows(table) for name, table in parts.items()}
    kinds = {name: _kind(table) for name, table in parts.items()}
    figures = Figures(table_csv(whole, View(), result.exact), facts_of(topic, question, answer, result.notes), True)
    return Pin(topic, variant(topic), " ".join(answer), score, tables, stamps, kinds, figures, seats)


def variant(topic: Topic) -> str:
    settings = [f"{name}={text}" for name, text in topic.settings.items()]
    ways = {"goal": topic.goal, "policy": topic.policy, "against policy": topic.foe_policy, "within": topic.tolerance}
    ways |= {"read as": topic.dialect}
    ways |= {f"side {side} by": way for side, way in enumerate(topic.more_policies, 2)}
    return " ".join([topic.rule, *settings, *(f"({word} {text})" for word, text in ways.items() if text)])


def mismatch(pin: Pin, other: Pin, field: str) -> str:
    """Why the other cannot be drawn beside the pin, if it cannot."""
    if pin.seats and not field:
        return "" if other.seats else "has no seats"
    if field not in other.tables:
        return f"has no {field}"
    if other.kinds[field] == pin.kinds[field]:
        return ""
    return f"gives {other.kinds[field]}, where this gives {pin.kinds[field]}"


def _kind(table: Table) -> str:
    if table.fields:
        return f"the fields {in_a_row(table.fields)}"
    return "a yes or no" if table.is_yes_or_no else "a number" if table.numbers else "a name"


def _plain_rows(table: Table) -> list[tuple[Any, float]]:
    def plain(outcome: Any) -> Any:
        if table.is_of_flags:
            return outcome_cells(table, outcome)[0]
        if table.fields:
            return ", ".join(f"{n}: {outcome_text(v)}" for n, v in zip(table.fields, table.cells(outcome), strict=True))
        if isinstance(outcome, bool) or type(outcome) is float:
            return outcome
        return outcome_text(outcome) if (number := exact_number(outcome)) is None else number

    return [(plain(outcome), float(chance)) for outcome, chance in zip(table.outcomes, table.chances, strict=True)]
