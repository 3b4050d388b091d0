"""A sweep in the game's words. Nothing here depends on a terminal."""

import math
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

from pipwise.api.reports.equilibria import OTHERS
from pipwise.api.reports.odds import decimals_for
from pipwise.api.reports.seats import may_have_others, seat_word
from pipwise.errors import Remedy, in_a_row
from pipwise.language.values import show_value
from pipwise.render.figures import (
    Figure,
    counted,
    is_wide,
    number,
    percent,
    rough,
    rough_reach,
    score_words,
    within,
    within_reach,
)
from pipwise.render.layout import one_line
from pipwise.sweeps.plan import At, Plan
from pipwise.sweeps.ranking import Standing, are_rough, nearest_first, rivals, slack, standings
from pipwise.sweeps.results import Cell, Sweep
from pipwise.sweeps.seats import by_seat, gap_cell

_MOST_NAMED = 4
_DECIMAL = re.compile(r"-?[\d,.]+")


def settings_text(of: Plan | Sweep, at: At) -> str:
    """Where a cell is: `offence=3 defence=7`, or `Knight against Ogre`."""
    words = []
    for axis, place in zip(of.axes, at, strict=True):
        value = show_value(axis.values[place])
        is_second = axis.kind == "versus" and of.axes[0].kind == "rows"
        words.append(
            f"against {value}" if is_second else value if axis.kind in ("rows", "versus") else f"{axis.name}={value}"
        )
    return one_line(" ".join(words))


def listed(words: Sequence[str], most: int = _MOST_NAMED) -> str:
    """`a, b and c`, with a count in place of too many."""
    return in_a_row([*words[: most - 1], f"{len(words) - most + 1:,} more"] if len(words) > most else words)


def figure_text(figure: Figure, is_chance: bool) -> str:
    return percent(figure) if is_chance else number(figure)


def is_at_an_end(cell: Cell, is_chance: bool) -> bool:
    """Whether a score is shown as 0, or as a chance of 0% or 100%."""
    if cell.interval or not isinstance(cell.score, float):
        return cell.score in ((0, 1) if is_chance else (0,))
    return cell.is_settled if is_chance else abs(cell.score) <= max(cell.error or 0, 1e-12)


def score_text(cell: Cell, is_chance: bool) -> str:
    """A cell's score, or why it has none. Only what is certain is 100%, and only what is impossible 0%."""
    score = cell.score
    if score is None:
        return "limit" if cell.past_limit else "failed"
    if cell.interval:
        return percent(score) if is_chance else number(score, decimals_for(cell.interval))
    if isinstance(score, Fraction):
        return figure_text(score, is_chance)
    if is_wide(cell.error):
        return rough(score, cell.error, is_chance)
    if not is_chance:
        return number(0 if is_at_an_end(cell, is_chance) else score)
    return percent(round(score)) if cell.is_settled else _uncertain(score)


def interval_text(cell: Cell, is_chance: bool) -> str:
    """The two ends of a sampled cell's interval; for any other cell, nothing."""
    decimals = decimals_for(cell.interval)
    ends = [percent(end) if is_chance else number(end, decimals) for end in cell.interval or ()]
    if cell.interval and all(_DECIMAL.fullmatch(end) for end in ends):  # Both get the same decimals.
        decimals = max(len(end.partition(".")[2]) for end in ends)
        ends = [f"{end:,.{decimals}f}" for end in cell.interval]
    return " to ".join(ends)


def margin_text(reach: Figure, is_chance: bool) -> str:
    """The longer arm of an interval, rounded up to two digits. For a chance it is in points."""
    if not (arm := Fraction(reach) * (100 if is_chance else 1)):
        return "\xb10"
    decimals = 1 - math.floor(math.log10(arm))
    rounded = math.ceil(arm * Fraction(10) ** decimals) / 10.0**decimals
    return "\xb1" + (f"{rounded:,.{max(decimals, 0)}f}" if -9 < decimals < 7 else f"{rounded:.1e}")


def margin_words(sweep: Sweep) -> str:
    """What the figure after a score means, where there is no room for both ends."""
    widest = margin_text(max(map(slack, sweep.cells), default=0), sweep.is_chance)
    return f"Each 95% interval lies within the \xb1 of its cell; the widest is {widest}{' points' * sweep.is_chance}."


def sampling_lines(sweep: Sweep) -> list[str]:
    """How the cells were sampled, if they were."""
    if not sweep.n:
        return []
    if any(cell.n not in (None, sweep.n) for cell in sweep.cells):
        plays = f"{sweep.n:,} plays of each cell in doubt, and fewer of those far from the target"
    else:
        plays = f"{sweep.n:,} plays of each cell"
    return [f"Sampled: {plays}, with the same dice in all (seed {sweep.seed})."]


def _uncertain(chance: Figure) -> str:
    return percent(max(chance, math.ulp(0)), max(1 - chance, math.ulp(0)))


def kind_text(cells: Iterable[Cell], is_chance: bool) -> str:
    """What kind of figure the scores are."""
    rounded = [cell for cell in cells if isinstance(cell.score, float)]
    if any(cell.interval for cell in rounded):
        return "sampled"
    if not rounded:
        return "exact"
    errors = [cell.error for cell in rounded if cell.error is not None]
    if unbounded := len(rounded) - len(errors):
        return f"no bound is known for {counted(unbounded, 'cell')}" if errors else within(None)
    reaches = [rough_reach(cell.score or 0, cell.error) for cell in rounded if is_wide(cell.error)]
    return within_reach(max(reaches), is_chance) if reaches else within(max(errors))


def figure_words(sweep: Sweep, figure: str, is_of_all: bool = False) -> str:
    """What a figure is, and how it is played for. With `is_of_all`, it is no one side's."""
    told, focus = score_words(sweep.measure, figure, sweep.is_chance), sweep.focus
    if not focus:
        return told + sweep.manner
    if focus.is_gap:
        told = f"The gap between the best seat and the worst is {_in_points(figure, sweep.is_chance)}"
    elif not is_of_all:
        told += f" {seat_word(sweep.is_chance, sweep.measure.startswith('The goal'))} side {focus.side or 0}"
    return told + f",{sweep.manner}" * bool(sweep.manner)


def _in_points(gap: str, is_chance: bool) -> str:
    return gap.replace("%", "") + " points" * is_chance


def equilibria_words(cells: Iterable[Cell]) -> str:
    """A sentence to follow an answer. The notes say why."""
    return f" {OTHERS}." * any(may_have_others(cell.notes) for cell in cells)


def _most_even(sweep: Sweep) -> list[str]:
    gaps = [gap_cell(cell) for cell in sweep.cells if cell.scores]
    if len(gaps) < 2:
        return []
    nearest = nearest_first(gaps, Fraction(0))[0]
    where = listed([settings_text(sweep, cell.at) for cell in nearest])
    gap = _in_points(score_text(nearest[0], sweep.is_chance), sweep.is_chance)
    return [f"Most even{' in these plays' * bool(sweep.n)}: {where} (a gap of {gap})"]


def answer_text(sweep: Sweep) -> str:
    """What the figures are, and their span."""
    is_of_all = bool(sweep.focus and sweep.focus.is_on_all)
    solved = [cell for cell in (by_seat(sweep) if is_of_all else sweep).cells if cell.score is not None]
    if not solved:
        return "No cell was solved."
    ends = [pick(solved, key=lambda cell: cell.score or 0) for pick in (min, max)]
    span = " to ".join(dict.fromkeys(score_text(cell, sweep.is_chance) for cell in ends))
    told = f"{figure_words(sweep, span, is_of_all)} ({kind_text(solved, sweep.is_chance)})."
    return told + " Lower is better." * sweep.minimize + equilibria_words(solved)


def standings_lines(sweep: Sweep) -> list[str]:
    """The strongest and the weakest entries of each roster, and the most even seats, once every cell is in."""
    lines: list[str] = []
    if len(sweep.cells) < math.prod(len(axis.values) for axis in sweep.axes):
        return lines
    if sweep.focus:
        lines += _most_even(sweep) if sweep.focus.side is None else []
        if sweep.focus.is_gap or sweep.focus.side:  # Strength is side 0's score.
            return lines
    for place, axis in enumerate(sweep.axes):
        if axis.kind not in ("rows", "versus") or len(axis.values) < 2:
            continue
        who = "opponent" if axis.kind == "versus" else "entry"
        ranks, shared = standings(sweep, place)
        if sum(map(len, ranks)) < 2:
            lines.append(f"No {who} is ranked, since too few cells were solved.")
            continue

        def told(rank: list[Standing], is_mean: bool = shared > 1, is_foe: bool = axis.kind == "versus") -> str:
            figure = figure_text(rank[0].mean, sweep.is_chance)
            if sweep.is_chance and not _all_settled(sweep, place, rank):  # noqa: B023
                figure = _uncertain(rank[0].mean)
            names = one_line(listed([each.name for each in rank]))
            return f"{names} ({figure}{' against it' * is_foe}{' on average' * is_mean}{', a tie' * (len(rank) > 1)})"

        if are_rough(sweep.cells):
            lines += _rough_standings(sweep, who, [each for rank in ranks for each in rank], shared > 1)
        elif len(ranks) == 1:
            lines.append(f"Every {who} is equally strong: {told(ranks[0])}.")
        else:
            lines += [f"Strongest {who}: {told(ranks[0])}", f"Weakest {who}: {told(ranks[-1])}"]
        if shared < (each := len(sweep.cells) // len(axis.values)):
            lines.append(
                f"These count the {shared:,} of each {who}'s {counted(each, 'cell')} that were solved for all."
            )
    return lines


def _rough_standings(sweep: Sweep, who: str, entries: list[Standing], is_mean: bool) -> list[str]:
    lines = []
    for word, rank in (("Strongest", rivals(entries)), ("Weakest", rivals(entries[::-1]))):
        mean, reach = rank[0].mean, rank[0].reach
        ends = float(mean - reach), float(mean + reach)
        figure = percent(mean) if sweep.is_chance else number(mean, decimals_for(ends) if sweep.n else 4)
        if not sweep.n and is_wide(reach):
            figure, reach = rough(mean, reach, sweep.is_chance), rough_reach(mean, reach)
        margin = f" {margin_text(reach, sweep.is_chance)}" * bool(sweep.n or is_wide(reach))
        figure += f"{margin}{' against it' * (who == 'opponent')}{' on average' * is_mean}"
        close = f", but too close to tell from {listed([each.name for each in rank[1:]])}" * (len(rank) > 1)
        lines.append(one_line(f"{word} {who}: {rank[0].name} ({figure}){close}"))
    return lines


def _all_settled(sweep: Sweep, place: int, rank: list[Standing]) -> bool:
    cells = [cell for cell in sweep.cells if cell.at[place] == rank[0].at and cell.score is not None]
    return all(cell.is_settled or isinstance(cell.score, Fraction) for cell in cells)


def problem_blocks(sweep: Sweep, most: int = 3) -> list[list[str]]:
    """The cells that have no score, by their problem."""
    alike: dict[str, list[Cell]] = {}
    for cell in sweep.cells:
        if cell.problem is not None:
            alike.setdefault(cell.problem.partition("\n")[0], []).append(cell)
    blocks = []
    for cells in list(alike.values())[:most]:
        where = listed([settings_text(sweep, cell.at) for cell in cells])
        start = ("Past a limit" if cells[0].past_limit else "Failed") + f" at {where}" * bool(where)
        blocks.append([f"{start}:", *(f"  {one_line(line)}" for line in (cells[0].problem or "").split("\n"))])
    if rest := sum(map(len, list(alike.values())[most:])):
        blocks.append([f"And {counted(rest, 'cell')} with other problems, " + Remedy.EVERY_PROBLEM() + "."])
    return blocks
