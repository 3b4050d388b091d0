"""Picks a roster, or takes an upload, and says how it was read."""

from collections.abc import Callable, Mapping
from typing import Any

from pipwise.rosters.cells import MOST_BYTES
from pipwise.sweeps.words import listed
from pipwise.workbench.folder import Folder
from pipwise.workbench.jobs.orders import Order, Source
from pipwise.workbench.jobs.rosters import LISTED_ENDINGS, Reading, read_source, roster_stamps
from pipwise.workbench.parts.basics import box, field, menu, problem_box, text
from pipwise.workbench.parts.columns import ColumnsBox
from pipwise.workbench.parts.pane import Pane
from pipwise.workbench.parts.upload import Upload
from pipwise.workbench.uploads import keep_upload
from pipwise.workbench.worker import Problem

_UPLOADED = "upload:"


class RosterPicker:
    """`source` is the roster that is picked, if one is. Call `read` when the order or the file may have changed."""

    def __init__(
        self,
        label: str,
        folder: Folder,
        samples: list[str],
        source: Source | None,
        new_pane: Callable[[], Pane],
        on_change: Callable[[], None],
    ) -> None:
        self.source, self._folder, self._samples, self._on_change = source, folder, samples, on_change
        self.parameters: list[str] = []
        """Those that it sets."""
        self._upload = source._replace(sheet="", assigned=()) if source and source.upload else None
        self._asked: tuple[Any, ...] | None = None
        with box("roster", role="group", aria_label=label):
            with box("pick"):
                self._menu = menu(label, self._options(), _key(source), self._pick).on("popup-show", self._list_again)
                Upload(f"Upload {label.lower()}", [*LISTED_ENDINGS, ".txt"], MOST_BYTES, self._take, self._refuse)
            self._sheet = field("Sheet", source.sheet if source else "", placeholder="the one that has a roster")
            self._sheet.props("debounce=500").on_value_change(self._turn_to)
            self._pane = new_pane()
            with self._pane.body:
                self._told = box()
                self._columns = ColumnsBox(self.assign)

    def choose(self, name: str) -> None:
        self._menu.value = name

    def assign(self, answers: Mapping[str, str] | None) -> None:
        """Add to what the user has said about its columns, or with None forget it all."""
        if self.source:
            assigned = {} if answers is None else {**dict(self.source.assigned), **answers}
            self.source = self.source._replace(assigned=tuple(assigned.items()))
            self._on_change()

    def read(self, order: Order, is_opponent: bool) -> None:
        source = self.source
        self._sheet.visible = bool(source and (source.sheet or source.name.lower().endswith(".xlsx")))
        self._columns.forget.visible = bool(source and source.assigned)
        is_opposed = not is_opponent and order.versus is not None
        stamps = roster_stamps(self._folder, source) + self._folder.stamps(order.topic.program)
        asked = (source, stamps, is_opposed) if source else ()
        if asked != self._asked:
            self._asked, self.parameters = asked, []
            if source:
                self._pane.ask(self._show, read_source, order, is_opponent)
            else:
                self._pane.drop()

    def _options(self) -> dict[str, str]:
        """The one that is picked stays, even if it has gone from the folder."""
        own = self._folder.names(*LISTED_ENDINGS)
        options = {"": "none"} | {name: name for name in own if not name.rpartition("/")[2].startswith("~$")}
        options |= {name: f"{name.rpartition('/')[2]} (sample)" for name in self._samples}
        options |= {_key(self._upload): f"{self._upload.name} (uploaded)"} if self._upload else {}
        options.setdefault(_key(self.source), _key(self.source))
        return options

    def _list_again(self) -> None:
        if (options := self._options()) != self._menu.options:
            self._menu.set_options(options, value=self._menu.value)

    def _take(self, name: str, data: bytes) -> None:
        """A new version of the same file keeps its sheet, and what was said of its columns."""
        self._upload = Source(name, upload=keep_upload(data), data=data)
        if self.source and _key(self.source) == _key(self._upload):
            self.source = self._upload._replace(sheet=self.source.sheet, assigned=self.source.assigned)
        self._menu.set_options(self._options(), value=_key(self._upload))
        self._on_change()

    def _refuse(self, problem: Problem) -> None:
        self.choose("")
        self._pane.fail(problem)

    def _pick(self, key: str | None) -> None:
        self.source = self._upload if key == _key(self._upload) else Source(key) if key else None
        self._sheet.value = ""
        self._on_change()

    def _turn_to(self) -> None:
        self.source = self.source and self.source._replace(sheet=(self._sheet.value or "").strip())
        self._on_change()

    def _show(self, reading: Reading) -> None:
        count = len(reading.names)
        with self._told.clear():
            if reading.problem:
                problem_box(reading.problem)
            else:
                text(f"{count:,} {'entry' if count == 1 else 'entries'}: {listed(reading.names, 4)}")
                with box("soft", "ul"):
                    for note in reading.notes:
                        text(note[0].upper() + note[1:], "", "li")
        self._columns.show(reading.uses, opens=bool(reading.problem))
        self.parameters = reading.parameters
        self._on_change()


def _key(source: Source | None) -> str:
    return _UPLOADED * bool(source.upload) + source.name if source else ""
