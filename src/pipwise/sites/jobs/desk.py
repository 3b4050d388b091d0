"""Takes the page's requests, and replies in JSON."""

import json
import traceback
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

from pipwise.errors import PipwiseError, Remedy, reworded
from pipwise.limits import Limits, limited
from pipwise.workbench.folder import Folder
from pipwise.workbench.hints import WORDING
from pipwise.workbench.worker import Note, Problem, Work, problem_of

LIMITS = Limits(states=1_000_000, seconds=120)
"""A tab may have far less memory than its machine."""

_WORDING = WORDING | {
    Remedy.RAISE_LIMIT: "Pipwise on a desktop can go further, with {flag}.",
    Remedy.ESTIMATE: "",
    Remedy.ESTIMATE_INSTEAD: "",
    Remedy.EXACT: "Pipwise on a desktop can give a fraction, with --exact.",
    Remedy.WIDER_BOUND: "",
    Remedy.MORE_LINES: "",
    Remedy.TRY_VALUE: "try one under Settings",
    Remedy.DIALECT: 'For that, write a rule, and start the notation with the dialect, as in roll("{name}: ...").',
}
_MODULES = {"answer": "answers", "study": "studies", "report": "studies", "compare": "studies", "play": "plays"}
"""Where each job is. Most need libraries that take a while to load."""


class Desk:
    """One for each worker. It remembers what the jobs have solved."""

    def __init__(self, folder: str) -> None:
        self._send: Callable[[str, str], object] = lambda kind, content: None
        self._work = Work(Folder(folder), LIMITS, self._tell)

    def _tell(self, note: Note) -> None:
        """The workbench's jobs also hand over good players and unfinished games, which this page has no use for."""
        if note.kind in ("progress", "vast", "learning"):
            self._send("progress", json.dumps(note.content.partition("\n")[0]))
        elif note.kind != "player" and type(note.content) is not tuple:
            self._send(note.kind, json.dumps(_plain(note.content)))

    def do(self, request: str, send: Callable[[str, str], object]) -> None:
        """`send` gets any progress and partial results, and last of all either done or failed."""
        asked, self._send = json.loads(request), send
        try:
            job = getattr(import_module(f"{__package__}.{_MODULES[asked['job']]}"), asked.pop("job"))
            with limited(LIMITS):
                note = Note("done", job(self._work, **asked))
        except PipwiseError as error:
            error.message, error.hint = (reworded(each, _WORDING).strip() for each in (error.message, error.hint))
            note = Note("failed", problem_of(error))
        except MemoryError:
            note = Note("failed", Problem("The browser ran out of memory", hint="Try smaller settings."))
        except Exception as error:
            note = Note("failed", Problem(f"Pipwise failed with {type(error).__name__}", traceback.format_exc()))
        self._tell(note)


def _plain(value: Any) -> Any:
    """Named tuples go by their fields."""
    if isinstance(value, Mapping):
        return {name: _plain(each) for name, each in value.items()}
    if hasattr(value, "_asdict"):
        return _plain(value._asdict())
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value
