"""Runs the text of the editor."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pipwise.workbench.jobs.controls import Control, control_for, has_secrets
from pipwise.workbench.jobs.odds import Odds, Showing, odds
from pipwise.workbench.jobs.questions import run_file
from pipwise.workbench.jobs.rule_picks import first_rule, own_rules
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
    own = own_rules(run_file(work, name, draft))
    picked = before.rule if before.rule in own else first_rule(own, name)
    controls = list(map(control_for, own[picked].parameters.values()))
    earlier = {each.name: each.default for each in before.controls}
    alike = {each.name for each in controls if earlier.get(each.name, each.default) == each.default}
    settings = {each: value for each, value in before.settings.items() if each in alike}
    tolerance = (before.tolerance or "") if has_secrets(own[picked]) else None
    work.partial(Outline(list(own), picked, controls, settings, before.goal, tolerance))
    topic = Topic(f"{name}:{picked}", settings, before.goal, draft=draft, tolerance=tolerance or "")
    return odds(work, topic, Showing(), [])
