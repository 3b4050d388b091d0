"""The words that the reports on tables, cards and policies share."""

from collections.abc import Collection, Mapping, Sequence
from enum import Enum
from fractions import Fraction
from math import lcm

from pipwise.api.question import Question
from pipwise.api.reports.headings import goal_words, measure, policy_words
from pipwise.api.reports.seats import seat_word
from pipwise.errors import in_a_row
from pipwise.render.figures import counted, fine_percent, number, percent, score_words, within
from pipwise.render.seats import sides_words

HOLDING, AFTER, OWN_PICK, OTHER_PICK = "holding", "after", "your_last_pick", "their_last_pick"
LAST_RESULT, LAST_SHOWN = "last_result", "last_shown"
RECALLED = {
    LAST_RESULT: "the last roll or draw that you saw",
    LAST_SHOWN: "the last thing that you were shown",
    OWN_PICK: "your last pick",
    OTHER_PICK: "the last pick of the other side that you saw",
    AFTER: "what has happened in this round",
    HOLDING: "the last roll or draw that you alone saw",
}
"""What a side may recall of a rule with secrets that has no name for it, the least welcome first."""
SPOKEN = {
    HOLDING: "what you hold",
    LAST_RESULT: "the last result",
    LAST_SHOWN: "the last thing shown",
    OWN_PICK: "your last pick",
    OTHER_PICK: "their last pick",
}

_SIMPLE, _CLOSE = 10, 0.005
"""The most that a simple fraction is counted out of, and how near a share must be to it."""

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


def own_side(question: Question, side: int, is_chance: bool) -> str:
    """Whose score it is, as words to follow the figure."""
    return f" {seat_word(is_chance, question.aim.goal is not None)} side {side}"


def keeping(question: Question, side: int, others: Sequence[int]) -> str:
    """How the rest of the table plays, as words to follow a card or a policy. `others` have choices left to them."""
    free = [other for other in others if other not in question.policies]
    told = [f"{sides_words(free)} keep{'' if free[1:] else 's'} to best play"] * bool(free)
    told += [
        f"side {other} follows the policy {policy.name}"
        for other, policy in sorted(question.policies.items())
        if other != side
    ]
    return f", while {in_a_row(told)}" * bool(told)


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


def even_words(options: Collection[str]) -> str:
    """An even pick."""
    return f"{' or '.join(options)}, evenly"


def share_words(count: int, whole: int) -> str:
    return f"{counted(count, 'time')} in {whole}"


def option_share(option: str, count: int, whole: int) -> str:
    """The share is set apart from an option that it could be read as a part of."""
    return f"{option} {share_words(count, whole)}" if option.isalpha() else f"{option} ({share_words(count, whole)})"


def odds_words(mix: Mapping[str, float]) -> str:
    """A mix as "bet 1 time in 3, or else check" where a simple fraction is close enough, and else in whole percents."""
    often = sorted((option for option in mix if mix[option] >= _CLOSE), key=lambda option: -round(mix[option], 2))
    if len(often) <= 1:
        return f"{often[0]}, nearly always" if often and len(mix) > 1 else mix_words(mix)
    shares = {option: Fraction(mix[option]).limit_denominator(_SIMPLE) for option in often}
    whole = lcm(*(share.denominator for share in shares.values()))
    if whole > _SIMPLE or sum(shares.values()) != 1 or any(abs(shares[each] - mix[each]) >= _CLOSE for each in often):
        return "; ".join(f"{option} ({max(1, round(100 * mix[option]))}%)" for option in often)
    told = "; ".join(option_share(option, int(shares[option] * whole), whole) for option in often[1:])
    return f"{told}{',' if len(often) == 2 and ',' not in told else ';'} or else {often[0]}"


class Caveat(Enum):
    """What a card must explain, if one of its lines needs it."""

    ORDER = "Follow the first line that fits."
    TIES = "Where options tie, take the one that is listed first."
    AT_ONCE = '"At once" means before the next roll or choice.'
    ENDING = "An option that ends the play scores at once what the outcome is worth."
    NO_VALUE = "A condition does not hold if what it speaks of has no value just then."
    GAP = '"At most so many more than" also holds when it is the same, or less.'
    MIXES = "Let a die settle each mix, out of the other side's sight."
    HOLDING = "What you hold is the last roll or draw that you alone saw."
    SEEN = "The last pick, result or thing shown is the last that you saw."
    OTHERS = 'In a list with an entry for each side, yours is at your side\'s number, and "the others" are the rest.'
    LEAD = "Your lead is your entry less the highest of the others, and your shortfall is the reverse."
    OTHER_CHOICE = "At any other choice, take the first option."


def times(visits: float) -> str:
    """How often something arises in a play."""
    return "never" if not visits else "<0.0001" if visits < 1e-4 else f"{visits:,.4f}"
