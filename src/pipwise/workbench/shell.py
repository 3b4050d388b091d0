"""The frame of the page: its tabs, and the view between them."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from nicegui import ui
from starlette.requests import Request

from pipwise.errors import PipwiseError
from pipwise.workbench.folder import Folder
from pipwise.workbench.parts.basics import box, link, problem_box, text
from pipwise.workbench.parts.panel import may_run
from pipwise.workbench.topic import Topic
from pipwise.workbench.views import balance, estimate, explore, play, start, table, understand, write
from pipwise.workbench.visit import START, Visit
from pipwise.workbench.worker import problem_of
from pipwise.workbench.workers import Pool


class View(NamedTuple):
    show: Callable[[Visit], object]
    has_topic: bool
    """Such a view runs a rule, so it is shown only once the user has agreed to that."""
    question: str = ""
    """What it is for, which stands under the name of its tab."""
    under: str = ""
    """The tab that it is a part of, if it has none of its own."""
    for_any_rule: tuple[str, ...] = ()
    """If its tab leads back to what it showed: the keys of the address that hold for another rule too."""


VIEWS = {
    START: View(start.show, False, "Pick a rule"),
    "explore": View(explore.Explore, True, "What are the odds?", for_any_rule=("sums", "exact")),
    "estimate": View(estimate.Estimate, True, under="explore"),
    "understand": View(understand.Understand, True, "How does it play?", for_any_rule=("part",)),
    "balance": View(balance.Balance, True, "Which numbers are right?"),
    "write": View(write.Write, False, "A rule of my own"),
    "play": View(play.Play, True, "Try one game"),
    "table": View(table.show, False, "Run a campaign"),
}


def build_page(request: Request, folder: Folder, pool: Pool) -> None:
    """Nothing is worked out until the browser has connected, so a mere request starts no job."""
    client = ui.context.client
    ui.colors(primary="#0b6aa8", dark="#16181c", dark_page="#0f1114")
    client.content.classes(replace="page")
    with box("top", "header"):
        text("Pipwise", "brand", "span")
        tabs = box("tabs", "nav", aria_label="Views")
    main = box("view", tabindex=-1)

    links: dict[str, ui.element] = {}

    left: dict[str, dict[str, str]] = {}
    """The query that each view had last."""

    def query_of(name: str) -> dict[str, str]:
        """Where a tab leads."""
        view, last = VIEWS[name], left.get(name)
        if not view.has_topic:
            return {}
        if visit.origin and visit.origin[0] == name:
            return visit.origin[1]
        if not (last and view.for_any_rule):
            return visit.topic.query()
        before = Topic.of_query(last)
        shown = {key: text for key, text in last.items() if key not in before.query()}
        if before.rule != visit.topic.rule:
            shown = {key: text for key, text in shown.items() if key in view.for_any_rule}
        return visit.topic.query() | shown

    def point_links() -> None:
        """A link that is opened in a new tab takes the settings along."""
        if "rule" in visit.query:
            left[visit.view] = visit.query
        for name, tab in links.items():
            tab.props["href"] = visit.address(name, query_of(name))

    def draw(visit: Visit) -> None:
        point_links()
        current = VIEWS[visit.view].under or visit.view if visit.view in VIEWS else START
        for name, tab in links.items():
            tab.props["aria-current"] = "page" if name == current else "false"
        with main.clear():
            ui.page_title(f"{visit.view.capitalize()} - Pipwise" if visit.view in VIEWS else "Pipwise")
            try:
                view = VIEWS.get(visit.view, VIEWS[START])
                if not view.has_topic or may_run(visit, visit.topic.program):
                    view.show(visit)
            except PipwiseError as error:
                problem_box(problem_of(error))

    visit = Visit(folder, pool, draw)
    visit.on_mark = point_links
    with tabs:  # Made once: a click on a link that is being replaced would be lost.
        for name, view in VIEWS.items():
            if not view.under:
                links[name] = link(visit, name.capitalize(), name, partial(query_of, name))
                links[name].props.update({"aria-label": name.capitalize(), "data-question": view.question})
    waiting = [f"{request.url.path}?{request.url.query}"]

    def arrive() -> None:
        if waiting:
            with client:
                visit.open(waiting.pop())
                visit.mark(visit.query)

    client.on_connect(arrive)
    client.on_delete(visit.leaving.close)
    ui.on("moved", lambda event: visit.move(str(event.args["url"]), int(event.args["moves"])))
