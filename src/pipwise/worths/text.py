"""A `Worth` as text for a terminal, and as HTML for a notebook."""

from fractions import Fraction

from pipwise.render.layout import INDENT, Page, columns, paragraphs, width_of
from pipwise.worths.results import Figures, Step
from pipwise.worths.rows import Row, worth_rows
from pipwise.worths.sentences import Topic, skipped_words, worth_sentences
from pipwise.worths.words import interval_words, opening, signed

HEADINGS: dict[Topic, str] = {
    "rate": "Exchange rates: how much of one parameter moves the score as far as a step of another",
    "nothing": "Where a step buys nothing",
    "returns": "Returns that fall off: where a further step adds less than the first",
    "other": "Other changes",
}
_LONGEST_BAR, _SHORTEST_BAR = 40, 10
_MOST_IDLE = 16


def worth_text(worth: Figures, page: Page) -> str:
    rows = worth_rows(worth)
    blocks = [
        list(worth.heading),
        [line for text in opening(worth) for line in page.wrap(text)],
        _bars(worth, rows, page),
    ]
    for title, texts in sections(worth):
        blocks.append([*page.wrap(title), *(line for text in texts for line in page.wrap(text, INDENT, INDENT * 2))])
    return paragraphs(blocks)


def sections(worth: Figures) -> list[tuple[str, list[str]]]:
    """All that is said after the rows, under its headings."""
    sentences = worth_sentences(worth)
    found = [(title, [each.text for each in sentences if each.topic == topic]) for topic, title in HEADINGS.items()]
    key = [f"{row.label}: {row.help}" for row in worth_rows(worth) if row.help and row.sides[0].step.kind == "setting"]
    found += [("Left out", skipped_words(worth)), ("The settings", list(dict.fromkeys(key)))]
    return [(title, texts) for title, texts in found if texts]


def table(worth: Figures, rows: list[Row]) -> list[list[str]]:
    """The heads, and a line for each step. Where each side has a score, the other sides follow side 0."""
    others = range(1, len(worth.scores or ()))
    lines = [["", "step", "side 0" if others else "change", *(f"side {side}" for side in others)]]
    for row in rows:
        for at, side in enumerate(reversed(row.sides)):
            rest = [_for_side(worth, side.step, other) for other in others]
            lines.append(["" if at else row.label, f"{row.present} to {side.value}", side.text, *rest])
    return lines


def _for_side(worth: Figures, step: Step, side: int) -> str:
    if not step.changes or side >= len(step.changes):
        return ""
    return signed(worth, step.changes[side]) + (
        f" {interval_words(worth, step.intervals[side])}" if step.intervals else ""
    )


def _bars(worth: Figures, rows: list[Row], page: Page) -> list[str]:
    if not rows:
        return []
    hidden = [row for row in rows if all(side.step.is_idle for side in row.sides)][_MOST_IDLE:]
    rows = [row for row in rows if row not in hidden]
    cells = table(worth, rows)
    aligned = "<<" + ">" * (len(cells[0]) - 2)
    length = max(_SHORTEST_BAR, min(_LONGEST_BAR, page.width - max(map(width_of, columns(cells, aligned))) - 4))
    bars = page.bars([Fraction(side.step.change) for row in rows for side in reversed(row.sides)], False, length)
    lines = columns([[*line, bar] for line, bar in zip(cells, ["", *bars], strict=True)], aligned + "<")
    return lines + [f"{INDENT}and {len(hidden):,} more whose steps showed no change"] * bool(hidden)


def worth_html(worth: Figures) -> list[str]:
    from pipwise.render import notebook

    heads, *lines = table(worth, worth_rows(worth))
    parts = [*notebook.headed([*worth.heading, *opening(worth)]), *[notebook.html_table(heads, lines)] * bool(lines)]
    return parts + [part for title, texts in sections(worth) for part in notebook.headed([title, *texts])]
