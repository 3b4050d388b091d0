"""`report`: a rule's answers on one page to send."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import isfinite
from pathlib import Path
from typing import Any

from pipwise.api.budget import Budget
from pipwise.api.oversights import Oversight
from pipwise.api.question import Question, pose
from pipwise.api.reports.headings import heading
from pipwise.errors import PipwiseError
from pipwise.files import AnyPath, check_writable, write_whole
from pipwise.language.aims import Goal
from pipwise.language.policies import Policies
from pipwise.language.rules import AnyRule
from pipwise.limits import Limits, Progress, current_limits, limited
from pipwise.plays.chance import as_seed
from pipwise.render.display import Displayed
from pipwise.render.layout import Page, one_line, paragraphs
from pipwise.render.markup import tag
from pipwise.reports.answers import answer_to
from pipwise.reports.contents import Contents
from pipwise.reports.highlights import Highlight, highlights_of
from pipwise.reports.page import TITLES, LeftOut, page_of
from pipwise.reports.sliders import Vary, wanted_values

SECONDS = 50
_SLOW = 15
"""Unless a budget is given, the time starts afresh after an answer that took this long."""


@dataclass(frozen=True)
class Report(Displayed):
    """The answer to `report`. As text it is the page's opening."""

    html: str = field(repr=False)
    score: float
    left_out: list[LeftOut]
    """Each has the `part`, and `why` all or some of it is missing."""
    _opening: list[list[str]] = field(repr=False)
    _highlights: list[Highlight] = field(repr=False)
    _data: dict[str, Any] = field(repr=False)

    def save(self, path: AnyPath) -> None:
        """Write the page. An old file stays as it was until the new one is whole."""
        write_whole(report_path(path), self.html.encode(errors="backslashreplace"))

    def __str__(self) -> str:
        return report_text(self, Page())

    def _html(self) -> list[str]:
        frame = {"sandbox": "allow-scripts", "style": "width: 100%; height: 40rem; border: 0"}
        return [tag("iframe", srcdoc=self.html, title=self._opening[0][0], **frame)]


def report(
    rule: AnyRule | str,
    params: Mapping[str, Any] | None = None,
    *,
    out: AnyPath | None = None,
    vary: Vary = (),
    budget: float | None = None,
    seed: int | None = None,
    goal: Goal | None = None,
    policy: Policies | None = None,
    tolerance: float | None = None,
    limits: Limits | None = None,
    progress: Progress | None = None,
) -> Report:
    """The answer, the chief findings, the odds, the card, worth and pace, and the rule's text, as one page of HTML.

    `out` is a file to write it to. `vary` adds sliders: it has names of parameters, texts such as "health=5..15", or
    a mapping to their alternatives as for `sweep`. `budget` is in seconds, and what does not fit is `left_out`.
    """
    path = None if out is None else report_path(out)
    with limited(limits):
        question = pose(rule, params, goal, policy, tolerance=tolerance)
    made = report_question(question, vary, budget, seed, limits, progress)
    if path:
        made.save(path)
    return made


def report_path(name: AnyPath) -> Path:
    """The path, once it is known that a report can be written there."""
    path = Path(os.path.expanduser(name))
    if path.suffix.lower() not in (".html", ".htm"):
        hint = "End its name in .html. For a PDF, open the page in a browser and print it."
        raise PipwiseError(f"a report is a web page, so it cannot be written to {one_line(os.fspath(name))}", hint)
    check_writable(path)
    return path


def report_question(
    question: Question,
    vary: Vary,
    seconds: float | None,
    seed: int | None,
    limits: Limits | None,
    progress: Progress | None,
) -> Report:
    """`report`, for a question that has been posed."""
    if not (seconds is None or (isinstance(seconds, int | float) and seconds > 0 and isfinite(seconds))):
        raise PipwiseError(f"the budget must be a number of seconds above 0, not {seconds!r}")
    limits, seed = limits or current_limits(), as_seed(seed)
    with limited(limits):
        wanted = wanted_values(question, vary)
        budget = Budget(min(seconds or SECONDS, limits.seconds), limits, progress)
        answer = answer_to(question, seed, budget)
        if not seconds and budget.spent > _SLOW:
            budget.seconds = min(budget.spent + SECONDS, limits.seconds)
        contents = Contents(answer, wanted, seed, budget)
        contents.fill()
        highlights = highlights_of(contents.review, contents.worth, contents.pace)
        html = page_of(answer, highlights, contents.parts, contents.left_out)
        doubts = [note for note in answer.found.notes if isinstance(note, Oversight)]
        opening = [heading(answer.question), [*answer.sentences, *doubts]]
    return Report(html, float(answer.found.score), contents.left_out, opening, highlights, contents.data())


def report_text(made: Report, page: Page) -> str:
    title, answer = made._opening
    blocks = [title, page.wrap(" ".join(answer))]
    blocks += [page.wrap(each.text, "  - ", "    ") for each in made._highlights]
    return paragraphs([*blocks, *(page.wrap(line) for line in left_out_lines(made))])


def left_out_lines(made: Report) -> list[str]:
    return [f'Missing from "{TITLES[part]}": {why}.' for part, why in made.left_out]


def report_data(made: Report) -> dict[str, Any]:
    """What `report --json` gives."""
    highlights = [each.text for each in made._highlights]
    return made._data | {"highlights": highlights, "left_out": [each._asdict() for each in made.left_out]}
