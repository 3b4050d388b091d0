"""How best play treats one situation, and whether that differs between two versions by more than a tie."""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from pipwise.solvers.matrices import against_rows, solve_matrix

NOISE = 1e-9
"""A loss below this share of the stakes may come from rounding."""

_SAME_MIX = 0.01
"""Mixes count as the same unless some option's share differs by this much."""


class Verdict(Enum):
    SAME = "some way to play is best in both"
    CHANGED = "no way to play is best in both"
    SHIFTED = "the mixes differ, and it is not known whether one of them would do in both"


class Stance(NamedTuple):
    """Options go by their words, so that two versions may list them in any order."""

    mix: dict[str, float]
    """How often best play takes each option that it takes."""
    losses: dict[str, float | None]
    """What each option gives up: 0 if it may be as good as best play, and None if play would not end."""
    is_guarded: bool = False
    """Whether another side would profit from knowing the pick, so that an option may tie and yet be unsafe."""
    grid: dict[str, list[float]] | None = None
    """At a reveal between opposed sides: what each option gives up against each pick of the other side."""
    slack: float = 0.0
    """The largest loss in the grid that cannot be told from none."""

    @property
    def best(self) -> list[str]:
        return [option for option, loss in self.losses.items() if loss == 0]

    def cost_of(self, other: "Stance") -> float | None:
        """The least that is lost here by playing as is best in `other`. None if that cannot be done, or is unknown."""
        if not other.is_guarded:
            costs = [self._cost_of_mix({option: 1.0}) for option in other.best]
            return min((cost for cost in costs if cost is not None), default=None)
        return self._cost_of_mix(other.mix)

    def _cost_of_mix(self, mix: Mapping[str, float]) -> float | None:
        losses = [self.losses.get(option) for option in mix]
        if None in losses:
            return None
        if self.grid:
            rows = [self.grid[option] for option in mix]
            return max(0.0, *map(float, against_rows(rows, dict(enumerate(mix.values())))))
        return sum(share * (loss or 0) for share, loss in zip(mix.values(), losses, strict=True))

    def allows(self, mix: Mapping[str, float]) -> bool | None:
        """Whether this mix is best play here too. None if that is not known."""
        cost = self._cost_of_mix(mix)
        if cost is None or cost > self.slack:
            return False
        if self.grid or not self.is_guarded:
            return True
        return None


def verdict_on(old: Stance, new: Stance) -> Verdict:
    if not (old.is_guarded or new.is_guarded):
        return Verdict.SAME if set(old.best) & set(new.best) else Verdict.CHANGED
    if all(abs(old.mix.get(option, 0) - new.mix.get(option, 0)) < _SAME_MIX for option in old.mix | new.mix):
        return Verdict.SAME
    answers = new.allows(old.mix), old.allows(new.mix)
    if True in answers:
        return Verdict.SAME
    if all(each.grid or not each.is_guarded for each in (old, new)):
        return Verdict.SAME if _have_a_common_mix(old, new) else Verdict.CHANGED
    return Verdict.SHIFTED if set(old.best) & set(new.best) else Verdict.CHANGED


def _have_a_common_mix(old: Stance, new: Stance) -> bool:
    """Such a mix gives up nothing in a game where the other side picks the version as well as its own option."""
    options = [each for each in old.losses if old.losses[each] is not None and new.losses.get(each) is not None]
    matrix = [[-loss for each in (old, new) for loss in _row(each, option)] for option in options]
    return bool(matrix) and -solve_matrix(matrix, False)[0] <= max(old.slack, new.slack)


def _row(stance: Stance, option: str) -> Sequence[float]:
    return stance.grid[option] if stance.grid else [stance.losses[option] or 0.0]
