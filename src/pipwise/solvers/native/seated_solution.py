"""Runs the kernel for sides that each have a score, and shows its arrays as a solution."""

from array import array
from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from pipwise.graph import Graph
from pipwise.jit.language import zeros
from pipwise.jit.loader import Kernel, load
from pipwise.solvers.matrices import Mix
from pipwise.solvers.native import forward, seats
from pipwise.solvers.native import work as shared
from pipwise.solvers.native.seats import FIGURES, Seats
from pipwise.solvers.native.solution import arranging, components_of, lay_out, members_of, visits_by
from pipwise.solvers.seats.backward_pass import checked, solve_component
from pipwise.solvers.seats.solution import SeatedSolution, SideValues
from pipwise.solvers.seats.stakes import Stakes, Vector


def _kernel(graph: Graph) -> Kernel:
    return load(shared, forward, seats, SEATS=graph.seats, HAS_GAINS=int(any(gain for _, gain in graph.meanings)))


def solve_seated_natively(graph: Graph) -> SeatedSolution:
    found, kernel = _NativeSolution(graph), _kernel(graph)
    work = found.work
    for node in (*graph.ends(), *graph.open_nodes()):
        solve_component(found, [node])
    with closing(arranging(work)) as stages:
        for ordered in stages:
            work.ordered = ordered
            while kernel.call_patiently(seats.backward, found.seats):
                for node in (members := members_of(work)):
                    work.errors[node] = 0.0
                solve_component(found, members)
    if found.seats.contested:
        found.doubts["loop"] = found.seats.contested
    return checked(found)


class _Vectors:
    def __init__(self, table: Seats, size: int) -> None:
        self._table, self._size = table, size

    def __getitem__(self, node: int) -> Vector:
        return list(self._table.values[node * self._size : (node + 1) * self._size])

    def __array__(self, *_: Any, **__: Any) -> Any:
        return np.asarray(self._table.values).reshape(-1, self._size)

    def __setitem__(self, node: int, vector: Vector) -> None:
        table = self._table
        table.values[node * self._size : (node + 1) * self._size] = array("d", vector)
        table.figures[seats.SIZE] = max(
            table.figures[seats.SIZE], max(map(abs, vector)) + table.figures[seats.LARGEST_GAIN]
        )


class _Shares(MutableMapping[int, Mix]):
    def __init__(self, graph: Graph, table: Seats) -> None:
        self._graph, self._table, self._picks, self._pool = graph, table, table.work.picks, table.work.mixes

    def __getitem__(self, node: int) -> Mix:
        if (start := -1 - self._picks[node]) < 0:
            raise KeyError(node)
        return {at: share for at, share in enumerate(self._pool[start : start + len(self._graph.edges(node))]) if share}

    def __setitem__(self, node: int, mix: Mix) -> None:
        size = len(self._graph.edges(node))
        if self._picks[node] >= 0:
            self._picks[node], self._table.used = -1 - self._table.used, self._table.used + size
        start = -1 - self._picks[node]
        self._pool[start : start + size] = array("d", [mix.get(at, 0.0) for at in range(size)])

    def __delitem__(self, node: int) -> None:
        self._picks[node] = 0

    def __iter__(self) -> Iterator[int]:
        return iter(np.flatnonzero(np.asarray(self._picks) < 0).tolist())

    def __len__(self) -> int:
        return sum(1 for _ in self)


class _NativeSolution(SeatedSolution):
    def __init__(self, graph: Graph) -> None:
        stakes = Stakes(graph, False)
        self.work = work = lay_out(replace(graph, columns={}, meanings=[(chance, 0) for chance, _ in graph.meanings]))
        work.mixes, gains = zeros("d", len(graph.targets)), array("d", [each for gain in stakes.gains for each in gain])
        figures = array("d", [stakes.scale, max(map(abs, gains)), *[0.0] * FIGURES])
        self.seats = Seats(
            work=work,
            values=zeros("d", graph.size * graph.seats),
            gains=gains,
            floors=array("d", stakes.floors),
            guesses=zeros("d", graph.seats),
            sums=zeros("d", graph.seats),
            figures=figures,
        )
        vectors = _Vectors(self.seats, graph.seats)
        views: Any = gains[:: graph.seats], SideValues(vectors, 0), work.errors, work.picks
        super().__init__(graph, False, stakes.chances, *views, stakes=stakes, vectors=vectors)
        self.shares = _Shares(graph, self.seats)

    @cached_property
    def visits(self) -> Mapping[int, float]:
        return visits_by(_kernel(self.graph), self.work, self)

    def components(self) -> Iterator[list[int]]:
        return components_of(self.work)
