"""Commands as they are typed."""

import shlex
from collections.abc import Iterable


def typed_command(words: Iterable[str]) -> str:
    """`words` follow `pipwise`."""
    return " ".join(["pipwise", *map(quoted, words)])


def quoted(word: str) -> str:
    """Double quotes mean the same in sh, PowerShell and cmd.exe, unless they hold one of these signs."""
    for_sh = shlex.quote(word)
    return f'"{word}"' if for_sh != word and set(word).isdisjoint('"$`\\!%\n') else for_sh
