"""A kernel: sorts lists and dicts, and runs the guards of sorting. Python does the unusual cases."""

from pipwise.explore.heap.cells import (
    BEFORE,
    FIXED_TUPLE,
    HEAD,
    LIST,
    SET,
    TUPLE,
    Heap,
)
from pipwise.explore.heap.containers import __is_dict, __is_sequence, __items, _as_kind
from pipwise.explore.heap.memory import (
    __cell,
    __is_object,
    __kind,
    __to_change,
    _apply,
    _object,
)
from pipwise.explore.native.search import Search, __is_number, __plain, __truth, _ask
from pipwise.explore.native.words import FAILED, FALSE, NONE, SMALL, TRUE
from pipwise.jit.language import I32

ONLY_INTS, BOOLS, CARDS = range(3)
SORTED_NATIVELY, _FEW = 200, 12


def _have_ranks(h: Heap, items: I32, length: int, step: int, deep: int) -> bool:
    """Whether they are all numbers, or with `deep` all tuples of numbers."""
    tuples = deep and length and items[0] & 15 == FIXED_TUPLE
    for place in range(length):
        item = items[place * step]
        if tuples:
            if item & 15 != FIXED_TUPLE or not _have_ranks(h, __items(h, item), __cell(h, item)[0], 1, 0):
                return False
        elif not __is_number(item):
            return False
    return length <= SORTED_NATIVELY


def _is_before(h: Heap, left: int, right: int) -> bool:
    if __is_number(left):
        return __plain(left) < __plain(right)
    first, second = __cell(h, left), __cell(h, right)
    for item in range(HEAD, HEAD + min(first[0], second[0])):
        if __plain(first[item]) != __plain(second[item]):
            return __plain(first[item]) < __plain(second[item])
    return first[0] < second[0]


def _sort(h: Heap, keys: I32, items: I32, length: int, step: int, falling: int) -> None:
    """By insertion, which keeps the order of equal keys. `items` may be `keys` itself."""
    for last in range(1, length):
        place = last * step
        key, item = keys[place], items[place]
        while place and (_is_before(h, keys[place - step], key) if falling else _is_before(h, key, keys[place - step])):
            keys[place], items[place], place = keys[place - step], items[place - step], place - step
        keys[place], items[place] = key, item


def _sorted(s: Search, operation: int, items: int, keys: int, falling: int) -> int:
    """Both lists are new, and may be one."""
    h = s.heap
    if not __is_number(falling) or not _have_ranks(h, __items(h, keys), __cell(h, keys)[0], 1, 1):
        return _apply(s, operation, items, keys, falling)
    s.fuel -= __cell(h, keys)[0] * __cell(h, keys)[0] >> 3
    _sort(h, __items(h, keys), __items(h, items), __cell(h, keys)[0], 1, __plain(falling))
    return items


def _sorted_numbers(s: Search, word: int) -> int:
    """`sorted` of a short list, tuple or set of whole numbers; `NONE` for anything else."""
    kind, odd = __kind(s.heap, word), 0
    if not (__is_sequence(kind) or kind == SET) or __cell(s.heap, word)[0] > _FEW:
        return NONE
    cell, ordered = __cell(s.heap, word), s.heap.given
    for last in range(cell[0]):
        item = cell[HEAD + last]
        odd |= item
        for place in range(last):
            ordered[place], item = min(ordered[place], item), max(ordered[place], item)
        ordered[last] = item
    return NONE if odd & 1 else _object(s, LIST, ordered, cell[0])


def _sorted_set(s: Search, operation: int, word: int) -> int:
    h = s.heap
    if not _have_ranks(h, __items(h, word), __cell(h, word)[0], 1, 1):
        return _apply(s, operation, word, 0, 0)
    items = _as_kind(s, LIST, word)
    return FAILED if items == FAILED else _sorted(s, operation, items, items, 0)


def _as_bag(s: Search, operation: int, word: int, in_place: int) -> int:
    h, kind = s.heap, __kind(s.heap, word)
    if not __is_sequence(kind) or (kind == LIST and in_place != TRUE):
        return word
    if not _have_ranks(h, __items(h, word), __cell(h, word)[0], 1, 0):
        return _as_bag_of_cards(s, operation, word, in_place)
    items, rising = __items(h, word), True
    for place in range(1, __cell(h, word)[0]):
        rising = rising and __plain(items[place - 1]) <= __plain(items[place])
    if rising:
        return word
    own = word if kind == LIST else _as_kind(s, LIST, word)
    if own == FAILED or not __to_change(s, own, 0):
        return FAILED
    _sort(h, __items(h, own), __items(h, own), __cell(h, own)[0], 1, 0)
    return own if kind == LIST else _as_kind(s, TUPLE, own)


def _as_bag_of_cards(s: Search, operation: int, word: int, in_place: int) -> int:
    """Python is asked about pairs of items, of which there are far fewer than of lists."""
    h, length = s.heap, __cell(s.heap, word)[0]
    for place in range(length):
        item = __items(h, word)[place]
        if __is_object(item) or length > SORTED_NATIVELY:
            return _apply(s, operation, word, in_place, 0)
        is_before = _ask(s, BEFORE, item, item, 0)
        if is_before != FALSE:
            return word if is_before == NONE else FAILED
    own = word if __kind(h, word) == LIST else _as_kind(s, LIST, word)
    if own == FAILED or not __to_change(s, own, 0):
        return FAILED
    items = __items(h, own)
    for last in range(1, length):
        item, place = items[last], last
        while place and _ask(s, BEFORE, item, items[place - 1], 0) == TRUE:
            items[place], place = items[place - 1], place - 1
        items[place] = item
    if s.stalled:
        return FAILED
    return own if own == word else _as_kind(s, TUPLE, own)


def _in_order(s: Search, operation: int, word: int) -> int:
    """A dict that is in order already keeps its frozen cell."""
    kind = __kind(s.heap, word)
    if not __is_dict(kind):
        return word if kind == SET else _apply(s, operation, word, 0, 0)
    cell, place, before = __cell(s.heap, word), 0, -2 * SMALL - 2
    while place < cell[0] and cell[HEAD + place] > before and not cell[HEAD + place] & 1:
        before, place = cell[HEAD + place], place + 2
    return word if place == cell[0] else _sort_dict(s, operation, word)


def _sort_dict(s: Search, operation: int, word: int) -> int:
    h = s.heap
    if __cell(h, word)[0] > 2 * SORTED_NATIVELY:
        return _apply(s, operation, word, 0, 0)
    items = __items(h, word)
    for entry in range(__cell(h, word)[0] >> 1):
        key = items[2 * entry]
        is_before = NONE if __is_object(key) else _ask(s, BEFORE, key, key, 0) if key & 1 else FALSE
        if is_before != FALSE:
            return _apply(s, operation, word, 0, 0) if is_before == NONE else FAILED
    for last in range(1, __cell(h, word)[0] >> 1):
        place = 2 * last
        while place:
            key, other, item = items[place], items[place - 2], items[place + 1]
            is_before = _ask(s, BEFORE, key, other, 0) if (key | other) & 1 else __truth(key < other)
            if is_before == FALSE:
                break
            if is_before == FAILED or not __to_change(s, word, 0):
                return FAILED
            items = __items(h, word)
            items[place], items[place + 1] = other, items[place - 1]
            items[place - 2], items[place - 1], place = key, item, place - 2
    return word


def _counted(s: Search, operation: int, is_text: int, word: int) -> int:
    """The guard of a dict. Python is asked about each key that is no number, and about the whole only if it fails."""
    if not __is_dict(__kind(s.heap, word)):
        return _apply(s, operation, word, 0, 0)
    for entry in range(__cell(s.heap, word)[0] >> 1):
        key, passes = __items(s.heap, word)[2 * entry], TRUE
        if __items(s.heap, word)[2 * entry + 1] & 1 or __is_object(key):
            passes = FALSE
        elif key & 1:
            passes = _apply(s, is_text, key, 0, 0)
        if passes != TRUE:
            return FAILED if passes == FAILED else _apply(s, operation, word, 0, 0)
    return word


def _rounded(s: Search, operation: int, is_small: int, is_less: int, word: int) -> int:
    """The guard of a sum of floats. Python is asked about terms and pairs of them, which are far fewer than lists."""
    h = s.heap
    if not __is_sequence(__kind(h, word)) or __cell(h, word)[0] > SORTED_NATIVELY:
        return _apply(s, operation, word, 0, 0)
    length, terms = __cell(h, word)[0], _as_kind(s, LIST, word)
    if terms == FAILED:
        return FAILED
    for last in range(length):
        term, place = __items(h, terms)[last], last
        passes = FALSE if __is_object(term) else _apply(s, is_small, term, length << 1, 0)
        if passes != TRUE:
            return FAILED if passes == FAILED else _apply(s, operation, word, 0, 0)
        while place and _apply(s, is_less, term, __items(h, terms)[place - 1], 0) == TRUE:
            __items(h, terms)[place], place = __items(h, terms)[place - 1], place - 1
        __items(h, terms)[place] = term
    return FAILED if s.stalled else terms


def _guarded(s: Search, operation: int, word: int, passing: int) -> int:
    """Whole numbers pass every guard. `passing` says what else is known to pass this one."""
    if not __is_sequence(__kind(s.heap, word)):
        return _apply(s, operation, word, 0, 0)
    cell = __cell(s.heap, word)
    s.fuel -= cell[0] >> 3
    for item in range(HEAD, HEAD + cell[0]):
        if cell[item] & 1 and not (passing >= BOOLS and __is_number(cell[item])):
            if passing != CARDS or __is_object(cell[item]):
                return _apply(s, operation, word, 0, 0)
            is_before = _ask(s, BEFORE, cell[item], cell[item], 0)
            if is_before != FALSE:
                return _apply(s, operation, word, 0, 0) if is_before == NONE else FAILED
    return word
