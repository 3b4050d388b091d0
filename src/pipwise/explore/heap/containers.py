"""A kernel: looks into Python's own containers, where a `defaultdict` may gain a key.

Each function does the cases that it is sure of. It leaves any other, and every error, to `operation` in Python.
"""

from pipwise.explore.heap.cells import (
    COUNTER,
    DICT,
    FIXED_TUPLE,
    HASH,
    HEAD,
    SAME,
    SET,
    TUPLE,
    ZEROED,
    Heap,
)
from pipwise.explore.heap.memory import (
    __cell,
    __is_object,
    __kind,
    __to_change,
    _apply,
    _made,
)
from pipwise.explore.native.search import Search, __is_number, __plain, __truth, _ask
from pipwise.explore.native.words import FAILED, FALSE, NONE, TRUE
from pipwise.jit.language import I32, at

ABSENT, UNSURE, STALLED = -1, -2, -3
"""What a search for an item gives, if not its position."""

_SHORT_DICT = 12


def __is_sequence(kind: int) -> bool:
    return kind | 1 == TUPLE


def __is_dict(kind: int) -> bool:
    return kind >= DICT and kind <= ZEROED


def __items(h: Heap, word: int) -> I32:
    return at(__cell(h, word), HEAD)


def _as_kind(s: Search, kind: int, word: int) -> int:
    return _made(s, kind, __items(s.heap, word), __cell(s.heap, word)[0])


def _push_item(s: Search, whole: int, word: int) -> int:
    place = __to_change(s, whole, 1)
    if not place:
        return FAILED
    cell = at(s.heap.memory, place)
    cell[HEAD + cell[0]] = word
    cell[0] += 1
    return NONE


def _is_true(s: Search, operation: int, word: int) -> int:
    kind = __kind(s.heap, word)
    if kind >= 0 and kind <= SET:
        return __truth(__cell(s.heap, word)[0] > 0)
    return _apply(s, operation, word, 0, 0)


def _length(s: Search, operation: int, word: int) -> int:
    kind = __kind(s.heap, word)
    if kind >= 0 and kind <= SET:
        return __cell(s.heap, word)[0] << 1 - __is_dict(kind)
    return _apply(s, operation, word, 0, 0)


def _is(s: Search, operation: int, left: int, right: int) -> int:
    """Equal tuples may have been made one, so they are left to the operation, which refuses them."""
    if (__is_object(left) or __is_object(right)) and (__kind(s.heap, left) != TUPLE or __kind(s.heap, right) != TUPLE):
        return __truth(left == right)
    return _apply(s, operation, left, right, 0)


# Searches.


def _same(s: Search, left: int, right: int) -> int:
    """Whether two unchangeable values count as one item."""
    if left == right:
        return TRUE
    if __is_number(left) and __is_number(right):
        return __truth(__plain(left) == __plain(right))
    if left & 15 != FIXED_TUPLE or right & 15 != FIXED_TUPLE:
        return _ask(s, SAME, left, right, 0)
    first, second = __cell(s.heap, left), __cell(s.heap, right)
    if first[0] != second[0]:
        return FALSE
    for item in range(HEAD, HEAD + first[0]):
        same = _same(s, first[item], second[item])
        if same != TRUE:
            return same
    return TRUE


def __position(s: Search, cell: I32, wanted: int, start: int) -> int:
    """Of the first such item or key from `start` on. Whole numbers are the same only if their words are."""
    s.fuel -= (cell[0] - start) >> 3
    step = 1 + __is_dict(cell[1])
    while start < cell[0] and not (cell[HEAD + start] | wanted) & 1:
        if cell[HEAD + start] == wanted:
            return start
        start += step
    return ABSENT if start >= cell[0] and not wanted & 1 else _search(s, cell, wanted, start)


def _search(s: Search, cell: I32, wanted: int, start: int) -> int:
    if __is_object(wanted):
        return UNSURE
    if wanted & 1 and cell[1] >= DICT and _ask(s, HASH, wanted, 0, 0) == FAILED:
        return STALLED
    step = 1 + __is_dict(cell[1])
    while start < cell[0]:
        item = cell[HEAD + start]
        if item == wanted:
            return start
        if (item | wanted) & 1:
            if __is_object(item):
                return UNSURE
            same = _same(s, item, wanted)
            if same != FALSE:
                return start if same == TRUE else STALLED
        start += step
    return ABSENT


def __entry(h: Heap, whole: int, key: int) -> int:
    """As `__slot`, for a short dict whose keys are whole numbers, like the one sought; otherwise `UNSURE`.

    It looks at every key, since the processor cannot foretell where a search would stop.
    """
    if not __is_object(whole):
        return UNSURE
    cell, place, found = __cell(h, whole), 0, ABSENT
    if cell[1] != DICT or cell[0] > _SHORT_DICT:
        return UNSURE
    odd = key
    while place < cell[0]:
        found += (place + 2) * (cell[HEAD + place] == key)
        odd, place = odd | cell[HEAD + place], place + 2
    return UNSURE if odd & 1 else found


def _contains(s: Search, operation: int, whole: int, wanted: int) -> int:
    place = __entry(s.heap, whole, wanted)
    return _contains_any(s, operation, whole, wanted) if place == UNSURE else __truth(place >= 0)


def _contains_any(s: Search, operation: int, whole: int, wanted: int) -> int:
    kind = __kind(s.heap, whole)
    place = __position(s, __cell(s.heap, whole), wanted, 0) if kind >= 0 and kind <= SET else UNSURE
    if place >= ABSENT:
        return __truth(place >= 0)
    return FAILED if place == STALLED else _apply(s, operation, whole, wanted, 0)


def _count(s: Search, operation: int, whole: int, wanted: int) -> int:
    count, place = (
        0,
        __position(s, __cell(s.heap, whole), wanted, 0) if __is_sequence(__kind(s.heap, whole)) else UNSURE,
    )
    while place >= 0:
        count, place = count + 1, __position(s, __cell(s.heap, whole), wanted, place + 1)
    if place == ABSENT:
        return count << 1
    return FAILED if place == STALLED else _apply(s, operation, whole, wanted, 0)


def __counted_up(cell: I32, key: int) -> int:
    """The position of a dict's value, if its keys count up in ones as far as this one; otherwise `UNSURE`."""
    place = key - cell[HEAD] if cell[0] else -1
    is_there = not (key | place) & 1 and place >= 0 and place < cell[0] and cell[HEAD + place] == key
    return place + 1 if is_there else UNSURE


def __slot(s: Search, whole: int, key: int) -> int:
    """The position of an item of a sequence, or of a value of a dict."""
    kind = __kind(s.heap, whole)
    if __is_dict(kind):
        cell = __cell(s.heap, whole)
        place = __counted_up(cell, key)
        if place >= 0:
            return place
        place = __position(s, cell, key, 0)
        return place + (place >= 0)
    if not __is_sequence(kind) or not __is_number(key):
        return UNSURE
    length = __cell(s.heap, whole)[0]
    place = __plain(key) + length * (key < 0)
    return place if place >= 0 and place < length else UNSURE


def _item(s: Search, operation: int, whole: int, key: int) -> int:
    if whole & 3 != 3:
        return _apply(s, operation, whole, key, 0)
    if __is_object(whole) and not key & 1:
        cell = __cell(s.heap, whole)
        if __is_sequence(cell[1]) and key >= 0 and key >> 1 < cell[0]:
            return cell[HEAD + (key >> 1)]
        place = __counted_up(cell, key) if __is_dict(cell[1]) else UNSURE
        if place >= 0:
            return cell[HEAD + place]
    return _any_item(s, operation, whole, key)


def _any_item(s: Search, operation: int, whole: int, key: int) -> int:
    place = __slot(s, whole, key)
    if place >= 0:
        return __items(s.heap, whole)[place]
    if place == ABSENT and __kind(s.heap, whole) == COUNTER:
        return 0
    if place == ABSENT and __kind(s.heap, whole) == ZEROED:
        return FAILED if _push_item(s, whole, key) == FAILED or _push_item(s, whole, 0) == FAILED else 0
    return FAILED if place == STALLED else _apply(s, operation, whole, key, 0)


def _get(s: Search, operation: int, whole: int, key: int, default: int) -> int:
    place = __entry(s.heap, whole, key)
    if place == UNSURE:
        return _get_any(s, operation, whole, key, default)
    return default + (place >= 0) * (__items(s.heap, whole)[place] - default)


def _get_any(s: Search, operation: int, whole: int, key: int, default: int) -> int:
    place = __slot(s, whole, key) if __is_dict(__kind(s.heap, whole)) else UNSURE
    if place >= ABSENT:
        return __items(s.heap, whole)[place] if place >= 0 else default
    return FAILED if place == STALLED else _apply(s, operation, whole, key, default)


def _equal(s: Search, operation: int, left: int, right: int, if_equal: int) -> int:
    """`==` if `if_equal` is `TRUE`, and `!=` if it is `FALSE`. It knows lists, tuples and dicts of whole numbers."""
    h, kind, odd = s.heap, __kind(s.heap, left), 0
    if kind != __kind(h, right) or not (__is_sequence(kind) or kind == DICT):
        return _apply(s, operation, left, right, 0)
    first, second = __cell(h, left), __cell(h, right)
    s.fuel -= (first[0] + second[0]) >> 3
    for item in range(HEAD, HEAD + first[0]):
        odd |= first[item]
    for item in range(HEAD, HEAD + second[0]):
        odd |= second[item]
    if odd & 1:
        return _apply(s, operation, left, right, 0)
    is_equal, item = first[0] == second[0], 0
    while is_equal and item < first[0]:
        place = __slot(s, right, first[HEAD + item]) if kind == DICT else item
        item += 1 + (kind == DICT)
        is_equal = place >= 0 and second[HEAD + place] == first[HEAD + item - 1]
    return if_equal if is_equal else TRUE + FALSE - if_equal
