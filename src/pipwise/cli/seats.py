"""The flags that say who rolls and who chooses, which `play` and `table do` share."""

from functools import wraps
from typing import Any, NamedTuple

import click

from pipwise.cli.options import Callback, seed_flag
from pipwise.errors import PipwiseError

_SIDES = {"0": {0}, "1": {1}, "both": {0, 1}}


class Seats(NamedTuple):
    """What people do in a play."""

    people: set[int]
    """The sides that they take."""
    real_dice: bool
    advise: bool

    @property
    def anyone(self) -> bool:
        """Whether a person may be asked something."""
        return bool(self.people) or self.real_dice


def seat_flags(command: Callback) -> Callback:
    """The command gets `seats` and `seed`."""

    @seed_flag
    @click.option("--real-dice", is_flag=True, help="Type in the dice that you roll at the table.")
    @click.option("--side", type=click.Choice(list(_SIDES)), help="The side that you take, or both.  [default: 0]")
    @click.option("--auto", is_flag=True, help="Leave every choice to best play, or to the policies.")
    @click.option("--advise", is_flag=True, help="Show what each option is worth before the choice.")
    @wraps(command)
    def seat(*console: Any, real_dice: bool, side: str | None, auto: bool, advise: bool, **rest: Any) -> None:
        if auto and side:
            raise PipwiseError("--auto and --side cannot be given together", "With --auto no person takes a side.")
        fixed = set(rest["asked"].question.policies) if "asked" in rest else set()
        if side and (both := _SIDES[side] & fixed):
            raise PipwiseError(f"side {min(both)} is given to both a person and a policy", "Leave out one of them.")
        if "asked" in rest and (good := rest["asked"].question.good) and not (side or advise):
            fixed |= good.sides
        command(*console, seats=Seats(set() if auto else _SIDES[side or "0"] - fixed, real_dice, advise), **rest)

    return seat
