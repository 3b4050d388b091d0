"""The code editor. The browser holds its text, so that nothing typed depends on the socket."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from nicegui import ui
from nicegui.events import GenericEventArguments

from pipwise.workbench.folder import Folder
from pipwise.workbench.parts.crib import COMPLETIONS
from pipwise.workbench.sources import LONGEST, Source

DRAFT_STORE = "draft_store.js"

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


class Editor(ui.element, component="editor.js", dependencies=[DRAFT_STORE]):
    """Its events are `ready`, `opened`, `state`, `listed` and `resumed`. It draws its status in `#editor-status`."""

    def __init__(self, folder: Folder, on_text: Callable[[Sent], Any]) -> None:
        super().__init__()
        self.props.update({"folder": folder.key, "longest": LONGEST, "follows": False})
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

    def request_on_click(self, button: ui.button, purpose: str) -> None:
        """The browser sees to the click by itself, so that it can tell when the server does not answer."""
        button.on("click", js_handler=f"() => getElement({self.id}).send({json.dumps(purpose)})")

    def open(self, source: Source) -> None:
        """Show the source, or the draft of it."""
        self.run_method("open", *_arguments(source))

    def resume(self, key: str, kind: str, origin: str) -> None:
        """Move to a source with one of the texts that are kept of it, or with "none"."""
        self.run_method("resume", key, [kind, origin])

    def load(self, source: Source) -> None:
        """Put the source in place of the text, which can still be had back."""
        self.run_method("load", *_arguments(source))

    def saved(self, source: Source, sent: Sent) -> None:
        """What was typed since the text was sent stays as a draft."""
        self.run_method("saved", *_arguments(source), sent.turn)

    def found(self, file: Source | None, digest: str) -> None:
        """Tell of a change to the file, which is None if it is gone or cannot be read."""
        self.run_method("found", file and file.text, digest)

    def overwritten(self, file: Source) -> None:
        """Have the browser keep what a save has replaced."""
        self.run_method("overwritten", *_arguments(file))

    def mark_line(self, line: int, sent: Sent) -> None:
        """Mark a line of the text that was sent, or with 0 none. The editor scrolls to it only after a press of Run."""
        self.run_method("mark", line, sent.turn, sent.purpose == "run")


def _arguments(source: Source) -> tuple[list[str], str, str]:
    return [source.kind, source.origin], source.text, source.digest
