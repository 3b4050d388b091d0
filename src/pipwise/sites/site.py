"""`site`: writes a folder that any file server can host."""

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pipwise.errors import PipwiseError
from pipwise.files import AnyPath, write_whole
from pipwise.limits import Progress

_LIST, _FORMAT = "pipwise-site.json", 1
"""It names the files that Pipwise wrote, which are the only ones that it will replace or remove."""
_FIXED_NAMES = ("index.html", "service-worker.js", "licences.txt", _LIST)


@dataclass(frozen=True)
class Site:
    """The answer to `site`."""

    folder: Path
    rules: list[str]
    """Those of the user's own files, as a link names them."""
    size: int
    """In bytes."""
    notes: list[str]


def site(folder: AnyPath, files: AnyPath | Iterable[AnyPath] = (), *, progress: Progress | None = None) -> Site:
    """Write a static site that runs Pipwise in the browser, with these rule `files` beside the built-in rules.

    The first time, it fetches about 20 MB through the settings of pip and npm. The files are published as they are.
    """
    from pipwise.sites.own_files import own_files  # A rule that imports * from Pipwise must not need these.
    from pipwise.sites.pages import site_files

    root = Path(os.path.expanduser(folder))
    earlier = _written_before(root)
    own = own_files([files] if isinstance(files, str | os.PathLike) else files)
    contents = site_files(own, progress or (lambda _: None))
    _write(root, contents, earlier)
    return Site(root, [each["name"] for each in own.rules], sum(map(len, contents.values())), own.notes)


def _written_before(root: Path) -> list[str]:
    """It refuses a folder in which something of the user's would be replaced."""
    if root.is_file() or root.suffix.lower() == ".py":
        raise PipwiseError(f"{root} is no folder", "Name the site's folder first, as in: my_site duel.py")
    try:
        listed = json.loads((root / _LIST).read_bytes())
        version, names = listed["pipwise_site"], list(map(str, listed["files"]))
    except (OSError, ValueError, TypeError, KeyError):
        if taken := [name for name in _FIXED_NAMES if (root / name).exists()]:
            message = f"{root} has a file {taken[0]} that is not from a Pipwise site"
            raise PipwiseError(message, "Name a new folder, or one inside that.") from None
        return []
    if version != _FORMAT:
        raise PipwiseError(f"the site in {root} is from a later Pipwise", "Upgrade Pipwise, or name a new folder.")
    return [name for name in names if (root / name).resolve().is_relative_to(root.resolve())]


def _write(root: Path, contents: Mapping[str, bytes], earlier: list[str]) -> None:
    def list_as_ours(names: Iterable[str]) -> None:
        write_whole(root / _LIST, json.dumps({"pipwise_site": _FORMAT, "files": sorted(set(names))}, indent=1).encode())

    try:
        for folder in {(root / name).parent for name in contents}:
            folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise PipwiseError(f"cannot make the folder {root}: {error.strerror}", "Name another.") from None
    list_as_ours([*earlier, *contents])
    for name, content in contents.items():
        write_whole(root / name, content)
    for stale in (root / name for name in earlier if name not in contents):
        with suppress(OSError):
            stale.unlink()
            stale.parent.rmdir()
    list_as_ours(contents)
