"""The report of a topic."""

from typing import NamedTuple

from pipwise.plays.chance import as_seed
from pipwise.workbench.jobs.players import with_good_player
from pipwise.workbench.jobs.questions import question_of
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work


class Written(NamedTuple):
    name: str
    html: str
    notes: list[str]


def write_report(work: Work, topic: Topic, sliders: list[str]) -> Written:
    from pipwise.reports.report import left_out_lines, report_question

    seed, notes = as_seed(None), list[str]()
    question = with_good_player(work, question_of(work, topic), seed, notes)
    made = report_question(question, sliders, None, seed, work.limits, work.progress)
    return Written(f"{topic.words}-report.html", made.html, [*notes, *left_out_lines(made)])
