"""How skill is set against luck, whether the scores were solved or sampled."""

from fractions import Fraction
from math import inf

from pipwise.api.question import Question
from pipwise.reviews.measures import Rung, Skill, SkillAt

SLIPS = (Fraction(1), Fraction(1, 2), Fraction(1, 4), Fraction(1, 10))
"""The share of its choices that a side makes at random, on each rung below best play."""

BY_POLICY = "a policy makes its choices"

_VERDICTS = ((0.1, "almost all luck"), (0.5, "mostly luck"), (2, "skill and luck"), (inf, "mostly skill"))
"""Each holds while skill is less than so many times the luck."""


def wants_low(question: Question, side: int | None) -> bool:
    """Whether the side plays for a low score. With one score, side 1 wants the opposite of side 0."""
    return bool(question.aim.minimize) != (side == 1 and not question.aim.sides)


def rung_name(slips: Fraction | int | None, top: str = "best play") -> str:
    """`slips` is None where there is nothing to choose."""
    if slips is None:
        return "any play"
    return "random play" if slips == 1 else f"slipping {100 * slips}% of the time" if slips else top


def verdict_of(gain: float | None, luck: float | None) -> str | None:
    if gain is None or luck is None or gain < 0:
        return None
    if not luck:
        return "all skill" if gain else "neither"
    return next(words for most, words in _VERDICTS if round(gain / luck, 9) < most) if gain else "all luck"


def skill_of(
    side: int | None, is_low: bool, ladder: list[Rung], choices: list[SkillAt], gain: float | None, luck: float | None
) -> Skill:
    """The dearest choice comes first, and those that were not measured last."""
    choices = sorted(choices, key=lambda each: inf if each.cost is None else -round(each.cost, 12))
    weight = 0.25 if side is None else 0.495
    return Skill(weight, side, "low" if is_low else "high", verdict_of(gain, luck), gain, luck, ladder, choices)
