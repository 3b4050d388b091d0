"""Names are kept as they were typed, so each must fit on a line and in a command."""

import os
import shlex
import unicodedata

from pipwise.errors import PipwiseError

LONGEST_NAME = 200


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
