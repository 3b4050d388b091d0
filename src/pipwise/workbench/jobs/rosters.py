"""Reads the rosters of an order, and says how."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pipwise.errors import PipwiseError
from pipwise.language.rules import AnyRule
from pipwise.rosters import RosterFile, parse_roster, read_file
from pipwise.rosters.uses import Uses, column_uses, fitting
from pipwise.workbench.folder import EXAMPLE, Folder, Stamps, examples, stamps_of
from pipwise.workbench.hints import for_page
from pipwise.workbench.jobs.orders import Order, Source
from pipwise.workbench.jobs.questions import rules_of
from pipwise.workbench.worker import Problem, Work, problem_of

ROSTER_ENDINGS = (".csv", ".tsv", ".xlsx")
LISTED_ENDINGS = (*ROSTER_ENDINGS, ".ods", ".xls")
"""The others are listed too, so that whoever picks one is told how to save it."""


class Reading(NamedTuple):
    """How a roster was read."""

    uses: Uses
    names: list[str]
    parameters: list[str]
    notes: list[str]
    problem: Problem | None = None
    """Why there are no entries, though its columns are known."""


def _path(folder: Folder, source: Source) -> Path:
    home = examples() if source.name.startswith(EXAMPLE) else folder
    return home.path(source.name.removeprefix(EXAMPLE), *LISTED_ENDINGS)


def roster_stamps(folder: Folder, source: Source | None) -> Stamps:
    with suppress(PipwiseError):
        return stamps_of([_path(folder, source)]) if source and not source.upload else []
    return []


def roster_file(work: Work, source: Source, rule: AnyRule | str, is_opponent: bool) -> RosterFile:
    """What the user said of its columns counts as far as it still fits the file and the rule."""
    if source.data is not None:
        file = RosterFile(source.name, source.data)
    elif source.upload:
        raise PipwiseError(f"the upload {source.name} is no longer kept", "Upload it again.")
    elif (path := _path(work.folder, source)).is_file():
        file = read_file(path)
    else:
        raise PipwiseError(f"there is no file {source.name}", "Pick another, or upload one.")
    file = file._replace(sheet=source.sheet or None, assigned=source.assigned)
    return file if isinstance(rule, str) else fitting(file, rule, is_opponent)


def read_source(work: Work, order: Order, is_opponent: bool) -> Reading:
    source, rule = order.versus if is_opponent else order.rows, rules_of(work, order.topic)[0]
    assert source
    file, is_opposed = roster_file(work, source, rule, is_opponent), not is_opponent and order.versus is not None
    uses = column_uses(file, rule, is_opponent, is_opposed)
    try:
        roster = parse_roster(file, rule, is_opponent, is_opposed=is_opposed)
    except PipwiseError as error:
        return Reading(uses, [], [], [], problem_of(error))
    notes = [for_page(note).removeprefix(f"{roster.source}: ") for note in roster.notes]
    return Reading(uses, [entry.name for entry in roster.entries], list(roster.columns), notes)
