"""The designer's questions, each of which leads to the place that answers it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from nicegui import ui

from pipwise.workbench.parts.basics import box, link, segments, text
from pipwise.workbench.visit import Visit


class Lead(NamedTuple):
    question: str
    place: str
    view: str
    query: Mapping[str, str] = {}


_LEADS = (
    Lead("What are the odds?", "Explore", "explore"),
    Lead("What if it is too large to solve?", "Explore: Estimate", "estimate"),
    Lead("Is my new version better?", "Explore: Compare", "explore", {"open": "compare"}),
    Lead("How do I show it to others?", "Explore: Report", "explore", {"open": "report"}),
    Lead("What is the best strategy?", "Understand: Map, Table and Card", "understand", {"part": "map"}),
    Lead("How good is my rule of thumb?", "Understand: Grade", "understand", {"part": "grade"}),
    Lead("What is wrong with it?", "Understand: Review", "understand", {"part": "review"}),
    Lead("Is it skill or luck?", "Understand: Review", "understand", {"part": "review", "only": "skill"}),
    Lead("How long does it take?", "Understand: Pace", "understand", {"part": "pace"}),
    Lead("What if the numbers change?", "Balance: Sweep", "balance", {"mode": ""}),
    Lead("Which numbers hit my target?", "Balance: Tune", "balance", {"mode": "tune"}),
    Lead("What is +1 worth?", "Balance: Worth", "balance", {"mode": "worth"}),
)


def guide(visit: Visit, title: str) -> ui.element:
    """Each link takes the rule and its settings along."""

    def query(lead: Lead) -> dict[str, str]:
        return visit.topic.query() | dict(lead.query)

    with box("card guide", "nav", aria_label="Questions") as made:
        text(title, "title")
        with box("leads"):
            for lead in _LEADS:
                way = link(visit, lead.question, lead.view, partial(query, lead))
                way.props.update({"data-place": lead.place, "aria-label": lead.question})
    return made


def asking(question: str) -> ui.element:
    """A question, over the buttons that answer it."""
    with box("asking", role="group") as made:
        text(question, "question")
    return made


def parts_by_question(questions: Mapping[str, Mapping[str, str]], part: str, on_change: Callable[[str], None]) -> None:
    """A view's parts, each with its name, under the questions that they answer. One of them all is down."""
    toggles: list[ui.toggle] = []

    def press(pressed: str | None) -> None:
        nonlocal part
        if pressed is None or pressed == part:
            return
        part = pressed
        for toggle in toggles:
            toggle.value = part if part in toggle.options else None
        on_change(part)

    with box("card askings of-parts"):
        for question, names in questions.items():
            with asking(question):
                toggles.append(segments(question, names, part, press))
                toggles[-1].value = part if part in names else None


def odds_or_estimate(visit: Visit) -> None:
    """Explore has two ways to the odds."""
    with asking("What are the odds?"), box("ways segments"):
        for label, view in (("Solve", "explore"), ("Estimate", "estimate")):
            way = link(visit, label, view, lambda: visit.topic.query())
            way.props["aria-current"] = str(view == visit.view).lower()
