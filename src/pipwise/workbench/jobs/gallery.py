"""The rules that there are to pick from. Files are only read here, and never run."""

import ast
from typing import NamedTuple

from pipwise.api.catalogue import list_rules
from pipwise.api.loader import read_source
from pipwise.errors import PipwiseError
from pipwise.workbench.folder import EXAMPLE, Folder, examples
from pipwise.workbench.sources import marked_rules, parsed
from pipwise.workbench.worker import Work


class Tile(NamedTuple):
    """A game or a file."""

    title: str
    text: str
    source: str
    """The game's name, or the file's."""
    rules: dict[str, str]
    """Each rule as a topic names it, with what it is."""


class Gallery(NamedTuple):
    games: list[Tile]
    examples: list[Tile]
    own: list[Tile]


def gallery(work: Work) -> Gallery:
    return Gallery(game_tiles(), example_tiles(), _tiles(work.folder, ""))


def example_tiles() -> list[Tile]:
    return _tiles(examples(), EXAMPLE)


def game_tiles() -> list[Tile]:
    games: dict[str, Tile] = {}
    for entry in list_rules():
        game, (title, *paragraphs) = entry["name"].partition(".")[0], _paragraphs(entry["game"])
        tile = games.setdefault(game, Tile(title or game, " ".join(paragraphs[:1]), game, {}))
        tile.rules[entry["name"]] = _paragraphs(entry["text"])[0]
    return list(games.values())


def _paragraphs(text: str | None) -> list[str]:
    return [" ".join(paragraph.split()) for paragraph in (text or "").split("\n\n")]


def _tiles(folder: Folder, prefix: str) -> list[Tile]:
    tiles = []
    for name in folder.names(".py"):
        try:
            source = read_source(str(folder.path(name, ".py")))
        except (PipwiseError, SyntaxError, UnicodeError, LookupError):  # The last three are from its encoding line.
            continue
        if not (tree := parsed(source)):
            tiles += [Tile(name, "Python cannot read this file.", prefix + name, {})] * ("pipwise" in source)
            continue
        found = marked_rules(tree)
        ready = [node for node in found if len(node.args.defaults) == len(node.args.posonlyargs + node.args.args)]
        rules = {f"{prefix}{name}:{node.name}": _paragraphs(ast.get_docstring(node))[0] for node in ready or found}
        if rules:
            title = name.removesuffix(".py").replace("_", " ").capitalize() if prefix else name
            tiles.append(Tile(title, _paragraphs(ast.get_docstring(tree))[0], prefix + name, rules))
    return tiles
