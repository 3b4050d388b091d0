"""Runs the user's own function along a path of the machine, and compares all that the two have to say."""

from collections.abc import Sequence
from contextvars import copy_context
from math import isclose
from operator import is_
from random import Random
from typing import Any, NamedTuple, NoReturn

from pipwise.audit.allowance import Allowance
from pipwise.audit.likeness import counterparts, likeness
from pipwise.audit.paths import Path, Turn
from pipwise.dice.exact import Exact
from pipwise.errors import LimitError, PipwiseError, Place
from pipwise.explore.explorer import Explorer
from pipwise.language.blame import USER_FAULTS, blame, users_place
from pipwise.language.faces import faces_by
from pipwise.language.pauses import Audience, Choice, Handful, Pause, Picks, Reveal, Roll, label
from pipwise.language.policies import Shares
from pipwise.language.rules import call_with_values
from pipwise.language.seats import by_side
from pipwise.language.sights import Showing
from pipwise.language.verbs import call_listener, hosted
from pipwise.plays.variables import live_variables

_ROUNDING = 1e-12
_MOST_SHOWN = 12
_VALUES_PER_STEP = 3


class Difference(NamedTuple):
    """The first thing in which a play differs from its path."""

    what: str
    written: str
    solved: str
    turns: int
    """How many of the path's turns came before it."""
    place: Place | None = None
    fault: PipwiseError | None = None
    """The error that the rule as written ran into, if that is the difference."""


class _Stop(BaseException):
    """Leaves the rule, whose `except Exception` cannot swallow it."""

    def __init__(self, difference: Difference | None) -> None:
        self.difference = difference


class Replay:
    """The host of one play. Each of the user's objects is a face of its own here, even if the solver merges them."""

    def __init__(self, explorer: Explorer, path: Path, allowance: Allowance | None = None) -> None:
        self._explorer, self._path, self._allowance = explorer, path, allowance
        self._random = Random(len(path.turns))
        self._scored: Exact = 0
        self._shown: tuple[Showing, ...] = ()
        self._stop: _Stop | None = None
        self.done = 0
        """How many pauses have been compared."""

    def difference(self) -> Difference | None:
        try:
            copy_context().run(self._play)
        except _Stop as stop:
            return stop.difference and stop.difference._replace(place=users_place(stop.__traceback__))
        return None

    def _play(self) -> None:
        machine, ending = self._explorer.machine, self._path.ending
        args, kwargs = call_with_values(machine.rule, machine.fresh_values())
        call_listener.set(None)
        try:
            with hosted(self, machine.sides), faces_by(None):
                outcome = machine.rule(*args, **kwargs)
            worth = self._explorer.aim.worth(outcome)
        except (LimitError, MemoryError):
            raise
        except USER_FAULTS as error:
            is_cut_short = isinstance(error, RecursionError) or (self.done == len(self._path.turns) and not ending)
            fault = blame(error)
            difference = Difference(
                "what comes next", f"an error ({fault.message})", self._next(), self.done, None, fault
            )
            raise self._stop or _Stop(None if is_cut_short else difference) from error
        if self._stop:
            raise self._stop
        if self.done < len(self._path.turns):
            self._differ("what comes next", "the end", self._next())
        if ending:
            self._compare_score(ending.scored)
            slack = machine.rounding if type(outcome) is type(ending.outcome) is float else 0
            if likeness(outcome) != likeness(ending.outcome) and not (slack and abs(outcome - ending.outcome) <= slack):
                self._differ("the outcome", repr(outcome), repr(ending.outcome))
            pairs = zip(
                *(by_side(each, machine.sides) if machine.sides else [each] for each in (worth, ending.worth)),
                strict=True,
            )
            if any(one != other and not isclose(one, other, rel_tol=_ROUNDING, abs_tol=slack) for one, other in pairs):
                self._differ("the worth of the outcome", str(worth), str(ending.worth))

    def _next(self) -> str:
        turns = self._path.turns
        return _told(turns[self.done].pause) if self.done < len(turns) else "the end"

    def _differ(self, what: str, written: str, solved: str) -> NoReturn:
        self._stop = _Stop(Difference(what, written, solved, self.done))
        raise self._stop

    # What the rule calls.

    def score(self, amount: Exact) -> None:
        self._scored += amount

    def say(self, text: str) -> None:
        pass

    def show(self, values: tuple[Any, ...], to: Audience) -> None:
        if self._explorer.machine.hides:
            self._shown += (Showing.of(values, to),)

    def ask(self, pause: Pause) -> Picks:
        is_past = self.done == len(self._path.turns)
        if self._allowance:
            self._allowance.spend()
        if not self._stop and ((is_past and not self._path.ending) or self._is_late()):
            self._stop = _Stop(None)
        if self._stop:  # also if a bare `except` in the rule caught it
            raise self._stop
        if is_past or (picks := self._picks(pause, self._path.turns[self.done])) is None:
            self._differ("what comes next", _told(pause), self._next())
        if (scored := self._path.turns[self.done].scored) != self._scored and not self._may_score_late():
            self._compare_score(scored)
        self._compare_sights(pause, self._path.turns[self.done])
        self.done += 1
        return picks

    def _compare_sights(self, pause: Pause, turn: Turn) -> None:
        shown, self._shown = self._shown, ()
        if pause.seen_by != turn.pause.seen_by:
            self._differ(f"who sees {_told(pause)}", _sides(pause.seen_by), _sides(turn.pause.seen_by))
        if shown != turn.shown:
            self._differ("what is shown", _showings(shown), _showings(turn.shown))

    def _is_late(self) -> bool:
        return bool(self.done and self._allowance and self._allowance.seconds_left < 0)

    def _may_score_late(self) -> bool:
        return any(program.feeds for program in self._explorer.machine.programs.values())

    def _compare_score(self, scored: Exact) -> None:
        if self._scored != scored and self._explorer.aim.counts_score_calls:
            self._differ("the score so far", str(self._scored), str(scored))

    # The picks of a turn, as places among the faces or options of the rule as written. None if its pause is another.

    def _picks(self, pause: Pause, turn: Turn) -> Picks | None:
        solved = turn.pause
        if isinstance(pause, Roll | Handful):
            return self._faces(pause, solved, turn.picks) if isinstance(solved, type(pause)) else None
        if not isinstance(solved, Choice | Reveal) or type(pause) is not type(solved):
            return None
        picks = []
        for own, other, at in zip(_choices(pause), _choices(solved), turn.picks, strict=True):
            if (own.prompt, own.side, len(own.options)) != (other.prompt, other.side, len(other.options)):
                return None
            if (places := self._counterparts(other.options, own.options)) is None:
                return None
            if turn.mixes is not None:
                mix = turn.mixes.get(own.side)
                self._compare_policy(own, mix and {None if to is None else places[to][0]: p for to, p in mix.items()})
            picks.append(places[at][0])
        return tuple(picks)

    def _faces(self, pause: Roll | Handful, solved: Any, picks: Picks) -> Picks | None:
        die, is_drawn = pause.die, isinstance(pause, Handful) and pause.drawn
        if isinstance(pause, Handful) and (pause.size, pause.drawn) != (solved.size, solved.drawn):
            return None
        if die is solved.die:
            return picks
        if (places := self._counterparts(solved.die.faces, die.faces)) is None:
            return None
        weights = [sum([die.weights[at] for at in each]) for each in places]
        ours, theirs = (1, 1) if is_drawn else (die.total, solved.die.total)
        if [each * theirs for each in weights] != [each * ours for each in solved.die.weights]:
            return None
        if len(picks) > 1 and places != sorted(places):  # A handful comes in the order of its faces.
            return None
        found: list[int] = []
        for pick in picks:
            left = [at for at in places[pick] if not is_drawn or found.count(at) < die.weights[at]]
            found.append(self._random.choice(left))
        return tuple(found)

    def _counterparts(self, solved: Sequence[Any], written: Sequence[Any]) -> list[list[int]] | None:
        if len(solved) == len(written) and all(map(is_, solved, written)):
            return [[at] for at in range(len(solved))]
        if self._allowance:
            self._allowance.spend(len(written) / _VALUES_PER_STEP)
        return counterparts(solved, written)

    def _compare_policy(self, choice: Choice, solved: Shares | None) -> None:
        if policy := self._explorer.policies.get(choice.side):
            variables = {**self._explorer.machine.values, **live_variables(policy.reads, Replay._play.__code__)}
            if (mix := policy.decide(choice, variables)) != solved:
                self._differ(f"the pick of the policy {policy.name}", _picked(choice, mix), _picked(choice, solved))


def _choices(pause: Choice | Reveal) -> tuple[Choice, ...]:
    return pause if isinstance(pause, Reveal) else (pause,)


def _listed(words: list[str]) -> str:
    return "; ".join(words[:_MOST_SHOWN] + ["..."] * (len(words) > _MOST_SHOWN))


def _sides(audience: Audience) -> str:
    return "everyone" if audience is None else " and ".join(f"side {side}" for side in audience) or "nobody"


def _showings(shown: Sequence[Showing]) -> str:
    return _listed([f"{sight.words} to {_sides(each.to)}" for each in shown for sight in each.sights]) or "nothing"


def _told(pause: Pause) -> str:
    if isinstance(pause, Roll | Handful):
        faces = zip(pause.die.faces, pause.die.weights, strict=True)
        return f"{pause.name} ({_listed([label(face) + f' x{weight}' * (weight > 1) for face, weight in faces])})"
    sides = [f"side {each.side} ({_listed(list(map(label, each.options)))})" for each in _choices(pause)]
    return f'"{pause.prompt}" for {" and ".join(sides)}'


def _picked(choice: Choice, shares: Shares | None) -> str:
    return _listed(
        [
            ("best play" if at is None else label(choice.options[at])) + f" {chance}" * (chance != 1)
            for at, chance in (shares or {None: 1}).items()
        ]
    )
