"""For a rule that goes through a set in another order in play than in the solver: whether the figures hang on it."""

from collections import defaultdict
from collections.abc import Hashable
from math import isclose

from pipwise.audit.likeness import likeness
from pipwise.explore.cuts import Solved
from pipwise.solvers.arithmetic import TOLERANCE

UNORDERED_NOTE = (
    "The rule goes through a set, whose order Python does not fix, so its plays could not all be checked. Two other"
    " orders gave the same figures. To be sure, use a list or sorted(...) of the set."
)


def have_same_figures(first: Solved, second: Solved) -> bool:
    """Where sides choose, only the score counts, since a tie may be settled either way."""
    if not _is_close(first.score, second.score):
        return False
    if first.explorer.graph.sides:
        return True
    one, other = _chances(first), _chances(second)
    return all(_is_close(one[outcome], other[outcome]) for outcome in {*one, *other})


def _is_close(first: float, second: float) -> bool:
    return isclose(first, second, rel_tol=TOLERANCE, abs_tol=TOLERANCE)


def _chances(solved: Solved) -> dict[Hashable, float]:
    chances: dict[Hashable, float] = defaultdict(float)
    for node, chance in solved.solution.endings().items():
        chances[likeness(solved.explorer.outcome(node))] += float(chance)
    return chances
