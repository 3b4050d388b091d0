"""What a kernel is written with.

A kernel is a module of annotated functions over `int` (64 bits, wrapping), `float`, the arrays below and `Struct`s.
It may use assignment, `if`, `while`, `for` over a `range` with a step of 1, arithmetic, comparisons, `abs`, `min`,
`max` and the module's constants. Nothing is checked at run time. A variable keeps the type of its first value.
"""

import ctypes
import mmap
import sys
from array import array
from collections.abc import MutableSequence
from contextlib import suppress
from typing import Any, TypeVar

U8 = MutableSequence[int]
I32 = MutableSequence[int]
F64 = MutableSequence[float]

T = TypeVar("T")

_HUGE_PAGE = 2 << 20


def at(items: MutableSequence[T], offset: int) -> MutableSequence[T]:
    """The same array, seen from `offset` on."""
    raise NotImplementedError("only in a kernel")


def prefetch(items: MutableSequence[T], offset: int) -> None:
    """Start to bring an item into the processor's cache. It does no harm if there is no such item."""
    raise NotImplementedError("only in a kernel")


def address(value: Any) -> int:
    """Where an array or a struct lies in memory, until it is resized."""
    if isinstance(value, Struct):
        return address(value._slots)
    if isinstance(value, array):
        return value.buffer_info()[0]
    return ctypes.addressof(ctypes.c_char.from_buffer(value)) if len(value) else 0


def zeros(code: str, count: int) -> Any:
    """An array that takes up memory only where it is written to."""
    return memoryview(_mapping(max(1, count) * array(code).itemsize)).cast(code)[:count]  # type: ignore[call-overload]


def _mapping(size: int) -> mmap.mmap:
    try:
        if sys.platform == "linux":  # Python would refuse to resize the other kind.
            return _in_huge_pages(mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE))
        return mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except OSError as error:
        raise MemoryError from error


def _in_huge_pages(memory: mmap.mmap) -> mmap.mmap:
    if len(memory) >= _HUGE_PAGE and hasattr(mmap, "MADV_HUGEPAGE"):
        with suppress(OSError):
            memory.madvise(mmap.MADV_HUGEPAGE)
    return memory


class Column:
    """32-bit numbers, 0 at first, that take up memory only where they are written to."""

    def __init__(self) -> None:
        self._memory = _mapping(mmap.PAGESIZE)

    def first(self, count: int) -> Any:
        """A view of so many. It may part from the column once a longer one is asked for.

        Linux can grow a column without copying it, but only while there is no view of it.
        """
        if 4 * count > len(self._memory):
            self._grow(max(4 * count, 2 * len(self._memory)))
        return memoryview(self._memory).cast("i")[:count]

    def _grow(self, size: int) -> None:
        size += -size % (_HUGE_PAGE if size > _HUGE_PAGE // 2 else mmap.PAGESIZE)
        if sys.platform == "linux":
            with suppress(BufferError, OSError):
                self._memory.resize(size)
        if len(self._memory) < size:
            larger = _mapping(size)
            larger.write(self._memory)
            self._memory = larger
        _in_huge_pages(self._memory)


class Struct:
    """Whole numbers, arrays and other structs, shared with a kernel. After resizing an array, assign it again."""

    _slots: "array[int]"
    _places: dict[str, int]

    def __init_subclass__(cls) -> None:
        cls._places = {name: place for place, name in enumerate(cls.__annotations__)}

    def __init__(self, **fields: Any) -> None:
        self.__dict__["_slots"] = array("q", [0] * len(self._places))
        for name, value in fields.items():
            setattr(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        if not isinstance(value, int):
            self.__dict__[name] = value
            value = address(value)
        self._slots[self._places[name]] = value

    def __getattr__(self, name: str) -> Any:
        return self._slots[self._places[name]]
