"""A kernel: the forward pass, which follows the strategy, and the search for ties along it."""

from pipwise.graph import CHANCE, CHOICE, END, MENU_HEAD, OPEN, REVEAL, SHARED
from pipwise.jit.language import at
from pipwise.solvers.arithmetic import NEAR, ROUNDING, TIE, UNDERFLOW
from pipwise.solvers.native.bodies import _body, _menu, _solve_body
from pipwise.solvers.native.work import MOST_SWEEPS, MOST_VISITS, Work, __member, __worth, _pick, _share


def forward(w: Work) -> int:
    """Push chance from the start through the strategy. Gives 1 if a loop holds on to it for too long."""
    w.pending[0] = 1.0
    last = w.ordered
    while last > 0:
        first = last - 1
        while first > 0 and w.order[first - 1] >= 0:
            first -= 1
        entered = _waiting(w, first, last)
        left, sweeps = entered, 0
        while left > ROUNDING / 8 * entered + UNDERFLOW:
            for back in range(first, last):
                __push(w, __member(w, first + last - 1 - back))
            left, sweeps = _waiting(w, first, last), sweeps + 1
            if (sweeps > max(MOST_SWEEPS, MOST_VISITS // (last - first)) and not w.roundings) or w.stop:
                return 1
        last = first
    return 0


def _waiting(w: Work, first: int, last: int) -> float:
    total = 0.0
    for place in range(first, last):
        total += w.pending[__member(w, place)]
    return total


def __push(w: Work, node: int) -> None:
    mass, first, kind = w.pending[node], w.starts[node], w.kinds[node]
    if not mass:
        return
    w.pending[node] = 0.0
    w.visits[node] += mass
    if kind == SHARED:
        _pass_body(w, node, _body(w, node), mass)
        return
    if kind >= CHOICE:
        w.pending[w.targets[first + w.picks[node]]] += mass
        return
    for edge in range(first, w.starts[node + 1]):
        w.pending[w.targets[edge]] += mass * (w.chances[w.labels[edge]] if kind == CHANCE else _share(w, node, edge))


def _pass_body(w: Work, node: int, body: Work, mass: float) -> None:
    _solve_body(w, node, body)
    for inner in range(body.size):
        body.visits[inner], value = 0.0, body.values[inner]
        if body.kinds[inner] >= CHOICE:
            _pick(body, inner, value, min(2 * w.errors[node], TIE * max(1.0, abs(value))))
    forward(body)
    menu = _menu(w, node)
    choice = at(menu, MENU_HEAD)
    for end in range(body.ends):
        place, value = end, body.values[body.exits[end]]
        if menu[1]:
            option = 2
            while abs(body.worths[choice[option]] - value) > min(2 * w.errors[node], TIE * max(1.0, abs(value))):
                option += 1
            place, choice = choice[option], at(choice, 2 + choice[1])
        w.pending[w.targets[w.starts[node] + place]] += mass * body.visits[body.exits[end]]


def next_tie(w: Work) -> int:
    """The next node from `first` on that has visits, and is a reveal or has best options that part ways.

    `matrix` holds the marks, if `fixed` says that there are any. Gives -1 at the end.
    """
    for node in range(w.first, w.size):
        kind = w.kinds[node]
        if not w.visits[node] or kind == CHANCE or kind == END or kind == OPEN:  # noqa: SIM109
            continue
        w.first = node + 1
        if kind == REVEAL:
            return node
        taken, value = w.targets[w.starts[node] + w.picks[node]], w.values[node]
        for edge in range(w.starts[node], w.starts[node + 1]):
            other = w.targets[edge]
            tied = other != taken and abs(__worth(w, edge) - value) <= min(
                2 * w.errors[node], TIE * max(1.0, abs(value))
            )
            if tied and (not w.fixed or abs(w.matrix[other] - w.matrix[taken]) > NEAR):
                return node
    return -1
