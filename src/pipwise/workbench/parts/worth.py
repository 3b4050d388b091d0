"""What each step is worth, on the page: the answer, the ranked chart, the exchange rates and the figures."""

from pipwise.workbench.jobs.worth import Weighed
from pipwise.workbench.parts.basics import box, headline, note_lines, text
from pipwise.workbench.parts.figures import ChartBox, GridBox


def show_worth(weighed: Weighed) -> None:
    with box("answer"):
        headline(weighed.heading)
        for at, line in enumerate(weighed.answer):
            text(line, "soft" if at else "lead")
    note_lines(weighed.notes)
    if weighed.picture:
        chart = ChartBox(weighed.picture, bare=True)
        with box("line"):
            chart.save_buttons()
    for title, sentences in weighed.sections:
        with box("", "section"):
            name, _, meaning = title.partition(": ")
            text(name, "", "h2")
            if meaning:
                text(f"This is {meaning}.", "soft small")
            with box("", "ul"):
                for sentence in sentences:
                    text(sentence, "", "li")
    if weighed.figures:
        with box("", "details"):
            text("The figures", "", "summary")
            GridBox(weighed.figures).props["aria-label"] = "The change from each step"
