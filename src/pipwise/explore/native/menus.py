"""A kernel: gives each shared node its menu, which `Graph.menus` describes, and its edges.

A **way** is an end of the call with an option of the choice after it. Ways that come together in the funnel count as
one, and only the first of them is followed for each caller.
"""

from pipwise.explore.native.search import JOIN, STRIDE, Search, Table, _answers, _ask, _follow, _number, _step
from pipwise.explore.native.words import FAILED
from pipwise.graph import MENU_HEAD
from pipwise.jit.language import I32, Struct

WAY_HEAD = 2
"""A way's record has the number of its key and its score, and then the funnel's outputs."""


class Menus(Struct):
    keys: Table
    """The records of shared nodes, with 0 for each word that their menu does not hang on."""
    places: I32
    """For each key, where its menu is in `entries`, or 0 until it is finished; then the number of its first way."""
    masks: I32
    """For each site, a record with -1 for each word of the key."""
    bodies: I32
    """For each site, the number of its body, and whether it has a funnel."""
    ways: Table
    taken: I32
    """For each way, the answers that first gave it."""
    first_way: int
    """That of the menu in hand."""
    entries: I32
    used: int
    room: int
    wanted: int
    """The room that the menu in hand has been seen to need."""
    shared: I32
    sides: int
    """A bit for each kind of node that the choices in menus would have."""
    cutting: int
    """While this is set, `_step` stops at the funnel's end, and writes the outputs into `ways.wanted`."""
    choice: I32
    """Room for the record of a choice."""
    single: int
    """Where `results` has room for a list of one answer."""


def _follow_call(s: Search, frame: I32, answers: int) -> None:
    m = s.menus
    for place in range(STRIDE):
        m.keys.wanted[place] = frame[place] & m.masks[frame[0] * STRIDE + place]
    key = _number(m.keys, m.keys.wanted, STRIDE)
    if key < 0 or not (m.places[2 * key] or _write_menu(s, frame, answers, key)):
        s.stalled = 1
        return
    m.shared[s.explored] = menu = m.places[2 * key]
    if not m.entries[menu + 1]:
        _follow(s, frame, answers, 0, 0, 0)
    for way in range(m.places[2 * key + 1], m.places[2 * key + 1] + m.entries[menu + 1]):
        if _reach_choice(s, frame, m.taken[2 * way]):
            so_far = _ask(s, JOIN, 0, 0, s.gain) if s.gain else 0
            if so_far != FAILED:
                s.results[m.single + 2] = m.taken[2 * way + 1]
                _follow(s, m.choice, m.single, so_far >> 1, 1, 0)
        if s.refusal:
            return


def _reach_choice(s: Search, frame: I32, returned: int) -> int:
    for place in range(STRIDE):
        s.menus.choice[place] = 0
    s.gain = 0
    return _step(s, frame, returned, s.menus.choice)


def _write_menu(s: Search, frame: I32, answers: int, key: int) -> bool:
    """Gives False if the search stalls. The other ways are still tried, so that Python is asked for much at a time."""
    m = s.menus
    m.wanted = m.used + MENU_HEAD
    for end in range(s.results[answers + 1] * m.bodies[2 * frame[0] + 1]):
        _write_choice(s, frame, s.results[answers + 2 + 2 * end], key)
        if s.refusal:
            return False
    if s.stalled or m.wanted > m.room:
        return False
    m.entries[m.used], m.entries[m.used + 1] = m.bodies[2 * frame[0]], m.ways.count - m.first_way
    m.places[2 * key], m.places[2 * key + 1] = m.used, m.first_way
    m.used, m.first_way = m.wanted, m.ways.count
    return True


def _write_choice(s: Search, frame: I32, returned: int, key: int) -> None:
    m = s.menus
    options = _answers(s, m.choice, 0) if _reach_choice(s, frame, returned) else 0
    if not options:
        return
    gain, record = s.gain, m.ways.wanted
    m.sides |= 1 << s.results[options]
    _write(m, s.results[options])
    _write(m, s.results[options + 1])
    for index in range(s.results[options + 1]):
        for place in range(m.ways.stride):
            record[place] = 0
        option, known = s.results[options + 2 + 2 * index], m.ways.count
        s.gain, m.cutting = gain, 1
        is_through = _step(s, m.choice, option, s.frames)
        record[0], record[1], m.cutting = key, s.gain, 0
        way = _number(m.ways, record, m.ways.stride) if is_through else -1
        if way == known:
            m.taken[2 * way], m.taken[2 * way + 1] = returned, option
        if way < 0:
            s.stalled = 1
        if s.refusal:
            return
        _write(m, way - m.first_way)


def _write(m: Menus, entry: int) -> None:
    if m.wanted < m.room:
        m.entries[m.wanted] = entry
    m.wanted += 1
