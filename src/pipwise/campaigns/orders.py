"""An order: who is to do what, with its arguments checked against the sheets as they stand."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any, NamedTuple

from pipwise.campaigns.cast import Cast
from pipwise.campaigns.games import Action, Game, SheetsWanted, Shelf, is_shared, sheets_wanted
from pipwise.campaigns.order_words import actions_named, meant
from pipwise.campaigns.records import Record
from pipwise.campaigns.sheets import as_typed, close_sheet, kept_value, kept_whole, names_on, open_sheet, stored
from pipwise.errors import PipwiseError, Remedy, suggest
from pipwise.language.params import REQUIRED, Parameter
from pipwise.language.pauses import label
from pipwise.language.sheets import Sheet
from pipwise.language.spellings import find
from pipwise.language.values import bind_values, read_value, show_value

Opened = dict[int, tuple[Record, Sheet]]
"""By id: a record, and the sheet that was made from it."""


class Request(NamedTuple):
    """An action as the user asks for it."""

    actor: str
    action: str
    settings: Mapping[str, Any]


class _Seats(NamedTuple):
    """An argument that is one sheet, or several."""

    records: list[Record]
    many: bool


class Order:
    """A request that has been checked."""

    def __init__(self, shelf: Shelf, cast: Cast, request: Request) -> None:
        self._cast = cast
        self._actor = actor = cast.actor(shelf, request.actor)
        self.actor = actor.name if actor.is_named else actor.game
        self.game = shelf.stored(actor.game)
        self.action = pick_action(self.game, actor, request.action)
        self._owner = cast.shared(self.game) if self.action.role == "shared" else actor
        self.settings: dict[str, Any] = {}
        """The parameters that were given, as JSON."""
        given = self._by_parameter(request.settings)
        self._arguments = {name: self._argument(each, given) for name, each in self.action.parameters.items()}

    @property
    def title(self) -> str:
        told = {name: value for name, value in self.settings.items() if not self.action.parameters[name].about.secret}
        against = f" against {show_value(told.pop('against'))}" if told.get("against") else ""
        rest = ", ".join(f"{name}={as_typed(value) or 'none'}" for name, value in told.items())
        return f"{self._actor.name}: {self.action.name}{against}" + f" ({rest})" * bool(rest)

    def carry_out(self, opened: Opened) -> None:
        """Run the action on fresh sheets. They are put in `opened`, so that they can be seen wherever play stops."""

        def sheet(record: Record) -> Sheet:
            if record.id not in opened:
                opened[record.id] = record, open_sheet(self.game, record)
            return opened[record.id][1]

        def value(argument: Any) -> Any:
            if not isinstance(argument, _Seats):
                return deepcopy(argument)
            return list(map(sheet, argument.records)) if argument.many else sheet(argument.records[0])

        self.action.method(sheet(self._owner), **{name: value(each) for name, each in self._arguments.items()})

    def changed(self, opened: Opened) -> dict[int, Record]:
        """The records of those sheets that are no longer as they were opened."""
        changed = {}
        for key, (record, now) in opened.items():
            closed = close_sheet(self.game, record, now)
            if closed != close_sheet(self.game, record, open_sheet(self.game, record)):
                changed[key] = closed
        return changed

    def _by_parameter(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        known, given = self.action.parameters, {}
        for spelt, value in settings.items():
            if (name := meant(spelt, known) or spelt.lower().replace("-", "_")) not in known:
                if name == "against":
                    raise PipwiseError(f"{self.action.name} is not done against anyone", Remedy.NO_TARGET())
                hint = suggest(name, known, "parameters")
                if self.game.is_on_sheets(name.removeprefix("foe_")):
                    hint = "That ruling stands on the sheets. Set it for one sheet, or for the campaign."
                raise PipwiseError(f"{self.action.name} has no parameter {spelt}", hint)
            given[name] = value
        return given

    def _argument(self, parameter: Parameter, given: Mapping[str, Any]) -> Any:
        name = parameter.name
        if wanted := sheets_wanted(parameter.kind):
            if name not in given and parameter.default is not REQUIRED:
                return parameter.default
            return self._sheets(parameter, wanted, given.get(name))
        if name in given:
            whole = kept_whole(given[name], names_on(self._actor, parameter.about.among))
            value = self._listed(parameter, read_value(parameter, whole))
            self.settings[name] = stored(value)
            return value
        if parameter.about.ruling and name in (rulings := self._cast.rulings(self.game.name)).fields:
            return kept_value(rulings, parameter)
        if parameter.default is REQUIRED:
            hint = Remedy.FILL_IN(name=name) + f" {parameter.about.help}"
            raise PipwiseError(f"{self.action.name} needs a value for {name}", hint)
        return bind_values({name: parameter}, None, self.action.name)[name]

    def _listed(self, parameter: Parameter, value: Any) -> Any:
        """Names that must be on the actor's sheet, as they are spelt there."""
        if not parameter.about.among or value is None:
            return value
        if isinstance(value, list | tuple):
            return type(value)(self._listed(parameter, item) for item in value)
        known = names_on(self._actor, parameter.about.among)
        if (found := find(label(value), known)) is None:
            message = f"{label(value)} is not among the {parameter.about.among} of {self.actor}"
            raise PipwiseError(message, suggest(label(value), known, parameter.about.among))
        return known[found] if isinstance(value, str) and type(value) is str else value

    def _sheets(self, parameter: Parameter, wanted: SheetsWanted, given: Any) -> _Seats | None:
        if is_shared(self.game, wanted):
            return _Seats([self._cast.shared(self.game)], False)
        fitting = candidates(self.game, self._cast, wanted, self._owner, parameter)
        if given is None and wanted.many:
            return _Seats(fitting, True)
        if given is None and len(fitting) != 1:
            names = ", ".join(each.name for each in fitting)
            way = {"name": parameter.name, "setting": typed_setting(parameter, "NAME")}
            hint = Remedy.NAME_SHEET(**way) + f", with one of: {names}." if fitting else Remedy.ADD_SHEET(**way)
            raise PipwiseError(f"{self.action.name} needs to know whom it is done to", hint)
        records = fitting if given is None else list(map(self._cast.named, self._names(parameter, wanted, given)))
        for record in records:
            if record not in fitting:
                hint = f"It takes: {', '.join(each.name for each in fitting) or 'nobody who is in the campaign yet'}."
                raise PipwiseError(_unfit(record, self._owner, self.action), hint)
        self.settings[parameter.name] = [each.name for each in records] if wanted.many else records[0].name
        return _Seats(records, wanted.many)

    def _names(self, parameter: Parameter, wanted: SheetsWanted, given: Any) -> list[str]:
        if not wanted.many or (isinstance(given, str) and self._cast.find(given)):
            return [str(given)]
        names: list[str] = read_value(parameter._replace(kind=list[str]), given)
        return names


def typed_setting(parameter: Parameter, value: str) -> str:
    """How a parameter of an action is given at the terminal."""
    return "--against NAME" if parameter.name == "against" else f"{parameter.name}={value}"


def candidates(game: Game, cast: Cast, wanted: SheetsWanted, owner: Record, parameter: Parameter) -> list[Record]:
    """The sheets that a parameter may name. One that may be left out, as None, may also name the actor."""
    others = (each for each in cast.sheets() if each.id != owner.id or parameter.default is None)
    return [each for each in others if each.game == game.name and issubclass(game.kind(each.role), wanted.kinds)]


def _unfit(record: Record, owner: Record, action: Action) -> str:
    if record.id == owner.id:
        return f"{record.name} cannot be on both ends of {action.name}"
    if record.game != owner.game:
        return f"{record.name} plays {record.game}, and this is {owner.game}"
    return f"{record.name} is a {record.role}, and {action.name} does not take one here"


def pick_action(game: Game, actor: Record, typed: str) -> Action:
    actions = game.actions(actor.role)
    if len(found := actions_named(str(typed), actions)) != 1:
        raise PipwiseError(f"{actor.name} has no action {typed}", suggest(str(typed), found or actions, "actions"))
    return actions[found[0]]
