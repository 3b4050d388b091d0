"""The parts of a report, the report itself, and two versions side by side."""

from collections.abc import Iterable

from pipwise.api.budget import Budget
from pipwise.api.good_play import Schooling
from pipwise.comparisons.blocks import Block
from pipwise.comparisons.comparison import effort_of, lineup_blocks
from pipwise.comparisons.entries import Entry, blaming_version
from pipwise.comparisons.lineups import Lineup, scored_lineup, with_paces, with_replays
from pipwise.errors import PipwiseError
from pipwise.plays.chance import as_seed
from pipwise.render.grids import Grid
from pipwise.render.markup import Markup, markup, tag
from pipwise.reports.contents import Contents
from pipwise.reports.drawings import lines, table
from pipwise.reports.page import with_gaps
from pipwise.reports.report import report_question
from pipwise.sites.jobs.answers import answer_for
from pipwise.sites.jobs.versions import FILE, Version, opened
from pipwise.workbench.folder import EXAMPLE
from pipwise.workbench.jobs.questions import posed_for
from pipwise.workbench.worker import Work

_SECONDS = {"card": 30, "review": 10, "worth": 20, "pace": 20}
_TO_COMPARE = 20
_NOTHING = {
    "card": "Nobody has a choice to make here, so there is no need for a card.",
    "worth": "This needs a rule with a score, and with parameters, as in def fight(health=10).",
}


def study(work: Work, version: Version, part: str) -> Markup:
    given = answer_for(work, opened(work, version))
    contents = Contents(given, {}, as_seed(None), Budget(_SECONDS[part], work.limits, work.progress))
    contents.study([part])
    return with_gaps(contents.parts, contents.left_out).get(part) or tag("p", _NOTHING[part])


def report(work: Work, version: Version) -> str:
    question = posed_for((found := opened(work, version)).rules[0], found.topic)
    if len(found.rules) > 1:
        raise PipwiseError("a report is of one piece of notation", "To add dice, put + between them.")
    return report_question(question, (), None, None, work.limits, work.progress).html


def compare(work: Work, first: Version, later: Version) -> Markup:
    """The scores go ahead as a partial result, and then the pace."""
    entries, files = [], (FILE, FILE) if first["code"] == later["code"] else ("kept.py", FILE)
    for letter, version, file in zip("AB", (first, later), files, strict=True):
        with blaming_version(letter):
            topic, (rule, *beside), _ = opened(work, version, file)
            if beside:
                raise PipwiseError("a version is one piece of notation", "To add dice, put + between them.")
            entries.append(Entry(letter, topic.rule.removeprefix(EXAMPLE), posed_for(rule, topic)))
    effort = effort_of(None, None, Schooling(_TO_COMPARE), work.limits, work.progress)
    work.partial(_shown(lineup := scored_lineup(entries, effort)))
    work.partial(_shown(lineup := with_paces(lineup, effort)))
    return _shown(with_replays(lineup, effort))


def _shown(lineup: Lineup) -> Markup:
    return markup(map(_block, lineup_blocks(lineup)), lines(lineup.notes, "p.soft"))


def _block(block: Block) -> Iterable[Markup | None]:
    grid = table(Grid("", block.heads, block.rows, block.sides)) if block.rows else None
    return [lines([block.title], "h3"), lines(block.lines), grid, lines(block.foot, "p.soft")]
