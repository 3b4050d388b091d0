"""A kernel: the arrays that the native solvers share, and what one node is worth.

A value that is not a number stands for None.
"""

from pipwise.graph import CHANCE, CHOICE, REVEAL
from pipwise.jit.language import F64, I32, U8, Struct

MOST_SWEEPS = 1_500
MOST_VISITS = 3_000_000
"""A small loop may be swept more often, up to this many visits to its nodes. Past that, elimination is quicker."""


class Work(Struct):
    size: int
    kinds: U8
    starts: I32
    targets: I32
    labels: I32
    chances: F64
    gains: F64
    order: I32
    """The nodes, each component after those that it leads to. The last of each component is stored as `-1 - node`."""
    places: I32
    """Where each node stands in the order, counted from 1."""
    ordered: int
    waiting: I32
    values: F64
    errors: F64
    picks: I32
    """The option taken at a choice; for a reveal, where its mixes are; for a shared node, where its menu is."""
    mixes: F64
    """For each reveal: side 0's mix, then side 1's."""
    widths: I32
    """For each reveal, at the place of its mixes: how many options side 1 has."""
    visits: F64
    pending: F64
    """Chance that has reached a node, and has not yet been passed on."""
    spare: F64
    """A number for each node of the loop in hand."""
    slopes: F64
    """Likewise, in a loop with a hub."""
    matrix: F64
    names: I32
    fixed: int
    """Whether to follow the strategy that is there, and keep no bounds."""
    first: int
    """The component in hand stands in the order from `first` up to `last`."""
    last: int
    stop: int
    body: "Work"
    """The first of the graph's bodies; for a body, the next."""
    menus: I32
    exits: I32
    """A body's ends."""
    ends: int
    """How many they are."""
    weights: F64
    """The chance of each of a body's edges."""
    worths: F64
    """For a body, what each edge of the caller in hand is worth."""
    roundings: int
    """The most roundings that a value goes through in a body. Above 0 in a graph that has bodies."""


def __member(w: Work, place: int) -> int:
    node = w.order[place]
    return node ^ (node >> 63)


def __worth(w: Work, edge: int) -> float:
    return w.values[w.targets[edge]] + w.gains[w.labels[edge]]


def __backup(w: Work, node: int) -> float:
    first, last, kind = w.starts[node], w.starts[node + 1], w.kinds[node]
    total = 0.0
    if kind == CHANCE:
        for edge in range(first, last):
            total += w.chances[w.labels[edge]] * __worth(w, edge)
    elif w.fixed:
        for edge in range(first, last):
            share = _share(w, node, edge)
            if share:
                total += share * __worth(w, edge)
    else:
        total, side = __worth(w, first), kind - CHOICE
        for edge in range(first + 1, last):
            total = max(total, __worth(w, edge)) if side == 0 else min(total, __worth(w, edge))
    return total


def _share(w: Work, node: int, edge: int) -> float:
    """The chance that the strategy goes along an edge of a choice or reveal."""
    option, pick = edge - w.starts[node], w.picks[node]
    if w.kinds[node] != REVEAL:
        return 1.0 if option == pick else 0.0
    width = w.widths[pick]
    height = (w.starts[node + 1] - w.starts[node]) // width
    return w.mixes[pick + option // width] * w.mixes[pick + height + option % width]


def _pick(w: Work, node: int, best: float, tolerance: float) -> None:
    for edge in range(w.starts[node], w.starts[node + 1]):
        if abs(__worth(w, edge) - best) <= tolerance:
            w.picks[node] = edge - w.starts[node]
            return
