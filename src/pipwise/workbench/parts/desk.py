"""What is set up under Balance, as the address has it, and the results that are kept for it."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from pipwise.api.good_play import GOOD
from pipwise.errors import PipwiseError
from pipwise.workbench.folder import Folder, Stamps
from pipwise.workbench.jobs.cells import Swept
from pipwise.workbench.jobs.controls import About
from pipwise.workbench.jobs.orders import Axes, Order, Source, WorthOrder
from pipwise.workbench.jobs.rosters import roster_stamps
from pipwise.workbench.jobs.worth import Weighed
from pipwise.workbench.topic import Topic
from pipwise.workbench.uploads import uploaded

SWEEP, TUNE, ROSTERS, WORTH = "", "tune", "rosters", "worth"
SIDES = {"rows": "Entries", "versus": "Opponents"}
_AXIS = "vary."


class Asked(NamedTuple):
    """A question, with the files that it reads as they were at the time."""

    order: Order | WorthOrder
    stamps: Stamps


@dataclass
class Solved:
    asked: Asked
    found: Swept | Weighed | None = None


@dataclass
class Desk:
    """An address that names a mode or an axis sets that mode's form. Any other leaves the desk as it was."""

    rule: str = ""
    mode: str = SWEEP
    axes: dict[str, Axes] = field(default_factory=dict)
    """By mode."""
    target: str = ""
    """Nothing until it is typed, or Tune is first shown."""
    figure: str = ""
    samples: bool = False
    plays: str = ""
    seed: str = ""
    only: str = ""
    budget: str = ""
    """These two are for Worth: the parameters to step, and the seconds to take."""
    sources: dict[str, Source | None] = field(default_factory=dict)
    solved: dict[str, Solved] = field(default_factory=dict)
    """By mode."""
    suggested: dict[str, Axes] = field(default_factory=dict)
    """By mode, the axes that the form began with. They are not the user's, so they stay with their rule."""
    _carried: set[str] = field(default_factory=set)
    """The modes whose forms were filled in for another rule."""

    def take(self, rule: str, query: Mapping[str, str]) -> None:
        if rule != self.rule:
            self.axes = {mode: axes for mode, axes in self.axes.items() if axes != self.suggested.get(mode)}
            self._carried = {SWEEP, TUNE, WORTH} if self.rule else set()
            self.rule, self.solved, self.suggested = rule, {}, {}
        axes = tuple((key.removeprefix(_AXIS), text) for key, text in query.items() if key.startswith(_AXIS))
        names_form = bool(axes) or "mode" in query
        if names_form:
            self.mode = query["mode"] if query.get("mode") in (TUNE, ROSTERS, WORTH) else SWEEP
            if axes:
                self.axes[self.mode] = axes
            if axes or self.mode == WORTH:
                self._carried.discard(self.mode)
            if self.mode == WORTH:
                self.only, self.budget = query.get("only", ""), query.get("budget", "")
        self.target = query.get("target", self.target)
        self.figure = query.get("figure", "" if names_form else self.figure)
        if names_form or "sample" in query:
            self.samples, self.plays, self.seed = "sample" in query, query.get("plays", ""), query.get("seed", "")
        if (names_form and self.mode == ROSTERS) or any(map(query.get, SIDES)):
            self.sources = {side: _source_in(query, side) for side in SIDES}

    def fit(self, offered: Collection[str], about: About) -> None:
        """Once the rule is known, drop what came from another and means nothing for this one."""
        for mode in self._carried & self.axes.keys():
            self.axes[mode] = tuple((name, values) for name, values in self.axes[mode] if name in offered)
        if WORTH in self._carried:
            names = map(str.strip, self.only.split(","))
            self.only = ", ".join(name for name in names if name.partition("[")[0].partition(".")[0] in offered)
        if TUNE in self._carried and self.target == ("50%" if about.sides else "even"):
            self.target = ""
        self._carried = set()

    def query(self) -> dict[str, str]:
        query = {"mode": self.mode, "target": self.target * (self.mode == TUNE), "figure": self.figure}
        query |= {"sample": "yes" * self.samples, "plays": self.plays, "seed": self.seed}
        query |= {"only": self.only, "budget": self.budget} if self.mode == WORTH else {}
        query = {key: text for key, text in query.items() if text}
        for side, source in self.sources.items():
            query |= _source_query(source, side) if source and self.mode == ROSTERS else {}
        return query | {_AXIS + name: values for name, values in self.axes.get(self.mode, ())}

    def cells(self, topic: Topic) -> Order:
        """What is to be varied. A fixed setting counts for nothing while it is."""
        if self.mode == ROSTERS:
            return Order(topic, rows=self.sources.get("rows"), versus=self.sources.get("versus"), figure=self.figure)
        axes = () if self.mode == WORTH else self.axes.get(self.mode, ())
        settings = {name: value for name, value in topic.settings.items() if name not in dict(axes)}
        target = self.target if self.mode == TUNE else None
        return Order(topic._replace(settings=settings), axes, target, figure=self.figure)

    def learns(self, topic: Topic, about: About) -> bool:
        """Whether good play is learnt for some cell."""
        with suppress(PipwiseError):
            return self.mode != WORTH and GOOD not in about.policies and GOOD in self.cells(topic).ways
        return False

    def asked(self, topic: Topic, about: About, folder: Folder) -> Asked:
        """What the form asks for now."""
        order = self.cells(topic)
        if not (learns := self.learns(topic, about)):
            order = order._replace(topic=order.topic._replace(seconds=""))
        if learns or self.samples:
            order = order._replace(plays=self.plays, seed=self.seed)
        stamps = folder.stamps(topic.program) + roster_stamps(folder, order.rows) + roster_stamps(folder, order.versus)
        if self.mode == WORTH:
            return Asked(WorthOrder(order.topic, self.only, self.budget, order.plays, order.seed), stamps)
        return Asked(order, stamps)


def _source_in(query: Mapping[str, str], side: str) -> Source | None:
    if not query.get(side):
        return None
    column, upload = f"{side}.column.", query.get(f"{side}.upload", "")
    assigned = tuple((key.removeprefix(column), name) for key, name in query.items() if key.startswith(column))
    return Source(query[side], query.get(f"{side}.sheet", ""), assigned, upload, uploaded(upload))


def _source_query(source: Source, side: str) -> dict[str, str]:
    given = {side: source.name, f"{side}.sheet": source.sheet, f"{side}.upload": source.upload}
    columns = {f"{side}.column.{heading}": name for heading, name in source.assigned}
    return {key: text for key, text in given.items() if text} | columns
