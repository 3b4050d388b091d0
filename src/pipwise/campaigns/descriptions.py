"""What can be filled in and done, for the command line's help and guided creation, and the workbench's forms."""

import inspect
from contextlib import suppress
from typing import Any, NamedTuple

from pipwise.campaigns.cast import Cast
from pipwise.campaigns.games import Action, Game, Shelf, fields_of_sheet, is_shared, sheets_wanted
from pipwise.campaigns.orders import candidates
from pipwise.campaigns.records import Record
from pipwise.campaigns.sheets import names_on, restored, stored
from pipwise.errors import PipwiseError
from pipwise.language.params import REQUIRED, Parameter
from pipwise.language.values import describe_kind


class Blank(NamedTuple):
    """Something to fill in."""

    parameter: Parameter
    """Its default is the campaign's, where it is a ruling."""
    takes: str
    names: list[str] | None = None
    """The names that it may take, where the sheets decide that."""
    many: bool = False
    """Whether it takes several of those."""
    on_sheets: bool = False
    """Whether it is a ruling of which each sheet has its own value."""


def ruled(cast: Cast, game: Game, parameter: Parameter) -> Blank:
    rulings = cast.rulings(game.name).fields
    if parameter.about.ruling and parameter.name in rulings:
        with suppress(PipwiseError):  # An unfit ruling is refused where it is used.
            parameter = parameter._replace(default=restored(parameter, rulings[parameter.name]))
    on_sheets = parameter.about.ruling and game.is_on_sheets(parameter.name)
    return Blank(parameter, describe_kind(parameter.kind), on_sheets=on_sheets)


def creation_blanks(cast: Cast, game: Game, role: str) -> list[Blank]:
    """The fields that a new sheet asks for: its own first, then those that it has in common with others."""
    kind = game.kind(role)
    fields = fields_of_sheet(kind)
    order = dict.fromkeys(name for base in kind.__mro__ for name in inspect.get_annotations(base))
    wanted = (fields[name] for name in dict.fromkeys([*order, *fields]) if name in fields)
    return [ruled(cast, game, each) for each in wanted if not each.about.in_play or each.default is REQUIRED]


def ruling_blanks(cast: Cast, game: Game) -> list[Blank]:
    return [ruled(cast, game, ruling) for ruling in game.rulings.values()]


def action_blanks(cast: Cast, game: Game, actor: Record, action: Action) -> list[Blank]:
    """The parameters that a person may give."""
    owner = cast.shared(game) if action.role == "shared" else actor
    blanks = []
    for parameter in action.parameters.values():
        wanted = sheets_wanted(parameter.kind)
        if parameter.about.in_play or (wanted and is_shared(game, wanted)):
            continue
        if wanted:
            names = [each.name for each in candidates(game, cast, wanted, owner, parameter)]
            blanks.append(Blank(parameter, "names" if wanted.many else "a name", names, wanted.many))
        elif among := parameter.about.among:
            many = isinstance(parameter.default, list | tuple)
            names = list(names_on(actor, among))
            blanks.append(Blank(parameter, f"{'any' if many else 'one'} of the sheet's {among}", names, many))
        else:
            blanks.append(ruled(cast, game, parameter))
    return blanks


class Marks(NamedTuple):
    """Where a game goes beyond its published rules."""

    rulings: dict[str, Any]
    """The default of each ruling, as JSON."""
    fields: dict[str, dict[str, Parameter]]
    """The fields of each role's sheet."""


def marks(cast: Cast, shelf: Shelf) -> dict[str, Marks]:
    """For each of the campaign's games that is at hand."""
    return {
        game.name: Marks(
            {name: stored(each.default) for name, each in game.rulings.items() if each.default is not REQUIRED},
            {role: fields_of_sheet(game.kind(role)) for role in {*game.kinds, "foe"}},
        )
        for game in shelf.each(cast.games())
    }


class SheetGuide(NamedTuple):
    """A sheet, or a kind of sheet."""

    title: str
    fields: list[Blank]
    actions: list[tuple[Action, list[Blank]]]


class Guide(NamedTuple):
    game: str
    sheets: list[SheetGuide]
    rulings: list[Blank]


def guide(cast: Cast, shelf: Shelf, name: str) -> Guide:
    """What one sheet can do, or for a game's name what each of its kinds holds and can do."""
    if not (actor := cast.find(name)) and (name in shelf.names() or name.lower().endswith(".py")):
        game = shelf.typed(name)
        titles = {"character": "A character", "foe": "A foe", "shared": "Anyone"}
        sheets = []
        for role in game.kinds:
            blank = Record(0, "", game.name, role, {}, {}, [])
            own = [each for each in game.actions(role).values() if each.role == role]
            actions = [(a, [b._replace(names=None) for b in action_blanks(cast, game, blank, a)]) for a in own]
            sheets.append(
                SheetGuide(titles[role], [] if role == "shared" else creation_blanks(cast, game, role), actions)
            )
    else:
        actor = actor or cast.named(name)
        game = shelf.stored(actor.game)
        actions = [(each, action_blanks(cast, game, actor, each)) for each in game.actions(actor.role).values()]
        sheets = [SheetGuide(actor.name, [], actions)]
    return Guide(game.name, sheets, ruling_blanks(cast, game))
