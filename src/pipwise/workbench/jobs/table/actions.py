"""Plays an action. The file holds the dice so far, so a worker that is lost costs only what it had solved."""

from collections.abc import Mapping
from typing import NamedTuple

from pipwise.campaigns.campaign import request_for
from pipwise.campaigns.open_campaign import OpenCampaign
from pipwise.campaigns.records import Entry, Seating
from pipwise.errors import PipwiseError
from pipwise.language.pauses import Choice
from pipwise.plays.players import Part, View, Wait
from pipwise.workbench.hints import for_page
from pipwise.workbench.jobs.faces import Line, logged_line
from pipwise.workbench.jobs.scenes import Scene, Screen, Seats, advised, ask_of, next_screen, read_answer, story_of
from pipwise.workbench.jobs.table.campaign_file import Place, open_campaign
from pipwise.workbench.jobs.table.edits import free_to_take, typed
from pipwise.workbench.jobs.table.overview import change_words
from pipwise.workbench.worker import Work

_LOOKED_BACK = 1000


class Doing(NamedTuple):
    """One action at the table."""

    name: str
    """Differs between any two sittings."""
    actor: str
    action: str
    values: Mapping[str, str]
    seed: int
    after: int
    """The length of the log before it."""
    title: str = ""
    key: str = ""
    """What the file knows it by, while it is unfinished there."""
    mark: int = 0
    """How far it has come there."""


class Reply(NamedTuple):
    """What a person did."""

    key: str
    """That of the question."""
    text: str | None
    """The answer, or None to take back the one before."""


def _seating(seats: Seats) -> Seating:
    return Seating(sorted(seats.people), seats.real_dice, seats.advise)


class _Sitting:
    def __init__(self, work: Work, campaign: OpenCampaign, doing: Doing, seats: Seats) -> None:
        self.name, self.seats = doing.name, seats
        self.screen = Screen()
        self.typed: dict[int, str] = {}
        request = request_for(doing.actor, doing.action, typed(doing.values), None)
        self.turn = campaign.turn(
            request,
            self._player,
            seed=None if doing.key else doing.seed,
            seating=_seating(seats),
            audience=seats.people,
            limits=work.limits,
            progress=work.progress,
        )
        self.order = self.turn.order

    def _player(self, part: Part, view: View) -> None:
        if self.seats.waits_for(part):
            raise Wait
        self.typed[len(view.history)] = ""

    def hear(self, part: Part | None, reply: Reply) -> str:
        """Gives what is wrong with the reply, if anything."""
        if not (ask := ask_of(self.turn, part, self.screen)) or ask.key != reply.key:
            return ""
        if reply.text is None:
            return (
                ""
                if part is None or self.turn.undo()
                else "There is nothing more to take back. Drop the action instead."
            )
        if screen := self.screen.after(ask):
            self.screen = screen
            return ""
        assert part is not None
        try:
            self.turn.give(read_answer(part, reply.text, self.turn.lineup(part)))
        except PipwiseError as error:
            return for_page(error.sentence)
        self.typed[ask.spot.pause] = reply.text
        return ""

    def figures(self, is_chance: bool) -> str:
        assert self.turn.last_advised
        return self.turn.last_advised.heading(is_chance)


def act(work: Work, place: Place, doing: Doing, seats: Seats, reply: Reply | None) -> tuple[Doing, Scene]:
    """Play on until a person is asked. Run twice, it answers no second question and does no second action."""
    sitting: _Sitting | None = work.memory.pop("sitting", None)
    if not sitting or sitting.name != doing.name:
        campaign = open_campaign(work, place)
        if entry := _done_already(campaign, doing):
            story = [logged_line(*step) for step in entry.steps]
            return doing, Scene([entry.title], story, None, _ending(entry), entry.seed, False, names=entry.sides)
        sitting = _Sitting(work, campaign, doing, seats)
    turn, refusal = sitting.turn, ""
    if reply:
        refusal = sitting.hear(turn.advance(), reply)
    sitting.seats, turn.audience, turn.seating = seats, seats.people, _seating(seats)
    part = turn.advance()
    if sitting.order is not turn.order:  # It has started again, and the dice may have moved up.
        sitting.order, sitting.typed = turn.order, {}
    sitting.screen = next_screen(turn, part, sitting.screen)
    work.memory["sitting"] = sitting
    doing = doing._replace(title=turn.order.title, key=turn.saved_key, mark=turn.saved_mark, seed=turn.seed)
    ask = ask_of(turn, part, sitting.screen, refusal)
    ending = _ending(turn.entry) if turn.entry else []
    story = story_of(turn, part, sitting.screen, sitting.typed.get)
    story += [Line("say", aside)] if (aside := turn.set_aside()) else []
    scene = Scene([doing.title], story, ask, ending, turn.told_seed, turn.can_undo, names=turn.side_names)
    if not (ask and ask.options and seats.advise and isinstance(part, Choice)):
        return doing, scene
    if turn.outlook and not turn.outlook.solved:
        work.partial((doing, scene))
    return doing, scene._replace(ask=advised(turn, ask, part, sitting.figures))


def _ending(entry: Entry) -> list[str]:
    return ["Done, and written in the log", *(change_words(entry) or ["No sheet has changed."])]


def _done_already(campaign: OpenCampaign, doing: Doing) -> Entry | None:
    """The action's entry, if a worker wrote that and was lost before it could say so. One with secrets has no seed."""
    campaign.store.require()
    campaign.store.check_writable()
    with campaign.store.reading() as book:
        for entry in book.entries(max(0, min(book.length() - doing.after, _LOOKED_BACK))):
            if (entry.seed, entry.title) in ((doing.seed, doing.title or entry.title), (None, doing.title)):
                return entry
        if doing.key:
            free_to_take(book, doing.key, doing.title)
    return None
