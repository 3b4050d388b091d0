"""The five kinds of pause, checked and in one form for playing and solving alike.

A pause is answered with *picks*: positions among its faces or options. `answer` turns picks into the value that the
rule receives, and `tell` into words.
"""

import operator
from collections.abc import Callable, Iterable, Mapping, Sized
from contextvars import ContextVar
from enum import Enum
from itertools import islice
from math import comb
from typing import Any, Literal, NamedTuple

from pipwise.dice.die import Die, die_of, lowest_first
from pipwise.dice.notation.rule_dice import notation_die
from pipwise.dice.notation.source import looks_like_notation
from pipwise.dice.pools import Handfuls, draw_handfuls, handfuls_by_group, handfuls_by_sum, pool_handfuls
from pipwise.errors import PipwiseError, Place
from pipwise.language.faces import face_key
from pipwise.limits import current_limits, past_limit

Picks = tuple[int, ...]

Sides = int | Iterable[int] | None
"""As a rule names them: a side, several, or None for everyone."""

Audience = tuple[int, ...] | None
"""The real sides that see something, after any swap by `Rule.by`. None if all do."""

Secret = tuple[Place, Audience]
"""A place in a rule that has `seen_by`, and who sees the result there."""

_MANY_RESULTS = 5_000

secrets_allowed: ContextVar[bool] = ContextVar("secrets_allowed", default=True)


class SecretMet(BaseException):
    """A pause is hidden from some side, and whoever runs the rule has taken everything to be seen by all."""


def sees(side: int, audience: Audience) -> bool:
    return audience is None or side in audience


def label(value: Any) -> str:
    """A face or an option in words."""
    if isinstance(value, Enum) and type(value).__str__ in (Enum.__str__, int.__repr__, int.__str__):
        return value.value if isinstance(value.value, str) else str(value.name).lower().replace("_", " ")
    if type(value) in (tuple, list):
        nested = any(type(item) in (tuple, list) or " " in label(item) for item in value)
        return (", " if nested else " ").join(map(label, value)) or "none"
    if type(value) in (set, frozenset):
        return label(lowest_first(value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if callable(value) and hasattr(value, "__name__"):
        return str(value.__name__)
    return "none" if value is None else str(value)


class Roll(NamedTuple):
    """One result of a die."""

    die: Die
    seen_by: Audience = None

    @property
    def name(self) -> str:
        return self.die.name or "roll"

    def chances(self) -> tuple[Handfuls, int]:
        """All picks with their weights, and the weight of certainty."""
        return [((at,), weight) for at, weight in enumerate(self.die.weights)], self.die.total

    def answer(self, picks: Picks) -> Any:
        return self.die.faces[picks[0]]

    def tell(self, picks: Picks) -> str:
        return f"{self.name} -> {label(self.answer(picks))}"


class Handful(NamedTuple):
    """Several dice, or with `drawn` several cards of a deck whose weights count the copies. Picks are sorted."""

    size: int
    die: Die
    drawn: bool
    alike: tuple[int, ...] | Literal["sum"] = ()
    """For the solver: the rule goes by the sum alone, or by which of these groups each face is in."""
    seen_by: Audience = None

    @property
    def name(self) -> str:
        if self.drawn:
            return f"draw {self.size}"
        return f"{self.size}{self.die.name}" if self.die.name[1:].isdigit() else f"pool of {self.size}"

    def chances(self) -> tuple[Handfuls, int]:
        """All picks with their weights, and the weight of certainty."""
        if not self.size:
            return [((), 1)], 1
        if self.drawn:
            return draw_handfuls(self.size, self.die.weights), comb(self.die.total, self.size)
        return self._results(), self.die.total**self.size

    def _results(self) -> Handfuls:
        """Where there are many, one stands for all that the rule cannot tell from it."""
        _, faces, weights, _ = self.die
        if not self.alike or not self.has_many_results:
            return pool_handfuls(self.size, weights)
        if self.alike == "sum":
            return handfuls_by_sum(self.size, faces, weights)
        return handfuls_by_group(self.size, self.alike, weights)

    @property
    def has_many_results(self) -> bool:
        return not self.drawn and comb(self.size + max(1, len(self.die.faces)) - 1, self.size) > _MANY_RESULTS

    def answer(self, picks: Picks) -> tuple[Any, ...]:
        faces = self.die.faces
        return tuple([faces[at] for at in picks])

    def tell(self, picks: Picks) -> str:
        return f"{self.name} -> {label(self.answer(picks))}"


class Choice(NamedTuple):
    """One side picks an option. `side` is the real side, after any swap by `Rule.by`."""

    prompt: str
    options: tuple[Any, ...]
    """What the player and a policy see: the keys, where the rule gave a mapping."""
    values: tuple[Any, ...] | None
    """What the rule receives, where that differs."""
    side: int
    seen_by: Audience = None

    def answer(self, picks: Picks) -> Any:
        return (self.values or self.options)[picks[0]]

    def tell(self, picks: Picks) -> str:
        return f"{self.prompt} -> {label(self.options[picks[0]])}"


class Reveal(NamedTuple):
    """Both sides pick in secret. Picks are the first's, then the second's; `first.side` is 1 after a swap."""

    first: Choice
    second: Choice

    @property
    def prompt(self) -> str:
        return self.first.prompt

    @property
    def seen_by(self) -> Audience:
        return None

    def answer(self, picks: Picks) -> tuple[Any, Any]:
        return self.first.answer(picks), self.second.answer(picks[1:])

    def tell(self, picks: Picks) -> str:
        return f"{self.first.tell(picks)} against {label(self.second.options[picks[1]])}"


Pause = Roll | Handful | Choice | Reveal


def as_die(dice: Any) -> Die:
    """Notation, a distribution, equally likely faces, or a mapping of face to weight, as a die."""
    if isinstance(dice, str):
        return _from_notation(dice)
    if isinstance(dice, Mapping):
        return die_of(tuple(dice.keys()), tuple(dice.values()), face_key)
    if hasattr(dice, "_as_die"):  # a Distribution, whose module is not imported for every rule
        die: Die = dice._as_die
        return die
    if not isinstance(dice, Iterable):
        like = f'"d{dice}"' if type(dice) is int and dice > 0 else '"2d6"'
        raise PipwiseError(f"{dice!r} is not a die", f"Give notation such as {like}, a list of faces, or a mapping.")
    return die_of(_listed(dice, "faces"), None, face_key)


def _from_notation(text: str) -> Die:
    try:
        return notation_die(text)
    except PipwiseError as error:
        if len(text) > 1 and not looks_like_notation(text):
            error.hint += f"\nIf each character is a face, write list({text!r})."
        raise


# Each takes the verb's own arguments, after whether the sides are swapped.


def ask_roll(swapped: int, /, dice: Any, *, seen_by: Sides = None) -> Roll:
    return Roll(_with_faces(as_die(dice)), None if seen_by is None else _onlookers(seen_by, swapped))


def ask_pool(
    swapped: int, /, n: int, dice: Any = "d6", *, seen_by: Sides = None, _alike: Callable[[Die], Any] | None = None
) -> Handful:
    """`_alike` is the compiler's own argument."""
    size, die = _count(n, "dice"), as_die(dice)
    onlookers = None if seen_by is None else _onlookers(seen_by, swapped)
    return Handful(size, _with_faces(die) if size else die, False, _alike(die) if _alike else (), onlookers)


def ask_draw(swapped: int, /, n: int, deck: Any, *, seen_by: Sides = None) -> Handful:
    if isinstance(deck, str) or not isinstance(deck, Iterable):
        raise PipwiseError(f"{deck!r} is not a deck", "Give a list of cards, or a mapping of card to copies.")
    if isinstance(deck, Mapping):
        deck = {card: _whole(copies, f"copies of {card!r}") for card, copies in deck.items()}
    size, die = _count(n, "cards"), as_die(deck)
    if size > die.total:
        raise PipwiseError(
            f"cannot draw {size} from a deck of {die.total}", "Draw min(n, len(deck)), or refill the deck first."
        )
    return Handful(size, die, True, (), None if seen_by is None else _onlookers(seen_by, swapped))


def ask_choose(swapped: int, /, prompt: str, options: Any, by: int = 0, *, seen_by: Sides = None) -> Choice:
    if not isinstance(prompt, str):
        raise PipwiseError("a choice starts with its prompt, which is text", 'Write choose("Prompt", options).')
    values = None
    if type(options) is not tuple and type(options) is not list:
        if isinstance(options, Mapping):
            values = tuple(options.values())
        elif not isinstance(options, Iterable):
            raise PipwiseError(f"{options!r} is not a list of options", "Give a list, a range or a mapping.")
    listed = _listed(options, "options")
    if not listed:
        hint = 'Check for an empty list before choosing, or add an option such as "pass".'
        raise PipwiseError("this choice has no options", hint)
    side = as_side(by) ^ swapped
    return Choice(prompt, listed, values, side, None if seen_by is None else _onlookers(seen_by, swapped, side))


def ask_reveal(swapped: int, /, prompt: str, first: Any, second: Any) -> Reveal:
    return Reveal(ask_choose(swapped, prompt, first), ask_choose(swapped, prompt, second, 1))


def as_side(side: Any) -> int:
    """`side` as 0 or 1."""
    if side not in (0, 1):
        raise PipwiseError(f"there is no side {side!r}", "A rule has two sides, 0 and 1.")
    return int(side)


def audience(sides: Sides, swapped: int, *also: int) -> Audience:
    """Those that a rule names, and `also` these real sides."""
    if sides is None:
        return None
    if isinstance(sides, str | bytes | Mapping):
        hint = "Give a side, 0 or 1, or a list of sides. An empty list means that nobody sees it."
        raise PipwiseError(f"there is no side {sides!r}", hint)
    real = {*also, *(as_side(side) ^ swapped for side in (sides if isinstance(sides, Iterable) else [sides]))}
    return tuple(real) if len(real) < 2 else None


def _onlookers(sides: Sides, swapped: int, *also: int) -> Audience:
    if (found := audience(sides, swapped, *also)) is not None and not secrets_allowed.get():
        raise SecretMet
    return found


def _listed(items: Iterable[Any], what: str) -> tuple[Any, ...]:
    most = current_limits().options
    if isinstance(items, set | frozenset):
        items = lowest_first(items)
    known = isinstance(items, Sized) and not isinstance(items, range)
    listed = tuple(items if known else islice(items, most + 1))
    if len(listed) > most:
        raise past_limit(f"there are more than {most:,} {what} here", "options")
    return listed


def _with_faces(die: Die) -> Die:
    if not die.faces:
        raise PipwiseError("this die has no faces", "Give at least one face, with a weight above 0.")
    return die


def _whole(n: Any, what: str) -> int:
    try:
        count = operator.index(n)
    except TypeError:
        raise PipwiseError(f"the number of {what} must be a whole number, not {n!r}") from None
    if count < 0:
        raise PipwiseError(f"the number of {what} cannot be {count}", "Use max(0, n) where it may fall below 0.")
    return int(count)


def _count(n: Any, what: str) -> int:
    count = _whole(n, what)
    if count > current_limits().dice:
        raise past_limit(f"{count:,} {what} are more than {current_limits().dice:,}", "dice")
    return count
