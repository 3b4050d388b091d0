"""A kernel: brings each play to its next decision, and lists the leaves, as `learn/plain.py` does.

Every answer goes into the play's log before it is acted on, so a play that stalls can go on from there.
"""

from pipwise.explore.heap.cells import SITE
from pipwise.explore.heap.memory import __copy
from pipwise.explore.native.search import END_SITE, ROOT_SITE, STRIDE
from pipwise.graph import CHANCE, CHOICE
from pipwise.jit.language import I32, at
from pipwise.learn.batches import MOST_OPTIONS, MOST_PAUSES, MOST_WAYS
from pipwise.learn.native.descriptions import _describe
from pipwise.learn.native.moves import _gain, _move, _pack, _roll, _sheet
from pipwise.learn.native.tables import (
    BUSY,
    FIRSTS,
    FORM,
    IDLE,
    LISTS,
    NODE_KIND,
    PACK_HEAD,
    PICK,
    SECRET_PICKS,
    SHEET_HEAD,
    SIZE,
    WAITING,
    Plays,
)

DONE, UNFINISHED, TOO_LONG = range(3)
MOST_RESTARTS = 20
"""A look leaves a play out after it has ended so many times with no decision."""


def look(p: Plays) -> int:
    """Go on with the plays that are busy, until the fuel is used up. After a refusal, `at` is the play at fault."""
    s, result = p.search, DONE
    for play in range(p.size):
        if p.phases[play] != BUSY:
            continue
        p.at, p.tried, s.stalled = play, 0, 0
        if _roll_on(p):
            if p.following == 2:
                return DONE
            _decide(p)
        if s.refusal or s.fuel <= 0 or (s.stalled and p.careful):
            return UNFINISHED
        if p.pauses[play] > p.longest:
            return TOO_LONG
        if p.phases[play] == BUSY:
            result = UNFINISHED
    return result


def take(p: Plays) -> int:
    """Put the way to each leaf in `taken` into its play's log."""
    for decision in range(p.decisions):
        play, leaf = p.plays[decision], p.taken[decision]
        length = p.way_starts[leaf + 1] - p.way_starts[leaf]
        __copy(at(p.ways, p.way_starts[leaf]), at(p.logs, play * p.log_room + p.logged[play]), length)
        p.logged[play] += length
        p.leaf_ends[play] = p.logged[play]
    return 0


def _roll_on(p: Plays) -> bool:
    """Whether the play in hand has come to a decision."""
    s, play = p.search, p.at
    pack, log = at(p.packs, play * p.pack_room), at(p.logs, play * p.log_room)
    record = at(pack, PACK_HEAD)
    while s.fuel > 0 and p.pauses[play] <= p.longest and p.phases[play] == BUSY:
        if record[SITE] == END_SITE:
            _end(p, pack)
            continue
        is_start = record[SITE] == ROOT_SITE
        sheet = p.deck if is_start else _sheet(p, record)
        if s.stalled:
            return False
        if p.played[play] == p.logged[play] and not is_start:
            if p.logged[play] > p.log_room // 2:
                p.played[play], p.logged[play], p.leaf_ends[play], p.cut[play] = 0, 0, 0, 1
            if sheet[NODE_KIND] != CHANCE or p.following:
                return p.pauses[play] <= p.longest
            _roll(p, sheet, at(log, p.logged[play]))
            p.logged[play] += 1 + log[p.logged[play]]
        if not _move(p, pack, at(log, p.played[play])):
            return False
        _gain(p, p.on_the_way)
        if s.stalled or not _pack(p, pack):
            return False
        is_since_leaf = not is_start and p.played[play] >= p.leaf_ends[play] and not p.ended[play]
        for head in range(p.heads):
            p.scores[play * p.heads + head] += p.on_the_way[head]
            p.gained[play * p.heads + head] += p.on_the_way[head] * is_since_leaf
        if not is_start:
            p.played[play] += 1 + log[p.played[play]]
            p.pauses[play] += 1
    return False


def _end(p: Plays, pack: I32) -> None:
    play = p.at
    p.ended[play], p.pauses[play] = p.ended[play] + 1, 0
    for place in range(play * p.heads, (play + 1) * p.heads):
        p.totals[place], p.scores[place] = p.scores[place], 0.0
    p.played[play], p.logged[play], p.leaf_ends[play], p.cut[play] = 0, 0, 0, 0
    for part in range(PACK_HEAD + STRIDE):
        pack[part] = 0
    if p.once or p.ended[play] >= MOST_RESTARTS:
        p.phases[play] = IDLE if p.once else WAITING


def _decide(p: Plays) -> None:
    play, leaves, surveyed, logged = p.at, p.leaves, p.surveyed, p.logged[p.at]
    pack = at(p.packs, play * p.pack_room)
    sheet = _sheet(p, at(pack, PACK_HEAD))
    p.plays[p.decisions], p.kinds[p.decisions], p.starts[p.decisions] = play, sheet[NODE_KIND], leaves
    for side in range(p.sides):
        p.shapes[p.decisions * p.sides + side] = __list_of(sheet, side)[1] if sheet[FORM] == SECRET_PICKS else 1
    for head in range(p.heads):
        p.on_the_way[head] = 0.0
    p.view = max(sheet[NODE_KIND] - CHOICE, 0) * (p.heads > 1)
    _branch(p, pack, 0, 1)
    p.tried, p.logged[play] = p.logged[play], logged
    if p.search.stalled:
        p.leaves, p.surveyed = leaves, surveyed
    else:
        p.decisions, p.phases[play] = p.decisions + 1, WAITING


def __spread(index: int, count: int, most: int) -> int:
    return index if count <= most else index * (count - 1) // (most - 1)


def __part_of(sheet: I32, side: int) -> int:
    """Where a side comes among the lists of a reveal."""
    return (side + sheet[LISTS] - sheet[SIZE]) % sheet[LISTS]


def __list_of(sheet: I32, side: int) -> I32:
    return at(sheet, SHEET_HEAD + sheet[FIRSTS] + 2 * __part_of(sheet, side))


def _branch(p: Plays, pack: I32, depth: int, ways: int) -> None:
    """The way so far is at the end of the log."""
    s, sheet, logged = p.search, _sheet(p, at(pack, PACK_HEAD)), p.logged[p.at]
    picks, form, size = at(p.logs, p.at * p.log_room + logged), sheet[FORM], sheet[SIZE]
    count = min(sheet[FIRSTS], MOST_OPTIONS) if form == PICK else 1
    for side in range(p.sides * (form == SECRET_PICKS)):
        count *= __list_of(sheet, side)[1]
    so_far, further = at(p.on_the_way, depth * p.heads), at(p.on_the_way, (depth + 1) * p.heads)
    for index in range(count):
        if form < PICK:
            for die in range(size + 1):
                picks[die] = size * (die == 0)
        elif form == PICK:
            picks[0], picks[1] = 1, __spread(index, sheet[FIRSTS], MOST_OPTIONS)
        else:
            picks[0], step = p.sides, count
            for side in range(p.sides):
                own = __list_of(sheet, side)
                step = step // own[1]
                picks[1 + __part_of(sheet, side)] = __spread(index // step % own[1], own[0], own[1])
        p.logged[p.at] = logged + 1 + picks[0]
        if _move(p, pack, picks):
            _gain(p, further)
            for head in range(p.heads):
                further[head] += so_far[head]
            _arrive(p, depth + 1, ways * count)
        if s.refusal or (s.stalled and p.careful):
            return


def _arrive(p: Plays, depth: int, ways: int) -> None:
    is_final, sheet = p.out[SITE] == END_SITE, p.deck
    if not is_final:
        sheet = _sheet(p, p.out)
        count = _count_to_go_on(sheet, p.kinds[p.decisions]) * (depth < MOST_PAUSES)
        if count == 1 or (count and ways * count <= MOST_WAYS):
            pack = at(p.packs, (p.size + depth) * p.pack_room)
            if _pack(p, pack):
                _branch(p, pack, depth, ways)
            return
    start, length = p.way_starts[p.leaves], p.logged[p.at] - p.played[p.at]
    if p.leaves >= p.leaf_room or start + length > p.way_room:
        p.is_cramped, p.search.stalled = 1, 1
        return
    __copy(at(p.logs, p.at * p.log_room + p.played[p.at]), at(p.ways, start), length)
    p.finals[p.leaves], p.way_starts[p.leaves + 1] = is_final, start + length
    for head in range(p.heads):
        p.gains[p.leaves * p.heads + head] = p.on_the_way[depth * p.heads + head]
    p.row = at(p.amounts, p.leaves * p.width)
    for place in range(p.width):
        p.row[place] = 0
    if not is_final:
        _describe(p, p.out, sheet)
    p.leaves += 1


def _count_to_go_on(sheet: I32, kind: int) -> int:
    if sheet[FORM] < PICK:
        return sheet[FIRSTS] == 1 or sheet[SIZE] == 0
    if sheet[NODE_KIND] == CHANCE:
        return 1
    return sheet[FIRSTS] if sheet[FORM] == PICK and sheet[NODE_KIND] == kind else 0
