"""How a pause at which policies have a say is laid out in nodes. Each node of it is a numbered *stage*.

Where one side has a share left to best play, the state is a chance between its fixed options and a free choice. Where
both have, at a reveal, neither may learn whether the other slips. So the state is a reveal of what they mean to pick,
and the slips are drawn after it. A reveal among more than two sides always goes that way.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod

from pipwise.dice.exact import Exact
from pipwise.graph import CHANCE, CHOICE, REVEAL, picks_at
from pipwise.language.pauses import Choice, Pause, Picks, Reveal
from pipwise.language.policies import Mix, Shares, filled, fixed_part
from pipwise.machine.answers import all_picks, choices_in

STATE, FREE = 0, 1
"""The pause itself, and the choice that is left to best play. Later stages are chances, and hold a pair of picks."""

_PAIRS = 2

Branch = tuple[Picks | int, Exact]
"""An answer to the pause or another of its stages, and the chance of it. Only a chance has both sorts."""


def branches(pause: Pause, played: Mapping[int, Shares], stage: int) -> tuple[int, list[Branch]]:
    """The kind of a stage's node, and its edges. `played` is what the policies say, by side."""
    choices = choices_in(pause)
    shares: list[Shares] = [played.get(each.side, {None: 1}) if len(each.options) > 1 else {0: 1} for each in choices]
    fixed, left = list(map(fixed_part, shares)), [each.get(None, 0) for each in shares]
    if len(choices) > 2:
        assert isinstance(pause, Reveal)
        return _among_many(pause, shares, free_options(choices, played), stage)
    if stage >= _PAIRS:
        assert isinstance(pause, Reveal)
        return CHANCE, _after_picking(pause, fixed, left, stage)
    free = [at for at, share in enumerate(left) if share]
    if not free:
        return CHANCE, _together(pause, fixed)
    if len(free) == 2:
        assert isinstance(pause, Reveal)
        pairs = (picks[::-1] if pause.first.side else picks for picks in all_picks(pause))
        return REVEAL, [(_stage(pause, row, column, False), 1) for row, column in pairs]
    (at,) = free
    if stage == STATE and fixed[at]:
        return CHANCE, [*_together(pause, fixed), (FREE, left[at])]
    kind, options = CHOICE + choices[at].side, range(len(choices[at].options))
    if isinstance(pause, Reveal):  # It picks without seeing what the other side's policy drew.
        return kind, [(_stage(pause, None if at else each, each if at else None, True), 1) for each in options]
    return kind, [((each,), 1) for each in options]


def free_options(choices: Sequence[Choice], played: Mapping[int, Shares]) -> tuple[int, ...]:
    """How many options each side is left to pick among."""
    return tuple(len(each.options) if None in played.get(each.side, {None: 1}) else 1 for each in choices)


def _among_many(pause: Reveal, shares: Sequence[Shares], shape: Sequence[int], stage: int) -> tuple[int, list[Branch]]:
    free = [side for side, size in enumerate(shape) if size > 1]
    if free and stage == STATE:
        return REVEAL if free[1:] else CHOICE + free[0], [(_PAIRS + at, 1) for at in range(prod(shape))]
    mixes = [filled(each, {pick: 1}) for each, pick in zip(shares, picks_at(stage - _PAIRS, shape), strict=True)]
    return CHANCE, _together(pause, mixes)


def _stage(pause: Reveal, row: int | None, column: int | None, is_final: bool) -> int:
    """None stands for a draw among the side's fixed options. Unless the pair `is_final`, either side may yet slip."""
    first, second = (0 if pick is None else pick + 1 for pick in (row, column))
    return _PAIRS + 2 * (first * _width(pause) + second) + is_final


def _width(pause: Reveal) -> int:
    return len(choices_in(pause)[1].options) + 1


def _after_picking(pause: Reveal, fixed: Sequence[Mix], left: Sequence[Exact], stage: int) -> list[Branch]:
    pair, is_final = divmod(stage - _PAIRS, 2)
    row, column = (pick - 1 if pick else None for pick in divmod(pair, _width(pause)))
    if is_final:
        pairs = zip((row, column), fixed, strict=True)
        return _together(pause, [_rescaled(mix) if pick is None else {pick: 1} for pick, mix in pairs])
    assert row is not None and column is not None
    slips: list[Branch] = [
        (_stage(pause, row, None, True), left[0] * (1 - left[1])),
        (_stage(pause, None, column, True), (1 - left[0]) * left[1]),
        (_stage(pause, None, None, True), (1 - left[0]) * (1 - left[1])),
    ]
    return _together(pause, [{row: left[0]}, {column: left[1]}]) + [each for each in slips if each[1]]


def _rescaled(mix: Mix) -> Mix:
    total = sum(mix.values())
    return {at: Fraction(chance, total) for at, chance in mix.items()}


def _together(pause: Pause, mixes: Sequence[Mix]) -> list[Branch]:
    """Each answer, where the sides draw apart. Side 0's mix comes first."""
    if isinstance(pause, Choice):
        return [((at,), chance) for at, chance in mixes[0].items()]
    assert isinstance(pause, Reveal)
    every = product(*(mixes[choice.side].items() for choice in pause))
    return [(tuple([at for at, _ in picks]), prod(chance for _, chance in picks)) for picks in every]
