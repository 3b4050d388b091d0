"""A kernel: makes, freezes and thaws objects, and hands them to Python. A function that fails gives `FAILED`."""

from pipwise.explore.heap.cells import (
    ADD_SCORES,
    ARENA,
    DICT,
    FIRST_SHAPE,
    FIXED_TUPLE,
    FORGET,
    FORGOTTEN,
    HEAD,
    MOST_MEMORY,
    MOST_OBJECTS,
    NO_OBJECTS,
    OBJECT,
    RECENT_PAIRS,
    SET,
    SHELF,
    TOO_LARGE,
    TUPLE,
    TURN_SCORES,
    WAS_FORGOTTEN,
    ZEROED,
    Heap,
)
from pipwise.explore.native.search import SCATTER, Search, __recall_short, _add, _ask, _recall
from pipwise.explore.native.words import FAILED, FALSE, NONE, UNBOUND
from pipwise.jit.language import I32, at

_SPARE = 6


def _refused(s: Search, why: int) -> int:
    s.refusal, s.stalled = why, 1
    return FAILED


def __is_object(word: int) -> bool:
    return word & 15 == OBJECT and word != UNBOUND


def __cell(h: Heap, word: int) -> I32:
    """Of an object or a tuple."""
    return at(h.memory, h.places[word >> 4] if word & 15 == OBJECT else word >> 4)


def __kind(h: Heap, word: int) -> int:
    """-1 for what has no cell."""
    if word & 15 == FIXED_TUPLE:
        return TUPLE
    return h.memory[h.places[word >> 4] + 1] if __is_object(word) else -1


def __copy(source: I32, target: I32, length: int) -> None:
    for place in range(length):
        target[place] = source[place]


def __place_for(s: Search, kind: int, room: int) -> int:
    """A new empty cell; 0 if the arena is full."""
    h = s.heap
    place = h.top
    if place + HEAD + room > ARENA:
        _refused(s, TOO_LARGE)
        return 0
    h.top = place + HEAD + room
    h.memory[place], h.memory[place + 1], h.memory[place + 2] = 0, kind, room
    return place


def _object(s: Search, kind: int, items: I32, length: int) -> int:
    h = s.heap
    cell, top = at(h.memory, h.top), h.top + HEAD + length + _SPARE
    if top > ARENA or h.objects >= MOST_OBJECTS:
        s.refusal, s.stalled = TOO_LARGE, 1
        return FAILED
    s.fuel -= length >> 3
    cell[0], cell[1], cell[2] = length, kind, length + _SPARE
    __copy(items, at(cell, HEAD), length)
    h.objects += 1
    h.places[h.objects], h.top = h.top, top
    return h.objects << 4 | OBJECT


def _made(s: Search, kind: int, items: I32, length: int) -> int:
    """A new object. A tuple is one only if it holds one."""
    if kind != TUPLE:
        return _object(s, kind, items, length)
    if not length or length > 2:
        return _tuple(s, items, length)
    first, last = items[0], items[length - 1]
    recent = at(s.heap.pairs, 4 * (((((first << 24) + last) * SCATTER >> 50) * 2 + length) & (RECENT_PAIRS - 1)))
    if (recent[0] ^ first) | (recent[1] ^ last) | (recent[2] ^ length):
        return _new_pair(s, items, length, recent)
    return recent[3]


def _new_pair(s: Search, items: I32, length: int, recent: I32) -> int:
    word = _tuple(s, items, length)
    if word != FAILED and not __is_object(word):
        recent[0], recent[1], recent[2], recent[3] = items[0], items[length - 1], length, word
    return word


def _tuple(s: Search, items: I32, length: int) -> int:
    h = s.heap
    for place in range(length):
        if __is_object(items[place]):
            return _object(s, TUPLE, items, length)
    if length > ARENA - HEAD:
        return _refused(s, TOO_LARGE)
    s.fuel -= length >> 3
    h.scratch[0], h.scratch[1], h.scratch[2] = length, TUPLE, 0
    __copy(items, at(h.scratch, HEAD), length)
    frozen = _frozen(s, h.scratch)
    return frozen << 4 | FIXED_TUPLE if frozen else FAILED


def __to_change(s: Search, word: int, more: int) -> int:
    """The place of an object's own cell, with room for `more` items; 0 if the arena is full."""
    place = s.heap.places[word >> 4]
    cell = at(s.heap.memory, place)
    return place if place < ARENA and cell[0] + more <= cell[2] else _moved(s, word, more)


def _moved(s: Search, word: int, more: int) -> int:
    h = s.heap
    cell = __cell(h, word)
    place = __place_for(s, cell[1], cell[0] + more + (cell[0] + 4) * (more > 0))
    if place:
        h.memory[place] = cell[0]
        __copy(at(cell, HEAD), at(h.memory, place + HEAD), cell[0])
        h.places[word >> 4] = place
    return place


def __is_copy(first: I32, second: I32) -> bool:
    if first[0] != second[0]:
        return False
    differs = 0
    for place in range(1, HEAD + first[0]):
        differs |= first[place] ^ second[place]
    return not differs


def __cell_hash(cell: I32) -> int:
    """Each item has a factor of its own, so that no multiplication waits for another."""
    mixed, factor = cell[0] + (cell[1] << 20), SCATTER
    for item in range(HEAD, HEAD + cell[0]):
        mixed += (cell[item] + 1) * factor
        factor = (factor ^ (factor >> 29)) + SCATTER
    return ((mixed ^ (mixed >> 32)) * SCATTER) >> 32


def __marked(place: int, mixed: int) -> int:
    """A slot has some bits of the hash too, which saves looking at most other cells."""
    return place | (mixed & (15 * MOST_MEMORY))


def _frozen(s: Search, cell: I32) -> int:
    """The place of the frozen cell with these contents; 0 if Python must find more room first."""
    h, size = s.heap, HEAD + cell[0]
    mixed = __cell_hash(cell)
    slot = mixed & h.mask
    while h.slots[slot]:
        place = h.slots[slot] & (MOST_MEMORY - 1)
        if h.slots[slot] == __marked(place, mixed) and __is_copy(cell, at(h.memory, place)):
            return place
        slot = (slot + 1) & h.mask
    place = h.end
    if place + size > h.room or h.count > h.mask >> 1:
        s.stalled = 1
        return 0
    __copy(cell, at(h.memory, place), size)
    h.slots[slot], h.end, h.count = __marked(place, mixed), place + size, h.count + 1
    return place


def index_cells(h: Heap) -> int:
    place = ARENA
    while place < h.end:
        mixed = __cell_hash(at(h.memory, place))
        slot = mixed & h.mask
        while h.slots[slot]:
            slot = (slot + 1) & h.mask
        h.slots[slot] = __marked(place, mixed)
        place += HEAD + h.memory[place]
    return 0


def take_tuple(s: Search) -> int:
    return _made(s, TUPLE, at(s.heap.incoming, 1), s.heap.incoming[0])


def _thaw(h: Heap, shelf: int) -> None:
    """An object keeps its frozen cell until it is changed."""
    h.objects, h.top, h.depth = h.memory[shelf], 1, 0
    __copy(at(h.memory, shelf + HEAD), at(h.places, 1), h.objects)


def __renumbered(h: Heap, word: int) -> int:
    """Objects are numbered as they are met, so that equal states look alike. A tuple is met anew each time."""
    old = word >> 4
    if not h.numbers[old] and h.found < MOST_OBJECTS:
        h.found += 1
        h.order[h.found] = old
        if h.memory[h.places[old] + 1] == TUPLE:
            return h.found << 4 | OBJECT
        h.numbers[old] = h.found
    return h.numbers[old] << 4 | OBJECT


def _freeze(s: Search, roots: I32, length: int, point: int) -> int:
    """The shelf of all that the roots lead to, which are renumbered; 0 if the search stalls.

    At a `point` of the rule, some fields may be forgotten. With 0, Python is going to see them all.
    """
    h, done, place = s.heap, 0, 1
    h.found = 0
    for root in range(length):
        if __is_object(roots[root]):
            roots[root] = __renumbered(h, roots[root])
    if not h.found:
        return NO_OBJECTS
    while done < h.found and place:
        done += 1
        place = h.places[h.order[done]]
        if place < ARENA or h.memory[place + 2] or (h.forgets and h.memory[place + 1] >= FIRST_SHAPE):
            place = _freeze_one(s, done, point)
        h.shelf[HEAD + done - 1] = place
    for number in range(h.found):
        h.numbers[h.order[number + 1]] = 0
    if h.found >= MOST_OBJECTS:
        return _refused(s, TOO_LARGE) - FAILED
    s.fuel -= h.found >> 2
    h.shelf[0], h.shelf[1], h.shelf[2] = h.found, SHELF, 0
    return _frozen(s, h.shelf) if place else 0


def _freeze_one(s: Search, number: int, point: int) -> int:
    h, unneeded = s.heap, 0
    place = h.places[h.order[number]]
    cell, copy, changed, refers = at(h.memory, place), h.scratch, place < ARENA, 0
    if h.forgets and point and cell[1] >= FIRST_SHAPE and h.forgettable[cell[1]]:
        found = __recall_short(s, FORGET, point, cell[1] * MOST_OBJECTS + number, __signs(h, cell))
        if not found:
            return 0
        unneeded = s.results[found]
    s.fuel -= cell[0] >> 2
    for item in range(HEAD, HEAD + cell[0]):
        word = cell[item]
        if __is_object(word):
            word, refers = __renumbered(h, word), 1
        elif unneeded & 1 and word != NONE:  # Adding to None must still fail.
            word = FORGOTTEN
        elif word == FORGOTTEN:
            return _needed(s, h.order[number], item - HEAD) - FAILED
        copy[item], changed, unneeded = word, changed or word != cell[item], unneeded >> 1
    if not changed:
        return place
    copy[0], copy[1], copy[2] = cell[0], cell[1], refers
    if cell[1] == SET:
        __in_order_of_words(at(copy, HEAD), cell[0])
    return _frozen(s, copy)


def __in_order_of_words(items: I32, length: int) -> None:
    for last in range(1, length):
        word, place = items[last], last
        while place and items[place - 1] > word:
            items[place], place = items[place - 1], place - 1
        items[place] = word


def __signs(h: Heap, cell: I32) -> int:
    """A bit for each field that is always kept: whether it is nothing, as a hero's health is once he has fallen."""
    signs = 0
    for field in range(min(cell[0], 30)):
        word = cell[HEAD + field]
        signs |= (word <= FALSE or word == NONE) << field
    return (signs | h.forgettable[cell[1]]) - h.forgettable[cell[1]]


def _needed(s: Search, number: int, field: int) -> int:
    s.heap.lesson[0], s.heap.lesson[1] = number, field
    return _refused(s, WAS_FORGOTTEN)


def __question(s: Search, operation: int, first: int, second: int, third: int) -> int:
    """Where Python's results are for these operands and all that they lead to; 0 if the search stalls."""
    h = s.heap
    if not (__is_object(first) or __is_object(second) or __is_object(third)):
        h.found = 0
        return __recall_short(s, operation, first, second, third)
    h.roots[0], h.roots[1], h.roots[2] = first, second, third
    shelf = _freeze(s, h.roots, 3, 0)
    if not shelf:
        return 0
    s.key[0], s.key[1], s.key[2], s.key[3], s.key[4] = operation, h.roots[0], h.roots[1], h.roots[2], shelf
    return _recall(s, 5)


def _apply(s: Search, operation: int, first: int, second: int, third: int) -> int:
    """What Python gives, once its score is added and its changes are made."""
    if not (__is_object(first) or __is_object(second) or __is_object(third)):
        found = __recall_short(s, operation, first, second, third)
        if not found:
            return FAILED
        if not s.results[found + 1] | s.results[found + 3]:
            return s.results[found]
    return _apply_in_full(s, operation, first, second, third)


def _apply_in_full(s: Search, operation: int, first: int, second: int, third: int) -> int:
    found = __question(s, operation, first, second, third)
    if not found:
        return FAILED
    results = at(s.results, found)
    if results[1] and _scored(s, results[1]) == FAILED:
        return FAILED
    if results[3] and _take_objects(s, at(results, 2)) == FAILED:
        return FAILED
    return __own(s.heap, results[0])


def _scored(s: Search, amount: int) -> int:
    turned = _ask(s, TURN_SCORES, amount, s.heap.seat << 1, 0) if s.heap.seat else amount
    s.gain = FAILED if turned == FAILED else _add(s, ADD_SCORES, s.gain, turned)
    return s.gain


def __own(h: Heap, word: int) -> int:
    """From Python's numbering of the objects."""
    return h.order[word >> 4] << 4 | OBJECT if __is_object(word) else word


def _take_objects(s: Search, written: I32) -> int:
    """`written` has how many objects are new and how many follow, then each one's number, length, kind and items."""
    h, cell = s.heap, at(written, 2)
    if h.objects + written[0] >= MOST_OBJECTS or h.found + written[0] >= MOST_OBJECTS:
        return _refused(s, TOO_LARGE)
    for new in range(written[0]):
        h.order[h.found + 1 + new] = h.objects + 1 + new
    h.objects += written[0]
    for _ in range(written[1]):
        place = __place_for(s, cell[2], cell[1])
        if not place:
            return FAILED
        h.rewrites += cell[0] <= h.found and cell[2] >= DICT and cell[2] <= ZEROED
        h.places[h.order[cell[0]]], h.memory[place] = place, cell[1]
        for item in range(HEAD, HEAD + cell[1]):
            h.memory[place + item] = __own(h, cell[item])
        cell = at(cell, HEAD + cell[1])
    return NONE
