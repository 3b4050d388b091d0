"""Sums up many situations in a few conditions that a designer can read."""

from collections.abc import Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pipwise.comparisons.playbooks import Page
from pipwise.errors import in_a_row
from pipwise.render.bars import words
from pipwise.strategy.census import MISSING, Column, Ints, Mask, combined, is_number
from pipwise.strategy.rows import fold
from pipwise.strategy.variables import LINE, PROMPT
from pipwise.strategy.wording.terms import Term

if TYPE_CHECKING:
    from pipwise.comparisons.changes import Change

MOST_GROUPS = 100
_MOST_CELLS = 20_000_000
"""Folding a group takes about as many steps as there are situations, times the square of the facts."""
_MOST_NAMED = 4


class Group(NamedTuple):
    """Situations in which best play changes alike. Of those that best play meets, `when` fits no others."""

    when: str
    before: str
    after: str
    visits: float
    cost: float | None
    """The average over its situations."""
    size: int
    terms: list[Term]
    """Those that `when` uses."""
    is_certain: bool


def groups_of(page: Page, changes: Mapping[int, tuple["Change", str, str]]) -> list[Group]:
    """`changes` has some rows, with their old and new play in words. The most often met groups come first."""
    if not changes:
        return []
    rows = np.flatnonzero(page.visits)
    columns = _telling({name: _among(column, rows) for name, column in page.facts.items()}, len(rows))
    places: dict[object, int] = {}
    kinds, weights = np.zeros(len(rows), int), np.zeros(len(rows))
    for at, row in enumerate(rows.tolist()):
        if row in changes:
            change, *plays = changes[row]
            kinds[at] = places.setdefault((*plays, change.is_certain, change.cost is None), len(places) + 1)
            weights[at] = change.visits
    most = min(MOST_GROUPS, max(10, 20 * _MOST_CELLS // (len(rows) * (len(columns) + 1) ** 2)))
    groups, left = [], len(changes)
    for members in islice(fold(list(columns.values()), kinds, weights), most):
        found = [changes[row] for row in rows[members].tolist()]
        first, before, after = found[0]
        visits = sum(change.visits for change, *_ in found)
        cost = None if first.cost is None else sum(each.visits * (each.cost or 0) for each, *_ in found) / visits
        conditions = {page.vocabulary.term(name): (columns[name].values, span) for name, span in _box(columns, members)}
        when = _all_of([condition(term, *span) for term, span in conditions.items()])
        groups.append(Group(when, before, after, visits, cost, len(found), list(conditions), first.is_certain))
        if not (left := left - len(found)):
            break
    return sorted(groups, key=lambda group: -round(group.visits, 12))


def _among(column: Column, rows: Ints) -> Column:
    used, codes = np.unique(column.codes[rows], return_inverse=True)
    return Column([column.values[code] for code in used.tolist()], codes)


def _telling(columns: dict[str, Column], size: int) -> dict[str, Column]:
    """Without those that do not vary or that repeat another, and without the line and the prompt if that can be."""
    kept: dict[bytes, str] = {}
    for name in sorted(columns, key=lambda name: (name in (LINE, PROMPT), len(name))):
        if len((column := columns[name]).values) > 1 and f"{name}[0]" not in columns:
            firsts = np.unique(column.codes, return_index=True)[1]
            kept.setdefault(firsts[column.codes].tobytes(), name)
    found = {name: column for name, column in columns.items() if name in kept.values()}
    for name in (name for name in (LINE, PROMPT) if name in found):
        rest = {other: column for other, column in found.items() if other != name}
        with_it, without = (combined((each.codes for each in some.values()), size).max() for some in (found, rest))
        found = rest if with_it == without else found
    return found


def _box(columns: dict[str, Column], members: Ints) -> list[tuple[str, Mask]]:
    """The conditions that the members meet, less each one that the others make needless."""
    allowed = {name: _span(column, column.codes[members]) for name, column in columns.items()}
    outside = {name: ~allowed[name][column.codes] for name, column in columns.items()}
    misses = np.sum(list(outside.values()), axis=0)
    for name in sorted(columns, key=lambda name: -len(columns[name].values)):
        if not (outside[name] & (misses == 1)).any():
            misses = misses - outside[name]
            del allowed[name]
    return list(allowed.items())


def _all_of(conditions: list[str]) -> str:
    return ("; " if any("," in each for each in conditions) else ", ").join(conditions) or "always"


def _span(column: Column, codes: Ints) -> Mask:
    allowed = np.zeros(len(column.values), bool)
    allowed[np.arange(codes.min(), codes.max() + 1) if column.numeric else codes] = True
    return allowed


def condition(term: Term, values: list[Any], allowed: Mask) -> str:
    """Says that a fact has one of the allowed values, which go from the lowest up."""
    if values[-1] is MISSING and not allowed[-1]:
        values, allowed = values[:-1], allowed[:-1]
    places = np.flatnonzero(allowed).tolist()
    if len(places) == 1 and values[places[0]] is not MISSING:
        return term.having(values[places[0]])
    if places[1:] and all(map(is_number, values)) and places[-1] - places[0] == len(places) - 1:
        low, high = words(values[places[0]]), words(values[places[-1]])
        if allowed[0] != allowed[-1]:
            return f"{term.words} is {high} or less" if allowed[0] else f"{term.words} is {low} or more"
        return f"{term.words} is {low} {'to' if places[2:] else 'or'} {high}"
    others = np.flatnonzero(~allowed).tolist()
    if len(places) > _MOST_NAMED and 0 < len(others) <= _MOST_NAMED:
        return f"{term.words} is not {_any_of([values[at] for at in others])}"
    return f"{term.words} is {_any_of([values[at] for at in places])}"


def _any_of(values: list[Any]) -> str:
    told = ["unset" if value is MISSING else words(value) for value in values]
    told = [f"({each})" for each in told] if any("," in each or " or " in each for each in told) else told
    rest = [f"one of {len(told) - _MOST_NAMED:,} more"] if len(told) > _MOST_NAMED + 1 else told[_MOST_NAMED:]
    return in_a_row(told[:_MOST_NAMED] + rest, "or")


def peculiarity(page: Page, rows: Ints, elsewhere: Mapping[str, list[Any]]) -> str:
    """What sets these situations apart, if it is that one fact has values that it never has `elsewhere`."""
    for name, values in elsewhere.items() if len(rows) else ():
        own, known = _among(page.facts[name], rows).values, set(values)
        if name not in (LINE, PROMPT) and known.isdisjoint(own):
            every = Column.of([*own, *values], np.zeros(0, int)).values
            return condition(page.vocabulary.term(name), every, np.array([each not in known for each in every]))
    return ""
