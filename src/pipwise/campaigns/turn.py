"""One action from start to end, with the file.

No lock is held while a person thinks. The action is played on the sheets as they were read, and is written in one
transaction if those are still the same; otherwise it is played again, with the same dice, on the new ones. Before a
person is asked anything, the dice so far are saved.
"""

import os
import platform
from collections.abc import Collection
from contextlib import suppress
from secrets import token_hex

from pipwise.campaigns.actions import Acting
from pipwise.campaigns.cast import Cast
from pipwise.campaigns.games import Shelf
from pipwise.campaigns.names import table_command
from pipwise.campaigns.orders import Order, Request
from pipwise.campaigns.records import Entry, Record, Told, Unfinished, changes_between, now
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
    """With `hold`, other processes leave this action alone for as long as this one lives."""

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
        limits: Limits | None = None,
        progress: Progress | None = None,
    ) -> None:
        store.require()
        with store.reading() as book:
            self._records, waiting = book.records(), broken_off(book)
        self._store, self._shelf, self._hold = store, shelf, hold
        order, self.resumed = _take_up(shelf, Cast(self._records), request, waiting, store.name)
        self._saved, self._taken = self.resumed, False
        self.entry: Entry | None = None
        """The log's entry, once the action is done."""
        seed = self.resumed.seed if self.resumed and seed is None else as_seed(seed)
        recalled = self.resumed.answers if self.resumed else ()
        super().__init__(order, recalled, seed, player, advise, audience, limits, progress)

    def advance(self) -> Part | None:
        """Play on. What this gives back has been saved: the dice so far, or with None the whole action."""
        while not self.entry:
            try:
                if (part := self._play_on()) is not None:
                    self._save()
                    return part
                self.commit()
            except PipwiseError:
                self.steps, self.veil = [], None  # What has not been saved is not told.
                raise
        return None

    def _play_on(self) -> Part | None:
        """Typed dice outlast a refusal. A choice that is refused is not kept, so that another can be made."""
        try:
            return super().advance()
        except PipwiseError:
            if self._by_hand and self._asked and isinstance(self._asked[1], Roll | Handful):
                with suppress(PipwiseError):
                    self._save()
            raise

    def rehearse(self) -> Part | None:
        """Play on, and write nothing."""
        return super().advance()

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
            self._check_still_ours(book)
            records = book.records()
            if not (fresh := self._of_game(records) == self._of_game(self._records) and self._fits(records)):
                self._records = records
            else:
                changes = changes_between(records, records | self.changed)
                entry = Entry(
                    book.length() + 1, now(), self.order.title, told, changes, None if self.veil else self.seed
                )
                book.append(entry)
                if self._saved:
                    book.forget(self._saved)
        if fresh:
            self.entry = entry
        else:
            if self._by_hand:  # The new sheets may refuse the action.
                self._save()
            # Where nothing was saved nothing was told, so best play chooses afresh. The seed gives the same dice.
            request = Request(self.order.actor, self.order.action.name, self.order.settings)
            self.take_up(Order(self._shelf, Cast(records), request), self.answers() if self._saved else ())
        return fresh

    @property
    def is_saved(self) -> bool:
        """Whether the file holds this as an unfinished action."""
        return self._saved is not None and not (self.entry or self._taken)

    @property
    def saved_key(self) -> str:
        """What the file knows it by, while it holds this as an unfinished action."""
        return self._saved.key if self._saved and self.is_saved else ""

    @property
    def can_undo(self) -> bool:
        """Whether an answer has been given since the action was taken up, and the action is not yet written."""
        return bool(self._by_hand) and not self.entry

    def _of_game(self, records: dict[int, Record]) -> list[Record]:
        return [record for record in records.values() if record.game == self.order.game.name]

    def _fits(self, records: dict[int, Record]) -> bool:
        """Whether a shared sheet that the action begins has an id that is still free."""
        return all(key in self._records or key not in records for key in self.changed)

    def _save(self) -> None:
        begun = any(not is_forced(part) for pause, _ in self.history for part in parts_of(pause))
        holder = _this_process() if self._hold else ""
        saved, order, answers = self._saved, self.order, self.answers()
        if (saved.answers, saved.holder) == (answers, holder) if saved else not begun:
            return
        with self._store.writing() as book:
            self._check_still_ours(book)
            key, what = saved.key if saved else token_hex(8), (order.actor, order.action.name, order.settings)
            unfinished = Unfinished(key, order.title, *what, self.seed, answers, book.length(), holder)
            book.keep(unfinished) if begun else book.forget(unfinished)
        self._saved = unfinished if begun else None

    def _check_still_ours(self, book: Book) -> None:
        if self._saved and self._saved not in book.unfinished():
            self._taken = True
            raise PipwiseError(f'"{self.order.title}" has been taken up or dropped elsewhere', "See the log.")


def broken_off(book: Book) -> list[Unfinished]:
    """The unfinished actions that no other process is at."""
    return [each for each in book.unfinished() if not _is_held(each.holder)]


def latest_broken_off(book: Book, actor: str | None) -> Unfinished:
    waiting = [each for each in broken_off(book) if actor is None or find(actor, [each.actor])]
    if not waiting:
        raise PipwiseError("no action" + f" of {actor}" * bool(actor) + " has been broken off")
    return waiting[-1]


def _take_up(
    shelf: Shelf, cast: Cast, request: Request, waiting: list[Unfinished], file: str
) -> tuple[Order, Unfinished | None]:
    """The order, and the broken-off action that it goes on with. An actor must finish one before starting another."""
    actor = cast.actor(shelf, request.actor)
    own = [each for each in waiting if each.actor == (actor.name if actor.is_named else actor.game)]
    if not own:
        return Order(shelf, cast, request), None
    for unfinished in reversed(own):
        try:
            order = Order(shelf, cast, request._replace(settings={**unfinished.settings, **request.settings}))
        except PipwiseError as error:
            if request.action == unfinished.action:
                error.hint = joined("\n", [error.hint, "It was broken off before. " + _ways(unfinished, file)])
                raise
            continue
        if (order.action.name, order.settings) == (unfinished.action, unfinished.settings):
            return order, unfinished
    raise unsettled(own[-1], file)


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
