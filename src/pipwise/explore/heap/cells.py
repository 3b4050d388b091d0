"""How lists, dicts, sets, tuples and objects lie in a kernel's memory.

A word is as in `native.words`, but for those that end in two 1 bits. Their last four bits say whether the rest is the
number of an object, or the place of a tuple that holds nothing changeable.

A *cell* is a length, a kind, a spare word and then that many words. Those below `ARENA` belong to the step in hand,
and the spare word is their room. Those above are *frozen*: each is stored once and never changed, and the spare word
says whether it refers to objects. A *shelf* is a frozen cell that lists the place of each object of a state.
"""

from pipwise.jit.language import I32, Struct

OBJECT, FIXED_TUPLE, FORGOTTEN = 3, 7, 11
"""Tags. `FORGOTTEN` alone stands for a field whose value is not kept, and for the end of a loop."""

LIST, TUPLE, DICT, COUNTER, ZEROED, SET, WALK, NUMBERED, WHOLE, REDUCED, SHELF, FIRST_SHAPE = range(12)
"""Kinds of cell. A walk is a list and a position, and a numbered walk is a walk and a count, as from `enumerate`.

A zeroed dict is a `defaultdict(int)`. Only Python can look into a whole or a reduced object.
Each kind from `FIRST_SHAPE` on is a class with some fields.
"""

HEAD = 3
ARENA, MOST_OBJECTS, MOST_MEMORY, MOST_GIVEN = 1 << 17, 1 << 13, 1 << 27, 256
MOST_CARDS, MOST_COPIES = MOST_GIVEN // 4, 1 << 20
RECENT_PAIRS = 1 << 11
STEP_FUEL = 4_000_000
"""Turns of loops, and the like, that the kernel may run for at a time."""

NO_OBJECTS = ARENA
"""The shelf of a state that has none."""

SITE, SHELF_AT, PAUSE, CALLERS, HELD, VARIABLES = range(6)
"""The parts of a state's record. `HELD` has the faces or options, if they can change, or at an end the outcome."""

FRAME_SITE, APART, BELOW, FRAME_VARIABLES = range(4)
"""The parts of the tuple for a caller that waits. It is apart if its callee was given nothing changeable."""

LIST_ANSWERS, SAME, HASH, FORGET, LABEL, BEFORE, TURN_SCORES, ADD_SCORES = range(2, 10)
"""Operations, after those of `native.search`."""

TOO_LARGE, WAS_FORGOTTEN, DICT_CHANGED = range(1, 4)
"""Refusals."""


class Heap(Struct):
    memory: I32
    top: int
    """Where the arena's next cell goes."""
    end: int
    """Where the next frozen cell goes."""
    room: int
    slots: I32
    mask: int
    count: int
    """How many cells are frozen."""
    places: I32
    """The cell of each object, by its number. Numbers start at 1."""
    objects: int
    numbers: I32
    """While objects are being frozen, the new number of each."""
    order: I32
    """The other way round."""
    found: int
    given: I32
    """The items of a cell that is about to be made."""
    pairs: I32
    """A small cache of the tuples of one or two items: the first, the last, how many, and the tuple's word."""
    roots: I32
    scratch: I32
    shelf: I32
    seat: int
    """Where sides have scores of their own: how far round the table the rule that is running is turned."""
    depth: int
    """How many calls of helpers are in progress."""
    probed: int
    """A bit for each key that helpers have used, as `recollections` has it, like the next four."""
    masks: I32
    entries: I32
    calls: I32
    """The entry for the call in progress at each depth."""
    credits: I32
    """For each helper, how much more work remembering it may cost than it has saved."""
    sequels: I32
    keeps_sequels: int
    """Whether `sequels` is in use."""
    awaited: int
    """The callers with which the step began, until it returns to them; then 0."""
    has_returned: int
    """Whether the step has given them a value, `returned`, whose sequel is to be kept."""
    returned: int
    rewrites: int
    """How often Python has changed a dict."""
    forgets: int
    """Whether any field may be forgotten."""
    forgettable: I32
    """For each kind, a bit for each field that may be."""
    loops: I32
    """For each site, a bit for each variable that is what is left of a loop."""
    lesson: I32
    """The forgotten field that was needed: its object and its place, and then the key under which it was forgotten."""
    here: I32
    """The record of the state that `wander` has reached, or that `settle` is to finish."""
    luck: int
    steps: int
    incoming: I32
    """Objects or a tuple that Python has written out."""
