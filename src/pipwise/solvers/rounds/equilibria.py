"""Finds best play for a round, by whichever method suits its size, and bounds it by each side's best reply.

A small round is a linear program for each side. A large one is learnt by regrets; for a tight bound or for fractions, the
programs are then held to the options that learning has left in use, which are few.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any
from weakref import WeakKeyDictionary

from pipwise.rounds import Round
from pipwise.solvers.arithmetic import Number, is_installed, nearest_float
from pipwise.solvers.cycles import NoFractionError
from pipwise.solvers.rounds import passes
from pipwise.solvers.rounds.highs import by_highs
from pipwise.solvers.rounds.layouts import Layout
from pipwise.solvers.rounds.profiles import Flow, Profile
from pipwise.solvers.rounds.programs import Program, TooLargeError
from pipwise.solvers.rounds.simplex import by_simplex

_SMALL, _MOST_TERMS, _TINY_PROGRAM = 4_000, 600_000, 60
"""The lines of a round that is not learnt first, the terms of a program, and the variables of one that needs no HiGHS."""

_FLOORS = (0.1, 0.01, 0.001, 0.0)
_ROUGH, _FINE = 1e-3, 1e-5
"""As shares of the stakes: the widest bound with which learning may give up, and the least that it aims at by itself."""

_PATIENCE, _PYTHON_PATIENCE = 1e10, 2e7
"""The work after which it does give up, in machine code and in Python."""

_MOST_ITERATIONS = 200_000
_REMEMBERED = 4
_DUST = 1e-11

NO_FRACTION = "a round with secrets is too large to be solved in fractions"


@dataclass(frozen=True)
class Played:
    """A round under some profile."""

    profile: Profile
    values: Sequence[Number]
    """What its exits were taken to be worth."""
    flow: Flow
    value: Number
    error: float
    """Neither side can get further from the value than this by playing otherwise."""

    @cached_property
    def cells(self) -> tuple[Any, Any]:
        """The worth of each cell, and its chance."""
        layout = self.profile.layout
        return layout.worths(self.values), layout.worths([layout.number(1)] * len(self.values), 0)


class Equilibria:
    """Those of one round. The same round often comes again with other stakes, so earlier answers are tried first."""

    def __init__(self, round_: Round) -> None:
        self._round = Round(round_.blocks)  # A copy, so that this does not keep the original in memory.
        self._known: dict[bool, list[Profile]] = {False: [], True: []}

    @cached_property
    def layout(self) -> Layout:
        return Layout(self._round, False)

    @cached_property
    def _exact_layout(self) -> Layout:
        return Layout(self._round, True)

    def within(self, values: Sequence[float], wanted: float, is_demanded: bool) -> Played:
        """With an error of no more than `wanted`. Unless that `is_demanded`, a large round may make do with more."""
        worths = self.layout.worths(values)
        wanted = max(wanted, 2 * self.layout.rounding(values))
        found = self._recalled(False, values, worths, wanted)
        if not found and self._round.sizes[-1] <= _SMALL:
            found = self._programmed(self.layout, values, worths, None)
        if not found or found.error > wanted:
            found = min(filter(None, [found, self._learnt(values, worths, wanted, is_demanded)]), key=_error)
        return self._remembered(False, found)

    def exactly(self, values: Sequence[Number]) -> Played:
        layout = self._exact_layout
        found = self._recalled(True, values, worths := layout.worths(values), 0)
        if not found and self._round.sizes[-1] > _SMALL:
            rough = self.within([nearest_float(value) for value in values], 0, False)
            found = (
                None
                if rough.profile.kernel and rough.error > _FINE * self._stakes(rough.values)
                else self._programmed(layout, values, worths, rough.profile)
            )
        for by_hand in (False, True):
            if not found or found.error:
                found = self._programmed(layout, values, worths, None, by_hand)
        if not found or found.error:
            raise NoFractionError(NO_FRACTION)
        return self._remembered(True, found)

    def _recalled(self, exact: bool, values: Sequence[Number], worths: Any, wanted: float) -> Played | None:
        tried = (played(profile, values, worths) for profile in self._known[exact])
        return next((each for each in tried if each.error <= wanted), None)

    def _remembered(self, exact: bool, found: Played) -> Played:
        others = [each for each in self._known[exact] if each is not found.profile]
        self._known[exact] = [found.profile, *others][:_REMEMBERED]
        return found

    def _stakes(self, values: Sequence[float]) -> float:
        """About as much as play can change the value by."""
        return (max(values) - min(values)) / 2 + self.layout.largest_gain

    def _programmed(
        self, layout: Layout, values: Sequence[Number], worths: Any, guide: Profile | None, by_hand: bool = False
    ) -> Played | None:
        """The programs' stakes run from 0 to about 1, which changes no strategy."""
        profile, least = Profile(layout), min(values)
        stakes = max(values) - least + layout.number(layout.largest_gain) or 1
        shifted = layout.worths([value - least for value in values])
        try:
            for side in self._round.sides:
                factor = layout.number(1 - 2 * side) / stakes
                program = Program(profile, side, [factor * each for each in shifted], guide, _MOST_TERMS)
                if by_hand or program.size <= _TINY_PROGRAM:
                    solution = by_simplex(program)
                    program.keep(solution if layout.exact else list(map(nearest_float, solution)), 0)
                elif is_installed("highspy") and (found := by_highs(program, layout.exact)):
                    program.keep(found, 0 if layout.exact else _DUST)
                else:
                    return None
        except TooLargeError:
            return None
        return played(profile, values, worths)

    def _learnt(self, values: Sequence[float], worths: Any, wanted: float, is_demanded: bool) -> Played:
        """The bound is looked at each time that the iterations have grown by a half."""
        profile, stakes = Profile(self.layout, _kernel()), self._stakes(values)
        patience, tried_at = _PATIENCE if profile.kernel else _PYTHON_PATIENCE, inf
        while True:
            for _ in range(max(10, profile.iterations // 2)):
                profile.learn(worths)
            found = _trimmed(profile, values, worths)
            if found.error <= wanted:
                return found
            if wanted < _FINE * stakes and found.error < min(_ROUGH * stakes, tried_at / 3):
                tried_at, polished = found.error, self._programmed(self.layout, values, worths, profile)
                if polished and polished.error <= wanted:
                    return polished
            is_tired = profile.work > patience and not is_demanded and found.error <= _ROUGH * stakes
            if is_tired or profile.iterations > _MOST_ITERATIONS:
                return found


def _error(found: Played) -> float:
    return found.error


def _kernel() -> Any:
    from pipwise.jit.loader import UnavailableError, load

    with suppress(UnavailableError):
        return load(passes)
    return None


def played(profile: Profile, values: Sequence[Number], worths: Any, replies: Sequence[Number] = ()) -> Played:
    """`replies` are what each side's best reply gets, if that is known."""
    flow, layout = profile.flow(), profile.layout
    value = flow.worth(values)
    high, low = replies or (profile.reply(0, worths), profile.reply(1, worths))
    if layout.exact:
        return Played(profile, values, flow, value, 0.0 if high == low else inf)
    return Played(profile, values, flow, value, max(high - value, value - low, 0.0) + layout.rounding(values))


def _trimmed(profile: Profile, values: Sequence[float], worths: Any) -> Played:
    """An average keeps traces of early mistakes. Each side drops as many as makes it safest."""
    replies = [0.0, 0.0]
    for side in (0, 1):
        tried = []
        for floor in _FLOORS:
            profile.set_floor(side, floor)
            tried.append(((1 - 2 * side) * profile.reply(1 - side, worths), floor))
            if len(tried) > 1 and tried[-1][0] <= tried[-2][0]:
                break
        sure, floor = max(tried)
        profile.set_floor(side, floor)
        replies[1 - side] = (1 - 2 * side) * sure
    return played(profile, values, worths, replies)


_equilibria: WeakKeyDictionary[Round, Equilibria] = WeakKeyDictionary()


def equilibria_of(round_: Round) -> Equilibria:
    return _equilibria.get(round_) or _equilibria.setdefault(round_, Equilibria(round_))
