"""Finds calls whose whole graph can be explored once, and shared by every caller."""

from copy import copy

from pipwise.compiler.program import Site
from pipwise.explore.explorer import Explorer
from pipwise.explore.plain import PlainExplorer
from pipwise.graph import REVEAL
from pipwise.language.blame import USER_FAULTS
from pipwise.machine.states import Entry, Position
from pipwise.solvers.components import components

_MOST_STATES = 20_000
_LEAST_EDGES = 500
_EDGES_PER_END = 8


def shared_body(explorer: Explorer, site: Site) -> PlainExplorer | None:
    """The explored body of the call at `site`, if sharing it is possible and worth while.

    The call must have the same arguments every time, and the body no loop and no reveal. It pays when the body has
    many edges for each value that it can return, since a caller then keeps only an edge for each of those.
    """
    machine = explorer.machine
    aim = copy(explorer.aim)
    aim.function, aim.kinds = None, set()
    try:
        if site.tail or not (call := machine.fixed_request(site)):
            return None
        callee, args, kwargs = call
        entry = machine.program(callee, site.program.swapped).enter(callee.function, args, kwargs)
        root = Position(Entry.to(machine.keys.freeze(entry)), machine.top)
        body = PlainExplorer(machine, aim, explorer.policies, explorer.watch, root)
        body.explore(_MOST_STATES, machine.keys.bulk + 100 * _MOST_STATES)
    except USER_FAULTS:
        return None
    graph = body.graph
    if not graph.complete or REVEAL in graph.kinds:
        return None
    if len(graph.targets) < max(_LEAST_EDGES, _EDGES_PER_END * len(graph.worths)):
        return None
    parts = components(graph.size, graph.successors, [0])
    return None if any(others or node in graph.successors(node) for node, *others in parts) else body
