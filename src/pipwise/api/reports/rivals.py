"""The rule's own policies, solved to stand beside best play."""

from dataclasses import replace
from time import monotonic

from pipwise.api.question import Question
from pipwise.api.result import Result
from pipwise.api.solutions import solve_question
from pipwise.errors import PipwiseError
from pipwise.language.policies import policies_for
from pipwise.limits import Limits, Progress

_CHEAP_STATES = 20_000
_MOST_GROWTH = 5
_MOST_SECONDS = 5


def solve_rivals(
    question: Question, best: Result, limits: Limits, progress: Progress | None = None
) -> list[tuple[str, Result | None]]:
    """Each named policy of the rule on side 0, if that is cheap. One that fails or is past their time has no result."""
    names = list(question.rule.options.get("policies", {}))
    if 0 in question.policies or not best.has_choices or best.states * len(names) > _CHEAP_STATES:
        return []
    states, end = min(limits.states, _CHEAP_STATES * _MOST_GROWTH), monotonic() + _MOST_SECONDS

    def solved(name: str) -> Result | None:
        if (left := end - monotonic()) <= 0:
            return None
        brief = replace(limits, states=states, seconds=min(limits.seconds, left))
        try:
            policies = question.policies | policies_for(question.rule, {0: name}, question.values)
            return solve_question(replace(question, policies=policies), limits=brief, progress=progress)
        except PipwiseError:
            return None

    return [(name, solved(name)) for name in names]
