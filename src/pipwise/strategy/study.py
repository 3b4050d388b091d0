"""A solved rule, seen from the sides that play it."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar, cast

from pipwise.api.question import Question
from pipwise.api.reports.equilibria import equilibrium_notes
from pipwise.api.solver import Analysis, Root, Solver
from pipwise.errors import LimitError, PipwiseError
from pipwise.graph import CHOICE, REVEAL
from pipwise.language.policies import Policy
from pipwise.language.seats import as_side
from pipwise.limits import Limits, Progress
from pipwise.machine.machine import Machine
from pipwise.solvers.matrices import against_columns, against_rows

if TYPE_CHECKING:
    from pipwise.solvers.seats.solution import SeatedSolution

T = TypeVar("T")

_NOBODY = -1
"""No choice is this side's, so its policy is never asked. The variables that it reads are kept all the same."""


class _HasSecretsError(Exception):
    pass


class _OpenSolver(Solver):
    """Gives up as soon as the rule proves to have secrets."""

    def analyse(self, machine: Machine, root: Root) -> Analysis:
        if machine.hides:
            raise _HasSecretsError
        return super().analyse(machine, root)


class Study:
    """Worths are in the graph's terms, where side 0 wants the highest, until `shown` turns them into the rule's.

    Where each side has a score of its own, a worth is that of the side which is named, and it wants the highest.
    """

    def __init__(self, solver: Solver, analysis: Analysis) -> None:
        self.solver = solver
        self.explorer, self.solved = analysis.explorer, analysis.solved
        self.solution = self.solved.solution.detailed
        self.graph = self.solution.graph
        self.seated = cast("SeatedSolution", self.solution) if self.graph.seats else None
        self.hides = self.explorer.machine.hides
        self.is_chance = self.explorer.aim.all_yes_or_no and not self.explorer.scored
        self.score = self.shown(self.solved.score)

    @classmethod
    def of(
        cls,
        question: Question,
        limits: Limits | None,
        progress: Progress | None,
        keep: Collection[str] = (),
        named: Collection[str] = (),
    ) -> "Study":
        """Solve the question. The variables in `keep` stay in each choice's state, even if nothing reads them again.

        So do those that are `named`, unless the rule has secrets. A side then recalls what it has seen, and to name a
        variable must not lead to another of the equilibria.
        """
        if question.good:
            raise PipwiseError(
                "tables, maps and grades need exact values, and good play has none",
                "Ask for a card of good play instead, or leave good play out so that the rule is solved.",
            )
        asked = question
        if kept := {*named, *keep}:
            reader = Policy("reader", lambda prompt, options: None)
            reader.reads = tuple(kept.difference(*(each.reads for each in question.policies.values())))
            asked = replace(question, policies={**question.policies, _NOBODY: reader})
        solver = (_OpenSolver if named else Solver)(asked, False, limits, progress)
        try:
            return cls(solver, solver.whole)
        except _HasSecretsError:
            return cls.of(question, limits, progress, keep)

    def shown(self, worth: Any) -> float:
        """A worth as the rule scores it."""
        figure = self.explorer.sign * float(worth) + 0.0
        return min(1.0, max(0.0, figure)) if self.is_chance else figure

    def sign(self, side: int) -> int:
        """1 if the side wants the highest worth, and -1 if the lowest."""
        return 1 if self.seated else 1 - 2 * side

    def value(self, node: int, side: int) -> Any:
        return self.solution.value_to(node, side)

    def total(self, side: int) -> Any:
        """What best play is worth from the start."""
        return self.value(0, side) if self.seated else self.solved.score

    def is_best(self, node: int, side: int, worth: float | None) -> bool:
        """Whether an option of this worth is as good as best play."""
        return worth is not None and self.solution.is_as_good(node, side, worth)

    def is_kingmaker(self, node: int, side: int) -> bool:
        """Whether the side picks evenly, since it does not care, among options that matter to others."""
        return self.seated is not None and self.seated.makes_kings(node, side, self.seated.mixes_at(node)[side])

    def must_mix(self, node: int, side: int) -> bool:
        """Whether a side with a score of its own picks at random so that the others cannot count on its pick."""
        if not self.seated or len(mix := self.mix(node, side)) < 2:
            return False
        return not self.is_kingmaker(node, side) if self.graph.kind(node) == REVEAL else len(set(mix.values())) > 1

    def equilibrium_notes(self) -> list[str]:
        if not self.seated:
            return []
        with self.solver.working("Looking for kingmakers"):
            return equilibrium_notes(self.explorer, self.seated)

    def nodes(self, side: int) -> Iterator[int]:
        """Every node at which `side` has a choice to make."""
        for kind in (CHOICE + side, REVEAL):
            node = -1
            while (node := self.graph.kinds.find(kind, node + 1)) >= 0:
                if kind != REVEAL or self.graph.has_pick(node, side):
                    yield node

    def mix(self, node: int, side: int) -> dict[int, float]:
        """How the strategy plays."""
        return {at: float(chance) for at, chance in self.solution.mixes_at(node)[side].items() if chance}

    def worths(self, node: int, side: int) -> list[float | None]:
        """What each option is worth; at a reveal, against the others' mixes. None where that is not known."""
        if self.seated:
            return [each[side] for each in self.seated.option_worths(node, side)]
        solution, targets = self.solution, self.graph.successors(node)
        if self.graph.kind(node) == REVEAL:
            against = against_rows if side else against_columns
            known = not self.solved.other or all(map(self.solved.is_settled_at, set(targets)))
            return [
                worth if known else None for worth in against(solution.matrix(node), solution.mixes[node][1 - side])
            ]
        if not self.solved.other:
            return solution.worths(node)
        pairs = zip(solution.worths(node), targets, strict=True)
        return [worth if self.solved.is_settled_at(target) else None for worth, target in pairs]

    def grid(self, node: int, side: int) -> list[list[float | None]]:
        """For each option of `side`, its worth against each secret pick of an opposed side."""
        if self.seated:
            return [[worth] for worth in self.worths(node, side)]
        if self.graph.kind(node) != REVEAL:
            return [[worth] for worth in self.solution.worths(node)]
        matrix = self.solution.matrix(node)
        return [list(column) for column in zip(*matrix, strict=True)] if side else matrix

    def is_known(self, node: int) -> bool:
        """Whether the node has a value that can be trusted."""
        return self.solution.values[node] is not None and self.solved.is_settled_at(node)


def studied(
    solve: Callable[[set[str]], Study], look: Callable[[Study], T], lacking: Callable[[T], set[str]]
) -> tuple[Study, T]:
    """Solve a rule and look at it, and do both again if that shows variables worth keeping.

    A secret that is kept can stop a game from being cut into rounds. The first look then stands.
    """
    found = look(study := solve(set()))
    if keep := lacking(found):
        try:
            return (fuller := solve(keep)), look(fuller)
        except PipwiseError as error:
            if not study.hides or (isinstance(error, LimitError) and error.limit == "seconds"):
                raise
    return study, found


def checked_side(question: Question, side: int) -> int:
    if not question.aim.sides and side not in (0, 1):
        raise PipwiseError(f"there is no side {side!r}", "The sides are 0 and 1.")
    return as_side(side, question.aim.sides)


def root_name(name: str) -> str:
    """The variable that a name such as `hero.attack` belongs to."""
    return re.split(r"[.\[]", name)[0]
