"""Runs the text of the editor."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pipwise.api.loader import pick_rule, rules_in
from pipwise.language.params import REQUIRED
from pipwise.language.rules import AnyRule
from pipwise.workbench.jobs.controls import Control, control_for, has_secrets
from pipwise.workbench.jobs.odds import Odds, Showing, odds
from pipwise.workbench.jobs.questions import run_file
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work


class Outline(NamedTuple):
    """The rules of a text, and how one of them is set."""

    rules: list[str]
    rule: str
    controls: Sequence[Control] = ()
    settings: Mapping[str, str] = {}
    goal: str = ""
    tolerance: str | None = None
    """None if the rule has no secrets."""


def try_draft(work: Work, name: str, draft: str, before: Outline) -> Outline | Odds:
    """The outline goes ahead as a partial result. A setting is dropped once the text changes its default."""
    module = run_file(work, name, draft)
    rules = rules_in(module)
    own = {each: rule for each, rule in rules.items() if rule.function.__code__.co_filename == module.__file__} or rules
    if not own:
        pick_rule(own, "", name)
    picked = before.rule if before.rule in own else [*own, *(each for each in own if _is_ready(own[each]))][-1]
    controls = list(map(control_for, own[picked].parameters.values()))
    earlier = {each.name: each.default for each in before.controls}
    alike = {each.name for each in controls if earlier.get(each.name, each.default) == each.default}
    settings = {each: value for each, value in before.settings.items() if each in alike}
    tolerance = (before.tolerance or "") if has_secrets(own[picked]) else None
    work.partial(Outline(list(own), picked, controls, settings, before.goal, tolerance))
    topic = Topic(f"{name}:{picked}", settings, before.goal, draft=draft, tolerance=tolerance or "")
    return odds(work, topic, Showing(), [])


def _is_ready(rule: AnyRule) -> bool:
    return all(parameter.default is not REQUIRED for parameter in rule.parameters.values())
