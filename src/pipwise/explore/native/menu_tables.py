"""The Python side of the menus kernel: it lays out the tables, and finds them room."""

from array import array
from collections.abc import Mapping, Sequence

from pipwise.compiler.program import Site
from pipwise.explore.native.draft import Layout
from pipwise.explore.native.funnels import Funnel
from pipwise.explore.native.menus import Menus
from pipwise.explore.native.search import Search
from pipwise.explore.native.tables import Records, grown, resize
from pipwise.explore.native.translation import Translation
from pipwise.graph import CHANCE, CHOICE, Graph
from pipwise.jit.loader import Kernel

_MOST_ENTRIES = 2**31 - 1


class MenuTables:
    """`calls` has the layout of each shared site, in the order of the graph's bodies."""

    def __init__(
        self, kernel: Kernel, search: Search, translation: Translation, calls: Sequence[Layout], graph: Graph
    ) -> None:
        stride, sites = translation.stride, 1 + max(layout.number for layout in calls)
        self._graph, self._search = graph, search
        self._keys, self._ways = Records(kernel, stride), Records(kernel, translation.way_stride)
        masks, bodies = array("i", [0] * stride * sites), array("i", [0] * 2 * sites)
        for body, layout in enumerate(calls):
            mask = _mask(layout, translation.head, translation.funnels)
            masks[layout.number * stride : layout.number * stride + len(mask)] = array("i", mask)
            bodies[2 * layout.number], bodies[2 * layout.number + 1] = body, layout.site in translation.funnels
        self._menus = search.menus = Menus(
            keys=self._keys.table,
            places=array("i"),
            masks=masks,
            bodies=bodies,
            ways=self._ways.table,
            taken=array("i"),
            used=1,
            choice=array("i", [0] * stride),
            single=len(search.results),
        )
        search.results = array("i", [*search.results, CHANCE, 1, 0, 0])

    def make_room(self) -> None:
        menus, graph = self._menus, self._graph
        if self._keys.make_room():
            menus.places = resize(menus.places, 2 * self._keys.table.room)
        if self._ways.make_room():
            menus.taken = resize(menus.taken, 2 * self._ways.table.room)
        if (needed := max(menus.wanted, menus.used)) >= len(graph.menus):
            if (room := grown(needed)) > _MOST_ENTRIES:
                raise MemoryError
            menus.entries, menus.room = resize(graph.menus, room), room
        menus.shared = resize(graph.shared, self._search.nodes.room)
        graph.menu_sides = {side for side in (0, 1) if menus.sides >> CHOICE + side & 1}


def _mask(layout: Layout, head: int, funnels: Mapping[Site, Funnel]) -> list[int]:
    inputs = funnels[layout.site].inputs if layout.site in funnels else set()
    return [-1, 0][:head] + [-(each.name in inputs) for each in layout.variables for _ in range(each.size)]
