"""Values and options that are objects, in the words that play has for them."""

from collections.abc import Iterable, Mapping
from typing import Any

from pipwise.language.labels import Lineup, has_records
from pipwise.render.bars import words
from pipwise.strategy.variables import LINE

Rewording = dict[str, str]
"""For each label, which is what programs are given, the words to show in its place."""


def options_reworded(labelled: Mapping[str, Any], are_all: bool) -> Rewording:
    """If these `are_all` that there can be, the fields that never differ are left out. Labels that differ stay so."""
    if not any(map(has_records, labelled.values())):
        return {}
    for beside in [list(labelled.values())] * are_all + [[]]:
        lineup = Lineup(beside)
        found = {label: lineup.line(each) if has_records(each) else label for label, each in labelled.items()}
        if len(set(found.values())) == len(found):
            return {label: told for label, told in found.items() if told != label}
    return {}


def values_reworded(values: Iterable[Any], are_all: bool, name: str = "") -> Rewording:
    """For those of the variable with this name. The sign between lines of the rule could be read as "more than"."""
    if name == LINE:
        return {words(lines): words(lines).replace(" > ", " then ") for lines in values}
    values = list(values)
    return options_reworded({words(each): each for each in values}, are_all) if any(map(has_records, values)) else {}
