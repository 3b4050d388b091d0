"""Runs the checks of a review within its budget: first those that read the solution, then those that solve again."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pipwise.api.question import Question
from pipwise.errors import PipwiseError, suggest
from pipwise.reviews.choices import Record, choice_value
from pipwise.reviews.foregone_results import foregone
from pipwise.reviews.length import length
from pipwise.reviews.measures import KINDS, OF_SEATS, ChoiceValue, Foregone, Measure
from pipwise.reviews.menus import Decision, Worths, decisions_of, worths_of
from pipwise.reviews.mindgames import mind_game, secret_picks
from pipwise.reviews.options import Standings
from pipwise.reviews.reversals import not_monotone
from pipwise.reviews.rulings import ruling
from pipwise.reviews.skills import Skills
from pipwise.reviews.subject import NOT_WITH_SEATS, Subject
from pipwise.reviews.tradeoffs import trade_off, wanted_worths
from pipwise.reviews.values import items_of

SECONDS = 15
_SOLVES = 4
"""Unless a budget is given, a slow rule gets this many times as long as solving it took."""

_NEEDS_SEATS = "it needs two or more with a score each, as in @rule(sides=3)"
_OF_CHOICES = ("skill", "choice-value", "trade-off", "never-best", "mind-game")


class Scope(NamedTuple):
    """What a review is to look at, and for how long. An empty `only` or `vary` stands for all."""

    only: Collection[str] = ()
    vary: Collection[str] = ()
    seconds: float | None = None


def examine(subject: Subject, scope: Scope) -> list[Measure]:
    """The measures of a solved rule, the weightiest first."""
    (only, vary, seconds), question, budget = scope, subject.question, subject.budget
    limits = budget.limits
    budget.least = 2 * subject.seconds
    if not seconds:
        budget.seconds = min(limits.seconds, max(SECONDS, _SOLVES * budget.spent))
    if len(subject.scores) < 2:
        subject.skip([kind for kind in OF_SEATS if kind in only], "the sides", _NEEDS_SEATS)
    with np.errstate(invalid="ignore", over="ignore"):
        found = _Checks(subject, only or KINDS, vary or question.values).run()
    return sorted(_in_proportion(found), key=lambda measure: -measure.weight)


def check_scope(question: Question, scope: Scope) -> None:
    only, vary, seconds = scope
    for kind in only:
        if kind not in KINDS:
            raise PipwiseError(f"there is no kind of finding called {kind}", suggest(str(kind), KINDS, "kinds"))
    for name in vary:
        if (parameter := question.rule.parameters.get(name)) is None:
            hint = suggest(str(name), question.values, "parameters")
            raise PipwiseError(f"{question.rule.__name__} has no parameter {name}", hint)
        if not (parameter.about.ruling or items_of(parameter, question.values[name])):
            raise PipwiseError(f"{name} cannot be varied", "The review varies numbers and rulings.")
    if seconds is not None and not (isinstance(seconds, int | float) and seconds > 0):
        raise PipwiseError(f"the budget must be a number of seconds above 0, not {seconds!r}")


def _in_proportion(found: list[Measure]) -> list[Measure]:
    """Where the result is settled from the start, that the choices do not matter is no further fault."""
    settled = {each.side for each in found if isinstance(each, Foregone) and each.weight >= 0.95}
    return [
        replace(each, weight=min(each.weight, 0.45))
        if isinstance(each, ChoiceValue) and settled & {None, each.side}
        else each
        for each in found
    ]


class _Checks:
    def __init__(self, subject: Subject, kinds: Collection[str], names: Collection[str]) -> None:
        self.subject, self.kinds = subject, kinds
        self.parameters = [each for name, each in subject.question.rule.parameters.items() if name in names]
        self.found: list[Measure | None] = []
        self.standings: dict[Decision[Any], Record] = {}
        self.decisions: Sequence[Decision[Any]] | None = None

    def run(self) -> list[Measure]:
        subject, found = self.subject, self.found
        if "foregone" in self.kinds:
            with subject.trying("foregone", "the outcomes"), subject.budget.step("Adding up the outcomes", 0.5):
                found += foregone(subject)
        if subject.seats > 1 and (kinds := [kind for kind in OF_SEATS if kind in self.kinds]):
            self._read_seats(kinds)
        if subject.hidden:
            self._read_secrets()
        elif subject.graph.sides and (kinds := [kind for kind in _OF_CHOICES if kind in self.kinds]):
            self._read_choices(kinds)
        if "length" in self.kinds:
            with subject.trying("length", "the length of a play"):
                found.append(length(subject))
        if "choice-value" in self.kinds:
            found += [choice_value(subject, *each) for each in self.standings.items()]
        skills = Skills(subject, self.decisions) if "skill" in self.kinds else None
        if "ruling" in self.kinds and (rulings := [each for each in self.parameters if each.about.ruling]):
            found += [ruling(subject, each) for each in rulings] if self._has_score("ruling") else []
        found += skills.finished() if skills else []
        if "not-monotone" in self.kinds and self.parameters and self._has_score("not-monotone"):
            found += not_monotone(subject, self.parameters)
        return [measure for measure in found if measure]

    def _has_score(self, kind: str) -> bool:
        if not self.subject.has_score:
            self.subject.skip(kind, "every parameter", "the rule has no score to compare; give a goal")
        return self.subject.has_score

    def _read_seats(self, kinds: list[str]) -> None:
        from pipwise.reviews.also_rans import out_of_the_running
        from pipwise.reviews.kingmakers import kingmaking
        from pipwise.reviews.seat_advantages import seat_advantage

        subject = self.subject
        if not subject.has_score:
            subject.skip(kinds, "every side", "the rule has no score to compare")
            return
        checks = seat_advantage, kingmaking, out_of_the_running
        for kind, check in zip(OF_SEATS, checks, strict=True):
            with subject.trying(kind, "every side"):
                self.found.append(check(subject) if kind in kinds else None)

    def _read_secrets(self) -> None:
        """The graph of such a rule has no node for most of its choices, so they are read from what each side knows."""
        from pipwise.reviews.bluffs import bluffing, can_bluff
        from pipwise.reviews.picks import Picks, decisions_with_secrets, dilemmas_of, unmeasured
        from pipwise.reviews.secrets import Secrets

        subject, secrets, step = self.subject, Secrets(self.subject), self.subject.budget.step
        kinds = [kind for kind in ("skill", "choice-value", "never-best") if kind in self.kinds]
        kinds += ["bluff"] if "bluff" in self.kinds and can_bluff(subject) else []
        for kind in (kind for kind in unmeasured(subject) if kind in self.kinds):
            subject.skip(kind, "every choice", "it is not measured in a rule with secrets")
        read, share = None, 0.3 if "secret" in self.kinds else 0.6
        if kinds and subject.graph.sides:
            with subject.trying(kinds, "every choice"), step("Reading the choices", share, is_strict=True):
                dilemmas = dilemmas_of(subject)
                read = self.decisions = decisions_with_secrets(subject, dilemmas)
        for decision in read or ():
            self.standings[decision] = picks = Picks(subject, decision)
            self.found.append(picks.never_best() if "never-best" in kinds else None)
        if "secret" in self.kinds:
            self.found += secrets.worths()
        if read and "bluff" in kinds:
            with subject.trying("bluff", "every choice"):
                self.found.append(bluffing(subject, dilemmas, secrets))

    def _read_choices(self, kinds: list[str]) -> None:
        subject, step = self.subject, self.subject.budget.step
        read = None
        with subject.trying(kinds, "every choice"), step("Reading the choices", 0.7):
            read = decisions_of(subject), worths_of(subject)
        if not read:
            return
        (decisions, worths), wants = read, list[Worths]()
        self.decisions = decisions
        has_wants = kinds != ["skill"] and subject.question.rule.options.get("wants")
        if has_wants and subject.seats and "trade-off" in kinds:
            subject.skip("trade-off", "every choice", NOT_WITH_SEATS)
        if has_wants and not subject.seats:
            with subject.trying("trade-off", "what the player wants"), step("Weighing what the player wants", 0.5):
                wants = wanted_worths(subject)
        for decision in decisions:
            if judged := [kind for kind in ("choice-value", "never-best") if kind in kinds]:
                with (
                    subject.trying(judged, f"the options of {decision.name}"),
                    step(f"Reading {decision.name}", 0.7),
                ):
                    self.standings[decision] = standings = Standings(subject, decision, worths, wants)
                    self.found.append(standings.never_best() if "never-best" in kinds else None)
            if "trade-off" in kinds and wants and decision.arises and not decision.side:
                with subject.trying("trade-off", decision.name):
                    self.found.append(trade_off(subject, decision, wants))
            if "mind-game" in kinds and secret_picks(decision):
                with subject.trying("mind-game", decision.name):
                    self.found.append(mind_game(subject, decision, worths))
