"""The parts of a report, each made from what one study found."""

from collections.abc import Sequence

from pipwise.api.question import Question
from pipwise.errors import capitalised
from pipwise.paces.pace import Pace
from pipwise.paces.results import spreads_of
from pipwise.paces.words import curve_words, grouped, length_words, pace_answer, pace_measures, winning_words
from pipwise.render.grids import Grid
from pipwise.render.markup import Content, Markup, markup, tag
from pipwise.reports.drawings import chance_lines, histogram, lines, listing, signed_bar, table
from pipwise.reports.rule_text import description_of, extracts_of, settings_of
from pipwise.reviews.measures import Length, Skill
from pipwise.reviews.review import Finding, Review, skipped_alike
from pipwise.reviews.skill_tables import skill_tables
from pipwise.strategy.card_report import CardReport
from pipwise.worths.rows import Row, worth_rows
from pipwise.worths.text import sections
from pipwise.worths.words import opening
from pipwise.worths.worth import Worth

_MOST_COLUMNS = 24


def card_section(whose: str, card: CardReport, notes: Sequence[str]) -> Markup:
    body: list[Content] = []
    for prompt, own in card.choices:
        items = (
            tag("li", start, tag("strong", action), _mix(shares) if shares else None) for start, action, shares in own
        )
        body += [tag("h3", prompt), tag("ol", items)]
    if card.key:
        body += [tag("h3", "Key"), tag("dl.key", ([tag("dt", name), tag("dd", told)] for name, told in card.key))]
    boxed = tag("div.card", body, lines([card.help], "p.soft")) if card.choices else None
    return markup(lines([whose], "h3"), tag("p", " ".join(card.answer)), boxed, lines(notes, "p.soft"))


def _mix(shares: Sequence[Sequence[str]]) -> Markup:
    return tag("ul", (tag("li", tag("strong", share), " ", option) for share, option in shares))


def worth_section(worth: Worth) -> Markup:
    rows = worth_rows(worth)
    longest = max((abs(side.step.change) for row in rows for side in row.sides), default=0) or 1
    return markup(
        tag("p", " ".join(opening(worth))),
        (_swing(row, longest) for row in rows),
        (listing(title, texts) for title, texts in sections(worth)),
        lines(worth.notes, "p.soft"),
    )


def _swing(row: Row, longest: float) -> Markup:
    steps = (
        tag(
            "div.step",
            tag("span", f"{row.present} \u2192 {side.value}"),
            signed_bar(side.step.change / longest, side.step.verdict == "better"),
            tag("span.right", side.text.partition(" (")[0]),
            tag("span.doubt", doubt.rstrip(")")) if (doubt := side.text.partition(" (")[2]) else None,
        )
        for side in reversed(row.sides)
    )
    return tag("div.swing", tag("strong", capitalised(row.label)), tag("div", steps))


def pace_section(pace: Pace) -> Markup:
    measures = (
        tag("div.measure", tag("h3", title), tag("p", figure), tag("p.soft", definition))
        for title, figure, definition in pace_measures(pace)
    )
    charts: list[Content] = []
    if varied := [(name, each) for name, each in spreads_of(pace).items() if len(each.chances) > 1]:
        name, spread = varied[0]
        charts += [histogram(f"How many {name} a play takes", grouped(spread, _MOST_COLUMNS))]
    if pace.tension and any(curve.steps[-1] > 1 for curve in pace.tension.curves):
        series = [(curve_words(curve), curve.steps, curve.chances) for curve in pace.tension.curves]
        caption = f"{capitalised(pace.followed)}, through {len(series)} sample plays"
        charts.append(chance_lines(caption, "rolls and choices so far", series))
    return markup(
        tag("p", pace_answer(pace), " ", pace.label),
        tag("div.measures", measures),
        lines([length_words(pace)], "p.soft"),
        charts,
        lines([winning_words(pace), *pace.notes], "p.soft"),
    )


def review_section(reviewed: Review) -> Markup:
    """The length of a play is left to the part on pace."""
    skills = [each for each in reviewed.findings if each.kind == Skill.kind]
    others = [each for each in reviewed.findings if each not in skills and (each.problem or each.kind != Length.kind)]
    skipped = [f"{capitalised('; '.join(what))} ({why})." for (_, why), what in skipped_alike(reviewed.skipped).items()]
    return markup(
        tag("h3", "Is it skill or luck?") if skills else None,
        (_skill(each, reviewed.is_chance) for each in skills),
        listing("Worth a look", [each.message for each in others if each.problem]),
        listing("For the record", [each.message for each in others if not each.problem]),
        listing("Not checked", list(dict.fromkeys(skipped))),
    )


def _skill(finding: Finding, is_chance: bool) -> Markup:
    grids = []
    for (heads, *rows), figures, are_chances, foot in skill_tables(finding.numbers, is_chance):
        low = min(0.0, *figures)
        full = 1 if are_chances else max(figures) - low or 1
        bars = [(figure - low) / full for figure in figures]
        grids.append(Grid("", heads, rows, "<".ljust(len(heads), ">"), bars, foot))
    return markup(tag("p", finding.message), map(table, grids))


def rule_section(question: Question) -> Markup:
    settings = [
        tag("div", tag("dt", f"{name} = {value or 'none'}"), tag("dd", about) if about else None)
        for name, value, about in settings_of(question)
    ]
    extracts = [[tag("h3", file or "Its text"), tag("pre", tag("code", text))] for file, text in extracts_of(question)]
    listed = [tag("h3", "Settings"), tag("dl.settings", settings)] if settings else None
    told = (tag("pre", each) if each.startswith(" ") else tag("p", each) for each in description_of(question))
    return markup(told, listed, extracts)
