"""The frame of the page: its tabs, and the view between them."""

from collections.abc import Callable
from typing import NamedTuple

from nicegui import ui
from starlette.requests import Request

from pipwise.errors import PipwiseError
from pipwise.workbench.folder import Folder
from pipwise.workbench.parts.basics import box, link, problem_box, text
from pipwise.workbench.parts.panel import may_run
from pipwise.workbench.views import balance, estimate, explore, play, start, table, understand, write
from pipwise.workbench.visit import START, Visit, address
from pipwise.workbench.worker import problem_of
from pipwise.workbench.workers import Pool


class View(NamedTuple):
    show: Callable[[Visit], object]
    has_topic: bool
    """Such a view runs a rule, so it is shown only once the user has agreed to that."""


VIEWS = {
    START: View(start.show, False),
    "explore": View(explore.Explore, True),
    "estimate": View(estimate.Estimate, True),
    "write": View(write.Write, False),
    "understand": View(understand.Understand, True),
    "balance": View(balance.Balance, True),
    "play": View(play.Play, True),
    "table": View(table.show, False),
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

    def point_links() -> None:
        """A link that is opened in a new tab takes the settings along."""
        for name, tab in links.items():
            if VIEWS[name].has_topic:
                tab.props["href"] = address(name, visit.topic.query())

    def draw(visit: Visit) -> None:
        point_links()
        for name, tab in links.items():
            tab.props["aria-current"] = "page" if name == visit.view else "false"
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
            links[name] = link(
                visit, name.capitalize(), name, (lambda: visit.topic.query()) if view.has_topic else None
            )
    waiting = [f"{request.url.path}?{request.url.query}"]

    def arrive() -> None:
        if waiting:
            with client:
                visit.open(waiting.pop())
                visit.mark(visit.query)

    client.on_connect(arrive)
    client.on_delete(visit.leaving.close)
    ui.on("moved", lambda event: visit.move(str(event.args["url"]), int(event.args["moves"])))
