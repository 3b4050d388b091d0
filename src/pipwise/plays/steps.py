"""The things that happen in a play, one by one."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from pipwise.dice.exact import Exact
from pipwise.language.advice import Advice
from pipwise.language.outcomes import settled
from pipwise.language.pauses import Audience, Handful, Roll, label
from pipwise.language.sights import look_of
from pipwise.plays.sides import side_title

Kind = Literal["roll", "pool", "draw", "choice", "reveal", "show", "score", "say"]


class Step(NamedTuple):
    """One thing that happened in a play. A reveal is a step for each side."""

    kind: Kind
    text: str
    """The step in words."""
    value: Any = None
    """The dice or cards, the option taken, the values shown, or the amount scored."""
    side: int | None = None
    """Who picked, or who scored where each side has a score of its own."""
    advice: tuple[Advice, ...] = ()
    """The options, if advice was asked for and the side has no policy.

    Each worth includes the score so far, until the play has had a hidden pause. Where each side has a score of its
    own, the worth is that of the side that picks.
    """
    seen_by: Audience = None
    """The sides that saw it, or None for everyone. After a hidden pause, nobody is sure to see a `say` or a `score`."""
    labels: tuple[str, ...] = ()
    """The options of `advice` in words, as they were offered."""

    def __str__(self) -> str:
        return self.text


def with_side(step: Step, names: Sequence[str] = ()) -> str:
    """The step in words, and whose it is."""
    return step.text if step.side is None else f"{side_title(step.side, names)}: {step.text}"


def kind_of(dice: Roll | Handful) -> Kind:
    return "roll" if isinstance(dice, Roll) else "draw" if dice.drawn else "pool"


def score_step(amount: Exact, total: Exact | None = None, side: int | None = None) -> Step:
    now = "" if total is None else f", now {_plain(total)}"
    return Step("score", f"score {_plain(amount):+}{now}", amount, side)


def show_step(values: Sequence[Any], words: Sequence[str], to: Audience) -> Step:
    return Step("show", f"shown -> {', '.join(words)}", tuple(values), seen_by=to)


def is_all_seen(value: Any) -> bool:
    """Whether a side that sees the value sees all that it holds, and not only the words that it prints as."""
    return look_of(value) == look_of(value, by_words=False)


def as_seen(value: Any) -> Any:
    return settled(value) if is_all_seen(value) else label(value)


def _plain(amount: Exact) -> float:
    return round(float(amount), 4) if isinstance(amount, Fraction) else amount
