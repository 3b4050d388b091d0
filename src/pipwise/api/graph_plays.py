"""Makes the plays of a long simulation on the rule's graph, which is far quicker than running the rule."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from pipwise.api.solver import Solver
from pipwise.dice.exact import Exact
from pipwise.errors import PipwiseError
from pipwise.explore.folds import MOST_SKIPPED
from pipwise.language.reach import Reach
from pipwise.limits import current_limits
from pipwise.machine.constants import Constants
from pipwise.plays.tally import BLOCK, Block

MANY_PLAYS, BATCH, _MOST_STEPS = 100_000, 100 * BLOCK, 2_000_000
"""From how many plays on, how many at a time, and for how much exploring. Each has a say in what a seed gives."""


def watch_policies(solver: Solver) -> Callable[[], bool]:
    """Gives a test of whether the policies have changed nothing since now. One that keeps a log must see each play."""
    try:
        reached = [Constants(Reach(each.function, each.name, {})) for each in solver.question.policies.values()]
    except PipwiseError:
        return lambda: False

    def are_steady() -> bool:
        try:
            for constants in reached:
                constants.check()
        except PipwiseError:
            return False
        return True

    return are_steady


class GraphPlays:
    """For a simulation of `n` plays. With `is_solved`, best play is needed, so the graph has been paid for."""

    def __init__(self, solver: Solver, is_solved: bool, n: int) -> None:
        from pipwise.jit.loader import UnavailableError
        from pipwise.solvers.native.samples import Sampler

        self._is_solved, self._sampler = is_solved, None
        solution = solver.whole.solved.solution if is_solved else None
        self._explorer = solver.whole.explorer if is_solved else solver.explored(min(n // 2, _MOST_STEPS))
        is_open = self._explorer and not self._explorer.machine.hides  # Else its graph has only averages of gains.
        if self._explorer and is_open and not (graph := solution.graph if solution else self._explorer.graph).bodies:
            self._worths = graph.worths
            with suppress(UnavailableError):
                longest = int(current_limits().pauses) // (MOST_SKIPPED + 1)
                self._sampler = Sampler(graph, solution, longest) if solution or not graph.sides else None

    def __bool__(self) -> bool:
        """Whether there is a graph that can stand in for the rule."""
        return self._sampler is not None

    def block(self, seed: int, plays: range) -> Block | None:
        """None if these plays must run the rule after all."""
        explorer, sampler = self._explorer, self._sampler
        if not (explorer and sampler and (counts := sampler.ends(len(plays), f"{seed}/graph/{plays.start}"))):
            return None
        ends, scores = Counter[int](), Counter[Exact]()
        for (end, gain), count in counts.items():
            ends[end] += count
            scores[explorer.sign * (gain + self._worths[end])] += count
        rows = [(explorer.outcome(end), count) for end, count in ends.items()]
        return Block(rows, scores, set(explorer.aim.kinds), any(gain for _, gain in counts), self._is_solved)
