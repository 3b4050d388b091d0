"""A kernel: remembers what helpers have given, so that a call which is sure to give the same is not made again.

A call is known by its arguments. Each must be unchangeable, or else a dict or a set that the helper only probes. That
is known by its length and its entries under a *mask*, which has a bit for each whole number modulo 32; entries under
other keys always count. The helper notes each key that it uses, and its result is kept only if all were in the mask,
and it scored nothing. A later call that is known by the same words must then take the very same steps.

Masks grow as keys are noted, and there is one for each hash of the unchangeable arguments. A newer result takes the
place of an older one. A helper whose results do not repay the searches is no longer remembered.
"""

from pipwise.explore.heap.cells import COUNTER, DICT, HEAD, LIST, OBJECT, SET, TUPLE, Heap
from pipwise.explore.heap.containers import _as_kind
from pipwise.explore.heap.memory import __cell, __copy, __is_object, __kind
from pipwise.explore.native.search import SCATTER, Search
from pipwise.explore.native.words import FAILED, UNBOUND
from pipwise.jit.language import I32, at

MASKS, ENTRIES, ENTRY_SIZE = 1 << 14, 1 << 18, 32
RESULT, KIND, WORK, WIDTH, MASK, HELPER, ARGUMENTS = range(7)
"""The parts of an entry. A result that can change is kept as its kind and a tuple of its items."""

MOST_ARGUMENTS, LONGEST_PROBED = 8, 100
CALL_SIZE = ENTRY_SIZE + 2 * LONGEST_PROBED + 8
"""The room for the entry of a call in progress. Until that ends, `KIND` and `WORK` say where its mask and entry are."""

EVERY_KEY = 0xFFFFFFFF
FIRST_CREDIT, SEARCH_COST, UNKNOWN_COST, MOST_CREDIT = 1 << 21, 6, 200, 1 << 30
"""In fuel. The second cost is for a call that has no entry."""


def __note_key(h: Heap, key: int) -> None:
    """What is no whole number may still be equal to any."""
    h.probed |= EVERY_KEY if key & 1 else 1 << ((key >> 1) & 31)


def _recollect(s: Search, helper: int, count: int, probed: int) -> int:
    """The result for the arguments in `given`, or `UNBOUND`. `probed` has a bit for each that may be a dict or set."""
    h, mixed = s.heap, helper
    call = at(h.calls, h.depth * CALL_SIZE)
    for place in range(count):
        mixed = (mixed + (0 if __is_object(h.given[place]) else h.given[place])) * SCATTER
    call[KIND] = (mixed >> 40) & (MASKS - 1)
    call[MASK], call[HELPER], width = h.masks[call[KIND]], helper, ARGUMENTS
    for place in range(count):
        call[width] = h.given[place]
        if not __is_object(call[width]):
            width += 1
        else:
            width += __described(h, at(call, width), call[MASK]) if (probed >> place) & 1 else ENTRY_SIZE
        if width > ENTRY_SIZE:
            call[WIDTH] = 0
            h.credits[helper] -= UNKNOWN_COST
            return UNBOUND
    call[WIDTH], factor = width, SCATTER
    for part in range(MASK, width):
        mixed, factor = mixed + (call[part] + 1) * factor, (factor ^ (factor >> 29)) + SCATTER
    call[WORK] = (((mixed ^ (mixed >> 32)) * SCATTER) >> 40) & (ENTRIES - 1)
    entry, differs = at(h.entries, call[WORK] * ENTRY_SIZE), 0
    for part in range(WIDTH, width):
        differs |= entry[part] ^ call[part]
    h.credits[helper] = min(h.credits[helper] - SEARCH_COST + (0 if differs else entry[WORK]), MOST_CREDIT)
    if differs:
        return UNBOUND
    h.probed |= call[MASK] & EVERY_KEY
    return entry[RESULT] if entry[KIND] == TUPLE else _as_kind(s, entry[KIND], entry[RESULT])


def __described(h: Heap, words: I32, mask: int) -> int:
    """Put in an object's place its kind, its length and its entries under the mask. Gives how many words that takes."""
    cell, width, place, refers = __cell(h, words[0]), 1, 0, 0
    if (cell[1] != DICT and cell[1] != COUNTER and cell[1] != SET) or cell[0] > 2 * LONGEST_PROBED:
        return ENTRY_SIZE
    last = 1 - (cell[1] == SET)
    while place < cell[0]:
        key, value = cell[HEAD + place], cell[HEAD + place + last]
        words[width], words[width + last] = key, value
        width += ((key | (mask >> ((key >> 1) & 31))) & 1) << last
        place, refers = place + 1 + last, refers | (key & 15 == OBJECT) | (value & 15 == OBJECT)
    words[0] = OBJECT | cell[1] << 4 | cell[0] << 8 | width << 20
    return ENTRY_SIZE if refers else width


def _remember(s: Search, result: int, work: int, has_scored: bool) -> int:
    """After a call for which `_recollect` had nothing. Gives its result."""
    h = s.heap
    call, kind = at(h.calls, h.depth * CALL_SIZE), __kind(h, result) if __is_object(result) else TUPLE
    if not call[WIDTH] or has_scored:
        return result
    if (h.probed | call[MASK]) != call[MASK]:
        h.masks[call[KIND]] |= h.probed
        return result
    kept = _as_kind(s, TUPLE, result) if kind in (LIST, DICT, SET) else result
    if kept == FAILED:
        return FAILED
    if not __is_object(kept):
        entry = at(h.entries, call[WORK] * ENTRY_SIZE)
        call[RESULT], call[KIND], call[WORK] = kept, kind, min(work, FIRST_CREDIT)
        __copy(call, entry, call[WIDTH])
    return result
