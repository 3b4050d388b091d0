"""A kernel: the backward pass, which gives each node its value, its bound and its pick."""

from pipwise.graph import CHANCE, CHOICE, END, OPEN, REVEAL, SHARED
from pipwise.jit.language import at
from pipwise.solvers.arithmetic import ROUNDING, TIE, UNDERFLOW
from pipwise.solvers.native.bodies import _body, _solve_body
from pipwise.solvers.native.simplex import _solve_matrix
from pipwise.solvers.native.sweeps import _loop
from pipwise.solvers.native.work import Work, __backup, __member, __worth, _pick

NOTHING = float("nan")


def backward(w: Work) -> int:
    """Solve components from `last` on. Gives 1 at one that Python must solve, and 0 at the end."""
    while w.last < w.ordered and not w.stop:
        w.first = last = w.last
        while w.order[last] >= 0:
            last += 1
        w.last = last + 1
        if not (_loop(w) if _is_loop(w) else _single(w, __member(w, last))):
            _hand_over(w)
            return 1
    return 0


def _hand_over(w: Work) -> None:
    """Leave Python no values, but the picks that look best so far, to start from."""
    for place in range(w.first, w.first if w.fixed else w.last):
        node = __member(w, place)
        if w.kinds[node] >= CHOICE:
            _pick(w, node, __backup(w, node), 0.0)
    for place in range(w.first, w.last):
        w.values[__member(w, place)] = NOTHING


def _is_loop(w: Work) -> bool:
    if w.last - w.first > 1:
        return True
    node = __member(w, w.first)
    for edge in range(w.starts[node], w.starts[node + 1]):  # noqa: SIM110
        if w.targets[edge] == node:
            return True
    return False


def _single(w: Work, node: int) -> bool:
    first, last, kind = w.starts[node], w.starts[node + 1], w.kinds[node]
    if kind == END or kind == OPEN:  # noqa: SIM109
        return True
    if kind == SHARED:
        return _solve_body(w, node, _body(w, node))
    best = 0.0 if kind == REVEAL and not w.fixed else __backup(w, node)
    error = size = 0.0
    for edge in range(first, first if w.fixed else last):
        value, gain = w.values[w.targets[edge]], w.gains[w.labels[edge]]
        doubt = w.errors[w.targets[edge]]
        if value != value:
            return False
        if kind == CHANCE:
            error += w.chances[w.labels[edge]] * doubt
            size += w.chances[w.labels[edge]] * (abs(value) + abs(gain))
            continue
        if gain:
            doubt += ROUNDING * (abs(gain) + abs(value))
        error = max(error, doubt if kind == REVEAL else doubt - abs(best - value - gain) / 2)
        if kind == REVEAL:
            w.matrix[edge - first + 2] = value + gain
    if size or (error and kind == CHANCE):
        error += ROUNDING * (last - first + 3) / 2 * (size + error) + UNDERFLOW
    if kind == REVEAL and not w.fixed:
        width = w.widths[w.picks[node]]
        if not _solve_matrix(w.matrix, (last - first) // width, width, at(w.mixes, w.picks[node]), w.names):
            return False
        best, error = w.matrix[0], error + w.matrix[1]
    elif kind != CHANCE and not w.fixed:
        _pick(w, node, best, min(2 * error, TIE * max(1.0, abs(best))))
    w.values[node] = best
    if not w.fixed:
        w.errors[node] = error
    return True


def mark_sure(w: Work) -> int:
    """Put a 1 in `waiting` for each choice whose pick is better than every other option, whatever the errors."""
    for node in range(w.size):
        if w.kinds[node] >= CHOICE:
            taken, sure = w.starts[node] + w.picks[node], 1
            for edge in range(w.starts[node], w.starts[node + 1]):
                other = w.targets[edge]
                doubt = w.errors[node] + w.errors[other]
                doubt += 2 * ROUNDING * (abs(w.values[other]) + abs(w.gains[w.labels[edge]]))
                same = other == w.targets[taken] and w.labels[edge] == w.labels[taken]
                if not same and abs(__worth(w, edge) - w.values[node]) <= doubt:
                    sure = 0
            w.waiting[node] = sure
    return 0
