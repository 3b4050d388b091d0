"""Finds mixes with which no picker would rather do otherwise, whatever the worths of the options depend on.

It follows the logit equilibria (McKelvey and Palfrey, 1995) from even mixes towards ever sharper ones, by arc length as
Turocy (2005) does, and then finishes by Newton's method on the options that are left. Pickers who are alike get the
same mix. Gambit does this too, but its licence does not fit ours.

Where worths all but tie, that path needs more digits than floats have. Newton's method then starts from other mixes.
If that fails too, the nearest miss may do, since the bound is worked out from what each side could gain.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from pipwise.solvers.seats.worths import Floats, Worths

_MOST_STEPS, _FIRST_FINISH, _SHARPEST, _FRESH_STARTS = 2_000, 8.0, 1e6, 400
_AT_WORST = 1e6
_IN_USE = (0.02, 1e-4)
"""An option is left if it has such a share of its picker's likeliest."""


class Pickers:
    """A picker is one side at one pause."""

    def __init__(self, worths: Worths, slack: float) -> None:
        self._worths, self._slopes, self._slack, sizes = worths.at, worths.slopes, slack, worths.sizes
        self._owners = np.repeat(np.arange(len(sizes)), sizes)
        self._starts = np.cumsum([0, *sizes[:-1]])
        self._nearest: tuple[float, list[Floats] | None] = _AT_WORST * slack, None
        self._rivals = self._owners == self._owners[:, None]

    def equilibrium(self, guess: Floats | None = None) -> list[Floats] | None:
        """The mix of each picker, at which none could gain more than the slack or, failing that, little more."""
        for attempt in self._attempts(guess):
            with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
                if (found := attempt()) is not None:
                    return np.split(found, self._starts[1:])
        return self._nearest[1]

    def _attempts(self, guess: Floats | None) -> Iterator[Callable[[], Floats | None]]:
        if guess is not None:
            yield partial(self._finished, guess, 0)
        yield self._traced
        lots = np.random.RandomState(0)  # Its numbers are the same in every version of NumPy.
        for _ in range(_FRESH_STARTS // len(self._owners)):
            yield partial(self._finished, lots.random_sample(len(self._owners)) ** 3, _IN_USE[0])

    def _each(self, join: np.ufunc, figures: Floats) -> Floats:
        """For each option, the sum or the like over its picker's."""
        return join.reduceat(figures, self._starts)[self._owners]

    def _normal(self, weights: Floats) -> Floats:
        return weights / self._each(np.add, weights)

    def _traced(self) -> Floats | None:
        even = self._normal(np.ones(len(self._owners)))
        worths, tilted = self._worths(even), self._worths(self._normal(1 + np.arange(len(even)) % 3))
        scale = max(np.max(self._each(np.maximum, each) - each) for each in (worths, tilted)) or 1.0

        def chances(point: Floats) -> Floats:
            return self._normal(np.exp(point[:-1] - self._each(np.maximum, point[:-1])))

        def leads(worths: Floats) -> Floats:
            return (worths - worths[self._starts][self._owners]) / scale

        def misfit(point: Floats) -> Floats:
            return point[:-1] - point[-1] * leads(self._worths(chances(point)))

        def misfit_slopes(point: Floats) -> Floats:
            now = chances(point)
            inner = leads(self._slopes(now)) @ (np.diag(now) - self._rivals * np.outer(now, now))
            return np.column_stack([np.eye(len(now)) - point[-1] * inner, -leads(self._worths(now))])

        point, step, finish_at = np.zeros(len(even) + 1), 0.3, _FIRST_FINISH
        heading = np.eye(len(point))[-1]
        for _ in range(_MOST_STEPS):
            slopes = np.vstack([misfit_slopes(point), heading])
            heading = np.linalg.lstsq(slopes, np.eye(len(point))[-1], rcond=1e-12)[0]
            slopes[-1] = heading = heading / np.linalg.norm(heading)
            back = np.linalg.pinv(slopes, 1e-12)[:, :-1]
            while (reached := _corrected(misfit, point + step * heading, back)) is None:
                if (step := step / 2) < 1e-9:
                    return self._finished(chances(point), _IN_USE[0])
            point, step = reached, step * 1.6
            if point[-1] > finish_at:
                finish_at = 2 * point[-1]
                for least in _IN_USE:
                    if (found := self._finished(chances(point), least)) is not None:
                        return found
            if not 0 <= point[-1] < _SHARPEST:
                break
        return None

    def _finished(self, chances: Floats, least: float) -> Floats | None:
        """Make the options in use worth the same, dropping one that falls below 0 and adding one that does better."""
        used = chances > least * self._each(np.maximum, chances)
        for _ in range(2 + len(chances)):
            chances = self._levelled(self._normal(np.where(used, np.maximum(chances, 1e-3), 0)), used)
            if not np.all(np.isfinite(chances)):
                return None
            if np.min(chances[used]) < 1e-12:
                used[np.argmin(np.where(used, chances, 1))] = False
                continue
            worths = self._worths(chances := self._normal(chances))
            regrets = worths - self._each(np.add, chances * worths)
            if np.max(regrets) <= self._slack:
                return chances
            if np.max(regrets) < self._nearest[0]:
                self._nearest = np.max(regrets), np.split(chances, self._starts[1:])
            if used[worst := np.argmax(regrets)]:
                rivals = used & self._rivals[worst]
                used[np.argmin(np.where(rivals, regrets, np.inf))] = False
            used[worst] = True
        return None

    def _levelled(self, chances: Floats, used: Floats) -> Floats:
        """Each step is the shortest that would do, so what need not change does not."""
        free = used & (self._each(np.add, used * 1) > 1)

        def placed(part: Floats) -> Floats:
            whole = chances.copy()
            whole[free] = part
            return whole + used * (1 - self._each(np.add, whole)) / self._each(np.add, used * 1)

        part, rivals = chances[free], self._rivals[free][:, free]
        centred = np.eye(len(part)) - rivals / rivals.sum(axis=0)
        for _ in range(25 * bool(free.any())):
            gap = centred @ self._worths(whole := placed(part))[free]
            if not np.max(np.abs(gap)) > self._slack / 16 or np.min(part) < -0.5:
                break
            move = np.linalg.lstsq(centred @ self._slopes(whole)[free][:, free] @ centred, gap, rcond=1e-10)[0]
            part = placed(part - move / max(1.0, 2 * np.max(np.abs(move))))[free]
        return placed(part)


def _corrected(misfit: Callable[[Floats], Floats], point: Floats, back: Floats) -> Floats | None:
    """The point, moved back to the path. None unless that is quick and sure."""
    last = 0.6
    for _ in range(8):
        move = back @ misfit(point)
        if not (length := np.linalg.norm(move)) < last:
            return None
        point, last = point - move, length * 0.6
        if length < 1e-5:
            return point
    return None
