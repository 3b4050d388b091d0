"""Finds a policy that reads what its side cannot know, in a rule that may be far too large to explore.

Some plays are made by the policy against random play. Each is made again with another answer at a hidden pause, and
with answers that look the same to the side at the others. Where the side has seen the same, the policy must find the
same values. The seed and the work are fixed, so the verdict depends on nothing but the rule and the policy.
"""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from pipwise.errors import PipwiseError, Place
from pipwise.language.aims import Aim
from pipwise.language.blame import users_place
from pipwise.language.pauses import Audience, Choice, Pause, Picks, Reveal, sees
from pipwise.language.policies import Policy
from pipwise.language.sights import Showing, Sight, asked, has_hidden_parts, look_of, seen, shown_to
from pipwise.plays.players import Halt, Part, by_lot, following, parts_of
from pipwise.plays.runner import Runner, Terms
from pipwise.plays.veils import may_hide
from pipwise.plays.worlds import answers_like, every_answer, in_rule_order, parts_as_seen, unheard

_MOST_PAUSES, _MOST_PLAYS, _LONGEST_PLAY = 8_000, 200, 200
_MOST_TRIED = 1_000
"""A hidden pause with no more answers than this has each of them tried, once."""

OPTIONS = "a part of an option"


def peek_error(policy: Policy, name: str, side: int, place: Place | None, trail: list[str]) -> PipwiseError:
    return PipwiseError(
        f"the policy {policy.name} reads {name}, which side {side} cannot know here",
        "A policy may read only what its side has seen. If only a part of the variable is secret, have the"
        " rule keep what the side knows in a variable of its own.",
        place,
        trail,
    )


def refuse_peeks(terms: Terms) -> None:
    for side, policy in terms.policies.items():
        if not policy.is_blind and may_hide((prober := _Prober(terms, side)).sameness.reach):
            with unheard(), prober.running():
                prober.probe()


class _Stop(Halt):
    """The play is of no more use."""


class _Peek(Halt):
    def __init__(self, name: str) -> None:
        self.name = name


class _Model(NamedTuple):
    """A play to be like."""

    answers: list[Picks]
    """The first ones."""
    sights: list[Sight]


class _Prober(Runner):
    def __init__(self, terms: Terms, side: int) -> None:
        super().__init__(terms._replace(aim=Aim(terms.rule, terms.values, terms.aim.goal)))  # An aim notes its worths.
        self.random.seed(0)
        self._side, self._policy = side, terms.policies[side]
        self._pauses = 0
        self._knowledge: dict[tuple[int, Sight], int] = {}
        """Numbers each run of sights, by the run before its last."""
        self._read: dict[int, dict[str, object]] = {}
        self._tried: set[Hashable] = set()

    def probe(self) -> None:
        for _ in range(_MOST_PLAYS):
            self._play(_Model([], []))
            for twin in self._twins(self.history, self._sights):
                self._play(twin)

    def _twins(self, history: list[tuple[Pause, Picks]], sights: list[Sight]) -> Iterator[_Model]:
        hidden = [at for at, (pause, _) in enumerate(history) if not sees(self._side, pause.seen_by)]
        self.random.shuffle(hidden)
        for at in hidden:
            part, before = parts_of(history[at][0])[0], [picks for _, picks in history[:at]]
            shape = len(part.options) if isinstance(part, Choice) else (part.name, part.die.weights)
            room = min(_MOST_TRIED, (_MOST_PAUSES - self._pauses) // (2 * len(history)))
            answers = None if (at, shape) in self._tried else every_answer(part, room)
            self._tried.add((at, shape))
            yield from (_Model([*before, picks], sights) for picks in answers or [by_lot(part, self)])

    def _play(self, model: _Model) -> None:
        self._model, self._sights, self._known, self.history = model, list[Sight](), -1, []
        if self._pauses < _MOST_PAUSES:
            try:
                with suppress(_Stop, PipwiseError):
                    self.run()
            except _Peek as peek:
                place = users_place(peek.__traceback__)
                raise peek_error(self._policy, peek.name, self._side, place, self.trail()) from None

    def _see(self, sights: Iterable[Sight]) -> None:
        for sight in sights:
            if self._model.answers and self._model.sights[len(self._sights) :][:1] != [sight]:
                self.halt(_Stop())
            self._sights.append(sight)
            self._known = self._knowledge.setdefault((self._known, sight), len(self._knowledge))

    def show(self, values: tuple[Any, ...], to: Audience) -> None:
        self._see(shown_to([Showing.of(values, to)], self._side))

    def answer(self, pause: Pause) -> Picks:
        self._pauses += 1
        if len(self.history) >= _LONGEST_PLAY:
            self.halt(_Stop())
        self._see(asked(pause, self._side))
        for part in parts_of(pause):
            if isinstance(part, Choice) and part.side == self._side and part.options[1:]:
                self._compare(part)
        picks = self._picks(pause)
        self._see(seen(pause, picks, self._side))
        return picks

    def _compare(self, choice: Choice) -> None:
        variables = self.variables(self._policy.reads)
        looks: dict[str, object] = {name: look_of(value, by_words=False) for name, value in variables.items()}
        looks[OPTIONS] = has_hidden_parts(choice) and self._policy.decide(choice, variables)
        first = self._read.setdefault(self._known, looks)
        for name in (*self._policy.reads, OPTIONS):
            if first.get(name) != looks.get(name):
                self.halt(_Peek(name))

    def _freely(self, part: Part) -> Picks:
        is_own = isinstance(part, Choice) and part.side == self._side
        return (following(self._policy)(part, self) if is_own else None) or by_lot(part, self)

    def _picks(self, pause: Pause) -> Picks:
        if len(self.history) < len(self._model.answers):
            return self._model.answers[len(self.history)]
        if not (self._model.answers and sees(self._side, pause.seen_by)):
            return sum(map(self._freely, parts_of(pause)), ())
        wanted = self._model.sights[len(self._sights) :][: 1 + isinstance(pause, Reveal)]
        parts = parts_as_seen(pause, self._side)
        found = [answers_like(part, sight, self._side) for part, sight in zip(parts, wanted, strict=False)]
        if len(found) < len(parts) or not all(found):
            self.halt(_Stop())
        return in_rule_order(pause, self._side, sum(map(self.random.choice, found), ()))
