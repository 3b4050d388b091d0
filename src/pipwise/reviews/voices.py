"""The words for a rule's score and its sides, which every sentence of a review shares."""

from pipwise.api.question import Question
from pipwise.api.reports.headings import figures_words, goal_words, measure
from pipwise.errors import capitalised
from pipwise.render.figures import number, percent
from pipwise.reviews.verdicts import wants_low

_CHANCE_THAT = "the chance that "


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
            noun = figures_words(question, True)
            is_vague = self.has_rivals and "measure" not in question.rule.options
            return noun.replace(f"{_CHANCE_THAT}the player ", f"{_CHANCE_THAT}side 0 ") if is_vague else noun
        return f"the average of {self._quoted}" if has_words else "the average score"

    @property
    def _quoted(self) -> str:
        words = self.measure
        return f"the {words[4:]}" if words.startswith("The ") else f'"{words}"'

    def who(self, side: int | None) -> str:
        return f"side {side or 0}" if self.has_rivals else "the player"

    def aim(self, side: int | None) -> list[str]:
        """Which way a side pulls, if that is not what a reader would take for granted."""
        return [f"{wish}."] if (wish := self._wish(side)) else []

    def _wish(self, side: int | None) -> str:
        who, noun = capitalised(self.who(side)), self.noun(side)
        if self.question.aim.sides:
            noun = "its own" + noun.removeprefix(f"side {side or 0}'s")
        if wants_low(self.question, side):
            return f"{who} wants to keep down {noun}"
        return f"{who} wants to raise {noun}" * (side == 1 and not self.question.aim.sides)

    def standing(self, side: int, score: float) -> str:
        """What best play gets for a side, and what that side is after."""
        if wish := self._wish(side):
            gets = "holds it to" if wants_low(self.question, side) else "gets it to"
            return f"{wish}, and best play {gets} {self.score(score)}."
        return f"With best play, {self.noun(side)} is {self.score(score)}."

    def better(self, gain: float, side: int) -> str:
        """How a score that is better for the side by this much stands to another. It is to follow `standing`."""
        if not self._wish(side):
            return f"{self.gap(gain)} {'better' if gain > 0 else 'worse'} than"
        return f"{self.gap(gain)} {'lower' if (gain > 0) == wants_low(self.question, side) else 'higher'} than"

    def loss(self, option: str, loss: float, side: int) -> str:
        """What one poor pick does."""
        if not self._wish(side):
            return f"Taking {option} once costs {self.gap(loss)} on average."
        moves = "raises" if wants_low(self.question, side) else "lowers"
        return f"{self._wish(side)}, and taking {option} once {moves} that by {self.gap(loss)} on average."

    def event(self, side: int | None, manner: str) -> str:
        """A clause that says how likely the thing that scores is, such as "nearly certain"."""
        noun = self.noun(side)
        if noun.startswith(_CHANCE_THAT):
            return f"It is {manner} that {noun.removeprefix(_CHANCE_THAT)}"
        told = self.measure if '"' in self.measure else f'"{self.measure}"'
        return told + f" for side {side}" * (side is not None) + f" is {manner}"
