"""Changes that are made by hand: new sheets, fields that are set, and rulings."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pipwise.campaigns.cast import Cast
from pipwise.campaigns.games import Game, Shelf, fields_of_sheet
from pipwise.campaigns.names import check_name
from pipwise.campaigns.records import Change, Record, changes_between
from pipwise.campaigns.sheets import (
    as_typed,
    changed_values,
    close_sheet,
    field_name,
    open_sheet,
    plainly_refusing,
    stands,
    stored,
)
from pipwise.dice.exact import Exact
from pipwise.errors import PipwiseError, Remedy, suggest
from pipwise.language.blame import blaming
from pipwise.language.params import REQUIRED
from pipwise.language.pauses import Audience, Pause, Picks
from pipwise.language.sheets import Sheet
from pipwise.language.values import read_value
from pipwise.language.verbs import hosted


def new_sheet(cast: Cast, game: Game, name: str, values: Mapping[str, Any], foe: bool) -> Record:
    """A field that is a ruling starts as the campaign has it."""
    check_new_name(cast, name)
    role = "foe" if foe else "character"
    kind = game.kind(role)
    fields, given = fields_of_sheet(kind), {field_name(key.rstrip("+-"), kind, name) for key in values}
    ruled = {key: value for key, value in cast.rulings(game.name).fields.items() if _is_ruled(game, role, key)}
    if missing := [key for key, field in fields.items() if field.default is REQUIRED and key not in given]:
        raise PipwiseError(f"{name} needs a value for {', '.join(missing)}", Remedy.FILL_IN_SHEET(name=missing[0]))
    return edited(game, Record(cast.next_id, name, game.name, role, ruled, {}, []), values)


def check_new_name(cast: Cast, name: str) -> None:
    if taken := cast.find(check_name(name)):
        raise PipwiseError(f"{taken.name} is in the campaign already", "Use another name, or change that sheet.")


def edited(game: Game, record: Record, values: Mapping[str, Any]) -> Record:
    return close_sheet(game, record, open_sheet(game, record, values))


def overruled(game: Game, record: Record, values: Mapping[str, Any]) -> list[str]:
    """Words for each value that the sheet has not kept as it was given."""
    kind, notes = game.kind(record.role), []
    for key, given in values.items():
        if not key.endswith(("+", "-")):
            field = fields_of_sheet(kind)[field_name(key, kind, record.name)]
            wanted, kept = stored(read_value(field, given)), record.fields[field.name]
            if wanted not in (None, kept) and not field.about.secret:
                notes.append(f"The rest of the sheet makes {field.name} {as_typed(kept)}, and not {as_typed(wanted)}.")
    return notes


def with_implied(game: Game, record: Record, values: Mapping[str, Any]) -> Mapping[str, Any]:
    """The values, with those that the sheet says follow from them."""
    kind = game.kind(record.role)
    if kind.implied_by is Sheet.implied_by:
        return values
    try:
        sheet = open_sheet(game, record)
    except PipwiseError:  # This may be what puts it right.
        return values
    changes = changed_values(kind, record.name, vars(sheet), values)
    with plainly_refusing(), blaming("the sheet"):
        implied = sheet.implied_by(changes)
    return {**{name: value for name, value in implied.items() if name not in changes}, **values}


class _Notes:
    """Hears what a shared sheet says as it keeps up."""

    def __init__(self) -> None:
        self.said: list[str] = []

    def say(self, text: str) -> None:
        self.said.append(str(text))

    def ask(self, pause: Pause) -> Picks:
        raise PipwiseError("a sheet cannot roll or choose as it keeps up", "Do that in an action.")

    def score(self, amount: Exact) -> None:
        pass

    def show(self, values: tuple[Any, ...], to: Audience) -> None:
        pass


def kept_up(shelf: Shelf, before: Cast, records: dict[int, Record]) -> tuple[dict[int, Record], list[str]]:
    """The records once each shared sheet has heard of the changes to its game, and what those sheets have said."""
    cast, changes, notes = Cast(records), changes_between(before.records, records), _Notes()
    for game in shelf.each({change.record.game for change in changes} & cast.by_game("shared", False).keys()):
        kind = game.kinds.get("shared", Sheet)
        if (kind.keep_up, kind.on_arrival) != (Sheet.keep_up, Sheet.on_arrival):
            own = [record for record in (cast.shared(game), *cast.sheets()) if record.game == game.name]
            try:
                shared, *others = [open_sheet(game, record) for record in own]
            except PipwiseError:  # A sheet that does not open must not stop the others from being put right.
                continue
            arrived = [change.after for change in changes if change.after in own[1:] and _arrives(game, change)]
            with plainly_refusing(), blaming("the sheet"), hosted(notes):
                for record, sheet in zip(own[1:], others, strict=True):
                    if record in arrived:
                        shared.on_arrival(sheet)
                shared.keep_up(others)
            records = records | {own[0].id: close_sheet(game, own[0], shared)}
    return records, notes.said


def _arrives(game: Game, change: Change) -> bool:
    """Whether a sheet stands that was not there, or did not stand."""
    with suppress(PipwiseError):
        if change.before and stands(game, change.before):
            return False
    return stands(game, change.record)


def _is_ruled(game: Game, role: str, name: str) -> bool:
    field = fields_of_sheet(game.kind(role)).get(name)
    return bool(field and field.about.ruling)


def with_rulings(cast: Cast, shelf: Shelf, values: Mapping[str, Any]) -> dict[int, Record]:
    """The records after these rulings. A sheet's field that stood at the old ruling follows the new one."""
    for spelt, value in values.items():
        game, name = _home_of(spelt, cast, shelf)
        ruling, record = game.rulings[name], cast.rulings(game.name)
        old, new = record.fields.get(name, stored(ruling.default)), stored(read_value(ruling, value))
        changed = {record.id: record._replace(fields=record.fields | {name: new})}
        for sheet in cast.sheets():
            if sheet.game == game.name and _is_ruled(game, sheet.role, name) and sheet.fields.get(name) == old:
                changed[sheet.id] = edited(game, sheet._replace(fields=sheet.fields | {name: new}), {})
        cast = Cast(cast.records | changed)
    return cast.records


def _home_of(spelt: str, cast: Cast, shelf: Shelf) -> tuple[Game, str]:
    """The game that has this ruling: one that the campaign plays, or else any."""
    prefix, _, word = spelt.strip().lower().replace("-", "_").rpartition(".")
    only = shelf.typed(prefix) if prefix else None
    played = [only] if only else shelf.each(dict.fromkeys([*cast.games(), *shelf.given]))
    for games in (played, [] if only else shelf.each(shelf.names())):
        for name in (word, word.removeprefix("foe_")):
            homes = [game for game in games if name in game.rulings and (name == word or _is_ruled(game, "foe", name))]
            if len(homes) > 1:
                raise PipwiseError(f"several games have the ruling {name}", f"Write {homes[0].name}.{name}=...")
            if homes:
                return homes[0], name
    known = [name for game in played or shelf.each(shelf.names()) for name in game.rulings]
    hint = f"{suggest(word, known, 'rulings')} To change a sheet, put its name first, as in: set Ada {word}=..."
    raise PipwiseError(f"there is no ruling {spelt}", hint)
