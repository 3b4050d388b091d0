"""The chance that play by an equilibrium comes to certain nodes."""

from array import array
from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from pipwise.graph import CHANCE, END, Graph
from pipwise.solvers.precision import solve_in_floats
from pipwise.solvers.seats.solution import SeatedSolution


def arrivals(solution: SeatedSolution, wanted: Collection[int]) -> Sequence[float]:
    """From each node that play reaches before any that is `wanted`: the chance that it goes on to one.

    That is its value in a graph of chances alone, where each of those leads to an end worth 1, and any other node with
    no way on leads to an end worth 0.
    """
    graph, size = solution.graph, solution.graph.size
    starts, is_chance = np.asarray(graph.starts), np.frombuffer(bytes(graph.kinds), np.uint8) == CHANCE
    sources = np.repeat(np.arange(len(is_chance), dtype=np.int32), np.diff(starts))
    kept, labels = is_chance[sources], np.array(graph.labels, np.int32)
    picking = np.flatnonzero(~is_chance & (np.diff(starts) > 0))
    kept[starts[picking] + np.maximum(np.asarray(solution.picks)[picking], 0)] = True
    shares = dict[float, int]()
    for node in set(solution.mixing_nodes()).difference(wanted):
        kept[(first := starts[node]) : starts[node + 1]] = False
        for at, share in solution.edge_shares(node).items():
            kept[first + at], labels[first + at] = True, len(graph.meanings) + shares.setdefault(share, len(shares))
    is_wanted = np.zeros(size, bool)
    is_wanted[list(wanted)] = True
    kept &= ~is_wanted[sources]
    counts = np.bincount(sources[kept], minlength=size)
    stops = np.flatnonzero(counts == 0)
    places = np.cumsum(counts)[stops]
    chain = Graph(
        size=size + 2,
        kinds=bytearray([CHANCE]) * size + bytes([END, END]),
        starts=_as_array(np.cumsum(np.concatenate([[0], np.maximum(counts, 1), [0, 0]]))),
        targets=_as_array(np.insert(np.asarray(graph.targets)[kept], places, size + is_wanted[stops])),
        labels=_as_array(np.insert(labels[kept], places, 0)),
        meanings=[*((chance, 0) for chance, _ in graph.meanings), *((Fraction(share), 0) for share in shares)],
        worths={size: 0, size + 1: 1},
        native=graph.native,
    )
    return solve_in_floats(chain, 0).values


def _as_array(numbers: Any) -> "array[int]":
    return array("i", numbers.astype(np.int32).tobytes())
