"""The five kinds of pause, checked and in one form for playing and solving alike.

A pause is answered with *picks*: positions among its faces or options. `answer` turns picks into the value that the
rule receives, and `tell` into words.
"""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from contextvars import ContextVar
from itertools import islice
from math import comb
from typing import Any, Literal, NamedTuple

from pipwise.dice.die import Die, die_of, lowest_first
from pipwise.dice.notation.rule_dice import notation_die
from pipwise.dice.notation.source import looks_like_notation
from pipwise.dice.pools import Handfuls, draw_handfuls, handfuls_by_group, handfuls_by_sum, pool_handfuls
from pipwise.errors import PipwiseError, Place
from pipwise.language.faces import face_key
from pipwise.language.labels import Lineup, has_records
from pipwise.language.labels import label as label
from pipwise.language.seats import OPPOSED, as_side, seats, table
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


Namer = Callable[[Sequence[Any], int], str]
"""Gives the words for the face or option at a position."""


def _name(values: Sequence[Any], at: int) -> str:
    return Lineup(values).name(at)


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

    def tell(self, picks: Picks, namer: Namer = _name) -> str:
        return f"{self.name} -> {namer(self.die.faces, picks[0])}"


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

    def tell(self, picks: Picks, namer: Namer = _name) -> str:
        """Like cards are not told apart, so they need no `namer`."""
        if has_records(faces := self.answer(picks)):
            return f"{self.name} -> {', '.join(map(Lineup(self.die.faces).kind, picks))}"
        return f"{self.name} -> {Lineup(()).line(faces)}"


class Choice(NamedTuple):
    """One side picks an option. `side` is the real side, after any turn by `Rule.by`."""

    prompt: str
    options: tuple[Any, ...]
    """What the player and a policy see: the keys, where the rule gave a mapping."""
    values: tuple[Any, ...] | None
    """What the rule receives, where that differs."""
    side: int
    seen_by: Audience = None

    def answer(self, picks: Picks) -> Any:
        return (self.values or self.options)[picks[0]]

    def tell(self, picks: Picks, namer: Namer = _name) -> str:
        return f"{self.prompt} -> {namer(self.options, picks[0])}"


class Reveal(tuple[Choice, ...]):
    """Every side picks in secret. Choices and picks are as the rule lists them, which `Rule.by` turns."""

    __slots__ = ()
    seen_by: Audience = None

    @property
    def first(self) -> Choice:
        return self[0]

    @property
    def second(self) -> Choice:
        return self[1]

    @property
    def prompt(self) -> str:
        return self[0].prompt

    def answer(self, picks: Picks) -> tuple[Any, ...]:
        return tuple([(choice.values or choice.options)[at] for choice, at in zip(self, picks, strict=True)])

    def tell(self, picks: Picks, namer: Namer = _name) -> str:
        others = " and ".join(namer(choice.options, at) for choice, at in zip(self[1:], picks[1:], strict=True))
        return f"{self.first.tell(picks, namer)} against {others}"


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


# Each takes the verb's own arguments, after how far round the table `Rule.by` has turned the sides.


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
    side = turned(by, swapped)
    return Choice(prompt, listed, values, side, None if seen_by is None else _onlookers(seen_by, swapped, side))


def ask_reveal(swapped: int, /, prompt: str, first: Any, second: Any, *others: Any) -> Reveal:
    if (lists := 2 + len(others)) != (sides := seats()):
        hint = 'Give one for each side. For a side that takes no part, give ["wait"].'
        hint = hint if table.get() else "For more than two sides, say how many, as in @rule(sides=3)."
        raise PipwiseError(f"this reveal has {lists} lists of options, and the number of sides is {sides}", hint)
    return Reveal([ask_choose(swapped, prompt, options, by) for by, options in enumerate((first, second, *others))])


def turned(side: Any, swapped: int) -> int:
    """The real side that a rule means."""
    sides = table.get() or OPPOSED
    return (as_side(side, sides) + swapped) % (sides or 2)


def audience(sides: Sides, swapped: int, *also: int) -> Audience:
    """Those that a rule names, and `also` these real sides."""
    if sides is None:
        return None
    if isinstance(sides, str | bytes | Mapping):
        hint = "Give the number of a side, or a list of them. An empty list means that nobody sees it."
        raise PipwiseError(f"there is no side {sides!r}", hint)
    real = {*also, *(turned(side, swapped) for side in (sides if isinstance(sides, Iterable) else [sides]))}
    return tuple(sorted(real)) if len(real) < seats() else None


def _onlookers(sides: Sides, swapped: int, *also: int) -> Audience:
    if (found := audience(sides, swapped, *also)) is not None and table.get():
        hint = "Leave out seen_by, or let two sides play for one score, with no sides= on the rule."
        raise PipwiseError("Pipwise cannot yet keep secrets in a rule whose sides each have a score", hint)
    if found is not None and not secrets_allowed.get():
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
