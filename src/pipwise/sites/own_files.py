"""The user's files that go into a site, and the rules in them."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from pipwise.api.catalogue import RuleEntry, list_rules
from pipwise.api.loader import LARGEST_FILE
from pipwise.errors import LimitError, PipwiseError
from pipwise.files import AnyPath
from pipwise.parallel.imports import imported_files
from pipwise.sites.libraries import lacking_libraries


class OwnFiles(NamedTuple):
    paths: dict[str, Path]
    """By their names on the site."""
    rules: list[RuleEntry]
    """Under their names on the site."""
    notes: list[str]


def own_files(given: Iterable[AnyPath]) -> OwnFiles:
    """Each rule file is run here, so that its faults show now. The modules beside it that it imports go along."""
    found = OwnFiles({}, [], [])
    named = list(dict.fromkeys(Path(os.path.abspath(each)) for each in given))
    for path in named:
        _add(found, path.name, path)
    for path in (each for each in named if each.suffix.lower() == ".py"):
        for module in imported_files([str(path)]):
            if module not in found.paths.values() and module.is_relative_to(path.parent):
                _add(found, name := module.relative_to(path.parent).as_posix(), module)
                found.notes.append(f"{name} is on the site too, since {path.name} imports it.")
        if b"rule" in path.read_bytes().replace(b"\0", b""):
            rules = list_rules(str(path))
            found.rules.extend(each | {"name": f"{path.name}:{each['name'].rpartition(':')[2]}"} for each in rules)
    found.notes.extend(lacking_libraries(found.paths))
    return found


def _add(found: OwnFiles, name: str, path: Path) -> None:
    if not path.is_file():
        what = f"{path.name} is a folder" if path.is_dir() else f"there is no file {path.name}"
        raise PipwiseError(what, "After the site's folder, name each rule file, as in: my_site duel.py heist.py")
    if path.stat().st_size > LARGEST_FILE:
        raise LimitError(f"{name} is larger than {LARGEST_FILE >> 20} MB", "Every visitor would have to download it.")
    if found.paths.setdefault(name, path) != path:
        raise PipwiseError(f"two different files are called {name}", "The site has one folder, so rename one of them.")
