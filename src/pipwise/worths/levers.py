"""What else to change when a tuning misses its target. Each change is tried, just as a cell of the tuning was."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from pipwise.api.budget import Budget
from pipwise.dice.exact import exact_number
from pipwise.errors import PipwiseError
from pipwise.language.params import Param, Parameter
from pipwise.language.values import show_value
from pipwise.limits import Limits, Progress, current_limits, limited
from pipwise.render.layout import one_line
from pipwise.sweeps.plan import Plan
from pipwise.sweeps.ranking import slack
from pipwise.sweeps.results import Cell
from pipwise.sweeps.runner import solve_cells
from pipwise.sweeps.stages import sample_cells
from pipwise.sweeps.tunings import Tuning
from pipwise.sweeps.words import interval_text, kind_text, score_text, settings_text
from pipwise.worths.ladders import Ladder, OffTheLadderError, ladders_of
from pipwise.worths.stats import stats_of

_SECONDS, _SHARE_OF_ONE = 8, 0.4
_MOST_TOLD = 3
_ONE_BY_ONE, _FARTHEST = 8, 128
"""After so many single steps the stride doubles, and it halves again once the target has been passed."""


class Knob(NamedTuple):
    """One thing that can be changed."""

    name: str
    root: str
    """The parameter or variable that it is, or is in."""
    ladder: Ladder
    whole: Callable[[Any], Any]


class Lever(NamedTuple):
    """A change that brings the score nearer to the target."""

    name: str
    values: tuple[str, str]
    """The present one and the new, as they would be typed."""
    text: str


class Advice(NamedTuple):
    lead: str
    levers: list[Lever]
    """The nearest first."""


class _Tried(NamedTuple):
    knob: Knob
    steps: int
    cell: Cell


def what_else(
    plan: Plan, tuning: Tuning, limits: Limits | None = None, progress: Progress | None = None
) -> Advice | None:
    """None unless the target is missed, and there is something to change. Good play takes too long to learn anew."""
    if not tuning.missed or (tuning.sweep.is_chance and not 0 <= tuning.target <= 1):
        return None
    start = max(tuning.nearest, key=lambda cell: _defaults_in(plan, cell))
    budget = Budget(_SECONDS, limits or current_limits(), progress)
    with limited(budget.limits):
        knobs = [] if plan.learns(start.at) else _knobs(plan, start)
    if not knobs:
        return None
    search = _Search(plan, tuning, start, budget)
    levers = [_lever(each, tuning.sweep.is_chance) for each in search.nearer(knobs)[:_MOST_TOLD]]
    where = settings_text(plan, start.at) or "these settings"
    if levers:
        lead = f"From {where}, changing one setting gets nearer:"
    else:
        lead = f"From {where}, no change to one setting was found that gets nearer."
    return Advice("There was no time to try every change. " * (not search.is_whole) + lead, levers)


def _defaults_in(plan: Plan, cell: Cell) -> int:
    parameters = plan.question(cell.at).rule.parameters
    own = {name: value for name, value in cell.settings.items() if name in parameters}
    return sum(show_value(value) == show_value(parameters[name].default) for name, value in own.items())


def _knobs(plan: Plan, start: Cell) -> list[Knob]:
    """A ruling is no dial, and nor is the number of sides."""
    question = plan.question(start.at)
    knobs = [
        Knob(stat.name, stat.root, stat.ladder, stat.whole)
        for stat in stats_of(question)
        if not stat.is_ruling
        and stat.ladder.kind not in ("member", "record")
        and stat.root != question.rule.options.get("sides")
    ]
    for name, value in plan.choices(start.at).values.items():
        if name not in question.rule.parameters and name not in plan.arguments:
            ladders = ladders_of(Parameter(name, None, Any, Param()), value)
            knobs += [Knob(name, name, ladder, lambda new: new) for ladder in ladders]
    return knobs


def _lever(tried: _Tried, is_chance: bool) -> Lever:
    present, new = (show_value(tried.knob.ladder.rung(steps)) for steps in (0, tried.steps))
    kind = kind_text([tried.cell], is_chance)
    if tried.cell.interval:
        kind += f"; the 95% interval is {interval_text(tried.cell, is_chance)}"
    text = f"{tried.knob.name}={new} in place of {present} gives {score_text(tried.cell, is_chance)} ({kind})."
    return Lever(tried.knob.name, (present, new), one_line(text))


class _Search:
    """Walks every knob away from the `start` in each direction, a step of each in turn, while there is time."""

    def __init__(self, plan: Plan, tuning: Tuning, start: Cell, budget: Budget) -> None:
        sampling = plan.sampling and plan.sampling._replace(seed=tuning.sweep.seed or 0)
        self._plan = replace(plan, axes=(), effects=(), fixed=plan.choices(start.at), sampling=sampling)
        self._target, self._start, self._budget = tuning.target, start, budget
        self.is_whole = True

    def nearer(self, knobs: list[Knob]) -> list[_Tried]:
        """The best change to each knob that is surely nearer than the start, and the nearest of those first."""
        walks = [self._walk(knob, way) for knob in knobs for way in knob.ladder.others]
        tried = []
        while walks:
            if found := next(walk := walks.pop(0), None):
                tried.append(found)
                walks.append(walk)
        best: dict[str, _Tried] = {}
        for each in sorted(tried, key=lambda each: (round(abs(self._miss(each.cell)), 9), abs(each.steps))):
            if self._is_nearer(each.cell, self._start):
                best.setdefault(each.knob.name, each)
        return list(best.values())

    def _miss(self, cell: Cell) -> Fraction:
        return Fraction(cell.score or 0) - self._target

    def _is_nearer(self, one: Cell, other: Cell) -> bool:
        return abs(self._miss(one)) + slack(one) < abs(self._miss(other)) - slack(other)

    def _has_passed(self, cell: Cell) -> bool:
        return self._miss(cell) * self._miss(self._start) <= 0

    def _walk(self, knob: Knob, way: int) -> Iterator[_Tried]:
        """It ends at the target, at the end of the range, or where the score turns away."""
        short, past, last = 0, None, self._start
        while short < (1 if knob.ladder.kind == "setting" else _FARTHEST) and past != short + 1:
            count = (short + past) // 2 if past else short + 1 if short < _ONE_BY_ONE else 2 * short
            if cell := self._cell(knob, way * count):
                yield _Tried(knob, way * count, cell)
            if not cell or self._has_passed(cell):
                past = count
            elif self._is_nearer(last, cell):
                return
            else:
                short, last = count, cell

    def _cell(self, knob: Knob, steps: int) -> Cell | None:
        """None if there is no such value, or it has no score of the same kind."""
        fixed = self._plan.fixed
        try:
            if not _is_sensible(knob.ladder, steps):
                return None
            limits = self._budget.begin("Looking for what else to vary", _SHARE_OF_ONE)
            values = fixed.values | {knob.root: knob.whole(knob.ladder.rung(steps))}
            plan = replace(self._plan, fixed=fixed._replace(values=values))
            running: dict[str, Any] = {"workers": 1, "limits": limits, "tick": self._budget.progress}
            if plan.sampling:
                *_, cell = sample_cells(plan, {}, None, note=lambda text: None, **running)
            else:
                (cell,) = solve_cells(plan, **running)
        except (OffTheLadderError, PipwiseError):
            self.is_whole &= self._budget.left > 0
            return None
        self.is_whole &= not cell.past_limit
        return cell if cell.score is not None and cell.is_chance == self._start.is_chance else None


def _is_sensible(ladder: Ladder, steps: int) -> bool:
    """With no declared range, what may be a count stays from 0 up, and what may be a chance stays from 0 to 1."""
    now, new = (exact_number(ladder.rung(each)) for each in (0, steps))
    if ladder.has_range or now is None or new is None:
        return True
    return (new >= 0 or now < 0) and (new <= 1 or not 0 < now < 1)
