"""A roster that is typed as a parameter's value, as in `heroes=heroes.csv` or `"foes=3 Rat, Troll from foes.xlsx"`."""

import os
import re
from collections.abc import Mapping
from typing import Any

import click

from pipwise.language.params import Parameter
from pipwise.language.values import Typed

_NAMES_A_FILE = re.compile(r"(?![\[{(]).*\.(csv|tsv|tab|txt|xls[xm]?|ods|numbers)(:.+)?", re.IGNORECASE)


class RosterText(Typed):
    """It is read as a roster only for a list of records, and is plain text to any other parameter."""

    def _as_records(self, name: str, fields: Mapping[str, Parameter]) -> list[dict[str, Any]]:
        from pipwise.rosters.files import read_file
        from pipwise.rosters.parties import records_in

        ways = [(None, str(self)), *((self[: at.start()], self[at.end() :]) for at in re.finditer(" +from +", self))]
        names, path = next((way for way in ways if _is_a_file(way[1])), ways[-1])
        records, notes = records_in(read_file(path)._replace(names=names), name, fields)
        click.get_current_context().obj.note(*notes)
        return records


def _is_a_file(path: str) -> bool:
    return any(os.path.isfile(os.path.expanduser(each)) for each in (path, path.rpartition(":")[0]))


def typed_value(text: str) -> Typed:
    return RosterText(text) if _NAMES_A_FILE.fullmatch(text) else Typed(text)
