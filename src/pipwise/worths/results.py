"""What `worth` finds, as plain data."""

from dataclasses import dataclass
from typing import Any, Literal

from pipwise.worths.ladders import Kind

Verdict = Literal["better", "worse", "nothing", "unseen", "unclear"]
Method = Literal["exact", "bounded", "sampled"]
Shape = Literal["flat", "late", "stairs", "peak", "falling", "steady"]
Interval = tuple[float, float]

IDLE = ("nothing", "unseen")


@dataclass(frozen=True)
class Step:
    """One change to one parameter, with all else as it is."""

    parameter: str
    """Its name, or the way to a part of it, such as `heroes[0].health`."""
    step: float
    """1 or -1; for a decimal, what is added; for a named setting, how many places along the new one is."""
    change: float
    """The new score less the present one."""
    value: Any
    present: Any
    score: float
    verdict: Verdict
    """For side 0. "unseen" is for no change in any sampled play, and "unclear" for a direction that is left open."""
    label: str
    kind: Kind
    error: float | None = None
    """If solved: the most by which the change may be out, where that is known."""
    interval: Interval | None = None
    """If sampled: the 95% interval of the change."""
    n: int | None = None
    """If sampled: the plays that it rests on. A slow step may have fewer than the present rule."""
    changes: tuple[float, ...] | None = None
    """Where each side has a score of its own: the change for each."""
    intervals: tuple[Interval, ...] | None = None
    """If those are sampled: the interval of each."""
    measure: str | None = None
    """The new score in words, if what it measures is told in other words than before."""
    is_ranked: bool = True
    """False if the new score is of another kind, as a chance is beside an average, so that the change means little."""
    help: str = ""

    @property
    def size(self) -> float:
        """What it is ranked by. Changes that differ only by rounding have the same."""
        return float(f"{abs(self.change):.9e}")

    @property
    def is_idle(self) -> bool:
        """Whether it changes nothing for any side."""
        return self.verdict in IDLE and not any(self.changes or ())


@dataclass(frozen=True)
class Skipped:
    """A step that has no figure."""

    parameter: str
    step: float
    label: str
    value: Any
    """The new value, or the present one if there is no other."""
    cause: Literal["kind", "range", "failed", "large", "time"]
    reason: str


@dataclass(frozen=True)
class Curve:
    """Further steps of one number or die, one after another in one direction, from the present value."""

    parameter: str
    steps: tuple[Step, ...]
    """Each change is still from the present score."""
    gains: tuple[Verdict, ...]
    """What each step does, beside the one before it."""
    shape: Shape
    is_whole: bool
    """Whether it goes to the end of the range."""


@dataclass(frozen=True)
class Rate:
    """How much of one parameter does as much as a step of another."""

    of: Step
    short: Step | None
    """The most of the other that surely does less. None if there is no such amount."""
    enough: Step | None
    """The least of it that surely does as much. None if no amount that was tried does."""
    about: float | None
    """The amount of it that does the same. None where the score jumps past, or never gets there."""
    is_equal: bool = False

    @property
    def unit(self) -> Step:
        """A step of the other parameter."""
        step = self.enough or self.short
        assert step
        return step


@dataclass(frozen=True)
class Figures:
    heading: tuple[str, ...]
    """The title, and any settings."""
    measure: str
    manner: str
    """How the choices are made, as words to follow a figure."""
    score: float | None
    """The present score, side 0's. None if there is nothing to step, or there was no time for it."""
    method: Method
    is_chance: bool
    minimize: bool
    steps: tuple[Step, ...]
    """The largest change first."""
    rates: tuple[Rate, ...] = ()
    """The most telling first."""
    curves: tuple[Curve, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    error: float | None = None
    interval: Interval | None = None
    scores: tuple[float, ...] | None = None
    n: int | None = None
    seed: int | None = None
    notes: tuple[str, ...] = ()
