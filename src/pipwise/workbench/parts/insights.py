"""A strategy's tables, its card and a review's findings, on the page."""

from functools import partial
from itertools import groupby

from pipwise.workbench.jobs.grades import Graded
from pipwise.workbench.jobs.review import Found, Reviewed
from pipwise.workbench.jobs.strategy import Lead, Printed, Sheet
from pipwise.workbench.parts.basics import box, headline, link, note_lines, text
from pipwise.workbench.parts.figures import GridBox
from pipwise.workbench.visit import Visit


def show_lead(visit: Visit, lead: Lead) -> None:
    with box("answer"):
        headline(lead.heading)
        text(" ".join(lead.answer), "verdict")
    note_lines(lead.notes)
    if lead.nothing:
        with box("nothing"):
            text(lead.nothing)
            link(visit, "See the odds in Explore", "explore", visit.topic.query)


def show_tables(sheet: Sheet) -> None:
    for title, shared, grids in sheet.tables:
        with box("choice-table", "section"):
            text(title, "", "h2")
            if shared:
                text(shared, "soft")
            for grid in grids:
                GridBox(grid).props["aria-label"] = grid.caption or title
    text(sheet.legend, "soft legend")


def show_card(card: Printed) -> None:
    with box("strategy-card", "article", aria_label="The card"):
        headline(card.lead.heading)
        for prompt, lines in card.choices:
            text(prompt, "", "h2")
            with box("", "ol"):
                for parts in lines:
                    _show_line(*parts)
        with box("grade", "dl"):
            for name, figure in card.beside:
                with box():
                    text(name, "", "dt")
                    text(figure, "", "dd")
        for words in filter(None, (" ".join(card.lead.answer), card.help)):
            text(words, "soft")


def _show_line(opening: str, action: str, mix: list[list[str]]) -> None:
    with box("", "li"):
        text(opening, "", "span")
        text(action, "", "strong")
        for share, option in mix:
            with box("share"):
                text(f"{share}{' of the time' * share.endswith('%')}: ", "soft", "span")
                text(option, "", "strong")


def show_grade(grade: Graded) -> None:
    if grade.beside:
        GridBox(grade.beside).props["aria-label"] = "The policy beside best play"
    if grade.mistakes:
        text(grade.opening, "", "h2")
        with box("mistakes", "ol"):
            for situation, *sentences in grade.mistakes:
                with box("", "li"):
                    text(situation, "", "strong")
                    text(" ".join(sentences))
    for words in grade.foot:
        text(words, "soft legend")


def show_review(visit: Visit, review: Reviewed) -> None:
    if review.is_all_clear:
        text(f"No problem was found{' in what was checked' * bool(review.skipped)}.", "all-clear")
    for is_problem, findings in groupby(review.findings, lambda each: each.is_problem):
        text("Worth a look" if is_problem else "For the record", "", "h2")
        for finding in findings:
            _show_finding(visit, finding)
    if review.skipped:
        text("Skipped", "", "h2")
        with box("skipped", "ul"):
            for asked, left_out in review.skipped:
                with box("", "li"):
                    text(asked, "", "strong")
                    text(f" Left out: {left_out}", "", "span")


def _show_finding(visit: Visit, finding: Found) -> None:
    with box("finding" + " weighty" * finding.is_problem, "article"):
        text(finding.title, "", "h3")
        text(finding.message)
        for grid in finding.shown:
            GridBox(grid).props["aria-label"] = grid.heads[0]
        if finding.evidence:
            with box("", "details"):
                text("The figures", "", "summary")
                GridBox(finding.evidence).props["aria-label"] = finding.title
        if onward := finding.onward:
            link(visit, onward.label, onward.view, partial(dict, onward.query), looks=True)
