"""Plays one action on the sheets, with advice from the rules that it calls. Nothing here touches the file."""

import io
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from functools import cached_property
from typing import Any

from pipwise.api.plays import terms_of
from pipwise.api.question import pose
from pipwise.campaigns.answers import in_words, picks_for, seal, unseal
from pipwise.campaigns.orders import Opened, Order
from pipwise.campaigns.outlook import Outlook
from pipwise.campaigns.records import Answer, Record
from pipwise.campaigns.sheets import plainly_refusing
from pipwise.language.advice import Advice
from pipwise.language.aims import Aim
from pipwise.language.faces import faces_by
from pipwise.language.pauses import Choice, Pause, Picks, Reveal
from pipwise.language.reach import Reach
from pipwise.language.rules import AnyRule, Rule
from pipwise.language.sheets import Adviser, Scribe, Sheet, adviser, scribe
from pipwise.language.verbs import call_listener
from pipwise.limits import Limits, Progress
from pipwise.plays.match import Match, is_forced
from pipwise.plays.players import Halt, Part, Player, View, by_lot, parts_of
from pipwise.plays.reruns import Reruns
from pipwise.plays.runner import Terms, Unsolved


class Acting(Match):
    """A match whose rule is an action. `recalled` answers are given again for as long as they fit.

    A choice that no rule advises goes, unless a person makes it, to its first option; a secret one to any. A rule
    that is called after a hidden pause gives no advice, since its arguments might hold the secret.
    """

    def __init__(
        self,
        order: Order,
        recalled: Sequence[Answer],
        seed: int,
        player: Player,
        advise: bool,
        audience: Collection[int],
        limits: Limits | None,
        progress: Progress | None,
        sealed: str = "",
    ) -> None:
        super().__init__(_terms(self._carry_out, limits, progress), seed, self._recall, advise, audience)
        self._live_player = player
        self.take_up(order, recalled, sealed)

    def take_up(self, order: Order, recalled: Sequence[Answer], sealed: str = "") -> None:
        """Begin again, on other sheets."""
        self.start_over()
        self.order = order
        self.changed: dict[int, Record] = {}
        """The records as the finished action leaves them."""
        self.outlook: Outlook | None = None
        """The rule that advises where play has stopped."""
        self.last_advised: Outlook | None = None
        self.has_checkpoint = False
        self._opened: Opened = {}
        self._recalled, self._sealed = list(recalled), sealed
        self._unfit: list[Answer] = []
        self._seal_is_unfit = False
        self._outlooks: dict[tuple[Any, ...], Outlook] = {}
        self._calls = self._since = 0

    @cached_property
    def reach(self) -> Reach:
        """The action's code, with the methods of sheets that it names."""
        reach, size = Reach(self.order.action.method, self.order.action.name, {}), 0
        kinds = self.order.game.kinds.values()
        while size < (size := len(reach.names)):
            reach.add_values([getattr(kind, name, None) for kind in kinds for name in reach.names], "a sheet")
        return reach

    def _reruns(self) -> Reruns:
        order = self.order
        return Reruns(_terms(lambda: _carried_out(order, {}, _unadvised, None), self.terms.limits, None))

    def advance(self) -> Part | None:
        with plainly_refusing():
            return super().advance()

    def answers(self) -> list[Answer]:
        """Those of the play so far."""
        return [in_words(pause, picks) for pause, picks in self.history]

    def sealed(self) -> str:
        """The first pick of the reveal where play has stopped, if it has been made."""
        first = self.held_picks().get(0)
        return seal(self.pause, first) if first and isinstance(self.pause, Reveal) else ""

    def set_aside(self) -> str:
        """Words for the recalled answers that no longer fit, if there are any. They give no secret away."""
        unfit = self._unfit + self._recalled[len(self.history) :] * self.finished
        told = [f"{each.asked} -> {' '.join(each.given)}" for each in unfit] + ["a secret pick"] * self._seal_is_unfit
        if not told:
            return ""
        listed = "." if self.hides else f": {'; '.join(told)}."
        return f"The sheets have changed, and what no longer fits has been set aside{listed}"

    def name_sides(self, names: Sequence[str]) -> None:
        if not self.has_secrets:  # Later, the names might depend on one.
            self.side_names = names

    def mark_checkpoint(self, sheet: Sheet, field: str) -> None:
        self.has_checkpoint = True

    def answer(self, pause: Pause) -> Picks:
        """Nobody is asked where there is only one answer, but later dice must not be recalled past one that differs."""
        at, parts = len(self.history), parts_of(pause)
        is_new = at == len(self._answered) and at < len(self._recalled) and all(map(is_forced, parts))
        if is_new and picks_for(self._recalled[at], pause, parts[0]) is None:
            self._forget_from(at)
        return super().answer(pause)

    def _forget_from(self, at: int) -> None:
        self._unfit += self._recalled[at:]
        self._seal_is_unfit |= bool(self._sealed)
        self._recalled, self._sealed = self._recalled[:at], ""

    def _recall(self, part: Part, view: View) -> Picks | None:
        assert self.pause
        at = len(view.history)
        if at < len(self._recalled) and (picks := picks_for(self._recalled[at], self.pause, part)):
            return picks
        if self._sealed and at == len(self._recalled) and (picks := unseal(self._sealed, self.pause, part)):
            self._sealed = ""
            return picks
        self._forget_from(at)
        return self._live_player(part, view)

    def _carry_out(self) -> None:
        self.outlook, self._calls, self._opened = None, 0, {}
        self.changed = _carried_out(self.order, self._opened, self._advised_by, self)

    @contextmanager
    def _advised_by(self, rule: AnyRule, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> Iterator[None]:
        """Where play stops inside the block, the outlook stays, so that advice can be asked for there."""
        self._calls += 1
        key = (self._calls, *(picks for _, picks in self.history))
        if key not in self._outlooks:
            self._outlooks[key] = Outlook(rule, args, kwargs, self.terms.limits, self.terms.progress)
        outer = self.outlook, self._since
        self.outlook = None if self.veil else self._outlooks[key]
        self._since, self.total, self.scored = len(self.history), 0, False
        try:
            with _within(self._outlooks[key]):
                yield
        except Halt:
            outer = self.outlook, self._since
            raise
        finally:
            self.outlook, self._since = outer

    # Advice

    def pick(self, choice: Choice) -> int:
        if self.outlook:
            return super().pick(choice)
        return by_lot(choice, self)[0] if isinstance(self.pause, Reveal) else 0

    def advice(self, side: int) -> list[Advice]:
        if self.outlook and not self.outlook.solved:
            self.halt(Unsolved(side))
        return self.solve(side)

    def solve(self, side: int) -> list[Advice]:
        if not self.outlook:
            return []
        assert self.pause
        with redirect_stdout(io.StringIO()):
            advice = self._outside.run(self.outlook.advice, self.history[self._since :], self.pause, side)
        self.outlook.solved, self.last_advised = True, self.outlook
        return advice

    @property
    def advised_aim(self) -> Aim:
        return self.last_advised.question.aim if self.last_advised else self.terms.aim

    def scoring_side(self, side: int) -> int:
        return self.last_advised.rule.swapped % 2 if self.last_advised else 0


def _terms(work: Callable[[], object], limits: Limits | None, progress: Progress | None) -> Terms:
    """An action is never compiled."""

    def action() -> None:
        work()

    return terms_of(pose(Rule(action, {}), None, None, None), limits, progress)._replace(onlooker=None)


def _carried_out(order: Order, opened: Opened, advised_by: Adviser, listener: Scribe | None) -> dict[int, Record]:
    def call(rule: AnyRule, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> Any:
        with advised_by(rule, args, kwargs):
            return rule(*args, **kwargs)

    tokens = adviser.set(advised_by), call_listener.set(call), scribe.set(listener)
    try:
        order.carry_out(opened)
        return order.changed(opened)
    finally:
        adviser.reset(tokens[0])
        call_listener.reset(tokens[1])
        scribe.reset(tokens[2])


def _unadvised(rule: AnyRule, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> AbstractContextManager[None]:
    return _within(Outlook(rule, args, kwargs, None, None))


@contextmanager
def _within(outlook: Outlook) -> Iterator[None]:
    """Faces count as one where they do for the outlook's rule, and the rules called get no outlook of their own."""
    token = call_listener.set(None)
    try:
        with faces_by(outlook.sameness):
            yield
    finally:
        call_listener.reset(token)
