"""A kernel: from one state's record to the next. `_run` and `_for_policy` are generated for each rule."""

from pipwise.explore.heap.cells import (
    APART,
    BELOW,
    CALLERS,
    FIXED_TUPLE,
    FRAME_SITE,
    FRAME_VARIABLES,
    HEAD,
    HELD,
    LIST,
    LIST_ANSWERS,
    MOST_OBJECTS,
    NO_OBJECTS,
    NUMBERED,
    PAUSE,
    SHELF_AT,
    SITE,
    TUPLE,
    VARIABLES,
    WALK,
    WAS_FORGOTTEN,
    Heap,
)
from pipwise.explore.heap.containers import __items, _as_kind
from pipwise.explore.heap.decks import _cards
from pipwise.explore.heap.edits import _put
from pipwise.explore.heap.memory import (
    __cell,
    __copy,
    __is_object,
    __kind,
    __own,
    __signs,
    _freeze,
    _made,
    _take_objects,
    _thaw,
)
from pipwise.explore.heap.sequels import KNOWN_SEQUEL, _keep_sequel
from pipwise.explore.native.search import END_SITE, MAY_FOLD, ROOT_SITE, SCATTER, STRIDE, Search, __recall_short
from pipwise.explore.native.words import FAILED, NONE, TRUE
from pipwise.jit.language import I32, at

LONGEST_WALK = 400


def _run(s: Search, frame: I32, answer: int, out: I32) -> int:
    """Write the record that follows an answer, with its objects as they are numbered now."""
    return FAILED


def _for_policy(s: Search, frame: I32) -> int:
    """As `_answers`, or -1 where no policy can have a say."""
    return -1


def _answers(s: Search, frame: I32, plain: int) -> int:
    if frame[PAUSE] & 15 == FIXED_TUPLE:
        return _cards(s, frame[PAUSE], plain, plain > 0 and s.nodes.traits[frame[SITE]] != MAY_FOLD)
    found = -1 if plain else _for_policy(s, frame)
    return found if found >= 0 else __recall_short(s, LIST_ANSWERS, frame[PAUSE], 0, 0)


def _step(s: Search, frame: I32, answer: int, out: I32) -> int:
    h, shelf = s.heap, frame[SHELF_AT] if frame[SITE] != ROOT_SITE else NO_OBJECTS
    _thaw(h, shelf)
    if __is_object(frame[HELD]):
        answer = _picked(s, frame[HELD], answer)
    h.awaited, h.has_returned = frame[CALLERS] if h.keeps_sequels else 0, 0
    ran = FAILED if answer == FAILED else _run(s, frame, answer, out)
    h.awaited = 0
    if ran == KNOWN_SEQUEL:
        return 1
    if ran != FAILED and _settle(s, out):
        _keep_sequel(s, frame, out)
        return 1
    if s.refusal == WAS_FORGOTTEN:
        _thaw(h, shelf)
        cell = at(h.memory, h.places[h.lesson[0]])
        h.lesson[2], h.lesson[3], h.lesson[4] = _point(h, frame), cell[1] * MOST_OBJECTS + h.lesson[0], __signs(h, cell)
    return 0


def _picked(s: Search, held: int, answer: int) -> int:
    """The face or option at a position, or those at several."""
    h = s.heap
    if not answer & 1:
        return __items(h, held)[answer >> 1]
    picked = _as_kind(s, LIST, answer)
    if picked == FAILED:
        return FAILED
    for item in range(__cell(h, picked)[0]):
        __items(h, picked)[item] = __items(h, held)[__items(h, picked)[item] >> 1]
    return _as_kind(s, TUPLE, picked)


def _settle(s: Search, record: I32) -> int:
    point = _point(s.heap, record) if s.heap.forgets and record[SITE] != END_SITE else 0
    record[SHELF_AT] = _freeze(s, at(record, CALLERS), STRIDE - CALLERS, point)
    return record[SHELF_AT]


def settle(s: Search) -> int:
    """Finish the record `here`, whose objects are `incoming`."""
    h = s.heap
    _thaw(h, NO_OBJECTS)
    h.found = 0
    if _take_objects(s, h.incoming) == FAILED:
        return 0
    for part in range(CALLERS, STRIDE):
        h.here[part] = __own(h, h.here[part])
    return _settle(s, h.here)


def _point(h: Heap, record: I32) -> int:
    """A number, never 0, for where the rule and its callers are, in their code and in their loops."""
    point, callers = _mixed_in(h, 0, record[SITE], at(record, VARIABLES)), record[CALLERS]
    while callers != NONE:
        frame = __items(h, callers)
        point, callers = _mixed_in(h, point, frame[FRAME_SITE] >> 1, at(frame, FRAME_VARIABLES)), frame[BELOW]
    return (point >> 34) | 1


def _mixed_in(h: Heap, point: int, site: int, variables: I32) -> int:
    point, loops, place = (point + site) * SCATTER, h.loops[site], 0
    while loops:
        if loops & 1:
            left = variables[place]
            if __is_object(left):
                cell = __cell(h, left)
                left = cell[HEAD + 1] if cell[1] == WALK or cell[1] == NUMBERED else cell[0]
            point = (point + left) * SCATTER
        loops, place = loops >> 1, place + 1
    return point


def _as_options(s: Search, word: int) -> int:
    return _as_kind(s, TUPLE, word) if __kind(s.heap, word) == LIST else word


def _set_apart(s: Search, callers: int) -> int:
    """For a call that is given nothing changeable, and that no new caller waits for."""
    if callers == NONE or __items(s.heap, callers)[APART] == TRUE:
        return callers
    frame = _as_kind(s, LIST, callers)
    return FAILED if frame == FAILED or _put(s, frame, APART, TRUE) == FAILED else _as_kind(s, TUPLE, frame)


def _depth_of(h: Heap, callers: int) -> int:
    depth = 0
    while callers != NONE:
        depth, callers = depth + 1, __items(h, callers)[BELOW]
    return depth


def _is_lone(h: Heap, callers: int, site: int) -> bool:
    """Whether the innermost caller waits at this site, with no others frozen together with it."""
    if callers == NONE:
        return False
    frame = __items(h, callers)
    return (
        frame[FRAME_SITE] == site
        and frame[APART] == TRUE
        and (frame[BELOW] == NONE or __items(h, frame[BELOW])[APART] == TRUE)
    )


def _push_reversal_apart(s: Search, callers: int, site: int) -> int:
    """As `Stack.pushed`."""
    h = s.heap
    if _is_lone(h, callers, site) and _is_lone(h, __items(h, callers)[BELOW], site):
        return __items(h, callers)[BELOW]
    h.given[FRAME_SITE], h.given[APART], h.given[BELOW] = site, TRUE, callers
    return _made(s, TUPLE, h.given, FRAME_VARIABLES)


def wander(s: Search) -> int:
    """Play by lot for `steps` more steps, or until the search stalls, to learn early which fields are needed."""
    h, out = s.heap, s.frames
    while h.steps > 0 and s.fuel > 0:
        if h.here[SITE] == END_SITE or not h.steps % LONGEST_WALK:
            for part in range(STRIDE):
                h.here[part] = 0
        answers = _answers(s, h.here, 0)
        if not answers:
            return 0
        place = answers + 2 + 2 * (((h.luck >> 33) & 0x3FFFFFFF) % s.results[answers + 1])
        answer = s.results[place]
        for part in range(STRIDE):
            out[part] = 0
        s.gain = 0
        if s.results[place + 1] < 0:
            h.here[STRIDE - 1] = answer
        elif answer != FAILED:
            if not _step(s, h.here, answer, out):
                return 0
            __copy(out, h.here, STRIDE)
        h.luck, h.steps = h.luck * SCATTER + 1, h.steps - 1
    return 0
