"""What one step of each parameter of a topic is worth."""

from typing import NamedTuple

from pipwise.api.simulations import PLAYS
from pipwise.errors import PipwiseError
from pipwise.render.grids import Grid
from pipwise.render.spreadsheets import Book
from pipwise.workbench.jobs.books import worth_book
from pipwise.workbench.jobs.orders import WorthOrder, typed_whole
from pipwise.workbench.jobs.questions import question_of
from pipwise.workbench.jobs.shapes import Picture, picture
from pipwise.workbench.worker import Work
from pipwise.worths.charts import worth_chart
from pipwise.worths.rows import worth_rows
from pipwise.worths.text import sections, table
from pipwise.worths.words import opening
from pipwise.worths.worth import worth_question

_MORE_TIME = "For the steps that did not fit, allow more seconds, or name fewer parameters."


class Weighed(NamedTuple):
    heading: list[str]
    answer: list[str]
    picture: Picture | None
    sections: list[tuple[str, list[str]]]
    figures: Grid | None
    notes: list[str]
    book: Book
    name: str
    """Words for the name of its file."""


def weighed(work: Work, order: WorthOrder) -> Weighed:
    try:
        seconds = float(order.seconds) if order.seconds else None
    except ValueError:
        raise PipwiseError(f"the seconds to take must be a number above 0, not {order.seconds}") from None
    question = question_of(work, order.topic)
    worth = worth_question(
        question,
        seconds=seconds,
        vary=[name.strip() for name in order.only.split(",") if name.strip()],
        n=None if order.plays is None else typed_whole(order.plays or str(PLAYS), "the number of plays"),
        seed=typed_whole(order.seed, "the seed") if order.seed else None,
        limits=work.limits,
        progress=work.progress,
    )
    heads, *lines = table(worth, worth_rows(worth))
    drawn = picture(worth_chart(worth)) if lines else None
    figures = Grid("", ["parameter", *heads[1:]], lines, "<<" + ">" * (len(heads) - 2)) if lines else None
    notes = [*worth.notes, *[_MORE_TIME] * any(each.cause == "time" for each in worth.skipped)]
    book = worth_book(order.topic, question, worth, notes)
    return Weighed(
        list(worth.heading), opening(worth), drawn, sections(worth), figures, notes, book, f"{order.topic.words} worth"
    )
