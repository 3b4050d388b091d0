"""Takes the first step each way of every stat, and names those that cannot be taken."""

import re
from fractions import Fraction
from itertools import groupby
from typing import Any

from pipwise.api.budget import OUT_OF_TIME, is_out_of_time, reason
from pipwise.api.question import Question
from pipwise.errors import LimitError, PipwiseError, UnsolvableError
from pipwise.language.pauses import label
from pipwise.language.values import show_value
from pipwise.render.figures import fine_percent, number, score_words
from pipwise.render.layout import one_line
from pipwise.worths.labels import Wording
from pipwise.worths.ladders import OffTheLadderError
from pipwise.worths.results import Skipped, Step, Verdict
from pipwise.worths.scales import Gap, Scale, Weight
from pipwise.worths.stats import Stat

Move = tuple[Stat, int]

_LONG_LIST, _LONGEST_VALUE = 16, 60
_SECOND_CHANCE = 0.5
"""The share of the time left for the steps that were too slow at first."""


def first_moves(stats: list[Stat]) -> tuple[list[Move], list[Skipped]]:
    """Those in range, in the order to try them in. If time is short, each stat gets one step, and numbers go first."""
    moves, skipped = [], []
    for _, within in groupby(stats, lambda stat: stat.root):
        for place, stat in enumerate(within):
            turn = place // _LONG_LIST + 2 * (stat.ladder.kind == "record")
            for steps in stat.ladder.others:
                try:
                    stat.ladder.rung(steps)
                except OffTheLadderError as off:
                    skipped.append(Skipped(*_named(stat, steps), _plain(stat, 0), "range", str(off)))
                else:
                    moves.append(((turn, stat.is_ruling, stat.ladder.kind != "number", place), (stat, steps)))
                    turn += 1
    return [move for _, move in sorted(moves, key=lambda each: each[0])], skipped


def stepless(question: Question, stats: list[Stat]) -> list[Skipped]:
    """The parameters that hold no number, die or setting."""
    wording, roots = Wording(question.rule), {stat.root for stat in stats}
    return [
        Skipped(name, 0, wording.of(name), one_line(show_value(value))[:_LONGEST_VALUE], "kind", "it has no steps")
        for name, value in question.values.items()
        if name not in roots
    ]


def take(scale: Scale, moves: list[Move]) -> list[Skipped]:
    """Weigh each. A slow one is put off until the rest have had their turn."""
    errors: dict[Move, PipwiseError] = {}
    for at, move in enumerate(moves):
        try:
            scale.weigh(*move, 1 / (len(moves) - at))
        except PipwiseError as error:
            errors[move] = error
    slow = [move for move, error in errors.items() if is_out_of_time(error)]
    for move in slow:
        try:
            scale.weigh(*move, _SECOND_CHANCE / len(slow))
            del errors[move]
        except PipwiseError as error:
            errors[move] = error
    return [skip(move, error, scale.budget.left > 0) for move, error in errors.items()]


def skip(move: Move, error: PipwiseError, has_time: bool = False) -> Skipped:
    stat, steps = move
    named = *_named(stat, steps), _plain(stat, steps)
    if is_out_of_time(error):
        if has_time:
            return Skipped(*named, "large", "it takes far longer than the present rule")
        return Skipped(*named, "time", OUT_OF_TIME)
    is_large = isinstance(error, LimitError | UnsolvableError)
    return Skipped(*named, "large" if is_large else "failed", one_line(str(reason(error))))


def is_comparable(new: Weight, old: Weight) -> bool:
    """Whether two scores measure the same thing. A number in the words may differ, as in "Reaches 30"."""
    new_words, old_words = (re.sub(r"[-+]?\d[\d./]*|s\b", "", each.measure) for each in (new, old))
    return new.is_chance == old.is_chance and new_words == old_words


def verdict_of(gap: Gap, sign: int) -> Verdict:
    if gap.sign is None:
        return "unclear"
    if gap.sign == 0:
        return "unseen" if gap.interval else "nothing"
    return "better" if gap.sign == sign else "worse"


def step_of(scale: Scale, stat: Stat, steps: int) -> Step:
    """For a move that has been weighed."""
    new, old = scale.weigh(stat, steps), scale.present
    gaps = [scale.gap(new, old, side) for side in range(min(len(new.scores), len(old.scores)))]
    gap, has_seats = gaps[0], bool(scale.question.aim.sides)
    is_alike = (new.measure, new.is_chance) == (old.measure, old.is_chance)
    return Step(
        parameter=stat.name,
        step=_amount(stat, steps),
        change=gap.change,
        value=_plain(stat, steps),
        present=_plain(stat, 0),
        score=new.scores[0],
        verdict=verdict_of(gap, scale.question.aim.sign),
        label=one_line(stat.label),
        kind=stat.ladder.kind,
        error=gap.error,
        interval=gap.interval,
        n=None if new.plays is None else len(new.plays),
        changes=tuple(each.change for each in gaps) if has_seats else None,
        intervals=tuple(each.interval for each in gaps if each.interval) if has_seats and gap.interval else None,
        measure=None if is_alike else _score_words(new),
        is_ranked=is_comparable(new, old),
        help=one_line(stat.help),
    )


def _score_words(weight: Weight) -> str:
    score = weight.scores[0]
    return score_words(weight.measure, fine_percent(score) if weight.is_chance else number(score), weight.is_chance)


def _named(stat: Stat, steps: int) -> tuple[str, float, str]:
    return stat.name, _amount(stat, steps), one_line(stat.label)


def _amount(stat: Stat, steps: int) -> float:
    amount = steps * (stat.ladder.size or 1)
    return amount if isinstance(amount, int) else float(amount)


def _plain(stat: Stat, steps: int) -> Any:
    """A value as JSON can hold it. For a member of a list, it is whether it is there."""
    if stat.ladder.kind in ("member", "record"):
        return steps > 0 or (not steps and stat.ladder.others[0] < 0)
    value = stat.ladder.rung(steps)
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 else float(value)
    return value if type(value) in (bool, int, float, type(None)) else one_line(label(value))
