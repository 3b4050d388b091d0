"""A kernel, which also runs as Python: mixes for many reveals among sides that each have a score.

It is predictive regret matching (Farina, Kroer and Sandholm, 2021), with all sides moving at once, so that those who
are alike mix alike. That is not sure to reach an equilibrium. Where it does not settle, the mean of its mixes is taken.
"""

from pipwise.jit.language import F64, I32, Struct
from pipwise.learn.batches import MOST_AT_REVEAL

MOST_ROUNDS, SETTLED = 200, 1e-3
"""It has settled if no side could gain this share of the widest span of worths."""


class Regrets(Struct):
    count: int
    sides: int
    starts: I32
    shapes: I32
    slacks: F64
    """For each reveal, the share of the widest span of worths below which a side would rather spread its picks."""
    worths: F64
    shares: F64
    mixes: F64
    """This and the next three have `MOST_AT_REVEAL` places for each side."""
    gains: F64
    regrets: F64
    sums: F64
    picks: I32
    before: F64
    """For each side, the chance that the sides before it make their `picks`."""


def match_regrets(r: Regrets) -> int:
    for reveal in range(r.count):
        cells = 1
        for side in range(r.sides):
            size = r.shapes[reveal * r.sides + side]
            cells *= size
            for option in range(side * MOST_AT_REVEAL, side * MOST_AT_REVEAL + size):
                r.mixes[option], r.regrets[option], r.sums[option] = 1 / size, 0.0, 0.0
        span, turn, is_settled = _span(r, r.starts[reveal], cells), 0, False
        while turn < MOST_ROUNDS and not is_settled:
            turn += 1
            _weigh(r, reveal, cells)
            is_settled = _respond(r, reveal, span, turn) <= SETTLED * span
        if not is_settled:
            for option in range(r.sides * MOST_AT_REVEAL):
                r.mixes[option] = r.sums[option] * 6 / (turn * (turn + 1) * (2 * turn + 1))
            _weigh(r, reveal, cells)
    return 0


def _span(r: Regrets, first: int, cells: int) -> float:
    span = 0.0
    for side in range(r.sides):
        low, high = r.worths[first * r.sides + side], r.worths[first * r.sides + side]
        for leaf in range(first, first + cells):
            low, high = min(low, r.worths[leaf * r.sides + side]), max(high, r.worths[leaf * r.sides + side])
        span = max(span, high - low)
    return span


def _weigh(r: Regrets, reveal: int, cells: int) -> None:
    """By the mixes, write the share of each leaf, and what each option gains."""
    for side in range(r.sides):
        for option in range(r.shapes[reveal * r.sides + side]):
            r.gains[side * MOST_AT_REVEAL + option] = 0.0
    for leaf in range(r.starts[reveal], r.starts[reveal] + cells):
        chance, after, carry = 1.0, 1.0, 1
        for side in range(r.sides):
            r.before[side] = chance
            chance *= r.mixes[side * MOST_AT_REVEAL + r.picks[side]]
        r.shares[leaf] = chance
        for back in range(r.sides):
            side = r.sides - 1 - back
            option = side * MOST_AT_REVEAL + r.picks[side]
            r.gains[option] += r.before[side] * after * r.worths[leaf * r.sides + side]
            after *= r.mixes[option]
            r.picks[side] += carry
            carry = 0
            if r.picks[side] == r.shapes[reveal * r.sides + side]:
                r.picks[side], carry = 0, 1


def _respond(r: Regrets, reveal: int, span: float, turn: int) -> float:
    """Move the mixes on, and give the most that a side could have gained."""
    most = 0.0
    for side in range(r.sides):
        first, size, mean, total = side * MOST_AT_REVEAL, r.shapes[reveal * r.sides + side], 0.0, 0.0
        for option in range(first, first + size):
            r.gains[option] -= r.slacks[reveal] * span * r.mixes[option]
            mean += r.mixes[option] * r.gains[option]
            r.sums[option] += turn * turn * r.mixes[option]
        for option in range(first, first + size):
            regret = r.gains[option] - mean
            most = max(most, regret)
            r.regrets[option] = max(0.0, r.regrets[option] + regret)
            r.gains[option] = max(0.0, r.regrets[option] + regret)
            total += r.gains[option]
        if total > 1e-9 * span and span > 0:
            for option in range(first, first + size):
                r.mixes[option] = r.gains[option] / total
    return most
