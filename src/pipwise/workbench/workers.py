"""The server's end of its workers: a warm spare, and lanes in which only the newest job counts."""

import asyncio
import pickle
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any

import psutil

from pipwise.limits import Limits, megabytes_allowed, out_of_memory, out_of_time
from pipwise.parallel.process import Process
from pipwise.workbench.folder import Folder
from pipwise.workbench.jobs.odds import warm_up
from pipwise.workbench.worker import Note, Problem, do_job, prepare, problem_of

_TICK = 0.1
_GRACE = 3.0
"""Seconds past the limit, in which a worker may say for itself where it was."""
_WORTH_WAITING = 0.35
"""A job that is no longer wanted is left to end if it does so this soon, since a new worker takes longer."""
_ROLL_CALL = 1.0
"""Seconds between searches for what a worker has started, each of which looks at every process on the machine."""
_MOST_IDLE = 3
_MOST_PLAYERS = 20
_ROOMY = 600 << 20


class Worker:
    """One process. Its notes come by a pipe, on which a thread waits, since not every event loop can."""

    def __init__(self, folder: Folder, limits: Limits) -> None:
        self.notes: asyncio.Queue[Note] = asyncio.Queue()
        self.is_marked = False
        self.unanswered = 0
        self._players: dict[str, bytes] = {}
        self._children: list[psutil.Process] = []
        self._searched = time.monotonic()
        inlet, outlet = Pipe()
        self._inlet = inlet
        with outlet:
            self._process = Process(partial(prepare, folder, limits, outlet))
        threading.Thread(target=self._listen, args=(inlet, asyncio.get_running_loop()), daemon=True).start()

    def send(self, job: Callable[..., Any], arguments: tuple[Any, ...], players: Mapping[str, bytes] = {}) -> None:
        new = {key: player for key, player in players.items() if self._players.get(key) is not player}
        self._players = dict(players)
        request = pickle.dumps((job, arguments))  # Now, since the page may go on to change the arguments.
        with suppress(RuntimeError):  # The worker has died, and a note will say so.
            self._process.submit(do_job, request, new)
        self.unanswered += 1

    def cut_short(self) -> None:
        with suppress(OSError):  # The worker has died, and a note will say so.
            self._inlet.send_bytes(b"enough")

    def _listen(self, inlet: Connection, loop: asyncio.AbstractEventLoop) -> None:
        with suppress(Exception), inlet:
            while True:
                loop.call_soon_threadsafe(self.notes.put_nowait, inlet.recv())
        self._process.kill()
        with suppress(RuntimeError):  # The server has ended.
            loop.call_soon_threadsafe(self.notes.put_nowait, Note("lost", self._process.ending()))

    @property
    def is_alive(self) -> bool:
        return self._process.handle.is_alive()

    def memory(self) -> int:
        """That of the worker, and of what it has started."""
        used = 0
        with suppress(psutil.Error):
            worker = psutil.Process(self._process.handle.pid)
            if time.monotonic() - self._searched > _ROLL_CALL:
                self._children, self._searched = worker.children(recursive=True), time.monotonic()
            for process in (worker, *self._children):
                with suppress(psutil.Error):  # It has ended since.
                    used += process.memory_info().rss
        return used

    def stop(self) -> None:
        threading.Thread(target=self.stop_and_wait).start()

    def stop_and_wait(self) -> None:
        self._process.kill()


class Pool:
    """Keeps one worker ready, so that no click waits for Python to start."""

    def __init__(self, folder: Folder, limits: Limits) -> None:
        self.limits = limits
        self.players: dict[str, bytes] = {}
        """The latest good players, as `Work` has them. They outlast pages, and end with the server."""
        self._folder = folder
        self._idle: list[Worker] = []
        self._all: list[Worker] = []
        self._closed = False

    def warm(self) -> None:
        self._idle = [worker for worker in self._idle if worker.is_alive]
        if not (self._idle or self._closed):
            self._idle.append(worker := self._start())
            worker.send(warm_up, ())

    def _start(self) -> Worker:
        self._all = [*(each for each in self._all if each.is_alive), Worker(self._folder, self.limits)]
        return self._all[-1]

    def take(self) -> Worker:
        self._idle = [worker for worker in self._idle if worker.is_alive]
        return self._idle.pop() if self._idle else self._start()

    def give_back(self, worker: Worker) -> None:
        if worker.is_marked or worker.unanswered or len(self._idle) >= _MOST_IDLE or worker.memory() > _ROOMY:
            worker.stop()
        else:
            self._idle.append(worker)
        self.warm()

    def keep_player(self, key: str, player: bytes) -> None:
        others = [each for each in self.players.items() if each[0] != key]
        self.players = dict([*others, (key, player)][-_MOST_PLAYERS:])

    def close(self) -> None:
        self._closed = True
        for worker in self._all:
            worker.stop_and_wait()


class Lane:
    """Runs one job at a time. Once a newer job has been started, nothing more is heard of an older one."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._worker: Worker | None = None
        self._wanted: tuple[Callable[..., Any], tuple[Any, ...], Callable[[Note], None]] | None = None
        self._hear: Callable[[Note], None] | None = None
        self._task: asyncio.Task[None] | None = None

    def start(self, job: Callable[..., Any], arguments: tuple[Any, ...], hear: Callable[[Note], None]) -> None:
        """`hear` gets each note of the job, of which the last is done or failed."""
        self._wanted, self._hear = (job, arguments, hear), None
        if not self._task or self._task.done():
            self._task = asyncio.get_running_loop().create_task(self._run())

    def stop(self) -> None:
        """Drop the job, and all that the worker remembers."""
        self._wanted = self._hear = None
        if self._task:
            self._task.cancel()
        self._task = None
        self._release()

    def cut_short(self) -> None:
        """Have the job go on with what it has learnt so far."""
        if self._worker:
            self._worker.cut_short()

    def leave(self) -> None:
        """Nobody waits for the job any more."""
        self.stop()

    def _release(self) -> None:
        if worker := self._worker:
            self._worker = None
            self._pool.give_back(worker)

    async def _run(self) -> None:
        while self._wanted:
            (job, arguments, self._hear), self._wanted = self._wanted, None
            if not (self._worker and self._worker.is_alive):
                self._worker = self._pool.take()
            worker = self._worker
            worker.send(job, arguments, self._pool.players)
            last = await self._follow(worker)
            if worker.unanswered or not worker.is_marked or worker.memory() > 2 * _ROOMY:
                self._release()
            if last and self._hear is not None:
                self._hear(last)

    async def _follow(self, worker: Worker) -> Note | None:
        """The job's last note, or None if it was given up. A worker may have a warm-up to finish first."""
        limits, began = self._pool.limits, time.monotonic()
        heard = looked = began
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_TICK):
                    note = await worker.notes.get()
                worker.is_marked |= note.is_marked
                if note.kind == "lost":
                    return Note("failed", _crash(note.content))
                if note.kind == "player":
                    self._pool.keep_player(*note.content)
                elif note.kind in ("done", "failed"):
                    worker.unanswered -= 1
                    if not worker.unanswered:
                        return note
                    began = heard = time.monotonic()
                elif self._hear and worker.unanswered == 1:
                    heard = time.monotonic() if note.kind in ("partial", "learning") else heard
                    self._hear(note)
            now = time.monotonic()
            if now - began > _WORTH_WAITING:
                self._pool.warm()
                if not self._hear and worker.unanswered == 1:
                    return None
            if now - heard > limits.seconds + _GRACE:
                return Note("failed", problem_of(out_of_time(limits)))
            if now - looked > _TICK:
                if worker.memory() >> 20 > megabytes_allowed(limits):
                    return Note("failed", problem_of(out_of_memory(limits)))
                looked = now


def _crash(how: str) -> Problem:
    hint = "The rule may have ended Python, or used all the memory. Change it, and try again."
    return Problem(f"The process that ran the rule has crashed ({how})", hint=hint)
