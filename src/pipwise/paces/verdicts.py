"""What counts as winning. It is read from the scores that a rule can give, and always told."""

from collections.abc import Callable, Collection, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from pipwise.api.loader import NotationRule
from pipwise.api.question import Question
from pipwise.api.reports.headings import figures_words
from pipwise.dice.exact import exact_number
from pipwise.errors import Remedy
from pipwise.language.outcomes import fields_of
from pipwise.language.seats import by_side
from pipwise.paces.measures import Winners


class Verdict(NamedTuple):
    sides: int
    """How many can win. A lone player has the dice for an opponent."""
    winners: Callable[[Any], Winners]
    """Given the score of a play."""
    words: str
    followed: str
    """What the curves show, as a noun."""
    is_score: bool
    """Whether the average score is just the chance of winning, or for the lowest score that of losing."""


def verdict_for(question: Question, scores: Collection[Any], is_chance: bool, has_opponent: bool) -> Verdict | None:
    """None if these scores name no winner."""
    aim = question.aim
    if aim.sides > 1:
        return _among(aim.sides, aim.sign, is_chance) if is_chance or any(scores) else None
    own = {by_side(score, 1)[0] if aim.sides else score for score in scores}
    otherwise = f"Anything else is a win for {'side 1' if has_opponent else 'the dice, which count as side 1'}."
    if is_chance and not aim.minimize:
        followed = figures_words(question, True)
        words = f"Side 0's chance of winning is {followed}. {otherwise}"
        return Verdict(2, _opposed(aim.sides, 1, 0.5), words, followed, True)
    if isinstance(question.rule, NotationRule) and not aim.goal:
        return None
    followed = "side 0's chance of winning"
    if is_chance or (own <= {0, 0.5, 1} and 1 in own):
        win = "a no" if is_chance else f"a score of {int(not aim.minimize)}"
        words = f"Side 0 wins with {win}{', and 0.5 is a draw' * (0.5 in own)}. {otherwise}"
        return Verdict(2, _opposed(aim.sides, aim.sign, 0.5), words, followed, 0.5 not in own)
    if min(own, default=0) < 0 < max(own, default=0):
        words = f"Side 0 wins with a score {'below' if aim.minimize else 'above'} 0, and 0 is a draw. {otherwise}"
        words += " Play is still for the average score, and not for the win."
        return Verdict(2, _opposed(aim.sides, aim.sign, 0), words, followed, False)
    return None


def _opposed(sides: int, sign: int, even: float) -> Callable[[Any], Winners]:
    def winners(score: Any) -> Winners:
        margin = sign * ((by_side(score, 1)[0] if sides else score) - even)
        return () if margin == 0 else (0,) if margin > 0 else (1,)

    return winners


def _among(sides: int, sign: int, is_chance: bool) -> Verdict:
    def winners(score: Any) -> Winners:
        own = [sign * each for each in by_side(score, sides)]
        if is_chance:
            return tuple(side for side, each in enumerate(own) if each == max(0, sign))
        return () if min(own) == max(own) else tuple(side for side, each in enumerate(own) if each == max(own))

    words = f"Each side that gets a {'yes' if sign > 0 else 'no'} is a winner."
    if not is_chance:
        words = (
            f"The sides with the {'highest' if sign > 0 else 'lowest'} score win, and it is a draw if all are level. "
            "Each still plays for its own average score, and not for the win."
        )
    return Verdict(sides, winners, words, "the eventual winner's chance of winning", is_chance)


def why_no_winner(question: Question, ends: Sequence[tuple[Any, Any, float]], uses_score: bool) -> str:
    """With the way out. Each of the `ends` has an outcome, its score and its weight."""
    if uses_score:
        cause = "the rule adds up a score, and nothing says which totals win"
        example = Remedy.GOAL(goal=f"outcome {'<=' if question.aim.minimize else '>='} 10")
        return f"{cause}. Return the total instead, and give a goal, as in " + example + "."
    has_score = not question.aim.all_worthless
    cause = "the score is a number, and nothing says which scores win" if has_score else "the rule has no winner"
    if has_score and not question.aim.sides and (goal := _likely_goal(ends, question.aim.sign)):
        return f"{cause}. Give a goal, as in " + Remedy.GOAL(goal=goal) + "."
    return f"{cause}. Give a goal that says which outcomes win, as in " + Remedy.GOAL(goal="won") + "."


def _likely_goal(ends: Sequence[tuple[Any, Any, float]], sign: int) -> str | None:
    """One that about half the plays meet, if the score is the outcome or one of its fields."""
    parts = [(fields_of(outcome) or {"outcome": outcome}, score) for outcome, score, _ in ends]
    names = [name for name in parts[0][0] if all(exact_number(own.get(name)) == score for own, score in parts)]
    ranked = sorted((sign * score, weight) for _, score, weight in ends)
    half, sums = sum(weight for _, weight in ranked) / 2, accumulate(weight for _, weight in ranked)
    enough = [score for (score, _), so_far in zip(ranked, sums, strict=True) if so_far > half and score > ranked[0][0]]
    return f"{names[0]} {'>=' if sign > 0 else '<='} {float(sign * enough[0]):.10g}" if names and enough else None
