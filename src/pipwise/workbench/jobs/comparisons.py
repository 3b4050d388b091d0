"""Two topics side by side."""

from typing import NamedTuple

from pipwise.comparisons.blocks import Block
from pipwise.comparisons.charts import comparison_chart
from pipwise.comparisons.comparison import effort_of, lineup_blocks
from pipwise.comparisons.entries import Entry, blaming_version
from pipwise.comparisons.lineups import Lineup, scored_lineup, with_paces, with_replays
from pipwise.errors import PipwiseError
from pipwise.language.rules import AnyRule
from pipwise.workbench.folder import EXAMPLE
from pipwise.workbench.jobs.questions import posed_for, rules_of, schooling_of
from pipwise.workbench.jobs.shapes import Picture, picture
from pipwise.workbench.topic import Topic
from pipwise.workbench.worker import Work


class Compared(NamedTuple):
    blocks: list[Block]
    picture: Picture
    notes: list[str]


def compared(work: Work, first: Topic, later: Topic) -> Compared:
    """The scores go ahead as a partial result, and then the pace."""
    entries: list[Entry] = []
    rules: dict[str, list[AnyRule]] = {}
    for letter, topic in zip("AB", (first, later), strict=True):
        with blaming_version(letter):
            rule, *beside = rules[topic.rule] = rules.get(topic.rule) or rules_of(work, topic)
            if beside:
                raise PipwiseError("a version is one piece of notation", "To add dice, put + between them.")
            entries.append(Entry(letter, topic.rule.removeprefix(EXAMPLE), posed_for(rule, topic)))
    effort = effort_of(None, None, schooling_of(first), work.limits, work.progress)
    lineup = scored_lineup(entries, effort)
    drawn = picture(comparison_chart(lineup))

    def shown(lineup: Lineup) -> Compared:
        return Compared(lineup_blocks(lineup), drawn, lineup.notes)

    work.partial(shown(lineup))
    work.partial(shown(lineup := with_paces(lineup, effort)))
    return shown(with_replays(lineup, effort))
