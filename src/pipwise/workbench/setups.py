"""How each rule of a text is set in the editor: its parameters, goal and tolerance. The browser keeps this."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from pipwise.workbench.topic import Topic

_VERSION = 1


class Setup(NamedTuple):
    settings: Mapping[str, str] = {}
    goal: str = ""
    tolerance: str = ""

    @classmethod
    def of_topic(cls, topic: Topic) -> Self:
        return cls(topic.settings, topic.goal, topic.tolerance)

    def words(self) -> str:
        """Nothing for the defaults."""
        told = [f"{name}={value}" for name, value in self.settings.items()]
        told += [f"the goal {self.goal}"] * bool(self.goal) + [f"a tolerance of {self.tolerance}"] * bool(
            self.tolerance
        )
        return ", ".join(told)


def stored(picked: str, setups: Mapping[str, Setup]) -> dict[str, Any]:
    rules = {rule: setup._asdict() for rule, setup in setups.items() if rule and any(setup)}
    return {"version": _VERSION, "picked": picked, "rules": rules}


def restored(record: object) -> tuple[str, dict[str, Setup]]:
    """The rule that was picked, and each rule's setup. What cannot be read is left at its defaults."""
    match record:
        case {"version": version, "picked": str(picked), "rules": dict(rules)} if version == _VERSION:
            return picked, {rule: _setup(each) for rule, each in rules.items()}
    return "", {}


def _setup(record: object) -> Setup:
    match record:
        case {"settings": dict(settings), "goal": str(goal), "tolerance": str(tolerance)}:
            return Setup({name: value for name, value in settings.items() if isinstance(value, str)}, goal, tolerance)
    return Setup()
