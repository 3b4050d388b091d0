"""The campaign as it stands while actions are unfinished.

The file holds only an unfinished action's answers, so how far it has come is found by playing them again. What it has
played up to its last checkpoint stands: everyone sees those sheets, and before anything else changes the same game,
that part is written in the log and the action keeps only the rest.
"""

import io
from collections.abc import Collection, Mapping
from contextlib import redirect_stdout, suppress
from copy import deepcopy
from random import Random
from typing import NamedTuple

from pipwise.campaigns.actions import Acting
from pipwise.campaigns.cast import Cast
from pipwise.campaigns.games import Shelf
from pipwise.campaigns.orders import Opened, Order, Request
from pipwise.campaigns.records import Change, Entry, Record, Seating, Told, Unfinished, changes_between, now
from pipwise.campaigns.store import Book
from pipwise.errors import PipwiseError
from pipwise.language.pauses import Choice
from pipwise.language.sheets import Sheet
from pipwise.plays.players import Part, people


class _Checkpoint(NamedTuple):
    answers: int
    """How many came before it."""
    steps: tuple[Told, ...]
    opened: Opened
    sheet: int
    field: str
    """The action can go on while this field of that sheet keeps its value."""


class Halted(Acting):
    """An unfinished action, played again as far as its answers go. Nothing after a secret counts."""

    def __init__(self, shelf: Shelf, records: Mapping[int, Record], unfinished: Unfinished) -> None:
        order = Order(shelf, Cast(records), Request(unfinished.actor, unfinished.action, unfinished.settings))
        super().__init__(order, unfinished.answers, unfinished.seed, people((0, 1), True), False, (), None, None)
        self.unfinished = unfinished
        self.checkpoint: _Checkpoint | None = None
        reached = part = None
        with redirect_stdout(io.StringIO()), suppress(PipwiseError):  # A refusal is told when it is resumed.
            part = self.advance()
            reached = None if self.has_secrets else order.changed(self._opened)
        self.seating = unfinished.seating or _seating_that_asks(part)
        self.played: dict[int, Record] = order.changed(self.checkpoint.opened) if self.checkpoint else {}
        """The records that it had changed at its last checkpoint."""
        self.changes = changes_between(records, {**records, **self.played})
        self.under_way = () if reached is None else changes_between({**records, **self.played}, {**records, **reached})
        """What it has changed since."""

    def mark_checkpoint(self, sheet: Sheet, field: str) -> None:
        owner = next((key for key, (_, each) in self._opened.items() if each is sheet), None)
        if owner is not None and not self.has_secrets:
            steps = tuple(Told(step.kind, step.text, step.side) for step in self.steps)
            self.checkpoint = _Checkpoint(len(self.history), steps, deepcopy(self._opened), owner, field)

    @property
    def is_at_checkpoint(self) -> bool:
        """Whether nothing has been rolled or picked since, so that other actions can come between."""
        rest = self.unfinished.answers[self.checkpoint.answers :] if self.checkpoint else None
        return rest == [] and not self.unfinished.sealed


def _seating_that_asks(part: Part | None) -> Seating | None:
    """Format 1 kept no seating. But an action is saved where a person is asked, so what it stopped at tells of that."""
    if isinstance(part, Choice):
        return Seating([0, 1], False, False) if part.side else None
    return None if part is None else Seating([0], True, False)


def later_seed(seed: int) -> int:
    """For the rest of an action, whose dice would otherwise repeat those of its start."""
    return Random(f"{seed}:later").randrange(10**9)


class Present:
    """`but` is the key of an unfinished action to leave out."""

    def __init__(self, shelf: Shelf, book: Book, but: str = "") -> None:
        self.records = book.records()
        """With what has been played up to each checkpoint."""
        self.halted: list[Halted] = []
        for unfinished in book.unfinished():
            if unfinished.key != but:
                with suppress(PipwiseError):  # Its game is not at hand, or its sheets have gone.
                    self.halted.append(halted := Halted(shelf, self.records, unfinished))
                    self.records = dict(sorted((self.records | halted.played).items()))

    @property
    def at_checkpoints(self) -> list[str]:
        """The keys of the unfinished actions that let others come between."""
        return [halted.unfinished.key for halted in self.halted if halted.is_at_checkpoint]

    def seating_of(self, unfinished: Unfinished) -> Seating | None:
        """How it was being played, as far as that is known."""
        return next((each.seating for each in self.halted if each.unfinished == unfinished), unfinished.seating)

    def shown(self) -> Cast:
        """The sheets to show, which also have what has happened since the checkpoints."""
        records = dict(self.records)
        for change in (change for halted in self.halted for change in halted.under_way):
            before = records.get(change.record.id, change.record)
            fields, derived = (_moved(change, part) for part in ("fields", "derived"))
            records[before.id] = before._replace(fields=before.fields | fields, derived=before.derived | derived)
        return Cast(records)

    def upset_by(self, changes: Collection[Change]) -> Unfinished | None:
        """An action that has changed one of the same fields since its checkpoint, and would do so again on top."""
        touched = {(change.record.id, name) for change in changes for name in _moved(change, "fields")}
        for halted in self.halted:
            if any((each.record.id, name) in touched for each in halted.under_way for name in _moved(each, "fields")):
                return halted.unfinished
        return None

    def make_way(self, book: Book, games: Collection[str], changes: Collection[Change] = ()) -> None:
        """Log what has been played in these games, before `changes` are. An action that those outdate is forgotten."""
        for halted in self.halted:
            point, rest = halted.checkpoint, halted.unfinished
            if not point or halted.order.game.name not in games:
                continue
            if point.answers or halted.changes:
                title, names = f"{rest.title}, as far as it was played", tuple(halted.side_names)
                seed = None if halted.hides else rest.seed
                book.append(Entry(book.length() + 1, now(), title, point.steps, halted.changes, seed, names))
                answers = rest.answers[point.answers :]
                book.keep(rest._replace(answers=answers, seed=later_seed(rest.seed), after=book.length()))
            own = (change for change in changes if change.record.id == point.sheet)
            if halted.is_at_checkpoint and any(point.field in _moved(change, "fields") for change in own):
                book.forget(rest)


def _moved(change: Change, part: str) -> dict[str, object]:
    """The new value of each field, or of each derived one, that a change to a sheet has moved."""
    if not (change.before and change.after):
        return {}
    before, after = getattr(change.before, part), getattr(change.after, part)
    return {name: value for name, value in after.items() if before.get(name, value) != value}
