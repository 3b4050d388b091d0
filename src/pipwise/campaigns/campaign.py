"""A campaign: what the table's commands and the workbench both call."""

import os
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from typing import Any, NamedTuple

from pipwise.campaigns.cast import Cast
from pipwise.campaigns.edits import edited, kept_up, new_sheet, overruled, with_implied, with_rulings
from pipwise.campaigns.encounters import SECONDS, Encounter, EvenFight, Names, Prospect
from pipwise.campaigns.exchange import checked_export, read_export
from pipwise.campaigns.games import GameSource, Shelf
from pipwise.campaigns.orders import Request
from pipwise.campaigns.present import Present
from pipwise.campaigns.records import Entry, Record, Told, changes_between, now
from pipwise.campaigns.store import Store
from pipwise.campaigns.turn import Turn, abandon, broken_off, latest_broken_off, unsettled
from pipwise.errors import PipwiseError
from pipwise.language.advice import Advice
from pipwise.language.pauses import Choice, Picks
from pipwise.limits import Limits, Progress
from pipwise.plays.players import Part, View, Wait
from pipwise.plays.script import Choices, Script

Values = Mapping[str, Any]


class Edit(NamedTuple):
    title: str
    records: dict[int, Record]
    notes: Iterable[str] = ()


class Campaign:
    """The sheets, rulings and log in the file at `path`, which is made by the first thing that is written.

    `games` are your own games, as files or modules. Each method is one transaction, and nothing stays open between
    them, so there is nothing to save or to close, and several programs may use one file.
    """

    def __init__(self, path: str | os.PathLike[str], *, games: Iterable[GameSource] = ()) -> None:
        self._store, self._shelf = Store(path), Shelf(games)
        with self._store.reading() as book:
            book.records()

    def __repr__(self) -> str:
        return f"<Campaign {self._store.name}>"

    def _cast(self) -> Cast:
        with self._store.reading() as book:
            return Cast(Present(self._shelf, book).records)

    # Looking

    def sheets(self, *, secrets: bool = False) -> dict[str, dict[str, Any]]:
        """Each character and foe by name: `name`, `game`, `foe` and the fields, as JSON would hold them."""
        return {record.name: sheet_data(record, secrets) for record in self._cast().sheets()}

    def shared(self, *, secrets: bool = False) -> dict[str, dict[str, Any]]:
        """The shared sheet of each game that has begun one."""
        return self._cast().by_game("shared", secrets)

    def rulings(self) -> dict[str, dict[str, Any]]:
        """The rulings that have been set, by game."""
        return self._cast().by_game("rulings", True)

    def log(self, last: int | None = None) -> list[Entry]:
        """Every entry in order, or the last few."""
        with self._store.reading(whole=last is None) as book:
            return book.entries(last)

    def odds(
        self,
        party: Names = None,
        against: Names = None,
        params: Values | None = None,
        *,
        seconds: float = SECONDS,
        limits: Limits | None = None,
        progress: Progress | None = None,
    ) -> Prospect:
        """The `chance` that a party beats some foes, as they stand. A side that is not named is everyone who stands.

        `params` sets rulings. A fight that takes more than `seconds` to solve is estimated, and then has an `interval`;
        if it has secret picks, it raises `LimitError` instead.
        """
        return self._encounter(party, against, params).odds(seconds, limits, progress)

    def even_fight(
        self,
        party: Names = None,
        against: Names = None,
        params: Values | None = None,
        *,
        seconds: float = SECONDS,
        limits: Limits | None = None,
        progress: Progress | None = None,
    ) -> EvenFight:
        """The `odds` for each number of such foes that was `tried`, and those that are `nearest` to even."""
        return self._encounter(party, against, params).even_fight(seconds, limits, progress)

    def _encounter(self, party: Names, against: Names, params: Values | None) -> Encounter:
        return Encounter(self._shelf, self._cast(), party, against, _mapping(params))

    # Changing by hand

    def add(self, name: str, game: GameSource, values: Values | None = None, *, foe: bool = False) -> Entry:
        """Add a character, or a foe. `game` is the name of an installed game, or a file or module of your own."""
        played = self._shelf.typed(game)

        def change(cast: Cast) -> Edit:
            record = new_sheet(cast, played, name, _mapping(values), foe)
            title = f"{name} joins as a {record.role} of {played.name}"
            return Edit(title, cast.records | {record.id: record}, overruled(played, record, _mapping(values)))

        return self._edit(change)

    def set(self, name: str, values: Values) -> Entry:
        """Change fields of a sheet, or with a game's name of its shared sheet. `{"health-": 2}` takes 2 away."""

        def change(cast: Cast) -> Edit:
            record = cast.actor(self._shelf, name)
            game = self._shelf.stored(record.game)
            record = edited(game, record, with_implied(game, record, _mapping(values)))
            notes = overruled(game, record, _mapping(values))
            return Edit(f"{record.name}: set by hand", cast.records | {record.id: record}, notes)

        return self._edit(change)

    def set_rulings(self, values: Values) -> Entry:
        """Set rulings for the whole campaign. Where two games have one of the same name, write `slay.skilled`."""
        return self._edit(lambda cast: Edit("Rulings are set", with_rulings(cast, self._shelf, _mapping(values))))

    def remove(self, name: str) -> Entry:
        """Take a sheet out of the campaign. `undo` brings it back."""

        def change(cast: Cast) -> Edit:
            gone = cast.named(name)
            return Edit(f"{gone.name} leaves", {key: each for key, each in cast.records.items() if key != gone.id})

        return self._edit(change)

    def _edit(self, change: Callable[[Cast], Edit]) -> Entry:
        if not self._store.exists():  # A mistake must not leave an empty file behind.
            change(Cast({}))
        with self._store.writing() as book:
            present = Present(self._shelf, book)
            title, after, notes = change(before := Cast(present.records))
            after, said = kept_up(self._shelf, before, after)
            changes = changes_between(before.records, after)
            gone = [each.record.name for each in changes if each.after is None]
            for unfinished in book.unfinished():
                if unfinished.actor in gone:
                    raise unsettled(unfinished, self._store.name)
            if upset := present.upset_by(changes):
                raise unsettled(upset, self._store.name)
            present.make_way(book, {each.record.game for each in changes}, changes)
            steps = tuple(Told("say", note, None) for note in (*notes, *said))
            book.append(entry := Entry(book.length() + 1, now(), title, steps, changes))
        return entry

    def undo(self) -> Entry:
        """Take back the last entry, and give it. If an action was broken off since, that is dropped instead."""
        self._store.require()
        with self._store.writing() as book:
            if latest := [each for each in broken_off(book) if each.after >= book.length()]:
                book.forget(latest[-1])
                return Entry(book.length() + 1, now(), f"{latest[-1].title}, which was broken off")
            if not (last := book.entries(1)):
                raise PipwiseError("there is nothing to take back")
            book.take_back(last[0])
        return last[0]

    # Acting

    def do(
        self,
        name: str,
        action: str,
        params: Values | None = None,
        *,
        against: str | None = None,
        seed: int | None = None,
        dice: Iterable[Any] | None = None,
        choices: Choices | None = None,
        limits: Limits | None = None,
        progress: Progress | None = None,
    ) -> Entry:
        """Do an action, or finish it if it was broken off. `seed`, `dice` and `choices` are as in `play`."""
        self._store.require()
        self._store.check_writable()
        request, given = request_for(name, action, params, against), Script(dice, choices, seed is not None)
        while True:
            script = deepcopy(given)
            turn = Turn(self._store, self._shelf, request, script, seed=seed, limits=limits, progress=progress)
            turn.rehearse()
            script.check_used_up(turn.trail())
            if turn.commit():
                assert turn.entry
                return turn.entry
            seed = turn.seed

    def advice(
        self,
        name: str,
        action: str,
        params: Values | None = None,
        *,
        against: str | None = None,
        dice: Iterable[Any] = (),
        choices: Choices | None = None,
        limits: Limits | None = None,
        progress: Progress | None = None,
    ) -> tuple[Advice, ...]:
        """The options at the first choice that `choices` leaves open, after these `dice`. Nothing is changed.

        Each has `option`, `worth`, `chance` and `best`, as in `play`.
        """
        script = Script(dice, choices, False)

        def player(part: Part, view: View) -> Picks | None:
            if (picks := script(part, view)) is None and isinstance(part, Choice):
                raise Wait
            return picks

        request = request_for(name, action, params, against)
        turn = Turn(self._store, self._shelf, request, player, limits=limits, progress=progress)
        part = turn.rehearse()
        return turn.worths(part.side) if isinstance(part, Choice) else ()

    def drop(self, name: str) -> None:
        """Forget the action that `name` broke off, with its dice. Any whole turns of a long action stay, in the log."""
        self._store.require()
        with self._store.writing() as book:
            abandon(self._shelf, book, latest_broken_off(book, name))

    # Moving

    def export(self) -> dict[str, Any]:
        """The whole campaign, secrets too, as JSON would hold it."""
        with self._store.reading(whole=True) as book:
            return book.dump()

    def import_(self, export: Values | str | os.PathLike[str]) -> None:
        """Fill an empty campaign from what `export` gave, or from a file that holds it."""
        if isinstance(export, str | os.PathLike):
            dump = checked_export(read_export(export), os.fspath(export))
        else:
            dump = checked_export(export, "this")
        with self._store.writing() as book:
            if book.length() or book.records():
                raise PipwiseError(f"{self._store.name} holds a campaign already", "Import into a new file.")
            book.fill(dump)


def sheet_data(record: Record, secrets: bool) -> dict[str, Any]:
    return {"name": record.name, "game": record.game, "foe": record.role == "foe"} | record.shown(secrets)


def request_for(name: str, action: str, params: Values | None, against: str | None) -> Request:
    return Request(name, action, {**_mapping(params), **({} if against is None else {"against": against})})


def _mapping(values: Values | None) -> Values:
    if not (values is None or (isinstance(values, Mapping) and all(isinstance(key, str) for key in values))):
        raise PipwiseError(f"values are given as a mapping, not as {values!r}", 'Write {"energy": 8}.')
    return values or {}
