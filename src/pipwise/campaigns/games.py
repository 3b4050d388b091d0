"""The games that a campaign may use: those that are installed, and those in files that the user names.

A campaign file holds only a game's name. That is looked up here, and is never taken as a path or a module.
"""

import inspect
import os
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from types import FunctionType, ModuleType, NoneType, UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from pipwise.api.loader import game_modules, load_file
from pipwise.errors import PipwiseError, Remedy, suggest
from pipwise.language.blame import blaming
from pipwise.language.params import Parameter, parameters_of, parameters_of_record
from pipwise.language.rules import Rule
from pipwise.language.sheets import Sheet, role_of

GameSource = str | os.PathLike[str] | ModuleType


class Action(NamedTuple):
    """Something that a sheet can do."""

    name: str
    role: str
    """The role of the sheet that declares it."""
    method: Callable[..., Any]
    parameters: dict[str, Parameter]

    @property
    def text(self) -> str:
        return inspect.cleandoc(self.method.__doc__ or "")


class SheetsWanted(NamedTuple):
    """What a parameter of an action takes, if that is sheets."""

    kinds: tuple[type[Sheet], ...]
    many: bool


def sheets_wanted(kind: Any) -> SheetsWanted | None:
    origin, parts = get_origin(kind), get_args(kind)
    if isinstance(kind, type) and origin is None:
        return SheetsWanted((kind,), False) if issubclass(kind, Sheet) else None
    if origin is Annotated:
        return sheets_wanted(parts[0])
    inner = [sheets_wanted(each) for each in parts if each not in (NoneType, Ellipsis)]
    if not inner or not all(inner) or origin not in (Union, UnionType, list, tuple, Sequence):
        return None
    many = origin not in (Union, UnionType) or any(each and each.many for each in inner)
    return SheetsWanted(tuple(kind for each in inner if each for kind in each.kinds), many)


def fields_of_sheet(kind: type[Sheet]) -> dict[str, Parameter]:
    return {name: each for name, each in parameters_of_record(kind).items() if name != "name"}


class Game:
    """The sheets of one module."""

    def __init__(self, name: str, module: ModuleType) -> None:
        self.name = name
        found = [kind for kind in vars(module).values() if isinstance(kind, type) and issubclass(kind, Sheet)]
        self.kinds: dict[str, type[Sheet]] = {}
        for kind in dict.fromkeys(found):
            if kind is Sheet or any(kind in other.__mro__[1:] and role_of(other) == role_of(kind) for other in found):
                continue
            if role_of(kind) in self.kinds:
                message = f"{self.kinds[role_of(kind)].__name__} and {kind.__name__} are both the {role_of(kind)} sheet"
                raise PipwiseError(message, "Mark one with foe=True or shared=True, as in class Foe(Sheet, foe=True).")
            self.kinds[role_of(kind)] = kind
        own = vars(module).get("encounter")
        self.encounter = own if isinstance(own, FunctionType) else None
        """Takes the party's sheets and the foes', and gives the rule for their fight with its parameters."""
        if "character" not in self.kinds:
            raise PipwiseError(f"{name} declares no sheet for characters", "Add a class, as in class Hero(Sheet).")

    def kind(self, role: str) -> type[Sheet]:
        """Foes use the characters' sheet where they have none of their own."""
        if role == "shared" and role not in self.kinds:
            raise PipwiseError(f"the campaign has a shared sheet of {self.name}, but that game no longer declares one")
        return self.kinds.get(role, self.kinds["character"])

    def actions(self, role: str) -> dict[str, Action]:
        """What a sheet can do: its own actions, and those of the shared sheet."""
        found: dict[str, Action] = {}
        for owner in dict.fromkeys([role, *["shared"] * ("shared" in self.kinds)]):
            kind = self.kind(owner)
            for name in dict.fromkeys(name for base in reversed(kind.__mro__) for name in vars(base)):
                if getattr(method := getattr(kind, name, None), "is_action", False) is True:
                    assert method
                    _, *rest = parameters_of(method.function if isinstance(method, Rule) else method).items()
                    word = name.strip("_").replace("_", "-")
                    found.setdefault(word, Action(word, owner, method, dict(rest)))
        return found

    @cached_property
    def encounter_parameters(self) -> dict[str, Parameter]:
        """Those after the two sides."""
        return dict(list(parameters_of(self.encounter).items())[2:]) if self.encounter else {}

    @property
    def encounter_settings(self) -> dict[str, Parameter]:
        return {name: each for name, each in self.encounter_parameters.items() if not sheets_wanted(each.kind)}

    @cached_property
    def rulings(self) -> dict[str, Parameter]:
        """The fields and the parameters of actions and encounters that are marked as rulings."""
        lists = [fields_of_sheet(kind) for kind in self.kinds.values()]
        lists += [action.parameters for role in self.kinds for action in self.actions(role).values()]
        lists += [self.encounter_settings]
        return {name: each for parameters in lists for name, each in parameters.items() if each.about.ruling}

    def is_on_sheets(self, ruling: str) -> bool:
        """Whether each sheet has its own value of a ruling, which actions then do not take."""
        return any((field := fields_of_sheet(kind).get(ruling)) and field.about.ruling for kind in self.kinds.values())


def is_shared(game: Game, wanted: SheetsWanted) -> bool:
    """Whether a parameter takes the shared sheet, which nobody has to name."""
    return wanted.kinds == (game.kinds.get("shared"),)


class Shelf:
    """The games at hand. One that the user gives takes the place of an installed game of the same name."""

    def __init__(self, given: Iterable[GameSource] = ()) -> None:
        self._games: dict[str, Game] = {}
        self.given: list[str] = []
        for source in [given] if isinstance(given, str | os.PathLike | ModuleType) else given:
            self.take(source)

    def take(self, source: GameSource) -> Game:
        """The game in a module or a file, which is named after it."""
        if isinstance(source, ModuleType):
            name, module = source.__name__.rpartition(".")[2], source
        else:
            name, module = os.path.splitext(os.path.basename(source))[0], load_file(os.fspath(source))
        return self.put(Game(name, module))

    def put(self, game: Game) -> Game:
        """A game of the user's own, whose file has been run already."""
        self._games[game.name] = game
        self.given.append(game.name)
        return game

    def names(self) -> list[str]:
        return list(dict.fromkeys([*game_modules(), *self._games]))

    def typed(self, game: GameSource) -> Game:
        """The game that the user names, which may be a file."""
        if not isinstance(game, str) or game.lower().endswith(".py"):
            return self.take(game)
        if game not in self.names() and game.lower() not in self.names():
            hint = suggest(game, self.names(), "games")
            raise PipwiseError(f"there is no game {game}", f"{hint} For a game of your own, give its .py file.")
        return self.stored(game if game in self.names() else game.lower())

    def stored(self, name: str) -> Game:
        """The game that a campaign names. An installed one has its sheets in its module, or in one beside that."""
        if name not in self._games:
            if (module := game_modules().get(name)) is None:
                hint = (
                    "A campaign never runs a file by itself. If you trust the game's file, " + Remedy.RUN_GAME() + "."
                )
                raise PipwiseError(f"the game {name} is not installed", hint)
            beside = f"{module}_sheets"
            with blaming(f"the game {name}"):
                loaded = import_module(beside if find_spec(beside) else module)
            self._games[name] = Game(name, loaded)
        return self._games[name]

    def each(self, names: Iterable[str]) -> list[Game]:
        """Those of these games that are at hand, and have sheets."""
        games = []
        for name in names:
            try:
                games.append(self.stored(name))
            except PipwiseError:
                continue
        return games
