"""The words for a rule's score and its sides, which every sentence of a review shares."""

from pipwise.api.question import Question
from pipwise.api.reports.headings import figures_words, goal_words, measure
from pipwise.errors import capitalised
from pipwise.render.figures import number, percent
from pipwise.reviews.verdicts import wants_low


def times_a_play(arises: float) -> str:
    return "once a play" if number(arises, 2) == "1" else f"{number(arises, 2)} times a play"


class Voice:
    """`has_rivals` is whether any side but side 0 takes part. A score within `error` of 0 is told as 0."""

    def __init__(self, question: Question, is_chance: bool, has_rivals: bool, error: float | None) -> None:
        self.question, self.is_chance, self.has_rivals, self._error = question, is_chance, has_rivals, error or 0
        self.measure = measure(question, goal_words(question), is_chance)
        """The score in words: a clause for a chance, or a name for a number."""

    def score(self, score: float) -> str:
        return percent(score) if self.is_chance else number(0 if abs(score) <= self._error else score)

    def gap(self, gap: float) -> str:
        if not self.is_chance:
            return number(abs(gap))
        points = number(abs(gap) * 100, 2)
        return f"{points} percentage point{'s' * (points != '1')}"

    def noun(self, side: int | None = None) -> str:
        """The score that a side plays for, in the game's words where it has any."""
        question = self.question
        has_words = self.measure not in ("Score", "A player wins")
        if question.aim.sides:
            plain = f"side {side or 0}'s {'chance' if self.is_chance else 'average score'}"
            return plain + f" ({self._quoted})" * has_words
        if self.is_chance:
            return figures_words(question, True)
        return f"the average of {self._quoted}" if has_words else "the average score"

    @property
    def _quoted(self) -> str:
        words = self.measure
        return f"the {words[4:]}" if words.startswith("The ") else f'"{words}"'

    def who(self, side: int | None) -> str:
        return f"side {side or 0}" if self.has_rivals else "the player"

    def aim(self, side: int | None) -> list[str]:
        """Which way a side pulls, if that is not what a reader would take for granted."""
        if wants_low(self.question, side):
            return [f"{capitalised(self.who(side))} wants to keep down {self.noun(side)}."]
        is_opposed = side == 1 and not self.question.aim.sides
        return [f"Side 1 wants to raise {self.noun(side)}, which side 0 wants to keep down."] * is_opposed

    def better(self, gain: float, side: int | None) -> str:
        """How a score that is better for the side by this much stands to the other."""
        word = "better" if gain > 0 else "worse"
        if wants_low(self.question, side):
            word = f"{'lower' if gain > 0 else 'higher'}, and so {word},"
        return f"{self.gap(gain)} {word}"
