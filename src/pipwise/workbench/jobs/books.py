"""The spreadsheets that Balance gives to download: the question, and then its figures."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from pipwise.api.question import Question
from pipwise.errors import capitalised
from pipwise.language.values import show_value
from pipwise.render.data import as_float, cell_value
from pipwise.render.figures import is_wide
from pipwise.render.spreadsheets import Book, Percent
from pipwise.sweeps.charts import axis_title
from pipwise.sweeps.plan import Plan
from pipwise.sweeps.ranking import Even
from pipwise.sweeps.results import Axis, Cell, Sweep
from pipwise.sweeps.seats import gap_cell, seat_cell
from pipwise.sweeps.templates import Template
from pipwise.sweeps.tunings import Tuning
from pipwise.sweeps.words import is_at_an_end
from pipwise.workbench.hints import for_page
from pipwise.workbench.jobs.facts import topic_facts
from pipwise.workbench.jobs.orders import Order
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work
from pipwise.worths.results import Figures, Step
from pipwise.worths.text import sections
from pipwise.worths.words import opening, value_words

_BLANKS = {"settings": "none", "goal": "the rule's own score", "policy": "none, since there are no choices"}

_Table = tuple[str, str, list[list[Any]]]
_Reader = Callable[[Cell], Cell | None]
"""Gives the cell with one of its figures as its score."""


def book_bytes(work: Work, book: Book, kind: str) -> bytes:
    return book.as_xlsx() if kind == "xlsx" else book.as_csv()


def _about(
    topic: Topic, title: str, settings: Mapping[str, Any], manner: str, answer: Sequence[str]
) -> list[tuple[str, str]]:
    facts = topic_facts(topic, settings, manner.strip(" ,").removeprefix("with "))
    rule, *rest = ((name.capitalize(), text or _BLANKS[name]) for name, text in facts.items())
    answers = (("" if at else "Answer", line) for at, line in enumerate(answer))
    return [rule, *[("Title", title)] * (title != topic.rule), *rest, *answers]


def _notes(lines: Sequence[str]) -> list[_Table]:
    return [("Notes", "", [["Notes"], *([for_page(line)] for line in lines)])] * bool(lines)


def _figure(figure: float | Fraction | None, is_chance: bool) -> Any:
    return "" if figure is None else Percent(figure) if is_chance else as_float(figure)


def _heading(measure: str, is_chance: bool) -> str:
    return f"{measure} ({'%' if is_chance else 'average'})"


def sweep_book(
    order: Order, plan: Plan, swept: Sweep, tuning: Tuning | None, answer: Sequence[str], notes: Sequence[str]
) -> Book:
    """A cell that is not in yet says so."""
    done, first = {cell.at for cell in swept.cells}, next(plan.positions())
    missing = [Cell(at, plan.settings(at), None, problem="not reached") for at in plan.positions() if at not in done]
    cells = [*(tuning or swept).cells, *missing]
    settings = dict(swept.fixed)
    if not isinstance(plan.target, Template):
        question = plan.question(first)
        settings = question.values | question.arguments | settings
    settings = {name: value for name, value in settings.items() if name not in plan.settings(first)}
    about = _about(order.topic, swept.title, settings, swept.manner, answer)
    sources = {"Entries": order.rows, "Opponents": order.versus}
    about[2:2] = [(side, each.name + f":{each.sheet}" * bool(each.sheet)) for side, each in sources.items() if each]
    figures = _figures(swept)
    listed = [_list(swept, tuning, cells, figures)]
    grids = [_grid(swept, cells, *figure) for figure in figures if len(swept.axes) == 2]
    return Book(about, [*(listed + grids if tuning else grids + listed), *_notes(notes)])


def _figures(swept: Sweep) -> list[tuple[str, str, _Reader]]:
    """Each with the title of its grid and its heading. The one that was asked for comes first."""
    if not (focus := swept.focus):
        return [("Grid", _heading(swept.measure, swept.is_chance), lambda cell: cell)]
    seats: list[tuple[str, str, _Reader]] = [
        (f"Side {side}", _heading(f"{swept.measure}, side {side}", swept.is_chance), partial(_seat, side))
        for side in sorted(range(focus.sides), key=lambda side: side != focus.side)
    ]
    if focus.is_gap:
        return [("Gap", _heading("Best seat less worst", swept.is_chance), lambda cell: cell), *seats]
    return [*seats, ("Gap", _heading("Best seat less worst", swept.is_chance), gap_cell)]


def _seat(side: int, cell: Cell) -> Cell | None:
    return seat_cell(cell, side) if side < len(cell.scores or ()) else None


def _score(cell: Cell | None, is_chance: bool) -> Any:
    if cell is None or cell.score is None:
        return ""
    is_round = is_at_an_end(cell, is_chance) and not is_wide(cell.error)
    return _figure(round(cell.score) * is_chance if is_round else cell.score, is_chance)


def _labels(axis: Axis) -> list[Any]:
    return list(map(cell_value, axis.values) if axis.is_numeric else axis.labels)


def _grid(swept: Sweep, cells: Sequence[Cell], title: str, heading: str, read: _Reader) -> _Table:
    down, across = swept.axes
    scores = {cell.at: _score(read(cell), swept.is_chance) for cell in cells}
    rows = [[name, *(scores[row, at] for at in range(len(across.values)))] for row, name in enumerate(_labels(down))]
    caption = f"{heading}: {axis_title(down)} down, {axis_title(across)} across"
    return title, caption, [[axis_title(down), *_labels(across)], *rows]


def _list(
    swept: Sweep, tuning: Tuning | None, cells: Sequence[Cell], figures: Sequence[tuple[str, str, _Reader]]
) -> _Table:
    """A row for each cell. A column that would be empty is left out."""
    is_chance, unit = swept.is_chance, " (%)" * swept.is_chance
    columns: list[list[Any]] = []
    for place, axis in enumerate(swept.axes):
        labels = _labels(axis)
        columns.append([axis_title(axis), *(labels[cell.at[place]] for cell in cells)])
    for name in list(cells[0].settings)[len(swept.axes) :]:
        columns.append([name, *(_setting(cell.settings[name]) for cell in cells)])
    for _, heading, read in figures:
        own = list(map(read, cells))
        columns.append([heading, *(_score(cell, is_chance) for cell in own)])
        for at, end in enumerate(("from", "to")):
            ends = (cell.interval[at] if cell and cell.interval else None for cell in own)
            columns.append([f"95% interval {end}{unit}", *(_figure(each, is_chance) for each in ends)])
    if tuning and not isinstance(tuning.target, Even):
        misses = (None if cell.score is None else Fraction(cell.score) - tuning.target for cell in cells)
        columns.append([f"Off by{unit}", *(_figure(miss, is_chance) for miss in misses)])
    columns += [
        [f"Within{unit}", *(_figure(cell.error, is_chance) if is_wide(cell.error) else "" for cell in cells)],
        ["Unresolved (%)", *(_figure(cell.unresolved or None, True) for cell in cells)],
        ["Plays", *(cell.n or "" for cell in cells)],
        ["Problem", *((cell.problem or "").partition("\n")[0] for cell in cells)],
    ]
    return "Cells", "Nearest first" if tuning else "Each cell", _rows(columns)


def _setting(value: Any) -> Any:
    is_number = isinstance(value, int | float | Fraction) and not isinstance(value, bool)
    return cell_value(value) if is_number else show_value(value)


def _rows(columns: Sequence[list[Any]]) -> list[list[Any]]:
    return list(map(list, zip(*(each for each in columns if any(value != "" for value in each[1:])), strict=True)))


def worth_book(topic: Topic, question: Question, worth: Figures, notes: Sequence[str]) -> Book:
    """A row for each step, the largest change first."""
    steps, is_chance, unit = [step for step in worth.steps if step.is_ranked], worth.is_chance, " (%)" * worth.is_chance

    def column(heading: str, read: Callable[[Step], float | Fraction | None]) -> list[Any]:
        return [heading, *(_figure(read(step), is_chance) for step in steps)]

    def changes(side: int) -> list[Any]:
        own = (step.changes[side] if step.changes and side < len(step.changes) else None for step in steps)
        return [f"Change for side {side}{unit}", *(_figure(each, is_chance) for each in own)]

    def value(given: Any) -> Any:
        return given if type(given) in (int, float) else value_words(given)

    columns = [
        ["Setting", *(step.label for step in steps)],
        ["From", *(value(step.present) for step in steps)],
        ["To", *(value(step.value) for step in steps)],
        column(_heading(worth.measure + ", side 0" * bool(worth.scores), is_chance), lambda step: step.score),
        column(f"Change{unit}", lambda step: step.change),
        column(f"95% interval from{unit}", lambda step: step.interval[0] if step.interval else None),
        column(f"95% interval to{unit}", lambda step: step.interval[1] if step.interval else None),
        *map(changes, range(1, len(worth.scores or ()))),
        column(f"Within{unit}", lambda step: step.error if is_wide(step.error) else None),
        ["Plays", *(step.n or "" for step in steps)],
    ]
    about = _about(topic, worth.heading[0], question.values | question.arguments, worth.manner, opening(worth))
    told = [f"{title.partition(': ')[0]}: {capitalised(line)}" for title, lines in sections(worth) for line in lines]
    return Book(about, [("Steps", "Each step", _rows(columns)), *_notes([*worth.heading[1:], *notes, *told])])
