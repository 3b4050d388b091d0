"""Lays a graph out for the kernel, and shows its arrays as a solution."""

from array import array
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import cached_property
from operator import sub
from random import Random
from typing import Any

from pipwise.dice.exact import Exact
from pipwise.graph import CHANCE, OPEN, Graph
from pipwise.jit.language import zeros
from pipwise.jit.loader import Kernel, UnavailableError, load, start_loading
from pipwise.solvers import forward_pass
from pipwise.solvers.backward_pass import Backward
from pipwise.solvers.matrices import Mix
from pipwise.solvers.native import bodies, component_order, forward, hubs, passes, simplex, sweeps
from pipwise.solvers.native import work as shared
from pipwise.solvers.native.component_order import Ordering
from pipwise.solvers.native.work import Work
from pipwise.solvers.solution import Solution

_MODULES = (shared, component_order, simplex, hubs, sweeps, bodies, passes, forward)
_STAGE = 1 << 16
"""How many more nodes the ordering meets before it reports."""


def _kernel() -> Kernel:
    return load(*_MODULES)


def prepare() -> None:
    """Start compiling on another core, for a graph that is still being explored."""
    with suppress(UnavailableError):
        start_loading(*_MODULES)


def solve_natively(graph: Graph, open_worth: Exact) -> Solution:
    """As `solve_graph` in floats."""
    kernel, work = _kernel(), lay_out(graph)
    last, widest = work, max(map(sub, graph.starts[1:], graph.starts)) if graph.bodies else 0
    for body in graph.bodies:
        last.body = _body(body, widest)
        last, work.roundings = last.body, 1
    solution = NativeSolution(graph, work)
    python = Backward(solution, open_worth)
    for node in (*graph.ends(), *graph.open_nodes()):
        python.component([node])
    with closing(arranging(work)) as stages:
        for ordered in stages:
            work.ordered = ordered
            while kernel.call_patiently(passes.backward, work):
                python.component(members_of(work))
    return python.finish()


def arranging(work: Work) -> Generator[int, None, None]:
    """Order the nodes on another core, and tell from time to time how many have their places."""
    kernel, ordering = _kernel(), Ordering(work=work, path=zeros("i", 3 * work.size), waiting=zeros("i", work.size))

    def arrange(met: int) -> int:
        ordering.most = met + _STAGE
        kernel.call(component_order.arrange, ordering)
        return ordering.done

    with ThreadPoolExecutor(1) as helper:
        yield from helper.map(arrange, range(0, work.size + 1, _STAGE))


def _arranged(graph: Graph) -> Work:
    work = lay_out(graph)
    work.ordered = max(arranging(work))
    return work


def _body(graph: Graph, widest: int) -> Work:
    """A body keeps the largest of its gains in `spare`. No caller has more than `widest` edges."""
    work, roundings = _arranged(graph), [0] * graph.size
    for node in (-1 - node for node in work.order):
        sums = len(graph.edges(node)) * (graph.kinds[node] == CHANCE)
        roundings[node] = (sums + 4) // 2 + max((roundings[target] for target in graph.successors(node)), default=0)
    work.exits, work.roundings, work.spare[0] = array("i", graph.ends()), roundings[0], max(map(abs, work.gains))
    work.visits, work.pending = zeros("d", graph.size), zeros("d", graph.size)
    work.ends, work.worths = len(work.exits), zeros("d", widest)
    work.weights = array("d", [work.chances[label] for label in graph.labels])
    return work


def members_of(work: Work) -> list[int]:
    return [max(node, -1 - node) for node in work.order[work.first : work.last]][::-1]


def lay_out(graph: Graph) -> Work:
    size, explored = graph.size, len(graph.kinds)
    kinds, starts = graph.kinds, graph.starts
    if explored < size:
        kinds = kinds + bytes([OPEN]) * (size - explored)
        starts = array("i", bytes(starts[: explored + 1])) + array("i", [starts[explored]]) * (size - explored)
    picks, widths, cells = zeros("i", size), array("i"), 0
    if graph.bodies:
        picks[:explored] = memoryview(graph.shared)[:explored]  # type: ignore[arg-type]
    for node, width in graph.columns.items():
        if node < explored:
            height = len(graph.edges(node)) // width
            picks[node], cells = len(widths), max(cells, (height + 1) * (width + 1))
            widths += array("i", [width]) * (height + width)
    chances, gains = (array("d", [float(meaning[part]) for meaning in graph.meanings]) for part in (0, 1))
    return Work(
        **{name: zeros("i", size) for name in ("order", "places")},
        **{name: zeros("d", size) for name in ("values", "errors", "spare", "slopes")},
        **{"size": size, "kinds": kinds, "starts": starts, "targets": graph.targets, "labels": graph.labels},
        **{"chances": chances, "gains": gains, "picks": picks, "widths": widths, "mixes": zeros("d", len(widths))},
        **{"menus": graph.menus, "matrix": zeros("d", 2 * cells + 2), "names": zeros("i", cells)},
    )


def _like(work: Work, **changes: Any) -> Work:
    fields = {name: getattr(work, name) for name in Work.__annotations__}
    return Work(**fields | {"first": 0, "last": 0, "stop": 0} | changes)


class _Values:
    """An array of floats, in which one that is not a number is None."""

    def __init__(self, values: Any) -> None:
        self._values = values

    def __len__(self) -> int:
        return len(self._values)

    def __getitem__(self, node: int) -> float | None:
        value: float = self._values[node]
        return value if value == value else None

    def __setitem__(self, node: int, value: float) -> None:
        self._values[node] = value


class _Mixes:
    def __init__(self, graph: Graph, work: Work) -> None:
        self._graph, self._work = graph, work

    def _spans(self, node: int) -> tuple[range, range]:
        width, first = self._graph.columns[node], self._work.picks[node]
        middle = first + len(self._graph.edges(node)) // width
        return range(first, middle), range(middle, middle + width)

    def __getitem__(self, node: int) -> tuple[Mix, ...]:
        pool = self._work.mixes
        return tuple({at - span.start: pool[at] for at in span if pool[at]} for span in self._spans(node))

    def __setitem__(self, node: int, mixes: tuple[Mix, Mix]) -> None:
        for span, mix in zip(self._spans(node), mixes, strict=True):
            for at in span:
                self._work.mixes[at] = mix.get(at - span.start, 0.0)


class _Visits(Mapping[int, float]):
    def __init__(self, masses: Any) -> None:
        self.masses = masses

    def __getitem__(self, node: int) -> float:
        if not (node < len(self.masses) and self.masses[node]):
            raise KeyError(node)
        return float(self.masses[node])

    def __iter__(self) -> Iterator[int]:
        return (node for node, mass in enumerate(self.masses) if mass)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def visits_by(kernel: Kernel, solved: Work, solution: Solution) -> _Visits:
    work = _like(solved, visits=zeros("d", solved.size), pending=zeros("d", solved.size))
    if kernel.call_patiently(forward.forward, work):
        work.visits = zeros("d", solved.size)
        for node, mass in forward_pass.visits(solution).items():
            work.visits[node] = mass
    return _Visits(work.visits)


def components_of(work: Work) -> Iterator[list[int]]:
    members = []
    for node in work.order[: work.ordered]:
        members.append(max(node, -1 - node))
        if node < 0:
            yield members[::-1]
            members = []


class NativeSolution(Solution):
    def __init__(self, graph: Graph, work: Work) -> None:
        views: Any = _Values(work.values), work.errors, work.picks, _Mixes(graph, work)
        super().__init__(graph, False, work.chances, work.gains, *views)
        self.work = work

    @cached_property
    def visits(self) -> Mapping[int, float]:
        return visits_by(_kernel(), self.work, self)

    def sure_picks(self) -> Sequence[int]:
        _kernel().call(passes.mark_sure, work := _like(self.work, waiting=zeros("i", self.graph.size)))
        return work.waiting

    def components(self) -> Iterator[list[int]]:
        return components_of(self.work)

    def _find_tie(self, counts: Callable[[int], bool]) -> int | None:
        assert isinstance(self.visits, _Visits)
        scan = _like(self.work, visits=self.visits.masses)
        if not any(forward_pass.tied_targets(self, node) for node in filter(counts, _candidates(scan))):
            return None
        chooser, size = Random(0), self.graph.size
        marking = _like(self.work, values=zeros("d", size), gains=zeros("d", len(self.gains)), fixed=1)
        for node in self.graph.ends():
            marking.values[node] = chooser.random()
        if _kernel().call_patiently(passes.backward, marking):
            return forward_pass.telling_tie(self, counts)
        scan = _like(scan, matrix=marking.values, fixed=1)
        nodes = filter(counts, _candidates(scan))
        return next((node for node in nodes if forward_pass.tie_tells(self, node, marking.values)), None)


def _candidates(scan: Work) -> Iterable[int]:
    return iter(lambda: _kernel().call(forward.next_tie, scan), -1)
