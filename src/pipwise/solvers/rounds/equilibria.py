"""Finds best play for a round, by whichever method suits its size, and bounds it by each side's best reply.

A small round is a linear program for each side. A large one is learnt by regrets; for a tight bound or for fractions,
the programs are then held to the options that learning has left in use, which are few.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any

from pipwise.rounds import Round
from pipwise.solvers.arithmetic import Number, is_installed, nearest_float
from pipwise.solvers.cycles import NoFractionError
from pipwise.solvers.rounds import passes
from pipwise.solvers.rounds.highs import by_highs
from pipwise.solvers.rounds.layouts import Layout
from pipwise.solvers.rounds.profiles import Flow, Profile
from pipwise.solvers.rounds.programs import Program, TooLargeError
from pipwise.solvers.rounds.simplex import by_simplex

_SMALL, _MOST_TERMS, _TINY_PROGRAM = 4_000, 600_000, 90
"""The lines of a round that is not learnt first, the terms of a program, and the bulk of one without HiGHS."""

_FLOORS = (0.1, 0.01, 0.001, 0.0)
_ROUGH, _FINE = 1e-3, 1e-5
"""As shares of the stakes: the widest bound at which learning may give up, and the least that it aims at alone."""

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
        self._round = round_

    @cached_property
    def layout(self) -> Layout:
        return Layout(self._round, False)

    @cached_property
    def exact_layout(self) -> Layout:
        return Layout(self._round, True)

    def within(self, values: Sequence[float], wanted: float, is_demanded: bool) -> Played:
        """With an error of no more than `wanted`. Unless that `is_demanded`, a large round may make do with more."""
        layout = self.layout
        worths, wanted = layout.worths(values), max(wanted, 2 * layout.rounding(values))
        if found := self._recalled(layout, values, worths, wanted, is_demanded):
            return found
        found = self._programmed(layout, values, worths, None) if self._round.sizes[-1] <= _SMALL else None
        if not found or found.error > wanted:
            learnt = self._learnt(values, worths, wanted, is_demanded)
            found = found if found and found.error < learnt.error else learnt
        return self._remembered(found)

    def exactly(self, values: Sequence[Number]) -> Played:
        layout = self.exact_layout
        if found := self._recalled(layout, values, worths := layout.worths(values), 0, True):
            return found
        rough = self.within(floats := [nearest_float(value) for value in values], 0, False)
        if rough.error <= _FINE * self._stakes(floats) + 2 * self.layout.rounding(floats):
            for guide, by_hand in ((rough.profile, False), (None, False), (None, True)):
                if (found := self._programmed(layout, values, worths, guide, by_hand)) and not found.error:
                    return self._remembered(found)
        raise NoFractionError(NO_FRACTION)

    def _recalled(
        self, layout: Layout, values: Sequence[Number], worths: Any, wanted: float, is_demanded: bool
    ) -> Played | None:
        """One that was learnt until patience ran out will do if learning afresh would stop there too."""
        for known in self._round.family[layout.exact]:
            found = played(Profile(layout, known.kernel, known), values, worths)
            if found.error <= wanted or (not is_demanded and self._is_tired(known, found)):
                return found
        return None

    def _is_tired(self, learner: Profile, found: Played) -> bool:
        patience = _PATIENCE if learner.kernel else _PYTHON_PATIENCE
        return bool(
            learner.iterations and learner.work > patience and found.error <= _ROUGH * self._stakes(found.values)
        )

    def _remembered(self, found: Played) -> Played:
        known = self._round.family[found.profile.layout.exact]
        known[:] = [found.profile, *known][:_REMEMBERED]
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
        dust = 0 if layout.exact else _DUST
        try:
            for side in self._round.sides:
                factor = layout.number(1 - 2 * side) / stakes
                program = Program(profile, side, [factor * each for each in shifted], guide, _MOST_TERMS)
                if by_hand or program.bulk <= _TINY_PROGRAM:
                    solution = by_simplex(program)
                    program.keep(solution if layout.exact else list(map(nearest_float, solution)), dust)
                elif is_installed("highspy") and (found := by_highs(program, layout.exact)):
                    program.keep(found, dust)
                else:
                    return None
        except TooLargeError:
            return None
        return played(profile, values, worths)

    def _learnt(self, values: Sequence[float], worths: Any, wanted: float, is_demanded: bool) -> Played:
        """The bound is looked at each time that the iterations have grown by a fifth."""
        profile, stakes, tried_at = Profile(self.layout, _kernel()), self._stakes(values), inf
        while True:
            for _ in range(max(20, profile.iterations // 5)):
                profile.learn(worths)
            found = _trimmed(profile, values, worths)
            if found.error <= wanted:
                return found
            if wanted < _FINE * stakes and found.error < min(_ROUGH * stakes, tried_at / 3):
                tried_at, polished = found.error, self._programmed(self.layout, values, worths, profile)
                if polished and polished.error <= wanted:
                    return polished
            if (not is_demanded and self._is_tired(profile, found)) or profile.iterations > _MOST_ITERATIONS:
                return found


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


def equilibria_of(round_: Round) -> Equilibria:
    equilibria: Equilibria = round_.equilibria or Equilibria(round_)
    round_.equilibria = equilibria
    return equilibria
