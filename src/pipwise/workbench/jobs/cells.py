"""The cells of a sweep, all or only some, as a page shows them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import PurePath
from typing import NamedTuple
from urllib.parse import urlencode

from pipwise.api.oversights import doubts_apart
from pipwise.errors import PipwiseError, Remedy
from pipwise.language.values import show_value
from pipwise.render.spreadsheets import Book
from pipwise.sweeps.charts import axis_title, mark_key, sweep_chart
from pipwise.sweeps.plan import At, Plan
from pipwise.sweeps.ranking import Even
from pipwise.sweeps.results import Cell, Sweep
from pipwise.sweeps.templates import Template, filled_goal
from pipwise.sweeps.text import heading_lines, score_texts, seat_columns
from pipwise.sweeps.tunings import Tuning, off_by, tuned, tuning_answer, tuning_warnings
from pipwise.sweeps.words import (
    answer_text,
    interval_text,
    problem_blocks,
    sampling_lines,
    settings_text,
    standings_lines,
)
from pipwise.workbench.hints import for_page, suggests
from pipwise.workbench.jobs.books import sweep_book
from pipwise.workbench.jobs.orders import Order
from pipwise.workbench.jobs.shapes import Picture, picture
from pipwise.workbench.topic import Topic
from pipwise.worths.levers import Advice

_MOST_PROBLEMS = 20


class Link(NamedTuple):
    """A cell's figure, which leads to its odds."""

    text: str
    query: str
    """That of its address in Explore."""
    where: str
    problem: str
    interval: str = ""


class CellTable(NamedTuple):
    caption: str
    heads: list[str]
    rows: list[list[str | Link]]
    labels: int
    """How many columns say where a row is."""


class Swept(NamedTuple):
    done: int
    size: int
    heading: list[str]
    answer: list[str]
    standings: list[str]
    picture: Picture | None
    table: CellTable | None
    marks: dict[str, str]
    """The query of each cell, by the key of its mark in the chart."""
    problems: list[list[str]]
    warnings: list[str]
    notes: list[str]
    book: Book | None = None
    name: str = ""
    """Words for the name of its file."""
    advice: Advice | None = None
    may_be_sampled: bool = False
    """Whether some cell met a limit that sampling or good play would spare it."""
    is_whole: bool = False
    """A sampled tuning has every cell long before it is."""
    is_last: bool = False
    """Whether the job is over."""

    @property
    def tally(self) -> str:
        return f"{self.done:,} of {self.size:,} cells"

    @property
    def status(self) -> str:
        """What is being done, if this is not the last."""
        if self.done < self.size:
            return self.tally
        return "Looking for what else to vary" if self.is_whole else "Giving more plays to the nearest cells"


class Reporter:
    def __init__(self, plan: Plan, order: Order, target: Fraction | None) -> None:
        self._plan, self._order, self._topic, self._target = plan, order, order.topic, target
        self._labels = [axis.labels for axis in plan.axes]
        self._intervals = ", with 95% intervals" * bool(plan.sampling)
        self._links: dict[At, Link] = {}

    def report(self, some: Sweep, is_whole: bool = False, advice: Advice | None = None) -> Swept:
        plan, heading = self._plan, heading_lines(some)
        if not some.cells:
            return Swept(0, plan.size, heading, [], [], None, None, {}, [], [], [])
        swept = replace(some, cells=sorted(map(_for_page, some.cells), key=lambda cell: cell.at))
        tuning = None if self._target is None else tuned(swept, self._target)
        texts = score_texts(swept.cells, swept.is_chance)
        links = {
            cell.at: self._link(cell, text, swept.is_chance) for cell, text in zip(swept.cells, texts, strict=True)
        }
        is_partial = len(links) < plan.size or bool(tuning and plan.sampling and not is_whole)
        answer = tuning_answer(tuning) if tuning else [answer_text(swept), *sampling_lines(swept)]
        answer[0] = "So far: " * is_partial + answer[0]
        warnings = tuning_warnings(tuning) if tuning and not is_partial else []
        doubts, notes = doubts_apart(swept.notes[len(plan.notes) :])
        standings = standings_lines(swept)
        levers = [advice.lead, *(each.text for each in advice.levers)] if advice else []
        is_matrix = len(plan.axes) == 2 and not tuning and not (plan.focus and plan.focus.is_on_all)
        seats = [(), *((side,) for side in range(plan.focus.sides if plan.focus else 0))]
        return Swept(
            done=len(links),
            size=plan.size,
            heading=heading,
            answer=answer,
            standings=standings,
            picture=picture(sweep_chart(swept, tuning)),
            table=self._matrix(links) if is_matrix else self._list(swept, tuning, links),
            marks={mark_key(at + seat): link.query for at, link in links.items() for seat in seats},
            problems=problem_blocks(swept, _MOST_PROBLEMS),
            warnings=doubts + warnings,
            notes=notes,
            book=sweep_book(
                self._order, plan, swept, tuning, answer + warnings, [*heading[1:], *standings, *levers, *swept.notes]
            ),
            name=f"{self._topic.words} {self._name()}" + " partial" * is_partial,
            advice=advice,
            may_be_sampled=any(suggests(cell.problem or "", Remedy.SAMPLE, Remedy.GOOD) for cell in some.cells),
            is_whole=not is_partial,
        )

    def _name(self) -> str:
        if rosters := [PurePath(source.name).stem for source in (self._order.rows, self._order.versus) if source]:
            return " against ".join(name[:20] for name in rosters)
        return " ".join(["sweep" if self._target is None else "tune", *(axis.name for axis in self._plan.axes)])[:40]

    def _link(self, cell: Cell, text: str, is_chance: bool) -> Link:
        if cell.at not in self._links:
            query = urlencode(self._topic_at(cell.at).query(), safe=":,/")
            self._links[cell.at] = Link("", query, settings_text(self._plan, cell.at), "")
        problem = (cell.problem or "").partition("\n")[0]
        return self._links[cell.at]._replace(text=text, problem=problem, interval=interval_text(cell, is_chance))

    def _topic_at(self, at: At) -> Topic:
        target, (values, policies, goal) = self._plan.target, self._plan.choices(at)
        own = {} if isinstance(target, Template) else target.parameters
        settings = {name: show_value(value) for name, value in values.items() if name in own}
        if self._plan.arguments:
            with suppress(PipwiseError):
                settings |= {name: show_value(value) for name, value in self._plan.question(at).arguments.items()}
        goal = filled_goal(goal, {name: value for name, value in values.items() if name not in own})
        try:
            rule = target.filled(values) if isinstance(target, Template) else self._topic.rule
        except PipwiseError:
            rule = self._topic.rule
        ways = [str(policies.get(side) or "") for side in range(max(policies, default=0) + 1)]
        return self._topic._replace(rule=rule, settings=settings, goal=goal or "").played_by(ways)

    def _matrix(self, links: dict[At, Link]) -> CellTable:
        (down, across), (names, heads) = self._plan.axes, self._labels
        rows: list[list[str | Link]] = [
            [name, *(links.get((row, column), "") for column in range(len(heads)))] for row, name in enumerate(names)
        ]
        caption = "Match-ups" if across.kind == "versus" else f"{axis_title(down)} down, {axis_title(across)} across"
        return CellTable(caption + self._intervals, [axis_title(down), *heads], rows, 1)

    def _list(self, swept: Sweep, tuning: Tuning | None, links: dict[At, Link]) -> CellTable:
        cells, focus = (tuning or swept).cells, swept.focus
        figures: dict[str, Sequence[str | Link]] = {}
        if focus:
            seats = seat_columns(swept, cells)
            head = "gap" if focus.is_gap else f"side {focus.side or 0}"
            own = [
                links[cell.at]._replace(text=text or links[cell.at].text, interval="")
                for cell, text in zip(cells, seats[head], strict=True)
            ]
            figures = {**seats, head: own}
        else:
            figures["chance" if swept.is_chance else "average"] = [links[cell.at] for cell in cells]
        if tuning and not isinstance(tuning.target, Even):
            figures["off by"] = ["" if cell.score is None else off_by(tuning, cell) for cell in cells]
        heads = [*map(axis_title, swept.axes), *figures]
        rows: list[list[str | Link]] = [
            [
                *(labels[place] for labels, place in zip(self._labels, cell.at, strict=True)),
                *(each[at] for each in figures.values()),
            ]
            for at, cell in enumerate(cells)
        ]
        return CellTable(("Nearest first" if tuning else "Each cell") + self._intervals, heads, rows, len(swept.axes))


def _for_page(cell: Cell) -> Cell:
    return replace(cell, problem=for_page(cell.problem)) if cell.problem else cell
