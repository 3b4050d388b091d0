"""A kernel: the order of a graph's strongly connected components."""

from pipwise.jit.language import I32, Struct, prefetch
from pipwise.solvers.native.work import Work

FIRST_NUMBER = -(1 << 31)


class Ordering(Struct):
    """A search that can be taken up again. Until a node has its place, `places` holds a number below 0 for it."""

    work: Work
    path: I32
    """For each node on the way down: the node, its next edge and its number."""
    depth: int
    waiting: I32
    waiters: int
    met: int
    most: int
    """The search stops once it has met so many nodes."""
    done: int
    """How many nodes have their places."""


def arrange(o: Ordering) -> int:
    """Tarjan's algorithm, as Pearce (2016) lays it out, so that each component is in the order of finishing."""
    low, order, starts, targets, path = o.work.places, o.work.order, o.work.starts, o.work.targets, o.path
    depth, waiters, met, done = o.depth, o.waiters, o.met, o.done
    if not met:
        path[0], path[1], path[2], low[0], depth, met = 0, starts[0], FIRST_NUMBER, FIRST_NUMBER, 3, 1
    while depth > 0 and met < o.most:
        depth -= 3
        node, edge, number = path[depth], path[depth + 1], path[depth + 2]
        least, last = low[node], starts[node + 1]
        while edge < last and low[targets[edge]]:
            least = min(least, low[targets[edge]])
            edge += 1
        low[node] = least
        if edge < last:
            other, number = targets[edge], FIRST_NUMBER + met
            path[depth + 1], path[depth + 3], path[depth + 4], path[depth + 5] = edge, other, starts[other], number
            low[other], depth, met = number, depth + 6, met + 1
            for onward in range(starts[other], starts[other + 1]):
                prefetch(low, targets[onward])
                prefetch(targets, starts[targets[onward]])
        elif least < number:
            o.waiting[waiters] = node
            waiters += 1
        else:
            below = waiters
            while below > 0 and low[o.waiting[below - 1]] >= number:
                below -= 1
            for place in range(below, waiters):
                order[done], low[o.waiting[place]] = o.waiting[place], done + 1
                done += 1
            order[done], low[node] = -1 - node, done + 1
            waiters, done = below, done + 1
    o.depth, o.waiters, o.met, o.done = depth, waiters, met, done
    return 0
