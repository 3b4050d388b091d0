"""An estimate on the page: the score, the other ways of playing, the learning curve, and what to do with the player."""

from collections.abc import Callable

from pipwise.api.good_play import GOOD
from pipwise.api.oversights import doubts_apart
from pipwise.files import PLAYER_SUFFIX
from pipwise.workbench.jobs.estimates import Estimated
from pipwise.workbench.parts.basics import box, headline, link, note_lines, text
from pipwise.workbench.parts.downloads import Downloads
from pipwise.workbench.parts.figures import ChartBox, GridBox
from pipwise.workbench.topic import Topic
from pipwise.workbench.visit import Visit


def show_estimate(visit: Visit, found: Estimated, topic_with: Callable[..., Topic], downloads: Downloads) -> None:
    """`topic_with` gives the topic with other policies."""
    with box("answer", aria_live="polite"):
        headline(found.heading)
        with box("figure"):
            if found.score:
                text(found.score, "score" + " several" * bool(found.seats), "strong")
            text("\n".join(found.answer), "lines")
    doubts, notes = doubts_apart(found.notes)
    note_lines(doubts)
    text(found.kind)
    note_lines(notes)
    if found.seats:
        GridBox(found.seats)
    if found.player:
        _uses(visit, found, topic_with, downloads)
    if found.rivals:
        GridBox(found.rivals)
    if found.curve:
        with box("stack curve"):
            text("Would more time help?", "", "h2")
            text(found.about_curve[1])
            chart = ChartBox(found.curve, bare=True)
            text(found.about_curve[0], "soft")
            with box("line"):
                downloads.images(chart, "learning")
    for grid in found.outcomes:
        GridBox(grid)


def _uses(visit: Visit, found: Estimated, topic_with: Callable[..., Topic], downloads: Downloads) -> None:
    def as_side_0() -> dict[str, str]:
        return topic_with(GOOD, *visit.topic.policies[1:]).query()

    with box("line uses"):
        downloads.file("Download the player", PLAYER_SUFFIX, lambda: found.player)
        link(visit, "Play with its advice", "play", lambda: as_side_0() | {"advice": "yes"})
        if found.others:
            link(visit, "Play against it", "play", lambda: topic_with("", *[GOOD] * found.others).query())
        link(visit, "Make its card", "understand", lambda: as_side_0() | {"part": "card"})
