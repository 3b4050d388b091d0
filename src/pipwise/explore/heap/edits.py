"""A kernel: changes lists, dicts and sets. As in `containers`, Python does the unusual cases."""

from pipwise.explore.heap.cells import (
    DICT,
    HEAD,
    LIST,
    SET,
    TUPLE,
)
from pipwise.explore.heap.containers import (
    ABSENT,
    STALLED,
    UNSURE,
    __entry,
    __is_dict,
    __is_sequence,
    __items,
    __position,
    __slot,
    _push_item,
)
from pipwise.explore.heap.memory import (
    __cell,
    __copy,
    __kind,
    __to_change,
    _apply,
)
from pipwise.explore.heap.ranks import _have_ranks, _sort
from pipwise.explore.native.search import Search
from pipwise.explore.native.words import FAILED, NONE
from pipwise.jit.language import at


def _put(s: Search, whole: int, position: int, word: int) -> int:
    place = __to_change(s, whole, 0)
    if not place:
        return FAILED
    s.heap.memory[place + HEAD + position] = word
    return NONE


def _take_out(s: Search, whole: int, position: int) -> int:
    place = __to_change(s, whole, 0)
    if not place:
        return FAILED
    cell = at(s.heap.memory, place)
    taken = cell[HEAD + position]
    cell[0] -= 1
    s.fuel -= cell[0] >> 3
    __copy(at(cell, HEAD + position + 1), at(cell, HEAD + position), cell[0] - position)
    return taken


def _set_item(s: Search, operation: int, whole: int, key: int, word: int) -> int:
    place = __entry(s.heap, whole, key)
    if place == UNSURE and __kind(s.heap, whole) != TUPLE:
        place = __slot(s, whole, key)
    if place >= 0:
        return _put(s, whole, place, word)
    if place == ABSENT:
        return FAILED if _push_item(s, whole, key) == FAILED else _push_item(s, whole, word)
    return FAILED if place == STALLED else _apply(s, operation, whole, key, word)


def _append(s: Search, operation: int, whole: int, word: int) -> int:
    return _push_item(s, whole, word) if __kind(s.heap, whole) == LIST else _apply(s, operation, whole, word, 0)


def _add_to_set(s: Search, operation: int, whole: int, word: int) -> int:
    place = __position(s, __cell(s.heap, whole), word, 0) if __kind(s.heap, whole) == SET else UNSURE
    if place >= ABSENT:
        return NONE if place >= 0 else _push_item(s, whole, word)
    return FAILED if place == STALLED else _apply(s, operation, whole, word, 0)


def _remove(s: Search, operation: int, whole: int, word: int) -> int:
    kind = __kind(s.heap, whole)
    place = __position(s, __cell(s.heap, whole), word, 0) if kind in (LIST, SET) else UNSURE
    if place >= 0:
        return FAILED if _take_out(s, whole, place) == FAILED else NONE
    return FAILED if place == STALLED else _apply(s, operation, whole, word, 0)


def _discard(s: Search, operation: int, whole: int, word: int) -> int:
    place = __position(s, __cell(s.heap, whole), word, 0) if __kind(s.heap, whole) == SET else UNSURE
    if place >= ABSENT:
        return FAILED if place >= 0 and _take_out(s, whole, place) == FAILED else NONE
    return FAILED if place == STALLED else _apply(s, operation, whole, word, 0)


def _pop(s: Search, operation: int, whole: int, index: int) -> int:
    place = __slot(s, whole, index) if __kind(s.heap, whole) == LIST else UNSURE
    return _take_out(s, whole, place) if place >= 0 else _apply(s, operation, whole, index, 0)


def _extend(s: Search, operation: int, whole: int, more: int) -> int:
    h = s.heap
    if __kind(h, whole) != LIST or not __is_sequence(__kind(h, more)):
        return _apply(s, operation, whole, more, 0)
    added = __cell(h, more)[0]
    place = __to_change(s, whole, added)
    if not place:
        return FAILED
    __copy(__items(h, more), at(h.memory, place + HEAD + h.memory[place]), added)
    h.memory[place] += added
    return NONE


def _update(s: Search, operation: int, whole: int, more: int) -> int:
    """Nothing is changed until every key is known to be there or not."""
    h = s.heap
    if __kind(h, whole) != DICT or __kind(h, more) != DICT:
        return _apply(s, operation, whole, more, 0)
    for entry in range(__cell(h, more)[0] >> 1):
        if __slot(s, whole, __items(h, more)[2 * entry]) < ABSENT:
            return FAILED if s.stalled else _apply(s, operation, whole, more, 0)
    for entry in range(__cell(h, more)[0] >> 1):
        if _set_item(s, operation, whole, __items(h, more)[2 * entry], __items(h, more)[2 * entry + 1]) == FAILED:
            return FAILED
    return NONE


def _take_entry(s: Search, whole: int, place: int) -> int:
    """Gives the value at this position of a dict."""
    s.heap.rewrites += 1
    value = _take_out(s, whole, place)
    return FAILED if value == FAILED or _take_out(s, whole, place - 1) == FAILED else value


def _delete(s: Search, operation: int, whole: int, key: int) -> int:
    kind = __kind(s.heap, whole)
    place = __slot(s, whole, key) if kind == LIST or __is_dict(kind) else UNSURE
    if place >= 0:
        return _take_out(s, whole, place) if kind == LIST else _take_entry(s, whole, place)
    return FAILED if place == STALLED else _apply(s, operation, whole, key, 0)


def _pop_or(s: Search, operation: int, whole: int, key: int, default: int) -> int:
    is_known = __is_dict(__kind(s.heap, whole)) and __cell(s.heap, whole)[0]
    place = __slot(s, whole, key) if is_known else UNSURE
    if place >= ABSENT:
        return _take_entry(s, whole, place) if place >= 0 else default
    return FAILED if place == STALLED else _apply(s, operation, whole, key, default)


def _set_default(s: Search, operation: int, whole: int, key: int, default: int) -> int:
    place = __slot(s, whole, key) if __is_dict(__kind(s.heap, whole)) else UNSURE
    if place >= 0:
        return __items(s.heap, whole)[place]
    if place == ABSENT:
        return FAILED if _push_item(s, whole, key) == FAILED or _push_item(s, whole, default) == FAILED else default
    return FAILED if place == STALLED else _apply(s, operation, whole, key, default)


def _clear(s: Search, operation: int, whole: int) -> int:
    kind = __kind(s.heap, whole)
    if kind != LIST and kind != SET and not __is_dict(kind):
        return _apply(s, operation, whole, 0, 0)
    place = __to_change(s, whole, 0)
    s.heap.rewrites += __is_dict(kind) and __cell(s.heap, whole)[0] > 0
    s.heap.memory[place] = 0
    return NONE if place else FAILED


def _insert(s: Search, operation: int, whole: int, index: int, word: int) -> int:
    if __kind(s.heap, whole) != LIST or index & 1:
        return _apply(s, operation, whole, index, word)
    last = __cell(s.heap, whole)[0]
    place = max(0, (index >> 1) + last) if index < 0 else min(index >> 1, last)
    if _push_item(s, whole, word) == FAILED:
        return FAILED
    items = __items(s.heap, whole)
    for back in range(last - place):
        items[last - back] = items[last - back - 1]
    items[place] = word
    return NONE


def _index_of(s: Search, operation: int, whole: int, wanted: int) -> int:
    place = __position(s, __cell(s.heap, whole), wanted, 0) if __is_sequence(__kind(s.heap, whole)) else UNSURE
    if place >= 0:
        return place << 1
    return FAILED if place == STALLED else _apply(s, operation, whole, wanted, 0)


def _sort_in_place(s: Search, operation: int, whole: int) -> int:
    h = s.heap
    if __kind(h, whole) != LIST or not _have_ranks(h, __items(h, whole), __cell(h, whole)[0], 1, 1):
        return _apply(s, operation, whole, 0, 0)
    if not __to_change(s, whole, 0):
        return FAILED
    _sort(h, __items(h, whole), __items(h, whole), __cell(h, whole)[0], 1, 0)
    return NONE
