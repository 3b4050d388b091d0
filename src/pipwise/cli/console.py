"""The terminal: results on standard output, and progress and notes on standard error."""

import io
import os
import shutil
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING, TextIO

import click

from pipwise.errors import PipwiseError, Remedy, refilled

if TYPE_CHECKING:
    from pipwise.render.layout import Page

_WIDEST = 110
_LOGGED_EVERY = 10.0


def at_keyboard() -> bool:
    """Whether a person is typing the input."""
    return sys.stdin is not None and sys.stdin.isatty()


def takes_styles(stream: TextIO) -> bool:
    """Whether bold and colours are welcome."""
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


class Console:
    """Holds on to the real standard output, so that a rule's own prints can be sent elsewhere."""

    def __init__(self) -> None:
        self.out, self.err = sys.stdout, sys.stderr
        for stream, errors in ((self.out, "backslashreplace"), (sys.stdin, "replace")):
            if isinstance(stream, io.TextIOWrapper):
                with suppress(io.UnsupportedOperation):
                    stream.reconfigure(errors=errors)
        self._progress_width = 0
        self._causes: set[str] = set()
        self.estimate_command = "pipwise estimate"
        """What to run in place of a rule that is too large to solve."""
        self._logged = -_LOGGED_EVERY
        self._began = time.monotonic()

    @property
    def page(self) -> "Page":
        from pipwise.render.layout import Page

        width = shutil.get_terminal_size((_WIDEST, 0)).columns if self.out.isatty() else _WIDEST
        return Page(min(width - 1, _WIDEST), self.out.encoding or "ascii")

    def show(self, text: str, to: TextIO | None = None, *, titled: bool = False, end: str = "\n") -> None:
        """Write a result. With `titled`, a terminal that takes styles shows the first line in bold."""
        stream = to or self.out
        self._clear_progress()
        if titled and takes_styles(stream):
            title, gap, rest = text.partition("\n")
            text = click.style(title, bold=True) + gap + rest
        try:
            click.echo(text + end, stream, nl=False)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise PipwiseError(f"cannot write the result: {error.strerror}") from None

    def wipe(self, terminal: TextIO) -> None:
        """Clear the screen, and what has scrolled off it."""
        is_dumb = os.environ.get("TERM") == "dumb"
        self.show("\n" * 2 * shutil.get_terminal_size().lines if is_dumb else "\033[H\033[2J\033[3J", terminal, end="")

    def show_json(self, data: object) -> None:
        from pipwise.render.data import json_text

        self.show(json_text(data))

    def show_file(self, text: str) -> None:
        """Write the content of a file: UTF-8 with its own line ends, unless it is to be read on the terminal."""
        if self.out.isatty() or not hasattr(self.out, "buffer"):
            self.show(text, end="")
        else:
            self.out.flush()
            click.echo(text.encode(errors="backslashreplace"), self.out.buffer, nl=False)

    def ask(self, prompt: str, to: TextIO, hidden: bool = False) -> str | None:
        """A line that the user types, or None when the input has ended."""
        from getpass import getpass

        from pipwise.render.layout import one_line

        with suppress(EOFError):
            if at_keyboard() and hidden:
                return getpass(prompt)
            self.show(prompt, to, end="")
            if sys.stdin is not None and (line := sys.stdin.readline().removeprefix("\ufeff")):
                if not (at_keyboard() and to.isatty()):  # Nothing else has shown it there.
                    self.show("" if hidden else one_line(line.strip()), to)
                return line
        self.show("", to)
        return None

    def note(self, *lines: str) -> None:
        """Write notes, or an error."""
        for line in lines:
            self.show(line, self.err)

    def with_command(self, text: str) -> str:
        return refilled(text, Remedy.ESTIMATE_INSTEAD, command=self.estimate_command)

    def progress(self, text: str) -> None:
        """Say how far the work is: on a terminal in one line that is written over, else a line now and then."""
        elapsed, (text, *causes) = time.monotonic() - self._began, self.with_command(text).split("\n")
        self.note(*(cause for cause in causes if cause not in self._causes))
        self._causes.update(causes)
        with suppress(OSError):
            if self.err.isatty():
                line = f"{text} (Ctrl-C stops)"[: shutil.get_terminal_size().columns - 1]
                self.err.write(f"\r{line:<{self._progress_width}}")
                self._progress_width = len(line)
            elif elapsed - self._logged >= _LOGGED_EVERY:
                self.err.write(f"{text}\n")
                self._logged = elapsed
            self.err.flush()

    def _clear_progress(self) -> None:
        if self._progress_width:
            self.err.write(f"\r{'':<{self._progress_width}}\r")
            self.err.flush()
            self._progress_width = 0
