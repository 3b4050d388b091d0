"""A sweep as text: a table with bars for one axis, and heat maps for more."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import compress

from pipwise.language.values import show_value, told_value
from pipwise.render.figures import fraction, is_wide
from pipwise.render.layout import INDENT, Page, columns, one_line, paragraphs, width_of
from pipwise.render.seats import Seats
from pipwise.sweeps.ranking import slack
from pipwise.sweeps.results import Axis, Cell, Sweep
from pipwise.sweeps.seats import by_seat, gap_cell, seat_cell
from pipwise.sweeps.words import (
    answer_text,
    interval_text,
    is_at_an_end,
    margin_text,
    margin_words,
    problem_blocks,
    sampling_lines,
    score_text,
    standings_lines,
)

_LONGEST_BAR, _SHORTEST_BAR = 30, 8
_SHORT_FRACTION = 21
_UNWRAPPED = Page(width=10_000)
_WRITTEN_OUT = re.compile(r"-?(?!0\.000)[\d,.]+")
_SHADES, _PLAIN_SHADES = "\xb7\u2591\u2592\u2593\u2588", ".:+*#"
_COLOURS = ((53, 231), (54, 231), (24, 231), (30, 231), (36, 16), (71, 16), (113, 16), (149, 16), (226, 16))
"""Backgrounds from dark violet to yellow that grow lighter, each with a colour for text, among the 256 of xterm."""


def sweep_text(sweep: Sweep, page: Page, colour: bool = False) -> str:
    if sweep.focus and sweep.focus.side is None:
        body = _HeatMap(sweep, page, colour).blocks() if sweep.focus.is_gap and len(sweep.axes) > 1 else []
        body.append(seat_table(sweep, sweep.cells, page))
    elif len(sweep.axes) > 1:
        body = _HeatMap(sweep, page, colour).blocks()
    else:
        body = [score_table(sweep, sweep.cells, page)] if sweep.axes or sweep.n or _is_exact(sweep.cells) else []
    answer = [each for line in (answer_text(sweep), *sampling_lines(sweep)) for each in page.wrap(line)]
    return paragraphs([heading_lines(sweep, page), answer, *body, standings_lines(sweep), *problem_blocks(sweep)])


def with_warnings(warnings: Sequence[str], report: str, page: Page) -> str:
    """A report, led by whatever its reader must know first."""
    return paragraphs([*map(page.wrap, warnings), [report]])


def heading_lines(sweep: Sweep, page: Page = _UNWRAPPED) -> list[str]:
    """The title, the fixed settings, and the placeholders that the title does not own to."""
    fixed, made_up = (
        one_line(" ".join(f"{name}={told_value(value)}" for name, value in each.items()))
        for each in (sweep.fixed, sweep.placeholders)
    )
    lines = [sweep.title, *(page.wrap(f"With {fixed}") if fixed else [])]
    if (count := len(sweep.placeholders)) > sweep.title.lower().count("placeholder"):
        lines += page.wrap(f"Placeholder{'s' * (count > 1)}, not from the published rules: {made_up}")
    return lines


def _is_exact(cells: Sequence[Cell]) -> bool:
    return any(isinstance(cell.score, Fraction) for cell in cells)


def score_texts(cells: Sequence[Cell], is_chance: bool, most: int = 4) -> list[str]:
    """Numbers get the same decimals, as few as will do, but for those too small or too large to be written out.

    One with a wide bound gets spaces in place of more digits.
    """
    texts = [score_text(cell, is_chance) for cell in cells]
    plain = [not is_chance and bool(_WRITTEN_OUT.fullmatch(text)) for text in texts]
    decimals = min(most, max((len(text.partition(".")[2]) for text in compress(texts, plain)), default=0))
    for at, cell in compress(enumerate(cells), plain):
        if is_wide(cell.error):
            texts[at] += " " * (decimals - len(texts[at].partition(".")[2]) + (decimals and "." not in texts[at]))
        elif texts[at] == "0" or abs(float(cell.score or 0)) >= 10**-decimals:
            texts[at] = f"{0 if texts[at] == '0' else float(cell.score or 0):,.{decimals}f}"
    return texts


def score_table(sweep: Sweep, cells: Sequence[Cell], page: Page, last: Sequence[str] = ()) -> list[str]:
    """A row for each cell. `last` is a column, with its heading, to stand in place of the bars."""
    labels = [_labels(axis, page) for axis in sweep.axes]
    scores = score_texts(cells, sweep.is_chance)
    rows = [[*(axis.name for axis in sweep.axes), "chance" if sweep.is_chance else "average"]]
    for cell, score in zip(cells, scores, strict=True):
        rows.append([*(each[at] for each, at in zip(labels, cell.at, strict=True)), score])
    sides = "".join(">" if axis.is_numeric else "<" for axis in sweep.axes) + ">"
    if sweep.n:
        rows[0].append("95% interval")
        for row, cell in zip(rows[1:], cells, strict=True):
            row.append(interval_text(cell, sweep.is_chance))
        sides += ">"
    if sweep.n and last:
        rows = [[*row, plays] for row, plays in zip(rows, ["plays", *(f"{cell.n:,}" for cell in cells)], strict=True)]
        sides += ">"
    exact = [fraction(cell.score) if isinstance(cell.score, Fraction) else "" for cell in cells]
    length = max(_SHORTEST_BAR, min(_LONGEST_BAR, page.width - max(map(width_of, columns(rows, sides))) - 4))
    ends = zip(last or ["", *_bars(sweep, cells, page, length)], ["exactly" * any(exact), *exact], strict=True)
    return columns([[*row, *end] for row, end in zip(rows, ends, strict=True)], sides + (">" if last else "<") + "<")


def seat_columns(sweep: Sweep, cells: Sequence[Cell]) -> dict[str, list[str]]:
    """By their headings: each side's scores, their fair share, and their gap."""
    assert sweep.focus

    def texts(some: Sequence[Cell | None]) -> list[str]:
        told = iter(score_texts([cell for cell in some if cell], sweep.is_chance))
        return [
            next(told) + (f" {margin_text(slack(cell), sweep.is_chance)}" if cell.interval else "") if cell else ""
            for cell in some
        ]

    def fair(cell: Cell) -> Cell | None:
        if not cell.scores:
            return None
        share = Seats(cell.scores, cell.is_chance).fair_share
        return replace(cell, score=share, interval=None, is_settled=share in (0, 1))

    found = {
        f"side {side}": texts([seat_cell(cell, side) if side < len(cell.scores or "?") else None for cell in cells])
        for side in range(sweep.focus.sides)
    }
    found["fair share"] = texts(list(map(fair, cells)))
    found["gap"] = texts([gap_cell(cell) if cell.scores else None for cell in cells])
    if sweep.n and sweep.focus.is_gap:
        found["its 95% interval"] = [interval_text(cell, sweep.is_chance) for cell in cells]
    return found


def seat_table(sweep: Sweep, cells: Sequence[Cell], page: Page, last: Sequence[str] | None = None) -> list[str]:
    """As `score_table`, with every seat. The bars are of the gap."""
    labels = [_labels(axis, page) for axis in sweep.axes]
    found = [[axis.name, *(labels[at][cell.at[at]] for cell in cells)] for at, axis in enumerate(sweep.axes)]
    found += [[head, *texts] for head, texts in seat_columns(sweep, cells).items()]
    if last is not None:
        found += [["plays", *(f"{cell.n:,}" for cell in cells)]] if sweep.n else []
        found += [list(last)] * bool(last)
    sides = "".join(">" if axis.is_numeric else "<" for axis in sweep.axes).ljust(len(found), ">")
    room = page.width - max(map(width_of, columns(list(zip(*found, strict=True)), sides))) - 4
    sizes = [Fraction(0 if is_at_an_end(gap, False) else gap.score or 0) for gap in map(gap_cell, cells)]
    gaps = page.bars(sizes, False, min(_LONGEST_BAR, room))
    exact = [", ".join(fraction(each) for each in cell.scores or () if isinstance(each, Fraction)) for cell in cells]
    has_bars = last is None and room >= _SHORTEST_BAR and not any(exact)
    found += [["", *(bar * has_bars for bar in gaps)], ["exactly" * any(exact), *exact]]
    margins = page.wrap(margin_words(by_seat(sweep))) if sweep.n else []
    return columns(list(zip(*found, strict=True)), sides + "<<") + [""] * bool(margins) + margins


def _bars(sweep: Sweep, cells: Sequence[Cell], page: Page, length: int) -> list[str]:
    bars = page.bars([Fraction(cell.score or 0) for cell in cells], sweep.is_chance, length)
    return [bar * (cell.score is not None) for cell, bar in zip(cells, bars, strict=True)]


class _HeatMap:
    """The first axis runs down and the second across. There is a map for each value of the others, on one scale."""

    def __init__(self, sweep: Sweep, page: Page, colour: bool) -> None:
        self._sweep, self._page, self._colour = sweep, page, colour
        scores = [Fraction(cell.score) for cell in sweep.cells if cell.score is not None]
        self._low, self._high = min(scores, default=Fraction(0)), max(scores, default=Fraction(0))
        try:
            _SHADES.encode(page.encoding)
            self._shades = _SHADES
        except (UnicodeError, LookupError):
            self._shades = _PLAIN_SHADES
        self._is_flat = self._high - self._low <= 2 * max((cell.error or 0 for cell in sweep.cells), default=0)
        exact = [fraction(cell.score) if isinstance(cell.score, Fraction) else None for cell in sweep.cells]
        self._fractions_fit = all(len(each or "") <= _SHORT_FRACTION for each in exact)
        rounded = score_texts(sweep.cells, sweep.is_chance, 2 if self._high - self._low >= 1 else 4)
        texts = [each or other for each, other in zip(exact, rounded, strict=True)] if self._fractions_fit else rounded
        if sweep.n:
            arms = [margin_text(slack(cell), sweep.is_chance) if cell.interval else "" for cell in sweep.cells]
            room = max(map(len, arms), default=0)
            texts = [
                f"{text} {arm:<{room}}"
                for text, arm in zip(score_texts(sweep.cells, sweep.is_chance), arms, strict=True)
            ]
        self._cells = {cell.at: (cell, text) for cell, text in zip(sweep.cells, texts, strict=True)}
        self._down, self._across = (_labels(axis, page) for axis in sweep.axes[:2])
        self._margin = max(map(width_of, [_heading(sweep.axes[0]), *self._down]))
        widest = max(map(len, texts), default=0)
        self._widths = [max(widest, width_of(label)) + (2 if colour else 3) for label in self._across]

    def blocks(self) -> list[list[str]]:
        blocks = []
        for rest in sorted({at[2:] for at in self._cells}):
            others = zip(self._sweep.axes[2:], rest, strict=True)
            title = one_line(" ".join(f"{axis.name}={show_value(axis.values[at])}" for axis, at in others))
            first, *more = (self._map(rest, run) for run in self._runs())
            blocks += [[title] * bool(title) + first, *more]
        long = f"{INDENT}The fractions are too long for a map; --csv and --json give them."
        margins = self._page.wrap(margin_words(self._sweep)) if self._sweep.n else []
        return [*blocks, self._legend() + [long] * (not self._fractions_fit) + margins]

    def _runs(self) -> list[list[int]]:
        """The columns, in runs that fit the page."""
        room = self._page.width - len(INDENT) - self._margin - 1
        runs: list[list[int]] = [[]]
        for at, width in enumerate(self._widths):
            if runs[-1] and sum(self._widths[each] for each in runs[-1]) + width > room:
                runs.append([])
            runs[-1].append(at)
        return runs

    def _map(self, rest: tuple[int, ...], run: list[int]) -> list[str]:
        down, across = self._sweep.axes[:2]

        def line(label: str, cells: Iterable[str]) -> str:
            return f"{INDENT}{_padded(label, self._margin, down.is_numeric)} {''.join(cells)}".rstrip()

        after = " " * (1 if self._colour else 2)
        lines = [line("", [" ", "against" if across.kind == "versus" else _heading(across)])]
        lines.append(line(_heading(down), (_padded(self._across[at] + after, self._widths[at], True) for at in run)))
        for place, label in enumerate(self._down):
            lines.append(line(label, (self._cell((place, at, *rest), self._widths[at]) for at in run)))
        return lines

    def _cell(self, at: tuple[int, ...], width: int) -> str:
        cell, text = self._cells.get(at, (None, ""))
        if cell is None or cell.score is None or self._is_flat:
            return f"{text} {' ' * (not self._colour)}".rjust(width)
        share = (Fraction(cell.score) - self._low) / (self._high - self._low)
        if self._colour:
            return _painted(f"{text} ".rjust(width), min(int(share * len(_COLOURS)), len(_COLOURS) - 1))
        return f"{text} {self._shades[min(int(share * len(self._shades)), len(self._shades) - 1)]}".rjust(width)

    def _legend(self) -> list[str]:
        if self._is_flat:
            return []
        solved = [cell for cell in self._sweep.cells if cell.score is not None]
        low, high = (
            score_text(pick(solved, key=lambda cell: cell.score or 0), self._sweep.is_chance) for pick in (min, max)
        )
        scale = "".join(_painted("  ", at) for at in range(len(_COLOURS))) if self._colour else " ".join(self._shades)
        return [f"{INDENT}{low}  {scale}  {high}"]


def _labels(axis: Axis, page: Page) -> list[str]:
    """As the console will show them, so that they can be measured."""
    return [one_line(label).encode(page.encoding, "backslashreplace").decode(page.encoding) for label in axis.labels]


def _heading(axis: Axis) -> str:
    return "" if axis.kind in ("rows", "versus") else axis.name


def _padded(text: str, width: int, to_right: bool) -> str:
    padding = " " * (width - width_of(text))
    return padding + text if to_right else text + padding


def _painted(text: str, level: int) -> str:
    background, foreground = _COLOURS[level]
    return f"\x1b[48;5;{background}m\x1b[38;5;{foreground}m{text}\x1b[0m"
