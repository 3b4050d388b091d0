"""A kernel: takes the items of a loop. Python does the unusual cases."""

from pipwise.explore.heap.cells import (
    ARENA,
    DICT_CHANGED,
    FORGOTTEN,
    HEAD,
    LIST,
    NUMBERED,
    TUPLE,
    WALK,
    Heap,
)
from pipwise.explore.heap.containers import __is_dict, __is_sequence, __items
from pipwise.explore.heap.edits import _put
from pipwise.explore.heap.memory import (
    __cell,
    __kind,
    _apply,
    _made,
    _object,
    _refused,
)
from pipwise.explore.native.search import Search
from pipwise.explore.native.words import FAILED, NONE, SMALL
from pipwise.jit.language import at

KEYS, VALUES, PAIRS = range(3)


def __to_walk(s: Search, operation: int, word: int, view: int) -> int:
    """What `__next` takes, for a value or with `view` for a view of it."""
    kind = __kind(s.heap, word)
    return word if __is_dict(kind) or (not view and __is_sequence(kind)) else _apply(s, operation, word, 0, 0)


def __mark_of(h: Heap, word: int) -> int:
    """It changes whenever a dict's keys do. Only Python takes keys out or moves them."""
    return __cell(h, word)[0] + h.rewrites * ARENA


def __next(s: Search, operation: int, word: int, index: int, part: int, mark: int) -> int:
    """A loop's next item, or `FORGOTTEN` at its end. `mark` is from its start."""
    cell = __cell(s.heap, word)
    if __is_sequence(cell[1]):
        return cell[HEAD + index] if index < cell[0] else FORGOTTEN
    return _next_otherwise(s, operation, word, index, part, mark)


def _next_otherwise(s: Search, operation: int, word: int, index: int, part: int, mark: int) -> int:
    cell = __cell(s.heap, word)
    if not __is_dict(cell[1]):
        return _take(s, operation, word)
    if __mark_of(s.heap, word) != mark:
        return _refused(s, DICT_CHANGED)
    if 2 * index >= cell[0]:
        return FORGOTTEN
    return _made(s, TUPLE, at(cell, HEAD + 2 * index), 2) if part == PAIRS else cell[HEAD + 2 * index + part]


def _take(s: Search, operation: int, walk: int) -> int:
    """An iterator's next item. The operation gives it in a tuple, which is empty at the end."""
    h = s.heap
    cell = __cell(h, walk)
    if cell[1] == WALK:
        items, index = __cell(h, cell[HEAD]), cell[HEAD + 1] >> 1
        if index < items[0]:
            return FAILED if _put(s, walk, 1, index + 1 << 1) == FAILED else items[HEAD + index]
        nothing = _object(s, LIST, h.given, 0)
        return (
            FAILED
            if nothing == FAILED or _put(s, walk, 0, nothing) == FAILED or _put(s, walk, 1, 0) == FAILED
            else FORGOTTEN
        )
    if cell[1] == NUMBERED and not cell[HEAD + 1] & 1 and cell[HEAD + 1] < SMALL:
        count, item = cell[HEAD + 1], _take(s, operation, cell[HEAD])
        if item in (FAILED, FORGOTTEN):
            return item
        h.given[0], h.given[1] = count, item
        return FAILED if _put(s, walk, 1, count + 2) == FAILED else _made(s, TUPLE, h.given, 2)
    taken = _apply(s, operation, walk, 0, 0)
    if taken == FAILED:
        return FAILED
    return __items(h, taken)[0] if __cell(h, taken)[0] else FORGOTTEN


def _begin(s: Search, operation: int, word: int) -> int:
    kind = __kind(s.heap, word)
    if kind != LIST:
        return word if kind == TUPLE else _apply(s, operation, word, 0, 0)
    s.heap.given[0], s.heap.given[1] = word, 0
    return _object(s, WALK, s.heap.given, 2)


def _begin_numbered(s: Search, operation: int, word: int, start: int) -> int:
    if __kind(s.heap, word) != LIST or start & 1:
        return _apply(s, operation, word, start, 0)
    walk = _begin(s, operation, word)
    s.heap.given[0], s.heap.given[1] = walk, start
    return FAILED if walk == FAILED else _object(s, NUMBERED, s.heap.given, 2)


def _advance(s: Search, operation: int, taking: int, left: int) -> int:
    """As `__next`, for a loop that pauses. What is then left of it goes into `given`."""
    h, kind = s.heap, __kind(s.heap, left)
    if kind in (WALK, NUMBERED):
        item = _take(s, taking, left)
    elif kind == TUPLE:
        cell = __cell(h, left)
        if not cell[0]:
            return FORGOTTEN
        item, left = cell[HEAD], _made(s, TUPLE, at(cell, HEAD + 1), cell[0] - 1)
    else:
        pair = _apply(s, operation, left, 0, 0)
        if pair in (FAILED, NONE):
            return FORGOTTEN if pair == NONE else FAILED
        item, left = __items(h, pair)[0], __items(h, pair)[1]
    h.given[0] = left
    return FAILED if left == FAILED else item
