"""The errors that users see: what is wrong, where, how play got there, and the way out."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, unique
from typing import Any, ClassVar, NamedTuple, Self

_TRAIL_SHOWN = 24
_ADDRESS = re.compile(r"<(?:function )?(?:(?:[\w -]+|<locals>)\.)*(\w+)(?: object)? at 0x[0-9a-fA-F]+>")


class Place(NamedTuple):
    """A spot in the user's source. `column` counts characters from 0."""

    file: str
    line: int
    column: int
    text: str

    def __str__(self) -> str:
        return f"{os.path.basename(self.file)}:{self.line}"

    def excerpt(self) -> list[str]:
        """The line, with a caret under the spot."""
        shown = self.text.strip()
        if not shown:
            return []
        indent = len(self.text) - len(self.text.lstrip())
        return [f"    {shown}", "    " + " " * max(0, self.column - indent) + "^"]


@unique
class Remedy(Enum):
    """A way out that each front end words for itself. The values are the words of the terminal and of Python.

    The page has its own in `workbench/hints.py`. Call a remedy with its fields, and join it to other words with `+`.
    """

    RAISE_LIMIT = "Raise the limit with {flag}, or in Python with Limits({name}=...)."
    MORE_CELLS = "Raise the limit with --max-cells, or in Python max_cells=."
    SAMPLE = "\nOr sample the cells with -n 10000, in Python n=10000. For choices, name a policy, such as good."
    MORE_TIME = "Give the review longer with --budget, or in Python with budget=..."
    MORE_LINES = "Ask for more with --lines, or leave out --card to see best play in full."
    CARD_OR_GRADE = "Leave out --card to grade the policy, or leave out --policy to make a card."
    GOAL = '--goal "{goal}"'
    GOAL_OR_FIELD = 'Give a goal, as in --goal "won", or name a field of the outcome with --field.'
    EXACT = "Ask for a fraction with --exact."
    WIDER_BOUND = "With secrets, a wider bound may be quicker: add --tolerance 0.01, or in Python tolerance=0.01."
    TRY_POLICY = "try --policy {name}"
    GOOD = 'Add --policy good, or in Python policy="good".'
    ESTIMATE = "For its score with an interval, use estimate or simulate."
    ESTIMATE_INSTEAD = "For the score under good play, at any size, use: {command}"
    LEARN_AGAIN = "Teach a new one with estimate, or use --policy good."
    SAVE_PLAYER = "A player is saved by pipwise estimate with --save."
    TRY_VALUE = "try one with pipwise odds"
    GIVE_VALUE = "Give {name}=..., or a default in the rule."
    SET_PARAMETER = "Set it after the rule's name, as in {name}={value}, and not in the filter."
    EVERY_OUTCOME = "--all shows each"
    EVERY_PROBLEM = "which --json and --csv name"
    RANGE = "For a range, use --at-least and --at-most."
    DIALECT = "For that, add --dialect {name}."
    ROLL_SEVERAL = "pipwise roll -n"
    ONE_OUTPUT = 'Give each in quotes of its own, as in pipwise odds "output 2d6" "output d12".'
    ENTRIES = "--rows"
    OPPONENTS = "--versus"
    PICK_SHEET = 'Name one after a colon, as in "{file}:{sheet}".'
    ASSIGN_COLUMN = ' Or keep the headings, and assign each as in --column "{heading}={name}".'
    NAME_SEPARATOR = ' If another sign parts the cells, name it, as in --separator ":" or --separator space.'
    NAME_ENCODING = " Or in a command, name its encoding: {likely}."
    FILL_IN = "Add {name}=..."
    FILL_IN_SHEET = "Add {name}=..., or --guided."
    ADD_FOE = "Add a foe with --foe."
    NAME_TARGET = "Add --against NAME"
    NAME_SHEET = "Add {setting}"
    ADD_SHEET = "Add a sheet for it, and then give {setting}."
    NO_TARGET = "Leave out --against."
    RUN_GAME = "add --game and its path"
    BEGIN = "Start one by adding a character, as in: {command}"
    EXPORT = "Write one with: {command}"
    IMPORT = "Open it with: {command}"
    SETTLE = "Finish it with: {finish}\nOr forget its dice with: {drop}"

    def __call__(self, **fields: str) -> str:
        return Words((self, fields))


class Words(str):
    """Text that knows the remedies in it. They outlast `+`, `joined` and pickling, but not an f-string."""

    parts: "tuple[str | tuple[Remedy, dict[str, str]], ...]"

    def __new__(cls, *parts: str | tuple[Remedy, dict[str, str]]) -> Self:
        text = "".join(part if isinstance(part, str) else part[0].value.format(**part[1]) for part in parts)
        words = super().__new__(cls, text)
        words.parts = parts
        return words

    def __str__(self) -> str:
        return self

    def __add__(self, other: str) -> str:
        return Words(self, other)

    def __radd__(self, other: str) -> str:
        return Words(other, self)


class Unanswerable(Words):
    """The message that an outcome lacks the field or the score that was asked for."""


def joined(joint: str, texts: Iterable[str]) -> str:
    """As `joint.join`, without the texts that are empty."""
    return Words(*[each for text in texts if text for each in (joint, text)][1:])


def reworded(text: str, wording: Mapping[Remedy, str]) -> str:
    """The text with each remedy in another front end's words."""
    if not isinstance(text, Words):
        return text
    parts = text.parts
    return "".join(
        reworded(each, wording) if isinstance(each, str) else wording[each[0]].format(**each[1]) for each in parts
    )


def refilled(text: str, remedy: Remedy, **fields: str) -> str:
    """The text with other fields in this remedy, wherever it has that."""
    if not isinstance(text, Words):
        return text
    return Words(
        *(
            refilled(each, remedy, **fields)
            if isinstance(each, str)
            else (remedy, fields)
            if each[0] is remedy
            else each
            for each in text.parts
        )
    )


class PipwiseError(Exception):
    """A mistake in a rule, a parameter or a request."""

    remedies: ClassVar = Remedy
    """For the games, which import only public names."""

    def __init__(self, message: str, hint: str = "", place: Place | None = None, trail: Sequence[str] = ()) -> None:
        super().__init__(without_addresses(message))
        self.message = without_addresses(message)
        self.hint = hint
        self.place = place
        self.trail = trail

    @property
    def sentence(self) -> str:
        """The message and the hint, as they are said at a prompt."""
        return joined(" ", [f"{capitalised(self.message)}.", self.hint])

    def __str__(self) -> str:
        lines = [f"{self.place}: " + str(self.message), *self.place.excerpt()] if self.place else [self.message]
        return joined("\n", [*lines, show_reach(self.trail), self.hint])

    def __reduce__(self) -> tuple[Any, ...]:
        """What it says survives pickling, whatever arguments a subclass takes and whatever else it holds."""
        said = {"message": self.message, "hint": self.hint, "place": self.place, "trail": list(self.trail)}
        said |= {name: vars(self)[name] for name in ("limit",) if name in vars(self)}
        return _blank_error, (type(self), self.message), said


def _blank_error(kind: type[PipwiseError], message: str) -> PipwiseError:
    return kind.__new__(kind, message)


class LimitError(PipwiseError):
    """The work is past one of the limits."""

    limit = ""
    """Its name in `Limits`, if it is one of those."""


class UnsolvableError(PipwiseError):
    """The rule can be played, but the solver has no way to its best play."""


class EndlessPlayError(PipwiseError):
    """Play can go round a loop that has no value."""


def show_trail(steps: Sequence[str]) -> str:
    """Rolls and choices on one line, without the middle of a long run."""
    if len(steps) > _TRAIL_SHOWN:
        half = _TRAIL_SHOWN // 2
        steps = [*steps[:half], f"... {len(steps) - 2 * half:,} more ...", *steps[-half:]]
    return ", ".join(steps)


def show_reach(trail: Sequence[str]) -> str:
    """The line that says how play got there, if it had begun."""
    return f"Reached by: {show_trail(trail)}" if trail else ""


def without_addresses(text: str) -> str:
    """With `Goblin` for what Python writes as `<fight.Goblin object at 0x7f00>`."""
    return _ADDRESS.sub(r"\1", text) if " at 0x" in str(text) else text


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def in_a_row(words: Sequence[str], joint: str = "and") -> str:
    """`a, b and c`."""
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known name that `word` may be a slip for."""
    from difflib import get_close_matches

    names = {name.lower(): name for name in reversed(list(known))}
    return next((names[near] for near in get_close_matches(word.lower(), names, n=1)), None)


def suggest(word: str, known: Iterable[str], what: str = "choices", prefix: str = "") -> str:
    """A hint for a name that is not known: the nearest known name, after `prefix`, or else all of them."""
    names = list(known)
    if (near := nearest(word, names)) is not None:
        return f"Did you mean {prefix}{near}?"
    return f"The {what} are: {', '.join(names)}." if names else f"There are no {what}."


class BoundNote(str):
    """A note on the error bound of a score."""

    __slots__ = ()


class TieNote(str):
    """A note that equally good play may give another table of outcomes."""

    __slots__ = ()
