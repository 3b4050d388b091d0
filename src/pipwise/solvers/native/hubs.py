"""A kernel: a loop in which every way round passes through one node, the **hub**, by Newton's method.

Given the hub's value, one sweep that starts just after it must settle every other node. While the picks stay the same,
each value is a straight line in the hub's, whose slope is the chance of coming to the hub. This proves nothing.
"""

from pipwise.graph import CHANCE, CHOICE
from pipwise.solvers.arithmetic import NEAR, ROUNDING
from pipwise.solvers.native.work import Work, __member, __worth

MOST_TRIES = 12
STRICT_TRIES = 5
"""After these, the hub may move as much as rounding moves the largest value, and its steps may be rougher."""


def _solve_round(w: Work, place: int) -> float:
    """Find the values, and the steps as `_count_steps` does, from the hub at `place`.

    Gives the largest value; -1 if they do not settle. The first guess is the value that was found last.
    """
    hub, own = __member(w, place), place - w.first
    guess = w.values[__member(w, w.first - 1)] if w.first else 0.0
    if guess != guess:
        guess = 0.0
    steps, scale = 1.0, abs(guess)
    for tries in range(MOST_TRIES):
        w.values[hub], w.slopes[own], w.spare[own] = guess, 1.0, steps
        scale = max(_lines(w, place + 1, w.last, NEAR * scale), _lines(w, w.first, place + 1, NEAR * scale))
        change, more, leak = w.values[hub] - guess, w.spare[own] - steps, 1 - w.slopes[own]
        is_strict = tries < STRICT_TRIES
        if abs(change) <= 2 * ROUNDING * (abs(guess) if is_strict else scale) and abs(more) < (
            0.1 if is_strict else 0.5
        ):
            w.values[hub], w.spare[own] = guess, steps
            return scale
        if not leak > 0 or w.stop:
            break
        better, steps = guess + change / leak, steps + more / leak
        guess = better if abs(better) > NEAR * abs(guess) else 0.0  # So that a value of 0 comes out exactly.
    return -1.0


def _lines(w: Work, begin: int, stop: int, near: float) -> float:
    """Give these places their values, slopes and steps. Gives the largest value."""
    scale, first = 0.0, w.first
    for place in range(begin, stop):
        node = __member(w, place)
        start, end, kind = w.starts[node], w.starts[node + 1], w.kinds[node]
        value = slope = later = 0.0
        if kind == CHANCE:
            for edge in range(start, end):
                chance, inner = w.chances[w.labels[edge]], w.places[w.targets[edge]] - 1 - first
                value += chance * __worth(w, edge)
                if inner >= 0:
                    slope += chance * w.slopes[inner]
                    later += chance * w.spare[inner]
        else:
            value = __worth(w, start)
            for edge in range(start + 1, end):
                value = max(value, __worth(w, edge)) if kind == CHOICE else min(value, __worth(w, edge))
            for edge in range(start, end):
                gap, inner = abs(__worth(w, edge) - value), w.places[w.targets[edge]] - 1 - first
                if inner >= 0 and gap <= near:
                    later = max(later, w.spare[inner])
                    slope = slope if gap else w.slopes[inner]
        w.values[node], w.slopes[place - first], w.spare[place - first] = value, slope, later + 1
        scale = max(scale, abs(value))
    return scale
