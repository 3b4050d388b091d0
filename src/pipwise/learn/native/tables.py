"""What the kernels of a batch share: their arrays, and how a pause and a state lie in them."""

from pipwise.explore.native.search import Search
from pipwise.jit.language import F64, I32, Struct

NODE_KIND, FORM, SIZE, FIRSTS, LISTS, FEATURES, SHEET_HEAD = range(7)
"""The *sheet* of a pause starts with these. Then come its words, its weights if it has any, and its features.

`SIZE` is the number of dice or cards, or for a reveal the side of its first options. `FIRSTS` counts the faces or
options. A reveal has `LISTS` of them, and in place of weights two numbers for each: its length, and how much of it is
looked at.
"""

ROLL, POOL, DRAW, PICK, SECRET_PICKS = range(5)
"""Forms of pause. A roll and a pool have rising thresholds out of `CERTAIN` for weights, and a draw has copies."""

CERTAIN = 1 << 30

PACK_LENGTH, PACK_OBJECTS, PACK_HEAD = range(3)
"""A *pack* is a state whose cells are not frozen: these two numbers, the record, and then the cells."""

SITE_HEAD = 5
"""How many numbers each site has in `site_keys`."""

BUSY, WAITING, IDLE = range(3)


class Plays(Struct):
    search: Search
    first_operation: int
    """Python is asked by this for the sheet of a pause, and by the next for a number, a worth and a description."""
    numbers: F64
    heads: int
    """How many numbers make up a score."""
    sides: int
    sign: int
    counts_gains: int
    longest: int
    once: int
    careful: int
    """Whether to stop at the first play that stalls."""
    following: int
    """1 while Python gives all the answers of the first play, and 2 if it has more of them to give."""

    size: int
    at: int
    """The play in hand."""
    phases: I32
    seeds: I32
    draws: I32
    pauses: I32
    scores: F64
    gained: F64
    ended: I32
    totals: F64
    packs: I32
    """One for each play, and then one for each pause of a decision."""
    pack_room: int
    pack_wanted: int
    logs: I32
    """For each play, its answers so far, each as a count and so many picks."""
    log_room: int
    logged: I32
    tried: int
    """Where the log of the play in hand would end with the way that stalled its decision."""
    played: I32
    """How much of each log has been acted on."""
    leaf_ends: I32
    """Where in each log the last decision ends."""
    cut: I32
    """Whether the start of each log has been dropped."""
    on_the_way: F64
    """The score of the move in hand, and then that from the start of a decision to each of its pauses."""
    out: I32
    deck: I32
    """The sheet of a pause that the kernel has made itself."""
    hand: I32

    decisions: int
    plays: I32
    kinds: I32
    shapes: I32
    starts: I32
    leaves: int
    leaf_room: int
    gains: F64
    finals: I32
    way_starts: I32
    ways: I32
    """The answers that lead to each leaf, as in a log."""
    way_room: int
    taken: I32
    is_cramped: int
    """Whether there was no room for a leaf or its way."""

    amounts: I32
    width: int
    row: I32
    keys: I32
    """An open hash table of each key in use, with 1 added to its place in a row."""
    mask: int
    view: int
    """The side from whose view the leaf in hand is told."""
    count: int
    """How many features the leaf in hand has."""
    survey: I32
    surveyed: int
    survey_room: int
    met: I32
    """For each object, the key under which it was first described."""
    site_keys: I32
    """For each site: its key, its rule's number, its number of variables, where their keys are here, and its seat."""
    field_codes: I32
    """For each kind of cell, where the codes of its fields' names are in this array."""
