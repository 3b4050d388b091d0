"""A kernel: remembers the record that follows when a callee returns to a caller that waits apart.

Such a callee cannot reach its callers' objects. So if it returns no object, what follows depends only on the shelf, the
callers and the value, however the callee got there. An entry has those three, and then the record.
"""

from pipwise.explore.heap.cells import APART, CALLERS, SHELF_AT
from pipwise.explore.heap.containers import __items
from pipwise.explore.heap.memory import __copy, __is_object
from pipwise.explore.native.search import SCATTER, STRIDE, Search
from pipwise.explore.native.words import TRUE
from pipwise.jit.language import I32, at

SEQUELS, SEQUEL_KEY = 1 << 10, 3
KNOWN_SEQUEL = 1
"""What `_run` gives for a record that is settled already."""


def __sequel(s: Search, frame: I32, returned: int) -> I32:
    mixed = ((frame[SHELF_AT] * SCATTER + frame[CALLERS]) * SCATTER + returned) * SCATTER
    return at(s.heap.sequels, (SEQUEL_KEY + STRIDE) * ((mixed >> 48) & (SEQUELS - 1)))


def _has_sequel(s: Search, frame: I32, returned: int, out: I32) -> int:
    """At the step's first return to the callers of `frame`: write the record if it is known."""
    h = s.heap
    h.awaited = 0
    if s.gain or __is_object(returned) or __items(h, frame[CALLERS])[APART] != TRUE:
        return 0
    entry = __sequel(s, frame, returned)
    if (entry[0] ^ frame[SHELF_AT]) | (entry[1] ^ frame[CALLERS]) | (entry[2] ^ returned):
        h.has_returned, h.returned = 1, returned
        return 0
    __copy(at(entry, SEQUEL_KEY), out, STRIDE)
    return 1


def _keep_sequel(s: Search, frame: I32, out: I32) -> None:
    """A step that has scored is not kept, since an entry has no gain."""
    if s.heap.has_returned and not s.gain and not s.stalled:
        entry = __sequel(s, frame, s.heap.returned)
        entry[0], entry[1], entry[2] = frame[SHELF_AT], frame[CALLERS], s.heap.returned
        __copy(out, at(entry, SEQUEL_KEY), STRIDE)
