"""What Balance asks of a worker."""

import re
from itertools import zip_longest
from typing import NamedTuple

from pipwise.errors import PipwiseError
from pipwise.language.seats import MOST_SIDES
from pipwise.sweeps.alternatives import split
from pipwise.workbench.topic import Topic

POLICY_AXES = tuple(f"policy:{side}" for side in range(MOST_SIDES))
"""The names by which an order varies how each side plays. No parameter can have them."""
GAP = "gap"

Axes = tuple[tuple[str, str], ...]
"""Each name, with its alternatives as they were typed."""


class Source(NamedTuple):
    """A roster: a file of the folder, a sample, or an upload."""

    name: str
    sheet: str = ""
    assigned: tuple[tuple[str, str], ...] = ()
    """Headings, each with what the user says that its column gives, or with "" to leave it out."""
    upload: str = ""
    """For an upload, the key under which the server keeps it."""
    data: bytes | None = None
    """What was uploaded, unless the server has it no longer."""


class Order(NamedTuple):
    """All that a sweep is solved for."""

    topic: Topic
    axes: Axes = ()
    target: str | None = None
    rows: Source | None = None
    versus: Source | None = None
    plays: str | None = None
    """For each cell, as typed. None if the cells are to be solved."""
    seed: str = ""
    figure: str = ""
    """Where each side has a score: the number of a side, `GAP`, or nothing for every seat."""

    @property
    def ways(self) -> list[str]:
        """Every way in which a side plays in some cell."""
        axes = dict(self.axes)
        typed = [axes.get(name, way) for name, way in zip_longest(POLICY_AXES, self.topic.policies, fillvalue="")]
        return [way.rpartition(":")[2].strip() for each in typed if each for way in split(each)]


class WorthOrder(NamedTuple):
    """All as it was typed. What is empty is left to Pipwise."""

    topic: Topic
    only: str = ""
    seconds: str = ""
    plays: str | None = None
    """None unless it is to be sampled in any case."""
    seed: str = ""


def typed_whole(typed: str, what: str) -> int:
    if not re.fullmatch(r"-?(\d{1,18}|\d{1,3}(,\d{3}){1,5})", typed):
        raise PipwiseError(f"{what} must be a whole number, not {typed}")
    return int(typed.replace(",", ""))
