"""Reads dice and options as a person types them or a script gives them."""

import re
from collections.abc import Sequence
from itertools import product
from typing import Any

from pipwise.dice.notation.reader import read
from pipwise.dice.notation.rule_dice import notation_die
from pipwise.dice.notation.tree import Faces
from pipwise.errors import PipwiseError, suggest
from pipwise.language.labels import Lineup, describe, has_records
from pipwise.language.objects import typed_key
from pipwise.language.pauses import Choice, Handful, Picks, Roll, label

_POSITION = re.compile(r"#(\d{1,9})")
_WHOLE = re.compile(r"[-+]?\d{1,18}")
_LISTED = 20


def words(text: str) -> list[str]:
    """Text without its case, spacing and punctuation. A number keeps its sign."""
    return re.findall(r"(?<!\w)-?\d+(?:[./]\d+)?(?!\w)|\w+", text.casefold().replace("\N{MINUS SIGN}", "-"))


def listing(lineup: Lineup) -> str:
    """Faces or options on one line."""
    if is_run(values := lineup.values):
        return f"{values[0]} to {values[-1]}"
    more = [f"and {len(values) - _LISTED:,} more"] * (len(values) > _LISTED)
    return ", ".join([*map(lineup.name, range(min(len(values), _LISTED))), *more])


def is_run(values: Sequence[Any]) -> bool:
    """Whether these are three or more whole numbers in a row."""
    return len(values) > 2 and all(type(value) is int and value == values[0] + at for at, value in enumerate(values))


def _spellings(lineup: Lineup) -> list[list[str]]:
    """Each way to write the values: as their labels, and for objects also as they are shown, briefly and in full."""
    labels = list(map(label, lineup.values))
    if not has_records(tuple(lineup.values)):
        return [labels]
    return [labels, list(map(lineup.name, range(len(labels)))), lineup.lines]


def position(given: Any, lineup: Lineup) -> int | None:
    """Where `given` is among the values: as itself, by its words, or as `#3` for the third."""
    key, values = typed_key(given), lineup.values
    for at, value in enumerate(values):
        if typed_key(value) == key:
            return at
    if not isinstance(given, str) and given in values:
        return values.index(given)
    text, spellings = label(given).strip(), _spellings(lineup)
    for labels in spellings:
        if text in labels:
            return labels.index(text)
    if _WHOLE.fullmatch(text) and not isinstance(given, bool) and int(text) in values:
        return values.index(int(text))
    if (numbered := _POSITION.fullmatch(text)) and 0 < int(numbered[1]) <= len(values):
        return int(numbered[1]) - 1
    spellings += [[line.partition(" (")[0] for line in lines] for lines in spellings[2:]]
    for same, labels in product((words, lambda text: sorted(words(text))), spellings):
        wanted = same(text)
        if len(found := [at for at, each in enumerate(labels) if same(each) == wanted]) == 1 and wanted:
            return found[0]
    return None


def search(text: str, lineup: Lineup) -> list[int]:
    """The positions whose words include all those of `text`, of which a beginning is enough."""
    spellings, wanted = _spellings(lineup), words(text)
    if spellings[1:] and wanted[1:] and wanted[-1].isdecimal():
        # "goblin 3" is a twin's name, and must not find another goblin that has 3 hit points.
        heads = [words(line.partition(" (")[0]) for line in lineup.lines]
        twins = [at for at, head in enumerate(heads) if any(map(str.isdecimal, head[1:])) and _runs(wanted[:-1], head)]
        if any(heads[at] != words(spellings[0][at]) for at in twins):
            return [at for at in twins if _runs(wanted, heads[at])]
    found = [_search(wanted, labels) for labels in (spellings[-1], *spellings[:-2])]
    return next((each for each in found if len(each) == 1), found[0] or found[-1])


def _search(wanted: list[str], texts: list[str]) -> list[int]:
    """Texts that have the words side by side, in the order typed, shut out the others."""
    labels = list(map(words, texts))
    found = [at for at, had in enumerate(labels) if all(any(_fits(part, word) for word in had) for part in wanted)]
    return [at for at in found if _runs(wanted, labels[at])] or found if wanted else []


def _runs(wanted: list[str], had: list[str]) -> bool:
    return any(all(map(_fits, wanted, had[start:])) for start in range(len(had) - len(wanted) + 1))


def _fits(part: str, word: str) -> bool:
    return part == word or (part[-1].isalpha() and word.startswith(part))


def words_in_none(text: str, lineup: Lineup) -> list[str]:
    """The words of `text` that no value has."""
    had = {word for labels in _spellings(lineup) for each in labels for word in words(each)}
    return [part for part in words(text) if not any(_fits(part, word) for word in had)]


def read_option(choice: Choice, given: Any, lineup: Lineup) -> Picks:
    """The pick that `given` names: an option, its words, or the value behind a label."""
    at = position(given, lineup)
    if at is None and choice.values:
        at = position(given, Lineup(choice.values))
    if at is None:
        hint = suggest(describe(given), map(lineup.name, range(len(choice.options))))
        hint = hint if hint.startswith("Did") else f"The options are: {listing(lineup)}."
        raise PipwiseError(f"{given!r} is not an option of {choice.prompt!r}", hint)
    return (at,)


def read_dice(pause: Roll | Handful, given: Any, lineup: Lineup | None = None) -> Picks:
    """The picks for dice from a real table: a face, several for a pool or draw, or the single dice of notation."""
    lineup = lineup or Lineup(pause.die.faces)
    if isinstance(pause, Roll):
        return (_read_roll(pause, given, lineup),)
    items = _items(given, pause.size)
    if len(items) != pause.size:
        things = ("card", "cards") if pause.drawn else ("die", "dice")
        message = f"{pause.name} takes {pause.size} {things[pause.size > 1]}, not {len(items)}"
        raise PipwiseError(message, "Put spaces or commas between them.")
    picks: list[int] = []
    for item in items:
        at = _read_face(pause, item, lineup)
        if pause.drawn and picks.count(at) == pause.die.weights[at]:
            alike = [other for other in range(len(lineup.values)) if lineup.kind(other) == lineup.kind(at)]
            alike = alike if isinstance(item, str) and has_records(lineup.values[at]) else [at]
            if not (left := [other for other in alike if picks.count(other) < pause.die.weights[other]]):
                copies = sum(pause.die.weights[other] for other in alike)
                raise PipwiseError(f"the deck has only {copies} of {lineup.kind(at)}")
            at = left[0]
        picks.append(at)
    return tuple(sorted(picks))


def single_dice(pause: Roll) -> int:
    """How many dice the notation of a roll has. 0 where it is no notation, or where that depends on how they fall."""
    if not pause.die.name:
        return 0
    from pipwise.dice.notation.roller import fixed_dice

    return len(fixed_dice(read(pause.die.name).tree) or ())


def _read_roll(pause: Roll, given: Any, lineup: Lineup) -> int:
    count = single_dice(pause)
    items = _items(given.replace("+", " ") if isinstance(given, str) else given, 0)
    if count and (len(items) > 1 or isinstance(given, list | tuple)):
        if len(items) != count:
            message = f"{pause.name} has {count} {'dice' if count > 1 else 'die'}, not {len(items)}"
            raise PipwiseError(message, "Give each die, or the total.")
        given = _total(pause.die.name, items)
    elif pause.die.name and len(items) > 1:
        raise PipwiseError(f"{pause.name} does not always roll the same dice", "Give the total.")
    return _read_face(pause, given, lineup)


def _total(notation: str, dice: list[Any]) -> Any:
    """What `notation` comes to when its dice, from left to right, show `dice`."""
    from pipwise.dice.notation.roller import roll_tree

    waiting = iter(dice)

    def face_of(faces: Faces) -> int:
        die = Roll(notation_die(faces.name))
        return int(die.answer((_read_face(die, next(waiting), Lineup(die.die.faces)),)))

    return roll_tree(read(notation).tree, face_of).total


def _items(given: Any, size: int) -> list[Any]:
    if not isinstance(given, str):
        return list(given) if isinstance(given, list | tuple) else [given]
    if size == 1:
        return [given]
    if given.isdecimal() and len(given) == size:
        return list(given)
    spaced = given.replace(",", " ").split()
    between_commas = [item.strip() for item in re.split(r",(?![^(]*\))", given) if item.strip()]
    return between_commas if len(between_commas) == size else spaced


def _read_face(pause: Roll | Handful, given: Any, lineup: Lineup) -> int:
    at = position(given, lineup)
    if at is None and isinstance(given, str):
        found = search(given, lineup)
        if len(found) == 1 or (isinstance(pause, Handful) and _are_like_cards(found, lineup)):
            at = found[0]
        elif given.strip().casefold() == "blank":
            at = position(0, lineup)
    if at is not None:
        return at
    if isinstance(pause, Handful) and pause.drawn:
        raise PipwiseError(f"the deck has no {describe(given)}", f"It has: {listing(lineup)}.")
    raise PipwiseError(f"{pause.die.name or 'this die'} cannot show {describe(given)}", f"It shows {listing(lineup)}.")


def _are_like_cards(found: list[int], lineup: Lineup) -> bool:
    return len(set(map(lineup.kind, found))) == 1 and has_records(lineup.values[found[0]])
