"""Reads the alternatives for one parameter: `a..b`, `a..b:step`, commas, or a collection in Python."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import is_dataclass
from enum import Enum
from fractions import Fraction
from itertools import chain, islice, product
from types import NoneType
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pipwise.errors import PipwiseError
from pipwise.language.dice_ranges import ends_of, takes_dice
from pipwise.language.params import Dice, Parameter, options_of
from pipwise.language.values import Precise, Typed, allows, is_roster_for, read_value, show_value

_NUMBER = r"[-+]?(?:\d{1,99}/0*[1-9]\d{0,99}|(?:\d{1,99}(?:\.\d{1,99})?|\.\d{1,99})(?:[eE][-+]?\d{1,2})?)"
_RANGE = re.compile(rf"({_NUMBER}) *\.\.(?!\.\d) *({_NUMBER})(?: *: *({_NUMBER}))?")
_BROKEN_RANGE = re.compile(r"[-+\d.:/ ]*(\.\.|\N{HORIZONTAL ELLIPSIS})[-+\d.:/ ]*")
_OTHER_RANGE = re.compile(r"(\d+) *(?:[-:\N{EN DASH}]|to) *(\d+)")
_A_DIE = re.compile(r"(?<![a-z])[dw][\d%f{(]", re.IGNORECASE)
_HINT = "Write a range as 1..10, or with a step as 0..1:0.25."


class Several(tuple[str, ...]):
    """The texts of a name that was given more than once."""


class Alternatives(NamedTuple):
    """Values that are counted before they are made, since there may be far too many."""

    size: int
    make: Callable[[], Iterable[Any]]
    is_axis: bool = True
    """False for a plain value. A range is an axis even if it holds only one."""


def alternatives(parameter: Parameter, given: Any, most: int) -> Alternatives:
    """What `given` offers for `parameter`, still unchecked. An iterator is read to no more than one past `most`."""
    if isinstance(given, Alternatives):
        return given
    if isinstance(given, Several):
        return _joined(
            [one(text) if is_roster_for(parameter, text) else _typed(parameter, Typed(text)) for text in given]
        )
    if isinstance(given, str):
        return _typed(parameter, given)
    if isinstance(given, range):
        return Alternatives(max(0, -((given.start - given.stop) // given.step)), lambda: given)
    if isinstance(given, Iterator):
        given = list(islice(given, most + 1))
    if isinstance(given, Mapping | Enum | bytes) or not isinstance(given, Iterable) or _is_one_value(parameter, given):
        return one(given)
    listed = given.tolist() if hasattr(given, "tolist") else list(given)
    values = sorted(listed, key=lambda value: (len(repr(value)), repr(value))) if isinstance(given, set) else listed
    return Alternatives(len(values), lambda: values)


def typed_as(parameter: Parameter, values: Sequence[Any]) -> list[str] | None:
    """Texts that give just these alternatives, one for each time that the name is given. None if there are none."""
    texts = [show_value(value) for value in values]
    ways = [[f"{texts[0]}..{texts[-1]}"]] * (len(texts) > 2) + [[",".join(texts)], texts]
    for way in ways:
        with suppress(PipwiseError):
            offered = alternatives(parameter, Several(way), len(texts))
            if (
                offered.size == len(texts)
                and [show_value(read_value(parameter, each)) for each in offered.make()] == texts
            ):
                return way
    return None


def split(text: str) -> list[str]:
    """The pieces between commas that stand outside brackets and quotes."""
    pieces, depth = [""], 0
    for token in re.findall(r'"(?:[^"\\]|\\.)*"|.', text, re.DOTALL):
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if token == "," and depth <= 0:
            pieces.append("")
        else:
            pieces[-1] += token
    return [piece.strip() for piece in pieces]


def one(value: Any) -> Alternatives:
    """A fixed setting, whatever it looks like."""
    return Alternatives(1, lambda: [value], is_axis=False)


def _joined(parts: Sequence[Alternatives]) -> Alternatives:
    if len(parts) == 1:
        return parts[0]
    return Alternatives(sum(part.size for part in parts), lambda: chain.from_iterable(part.make() for part in parts))


def _typed(parameter: Parameter, text: str) -> Alternatives:
    pieces = split(text)
    if len(pieces) == 1:
        is_a_die = declares_dice(parameter.kind) and ends_of(text)
        return one(text) if is_a_die else _range(parameter, pieces[0]) or one(text)
    if _commas_make_one(parameter, text, pieces):
        items = [_range(parameter, piece) or one(piece) for piece in pieces]
        if not any(item.is_axis for item in items):
            return one(text)
        return Alternatives(
            math.prod(item.size for item in items),
            lambda: (Typed(",".join(map(str, each))) for each in product(*(item.make() for item in items))),
        )
    if "" in pieces:
        raise PipwiseError(
            f"{parameter.name}={text} has a comma with no value beside it", "Put no space after a comma."
        )
    if _has_commas_in_numbers(text) and str not in _kinds(parameter.kind):
        hint = "Write decimals with a point, and thousands with no mark: 0.5..1.5:0.25, or 1000,2000."
        raise PipwiseError(f"in {parameter.name}={text}, a comma may part two values or be part of a number", hint)
    return _joined([_range(parameter, piece) or one(Typed(piece)) for piece in pieces])


def _has_commas_in_numbers(text: str) -> bool:
    """As in 1,000 or 0,5..1,5; but 1,3..5,8 is in order, and so a list."""
    if found := re.fullmatch(r"(-?\d{1,9}),(\d{1,9})\.\.(-?\d{1,9}),(\d{1,9})(:[\d,]+)?", text):
        a, b, c, d = map(int, found.groups()[:4])
        if not (a < b <= c < d or a > b >= c > d):
            return True
    return bool(re.search(r"\d,0\d|:0,\d", text))


def _is_a_die(text: str) -> bool:
    """Whether one of several pieces is a whole die, and not a face. With dots, a range varies a face."""
    return bool(_A_DIE.search(text) or (ends_of(text) and ".." not in text))


def _commas_make_one(parameter: Parameter, text: str, pieces: list[str]) -> bool:
    bracketed = all(piece.startswith(("[", "{", "(")) for piece in pieces)
    if declares_dice(parameter.kind):
        return not bracketed and not any(_is_a_die(piece) or piece.lower() == "none" for piece in pieces)
    return _takes_list(parameter.kind) and (not bracketed or allows(parameter, Typed(text)))


def _is_one_value(parameter: Parameter, items: Iterable[Any]) -> bool:
    """Whether a collection is meant as the value itself. For dice, that is a list of faces."""
    if hasattr(items, "_fields"):
        return True
    if any(is_roster_for(parameter, item) for item in items):
        return False
    if declares_dice(parameter.kind):
        is_dice = [_is_a_die(item) if isinstance(item, str) else isinstance(item, Iterable) for item in items]
        return not any(is_dice)
    if not _takes_list(parameter.kind):
        return False
    nested = [isinstance(item, Iterable) and not isinstance(item, str | Enum) for item in items]
    if nested and all(nested) and isinstance(parameter.default, list | tuple) and not _holds_lists(parameter):
        return False
    return not any(nested) or allows(parameter, items)


def _holds_lists(parameter: Parameter) -> bool:
    """Whether the items of a list are collections themselves, by its annotation or else by its default."""
    items = [item for kind in _kinds(parameter.kind) for item in get_args(kind)]
    return any(map(_takes_list, items)) or any(isinstance(item, list | tuple | Mapping) for item in parameter.default)


def _kinds(kind: Any) -> list[Any]:
    """The plain types that an annotation allows, but for None."""
    return [each for each in options_of(kind) if each is not NoneType]


def declares_dice(kind: Any) -> bool:
    return all(part in _kinds(kind) for part in get_args(Dice))


def _takes_list(kind: Any) -> bool:
    origins = [get_origin(each) or each for each in _kinds(kind)]
    classes = [each for each in origins if isinstance(each, type) and not issubclass(each, str | Enum)]
    return any(issubclass(each, Iterable) or is_dataclass(each) for each in classes)


def _range(parameter: Parameter, text: str) -> Alternatives | None:
    plain = text.replace("\N{MINUS SIGN}", "-")
    if found := _RANGE.fullmatch(plain):
        return _numbers(f"{parameter.name}={text}", *(part and Fraction(part) for part in found.groups()))
    if _BROKEN_RANGE.fullmatch(plain) and re.search(r"\d", plain):
        raise PipwiseError(f"cannot read the range {parameter.name}={text}", _HINT)
    if (found := _OTHER_RANGE.fullmatch(plain)) and not (takes_dice(parameter) or allows(parameter, Typed(text))):
        raise PipwiseError(f"{parameter.name} cannot be {text}", f"For a range, write {found[1]}..{found[2]}.")
    return _names(parameter, text) if ".." in text else None


def _numbers(setting: str, first: Any, last: Any, step: Any = None) -> Alternatives:
    if step in (None, ""):
        if (last - first).denominator > 1:
            raise PipwiseError(f"steps of 1 do not reach the end of {setting}", f"Give a step, as in {setting}:0.1.")
        step = 1
    if step == 0 or (step < 0 and first < last):
        raise PipwiseError(f"the step of {setting} never reaches its end", _HINT)
    step = abs(step) if first <= last else -abs(step)
    size = (last - first) // step + 1
    return Alternatives(size, lambda: (_as_given(Precise(first + at * step)) for at in range(size)))


def _as_given(number: Precise) -> Any:
    """Text, for the parameter's type to read; but a third is a number even to a parameter that takes any text."""
    return number if "/" in str(number) else Typed(number)


def _names(parameter: Parameter, text: str) -> Alternatives | None:
    """A run of the members of an enum or a Literal, as in easy..hard."""
    for kind in _kinds(parameter.kind):
        is_enum = isinstance(kind, type) and issubclass(kind, Enum)
        if (is_enum or get_origin(kind) is Literal) and not allows(parameter, Typed(text)):
            members = list(kind if is_enum else get_args(kind))
            ends = [read_value(parameter, Typed(end.strip())) for end in text.split("..", 1)]
            if all(end in members for end in ends):
                first, last = map(members.index, ends)
                run = members[first : last + 1] or members[last : first + 1][::-1]
                return Alternatives(len(run), run.copy)
    return None
