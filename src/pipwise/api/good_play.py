"""What a question says of good play: which sides it is asked for, and how long it may take to learn."""

import os
from dataclasses import dataclass, field
from math import isfinite
from typing import TYPE_CHECKING, Any

from pipwise.errors import PipwiseError, Remedy
from pipwise.files import PLAYER_SUFFIX
from pipwise.language.policies import Policy, own_policies
from pipwise.language.rules import AnyRule

if TYPE_CHECKING:
    from pipwise.api.good_player import GoodPlayer
    from pipwise.api.solver import Solver

GOOD = "good"
SECONDS = 30


class Stoppable(str):
    """Progress at a time when Ctrl-C would only cut the work short, and leave a player."""

    __slots__ = ()


@dataclass(frozen=True)
class Schooling:
    """Learning stops after so many `seconds` or `plays`, whichever comes first. With neither it takes `SECONDS`."""

    seconds: float | None = None
    plays: int | None = None

    def __post_init__(self) -> None:
        if not (
            self.seconds is None
            or (isinstance(self.seconds, int | float) and self.seconds > 0 and isfinite(self.seconds))
        ):
            raise PipwiseError(f"the seconds to learn for must be a number above 0, not {self.seconds!r}")
        if not (self.plays is None or (hasattr(self.plays, "__index__") and self.plays > 0)):
            raise PipwiseError(f"the plays to learn from must be a whole number from 1 up, not {self.plays!r}")

    def __bool__(self) -> bool:
        return self.seconds is not None or self.plays is not None


@dataclass(frozen=True)
class GoodPlay:
    """It takes the place of best play for every side. `sides` are those that it was given to by name."""

    sides: frozenset[int]
    schooling: Schooling
    player: "GoodPlayer | None" = None
    """None until it has been learnt."""
    beside: dict[int, Policy] = field(default_factory=dict)
    """The policies that it was asked for with. If the rule can be solved, it allows for them."""
    solver: "Solver | None" = field(default=None, compare=False)
    """If this process has solved the rule for it."""

    def __reduce__(self) -> tuple[Any, ...]:
        return GoodPlay, (self.sides, self.schooling, self.player, self.beside)


def good_play_among(rule: AnyRule, ways: dict[int, Any], schooling: Schooling, is_wanted: bool) -> GoodPlay | None:
    """Take the sides that ask for good play out of `ways`. A policy of the rule's own may be called `good` too."""
    asked = {side: way for side, way in ways.items() if _asks_for_good_play(rule, way)}
    if not (asked or is_wanted):
        if schooling:
            raise nothing_to_learn()
        return None
    for side in asked:
        del ways[side]
    learnt = list(dict.fromkeys(way for way in asked.values() if way != GOOD))
    if len(learnt) > 1:
        raise PipwiseError("two sides are given different learnt players", "Give one: it plays every side.")
    if learnt and schooling:
        raise PipwiseError("this player has been learnt already", "Leave out the time and the plays to learn for.")
    return GoodPlay(frozenset(asked), schooling, _opened(learnt[0]) if learnt else None)


def names_good_play(rule: AnyRule | None, way: Any) -> bool:
    """Whether it is the name of good play or of a saved player, and of no policy of the rule's own."""
    is_named = isinstance(way, str) and (way == GOOD or way.lower().endswith(PLAYER_SUFFIX))
    return is_named and (rule is None or way not in own_policies(rule, way))


def _asks_for_good_play(rule: AnyRule, way: Any) -> bool:
    return names_good_play(rule, way) or isinstance(way, os.PathLike) or hasattr(way, "_stamp")


def _opened(way: Any) -> "GoodPlayer":
    from pipwise.api.good_player import GoodPlayer

    return way if isinstance(way, GoodPlayer) else GoodPlayer.load(way)


def nothing_to_learn() -> PipwiseError:
    return PipwiseError("nothing here has to be learnt, so a time or plays for it mean nothing", Remedy.GOOD())


def not_solvable() -> PipwiseError:
    return PipwiseError("good play is known only by playing, so it has no exact figures", Remedy.ESTIMATE())
