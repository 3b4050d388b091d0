"""The flags that say who rolls and who chooses, which `play` and `table do` share."""

import re
from functools import wraps
from typing import Any, NamedTuple

import click

from pipwise.cli.options import Callback, seed_flag
from pipwise.errors import PipwiseError
from pipwise.language.seats import OPPOSED, as_side

_SIDE = "The side that you take. For several people, a list such as 0,2, or both, or all.  [default: 0]"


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


def _read_sides(text: str, sides: int) -> set[int]:
    if text in ("both", "all"):
        return set(range(sides or 2)) if text == "all" else {0, as_side(1, sides)}
    if not re.fullmatch(r" *\d{1,9}( *, *\d{1,9})* *", text):
        hint = "Give the number of a side, several with commas between them as in 0,1, or all."
        raise PipwiseError(f"--side cannot be {text!r}", hint)
    return {as_side(int(each), sides) for each in text.split(",")}


def seat_flags(command: Callback) -> Callback:
    """The command gets `seats` and `seed`."""

    @seed_flag
    @click.option("--real-dice", is_flag=True, help="Type in the dice that you roll at the table.")
    @click.option("--side", metavar="SIDES", help=_SIDE)
    @click.option("--auto", is_flag=True, help="Leave every choice to best play, or to the policies.")
    @click.option("--advise", is_flag=True, help="Show what each option is worth before the choice.")
    @wraps(command)
    def seat(*console: Any, real_dice: bool, side: str | None, auto: bool, advise: bool, **rest: Any) -> None:
        question = rest["asked"].question if "asked" in rest else None
        people = {0} if side is None else _read_sides(side, question.aim.sides if question else OPPOSED)
        if auto and side:
            raise PipwiseError("--auto and --side cannot be given together", "With --auto no person takes a side.")
        fixed = set(question.policies) if question else set()
        if side and (both := people & fixed):
            raise PipwiseError(f"side {min(both)} is given to both a person and a policy", "Leave out one of them.")
        if question and (good := question.good) and not (side or advise):
            fixed |= good.sides
        command(*console, seats=Seats(set() if auto else people - fixed, real_dice, advise), **rest)

    return seat
