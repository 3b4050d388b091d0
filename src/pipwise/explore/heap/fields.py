"""A kernel: reads and sets the fields of plain objects, and finds their methods. Python does the unusual cases."""

from pipwise.explore.heap.cells import (
    FIRST_SHAPE,
    FORGOTTEN,
)
from pipwise.explore.heap.containers import (
    ABSENT,
    STALLED,
    __items,
)
from pipwise.explore.heap.edits import _put
from pipwise.explore.heap.memory import (
    __kind,
    _apply,
    _needed,
)
from pipwise.explore.native.search import Search, __recall_short, __truth
from pipwise.explore.native.words import FAILED, NONE


def __looked_up(s: Search, lookup: int, word: int) -> int:
    """The number that Python gives for this kind of object, or `ABSENT`."""
    kind = __kind(s.heap, word)
    if kind < FIRST_SHAPE:
        return ABSENT
    found = __recall_short(s, lookup, kind << 1, 0, 0)
    return s.results[found] if found else STALLED


def _member(s: Search, lookup: int, word: int) -> int:
    number = __looked_up(s, lookup, word)
    return FAILED if number == STALLED else number << 1


def _field(s: Search, operation: int, lookup: int, word: int) -> int:
    field = __looked_up(s, lookup, word)
    if field < 0:
        return FAILED if field == STALLED else _apply(s, operation, word, 0, 0)
    held = __items(s.heap, word)[field]
    return _needed(s, word >> 4, field) if held == FORGOTTEN else held


def _is_forgotten(s: Search, lookup: int, word: int) -> int:
    field = __looked_up(s, lookup, word)
    return FAILED if field == STALLED else __truth(field >= 0 and __items(s.heap, word)[field] == FORGOTTEN)


def _set_field(s: Search, operation: int, lookup: int, word: int, value: int) -> int:
    field = __looked_up(s, lookup, word)
    if field < 0:
        return FAILED if field == STALLED else _apply(s, operation, word, value, 0)
    return NONE if __items(s.heap, word)[field] == value else _put(s, word, field, value)
