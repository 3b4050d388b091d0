"""The life of a worker of the page, and what it and the server say to each other."""

import os
import pickle
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from pipwise.errors import LimitError, PipwiseError, Remedy, capitalised, show_reach
from pipwise.limits import Limits, limited
from pipwise.workbench.folder import Folder
from pipwise.workbench.hints import for_page, suggests

if TYPE_CHECKING:
    from multiprocessing.connection import Connection


class Problem(NamedTuple):
    """An error, as a page shows it."""

    message: str
    details: str = ""
    """The line with its caret, and how play got there."""
    hint: str = ""
    file: str = ""
    line: int = 0
    may_be_estimated: bool = False


def problem_of(error: PipwiseError) -> Problem:
    place, message = error.place, for_page(error.message)
    details = [*([f"{place}: ", *place.excerpt()] if place else []), show_reach(error.trail)]
    message = capitalised(message) if message.partition(" ")[0].isalpha() else message  # A name keeps its case.
    where = (place.file, place.line) if place else ("", 0)
    is_too_large = isinstance(error, LimitError) and error.limit in ("states", "memory", "seconds")
    may_be_estimated = is_too_large or suggests(error.hint, Remedy.ESTIMATE, Remedy.ESTIMATE_INSTEAD)
    return Problem(message, "\n".join(filter(None, details)), for_page(error.hint), *where, may_be_estimated)


class Note(NamedTuple):
    """From a worker: `kind` is progress, player, partial, done or failed.

    Progress is of the kind vast if the rule may be too large to solve, and learning if it can be cut short.
    """

    kind: str
    content: Any
    is_marked: bool = False
    """Whether the worker has run a user's code or remembers something, and so must serve nobody else."""


class Work:
    """What a job is given."""

    def __init__(self, folder: Folder, limits: Limits, reply: Callable[[Any], None]) -> None:
        self.folder = folder
        self.limits = limits
        self.memory: dict[str, Any] = {}
        """Lasts from one job of a pane to its next, unless the worker was stopped. So it may hold only a cache."""
        self.has_run_a_file = False
        self.players: dict[str, bytes] = {}
        """The good players that the server keeps, pickled, by what each has learnt."""
        self.has_had_enough = threading.Event()
        """Set when the user asks to cut the learning short."""
        self._reply = reply
        self._lock = threading.Lock()

    def progress(self, text: str) -> None:
        self._note("vast" if suggests(text, Remedy.ESTIMATE_INSTEAD) else "progress", for_page(text))

    def learning(self, text: str) -> None:
        """As `progress`, for work that heeds `has_had_enough` and has its own limit on time."""
        self._note("learning", for_page(text))

    def keep_player(self, key: str, player: bytes) -> None:
        self.players[key] = player
        self._note("player", (key, player))

    def partial(self, result: Any) -> None:
        """Send a part of the result. The limit on time starts afresh."""
        self._note("partial", result)

    def _note(self, kind: str, content: Any) -> None:
        with self._lock:
            self._reply(Note(kind, content, self.has_run_a_file or bool(self.memory)))

    def do(self, job: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self.has_had_enough.clear()
        try:
            with limited(self.limits):
                self._note("done", job(self, *arguments))
        except PipwiseError as error:
            self._note("failed", problem_of(error))
        except MemoryError:
            self._note("failed", Problem("The machine ran out of memory", hint="Try smaller parameters."))
        except BaseException as error:
            traceback.print_exc()
            hint = "The terminal that runs pipwise serve has the details."
            self._note("failed", Problem(f"The work ended with {type(error).__name__}: {error}", hint=hint))


_work: Work
"""That of this process, if it is a worker."""


def prepare(folder: Folder, limits: Limits, notes: "Connection") -> None:
    """What a worker does as it starts."""
    global _work
    os.chdir(folder.root)
    sys.dont_write_bytecode = True  # Bytecode is matched by size and second, and so can outlive a quick edit.
    _work = Work(folder, limits, notes.send)
    threading.Thread(target=_listen, args=(notes,), daemon=True).start()


def _listen(server: "Connection") -> None:
    """All that the server says by this way is that the learning is to be cut short."""
    with suppress(EOFError, OSError):
        while True:
            server.recv_bytes()
            _work.has_had_enough.set()


def do_job(request: bytes, players: dict[str, bytes]) -> None:
    """The request is a pickled job with its arguments. The players are those that are new to this worker."""
    _work.players |= players
    _work.do(*pickle.loads(request))
