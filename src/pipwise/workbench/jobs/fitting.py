"""Keeps those of an earlier rule's settings, goal and policies that a new rule can use."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from pipwise.api.good_play import GOOD
from pipwise.api.question import pose
from pipwise.api.simulations import simulate_question
from pipwise.errors import PipwiseError
from pipwise.language.rules import AnyRule
from pipwise.language.values import Typed, read_value
from pipwise.workbench.jobs.controls import About
from pipwise.workbench.jobs.questions import rules_of
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work

_TRIAL_PLAYS = 3


class Fitted(NamedTuple):
    about: About
    topic: Topic
    dropped: list[str]
    """Words for each thing that did not fit."""


def fitted(work: Work, describe: Callable[[Work, Topic], About], topic: Topic, is_carried: bool) -> Fitted:
    """Only what was carried over is dropped. What was typed for this rule stays, and gets its error."""
    about = describe(work, topic)
    if not is_carried or topic == Topic(topic.rule):
        return Fitted(about, topic, [])
    rules: list[AnyRule] = []
    with suppress(PipwiseError):  # Notation with a variable in it is no rule yet.
        rules = rules_of(work, topic)
    ways = [way * _can_play(about, way) for way in topic.policies[: about.sides_with(topic.settings)]]
    names = {each.name for each in about.controls + about.arguments_for(*ways)}
    settings = {name: text for name, text in topic.settings.items() if name in names and _reads(rules, name, text)}
    kept = topic.played_by(ways)._replace(
        settings=settings, dialect=topic.dialect * about.is_notation, tolerance=topic.tolerance * about.has_secrets
    )
    dropped = [f"{name}={text}" for name, text in topic.settings.items() if name not in settings]
    if topic.goal and rules and (rules[1:] or _fails_by_its_goal(work, rules[0], kept)):
        kept = kept._replace(goal="")
        dropped.append(f'the goal "{topic.goal}"')
    dropped += [
        f"the policy {way} for side {side}"
        for side, way in enumerate(topic.policies)
        if way and way not in kept.policies[side : side + 1]
    ]
    return Fitted(about, kept, dropped)


def _can_play(about: About, way: str) -> bool:
    return not about.is_notation and (way in (GOOD, *about.policies) or way.startswith("sloppy-"))


def _reads(rules: list[AnyRule], name: str, text: str) -> bool:
    try:
        if rules and name in rules[0].parameters:
            read_value(rules[0].parameters[name], Typed(text))
    except PipwiseError:
        return False
    return True


def _fails_by_its_goal(work: Work, rule: AnyRule, topic: Topic) -> bool:
    """Only an outcome can show whether a goal fits, so a few plays are made at random."""
    settings = {name: Typed(text) for name, text in topic.settings.items() if name in rule.parameters}

    def plays(goal: str | None) -> bool:
        try:
            sides = pose(rule, settings, goal, None).aim.sides or 2
            question = pose(rule, settings, goal, dict.fromkeys(range(sides), "random"))
            simulate_question(question, n=_TRIAL_PLAYS, seed=1, workers=1, limits=work.limits, progress=work.progress)
        except PipwiseError:
            return False
        return True

    return not plays(topic.goal) and plays(None)
