"""A question about a rule, with everything in it checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pipwise.api.good_play import GoodPlay, Schooling, good_play_among
from pipwise.api.loader import as_rule
from pipwise.language.aims import Aim, Goal
from pipwise.language.policies import Policies, Policy, policies_for, ways_by_side
from pipwise.language.rules import AnyRule
from pipwise.language.values import bind_values


@dataclass(frozen=True)
class Question:
    """A rule, the values of its parameters, what it is played for, and the policy of each side that has one."""

    rule: AnyRule
    values: dict[str, Any]
    aim: Aim
    policies: dict[int, Policy]
    is_one_of_many: bool = False
    """Whether many like it are asked together, as in a sweep, so that each needs only a brief audit."""
    good: GoodPlay | None = None
    """If good play is to stand in for best play."""


def pose(
    target: AnyRule | str,
    params: Mapping[str, Any] | None,
    goal: Goal | None,
    policy: Policies | None,
    schooling: Schooling | None = None,
    is_good: bool = False,
) -> Question:
    """Check the arguments that `solve`, `play` and `simulate` share. `is_good` asks for good play in any case."""
    rule = as_rule(target)
    values = bind_values(rule.parameters, params, rule.__name__)
    aim, ways = Aim(rule, values, goal), ways_by_side(policy)
    good = good_play_among(rule, ways, schooling or Schooling(), is_good)
    if good and good.player:
        from pipwise.api.stamps import stamp_of

        good.player._stamp.check(stamp_of(rule, values, goal))
    return Question(rule, values, aim, policies_for(rule, ways, values), good=good)
