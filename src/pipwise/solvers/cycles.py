"""Settles one loop: picks the method, refuses stalling, and makes the strategy tidy."""

from fractions import Fraction
from typing import NamedTuple

from pipwise.solvers.arithmetic import ACCEPTED, ROUNDING, Number, rational
from pipwise.solvers.chains import TrappedError
from pipwise.solvers.contests import Lead, best_mixes, both_leads, follow, refuse_stalling, spread
from pipwise.solvers.loops import EndlessError, Loop, Move, Strategy, UnsureError, blend, chain_of, toward_exit
from pipwise.solvers.matrices import Mix
from pipwise.solvers.replies import error_bound

Strategies = tuple[Strategy, Strategy]

_UNSETTLED = 1e-9

_IRRATIONAL = "play can come back to the same secret pick, and such a game's value can be irrational"


class NoFractionError(Exception):
    """No fraction was found for a value. Its text says why."""


class Settled(NamedTuple):
    values: list[Number]
    error: float
    strategies: Strategies


def settle(loop: Loop, contested: bool, hints: Strategies | None, noise: float = 0.0) -> Settled:
    """Values and strategies. `contested` says that both sides choose somewhere in the graph.

    `hints` are the strategies that floats found, and `noise` is the error in the values of the ways out.
    """
    sides = [side for side in (0, 1) if any(loop.options(node, side) > 1 for node in range(len(loop.grids)))]
    if len(sides) < 2:
        side = sides[0] if sides else 0
        idle = loop.uniform(1 - side)
        only = follow(loop, 1 - side, idle, hints and [next(iter(mix)) for mix in hints[side]])
        values, gap = only.reply.values, 0
        rounding = 0.0 if loop.exact else error_bound(only.moves, -1 if side else 1, only.reply)
        own: Strategy = [{at: 1} for at in only.reply.picks]
        strategies, leads = ((idle, own) if side else (own, idle)), {1 - side: only}
    else:
        pair = _exact_leads(loop, hints) if loop.exact and loop.secret else both_leads(loop, hints)
        values, (gap, rounding) = pair[0].reply.values, spread(loop, pair)
        strategies, leads = (pair[0].strategy, pair[1].strategy), dict(enumerate(pair))
    error = 0.0 if loop.exact else gap + rounding
    scale = 1 if loop.exact else max(1.0, *map(abs, values))
    if error > ACCEPTED * scale and not loop.secret:
        raise UnsureError
    if contested and sides:
        tolerance = rational(4 * noise) if loop.exact else 4 * (noise + error)
        refuse_stalling(leads, tolerance, gap > (tolerance if loop.exact else _UNSETTLED * scale))
    return Settled(values, error, _tidy(loop, values, error, strategies) if sides else strategies)


def _exact_leads(loop: Loop, hints: Strategies | None) -> tuple[Lead, Lead]:
    """Guess the mixes as simple fractions, and accept them if neither side's best reply gains anything."""
    if not hints:
        raise NoFractionError(_IRRATIONAL)
    first, second = ([_simple(mix) for mix in strategy] for strategy in hints)
    for _ in range(3):
        try:
            low, high = follow(loop, 0, first), follow(loop, 1, second)
        except EndlessError:
            break
        if low.reply.values == high.reply.values:
            return low, high
        guess = [_simplest(one, other) for one, other in zip(low.reply.values, high.reply.values, strict=True)]
        first, second = best_mixes(loop, guess)
    raise NoFractionError(_IRRATIONAL)


def _simple(mix: Mix) -> Mix:
    near = {at: Fraction(chance).limit_denominator(10**6) for at, chance in mix.items()}
    return {at: rational(chance / sum(near.values())) for at, chance in near.items() if chance}


def _simplest(low: Number, high: Number) -> Number:
    """The fraction with the smallest denominator from `low` to `high`, by their continued fractions."""
    low, high = sorted((low, high))
    wholes = []
    while low != high and (whole := low.ceil()) > high:
        wholes.append(whole - 1)
        low, high = 1 / (high - whole + 1), 1 / (low - whole + 1)
    found = low if low == high else low.ceil() + low - low
    for whole in reversed(wholes):
        found = whole + 1 / found
    return found


def _tidy(loop: Loop, values: list[Number], error: float, found: Strategies) -> Strategies:
    """Give each choice the first of its best options that makes progress, and check that this is as good."""
    tolerance = 0 if loop.exact else min(2 * error, 256 * ROUNDING * max(map(abs, values)))
    moves: list[list[Move]] = []
    options: dict[int, tuple[int, list[int]]] = {}
    for node, grid in enumerate(loop.grids):
        if (len(grid) > 1) == (len(grid[0]) > 1):
            mixes = found[0][node].items(), found[1][node].items()
            moves.append([blend((grid[row][column], p * q) for row, p in mixes[0] for column, q in mixes[1])])
            continue
        side, own = int(len(grid) == 1), [move for row in grid for move in row]
        worths = [move.worth(values) for move in own]
        best = min(worths) if side else max(worths)
        options[node] = side, [at for at, worth in enumerate(worths) if worth == best or abs(worth - best) <= tolerance]
        moves.append([own[at] for at in options[node][1]])
    picks = _progress(moves, [{node for node in options if options[node][0] == side} for side in (0, 1)])
    if len(picks) < len(moves):
        raise EndlessError("stall", [])
    tidied = list(found[0]), list(found[1])
    for node, (side, tied) in options.items():
        tidied[side][node] = {tied[picks[node]]: 1}
    if not loop.exact and tidied != found:
        chosen = [own[picks[node]] for node, own in enumerate(moves)]
        try:
            again = chain_of(chosen, False).values([move.gain for move in chosen])
        except TrappedError:
            raise UnsureError from None
        if max(abs(new - old) for new, old in zip(again, values, strict=True)) > 4 * error + tolerance:
            raise UnsureError
    return tidied


def _progress(moves: list[list[Move]], owned: list[set[int]]) -> dict[int, int]:
    """The first move at each node, except where play would then not end, or would end only if the other side let it."""
    wanted = dict.fromkeys(range(len(moves)), 0)
    for own, others in (owned, owned[::-1]) if all(owned) else ():
        fine = toward_exit([each[:1] if node in own else each for node, each in enumerate(moves)], (), others)
        if len(fine) < len(moves):
            wanted |= {node: at for node, at in toward_exit(moves, fine, others).items() if node in own}
    ending = {node: wanted[node] for node in toward_exit([[each[wanted[node]]] for node, each in enumerate(moves)])}
    return ending | toward_exit(moves, ending) if len(ending) < len(moves) else ending
