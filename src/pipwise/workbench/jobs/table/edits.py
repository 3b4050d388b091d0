"""Changes that are made by hand. Each gives words for what it did, and does no more if it is run again."""

import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from pipwise.campaigns.cast import Cast
from pipwise.campaigns.exchange import checked_export, parse_export
from pipwise.campaigns.games import fields_of_sheet
from pipwise.campaigns.names import campaign_file, campaign_name
from pipwise.campaigns.open_campaign import OpenCampaign
from pipwise.campaigns.records import Entry, Record, Unfinished
from pipwise.campaigns.sheets import stored
from pipwise.campaigns.store import Book
from pipwise.campaigns.text import value_text
from pipwise.campaigns.titles import title_in_words
from pipwise.campaigns.turn import abandon, broken_off
from pipwise.errors import PipwiseError
from pipwise.language.params import Parameter
from pipwise.language.values import Typed, read_value
from pipwise.workbench.jobs.table.campaign_file import Place, campaign_files, campaign_path, open_campaign
from pipwise.workbench.jobs.table.overview import Logged, change_words
from pipwise.workbench.worker import Work

Values = Mapping[str, str]
Seen = Mapping[str, Any]


def typed(values: Values) -> dict[str, Typed]:
    return {name: Typed(text) for name, text in values.items()}


def _told(entry: Entry) -> list[str]:
    return [*(change_words(entry) or ["No change."]), *(step.text for step in entry.steps)]


def begin(work: Work, name: str) -> str:
    """Make an empty campaign, and give the name of its file."""
    wanted = campaign_name(file := campaign_file(name))
    taken = [each for each in campaign_files(work.folder) if "/" not in each and campaign_name(each) == wanted]
    if taken or os.path.lexists(campaign_path(work.folder, file)):
        raise PipwiseError(f"there is a campaign {wanted} already", "Open that, or use another name.")
    with open_campaign(work, Place(file), is_new=True).store.writing():
        pass
    return file


def try_game(work: Work, place: Place) -> None:
    open_campaign(work, place)


def add(work: Work, place: Place, name: str, game: str, values: Values, foe: bool) -> list[str]:
    entry = open_campaign(work, place).add(name, game, typed(values), foe=foe)
    return [f"{entry.title}.", *(step.text for step in entry.steps)]


class Clash(NamedTuple):
    """A field that was changed elsewhere, and differently, while a form had it open."""

    name: str
    now: Any
    """As the file holds it."""
    theirs: str
    mine: str


class Saved(NamedTuple):
    """What came of a form: words for what was written, or else the clashes."""

    words: list[str]
    clashes: list[Clash]


class _Clashes(Exception):
    """Leaves the transaction before anything is written."""


_UNCHANGED = Saved(["No change."], [])


def _clashes(record: Record, fields: Mapping[str, Parameter], values: Values, seen: Seen) -> list[Clash]:
    clashes = []
    for name, text in values.items():
        if name in record.fields or name in seen:
            mine = stored(read_value(fields[name], Typed(text)))
            now = record.fields[name] if name in record.fields else stored(fields[name].default)
            if record.fields.get(name) != seen.get(name) and now != mine:
                clashes.append(Clash(name, record.fields.get(name), value_text(now), value_text(mine)))
    return clashes


def _unless_clashing(campaign: OpenCampaign, find: Callable[[Cast], list[Clash]], write: Callable[[], Entry]) -> Saved:
    def check(cast: Cast) -> None:
        if clashes := find(cast):
            raise _Clashes(clashes)

    campaign.check = check
    try:
        return Saved(_told(write()), [])
    except _Clashes as found:
        return Saved([], found.args[0])


def edit(work: Work, place: Place, actor: str, values: Values, seen: Seen) -> Saved:
    """`seen` has the fields as they were when the form was drawn. If any clashes, nothing is written."""

    def find(cast: Cast) -> list[Clash]:
        record = cast.actor(campaign.shelf, actor)
        return _clashes(record, fields_of_sheet(campaign.shelf.stored(record.game).kind(record.role)), values, seen)

    campaign = open_campaign(work, place)
    return _unless_clashing(campaign, find, lambda: campaign.set(actor, typed(values))) if values else _UNCHANGED


def rule(work: Work, place: Place, game: str, values: Values, seen: Seen) -> Saved:
    def find(cast: Cast) -> list[Clash]:
        return _clashes(cast.rulings(game), campaign.shelf.stored(game).rulings, values, seen)

    campaign, rulings = open_campaign(work, place), typed({f"{game}.{name}": text for name, text in values.items()})
    return _unless_clashing(campaign, find, lambda: campaign.set_rulings(rulings)) if values else _UNCHANGED


def remove(work: Work, place: Place, name: str) -> list[str]:
    entry = open_campaign(work, place).remove(name)
    return [f"{entry.title}. Undo brings them back.", *(step.text for step in entry.steps)]


def undo(work: Work, place: Place, seen: Logged) -> list[str]:
    """Take back the entry that the page showed as the last, and no other."""
    with open_campaign(work, place).store.writing() as book:
        last = book.entries(1)
        if since := [each for each in book.unfinished() if each.after >= book.length()]:
            raise PipwiseError(
                f'"{title_in_words(since[-1].title)}" has been begun since', "Finish it or drop it first."
            )
        if [(entry.number, entry.title) for entry in last] != [(seen.number, seen.title)]:
            raise PipwiseError("the log has changed meanwhile, so nothing was taken back", "See what is last now.")
        book.take_back(last[0])
    return [f"Taken back: {title_in_words(seen.title)}"]


def free_to_take(book: Book, key: str, title: str) -> Unfinished:
    """An action that was broken off, if it still is."""
    if found := [each for each in broken_off(book) if each.key == key]:
        return found[0]
    title = title_in_words(title)
    if any(each.key == key for each in book.unfinished()):
        raise PipwiseError(f'"{title}" is being played in another program', "Finish it or quit it there.")
    raise PipwiseError(f'"{title}" has been finished or dropped elsewhere', "See the log.")


def drop(work: Work, place: Place, unfinished: Unfinished) -> list[str]:
    campaign = open_campaign(work, place)
    with campaign.store.writing() as book:
        is_logged = abandon(campaign.shelf, book, free_to_take(book, unfinished.key, unfinished.title))
    dropped = f"Dropped: {title_in_words(unfinished.title)}"
    return [dropped, *["The turns that were played are in the log."] * is_logged]


def fill(work: Work, place: Place, name: str, export: bytes) -> list[str]:
    """Import an export that was uploaded."""
    open_campaign(work, place).import_(checked_export(parse_export(export, name), name))
    return [f"Imported {name}."]
