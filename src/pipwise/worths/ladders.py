"""The values that one number, die or setting can step through."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any, Literal, NamedTuple

from pipwise.dice.exact import Exact, exact_number
from pipwise.language.dice_ranges import starts_with_a_die, takes_dice
from pipwise.language.params import Param, Parameter, options_of
from pipwise.language.values import Precise, unwrap
from pipwise.reviews.values import DIE_SIZES, is_number, named_values

Kind = Literal["number", "die", "setting", "member", "record"]
"""A member is a name that a list has or lacks, and a record is a whole entry of a list, such as a hero."""

_DIE = re.compile(r"(?<![a-z])d(\d{1,4}|%)(?!\d)", re.IGNORECASE)
_TENTH = Fraction(1, 10)
_MOST_DECIMALS, _COARSEST_FRACTION, _FINEST_FRACTION = 6, 6, 100


class OffTheLadderError(Exception):
    """There is no such value. The argument says why, or is empty where nobody would expect one."""


class Ladder(NamedTuple):
    kind: Kind
    rung: Callable[[int], Any]
    """The value so many steps up from the present one, or down if that is negative."""
    size: Exact | None = None
    """What a step adds, for a number that has even steps."""
    others: tuple[int, ...] = (1, -1)
    """The steps to try first. For a setting, that is every other value."""
    has_range: bool = False


def ladders_of(parameter: Parameter, value: Any) -> list[Ladder]:
    """One, or none for a value that has no steps. Notation has one for each die in it."""
    named = [word for kind in options_of(parameter.kind) for word in named_values(kind)]
    if not any(_is_same(word, value) for word in named):
        if is_number(value) and (now := exact_number(value)) is not None:
            return [_numbers(parameter, value, now)]
        if isinstance(value, str) and (takes_dice(parameter) or starts_with_a_die(value)):
            return [_sizes(value, die) for die in _DIE.finditer(value)]
        named = named_values(type(value))
    return [_settings(named, value)] if len(named) > 1 else []


def _is_same(one: Any, other: Any) -> bool:
    return type(one) is type(other) and bool(one == other)


def _numbers(parameter: Parameter, value: Any, now: Exact) -> Ladder:
    about = unwrap(parameter.kind, parameter.about)[1]
    size = 1 if isinstance(value, int) else _step_size(Fraction(now), about)

    def rung(steps: int) -> Any:
        number = now + steps * size
        if about.low is not None and (low := exact_number(about.low)) is not None and number < low:
            raise OffTheLadderError(f"the least allowed is {about.low}")
        if about.high is not None and (high := exact_number(about.high)) is not None and number > high:
            raise OffTheLadderError(f"the most allowed is {about.high}")
        if isinstance(value, int):
            return number
        return float(number) if isinstance(value, float) else Precise(number)

    return Ladder("number", rung, size, has_range=about.low is not None)


def _step_size(now: Fraction, about: Param) -> Exact:
    """One in the last decimal place, five there for such as 0.25, and one part of a fraction such as 1/6."""
    if now.denominator == 1:
        is_small = abs(now) <= 1 if about.low is None or about.high is None else about.high - about.low <= 2
        return _TENTH if is_small else 1
    for places in range(1, _MOST_DECIMALS + 1):
        if (digits := abs(now) * 10**places).denominator == 1:
            return _TENTH**places * (5 if digits % 5 == 0 and digits > 5 and places > 1 else 1)
    if now.denominator <= _FINEST_FRACTION:
        return Fraction(1, max(now.denominator, _COARSEST_FRACTION))
    size = Fraction(1)
    while size > abs(now) / 5:
        size /= 10
    return size


def _faces(die: re.Match[str]) -> int:
    return 100 if die[1] == "%" else int(die[1])


def _sizes(text: str, die: re.Match[str]) -> Ladder:
    sizes = sorted({*DIE_SIZES, _faces(die)})
    texts = [f"{text[: die.start(1)]}{size}{text[die.end(1) :]}" for size in sizes]
    at = sizes.index(_faces(die))
    texts[at] = text
    return Ladder("die", partial(_among, texts, at, ("there is no smaller die", "there is no larger die")))


def _settings(named: list[Any], value: Any) -> Ladder:
    """Numbers and plain dice go by size, and anything else in the order in which it is declared."""
    dice = [isinstance(word, str) and _DIE.fullmatch(word) for word in named]
    kind: Kind = "number" if all(map(is_number, named)) else "die" if all(dice) else "setting"
    if kind != "setting":
        named = sorted(named, key=lambda word: _faces(die) if (die := _DIE.fullmatch(str(word))) else word)
    at = next(at for at, word in enumerate(named) if _is_same(word, value))
    if kind != "setting":
        ends = f"the least allowed is {named[0]}", f"the most allowed is {named[-1]}"
        return Ladder(kind, partial(_among, named, at, ends))
    others = sorted((place - at for place in range(len(named)) if place != at), key=lambda steps: (abs(steps), -steps))
    return Ladder(kind, partial(_among, named, at, ("", "")), others=tuple(others))


def membership(kind: Kind, before: Any, after: Any, step: int) -> Ladder:
    """A list as it is, and with one item more or less."""
    values = [before, after][::step]
    return Ladder(kind, partial(_among, values, int(step < 0), ("", "")), others=(step,))


def _among(values: list[Any], at: int, ends: tuple[str, str], steps: int) -> Any:
    if not 0 <= at + steps < len(values):
        raise OffTheLadderError(ends[steps > 0])
    return values[at + steps]
