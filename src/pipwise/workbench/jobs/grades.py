"""How a policy of a topic does beside best play, and where it goes wrong."""

from typing import NamedTuple

from pipwise.api.reports.headings import heading
from pipwise.errors import PipwiseError
from pipwise.render.figures import counted
from pipwise.render.grids import Grid
from pipwise.strategy.grade_report import GradeWords, grade_csv
from pipwise.strategy.grades import grade_for
from pipwise.strategy.wording.terms import Key
from pipwise.workbench.jobs.facts import facts_of
from pipwise.workbench.jobs.questions import question_of
from pipwise.workbench.jobs.spreadsheets import Figures
from pipwise.workbench.jobs.strategy import Lead
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work

_FEW_MISTAKES, _MOST_MISTAKES = 8, 200


class Graded(NamedTuple):
    lead: Lead
    side: int
    beside: Grid | None
    opening: str
    mistakes: list[list[str]]
    """For each, the situation and then what is done there and what that costs."""
    foot: list[str]
    key: tuple[str, Key]
    figures: Figures


def graded(work: Work, topic: Topic, side: int | None, every_row: bool) -> Graded:
    """A side that has no policy gives way to the first that has one."""
    question = question_of(work, topic)
    if question.good:
        hint = "Set the side to a policy under Settings. Estimate sets good play beside your policies."
        raise PipwiseError("good play has no exact figures, and so no grade", hint)
    grade = grade_for(question, side if side in question.policies else None, every_row, work.limits, work.progress)
    words = GradeWords(question, grade)
    shown = grade.mistakes[: _MOST_MISTAKES if every_row else _FEW_MISTAKES]
    foot = [words.legend] * bool(shown)
    if rest := words.rest(len(shown)):
        foot.insert(0, f"{rest} The CSV has them all.")
    if grade.unexamined:
        foot.append(f'The {counted(grade.unexamined, "rarest state")} are searched only with "Every row".')
    answer = [words.answer, words.verdict]
    return Graded(
        Lead(heading(question), answer, grade.notes),
        grade.side,
        Grid("", ["way of playing", "score"], words.beside, "<>") if grade.has_choices else None,
        words.count(len(shown)),
        list(map(words.mistake, shown)),
        foot,
        words.key(shown),
        Figures(grade_csv(grade), facts_of(topic, question, answer, grade.notes)),
    )
