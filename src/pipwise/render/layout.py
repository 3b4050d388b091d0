"""Columns, bars and paragraphs of plain text."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from pipwise.render.figures import Figure

INDENT = "  "
_GAP = "  "
_EIGHTHS = " ▏▎▍▌▋▊▉█"
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Page(NamedTuple):
    """What the text will be shown on."""

    width: int = 100
    encoding: str = "utf-8"

    def bar(self, share: Figure, length: int) -> str:
        """A bar that is `length` characters long for a share of 1."""
        whole, part = divmod(round(float(share) * length * 8), 8)
        try:
            _EIGHTHS.encode(self.encoding)
        except (UnicodeError, LookupError):
            return "#" * (whole + (part >= 4))
        return (_EIGHTHS[-1] * whole + _EIGHTHS[part]).rstrip()

    def bars(self, scores: Sequence[Fraction], is_chance: bool, length: int) -> list[str]:
        """Bars on one scale. They start from 0, and those of negative scores go to the left of it."""
        zero = Fraction(0)
        low, high = min([zero, *scores]), Fraction(1) if is_chance else max([zero, *scores])
        span = (high - low) or 1
        left, block = round(-low / span * length), self.bar(1, 1)
        return [
            ((block * round(-min(score, zero) / span * length)).rjust(left) + "|") * bool(left)
            + self.bar(max(score, zero) / span, length)
            for score in scores
        ]

    def wrap(self, text: str, first: str = "", rest: str | None = None) -> list[str]:
        """One paragraph as lines that fit. `first` and `rest` go before them."""
        rest = " " * width_of(first) if rest is None else rest
        room = max(self.width, len(rest) + 30)
        lines = textwrap.wrap(
            text, room, initial_indent=first, subsequent_indent=rest, break_long_words=False, break_on_hyphens=False
        )
        return lines or [first.rstrip()]


def one_line(text: str) -> str:
    """Users' text with line breaks and terminal codes spelt out."""
    if text.isprintable():  # It stays the same object, and so keeps its remedies.
        return text
    return _CONTROLS.sub(lambda found: repr(found[0])[1:-1], text)


def width_of(text: str) -> int:
    """The columns that text takes in a terminal."""
    if text.rstrip(_EIGHTHS).isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def columns(rows: Sequence[Sequence[str]], sides: str) -> list[str]:
    """Rows as aligned lines. `sides` has `<` or `>` for each column. A column with nothing in it is left out."""
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(width_of, column)) for column in zip(*cells, strict=True)]

    def padded(cell: str, width: int, side: str) -> str:
        padding = " " * (width - width_of(cell))
        return cell + padding if side == "<" else padding + cell

    return [
        (INDENT + _GAP.join(padded(*each) for each in zip(row, widths, sides, strict=True) if each[1])).rstrip()
        for row in cells
    ]


def paragraphs(blocks: Iterable[Sequence[str]]) -> str:
    """Blocks of lines, with an empty line between those that have any."""
    return "\n\n".join("\n".join(block) for block in blocks if block)
