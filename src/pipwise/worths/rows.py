"""The ranked rows of a `Worth`: one for each parameter, with its step down and its step up."""

from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from pipwise.worths.results import Figures, Step
from pipwise.worths.words import change_words, value_words


class Side(NamedTuple):
    """One step of a row."""

    value: str
    text: str
    """The change, with its interval or bound if it has one."""
    step: Step
    """It has the `change`, the `interval` and the `verdict`, to draw by."""


class Row(NamedTuple):
    parameter: str
    label: str
    help: str
    present: str
    down: Side | None
    up: Side | None

    @property
    def sides(self) -> list[Side]:
        return [side for side in (self.down, self.up) if side]

    @property
    def values(self) -> str:
        """As in `4 < 5 > 6`, where the present value is in the middle."""
        parts = [
            f"{self.down.value} \u2190 " if self.down else "",
            self.present,
            f" \u2192 {self.up.value}" if self.up else "",
        ]
        return "".join(parts)


def worth_rows(worth: Figures) -> list[Row]:
    """The largest change first."""
    by_name = defaultdict[str, list[Step]](list)
    aside = steps_aside(worth)
    for step in worth.steps:
        if step.is_ranked and step not in aside:
            by_name[step.parameter].append(step)
    rows = []
    for steps in by_name.values():
        near = [step for step in steps if not _is_far(step)]
        rows += [_row(worth, group) for group in [near, *([step] for step in steps if _is_far(step))] if group]
    return sorted(rows, key=lambda row: -max(side.step.size for side in row.sides))


def _is_far(step: Step) -> bool:
    return step.kind == "setting" and abs(step.step) > 1


def steps_aside(worth: Figures) -> list[Step]:
    """Those that are more than a step: a whole record of a list, and the far settings of a scale from easy to hard."""
    aside = [step for step in worth.steps if step.kind == "record"]
    for name in dict.fromkeys(step.parameter for step in worth.steps if _is_far(step)):
        steps = [step for step in worth.steps if step.parameter == name]
        changes = [change for _, change in sorted([(0, 0.0), *((step.step, step.change) for step in steps)])]
        if len(steps) > 3 and len({after > before for before, after in pairwise(changes) if after != before}) < 2:
            aside += sorted(filter(_is_far, steps), key=lambda step: step.step)
    return [step for step in aside if step.is_ranked]


def _row(worth: Figures, steps: list[Step]) -> Row:
    sides = {step.step > 0: Side(value_words(step.value), change_words(worth, step), step) for step in steps}
    first = steps[0]
    return Row(first.parameter, first.label, first.help, value_words(first.present), sides.get(False), sides.get(True))
