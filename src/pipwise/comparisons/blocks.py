"""The parts of a comparison as words and tables, which the terminal and the workbench each lay out."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pipwise.render.layout import INDENT, Page, columns, one_line, paragraphs, width_of

_LEAST_ROOM = 24


class Block(NamedTuple):
    """A title, some sentences, a table and what stands under it. Any of them may be missing."""

    title: str = ""
    lines: Sequence[str] = ()
    heads: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    sides: str = ""
    """`<` or `>` for each column."""
    foot: Sequence[str] = ()


def blocks_text(blocks: Iterable[Block], page: Page) -> str:
    parts = []
    for block in blocks:
        lines = _wrapped([block.title] * bool(block.title), page) + _wrapped(block.lines, page)
        parts += [lines, _table(block, page) + _wrapped(block.foot, page, INDENT)]
    return paragraphs(parts)


def _wrapped(lines: Iterable[str], page: Page, indent: str = "") -> list[str]:
    return [part for line in lines for part in page.wrap(one_line(line), indent)]


def _table(block: Block, page: Page) -> list[str]:
    """A last column of words is wrapped. If there is no room for it, each cell gets a line, under that one."""
    rows = [block.heads, *block.rows] if block.rows and any(block.heads) else block.rows
    if not rows or block.sides[-1] == ">":
        return columns(rows, block.sides)
    starts = columns([row[:-1] for row in rows], block.sides[:-1])
    width = max(map(width_of, starts)) + 2
    lines = []
    if block.heads and width + _LEAST_ROOM > page.width:
        for row in block.rows:
            told = [one_line(f"{head}: {cell}") for head, cell in zip(block.heads, row, strict=True)]
            lines += page.wrap(told[-1], INDENT) + _wrapped(told[:-1], page, INDENT * 2)
        return lines
    for start, row in zip(starts, rows, strict=True):
        lines += page.wrap(one_line(row[-1]), start + " " * (width - width_of(start)))
    return lines
