"""A kernel: gives a state one answer, and finds answers by lot.

A play keeps its state in a pack, and not in frozen cells, since millions of states are met once and never again.
"""

from pipwise.explore.heap.cells import (
    ARENA,
    CALLERS,
    FIXED_TUPLE,
    HEAD,
    HELD,
    MOST_OBJECTS,
    PAUSE,
    SITE,
    TOO_LARGE,
    TUPLE,
)
from pipwise.explore.heap.containers import __items
from pipwise.explore.heap.memory import __cell, __copy, __is_object, __question, __renumbered, _made, _refused
from pipwise.explore.heap.steps import _picked, _run
from pipwise.explore.native.search import END_SITE, ROOT_SITE, SCATTER, STRIDE, __is_number, __plain, __recall_short
from pipwise.explore.native.words import FAILED, NONE
from pipwise.graph import CHANCE
from pipwise.jit.language import F64, I32, at
from pipwise.learn.native.tables import (
    CERTAIN,
    DRAW,
    FEATURES,
    FIRSTS,
    FORM,
    LISTS,
    NODE_KIND,
    PACK_HEAD,
    PACK_LENGTH,
    PACK_OBJECTS,
    PICK,
    POOL,
    SECRET_PICKS,
    SHEET_HEAD,
    SIZE,
    Plays,
)


def _pack(p: Plays, pack: I32) -> bool:
    """Keep `out` and its objects. If there is no room, the pack is as it was, and the search stalls."""
    h, done, length = p.search.heap, 0, 0
    h.found = 0
    for root in range(CALLERS, STRIDE):
        if __is_object(p.out[root]):
            p.out[root] = __renumbered(h, p.out[root])
    while done < h.found and length < ARENA:
        done += 1
        cell, copy = at(h.memory, h.places[h.order[done]]), at(h.scratch, length)
        copy[0], copy[1], copy[2] = cell[0], cell[1], cell[0]
        for item in range(HEAD, HEAD + cell[0]):
            copy[item] = __renumbered(h, cell[item]) if __is_object(cell[item]) else cell[item]
        length += HEAD + cell[0]
    for number in range(h.found):
        h.numbers[h.order[number + 1]] = 0
    if length >= ARENA // 4 or h.found >= MOST_OBJECTS:
        _refused(p.search, TOO_LARGE)
        return False
    if PACK_HEAD + STRIDE + length > p.pack_room:
        p.pack_wanted, p.search.stalled = max(p.pack_wanted, PACK_HEAD + STRIDE + length), 1
        return False
    pack[PACK_LENGTH], pack[PACK_OBJECTS] = length, h.found
    __copy(p.out, at(pack, PACK_HEAD), STRIDE)
    __copy(h.scratch, at(pack, PACK_HEAD + STRIDE), length)
    return True


def _unpack(p: Plays, pack: I32) -> None:
    h, place = p.search.heap, 1
    __copy(at(pack, PACK_HEAD + STRIDE), at(h.memory, 1), pack[PACK_LENGTH])
    for number in range(pack[PACK_OBJECTS]):
        h.places[number + 1] = place
        place += HEAD + h.memory[place]
    h.objects, h.top, h.depth = pack[PACK_OBJECTS], place, 0


def _sheet(p: Plays, record: I32) -> I32:
    """Of a state's pause. If the search stalls, it has no faces or options."""
    h, sheet = p.search.heap, p.deck
    sheet[NODE_KIND], sheet[FORM], sheet[SIZE], sheet[FIRSTS], sheet[FEATURES] = CHANCE, DRAW, 1, 0, 0
    if record[PAUSE] & 15 != FIXED_TUPLE:
        found = __recall_short(p.search, p.first_operation, record[PAUSE], 0, 0)
        return at(p.search.results, found) if found else sheet
    pairs, size = __items(h, record[PAUSE]), __cell(h, record[PAUSE])[0] >> 1
    for card in range(size):
        sheet[SHEET_HEAD + card], sheet[SHEET_HEAD + size + card] = pairs[2 * card], pairs[2 * card + 1] >> 1
    sheet[FIRSTS] = size
    return sheet


def _answer(p: Plays, record: I32, picks: I32) -> int:
    """The word for picks as a log has them."""
    s, sheet = p.search, _sheet(p, record)
    words = at(sheet, SHEET_HEAD)
    if sheet[FORM] == SECRET_PICKS:
        first = 0
        for part in range(sheet[LISTS]):
            p.hand[part] = words[first + picks[1 + part]]
            first += words[sheet[FIRSTS] + 2 * part]
        answer = _made(s, TUPLE, p.hand, sheet[LISTS])
    elif sheet[FORM] == POOL or sheet[FORM] == DRAW:
        for die in range(picks[0]):
            p.hand[die] = words[picks[1 + die]]
        answer = _made(s, TUPLE, p.hand, picks[0])
    else:
        answer = words[picks[1]]
    return _picked(s, record[HELD], answer) if record[HELD] != NONE and answer != FAILED else answer


def _move(p: Plays, pack: I32, picks: I32) -> bool:
    """Write the state that follows into `out`, with its objects at hand. The pause's sheet must be known."""
    record, answer = at(pack, PACK_HEAD), NONE
    _unpack(p, pack)
    if record[SITE] != ROOT_SITE:
        answer = _answer(p, record, picks)
    for part in range(STRIDE):
        p.out[part] = 0
    p.search.gain = 0
    p.search.fuel -= 1
    return answer != FAILED and _run(p.search, record, answer, p.out) != FAILED


def _gain(p: Plays, gains: F64) -> None:
    """Write that of the last move, with the worth of an end. The search may stall."""
    s, plain, scored, worth = p.search, 0.0, 0, 0
    if p.counts_gains and __is_number(s.gain):
        plain += __plain(s.gain)
    elif p.counts_gains:
        scored = s.results[__recall_short(s, p.first_operation + 1, s.gain, 0, 0)]
    if p.out[SITE] == END_SITE:
        worth = s.results[__question(s, p.first_operation + 2, p.out[HELD], 0, 0)]
    for head in range(p.heads):
        gains[head] = p.sign * (plain + p.numbers[scored + head] + p.numbers[worth + head])


def __by_lot(p: Plays, below: int) -> int:
    """The next number of the play in hand, by SplitMix64's way of mixing a counter."""
    p.draws[p.at] += 1
    mixed = ((p.seeds[p.at] << 32) + p.draws[p.at]) * SCATTER
    mixed = (mixed ^ (mixed >> 30 & 0x3FFFFFFFF)) * -0x40A7B892E31B1A47
    mixed = (mixed ^ (mixed >> 27 & 0x1FFFFFFFFF)) * -0x6B2FB644ECCEEE15
    return (mixed >> 33 & 0x7FFFFFFF) * below >> 31


def _roll(p: Plays, sheet: I32, picks: I32) -> None:
    """Write an answer to dice, or to a choice that has one option."""
    faces, weights = sheet[FIRSTS], at(sheet, SHEET_HEAD + sheet[FIRSTS])
    if sheet[FORM] >= PICK:
        picks[0] = max(1, sheet[LISTS])
        for part in range(picks[0]):
            picks[1 + part] = 0
        return
    picks[0], left = sheet[SIZE], 0
    for face in range(faces * (sheet[FORM] == DRAW)):
        left += weights[face]
    for die in range(sheet[SIZE]):
        face = _card(p, weights, left - die, picks, die) if left else _face(weights, faces, __by_lot(p, CERTAIN))
        place = die
        while place and picks[place] > face:
            picks[place + 1], place = picks[place], place - 1
        picks[place + 1] = face


def _face(thresholds: I32, faces: int, number: int) -> int:
    low, high = 0, faces - 1
    while low < high:
        middle = (low + high) >> 1
        if number < thresholds[middle]:
            high = middle
        else:
            low = middle + 1
    return low


def _card(p: Plays, copies: I32, left: int, picks: I32, drawn: int) -> int:
    """One of the cards that are not among the first so many picks."""
    number, card, pick = __by_lot(p, left), -1, 0
    while number >= 0:
        card += 1
        number -= copies[card]
        while pick < drawn and picks[1 + pick] == card:
            number, pick = number + 1, pick + 1
    return card
