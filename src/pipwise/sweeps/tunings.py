"""Tunes a rule: finds the settings whose score is nearest to a target. Every one is tried, so none is missed."""

from dataclasses import dataclass
from fractions import Fraction

from pipwise.api.reports.odds import decimals_for
from pipwise.render.figures import is_wide, number, rough
from pipwise.render.layout import INDENT, Page, paragraphs
from pipwise.sweeps.ranking import Even, Percentage, are_rough, ends_of, nearest_first, slack
from pipwise.sweeps.results import Cell, Sweep
from pipwise.sweeps.text import heading_lines, score_table, seat_table, with_warnings
from pipwise.sweeps.words import (
    equilibria_words,
    figure_words,
    interval_text,
    kind_text,
    listed,
    problem_blocks,
    sampling_lines,
    score_text,
    settings_text,
)

_SHORT_TABLE = 10
_SMALL = 0.001
_NEAR = Fraction(1, 40)
"""A chance is near its target within half a face of a d20, and an average within that share of its size."""


@dataclass(frozen=True, repr=False)
class Tuning:
    """The answer to `tune`. As text it is what the command prints."""

    target: Fraction
    cells: list[Cell]
    """The nearest first, and those that failed last."""
    nearest: list[Cell]
    """The first cell, and any that are as near; if they are sampled, any that may be."""
    in_reach: bool
    """Whether the target lies between the lowest score and the highest. It may be `missed` all the same."""
    sweep: Sweep
    """The same cells, in the order of the axes."""

    @property
    def missed(self) -> bool:
        """Whether the target is a number that is out of reach: the scores all fall on one side, or jump past it."""
        if not self.nearest or isinstance(self.target, Even):
            return False
        scores = [Fraction(cell.score) for cell in self.cells if cell.score is not None]
        scale = 1 if self.sweep.is_chance else max(abs(self.target), max(scores) - min(scores))
        misses = (abs(Fraction(cell.score or 0) - self.target) - slack(cell) for cell in self.cells[: len(scores)])
        return not self.in_reach or min(misses) > _NEAR * scale

    def __repr__(self) -> str:
        return f"<Tuning: {listed([settings_text(self.sweep, cell.at) for cell in self.nearest]) or 'no settings'}>"

    def __str__(self) -> str:
        return with_warnings(self.sweep.warnings, tuning_text(self, Page()), Page())


def tuned(swept: Sweep, target: Fraction) -> Tuning:
    groups = nearest_first(swept.cells, target)
    solved = [cell for group in groups for cell in group]
    misses = [(Fraction(cell.score or 0) - target, slack(cell)) for cell in solved]
    in_reach = any(miss <= error for miss, error in misses) and any(miss >= -error for miss, error in misses)
    failed = [cell for cell in swept.cells if cell.score is None]
    return Tuning(target, solved + failed, groups[0] if groups else [], in_reach, swept)


def _target_text(tuning: Tuning) -> str:
    is_share = tuning.sweep.is_chance and 0 <= tuning.target <= 1
    return f"{number(tuning.target * 100)}%" if is_share else number(tuning.target, 6)


def _aim_text(tuning: Tuning) -> str:
    return "Most even" if isinstance(tuning.target, Even) else f"Nearest to {_target_text(tuning)}"


def tuning_answer(tuning: Tuning) -> list[str]:
    """The nearest settings, and what they score."""
    swept, nearest = tuning.sweep, tuning.nearest
    if not nearest:
        return ["No cell was solved."]
    if are_rough(nearest):
        return _rough_answer(tuning)
    where = listed([settings_text(swept, cell.at) or "the one setting given" for cell in nearest])
    tie = f" ({len(nearest):,} settings tie)" * (len(nearest) > 1)
    scores = " or ".join(dict.fromkeys(score_text(cell, swept.is_chance) for cell in nearest))
    return [
        f"{_aim_text(tuning)}: {where}{tie}",
        f"{figure_words(swept, scores)} ({kind_text(nearest, swept.is_chance)}).{equilibria_words(swept.cells)}",
    ]


def _rough_answer(tuning: Tuning) -> list[str]:
    swept, (best, *others) = tuning.sweep, tuning.nearest
    where = settings_text(swept, best.at) or "the one setting given"
    told = figure_words(swept, score_text(best, swept.is_chance))
    doubt = f", as far as {'these plays' if swept.n else 'the bounds'} can tell" * bool(others)
    interval = f"; the 95% interval is {interval_text(best, swept.is_chance)}" * bool(swept.n)
    lines = [
        f"{_aim_text(tuning)}: {where}{doubt}",
        f"{told} ({kind_text([best], swept.is_chance)}{interval}).{equilibria_words(swept.cells)}",
    ]
    return lines + doubt_lines(tuning) + sampling_lines(swept)


def doubt_lines(tuning: Tuning) -> list[str]:
    """The cells that the plays or the bounds cannot tell apart."""
    if not are_rough(tuning.nearest) or len(tuning.nearest) < 2:
        return []
    close = listed([settings_text(tuning.sweep, cell.at) for cell in tuning.nearest], 5)
    if not tuning.sweep.n:
        return [f"The bounds cannot tell apart {close}: any may be the nearest."]
    return [f"These plays cannot tell apart {close}: any may be the nearest. More plays would narrow the intervals."]


def tuning_warnings(tuning: Tuning) -> list[str]:
    """Why the nearest may not be what is wanted."""
    swept, lines = tuning.sweep, []
    if tuning.nearest and isinstance(tuning.target, Percentage) and not swept.is_chance:
        lines.append(f"The score is an average, and no chance, so the target is taken for {_target_text(tuning)}.")
        lines[0] += " To aim at a chance, give a goal."
    if isinstance(tuning.target, Even):
        is_uneven = tuning.nearest and not any(ends_of(cell)[0] <= 0 for cell in tuning.nearest)
        lines += ["None of these settings makes the seats quite even."] if is_uneven else []
    elif tuning.nearest and not tuning.in_reach:
        best = tuning.nearest[0]
        side = "more" if (best.score or 0) < tuning.target else "less"
        lines.append(f"The target is out of reach: none of these settings gives {side} than ")
        lines[-1] += f"{'about ' * are_rough([best])}{score_text(best, swept.is_chance).removeprefix('about ')}."
        if swept.is_chance and 1 < tuning.target <= 100:
            lines.append(f"The score is a chance, from 0 to 1. For a percentage, write {number(tuning.target)}%.")
    elif tuning.missed:
        lines.append(_jump_text(tuning))
    if tuning.nearest and tuning.cells[-1].score is None:
        lines.append("A cell that was not solved might be nearer.")
    return lines


def _jump_text(tuning: Tuning) -> str:
    solved = [cell for cell in tuning.cells if cell.score is not None]
    below = max((cell for cell in solved if (cell.score or 0) < tuning.target), key=lambda cell: cell.score or 0)
    above = min((cell for cell in solved if (cell.score or 0) > tuning.target), key=lambda cell: cell.score or 0)
    low, high = (score_text(cell, tuning.sweep.is_chance) for cell in (below, above))
    return f"The target is out of reach: these settings jump from {low} to {high}, with nothing between."


def off_by(tuning: Tuning, cell: Cell) -> str:
    """How far a cell's score is from the target."""
    miss = Fraction(cell.score or 0) - tuning.target
    if is_wide(cell.error):
        scale = 100 if tuning.sweep.is_chance else 1
        told = rough(miss * scale, cell.error * scale, False)
        return "+" * (miss > 0 and bool(told.strip("0."))) + told + " points" * tuning.sweep.is_chance
    if abs(miss) <= (0 if cell.interval else slack(cell)):
        return "0"
    if not tuning.sweep.is_chance:
        return "+" * (miss > 0) + number(miss, decimals_for(cell.interval))
    points = f"{float(miss):+.2%}"[:-1] if _SMALL < abs(miss) < 1 else "+" * (miss > 0) + number(miss * 100, 2)
    return f"{points} points"


def tuning_text(tuning: Tuning, page: Page, every_row: bool = False) -> str:
    swept = tuning.sweep
    solved = [cell for cell in tuning.cells if cell.score is not None]
    shown = solved if every_row else solved[:_SHORT_TABLE]
    misses = [] if isinstance(tuning.target, Even) else ["off by", *(off_by(tuning, cell) for cell in shown)]
    table = (seat_table if swept.focus else score_table)(swept, shown, page, misses) if shown else []
    if len(shown) < len(solved):
        table.append(f"{INDENT}(--all shows each of the {len(solved):,} settings)")
    words = [each for line in (*tuning_answer(tuning), *tuning_warnings(tuning)) for each in page.wrap(line)]
    return paragraphs([heading_lines(swept, page), words, table, *problem_blocks(swept)])
