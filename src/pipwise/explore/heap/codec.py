"""Turns Python's values into a kernel's words and cells, and back, with the same sharing."""

import itertools
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from types import BuiltinMethodType, CellType, FunctionType, GeneratorType, MethodType, SimpleNamespace
from typing import Any, NamedTuple

from pipwise.compiler import itertools_state
from pipwise.compiler.cells import Loose, Unbound
from pipwise.compiler.runtime import SELF_CONTAINED
from pipwise.compiler.sets import SetInOrder, SetWalk
from pipwise.dice.die import lowest_first
from pipwise.explore.explorer import UnsuitedError
from pipwise.explore.heap import memory
from pipwise.explore.heap.cells import (
    ARENA,
    COUNTER,
    DICT,
    FIRST_SHAPE,
    FIXED_TUPLE,
    FORGOTTEN,
    HEAD,
    LIST,
    MOST_GIVEN,
    MOST_MEMORY,
    MOST_OBJECTS,
    NUMBERED,
    OBJECT,
    RECENT_PAIRS,
    REDUCED,
    SET,
    SHELF,
    TUPLE,
    WALK,
    WHOLE,
    ZEROED,
    Heap,
)
from pipwise.explore.native.search import Search
from pipwise.explore.native.tables import grown, resize
from pipwise.explore.native.words import FAILED, NONE, SMALL, UNBOUND, Words
from pipwise.jit.language import zeros
from pipwise.jit.loader import Kernel
from pipwise.language.blame import is_users_class
from pipwise.language.objects import attributes_of, blank, layout_of, own_dict, paired, parts_of, refill
from pipwise.machine.library_objects import fill, is_plain_class, reduce
from pipwise.machine.machine import Machine
from pipwise.machine.tokens import CHANGEABLE

UNORDERED = "it may go by the order of a set"
TOO_MUCH = "it makes too many objects, or too large ones"
DICT_CHANGES = "a dict may change its keys during a loop through it"
CACHE_OF_OBJECTS = "a cached function is given an object"
CACHED: type = type(cache(int))

_LIST_WALK: type = type(iter([]))
_SET_WALK: type = type(iter(set()))
_VIEWS: tuple[Any, ...] = ({}.keys(), {}.values(), {}.items())
_DICT_WALKS = {type(walk(view)) for view in _VIEWS for walk in (iter, reversed)}
_SEQUENCES: tuple[Any, ...] = ([], (), range(0), "", "\u00e9")
_REMADE_WHOLE = {
    *_DICT_WALKS,
    *map(type, _VIEWS),
    *(type(walk(each)) for each in _SEQUENCES for walk in (iter, reversed)),
}
_REMADE_WHOLE |= {enumerate, filter, map, zip, BuiltinMethodType, MethodType, SimpleNamespace}
_REMADE_WHOLE |= {itertools.chain, itertools.count, itertools.cycle, itertools.repeat, *SELF_CONTAINED}
_MOST_FORGETTABLE = 30
_EMPTY: dict[int, Callable[[], Any]] = {LIST: list, DICT: dict, COUNTER: Counter, ZEROED: partial(defaultdict, int)}


class Shape(NamedTuple):
    """A class whose objects are only their attributes, or only their slots, with the names of those in order."""

    kind: type
    names: tuple[str, ...]


def is_object(word: int) -> bool:
    return word & 15 == OBJECT and word != UNBOUND


class Store:
    """The kernel's memory, and the words for unchangeable values. Fields named in `forgettable` may be forgotten."""

    kernel: Kernel
    search: Search

    def __init__(self, machine: Machine, forgettable: frozenset[str]) -> None:
        self.keys, self.constants = machine.keys, machine.constants.objects
        self.words = Words(machine.keys)
        self.shapes: list[Shape] = []
        self.stand_ins: dict[int, list[int]] = {}
        """For each shape, what its forgotten fields are shown as: the values that they were first seen to have."""
        self.has_library_objects = False
        self._kinds: dict[Shape, int] = {}
        self.forgettable = forgettable
        self._tuples: dict[int, tuple[Any, ...]] = {}
        self._tuple_words: dict[object, int] = {}
        sizes = {"given": MOST_GIVEN, "roots": 3, "lesson": 5, "forgettable": FIRST_SHAPE, "memory": ARENA + HEAD}
        sizes["pairs"] = 4 * RECENT_PAIRS
        sizes |= dict.fromkeys(("places", "numbers", "order", "shelf"), MOST_OBJECTS + HEAD + 1)
        self.heap = Heap(**{name: resize(array("i"), size) for name, size in sizes.items()})
        self.heap.scratch, self.heap.forgets = zeros("i", 2 * ARENA), int(bool(forgettable))
        self.heap.memory[ARENA + 1], self.heap.end, self.heap.count = SHELF, ARENA + HEAD, 1

    def make_room(self) -> None:
        """For a cell of any size."""
        heap = self.heap
        if heap.end + 2 * ARENA > heap.room:
            if heap.room >= MOST_MEMORY:
                raise UnsuitedError(TOO_MUCH)
            heap.room = min(grown(heap.end + 2 * ARENA), MOST_MEMORY)
            heap.memory = resize(heap.memory, heap.room)
        if heap.count > heap.mask >> 1:
            heap.mask = (1 << (3 * heap.count + 8192).bit_length()) - 1
            heap.slots = zeros("i", heap.mask + 1)
            self.kernel.call(memory.index_cells, heap)

    def cell(self, place: int) -> tuple[int, Sequence[int]]:
        """A frozen cell's kind and items."""
        held = self.heap.memory
        return held[place + 1], held[place + HEAD : place + HEAD + held[place]]

    def word(self, value: Any) -> int | None:
        """None for a value that can change."""
        if type(value) is int and -SMALL <= value < SMALL:
            return value << 1
        if type(value) is float and value != value:  # Only its identity makes it one item with itself.
            raise UnsuitedError("a float is not a number")
        if (token := self.keys.token(value)) is CHANGEABLE:
            return None
        if type(value) is not tuple:
            return self.words.word(value)
        if (word := self._tuple_words.get(token)) is None:
            items: list[Any] = list(map(self.word, value))
            self.make_room()
            self.heap.incoming = array("i", [len(items), *items])
            if (word := self.kernel.call(memory.take_tuple, self.search)) == FAILED:
                raise UnsuitedError(TOO_MUCH)
            self._tuple_words[token] = word
        return word

    def value(self, word: int) -> Any:
        """Of a word that is no object's."""
        if word & 15 != FIXED_TUPLE:
            return self.words.value(word)
        if word not in self._tuples:
            self._tuples[word] = tuple(map(self.value, self.cell(word >> 4)[1]))
        return self._tuples[word]

    def kind_of(self, shape: Shape, fields: list[int]) -> int:
        if shape not in self._kinds:
            if any(type(each) is CACHED for base in shape.kind.__mro__ for each in vars(base).values()):
                raise UnsuitedError(CACHE_OF_OBJECTS)
            kind = self._kinds[shape] = FIRST_SHAPE + len(self.shapes)
            self.shapes.append(shape)
            self.stand_ins[kind] = [NONE if is_object(word) else word for word in fields]
            names = shape.names[:_MOST_FORGETTABLE]
            self.heap.forgettable.append(sum(1 << at for at, name in enumerate(names) if name in self.forgettable))
            self.heap.forgettable = self.heap.forgettable
        return self._kinds[shape]


class Objects:
    """The objects of a shelf, as Python has them while it looks at them or changes them."""

    def __init__(self, store: Store, shelf: int = 0) -> None:
        self._store = store
        self._places = store.cell(shelf)[1] if shelf else ()
        self._made: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}
        self._count = len(self._places)
        self._cells: dict[int, list[int]] = {}
        self._insides: list[dict[str, Any] | None] = []
        self.sets: list[set[Any]] = []
        """Those that were made whose order is not known."""

    # From the kernel.

    def value(self, word: int) -> Any:
        if not word & 1:
            return word >> 1
        if not is_object(word):
            return self._store.value(word)
        if (number := word >> 4) not in self._made:
            self._made[number] = Unbound
            self._note(number, self._make(number, *self._store.cell(self._places[number - 1])))
        elif self._made[number] is Unbound:
            raise UnsuitedError("a value is made of itself")
        return self._made[number]

    def _note(self, number: int, value: Any) -> Any:
        self._made[number], self._numbers[id(value)] = value, number
        return value

    def _make(self, number: int, kind: int, words: Sequence[int]) -> Any:
        """What can be made empty is noted first, so that it may hold itself."""
        made: Any
        if kind >= FIRST_SHAPE:
            shape, stand_ins = self._store.shapes[kind - FIRST_SHAPE], self._store.stand_ins[kind]
            made = self._note(number, object.__new__(shape.kind))
            fields = [self.value(stand_ins[at] if word == FORGOTTEN else word) for at, word in enumerate(words)]
            held = dict(zip(shape.names, fields, strict=True))
            refill(made, (), (), held) if shape.kind.__dictoffset__ else refill(made, (), paired(held), None)
        elif kind in _EMPTY:
            made = self._note(number, _EMPTY[kind]())
            items = list(map(self.value, words))
            made.extend(items) if kind == LIST else dict.update(made, zip(items[::2], items[1::2], strict=True))
            if kind != LIST and 2 * len(made) != len(items):
                raise UnsuitedError("two keys of a dict have become equal")
        elif kind == WHOLE:
            made = self._note(number, blank(*map(self.value, words[:2])))
            refill(made, *map(self.value, words[2:]))
        elif kind == REDUCED:
            made = self._note(number, self.value(words[0])(*self.value(words[1])))
            fill(made, *map(self.value, words[2:-1]))
            if type(made) in _DICT_WALKS and self.words(_keys_walked(self.value(words[1]))) != self.words(
                self.value(words[-1])
            ):
                raise UnsuitedError(DICT_CHANGES)
        elif kind == WALK:
            fill(made := iter(self.value(words[0])), words[1] >> 1, (), (), None)
        elif kind == SET:
            made = set(lowest_first(map(self.value, words)))
            self.sets += [made] * (len(made) > 1)
        else:
            items = list(map(self.value, words))
            made = enumerate(*items) if kind == NUMBERED else tuple(items)
        return made

    # To the kernel.

    def words(self, values: Iterable[Any]) -> list[int]:
        return [each << 1 if type(each) is int and -SMALL <= each < SMALL else self.word(each) for each in values]

    def word(self, value: Any) -> int:
        if (number := self._numbers.get(id(value))) is None:
            if (word := self._store.word(value)) is not None:
                return word
            number = self._count = self._count + 1
            self._note(number, value)
            self._cells[number] = self._cell(value)
        return number << 4 | OBJECT

    def written(self) -> list[int]:
        """The objects that are new or have changed, as `memory._take_objects` reads them."""
        for number, place in enumerate(self._places, 1):
            kind, before = self._store.cell(place)
            if kind != TUPLE and (cell := self._cell(self._made[number])) != [kind, *before]:
                self._cells[number] = cell
        if any(id(each) in self._numbers for each in self._insides):
            raise UnsuitedError("it keeps an object's attributes as a dict")
        cells = [word for number, cell in self._cells.items() for word in (number, len(cell) - 1, *cell)]
        return [self._count - len(self._places), len(self._cells), *cells]

    def _cell(self, value: Any) -> list[int]:
        """Its kind, and then its items."""
        kind: type = type(value)
        if kind is list or kind is tuple:
            return [LIST if kind is list else TUPLE, *self.words(value)]
        if kind is dict or (kind is defaultdict and value.default_factory is int):
            return [DICT if kind is dict else ZEROED, *self.words(paired(value))]
        if kind is set or kind is SetInOrder:
            if any(map(is_object, items := self.words(value))):
                raise UnsuitedError("it keeps objects in a set")
            return [SET, *sorted(items)]
        if kind in (FunctionType, CellType, GeneratorType, Loose, SetWalk, _SET_WALK):
            raise UnsuitedError(UNORDERED if kind in (SetWalk, _SET_WALK) else "it keeps a function or a generator")
        if kind is Counter and not vars(value):
            self._insides.append(vars(value))
            return [COUNTER, *self.words(paired(value))]
        if is_plain_class(kind):
            self._insides.append(attributes := object.__getattribute__(value, "__dict__"))
            if all(type(name) is str for name in attributes):
                fields = self.words(attributes.values())
                return [self._store.kind_of(Shape(kind, tuple(attributes)), fields), *fields]
        if layout_of(kind) is object and is_users_class(kind) and not kind.__dictoffset__:
            fields = self.words((attributes := attributes_of(value)).values())
            return [self._store.kind_of(Shape(kind, tuple(attributes)), fields), *fields]
        if layout_of(kind) is set:
            raise UnsuitedError(UNORDERED)
        if parts := parts_of(value):
            return [WHOLE, *self.words(parts)]
        return self._library_cell(value)

    def _library_cell(self, value: Any) -> list[int]:
        """It is made anew for every operation, so it must be of a kind that is known to come back just as it was."""
        kind: type = type(value)
        if (kind not in _REMADE_WHOLE and kind.__module__ != itertools_state.__name__) or (
            reduced := reduce(value)
        ) is None:
            raise UnsuitedError(f"it keeps a {kind.__name__}")
        self._insides.append(own_dict(value))
        if kind is _LIST_WALK:
            walked, index = ([], 0) if reduced[2] is None else (reduced[1][0], reduced[2])
            if type(walked) is list and is_object(word := self.word(walked)):
                return [WALK, word, index << 1]
        if kind is enumerate and is_object(self.word(reduced[1][0])):
            return [NUMBERED, *self.words(reduced[1])]
        self._store.has_library_objects = True
        return [REDUCED, *self.words((*reduced, _keys_walked(reduced[1]) if kind in _DICT_WALKS else ()))]


def _keys_walked(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """Of the dict that an iterator is made from. Python would raise an error if they changed."""
    return tuple([key for each in arguments if isinstance(each, dict) for key in dict.keys(each)])
