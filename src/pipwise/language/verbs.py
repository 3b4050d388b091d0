"""The calls that a rule makes. In play each asks the current host; the compiler replaces them with pauses."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, overload

from pipwise.dice.exact import Exact, exact_number
from pipwise.errors import PipwiseError
from pipwise.language.pauses import (
    Audience,
    Pause,
    Picks,
    Sides,
    ask_choose,
    ask_draw,
    ask_pool,
    ask_reveal,
    ask_roll,
    audience,
    turned,
)
from pipwise.language.seats import OPPOSED, scores_of, table

if TYPE_CHECKING:
    from pipwise.dice.die import Die
    from pipwise.language.params import Dice

T = TypeVar("T")
U = TypeVar("U")


class Odds(Protocol):
    """A `Distribution`."""

    @property
    def _as_die(self) -> "Die": ...


class Host(Protocol):
    """Whoever runs a rule and answers its pauses."""

    def ask(self, pause: Pause) -> Picks: ...

    def score(self, amount: Exact) -> None: ...

    def say(self, text: str) -> None: ...

    def show(self, values: tuple[Any, ...], to: Audience) -> None: ...


_host: ContextVar[Host | None] = ContextVar("host", default=None)
sides_swapped: ContextVar[int] = ContextVar("sides_swapped", default=0)
call_listener: "ContextVar[Callable[..., Any] | None]" = ContextVar("call_listener", default=None)
"""Stands in for each call of a rule that an action makes itself, and is given the rule and its arguments."""


@contextmanager
def hosted(host: Host, sides: int | None = None) -> Iterator[None]:
    """Send the verbs to `host` while the body runs, at a table of so many `sides` or else at the present one."""
    tokens = _host.set(host), sides_swapped.set(0), table.set((table.get() or OPPOSED) if sides is None else sides)
    try:
        yield
    finally:
        _host.reset(tokens[0])
        sides_swapped.reset(tokens[1])
        table.reset(tokens[2])


class _Holder:
    """Passes on everything but scores."""

    def __init__(self, host: Host) -> None:
        self.ask, self.say = host.ask, host.say
        self.scores: list[Exact] = []

    def score(self, amount: Exact) -> None:
        self.scores.append(amount)

    def show(self, values: tuple[Any, ...], to: Audience) -> None:
        hint = "Call show before or after the loop, or write the loop in the rule."
        raise PipwiseError("show cannot be called in the course of a generator that is kept or that pauses", hint)


@contextmanager
def scores_held() -> Iterator[list[Exact]]:
    """Collect what the body scores, without adding it to the score."""
    token = _host.set(holder := _Holder(_current_host()))
    try:
        yield holder.scores
    finally:
        _host.reset(token)


def _current_host() -> Host:
    if (host := _host.get()) is None:
        raise PipwiseError(
            "rolls, choices and scores happen only inside a rule that is being solved or played",
            "Put the call in a function marked @rule, and pass that to solve, play or simulate.",
        )
    return host


def _ask(pause: Pause) -> Any:
    return pause.answer(_current_host().ask(pause))


@overload
def roll(dice: str | Odds, *, seen_by: Sides = None) -> int: ...
@overload
def roll(dice: Sequence[T], *, seen_by: Sides = None) -> T: ...
@overload
def roll(dice: Mapping[T, Any], *, seen_by: Sides = None) -> T: ...
@overload
def roll(dice: "Dice", *, seen_by: Sides = None) -> Any: ...
@overload
def roll(dice: Iterable[T], *, seen_by: Sides = None) -> T: ...
def roll(dice: Any, *, seen_by: Sides = None) -> Any:
    """One result of `dice`: notation, a distribution, equally likely faces, or a mapping of face to weight.

    `seen_by` is who sees it: a side, a list of sides, or `[]` for face down. By default everyone does.
    """
    return _ask(ask_roll(sides_swapped.get(), dice, seen_by=seen_by))


@overload
def pool(n: int, dice: str | Odds = "d6", *, seen_by: Sides = None) -> tuple[int, ...]: ...
@overload
def pool(n: int, dice: Sequence[T], *, seen_by: Sides = None) -> tuple[T, ...]: ...
@overload
def pool(n: int, dice: Mapping[T, Any], *, seen_by: Sides = None) -> tuple[T, ...]: ...
@overload
def pool(n: int, dice: "Dice", *, seen_by: Sides = None) -> tuple[Any, ...]: ...
@overload
def pool(n: int, dice: Iterable[T], *, seen_by: Sides = None) -> tuple[T, ...]: ...
def pool(n: int, dice: Any = "d6", *, seen_by: Sides = None) -> tuple[Any, ...]:
    """`n` results of `dice`, lowest first. `seen_by` is as for `roll`."""
    return tuple(_ask(ask_pool(sides_swapped.get(), n, dice, seen_by=seen_by)))


def draw(n: int, deck: Iterable[T], *, seen_by: Sides = None) -> tuple[T, ...]:
    """`n` cards of `deck` without replacement, lowest first. The deck is left unchanged. `seen_by` is as for `roll`."""
    return tuple(_ask(ask_draw(sides_swapped.get(), n, deck, seen_by=seen_by)))


@overload
def choose(prompt: str, options: Mapping[Any, T], by: int = 0, *, seen_by: Sides = None) -> T: ...
@overload
def choose(prompt: str, options: Iterable[T], by: int = 0, *, seen_by: Sides = None) -> T: ...
def choose(prompt: str, options: Any, by: int = 0, *, seen_by: Sides = None) -> Any:
    """The option that side `by` picks. With a mapping, the keys are shown and the value is returned.

    `seen_by` is as for `roll`, but a side always sees its own pick.
    """
    return _ask(ask_choose(sides_swapped.get(), prompt, options, by, seen_by=seen_by))


@overload
def reveal(prompt: str, first: Mapping[Any, T], second: Mapping[Any, U]) -> tuple[T, U]: ...
@overload
def reveal(prompt: str, first: Mapping[Any, T], second: Iterable[U]) -> tuple[T, U]: ...
@overload
def reveal(prompt: str, first: Iterable[T], second: Mapping[Any, U]) -> tuple[T, U]: ...
@overload
def reveal(prompt: str, first: Iterable[T], second: Iterable[U]) -> tuple[T, U]: ...
@overload
def reveal(prompt: str, first: Any, second: Any, third: Any, /, *others: Any) -> tuple[Any, ...]: ...
def reveal(prompt: str, first: Any, second: Any, *others: Any) -> Any:
    """Side 0's pick from `first`, side 1's from `second`, and so on for every side, made at once and in secret."""
    return _ask(ask_reveal(sides_swapped.get(), prompt, first, second, *others))


def show(*values: Any, to: Sides = None) -> None:
    """Tell the values to a side or a list of sides; by default to everyone."""
    if any(isinstance(value, Iterator) for value in values):
        raise PipwiseError("show takes values, and this gives them only when asked", "Put list(...) around it.")
    _current_host().show(values, audience(to, sides_swapped.get()))


def score(x: Any, *, to: int | None = None) -> None:
    """Add the number `x` to the score. Where each side has a score of its own, it goes `to` one: by default, side 0."""
    host, amount = _current_host(), as_score(x)
    if sides := table.get():
        side = turned(0 if to is None else to, sides_swapped.get())
        amount = scores_of(amount if each == side else 0 for each in range(sides))
    elif to is not None:
        hint = "Leave out to=, since side 1 plays for the lowest score, or give each a score with @rule(sides=2)."
        raise PipwiseError("the sides of this rule share one score", hint)
    host.score(amount)


def score_again(amount: Exact) -> None:
    """Add what `scores_held` has collected."""
    _current_host().score(amount)


class Said(str):
    """What `say` was given, where that is not text. A host that shows it may have better words than Python's."""

    value: object

    def __new__(cls, value: object) -> "Said":
        said = super().__new__(cls, value)
        said.value = value
        return said


def say(text: object) -> None:
    """Narrate during play. It does nothing otherwise."""
    if (host := _host.get()) is not None:
        host.say(text if type(text) is str else Said(text))


def as_score(x: Any) -> Exact:
    """`x` as an exact score."""
    if (amount := exact_number(x)) is None:
        raise PipwiseError(f"a score must be a finite number or a bool, not {x!r}")
    return amount
