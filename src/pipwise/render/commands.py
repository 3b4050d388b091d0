"""Commands as they are typed."""

import shlex
from collections.abc import Iterable


def typed_command(words: Iterable[str]) -> str:
    """`words` follow `pipwise`."""
    return " ".join(["pipwise", *map(_quoted, words)])


def _quoted(word: str) -> str:
    """Double quotes mean the same in sh, PowerShell and cmd.exe, unless they hold one of these signs."""
    quoted = shlex.quote(word)
    return f'"{word}"' if quoted != word and set(word).isdisjoint('"$`\\!%\n') else quoted
