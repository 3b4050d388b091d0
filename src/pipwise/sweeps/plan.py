"""A sweep that has been checked, and not yet run: the question that each cell asks."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from pipwise.api.good_play import GOOD, names_good_play
from pipwise.api.question import Question, pose
from pipwise.dice.exact import Exact
from pipwise.language.aims import Goal
from pipwise.language.policies import PolicyLike
from pipwise.language.rules import AnyRule
from pipwise.rosters import Strays
from pipwise.sweeps.results import Axis
from pipwise.sweeps.samples import Sampling
from pipwise.sweeps.templates import Template, filled_goal

At = tuple[int, ...]

_SAMPLED = 40


class Part(NamedTuple):
    """In place of the score: the mean of a field, or the chance that the outcome or a field is in a range."""

    field: str | None = None
    least: Exact | None = None
    most: Exact | None = None

    @property
    def has_range(self) -> bool:
        return self.least is not None or self.most is not None


class Choices(NamedTuple):
    """What one value of an axis, or all that is fixed, puts into a question."""

    values: dict[str, Any]
    policies: dict[int, PolicyLike | None]
    goal: Goal | None = None


@dataclass(frozen=True)
class Plan:
    target: AnyRule | Template
    axes: tuple[Axis, ...]
    effects: tuple[tuple[Choices, ...], ...]
    """For each value of each axis."""
    fixed: Choices
    exact: bool
    part: Part | None
    notes: tuple[str, ...]
    strays: tuple[Strays, ...]
    """For each roster that has columns which give nothing, while parameters are left at their defaults."""
    sampling: Sampling | None = None
    """None if the cells are solved."""
    arguments: frozenset[str] = frozenset()
    """The names that set a policy's own arguments. A cell whose policies take none of them goes without."""
    tolerance: float | None = None
    """If given, the widest bound on a cell's score that will do."""

    @property
    def size(self) -> int:
        return math.prod(len(axis.values) for axis in self.axes)

    @property
    def seed(self) -> int | None:
        return self.sampling.seed if self.sampling else None

    def positions(self) -> Iterator[At]:
        """Every cell, with the last axis changing fastest."""
        return product(*(range(len(axis.values)) for axis in self.axes))

    def samples(self, numbers: int = _SAMPLED) -> list[At]:
        """The first cell, the last, and those that differ from the first on one axis; of numbers, only so many."""
        first = (0,) * len(self.axes)
        found = [first]
        for place, axis in enumerate(self.axes):
            count = len(axis.values)
            ats = [*range(min(count, numbers)), count - 1] if axis.is_numeric else range(count)
            found += [(*first[:place], at, *first[place + 1 :]) for at in ats]
        return list(dict.fromkeys([*found, tuple(len(axis.values) - 1 for axis in self.axes)]))

    def choices(self, at: At) -> Choices:
        values, policies, goal = self.fixed
        for effects, place in zip(self.effects, at, strict=True):
            more = effects[place]
            values, policies, goal = values | more.values, policies | more.policies, more.goal or goal
        return Choices(values, policies, goal)

    def settings(self, at: At) -> dict[str, Any]:
        """The value of each axis, then the parameters that come from rosters."""
        settings = {axis.name: axis.values[place] for axis, place in zip(self.axes, at, strict=True)}
        for effects, place in zip(self.effects, at, strict=True):
            settings |= effects[place].values
        return settings

    def learns(self, at: At) -> bool:
        """Whether good play must be learnt for this cell."""
        is_named = GOOD in self.choices(at).policies.values()
        return is_named and not isinstance(self.target, Template) and names_good_play(self.target, GOOD)

    def question(self, at: At) -> Question:
        values, policies, goal = self.choices(at)
        if isinstance(self.target, Template):
            return pose(self.target.rule(values), None, filled_goal(goal, values), policies, tolerance=self.tolerance)
        variables = {name: value for name, value in values.items() if name not in self.target.parameters}
        own = {name: value for name, value in values.items() if name not in variables or name in self.arguments}
        schooling = self.sampling.schooling if self.sampling and self.learns(at) else None
        goal = filled_goal(goal, variables)
        return pose(self.target, own, goal, policies, schooling, spare=self.arguments, tolerance=self.tolerance)
