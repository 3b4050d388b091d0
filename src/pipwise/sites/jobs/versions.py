"""A version is what a link holds: a rule, perhaps with its text, and how it is set."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pipwise.api.loader import NotationRule, file_and_name, pick_rule
from pipwise.errors import PipwiseError
from pipwise.language.rules import AnyRule
from pipwise.render.commands import typed_command
from pipwise.workbench.folder import EXAMPLE, rule_file
from pipwise.workbench.jobs.questions import rules_of, run_file
from pipwise.workbench.jobs.rule_picks import first_rule, own_rules
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work

Version = Mapping[str, Any]
"""It has `rule`, `code`, `settings`, `goal` and `policies`."""

FILE = "my_rule.py"


class Opened(NamedTuple):
    topic: Topic
    rules: list[AnyRule]
    """The rule, or each of several pieces of notation."""
    names: list[str]
    """If the text is the visitor's: every rule in it."""


def opened(work: Work, version: Version, file: str = FILE) -> Opened:
    topic = Topic(version["rule"], version["settings"], version["goal"]).played_by(version["policies"])
    if not version["code"]:
        if topic.file and not rule_file(work.folder, topic.file).is_file():
            hint = "The link may be for another site, or the rule may have been taken off this one."
            raise PipwiseError(f"this site has no file {topic.file}", hint)
        return Opened(topic, rules_of(work, topic), [])
    own = own_rules(run_file(work, file, version["code"]))
    name = version["rule"] if version["rule"] in own else first_rule(own, file)
    return Opened(topic._replace(rule=f"{file}:{name}", draft=version["code"]), [pick_rule(own, name, file)], list(own))


def on_a_desktop(found: Opened) -> str:
    """The command that gives the odds, once the rule has been saved as a file."""
    topic, rule = found.topic, found.rules[0]
    target = topic.rule.removeprefix(EXAMPLE)
    if file_and_name(target) and not isinstance(rule, NotationRule):
        target = f"{rule.__name__}.py:{rule.__name__}"
    words = ["odds", target, *(f"{name}={value}" for name, value in topic.settings.items())]
    words += ["--goal", topic.goal] * bool(topic.goal)
    for side, policy in enumerate(topic.policies):
        words += ["--policy", f"{side}:{policy}"] * bool(policy)
    return typed_command(words)
