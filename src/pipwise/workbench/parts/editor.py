"""The code editor. The browser holds its text, so that nothing typed depends on the socket."""

from collections.abc import Callable
from typing import Any, NamedTuple

from nicegui import ui
from nicegui.events import GenericEventArguments

from pipwise.workbench.folder import Folder
from pipwise.workbench.parts.crib import COMPLETIONS
from pipwise.workbench.sources import LONGEST, Source

_BUNDLE = ui.codemirror
"""Naming it has NiceGUI serve its CodeMirror, on which the component is built."""


class Sent(NamedTuple):
    """The whole text of the editor."""

    purpose: str
    text: str
    base: str
    """The digest of the file that it was based on."""
    turn: int
    """How many changes had been made by then."""


class Editor(ui.element, component="editor.js"):
    """Its events are `ready`, `opened`, `state`, `listed` and `resumed`."""

    def __init__(self, folder: Folder, on_text: Callable[[Sent], Any]) -> None:
        super().__init__()
        self.props.update({"folder": ascii(str(folder.root)), "longest": LONGEST, "follows": False})
        self.props["words"] = COMPLETIONS
        self._on_text = on_text
        self._parts: list[str] = []
        self.on("part", self._gather)

    def _gather(self, event: GenericEventArguments) -> Any:
        """A text comes in parts. One that lost a part on the way is dropped."""
        part = event.args
        self._parts = [*self._parts, part["text"]] if part["start"] else [part["text"]]
        text = "".join(self._parts)
        if len(text.encode("utf-16-le", errors="replace")) == 2 * part["size"]:
            self._parts = []
            return self._on_text(Sent(part["purpose"], text, part["base"], part["turn"]))
        return None

    def request(self, purpose: str) -> None:
        """Have the text sent to `on_text`."""
        self.run_method("send", purpose)

    def open(self, source: Source) -> None:
        """Show the source, or the draft of it."""
        self.run_method("open", *_arguments(source))

    def load(self, source: Source) -> None:
        """Put the source in place of the text, and drop the draft."""
        self.run_method("load", *_arguments(source))

    def saved(self, source: Source, sent: Sent) -> None:
        """What was typed since the text was sent stays as a draft."""
        self.run_method("saved", *_arguments(source), sent.turn)

    def mark_line(self, line: int, sent: Sent) -> None:
        """Mark a line of the text that was sent, or with 0 none. The editor scrolls to it only after a press of Run."""
        self.run_method("mark", line, sent.turn, sent.purpose == "run")


def _arguments(source: Source) -> tuple[list[str], str, str]:
    return [source.kind, source.origin], source.text, source.digest
