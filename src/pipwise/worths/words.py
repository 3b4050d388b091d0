"""The figures of a `Worth` in words."""

from fractions import Fraction
from typing import Any

from pipwise.language.pauses import label
from pipwise.render.figures import fine_percent, is_wide, number, rough, rough_reach, score_words, within, within_reach
from pipwise.worths.results import Figures, Interval, Step

_LONGEST_DECIMAL = 8


def value_words(value: Any) -> str:
    if not isinstance(value, float):
        return "none" if value is None else label(value)
    near = Fraction(value).limit_denominator(1000)
    return str(near) if len(repr(value)) > _LONGEST_DECIMAL and float(near) == value else f"{value:.10g}"


def signed(worth: Figures, change: float) -> str:
    """A change, without its unit. That of a chance is in points."""
    size = abs(change) * (100 if worth.is_chance else 1)
    decimals = 2 if worth.is_chance or abs(worth.score or 0) >= 10 else 3
    text = f"{size:,.{decimals}f}" if 10**-decimals <= size < 1e15 else number(size, decimals)
    return f"{'-' if change < 0 else '+'}{text}" if change else "0"


def change_words(worth: Figures, step: Step) -> str:
    """With how far it may be out, where that shows."""
    if step.verdict == "nothing":
        return "nothing"
    text = "none seen" if step.verdict == "unseen" else signed(worth, step.change)
    if step.interval:
        return f"{text} {interval_words(worth, step.interval)}"
    if step.error and (is_wide(step.error) or step.verdict == "unclear"):
        text = signed(worth, step.change if abs(step.change) > step.error / 100 else 0)
        return f"{text} (within {signed(worth, step.error * 1.05)[1:]})"
    return text


def interval_words(worth: Figures, interval: Interval) -> str:
    return f"({signed(worth, interval[0])} to {signed(worth, interval[1])})"


def amount(worth: Figures, change: float) -> str:
    """A change with its unit."""
    return signed(worth, change) + " points" * worth.is_chance


def score_text(worth: Figures, score: float) -> str:
    return fine_percent(score) if worth.is_chance else number(score)


def opening(worth: Figures) -> list[str]:
    """The present score, what kind of figure it is, and what the changes mean."""
    if worth.score is None:
        if any(each.cause == "time" for each in worth.skipped):
            return ["The time ran out before the present rule had a score."]
        return ["There is nothing to step. Give the rule parameters, as in def fight(health: int = 10)."]
    figure = (
        rough(worth.score, worth.error, worth.is_chance) if is_wide(worth.error) else score_text(worth, worth.score)
    )
    whose = " for side 0" * bool(worth.scores)
    answer = f"{score_words(worth.measure, figure, worth.is_chance)}{whose}{worth.manner} ({_kind(worth)})."
    unit = ", in percentage points" * worth.is_chance
    meaning = f"A step is worth the change that it makes to that figure{unit}, with all else as it is."
    lines = [answer, meaning + " Side 0 wants it low, so a fall is a gain." * worth.minimize]
    if worth.n:
        lines.append(f"Every step was played with the same dice (seed {worth.seed}), and has its 95% interval.")
        if (fewest := min((step.n or worth.n for step in worth.steps), default=worth.n)) < worth.n:
            lines[-1] += f" The slowest had time for {fewest:,} plays."
    return lines


def _kind(worth: Figures) -> str:
    if worth.n:
        ends = " to ".join(score_text(worth, end) for end in worth.interval or ())
        return f"sampled from {worth.n:,} plays" + f"; 95% interval {ends}" * bool(ends)
    if worth.score is not None and is_wide(worth.error):
        return within_reach(rough_reach(worth.score, worth.error), worth.is_chance)
    return within(worth.error)
