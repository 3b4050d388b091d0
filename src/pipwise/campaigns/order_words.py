"""Reads an order as a person words it, wherever that can mean only one thing."""

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import EnumType
from types import NoneType
from typing import Any, Literal, get_origin

from pipwise.campaigns.games import Action, sheets_wanted
from pipwise.errors import PipwiseError
from pipwise.language.params import REQUIRED, Parameter, options_of
from pipwise.language.spellings import find, name_meant
from pipwise.language.values import Typed, read_value

_ARTICLES = ("a", "an", "the")


def meant(spelt: str, known: Iterable[str]) -> str | None:
    """The one name that this is, in any case, with hyphens, as a plural or not, and in American spelling."""
    return name_meant(spelt, known, plurals=True)


def _words(text: str) -> list[str]:
    return [word for word in re.split(r"[-_\s]+", text.lower()) if word and word not in _ARTICLES]


def actions_named(typed: str, actions: Mapping[str, Action]) -> list[str]:
    """Those that these words spell, or begin, or go on from as the action's help does: "award Drama dice"."""
    words = _words(typed)

    def goes_on(name: str) -> bool:
        own = _words(name)
        return words[: len(own)] == own and set(words[len(own) :]) <= set(
            re.findall(r"\w+", actions[name].text.lower())
        )

    return (
        [name for name in actions if name.lower() == typed.lower()]
        or [name for name in actions if words and "".join(_words(name)) == "".join(words)]
        or [name for name in actions if words and _words(name)[: len(words)] == words]
        or [name for name in actions if words and goes_on(name)]
    )


def parameter_for(word: str, parameters: Sequence[Parameter], fields: Mapping[str, Any], given: Iterable[str]) -> str:
    """What a value with no name is for: what lists it, or else what is needed, or else the only parameter there is."""
    own = [each for each in parameters if not each.about.ruling]
    free = [each for each in own if not sheets_wanted(each.kind) and not meant(each.name, given)]
    found = [each for each in free if _lists(each, word, fields)]
    found = found or [each for each in free if each.default is REQUIRED] or free * (len(own) == 1)
    if len(found) != 1:
        raise unnamed(word)
    return found[0].name


def unnamed(setting: str) -> PipwiseError:
    hint = "Write it as name=value, as in health=8, and put a name with spaces in quotes."
    return PipwiseError(f"cannot read {setting} as a setting", hint)


def _lists(parameter: Parameter, word: str, fields: Mapping[str, Any]) -> bool:
    if parameter.about.among:
        return find(word, map(str, fields.get(parameter.about.among) or ())) is not None
    try:
        return _is_named(parameter.kind) and not word.isdecimal() and read_value(parameter, Typed(word)) is not None
    except PipwiseError:
        return False


def _is_named(kind: Any) -> bool:
    """Whether its values are a few words."""
    return all(
        get_origin(each) is Literal or isinstance(each, EnumType) for each in options_of(kind) if each is not NoneType
    )
