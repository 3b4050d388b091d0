"""A kernel: what Python's own containers do.

Each function does the cases that it is sure of. It leaves any other, and every error, to `operation` in Python.
"""

from pipwise.explore.heap.cells import (
    COUNTER,
    DICT,
    FIXED_TUPLE,
    HASH,
    HEAD,
    LIST,
    MOST_GIVEN,
    SAME,
    SET,
    TUPLE,
    ZEROED,
    Heap,
)
from pipwise.explore.heap.memory import (
    __cell,
    __copy,
    __is_object,
    __kind,
    __to_change,
    _apply,
    _made,
)
from pipwise.explore.native.search import Search, __is_number, __plain, __truth, _add, _ask
from pipwise.explore.native.words import FAILED, FALSE, NONE, SMALL, TRUE
from pipwise.jit.language import I32, at

ABSENT, UNSURE, STALLED = -1, -2, -3
"""What a search for an item gives, if not its position."""

UNION, INTERSECTION, DIFFERENCE = range(3)
_SHORT_DICT = 12


def __is_sequence(kind: int) -> bool:
    return kind | 1 == TUPLE


def __is_dict(kind: int) -> bool:
    return kind >= DICT and kind <= ZEROED


def __items(h: Heap, word: int) -> I32:
    return at(__cell(h, word), HEAD)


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


# Changes.


def _put(s: Search, whole: int, position: int, word: int) -> int:
    place = __to_change(s, whole, 0)
    if not place:
        return FAILED
    s.heap.memory[place + HEAD + position] = word
    return NONE


def _push_item(s: Search, whole: int, word: int) -> int:
    place = __to_change(s, whole, 1)
    if not place:
        return FAILED
    cell = at(s.heap.memory, place)
    cell[HEAD + cell[0]] = word
    cell[0] += 1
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


# New containers.


def _as_kind(s: Search, kind: int, word: int) -> int:
    return _made(s, kind, __items(s.heap, word), __cell(s.heap, word)[0])


def __end_of_slice(word: int, missing: int, length: int) -> int:
    if word == NONE:
        return missing
    return max(0, __plain(word) + length) if word < 0 else min(__plain(word), length)


def _sliced(s: Search, operation: int, word: int, start: int, stop: int) -> int:
    kind = __kind(s.heap, word)
    if not (__is_sequence(kind) and (start == NONE or not start & 1) and (stop == NONE or not stop & 1)):
        return _apply(s, operation, word, start, stop)
    length = __cell(s.heap, word)[0]
    first, last = __end_of_slice(start, 0, length), __end_of_slice(stop, length, length)
    return _made(s, kind, at(__items(s.heap, word), first), max(0, last - first))


def _reversed(s: Search, operation: int, word: int) -> int:
    h, kind = s.heap, __kind(s.heap, word)
    if not __is_sequence(kind) or __cell(h, word)[0] > MOST_GIVEN:
        return _apply(s, operation, word, 0, 0)
    cell = __cell(h, word)
    for place in range(cell[0]):
        h.given[place] = cell[HEAD + cell[0] - 1 - place]
    return _made(s, kind, h.given, cell[0])


def _copied(s: Search, operation: int, word: int) -> int:
    kind = __kind(s.heap, word)
    return _as_kind(s, kind, word) if kind in (LIST, DICT, SET) else _apply(s, operation, word, 0, 0)


def _as_dict(s: Search, operation: int, word: int) -> int:
    return _as_kind(s, DICT, word) if __kind(s.heap, word) == DICT else _apply(s, operation, word, 0, 0)


def _plus(s: Search, operation: int, left: int, right: int) -> int:
    if __is_number(left) and __is_number(right):
        return _add(s, operation, left, right)
    kind = __kind(s.heap, left)
    if not __is_sequence(kind) or kind != __kind(s.heap, right):
        return _apply(s, operation, left, right, 0)
    both = _as_kind(s, LIST, left)
    if both == FAILED or _extend(s, operation, both, right) == FAILED:
        return FAILED
    return both if kind == LIST else _as_kind(s, TUPLE, both)


def __fit_together(left: int, right: int) -> bool:
    """Whether they are whole numbers, and the sum of their words is the word of their sum."""
    return not ((left | right) & 1 | (left + right + 2 * SMALL) >> 32)


def __sum(s: Search, operation: int, left: int, right: int) -> int:
    return left + right if __fit_together(left, right) else _plus(s, operation, left, right)


def __sum_in_place(s: Search, operation: int, left: int, right: int) -> int:
    return left + right if __fit_together(left, right) else _plus_in_place(s, operation, left, right)


def __running_sum(s: Search, operation: int, total: int, item: int) -> int:
    return total + item if __fit_together(total, item) else _sum_with(s, operation, total, item)


def _plus_in_place(s: Search, operation: int, left: int, right: int) -> int:
    if __kind(s.heap, left) == LIST and __is_sequence(__kind(s.heap, right)):
        return FAILED if _extend(s, operation, left, right) == FAILED else left
    return _plus(s, operation, left, right)


def _with_sets(s: Search, operation: int, left: int, right: int, way: int, in_place: int) -> int:
    """For sets of whole numbers, where it cannot matter which of two equal items is kept."""
    h = s.heap
    if not (_is_set_of_ints(h, left) and _is_set_of_ints(h, right)):
        return _apply(s, operation, left, right, 0)
    made, first, second = _made(s, SET, h.given, 0), __cell(h, left), __cell(h, right)
    for item in range(HEAD, HEAD + first[0]):
        is_kept = way == UNION or (__position(s, second, first[item], 0) >= 0) == (way == INTERSECTION)
        if made == FAILED or (is_kept and _push_item(s, made, first[item]) == FAILED):
            return FAILED
    for item in range(HEAD, HEAD + second[0] * (way == UNION)):
        if made == FAILED or (
            __position(s, first, second[item], 0) < 0 and _push_item(s, made, second[item]) == FAILED
        ):
            return FAILED
    if made == FAILED or not in_place:
        return made
    h.places[left >> 4] = h.places[made >> 4]
    return left


def _is_set_of_ints(h: Heap, word: int) -> bool:
    if __kind(h, word) != SET:
        return False
    cell, odd = __cell(h, word), 0
    for item in range(HEAD, HEAD + cell[0]):
        odd |= cell[item]
    return not odd & 1


def _sum_with(s: Search, operation: int, total: int, item: int) -> int:
    both = __is_number(total) and __is_number(item)
    return _add(s, operation, total, item) if both else _apply(s, operation, total, item, 0)


def _unless_whole(s: Search, operation: int, word: int) -> int:
    """For an operation that leaves a whole number as it is."""
    return _apply(s, operation, word, 0, 0) if word & 1 else word


def _unpacked(s: Search, operation: int, word: int, length: int) -> int:
    """A sequence of just this length."""
    if __is_sequence(__kind(s.heap, word)) and __cell(s.heap, word)[0] == length:
        return word
    return _apply(s, operation, word, 0, 0)
