"""A pause as a record has it: something unchangeable, and what is held beside that.

Faces or options that can change are held, and the pause has their positions. A draw of one card is as in `decks`.
"""

from collections.abc import Callable
from typing import Any

from pipwise.dice.die import Die
from pipwise.explore.explorer import UnsuitedError
from pipwise.explore.heap.cells import MOST_CARDS, MOST_COPIES
from pipwise.language.pauses import Choice, Handful, Pause, Reveal, as_die
from pipwise.machine.keys import Keys
from pipwise.machine.tokens import CHANGEABLE


def taken_apart(keys: Keys, pause: Pause) -> tuple[Any, tuple[Any, ...] | None]:
    held: list[Any] = []

    def position(value: Any) -> int:
        held.append(value)
        return len(held) - 1

    if keys.token(pause) is CHANGEABLE and keys.token(pause := _with_each(pause, position)) is CHANGEABLE:
        raise UnsuitedError("its prompt can be changed")
    if held or not isinstance(pause, Handful) or not pause.drawn or pause.size != 1:
        return pause, tuple(held) or None
    name, faces, weights, total = pause.die
    if name or total != sum(weights) or len(faces) > MOST_CARDS or max(weights) >= MOST_COPIES:
        return pause, None
    return tuple([part for pair in zip(faces, weights, strict=True) for part in pair]), None


def restored(pause: Any, held: tuple[Any, ...] | None) -> Pause:
    if type(pause) is tuple:
        return Handful(1, Die("", pause[::2], pause[1::2], sum(pause[1::2])), True)
    whole: Pause = pause if held is None else _with_each(pause, held.__getitem__)
    return whole


def order_of_cards(cards: tuple[Any, ...]) -> tuple[int, ...] | None:
    """The position of each face among the cards. None if there are none, or some count as one."""
    positions, faces = {id(card): at for at, card in enumerate(cards)}, as_die(cards).faces
    is_plain = cards and len(faces) == len(cards) and all(id(face) in positions for face in faces)
    if not is_plain and all(type(card) in (int, str) for card in cards):  # A remembered die has its own equal faces.
        return tuple(map(cards.index, faces)) or None
    return tuple([positions[id(face)] for face in faces]) if is_plain else None


def _with_each(pause: Pause, change: Callable[[Any], Any]) -> Any:
    if isinstance(pause, Reveal):
        return Reveal(_with_each(choice, change) for choice in pause)
    if isinstance(pause, Choice):
        options = tuple(map(change, pause.options))
        return pause._replace(options=options, values=pause.values and tuple(map(change, pause.values)))
    return pause._replace(die=pause.die._replace(faces=tuple(map(change, pause.die.faces))))
