"""Picks situations by the values of their variables. A filter is read as plain text, and never run."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from pipwise.dice.exact import exact_number
from pipwise.errors import PipwiseError, nearest
from pipwise.language.pauses import label
from pipwise.language.rules import AnyRule
from pipwise.language.values import show_value
from pipwise.render.bars import words
from pipwise.strategy.census import MISSING, Mask, OneOf, Situations, is_number
from pipwise.strategy.study import root_name
from pipwise.strategy.wording.records import values_reworded
from pipwise.strategy.wording.terms import Term, bare, named
from pipwise.strategy.wording.vocabulary import Vocabulary

Where = str | Sequence[str] | Mapping[str, Any]

_LONGEST = 1000
_NAME, _SIGN = r"[^\W\d](?:[\w.]|\[\d+\])*", r"(?:[=!<>]=|[=<>])"
_CONDITION = re.compile(rf"({_NAME})\s*({_SIGN})\s*([^=<>]*)")
_BETWEEN = re.compile(rf"(?:\sand\s|[,\s])\s*(?={_NAME}\s*{_SIGN})")
_COMPOUND = re.compile(r"['\N{RIGHT SINGLE QUOTATION MARK}]|\s(of|at|in|to come)\b")
"""The words for a part of a variable, or for a loop, have one of these."""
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
        column = situations.column(self.name)
        if column is None:
            return np.zeros(len(situations.nodes), bool)
        shown = (
            pair for are_all in (True, False) for pair in values_reworded(column.values, are_all, self.name).items()
        )
        wanted = self._replace(
            text=next((label for label, told in shown if _bare(told) == _bare(self.text)), self.text)
        )
        found: Mask = np.array([wanted.holds(value) for value in column.values])[column.codes]
        return found


def _bare(text: str) -> str:
    """Text without case, quotes, brackets, or a difference between commas and spaces."""
    return " ".join(re.sub(r"""[,()\[\]"']""", " ", text).lower().split())


class Reading:
    """Filters may have a variable's words in place of its name. Some words are known only once the rule is solved."""

    def __init__(self, where: Where | None, rule: AnyRule) -> None:
        self._where, self._rule = where, rule
        self.is_given = isinstance(where, str) or bool(where)
        self._terms = Vocabulary.of(rule, {}).variables() if self.is_given else []
        self.roots: set[str] = set()
        """The variables to keep while the rule is solved."""
        if isinstance(where, str) and len(where) <= _LONGEST:
            where = [where]
        texts = where if isinstance(where, list | tuple) else []
        if any(isinstance(text, str) and len(text) <= _LONGEST and _COMPOUND.search(text) for text in texts):
            typed = named(" ".join(map(str, texts)), self._terms, rf"\s*{_SIGN}")
            self.roots = set(map(root_name, re.findall(rf"({_NAME})\s*{_SIGN}", typed)))
        else:
            self.roots = {root_name(each.name) for each in read_filters(where, self._terms)}

    def filters(self, choices: list[Situations]) -> list[Filter]:
        glossaries = [Vocabulary.at(self._rule, each).glossary() for each in choices if self.is_given]
        return read_filters(self._where, [*(term for each in glossaries for term in each.values()), *self._terms])


def _hint(text: str, terms: list[Term]) -> str:
    """With the words that the text may have been meant to start with."""
    start, heads = re.split(_SIGN, text)[0].strip(), [term.head for term in terms]
    near = nearest(start, heads) if " " in start else None
    return f"Did you mean {near}? {_HINT}" if near and bare(near) != bare(start) else _HINT


def read_filters(where: Where | None, terms: Iterable[Term] = ()) -> list[Filter]:
    terms = list(terms)
    if isinstance(where, Mapping):
        return [Filter(named(str(name), terms, "$"), "=", show_value(value)) for name, value in where.items()]
    odd = {f"_{at}_": term for at, term in enumerate(terms) if not re.fullmatch(_NAME, term.name)}
    typable = [term._replace(name=stand_in) for stand_in, term in odd.items()]  # as for a key with a space in it
    typable += [term for term in terms if re.fullmatch(_NAME, term.name)]
    found: list[Filter] = []
    for text in [where] if isinstance(where, str) else where or ():
        if not isinstance(text, str) or len(text) > _LONGEST:
            raise PipwiseError(f"a filter is text of at most {_LONGEST:,} characters", _HINT)
        for part in _BETWEEN.split(named(text, typable, rf"\s*{_SIGN}").strip()):
            if not (part := part.strip(" ,")) and found:
                continue
            if not (match := _CONDITION.fullmatch(part)) or part.endswith(" or"):
                raise PipwiseError(f"cannot read the filter {text!r}", _hint(text, terms))
            name, sign, value = match.groups()
            if sign in _ORDERS and not _NUMBER.fullmatch(value):
                raise PipwiseError(f"{sign} needs a number after it, in the filter {text!r}", _HINT)
            found.append(Filter(odd[name].name if name in odd else name, "=" if sign == "==" else sign, value))
    return found
