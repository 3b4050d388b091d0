"""What a side takes in as play goes on. Its knowledge is these sights, in order, and nothing else.

On coming to a pause a side is `asked`, if it has a choice there. Once the pause is answered it has `seen` the result or
the picks, unless they are hidden from it. Then come the values that the rule shows it on the way to the next pause.
"""

import gc
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import partial
from types import FunctionType, MethodType
from typing import Any, Literal, NamedTuple

from pipwise.dice.die import hashes_by_value
from pipwise.language.blame import is_users_file
from pipwise.language.labels import has_words as has_words
from pipwise.language.objects import SCALARS, fields_held, is_unchangeable, parts_of
from pipwise.language.pauses import Audience, Choice, Pause, Picks, Reveal, label, sees


@dataclass(frozen=True, slots=True)
class Sight:
    """Two are equal if the side cannot tell them apart."""

    kind: Literal["asked", "result", "pick", "shown"]
    side: int | None
    """Who is asked, or who made the pick."""
    look: Hashable
    words: str = field(compare=False)
    """The value in words; for one who is asked, the prompt."""
    value: Any = field(default=None, compare=False)
    """The value itself, which may have changed since if it can."""
    option: Hashable = None
    """The look of the side's own pick is its position, and this is the look of the option there."""

    def __str__(self) -> str:
        return f"side {self.side} picks {self.words}" if self.kind == "pick" else f"{self.kind} {self.words}"


class Showing(NamedTuple):
    """One call of `show`."""

    sights: tuple[Sight, ...]
    to: Audience

    @staticmethod
    def of(values: Iterable[Any], to: Audience) -> "Showing":
        return Showing(tuple(Sight("shown", None, look_of(value), label(value), value) for value in values), to)


def shown_to(showings: Iterable[Showing], side: int) -> tuple[Sight, ...]:
    return tuple([sight for each in showings if sees(side, each.to) for sight in each.sights])


def asked(pause: Pause, side: int) -> tuple[Sight, ...]:
    """The prompt and options of the side's own choice at this pause, if it has one."""
    for part in pause if isinstance(pause, Reveal) else (pause,):
        if isinstance(part, Choice) and part.side == side:
            return (Sight("asked", side, (part.prompt, look_of(part.options)), part.prompt),)
    return ()


def seen(pause: Pause, picks: Picks, side: int) -> tuple[Sight, ...]:
    """What the side sees of an answer. At a reveal its own pick comes first."""
    if isinstance(pause, Reveal):
        both = (*seen(pause.first, picks, side), *seen(pause.second, picks[1:], side))
        return both if pause.first.side == side else both[::-1]
    if not sees(side, pause.seen_by):
        return ()
    if not isinstance(pause, Choice):
        return (Sight("result", None, look_of(result := pause.answer(picks)), label(result), result),)
    option = pause.options[picks[0]]  # A side knows which of two like options it took, and others do not.
    if pause.side == side:
        return (Sight("pick", side, picks[0], label(option), option, look_of(option)),)
    return (Sight("pick", pause.side, look_of(option), label(option), option),)


def look_of(value: Any, by_words: bool = True, around: tuple[int, ...] = ()) -> Hashable:
    """All that is seen of a value: what it holds or, `by_words`, the words of a changeable object that has its own."""
    kind: type = type(value)
    if kind is int or kind is str:
        return value  # type: ignore[no-any-return]
    if kind in SCALARS or isinstance(value, Enum):
        return kind, repr(value)
    if id(value) in around:
        return ...
    around = (*around, id(value))
    if kind is tuple or kind is list:
        return tuple, *[each if type(each) is int else look_of(each, by_words, around) for each in value]
    if callable(value) and (name := getattr(value, "__name__", isinstance(value, partial))):
        return callable, name, look_of(_bound_into(value), by_words, around)
    if by_words and has_words(kind) and not is_unchangeable(value) and " at 0x" not in (words := str(value)):
        return str, words
    if (parts := parts_of(value)) is None:
        return kind.__name__, value if hashes_by_value(value) else repr(value)
    held: list[Hashable] = [look_of(each, by_words, around) for each in (*parts.core, *parts.items)]
    named = frozenset((name, look_of(each, by_words, around)) for name, each in fields_held(value).items())
    if isinstance(value, Mapping):
        return dict, frozenset(zip(held[len(parts.core) :: 2], held[len(parts.core) + 1 :: 2], strict=True)), named
    return (set, frozenset(held), named) if isinstance(value, set | frozenset) else (kind.__name__, tuple(held), named)


def has_hidden_parts(choice: Choice) -> bool:
    """Whether the options hold more than is seen of them."""
    return look_of(choice.options) != look_of(choice.options, by_words=False)


def _bound_into(function: Any) -> list[Any]:
    """What tells a function from another of its name."""
    if isinstance(function, partial):
        return [function.func, function.args, function.keywords]
    if isinstance(function, MethodType):
        return [function.__self__, function.__func__]
    if not isinstance(function, FunctionType) or not is_users_file((code := function.__code__).co_filename):
        return []
    places = [place[::2] for place in code.co_positions() if place[0] and place[3]]
    held = [each for cell in function.__closure__ or () for each in gc.get_referents(cell)]
    return [max(places, default=None), held, function.__defaults__, function.__kwdefaults__]
