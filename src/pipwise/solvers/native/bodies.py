"""A kernel: solves the body of a shared node for one caller."""

from pipwise.graph import CHANCE, CHOICE, END, MENU_HEAD
from pipwise.jit.language import F64, I32, at
from pipwise.solvers.arithmetic import ROUNDING, UNDERFLOW
from pipwise.solvers.native.work import Work, __backup, __member, __worth


def _menu(w: Work, node: int) -> I32:
    return at(w.menus, w.picks[node])


def _body(w: Work, node: int) -> Work:
    body = w.body
    for _ in range(_menu(w, node)[0]):
        body = body.body
    return body


def _solve_body(w: Work, node: int, body: Work) -> bool:
    """Give the body's ends the values that they have for this caller, and work back to its start."""
    error = size = 0.0
    first, worths = w.starts[node], body.worths
    for edge in range(first, w.starts[node + 1]):
        worths[edge - first] = value = __worth(w, edge)
        if value != value:
            return False
        error, size = max(error, w.errors[w.targets[edge]]), max(size, abs(value))
    menu = _menu(w, node)
    choice = at(menu, MENU_HEAD)
    for end in range(body.ends):
        if menu[1]:
            body.values[body.exits[end]] = __best(worths, at(choice, 2), choice[1], choice[0])
            choice = at(choice, 2 + choice[1])
        else:
            body.values[body.exits[end]] = worths[end]
    if body.spare[0]:
        size = max(size, _work_back(body))
    else:
        _work_back_plainly(body)
    w.values[node] = body.values[0]
    w.errors[node] = error + ROUNDING * body.roundings * (size + body.spare[0]) + UNDERFLOW
    return True


def _work_back(body: Work) -> float:
    """Gives the largest size of a value."""
    size = 0.0
    for place in range(body.ordered):
        inner = __member(body, place)
        if body.kinds[inner] != END:
            body.values[inner] = value = __backup(body, inner)
            size = max(size, abs(value))
    return size


def _work_back_plainly(body: Work) -> None:
    """For a body in which nothing is scored, so that no value is larger than those at its ends."""
    values, weights = body.values, body.weights
    for place in range(body.ordered):
        inner = __member(body, place)
        first, last, kind = body.starts[inner], body.starts[inner + 1], body.kinds[inner]
        if kind == CHANCE:
            total, targets = 0.0, body.targets
            for edge in range(first, last):
                total += weights[edge] * values[targets[edge]]
            values[inner] = total
        elif kind != END:
            values[inner] = __best(values, at(body.targets, first), last - first, kind)


def __best(values: F64, places: I32, count: int, kind: int) -> float:
    best = values[places[0]]
    if kind == CHOICE:
        for option in range(1, count):
            best = max(best, values[places[option]])
    else:
        for option in range(1, count):
            best = min(best, values[places[option]])
    return best
