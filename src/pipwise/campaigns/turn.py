"""One action from start to end, with the file.

No lock is held while a person thinks. The action is played on the sheets as they were read, and is written in one
transaction if those are still the same; otherwise it is played again, with the same dice, on the new ones. Before a
person is asked anything, the dice so far are saved.
"""

import json
import os
import platform
from collections.abc import Collection
from contextlib import suppress
from secrets import token_hex
from zlib import crc32

from pipwise.campaigns.actions import Acting
from pipwise.campaigns.cast import Cast
from pipwise.campaigns.games import Shelf
from pipwise.campaigns.names import table_command
from pipwise.campaigns.orders import Order, Request
from pipwise.campaigns.present import Present, later_seed
from pipwise.campaigns.records import Entry, Record, Seating, Told, Unfinished, changes_between, now
from pipwise.campaigns.store import Book, Store
from pipwise.errors import PipwiseError, Remedy, joined
from pipwise.language.advice import Advice
from pipwise.language.pauses import Handful, Roll
from pipwise.language.spellings import find
from pipwise.limits import Limits, Progress
from pipwise.plays.chance import as_seed
from pipwise.plays.match import is_forced
from pipwise.plays.players import Part, Player, parts_of
from pipwise.plays.veils import TABLE


class Turn(Acting):
    """With `hold`, other processes leave this action alone for as long as this one lives.

    `seating` is saved with the dice, for whoever resumes the action.
    """

    def __init__(
        self,
        store: Store,
        shelf: Shelf,
        request: Request,
        player: Player,
        *,
        seed: int | None = None,
        advise: bool = False,
        audience: Collection[int] = (),
        hold: bool = False,
        seating: Seating | None = None,
        limits: Limits | None = None,
        progress: Progress | None = None,
    ) -> None:
        store.require()
        with store.reading() as book:
            present, waiting = Present(shelf, book), broken_off(book)
            self.resumed = to_resume(shelf, present, request, waiting, store.name)
            if self.resumed:
                present = Present(shelf, book, self.resumed.key)
                request = Request(self.resumed.actor, self.resumed.action, self.resumed.settings)
        self._store, self._shelf, self._hold, self._records = store, shelf, hold, present.records
        order = Order(shelf, Cast(self._records), request)
        self._rivals = [each for each in present.halted if each.unfinished in waiting and each.order.game is order.game]
        self.seating = seating or (self.resumed.seating if self.resumed else None)
        self._saved, self._taken = self.resumed, False
        self.entry: Entry | None = None
        """The log's entry, once the action is done."""
        seed = self.resumed.seed if self.resumed and seed is None else as_seed(seed)
        recalled, sealed = (self.resumed.answers, self.resumed.sealed) if self.resumed else ([], "")
        super().__init__(order, recalled, seed, player, advise, audience, limits, progress, sealed)

    def advance(self) -> Part | None:
        """Play on. What this gives back has been saved: the dice so far, or with None the whole action."""
        while not self.entry:
            try:
                if (part := self._play_on()) is None:
                    self.commit()
                elif self._save():
                    return part
                else:
                    self._start_again()
            except PipwiseError:
                self.steps, self.veil = [], None  # What has not been saved is not told.
                raise
        return None

    def _play_on(self) -> Part | None:
        """Typed dice outlast a refusal. A choice that is refused is not kept, so that another can be made."""
        try:
            return self.rehearse()
        except PipwiseError:
            if self._by_hand and self._asked and isinstance(self._asked[1], Roll | Handful):
                with suppress(PipwiseError):
                    self._save()
            raise

    def rehearse(self) -> Part | None:
        """Play on, and write nothing."""
        part = super().advance()
        if not (self._saved and self._saved.answers):
            for rival in self._rivals:  # A long action and another must not both have dice for the same turn.
                if (self.has_checkpoint or rival.checkpoint) and not rival.is_at_checkpoint:
                    raise unsettled(rival.unfinished, self._store.name)
        return part

    def solve(self, side: int) -> list[Advice]:
        if self._by_hand and self.outlook and not self.outlook.solved:  # Typed dice must outlast a long solve.
            self._save()
        return super().solve(side)

    def commit(self) -> bool:
        """Write the finished action. If its sheets have changed meanwhile, be ready to play it again instead.

        The log is for everyone, so it gets only what everyone has seen, and no seed that would tell more.
        """
        told = tuple(Told(step.kind, step.text, step.side) for step in self.view(TABLE))
        with self._store.writing() as book:
            is_current, present = self._is_current(book), Present(self._shelf, book, self.saved_key)
            records = present.records
            if is_current and self._of_game(records) == self._of_game(self._records) and self._fits(records):
                changes = changes_between(records, records | self.changed)
                present.make_way(book, [self.order.game.name], changes)
                seed, names = None if self.veil else self.seed, tuple(self.side_names)
                book.append(entry := Entry(book.length() + 1, now(), self.order.title, told, changes, seed, names))
                if self._saved:
                    book.forget(self._saved)
            else:
                entry = None
        self.entry = entry
        if not entry:
            if self._by_hand:  # The new sheets may refuse the action.
                self._save()
            self._start_again()
        return entry is not None

    def _start_again(self) -> None:
        """On the sheets as they now are, and without the part that has been logged meanwhile.

        Where nothing was saved nothing was told, so best play chooses afresh. The seed gives the same dice.
        """
        answers, sealed = (self.answers(), self.sealed()) if self._saved else ([], "")
        with self._store.reading() as book:
            if self._saved and not self._is_current(book) and (rest := _rest_of(self._saved, book)):
                del answers[: len(self._saved.answers) - len(rest.answers)]
                self._saved, self.seed = rest, rest.seed
            self._records = Present(self._shelf, book, self.saved_key).records
        request = Request(self.order.actor, self.order.action.name, self.order.settings)
        self.take_up(Order(self._shelf, Cast(self._records), request), answers, sealed)

    @property
    def is_saved(self) -> bool:
        """Whether the file holds this as an unfinished action."""
        return self._saved is not None and not (self.entry or self._taken)

    @property
    def saved_key(self) -> str:
        """What the file knows it by, while it holds this as an unfinished action."""
        return self._saved.key if self._saved and self.is_saved else ""

    @property
    def saved_mark(self) -> int:
        """How far it has come there."""
        return mark_of(self._saved) if self._saved and self.is_saved else 0

    @property
    def can_undo(self) -> bool:
        """Whether an answer has been given since the action was taken up, and the action is not yet written."""
        return bool(self._by_hand) and not self.entry

    def _of_game(self, records: dict[int, Record]) -> list[Record]:
        return [record for record in records.values() if record.game == self.order.game.name]

    def _fits(self, records: dict[int, Record]) -> bool:
        """Whether a shared sheet that the action begins has an id that is still free."""
        return all(key in self._records or key not in records for key in self.changed)

    def _save(self) -> bool:
        """False if a long action must start again, since its sheets have changed or a part of it has been logged."""
        saved, order, answers, sealed = self._saved, self.order, self.answers(), self.sealed()
        answered = any(not is_forced(part) for pause, _ in self.history for part in parts_of(pause))
        begun = answered or bool(sealed) or self.has_checkpoint
        how = _this_process() if self._hold else "", self.seating, sealed
        if (saved.answers, saved.holder, saved.seating, saved.sealed) == (answers, *how) if saved else not begun:
            return True
        with self._store.writing() as book:
            if not self._is_current(book):
                return False
            present = Present(self._shelf, book, self.saved_key)
            present.make_way(book, [order.game.name])
            key, what = saved.key if saved else token_hex(8), (order.actor, order.action.name, order.settings)
            unfinished = Unfinished(key, order.title, *what, self.seed, answers, book.length(), *how)
            book.keep(unfinished) if begun else book.forget(unfinished)
        self._saved = unfinished if begun else None
        return not self.has_checkpoint or self._of_game(present.records) == self._of_game(self._records)

    def _is_current(self, book: Book) -> bool:
        """Whether the file has the action as it was saved. If someone else has taken it up, that is an error."""
        if not self._saved or self._saved in book.unfinished():
            return True
        if _rest_of(self._saved, book):
            return False
        self._taken = True
        raise PipwiseError(f'"{self.order.title}" has been taken up or dropped elsewhere', "See the log.")


def _rest_of(saved: Unfinished, book: Book) -> Unfinished | None:
    """What is left of an action, if the part before its checkpoint has been logged and nothing else has happened."""
    for each in book.unfinished():
        rest = saved.answers[len(saved.answers) - len(each.answers) :]
        if each == saved._replace(answers=rest, seed=later_seed(saved.seed), after=each.after):
            return each
    return None


def mark_of(unfinished: Unfinished) -> int:
    """Differs once an answer has been given or taken back."""
    return crc32(json.dumps([unfinished.answers, unfinished.sealed]).encode())


def broken_off(book: Book) -> list[Unfinished]:
    """The unfinished actions that no other process is at."""
    return [each for each in book.unfinished() if not _is_held(each.holder)]


def abandon(shelf: Shelf, book: Book, unfinished: Unfinished) -> bool:
    """Forget an action. What it played before its last checkpoint is logged; gives whether there was any such part."""
    present, length = Present(shelf, book), book.length()
    present.make_way(book, [each.order.game.name for each in present.halted if each.unfinished == unfinished])
    book.forget(unfinished)
    return book.length() > length


def latest_broken_off(book: Book, actor: str | None) -> Unfinished:
    waiting = [each for each in broken_off(book) if actor is None or find(actor, [each.actor])]
    if not waiting:
        raise PipwiseError("no action" + f" of {actor}" * bool(actor) + " has been broken off")
    return waiting[-1]


def to_resume(
    shelf: Shelf, present: Present, request: Request, waiting: list[Unfinished], file: str
) -> Unfinished | None:
    """The broken-off action that a request goes on with. An actor must finish one, or reach a checkpoint, first."""
    cast = Cast(present.records)
    actor = cast.actor(shelf, request.actor)
    own = [each for each in waiting if each.actor == (actor.name if actor.is_named else actor.game)]
    for unfinished in own[::-1]:
        try:
            order = Order(shelf, cast, request._replace(settings={**unfinished.settings, **request.settings}))
        except PipwiseError as error:
            if request.action == unfinished.action:
                error.hint = joined("\n", [error.hint, "It was broken off before. " + _ways(unfinished, file)])
                raise
            continue
        if (order.action.name, order.settings) == (unfinished.action, unfinished.settings):
            return unfinished
    if in_the_way := [each for each in own if each.key not in present.at_checkpoints]:
        raise unsettled(in_the_way[-1], file)
    return None


def unsettled(unfinished: Unfinished, file: str) -> PipwiseError:
    message = f'"{unfinished.title}" was broken off, and must be settled first'
    return PipwiseError(message, _ways(unfinished, file))


def resume_hint(file: str, actor: str, *flags: str) -> str:
    return table_command(file, "resume", *flags, *["--"] * actor.startswith("-"), actor)


def _ways(unfinished: Unfinished, file: str) -> str:
    finish, drop = (resume_hint(file, unfinished.actor, *flags) for flags in ((), ("--drop",)))
    return Remedy.SETTLE(finish=finish, drop=drop)


def _this_process(pid: int = 0) -> str:
    """What tells a living process from a later one with the same number."""
    import psutil

    try:
        process = psutil.Process(pid or os.getpid())
        alive = process.status() != psutil.STATUS_ZOMBIE
        return f"{process.pid} {process.create_time():.0f} {platform.node()}" * alive
    except (psutil.Error, OverflowError):
        return ""


def _is_held(holder: str) -> bool:
    number = holder.partition(" ")[0]
    return number.isdecimal() and int(number) != os.getpid() and _this_process(int(number)) == holder
