"""What a view is about: a rule and its settings, all as text, so that the address can hold it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from pipwise.api.loader import file_and_name
from pipwise.language.seats import MOST_SIDES
from pipwise.workbench.folder import EXAMPLE

_SETTING = "p."
_WORDS = ("goal", "seconds", "tolerance", "dialect")
_POLICIES = ("policy", "foe_policy", *(f"policy_{side}" for side in range(2, MOST_SIDES)))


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
    more_policies: tuple[str, ...] = ()
    """Those of sides 2 and on, as far as the last that has one."""
    dialect: str = ""
    """Whose reading of notation to follow, if not the usual one."""

    @property
    def policies(self) -> tuple[str, ...]:
        """In order of side. It is empty text for one that has none."""
        return self.policy, self.foe_policy, *self.more_policies

    def played_by(self, policies: Sequence[str]) -> Self:
        """With these policies in order of side, and none for any side after them."""
        policy, foe_policy, *more = *policies, "", ""
        while more and not more[-1]:
            more.pop()
        return self._replace(policy=policy, foe_policy=foe_policy, more_policies=tuple(more))

    @classmethod
    def of_query(cls, query: Mapping[str, str]) -> Self:
        settings = {key.removeprefix(_SETTING): text for key, text in query.items() if key.startswith(_SETTING)}
        goal, seconds, tolerance, dialect = (query.get(key, "") for key in _WORDS)
        topic = cls(query["rule"], settings, goal, seconds=seconds, tolerance=tolerance, dialect=dialect)
        return topic.played_by([query.get(key, "") for key in _POLICIES])

    def query(self) -> dict[str, str]:
        given = {"goal": self.goal} | dict(zip(_POLICIES, self.policies, strict=False))
        words = {key: text for key, text in (given | {key: getattr(self, key) for key in _WORDS}).items() if text}
        return {"rule": self.rule, **{_SETTING + name: text for name, text in self.settings.items()}, **words}

    @property
    def words(self) -> str:
        """The rule and all that is not at its default, for the name of a download."""
        rule = self.rule
        if in_file := file_and_name(rule.removeprefix(EXAMPLE)):
            rule = " ".join(dict.fromkeys([in_file[0][: -len(".py")], in_file[1]]))
        ways = [f"side{side}={way}" for side, way in enumerate(self.policies) if way]
        settings = [f"{name}={text}" for name, text in self.settings.items()]
        return " ".join([rule, self.dialect, *settings, f"goal {self.goal}" * bool(self.goal), *ways]).strip()

    @property
    def file(self) -> str | None:
        """The name of the rule's file, if it has one."""
        return in_file[0] if (in_file := file_and_name(self.rule)) else None

    @property
    def program(self) -> str | None:
        """The name of the rule's file, if that is the user's and does not ship with Pipwise."""
        return None if self.file is None or self.file.startswith(EXAMPLE) else self.file
