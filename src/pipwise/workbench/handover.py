"""What the editor takes from the other views, and what it hands on to them."""

from pipwise.api.loader import file_and_name
from pipwise.workbench.setups import Setup
from pipwise.workbench.sources import Source, parameter_names
from pipwise.workbench.topic import Topic


def brought(source: Source, topic: Topic, handed: Topic | None, is_asked: bool) -> tuple[str, Setup] | None:
    """The rule and the setup to open with, if the topic has news for the editor, which last `handed` one on.

    With `is_asked`, the address names the topic beside the source.
    """
    origin, rule = file_and_name(topic.rule) or topic.rule.partition(".")[::2]
    setup = Setup.of_topic(topic)
    known = Setup.of_topic(handed) if handed and handed.rule == topic.rule else Setup()
    if is_asked or (source[:2] == ("file", origin) and setup != known):
        return rule, setup
    return None


def handed_on(source: Source, rule: str, setup: Setup, was_run: bool, before: Topic) -> Topic | None:
    """The topic of the saved file, with the settings that this can take. None if there is no such file.

    With `was_run`, the rule and its settings are known to fit the saved text.
    """
    if not source.digest:
        return None
    rules = parameter_names(source.text)
    if rules and not (was_run or rule in rules):
        rule, setup = [*rules][-1], Setup()
    own = rules.get(rule, [*setup.settings])
    settings = {name: value for name, value in setup.settings.items() if was_run or name in own}
    target = f"{source.name}:{rule}" if rule else source.name
    topic = before if before.rule == target else Topic(target)
    if any(topic.policies):  # The editor has no policies, so their own arguments stay as they were.
        settings |= {name: value for name, value in topic.settings.items() if name not in own}
    return topic._replace(settings=settings, goal=setup.goal, tolerance=setup.tolerance)
