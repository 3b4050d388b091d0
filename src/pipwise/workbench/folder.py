"""The served folder: the only files that the page may read or write."""

import os
from contextlib import suppress
from itertools import islice
from pathlib import Path, PureWindowsPath

from pipwise.errors import PipwiseError

EXAMPLE = "example:"
"""Before the name of a file that ships with Pipwise."""

Stamps = list[tuple[str, int, int]]
"""The name, size and time of each of some files."""

_MOST_LISTED, _MOST_FOLDERS = 500, 2000
_NOT_THE_USERS = ("__pycache__", "node_modules", "site-packages")


class Folder:
    def __init__(self, root: str | os.PathLike[str]) -> None:
        self.root = Path(os.path.realpath(root))
        self.key = ascii(str(self.root))
        """What the browser keeps this folder's drafts under."""

    def path(self, name: str, *endings: str) -> Path:
        """Where a name leads, which must be inside the folder, also once links are followed."""
        outside = PipwiseError(f"{name} is outside the served folder", "Copy it there, or serve its own folder.")
        spelt = PureWindowsPath(name)
        if not name.strip() or not name.isprintable():
            raise PipwiseError(f"{name!r} is not the name of a file")
        if spelt.anchor or ".." in spelt.parts or ":" in name:
            raise outside
        if not (path := Path(os.path.realpath(self.root / name))).is_relative_to(self.root):
            raise outside
        if not (name.lower().endswith(endings) and path.name.lower().endswith(endings)):
            raise PipwiseError(f"the name {name} must end in {' or '.join(endings)}")
        return path

    def name(self, file: str) -> str:
        """The one name of a rule file, however it was spelt."""
        return self.path(file, ".py").relative_to(self.root).as_posix()

    def names(self, *endings: str) -> list[str]:
        """The files with these endings, the shallowest first, but for hidden ones and those of Python itself."""
        found, homes = [], [self.root]
        for home in islice(homes, _MOST_FOLDERS):
            _, folders, files = next(os.walk(home), ("", [], []))
            homes += [home / each for each in sorted(folders) if _is_the_users(home / each)]
            inner = home.relative_to(self.root)
            found += [(inner / each).as_posix() for each in sorted(files) if each.lower().endswith(endings)]
        return list(islice((name for name in found if self._offers(name, endings)), _MOST_LISTED))

    def stamps(self, program: str | None) -> Stamps:
        """Of a rule file, if there is one, and of the files beside it, which it may import."""
        with suppress(PipwiseError):
            return stamps_of(sorted(self.path(program, ".py").parent.glob("*.[pP][yY]"))) if program else []
        return []

    def _offers(self, name: str, endings: tuple[str, ...]) -> bool:
        try:
            return not Path(name).name.startswith(".") and self.path(name, *endings).is_file()
        except (PipwiseError, OSError):
            return False


def stamps_of(paths: list[Path]) -> Stamps:
    stamps = []
    for path in paths:
        with suppress(OSError):
            stamps.append((path.name, (status := path.stat()).st_size, status.st_mtime_ns))
    return stamps


def _is_the_users(folder: Path) -> bool:
    hidden = folder.name.startswith(".") or folder.name in _NOT_THE_USERS
    return not (hidden or os.path.islink(folder) or os.path.exists(folder / "pyvenv.cfg"))


def examples() -> Folder:
    """The examples: installed beside the package, or in the checkout."""
    package = Path(__file__).resolve().parents[1]
    checkout = package.parents[1] / "examples"
    return Folder(checkout if package.parent.name == "src" else package.parent / "pipwise_examples")


def rule_file(folder: Folder, name: str) -> Path:
    """A rule file of the folder, or an example."""
    return examples().path(name.removeprefix(EXAMPLE), ".py") if name.startswith(EXAMPLE) else folder.path(name, ".py")
