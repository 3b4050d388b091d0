"""Names are kept as they were typed, so each must fit on a line and in a command."""

import os
import re
import shlex
import unicodedata
from pathlib import PurePath
from urllib.parse import unquote

from pipwise.errors import PipwiseError

LONGEST_NAME = 200
_LONGEST_FILE = 240
"""In bytes, leaving room for the ending of a journal."""
_UNFIT_FOR_FILES = re.compile(r'[<>:"/\\|?*]|%(?=[0-9a-f]{2})|^\.|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)).', re.I)


def _escaped(name: str) -> str:
    return _UNFIT_FOR_FILES.sub(lambda found: f"%{ord(found[0]):02X}", name)


def campaign_file(name: str) -> str:
    """A file name that suits every system. What none may hold is written as in a web address, with %2F for a slash."""
    name = " ".join(name.split())
    if not (name := name[:-4] if name.lower().endswith(".pip") else name):
        raise PipwiseError("a campaign needs a name", "Type one, such as Winter war.")
    if not name.isprintable():
        raise PipwiseError(f"the name {name!r} has a sign that cannot be shown", "Type it again without that.")
    if len((file := f"{_escaped(name)}.pip").encode()) > _LONGEST_FILE:
        raise PipwiseError("that name is too long for a file", "Use a shorter one.")
    return file


def campaign_name(file: str) -> str:
    """The name that a file was made for, or else its own."""
    stem = PurePath(file).stem
    return unquote(stem) if _escaped(unquote(stem)) == stem else stem


def table_command(*words: str) -> str:
    """A command for a hint, quoted so that it can be pasted into this system's shell."""
    from subprocess import list2cmdline

    return f"pipwise table {list2cmdline(words) if os.name == 'nt' else shlex.join(words)}"


def check_name(name: object) -> str:
    """`name`, if it can be shown on a line and typed again."""
    if not isinstance(name, str) or not name.strip():
        raise PipwiseError("a sheet needs a name")
    if len(name) > LONGEST_NAME:
        raise PipwiseError(f"a name may have {LONGEST_NAME} characters, and this has {len(name):,}")
    if any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in name):
        raise PipwiseError(f"the name {name!r} has a line break or a control code in it", "Type it on one line.")
    return name
