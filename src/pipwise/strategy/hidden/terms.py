"""What a card for a rule with secrets may speak of, beyond what any card may."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np

from pipwise.language.outcomes import fields_of
from pipwise.language.spellings import spaced
from pipwise.render.bars import words
from pipwise.strategy.actions import NOT_OFFERED, Action
from pipwise.strategy.census import MISSING, Column, Menu, OneOf, Situations, combined, is_number
from pipwise.strategy.conditions import Quantity, computed, plainest, quantities, quantities_of, statement
from pipwise.strategy.study import Study, root_name
from pipwise.strategy.variables import EARLIER, LINE, PROMPT
from pipwise.strategy.wording.phrases import Negation, option_field, said, value_among, variable
from pipwise.strategy.words import HOLDING, SPOKEN, Caveat

_MOST_PAIRED, _MOST_VALUES, _MOST_COMBINATIONS = 14, 12, 5_000
_MADE_UP = 0.8
"""The effort of a name that is not the rule's own."""
_HANDFULS = (tuple, list, set, frozenset)


def _spoken(name: str, situations: Situations) -> tuple[str, tuple[Caveat, ...]]:
    """A column's name on a card, and what has to be said of it."""
    if (root := root_name(name)) not in situations.recalled or root not in SPOKEN:
        return name, ()
    caveats, field = (Caveat.HOLDING if root == HOLDING else Caveat.SEEN,), name[len(root) + 1 :]
    if not field:
        return said("{}", SPOKEN[root]), caveats
    fields = " of the ".join(map(spaced, field.split(".")[::-1]))
    return said("the {0} of {2}", field, fields, SPOKEN[root], plainly="the {1} of {2}"), caveats


def _readable(situations: Situations) -> dict[str, Column]:
    """The columns that have a single value or none yet. A variable that only stops mattering is no use."""
    positions = {name for chain in situations.chains for site in chain for name in site.program.positions}
    return {
        name: column
        for name, column in situations.columns.items()
        if (column.whole or root_name(name) in situations.recalled)
        and not any(isinstance(value, OneOf) for value in column.values)
        and not (name in (LINE, PROMPT) or EARLIER in name or name.rpartition(".")[2] in positions)
    }


def known_quantities(study: Study, situations: Situations) -> list[Quantity]:
    own = {name: column for name, column in situations.variables.items() if name not in situations.recalled}
    readable = _readable(situations)
    found = [
        Quantity(variable(name), column.map(operator.itemgetter(0)), 1)
        for name, column in readable.items()
        if name in own and all(type(value) is tuple and len(value) == 1 for value in column.values)
    ]
    found += quantities(study, replace(situations, variables=own, recalled=()), None, not study.graph.rounds)
    for name, column in (situations.variables | situations.columns).items():
        if root_name(name) in situations.recalled:
            spoken, caveats = _spoken(name, situations)
            for each in _recalled(situations, spoken, column, name in readable):
                found.append(
                    replace(each, effort=each.effort + _MADE_UP * (spoken != name), caveats=each.caveats + caveats)
                )
    return plainest([*found, *_comparisons(situations, readable)])


def _recalled(situations: Situations, name: str, column: Column, is_plain: bool) -> Iterator[Quantity]:
    if column.whole and is_plain:
        yield from quantities_of(situations, {name: column}, set(), [], False)
    elif column.whole:
        yield Quantity(variable(name), column, 1.5)
    else:
        known, unknown = said("{} is known", variable(name)), said("{} is not known yet", variable(name))
        yield statement(known, unknown, column.codes < len(column.values) - 1, 1.1)
        for code, value in enumerate(column.values[:-1][:_MOST_VALUES]):
            claim = said("{} is {}", variable(name), value_among(value, column.values))
            yield statement(claim, Negation.to(claim), column.codes == code, 1.3, Caveat.NO_VALUE)


def _is_same(one: Any, other: Any) -> bool:
    return one is not MISSING and bool(one == other)


def _is_in(one: Any, other: Any) -> bool:
    return type(other) in _HANDFULS and one in other


def _is_above(one: Any, other: Any) -> bool:
    return is_number(one) and is_number(other) and bool(one > other)


def _are_of_a_kind(one: Column, other: Column) -> bool:
    """Whether they take the same values, or all but one of several."""
    first, second = ({words(value) for value in each.values if value is not MISSING} for each in (one, other))
    return first == second or len(first & second) >= max(3, len(first | second) - 1)


def _comparisons(situations: Situations, columns: dict[str, Column]) -> Iterator[Quantity]:
    """Whether one thing that is known is the same as another of its kind, or above it, or among its items."""
    pairs = list(permutations([name for name, column in columns.items() if len(column.values) > 1][:_MOST_PAIRED], 2))
    alike = [pair for pair in pairs if _are_of_a_kind(*(columns[name] for name in pair))]
    ways = [(_is_same, "the same as ", alike), (_is_above, "more than ", alike), (_is_in, "in ", pairs)]
    for test, word, pair in ((test, word, pair) for test, word, among in ways for pair in among):
        (one, first), (other, second) = (_spoken(name, situations) for name in pair)
        if (column := computed(test, [columns[name] for name in pair])) and len(column.values) > 1:
            claim, caveats = said("{} is {}{}", variable(one), word, variable(other)), first + second
            if all(columns[name].whole for name in pair):
                denial = said("{} is not {}{}", variable(one), word, variable(other))
            else:
                denial, caveats = Negation.to(claim), (*caveats, Caveat.NO_VALUE)
            yield Quantity(claim, column, 1.4 + _MADE_UP * len(first + second), denial, caveats=caveats)


def matching_actions(situations: Situations) -> Iterator[Action]:
    """Options that are picked by holding them, or a field of theirs, against something that is known."""
    options = [option for menu in situations.menus[:100] for option in menu.options]
    fields = dict.fromkeys(name for option in options for name in fields_of(option) or ())
    ways: list[tuple[str, Callable[[Any, Any], bool]]] = [("is", _is_same), ("is in", _is_in)]
    for name, column in list(_readable(situations).items())[:_MOST_PAIRED]:
        spoken, caveats = _spoken(name, situations)
        if not column.whole or len(column.values) == 1:
            continue
        spoken = variable(spoken)
        matching = partial(_matching, situations, column, caveats=caveats)
        if any(_is_same(option, value) for option in options[:100] for value in column.values[:100]):
            yield from matching(said("the same as {}", spoken), _is_same, None)
            yield from matching(said("the first option other than {}", spoken), operator.ne, None)
        yield from matching(said("the first option that is in {}", spoken), _is_in, None)
        for field in fields:
            for verb, test in ways:
                yield from matching(
                    said("the first option whose {} {} {}", option_field(field), verb, spoken), test, field
                )
    for field in fields if len(situations.menus) > 1 else ():
        values = {words(value): value for option in options if (value := _field(option, field)) is not MISSING}
        for value in list(values.values())[: 2 * _MOST_VALUES]:
            same = Column([value], 0 * situations.menu_codes)
            text = said("option whose {} is {}", option_field(field), words(value))
            yield from _matching(situations, same, said("the first {}", text), _is_same, field)
            yield from _matching(situations, same, said("the last {}", text), _is_same, field, step=-1)


def _field(option: Any, name: str | None) -> Any:
    return option if name is None else (fields_of(option) or {}).get(name, MISSING)


def _matching(
    situations: Situations,
    column: Column,
    text: str,
    test: Callable[[Any, Any], bool],
    field: str | None,
    caveats: tuple[Caveat, ...] = (),
    step: int = 1,
) -> Iterator[Action]:
    """The action, if it is ever offered."""

    def pick(menu: Menu, value: Any) -> int:
        places = range(len(menu.options))[::step]
        return next((at for at in places if test(_field(menu.options[at], field), value)), NOT_OFFERED)

    codes = combined([situations.menu_codes, column.codes], len(column.codes))
    if len(firsts := np.unique(codes, return_index=True)[1].tolist()) <= _MOST_COMBINATIONS:
        try:
            picks = [pick(situations.menu(row), column.values[column.codes[row]]) for row in firsts]
        except (TypeError, ValueError):  # they cannot be compared
            return
        if max(picks) != NOT_OFFERED:
            effort = 1.6 + (NOT_OFFERED in picks) + _MADE_UP * len(caveats)
            yield Action(text, np.array(picks, np.int32)[codes], effort, caveats=caveats)
