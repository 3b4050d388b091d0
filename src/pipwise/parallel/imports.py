"""The text of the user's files: those that are named, and each of the user's modules that they import, at any depth."""

import ast
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from importlib.machinery import PathFinder
from pathlib import Path

from pipwise.parallel.homes import is_own_module, is_own_path

_IMPORTS_BY_NAME = {"importlib", "__import__", "pkgutil", "runpy", "exec"}


def text_digests(files: Iterable[str]) -> list[str]:
    """A digest of each file. Neither its name, its folder nor its line ends count."""
    return sorted(sha256(text).hexdigest() for text in imported_files(files).values())


def imported_files(files: Iterable[str]) -> dict[Path, bytes]:
    """These and all that they import, each with its text. Nothing is imported to find them."""
    texts: dict[Path, bytes] = {}
    waiting = [Path(file) for file in files]
    while waiting:
        if (file := Path(os.path.abspath(waiting.pop()))) not in texts and os.path.isfile(file):
            texts[file] = file.read_bytes().replace(b"\r\n", b"\n")
            waiting += _imported_by(file, texts[file])
    return texts


def _imported_by(file: Path, text: bytes) -> Iterator[Path]:
    imports, names = _read(text)
    for level, name in imports:
        if level:
            yield from _on_disk(name or "__init__", [str(folder) for folder in file.parents[level - 1 : level]])
        elif (top := sys.modules.get(name.partition(".")[0])) is None or is_own_module(top):
            yield from _on_disk(name, [str(file.parent), *sys.path])
            yield from _in_memory(name)
    if names & _IMPORTS_BY_NAME:  # What it imports is known only as it runs, so all that lies near counts.
        near = [*file.parent.glob("*.py"), *file.parent.glob("*/*.py")]
        near += [path for name in list(sys.modules) for path in _in_memory(name) if path.is_relative_to(file.parent)]
        yield from (path for path in near if is_own_path(str(path)))


@lru_cache(maxsize=256)
def _read(text: bytes) -> tuple[list[tuple[int, str]], set[str]]:
    """The leading dots and the name of whatever may be a module, in any `import` of a file; and all names in it."""
    found, names = [], set[str]()
    with suppress(SyntaxError, ValueError):  # A file that Python cannot read imports nothing.
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                found += [(0, each.name) for each in node.names]
            elif isinstance(node, ast.ImportFrom):
                found += [(node.level, f"{node.module or ''}.{each.name}".strip(".")) for each in node.names]
                found += [(node.level, "")] * bool(node.level)
            elif isinstance(node, ast.Name | ast.Attribute):
                names.add(node.id if isinstance(node, ast.Name) else node.attr)
    return found, names.union(*(name.split(".") for _, name in found))


def _on_disk(name: str, folders: list[str]) -> Iterator[Path]:
    """The files of a module and of the packages above it, where Python would find them. A star stands for all."""
    for part in name.split("."):
        if part == "*":
            yield from (file for folder in folders for file in Path(folder).glob("*.py"))
        if not (spec := PathFinder.find_spec(part, folders)):
            return
        if spec.has_location and spec.origin:
            if not is_own_path(spec.origin):
                return
            yield Path(spec.origin)
        folders = list(filter(is_own_path, spec.submodule_search_locations or ()))


def _in_memory(name: str) -> Iterator[Path]:
    """The same for what is imported already, perhaps from a folder that is not on the path."""
    parts = name.split(".")
    for depth in range(len(parts)):
        module = sys.modules.get(".".join(parts[: depth + 1]))
        if (file := getattr(module, "__dict__", {}).get("__file__")) and module and is_own_module(module):
            yield Path(file)
