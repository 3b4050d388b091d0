"""Everyone in a campaign, as they stand at one moment."""

from collections.abc import Mapping
from typing import Any

from pipwise.campaigns.games import Game, Shelf
from pipwise.campaigns.records import Record
from pipwise.errors import PipwiseError, suggest
from pipwise.language.spellings import find


class Cast:
    def __init__(self, records: Mapping[int, Record]) -> None:
        self.records = dict(records)
        self.next_id = max(records, default=0) + 1

    def sheets(self) -> list[Record]:
        """The characters and foes."""
        return [record for record in self.records.values() if record.is_named]

    def games(self) -> list[str]:
        return list(dict.fromkeys(record.game for record in self.records.values()))

    def find(self, name: str) -> Record | None:
        if not isinstance(name, str):
            raise PipwiseError(f"a sheet goes by its name, and not by {name!r}")
        by_name = {record.name: record for record in self.sheets()}
        return None if (found := find(name, by_name)) is None else by_name[found]

    def named(self, name: str) -> Record:
        if record := self.find(name):
            return record
        hint = suggest(name, [each.name for each in self.sheets()], "sheets")
        raise PipwiseError(f"there is no {name} in the campaign", hint)

    def actor(self, shelf: Shelf, name: str) -> Record:
        """A sheet by its name, or the shared sheet of a game by its heading or the game's name."""
        if not self.find(name) and (game := self.game_called(name)) and "shared" in shelf.stored(game).kinds:
            return self.shared(shelf.stored(game))
        return self.named(name)

    def game_called(self, name: str) -> str | None:
        """The game that has this name, or a shared sheet with this heading."""
        games = {each.name: each.game for each in self.records.values() if each.role == "shared"}
        games |= {game: game for game in self.games()}
        return (found := find(name, games)) and games[found]

    def shared(self, game: Game) -> Record:
        """The game's shared sheet, or a blank one."""
        return self._only(game.name, "shared", game.kind("shared").__name__)

    def rulings(self, game: str) -> Record:
        """The rulings that have been set for the game."""
        return self._only(game, "rulings", "")

    def by_game(self, role: str, secrets: bool) -> dict[str, dict[str, Any]]:
        """The fields of the shared sheets, or the rulings."""
        return {each.game: each.shown(secrets) for each in self.records.values() if each.role == role}

    def _only(self, game: str, role: str, name: str) -> Record:
        found = (each for each in self.records.values() if (each.game, each.role) == (game, role))
        return next(found, None) or Record(self.next_id, name, game, role, {}, {}, [])
