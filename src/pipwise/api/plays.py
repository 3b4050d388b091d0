"""Plays a rule once."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from pipwise.api.good_play import Schooling
from pipwise.api.oversights import warn_of_oversights
from pipwise.api.question import Question, pose
from pipwise.api.solutions import lazy_cursor
from pipwise.dice.exact import Exact
from pipwise.language.aims import Goal
from pipwise.language.pauses import sees
from pipwise.language.policies import Policies
from pipwise.language.rules import AnyRule
from pipwise.language.seats import as_side
from pipwise.limits import Limits, Progress, limited
from pipwise.plays.chance import as_seed
from pipwise.plays.match import Match
from pipwise.plays.onlookers import Onlooker
from pipwise.plays.peeks import refuse_peeks
from pipwise.plays.runner import Terms
from pipwise.plays.script import Choices, Script
from pipwise.plays.steps import Step, with_side
from pipwise.plays.worlds import Worlds
from pipwise.render.display import Displayed

_MOST_STEPS = 500


@dataclass(frozen=True)
class Play(Displayed):
    """One play of a rule, from start to end. As text it is the narration."""

    outcome: Any
    score: Exact
    steps: tuple[Step, ...]
    """Each has `kind`, `text`, `value`, `side`, `advice` and `seen_by`. They include every secret."""
    seed: int
    scores: tuple[Exact, ...] | None = field(default=None, repr=False)
    """Where each side has a score of its own: all of them. `score` is then side 0's."""

    def view(self, side: int) -> tuple[Step, ...]:
        """The steps as `side` is told them at the table, with nothing that it has not seen or cannot work out."""
        side = as_side(side, len(self.scores or ()))
        view = vars(self).get("_view")  # Only a play with a hidden pause has one.
        return tuple(view(side) if view else [step for step in self.steps if sees(side, step.seen_by)])

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | ({"_view": (self.view(0), self.view(1)).__getitem__} if "_view" in vars(self) else {})

    def __str__(self) -> str:
        return "\n".join(map(self._text, self.steps))

    def _text(self, step: Step) -> str:
        return with_side(step) if len(self.scores or ()) > 1 else step.text

    def _html(self) -> list[str]:
        from pipwise.render.bars import outcome_text, words
        from pipwise.render.notebook import html_text, paragraphs

        steps = [f"<li>{html_text(self._text(step))}</li>" for step in self.steps[:_MOST_STEPS]]
        rest = [f"... and {len(self.steps) - len(steps):,} more steps."] * (len(steps) < len(self.steps))
        scores = [f"{outcome_text(own)} for side {side}" for side, own in enumerate(self.scores or ())]
        score = f"Scores: {', '.join(scores)}" if scores else f"Score: {outcome_text(self.score)}"
        end = f"Outcome: {words(self.outcome)}. {score}. Seed: {self.seed}."
        return ["<ol>", *steps, "</ol>", *paragraphs([*rest, end])]


def play(
    rule: AnyRule | str,
    params: Mapping[str, Any] | None = None,
    *,
    seed: int | None = None,
    dice: Iterable[Any] | None = None,
    choices: Choices | None = None,
    advise: bool = False,
    goal: Goal | None = None,
    policy: Policies | None = None,
    seconds: float | None = None,
    plays: int | None = None,
    limits: Limits | None = None,
    progress: Progress | None = None,
) -> Play:
    """Play `rule` once, with dice from `seed`, and choices by `policy` or else best play.

    `dice` gives the rolls in advance: a face or total for `roll`, or its single dice; a list for `pool` and `draw`.
    `choices` gives options or their labels, in the order of play, or as a mapping of side to list. A reveal takes one
    for each side, in the order in which the rule lists them.
    None in either leaves that one open, and a pause with only one answer takes nothing. Choices that run out are left
    open too; dice that run out are an error without a `seed`. With `advise`, each choice records its options' worth.
    The policy "good" is first learnt, for so many `seconds` or from so many `plays`, and then takes best play's place.
    """
    with limited(limits):
        question = pose(rule, params, goal, policy, Schooling(seconds, plays))
    script = Script(dice, choices, seed is not None, question.aim.sides)
    question = with_player(question, seed := as_seed(seed), limits, progress)
    match = Match(_terms(question, limits, progress, True), seed, script, advise)
    match.advance()
    script.check_used_up(match.trail())
    played = Play(match.outcome, match.score_so_far, tuple(match.steps), match.seed, match.scores)
    if match.veil:  # Only now, so that an open play pays nothing for the check.
        refuse_peeks(match.terms)
        vars(played)["_view"] = match.view
    warn_of_oversights(question)
    return played


def with_player(question: Question, seed: int, limits: Limits | None, progress: Progress | None) -> Question:
    """The question, with the good player learnt if it asks for one."""
    if not question.good:
        return question
    from pipwise.api.schools import taught

    return taught(question, seed, limits, progress)


def terms_of(question: Question, limits: Limits | None, progress: Progress | None, for_show: bool = True) -> Terms:
    """The question as a runner takes it, `with_player`. Nothing is solved until best play is needed.

    A policy that reads what its side cannot know is refused.
    """
    refuse_peeks(terms := _terms(question, limits, progress, for_show))
    return terms


def _terms(question: Question, limits: Limits | None, progress: Progress | None, for_show: bool) -> Terms:
    if question.good:
        from pipwise.api.schools import good_cursor

        cursor = good_cursor(question, limits, progress, for_show)
    else:
        cursor = lazy_cursor(question, limits=limits, progress=progress)
    terms = Terms(question.rule, question.values, question.aim, question.policies, cursor, limits, progress)
    return terms._replace(onlooker=cache(partial(Onlooker, partial(_narrator, terms))))


def _narrator(terms: Terms) -> Worlds:
    from pipwise.explore.hidden.narrator import Narrator

    return Narrator(terms)
