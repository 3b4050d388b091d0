"""Dice and cards as a page draws them."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from random import Random
from typing import Any, NamedTuple

from pipwise.dice.die import Die
from pipwise.dice.notation.reader import read
from pipwise.dice.notation.roller import Rolled, RolledDie, RolledPool, fixed_dice, random_face, roll_tree
from pipwise.dice.notation.rule_dice import notation_die
from pipwise.dice.notation.tree import Faces
from pipwise.errors import PipwiseError
from pipwise.language.labels import describe, has_records
from pipwise.language.pauses import Handful, Roll, label
from pipwise.plays.narration import privacy
from pipwise.plays.steps import Step, kind_of
from pipwise.plays.typed_answers import read_dice

_NUMBERED = re.compile(r"(\d*)d(\d+)", re.IGNORECASE)
_SHAPES = {"4": "d4", "6": "pips", "8": "d8", "10": "d10", "12": "d12", "20": "d20"}
_PIPS = ("blank", *"0123456")
_MOST_DRAWN = 100
_MOST_THROWN = 20_000


class Face(NamedTuple):
    text: str
    shape: str
    """pips, d4, d8, d10, d12, d20, card, or plain."""
    marks: str = ""
    counts: bool = True


class Throw(NamedTuple):
    """Dice of one kind."""

    name: str
    faces: list[Face]
    more: int = 0
    """How many are not drawn."""


class Line(NamedTuple):
    """One step of a story. `kind` is that of a step of a match, or change."""

    kind: str
    text: str
    """All of it in words."""
    name: str = ""
    """The dice, or the prompt."""
    result: str = ""
    """The option, or a total that the dice do not show at a glance."""
    side: int | None = None
    throws: Sequence[Throw] = ()
    privacy: str = ""
    """Who saw it, if not everyone did."""


def _throw(name: str, faces: list[Face]) -> Throw:
    return Throw(name, faces[:_MOST_DRAWN], max(0, len(faces) - _MOST_DRAWN))


def _shape(name: str) -> str:
    return _SHAPES.get(found[2], "plain") if (found := _NUMBERED.fullmatch(name)) else "plain"


def _is_one_die(name: str) -> bool:
    return bool((found := _NUMBERED.fullmatch(name)) and found[1] in ("", "1"))


def _shape_of(die: Die) -> str:
    """A die with six sides of its own has pips too, if they can show every face. Its 0 is then a blank."""
    if die.name:
        return _shape(die.name) if _is_one_die(die.name) else "plain"
    return "pips" if die.total == 6 and all(label(face) in _PIPS for face in die.faces) else "plain"


def dice_line(dice: Roll | Handful, value: Any, text: str, rolled: Rolled | None) -> Line:
    """`rolled` has the single dice of a roll of notation, where they are known."""
    if has_records(value):  # Objects may have changed since, and their words would not fit on a die.
        return Line(kind_of(dice), text, dice.name, text.removeprefix(f"{dice.name} -> "))
    if isinstance(dice, Handful):
        shape = "card" if dice.drawn else _shape_of(dice.die)
        faces = [Face(label(face), shape) for face in value]
        return Line("draw" if dice.drawn else "pool", text, dice.name, throws=[_throw("", faces)])
    if not dice.die.name or _is_one_die(dice.die.name):
        return Line("roll", text, dice.name, throws=[Throw("", [Face(label(value), _shape_of(dice.die))])])
    return rolled_line(dice.name, rolled) if rolled else Line("roll", text, dice.name, label(value))


def rolled_line(name: str, rolled: Rolled) -> Line:
    def throw(pool: RolledPool) -> Throw:
        return _throw(pool.name * (len(rolled.pools) > 1), [_face(die, _shape(pool.name)) for die in pool.dice])

    total = label(rolled.total)
    return Line("roll", f"{name} -> {total}", name, total, throws=list(map(throw, rolled.pools[:_MOST_DRAWN])))


def _face(die: RolledDie, shape: str) -> Face:
    marks = [f"counts as {die.value}"] * (die.faces != [die.value]) + die.marks
    return Face("+".join(map(str, die.faces)), shape if len(die.faces) == 1 else "plain", ", ".join(marks), die.counts)


def veiled_line(step: Step, shows_sides: bool, names: Sequence[str]) -> Line:
    """A step whose dice may not be known."""
    line = logged_line(step.kind, step.text, step.side if shows_sides else None)
    if step.kind == "draw" and isinstance(step.value, tuple):
        line = line._replace(
            result="", throws=[_throw("", [Face(describe(card, sorts=True), "card") for card in step.value])]
        )
    return line._replace(privacy=privacy(step, names))


def logged_line(kind: str, text: str, side: int | None) -> Line:
    """A step of which only the words were kept."""
    name, arrow, result = text.partition(" -> ")
    if not arrow or kind in ("say", "score"):
        return Line(kind, text) if side is None else Line(kind, text, "", text, side)
    if kind == "pool" or (kind == "roll" and _is_one_die(name)):
        shown = result.split(" ")
        is_whole = kind == "roll" or name.removeprefix("pool of ").partition("d")[0] == str(len(shown))
        if is_whole and all(word in _PIPS or word.removeprefix("-").isdecimal() for word in shown):
            return Line(kind, text, name, throws=[_throw("", [Face(word, _shape(name)) for word in shown])])
    return Line(kind, text, name, result, side)


@lru_cache(maxsize=1024)
def seeded_dice(notation: str, total: Any, seed: str) -> Rolled | None:
    """Single dice for a total that the seed gave: the first throw that makes it, so each has its true chance.

    None for a total so rare that no throw made it.
    """
    tree, face_of, thrown = read(notation).tree, partial(random_face, Random(seed)), 0
    while thrown < _MOST_THROWN:
        if (rolled := roll_tree(tree, face_of)).total == total:
            return rolled
        thrown += 1 + sum(len(pool.dice) for pool in rolled.pools)
    return None


def typed_dice(notation: str, total: Any, text: str) -> Rolled | None:
    """The single dice that were typed. None if only the total was."""
    tree, words = read(notation).tree, text.replace("+", " ").replace(",", " ").split()
    if len(words) < 2 or len(words) != len(fixed_dice(tree) or ()):
        return None

    def face_of(faces: Faces) -> int:
        die = Roll(notation_die(faces.name))
        return int(die.answer(read_dice(die, words.pop(0))))

    try:
        rolled = roll_tree(tree, face_of)
    except PipwiseError:
        return None
    return rolled if rolled.total == total else None
