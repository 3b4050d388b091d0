"""A kernel: makes new containers from others, and adds values up. As in `containers`, Python does the unusual cases."""

from pipwise.explore.heap.cells import (
    DICT,
    HEAD,
    LIST,
    MOST_GIVEN,
    SET,
    TUPLE,
    Heap,
)
from pipwise.explore.heap.containers import __is_sequence, __items, __position, _as_kind, _push_item
from pipwise.explore.heap.edits import _extend
from pipwise.explore.heap.memory import (
    __cell,
    __kind,
    _apply,
    _made,
)
from pipwise.explore.native.search import Search, __is_number, __plain, _add
from pipwise.explore.native.words import FAILED, NONE, SMALL
from pipwise.jit.language import at

UNION, INTERSECTION, DIFFERENCE = range(3)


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
