"""Picks situations by the values of their variables. A filter is read as plain text, and never run."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from pipwise.dice.exact import exact_number
from pipwise.errors import PipwiseError
from pipwise.language.pauses import label
from pipwise.language.values import show_value
from pipwise.render.bars import words
from pipwise.strategy.census import MISSING, Mask, OneOf, Situations, is_number

Where = str | Sequence[str] | Mapping[str, Any]

_LONGEST = 1000
_NAME, _SIGN = r"[^\W\d](?:[\w.]|\[\d+\])*", r"(?:[=!<>]=|[=<>])"
_CONDITION = re.compile(rf"({_NAME})\s*({_SIGN})\s*([^=<>]*)")
_BETWEEN = re.compile(rf"(?:\sand\s|[,\s])\s*(?={_NAME}\s*{_SIGN})")
_NUMBER = re.compile(r"[-+]?(\d{1,100}(\.\d{0,100})?|\.\d{1,100}|\d{1,100}/[1-9]\d{0,100})")
_ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_TRUTHS = {True: ("yes", "true", "on", "1"), False: ("no", "false", "off", "0")}
_HINT = 'Write conditions such as "health=4 effort>=5". The signs are =, !=, <, <=, > and >=, and all must hold.'


class Filter(NamedTuple):
    """One condition."""

    name: str
    sign: str
    text: str

    def __str__(self) -> str:
        return "".join(self)

    def holds(self, value: Any) -> bool:
        if value is MISSING:
            return False
        if isinstance(value, OneOf) and not self._equals(value):
            return any(map(self.holds, value.values))
        if self.sign in _ORDERS:
            return is_number(value) and bool(_ORDERS[self.sign](exact_number(value) or 0, Fraction(self.text)))
        return self._equals(value) == (self.sign == "=")

    def _equals(self, value: Any) -> bool:
        if isinstance(value, bool):
            return self.text.lower() in _TRUTHS[value]
        if is_number(value) and _NUMBER.fullmatch(self.text):
            return exact_number(value) == Fraction(self.text)
        return _bare(self.text) in {_bare(show(value)) for show in (words, label, show_value)}

    def rows(self, situations: Situations) -> Mask:
        column = situations.columns.get(self.name) or situations.variables.get(self.name)
        if column is None:
            return np.zeros(len(situations.nodes), bool)
        found: Mask = np.array([self.holds(value) for value in column.values])[column.codes]
        return found


def _bare(text: str) -> str:
    """Text without case, quotes, brackets, or a difference between commas and spaces."""
    return " ".join(re.sub(r"""[,()\[\]"']""", " ", text).lower().split())


def read_filters(where: Where | None) -> list[Filter]:
    if isinstance(where, Mapping):
        return [Filter(str(name), "=", show_value(value)) for name, value in where.items()]
    found: list[Filter] = []
    for text in [where] if isinstance(where, str) else where or ():
        if not isinstance(text, str) or len(text) > _LONGEST:
            raise PipwiseError(f"a filter is text of at most {_LONGEST:,} characters", _HINT)
        for part in _BETWEEN.split(text.strip()):
            if not (part := part.strip(" ,")) and found:
                continue
            if not (match := _CONDITION.fullmatch(part)) or part.endswith(" or"):
                raise PipwiseError(f"cannot read the filter {text!r}", _HINT)
            name, sign, value = match.groups()
            if sign in _ORDERS and not _NUMBER.fullmatch(value):
                raise PipwiseError(f"{sign} needs a number after it, in the filter {text!r}", _HINT)
            found.append(Filter(name, "=" if sign == "==" else sign, value))
    return found
