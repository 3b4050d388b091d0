"""Mythic Battles: Pantheon

An unofficial model of the combat dice in the game by Benoit Vogt, published by Monolith.

The die shows blank, 1, 2, 3, 4 or 5. Blanks are lost, any die may be discarded to add 1 to another, and a die that
stands at 5 may be rolled again to add a second face. Each die that reaches the defence is one hit.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Annotated, NamedTuple

from pipwise import Param, choose, pool, rule, say

__all__ = ["attack"]


class Face(IntEnum):
    """The face that has no number."""

    BLANK = 0


DIE = (Face.BLANK, 1, 2, 3, 4, 5)
Faces = tuple[int, ...]
"""Dice on the table, lowest first."""

Offence = Annotated[int, Param(0, 14, help="The dice rolled in the first assault", side=0)]
Defence = Annotated[int, Param(1, 15, help="What a die must reach to hit", side=1)]
Need = Annotated[int, Param(0, 14, help="Play for at least this many hits; 0 for the most hits", ruling=True)]
SparesCarry = Annotated[bool, Param(help="Dice not rolled again stay for the second assault", ruling=True)]


class Plan(NamedTuple):
    """What to do with the first assault: the dice to roll again as 5s, to discard, and to keep or to make hits."""

    again: Faces  # "dice rolled again": the 5s, and the dice that discards lift to 5
    discards: Faces  # "dice discarded": each adds 1 to another die
    spares: Faces = ()  # "dice kept": those that wait for the second assault
    hits: int = 0  # "hits taken now": those made before the second assault

    def __str__(self) -> str:
        lifted = [die for die in self.again if die < 5]
        steps = [
            self.discards and f"discard {shown(self.discards)}",
            self.hits and f"take {self.hits} hit{'s' * (self.hits > 1)}",
            lifted and f"lift {shown(lifted)} to 5",
            f"roll {len(self.again) or 'none'} again",
            self.spares and f"keep {shown(self.spares)}",
        ]
        return ", ".join(step for step in steps if isinstance(step, str))


def shown(dice: Sequence[int]) -> str:
    """Dice in words."""
    return " ".join(map(str, dice))


def most_hits(dice: Sequence[int], defence: int) -> int:
    """The hits that these dice make when the lowest are discarded to lift the highest."""
    hits, unused = 0, len(dice)
    for die in sorted(dice, reverse=True):
        unused -= 1 if die >= defence else 1 + defence - die
        if unused < 0:
            break
        hits += 1
    return hits


def plans_with_spares(dice: Faces) -> Iterator[Plan]:
    """For each number of dice to roll again, lift the highest with the lowest. Any other lift can wait."""
    for count in range(len(dice) + 1):
        rest, again = dice[: len(dice) - count], dice[len(dice) - count :]
        cost = 5 * count - sum(again)
        if cost <= len(rest):
            yield Plan(again, discards=rest[:cost], spares=rest[cost:])


def plans_without_spares(dice: Faces, defence: int) -> Iterator[Plan]:
    """For each number of dice to roll again, make all the hits that the other dice can, since they will not stay."""
    for again, discards, others, _ in plans_with_spares(dice):
        hits = most_hits(others, defence)
        cost = sum(max(defence - die, 0) for die in others[len(others) - hits :])
        yield Plan(again, discards + others[:cost], hits=hits)


@rule
def second_assault(fives: int, spares: Faces, defence: int) -> int:
    """Roll some 5s again, add each new face to its 5, and count the hits that all the dice left can make."""
    table = spares
    if fives:
        table += tuple([5 + face for face in pool(fives, DIE) if face])
    hits = most_hits(table, defence)
    say(f"Dice left: {' '.join(map(str, table)) or 'none'}. With the best discards, {hits} of them reach {defence}.")
    return hits


@rule(
    score=lambda hits, need: hits >= need if need else hits,
    title="Mythic Battles: offence {offence} against defence {defence}",
    measure=lambda need: f"The attack makes at least {need} hit{'s' * (need > 1)}" if need else "Hits",
)
def attack(
    offence: Offence = 8,
    defence: Defence = 7,
    need: Need = 0,
    spares_carry: SparesCarry = True,
) -> int:
    """Roll offence dice, and lose the blanks. Discard dice for +1 each, and roll again any that stand at 5.

    A blank then loses its die, and any other face adds to the 5. After more discards, each die at or above the
    defence is a hit. The first discards and the dice to roll again are one choice; the last discards are automatic.
    Outcome: hits. Score: the hits, or with need, 1 for at least that many.
    """
    dice = tuple([face for face in pool(offence, DIE) if face])  # "your dice": the first assault, without its blanks
    say(f"First assault: {' '.join(map(str, dice)) or 'no dice left'}, against defence {defence}.")
    plan = choose("Plan", tuple(plans_with_spares(dice) if spares_carry else plans_without_spares(dice, defence)))
    return plan.hits + second_assault(len(plan.again), plan.spares, defence)
