"""A kernel: breadth-first search over states that are records of words.

A record is a site's number, then the stack, the pause and the kept values, as far as the site has them. Where
there are policies, its last word is its stage, as in `explore/stages.py`.

`_step` and `_answers` are generated for each rule. Whatever else they need is looked up in `memo` by an operation's
number and its operands. A key that is new stalls the search: Python fills it in, and the node is tried again.

Nodes are explored in batches. The records that they lead to wait in a queue, and are numbered together, so that the
processor can fetch many parts of the table at once.
"""

from typing import TYPE_CHECKING

from pipwise.explore.folds import MOST_FOLDED, MOST_SKIPPED
from pipwise.explore.heap.cells import Heap
from pipwise.explore.native.words import FAILED, FALSE, SMALL, TRUE
from pipwise.graph import CHANCE, END, OPEN, SHARED
from pipwise.jit.language import I32, U8, Struct, at, prefetch

if TYPE_CHECKING:
    from pipwise.explore.native.menus import Menus

ROOT_SITE, END_SITE, BEYOND_SITE = range(3)
JOIN, MERGE = range(2)
"""Operations on labels: one edge after another with a gain between, and two edges side by side."""

MAY_SKIP, MAY_FOLD, ALWAYS_NEW = 1, 2, 4
"""Traits of a site: a state there may have one answer, may be folded into a roll, or is never met twice."""

SCATTER = 0x2545F4914F6CDD1D
FUEL = 50_000_000
RECENT = 1 << 14
BATCH = 256
"""A batch takes no more nodes once it has this many edges."""

AHEAD = 32
"""How many records ahead a slot is fetched while a table is rebuilt."""

STRIDE = 0
"""The words in a record, which is set for each rule."""


class Table(Struct):
    """Numbers distinct records. A slot holds some bits of a record's hash, and below them its number plus 1."""

    records: I32
    stride: int
    count: int
    room: int
    slots: I32
    mask: int
    numbers: int
    """The bits of a slot that hold the number."""
    wanted: I32
    hashed: int
    """How many records have a slot."""
    most_hashed: int
    sparse: int
    """Whether those whose site is always new go without."""
    traits: U8


class Search(Struct):
    nodes: Table
    stacks: Table
    memo: Table
    found: I32
    """Where each memo's words start in `results`; 0 until Python has been asked."""
    results: I32
    constants: I32
    recent: I32
    """A small cache in front of `memo`: an operation, three operands, and where the results are."""
    key: I32
    frames: I32
    kinds: U8
    starts: I32
    targets: I32
    labels: I32
    explored: int
    most: int
    queue: I32
    """The record at the end of each edge of the batch."""
    hashes: I32
    queued: int
    queue_room: int
    first_queued: int
    """Where the node in hand starts in the queue."""
    cramped: int
    """Whether the search stalled because the queue was full."""
    edges: int
    edge_room: int
    gain: int
    stalled: int
    refusal: int
    fuel: int
    heap: Heap
    """Only for a rule with objects."""
    menus: "Menus"
    """Only for a rule with shared calls."""


def _step(s: Search, frame: I32, answer: int, out: I32) -> int:
    """Write the record that follows an answer, and add to `gain`. Gives 0 if the search stalls."""
    return 0


def _answers(s: Search, frame: I32, plain: int) -> int:
    """Where a state's list of answers is: the node's kind, their count, then a word and a label for each.

    `plain` is 0 for the node in hand, where a policy has its say, and otherwise the depth of the state below that.
    An edge to another stage of the same pause has the stage's word, and `-1 - label`.
    """
    return 0


def _follow_call(s: Search, frame: I32, answers: int) -> None:
    """Add the edges of a shared node. `menus` has the code."""


def __hash(key: I32, width: int) -> int:
    """Zeros at the end make no difference."""
    mixed = 0
    for place in range(width):
        mixed = (mixed + key[width - 1 - place]) * SCATTER
    return ((mixed ^ (mixed >> 32)) * SCATTER) >> 32


def __same(record: I32, key: I32, width: int) -> bool:
    differs = 0
    for place in range(width):
        differs |= record[place] ^ key[place]
    return not differs


def __append(t: Table, key: I32, width: int) -> int:
    number = t.count
    if number >= t.room:
        return -1
    record = at(t.records, number * t.stride)
    for place in range(width):
        record[place] = key[place]
    t.count = number + 1
    return number


def __number(t: Table, key: I32, width: int, mixed: int) -> int:
    """The number of the record with this hash, which is new if need be; -1 if there is no room for that."""
    mask, numbers = t.mask, t.numbers
    slot = mixed & mask
    while t.slots[slot]:
        number = (t.slots[slot] & numbers) - 1
        if (t.slots[slot] ^ mixed) | numbers == numbers and __same(at(t.records, number * t.stride), key, width):
            return number
        slot = (slot + 1) & mask
    number = __append(t, key, width) if t.hashed < t.most_hashed else -1
    if number >= 0:
        t.slots[slot] = (mixed | numbers) - numbers + number + 1
        t.hashed += 1
    return number


def _number(t: Table, key: I32, width: int) -> int:
    return __number(t, key, width, __hash(key, width))


def find(t: Table) -> int:
    return _number(t, t.wanted, t.stride)


def rehash(t: Table) -> int:
    mask, numbers, t.hashed = t.mask, t.numbers, 0
    for number in range(t.count):
        record = at(t.records, number * t.stride)
        if not (t.sparse and t.traits[record[0]] & ALWAYS_NEW):
            if number + AHEAD < t.count:
                prefetch(t.slots, __hash(at(record, AHEAD * t.stride), t.stride) & mask)
            mixed = __hash(record, t.stride)
            slot = mixed & mask
            while t.slots[slot]:
                slot = (slot + 1) & mask
            t.slots[slot] = (mixed | numbers) - numbers + number + 1
            t.hashed += 1
    return 0


def _recall(s: Search, width: int) -> int:
    """Where the results for `key` are, or 0."""
    number = _number(s.memo, s.key, width)
    if number < 0 or not s.found[number]:
        s.stalled = 1
        return 0
    return s.found[number]


def __recall_short(s: Search, operation: int, first: int, second: int, third: int) -> int:
    mixed = ((operation << 48) + (first << 32) + (second << 16) + third) * SCATTER
    recent = at(s.recent, 5 * ((mixed >> 48) & (RECENT - 1)))
    if not (recent[0] ^ operation) | (recent[1] ^ first) | (recent[2] ^ second) | (recent[3] ^ third):
        return recent[4]
    return _recall_anew(s, recent, operation, first, second, third)


def _recall_anew(s: Search, recent: I32, operation: int, first: int, second: int, third: int) -> int:
    s.key[0], s.key[1], s.key[2], s.key[3] = operation, first, second, third
    found = _recall(s, 4)
    if found:
        recent[0], recent[1], recent[2], recent[3], recent[4] = operation, first, second, third, found
    return found


def _recall_short(s: Search, operation: int, first: int, second: int, third: int) -> int:
    """As `_recall`, for three operands at most."""
    return __recall_short(s, operation, first, second, third)


def _ask(s: Search, operation: int, first: int, second: int, third: int) -> int:
    """The one word that an operation gives."""
    found = __recall_short(s, operation, first, second, third)
    return s.results[found] if found else FAILED


def _push(s: Search, caller: I32) -> int:
    """The stack with this record on top; 0 if the search stalls."""
    stack = __number(s.stacks, caller, STRIDE, __hash(caller, STRIDE)) + 1
    if not stack:
        s.stalled = 1
    return stack


def _push_reversal(s: Search, caller: I32) -> int:
    """As `Stack.pushed`."""
    if caller[1]:
        top = at(s.stacks.records, (caller[1] - 1) * STRIDE)
        if top[0] == caller[0] and top[1] and s.stacks.records[(top[1] - 1) * STRIDE] == caller[0]:
            return top[1]
    return _push(s, caller)


def __is_number(word: int) -> bool:
    return not word & 1 or word | 4 == TRUE


def __plain(word: int) -> int:
    return word >> 1 + (word & 1)


def __fitted(s: Search, operation: int, left: int, right: int, result: int) -> int:
    return result << 1 if (result + SMALL) >> 31 == 0 else _ask(s, operation, left, right, 0)


def _add(s: Search, operation: int, left: int, right: int) -> int:
    both = __is_number(left) and __is_number(right)
    return __fitted(s, operation, left, right, __plain(left) + __plain(right) if both else SMALL)


def _sub(s: Search, operation: int, left: int, right: int) -> int:
    both = __is_number(left) and __is_number(right)
    return __fitted(s, operation, left, right, __plain(left) - __plain(right) if both else SMALL)


def _mul(s: Search, operation: int, left: int, right: int) -> int:
    both = __is_number(left) and __is_number(right)
    return __fitted(s, operation, left, right, __plain(left) * __plain(right) if both else SMALL)


def __floor(top: int, bottom: int) -> int:
    return top // bottom - (top % bottom != 0 and (top ^ bottom) < 0)


def _floordiv(s: Search, operation: int, left: int, right: int) -> int:
    both = __is_number(left) and __is_number(right) and __plain(right) != 0
    return __fitted(s, operation, left, right, __floor(__plain(left), __plain(right)) if both else SMALL)


def _mod(s: Search, operation: int, left: int, right: int) -> int:
    top, bottom = __plain(left), __plain(right)
    both = __is_number(left) and __is_number(right) and bottom != 0
    return __fitted(s, operation, left, right, top - bottom * __floor(top, bottom) if both else SMALL)


def __truth(test: bool) -> int:
    return TRUE if test else FALSE


def explore(s: Search) -> int:
    """Explore up to node `most`, or until the search stalls, has used its fuel or lacks room for a whole queue."""
    t = s.nodes
    while s.explored < min(s.most, t.count) and s.fuel > 0 and not s.stalled:
        if min(s.edge_room - s.edges, min(t.room - t.count, t.most_hashed - t.hashed)) < s.queue_room:
            break
        s.queued = 0
        while s.explored < min(s.most, t.count) and s.fuel > 0 and s.queued < BATCH and not s.stalled:
            __expand(s, at(t.records, s.explored * STRIDE))
        __link(s, t)
    return 0


def __expand(s: Search, frame: I32) -> None:
    s.first_queued = s.queued
    kind = END if frame[0] == END_SITE else OPEN
    if frame[0] != END_SITE and frame[0] != BEYOND_SITE:
        answers = _answers(s, frame, 0)
        if answers:
            kind = s.results[answers]
            if kind == SHARED:
                _follow_call(s, frame, answers)
            else:
                _follow(s, frame, answers, 0, 0, s.results[answers + 1] if kind == CHANCE else 0)
    if s.stalled:
        s.queued = s.first_queued
        return
    s.kinds[s.explored] = kind
    s.explored += 1
    s.starts[s.explored] = s.edges + s.queued


def _follow(s: Search, frame: I32, answers: int, so_far: int, depth: int, spread: int) -> None:
    """Queue an edge for each answer. `spread` is how many ways chance has branched, or 0 at a choice.

    After a stall the other answers are still tried, so that Python is asked for much at a time.
    """
    for index in range(s.results[answers + 1]):
        answer, own = s.results[answers + 2 + 2 * index], s.results[answers + 3 + 2 * index]
        out = at(s.queue, s.queued * STRIDE)
        if own < 0:
            for place in range(STRIDE):
                out[place] = frame[place]
            out[STRIDE - 1] = answer
            if not s.stalled:
                __enqueue(s, out, -1 - own, 0)
            continue
        for place in range(STRIDE):
            out[place] = 0
        s.gain, out[0] = 0, BEYOND_SITE
        if answer != FAILED and not _step(s, frame, answer, out):
            if s.refusal:
                return
            continue
        both = so_far + own
        if s.gain or (so_far and own):
            both = _ask(s, JOIN, so_far, own, s.gain)
            if both == FAILED:
                continue
            both >>= 1
        folds = s.nodes.traits[out[0]] & (MAY_SKIP | MAY_FOLD)
        if folds and depth < MOST_SKIPPED:
            inner = _answers(s, out, depth + 1)
            if not inner:
                continue
            count = s.results[inner + 1]
            if count == 1 or (folds == MAY_FOLD and spread > 0 and spread * count <= MOST_FOLDED):
                folded = at(s.frames, depth * STRIDE)
                for place in range(STRIDE):
                    folded[place] = out[place]
                _follow(s, folded, inner, both, depth + 1, spread * count)
                continue
        if not s.stalled:
            __enqueue(s, out, both, spread)


def __enqueue(s: Search, out: I32, label: int, merging: int) -> None:
    """`out` is in its place already. A chance that leads where the last one did is added to that."""
    queued, mixed = s.queued, __hash(out, STRIDE)
    if merging and queued > s.first_queued and s.hashes[queued - 1] == mixed and __same(at(out, -STRIDE), out, STRIDE):
        merged = _ask(s, MERGE, s.labels[s.edges + queued - 1], label, 0)
        if not merged & 1:
            s.labels[s.edges + queued - 1] = merged >> 1
            return
    if queued + 1 >= s.queue_room:
        s.stalled = s.cramped = 1
        return
    prefetch(s.nodes.slots, mixed & s.nodes.mask)
    s.hashes[queued], s.labels[s.edges + queued], s.queued = mixed, label, queued + 1


def __link(s: Search, t: Table) -> None:
    """Give each edge of the batch its node."""
    queued, targets = s.queued, at(s.targets, s.edges)
    for edge in range(queued):
        out = at(s.queue, edge * STRIDE)
        is_new = t.traits[out[0]] & ALWAYS_NEW
        targets[edge] = __append(t, out, STRIDE) if is_new else __number(t, out, STRIDE, s.hashes[edge])
    s.edges += queued
