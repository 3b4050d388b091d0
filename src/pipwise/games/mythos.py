"""Mythos

An unofficial model of the role-playing game Mythos, version 0.3.

Dice show 0, 1 or 2 successes. A character rolls 3 Action dice, more or fewer for their trait and the difficulty, and
may then spend Drama dice from a small stock to add to the total.
"""

from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, NamedTuple

from pipwise import Param, choose, pool, rule, say

__all__ = ["Challenge", "Classic", "Difficulty", "Scene", "challenge", "classic", "scene"]


class Difficulty(StrEnum):
    """How hard a challenge is. Four difficulties have a second name."""

    EASY = ROUTINE = "easy"
    CHALLENGING = MODERATE = "challenging"
    HARD = DIFFICULT = "hard"
    VERY_HARD = VERY_DIFFICULT = "very-hard"
    EXTREMELY_DIFFICULT = "extremely-difficult"
    HEROIC = "heroic"
    EPIC = "epic"

    @classmethod
    def _missing_(cls, value: object) -> "Difficulty | None":
        return cls.__members__.get(str(value).upper().replace("-", "_").replace(" ", "_"))


MODIFIER = dict(zip(Difficulty, (+1, 0, -1, -2, -3, -4, -5), strict=True))
DIFFICULTY_NUMBER = dict(zip(Difficulty, (2, 3, 5, 7, 9, 11, 13), strict=True))
LEVELS = ("abject failure", "complete failure", "partial", "bare success", "good success", "splendid success")
BARE_SUCCESS, SPLENDID_SUCCESS = 3, 5
BASE_POOL, LARGEST_POOL = 3, 5
FACES = (0, 1, 2)
RISING = (Difficulty.CHALLENGING, Difficulty.HARD, Difficulty.VERY_HARD)

Trait = Annotated[int, Param(-8, 10, help="The trait's modifier: Good +1, Very Good +2, and so on, or negative")]
HowHard = Annotated[Difficulty, Param(help="How hard the challenge is")]
Drama = Annotated[int, Param(0, 20, help="The Drama dice in stock")]
Faces = Annotated[Sequence[int], Param(0, 5, help="An Action die's equally likely faces", ruling=True, least_items=1)]
DramaFaces = Annotated[
    Sequence[int] | None,
    Param(0, 5, help="A Drama die's faces; none for the same as faces", ruling=True, least_items=1),
]
OneAtATime = Annotated[bool, Param(help="The player may add one Drama die, look, and go on", ruling=True)]
Award = Annotated[
    tuple[int, int, int, int, int, int] | None,
    Param(0, 10, help="The Drama dice that each outcome from 0 to 5 earns", ruling=True),
]


class Challenge(NamedTuple):
    """The level of the outcome, from 0 to 5, and the Drama dice left after any award."""

    level: int  # "the level of the outcome"
    drama_left: int  # "Drama dice left"


class Classic(NamedTuple):
    """Whether the total reached the difficulty number, the total, and the Drama dice left."""

    success: bool
    total: int
    drama_left: int  # "Drama dice left"


class Scene(NamedTuple):
    """The challenges that succeeded, and the Drama dice left."""

    successes: int
    drama_left: int  # "Drama dice left"


@rule
def roll_drama(count: int, first_is_action: bool, faces: Sequence[int], drama_faces: Sequence[int]) -> int:
    """The successes on some Drama dice, of which the first may stand in for an Action die."""
    total = 0
    if first_is_action:
        say("With no Action dice, the first Drama die is rolled as one.")
        total, count = sum(pool(1, faces)), count - 1
    return total + sum(pool(count, drama_faces)) if count else total


@rule
def roll_total(
    action_dice: int,  # "the Action pool": how many Action dice are rolled
    drama: int,  # "your Drama": the Drama dice that are still in stock
    faces: Sequence[int],
    drama_faces: Sequence[int],
    one_at_a_time: bool,
) -> tuple[int, int]:
    """Roll the Action dice, then any Drama dice that the player spends. Gives the total and the Drama dice left."""
    no_dice_yet = action_dice <= 0  # "no die is rolled yet" or "a die has been rolled"
    total = 0 if no_dice_yet else sum(pool(action_dice, faces))  # "the total": the successes rolled so far
    while drama:
        say(f"Successes so far: {total}. Drama dice in stock: {drama}.")
        spent = choose("Drama dice to spend", range(2 if one_at_a_time else drama + 1))
        if not spent:
            break
        drama -= spent
        total += roll_drama(spent, no_dice_yet, faces, drama_faces)
        no_dice_yet = False
        if not one_at_a_time:
            break
    return total, drama


@rule(
    score=lambda outcome: outcome.level >= BARE_SUCCESS,
    title="Mythos: one challenge ({difficulty}) with trait {trait:+} and Drama {drama}",
    measure="The challenge succeeds",
)
def challenge(
    trait: Trait = 0,
    difficulty: HowHard = Difficulty.CHALLENGING,
    drama: Drama = 0,
    faces: Faces = FACES,
    drama_faces: DramaFaces = None,
    one_at_a_time: OneAtATime = False,
    award: Award = None,
) -> Challenge:
    """Roll 3 Action dice, plus the trait, plus the difficulty (easy +1 down to epic -5). Then add any Drama dice.

    A pool above 5 is a bare success without a roll. With no Action dice, the first Drama die is rolled as one.
    Outcome: level (the total, from 0 to 5) and drama_left. Score: 1 for level 3 or more.
    """
    dice = BASE_POOL + trait + MODIFIER[Difficulty(difficulty)]
    say(f"The challenge is {difficulty}. Action dice: {max(dice, 0)}.")
    if dice > LARGEST_POOL:
        say("That succeeds without a roll.")
        level = BARE_SUCCESS
    else:
        total, drama = roll_total(dice, drama, faces, drama_faces or faces, one_at_a_time)
        level = min(total, SPLENDID_SUCCESS)
    earned = award[level] if award else 0
    say(f"Outcome {level}: {LEVELS[level]}." + (f" Drama dice earned: {earned}." if earned else ""))
    return Challenge(level, drama + earned)


@rule(
    score=lambda outcome: outcome.success,
    title="Mythos, the older form: one task ({difficulty}) with trait {trait:+} and Drama {drama}",
    measure="The task succeeds",
)
def classic(
    trait: Trait = 0,
    difficulty: HowHard = Difficulty.CHALLENGING,
    drama: Drama = 0,
    faces: Faces = FACES,
    drama_faces: DramaFaces = None,
    one_at_a_time: OneAtATime = False,
) -> Classic:
    """The older form: roll 3 Action dice plus the trait, add any Drama dice, and reach the difficulty number.

    The numbers from easy to epic are 2, 3, 5, 7, 9, 11 and 13. No pool succeeds without a roll.
    Outcome: success, total and drama_left. Score: 1 for success.
    """
    target = DIFFICULTY_NUMBER[Difficulty(difficulty)]
    say(f"The task is {difficulty}, and needs {target}. Action dice: {max(BASE_POOL + trait, 0)}.")
    total, drama = roll_total(BASE_POOL + trait, drama, faces, drama_faces or faces, one_at_a_time)
    say(f"A total of {total}: {'success' if total >= target else 'failure'}.")
    return Classic(total >= target, total, drama)


@rule(
    score=lambda outcome: outcome.successes,
    title=lambda difficulties, trait, drama: (
        f"Mythos: a scene ({', '.join(difficulties) or 'no challenges'}) with trait {trait:+} and Drama {drama}"
    ),
    measure="Successes",
)
def scene(
    difficulties: Annotated[Sequence[Difficulty], Param(help="The challenges to come, in order")] = RISING,
    trait: Trait = 0,
    drama: Drama = 3,
    faces: Faces = FACES,
    drama_faces: DramaFaces = None,
    one_at_a_time: OneAtATime = False,
    award: Award = None,
) -> Scene:
    """A known list of challenges that share one stock of Drama dice.

    Outcome: successes (the challenges at level 3 or more) and drama_left. Score: the successes.
    """
    successes = 0  # "the score": the challenges that have succeeded so far
    for difficulty in difficulties:  # "the difficulty", "the number of challenges to come"
        level, drama = challenge(trait, difficulty, drama, faces, drama_faces, one_at_a_time, award)
        successes += level >= BARE_SUCCESS
    return Scene(successes, drama)
