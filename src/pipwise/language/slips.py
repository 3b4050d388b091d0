"""The policy `sloppy-N`: a player who picks by lot N% of the time, and otherwise plays best."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from pipwise.errors import PipwiseError

EXAMPLE = "sloppy-20"
_NAME = re.compile(r"sloppy-([0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})%?")
_ATTEMPT = re.compile(r"sloppy($|[^a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class Sloppy:
    """Stands where a policy's function does. `Policy` plays it by position, so that `None` may be an option."""

    percent: str

    @property
    def chance(self) -> Fraction:
        """Of a slip, at each choice."""
        return Fraction(self.percent) / 100

    def __call__(self, prompt: str, options: list[Any]) -> dict[Any, Fraction]:
        return {None: 1 - self.chance} | dict.fromkeys(options, self.chance / len(options))


def sloppy_named(name: str) -> Sloppy | None:
    """None if the name is no attempt at one."""
    if not _ATTEMPT.match(name):
        return None
    if not (found := _NAME.fullmatch(name)) or Decimal(found[1]) > 100:
        raise PipwiseError(
            f"the policy {name} needs a percentage from 0 to 100, as in {EXAMPLE} or sloppy-2.5",
            f"{EXAMPLE} picks at random 20% of the time, and otherwise plays best.",
        )
    return Sloppy(f"{Decimal(found[1]):f}")
