"""The ways that a rule may go, other than the one that is being played."""

import io
from collections.abc import Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, redirect_stderr, redirect_stdout
from itertools import combinations_with_replacement, islice, product
from typing import NamedTuple, Protocol

from pipwise.dice.exact import Exact
from pipwise.dice.pools import count_handfuls
from pipwise.language.pauses import Choice, Handful, Pause, Picks, Reveal, Roll
from pipwise.language.sights import Showing, Sight, look_of
from pipwise.limits import Watch
from pipwise.plays.players import Part

_MOST_ALIKE = 1000
_LARGEST_DRAW = 200


class Remark(NamedTuple):
    """A line of narration, or else an amount that is scored."""

    text: str | None = None
    amount: Exact = 0


class Leg(NamedTuple):
    """What happens from one answer up to the next pause."""

    state: Hashable
    """Plays that have the same go on alike."""
    happenings: Sequence[Remark | Showing]
    pause: Pause | None
    """None at the end."""
    work: int = 1
    """About how many steps of a compiled rule it took."""


class Worlds(Protocol):
    """Use it inside `running`. None stands for a play that ends in an error."""

    def running(self) -> AbstractContextManager[Watch]: ...

    def at(self, answers: Sequence[Picks]) -> Leg | None:
        """The leg that follows these answers from the start."""

    def after(self, leg: Leg, picks: Picks) -> Leg | None: ...


class AstrayError(Exception):
    """These worlds cannot go on. The others may."""

    def __init__(self, others: Worlds) -> None:
        self.others = others


@contextmanager
def unheard() -> Iterator[None]:
    """Drop what a rule prints."""
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        yield


def every_answer(part: Part, most: int) -> list[Picks] | None:
    """None if there are more than `most`."""
    if not isinstance(part, Handful):
        size = len(part.options if isinstance(part, Choice) else part.die.faces)
        return [(at,) for at in range(size)] if size <= most else None
    if not part.drawn:
        hands = combinations_with_replacement(range(len(part.die.faces)), part.size)
        return found if len(found := list(islice(hands, most + 1))) <= most else None
    if part.size > _LARGEST_DRAW or count_handfuls(part.size, part.die.weights)[-1] > most:
        return None
    return [picks for picks, _ in part.chances()[0]]


def parts_as_seen(pause: Pause, side: int) -> list[Part]:
    """At a reveal a side sees its own pick first. Anyone else sees side 0's first."""
    if not isinstance(pause, Reveal):
        return [pause]
    return [pause.first, pause.second] if pause.first.side == (side == 1) else [pause.second, pause.first]


def in_rule_order(pause: Pause, side: int, picks: Picks) -> Picks:
    """Turns the picks of `parts_as_seen` into those of the pause, and back."""
    return picks[::-1] if isinstance(pause, Reveal) and pause.first.side != (side == 1) else picks


def answers_like(part: Part, sight: Sight, side: int) -> list[Picks]:
    """Those in which a side that sees the part would have this sight."""
    if isinstance(part, Choice):
        if (sight.kind, sight.side) != ("pick", part.side):
            return []
        looks = range(len(part.options)) if part.side == side else map(look_of, part.options)
        return [(at,) for at, look in enumerate(looks) if look == sight.look]
    if sight.kind != "result":
        return []
    faces: dict[Hashable, list[int]] = {}
    for at, face in enumerate(part.die.faces):
        faces.setdefault(look_of(face), []).append(at)
    if isinstance(part, Roll):
        return [(at,) for at in faces.get(sight.look, ())]
    if not (isinstance(sight.look, tuple) and sight.look[0] is tuple and len(sight.look) == part.size + 1):
        return []
    return [
        picks
        for picks in islice(product(*(faces.get(look, ()) for look in sight.look[1:])), _MOST_ALIKE)
        if picks == tuple(sorted(picks))
        and not (part.drawn and any(picks.count(at) > part.die.weights[at] for at in picks))
    ]
