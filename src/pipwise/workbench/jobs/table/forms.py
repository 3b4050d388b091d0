"""The controls of a campaign's forms, made from what its game declares."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from types import NoneType, UnionType
from typing import Any, NamedTuple, Union, get_args, get_origin

from pipwise.campaigns.descriptions import Blank, action_blanks, creation_blanks, ruled, ruling_blanks
from pipwise.campaigns.encounters import SECONDS
from pipwise.campaigns.games import fields_of_sheet, sheets_wanted
from pipwise.campaigns.sheets import as_typed, restored, stands
from pipwise.errors import PipwiseError
from pipwise.language.params import REQUIRED, Param, Parameter, options_of
from pipwise.language.values import unwrap
from pipwise.workbench.jobs.controls import Control, control_for, has_names
from pipwise.workbench.jobs.table.campaign_file import Place, open_campaign
from pipwise.workbench.worker import Work

PARTY, FOES, TIME = "the party", "its foes", "seconds for each fight"
"""The controls of an encounter, whose names no parameter can have."""


class Blanks(NamedTuple):
    controls: list[Control]
    rulings: list[Control]
    """Those that stand as the campaign has them, unless this form says otherwise."""
    seen: Mapping[str, Any] = {}
    """For a form that edits: the fields as the file held them."""


def _plainer(control: Control, parameter: Parameter) -> Control:
    """A menu where there can be one, an empty box for none, and a word on how lists are typed."""
    kind = unwrap(parameter.kind, Param())[0]
    if get_origin(kind) in (Union, UnionType) and len(kinds := [k for k in get_args(kind) if k is not NoneType]) == 1:
        kind = unwrap(kinds[0], Param())[0]
        if names := control_for(parameter._replace(kind=kind, default=REQUIRED)).choices:
            return control._replace(kind="choice", choices=("none", *names))
    if parameter.default is not REQUIRED:
        control = control._replace(default="" if parameter.default is None else as_typed(parameter.default))
    origin = get_origin(kind) or kind
    if not isinstance(origin, type) or issubclass(origin, str) or not issubclass(origin, Collection):
        return control
    how = "Type it as Name:3, Other:2" if issubclass(origin, Mapping) else "Put commas between them"
    if get_args(kind)[:1] == (str,):
        how += ", and double quotes round a name that has a comma"
    items = (each for part in get_args(kind) for each in options_of(part))
    takes = control.takes.capitalize() * (not control.help or any(map(has_names, items)))
    return control._replace(help=". ".join(filter(None, (control.help, takes, how))))


def _control(blank: Blank) -> Control:
    parameter = blank.parameter
    control = control_for(parameter)._replace(slider=None)
    if blank.names is None:
        return _plainer(control, parameter) if control.kind in ("text", "number") else control
    names, is_sheets = tuple(blank.names), sheets_wanted(parameter.kind) is not None
    control = control._replace(takes=blank.takes, choices=names)
    if not names:
        control = control._replace(help=f"{control.help}. There are none yet.".lstrip(". "))
    if blank.many:
        everyone = "If you pick nobody, it takes them all" * (is_sheets and parameter.default is REQUIRED)
        return control._replace(kind="choices", help=". ".join(filter(None, (control.help, everyone))))
    if parameter.default is REQUIRED:
        return control._replace(kind="choice", default=names[0] if is_sheets and len(names) == 1 else None)
    assert control.default is not None
    return control._replace(kind="choice", choices=tuple(dict.fromkeys([control.default, *names])))


def _parted(blanks: list[Blank]) -> Blanks:
    own, rulings = ([_control(each) for each in blanks if each.parameter.about.ruling == way] for way in (False, True))
    return Blanks(own, rulings)


def new_sheet_form(work: Work, place: Place, game: str, foe: bool) -> Blanks:
    campaign = open_campaign(work, place)
    return _parted(creation_blanks(campaign.cast(), campaign.shelf.stored(game), "foe" if foe else "character"))


def sheet_form(work: Work, place: Place, actor: str, secrets: bool) -> Blanks:
    """Each field's default is what it stands at, so that only those that are changed get written."""
    campaign = open_campaign(work, place)
    record = campaign.cast().actor(campaign.shelf, actor)
    blanks = []
    for name, field in fields_of_sheet(campaign.shelf.stored(record.game).kind(record.role)).items():
        if secrets or not (field.about.secret or name in record.secret):
            now = REQUIRED if name in record.fields else field.default
            with suppress(PipwiseError, KeyError):  # An unfit value is left blank, to be put right.
                now = restored(field, record.fields[name])
            blanks.append(Blank(field._replace(default=now), ""))
    return _parted(blanks)._replace(seen=record.fields)


def rulings_form(work: Work, place: Place, game: str) -> Blanks:
    campaign = open_campaign(work, place)
    blanks = ruling_blanks(cast := campaign.cast(), campaign.shelf.stored(game))
    return Blanks([_control(blank)._replace(mark="") for blank in blanks], [], cast.rulings(game).fields)


def action_form(work: Work, place: Place, actor: str, action: str) -> Blanks:
    campaign = open_campaign(work, place)
    record = (cast := campaign.cast()).actor(campaign.shelf, actor)
    game = campaign.shelf.stored(record.game)
    if not (found := game.actions(record.role).get(action)):
        raise PipwiseError(f"{record.name} has no action {action}")
    return _parted(action_blanks(cast, game, record, found))


def encounter_form(work: Work, place: Place, name: str) -> Blanks:
    campaign = open_campaign(work, place)
    cast, game = campaign.cast(), campaign.shelf.stored(name)
    standing = [each for each in cast.sheets() if each.game == name and stands(game, each)]
    own = _parted([ruled(cast, game, each) for each in game.encounter_settings.values()])
    sides = [
        Control(side, "choices", None, "If you pick nobody, it takes all who stand", "names", choices=names)
        for side, role in ((PARTY, "character"), (FOES, "foe"))
        for names in [tuple(each.name for each in standing if each.role == role)]
    ]
    time = Control(TIME, "number", str(SECONDS), "Past this it is estimated, if it can be", "a number above 0")
    return Blanks([*sides, time, *own.controls], own.rulings)
