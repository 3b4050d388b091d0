"""The latest results of a visit, so that going back to one does not work it out again."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from pipwise.errors import PipwiseError
from pipwise.workbench.folder import Folder, Stamps, stamps_of
from pipwise.workbench.topic import Topic

_MOST = 24
_READABLE = (".py", ".csv", ".tsv", ".xlsx", ".json", ".toml", ".yaml", ".yml")


class Asked(NamedTuple):
    """All that a result depends on."""

    job: Callable[..., Any]
    arguments: tuple[Any, ...]
    stamps: list[Stamps]


class Results:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._kept: deque[tuple[Asked, Any]] = deque(maxlen=_MOST)

    def asked(self, job: Callable[..., Any], arguments: tuple[Any, ...]) -> Asked:
        """The job with the files of its topics as they now are."""
        programs = [each.program for each in arguments if isinstance(each, Topic) and each.program]
        return Asked(job, arguments, list(map(self._stamps, programs)))

    def _stamps(self, program: str) -> Stamps:
        """Of the files beside it that it may import, or read its numbers from."""
        with suppress(PipwiseError, OSError):
            beside = self._folder.path(program, ".py").parent.iterdir()
            return stamps_of(sorted(each for each in beside if each.suffix.lower() in _READABLE))
        return []

    def find(self, asked: Asked) -> Any:
        """None if it is not kept."""
        for at, (question, result) in enumerate(self._kept):
            if question == asked:
                del self._kept[at]
                self.keep(asked, result)
                return result
        return None

    def keep(self, asked: Asked, result: Any) -> None:
        self._kept.append((asked, result))

    def forget(self) -> None:
        """For a change that no file's stamp shows, such as a good player that is taught anew."""
        self._kept.clear()
