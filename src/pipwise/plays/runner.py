"""Runs a rule from its start to its end, with random dice, and choices by policy or best play."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from pipwise.dice.exact import Exact
from pipwise.errors import LimitError, PipwiseError
from pipwise.language.advice import Advice, Cursor
from pipwise.language.aims import Aim
from pipwise.language.blame import USER_FAULTS, blame, users_place
from pipwise.language.faces import Sameness, faces_by
from pipwise.language.labels import Lineup
from pipwise.language.objects import copy_of, is_constant
from pipwise.language.pauses import Audience, Choice, Pause, Picks, Reveal, Roll
from pipwise.language.policies import Policy
from pipwise.language.rules import AnyRule, call_with_values
from pipwise.language.verbs import hosted
from pipwise.limits import Limits, Progress, Watch, current_limits, past_limit, watched
from pipwise.plays.chance import sample_dice, sample_roll
from pipwise.plays.players import Halt, Part, Player, best_play, following, offered
from pipwise.plays.variables import live_variables

if TYPE_CHECKING:
    from pipwise.plays.onlookers import Onlooker

_LONGEST_TRAIL = 1000
_TRAIL_ENDS = 8


class Terms(NamedTuple):
    """What is played, what for, by whom, and under which limits."""

    rule: AnyRule
    values: Mapping[str, Any]
    aim: Aim
    policies: Mapping[int, Policy]
    cursor: Cursor
    limits: Limits | None
    progress: Progress | None
    onlooker: "Callable[[int], Onlooker] | None" = None
    """Gives the one for each side, in a rule with secrets. By default they run the rule as it is."""


class Unsolved(Halt):
    """Best play is needed for the first time. Solving has its own watcher, so call `Runner.solve` outside this one."""

    def __init__(self, side: int) -> None:
        self.side = side


class _Refused(Halt):
    def __init__(self, error: PipwiseError) -> None:
        self.error = error


class Runner:
    """The host of one play after another, and the `View` of its players. Call `run` inside `running`."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.random = Random()
        self.history: list[tuple[Pause, Picks]] = []
        self.total: Exact = 0
        """The score so far."""
        self.scored = False
        """Whether a call of `score` has counted in any play."""
        self.solved = False
        """Whether best play has been needed."""
        self.watch = Watch()
        self._players: dict[int, tuple[Player, ...]] = defaultdict(lambda: (best_play,))
        self._players |= {side: (following(policy), best_play) for side, policy in terms.policies.items()}
        self._longest = int((terms.limits or current_limits()).pauses)
        self._arguments = call_with_values(terms.rule, terms.values)
        self._changeable = {name: value for name, value in terms.values.items() if not is_constant(value)}
        self.sameness = Sameness(terms.rule, terms.values)
        self._shared = self.sameness.reach.found if self._changeable else {}
        self._halt: Halt | None = None
        self._followed: int | None = None
        self._outside = copy_context()  # The cursor runs the rule's code too, and must not find this host.

    @contextmanager
    def running(self) -> Iterator[Watch]:
        """Host the verbs, under the limits."""
        try:
            watching, hosting = watched(self.terms.limits, self.terms.progress), hosted(self, self.terms.aim.sides)
            with watching as self.watch, hosting, faces_by(self.sameness):
                self.watch.in_rule = True
                yield self.watch
        except LimitError as error:
            if error is self.watch.error and error.__cause__:
                error.place, error.trail = users_place(error.__cause__.__traceback__), self.trail()
            raise

    def run(self) -> Any:
        """Play once, and give the outcome. `total` is then the play's score."""
        self.history, self.total, self._halt, self._followed = [], 0, None, None
        self.watch.steps += 1
        positional, named = self._fresh_arguments()
        try:
            try:
                outcome = self.terms.rule(*positional, **named)
            except USER_FAULTS:
                if not self._halt:
                    raise
            if self._halt:
                raise self._halt
            self.total += self.terms.aim.worth(outcome)
        except _Refused as refused:
            refused.error.place = refused.error.place or users_place(refused.__traceback__)
            raise blame(refused.error, self.trail()) from refused.error.__cause__
        except USER_FAULTS as error:
            blamed = blame(error, self.trail())
            raise blamed from blamed.__cause__
        return outcome

    def _fresh_arguments(self) -> tuple[list[Any], dict[str, Any]]:
        if not self._changeable:
            return self._arguments
        positional, named = self._arguments
        values = list({**self.terms.values, **copy_of(self._changeable, self._shared)}.values())
        return values[: len(positional)], dict(zip(named, values[len(positional) :], strict=True))

    def trail(self) -> list[str]:
        """The rolls and choices of this play so far, in words."""
        places = range(len(self.history))
        if len(places) <= _LONGEST_TRAIL:
            return list(map(self.told, places))
        first, last = (map(self.told, end) for end in (places[:_TRAIL_ENDS], places[-_TRAIL_ENDS:]))
        return [*first, f"... {len(places) - 2 * _TRAIL_ENDS:,} more ...", *last]

    def told(self, at: int) -> str:
        """The answer at a place in `history`, in words."""
        pause, picks = self.history[at]
        stale = self.sameness.reach.stored
        return pause.tell(picks, lambda values, pick: Lineup(values, stale=stale).lasting_name(pick))

    # What the rule calls.

    def ask(self, pause: Pause) -> Picks:
        if self._halt:  # a bare `except` in the rule caught it
            raise self._halt
        self.watch.steps += 1
        try:
            if len(self.history) >= self._longest:
                raise self._too_long()
            picks = self.answer(pause)
        except PipwiseError as error:
            self.halt(_Refused(error))
        self.history.append((pause, picks))
        return picks

    def score(self, amount: Exact) -> None:
        if self.terms.aim.counts_score_calls:
            self.total += amount
            self.scored = True

    def say(self, text: str) -> None:
        pass

    def show(self, values: tuple[Any, ...], to: Audience) -> None:
        pass

    # How pauses are answered.

    def answer(self, pause: Pause) -> Picks:
        """Random dice, or the picks of the policies or of best play."""
        if type(pause) is Roll:
            return sample_roll(pause.die.weights, self.random)
        if isinstance(pause, Choice):
            return (self.pick(pause),)
        if isinstance(pause, Reveal):
            return tuple(map(self.pick, pause))
        return sample_dice(pause, self.random)

    def pick(self, choice: Choice) -> int:
        """The position of the option that the first of the side's players to answer takes."""
        if len(choice.options) > 1:
            for player in self._players[choice.side]:
                if picks := player(choice, self):
                    return picks[0]
        return 0

    # What the players may know.

    def variables(self, names: Sequence[str]) -> Mapping[str, Any]:
        found = live_variables(names, _RUN) if names else {}
        return found if len(found) == len(names) else {**self.terms.values, **found}

    def lineup(self, part: Part) -> Lineup:
        return Lineup(offered(part))

    def advice(self, side: int) -> list[Advice]:
        """What the strategy says to `side` at the pause that comes after `history`."""
        if not self.solved:
            self.halt(Unsolved(side))
        return self._outside.run(self._follow, side)

    def solve(self, side: int) -> list[Advice]:
        """As `advice`, but outside `running`, so that it may take as long as solving does."""
        self._followed = None
        advice = self._outside.run(self._follow, side)
        self.solved = True
        return advice

    def _follow(self, side: int) -> list[Advice]:
        """The cursor hears of pauses only when advice is wanted, so plays that need none cost it nothing."""
        cursor = self.terms.cursor
        if self._followed is None:
            cursor.restart()
        for _, picks in self.history[self._followed :]:
            cursor.step(picks)
        self._followed = len(self.history)
        return cursor.advice(side)

    def halt(self, halt: Halt) -> NoReturn:
        """Leave the rule; `run` raises `halt`."""
        self._halt = halt
        raise halt

    def _too_long(self) -> LimitError:
        advice = "Check that it can end, played this way."
        return past_limit(f"a play went on for more than {self._longest:,} rolls and choices", "pauses", advice)


_RUN = Runner.run.__code__
