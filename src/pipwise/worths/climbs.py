"""Goes on past the first step: where a stat starts to count, where its returns fall off, and what it takes to match."""

from collections.abc import Callable
from itertools import pairwise

from pipwise.errors import PipwiseError
from pipwise.worths.ladders import OffTheLadderError
from pipwise.worths.results import Curve, Rate, Shape, Step
from pipwise.worths.scales import Scale, Weight, sign_of
from pipwise.worths.stats import Stat
from pipwise.worths.steps import Move, is_comparable, step_of, verdict_of

_NEAR, _PATIENCE, _FARTHEST = 4, 12, 1024
"""A curve has so many steps, or goes on to so many while nothing changes. A match is sought no farther than this."""
_FALLEN = 0.5


class Climb:
    """The steps of one stat in one direction. They are counted from 1, whichever way that is."""

    def __init__(self, scale: Scale, stat: Stat, way: int) -> None:
        self.scale, self.stat, self.way = scale, stat, way
        self._end = _FARTHEST + 1
        """The first step that is known to have no figure."""
        self._now = stat.ladder.rung(0)

    def at(self, count: int) -> Weight | None:
        """None if it is out of range or fails, or there is no time."""
        if count >= self._end or not self.allows(count):
            return None
        is_known = not count or (self.stat, self.way * count) in self.scale.weights
        if not is_known and (count == 1 or self.scale.budget.left < self.scale.seconds):
            return None
        try:
            weight = self.scale.weigh(self.stat, self.way * count)
            if is_comparable(weight, self.scale.present):
                return weight
        except PipwiseError:
            pass
        self._end = count
        return None

    def allows(self, count: int) -> bool:
        """Past the first step, what may be a count stays from 0 up, and what may be a chance stays from 0 to 1."""
        try:
            value = self.stat.ladder.rung(self.way * count)
        except OffTheLadderError:
            return False
        if count <= 1 or not self.stat.ladder.size or self.stat.ladder.has_range:
            return True
        return bool((value >= 0 or self._now < 0) and (value <= 1 or not 0 < self._now < 1))

    def run(self) -> list[Weight]:
        """The present weight, and those known so far, up to the first gap."""
        found = [self.scale.present]
        while (self.stat, self.way * len(found)) in self.scale.weights and (weight := self.at(len(found))):
            found.append(weight)
        return found

    def signs(self) -> list[int | None]:
        return [self.scale.gap(new, old).sign for old, new in pairwise(self.run())]

    @property
    def pull(self) -> int:
        """Which way it first moves the score, or 0 if it is not known to."""
        signs = (self.scale.gap(weight, self.scale.present).sign for weight in self.run()[1:])
        return next(filter(None, signs), 0)

    def extend(self) -> bool:
        """Take one more step, if its curve needs one."""
        signs = self.signs()
        is_stalled = bool(signs) and (signs[-1] == 0 or (0 in signs and len(list(filter(None, signs))) < 2))
        return len(signs) < (_PATIENCE if is_stalled else _NEAR) and self.at(len(signs) + 1) is not None

    def curve(self) -> Curve:
        run, sign = self.run(), self.scale.question.aim.sign
        steps = tuple(step_of(self.scale, self.stat, self.way * count) for count in range(1, len(run)))
        gains = tuple(verdict_of(self.scale.gap(new, old), sign) for old, new in pairwise(run))
        return Curve(self.stat.name, steps, gains, self._shape(run), self._has_end(run))

    def _has_end(self, run: list[Weight]) -> bool:
        try:
            self.stat.ladder.rung(self.way * len(run))
        except OffTheLadderError:
            return True
        return False

    def _shape(self, run: list[Weight]) -> Shape:
        gaps, signs = [self.scale.gap(new, old) for old, new in pairwise(run)], self.signs()
        if all(sign == 0 for sign in signs):
            return "flat"
        if signs[0] == 0:
            return "late"
        if not signs[0]:
            return "steady"
        if -signs[0] in signs:
            return "peak"
        if 0 in signs and any(signs[signs.index(0) :]):
            return "stairs"
        (least, _), (_, most) = gaps[0].sizes(), gaps[-1].sizes()
        return "falling" if most < _FALLEN * least else "steady"

    def match(self, move: Move) -> Rate | None:
        """How far it must go to do as much as `move`. None if it is not known to do anything of the kind."""
        scale, goal = self.scale, self.scale.weigh(*move)
        pull = sign_of(self._change(goal))

        def standing(count: int) -> int | None:
            """1 past the goal, 0 at it, -1 short of it, and None if that is open."""
            sign = scale.gap(self._known(count), goal).sign
            return sign and sign * pull

        def step(count: int) -> Step | None:
            return step_of(scale, self.stat, self.way * count) if count else None

        tried, of = self._search(standing, pull), step_of(scale, *move)
        if enough := next((count for count in tried if standing(count) in (0, 1)), 0):
            short = max((count for count in tried if count < enough and standing(count) == -1), default=0)
            is_equal = standing(enough) == 0
            about = self._amount(enough) if is_equal else self._between(goal, [0, *tried[: tried.index(enough) + 1]])
            return Rate(of, step(short), step(enough), about, is_equal)
        is_cut_short = tried[-1] < _NEAR and self.allows(tried[-1] + 1)
        if is_cut_short or any(standing(count) is None for count in tried):
            return None
        return Rate(
            of, step(max(tried, key=lambda count: pull * round(self._change(self._known(count)), 12))), None, None
        )

    def _known(self, count: int) -> Weight:
        return self.scale.weigh(self.stat, self.way * count)

    def _change(self, weight: Weight) -> float:
        return self.scale.gap(weight, self.scale.present).change

    def _amount(self, count: int) -> float | None:
        """What so many steps add to a number."""
        return float(self.stat.ladder.rung(self.way * count) - self._now) if self.stat.ladder.kind == "number" else None

    def _search(self, standing: Callable[[int], int | None], pull: int) -> list[int]:
        """Step by step at first, then by doubling while that helps, and then by halving. It gives the steps weighed."""
        tried, count = [0], 1
        while count > tried[-1] and (weight := self.at(count)):
            is_spent = count > _PATIENCE and self.scale.gap(weight, self._known(tried[-1])).sign != pull
            tried.append(count)
            if is_spent or standing(count) in (0, 1):
                break
            count = count + 1 if count < _PATIENCE else self._farthest(count)
        if standing(tried[-1]) in (0, 1):
            low, high = tried[-2:]
            while high - low > 1 and self.at(middle := (low + high) // 2):
                tried.append(middle)
                low, high = (low, middle) if standing(middle) in (0, 1) else (middle, high)
        return sorted(tried[1:])

    def _farthest(self, count: int) -> int:
        """Twice as many steps, or as near to that as is allowed and in proportion to the present value."""
        size = self.stat.ladder.size
        most = min(2 * count, max(4 * _PATIENCE, int(2 * abs(self._now) / size)) if size else count)
        return next((more for more in range(most, count, -1) if self.allows(more)), count)

    def _between(self, goal: Weight, counts: list[int]) -> float | None:
        """Where the line through the steps crosses the goal. None for a die, or if a step on the way buys nothing."""
        points = [(amount, self._known(count)) for count in counts if (amount := self._amount(count)) is not None]
        if any(self.scale.gap(new, old).sign == 0 for (_, old), (_, new) in pairwise(points)):
            return None
        for (low, old), (high, new) in pairwise(points):
            before, after = self._change(old) - self._change(goal), self._change(new) - self._change(goal)
            if before * after <= 0 and before != after:
                return low + (high - low) * before / (before - after)
        return None
