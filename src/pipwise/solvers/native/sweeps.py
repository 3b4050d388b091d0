"""A kernel: one loop, by Gauss-Seidel sweeps, with Aitken's extrapolation once the error shrinks at a steady rate.

Sweeps prove nothing, so the result is kept only if it passes the check of `replies.error_bound`, here for both sides at
once. That check fails wherever best play could go round for ever. A loop with a hub is first tried by a quicker way,
which must pass the same check.
"""

from pipwise.graph import CHANCE, CHOICE, REVEAL, SHARED
from pipwise.jit.language import prefetch
from pipwise.solvers.arithmetic import ACCEPTED, NEAR, ROUNDING, UNDERFLOW
from pipwise.solvers.native.hubs import _solve_round
from pipwise.solvers.native.work import MOST_SWEEPS, MOST_VISITS, Work, __backup, __member, __worth, _pick

MOST_LEAPS = 60
LEAD = 16
"""How many places ahead a node's edges are fetched."""

ENDLESS = float("inf")


def _loop(w: Work) -> bool:
    if w.fixed:
        return _sweep(w) >= 0
    # The hub can only be the first node that an edge leads back to. Those after it must need none that come before.
    inherited, hub, has_hub = 0.0, w.last - 1, True
    for place in range(w.first, w.last):
        node = __member(w, place)
        __look_ahead(w, place)
        if w.kinds[node] == REVEAL or w.kinds[node] == SHARED:
            return False
        for edge in range(w.starts[node], w.starts[node + 1]):
            other, there = w.targets[edge], w.places[w.targets[edge]] - 1
            if there < w.first:
                if w.values[other] != w.values[other]:
                    return False
                inherited = max(inherited, w.errors[other])
            elif place > hub:
                has_hub = has_hub and hub <= there and there < place
            elif there >= place:
                hub = min(hub, there)
    if has_hub and _accept(w, _solve_round(w, hub), inherited):
        return True
    scale = _sweep(w)
    return scale >= 0 and _count_steps(w, NEAR * scale) and _accept(w, scale, inherited)


def _accept(w: Work, scale: float, inherited: float) -> bool:
    """Give the loop its errors, if its values have settled and their bound is tight."""
    error = _bound(w) if scale >= 0 else ENDLESS
    if not error <= ACCEPTED * max(1.0, scale):
        return False
    for place in range(w.first, w.last):
        w.errors[__member(w, place)] = inherited + error
    return True


def __look_ahead(w: Work, place: int) -> None:
    """The nodes of a loop may lie far apart in memory."""
    if place + 2 * LEAD < w.ordered:
        node = __member(w, place + 2 * LEAD)
        prefetch(w.starts, node)
        prefetch(w.kinds, node)
        prefetch(w.places, node)
        prefetch(w.values, node)
        prefetch(w.errors, node)
        prefetch(w.picks, node)
        edge = w.starts[__member(w, place + LEAD)]
        prefetch(w.targets, edge)
        prefetch(w.labels, edge)


def _sweep(w: Work) -> float:
    """Leaps save most of the sweeps, but can throw a large loop off. It then starts again without them."""
    scale = _sweep_from_zero(w, MOST_LEAPS)
    return scale if scale >= 0 or w.stop else _sweep_from_zero(w, 0)


def _sweep_from_zero(w: Work, leaps: int) -> float:
    """Sweep until nothing moves, and give the largest value; -1 if that takes too long."""
    first, last = w.first, w.last
    before = rate = 0.0
    for place in range(first, last):
        w.values[__member(w, place)] = 0.0
    for _ in range(max(MOST_SWEEPS, MOST_VISITS // (last - first))):
        moved = scale = 0.0
        for place in range(first, last):
            node = __member(w, place)
            value = __backup(w, node)
            w.spare[place - first] = change = value - w.values[node]
            w.values[node] = value
            moved, scale = max(moved, abs(change)), max(scale, abs(value))
        if moved <= 2 * ROUNDING * scale + UNDERFLOW:
            return scale
        if w.stop:
            break
        now = moved / before if before else 1.0
        if abs(now - rate) < 0.02 * (1 - now) and leaps > 0:
            for place in range(first, last):
                w.values[__member(w, place)] += w.spare[place - first] * now / (1 - now)
            leaps -= 1
            moved = 0.0
        before, rate = moved, now
    return -1.0


def __steps(w: Work, edge: int) -> float:
    place = w.places[w.targets[edge]] - 1 - w.first
    return w.spare[place] if place >= 0 else 0.0


def _count_steps(w: Work, near: float) -> bool:
    """Put into `spare` about the most steps that nearly best play can spend in the loop."""
    first, last = w.first, w.last
    for place in range(first, last):
        w.spare[place - first] = 0.0
    for _ in range(MOST_SWEEPS):
        moved = 0.0
        for place in range(first, last):
            node = __member(w, place)
            later = 0.0
            for edge in range(w.starts[node], w.starts[node + 1]):
                if w.kinds[node] == CHANCE:
                    later += w.chances[w.labels[edge]] * __steps(w, edge)
                elif abs(__worth(w, edge) - w.values[node]) <= near:
                    later = max(later, __steps(w, edge))
            moved = max(moved, later + 1 - w.spare[place - first])
            w.spare[place - first] = later + 1
        if moved < 0.7 or w.stop:
            return True
    return False


def _bound(w: Work) -> float:
    """Pick each choice's option, and give a true bound on the loop's own error; ENDLESS if there is none."""
    least = longest = 0.0
    most = ENDLESS
    for place in range(w.first, w.last):
        node = __member(w, place)
        first, last, kind = w.starts[node], w.starts[node + 1], w.kinds[node]
        value, steps = w.values[node], w.spare[place - w.first]
        longest = max(longest, steps)
        if kind != CHANCE:
            best = __backup(w, node)
            _pick(w, node, best, 8 * ROUNDING * abs(best))
        worth = size = later = 0.0
        for edge in range(first, last):
            chance = w.chances[w.labels[edge]]
            worth += chance * __worth(w, edge)
            size += chance * (abs(w.values[w.targets[edge]]) + abs(w.gains[w.labels[edge]]))
            later += chance * __steps(w, edge)
            if kind == CHANCE and edge + 1 < last:
                continue
            rounding = ROUNDING * ((last - first if kind == CHANCE else 0) + 3) / 2
            excess = value - worth if kind == CHOICE + 1 else worth - value
            if kind == CHANCE or edge == first + w.picks[node]:
                excess = abs(excess)
            excess += rounding * size + UNDERFLOW
            drop = steps - later - rounding * (steps + later)
            if drop > 0:
                least = max(least, excess / drop)
            elif excess >= 0:
                return ENDLESS
            elif drop < 0:
                most = min(most, excess / drop)
            worth = size = later = 0.0
    return 1.001 * least * longest if least <= most else ENDLESS
