"""What a player sees at one choice of a rule that is being played."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import Any

from pipwise.language.outcomes import fields_of
from pipwise.render.bars import words
from pipwise.strategy.census import Menu


class Scene:
    def __init__(self, variables: dict[str, Any], options: tuple[Any, ...]) -> None:
        self.variables, self.options = variables, options
        self.lacked = False
        """Whether a card has asked for something that has no value here."""

    @cached_property
    def menu(self) -> Menu:
        return Menu(self.options, tuple(map(_label, self.options)))

    def value(self, name: str) -> Any:
        """A variable, or a field such as `hero.hp`. Raises LookupError if it has no value."""
        root, *parts = name.split(".")
        found = self.variables[root]
        for part in parts:
            fields = fields_of(found) or {}
            found = fields.get(part, 0) if isinstance(found, Counter) else fields[part]
        return found


def is_tangled(value: Any, depth: int = 10) -> bool:
    """Whether it is too deep to put into words, as objects are that refer to each other."""
    if type(value) in (int, str):
        return False
    parts = value if isinstance(value, list | tuple | set | frozenset) else (fields_of(value) or {}).values()
    return not depth or any(is_tangled(part, depth - 1) for part in parts)


def _label(option: Any) -> str:
    return type(option).__name__ if is_tangled(option) else words(option)


Reader = Callable[[Scene], Any]


def reading(function: Callable[..., Any], *names: str) -> Reader:
    """Reads a function of these variables."""
    return lambda scene: function(*map(scene.value, names))


def itself(value: Any) -> Any:
    return value
