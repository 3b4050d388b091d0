"""What every spreadsheet that is downloaded says of the question that it answers."""

from collections.abc import Mapping, Sequence
from typing import Any

from pipwise.api.oversights import doubts_apart
from pipwise.api.question import Question
from pipwise.language.values import show_value
from pipwise.workbench.topic import Topic


def topic_facts(topic: Topic, settings: Mapping[str, Any], policy: str) -> dict[str, str]:
    """Give every parameter in `settings`, since a file's defaults may change."""
    values = " ".join(f"{name}={show_value(value)}" for name, value in settings.items())
    facts = {"rule": topic.rule, "settings": values, "goal": topic.goal, "policy": policy}
    return facts | _filled({"dialect": topic.dialect, "tolerance": topic.tolerance})


def facts_of(topic: Topic, question: Question, answer: Sequence[str], notes: Sequence[str]) -> dict[str, str]:
    """Of one question. Those of its notes that cast doubt on the figures go along with them."""
    ways = [f"side {side}: {way}" for side, way in enumerate(topic.policies) if way]
    facts = topic_facts(topic, question.values | question.arguments, ", ".join(ways) or "best play")
    return facts | _filled({"answer": " ".join(answer), "warning": " ".join(doubts_apart(notes)[0])})


def _filled(facts: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in facts.items() if text}
