"""A kernel: writes the features of a state, as `learn/features.py` defines them."""

from pipwise.explore.heap.cells import (
    BELOW,
    CALLERS,
    FIRST_SHAPE,
    FRAME_SITE,
    FRAME_VARIABLES,
    HEAD,
    HELD,
    LIST,
    NUMBERED,
    SET,
    SITE,
    TUPLE,
    VARIABLES,
    WALK,
)
from pipwise.explore.heap.containers import __is_dict, __items
from pipwise.explore.heap.memory import __cell, __is_object, __kind, __question
from pipwise.explore.native.search import SCATTER
from pipwise.explore.native.words import FALSE, NONE, TRUE, UNBOUND
from pipwise.jit.language import I32, at
from pipwise.learn.features import (
    AGAIN,
    COARSE,
    EACH,
    HELD_VALUES,
    KEY_BITS,
    LARGEST,
    LAST,
    LENGTH,
    MOST_COUNTED,
    MOST_FEATURES,
    MOST_POSITIONS,
    MOST_STEPS,
    PRESENT,
    SEAT,
    UNIT,
    UNITS,
)
from pipwise.learn.native.tables import FEATURES, FIRSTS, FORM, LISTS, PICK, SHEET_HEAD, SITE_HEAD, Plays


def __code(part: int, salt: int) -> int:
    mixed = (part + (salt << 32) + 1) * SCATTER
    return ((mixed ^ (mixed >> 32 & 0xFFFFFFFF)) * SCATTER) >> 33 & KEY_BITS


def _note(p: Plays, key: int, amount: int) -> None:
    key &= KEY_BITS
    slot = key & p.mask
    while p.keys[2 * slot + 1] and p.keys[2 * slot] != key:
        slot = (slot + 1) & p.mask
    if p.keys[2 * slot + 1]:
        p.row[p.keys[2 * slot + 1] - 1] += amount
    p.count += 1
    if p.surveyed < p.survey_room:
        entry = at(p.survey, 3 * p.surveyed)
        entry[0], entry[1], entry[2] = p.leaves, key, amount
        p.surveyed += 1


def _note_all(p: Plays, key: int, features: I32, count: int) -> None:
    for feature in range(count):
        _note(p, key + features[2 * feature], features[2 * feature + 1])


def __amount(number: int) -> int:
    return max(-LARGEST, min(number, LARGEST)) * UNIT


def _from_python(p: Plays, word: int, depth: int, pooled: int) -> int:
    """Where the results are: the value's identity, its number of features, and those."""
    return __question(p.search, p.first_operation + 3, word, depth << 1, (pooled + 2 * p.view * (depth < 2)) << 1)


def _identity(p: Plays, word: int) -> int:
    h, total = p.search.heap, 0
    if not word & 1:
        return __code(word >> 1, MOST_STEPS + 1)
    if __kind(h, word) == TUPLE:
        for item in range(__cell(h, word)[0]):
            total = __code(total, _identity(p, __items(h, word)[item]))
        return total
    return 0 if __is_object(word) else p.search.results[_from_python(p, word, MOST_STEPS, 0)]


def __value(p: Plays, word: int, key: int, depth: int, pooled: int) -> None:
    if word & 1:
        _other_value(p, word, key, depth, pooled)
    elif p.count <= MOST_FEATURES:
        _note(p, key, __amount(word >> 1))
        if pooled and word >= -2 * MOST_COUNTED and word <= 2 * MOST_COUNTED:
            _note(p, key + __code(__code(word >> 1, MOST_STEPS + 1), depth), UNIT)
        if word > LARGEST // 2 or word < -LARGEST // 2:
            _note(p, key + __code(COARSE, depth), UNIT * (((word >> 1) & -UNITS) // UNITS))


def _other_value(p: Plays, word: int, key: int, depth: int, pooled: int) -> None:
    h = p.search.heap
    kind = __kind(h, word)
    if word == UNBOUND or p.count > MOST_FEATURES:
        return
    if word in (FALSE, TRUE):
        _note(p, key, UNIT * (word == TRUE))
    elif kind in (WALK, NUMBERED):
        _note(p, key, __amount(__items(h, word)[1] >> 1))
    elif kind < 0 or (kind > NUMBERED and kind < FIRST_SHAPE):
        found = _from_python(p, word, depth, pooled)
        if found:
            _note_all(p, key, at(p.search.results, found + 2), p.search.results[found + 1])
    elif depth < MOST_STEPS:
        if kind == TUPLE and pooled:
            _note(p, key + __code(_identity(p, word), depth), UNIT)
        elif kind != TUPLE and not pooled and p.met[word >> 4] >= 0:
            _note(p, key + __code(p.met[word >> 4], AGAIN), UNIT)
        elif kind != TUPLE and not pooled:
            p.met[word >> 4] = key & KEY_BITS
        _contents(p, __cell(h, word), key, depth, pooled)


def _contents(p: Plays, cell: I32, key: int, depth: int, pooled: int) -> None:
    length, kind, items = cell[0], cell[1], at(cell, HEAD)
    if kind >= FIRST_SHAPE:
        for field in range(length):
            __value(p, items[field], key + __code(p.field_codes[p.field_codes[kind] + field], depth), depth + 1, pooled)
        return
    _note(p, key + __code(LENGTH, depth), UNIT * (length >> __is_dict(kind)))
    for place in range(length >> __is_dict(kind)):
        if __is_dict(kind):
            entry = key + __code(_identity(p, items[2 * place]), depth)
            _note(p, entry + __code(PRESENT, depth), UNIT)
            __value(p, items[2 * place + 1], entry, depth + 1, pooled)
            continue
        item = items[place]
        if kind == SET and not item & 1 and (item > 2 * MOST_COUNTED or item < -2 * MOST_COUNTED):
            _note(p, key + __code(_identity(p, item), depth), UNIT)
        if kind != SET and place < MOST_POSITIONS:
            __value(p, item, key + __code(place, depth), depth + 1, pooled)
        if kind in (LIST, TUPLE) and length == p.heads and length > 1 and depth < 2 and not pooled:
            __value(p, item, key + __code(SEAT - 1 - (place + length - p.view) % length, depth), depth + 1, 0)
        if kind != SET and place == length - 1:
            __value(p, item, key + __code(LAST, depth), depth + 1, 1)
        __value(p, item, key + __code(EACH, depth), depth + 1, 1)


def _describe(p: Plays, record: I32, sheet: I32) -> None:
    """Fill in `row` for a state whose objects are at hand."""
    h, site, variables, callers, rules = p.search.heap, record[SITE], at(record, VARIABLES), record[CALLERS], 0
    for number in range(h.objects + 1):
        p.met[number] = -1
    p.count, own = 0, p.site_keys[SITE_HEAD * site]
    words = sheet[FIRSTS] + (sheet[FIRSTS] if sheet[FORM] < PICK else 2 * sheet[LISTS])
    _note_all(p, own, at(sheet, SHEET_HEAD + words), sheet[FEATURES])
    while site:
        about = at(p.site_keys, SITE_HEAD * site)
        again, rules = __code(AGAIN, 0) * (rules >> about[1] & 1), rules | 1 << about[1]
        _note(p, about[0] + again, UNIT)
        if p.heads > 1:
            _note(p, about[0] + again + __code((about[4] + p.heads - p.view) % p.heads, SEAT), UNIT)
        for place in range(about[2]):
            __value(p, variables[place], p.site_keys[about[3] + place] + again, 0, 0)
        site = 0
        if callers != NONE:
            frame = __items(h, callers)
            site, variables, callers = frame[FRAME_SITE] >> 1, at(frame, FRAME_VARIABLES), frame[BELOW]
    if record[HELD] != NONE and sheet[FORM] < PICK:
        _other_value(p, record[HELD], own + __code(HELD_VALUES, 0), 1, 0)
