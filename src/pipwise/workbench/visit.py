"""One open page: where it is, what it is about, and which files its user has agreed to run."""

import json
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any
from urllib.parse import parse_qsl, urlencode

from nicegui import ui

from pipwise.workbench.folder import Folder
from pipwise.workbench.results import Results
from pipwise.workbench.topic import Topic
from pipwise.workbench.workers import Lane, Pool

START = "start"
MOST_PINS = 6
_PIN, _ORIGIN = "pin", "from"


def address(view: str, query: Mapping[str, str] | None = None) -> str:
    return f"/{view * (view != START)}{'?' * bool(query)}{urlencode(query or {}, safe=':,/')}"


def place_of(url: str) -> tuple[str, dict[str, str]]:
    """The view and the query that an address names."""
    path, _, words = url.partition("?")
    query = {key: text for key, text in parse_qsl(words, keep_blank_values=True) if key != "token"}
    return path.strip("/") or START, query


class Visit:
    """Moving between views keeps the visit. Loading the page begins a new one, which has agreed to run nothing."""

    def __init__(self, folder: Folder, pool: Pool, draw: Callable[["Visit"], None]) -> None:
        self.folder = folder
        self.view = START
        self.query: dict[str, str] = {}
        """What the address says, but for the pins and the origin, which go with every view."""
        self.topic = Topic()
        self.pins: list[str] = []
        """The key of each pinned result."""
        self.origin: tuple[str, dict[str, str]] | None = None
        """While the topic is only being looked at: the view and the query that have the user's own."""
        self.is_carried = False
        """Whether the topic has the settings of an earlier rule, which have yet to be fitted to this one."""
        self.trusted: set[str] = set()
        """The files that the user has asked, by a click, to run."""
        self.kept: dict[str, Any] = {}
        """What each view keeps while another is shown."""
        self.results = Results(folder)
        self.leaving = ExitStack()
        """Closed when the view is left."""
        self.on_mark: Callable[[], None] = lambda: None
        self._moves = 0
        self._pool, self._draw = pool, draw
        self._client = ui.context.client

    def lane(self, kind: type[Lane] = Lane) -> Lane:
        """A lane that hears when the view is left."""
        lane = kind(self._pool)
        self.leaving.callback(lane.leave)
        return lane

    def address(self, view: str, query: Mapping[str, str] | None = None) -> str:
        """With the pins and the origin. A look ends back at its origin, or once its rule is taken to the editor."""
        whole = dict(query or {}) | {f"{_PIN}{at}": key for at, key in enumerate(self.pins, 1)}
        if self.origin and view not in (self.origin[0], "write") and "rule" in whole:
            whole[_ORIGIN] = address(*self.origin)
        return address(view, whole)

    def open(self, url: str) -> None:
        """Show what an address names."""
        self.view, self.query = place_of(url)
        pins = [self.query.pop(f"{_PIN}{at}", "") for at in range(1, MOST_PINS + 1)]
        self.pins = list(dict.fromkeys(filter(None, pins)))
        origin = place_of(self.query.pop(_ORIGIN, ""))
        if "rule" in self.query:
            topic = Topic.of_query(self.query)
            self.is_carried &= topic.rule == self.topic.rule
            self.topic = topic
        elif self.origin:
            self.topic = Topic.of_query(self.origin[1])
        self.origin = origin if "rule" in origin[1] and origin[0].isalpha() else None
        self.show()

    def move(self, url: str, moves: int) -> None:
        """Follow the browser back or forward. It counts such moves, to tell which address is meant for which page."""
        self._moves = moves
        self.open(url)

    def show(self) -> None:
        """Draw the view afresh."""
        self.leaving.close()
        self._draw(self)

    def go(self, view: str, query: Mapping[str, str] | None = None) -> None:
        """Move to a view, as a new page of the browser's history."""
        self._history("pushAddress", url := self.address(view, query))
        self.open(url)
        self._client.run_javascript("scrollTo(0, 0); document.querySelector('.view').focus({preventScroll: true})")

    def look(self, view: str, query: Mapping[str, str]) -> None:
        """Move to other settings, such as a cell's, without making them the user's own."""
        if Topic.of_query(query) != self.topic:
            self.origin = self.origin or (self.view, self.topic.query() | self.query)
        self.go(view, query)

    def pick(self, rule: str, view: str = "explore") -> None:
        """Move to a rule that the user has just chosen, and so agreed to run. It starts from its defaults."""
        topic, self.origin = Topic(rule), None
        self.trusted |= {topic.program} if topic.program else set()
        self.go(view, topic.query())

    def switch(self, rule: str) -> None:
        """Change the rule, as a new page of the history, and take the settings along. `show` then draws it."""
        self.topic, self.origin, self.is_carried = self.topic._replace(rule=rule), None, True
        self.query = self.topic.query()
        self._history("pushAddress", self.address(self.view, self.query))

    def mark(self, query: Mapping[str, str]) -> None:
        """Put the view's state in the address, so that it can be bookmarked and reloaded."""
        self.query = dict(query)
        self._history("markAddress", self.address(self.view, query))
        self.on_mark()

    def _history(self, how: str, url: str) -> None:
        self._client.run_javascript(f"{how}({json.dumps(url)}, {self._moves})")
