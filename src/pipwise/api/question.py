"""A question about a rule, with everything in it checked."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import inf
from numbers import Real
from typing import Any

from pipwise.api.good_play import GoodPlay, Schooling, good_play_among
from pipwise.api.loader import as_rule
from pipwise.api.policy_arguments import arguments_of, unknown_name, with_arguments
from pipwise.errors import PipwiseError, nearest
from pipwise.language.aims import Aim, Goal
from pipwise.language.goals import worded
from pipwise.language.params import REQUIRED
from pipwise.language.pauses import Audience, Secret
from pipwise.language.policies import Policies, Policy, policies_for, ways_by_side
from pipwise.language.reach import Reach
from pipwise.language.rules import AnyRule
from pipwise.language.spellings import respelt
from pipwise.language.values import bind_values
from pipwise.plays.veils import may_hide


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
    arguments: dict[str, Any] = field(default_factory=dict)
    """The policies' own arguments that were set. The policies hold them already."""
    tolerance: float | None = None
    """If given, the widest bound on the score that will do."""
    shown: Mapping[Secret, Audience] = field(default_factory=dict)
    """Secrets that are to be solved for as if these sides saw them. Play takes no notice of it."""


def pose(
    target: AnyRule | str,
    params: Mapping[str, Any] | None,
    goal: Goal | None,
    policy: Policies | None,
    schooling: Schooling | None = None,
    is_good: bool = False,
    spare: Collection[str] = (),
    tolerance: float | None = None,
) -> Question:
    """Check the arguments that `solve`, `play` and `simulate` share. `is_good` asks for good play in any case.

    `params` may set the policies' own arguments too. Those that are `spare` need not be taken by any of them.
    """
    rule, others = as_rule(target), {}
    if isinstance(params, Mapping):
        params = respelt(params, rule.parameters)
        others = {name: params.pop(name) for name in list(params) if name not in rule.parameters}
        lacking = [name for name, each in rule.parameters.items() if each.default is REQUIRED and name not in params]
        for name in others:
            if name not in spare and (not policy or nearest(name, lacking)):
                raise unknown_name(rule, name, (), ())
    values = bind_values(rule.parameters, params, rule.__name__)
    aim = Aim(rule, values, _worded(goal, rule, values) if isinstance(goal, str) else goal)
    ways = ways_by_side(policy, aim.sides)
    good = good_play_among(rule, ways, schooling or Schooling(), is_good)
    if good and good.player:
        from pipwise.api.stamps import stamp_of

        good.player._stamp.check(stamp_of(rule, values, goal))
    policies = policies_for(rule, ways, values)
    arguments: dict[str, Any] = {}
    if others:
        taken = {side: arguments_of(rule, values, each) for side, each in policies.items()}
        names = [*dict.fromkeys(name for each in taken.values() for name in each)]
        others = respelt(others, names)
        unread = {name for name in spare if not any(name in each.reads for each in policies.values())}
        if wrong := [name for name in others if name not in names and name not in unread]:
            raise unknown_name(rule, wrong[0], policies.values(), names)
        for side in taken:
            policies[side], read = with_arguments(policies[side], taken[side], others)
            arguments |= read
    good = good and replace(good, beside=policies)
    return Question(rule, values, aim, policies, good=good, arguments=arguments, tolerance=checked_tolerance(tolerance))


def _worded(goal: str, rule: AnyRule, values: dict[str, Any]) -> str:
    """The goal, with the words that reports have for the rule's own score."""
    from pipwise.api.reports.meanings import score_names

    names: tuple[str, ...] = ()
    with suppress(PipwiseError):  # A fault in the rule's own score or measure is nothing to a goal that replaces it.
        names = score_names(Question(rule, values, Aim(rule, values), {}))
    return worded(goal, names)


def may_have_secrets(question: Question) -> bool:
    """It goes by the code, since the first hidden pause may be rare or come late. Sides with a score each have none."""
    return not question.aim.sides and may_hide(Reach(question.rule, question.rule.__name__, question.values))


def checked_tolerance(tolerance: Any) -> float | None:
    if tolerance is not None and not (isinstance(tolerance, Real) and 0 < float(tolerance) < inf):
        hint = "It is the most by which the score may be out, such as 0.001."
        raise PipwiseError(f"the tolerance must be a number above 0, not {tolerance!r}", hint)
    return None if tolerance is None else float(tolerance)
