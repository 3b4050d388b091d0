"""A note above a view, while the editor has unsaved text that the view does not use."""

from collections.abc import Mapping

from nicegui import ui

from pipwise.errors import PipwiseError
from pipwise.workbench.folder import EXAMPLE
from pipwise.workbench.parts.editor import DRAFT_STORE
from pipwise.workbench.topic import Topic
from pipwise.workbench.visit import Visit

LEFT_UNSAVED = "left unsaved"
"""What a visit keeps of a text that the editor could not hand on: its source, and the rule that is shown instead."""


class _Notice(ui.element, component="draft_notice.js", dependencies=[DRAFT_STORE]):
    """Shows the words of the first source that has a draft."""

    def __init__(self, visit: Visit, words: Mapping[tuple[str, str], str]) -> None:
        super().__init__()
        self.props["folder"] = visit.folder.key
        self.props["notices"] = [{"source": source, "words": each} for source, each in words.items()]
        self.on("resumed", lambda event: visit.go("write", event.args))


def file_notice(visit: Visit, file: str) -> None:
    """For a view that runs a file of the folder other than the topic's."""
    _Notice(visit, _of_file(visit, file))


def draft_notice(visit: Visit) -> None:
    """For a view of `visit.topic`."""
    topic = visit.topic
    words = _of_topic(visit, topic)
    source, instead = visit.kept.get(LEFT_UNSAVED, (None, None))
    if instead == topic.rule:
        words.setdefault(source, "This is not the rule that you were writing, which has to be saved first.")
    _Notice(visit, words)


def other_notice(visit: Visit, other: Topic) -> None:
    """For a second version beside the topic, unless the topic's own notice tells of the same draft."""
    own = _of_topic(visit, visit.topic)
    _Notice(visit, {source: words for source, words in _of_topic(visit, other).items() if source not in own})


def _of_topic(visit: Visit, topic: Topic) -> dict[tuple[str, str], str]:
    if topic.program:
        return _of_file(visit, topic.program)
    origin = topic.file or topic.rule.partition(".")[0]
    return {("copy", origin): f"This is the original, and not your unsaved copy of {origin.removeprefix(EXAMPLE)}."}


def _of_file(visit: Visit, file: str) -> dict[tuple[str, str], str]:
    try:
        return {("file", visit.folder.name(file)): f"{file} has unsaved changes, which are not used here."}
    except PipwiseError:  # The view itself says what is wrong with the name.
        return {}
