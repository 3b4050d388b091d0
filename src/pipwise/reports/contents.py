"""Runs a report's studies in turn. Each has a share of the time that is left, and one that fails costs only itself."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from pipwise.api.budget import OUT_OF_TIME, Budget, reason
from pipwise.api.estimates import Estimate
from pipwise.api.loader import NotationRule
from pipwise.api.question import Question
from pipwise.api.result import Result
from pipwise.api.schools import with_solver
from pipwise.errors import PipwiseError
from pipwise.limits import Limits, ending_in
from pipwise.paces.pace import Pace, pace_data, pace_question
from pipwise.render.figures import counted
from pipwise.render.markup import Markup, markup
from pipwise.reports import sections
from pipwise.reports.answers import Answer
from pipwise.reports.odds import odds_section
from pipwise.reports.page import TITLES, LeftOut, sliders_section
from pipwise.reports.sliders import sliders_for
from pipwise.reviews.checks import Scope
from pipwise.reviews.review import Review, review_data, review_question
from pipwise.strategy.card_report import CardReport, card_data
from pipwise.strategy.cards import Card
from pipwise.strategy.sampled_cards import any_card_for, quick_card_for
from pipwise.worths.worth import Worth, worth_data, worth_question

_SLOW = 0.03
"""An answer is slow if it takes this share of the budget."""


class Contents:
    def __init__(self, answer: Answer, wanted: Mapping[str, Any], seed: int, budget: Budget) -> None:
        """`wanted` has the values of each slider."""
        self.parts: dict[str, Markup] = {}
        self.left_out: list[LeftOut] = []
        self.review: Review | None = None
        self.worth: Worth | None = None
        self.pace: Pace | None = None
        self._answer, self._question, self._wanted = answer, answer.question, wanted
        self._seed, self._budget = seed, budget
        self._cards: list[dict[str, Any]] = []

    def fill(self) -> None:
        self.parts["odds"] = odds_section(self._answer, self._budget)
        if not isinstance(self._question.rule, NotationRule):
            self.parts["rule"] = sections.rule_section(self._question)
            self.study(TITLES)

    def study(self, parts: Collection[str]) -> None:
        """Those that end early come first, so that the others get what they leave."""
        has_score = self._answer.has_score
        studies: list[tuple[str, Callable[[Limits], Markup], int, object]] = [
            ("pace", self._pace, 2, True),
            ("card", self._card, 4, self._answer.choosers),
            ("review", self._review, 3, True),
            ("worth", self._worth, 3, has_score and self._question.values),
            ("sliders", self._sliders, 4, self._wanted),
        ]
        waiting = [(part, study, weight) for part, study, weight, is_wanted in studies if is_wanted and part in parts]
        for at, (part, study, weight) in enumerate(waiting):
            try:
                share = weight / sum(each for _, _, each in waiting[at:])
                self.parts[part] = study(self._budget.begin(f"Working out the {part}", share))
            except PipwiseError as error:
                self.left_out.append(LeftOut(part, reason(error)))

    def _pace(self, limits: Limits) -> Markup:
        self.pace = pace_question(self._with_its_player(), seconds=limits.seconds, seed=self._seed, **self._running())
        return sections.pace_section(self.pace)

    def _card(self, limits: Limits) -> Markup:
        """The first side's card, and then each other side's while the time lasts."""
        shown, sides = list[Markup](), self._answer.choosers
        with ending_in(limits.seconds):
            for side in sides:
                try:
                    card = self._card_for(side, limits)
                except PipwiseError as error:
                    if not shown:
                        raise
                    self.left_out.append(LeftOut("card", f"for side {side}, {reason(error)}"))
                    continue
                self._cards.append(card_data(card))
                whose = f"For side {side}" if len(sides) > 1 else ""
                shown.append(sections.card_section(whose, CardReport(self._question, card), card.notes))
        return markup(shown)

    def _card_for(self, side: int, limits: Limits) -> Card:
        """That of a large rule is fitted to sample plays."""
        question, solver, progress = self._question, self._answer.solver, self._budget.progress
        if solver and self._answer.is_large and not solver.whole.explorer.machine.hides:
            return quick_card_for(with_solver(question, solver), side, self._seed, limits, progress)
        return any_card_for(question, None, side, limits, progress, self._seed if question.good else None)

    def _review(self, limits: Limits) -> Markup:
        """A review solves the rule in full. If that does not end in time, it can sample the best play in hand."""
        question = self._with_its_player() if self._answer.seconds > _SLOW * self._budget.seconds else self._question
        self.review = review_question(question, None, Scope(seconds=limits.seconds), **self._running())
        if any(why == OUT_OF_TIME for _, _, why in self.review.skipped):
            self.left_out.append(LeftOut("review", f"{OUT_OF_TIME} for some checks"))
        return sections.review_section(self.review)

    def _worth(self, limits: Limits) -> Markup:
        solved = self._answer.found if isinstance(self._answer.found, Result) else None
        self.worth = worth_question(
            self._question, seconds=limits.seconds, seed=self._seed, solved=solved, **self._running()
        )
        if late := sum(each.cause == "time" for each in self.worth.skipped):
            self.left_out.append(LeftOut("worth", f"{OUT_OF_TIME} for {counted(late, 'step')}"))
        return sections.worth_section(self.worth)

    def _sliders(self, limits: Limits) -> Markup:
        is_sampled = isinstance(self._answer.found, Estimate)
        found = sliders_for(self._question, self._wanted, is_sampled, self._seed, self._budget)
        if late := found.stops.count(None):
            self.left_out.append(LeftOut("sliders", f"{OUT_OF_TIME} for {late:,} of {len(found.stops):,} settings"))
        return sliders_section(found)

    def _with_its_player(self) -> Question:
        solver = self._answer.solver
        return with_solver(self._question, solver) if solver else self._question

    def _running(self) -> dict[str, Any]:
        return {"limits": self._budget.limits, "progress": self._budget.progress}

    def data(self) -> dict[str, Any]:
        """The figures of each part, as its own command gives them."""
        found = self._answer.found
        kind = {"interval": found.interval, "n": found.n} if isinstance(found, Estimate) else {"error": found.error}
        return {
            "score": float(found.score),
            **({"scores": list(map(float, found.scores))} if found.scores else {}),
            **kind,
            "cards": self._cards,
            "worth": self.worth and worth_data(self.worth),
            "pace": self.pace and pace_data(self.pace),
            "review": self.review and review_data(self.review),
        }
