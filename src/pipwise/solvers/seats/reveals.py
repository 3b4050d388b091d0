"""An equilibrium of one reveal.

Options that are always worse are struck out, and a side that does not care picks evenly. That may leave one way to
play. Otherwise it is the only equilibrium without mixing, if there is just one, and else the one that `logit` leads to.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from pipwise.solvers.arithmetic import NEAR, Number, nearest_float, rational
from pipwise.solvers.cycles import NoFractionError
from pipwise.solvers.matrices import Mix, solve_matrix
from pipwise.solvers.seats.logit import Pickers
from pipwise.solvers.seats.stakes import SAME, Vector, against, regret_at
from pipwise.solvers.seats.worths import Floats, Worths

IRRATIONAL = "the sides must mix their picks, and the chances with which they do can be irrational"

_SIMPLE = 10_000
_TRACE = 0.01


class Found(NamedTuple):
    mixes: list[Mix]
    may_have_others: bool


def solve_reveal(shape: Sequence[int], worths: Sequence[Vector], exact: bool) -> Found | None:
    """`worths` are those of the reveal's edges. None if no equilibrium is found."""
    floats = [[nearest_float(each) for each in worth] for worth in worths] if exact else worths
    found = _Game(np.array(floats).T.reshape(len(shape), *shape)).solved()
    return found._replace(mixes=_in_rationals(shape, worths, found.mixes)) if found and exact else found


class _Game:
    """`tables` has each side's worths. A side that is settled is left with one place on its axis."""

    def __init__(self, tables: Floats) -> None:
        self._tables = tables
        self._slacks = SAME * np.abs(tables).reshape(len(tables), -1).max(axis=1)
        self._options = [np.arange(size) for size in tables.shape[1:]]
        self._settled: dict[int, Mix] = {}

    def solved(self) -> Found | None:
        sides = range(len(self._tables))
        while any([self._narrowed(side) for side in sides if side not in self._settled]):  # noqa: C419
            pass
        left = [side for side in sides if side not in self._settled]
        tables = self._tables.reshape(len(sides), *(len(self._options[side]) for side in left))
        is_duel = len(left) == 2 and np.ptp(tables[left].sum(axis=0)) <= self._slacks[left].sum()
        if not (mixes := _as_duel(tables[left[0]]) if is_duel else self._contested(left, tables[left])) and left:
            return None
        for side, mix in zip(left, self._evened(left, tables, mixes or []), strict=True):
            self._settled[side] = {int(self._options[side][at]): float(share) for at, share in enumerate(mix) if share}
        is_felt = any(np.ptp(tables[side]) > self._slacks[side] for side in sides if side not in left)
        return Found([self._settled[side] for side in sides], bool(left) and (not is_duel or is_felt))

    def _evened(self, sides: list[int], tables: Floats, mixes: list[Floats]) -> list[Floats]:
        """Where equilibria lie side by side, a side picks evenly among its best options, or else drops mere traces."""

        def worths(mixes: list[Floats], at: int) -> Floats:
            table = np.moveaxis(tables, 1 + at, 1)
            for mix in reversed([*mixes[:at], *mixes[at + 1 :]]):
                table = table @ mix
            return table

        def stands(mixes: list[Floats]) -> bool:
            own = [worths(mixes, at)[side] for at, side in enumerate(sides)]
            return all(np.max(own[at]) - own[at] @ mixes[at] <= self._slacks[side] / 8 for at, side in enumerate(sides))

        for at, side in [*enumerate(sides)] * 2:
            each = worths(mixes, at)
            are_best = each[side] >= each[side].max() - self._slacks[side]
            matters = np.any(np.ptp(each[:, are_best], axis=1) > self._slacks)
            for weights in [are_best * 1.0] * bool(matters) + [mixes[at] * (mixes[at] > _TRACE * mixes[at].max())]:
                if stands(tried := [*mixes[:at], weights / weights.sum(), *mixes[at + 1 :]]):
                    mixes = tried
                    break
        return mixes

    def _narrowed(self, side: int) -> bool:
        """Settle the side, or strike out some of its options, if that can be done."""
        tables, options, slack = self._tables, self._options[side], self._slacks[side]
        own = np.moveaxis(tables[side], side, 0).reshape(len(options), -1)
        if np.ptp(own, axis=0).max() <= slack:
            spreads = np.ptp(tables, axis=1 + side).reshape(len(tables), -1).max(axis=1)
            options = options if np.any(spreads > self._slacks) else options[:1]
            self._settled[side] = dict.fromkeys(options.tolist(), 1 / len(options))
            self._tables = tables.mean(axis=1 + side, keepdims=True)
            return True
        kept = np.flatnonzero([not (own > row + slack).all(axis=1).any() for row in own])
        self._options[side], self._tables = options[kept], tables.take(kept, axis=1 + side)
        return len(kept) < len(options)

    def _contested(self, sides: list[int], tables: Floats) -> list[Floats] | None:
        if not sides:
            return None
        sizes, slacks = tables.shape[1:], self._slacks[sides]
        are_best = [table >= table.max(axis=at, keepdims=True) - slacks[at] for at, table in enumerate(tables)]
        pure = [
            [np.eye(size)[at] for size, at in zip(sizes, picks, strict=True)]
            for picks in np.argwhere(np.all(are_best, axis=0))[:2]
        ]
        if len(pure) == 1:
            return pure[0]
        spans = np.ptp(tables.reshape(len(sides), -1), axis=1)
        table = np.column_stack([tables.reshape(len(sides), -1).T / spans, np.zeros(tables[0].size)])
        worths = Worths([range(len(sides))], [sizes], table)
        return Pickers(worths, float(np.min(slacks / spans)) / 10).equilibrium() or next(iter(pure), None)


def _as_duel(table: Floats) -> list[Floats]:
    mixes = solve_matrix(table.tolist(), False)[2:]
    return [np.array([mix.get(at, 0.0) for at in range(size)]) for mix, size in zip(mixes, table.shape, strict=True)]


def simple_fractions(mix: Mix) -> Mix:
    """The nearest mix that has small denominators."""
    shares = {at: rational(Fraction(share).limit_denominator(_SIMPLE)) for at, share in mix.items()}
    return {at: share / sum(shares.values()) for at, share in shares.items() if share}


def _in_rationals(shape: Sequence[int], worths: Sequence[Vector], rough: list[Mix]) -> list[Mix]:
    """Where only two sides keep each other guessing, each one's mix solves linear equations."""
    mixes = list(map(simple_fractions, rough))
    if not regret_at(shape, worths, mixes):
        return mixes
    mixing = [side for side, mix in enumerate(rough) if len(mix) > 1]
    for pair in ((one, other) for one in mixing for other in mixing if one < other):
        tried = list(mixes)
        for side, other in (pair, pair[::-1]):
            tried[side] = _levelling(shape, worths, mixes, rough[side], side, other)
        if all(min(mix.values(), default=-1) > 0 for mix in tried) and not regret_at(shape, worths, tried):
            return tried
    raise NoFractionError(IRRATIONAL)


def _levelling(
    shape: Sequence[int], worths: Sequence[Vector], mixes: list[Mix], rough: Mix, side: int, other: int
) -> Mix:
    """The mix near `rough` against which the other side's best options are worth just the same."""
    from flint import fmpq_mat

    pure = ([*mixes[:side], {option: 1}, *mixes[side + 1 :]] for option in rough)
    rows = list(zip(*([worth[other] for worth in against(shape, worths, each, other)] for each in pure), strict=True))
    means = [
        sum(share * nearest_float(worth) for share, worth in zip(rough.values(), row, strict=True)) for row in rows
    ]
    best = [row for row, mean in zip(rows, means, strict=True) if mean >= max(means) - NEAR * max(map(abs, means))]
    equations: list[Any] = [[*(one - first for one, first in zip(row, best[0], strict=True)), 0] for row in best[1:]]
    reduced, rank = fmpq_mat([*equations, [1] * (len(rough) + 1)]).rref()
    shares: list[Number] = [mixes[side].get(option, rational(0)) for option in rough]
    for *factors, total in reduced.tolist()[:rank]:
        if (lead := next((at for at, factor in enumerate(factors) if factor), None)) is None:
            return {}
        shares[lead] = total - sum(factor * shares[at] for at, factor in enumerate(factors) if at > lead)
    return {option: share for option, share in zip(rough, shares, strict=True) if share}
