"""The Python side of the search kernel's tables: it finds them room."""

from array import array
from collections.abc import Sequence
from typing import Any

from pipwise.explore.native import search
from pipwise.explore.native.search import Table
from pipwise.jit.language import Column, zeros
from pipwise.jit.loader import Kernel

_ZEROS = bytes(1 << 18)

_ROOMY = 1 << 23
"""A table with fewer slots keeps many to spare, so that it is searched faster and rebuilt less often."""


def grown(room: int) -> int:
    return room + max(room // 4, min(room, 1 << 18)) + 4096


def resize(items: Any, length: int) -> Any:
    """Cut an array or a bytearray to `length`, or fill it up with zeros."""
    del items[length:]
    extend = items.frombytes if isinstance(items, array) else items.extend
    missing = (length - len(items)) * getattr(items, "itemsize", 1)
    for start in range(0, missing, len(_ZEROS)):  # one small block, as a large one would itself be paged in
        extend(_ZEROS[: missing - start])
    return items


class Records:
    def __init__(self, kernel: Kernel, stride: int) -> None:
        self._kernel = kernel
        self.stride = stride
        self._column = Column()
        self.table = Table(records=array("i"), stride=stride, wanted=array("i", [0] * stride))

    def __getitem__(self, number: int) -> Sequence[int]:
        return self.table.records[number * self.stride : (number + 1) * self.stride]

    def make_room(self, more: int = 1) -> bool:
        """Grow what cannot take so many more records, and say whether `room` has grown."""
        table = self.table
        if full := table.count + more > table.room:
            self._grow(grown(table.count + more))
        if table.hashed + more > table.most_hashed or table.room > table.numbers:
            self._index(table.hashed + more)
        return full

    def _grow(self, room: int) -> None:
        table = self.table
        try:
            table.records = array("i")  # Its view would make the column copy itself.
            self._column.first(room * self.stride)
            table.room = room
        finally:
            table.records = self._column.first(table.room * self.stride)

    def keep_first(self, count: int) -> None:
        table = self.table
        dropped = table.records[count * self.stride : table.count * self.stride]
        dropped[:], table.count = zeros("i", len(dropped)), count
        self._index(table.hashed + 1)

    def shrink(self) -> None:
        """Give back all but the records."""
        table = self.table
        table.slots, table.mask, table.most_hashed, table.room = array("i"), 0, 0, 0

    def find(self, record: Sequence[int]) -> int | None:
        table = self.table
        if table.sparse or not table.mask:
            table.sparse = 0
            self._index(table.count)
        table.wanted = resize(array("i", record), self.stride)
        room, table.room = table.room, 0
        number = self._kernel.call(search.find, table)
        table.room = room
        return None if number < 0 else number

    def _index(self, slots: int) -> None:
        table = self.table
        needed = 1 << (slots * 4 // 3 + 4096).bit_length()
        size = max(needed, min(4 * needed, _ROOMY))
        table.mask, table.most_hashed = size - 1, size // 2 if size < _ROOMY else size // 4 * 3
        table.numbers = (1 << min(31, (8 * max(table.room, table.count)).bit_length())) - 1
        table.slots = array("i")
        table.slots = zeros("i", table.mask + 1)
        self._kernel.call(search.rehash, table)
