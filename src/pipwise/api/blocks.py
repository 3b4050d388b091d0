"""Has the blocks of a simulation played, by any number of workers, and adds them up in their order."""

import time
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from typing import Any

from pipwise.api.graph_plays import BATCH, MANY_PLAYS, GraphPlays, watch_policies
from pipwise.api.plays import terms_of
from pipwise.api.question import Question
from pipwise.api.result import equilibrium_notes_of
from pipwise.api.solver import Solver
from pipwise.api.strategy import StrategyCursor
from pipwise.limits import Limits, Progress, current_limits, limited, past_limit
from pipwise.parallel.jobs import Done, check_workers, run_jobs
from pipwise.plays.runner import Runner
from pipwise.plays.tally import BLOCK, Block, Tally, play_block

_MOST_ALONE = 20_000_000
"""Plays on the graph that one core makes in some seconds."""
_MOST_PILOTS, _PILOT_SECONDS = 8, 0.25


class _Player:
    """Plays blocks. Each process has its own runner, and so solves the rule for itself if it needs best play."""

    def __init__(self, question: Question, seed: int, n: int, is_solved: bool | None = None) -> None:
        self._question, self._seed, self._n = question, seed, n
        self.solver = Solver(question, False, None, None, abridging=True)
        self.is_solved = is_solved
        """Where plays are made on the graph: whether they need best play."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _Player, (self._question, self._seed, self._n, self.is_solved)

    @cached_property
    def _runner(self) -> Runner:
        terms = terms_of(self._question, None, self.solver.progress, for_show=False)
        return Runner(terms if self._question.good else terms._replace(cursor=StrategyCursor(self.solver)))

    @cached_property
    def graph(self) -> GraphPlays:
        return GraphPlays(self.solver, bool(self.is_solved), self._n)

    def play(self, plays: range) -> list[Block]:
        if self.is_solved is not None and (block := self.graph.block(self._seed, plays)):
            return [block]
        blocks = [play_block(self._runner, self._seed, each, self._n) for each in _in_parts(plays, BLOCK)]
        return [block._replace(notes=self._notes) if block.solved else block for block in blocks]

    @cached_property
    def _notes(self) -> tuple[str, ...]:
        return equilibrium_notes_of(self.solver)


def _in_parts(plays: range, size: int) -> Iterator[range]:
    return (plays[start : start + size] for start in range(0, plays.stop - plays.start, size))


def tally_plays(
    question: Question,
    n: int,
    seed: int,
    *,
    workers: int | None,
    executor: Any,
    limits: Limits | None,
    progress: Progress | None,
    note: Progress,
) -> Tally:
    """Play `n` times. If plays fail, the error is that of the first."""
    check_workers(workers, executor)
    limits = limits or current_limits()
    player, tally, left, size = _Player(question, seed, n), Tally(), range(n), BLOCK
    player.solver.progress, is_free = progress, workers is None and executor is None
    if is_free or n >= MANY_PLAYS:
        with limited(limits):
            are_steady = (
                watch_policies(player.solver)
                if n >= MANY_PLAYS and not (question.good or question.aim.sides)
                else lambda: False
            )
            took = [_timed(player, each, tally) for each in _in_parts(left[: 2 * BLOCK], BLOCK)]
            left, player.is_solved = left[2 * BLOCK :], tally.solved if are_steady() else None
            if player.is_solved is not None and player.graph:
                size = BATCH
            else:
                player.is_solved = None
        is_quick = n <= _MOST_ALONE if size == BATCH else took[-1] * (n // BLOCK - 2) < 2 * (took[0] - took[-1])
        if is_free and is_quick:  # Each worker would first have to solve the rule too.
            workers = 1
    began, added = time.monotonic(), 0
    early: dict[int, Done] = {}

    def tick() -> None:
        if time.monotonic() - began > limits.seconds:
            raise past_limit(f"this takes more than {limits.seconds:g} seconds", "seconds")
        if progress:
            progress(f"Played {tally.counts.total():,} of {n:,}")

    jobs = _in_parts(left, size)
    run = run_jobs(_Player.play, player, jobs, workers=workers, executor=executor, limits=limits, note=note, tick=tick)
    with closing(run):
        for done in run:
            early[done.number] = done
            while added in early:
                if error := early[added].error:
                    raise error
                for block in early.pop(added).value:
                    tally.add(block)
                added += 1
    return tally


def time_of_a_play(question: Question, limits: Limits) -> float:
    """In seconds, from a few plays that count for nothing else. The first ones are slow, and are left out."""
    player, took, plays = _Player(question, -1, BLOCK), 0.0, 0
    with limited(limits):
        for number in range(_MOST_PILOTS):
            plays = 2 << number
            took = _timed(player, range(number * BLOCK, number * BLOCK + plays), Tally())
            if number and took > _PILOT_SECONDS:
                break
    return took / plays


def _timed(player: _Player, plays: range, tally: Tally) -> float:
    began = time.monotonic()
    tally.add(*player.play(plays))
    return time.monotonic() - began
