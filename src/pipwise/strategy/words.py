"""The words that the reports on tables, cards and policies share."""

from collections.abc import Mapping
from enum import Enum

from pipwise.api.question import Question
from pipwise.api.reports.headings import goal_words, measure, policy_words
from pipwise.render.figures import fine_percent, number, percent, score_words, within
from pipwise.strategy.variables import EARLIER, LINE, ROUNDS_LEFT, SO_FAR

_NOISE = 13
"""Decimals past which a float that should be 0 or 1 may not be."""


def worth(figure: float | None, is_chance: bool) -> str:
    if figure is None:
        return "?"
    return percent(_cleaned(figure)) if is_chance else number(round(figure, _NOISE - 2))


def _cleaned(chance: float) -> float:
    return 1.0 if round(chance, _NOISE + 2) >= 1 else chance


def gap(figure: float, is_chance: bool) -> str:
    """A difference of scores; for chances it is in percentage points."""
    return number(100 * figure, 2) if is_chance else number(figure)


def gap_with_unit(figure: float, is_chance: bool) -> str:
    return gap(figure, is_chance) + " percentage points" * is_chance


def scores(question: Question, score: float, error: float | None, is_chance: bool, how: str) -> str:
    """The sentence that gives a score. `how` says how the choices are made."""
    figure = fine_percent(_cleaned(score)) if is_chance else worth(score, False)
    return (
        f"{score_words(measure(question, goal_words(question), is_chance), figure, is_chance)}{how} ({within(error)})."
    )


def against(question: Question, side: int, is_exploited: bool) -> str:
    """Who plays the other side, as words to follow a card or a policy."""
    if other := question.policies.get(1 - side):
        return f" against {policy_words(other, bool(question.good))}"
    return f" against side {1 - side}'s best reply" * is_exploited


def mix_words(mix: Mapping[str, float], joint: str = "; ") -> str:
    """One option, or several with their percentages."""
    if len(mix) == 1:
        return next(iter(mix))
    likeliest = sorted(mix.items(), key=lambda pair: -round(pair[1], 9))
    return joint.join(f"{option} ({percent(chance)})" for option, chance in likeliest)


class Caveat(Enum):
    """What a card must explain, if one of its lines needs it."""

    ORDER = "Follow the first line that fits."
    TIES = "Where options tie, take the one that is listed first."
    AT_ONCE = '"At once" means before the next roll or choice.'
    ENDING = "An option that ends the play scores at once what the outcome is worth."
    NO_VALUE = "A condition does not hold if what it speaks of has no value just then."
    OTHER_CHOICE = "At any other choice, take the first option."


def glossary(text: str) -> list[str]:
    """What is meant by the names in `text` that the rule does not have."""
    meanings = {
        ROUNDS_LEFT: f"{ROUNDS_LEFT} counts the rounds of the rule's loop after this one.",
        LINE: f"{LINE} is the line of the rule that asks, after the lines that called it.",
        EARLIER: f"{EARLIER}N is an earlier roll or choice at that line of the rule.",
        SO_FAR: f"{SO_FAR} is what an unfinished expression of the rule, such as a sum, has come to.",
    }
    return [meaning for name, meaning in meanings.items() if name in text]


def times(visits: float) -> str:
    """How often something arises in a play."""
    return "never" if not visits else "<0.0001" if visits < 1e-4 else f"{visits:,.4f}"
