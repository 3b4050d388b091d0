"""One play that can stop for a person, go on, and be taken back.

Nothing waits inside the rule. To go on, the rule is run again from its start with the answers given so far, so a
match can be driven by a terminal, a web page or a saved log alike.
"""

import io
from collections.abc import Collection, Hashable, Sequence
from contextlib import ExitStack, redirect_stdout
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

from pipwise.dice.exact import Exact
from pipwise.errors import PipwiseError, without_addresses
from pipwise.language import verbs
from pipwise.language.advice import Advice
from pipwise.language.aims import Aim
from pipwise.language.labels import Lineup, has_records
from pipwise.language.outcomes import settled
from pipwise.language.pauses import Audience, Choice, Handful, Pause, Picks, Reveal, sees
from pipwise.language.reach import Reach
from pipwise.language.seats import by_side
from pipwise.plays.cast import Cast
from pipwise.plays.onlookers import Onlooker
from pipwise.plays.players import Part, Player, Wait, by_lot, offered, parts_of
from pipwise.plays.reruns import Reruns
from pipwise.plays.runner import Runner, Terms, Unsolved
from pipwise.plays.sides import names_in
from pipwise.plays.steps import Step, as_seen, kind_of, score_step, show_step
from pipwise.plays.variables import every_variable
from pipwise.plays.veils import TABLE, Veil, may_hide
from pipwise.plays.worlds import unheard


class _Answered(NamedTuple):
    picks: Picks
    steps: list[Step]
    told: str
    """The answer as a trail tells it."""


class Match(Runner):
    """Call `advance`; while it gives a part, `give` the answer and advance again. `outcome` and `total` then hold.

    `player` is asked first about every part. What it leaves goes to the seed, a policy or best play.
    `audience` has the sides that people take, from whom secrets are kept. With None, all may be told.
    """

    def __init__(
        self, terms: Terms, seed: int, player: Player, advise: bool = False, audience: Collection[int] | None = None
    ) -> None:
        super().__init__(terms)
        self.seed, self.audience = seed, audience
        self._player = player
        self._advise = advise
        self._muted = ExitStack()
        self.start_over()

    def start_over(self) -> None:
        """Forget every answer."""
        self.steps: list[Step] = []
        """All of them, secrets too. People are told a `view`."""
        self._at_dice = False
        self.veil: Veil | None = None
        """From the first hidden pause on."""
        self.outcome: Any = None
        self.finished = False
        self.pause: Pause | None = None
        """The pause that play stopped at. What `advance` gives is this, or one side of it."""
        self._answered: list[_Answered] = []
        self._shapes: list[object] = []
        self._given: dict[tuple[int, int], Picks | None] = {}
        self._asked: tuple[tuple[int, int], Part] | None = None
        self._by_hand: list[tuple[int, int]] = []
        self._heard = -1
        self._cast = Cast(_variables)
        self._onlooker = self.terms.onlooker or cache(partial(Onlooker, self._reruns))

    @cached_property
    def side_names(self) -> Sequence[str]:
        """Who each side is, where that is known. Whoever knows better may set it."""
        return names_in(self.terms.rule, self.terms.values)

    def _reruns(self) -> Reruns:
        return Reruns(self.terms)

    def advance(self) -> Part | None:
        """Play on until the player waits, and give the part that it waits at. None when the play is over."""
        while True:
            self.steps, self.veil, self.finished, self._at_dice = [], None, False, False
            self._cast = Cast(_variables)
            try:
                with self.running() as watch, self._muted:
                    watch.status = self._status
                    if self._heard >= 0:  # What the rule prints on its way back here has been seen.
                        self._muted.enter_context(redirect_stdout(io.StringIO()))
                    self.outcome = self.run()
            except Unsolved as unsolved:
                self.solve(unsolved.side)
            except Wait:
                assert self._asked
                if self._can_be_asked(self._asked[1]):
                    self._at_dice = not isinstance(self._asked[1], Choice)
                    return self._asked[1]
                self._given[self._asked[0]] = None
            except PipwiseError as error:
                if self.veil and self.audience is not None:
                    error.trail = [step.text for step in self.view(self.eyes()) if step.kind not in ("say", "score")]
                raise
            else:
                if len(self.history) < len(self._shapes):
                    raise _changed()
                self.finished, self.pause = True, None
                return None

    def told(self, at: int) -> str:
        """As it was told then, whatever has since become of its objects."""
        return self._answered[at].told

    def _status(self) -> str:
        return "Playing" if self.veil else f"Playing: {len(self.history):,} rolls and choices so far"

    def _can_be_asked(self, part: Part) -> bool:
        """Real dice are for one who sees the result, and who knows already which dice they are."""
        if isinstance(part, Choice) or not self.veil or (side := self.eyes(part)) is None:
            return True
        return sees(side, part.seen_by) and self.veil.knows_dice(side)

    def give(self, picks: Picks | None) -> None:
        """Answer the part that `advance` gave. None leaves it to the seed, a policy or best play."""
        assert self._asked
        self._given[self._asked[0]] = picks
        self._by_hand.append(self._asked[0])

    def undo(self) -> bool:
        """Take back the last answer that was given, and all that came of it. False if there is none."""
        if not self._by_hand:
            return False
        last = self._by_hand.pop()
        self._given = {at: picks for at, picks in self._given.items() if at < last}
        del self._answered[last[0] :], self._shapes[last[0] + 1 :]
        self._heard = last[0]
        return True

    def worths(self, side: int) -> tuple[Advice, ...]:
        """The options of `side` where play has stopped. Each worth includes the score so far, unless that is hidden."""
        return self._with_total(self.solve(side), side)

    @property
    def scores(self) -> tuple[Exact, ...] | None:
        """Each side's score so far, where each has one of its own."""
        return by_side(self.total, sides) if (sides := self.terms.aim.sides) else None

    @property
    def score_so_far(self) -> Exact:
        """Side 0's, where each side has one of its own."""
        return self.scores[0] if self.scores else self.total

    def pickers(self, people: Collection[int]) -> list[int]:
        """Those of `people` who have a pick to make at the reveal where play has stopped, in the order of asking."""
        parts = self.pause if isinstance(self.pause, Reveal) else ()
        return [part.side for part in parts if part.side in people and not is_forced(part)]

    def held_picks(self) -> dict[int, Picks]:
        """The secret picks made so far at the reveal where play has stopped, each by its place in the rule's list.

        They are not yet in the history. To go on with them in another match, have its player give them again.
        """
        here = len(self.history)
        return {part: picks for (at, part), picks in self._given.items() if at == here and picks}

    # What people may know.

    @property
    def reach(self) -> Reach:
        """The code that is played."""
        return self.sameness.reach

    @property
    def hides(self) -> bool:
        """Whether the rule has secrets, as far as can be told by now."""
        return self.has_secrets or may_hide(self.reach)

    @property
    def has_secrets(self) -> bool:
        """Whether anything has been kept from a side in this play."""
        return self.veil is not None or any(step.seen_by is not None for step in self.steps)

    @property
    def told_seed(self) -> int | None:
        """None where the seed would give secrets away."""
        return None if self.audience is not None and self.hides else self.seed

    @property
    def hides_score(self) -> bool:
        """Whether the score so far might be a secret."""
        return (
            bool(self.veil) and self.terms.aim.counts_score_calls and (self.reach.open or self.reach.has(verbs.score))
        )

    def eyes(self, part: Part | None = None, holder: int | None = TABLE) -> int | None:
        """Whose view goes with the question `part`, or with the end. Open dice leave the screen with its `holder`."""
        if self.audience is None or len(self.audience) == 1:
            return None if self.audience is None else min(self.audience)
        if not (self.audience and part and self.has_secrets):
            return TABLE
        return part.side if isinstance(part, Choice) else part.seen_by[0] if part.seen_by else holder

    def view(self, side: int | None) -> list[Step]:
        """The steps so far as a side, or the `TABLE`, is told them. For None, all of them."""
        if side is None:
            return self.steps
        steps = [step for step in self.steps[: self.veil.open_steps if self.veil else None] if sees(side, step.seen_by)]
        if not self.veil:
            return steps
        told = self.veil.steps(side, is_over=self.finished, at_dice=self._at_dice)
        return steps + [step for step in told if step.kind != "score" or self.terms.aim.counts_score_calls]

    def lineup(self, part: Part) -> Lineup:
        """The words for the options or faces where play has stopped."""
        return self.side_by_side(offered(part))

    def side_by_side(self, values: Sequence[Any]) -> Lineup:
        """After a hidden pause, which object is which may be a secret, so the words go by the values alone."""
        return Lineup(values, sorts=True) if self.veil else self._cast.lineup(values)

    def _name(self, values: Sequence[Any], at: int) -> str:
        return self.side_by_side(values).name(at)

    def last_looks(self) -> list[int]:
        """Of several people at the end, those to whom something private has come since they last had to choose."""
        return [side for side in sorted(self.audience or ()) if len(self.audience or ()) > 1 and self._has_news(side)]

    def _has_news(self, side: int) -> bool:
        steps, parts = self.view(side), (part for pause, _ in self.history for part in parts_of(pause))
        told = (at for at, step in enumerate(steps) if step.side == side and step.kind != "score")
        own = (part for part in parts if isinstance(part, Choice) and part.side == side)
        since = max((at + 1 for at, part in zip(told, own, strict=False) if not is_forced(part)), default=0)
        return any(step.seen_by for step in steps[since:])

    def shows_sides(self, side: int | None) -> bool:
        """Whether the rule has several, or side 1 has a part in the view of `side` or at a reveal that it faces."""
        if self.terms.aim.sides:
            return self.terms.aim.sides > 1
        is_asked = side in (0, 1) and not self.finished
        at_reveal = self.at_reveal(side or 0) if is_asked else isinstance(self.pause, Reveal)
        return at_reveal or any(step.side for step in self.view(side))

    def at_reveal(self, side: int) -> bool:
        """Whether play has stopped at a reveal, and the side that is asked there may know it."""
        return self.veil.knows_reveal(side) if self.veil else isinstance(self.pause, Reveal)

    # Advice.

    def is_chance(self, advice: Sequence[Advice]) -> bool:
        """Whether these worths are chances."""
        in_range = all(-1e-9 <= (each.worth or 0) <= 1 + 1e-9 for each in advice)
        return in_range and self.advised_aim.all_yes_or_no and not (self.hides_score or self.scored)

    def wants_lowest(self, side: int | None) -> bool:
        """Whether a lower worth is better for `side`."""
        return self.advised_aim.minimize != (side is not None and side != self.scoring_side(side))

    def scoring_side(self, side: int) -> int:
        """Whose score the advice to `side` gives."""
        return side if self.advised_aim.sides else 0

    @property
    def advised_aim(self) -> Aim:
        """What the advice plays for."""
        return self.terms.aim

    def _with_total(self, advice: list[Advice], side: int) -> tuple[Advice, ...]:
        total = 0 if self.veil else self.scores[side] if self.scores else self.total
        return tuple(each if each.worth is None else each._replace(worth=each.worth + total) for each in advice)

    def _follow(self, side: int) -> list[Advice]:
        with redirect_stdout(io.StringIO()):  # Solving runs the rule's prints too.
            return super()._follow(side)

    # What the rule calls.

    def score(self, amount: Exact) -> None:
        super().score(amount)
        if not amount or not self.terms.aim.counts_score_calls or self._halt:
            return
        if totals := self.scores:
            amounts = enumerate(by_side(amount, len(totals)))
            self.steps += [score_step(own, totals[side], side) for side, own in amounts if own]
        else:
            self._remark(score_step(amount, self.total))

    def say(self, text: str) -> None:
        if self._halt:
            return
        if isinstance(text, verbs.Said) and has_records(text.value):
            text = self._in_full((text.value,))[0]
        self._remark(Step("say", without_addresses(str(text)) if self.veil else self._cast.retold(str(text))))

    def _in_full(self, values: Sequence[Any]) -> list[str]:
        if not self.veil:
            self._cast.meet(values)
        return list(map(self.side_by_side(()).line, values))

    def _remark(self, step: Step) -> None:
        self.steps.append(step._replace(seen_by=()) if self.veil else step)

    def show(self, values: tuple[Any, ...], to: Audience) -> None:
        if values and not self._halt:
            self.steps.append(show_step(list(map(as_seen, values)), self._in_full(values), to))
            if self.veil:
                self.veil.show(values, to)

    def answer(self, pause: Pause) -> Picks:
        at = len(self.history)
        if at == len(self._shapes):
            self._shapes.append(_shape(pause))
        elif self._shapes[at] != _shape(pause):
            raise _changed()
        if pause.seen_by is not None and not self.veil:
            self.veil = Veil([picks for _, picks in self.history], len(self.steps), self._onlooker)
            if self.audience is not None:
                self._muted.enter_context(unheard())
        if self.veil:
            self.veil.come_to(pause)
        elif not isinstance(pause, Handful):
            for part in parts_of(pause):
                self._cast.meet(offered(part), isinstance(part, Choice))
        if at == len(self._answered):
            self.pause, self._heard = pause, at
            self._answered.append(self._first_answer(at, pause))
        if self.veil:
            self.veil.answer(pause, self._answered[at].picks, self._answered[at].steps)
        if at == self._heard and not (self.veil and self.audience is not None):
            self._muted.close()
        self.steps += self._answered[at].steps
        return self._answered[at].picks

    def _first_answer(self, at: int, pause: Pause) -> _Answered:
        parts = parts_of(pause)
        given = [self._from_player((at, number), part) for number, part in enumerate(parts)]
        self.random.seed(f"{self.seed}:{at}")  # The same dice come up after an undo, whoever made the choices.
        picks: Picks = ()
        steps = []
        for part, own in zip(parts, given, strict=True):
            if isinstance(part, Choice):
                own = own or (self.pick(part),)
                advised = self._advise and len(part.options) > 1 and part.side not in self.terms.policies
                advice = self._with_total(self.advice(part.side), part.side) if advised else ()
                option = settled(part.options[own[0]])
                labels = tuple(self.lineup(part).lines) if advice else ()
                told = part.tell(own, self._name), option, part.side, advice, part.seen_by, labels
                steps.append(Step("choice" if part is pause else "reveal", *told))
            else:
                own = own or by_lot(part, self)
                if own:
                    steps.append(
                        Step(kind_of(part), part.tell(own, self._name), part.answer(own), seen_by=part.seen_by)
                    )
            picks += own
        return _Answered(picks, steps, steps[0].text if len(steps) == 1 else pause.tell(picks, self._name))

    def _from_player(self, at: tuple[int, int], part: Part) -> Picks | None:
        if is_forced(part):
            return None
        if at not in self._given:
            try:
                self._given[at] = self._player(part, self)
            except Wait as wait:
                self._asked = at, part
                self.halt(wait)
        return self._given[at]


def _variables() -> dict[Hashable, Any]:
    return every_variable(Runner.run.__code__)


def is_forced(part: Part) -> bool:
    """Whether there is only one answer, so that nobody need be asked."""
    if isinstance(part, Choice):
        return len(part.options) == 1
    if isinstance(part, Handful) and (not part.size or (part.drawn and part.size == part.die.total)):
        return True
    return len(part.die.faces) == 1


def _shape(pause: Pause) -> object:
    """What must be the same when a pause is met again, for its picks to mean the same."""
    return [
        (part.side, len(part.options)) if isinstance(part, Choice) else (part.name, part.die.weights)
        for part in parts_of(pause)
    ]


def _changed() -> PipwiseError:
    return PipwiseError(
        "the rule went another way when it was run again with the same dice and choices",
        "A rule must get all its chance from roll, pool and draw, and must not change a global.",
    )
