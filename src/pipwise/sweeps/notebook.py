"""A sweep or a tuning as HTML, for a notebook."""

from collections.abc import Sequence
from fractions import Fraction

from pipwise.render.figures import fraction
from pipwise.render.layout import Page
from pipwise.render.notebook import LONGEST_FRACTION, MOST_ROWS, as_typed, headed, html_table, paragraphs
from pipwise.sweeps.results import Cell, Sweep
from pipwise.sweeps.text import heading_lines, seat_columns
from pipwise.sweeps.tunings import Tuning, tuning_answer, tuning_warnings
from pipwise.sweeps.words import answer_text, interval_text, problem_blocks, sampling_lines, score_text, standings_lines

_MOST_COLUMNS = 16


def sweep_html(sweep: Sweep) -> list[str]:
    lines = [*heading_lines(sweep, Page()), answer_text(sweep), *sampling_lines(sweep), *standings_lines(sweep)]
    return [*paragraphs(sweep.warnings), *headed(lines), _sweep_table(sweep), *_problems(sweep)]


def tuning_html(tuning: Tuning) -> list[str]:
    sweep = tuning.sweep
    lines = [*heading_lines(sweep, Page()), *tuning_answer(tuning), *tuning_warnings(tuning)]
    return [*paragraphs(sweep.warnings), *headed(lines), _cell_table(sweep, tuning.cells), *_problems(sweep)]


def _score(cell: Cell, sweep: Sweep) -> str:
    told = score_text(cell, sweep.is_chance)
    if cell.interval:
        return f"{told} (95%: {interval_text(cell, sweep.is_chance)})"
    exactly = fraction(cell.score) if isinstance(cell.score, Fraction) else told
    return told + f" ({exactly})" * (exactly != told and len(exactly) <= LONGEST_FRACTION)


def _sweep_table(sweep: Sweep) -> str:
    """Two axes that are not too long as a grid, and else a row for each cell."""
    is_long = len(sweep.axes) != 2 or sweep.focus
    if is_long or len(sweep.axes[0].values) > MOST_ROWS or len(sweep.axes[1].values) > _MOST_COLUMNS:
        return _cell_table(sweep, sweep.cells)
    (down, across), scores = sweep.axes, {cell.at: _score(cell, sweep) for cell in sweep.cells}
    heads = [name if across.kind == "versus" else f"{across.name}={name}" for name in across.labels]
    rows = ([name, *(scores.get((row, at), "") for at in range(len(heads)))] for row, name in enumerate(down.labels))
    return html_table([down.name, *heads], rows)


def _cell_table(sweep: Sweep, cells: Sequence[Cell]) -> str:
    labels = [axis.labels for axis in sweep.axes]
    shown, kind = cells[:MOST_ROWS], "chance" if sweep.is_chance else "average"
    figures = seat_columns(sweep, shown) if sweep.focus else {kind: [_score(cell, sweep) for cell in shown]}
    rows = (
        [*(each[at] for each, at in zip(labels, cell.at, strict=True)), *texts]
        for cell, *texts in zip(shown, *figures.values(), strict=True)
    )
    heads = [*(axis.name for axis in sweep.axes), *figures]
    return html_table(heads, rows, f"The first {MOST_ROWS} of {len(cells):,} cells" * (len(cells) > MOST_ROWS))


def _problems(sweep: Sweep) -> list[str]:
    return [as_typed("\n".join(block)) for block in problem_blocks(sweep)]
