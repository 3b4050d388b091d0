"""Plays a rule in several ways with the same dice, so that the ways can be compared play by play."""

from collections import Counter, defaultdict
from fractions import Fraction
from typing import NamedTuple

from pipwise.api.intervals import too_large
from pipwise.language.pauses import Choice, Picks, Reveal
from pipwise.language.seats import by_side
from pipwise.plays.common_dice import CommonDice
from pipwise.plays.players import Part, View, best_play, by_lot, following
from pipwise.plays.runner import Terms
from pipwise.reviews.courses import SEED, counted_as
from pipwise.reviews.menus import pattern

_LONGEST, _TIMES_AS_LONG = 5_000, 100
"""A play with slips is given up when it passes both so many pauses, and so many times the longest without."""


class Way(NamedTuple):
    """A side picks at random with the chance `slips`: at the prompts of one `pattern`, or else at all of them."""

    side: int
    slips: Fraction
    pattern: str | None = None


class Trials(CommonDice):
    """Call `extend` inside `running`. The way None has no slips, and the rest of what is kept here is about it."""

    def __init__(self, terms: Terms) -> None:
        super().__init__(terms, SEED)
        self.scores: dict[Way | None, list[list[float]]] = defaultdict(list)
        """By way, play and side; or just the one score, if the sides share it."""
        self.lengths: list[list[int]] = []
        """The rolls and the choices of each play."""
        self.prompts: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
        """By side and pattern, how often each prompt was left to best play."""
        self.has_reveals = False
        self._way: Way | None = None
        self._allowed, self._most_met = self._longest, 0
        self._players = defaultdict(lambda: (self._slipping, best_play))
        self._players |= {side: (following(each), self._slipping, best_play) for side, each in terms.policies.items()}

    def extend(self, way: Way | None) -> None:
        """Make the next play of this way."""
        self._way, scores, sides = way, self.scores[way], self.terms.aim.sides
        self._longest = min(self._allowed, max(_LONGEST, _TIMES_AS_LONG * self._most_met)) if way else self._allowed
        self.play(len(scores))
        try:
            scores.append(list(map(float, by_side(self.total, sides) if sides else [self.total])))
        except OverflowError:
            raise too_large() from None
        if not way:
            counted = [counted_as(pause) for pause, _ in self.history]
            self.lengths.append([sum(each[at] for each in counted) for at in (0, 1)])
            self._most_met = max(self._most_met, len(counted))
            self.has_reveals |= any(isinstance(pause, Reveal) for pause, _ in self.history)

    def _slipping(self, part: Part, view: View, /) -> Picks | None:
        assert isinstance(part, Choice)
        if not (way := self._way):
            self.prompts[part.side, pattern(part.prompt)][part.prompt] += 1
        elif way.side == part.side and way.pattern in (None, pattern(part.prompt)) and self.random.random() < way.slips:
            return by_lot(part, view)
        return None
