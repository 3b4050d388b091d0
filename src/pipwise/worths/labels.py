"""What a parameter, or a part of one, is called in the game's words."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from pipwise.language.params import Parameter
from pipwise.language.pauses import label
from pipwise.language.rules import AnyRule
from pipwise.language.spellings import spaced

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_PLAIN_PLURAL = re.compile(r".*(?<![sui])(?<![iovxzh]e)(?<!se)s")
"""One that only adds an s to its singular, as far as its letters show."""


class Wording:
    """A word is written with a capital if the rule's own texts write it so inside a sentence, as with Health."""

    def __init__(self, rule: AnyRule) -> None:
        texts = [rule.__doc__ or "", *(parameter.about.help for parameter in rule.parameters.values())]
        self._text = ". ".join(texts)

    def of(self, name: str, help_text: str = "") -> str:
        words = spaced(name).split()
        return " ".join(self._word(word, help_text) for word in words) or name

    def _word(self, word: str, help_text: str) -> str:
        for text in (help_text, self._text):
            if found := re.findall(rf"(?<=[\w,] ){re.escape(word)}\b", text, re.IGNORECASE):
                return str(max(found, key=found.count))
        return word


def item_labels(parameter: Parameter, whole: str, count: int) -> list[str]:
    """Help such as "The foe's attack, defence and speed" names the items. Otherwise they go by their places."""
    listed = re.search(r"((?:\w+, )*\w+),? and (\w+)\.?$", parameter.about.help)
    if listed and len(names := [*listed[1].split(", "), listed[2]]) == count == len(set(names)):
        return [" ".join([*whole.split()[:-1], name]) for name in names]
    is_own = not whole.startswith("the ")
    is_plain, is_dice = is_own and _PLAIN_PLURAL.fullmatch(whole), is_own and whole.split()[-1] == "dice"
    one = whole[:-1] if is_plain else f"{whole[:-4]}die" if is_dice else f"item in {whole}"
    return [f"the {one}"] if count == 1 else [f"the {_ordinal(number)} {one}" for number in range(1, count + 1)]


def _ordinal(number: int) -> str:
    if number <= len(_ORDINALS):
        return _ORDINALS[number - 1]
    return f"{number}{'th' if number % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def own_name(record: Any) -> str:
    """What a record calls itself, or nothing."""
    name = record.get("name") if isinstance(record, Mapping) else getattr(record, "name", None)
    return " ".join(name.split()) if isinstance(name, str) else ""


def record_labels(records: Sequence[Any], whole: str) -> list[str]:
    """Each by its name. Twins are numbered, as in Goblin 1 and Goblin 2."""
    names = [own_name(record) or whole for record in records]
    return [f"{name} {names[: at + 1].count(name)}" if names.count(name) > 1 else name for at, name in enumerate(names)]


def key_label(whole: str, key: Any) -> str:
    return f"{label(key)} in {whole}"
