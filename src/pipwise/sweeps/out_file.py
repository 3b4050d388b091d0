"""The file of `--out`: the table of a sweep so far, from which a later run takes the cells that still hold."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

from pipwise.errors import PipwiseError
from pipwise.files import LockedFileError, check_writable, write_whole
from pipwise.language.values import show_value
from pipwise.limits import Progress
from pipwise.render.figures import counted
from pipwise.solvers.precision import is_tight
from pipwise.sweeps.cells import Figures
from pipwise.sweeps.formats import FIRST_MARK, SAMPLED_MARK, Lines, NotOursError, format_for
from pipwise.sweeps.plan import At, Plan
from pipwise.sweeps.results import Cell
from pipwise.sweeps.rows import cell_row
from pipwise.sweeps.runner import solved_cell
from pipwise.sweeps.seals import Keys, Sampled, seal, unseal
from pipwise.sweeps.stages import sampled_cell

_SHARE_FOR_SAVING = 0.1
"""The share of the time that may go into writing a workbook again."""
_CHANGED = "the rule's files or the settings have changed"
_EARLIER = (
    "an earlier Pipwise wrote it, which did not record the text of the rule's files, so the cells are solved again"
)


class SweepFile:
    """The file stays as it was until this sweep has a score. If it would then lose one, a copy of it is kept."""

    def __init__(self, name: str | os.PathLike[str], plan: Plan, note: Progress) -> None:
        self.name, self._note = os.fspath(name), note
        self.plan = plan
        """If it is sampled and was given no seed, it has that of the file."""
        self._path = os.path.expanduser(self.name)
        first = Cell(at := next(plan.positions()), plan.settings(at), None)
        self._header = self._row(first)
        texts = [*self._header, *map(show_value, plan.fixed.values.values())]
        texts += [label for axis in plan.axes for label in axis.labels]
        self._format = format_for(self.name, all(text.isascii() for text in texts))
        if plan.sampling:
            self._format.mark = SAMPLED_MARK
        self._stream: BinaryIO | None = None
        self._next_save = 0.0
        self.cells: dict[At, Cell] = {}
        """Those that were found in the file, and those that were added."""
        check_writable(self._path)
        with self._writing():
            seals = self._read()
        self._is_earlier = any(mark == FIRST_MARK for mark, _ in seals)
        stored = {text.partition(".")[0]: unseal(text) for _, text in seals}
        seeds = [figures.seed for figures in stored.values() if isinstance(figures, Sampled)]
        if seeds and plan.sampling and not plan.sampling.is_seed_given:
            self.plan = plan = replace(plan, sampling=plan.sampling._replace(seed=seeds[0]))
        keys = Keys(plan)
        self._keys = {at: keys(at) for at in plan.positions()}
        looser = 0
        for at, key in self._keys.items():
            if isinstance(figures := stored.get(key), Sampled):
                self.cells[at] = sampled_cell(plan, at, figures.samples, len(figures.samples))
            elif isinstance(figures, Figures) and figures.will_do(plan.tolerance):
                self.cells[at] = solved_cell(plan, at, figures)
            elif isinstance(figures, Figures):  # A wide bound that has no note was asked for.
                looser += not figures.notes and not is_tight(figures.error or 0, figures.score)
        self._left_out = looser + sum(stored[key] is not None for key in stored.keys() - set(self._keys.values()))
        """How many scores in the file belong to another rule, or to other settings."""

    def _row(self, cell: Cell) -> dict[str, Any]:
        return cell_row(cell, self.plan.fixed.values, seed=self.plan.seed)

    def _read(self) -> list[tuple[str, str]]:
        if not os.path.exists(self._path):
            return []
        with open(self._path, "rb") as file:
            try:
                return list(self._format.seals(file, self._header))
            except NotOursError as error:
                hint = "Give --out another name, or delete the file."
                raise PipwiseError(f"{self.name} {error}, so it is left as it is", hint) from None

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            hint = "Check that the disk has room, and that no other program has the file open."
            raise PipwiseError(f"cannot write {self.name}: {error.strerror or error}", hint) from None

    def add(self, cell: Cell) -> None:
        before, self.cells[cell.at] = self.cells.get(cell.at), cell
        if before and cell._samples and before._samples == cell._samples:
            return
        with self._writing():
            if self._stream and isinstance(self._format, Lines):
                footer = self._format.footer
                self._stream.seek(-len(footer), os.SEEK_END)
                self._stream.write(self._format.line(self._row(cell), self._seal(cell)) + footer)
                self._stream.flush()
            elif cell.score is not None and (began := time.monotonic()) >= self._next_save:
                self._save()
                if isinstance(self._format, Lines):
                    self._stream = open(self._path, "r+b")  # noqa: SIM115 (closed by close)
                self._next_save = began + (time.monotonic() - began) / _SHARE_FOR_SAVING

    def close(self) -> None:
        """Leave the cells so far in the order of the axes."""
        with self._writing():
            if self._stream:
                self._stream.close()
            has_score = any(cell.score is not None for cell in self.cells.values())
            if has_score or (self.cells and not os.path.exists(self._path)):
                self._save()

    def _seal(self, cell: Cell) -> str:
        return seal(self._keys[cell.at], cell, self.plan.seed)

    def _free_name(self, mark: str) -> Path:
        path = Path(self._path)
        names = (path.with_name(f"{path.stem}.{mark}-{number}{path.suffix}") for number in count(1))
        return next(name for name in names if not os.path.lexists(name))

    def _keep_a_copy(self) -> None:
        write_whole(copy := self._free_name("earlier"), Path(self._path).read_bytes())
        told = (
            f"Replacing {counted(self._left_out, 'cell')} in {self.name}: {_EARLIER if self._is_earlier else _CHANGED}."
        )
        self._note(f"{told} The file as it was is kept as {copy.name}.")
        self._left_out = 0

    def _save(self) -> None:
        """The file is the old one or the new one, whenever the work is killed."""
        if self._left_out:
            self._keep_a_copy()
        cells = (self.cells[at] for at in self._keys if at in self.cells)
        rows = ((self._row(cell), self._seal(cell)) for cell in cells)
        content = self._format.content(self._header, rows)
        try:
            write_whole(self._path, content)
        except LockedFileError:
            write_whole(other := self._free_name("new"), content)
            self._note(f"Another program has {self.name} open, so the results are written to {other.name}.")
            self.name, self._path = other.name, str(other)
