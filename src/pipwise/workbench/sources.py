"""The text that the editor opens and saves. Nothing here runs it."""

import ast
import re
import sys
import threading
from collections.abc import Mapping
from hashlib import sha256
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from typing import NamedTuple

from pipwise.api.loader import file_and_name, game_modules, read_source
from pipwise.errors import LimitError, PipwiseError, suggest
from pipwise.files import write_whole
from pipwise.workbench.folder import EXAMPLE, Folder, examples, rule_file

LONGEST = 2_000_000
"""Characters in the editor. A browser keeps a draft of this size, and little more."""

STARTER = '''\
from pipwise import choose, roll, rule


@rule(title="A wall {height} high", measure="You clear the wall")
def climb(height: int = 12) -> bool:
    """Roll 3d6 against the wall. You may roll again, but at -2."""
    total = roll("3d6")
    if choose("Roll again?", ["keep", "reroll"]) == "reroll":
        total = roll("3d6") - 2
    return total >= height
'''

_ENCODING_LINE = re.compile(r"\A((?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*)[-\w.]+", re.ASCII)
_OTHER_ENDINGS = (".txt", ".md", ".csv", ".xlsx", ".json", ".html", ".pip", ".player")
"""Those that are surely meant as the kind of a file. After any other dot, as in v1.2, the name goes on."""
_UNREADABLE = "unreadable"
_saving = threading.Lock()


class Source(NamedTuple):
    """A text, as it was read or saved."""

    kind: str
    """`file`, `copy` or `new`, as in the address."""
    origin: str
    """The file, or the game or example that was copied."""
    name: str
    """The file in the folder, or a free name for it."""
    text: str
    digest: str = ""
    """Of the file's bytes. Empty where there is no file."""
    line_end: str = "\n"
    note: str = ""


class Clash(NamedTuple):
    """A file that is not as the editor took it to be."""

    name: str
    digest: str


def source_title(kind: str, origin: str) -> str:
    return {"file": origin, "copy": f"A copy of {origin.removeprefix(EXAMPLE)}"}.get(kind, "A new rule")


def open_source(folder: Folder, query: Mapping[str, str]) -> tuple[Source, str]:
    """What an address names, and the rule in it, if it names one."""
    if "file" in query:
        name, rule = file_and_name(query["file"]) or (query["file"], "")
        return _copy(folder, query["file"]) if name.startswith(EXAMPLE) else (_file(folder, name), rule)
    if "copy" in query:
        return _copy(folder, query["copy"])
    return Source("new", "rule", free_name(folder, "my_rule"), STARTER), ""


def stand_in(folder: Folder, kind: str, origin: str, error: PipwiseError) -> Source:
    """For a draft whose source can no longer be opened."""
    note = f"This is your draft, but {error.message}. Use Save as to keep it."
    if kind == "file":
        return Source(kind, origin, origin, "", _UNREADABLE, note=note)
    return Source(kind, origin, free_name(folder, "my_rule"), "", note=note)


def _file(folder: Folder, name: str) -> Source:
    path, name = folder.path(name, ".py"), folder.name(name)
    if (data := _content(path)) is None:
        return Source("file", name, name, STARTER, note=f"There is no file {name}. Saving makes it.")
    try:
        text = read_source(str(path))
    except (SyntaxError, UnicodeError, LookupError):  # It names an encoding that Python cannot use.
        text = path.read_text("utf-8-sig", errors="replace")
    if len(text) > LONGEST:
        raise _too_large(name)
    bare = data.replace(b"\0", b"")
    line_end = "\r\n" if 2 * bare.count(b"\r\n") > bare.count(b"\n") else "\n"
    is_utf8 = data.decode("utf-8-sig", errors="ignore").encode() == data.removeprefix(b"\xef\xbb\xbf")
    note = f"{name} is not in UTF-8, and saving converts it. Check first that accented letters look right."
    return Source("file", name, name, text, _digest(data), line_end, "" if is_utf8 else note)


def _copy(folder: Folder, target: str) -> tuple[Source, str]:
    if in_file := file_and_name(target):
        origin, rule = in_file
        if not (path := rule_file(folder, origin)).is_file():
            raise PipwiseError(f"there is no {origin} to copy", suggest(origin, example_names(), "examples"))
        home = examples() if origin.startswith(EXAMPLE) else folder
        stem, text = path.stem, _file(home, origin.removeprefix(EXAMPLE)).text
    else:
        origin, _, rule = target.partition(".")
        games = game_modules()
        if not (origin in games and (spec := find_spec(games[origin])) and spec.origin):
            raise PipwiseError(f"there is no game {origin} to copy", suggest(origin, games, "games"))
        stem, text = origin, _without_all(read_source(spec.origin))
    return Source("copy", origin, free_name(folder, f"my_{stem}"), text), rule


def _without_all(text: str) -> str:
    """A game's `__all__` would hide each rule that is added to the copy, or renamed in it."""
    lines = text.split("\n")
    for node in ast.parse(text).body:
        match node:
            case ast.Assign([ast.Name("__all__")], end_lineno=int(end)):
                return "\n".join(lines[: node.lineno - 1] + lines[end + (lines[end : end + 1] == [""]) :])
    return text


def example_names() -> list[str]:
    return [EXAMPLE + name for name in examples().names(".py")]


def free_name(folder: Folder, stem: str) -> str:
    names = (f"{stem}{f'_{number}' * (number > 1)}.py" for number in count(1))
    return next(name for name in names if not ((path := folder.root / name).exists() or path.is_symlink()))


def _content(path: Path) -> bytes | None:
    """None where there is no file."""
    try:
        if not path.exists():
            return None
        if not path.is_file():
            raise PipwiseError(f"{path.name} is no ordinary file", "Give another name.")
        if path.stat().st_size > 4 * LONGEST:
            raise _too_large(path.name)
        return path.read_bytes()
    except OSError as error:
        raise PipwiseError(f"cannot read {path.name}: {error.strerror}") from None


def _too_large(name: str) -> LimitError:
    hint = "Change it in another editor, or move its data to a file that it imports. Its rules still run from Start."
    return LimitError(f"{name} has more than {LONGEST:,} characters, which is too many for this editor", hint)


def _digest(data: bytes | None) -> str:
    return "" if data is None else sha256(data).hexdigest()


def look_again(folder: Folder, name: str, digest: str) -> tuple[Source | None, str] | None:
    """A file and its digest, unless that is still the one given. The file is None if it is gone or cannot be read."""
    try:
        if _digest(_content(folder.path(name, ".py"))) == digest:
            return None
        file = _file(folder, name)
    except (PipwiseError, OSError):
        return None if digest == _UNREADABLE else (None, _UNREADABLE)
    return file if file.digest else None, file.digest


def canonical_name(folder: Folder, typed: str) -> str:
    """The one name of the file that a typed name leads to. It may leave out the ending."""
    if not (name := typed.strip().rstrip(".")):
        raise PipwiseError("the file needs a name", "Give one such as my_rule.py.")
    if Path(name).name.startswith("."):
        raise PipwiseError(f"a file called {name} would be hidden", "Begin its name with a letter or a digit.")
    name += "" if name.lower().endswith((".py", *_OTHER_ENDINGS)) else ".py"
    return folder.name(name)


def save(folder: Folder, name: str, text: str, line_end: str, expected: str) -> Source | Clash:
    """Write the text, if the file's digest is the one that is `expected`."""
    path = folder.path(name, ".py")
    text = _ENCODING_LINE.sub(r"\g<1>utf-8", text)
    data = text.replace("\n", line_end).encode(errors="replace")
    with _saving:
        found = _content(path)
        if found is None and not expected and path.stem in {*sys.stdlib_module_names, "pipwise"}:
            raise PipwiseError(f"a file called {path.name} would hide a part of Python", f"Call it my_{path.name}.")
        if found != data:
            if _digest(found) != expected:
                return Clash(name, _digest(found))
            write_whole(path, data)
    return Source("file", name, name, text, _digest(data), line_end)


def parsed(text: str) -> ast.Module | None:
    """None if Python cannot read it."""
    try:
        return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def marked_rules(tree: ast.Module) -> list[ast.FunctionDef]:
    """The functions that seem to be rules. Only running the text tells for sure."""

    def is_mark(node: ast.expr) -> bool:
        match node.func if isinstance(node, ast.Call) else node:
            case ast.Name("rule") | ast.Attribute(attr="rule"):
                return True
        return False

    return [node for node in tree.body if isinstance(node, ast.FunctionDef) and any(map(is_mark, node.decorator_list))]


def parameter_names(text: str) -> dict[str, list[str]]:
    """Of each function that seems to be a rule."""
    rules = marked_rules(tree) if (tree := parsed(text)) else []
    return {rule.name: [each.arg for each in ast.walk(rule.args) if isinstance(each, ast.arg)] for rule in rules}


def rule_names(text: str) -> list[str]:
    return list(parameter_names(text))
