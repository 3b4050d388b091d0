"""The answer that a report opens with: solved if that is quick enough, and otherwise estimated under good play."""

from dataclasses import replace
from typing import NamedTuple

from pipwise.api.approaches import player_for
from pipwise.api.budget import Budget
from pipwise.api.estimates import Estimate, estimate_question
from pipwise.api.loader import NotationRule
from pipwise.api.question import Question
from pipwise.api.reports.estimates import kind_of_play
from pipwise.api.reports.headings import heading
from pipwise.api.reports.meanings import has_score
from pipwise.api.reports.odds import decimals_for, short_score
from pipwise.api.result import Result
from pipwise.api.solutions import solve_question
from pipwise.api.solver import Solver
from pipwise.language.reach import Reach
from pipwise.language.verbs import reveal
from pipwise.render.display import opening_of, table_of
from pipwise.render.figures import number, percent
from pipwise.render.table import View

_MANY_STATES = 250_000
_MAY_BE_FAR_OFF = "Picks that are made in secret are hard to learn, so best play may score very differently."


class Answer(NamedTuple):
    question: Question
    """As the other parts are to ask it: with the learnt player, or with the tolerance that let it be solved."""
    found: Result | Estimate
    solver: Solver | None
    seconds: float = 0.0
    """How long it took to solve."""

    @property
    def has_score(self) -> bool:
        return has_score(self.question, self.found.scores or [self.found.score])

    @property
    def is_large(self) -> bool:
        return isinstance(self.found, Result) and self.found.states > _MANY_STATES

    @property
    def choosers(self) -> list[int]:
        """The sides that have a choice, and no policy. Of a learnt player's, it is only the first."""
        if not self.found.has_choices:
            return []
        sides = self.solver.whole.explorer.graph.sides if self.solver else range(self.question.aim.sides or 2)
        free = sorted(set(sides) - self.question.policies.keys())
        return free if self.solver else free[:1]

    @property
    def figure(self) -> str:
        """The score alone, or each side's."""
        found = self.found
        if seats := table_of(found).seats:
            return " \xb7 ".join(map(seats.text, seats.scores))
        if not self.has_score:
            return ""
        if isinstance(found, Result):
            return short_score(self.question, found)
        return "about " + (
            percent(found.score) if found.is_chance else number(found.score, decimals_for(found.interval))
        )

    @property
    def sentences(self) -> list[str]:
        told = opening_of(self.found, table_of(self.found), View())[len(heading(self.question)) :]
        if not isinstance(self.found, Estimate):
            return told
        rule = self.question.rule
        has_reveal = Reach(rule, rule.__name__, self.question.values).has(reveal)
        return [*told, kind_of_play(self.found), *[_MAY_BE_FAR_OFF] * (has_reveal and self.found.has_choices)]


def answer_to(question: Question, seed: int, budget: Budget) -> Answer:
    limits, progress = budget.limits, budget.progress
    if isinstance(question.rule, NotationRule):
        return Answer(question, solve_question(replace(question, good=None), limits=limits, progress=progress), None)
    question, solver = player_for(question, seed, budget, must_answer=True)
    if solver:
        solver.limits = limits
        return Answer(question, Result(solver, solver.whole), solver, budget.spent)
    return Answer(question, estimate_question(question, n=None, seed=seed, limits=limits, progress=progress), None)
