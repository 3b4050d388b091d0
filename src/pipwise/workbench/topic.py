"""What a view is about: a rule and its settings, all as text, so that the address can hold it."""

from collections.abc import Mapping
from typing import NamedTuple, Self

from pipwise.api.loader import file_and_name
from pipwise.workbench.folder import EXAMPLE

_SETTING = "p."
_WORDS = ("goal", "policy", "foe_policy", "seconds", "tolerance")


class Topic(NamedTuple):
    rule: str = "slay.fight"
    """A built-in rule, `file.py:rule` in the folder, `example:file.py:rule`, or notation."""
    settings: Mapping[str, str] = {}
    """The parameters and the policies' own arguments that are not at their defaults, as they would be typed."""
    goal: str = ""
    policy: str = ""
    foe_policy: str = ""
    draft: str | None = None
    """Text to run in place of the rule's file. It is never in an address."""
    seconds: str = ""
    """How long good play may learn, if it has to."""
    tolerance: str = ""
    """The widest bound on the score that will do, if any was chosen."""

    @classmethod
    def of_query(cls, query: Mapping[str, str]) -> Self:
        settings = {key.removeprefix(_SETTING): text for key, text in query.items() if key.startswith(_SETTING)}
        return cls(query["rule"], settings, **{key: query.get(key, "") for key in _WORDS})

    def query(self) -> dict[str, str]:
        words = {key: text for key in _WORDS if (text := getattr(self, key))}
        return {"rule": self.rule, **{_SETTING + name: text for name, text in self.settings.items()}, **words}

    @property
    def file(self) -> str | None:
        """The name of the rule's file, if it has one."""
        return in_file[0] if (in_file := file_and_name(self.rule)) else None

    @property
    def program(self) -> str | None:
        """The name of the rule's file, if that is the user's and does not ship with Pipwise."""
        return None if self.file is None or self.file.startswith(EXAMPLE) else self.file
