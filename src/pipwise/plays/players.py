"""Whoever answers a pause: people, a script, a policy, the solver or the dice. Each is a `Player`."""

from collections.abc import Collection, Mapping, Sequence
from random import Random
from typing import Any, Protocol

from pipwise.errors import PipwiseError
from pipwise.language.advice import UNSEEN, Advice
from pipwise.language.labels import Lineup
from pipwise.language.pauses import Choice, Handful, Pause, Picks, Reveal, Roll
from pipwise.language.policies import Policy
from pipwise.plays.chance import sample_dice, sample_mix

Part = Roll | Handful | Choice
"""What one player answers: dice, a choice, or one side of a reveal."""


def parts_of(pause: Pause) -> list[Part]:
    """What each player answers at a pause."""
    return list(pause) if isinstance(pause, Reveal) else [pause]


def offered(part: Part) -> tuple[Any, ...]:
    return part.options if isinstance(part, Choice) else part.die.faces


class View(Protocol):
    """All that a player may know of the play. At a reveal, it holds nothing of another side's pick."""

    random: Random
    history: list[tuple[Pause, Picks]]

    def variables(self, names: Sequence[str]) -> Mapping[str, Any]:
        """Those of these variables and parameters that have a value just now."""

    def lineup(self, part: Part) -> Lineup:
        """The words for the options or faces of a part of the pause."""

    def advice(self, side: int) -> list[Advice]:
        """What best play makes of each option."""


class Player(Protocol):
    def __call__(self, part: Part, view: View, /) -> Picks | None:
        """The answer, or None to leave it to the next player. One that has no answer yet raises `Wait`."""


class Halt(BaseException):
    """Leaves a rule in mid-play. A rule's `except Exception` cannot swallow it."""


class Wait(Halt):
    """Play stops until the answer is given."""


def people(sides: Collection[int], real_dice: bool) -> Player:
    """They make the choices of these sides, and with `real_dice` every roll."""

    def player(part: Part, view: View) -> None:
        if part.side in sides if isinstance(part, Choice) else real_dice:
            raise Wait

    return player


def following(policy: Policy) -> Player:
    def player(part: Part, view: View) -> Picks | None:
        shares = policy.decide(part, view.variables(policy.reads)) if type(part) is Choice else None
        at = None if shares is None else sample_mix(shares, view.random)
        return None if at is None else (at,)

    return player


def best_play(part: Part, view: View) -> Picks | None:
    if type(part) is not Choice:
        return None
    advice = view.advice(part.side)
    _check_in_step(part, advice)
    return (sample_mix({at: each.chance for at, each in enumerate(advice) if each.chance > 0}, view.random),)


def by_lot(part: Part, view: View) -> Picks:
    """Dice fall by their chances, and every option is as likely as any other."""
    if isinstance(part, Choice):
        return (sample_mix(dict.fromkeys(range(len(part.options)), 1), view.random),)
    return sample_dice(part, view.random)


def _check_in_step(choice: Choice, advice: list[Advice]) -> None:
    """Advice goes by position, so it must not be followed if play lists other options than the solver saw."""
    pairs = zip(choice.options, advice, strict=False)
    differs = (type(own) in (int, str) and each.option is not UNSEEN and own != each.option for own, each in pairs)
    if len(advice) != len(choice.options) or any(differs):
        raise PipwiseError(
            "these options are not the ones that the solver saw here",
            "If they come from a set, give choose the set itself, or sorted(...) of it.",
        )
