"""Turns whatever a user's code raises into an error that points at their line."""

import linecache
import os
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import islice
from types import CodeType, FrameType, ModuleType, TracebackType

from pipwise.errors import PipwiseError, Place
from pipwise.language.newcomers import name_hint, nothing_hint
from pipwise.language.pool_hints import pool_hint

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep

USER_FAULTS = (Exception, SystemExit)
"""What is caught around a user's code."""

rule_files: set[str] = set()
"""The files in which rules have been defined. These are users' files, also where they were installed as a library."""


def is_users_file(file: str) -> bool:
    """Whether a file holds rules or their helpers, and not Pipwise's engine, Python itself or a library."""
    return _is_no_library(file) or (file in rule_files and not file.startswith(_PACKAGE))


def is_users_class(kind: type) -> bool:
    module = sys.modules.get(kind.__module__)
    return module is None or kind.__module__ == "__main__" or is_users_module(module)


def is_users_module(module: ModuleType) -> bool:
    file = getattr(module, "__file__", None)
    return is_users_file(file) if file else module.__name__ == "__main__"


@cache
def _is_no_library(file: str) -> bool:
    if file.startswith(_PACKAGE):
        return file.startswith(os.path.join(_PACKAGE, "games"))
    folders = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
    folders.append(os.path.dirname(linecache.__file__))  # In a browser, the standard library is a zip file.
    return not file.startswith((*(folder + os.sep for folder in folders), "<frozen"))


def place_at(file: str, line: int, offset: int, lines: Sequence[str] = ()) -> Place:
    """The place at a line and a UTF-8 byte offset, as Python's compiler counts."""
    text = (lines[line - 1] if 0 < line <= len(lines) else linecache.getline(file, line)).rstrip()
    return Place(file, line, len(text.encode()[:offset].decode(errors="ignore")), text)


def place_in_code(code: CodeType, instruction: int) -> Place:
    """The place of the instruction at a byte offset."""
    line, _, offset, _ = next(islice(code.co_positions(), max(0, instruction) // 2, None))
    return place_at(code.co_filename, line or code.co_firstlineno, offset or 0)


def users_place(traceback: TracebackType | None) -> Place | None:
    """The innermost place of a traceback that is in the user's code."""
    found = _users_step(traceback)
    return found and place_in_code(found[0].f_code, found[1])


def _users_step(traceback: TracebackType | None) -> tuple[FrameType, int] | None:
    found = None
    while traceback:
        file = traceback.tb_frame.f_code.co_filename
        if is_users_file(file) and file != "<string>":
            found = traceback.tb_frame, traceback.tb_lasti
        traceback = traceback.tb_next
    return found


def blame(error: BaseException, trail: Sequence[str] = (), who: str = "the rule") -> PipwiseError:
    """The user's error for an exception that came out of their code, after the rolls and choices in `trail`."""
    if isinstance(error, PipwiseError):
        blamed = error
    elif isinstance(error, RecursionError):
        message = f"{who} went more than {sys.getrecursionlimit()} calls deep"
        blamed = PipwiseError(message, "Check that the calls can stop, or use a loop.")
    else:
        blamed = PipwiseError(f"{who} raised {type(error).__name__}" + f": {error}" * bool(str(error)))
        blamed.hint = name_hint(error) if isinstance(error, NameError) else nothing_hint(error)
        blamed.__cause__ = error
    blamed.place = blamed.place or users_place(error.__traceback__)
    if blamed.place and not blamed.hint:
        step = _users_step(error.__traceback__)
        blamed.hint = pool_hint(error, blamed.place, step[0] if step else None)
    blamed.trail = blamed.trail or trail
    return blamed


@contextmanager
def blaming(who: str) -> Iterator[None]:
    """Run user's code that is called `who` in errors."""
    try:
        yield
    except USER_FAULTS as error:
        blamed = blame(error, who=who)
        raise blamed from blamed.__cause__
