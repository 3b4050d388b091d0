"""What a sweep gives: its axes, and a cell for each combination of their values."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from pipwise.dice.exact import exact_number
from pipwise.language.values import brief_value, show_value
from pipwise.sweeps.samples import Sample

AxisKind = Literal["parameter", "policy", "goal", "rows", "versus", "seat"]


class Focus(NamedTuple):
    """Where each side has a score: which figure is a cell's `score`. If none is asked for, it is side 0's."""

    sides: int
    """The most that any cell has."""
    side: int | None = None
    is_gap: bool = False

    @property
    def is_on_all(self) -> bool:
        return self.side is None and not self.is_gap


@dataclass(frozen=True)
class Axis:
    """One thing that is varied."""

    name: str
    """Its key in the settings of every cell."""
    values: tuple[Any, ...]
    """In the order given. For a roster, the names of its entries; for a policy or a goal, its name or text."""
    kind: AxisKind = "parameter"

    @property
    def labels(self) -> list[str]:
        """The values as they would be typed. Lists of named records go by those names, if that tells them apart."""
        brief = [brief_value(value) or "none" for value in self.values]
        return brief if len(set(brief)) == len(brief) else [show_value(value) or "none" for value in self.values]

    @property
    def is_numeric(self) -> bool:
        """Whether every value is a plain number, so that a line may be drawn through them."""
        return all(isinstance(value, float | Fraction) or type(value) is int for value in self.values) and all(
            exact_number(value) is not None for value in self.values
        )


@dataclass(frozen=True, slots=True)
class Cell:
    """The answer for one combination of settings."""

    at: tuple[int, ...]
    """The position of its value on each axis."""
    settings: dict[str, Any]
    """The value of each axis by name, then the parameters that its roster entries set."""
    score: float | Fraction | None
    """A fraction when exact. None if the cell failed."""
    error: float | None = None
    """A true bound on the error of the score; None if none is known."""
    unresolved: float = 0.0
    """The chance of plays that were cut off."""
    problem: str | None = None
    """Why there is no score: what is wrong on its first line, then the way out."""
    past_limit: bool = False
    """Whether the problem is a limit, and not a mistake."""
    is_chance: bool = False
    """Whether the score is the chance of something."""
    is_settled: bool = False
    """Whether it is the chance of what is certain or impossible, which a float alone cannot tell."""
    has_choices: bool = False
    """Whether any choice was left to best play."""
    notes: tuple[str, ...] = ()
    interval: tuple[float, float] | None = None
    """If the score is sampled, a 95% interval for the true one."""
    n: int | None = None
    """If the score is sampled, the plays that it is the average of."""
    scores: tuple[float | Fraction, ...] | None = field(default=None, repr=False)
    """Where each side has a score of its own: that of each. `error` then bounds them, their gap and any side's gain."""
    intervals: tuple[tuple[float, float], ...] | None = field(default=None, repr=False)
    """If those are sampled, the `interval` of each."""
    _samples: tuple[Sample, ...] = field(default=(), repr=False, compare=False)


@dataclass(frozen=True, repr=False)
class Sweep:
    """The cells of a sweep, and the words for them."""

    title: str
    measure: str
    """The score in words: a clause for a chance, such as "The hero wins", or a name for a number, such as "Hits"."""
    is_chance: bool
    """Whether every score is the chance of something."""
    axes: tuple[Axis, ...]
    fixed: dict[str, Any]
    """The parameters that were given one value."""
    cells: list[Cell]
    """In the order of the axes, the last changing fastest."""
    minimize: bool = False
    """Whether side 0 plays for the lowest score."""
    manner: str = ""
    """How the choices are made, as words to follow a figure: " with best play"."""
    placeholders: dict[str, Any] = field(default_factory=dict)
    """Parameters left at a default that is not from the published rules."""
    notes: list[str] = field(default_factory=list)
    """What a reader of these figures should also know."""
    warnings: list[str] = field(default_factory=list)
    """Why the figures may not be for the stats that were meant: a roster has columns that give no parameter."""
    n: int | None = None
    """If the scores are sampled, the plays of each cell. In a tuning, cells that are far off have fewer."""
    seed: int | None = None
    """If the scores are sampled, the seed of the dice."""
    focus: Focus | None = None
    """None unless the cells have `scores`."""

    def __repr__(self) -> str:
        return f"<Sweep: {len(self.cells):,} cells over {', '.join(axis.name for axis in self.axes) or 'nothing'}>"
