"""A sweep in the game's words. Nothing here depends on a terminal."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction

from pipwise.api.loader import NotationRule
from pipwise.api.question import Question
from pipwise.api.reports.headings import heading, manner, measure, policy_words, range_goal, reading_lines
from pipwise.api.reports.odds import decimals_for, range_words
from pipwise.api.typos import mistyped
from pipwise.dice.notation.remarks import remarks
from pipwise.dice.notation.words import reading_in_words
from pipwise.errors import PipwiseError, Remedy, in_a_row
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
from pipwise.render.table import Table, View
from pipwise.rosters import Strays
from pipwise.sweeps.plan import At, Part, Plan
from pipwise.sweeps.ranking import Standing, are_rough, rivals, slack, standings
from pipwise.sweeps.results import Cell, Sweep
from pipwise.sweeps.templates import Template

_MOST_NAMED = 4
_DECIMAL = re.compile(r"-?[\d,.]+")
_GOOD_PLAY = (
    "Good play is what Pipwise taught itself, and best play may do better. In a cell that has it, it makes every choice"
    " that no policy does, for both sides. An interval is for that cell's player, and not for how well it has learnt."
)
_SUBJECT = re.compile(r"[^:]+: (?:one|an?) [^\d(,]+?(?= \(| with | against | that |,)")
"""The start of a title such as "Slay: one attack against Defence 5", before its settings."""


def describe(plan: Plan, cells: list[Cell]) -> Sweep:
    """The sweep of these cells, which may be only some of the plan's, or none."""
    solved = [cell for cell in cells if cell.score is not None]
    is_chance = bool(solved) and all(cell.is_chance for cell in solved)
    questions: dict[At, Question] = {}
    for at in plan.samples():
        with suppress(PipwiseError):
            questions[at] = plan.question(at)
    first = next(iter(questions.values()))
    measures = _measures(plan, questions, is_chance)
    notes = [*plan.notes, *mistyped(first.rule)]
    if isinstance(rule := first.rule, NotationRule):
        at = next(iter(questions))
        reading = f"{rule.reading.text.strip()} is read as: {reading_in_words(rule.reading)}"
        notes += [f"With {settings_text(plan, at)}, {reading}" if plan.axes else reading]
        notes += [*reading_lines(rule.reading)[1:], *remarks(rule.reading)]
    if len(measures) > 1:
        told = [f'"{words}" at {settings_text(plan, at)}' for words, at in measures.items()]
        notes.append(f"The score does not measure the same in every cell: {listed(told)}.")
    has_choices = any(cell.has_choices for cell in solved)
    if plan.part and has_choices:
        aim = "the goal" if plan.choices(next(iter(questions))).goal else "the rule's own score"
        own = f'--goal "{_as_goal(plan.part)}"'
        notes.append(f"The choices are made for {aim}, and not for this figure. To play for it, use {own}.")
    if any(question.good for question in questions.values()):
        notes.append(_GOOD_PLAY)
    elif plan.sampling and plan.tolerance and has_choices:
        allowed = "The intervals are for that play." if plan.part else "The intervals are wider by that much."
        notes.append(f"Best play is found only to within {number(plan.tolerance, 9)} of its score. {allowed}")
    counts = Counter(note for cell in cells for note in cell.notes if note not in notes)
    notes += [
        note if count == len(cells) else f"In {counted(count, 'cell')}: " + note for note, count in counts.items()
    ]
    given = plan.choices(next(iter(questions))).values
    parameters = first.rule.parameters
    has_goal_axis = any(axis.kind == "goal" for axis in plan.axes)
    return Sweep(
        title=_title(plan, list(questions.values())),
        measure=next(iter(measures)) if len(measures) == 1 else "The goal is met" if is_chance else "Score",
        is_chance=is_chance,
        axes=plan.axes,
        fixed=dict(plan.fixed.values),
        cells=cells,
        minimize=first.aim.minimize and not plan.part and not has_goal_axis,
        manner=_manner(plan, first, has_choices),
        placeholders={
            name: value
            for name, value in first.values.items()
            if parameters[name].about.placeholder and name not in given
        },
        notes=[one_line(note) for note in notes],
        warnings=list(map(stray_warning, plan.strays)),
        n=plan.sampling.n if plan.sampling else None,
        seed=plan.seed,
    )


def stray_warning(strays: Strays) -> str:
    """Which columns give nothing, and which parameters nothing gives. It pairs none, since that would be a guess."""
    headings, defaults = [f'"{heading}"' for heading in strays.headings], strays.defaults.items()
    columns = f"the columns {listed(headings, 40)} match" if headings[1:] else f"the column {headings[0]} matches"
    left = in_a_row([f"{name}={text}" for name, text in defaults])
    told = f"so every entry is solved with the default{'s' * (len(defaults) > 1)} {left}"
    heading = strays.headings[0]
    assign = f'To assign a column, add --column "{heading}=PARAMETER"; to leave it out, --column "{heading}=".'
    in_python = "In Python, use read_roster(file, columns)."
    return one_line(f"Warning: in {strays.source}, {columns} no parameter, {told}. {assign} {in_python}")


def _as_goal(part: Part) -> str:
    name = f"outcome[{part.field}]" if (part.field or "").isdecimal() else part.field or "outcome"
    return range_goal(part.least, part.most, name) or name


def _title(plan: Plan, questions: Sequence[Question]) -> str:
    """The rule's own title, or its start, where that is the same in every cell; else the game's name and the rule's."""
    if isinstance(plan.target, Template):
        return one_line(" ".join(plan.target.text.split()))
    name, titles = plan.target.__name__, set()
    if "title" not in plan.target.options:
        return name
    for question in questions:
        with suppress(PipwiseError):
            titles.add(heading(question)[0])
    subjects = {found and found[0] for found in map(_SUBJECT.match, titles)}
    for shared in (titles, subjects):
        if len(shared) == 1 and (title := shared.pop()):
            return title
    games = {title.partition(": ")[0] for title in titles}
    return f"{games.pop()}: {name}" if len(games) == 1 else name


def _measures(plan: Plan, questions: dict[At, Question], is_chance: bool) -> dict[str, At]:
    """What the score measures, each with a cell where it does."""
    if part := plan.part:
        name = part.field or "outcome"
        words = range_words(Table([], name=name), View(least=part.least, most=part.most)) if part.has_range else name
        if is_chance and not part.has_range:
            is_named = part.field and not part.field.isdecimal()
            words = (
                f'The result is "{name}"' if is_named else f"Item {name} is yes" if part.field else "The outcome is yes"
            )
        return {words: ()}
    if any(axis.kind == "goal" for axis in plan.axes):
        return {"The goal is met" if is_chance else "The goal": ()}
    goal = plan.fixed.goal
    found: dict[str, At] = {}
    for at, question in questions.items():
        with suppress(PipwiseError):
            found.setdefault(measure(question, None if goal is None else show_value(goal), is_chance), at)
    return found


def _manner(plan: Plan, question: Question, best_play: bool) -> str:
    varied = {side for effects in plan.effects for side in effects[0].policies}
    best = "best play for the score" if plan.part else "best play"
    if not varied:
        return manner(question, best_play, best)
    best = best.replace("best play", "good play") if question.good else best
    own, other = (policy and policy_words(policy, bool(question.good)) for policy in map(question.policies.get, (0, 1)))
    against = "each policy" if 1 in varied else other
    return f" with {'each policy' if 0 in varied else own or best}" + f" against {against}" * bool(against)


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


def answer_text(sweep: Sweep) -> str:
    """What the figures are, and their span."""
    solved = [cell for cell in sweep.cells if cell.score is not None]
    if not solved:
        return "No cell was solved."
    ends = [pick(solved, key=lambda cell: cell.score or 0) for pick in (min, max)]
    span = " to ".join(dict.fromkeys(score_text(cell, sweep.is_chance) for cell in ends))
    told = score_words(sweep.measure, span, sweep.is_chance)
    return f"{told}{sweep.manner} ({kind_text(solved, sweep.is_chance)})." + " Lower is better." * sweep.minimize


def standings_lines(sweep: Sweep) -> list[str]:
    """The strongest and the weakest entries of each roster, once every cell is in."""
    lines: list[str] = []
    if len(sweep.cells) < math.prod(len(axis.values) for axis in sweep.axes):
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
