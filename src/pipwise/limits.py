"""Limits on a piece of work, and the watcher that enforces them and reports progress."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, fields, replace

from pipwise.errors import LimitError, PipwiseError, Remedy, joined

_TICK = 0.2
_QUIET_SECONDS = 1.0
_ROOMY_SECONDS = 3.0
"""No work fills the machine's memory this soon, and looking costs an import."""
_MEMORY_SHARE = 0.75

Progress = Callable[[str], None]


@dataclass(frozen=True, kw_only=True)
class Limits:
    """How much work Pipwise takes on. The command line has a flag `--max-NAME` for each."""

    states: int = 20_000_000
    """States of one rule."""
    memory: int | None = None
    """Megabytes for the whole process. None is three quarters of the machine's memory."""
    seconds: float = 1800
    """Time to solve or simulate."""
    step_seconds: float = 10
    """Time that a rule may compute between one roll or choice and the next."""
    options: int = 1_000_000
    """Options at one choice, pairs at one reveal, and results of one roll, pool or draw."""
    dice: int = 10_000
    """Dice in one pool."""
    pauses: int = 200_000
    """Rolls and choices in one play."""
    length: int = 5_000
    """Characters in one piece of notation."""
    nesting: int = 32
    """Brackets inside brackets, in notation."""
    work: int = 4_000_000
    """Steps of arithmetic to solve or roll one piece of notation. The default is about a second's worth."""

    def __post_init__(self) -> None:
        for name in (field.name for field in fields(self)):
            value = getattr(self, name)
            if not (isinstance(value, int | float) and value > 0) and (name, value) != ("memory", None):
                raise PipwiseError(f"the limit on {name} must be a number above 0, not {value!r}")


_limits: ContextVar[Limits] = ContextVar("limits", default=Limits())  # noqa: B039 (frozen)
current_limits = _limits.get


def limit_flag(name: str) -> str:
    return f"--max-{name.replace('_', '-')}"


def past_limit(message: str, name: str, advice: str = "") -> LimitError:
    """The error for work past the limit `name`."""
    error = LimitError(message, joined(" ", [advice, Remedy.RAISE_LIMIT(name=name, flag=limit_flag(name))]))
    error.limit = name
    return error


@contextmanager
def limited(limits: Limits | None) -> Iterator[None]:
    """Apply the limits on sizes. Time and memory need `watched`."""
    token = _limits.set(limits or current_limits())
    try:
        yield
    finally:
        _limits.reset(token)


_deadline: ContextVar[float] = ContextVar("deadline", default=float("inf"))


@contextmanager
def ending_in(seconds: float) -> Iterator[None]:
    """Work that is `watched` in several steps has no more than this time for them all."""
    token = _deadline.set(min(_deadline.get(), time.monotonic() + seconds))
    try:
        yield
    finally:
        _deadline.reset(token)


class Overrun(BaseException):
    """Raised inside the working thread by the watcher. A rule's `except Exception` cannot swallow it."""


class Watch:
    """What the working thread tells the watcher."""

    def __init__(self) -> None:
        self.status: Callable[[], str] = lambda: "Working"
        """Says how far the work is. Any further lines stay the same, and say why it is slow."""
        self.in_rule = False
        """Whether the user's code is running, so that `steps` should be rising."""
        self.steps = 0
        self.most_steps = sys.maxsize
        """Exploring gives up past this, for work that is worth doing only if it is quick."""
        self.causes: dict[str, str] = {}
        """Sentences on why the work is slow, by topic."""
        self.error: LimitError | None = None


@contextmanager
def watched(limits: Limits | None, progress: Progress | None = None) -> Iterator[Watch]:
    """Run the body under all the limits, and call `progress` from another thread once it has taken a second.

    The watcher interrupts the body wherever it is, so an endless loop in a user's helper is stopped too. It needs no
    signals, and works in any thread. The LimitError's `__cause__` has the traceback of the interrupted code.
    """
    watch, done, lock = Watch(), threading.Event(), threading.Lock()
    limits = limits or current_limits()
    if (left := _deadline.get() - time.monotonic()) < limits.seconds:
        limits = replace(limits, seconds=max(left, _TICK))
    with limited(limits):
        arguments = (watch, current_limits(), progress, done, lock, threading.get_ident())
        watcher = threading.Thread(target=_keep_watch, args=arguments, daemon=True)
        with suppress(RuntimeError):  # as in a browser
            watcher.start()
        if watcher.ident is None:
            with _own_watch(progress) as watch:
                yield watch
            return
        try:
            try:
                yield watch
            finally:
                with lock:
                    done.set()
                watcher.join()
        except Overrun as overrun:
            done.set()
            assert watch.error
            raise watch.error from overrun


class _OwnWatch(Watch):
    """Where no thread can start, the work looks at the clock as it counts its steps. Only `seconds` is enforced."""

    def __init__(self, progress: Progress | None) -> None:
        self._progress, self._limits, self._steps = progress, current_limits(), 0
        self._began = self._looked = time.monotonic()
        super().__init__()

    @property
    def steps(self) -> int:
        return self._steps

    @steps.setter
    def steps(self, steps: int) -> None:
        self._steps, now = steps, time.monotonic()
        if now - self._began > self._limits.seconds:
            self.error = out_of_time(self._limits)
            raise Overrun
        if self._progress and now > max(self._looked + _TICK, self._began + _QUIET_SECONDS):
            self._looked = now
            self._progress(self.status())


@contextmanager
def _own_watch(progress: Progress | None) -> Iterator[Watch]:
    try:
        yield _OwnWatch(progress)
    except Overrun as overrun:
        raise out_of_time(current_limits()) from overrun


def _keep_watch(
    watch: Watch, limits: Limits, progress: Progress | None, done: threading.Event, lock: threading.Lock, worker: int
) -> None:
    began, steps, last_step = time.monotonic(), -1, 0.0
    while not done.wait(_TICK):
        elapsed = time.monotonic() - began
        if watch.steps != steps or not watch.in_rule:
            steps, last_step = watch.steps, time.process_time()
        if elapsed > limits.seconds:
            watch.error = out_of_time(limits)
        elif time.process_time() - last_step > limits.step_seconds:
            message = f"the rule ran for {limits.step_seconds:g} seconds without a roll, a choice or an end"
            watch.error = past_limit(message, "step_seconds", "Look for a loop that never stops.")
        elif elapsed > _ROOMY_SECONDS or limits.memory:
            watch.error = _check_memory(limits)
        if watch.error:
            return _interrupt(worker, done, lock)
        if progress and elapsed > _QUIET_SECONDS:
            progress(watch.status())


def raise_in(thread: int, kind: type[BaseException]) -> None:
    """Raise an exception in another thread, wherever its Python code is."""
    import ctypes

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(kind))


def _interrupt(worker: int, done: threading.Event, lock: threading.Lock) -> None:
    """Raise Overrun in the worker until it stops. Python drops one that lands in a finalizer."""
    report = sys.unraisablehook
    sys.unraisablehook = lambda dropped: None if dropped.exc_type is Overrun else report(dropped)
    while not done.is_set():
        with lock:
            if not done.is_set():
                raise_in(worker, Overrun)
        done.wait(_QUIET_SECONDS)
    sys.unraisablehook = report


def megabytes_allowed(limits: Limits) -> int:
    import psutil

    return limits.memory or int(psutil.virtual_memory().total * _MEMORY_SHARE) >> 20


def out_of_time(limits: Limits) -> LimitError:
    return past_limit(f"this takes more than {limits.seconds:g} seconds", "seconds")


def out_of_memory(limits: Limits) -> LimitError:
    message = f"this needs more than {megabytes_allowed(limits):,} MB of memory"
    return past_limit(message, "memory", "Try smaller parameters.")


def _check_memory(limits: Limits) -> LimitError | None:
    import psutil

    return out_of_memory(limits) if psutil.Process().memory_info().rss >> 20 > megabytes_allowed(limits) else None
