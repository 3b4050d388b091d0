"""Parameters that help, and then hurt.

All are varied together, outward from their present values. The parameter that has had the least time goes next, so a
budget that runs out leaves each with the values that are nearest and cheapest. With secrets one more die or card can
cost a hundred times as much, so there all the lower values come first, from the lowest up.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from pipwise.api.budget import OUT_OF_TIME, reason
from pipwise.dice.exact import Exact
from pipwise.errors import LimitError, PipwiseError
from pipwise.language.params import Parameter
from pipwise.limits import past_limit
from pipwise.reviews.measures import NotMonotone, Point
from pipwise.reviews.menus import pattern
from pipwise.reviews.subject import Subject
from pipwise.reviews.values import items_of, numbers_to_try, untried, with_item

_VISIBLE = 1e-4
"""The least rise or fall that counts, as a share of the scale."""

_NOTICEABLE = 0.005
_SHARE, _GROWTH = 0.25, 3
"""A solve may take this share of the time left, or so many times as long as its neighbour did."""


class _Scan:
    """One number of the rule, with the scores found for it so far."""

    def __init__(self, subject: Subject, parameter: Parameter, item: int | None) -> None:
        self._subject, self.parameter, self.item = subject, parameter.name, item
        self.name = parameter.name if item is None else f"item {item + 1} of {parameter.name}"
        self._value = value = subject.question.values[parameter.name]
        self._now = now = value if item is None else value[item]
        self._numbers = numbers_to_try(parameter, value, item)
        others = (each for each in self._numbers if each != now)
        self.waiting = sorted(others, key=lambda each: each if subject.hidden else abs(each - now))
        self.points = {now: subject.scores}
        self.missed: dict[str, list[Exact]] = defaultdict(list)
        self.untried = untried(parameter, now, self._numbers)
        self._last = {False: 0.0 if subject.hidden else subject.seconds, True: subject.seconds}
        """The time of the latest solve below the present value, and above it."""

    def is_dear(self, number: Exact) -> bool:
        return bool(self._subject.hidden and number > self._now)

    def advance(self) -> None:
        budget, number = self._subject.budget, self.waiting.pop(0)
        began, above = budget.spent, number > self._now
        try:
            if (likely := self._last[above]) >= (left := budget.left):
                raise past_limit(OUT_OF_TIME, "seconds")
            self._solve(number, min(1.0, max(_SHARE, _GROWTH * likely / left)))
        except LimitError as error:  # values that lie further out are unlikely to be cheaper
            further = [each for each in self.waiting if (each > self._now) == above]
            self.waiting = [each for each in self.waiting if each not in further]
            self.missed[reason(error)] += [number, *further]
        except PipwiseError as error:
            alike = (why for why in self.missed if self._subject.hidden and pattern(why) == pattern(reason(error)))
            self.missed[next(alike, reason(error))].append(number)
        self._last[above] = budget.spent - began

    def _solve(self, number: Exact, share: float) -> None:
        values = {self.parameter: with_item(self._value, self.item, number)}
        scores, comparable, _ = self._subject.variant(f"Varying {self.name}", share, values)
        if comparable:
            self.points[number] = scores
        else:
            self.missed["the score then measures something else"].append(number)

    def spans(self, numbers: list[Exact]) -> str:
        """Some of the values, with runs of neighbours as ranges."""
        runs = [list(run) for inside, run in groupby(self._numbers, numbers.__contains__) if inside]
        return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def not_monotone(subject: Subject, parameters: Iterable[Parameter]) -> Iterator[NotMonotone]:
    values = subject.question.values
    scans = [_Scan(subject, each, item) for each in parameters for item in items_of(each, values[each.name])]
    seconds = dict.fromkeys(values, 0.0)
    while unfinished := [scan for scan in scans if scan.waiting]:
        began, scan = (
            subject.budget.spent,
            min(
                unfinished, key=lambda scan: (scan.is_dear(scan.waiting[0]), seconds[scan.parameter], len(scan.points))
            ),
        )
        scan.advance()
        seconds[scan.parameter] += subject.budget.spent - began
    for scan in scans:
        if scan.untried:
            subject.skip(NotMonotone.kind, f"{scan.untried:,} values of {scan.name}", "a wide range is tried in steps")
        for why, numbers in scan.missed.items():
            if numbers:
                subject.skip(NotMonotone.kind, f"{scan.name} at {scan.spans(numbers)}", why)
        turns = filter(None, (_sharpest_turn(subject, scan, at) for at in range(len(subject.scores))))
        if found := max(turns, key=lambda each: each.weight, default=None):
            yield found


def _sharpest_turn(subject: Subject, scan: _Scan, at: int) -> NotMonotone | None:
    """In the score that stands at this place."""
    points = sorted(Point(number, scores[at]) for number, scores in scan.points.items())
    turns = turning_points(points, max(_VISIBLE * subject.scale, 2 * (subject.error or 0)))

    def depth(turn: tuple[Point, Point, Point]) -> float:
        return round(min(abs(turn[1].score - end.score) for end in turn[::2]) / subject.scale, 9)

    if not (turn := max(zip(turns, turns[1:], turns[2:], strict=False), key=depth, default=None)):
        return None
    weight = 0.6 + min(0.3, 2 * depth(turn)) if depth(turn) >= _NOTICEABLE else 0.25
    helps_first = subject.explorer.sign * (turn[1].score - turn[0].score) > 0
    item = None if scan.item is None else scan.item + 1
    return NotMonotone(weight, scan.parameter, item, helps_first, turn, points, side=subject.whose(at))


def turning_points(points: list[Point], least: float) -> list[Point]:
    """The first point, and then the peaks and troughs in turn. A move of no more than `least` is no turn."""
    turns, direction = [points[0]], 0
    for point in points[1:]:
        move = point.score - turns[-1].score
        if move * direction > least * 1e-4:
            turns[-1] = point
        elif abs(move) > least:
            turns.append(point)
            direction = 1 if move > 0 else -1
    return turns
