"""Writes users' files so that a failure or a kill leaves the old content whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pipwise.errors import PipwiseError

AnyPath = str | os.PathLike[str]

PLAYER_SUFFIX = ".player"
"""By this a policy is known to be the file of a learnt player."""


class LockedFileError(PipwiseError):
    """The file is in use, as Windows has it while a workbook is open in Excel."""


def check_writable(path: AnyPath) -> None:
    """Refuse, before any long work, a file that could not be written."""
    with _draft(path) as (_, draft):
        draft.touch()


def write_whole(path: AnyPath, content: bytes) -> None:
    """The old file stays as it was until the new one is on the disk."""
    with _draft(path) as (real, draft):
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        with suppress(OSError):
            shutil.copymode(real, draft)
        try:
            os.replace(draft, real)
        except PermissionError:
            hint = "Close it in the other program, or give another name."
            raise LockedFileError(f"cannot write {os.fspath(path)}: another program has it open", hint) from None


@contextmanager
def _draft(path: AnyPath) -> Iterator[tuple[Path, Path]]:
    """The file that the path leads to, and a free name beside it, which is cleared afterwards."""
    cannot, elsewhere = f"cannot write {os.fspath(path)}", "Give another name or folder."
    try:
        real = Path(os.path.realpath(path))
        if not real.parent.is_dir():
            raise PipwiseError(f"{cannot}: there is no folder {os.path.dirname(path)}", "Make the folder first.")
        with suppress(FileNotFoundError):
            mode = real.stat().st_mode
            if not real.is_file():
                raise PipwiseError(f"{cannot}: it is {'a folder' if real.is_dir() else 'no ordinary file'}", elsewhere)
            if not (os.access(real, os.W_OK) and mode & 0o222):
                raise PipwiseError(f"{cannot}: it is read-only", elsewhere)
        draft = real.with_name(f".{os.urandom(6).hex()}.draft")
        try:
            yield real, draft
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        raise PipwiseError(f"{cannot}: {getattr(error, 'strerror', None) or error}", elsewhere) from None
