"""A kernel: choices and chances where each side has a score, by the rules of `solvers/seats`.

A loop is swept with every side picking its best. If every way round passes through the loop's last node, that node's
values are found by Newton's method. The last sweep gives the bound: what is amiss in one step, times the most steps
that play can take by options that are nearly best. Any other option loses more than that could win.

A pick below 0 is the place in `mixes` of the chance of each of the node's edges, counted back from -1.
"""

from pipwise.graph import CHANCE, CHOICE, END, OPEN, REVEAL
from pipwise.jit.language import F64, Struct, prefetch
from pipwise.solvers.arithmetic import NEAR, ROUNDING, UNDERFLOW
from pipwise.solvers.native.work import MOST_SWEEPS, MOST_VISITS, Work, __member
from pipwise.solvers.seats.stakes import SAME

SEATS = HAS_GAINS = 0
"""How many sides there are, and whether any edge scores. Both are set for each graph."""

MOST_TRIES, STRICT_TRIES = 14, 7
SCALE, LARGEST_GAIN, SIZE, REGRET, CHANGE, MORE_STEPS, UNSETTLED, FIGURES = range(8)
"""`SIZE` is the largest value so far with the largest gain. Those after it are the most of each in one sweep."""


class Seats(Struct):
    work: Work
    values: F64
    gains: F64
    """Both have a number for each side."""
    floors: F64
    guesses: F64
    sums: F64
    figures: F64
    used: int
    """How much of `mixes`."""
    contested: int
    """A choice in the last loop at which more than one side chooses, if there is any."""
    stop: int


def backward(s: Seats) -> int:
    """Solve the components from `last` on. Gives 1 at one that is left to Python."""
    w = s.work
    while w.last < w.ordered and not s.stop:
        w.first = w.last
        while w.order[w.last] >= 0:
            w.last += 1
        w.last += 1
        kind = w.kinds[__member(w, w.first)]
        if kind != END and kind != OPEN and not _solve_component(s, w):
            return 1
    return 0


def _solve_component(s: Seats, w: Work) -> bool:
    inherited, widest, has_hub, is_loop, chooser = 0.0, 0, True, False, 0
    for place in range(w.first, w.last):
        node = __member(w, place)
        if w.kinds[node] == REVEAL:
            return False
        if w.kinds[node] >= CHOICE:
            s.contested, chooser = node if chooser and chooser != w.kinds[node] else s.contested, w.kinds[node]
        widest, w.spare[place - w.first] = max(widest, w.starts[node + 1] - w.starts[node]), 0.0
        for edge in range(w.starts[node], w.starts[node + 1]):
            prefetch(s.values, w.targets[edge] * SEATS)
            there = w.places[w.targets[edge]] - 1
            if there < w.first:
                inherited = max(inherited, w.errors[w.targets[edge]])
            elif there >= place:
                has_hub, is_loop = has_hub and there == w.last - 1, True
    if not is_loop:
        _sweep(s, w, w.last, False)
        s.figures[CHANGE] = 0.0
    elif not (_settle_hub(s, w) if has_hub else _settle(s, w)):
        return False
    steps = 0.5
    for inner in range(w.last - w.first if is_loop else 0):
        steps = max(steps, w.spare[inner])
    amiss = s.figures[CHANGE] + s.figures[REGRET] + ROUNDING * (widest + 3) * s.figures[SIZE]
    for place in range(w.first, w.last):
        w.errors[__member(w, place)] = inherited + 2 * steps * amiss + UNDERFLOW
    return not is_loop or 4 * steps * amiss < NEAR * s.figures[SCALE]


def _settle(s: Seats, w: Work) -> bool:
    for _ in range(max(MOST_SWEEPS, MOST_VISITS // (w.last - w.first))):
        _sweep(s, w, w.first, True)
        if (not s.figures[UNSETTLED] and s.figures[MORE_STEPS] < 0.5) or s.stop:
            return True
    return False


def _settle_hub(s: Seats, w: Work) -> bool:
    own, hub, steps = w.last - 1 - w.first, __member(w, w.last - 1) * SEATS, 1.0
    for side in range(SEATS):
        s.guesses[side] = s.values[__member(w, w.first - 1) * SEATS + side] if w.first else 0.0
    for tries in range(MOST_TRIES):
        for side in range(SEATS):
            s.values[hub + side] = s.guesses[side]
        w.slopes[own], w.spare[own] = 1.0, steps
        _sweep(s, w, w.last - 1, True)
        is_near = tries >= STRICT_TRIES and s.figures[CHANGE] <= 32 * ROUNDING * s.figures[SIZE]
        if (is_near or not s.figures[UNSETTLED]) and s.figures[MORE_STEPS] < 0.5:
            return True
        leak = 1 - w.slopes[own]
        if not leak > 0:
            break
        steps += max(0.0, w.spare[own] - steps) / leak
        for side in range(SEATS):
            guess = s.guesses[side]
            better = guess + (s.values[hub + side] - guess) / leak
            s.guesses[side] = better if abs(better) > NEAR * abs(guess) else 0.0  # So that 0 comes out exactly.
    return False


def __worth_to(s: Seats, w: Work, edge: int, side: int) -> float:
    value = s.values[w.targets[edge] * SEATS + side]
    return value + s.gains[w.labels[edge] * SEATS + side] if HAS_GAINS else value


def __add_edge(s: Seats, w: Work, edge: int, share: float) -> int:
    """Add its worths to `sums`. Gives the place of its target in the component, which is below 0 outside."""
    for side in range(SEATS):
        s.sums[side] += share * __worth_to(s, w, edge, side)
    return w.places[w.targets[edge]] - 1 - w.first


def __share_of(w: Work, node: int, edge: int) -> float:
    if w.kinds[node] == CHANCE:
        return w.chances[w.labels[edge]]
    pick = w.picks[node]
    return w.mixes[edge - w.starts[node] - 1 - pick] if pick < 0 else 1.0 if edge - w.starts[node] == pick else 0.0


def _sweep(s: Seats, w: Work, watched: int, is_loop: bool) -> None:
    """Changes are noted from the place `watched` on."""
    figures, first, sums = s.figures, w.first, s.sums
    figures[REGRET] = figures[CHANGE] = figures[MORE_STEPS] = figures[UNSETTLED] = size = 0.0
    for place in range(first, w.last):
        node = __member(w, place)
        start, end, steps, slope = w.starts[node], w.starts[node + 1], 0.0, 0.0
        for side in range(SEATS):
            sums[side] = 0.0
        if w.kinds[node] == CHANCE:
            for edge in range(start, end):
                chance = w.chances[w.labels[edge]]
                inner = __add_edge(s, w, edge, chance)
                if inner >= 0:
                    slope, steps = slope + chance * w.slopes[inner], steps + chance * w.spare[inner]
        else:
            steps = __choose(s, w, node, is_loop)
            if w.picks[node] >= 0:
                start += w.picks[node]
                end = start + 1
            for edge in range(start, end):
                share = __share_of(w, node, edge)
                inner = __add_edge(s, w, edge, share)
                slope += share * w.slopes[inner] if inner >= 0 else 0.0
        for side in range(SEATS if place >= watched else 0):
            change = abs(sums[side] - s.values[node * SEATS + side])
            figures[CHANGE] = max(figures[CHANGE], change)
            figures[UNSETTLED] += not change <= 32 * ROUNDING * (abs(sums[side]) + s.floors[side])
        for side in range(SEATS):
            s.values[node * SEATS + side], size = sums[side], max(size, abs(sums[side]))
        if place >= watched:
            figures[MORE_STEPS] = max(figures[MORE_STEPS], steps + 1 - w.spare[place - first])
        w.slopes[place - first], w.spare[place - first] = slope, steps + 1
    figures[SIZE] = max(figures[SIZE], size + figures[LARGEST_GAIN])


def __choose(s: Seats, w: Work, node: int, is_loop: bool) -> float:
    """As `Stakes.mix_at_choice`. Gives the most steps that follow an option that is nearly best."""
    start, end, side = w.starts[node], w.starts[node + 1], w.kinds[node] - CHOICE
    best = __worth_to(s, w, start, side)
    for edge in range(start + 1, end):
        best = max(best, __worth_to(s, w, edge, side))
    least, ties, pick, steps = best - SAME * (abs(best) + s.floors[side]), 0, start, 0.0
    for edge in range(start, end):
        worth = __worth_to(s, w, edge, side)
        if worth >= least:
            pick, ties, s.figures[REGRET] = pick if ties else edge, ties + 1, max(s.figures[REGRET], best - worth)
        if is_loop and worth >= best - NEAR * s.figures[SCALE] and w.places[w.targets[edge]] > w.first:
            steps = max(steps, w.spare[w.places[w.targets[edge]] - 1 - w.first])
    if w.picks[node] < 0 or (ties > 1 and (is_loop or _differ(s, w, node, least, pick))):
        if w.picks[node] >= 0:
            w.picks[node], s.used = -1 - s.used, s.used + end - start
        for edge in range(start, end):
            w.mixes[edge - start - 1 - w.picks[node]] = 1 / ties if __worth_to(s, w, edge, side) >= least else 0.0
    else:
        w.picks[node] = pick - start
    return steps


def _differ(s: Seats, w: Work, node: int, least: float, pick: int) -> bool:
    """Whether some side cares which of the best options is taken."""
    for edge in range(pick + 1, w.starts[node + 1]):
        if __worth_to(s, w, edge, w.kinds[node] - CHOICE) >= least:
            for side in range(SEATS):
                one, other = __worth_to(s, w, edge, side), __worth_to(s, w, pick, side)
                if abs(one - other) > SAME * (abs(max(one, other)) + s.floors[side]):
                    return True
    return False


def __push(w: Work, node: int) -> None:
    """Takes the place of the one in `forward`."""
    mass = w.pending[node]
    if mass:
        w.pending[node] = 0.0
        w.visits[node] += mass
        for edge in range(w.starts[node], w.starts[node + 1]):
            w.pending[w.targets[edge]] += mass * __share_of(w, node, edge)
