"""Dice and choices that are given in advance."""

from collections import deque
from collections.abc import Iterable, Mapping
from typing import Any

from pipwise.errors import PipwiseError
from pipwise.language.labels import Lineup
from pipwise.language.pauses import Choice, Picks
from pipwise.language.seats import OPPOSED, as_side
from pipwise.plays.players import Part, View
from pipwise.plays.typed_answers import listing, read_dice, read_option

Choices = Iterable[Any] | Mapping[int, Iterable[Any]]
"""The picks of all the sides in the order of play, or those of each side apart."""


class Script:
    """A player. With `rolls_on`, the seed takes over when the dice run out."""

    def __init__(
        self, dice: Iterable[Any] | None, choices: Choices | None, rolls_on: bool, sides: int = OPPOSED
    ) -> None:
        self._dice = _queue(dice, "dice")
        self._rolls_on = rolls_on or dice is None
        if isinstance(choices, Mapping):
            self._choices = {as_side(side, sides): _queue(own, "choices") for side, own in choices.items()}
        else:
            self._choices = dict.fromkeys(range(sides or 2), _queue(choices, "choices"))

    def __call__(self, part: Part, view: View) -> Picks | None:
        if isinstance(part, Choice):
            waiting = self._choices.get(part.side)
            given = waiting.popleft() if waiting else None
            return None if given is None else read_option(part, given, view.lineup(part))
        if not self._dice and not self._rolls_on:
            raise PipwiseError(f"the dice given ran out at {part.name}", "Give more dice, or a seed to roll the rest.")
        given = self._dice.popleft() if self._dice else None
        return None if given is None else read_dice(part, given, view.lineup(part))

    def check_used_up(self, trail: list[str]) -> None:
        """Refuse a script that is longer than the play, since it was meant for another."""
        for what, left in (("dice", self._dice), *(("choices", own) for own in self._choices.values())):
            if left:
                message = f"the play ended with {what} left over: {listing(Lineup(list(left)))}"
                raise PipwiseError(message, "A roll or choice with only one answer takes none.", trail=trail)


def _queue(given: Iterable[Any] | None, what: str) -> deque[Any]:
    if given is not None and (isinstance(given, str) or not isinstance(given, Iterable)):
        raise PipwiseError(f"{what} are given as a list, not as {given!r}", f"Write {what}=[{given!r}].")
    return deque(() if given is None else given)
